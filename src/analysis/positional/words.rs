//! Effects in a player's words.

use shakmaty::{File, Role};

use super::{Act, Effect};
use crate::analysis::side_name;
use crate::board::geometry::{edge_distance, relative_rank};
use crate::board::role_name;

impl Effect {
    /// What the move does, such as `develops the knight`.
    pub fn predicate(&self) -> String {
        let (man, side) = (self.man, side_name(self.side));
        let (role, square, file) = (role_name(man.role), man.square, man.square.file());
        let is_on_rim = man.role == Role::Knight && edge_distance(file) == 0;
        let against = self.target.map_or(String::new(), |target| format!(", against {target}"));
        match self.act {
            Act::ExposesKing => format!("exposes {side}'s king, by loosening its pawn cover"),
            Act::GivesUpCastling => "gives up castling, and leaves the king unsafe".to_owned(),
            Act::StaysInCenter => format!("leaves {side}'s king in the center"),
            Act::CastlesIntoDanger if let Some(gap) = self.target => {
                format!("castles into danger, with no pawn on the {}-file", gap.square.file())
            }
            Act::CastlesIntoDanger => "castles into danger".to_owned(),
            Act::WalksIntoDanger => format!("puts the king on {square}, where it is less safe"),
            Act::RemovesGuard => format!("takes the {role} away from the defence of the king"),
            Act::OpensKing => format!("breaks up the pawns in front of {side}'s king"),
            Act::OpensFile => format!("opens the {file}-file against {side}'s king"),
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
            Act::Misplaces if man.role == Role::King => {
                "takes the king away from the center".to_owned()
            }
            Act::Misplaces if is_on_rim => {
                "puts the knight on the rim, where it does little".to_owned()
            }
            Act::Misplaces => format!("puts the {role} on {square}, where it has less scope"),
            Act::LeavesOutpost => format!("gives up the {role}'s outpost"),
            Act::LeavesFile => "takes the rook off its open file".to_owned(),
            Act::CedesFile => format!("hands {side} the open {file}-file"),
            Act::BlocksPawn => format!("puts the {role} in the way of {side}'s {file}-pawn"),
            Act::Blocks if let Some(blocker) = self.target => {
                format!("takes {} away from {side}'s own {role}", blocker.square)
            }
            Act::Blocks => format!("shuts in {side}'s own {role} on {square}"),
            Act::Sidelines => format!("leaves {man} out of play"),
            Act::Develops => format!("develops the {role}"),
            Act::TakesOutpost => format!("puts the {role} on an outpost on {square}"),
            Act::TakesFile => format!("takes the open {file}-file"),
            Act::ContestsFile => format!("contests the open {file}-file"),
            Act::TakesHalfOpenFile => format!("takes the half-open {file}-file{against}"),
            Act::TakesDiagonal => format!("puts the bishop on the long diagonal{against}"),
            Act::Invades => format!("breaks into the enemy camp with the {role}{against}"),
            Act::Centralises => format!("brings the {role} to the center{against}"),
            Act::Activates if let Some(target) = self.target => {
                format!("turns the {role} against {target}")
            }
            Act::Activates if man.role == Role::King => "activates the king".to_owned(),
            Act::Activates => format!("gives the {role} more room on {square}"),
            Act::Frees => format!("opens a line for {side}'s {role} on {square}"),
            Act::Restricts => format!("shuts in {side}'s {role} on {square}"),
            Act::Chases => format!("gains time by attacking {man}"),
            Act::Attacks if man.role == Role::King => "gains time with a check".to_owned(),
            Act::Forks if man.role == Role::King => {
                format!("gives check and attacks {}", self.target.unwrap_or(man))
            }
            Act::Forks => format!("attacks {man} and {} at once", self.target.unwrap_or(man)),
            Act::Takes => format!("picks up {man}"),
            Act::Dawdles if man.role == Role::Queen => {
                "moves the queen instead of developing".to_owned()
            }
            Act::Dawdles if man.role != Role::Pawn => {
                format!("moves the {role} again instead of developing")
            }
            Act::Dawdles => format!("spends a move on the {file}-pawn instead of developing"),
            Act::LosesTime if let Some(target) = self.target => {
                format!(
                    "loses time, since the {role} must move again to take back on {}",
                    target.square
                )
            }
            Act::LosesTime => format!("loses time, since the {role} has to go back"),
            Act::Pins if let Some(prize) = self.target => format!("pins {man} to {prize}"),
            Act::Pins => format!("pins {man}"),
            Act::Attacks => format!("attacks {man}"),
            Act::WalksIntoPin => format!("puts the {role} into a pin"),
            Act::Unpins if self.target.is_some() => format!("gives up the pin on {man}"),
            Act::Unpins => format!("lets {man} out of its pin"),
            Act::BreaksPin => format!("breaks the pin on {man}"),
            Act::AttacksPinned => format!("attacks the pinned {role} on {square}"),
            Act::Isolates => format!("leaves {side} with an isolated pawn on {square}"),
            Act::Doubles => format!("leaves {side} with doubled pawns on the {file}-file"),
            Act::HoldsBack => format!("leaves {side} with a backward pawn on {square}"),
            Act::LeavesHole => format!("gives up {square}, which no pawn can guard any more"),
            Act::MendsPawns => format!("undoubles {side}'s {file}-pawns"),
            Act::MakesPasser => format!("gives {side} a passed pawn on {square}"),
            Act::PushesPasser if relative_rank(self.side, square) == 6 => {
                format!("brings the passed {file}-pawn within a step of queening")
            }
            Act::PushesPasser => format!("advances the passed {file}-pawn"),
            Act::Blockades => format!("blockades the passed pawn on {square}"),
            Act::TakesCenter => "gains space in the center".to_owned(),
            Act::StrikesCenter => format!("strikes at {side}'s center pawn on {square}"),
            Act::Breaks => format!("challenges {man} with a pawn break"),
            Act::GivesUpCenter => "gives up the center".to_owned(),
            Act::ReleasesTension => {
                let place = match file {
                    File::A | File::B => "on the queenside",
                    File::G | File::H => "on the kingside",
                    _ => "in the center",
                };
                let how = if self.target.is_some() { "trades pawns" } else { "pushes past" };
                format!("{how}, and so releases the tension {place}")
            }
            Act::EndsBishopPair => format!("costs {side} the bishop pair"),
            Act::TradesQueens => format!("trades queens into an ending that suits {side}"),
            Act::OffersQueens => {
                format!("offers a trade of queens while {side} is ahead in material")
            }
            Act::TradesDown => format!("trades pieces while {side} is ahead in material"),
            Act::TradesUnevenly => {
                let other = self.target.map_or("piece", |other| role_name(other.role));
                format!("trades {side}'s active {role} on {square} for a less active {other}")
            }
            Act::Challenges => format!("challenges {side}'s active {role} on {square}"),
            Act::EntersOppositeBishops => {
                "trades into a drawish ending with bishops of opposite colours".to_owned()
            }
            Act::EntersPawnEnding => format!("trades into a pawn ending that suits {side}"),
        }
    }

    /// What a player would have to work on.
    pub fn topic(&self) -> &'static str {
        use Act::*;
        match self.act {
            ExposesKing | GivesUpCastling | CastlesIntoDanger | WalksIntoDanger | RemovesGuard
            | OpensKing | OpensFile | StopsCastling | AttacksKing | Castles | SheltersKing
            | GuardsKing | EndsAttack | StaysInCenter => "king-safety",
            Retreats | Misplaces | LeavesOutpost | LeavesFile | Blocks | BlocksPawn | Sidelines
            | Develops | TakesOutpost | TakesFile | Invades | Centralises | Activates | Frees
            | Restricts | TakesHalfOpenFile | TakesDiagonal | ContestsFile | CedesFile
            | Dawdles => "piece-activity",
            Chases | Forks | Takes | LosesTime | Pins | WalksIntoPin | Unpins | BreaksPin
            | Attacks | AttacksPinned => "initiative",
            Breaks | Isolates | Doubles | HoldsBack | MendsPawns | LeavesHole => "pawn-structure",
            MakesPasser | PushesPasser | Blockades => "passed-pawn",
            TakesCenter | StrikesCenter | GivesUpCenter | ReleasesTension => "center",
            EndsBishopPair
            | TradesDown
            | TradesQueens
            | OffersQueens
            | TradesUnevenly
            | Challenges
            | EntersOppositeBishops
            | EntersPawnEnding => "trade",
        }
    }
}
