//! The errors of judgement that make the search weaker on purpose.

use serde::{Deserialize, Serialize};
use shakmaty::Role;

use crate::board::Position;
use crate::eval::mating_side;

/// A position with a queen more stays the better one if it is this many centipawns better in truth.
const PLAIN_GAIN: i32 = 500;

/// An error that is added to evaluations.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Noise {
    /// The largest random error, in centipawns.
    pub amplitude: i32,
    pub seed: u64,
}

impl Noise {
    /// The error for the side to move. It is always the same for one position, and spares the mating net.
    pub fn error(self, position: &Position) -> i32 {
        if mating_side(position).is_some() {
            return 0;
        }
        let mut rng = fastrand::Rng::with_seed(position.key() ^ self.seed);
        let random = rng.i32(0..=self.amplitude) - rng.i32(0..=self.amplitude);
        let queens = |side| position.pieces(side, Role::Queen).count() as i32;
        random + self.queen_premium() * (queens(position.turn()) - queens(!position.turn()))
    }

    /// Two large errors in opposite directions would hide a queen, so she is overrated to match.
    fn queen_premium(self) -> i32 {
        (2 * self.amplitude - PLAIN_GAIN).max(0)
    }
}
