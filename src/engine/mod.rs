//! The engine: options, worker threads and the timer around the search.

// Only a cluster has any.
pub mod bench;
pub mod book;
#[cfg_attr(not(feature = "cluster"), allow(dead_code))]
mod cluster;
mod limits;
pub mod memory;
pub mod openings;
pub mod options;
mod report;
mod skill;
mod timer;
pub mod wdl;
mod workers;

use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::Receiver;

pub use cluster::Cluster;
pub use limits::Limits;
pub use report::{Event, Report, per_second};

use crate::board::{Game, Move};
use crate::eval::Weights;
use crate::search::{MAX_DEPTH, Request, Signals, Tablebases, Task, TranspositionTable};
use book::Book;
use options::Settings;
use timer::{Timer, Watch};
use workers::Workers;

/// Why the engine could not do what it was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The FEN or a move is unreadable or illegal.
    #[error("{0}")]
    Position(String),
    /// A game cannot be read. The message says which, and why.
    #[error("{0}")]
    Pgn(String),
    /// The option is unknown, or its value cannot be used. The message says what holds now.
    #[error("{0}")]
    Option(String),
    /// The system refused memory or a thread.
    #[error("cannot start the engine: {0}")]
    System(#[from] std::io::Error),
}

impl Error {
    pub(crate) fn position(cause: impl ToString) -> Error {
        Error::Position(cause.to_string())
    }
}

pub fn game_after(fen: &str, moves: &[&str]) -> Result<Game, Error> {
    let mut game = Game::from_fen(fen).map_err(Error::position)?;
    for word in moves {
        game.play(game.position().parse_move(word).map_err(Error::position)?);
    }
    Ok(game)
}

/// A chess engine with its hash table and threads.
///
/// ```
/// use plumbline::{Engine, Limits};
///
/// let mut engine = Engine::new()?;
/// engine.set_option("Hash", "8")?;
/// let report = engine.analyze("6k1/5ppp/8/8/8/8/8/R3K3 w - -", &[], &Limits::depth(4))?;
/// assert_eq!(report.mate(), Some(1));
/// assert_eq!(report.moves(), ["a1a8"]);
/// # Ok::<(), plumbline::Error>(())
/// ```
pub struct Engine {
    settings: Settings,
    tt: Arc<TranspositionTable>,
    /// The weights as loaded, and with the style options applied.
    plain_weights: Arc<Weights>,
    weights: Arc<Weights>,
    tablebases: Option<Tablebases>,
    book: Option<Book>,
    notices: Vec<String>,
    /// Nothing has been searched since the last reset.
    is_fresh: bool,
    /// Differs from game to game, so that a weakened engine does not repeat its errors.
    noise_seed: u64,
    timer: Timer,
    workers: Workers,
    cluster: Option<Box<dyn Cluster>>,
}

impl Engine {
    /// An engine with the default options.
    ///
    /// # Errors
    ///
    /// [`Error::System`] if there is no memory for the hash table or a thread cannot start.
    pub fn new() -> Result<Engine, Error> {
        let mut workers = Workers::default();
        workers.resize(1)?;
        Ok(Engine {
            settings: Settings::default(),
            tt: Arc::new(TranspositionTable::new(options::DEFAULT_HASH)?),
            plain_weights: Weights::built_in(),
            weights: Weights::built_in(),
            tablebases: None,
            book: None,
            notices: Vec::new(),
            is_fresh: true,
            noise_seed: fastrand::u64(..),
            timer: Timer::spawn()?,
            workers,
            cluster: None,
        })
    }

    /// What makes a new engine that judges as this one does, on any thread.
    pub(crate) fn twin(&self) -> impl FnOnce() -> Result<Engine, Error> + Send + use<> {
        let (weights, tablebases, probing) =
            (self.weights.clone(), self.tablebases.clone(), self.settings.probing);
        move || {
            let mut engine = Engine { weights, tablebases, ..Engine::new()? };
            engine.settings.probing = probing;
            Ok(engine)
        }
    }

    /// Searches the position after some moves, in SAN or UCI notation, until a limit is reached.
    ///
    /// # Errors
    ///
    /// [`Error::Position`] if the FEN or a move is unreadable or illegal.
    pub fn analyze(&mut self, fen: &str, moves: &[&str], limits: &Limits) -> Result<Report, Error> {
        Ok(self.search(&game_after(fen, moves)?, limits, |_| {}))
    }

    /// Searches to the end, and shows each iteration to `observer`.
    pub(crate) fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        mut observer: impl FnMut(&Report),
    ) -> Report {
        let events = self.start(game, limits, Instant::now());
        loop {
            match events.recv_timeout(std::time::Duration::from_millis(20)) {
                Ok(Event::Done(report)) => return report,
                Ok(Event::Progress(report)) => observer(&report),
                Err(error) if error.is_disconnected() => panic!("the search thread has died"),
                _ => {}
            }
            if limits.is_stopped() {
                self.stop();
            }
        }
    }

    /// Starts a search whose clock has run since `started`. Its last event is `Done`, and the
    /// engine must be asked nothing but to stop or take a ponder hit until then.
    pub(crate) fn start(
        &mut self,
        game: &Game,
        limits: &Limits,
        started: Instant,
    ) -> Receiver<Event> {
        let task = Arc::new(self.plan(game, limits, started));
        let (hold, released) = crossbeam_channel::bounded(0);
        self.is_fresh = false;
        self.tt.new_search();
        self.timer.watch(Watch {
            signals: task.signals.clone(),
            budget: limits.budget(game, self.settings.move_overhead),
            pondering: limits.ponder,
            infinite: limits.infinite,
            hold: Some(hold),
        });
        let events = self.workers.start_main(task.clone(), self.settings.chess960, released);
        // A weakened engine sees as far with many threads as with one.
        if task.request.noise.is_none() {
            self.workers.start_helpers(&task, 0);
            self.cluster.iter_mut().for_each(|cluster| cluster.join(&task));
        }
        events
    }

    fn plan(&mut self, game: &Game, limits: &Limits, started: Instant) -> Task {
        let mut request = Request {
            lines: limits.lines.unwrap_or(self.settings.multi_pv),
            depth: limits.deepest().min(MAX_DEPTH),
            nodes: limits.nodes.unwrap_or(u64::MAX),
            mate: limits.mate,
            ..Request::new(game.clone())
        };
        if let Some(mv) = self.book_move(game, limits) {
            // A short search of the book's move still gives the host a score and a move to ponder on.
            request.root_moves.retain(|root| root.mv == mv);
            request.depth = request.depth.min(4);
        } else if !limits.search_moves.is_empty() {
            request.root_moves.retain(|root| limits.search_moves.contains(&root.mv));
        }
        let mut task = Task {
            signals: Arc::new(Signals::new(started)),
            outbox: self.cluster.as_ref().and_then(|_| self.outbox()),
            ..Task::new(request, self.tt.clone(), self.weights.clone())
        };
        if self.settings.limit_strength {
            skill::weaken(&mut task.request, self.settings.elo, self.noise_seed);
        } else if let Some(tablebases) = self.tablebases_in_use() {
            task.consult(tablebases);
        }
        task
    }

    fn tablebases_in_use(&self) -> Option<Tablebases> {
        Some(self.tablebases.as_ref()?.used_as(self.settings.probing))
    }

    fn book_move(&mut self, game: &Game, limits: &Limits) -> Option<Move> {
        let is_analysis =
            self.settings.analyse_mode || self.settings.multi_pv > 1 || limits.is_analysis();
        let book = self.book.as_mut().filter(|_| self.settings.own_book && !is_analysis)?;
        book.choose(game, &mut fastrand::Rng::new())
            .inspect_err(|error| self.notices.push(format!("cannot read the book: {error}")))
            .ok()?
    }

    pub(crate) fn stop(&self) {
        self.timer.stop();
    }

    pub(crate) fn ponder_hit(&self) {
        self.timer.ponder_hit();
    }

    /// Forgets all earlier searches, so that the next runs as it would in a new engine.
    pub(crate) fn reset(&mut self) {
        self.noise_seed = fastrand::u64(..);
        if !std::mem::replace(&mut self.is_fresh, true) {
            self.cluster.iter_mut().for_each(|cluster| cluster.reset());
            self.workers.forget();
            self.tt.clear(self.workers.count());
        }
    }

    /// Has the system supply the table's pages now, so that the first search need not wait.
    pub(crate) fn warm_up(&mut self) {
        if self.is_fresh && !self.tt.is_resident() {
            self.tt.clear(self.workers.count());
        }
    }

    /// Messages for the user that have come up since the last call.
    pub(crate) fn take_notices(&mut self) -> Vec<String> {
        self.notices.extend(self.tablebases.iter().flat_map(Tablebases::take_complaints));
        self.notices.extend(self.cluster.iter_mut().flat_map(|cluster| cluster.take_notices()));
        std::mem::take(&mut self.notices)
    }

    /// How many tablebase files are in use, if `SyzygyPath` is set.
    pub(crate) fn tablebase_files(&self) -> Option<usize> {
        self.tablebases.as_ref().map(|tablebases| tablebases.file_count)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn weights(&self) -> &Arc<Weights> {
        &self.weights
    }
}
