//! What there is to say about a move, before it is put into words.

use serde::Serialize;
use shakmaty::{Bitboard, Role};

use super::deeds::Deed;
use super::material::MaterialDiff;
use super::men::Man;
use super::motifs::{Kind, Motif};
use super::quote::Quote;
use super::square_names;

/// What a move has to do with a finding or a motif.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The reply does it.
    Allowed,
    /// The better move would have done it.
    Missed,
    Played,
    /// The other side was about to do it.
    Parried,
    /// The next move will do it, unless it is stopped.
    Threatened,
}

impl Part {
    /// The ply of its branch at which it starts.
    pub fn first_ply(self) -> usize {
        usize::from(self == Part::Allowed)
    }

    pub fn name(self) -> &'static str {
        ["allowed", "missed", "played", "parried", "threatened"][self as usize]
    }

    pub fn verb(self) -> &'static str {
        ["allows", "misses", "plays", "parries", "threatens"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Draw {
    Stalemate,
    Repetition,
    PerpetualCheck,
    FiftyMoves,
    InsufficientMaterial,
    /// In king and pawn against king.
    KeySquares,
    /// By its name in the ledger.
    Known(String),
}

/// What becomes of the mover's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    StillBetter,
    NoLongerBetter,
    NowWorse,
    EvenWorse,
}

/// What a good move keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stake {
    Balance,
    Advantage,
    Win,
}

/// What a line achieves for the side that starts it.
#[derive(Clone, Debug, PartialEq)]
pub enum Point {
    /// In so many moves.
    Mate(i32),
    /// It is mated too, but only in so many moves.
    Resistance(i32),
    TablebaseWin,
    Draw(Draw),
    Material(MaterialDiff),
    /// It wins this, but only after the moves that are quoted.
    LaterMaterial(MaterialDiff),
    /// It loses too, but only this.
    SmallerLoss(MaterialDiff),
    /// It gives this up, and gets enough for it.
    Sacrifice(MaterialDiff),
    /// It gives this up, and does not.
    UnsoundSacrifice(MaterialDiff),
    /// It takes this, and pays for it.
    Grab(MaterialDiff),
    Recapture(Role),
    /// It leaves this piece to be taken, and rightly.
    Offer(Man),
    OnlyMove(Stake),
    Promotion,
    /// The finding's motif is all that there is to it.
    Tactic,
    Deed(Deed),
    /// Nothing plain explains the gap.
    Unclear(Slip),
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub part: Part,
    /// The moves that show it, and no more.
    pub line: Quote,
    pub point: Point,
    pub motif: Option<Motif>,
}

impl Finding {
    pub fn new(part: Part, line: Quote, point: Point) -> Finding {
        Finding { part, line, point, motif: None }
    }

    pub fn is_clear(&self) -> bool {
        !matches!(self.point, Point::Unclear(_))
    }

    /// Whether it settles the matter. A pawn that falls in the end, or a repetition that nobody is
    /// forced into, is only told where nothing else is found.
    pub fn is_plain(&self) -> bool {
        match &self.point {
            Point::LaterMaterial(diff) => diff.pawns() > 1,
            // With no move left to quote, the position has already come for the third time.
            Point::Draw(Draw::Repetition) => self.line.moves.is_empty(),
            _ => true,
        }
    }

    /// Whether the move itself mates, wins or forces something, and not just improves its position.
    pub fn is_forcing(&self) -> bool {
        self.part == Part::Played && !matches!(self.point, Point::Deed(_) | Point::Unclear(_))
    }

    /// The name of its motif, or else of its point.
    pub fn kind(&self) -> &'static str {
        match (self.motif.as_ref().map(Motif::kind), &self.point) {
            (Some(kind), Point::Material(_) | Point::Tactic) => kind.name(),
            (_, Point::Mate(_) | Point::Resistance(_)) => Kind::Mate.name(),
            (_, Point::Promotion) => Kind::Promotion.name(),
            (_, Point::TablebaseWin) => "endgame",
            (_, Point::Draw(_)) => "draw",
            (_, Point::Sacrifice(_) | Point::UnsoundSacrifice(_) | Point::Offer(_)) => "sacrifice",
            (_, Point::OnlyMove(_)) => "only-move",
            (_, Point::Grab(_)) => "greed",
            (_, Point::Deed(deed)) => deed.topic(),
            (_, Point::Unclear(_)) => "unclear",
            _ => "material",
        }
    }

    /// The squares that it speaks of, in the position after its line.
    pub fn squares(&self) -> Bitboard {
        match (&self.motif, &self.point) {
            (
                _,
                Point::Unclear(_)
                | Point::Resistance(_)
                | Point::SmallerLoss(_)
                | Point::OnlyMove(_),
            ) => Bitboard::EMPTY,
            (Some(motif), _) if motif.line.moves == self.line.moves => motif.squares(),
            (_, Point::Deed(deed)) => deed.man.square.into(),
            (_, Point::Offer(piece)) => piece.square.into(),
            _ => self.line.moves.last().map(|mv| mv.to()).into_iter().collect(),
        }
    }
}

/// One thing that is said of a move: a finding or a motif.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// Such as `fork`, `material` or `king-safety`.
    pub kind: &'static str,
    /// What the move has to do with it: `allowed`, `missed`, `played`, `parried` or `threatened`.
    pub role: &'static str,
    /// The squares that it speaks of.
    pub squares: Vec<String>,
    /// A clause with the move as its subject, such as `loses a pawn to 12. Bxf7+`.
    pub text: String,
}

impl From<&Finding> for Remark {
    fn from(finding: &Finding) -> Remark {
        let (kind, role, squares) = (finding.kind(), finding.part.name(), finding.squares());
        Remark { kind, role, squares: square_names(squares), text: finding.clause() }
    }
}

impl From<&Motif> for Remark {
    fn from(motif: &Motif) -> Remark {
        let (kind, role, squares) = (motif.kind().name(), motif.part.name(), motif.squares());
        Remark { kind, role, squares: square_names(squares), text: motif.text() }
    }
}
