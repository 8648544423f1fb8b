//! What there is to say about a move, before it is put into words.

use shakmaty::{Bitboard, Role, Square};

use super::material::MaterialDiff;
use super::men::Man;
use super::motifs::{Kind, Motif};
use super::positional::{Act, Effect};
use super::quote::Quote;
use super::sample::Estimate;

/// In centipawns. A gap this large seldom comes from the position alone.
pub const LARGE_GAP: i32 = 110;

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
#[derive(Clone, Debug)]
pub enum Point {
    /// In so many moves.
    Mate(i32),
    /// It is mated too, but only in so many moves.
    Resistance(i32),
    TablebaseWin,
    Draw(Draw),
    Material(MaterialDiff),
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
    /// The same, where the material comes back by force.
    ShamOffer(Man),
    /// This piece cannot be taken, because of the finding's motif.
    Poisoned(Man),
    OnlyMove(Stake),
    Promotion,
    /// The finding's motif is all that there is to it.
    Tactic,
    /// It does this on the board, and may give up material for it.
    Positional {
        effect: Effect,
        price: Option<MaterialDiff>,
    },
    /// It makes this threat.
    Threat(Box<Finding>),
    /// It rules out this reply.
    Prevention(Box<Quote>),
    /// It trades this man off.
    Exchange(Man),
    /// It gets out of check.
    Evasion,
    /// It changes nothing that matters, and nothing is better.
    Waiting,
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
    /// The moves after `line` that win the material, or that lead to `also`.
    pub proof: Option<Quote>,
    /// What else the moves do: how they win the material, or what a forcing move leads to.
    pub also: Option<Effect>,
    /// What a positional finding is worth, by the continuations.
    pub size: Option<Estimate>,
    /// The square that the reply goes to, if the move has taken its guard away.
    pub unguarded: Option<Square>,
}

impl Finding {
    pub fn new(part: Part, line: Quote, point: Point) -> Finding {
        Finding {
            part,
            line,
            point,
            motif: None,
            proof: None,
            also: None,
            size: None,
            unguarded: None,
        }
    }

    /// How many it quotes in all.
    pub fn plies(&self) -> usize {
        self.line.moves.len() + self.proof.as_ref().map_or(0, |proof| proof.moves.len())
    }

    pub fn is_clear(&self) -> bool {
        !matches!(self.point, Point::Unclear(_))
    }

    pub fn effect(&self) -> Option<Effect> {
        if let Point::Positional { effect, .. } = self.point { Some(effect) } else { None }
    }

    /// Whether it is about a mate, a result or material, and not just about the position.
    pub fn is_concrete(&self) -> bool {
        use Point::*;
        !matches!(
            self.point,
            Positional { .. } | Prevention(_) | Exchange(_) | Evasion | Waiting | Unclear(_)
        )
    }

    /// Whether it leaves most of a large gap unexplained.
    pub fn is_slight(&self, gap: i32) -> bool {
        let is_vague = self.effect().is_some_and(|effect| {
            effect.is_an_attack() && effect.act != Act::Forks || effect.act.is_routine()
        });
        !self.is_clear() || is_vague && self.also.is_none() && gap >= LARGE_GAP
    }

    /// Whether it wins more than a pawn, or a piece for pawns.
    pub fn wins_a_piece(&self) -> bool {
        let is_piece = |&(role, _): &(Role, _)| role != Role::Pawn;
        matches!(self.point, Point::Material(diff) if diff.pawns() > 1 || diff.gains().iter().any(is_piece))
    }

    /// Whether it mates or wins a piece within two moves.
    pub fn is_quick_and_heavy(&self) -> bool {
        matches!(self.point, Point::Mate(..=2)) || self.wins_a_piece() && self.plies() <= 3
    }

    /// Whether the move itself mates, wins or forces something.
    pub fn is_forcing(&self) -> bool {
        self.part == Part::Played && self.is_concrete()
    }

    /// The name of its motif, or else of its point.
    pub fn kind(&self) -> &'static str {
        match (self.motif.as_ref().map(Motif::kind), &self.point) {
            (Some(kind), Point::Material(_) | Point::Tactic | Point::Poisoned(_)) => kind.name(),
            (_, Point::Mate(_) | Point::Resistance(_)) => Kind::Mate.name(),
            (_, Point::Promotion) => Kind::Promotion.name(),
            (_, Point::TablebaseWin) => "endgame",
            (_, Point::Draw(_)) => "draw",
            (
                _,
                Point::Sacrifice(_)
                | Point::UnsoundSacrifice(_)
                | Point::Offer(_)
                | Point::ShamOffer(_),
            ) => "sacrifice",
            (_, Point::OnlyMove(_)) => "only-move",
            (_, Point::Grab(_)) => "greed",
            (_, Point::Positional { effect, .. }) => effect.topic(),
            (_, Point::Threat(_)) => "initiative",
            (_, Point::Prevention(_)) => "prevention",
            (_, Point::Exchange(_)) => "trade",
            (_, Point::Evasion) => "king-safety",
            (_, Point::Waiting) => "waiting",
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
            (_, Point::Positional { effect, .. }) => effect.man.square.into(),
            (_, Point::Threat(threat)) => threat.line.moves[0].to().into(),
            (_, Point::Prevention(reply)) => reply.moves[0].to().into(),
            (_, Point::Offer(piece) | Point::ShamOffer(piece)) => piece.square.into(),
            _ => self.line.moves.last().map(|mv| mv.to()).into_iter().collect(),
        }
    }
}
