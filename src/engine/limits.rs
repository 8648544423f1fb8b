//! What ends a search.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use shakmaty::ByColor;

use crate::board::{Game, Move};
use crate::search::clock::{Budget, Clock, TimeControl};
use crate::search::{Depth, MAX_DEPTH};

/// Says whether something outside the search wants it to end.
#[derive(Clone)]
pub struct StopFlag(Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>);

impl fmt::Debug for StopFlag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StopFlag").field(&self.0()).finish()
    }
}

impl PartialEq for StopFlag {
    fn eq(&self, other: &StopFlag) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for StopFlag {}

/// When a search ends.
///
/// ```
/// use std::sync::{Arc, atomic::AtomicBool};
/// use plumbline::{Engine, Limits};
///
/// // Any thread may raise this flag. Here it is up from the start.
/// let stop = Arc::new(AtomicBool::new(true));
/// let limits = Limits::depth(90).or(Limits::until(stop)).lines(2);
/// let report = Engine::new()?.analyze("r3k3/pp6/8/8/8/8/PP6/R3K3 w - -", &[], &limits)?;
/// let lines = report.lines();
/// assert_ne!(lines[0].moves()[0], lines[1].moves()[0]);
/// # Ok::<(), plumbline::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) depth: Option<Depth>,
    pub(crate) nodes: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) mate: Option<i32>,
    pub(crate) clocks: ByColor<Clock>,
    pub(crate) moves_to_go: Option<u32>,
    /// The answer is held back until `stop`, and clocks do not count.
    pub(crate) infinite: bool,
    /// The answer is held back, and clocks do not count, until `ponderhit`.
    pub(crate) ponder: bool,
    /// Legal moves to choose from; all of them if empty.
    pub(crate) search_moves: Vec<Move>,
    /// How many lines to find, in place of the option `MultiPV`.
    pub(crate) lines: Option<usize>,
    pub(crate) stop_flags: Vec<StopFlag>,
}

impl Limits {
    /// Search this many plies deep.
    pub fn depth(plies: u32) -> Limits {
        Limits { depth: Some(plies.min(MAX_DEPTH as u32) as Depth), ..Limits::none() }
    }

    /// Search this many nodes.
    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::none() }
    }

    /// Search for this long.
    pub fn time(time: Duration) -> Limits {
        Limits { move_time: Some(time), ..Limits::none() }
    }

    /// Search until the flag is true. It is looked at about 50 times a second.
    pub fn until(stop: Arc<AtomicBool>) -> Limits {
        Limits::until_told(move || stop.load(Ordering::Relaxed))
    }

    pub(crate) fn until_told(
        is_stopped: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Limits {
        Limits { stop_flags: vec![StopFlag(Arc::new(is_stopped))], ..Limits::none() }
    }

    /// End at whichever limit is reached first.
    pub fn or(self, other: Limits) -> Limits {
        fn first<T: Ord>(a: Option<T>, b: Option<T>) -> Option<T> {
            a.into_iter().chain(b).min()
        }
        Limits {
            depth: first(self.depth, other.depth),
            nodes: first(self.nodes, other.nodes),
            move_time: first(self.move_time, other.move_time),
            lines: self.lines.max(other.lines),
            stop_flags: [self.stop_flags, other.stop_flags].concat(),
            ..self
        }
    }

    /// Find this many best lines, in place of what the option `MultiPV` says.
    pub fn lines(self, count: usize) -> Limits {
        Limits { lines: Some(count.max(1)), ..self }
    }

    pub(crate) fn none() -> Limits {
        Limits {
            depth: None,
            nodes: None,
            move_time: None,
            mate: None,
            clocks: ByColor::default(),
            moves_to_go: None,
            infinite: false,
            ponder: false,
            search_moves: Vec::new(),
            lines: None,
            stop_flags: Vec::new(),
        }
    }

    /// So many times the time and the nodes.
    pub(crate) fn scaled(&self, factor: f64) -> Limits {
        let scale = |time: Duration| Duration::try_from_secs_f64(time.as_secs_f64() * factor);
        let move_time = self.move_time.map(|time| scale(time).unwrap_or(time));
        let nodes = self.nodes.map(|nodes| (nodes as f64 * factor).ceil() as u64);
        Limits { move_time, nodes, ..self.clone() }
    }

    /// The same, and as much more depth as that buys.
    pub(crate) fn deepened(&self, factor: f64) -> Limits {
        let plies = (1.5 * factor.log2()) as Depth;
        Limits {
            depth: self.depth.map(|depth| (depth + plies).min(MAX_DEPTH)),
            ..self.scaled(factor)
        }
    }

    /// About how many nodes a search within these limits takes, on any machine.
    pub(crate) fn rough_nodes(&self) -> u64 {
        let by_time = self.move_time.map(|time| time.as_micros() as u64);
        let by_depth = self.depth.map(|depth| 50 << depth.clamp(0, 40));
        [self.nodes, by_time, by_depth].into_iter().flatten().min().unwrap_or(u64::MAX)
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop_flags.iter().any(|flag| flag.0())
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.clocks.iter().any(|clock| clock.left.is_some())
    }

    pub(crate) fn has_no_bound(&self) -> bool {
        !self.is_timed() && self.depth.is_none() && self.nodes.is_none() && self.mate.is_none()
    }

    /// A game has a clock and a free choice of moves. Anything else is analysis.
    pub(crate) fn is_analysis(&self) -> bool {
        self.infinite || !self.is_timed() || self.mate.is_some() || !self.search_moves.is_empty()
    }

    /// The last iteration. A search for a mate gives up well past the mate's length.
    pub(super) fn deepest(&self) -> Depth {
        let for_mate =
            self.mate.filter(|_| !self.is_timed() && !self.infinite && self.nodes.is_none());
        self.depth.or(for_mate.map(|moves| 4 * moves.min(MAX_DEPTH) + 14)).unwrap_or(MAX_DEPTH)
    }

    pub(super) fn budget(&self, game: &Game, overhead: Duration) -> Option<Budget> {
        let Limits { move_time, clocks, moves_to_go, .. } = *self;
        TimeControl { move_time, clocks, moves_to_go }
            .budget(game, overhead)
            .filter(|_| !self.infinite)
    }
}

#[test]
fn an_infinite_search_has_no_budget() {
    let timed = Limits::time(Duration::from_millis(50));
    assert!(timed.budget(&Game::default(), Duration::ZERO).is_some());
    assert_eq!(Limits { infinite: true, ..timed }.budget(&Game::default(), Duration::ZERO), None);
}
