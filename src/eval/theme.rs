//! What terms mean to a player: the idea that each belongs to, and whether it is good to have.

/// Whether a term may count for its owner, or against. The tuner holds it to that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    Asset,
    Flaw,
    Neither,
    /// One for each label of the table's first axis.
    ByCase(&'static [Sense]),
}

impl Sense {
    pub fn sign(self) -> i32 {
        match self {
            Sense::Asset => 1,
            Sense::Flaw => -1,
            Sense::Neither | Sense::ByCase(_) => 0,
        }
    }
}

/// An idea of chess. Tables that always move together have no meaning apart, so those without a
/// name of their own make one entry under their theme.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Theme {
    Material,
    Balance,
    BishopPair,
    Placement,
    Mobility,
    BishopColour,
    Outpost,
    RookFile,
    Pin,
    KingAttack,
    Shelter,
    Safety,
    Castling,
    IsolatedPawn,
    DoubledPawn,
    BackwardPawn,
    PawnChain,
    Candidate,
    Passer,
    Center,
    Space,
    Tempo,
    Threat,
    Ending,
    WonEnding,
    KnownDraw,
}

/// What the gathered tables of a theme are called. `{}` stands for the piece.
pub struct Names {
    pub subject: &'static str,
    pub better: &'static str,
    pub worse: &'static str,
}

impl Theme {
    pub fn names(self) -> Names {
        let (subject, better, worse) = match self {
            Theme::Placement => ("{} placement", "well placed {}", "poorly placed {}"),
            Theme::Mobility => ("{} mobility", "active {}", "passive {}"),
            Theme::BishopColour => ("good or bad bishop", "good bishop", "bad bishop"),
            Theme::Shelter => ("pawn shelter", "good pawn shelter", "poor pawn shelter"),
            Theme::Safety => ("king safety", "safe king", "king under pressure"),
            Theme::Passer => ("passed pawn", "passed pawn", "weak passed pawn"),
            Theme::Center => ("center", "strong center", "weak center"),
            Theme::Space => ("space", "much space", "little space"),
            Theme::Ending => ("pawn ending", "good pawn ending", "poor pawn ending"),
            _ => ("balance", "balance", "balance"),
        };
        Names { subject, better, worse }
    }

    /// Whether its gathered tables hold for every such piece or side, and so only mean something
    /// beside what is usual.
    pub fn comes_in_degrees(self) -> bool {
        use Theme::*;
        matches!(self, Placement | Mobility | BishopColour | Shelter | Safety | Center | Space)
    }

    /// Whether its gathered tables make one entry for a whole side.
    pub fn is_of_the_side(self) -> bool {
        matches!(self, Theme::Balance | Theme::Center | Theme::Space | Theme::Ending)
    }
}
