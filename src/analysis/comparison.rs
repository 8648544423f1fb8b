//! Two lines from one position, each followed to a quiet end where the ledger can be read.

use std::collections::BTreeSet;

use serde::Serialize;
use shakmaty::{Color, Role, Square};

use super::baseline::Baseline;
use super::material::{self, MaterialDiff, material_lead};
use super::men::{Man, worth};
use super::quote::Quote;
use super::score::WhiteScore;
use crate::board::{Game, Move, Position};
use crate::eval::{Entry, Family, Ledger};
use crate::search::{Line, Score};

/// A player can follow a line this long without a board.
const SHORTEST: usize = 4;
const LONGEST: usize = 12;

/// A line, cut at its quiet end.
#[derive(Clone)]
pub struct Branch {
    /// The search's score for the side that moves first.
    pub score: Score,
    pub moves: Vec<Move>,
    /// The game before each move and after the last, and the ledger of each.
    pub games: Vec<Game>,
    pub ledgers: Vec<Ledger>,
}

/// No check, and nothing to win by a capture or a promotion.
pub fn is_quiet(position: &Position) -> bool {
    let wins = |&mv: &Move| position.is_noisy(mv) && position.see_at_least(mv, 1);
    !position.in_check() && !position.legal_moves().iter().any(wins)
}

impl Branch {
    pub fn new(game: &Game, line: &Line, baseline: &Baseline) -> Branch {
        let mut branch = Branch::whole(game, &line.moves, line.score, baseline);
        let length = branch.quiet_length();
        branch.moves.truncate(length);
        branch.games.truncate(length + 1);
        branch.ledgers.truncate(length + 1);
        branch
    }

    pub fn whole(game: &Game, moves: &[Move], score: Score, baseline: &Baseline) -> Branch {
        let ledgers = vec![baseline.ledger(game.position())];
        let mut branch = Branch { score, moves: Vec::new(), games: vec![game.clone()], ledgers };
        moves.iter().for_each(|&mv| branch.push(mv, baseline));
        branch
    }

    pub fn push(&mut self, mv: Move, baseline: &Baseline) {
        let game = self.end().after(&[mv]);
        self.ledgers.push(baseline.ledger(game.position()));
        self.games.push(game);
        self.moves.push(mv);
    }

    /// The evaluation for the mover after some plies.
    pub fn standing(&self, plies: usize) -> i32 {
        self.mover().fold_wb(1, -1) * self.ledgers[plies].total()
    }

    /// Where the man that starts on a square stands after some plies, unless he has been taken.
    pub fn follow(&self, mut square: Square, plies: usize) -> Option<Square> {
        let piece = self.position(0).piece_at(square)?;
        for (ply, mv) in self.moves[..plies].iter().enumerate() {
            square = match mv.is_castle() {
                true if square == mv.from() => mv.castling_side().king_to(piece.color),
                true if square == mv.to() => mv.castling_side().rook_to(piece.color),
                false if square == mv.from() => mv.to(),
                _ => square,
            };
            self.position(ply + 1).piece_at(square).filter(|&now| now == piece)?;
        }
        Some(square)
    }

    /// Whether a side takes such a man on his square at some point.
    pub fn takes(&self, side: Color, man: Man) -> bool {
        self.games.iter().zip(&self.moves).any(|(game, &mv)| {
            let position = game.position();
            (position.turn(), mv.to(), position.victim(mv)) == (side, man.square, Some(man.role))
        })
    }

    /// The plies up to the first quiet position whose ledger agrees with the search and whose
    /// material the line keeps. A line that ends the game is kept whole.
    fn quiet_length(&self) -> usize {
        let (whole, mover) = (self.moves.len(), self.mover());
        if self.score.plies_to_mate().is_some() || self.end().ending().is_some() || self.repeats() {
            return whole;
        }
        let is_pause = |&length: &usize| {
            let (position, next) = (self.position(length), self.moves.get(length));
            is_quiet(position) && next.is_none_or(|&mv| !position.is_noisy(mv))
        };
        let lead = |length: usize| material_lead(self.position(length), mover);
        let tolerance = 15 + self.score.value().abs() / 10;
        let flaws = |&length: &usize| {
            let error = (self.standing(length) - self.score.value()).abs();
            let miss = (error - tolerance).max(0) + 40 * i32::from(lead(length) != lead(whole));
            // A long line is better than a short one that stops before the point.
            let lack = SHORTEST.saturating_sub(length);
            (length == 1, lack > 0 && miss > 0, length > LONGEST, lack, miss)
        };
        (1..=whole).filter(is_pause).min_by_key(flaws).unwrap_or(whole)
    }

    pub fn mover(&self) -> Color {
        self.position(0).turn()
    }

    /// The position after some plies.
    pub fn position(&self, plies: usize) -> &Position {
        self.games[plies].position()
    }

    pub fn end(&self) -> &Game {
        &self.games[self.moves.len()]
    }

    pub fn end_ledger(&self) -> &Ledger {
        &self.ledgers[self.moves.len()]
    }

    pub fn white_score(&self) -> WhiteScore {
        WhiteScore::new(self.score, self.mover())
    }

    /// So many plies from one on, or as many as there are.
    pub fn quote(&self, first: usize, plies: usize) -> Quote {
        let rest = &self.moves[first..];
        Quote::new(&self.games[first], &rest[..plies.min(rest.len())])
    }

    /// What the mover gains along it.
    pub fn diff(&self) -> MaterialDiff {
        MaterialDiff::between(self.position(0), self.end().position(), self.mover())
    }

    /// The man that the mover takes back, to finish an exchange that was under way at the start.
    pub fn taken_back(&self) -> Option<Role> {
        let recapture = material::recapture(&self.games[0])?;
        let victim = self.position(0).victim(recapture)?;
        let is_at_once = self.moves.first()?.to() == recapture.to();
        (is_at_once || self.diff().pawns() >= worth(victim)).then_some(victim)
    }

    /// Whether the line soon comes back to a position that it has been in. A repetition at the
    /// end of a long line is only one of many ways to a level score.
    pub fn repeats(&self) -> bool {
        self.score == Score::DRAW
            && self.moves.len() <= LONGEST + 2
            && self.end().key_history().is_repetition(self.moves.len() + 1)
    }

    /// Whether the score comes from the ledger at all, and not from a mate or a draw.
    pub fn is_open(&self) -> bool {
        !self.score.is_proven() && self.end().ending().is_none() && !self.repeats()
    }
}

/// A term at the two quiet ends, in centipawns for White.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Such as `king safety`.
    pub family: &'static str,
    /// Such as `pawn shelter`.
    pub name: String,
    /// `white` or `black`. Material has none.
    pub side: Option<String>,
    /// The name with its side.
    pub text: String,
    /// After the better move's line.
    pub better_cp: i32,
    /// After the worse move's line.
    pub worse_cp: i32,
}

pub struct Comparison {
    pub better: Branch,
    pub worse: Branch,
}

impl Comparison {
    pub fn new(start: &Game, better: &Line, worse: &Line, baseline: &Baseline) -> Comparison {
        let branch = |line: &Line| Branch::new(start, line, baseline);
        Comparison { better: branch(better), worse: branch(worse) }
    }

    /// In centipawns.
    pub fn gap(&self) -> i32 {
        self.better.score - self.worse.score
    }

    /// What the mover gains in the better line and in the worse, counted from before any exchange
    /// under way.
    pub fn hauls(&self) -> (MaterialDiff, MaterialDiff) {
        let due = self.better.taken_back();
        (self.better.diff().without(due), self.worse.diff().without(due))
    }

    /// The pawns' worth of material that the worse line costs, beside the better.
    pub fn material_cost(&self) -> i32 {
        self.better.diff().pawns() - self.worse.diff().pawns()
    }

    /// The terms that differ between the two ends, largest first.
    pub fn differences(&self) -> Vec<Difference> {
        // Material is one term, so that a knight for a bishop is not two large differences.
        let key = |entry: &Entry| match entry.family {
            Family::Material => (entry.family, "balance".to_owned(), None),
            _ => (entry.family, entry.subject(), Some(entry.side.is_white())),
        };
        let ledgers = [self.better.end_ledger(), self.worse.end_ledger()];
        let keys: BTreeSet<_> =
            ledgers.iter().flat_map(|ledger| &ledger.entries).map(key).collect();
        let difference = |wanted| {
            let [better_cp, worse_cp] =
                ledgers.map(|ledger| ledger.sum(|entry| key(entry) == wanted).round() as i32);
            let (family, name, side) = (wanted.0.name(), wanted.1, wanted.2.map(Color::from_white));
            let text = format!("{}: {name}", side.map_or(family, super::side_name));
            let side = side.map(|side| side.to_string());
            Difference { family, name, side, text, better_cp, worse_cp }
        };
        let mut differences: Vec<Difference> = keys.into_iter().map(difference).collect();
        differences.retain(|difference| difference.better_cp != difference.worse_cp);
        differences.sort_by_key(|difference| -(difference.better_cp - difference.worse_cp).abs());
        differences
    }
}
