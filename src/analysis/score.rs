//! Scores as people read them: in pawns, from White's side.

use std::fmt;

use serde::Serialize;
use shakmaty::Color;

use crate::search::Score;

/// A score from White's side. It is shown as `+0.31` or `#3`, and serialised as `{"cp": 31}` or
/// `{"mate": 3}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WhiteScore(pub(crate) Score);

impl WhiteScore {
    /// The score in centipawns, unless a mate has been found.
    pub fn centipawns(self) -> Option<i32> {
        self.mate().is_none().then_some(self.0.value())
    }

    /// The moves until mate: negative if White is mated.
    pub fn mate(self) -> Option<i32> {
        self.0.moves_to_mate()
    }

    pub(crate) fn new(score: Score, turn: Color) -> WhiteScore {
        WhiteScore(turn.fold_wb(score, -score))
    }

    pub(crate) fn for_side(self, side: Color) -> Score {
        side.fold_wb(self.0, -self.0)
    }

    /// As PGN's `[%eval]` has it. Readers draw these on a graph, so no lead counts for more than
    /// 20 pawns, and nor does a tablebase win.
    pub(crate) fn for_pgn(self) -> String {
        match self.0.moves_to_mate() {
            Some(moves) => format!("#{moves}"),
            None => format!("{:.2}", f64::from(self.0.value().clamp(-2000, 2000)) / 100.0),
        }
    }
}

impl fmt::Display for WhiteScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.0.moves_to_mate() {
            Some(0) => "mate".to_owned(),
            Some(moves) => format!("#{moves}"),
            None if self.0.is_win() => "won".to_owned(),
            None if self.0.is_loss() => "lost".to_owned(),
            None => pawns(self.0.value().into()),
        })
    }
}

impl Serialize for WhiteScore {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let field = self.0.moves_to_mate().map_or(("cp", self.0.value()), |moves| ("mate", moves));
        serializer.collect_map([field])
    }
}

/// Centipawns as pawns with a sign, such as `+0.31`.
pub fn pawns(centipawns: f64) -> String {
    match centipawns.round() {
        0.0 => "0.00".to_owned(),
        whole => format!("{:+.2}", whole / 100.0),
    }
}

/// The share of the point that a score is expected to bring.
pub fn winning_chances(score: Score) -> f64 {
    crate::eval::expected_result(score.value() as f32).into()
}
