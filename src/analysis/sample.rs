//! Many short continuations of a move, and averages over them.
//!
//! One line is one sample of what follows a move, and its far end is an accident. The evaluation
//! is linear, so the mean of many ledgers is a ledger too, and each of its terms has an error.
//! Samples have searches of their own, so they do not change with the effort of the main search.

use std::collections::HashMap;

use super::baseline::Baseline;
use super::comparison::{Branch, is_quiet};
use super::scout::Scout;
use crate::board::{Game, Move};
use crate::search::{Line, Request, Score};

/// The nodes for choosing the second ply of a continuation, the third, and so on. Continuations
/// share their early plies, so those can have more. The rest is the line of the last search.
const NODES: [u64; 5] = [36_000, 12_000, 5_000, 2_500, 1_500];
/// Each ply is drawn from so many best moves. One that is `SPREAD` centipawns worse than the best
/// is drawn 1/e times as often, and one that is three times as much worse never.
const CHOICES: usize = 3;
const SPREAD: f64 = 10.0;
/// The plies that a continuation may run over, in search of a quiet end.
const OVERRUN: usize = 6;
/// A position whose ledger is further than this from the search's score is not quiet.
const UNREST: i32 = 70;
/// A move is a chance if it leads the next best by so many centipawns, and by this share of the gap.
const CHANCE: f64 = 40.0;
const CHANCE_SHARE: f64 = 0.5;

/// A mean with its standard error, in centipawns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    pub error: f64,
}

impl Estimate {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Estimate {
        let values = Vec::from_iter(values);
        let count = values.len().max(1) as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Estimate { mean, error: (squares / count / (count - 1.0).max(1.0)).sqrt() }
    }

    pub fn minus(self, other: Estimate) -> Estimate {
        Estimate { mean: self.mean - other.mean, error: self.error.hypot(other.error) }
    }

    /// Whether it is at least `least`, and well outside its error.
    pub fn reaches(self, least: f64) -> bool {
        self.mean >= least.max(2.5 * self.error)
    }
}

/// Continuations that start alike.
pub struct Sample {
    pub lines: Vec<Branch>,
    /// The moves that all start with.
    first: Vec<Move>,
    /// A move that none starts with.
    barred: Move,
    /// Each ends at its first quiet position after so many plies.
    plies: usize,
    nodes: [u64; NODES.len()],
    searched: HashMap<Vec<Move>, Vec<Line>>,
    rng: fastrand::Rng,
}

impl Sample {
    pub fn new(game: &Game, first: &[Move], plies: usize, thoroughness: f64) -> Sample {
        let rng = fastrand::Rng::with_seed(game.after(first).position().key());
        Sample {
            lines: Vec::new(),
            first: first.to_vec(),
            barred: Move::NONE,
            plies,
            nodes: NODES.map(|nodes| (nodes as f64 * thoroughness) as u64),
            searched: HashMap::new(),
            rng,
        }
    }

    /// Continuations that start with the good moves but one.
    pub fn without(game: &Game, barred: Move, plies: usize, thoroughness: f64) -> Sample {
        Sample { barred, ..Sample::new(game, &[], plies, thoroughness) }
    }

    /// Adds one continuation.
    pub fn grow(&mut self, game: &Game, scout: &mut Scout, baseline: &Baseline) {
        let line = self.continuation(game, scout, baseline);
        self.lines.push(line);
    }

    fn continuation(&mut self, start: &Game, scout: &mut Scout, baseline: &Baseline) -> Branch {
        let mut branch = Branch::whole(start, &self.first, Score::DRAW, baseline);
        let mut planned: Vec<Move> = Vec::new();
        while branch.end().ending().is_none() && branch.moves.len() < self.plies + OVERRUN {
            let (game, plies) = (branch.end(), branch.moves.len());
            let is_unmoved = (branch.standing(plies) - branch.score.value()).abs() <= UNREST;
            if plies >= self.plies && is_unmoved && is_quiet(game.position()) {
                break;
            }
            let choice = self.nodes.get(plies - self.first.len());
            if choice.is_some() || planned.is_empty() {
                let lines = self.searched.entry(branch.moves.clone()).or_insert_with(|| {
                    let (lines, soft_nodes) =
                        choice.map_or((1, self.nodes[NODES.len() - 1]), |&nodes| (CHOICES, nodes));
                    let mut request = Request { lines, soft_nodes, ..Request::new(game.clone()) };
                    request.root_moves.retain(|root| plies > 0 || root.mv != self.barred);
                    scout.search(request, baseline.weights())
                });
                let line = draw(lines, &mut self.rng);
                branch.score = if plies % 2 == 0 { line.score } else { -line.score };
                planned.clone_from(&line.moves);
            }
            branch.push(planned.remove(0), baseline);
        }
        branch
    }

    /// By how many centipawns a move beat its rivals, if the continuations chose it at this ply
    /// and chose nothing before.
    pub fn margin(&self, ply: usize, mv: Move) -> Option<f64> {
        let lines = self.searched.get(&self.first).filter(|_| ply == self.first.len())?;
        let Some(own) = lines.iter().find(|line| line.moves[0] == mv) else { return Some(0.0) };
        let rivals = lines.iter().filter(|line| line.moves[0] != mv);
        Some(Estimate::of(rivals.map(|rival| (own.score - rival.score).into())).mean.max(0.0))
    }

    pub fn mean(&self, value: impl Fn(&Branch) -> f64) -> Estimate {
        Estimate::of(self.lines.iter().map(value))
    }

    /// What the mover gains in the middle one of the continuations, in pawns.
    pub fn usual_gain(&self) -> i32 {
        let mut gains: Vec<i32> = self.lines.iter().map(|line| line.diff().pawns()).collect();
        gains.sort_unstable();
        gains[gains.len() / 2]
    }

    /// Of the continuations that pass a test, the one that has most moves in common with all.
    /// Early moves count the most.
    pub fn typical(&self, is_wanted: impl Fn(&Branch) -> bool) -> Option<&Branch> {
        let likeness = |one: &Branch| -> usize {
            let pairs = self
                .lines
                .iter()
                .flat_map(|other| one.moves.iter().zip(&other.moves).zip(0..self.plies));
            pairs.filter(|((a, b), _)| a == b).map(|(_, ply)| self.plies - ply).sum()
        };
        self.lines.iter().filter(|line| is_wanted(line)).max_by_key(|line| likeness(line))
    }
}

#[cfg(test)]
impl From<Vec<Branch>> for Sample {
    fn from(lines: Vec<Branch>) -> Sample {
        Sample { lines, ..Sample::new(&Game::default(), &[], 1, 1.0) }
    }
}

#[cfg(test)]
impl Sample {
    /// Has the first continuation's move at a ply beat one rival by so much.
    pub fn give_margin(&mut self, ply: usize, margin: i32) {
        let line = |score: i32, mv: Move| Line {
            depth: 1,
            selective_depth: 1,
            score: Score::estimate(score),
            bound: crate::search::Bound::Exact,
            moves: vec![mv],
        };
        let moves = &self.lines[0].moves;
        self.first = moves[..ply].to_vec();
        self.searched
            .insert(self.first.clone(), vec![line(margin, moves[ply]), line(0, Move::NONE)]);
    }
}

#[cfg(test)]
impl Samples {
    /// With no other good move than the better.
    pub fn given(better: Vec<Branch>, worse: Vec<Branch>) -> Samples {
        Samples { others: better.clone().into(), better: better.into(), worse: worse.into() }
    }
}

/// One of the best lines, and more often a better one.
fn draw<'a>(lines: &'a [Line], rng: &mut fastrand::Rng) -> &'a Line {
    let chance = |line: &Line| match f64::from(lines[0].score - line.score) / SPREAD {
        spreads @ ..3.0 => (-spreads).exp(),
        _ => 0.0,
    };
    let mut left = rng.f64() * lines.iter().map(chance).sum::<f64>();
    let is_drawn = |line: &&Line| {
        left -= chance(line);
        left < 0.0
    };
    lines.iter().find(is_drawn).unwrap_or(&lines[0])
}

/// The continuations of two moves from one position.
pub struct Samples {
    pub better: Sample,
    pub worse: Sample,
    /// Those of all the good moves but the worse. Its faults are measured against these, since
    /// which of several good moves a search calls best is a matter of chance.
    pub others: Sample,
}

impl Samples {
    /// Whether the better move is so far ahead of the next best that the worse one is hardly behind them.
    pub fn is_missed_chance(&self) -> bool {
        let score = |sample: &Sample| sample.mean(|line| line.score.value().into()).mean;
        let gap = score(&self.better) - score(&self.worse);
        let margin = self.others.margin(0, self.better.lines[0].moves[0]);
        margin.is_some_and(|margin| margin >= CHANCE.max(CHANCE_SHARE * gap))
    }

    /// Whether other moves are about as good as the better one.
    pub fn has_equals(&self) -> bool {
        self.others.margin(0, self.better.lines[0].moves[0]).is_some_and(|margin| margin < CHANCE)
    }

    /// Of all pairs of continuations, the share in which the worse move ends with less material,
    /// less the share in which it ends with more.
    pub fn material_lost(&self) -> f64 {
        let beside = |worse: &Branch| {
            let sign = |better: &Branch| (better.diff().pawns() - worse.diff().pawns()).signum();
            self.better.mean(|better| sign(better).into()).mean
        };
        self.worse.mean(beside).mean
    }
}
