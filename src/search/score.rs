//! Scores, and all the arithmetic of mates.

use std::ops::{Add, Neg, Sub};

use serde::{Deserialize, Serialize};

use super::MAX_PLY;
use crate::eval::MAX_EVAL;

const MATE: i32 = 32_000;
const TABLEBASE_WIN: i32 = 20_000;
const PLIES: i32 = MAX_PLY as i32;

/// The worth of a position to the side to move: centipawns, or a proven result with its distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Score(i32);

impl Score {
    pub const DRAW: Score = Score(0);
    pub const INFINITE: Score = Score(MATE + 1);

    /// A judgement, kept clear of the proven scores.
    pub fn estimate(centipawns: i32) -> Score {
        Score(centipawns.clamp(-MAX_EVAL, MAX_EVAL))
    }

    pub fn mate_in(ply: usize) -> Score {
        Score(MATE - ply as i32)
    }

    pub fn mated_in(ply: usize) -> Score {
        -Score::mate_in(ply)
    }

    pub fn tablebase_win_in(ply: usize) -> Score {
        Score(TABLEBASE_WIN - ply as i32)
    }

    pub fn value(self) -> i32 {
        self.0
    }

    pub fn is_win(self) -> bool {
        self.0 > MAX_EVAL
    }

    pub fn is_loss(self) -> bool {
        self.0 < -MAX_EVAL
    }

    pub fn is_proven(self) -> bool {
        self.0.abs() > MAX_EVAL
    }

    /// The plies until either side is mated.
    pub fn plies_to_mate(self) -> Option<usize> {
        let plies = MATE - self.0.abs();
        (0..=2 * PLIES).contains(&plies).then_some(plies as usize)
    }

    /// The moves until mate, negative when the side to move is the one mated.
    pub fn moves_to_mate(self) -> Option<i32> {
        self.plies_to_mate().map(|plies| (plies as i32 + 1) / 2 * self.0.signum())
    }

    /// Whether this is a mate, and the other score a later mate or none for the same side.
    pub fn is_nearer_mate_than(self, other: Score) -> bool {
        self.plies_to_mate().is_some() && other.0 * self.0.signum() < self.0.abs()
    }

    /// Halfway to another score. A proven score is never blurred.
    pub fn towards(self, other: Score) -> Score {
        if self.is_proven() || other.is_proven() { self } else { Score((self.0 + other.0) / 2) }
    }

    /// The score one ply earlier, for the side that moved.
    pub fn backed_up(self) -> Score {
        Score(-self.0 + if self.is_proven() { self.0.signum() } else { 0 })
    }

    /// The score held within the widest window.
    pub fn saturated(self) -> Score {
        self.clamp(-Score::INFINITE, Score::INFINITE)
    }

    /// For the TT, where distances count from the node and not from the root.
    pub fn to_stored(self, ply: usize) -> i16 {
        let shift = if self.is_proven() { ply as i32 * self.0.signum() } else { 0 };
        (self.0 + shift) as i16
    }

    /// The inverse of `to_stored`. A mate that the fifty-move rule may come before is unproven.
    pub fn from_stored(stored: i16, ply: usize, halfmoves: u16) -> Score {
        let score = Score(i32::from(stored));
        if !score.is_proven() {
            return score;
        }
        match score.plies_to_mate() {
            Some(plies) if plies + usize::from(halfmoves) > 100 || plies + ply > MAX_PLY => {
                Score::estimate(score.0)
            }
            _ => Score(score.0 - ply as i32 * score.0.signum()),
        }
    }
}

impl Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Score;

    fn add(self, margin: i32) -> Score {
        Score(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Score;

    fn sub(self, margin: i32) -> Score {
        Score(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    fn sub(self, other: Score) -> i32 {
        self.0 - other.0
    }
}

/// What a score says about the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bound {
    /// Nothing: the entry only holds an evaluation.
    Unknown = 0,
    /// The value is at least the score.
    Lower = 1,
    /// The value is at most the score.
    Upper = 2,
    Exact = 3,
}

impl Bound {
    /// The bound of a fail-soft result in the window that it was searched with.
    pub fn of(score: Score, alpha: Score, beta: Score) -> Bound {
        if score >= beta {
            Bound::Lower
        } else if score <= alpha {
            Bound::Upper
        } else {
            Bound::Exact
        }
    }

    pub fn has_lower(self) -> bool {
        self as u8 & Bound::Lower as u8 != 0
    }

    pub fn has_upper(self) -> bool {
        self as u8 & Bound::Upper as u8 != 0
    }

    /// Whether the true value is known to lie on the same side of `pivot` as `score` does.
    pub fn settles(self, score: Score, pivot: Score) -> bool {
        if score >= pivot { self.has_lower() } else { self.has_upper() }
    }
}
