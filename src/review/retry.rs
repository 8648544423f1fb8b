//! The moves that are good enough, for a player who tries a position again.

use super::judge::{judgement, loss};
use super::{Review, Turn};
use crate::analysis::examiner::Examiner;
use crate::board::Move;
use crate::engine::Limits;
use crate::search::{Bound, Line};

/// A move that loses these winning chances in a rough search gets no closer look.
const HOPELESS: f64 = 0.2;
/// The part of the review's effort for that search of all moves, and for a closer look at one.
const ROUGH: f64 = 0.5;
const CLOSER: f64 = 0.25;

impl Examiner<'_> {
    /// The moves that would get no mark beside the best line, whose own move comes first.
    fn good_moves(&mut self, turn: &Turn, best: &Line) -> Vec<Move> {
        let game = &turn.game;
        let mut search_moves = game.position().legal_moves().to_vec();
        search_moves.retain(|&mv| mv != turn.mv);
        let limits =
            Limits { lines: Some(search_moves.len()), search_moves, ..self.limits.scaled(ROUGH) };
        let rough = self.search(game, &limits).lines;
        let hopeful = rough.iter().filter(|line| loss(rough[0].score, line.score) < HOPELESS);
        let others = hopeful.map(|line| line.moves[0]).filter(|&mv| mv != best.moves[0]);
        let good = others.filter(|&mv| {
            let line = self.at(CLOSER, |closer| closer.best_of(game, vec![mv]));
            judgement(&self.compare(game, best, &line), turn.is_book).is_none()
        });
        [best.moves[0]].into_iter().chain(good).collect()
    }
}

impl Review {
    /// For each move, those that would have done in its place, best first. Only the faults of the
    /// player under review have any.
    pub fn answers(&self, examiner: &mut Examiner) -> Vec<Vec<Move>> {
        let answers = self.turns.iter().map(|turn| {
            let better = turn.mark()?.better.as_ref()?;
            let is_wanted = self.is_own[turn.side()] && !examiner.is_stopped();
            let (score, moves) = (better.score.for_side(turn.side()), better.moves.clone());
            let best = Line { depth: 0, selective_depth: 0, score, bound: Bound::Exact, moves };
            is_wanted.then(|| examiner.good_moves(turn, &best))
        });
        answers.map(Option::unwrap_or_default).collect()
    }
}
