//! The deep TT entries of a search, on their way to searches that do not share its memory.

use std::cmp::Reverse;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam_channel::{Receiver, Sender};

use super::{Depth, TtEntry};

const CAPACITY: usize = 2048;
/// Shallower entries cost more to pass on than to find again.
const SHALLOWEST: Depth = 2;

pub struct Outbox {
    /// It follows what is taken out, so that many threads or a slow link pass on deeper entries.
    least_depth: AtomicI32,
    sender: Sender<(u64, TtEntry)>,
    receiver: Receiver<(u64, TtEntry)>,
}

impl Outbox {
    pub fn new() -> Outbox {
        let (sender, receiver) = crossbeam_channel::bounded(CAPACITY);
        Outbox { least_depth: AtomicI32::new(SHALLOWEST), sender, receiver }
    }

    /// Never waits. If the box is full, the entry is left out.
    #[inline(always)]
    pub(super) fn offer(&self, key: u64, entry: TtEntry) {
        if entry.depth >= self.least_depth.load(Relaxed) {
            let _ = self.sender.try_send((key, entry));
        }
    }

    /// Empties the box, and returns the deepest entries with their keys.
    pub fn take(&self, most: usize) -> Vec<(u64, TtEntry)> {
        let mut entries: Vec<_> = self.receiver.try_iter().take(CAPACITY).collect();
        let step = Depth::from(entries.len() > most) - Depth::from(entries.len() < most / 2);
        self.least_depth.store((self.least_depth.load(Relaxed) + step).max(SHALLOWEST), Relaxed);
        if entries.len() > most {
            entries.sort_by_key(|(_, entry)| Reverse(entry.depth));
            entries.truncate(most);
        }
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_is_cut_to_its_deepest_entries_and_raises_the_bar() {
        let outbox = Outbox::new();
        let offer = |depth| outbox.offer(1, TtEntry { depth, ..TtEntry::unpack(0) });
        (0..10 * CAPACITY as Depth).for_each(|count| offer(count % 10));
        let depths: Vec<_> = outbox.take(100).iter().map(|(_, entry)| entry.depth).collect();
        assert_eq!(depths, [9; 100]);
        for taken in [0, 1] {
            offer(SHALLOWEST);
            assert_eq!(outbox.take(100).len(), taken);
        }
    }
}
