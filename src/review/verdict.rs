//! What the search made of one move.

use serde::Serialize;

use crate::analysis::comparison::Branch;
use crate::analysis::finding::Finding;
use crate::analysis::score::WhiteScore;
use crate::board::Move;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
    /// An only move that is not obvious.
    Good,
    /// A sound sacrifice.
    Brilliant,
}

impl Judgement {
    /// PGN's number for `?!`, `?`, `??`, `!` or `!!`.
    pub fn glyph(self) -> u8 {
        [6, 2, 4, 1, 3][self as usize]
    }
}

/// A line to show beside the game.
pub struct SideLine {
    pub score: WhiteScore,
    pub moves: Vec<Move>,
}

impl From<&Branch> for SideLine {
    fn from(branch: &Branch) -> SideLine {
        SideLine { score: branch.white_score(), moves: branch.moves.clone() }
    }
}

/// Blame or praise, and why.
pub struct Mark {
    pub judgement: Judgement,
    pub findings: Vec<Finding>,
    pub reason: String,
    /// The move, and the play after it that the reason rests on.
    pub sequel: Vec<Move>,
    /// Praise has none.
    pub better: Option<SideLine>,
}

pub struct Verdict {
    /// The score after the move.
    pub score: WhiteScore,
    /// The winning chances that the move gave up, from 0 to 1. A null move has none.
    pub loss: Option<f64>,
    pub mark: Option<Mark>,
}

impl Verdict {
    /// From 100, for a move that loses nothing, to 0 for one that loses a third of the point.
    pub fn accuracy(&self) -> Option<f64> {
        self.loss.map(|loss| 100.0 * (1.0 - 3.0 * loss).max(0.0).powi(2))
    }
}
