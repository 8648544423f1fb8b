//! The searches that judging a move needs.

use std::io;

use super::baseline::Baseline;
use super::comparison::{Branch, Comparison};
use super::finding::{Finding, Part};
use super::motifs::Motif;
use super::positional;
use super::sample::{Sample, Samples};
use super::scout::Scout;
use crate::board::{Game, Move};
use crate::engine::{Engine, Limits, Report};
use crate::search::{Line, Request};

/// Continuations are played in rounds of so many for each move, until the reason is clear.
const ROUND: usize = 8;
/// Below this thoroughness a round shrinks in proportion, down to `LEAST_ROUND`.
const WHOLE_ROUND_FROM: f64 = 0.1;
const LEAST_ROUND: usize = 2;
const MOST_ROUNDS: usize = 4;
const PLIES: usize = 7;
/// Where free continuations miss what a deeper search sees, they follow it for so many moves.
const GUIDED: usize = 2;
/// The nodes for that search, which sees both moves side by side.
const GUIDE_NODES: f64 = 160_000.0;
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

    /// Adds a round of continuations. Once the caller has asked for an end, one will do.
    fn grow(&mut self, game: &Game, sample: &mut Sample) {
        let baseline = Baseline::of(self.engine);
        let round = (ROUND as f64 * self.thoroughness() / WHOLE_ROUND_FROM) as usize;
        for _ in 0..round.clamp(LEAST_ROUND, ROUND) {
            if sample.lines.is_empty() || !self.is_stopped() {
                sample.grow(game, &mut self.scout, &baseline);
            }
        }
    }

    /// The same two moves as the scout sees them, so that the main search's effort has no say.
    /// There is none if the scout prefers the other move.
    fn guide(&mut self, comparison: &Comparison) -> Option<Comparison> {
        let (game, baseline) = (&comparison.better.games[0], Baseline::of(self.engine));
        let moves = [comparison.better.moves[0], comparison.worse.moves[0]];
        let soft_nodes = (GUIDE_NODES * self.thoroughness()) as u64;
        let mut request = Request { lines: 2, soft_nodes, ..Request::new(game.clone()) };
        request.root_moves.retain(|root| moves.contains(&root.mv));
        self.scout.forget();
        match &self.scout.search(request, baseline.weights())[..] {
            [better, worse] if better.moves[0] == moves[0] => {
                Some(Comparison::new(game, better, worse, &baseline))
            }
            _ => None,
        }
    }

    /// The continuations keep to the comparison's lines for so many moves of the side that gains by them.
    fn start_samples(&mut self, comparison: &Comparison, guided: usize) -> Samples {
        let (game, thoroughness) = (&comparison.better.games[0], self.thoroughness());
        let start = |line: &Branch, plies: usize| {
            Sample::new(
                game,
                &line.moves[..plies.clamp(1, line.moves.len())],
                PLIES + guided,
                thoroughness,
            )
        };
        let (better, worse) = (
            start(&comparison.better, (2 * guided).saturating_sub(1)),
            start(&comparison.worse, 2 * guided),
        );
        let others = Sample::without(game, comparison.worse.moves[0], PLIES, thoroughness);
        self.scout.forget();
        Samples { better, worse, others }
    }

    /// One round for each of the two moves, which is enough to tell what the better one does.
    pub fn sample_pair(&mut self, comparison: &Comparison) -> Samples {
        let mut samples = self.start_samples(comparison, 0);
        self.grow(&comparison.better.games[0], &mut samples.worse);
        self.grow(&comparison.better.games[0], &mut samples.better);
        samples
    }

    /// Plays continuations of the worse move and of the good ones, and then of the better move,
    /// until the reason is clear. Before that last step nothing depends on which move is the better.
    fn sample(&mut self, comparison: &Comparison, guide: Option<&Comparison>) -> Samples {
        let (game, mut samples) = (&comparison.better.games[0], self.start_samples(comparison, 0));
        for _ in 0..self.rounds().min(2) {
            self.grow(game, &mut samples.worse);
            self.grow(game, &mut samples.others);
            if positional::are_faults_clear(&samples) {
                break;
            }
        }
        self.grow(game, &mut samples.better);
        if let Some(guide) = guide.filter(|guide| !guide.is_borne_out(&samples)) {
            samples = self.start_samples(guide, GUIDED);
            self.grow(game, &mut samples.better);
            self.grow(game, &mut samples.worse);
        }
        for _ in 1..self.rounds() {
            if comparison.measured_flaws(&samples).1 {
                break;
            }
            self.grow(game, &mut samples.better);
            if samples.worse.lines.len() < samples.better.lines.len() {
                self.grow(game, &mut samples.worse);
            }
        }
        samples
    }

    fn rounds(&self) -> usize {
        if self.thoroughness() < 1.0 { 1 } else { MOST_ROUNDS }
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
        if !findings.is_empty() {
            return Flaws { findings, motifs, samples: None };
        }
        let guide = self.guide(comparison);
        // Whether material explains the gap must not hang on the effort either.
        let steady = comparison.scored_as(guide.as_ref().unwrap_or(comparison));
        let samples = self.sample(&steady, guide.as_ref());
        findings = steady.measured_flaws(&samples).0;
        if !findings[0].is_clear() {
            findings = comparison.measured_flaws(&samples).0;
        }
        if findings[0].is_slight(steady.gap())
            && let Some(threat) = self.deciding_threat(comparison)
        {
            findings = vec![threat];
        }
        comparison.show(&findings, &samples, false);
        Flaws { findings, motifs, samples: Some(samples) }
    }
}
