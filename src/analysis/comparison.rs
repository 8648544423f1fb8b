//! Two lines from one position, each followed to a quiet end where the ledger can be read.

use std::collections::BTreeSet;

use serde::Serialize;
use shakmaty::{Color, Role};

use super::score::WhiteScore;
use crate::board::{Game, Move, Position, see_value};
use crate::eval::{Entry, Family, Ledger, Weights};
use crate::search::{Line, Score};

/// A player can follow a line this long without a board.
const SHORTEST: usize = 4;
const LONGEST: usize = 12;

/// A line, cut at its quiet end.
pub struct Branch {
    /// The search's score for the side that moves first.
    pub score: Score,
    pub moves: Vec<Move>,
    pub end: Game,
    pub ledger: Ledger,
}

/// No check, and nothing to win by a capture or a promotion.
fn is_quiet(position: &Position) -> bool {
    let wins = |&mv: &Move| position.is_noisy(mv) && position.see_at_least(mv, 1);
    !position.in_check() && !position.legal_moves().iter().any(wins)
}

/// A side's lead in material, in pawns.
pub fn material_lead(position: &Position, side: Color) -> i32 {
    let count = |side: Color, role: Role| position.pieces(side, role).count() as i32;
    let lead = |role: Role| (count(side, role) - count(!side, role)) * see_value(Some(role));
    Role::ALL.into_iter().map(lead).sum::<i32>() / 100
}

impl Branch {
    /// Cuts a line at the first quiet position whose ledger agrees with the search and whose
    /// material the line keeps. A line that ends the game is kept whole.
    pub fn new(game: &Game, line: &Line, weights: &Weights) -> Branch {
        let mover = game.position().turn();
        let cut = |length: usize| {
            let end = game.after(&line.moves[..length]);
            let ledger = Ledger::of(end.position(), weights);
            Branch { score: line.score, moves: line.moves[..length].to_vec(), end, ledger }
        };
        let whole = cut(line.moves.len());
        if line.score.plies_to_mate().is_some() || whole.end.ending().is_some() || whole.repeats() {
            return whole;
        }
        let is_pause = |branch: &Branch| {
            let (position, next) = (branch.end.position(), line.moves.get(branch.moves.len()));
            is_quiet(position) && next.is_none_or(|&mv| !position.is_noisy(mv))
        };
        let pauses = (1..=line.moves.len()).map(cut).filter(is_pause);
        let final_lead = material_lead(whole.end.position(), mover);
        let tolerance = 15 + line.score.value().abs() / 10;
        let flaws = |branch: &Branch| {
            let (length, error) =
                (branch.moves.len(), (branch.standing(mover) - line.score.value()).abs());
            let is_passing = material_lead(branch.end.position(), mover) != final_lead;
            let miss = (error - tolerance).max(0) + 40 * i32::from(is_passing);
            // A long line is better than a short one that stops before the point.
            (length < SHORTEST && miss > 0, length > LONGEST, length < SHORTEST, miss)
        };
        pauses.min_by_key(flaws).unwrap_or(whole)
    }

    /// The ledger's total at the end, for a side.
    pub fn standing(&self, side: Color) -> i32 {
        side.fold_wb(1, -1) * self.ledger.total()
    }

    /// Whether the line soon comes back to a position that it has been in. A repetition at the
    /// end of a long line is only one of many ways to a level score.
    pub fn repeats(&self) -> bool {
        self.score == Score::DRAW
            && self.moves.len() <= LONGEST + 2
            && self.end.trail().is_repetition(self.moves.len() + 1)
    }
}

/// A term at the two quiet ends, in centipawns for White.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub family: &'static str,
    pub name: String,
    pub side: Option<String>,
    pub text: String,
    pub better_cp: i32,
    pub worse_cp: i32,
}

pub struct Comparison {
    pub start: Game,
    pub better: Branch,
    pub worse: Branch,
}

impl Comparison {
    pub fn new(start: &Game, better: &Line, worse: &Line, weights: &Weights) -> Comparison {
        let branch = |line: &Line| Branch::new(start, line, weights);
        Comparison { start: start.clone(), better: branch(better), worse: branch(worse) }
    }

    pub fn mover(&self) -> Color {
        self.start.position().turn()
    }

    pub fn white_score(&self, branch: &Branch) -> WhiteScore {
        WhiteScore::new(branch.score, self.mover())
    }

    /// Whether the scores come from the ledger at all, and not from a mate or a draw.
    pub fn is_positional(&self) -> bool {
        let is_open = |branch: &Branch| {
            !branch.score.is_proven() && branch.end.ending().is_none() && !branch.repeats()
        };
        is_open(&self.better) && is_open(&self.worse)
    }

    /// The terms that differ between the two ends, largest first.
    pub fn differences(&self) -> Vec<Difference> {
        // Material is one term, so that a knight for a bishop is not two large differences.
        let key = |entry: &Entry| match entry.family {
            Family::Material => (entry.family, "balance".to_owned(), None),
            _ => (entry.family, entry.name.clone(), Some(entry.side.is_white())),
        };
        let entries = self.better.ledger.entries.iter().chain(&self.worse.ledger.entries);
        let keys: BTreeSet<_> = entries.map(key).collect();
        let mut differences: Vec<Difference> = keys
            .into_iter()
            .map(|wanted| {
                let value = |branch: &Branch| {
                    branch.ledger.sum(|entry| key(entry) == wanted).round() as i32
                };
                let (better_cp, worse_cp) = (value(&self.better), value(&self.worse));
                let (family, name, side) =
                    (wanted.0.name(), wanted.1, wanted.2.map(Color::from_white));
                let text = format!("{}: {name}", side.map_or(family, super::side_name));
                Difference {
                    family,
                    name,
                    side: side.map(|side| side.to_string()),
                    text,
                    better_cp,
                    worse_cp,
                }
            })
            .filter(|difference| difference.better_cp != difference.worse_cp)
            .collect();
        differences.sort_by_key(|difference| -(difference.better_cp - difference.worse_cp).abs());
        differences
    }
}
