//! The exchange of TT entries during one search.
//!
//! A batch is the search's serial, and then a key and a packed entry for each entry, all in eight
//! bytes. Every rank sends straight to every other, so one that is frozen holds up no other.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::link::{Link, Topic};
use super::messages::Serial;
use crate::search::{Task, TtEntry};

/// With this many entries a batch stays under 4 KiB, which MPI sends without asking first.
const BATCH: usize = 250;
/// A rank sends at most one batch in this time on average, however many ranks there are.
const PACE: Duration = Duration::from_micros(500);

/// A rank's part in a search. Dropping it stops the rank's threads.
pub struct Exchange {
    pub serial: Serial,
    pub task: Arc<Task>,
    last_round: Instant,
}

impl Exchange {
    pub fn new(serial: Serial, task: Arc<Task>) -> Exchange {
        Exchange { serial, task, last_round: Instant::now() }
    }

    /// If a round is due, sends the deepest new entries to each rank that has room. Tells whether
    /// it was.
    pub fn send(&mut self, link: &mut impl Link) -> bool {
        let (own, ranks) = (link.rank(), link.ranks());
        if self.last_round.elapsed() < PACE * (ranks as u32 - 1) {
            return false;
        }
        self.last_round = Instant::now();
        let takers: Vec<usize> =
            (0..ranks).filter(|&to| to != own && link.has_room(to, Topic::Entries)).collect();
        if !takers.is_empty()
            && let Some(batch) = self.batch()
        {
            takers.into_iter().for_each(|to| link.send(to, Topic::Entries, batch.clone()));
        }
        true
    }

    fn batch(&self) -> Option<Vec<u8>> {
        let entries = self.task.outbox.as_ref()?.take(BATCH);
        let words = entries.iter().flat_map(|&(key, entry)| [key, entry.pack(0)]);
        let bytes = [self.serial].into_iter().chain(words).flat_map(u64::to_le_bytes);
        (!entries.is_empty()).then(|| bytes.collect())
    }

    /// A batch of another search may rest on other weights or another game, and is dropped.
    /// The search checks these entries' moves as it does any in the TT.
    pub fn receive(&self, batch: &[u8]) {
        if let [serial, entries @ ..] = batch.as_chunks().0
            && u64::from_le_bytes(*serial) == self.serial
            && !self.task.signals.is_stopped()
        {
            let entries = entries.as_chunks().0.iter().map(|pair| pair.map(u64::from_le_bytes));
            entries.clone().for_each(|[key, _]| self.task.tt.prefetch(key));
            entries.for_each(|[key, word]| self.task.tt.import(key, TtEntry::unpack(word)));
        }
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        self.task.signals.stop();
    }
}
