//! The searches that judging a move needs.

use std::io;

use super::baseline::Baseline;
use super::comparison::{Branch, Comparison};
use super::finding::{Finding, Part};
use super::motifs::Motif;
use super::sample::{Sample, Samples};
use super::scout::Scout;
use crate::board::{Game, Move};
use crate::engine::{Engine, Limits, Report};
use crate::search::Line;

/// Continuations are played in rounds of so many for each move, until the reason is clear.
const ROUND: usize = 8;
const MOST_ROUNDS: f64 = 3.0;
const PLIES: usize = 7;
/// With fewer nodes than this for a line, continuations get fewer too.
const FULL_EFFORT: f64 = 50_000.0;

pub struct Examiner<'a> {
    pub engine: &'a mut Engine,
    /// The effort for one line.
    pub limits: Limits,
    pub scout: Scout,
}

/// Why one move is worse than another.
pub struct Flaws {
    /// One or two.
    pub findings: Vec<Finding>,
    pub motifs: Vec<Motif>,
    /// There are none if the two lines settled it.
    pub samples: Option<Samples>,
}

impl<'a> Examiner<'a> {
    pub fn new(engine: &'a mut Engine, limits: Limits) -> io::Result<Examiner<'a>> {
        Ok(Examiner { engine, limits, scout: Scout::new()? })
    }

    /// Whether the caller has asked for an end. What has been found since then means nothing.
    pub fn is_stopped(&self) -> bool {
        self.limits.is_stopped()
    }

    /// The share of their full nodes that continuations get.
    pub fn thoroughness(&self) -> f64 {
        (self.limits.rough_nodes() as f64 / FULL_EFFORT).min(1.0)
    }

    pub fn search(&mut self, game: &Game, limits: &Limits) -> Report {
        self.engine.search(game, limits, |_| {})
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
        let scaled = self.limits.scaled(part);
        let whole = std::mem::replace(&mut self.limits, scaled);
        let result = work(self);
        self.limits = whole;
        result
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

    /// Plays continuations of both moves, until `is_enough` says so.
    pub fn sample(
        &mut self,
        comparison: &Comparison,
        mut is_enough: impl FnMut(&Samples) -> bool,
    ) -> Samples {
        let (game, baseline) = (&comparison.better.games[0], Baseline::of(self.engine));
        let start = |line: &Branch| Sample::new(game, &line.moves[..1], PLIES, self.thoroughness());
        let mut samples =
            Samples { better: start(&comparison.better), worse: start(&comparison.worse) };
        self.scout.forget();
        for _ in 0..(MOST_ROUNDS * self.thoroughness().sqrt()).ceil() as usize {
            samples.worse.grow(ROUND, game, &mut self.scout, &baseline);
            samples.better.grow(ROUND, game, &mut self.scout, &baseline);
            if is_enough(&samples) || self.is_stopped() {
                break;
            }
        }
        samples
    }

    /// Why the worse move is worse. The comparison is left with the lines that show it.
    pub fn flaws(&mut self, comparison: &mut Comparison) -> Flaws {
        let (mut findings, mut motifs) =
            (comparison.forced_flaws().unwrap_or_default(), Vec::new());
        for part in [Part::Allowed, Part::Missed] {
            motifs.extend(comparison.motifs(part));
            if let Some(motif) = self.zugzwang(comparison, part) {
                findings.truncate(1);
                findings.push(motif.clone().into());
                motifs.push(motif);
            }
        }
        let samples = findings.is_empty().then(|| {
            self.sample(comparison, |samples| {
                let is_clear;
                (findings, is_clear) = comparison.measured_flaws(samples);
                is_clear
            })
        });
        if let Some(samples) = &samples {
            comparison.show(&findings, samples, false);
        }
        Flaws { findings, motifs, samples }
    }
}
