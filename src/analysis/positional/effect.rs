//! The things that a move can do on the board, and how much a player makes of each.

use shakmaty::Color;

use super::DIFFUSE;
use crate::analysis::men::Man;

/// `words.rs` says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    ExposesKing,
    GivesUpCastling,
    StaysInCenter,
    CastlesIntoDanger,
    WalksIntoDanger,
    RemovesGuard,
    OpensKing,
    StopsCastling,
    AttacksKing,
    Castles,
    SheltersKing,
    GuardsKing,
    EndsAttack,
    Retreats,
    Misplaces,
    LeavesOutpost,
    LeavesFile,
    Blocks,
    Sidelines,
    Develops,
    TakesOutpost,
    TakesFile,
    TakesHalfOpenFile,
    TakesDiagonal,
    Invades,
    Centralises,
    Activates,
    Frees,
    Restricts,
    Chases,
    LosesTime,
    Pins,
    WalksIntoPin,
    Unpins,
    Attacks,
    AttacksPinned,
    Isolates,
    Doubles,
    HoldsBack,
    MendsPawns,
    LeavesHole,
    MakesPasser,
    PushesPasser,
    Blockades,
    TakesCenter,
    StrikesCenter,
    Breaks,
    GivesUpCenter,
    ReleasesTension,
    EndsBishopPair,
    TradesDown,
    TradesQueens,
    TradesUnevenly,
    EntersPawnEnding,
}

impl Act {
    /// How much a player makes of it, for each centipawn. The weights spread a thing with a name
    /// over many tables, and what can be said of almost any move tells little.
    pub fn salience(self) -> f64 {
        use Act::*;
        match self {
            Isolates | Doubles | HoldsBack | MendsPawns | LeavesHole | EndsBishopPair
            | AttacksPinned => 2.0,
            TakesOutpost | LeavesOutpost | Blocks | Restricts | Pins | WalksIntoPin | Unpins
            | OpensKing | StopsCastling | GivesUpCastling | MakesPasser | Invades => 1.4,
            ExposesKing | Chases | LosesTime => 1.2,
            Develops | Frees => 0.7,
            Activates | Misplaces | GuardsKing | SheltersKing | Attacks | Sidelines => 0.6,
            TradesDown | TradesQueens | ReleasesTension => DIFFUSE,
            _ => 1.0,
        }
    }

    /// Whether a side does it sooner or later anyway, so that it is seldom the point of a line.
    pub fn is_routine(self) -> bool {
        use Act::*;
        matches!(
            self,
            Castles
                | SheltersKing
                | GuardsKing
                | Develops
                | Activates
                | Frees
                | TakesCenter
                | TakesHalfOpenFile
                | TakesDiagonal
                | Attacks
                | MendsPawns
                | TradesDown
        )
    }

    /// Whether it is where a man stays or comes back to, which shows only as the game goes on.
    pub fn is_lasting(self) -> bool {
        matches!(self, Act::StaysInCenter | Act::Sidelines | Act::LosesTime)
    }

    /// Whether it gains time or opens the game, which shows all over the ledger.
    pub fn is_dynamic(self) -> bool {
        use Act::*;
        matches!(
            self,
            Chases
                | LosesTime
                | Attacks
                | AttacksPinned
                | Pins
                | Unpins
                | StrikesCenter
                | Breaks
                | Invades
                | StaysInCenter
                | Castles
        )
    }
}

/// One thing that a move does on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    pub act: Act,
    /// The man that it is about, and his side.
    pub man: Man,
    pub side: Color,
    /// A man that he comes to bear on.
    pub target: Option<Man>,
}

impl Effect {
    /// Whether another does the same, if maybe on another square.
    pub fn is_like(self, other: Effect) -> bool {
        use Act::*;
        let is_anywhere = matches!(
            self.act,
            Develops
                | Castles
                | GuardsKing
                | AttacksKing
                | OpensKing
                | StopsCastling
                | StaysInCenter
                | EndsAttack
                | EndsBishopPair
                | Invades
        );
        let is_on_file = matches!(
            self.act,
            TakesFile | TakesHalfOpenFile | MakesPasser | PushesPasser | Doubles
        );
        let (one, another) = (self.man.square, other.man.square);
        (self.act, self.side, self.man.role) == (other.act, other.side, other.man.role)
            && (is_anywhere || one == another || is_on_file && one.file() == another.file())
    }

    pub fn is_an_attack(self) -> bool {
        matches!(self.act, Act::Chases | Act::Attacks | Act::AttacksPinned)
    }
}
