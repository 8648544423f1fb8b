//! The errors that make the search weaker on purpose: it misjudges positions, and overlooks moves.

use serde::{Deserialize, Serialize};
use shakmaty::{Role, attacks};

use crate::board::geometry::relative_rank;
use crate::board::{Move, Position};
use crate::eval::mating_side;

/// What makes a move hard to see, in hundredths: each square of its way after the first, going
/// backwards, taking nothing and giving no check, and each ply that it lies ahead.
const LONG: u32 = 9;
const BACKWARD: u32 = 30;
const QUIET: u32 = 20;
const DEEP: u32 = 10;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Noise {
    /// The largest random error of the evaluation, in centipawns.
    pub amplitude: i32,
    /// The chance of overlooking a move is this times how hard it is to see.
    pub blindness: f64,
    pub seed: u64,
}

impl Noise {
    /// The error for the side to move. It is always the same for one position, and spares the mating net.
    pub fn error(self, position: &Position) -> i32 {
        if mating_side(position).is_some() {
            return 0;
        }
        let mut rng = fastrand::Rng::with_seed(position.key() ^ self.seed);
        rng.i32(0..=self.amplitude) - rng.i32(0..=self.amplitude)
    }

    /// Whether a move so many plies ahead goes unseen. Anyone sees a way out of check, a queen that
    /// can be taken or must flee, a promotion, and the capture of the man that has just moved.
    #[cold]
    pub fn overlooks(
        self,
        position: &Position,
        mv: Move,
        ply: usize,
        takes_last_mover: bool,
    ) -> bool {
        let (us, from, to) = (position.turn(), mv.from(), mv.to());
        let flees = position.mover(mv) == Role::Queen && position.threats().all.contains(from);
        let is_obvious = position.in_check()
            || flees
            || takes_last_mover
            || mv.promotion().is_some()
            || position.victim(mv) == Some(Role::Queen)
            || mating_side(position).is_some();
        let is_quiet = !position.is_noisy(mv) && !position.gives_check(mv);
        let squares = if position.mover(mv) == Role::Knight {
            1
        } else {
            attacks::between(from, to).count() as u32
        };
        let hardness = LONG * squares
            + BACKWARD * u32::from(relative_rank(us, to) < relative_rank(us, from))
            + QUIET * u32::from(is_quiet)
            + DEEP * ply.min(6) as u32;
        let mut rng =
            fastrand::Rng::with_seed(position.key() ^ self.seed ^ u64::from(mv.bits()) << 32);
        !is_obvious && rng.f64() < self.blindness * f64::from(hardness) / 100.0
    }
}
