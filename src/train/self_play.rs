//! The engine playing itself at a fixed number of nodes.

use fastrand::Rng;
use shakmaty::Color;

use super::record::{MAX_PLIES, Record};
use crate::board::{Ending, Game};
use crate::engine::openings::{self, Player};
use crate::eval::phase;

/// An ending is reached by quick moves of this many nodes, and has at most this phase: two rooks
/// and a minor piece a side, say.
const QUICK_NODES: u64 = 200;
pub const ENDING_PHASE: i32 = 10;
/// A game is won once the score has stayed past this for so many plies.
const WIN: (i32, usize) = (750, 4);
/// A game is drawn once the score has stayed within this for so many plies, after the opening.
const DRAW: (i32, usize) = (12, 10);
const DRAW_AFTER_PLIES: usize = 60;

impl Player {
    /// An ending that is still open, if quick play from an opening leads to one. Whole games are
    /// mostly decided sooner, and so teach little about which endings are drawn.
    fn try_ending(&mut self, plies: usize, rng: &mut Rng) -> Option<Game> {
        let mut game = self.try_opening(Game::default(), plies, rng)?;
        let goal = rng.i32(2..=ENDING_PHASE);
        while phase(game.position()) > goal {
            let line = self.think(&game, QUICK_NODES);
            if line.score.value().abs() >= WIN.0 / 2 || game.ending().is_some() {
                return None;
            }
            game.play(line.moves[0]);
        }
        // A random move makes for more endings in which one side has something to play for.
        self.try_opening(game, 1, rng)
    }

    /// Plays a game. Three in ten start from an ending, one in ten is Chess960, and one in a hundred
    /// a basic mate. One in twenty runs to its end whatever the score, so that lopsided positions
    /// are seen too.
    pub fn play(&mut self, mut rng: Rng, nodes: u64) -> Record {
        self.forget();
        let kind = rng.u32(0..100);
        let start = loop {
            let plies = rng.usize(6..=9);
            let found = match kind {
                0 => openings::basic_mate(&mut rng),
                1..=10 => self.try_opening(openings::chess960_start(&mut rng), plies - 3, &mut rng),
                11..=40 => self.try_ending(plies, &mut rng),
                _ => self.try_opening(Game::default(), plies, &mut rng),
            };
            if let Some(game) = found {
                break game;
            }
        };
        self.play_from(start, nodes, !kind.is_multiple_of(20))
    }

    fn play_from(&mut self, start: Game, nodes: u64, adjudicates: bool) -> Record {
        let mut record = Record { fen: start.fen(), winner: None, moves: Vec::new() };
        let mut game = Game::new(start.position().clone(), start.move_number());
        while record.moves.len() < MAX_PLIES {
            let turn = game.position().turn();
            if let Some(ending) = game.ending() {
                record.winner = (ending == Ending::Checkmate).then_some(!turn);
                break;
            }
            let line = self.think(&game, nodes);
            record
                .moves
                .push((line.moves[0], turn.fold_wb(line.score, -line.score).value() as i16));
            game.play(line.moves[0]);
            if let Some(winner) = adjudicate(&record).filter(|_| adjudicates) {
                record.winner = winner;
                break;
            }
        }
        record
    }
}

/// The winner, or `Some(None)` for a draw, once the scores leave no doubt.
fn adjudicate(record: &Record) -> Option<Option<Color>> {
    let held = |plies: usize, test: &dyn Fn(i32) -> bool| {
        let scores = record.moves.iter().rev().map(|&(_, score)| i32::from(score));
        scores.take(plies).filter(|&score| test(score)).count() == plies
    };
    if held(WIN.1, &|score| score >= WIN.0) {
        Some(Some(Color::White))
    } else if held(WIN.1, &|score| score <= -WIN.0) {
        Some(Some(Color::Black))
    } else {
        let is_dead = held(DRAW.1, &|score| score.abs() <= DRAW.0);
        (is_dead && record.moves.len() >= DRAW_AFTER_PLIES).then_some(None)
    }
}
