//! The searches that judging a move needs.

use super::baseline::Baseline;
use super::comparison::Comparison;
use crate::board::{Game, Move};
use crate::engine::{Engine, Limits, Report};
use crate::search::Line;

pub struct Examiner<'a> {
    pub engine: &'a mut Engine,
    /// The effort for one line.
    pub limits: &'a Limits,
    pub interrupted: &'a dyn Fn() -> bool,
}

impl Examiner<'_> {
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Report {
        self.engine.search(game, limits, self.interrupted, |_| {})
    }

    /// The best line that starts with one of some moves, or with any if none is given.
    pub fn best_of(&mut self, game: &Game, search_moves: Vec<Move>) -> Line {
        let limits = Limits { search_moves, lines: Some(1), ..self.limits.clone() };
        self.search(game, &limits).best().clone()
    }

    /// The best line that starts with another move, if there is one.
    pub fn best_but(&mut self, game: &Game, mv: Move) -> Option<Line> {
        let mut others = game.position().legal_moves().to_vec();
        others.retain(|&other| other != mv);
        (!others.is_empty()).then(|| self.best_of(game, others))
    }

    /// Does some work with a part of the effort.
    pub fn at<T>(&mut self, part: f64, work: impl FnOnce(&mut Examiner) -> T) -> T {
        let (limits, interrupted) = (&self.limits.scaled(part), self.interrupted);
        work(&mut Examiner { engine: self.engine, limits, interrupted })
    }

    /// Searches two moves side by side, at the same depth. Their lines come back best first.
    pub fn weigh(&mut self, game: &Game, moves: [Move; 2]) -> Vec<Line> {
        let limits =
            Limits { search_moves: moves.to_vec(), lines: Some(2), ..self.limits.scaled(2.0) };
        self.search(game, &limits).lines
    }

    pub fn compare(&self, game: &Game, better: &Line, worse: &Line) -> Comparison {
        Comparison::new(game, better, worse, &Baseline::of(self.engine))
    }
}
