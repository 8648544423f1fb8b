//! The engine playing itself at a fixed number of nodes.

use std::io;
use std::sync::Arc;

use fastrand::Rng;
use shakmaty::Color;

use super::openings;
use super::record::{MAX_PLIES, Record};
use crate::board::{Ending, Game};
use crate::eval::Weights;
use crate::search::{Line, Request, Searcher, Task, TranspositionTable};

/// An opening is thrown away if a short search gives either side more than this.
const BALANCE: i32 = 220;
const BALANCE_NODES: u64 = 2000;
/// A game is won once the score has stayed past this for so many plies.
const WIN: (i32, usize) = (750, 4);
/// A game is drawn once the score has stayed within this for so many plies, after the opening.
const DRAW: (i32, usize) = (12, 10);
const DRAW_AFTER_PLIES: usize = 60;

/// The dice of one game. They depend on nothing else, so threads do not change the games.
pub fn dice(seed: u64, index: u64) -> Rng {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!index).u64(..))
}

pub struct Player {
    searcher: Searcher,
    tt: Arc<TranspositionTable>,
    weights: Arc<Weights>,
}

impl Player {
    pub fn new(weights: Arc<Weights>) -> io::Result<Player> {
        Ok(Player {
            searcher: Searcher::new()?,
            tt: Arc::new(TranspositionTable::new(2)?),
            weights,
        })
    }

    /// Finishes the iteration in which `nodes` is passed.
    fn think(&mut self, game: &Game, nodes: u64) -> Line {
        self.tt.new_search();
        let (soft_nodes, nodes) = (nodes, nodes.saturating_mul(8));
        let request = Request { soft_nodes, nodes, depth: 40, ..Request::new(game.clone()) };
        let task = Task::new(request, self.tt.clone(), self.weights.clone());
        self.searcher.lead(&task, &mut |_| {}).swap_remove(0)
    }

    /// A roughly balanced position some random moves on from `start`, if these dice give one.
    pub fn try_opening(&mut self, start: Game, plies: usize, rng: &mut Rng) -> Option<Game> {
        let game = openings::random_moves(start, plies, rng)?;
        (self.think(&game, BALANCE_NODES).score.value().abs() <= BALANCE).then_some(game)
    }

    /// Plays a game. One in ten is Chess960, one in a hundred a basic mate, and one in twenty
    /// runs to its end whatever the score, so that lopsided positions are seen too.
    pub fn play(&mut self, mut rng: Rng, nodes: u64) -> Record {
        self.searcher.forget();
        self.tt.clear(1);
        let kind = rng.u32(0..100);
        let start = loop {
            let plies = rng.usize(6..=9);
            let found = match kind {
                0 => openings::basic_mate(&mut rng),
                1..=10 => self.try_opening(openings::chess960_start(&mut rng), plies - 3, &mut rng),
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
