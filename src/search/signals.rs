//! What the threads of one search share beside the TT.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

const NEVER: u64 = u64::MAX;

/// The stop flag, the deadlines and the counters of one search.
#[derive(Debug)]
pub struct Signals {
    started: Instant,
    stop: AtomicBool,
    /// In microseconds from the start.
    soft_limit: AtomicU64,
    hard_limit: AtomicU64,
    nodes: AtomicU64,
    tablebase_hits: AtomicU64,
}

impl Signals {
    pub fn new(started: Instant) -> Signals {
        Signals {
            started,
            stop: AtomicBool::new(false),
            soft_limit: AtomicU64::new(NEVER),
            hard_limit: AtomicU64::new(NEVER),
            nodes: AtomicU64::new(0),
            tablebase_hits: AtomicU64::new(0),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    /// The search starts no iteration after about `soft`, and breaks off at `hard`.
    pub fn set_limits(&self, soft: Option<Duration>, hard: Duration) {
        let micros = |limit: Duration| u64::try_from(limit.as_micros()).unwrap_or(NEVER);
        self.soft_limit.store(soft.map_or(NEVER, micros), Relaxed);
        self.hard_limit.store(micros(hard), Relaxed);
    }

    pub(super) fn soft_limit(&self) -> Option<Duration> {
        Some(self.soft_limit.load(Relaxed))
            .filter(|&limit| limit != NEVER)
            .map(Duration::from_micros)
    }

    pub(super) fn is_past_hard_limit(&self) -> bool {
        let limit = self.hard_limit.load(Relaxed);
        limit != NEVER && self.elapsed() >= Duration::from_micros(limit)
    }

    /// Adds one thread's new nodes, and returns the total of all threads.
    pub fn add_nodes(&self, nodes: u64) -> u64 {
        self.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn add_tablebase_hits(&self, hits: u64) {
        self.tablebase_hits.fetch_add(hits, Relaxed);
    }

    pub fn tablebase_hits(&self) -> u64 {
        self.tablebase_hits.load(Relaxed)
    }
}
