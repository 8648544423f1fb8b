//! The moves that are good enough, for a player who tries a position again.

use super::Review;
use super::judge::{changes_a_mate, loss};
use super::verdict::Judgement;
use crate::analysis::examiner::Examiner;
use crate::board::{Game, Move};
use crate::engine::Limits;
use crate::search::Line;

/// A move that loses these winning chances at a glance gets no closer look.
const HOPELESS: f64 = 0.16;
/// In a decided game the chances hardly change, so a move must not lose this many centipawns either.
const WASTEFUL: i32 = 300;

impl Examiner<'_> {
    fn rank(&mut self, game: &Game, search_moves: Vec<Move>) -> Vec<Line> {
        let limits =
            Limits { lines: Some(search_moves.len()), search_moves, ..self.limits.clone() };
        self.search(game, &limits).lines
    }

    /// The moves beside `best` that would get no mark.
    fn good_moves(&mut self, game: &Game, best: Move, played: Move) -> Vec<Move> {
        let mut others = game.position().legal_moves().to_vec();
        others.retain(|&mv| mv != played);
        let rough = self.at(0.5, |quick| quick.rank(game, others));
        let is_hopeful =
            |line: &&Line| line.moves[0] == best || loss(rough[0].score, line.score) < HOPELESS;
        let mut hopeful: Vec<Move> =
            rough.iter().filter(is_hopeful).map(|line| line.moves[0]).collect();
        if hopeful.len() > 1 {
            let lines = self.rank(game, hopeful);
            let top = lines[0].score;
            let is_good = |line: &&Line| {
                Judgement::of(loss(top, line.score)).is_none()
                    && !changes_a_mate(top, line.score)
                    && (top - line.score < WASTEFUL || line.score.is_win())
            };
            hopeful = lines.iter().filter(is_good).map(|line| line.moves[0]).collect();
        }
        hopeful.retain(|&mv| mv != best);
        [vec![best], hopeful].concat()
    }
}

impl Review {
    /// For each move, those that would have done in its place, best first. Only the faults of the
    /// player under review have any.
    pub fn answers(&self, examiner: &mut Examiner) -> Vec<Vec<Move>> {
        let answers = self.turns.iter().map(|turn| {
            let better = turn.mark()?.better.as_ref()?;
            let is_wanted = self.is_own[turn.side()] && !(examiner.interrupted)();
            is_wanted.then(|| examiner.good_moves(&turn.game, better.moves[0], turn.mv))
        });
        answers.map(Option::unwrap_or_default).collect()
    }
}
