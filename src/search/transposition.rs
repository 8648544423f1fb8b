//! The transposition table (TT): lock-free, shared by all threads, three entries to a bucket.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};
use std::{io, thread};

use bytemuck::Zeroable;

use super::{Bound, Depth};
use crate::board::Move;
use crate::huge_pages::HugeBox;
use crate::prefetch::prefetch;

const WAYS: usize = 3;
const TAG_BITS: usize = 21;
const TAG_MASK: u64 = (1 << TAG_BITS) - 1;
const AGES: u8 = 32;

/// What a search learned about a position. The score is in its stored form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TtEntry {
    pub mv: Move,
    pub score: i16,
    /// The evaluation before any correction.
    pub eval: i16,
    pub depth: Depth,
    pub bound: Bound,
    /// The position has been on a principal variation.
    pub was_pv: bool,
}

impl TtEntry {
    /// The depth is stored plus one, so a word in use is never zero.
    pub fn pack(self, age: u8) -> u64 {
        u64::from(self.mv.bits())
            | u64::from(self.score as u16) << 16
            | u64::from(self.eval as u16) << 32
            | ((self.depth + 1).clamp(1, 255) as u64) << 48
            | (self.bound as u64) << 56
            | u64::from(self.was_pv) << 58
            | u64::from(age) << 59
    }

    #[inline(always)]
    pub fn unpack(word: u64) -> TtEntry {
        TtEntry {
            mv: Move::from_bits(word as u16),
            score: (word >> 16) as i16,
            eval: (word >> 32) as i16,
            depth: Depth::from((word >> 48) as u8) - 1,
            bound: match word >> 56 & 3 {
                0 => Bound::Unknown,
                1 => Bound::Lower,
                2 => Bound::Upper,
                _ => Bound::Exact,
            },
            was_pv: word >> 58 & 1 != 0,
        }
    }
}

fn age_of(word: u64) -> u8 {
    (word >> 59) as u8
}

/// A tag mixes the key with the entry, so an entry torn by a race matches no position.
#[inline(always)]
fn tag(key: u64, word: u64) -> u64 {
    (key ^ word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - TAG_BITS)) & TAG_MASK
}

#[derive(Zeroable)]
#[repr(C, align(32))]
struct Bucket {
    tags: AtomicU64,
    words: [AtomicU64; WAYS],
}

impl Bucket {
    #[inline(always)]
    fn find(&self, key: u64) -> Option<(usize, u64)> {
        let tags = self.tags.load(Relaxed);
        // Looking at every way costs less than guessing wrong which one it is.
        let (way, word) = (0..WAYS).fold((0, 0), |found, way| {
            let word = self.words[way].load(Relaxed);
            let matches = tag(key, word) == tags >> (way * TAG_BITS) & TAG_MASK;
            std::hint::select_unpredictable(matches & (word != 0), (way, word), found)
        });
        (word != 0).then_some((way, word))
    }
}

pub struct TranspositionTable {
    buckets: HugeBox<[Bucket]>,
    age: AtomicU8,
    is_resident: AtomicBool,
}

impl TranspositionTable {
    /// Reserves an empty table. The system supplies its pages when they are first written.
    pub fn new(mebibytes: usize) -> io::Result<TranspositionTable> {
        let bytes = mebibytes.max(1).checked_mul(1 << 20).ok_or(io::ErrorKind::OutOfMemory)?;
        Ok(TranspositionTable {
            buckets: HugeBox::zeroed_slice(bytes / size_of::<Bucket>())?,
            age: AtomicU8::new(0),
            is_resident: AtomicBool::new(false),
        })
    }

    pub fn mebibytes(&self) -> usize {
        size_of_val(&*self.buckets) >> 20
    }

    /// Empties the table, on several threads if it is large.
    pub fn clear(&self, threads: usize) {
        let wipe = |part: &[Bucket]| {
            for bucket in part {
                bucket.tags.store(0, Relaxed);
                bucket.words.iter().for_each(|word| word.store(0, Relaxed));
            }
        };
        let threads = threads.min(self.mebibytes() / 32).max(1);
        let mut parts = self.buckets.chunks(self.buckets.len().div_ceil(threads));
        thread::scope(|scope| {
            let own = parts.next();
            for part in parts {
                if thread::Builder::new().spawn_scoped(scope, move || wipe(part)).is_err() {
                    wipe(part);
                }
            }
            own.map(wipe);
        });
        self.age.store(0, Relaxed);
        self.is_resident.store(true, Relaxed);
    }

    /// Whether every page has been written, and so supplied by the system.
    pub fn is_resident(&self) -> bool {
        self.is_resident.load(Relaxed)
    }

    /// Marks the start of a search. Entries of earlier ones give way more easily.
    pub fn new_search(&self) {
        self.age.store((self.age.load(Relaxed) + 1) % AGES, Relaxed);
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    /// The entry of a position. Keys can collide, so its move may be illegal.
    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<TtEntry> {
        self.bucket(key).find(key).map(|(_, word)| TtEntry::unpack(word))
    }

    #[inline(never)]
    pub fn store(&self, key: u64, mut entry: TtEntry) {
        let (bucket, age) = (self.bucket(key), self.age.load(Relaxed));
        let way = if let Some((way, word)) = bucket.find(key) {
            let old = TtEntry::unpack(word);
            let much_shallower = entry.depth + 3 + 2 * Depth::from(entry.was_pv) < old.depth;
            if much_shallower && entry.bound != Bound::Exact && age_of(word) == age {
                return;
            }
            if !entry.mv.is_some() {
                entry.mv = old.mv;
            }
            way
        } else {
            let worth = |way: usize| {
                let word = bucket.words[way].load(Relaxed);
                TtEntry::unpack(word).depth - 4 * Depth::from(age.wrapping_sub(age_of(word)) % AGES)
            };
            // The way rides in the low bits, so that finding the least takes no branch.
            (0..WAYS).fold(Depth::MAX, |least, way| least.min(worth(way) * 4 + way as Depth))
                as usize
                % 4
        };
        let (word, shift) = (entry.pack(age), way * TAG_BITS);
        let others = bucket.tags.load(Relaxed) & !(TAG_MASK << shift);
        bucket.words[way].store(word, Relaxed);
        bucket.tags.store(others | tag(key, word) << shift, Relaxed);
    }

    /// Stores an entry from another table. It comes late, so it yields to any deeper one.
    #[cfg(feature = "cluster")]
    pub fn import(&self, key: u64, entry: TtEntry) {
        if self.probe(key).is_none_or(|known| known.depth <= entry.depth) {
            self.store(key, entry);
        }
    }

    /// How many of a thousand entries the current search has written.
    pub fn permille_full(&self) -> u32 {
        let age = self.age.load(Relaxed);
        let sample = self.buckets.iter().flat_map(|bucket| &bucket.words).take(1000);
        sample
            .map(|word| word.load(Relaxed))
            .filter(|&word| word != 0 && age_of(word) == age)
            .count() as u32
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Square;

    use super::*;

    fn entry(depth: Depth) -> TtEntry {
        let mv = Move::new(Square::E2, Square::E4);
        TtEntry { mv, score: -31_000, eval: -5, depth, bound: Bound::Upper, was_pv: true }
    }

    #[test]
    fn an_entry_comes_back_whole_and_only_for_its_key() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(7, entry(9));
        assert_eq!(table.probe(7), Some(entry(9)));
        assert_eq!(table.probe(8), None);
        table.clear(4);
        assert_eq!(table.probe(7), None);
    }

    #[test]
    fn a_fail_low_keeps_the_known_move() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(7, entry(3));
        table.store(7, TtEntry { mv: Move::NONE, ..entry(4) });
        assert_eq!(table.probe(7), Some(entry(4)));
    }

    #[test]
    fn a_full_bucket_gives_up_stale_entries_before_fresh_ones() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(1, entry(8));
        table.new_search();
        table.new_search();
        (2..=4).for_each(|key| table.store(key, entry(3)));
        assert_eq!(table.probe(1), None);
        assert!((2..=4).all(|key| table.probe(key).is_some()));
    }

    #[test]
    fn a_torn_entry_matches_nothing() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(7, entry(3));
        table.bucket(7).words[0].store(entry(20).pack(0), Relaxed);
        assert_eq!(table.probe(7), None);
    }

    #[test]
    fn a_large_table_is_cleared_to_its_end() {
        let table = TranspositionTable::new(97).unwrap();
        table.store(u64::MAX, entry(3));
        table.clear(3);
        assert_eq!(table.probe(u64::MAX), None);
    }
}
