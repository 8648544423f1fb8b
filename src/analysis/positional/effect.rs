//! The things that a move can do on the board, and how much a player makes of each.

use shakmaty::{Color, Role};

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
    OpensFile,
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
    CedesFile,
    Blocks,
    BlocksPawn,
    Sidelines,
    Develops,
    TakesOutpost,
    TakesFile,
    ContestsFile,
    TakesHalfOpenFile,
    TakesDiagonal,
    Invades,
    Centralises,
    Activates,
    Frees,
    Restricts,
    Chases,
    Forks,
    Takes,
    LosesTime,
    Dawdles,
    Pins,
    WalksIntoPin,
    Unpins,
    BreaksPin,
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
    OffersQueens,
    TradesUnevenly,
    Challenges,
    EntersPawnEnding,
    EntersOppositeBishops,
}

impl Act {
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
                | ContestsFile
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

    /// Whether it calls for an answer, and so lets its side go on.
    pub fn is_forcing(self) -> bool {
        use Act::*;
        matches!(self, Chases | Forks | Attacks | AttacksPinned | Pins | StrikesCenter | Breaks)
    }

    /// Whether it gains time or opens the game, which shows all over the ledger.
    pub fn is_dynamic(self) -> bool {
        use Act::*;
        matches!(
            self,
            Chases
                | Forks
                | Takes
                | LosesTime
                | Attacks
                | AttacksPinned
                | Pins
                | Unpins
                | BreaksPin
                | OpensFile
                | CedesFile
                | BlocksPawn
                | Challenges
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
    /// How much a player makes of it, for each centipawn. The weights spread a thing with a name
    /// over many tables, and what can be said of almost any move tells little.
    pub fn salience(self) -> f64 {
        use Act::*;
        match self.act {
            Isolates
            | Doubles
            | HoldsBack
            | MendsPawns
            | LeavesHole
            | EndsBishopPair
            | EntersOppositeBishops
            | AttacksPinned
            | Forks => 2.0,
            TakesOutpost | LeavesOutpost | Blocks | Restricts | Pins | WalksIntoPin | Unpins
            | BreaksPin | OpensKing | OpensFile | StopsCastling | GivesUpCastling | MakesPasser
            | Invades => 1.4,
            ExposesKing | Chases | LosesTime | Takes => 1.2,
            Attacks if !matches!(self.man.role, Role::Pawn | Role::King) => 1.0,
            Develops | Frees | ContestsFile => 0.7,
            Activates | Misplaces | GuardsKing | SheltersKing | Attacks | Sidelines => 0.6,
            TradesDown | TradesQueens | OffersQueens | ReleasesTension | Dawdles => DIFFUSE,
            _ => 1.0,
        }
    }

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
            TakesFile | ContestsFile | TakesHalfOpenFile | MakesPasser | PushesPasser | Doubles
        );
        let (one, another) = (self.man.square, other.man.square);
        (self.act, self.side, self.man.role) == (other.act, other.side, other.man.role)
            && (is_anywhere || one == another || is_on_file && one.file() == another.file())
    }

    /// Whether it is a check that does nothing else.
    pub fn is_bare_check(self) -> bool {
        (self.act, self.man.role) == (Act::Attacks, Role::King)
    }

    /// Whether it says too little to be what a move is for.
    pub fn is_vague(self) -> bool {
        self.is_bare_check()
            || self.act == Act::Activates && self.target.is_none() && self.man.role != Role::King
    }

    pub fn is_an_attack(self) -> bool {
        matches!(self.act, Act::Chases | Act::Forks | Act::Attacks | Act::AttacksPinned)
    }
}
