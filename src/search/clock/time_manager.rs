//! When another iteration is not worth its time.

use crate::board::Move;
use crate::search::searcher::Search;
use crate::search::{Line, Score, params};

/// How the best move and its score have behaved from one iteration to the next.
#[derive(Default)]
pub struct TimeManager {
    best: Move,
    /// For how many iterations the best move has stayed the same.
    streak: i32,
    average: Option<Score>,
    /// The score of this side's last move.
    last_move: Option<Score>,
}

impl TimeManager {
    pub fn new(last_move: Option<Score>) -> TimeManager {
        TimeManager { last_move, ..TimeManager::default() }
    }

    /// Takes in an iteration, and returns the factor to apply to the soft limit.
    fn factor(&mut self, line: &Line, node_share: f64) -> f64 {
        let percent = |value: i32| f64::from(value) / 100.0;
        let between = |from: i32, to: i32, part: f64| percent(from) + percent(to - from) * part;
        self.streak = if line.moves[0] == self.best { self.streak + 1 } else { 0 };
        self.best = line.moves[0];
        let average = self.average.unwrap_or(line.score);
        self.average = Some(line.score.towards(average));

        // A move that took most of the nodes had rivals that were easy to refute.
        let effort = between(params::time_unsure(), params::time_sure(), node_share);
        let doubt = percent(params::time_doubt_left()).powi(self.streak);
        let stability = between(params::time_stable(), params::time_unstable(), doubt);
        let fall = (average - line.score) * params::time_falling()
            + self.last_move.map_or(0, |last| (last - line.score) * params::time_fallen());
        let (least, most) = (params::time_trend_least(), params::time_trend_most());
        effort * stability * (1.0 + f64::from(fall) / 1000.0).clamp(percent(least), percent(most))
    }
}

impl Search<'_> {
    pub fn has_enough(&mut self, line: &Line, manager: &mut TimeManager) -> bool {
        let task = self.task;
        let mate = line.score.moves_to_mate().filter(|&moves| moves > 0);
        let found_mate = mate.zip(task.request.mate).is_some_and(|(found, wanted)| found <= wanted);
        let spent = self.root.effort.get(&line.moves[0]).copied().unwrap_or(0);
        let factor = manager.factor(line, spent as f64 / self.nodes.max(1) as f64);
        let out_of_time = task.signals.soft_limit().is_some_and(|limit| {
            let is_forced = task.request.root_moves.len() == 1 && line.depth >= 4;
            let is_solved =
                line.score.plies_to_mate().is_some_and(|plies| line.depth > 2 * plies as i32 + 6);
            is_forced || is_solved || task.signals.elapsed() >= limit.mul_f64(factor)
        });
        found_mate
            || out_of_time
            || task.signals.is_stopped()
            || self.publish_nodes() >= task.request.soft_nodes.min(task.request.nodes)
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Square;

    use super::*;
    use crate::search::Bound;

    /// The factor after iterations that score 0 and choose these moves.
    fn factor(targets: &[Square], last_move: Option<i32>, average: i32, node_share: f64) -> f64 {
        let mut manager = TimeManager::new(last_move.map(Score::estimate));
        let factors = targets.iter().map(|&to| {
            let (score, moves) = (Score::DRAW, vec![Move::new(Square::E2, to)]);
            let line = Line { depth: 1, selective_depth: 1, score, bound: Bound::Exact, moves };
            manager.average = Some(Score::estimate(average));
            manager.factor(&line, node_share)
        });
        factors.reduce(|_, last| last).unwrap()
    }

    #[test]
    fn doubt_of_any_kind_earns_more_time() {
        let (steady, changing) = ([Square::E4; 3], [Square::E4, Square::E4, Square::E3]);
        let usual = factor(&steady, None, 0, 0.7);
        assert!(factor(&changing, None, 0, 0.7) > usual);
        assert!(factor(&steady, None, 0, 0.3) > usual);
        assert!(factor(&steady, None, 20, 0.7) > usual);
        assert!(factor(&steady, Some(20), 0, 0.7) > usual);
        assert!(factor(&steady, Some(-20), 0, 0.7) < usual);
    }
}
