//! Playing weaker on purpose: seeing less far and judging less exactly, never moving at random.
//!
//! The numbers are fitted to Stockfish's `UCI_Elo`. `make calibrate` checks them.

use crate::search::{Noise, Request};

pub const WEAKEST: i64 = 800;
pub const STRONGEST: i64 = 2800;

/// The nodes for each move at the two ends of the scale. Between them they grow geometrically.
const NODES: (f64, f64) = (12.0, 36_000.0);
/// The largest error of judgement at the two ends, in centipawns.
const NOISE: (f64, f64) = (520.0, 10.0);
/// The error shrinks by this power of the distance from the top of the scale.
const NOISE_CURVE: f64 = 2.25;
/// Enough to walk a lone king to the edge and mate it.
const MATING_NODES: u64 = 6000;

pub fn weaken(request: &mut Request, elo: i64, seed: u64) {
    let level = (elo - WEAKEST) as f64 / (STRONGEST - WEAKEST) as f64;
    let mut nodes = (NODES.0 * (NODES.1 / NODES.0).powf(level)) as u64;
    let amplitude = (NOISE.1 + (NOISE.0 - NOISE.1) * (1.0 - level).powf(NOISE_CURVE)) as i32;
    request.noise = Some(Noise { amplitude, seed });
    let position = request.game.position();
    let us = position.turn();
    if !position.side(!us).more_than_one() {
        nodes = nodes.max(MATING_NODES);
    }
    // Whole iterations only, so that a capture is never overlooked for want of nodes.
    request.soft_nodes = nodes;
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use shakmaty::Role;

    use super::*;
    use crate::board::tests::play;
    use crate::board::{Game, Position};
    use crate::eval::Weights;
    use crate::search::{Searcher, Task, TranspositionTable};

    /// Asserts that the position after the engine's move is sound, for many seeds at each low level.
    fn assert_always(moves: &str, is_sound: fn(&Position) -> bool) {
        let start = play(Game::default(), moves);
        let mut searcher = Searcher::new().unwrap();
        let tt = Arc::new(TranspositionTable::new(1).unwrap());
        for elo in [WEAKEST, 1000, 1200, 1400] {
            for seed in 0..250 {
                let mut request = Request::new(start.clone());
                weaken(&mut request, elo, seed);
                tt.clear(1);
                let task = Task::new(request, tt.clone(), Weights::built_in());
                let after = start.after(&searcher.search_as_main(&task, &mut |_| {})[0].moves[..1]);
                assert!(is_sound(after.position()), "{} at {elo}, seed {seed}", after.fen());
            }
        }
    }

    #[test]
    fn no_error_of_judgement_spares_a_hanging_queen() {
        for moves in
            ["e2e4 e7e5 g1f3 d8h4", "e2e4 g8f6 d1h5", "d2d4 e7e6 b1c3 d8g5", "e2e4 d7d6 d1g4"]
        {
            assert_always(moves, |after| after.pieces(after.turn(), Role::Queen).is_empty());
        }
    }

    #[test]
    fn no_error_of_judgement_hangs_a_queen() {
        for moves in [
            "e2e4 e7e5 d1h5 g8f6",
            "e2e4 d7d5 e4d5 d8d5 b1c3",
            "e2e4 g8f6",
            "d2d4 e7e6 c1f4 d8h4 g2g3",
        ] {
            assert_always(moves, |after| {
                let takes_queen = |mv| after.victim(mv) == Some(Role::Queen);
                !after
                    .legal_moves()
                    .iter()
                    .any(|&mv| takes_queen(mv) && after.see_at_least(mv, 800))
            });
        }
    }
}
