//! Deeds in a player's words.

use shakmaty::Role;

use super::{Act, Deed};
use crate::analysis::side_name;
use crate::board::geometry::edge_distance;
use crate::board::role_name;

impl Deed {
    /// What the move does, such as `develops the knight`.
    pub fn predicate(&self) -> String {
        let (man, side) = (self.man, side_name(self.side));
        let (role, square, file) = (role_name(man.role), man.square, man.square.file());
        let is_on_rim = man.role == Role::Knight && edge_distance(file) == 0;
        match self.act {
            Act::ExposesKing => format!("exposes {side}'s king, by loosening its pawn cover"),
            Act::GivesUpCastling => "gives up castling, and leaves the king unsafe".to_owned(),
            Act::CastlesIntoDanger => "castles into danger".to_owned(),
            Act::WalksIntoDanger => format!("puts the king on {square}, where it is less safe"),
            Act::RemovesGuard => format!("takes the {role} away from the defence of the king"),
            Act::OpensKing => format!("breaks up the pawns in front of {side}'s king"),
            Act::StopsCastling => format!("forces {side}'s king to move, so that it cannot castle"),
            Act::AttacksKing if man.role == Role::Pawn => {
                format!("sends the {file}-pawn against {side}'s king")
            }
            Act::AttacksKing => format!("brings the {role} into the attack on {side}'s king"),
            Act::Castles => "castles the king into safety".to_owned(),
            Act::SheltersKing => format!("takes the king to a safer square on {square}"),
            Act::GuardsKing => format!("brings the {role} to the defence of the king"),
            Act::EndsAttack => {
                format!("trades queens, and so takes the pressure off {side}'s king")
            }
            Act::Retreats => format!("retreats the {role} to a passive square on {square}"),
            Act::Misplaces if is_on_rim => {
                "puts the knight on the rim, where it does little".to_owned()
            }
            Act::Misplaces => format!("puts the {role} on {square}, where it is less active"),
            Act::LeavesOutpost => format!("gives up the {role}'s outpost"),
            Act::LeavesFile => "takes the rook off its open file".to_owned(),
            Act::Blocks => format!("gets in the way of {side}'s own {role} on {square}"),
            Act::Develops => format!("develops the {role}"),
            Act::TakesOutpost => format!("puts the {role} on an outpost on {square}"),
            Act::TakesFile => format!("takes the open {file}-file"),
            Act::Invades => format!("breaks into the enemy camp with the {role}"),
            Act::Centralises => format!("brings the {role} to the center"),
            Act::Activates if man.role == Role::King => "activates the king".to_owned(),
            Act::Activates => format!("brings the {role} to a more active square"),
            Act::Frees => format!("opens a line for {side}'s {role} on {square}"),
            Act::Restricts => format!("shuts in {side}'s {role} on {square}"),
            Act::Chases => format!("gains time by attacking {man}"),
            Act::Pins => format!("pins {man}"),
            Act::Attacks => format!("attacks {man}"),
            Act::Takes => format!("takes {man}"),
            Act::Isolates => format!("leaves {side} with an isolated pawn on {square}"),
            Act::Doubles => format!("leaves {side} with doubled pawns on the {file}-file"),
            Act::MendsPawns => format!("undoubles {side}'s {file}-pawns"),
            Act::MakesPasser => format!("gives {side} a passed pawn on {square}"),
            Act::PushesPasser => format!("advances the passed {file}-pawn"),
            Act::Blockades => format!("blockades the passed pawn on {square}"),
            Act::TakesCenter => "gains space in the center".to_owned(),
            Act::StrikesCenter => "strikes at the center".to_owned(),
            Act::Breaks => format!("challenges {man} with a pawn break"),
            Act::GivesUpCenter => "gives up the center".to_owned(),
            Act::EndsBishopPair => format!("costs {side} the bishop pair"),
            Act::Trades if man.role == Role::Queen => format!("trades queens, which suits {side}"),
            Act::Trades => format!("trades off the {role}, which suits {side}"),
            Act::TradesDown => format!("trades pieces while {side} is ahead in material"),
            Act::TradesUnevenly => {
                format!("trades {side}'s strong {role} on {square} for a weaker piece")
            }
            Act::EntersPawnEnding => format!("trades into a pawn ending that suits {side}"),
        }
    }

    /// What a player would have to work on.
    pub fn topic(&self) -> &'static str {
        use Act::*;
        match self.act {
            ExposesKing | GivesUpCastling | CastlesIntoDanger | WalksIntoDanger | RemovesGuard
            | OpensKing | StopsCastling | AttacksKing | Castles | SheltersKing | GuardsKing
            | EndsAttack => "king-safety",
            Retreats | Misplaces | LeavesOutpost | LeavesFile | Blocks | Develops
            | TakesOutpost | TakesFile | Invades | Centralises | Activates | Frees | Restricts => {
                "piece-activity"
            }
            Chases | Pins | Attacks | Takes => "initiative",
            Breaks | Isolates | Doubles | MendsPawns => "pawn-structure",
            MakesPasser | PushesPasser | Blockades => "passed-pawn",
            TakesCenter | StrikesCenter | GivesUpCenter => "center",
            EndsBishopPair | Trades | TradesDown | TradesUnevenly | EntersPawnEnding => "trade",
        }
    }
}
