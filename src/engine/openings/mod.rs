//! Openings for self-play and for `genfens`: random moves, judged by a short search.

pub mod book;
mod random;

use std::io;
use std::sync::Arc;

use fastrand::Rng;

pub use random::{basic_mate, chess960_start};

use crate::board::Game;
use crate::eval::Weights;
use crate::search::{Line, Request, Searcher, Task, TranspositionTable};
use random::random_moves;

/// An opening is thrown away if a short search gives either side more than this.
const BALANCE: i32 = 220;
const BALANCE_NODES: u64 = 2000;

/// The random numbers of one game. They depend on nothing else, so threads do not change the games.
pub fn game_rng(seed: u64, index: u64) -> Rng {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!index).u64(..))
}

/// A search on the caller's thread, with a small table of its own.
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
    pub fn think(&mut self, game: &Game, nodes: u64) -> Line {
        self.tt.new_search();
        let (soft_nodes, nodes) = (nodes, nodes.saturating_mul(8));
        let request = Request { soft_nodes, nodes, depth: 40, ..Request::new(game.clone()) };
        let task = Task::new(request, self.tt.clone(), self.weights.clone());
        self.searcher.search_as_main(&task, &mut |_| {}).swap_remove(0)
    }

    /// A roughly balanced position some random moves on from `start`, if chance gives one.
    pub fn try_opening(&mut self, start: Game, plies: usize, rng: &mut Rng) -> Option<Game> {
        let game = random_moves(start, plies, rng)?;
        (self.think(&game, BALANCE_NODES).score.value().abs() <= BALANCE).then_some(game)
    }

    /// Forgets all earlier searches.
    pub fn forget(&mut self) {
        self.searcher.forget();
        self.tt.clear(1);
    }
}
