//! Playing weaker on purpose, as people do: seeing less far, judging less exactly, and overlooking
//! the moves that are hard to see. No move is ever picked at random.
//!
//! `make calibrate` checks that the levels are evenly spaced.

use crate::board::LastMove;
use crate::search::{Noise, Request, RootMove};

pub const WEAKEST: i64 = 800;
pub const STRONGEST: i64 = 2800;

/// For each 200 points from the weakest level on: the nodes for a move, the largest error of
/// judgement in centipawns, and the blindness. Between them the numbers change evenly.
const LEVELS: [[f64; 3]; 11] = [
    [20.0, 200.0, 1.1],
    [50.0, 180.0, 0.85],
    [110.0, 160.0, 0.65],
    [220.0, 140.0, 0.5],
    [430.0, 120.0, 0.38],
    [850.0, 100.0, 0.28],
    [1700.0, 80.0, 0.2],
    [3400.0, 62.0, 0.13],
    [7000.0, 45.0, 0.08],
    [15_000.0, 28.0, 0.035],
    [26_000.0, 17.0, 0.012],
];
/// Anyone knows the first few moves of a game, and is on their own by this move.
const KNOWN_MOVES: u32 = 3;
const ON_THEIR_OWN: u32 = 9;
/// The nodes and the error for those first moves. The error is what gives them variety.
const OPENING: [f64; 2] = [3000.0, 22.0];
/// From this blindness on, taking back is a reflex.
const HASTY: f64 = 0.3;
/// Enough to walk a lone king to the edge and mate it.
const MATING_NODES: f64 = 6000.0;

fn between<const N: usize>(from: [f64; N], to: [f64; N], share: f64) -> [f64; N] {
    std::array::from_fn(|at| from[at] + (to[at] - from[at]) * share)
}

pub fn weaken(request: &mut Request, elo: i64, seed: u64) {
    let (game, position) = (&request.game, request.game.position());
    let place = (elo - WEAKEST) as f64 / 200.0;
    let level =
        between(LEVELS[place.floor() as usize], LEVELS[place.ceil() as usize], place.fract());
    let is_opening = position.occupied().count() >= 28;
    let moves =
        if is_opening { game.move_number().clamp(KNOWN_MOVES, ON_THEIR_OWN) } else { ON_THEIR_OWN };
    let share = f64::from(moves - KNOWN_MOVES) / f64::from(ON_THEIR_OWN - KNOWN_MOVES);
    let [nodes, amplitude, blindness] =
        between([OPENING[0].max(level[0]), OPENING[1], 0.0], level, share);
    let noise = Noise { amplitude: amplitude as i32, blindness, seed };
    let is_mating = !position.side(!position.turn()).more_than_one();
    // Whole iterations only, so that a capture is never overlooked for want of nodes.
    request.soft_nodes = if is_mating { nodes.max(MATING_NODES) } else { nodes } as u64;
    request.noise = Some(noise);

    let takes_back =
        |to| matches!(game.last_move(), LastMove::Capture { square, .. } if square == to);
    // A weak player who can take back does not stop to look at quiet moves.
    let is_due = |root: &RootMove| takes_back(root.mv.to()) && position.see_at_least(root.mv, 1);
    let is_hasty = level[2] >= HASTY && request.root_moves.iter().any(is_due);
    let mut seen = request.root_moves.clone();
    seen.retain(|&RootMove { mv, .. }| {
        let is_quiet = !position.is_noisy(mv) && !position.gives_check(mv);
        !(is_hasty && is_quiet || noise.overlooks(position, mv, 0, takes_back(mv.to())))
    });
    // An analysis gets all the lines that it asks for.
    if seen.len() >= request.lines {
        request.root_moves = seen;
    }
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
    fn a_weak_level_takes_back_and_opens_in_the_center() {
        assert_always("e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6", |after| {
            after.role(Role::Bishop).count() == 3
        });
        assert_always("e2e4", |after| {
            let wings = after.pieces(!after.turn(), Role::Pawn) & shakmaty::Bitboard(0x00e1 << 48);
            wings.count() == 4
        });
    }

    #[test]
    fn long_backward_and_deep_moves_are_overlooked_most() {
        let game = crate::board::tests::game("4k3/7p/8/8/2B5/8/8/4K3 w - -");
        let misses = |word: &str, ply: usize| {
            let (position, mv) = (game.position(), game.position().parse_move(word).unwrap());
            let noise = |seed| Noise { amplitude: 0, blindness: 1.0, seed };
            (0..500).filter(|&seed| noise(seed).overlooks(position, mv, ply, false)).count()
        };
        let near = misses("Bd5", 0);
        assert!(
            [misses("Bg8", 0), misses("Bd3", 0), misses("Bd5", 3)]
                .iter()
                .all(|&more| more > near + 60)
        );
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
