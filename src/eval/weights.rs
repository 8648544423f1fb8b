//! The weight vector.

use std::ops::{Add, AddAssign, Mul, Sub};
use std::sync::{Arc, LazyLock};

use super::features::{TERM_COUNT, tables};
use super::term::{Family, Term};

/// A middlegame and an endgame value in one integer, so that one addition serves both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Zeroable)]
pub struct Pair(i64);

impl Pair {
    pub fn new(middlegame: i32, endgame: i32) -> Pair {
        Pair((i64::from(endgame) << 32) + i64::from(middlegame))
    }

    pub fn middlegame(self) -> i32 {
        self.0 as i32
    }

    pub fn endgame(self) -> i32 {
        // A negative lower half has borrowed one from the upper half.
        ((self.0 + (1 << 31)) >> 32) as i32
    }
}

impl Add for Pair {
    type Output = Pair;

    fn add(self, other: Pair) -> Pair {
        Pair(self.0 + other.0)
    }
}

impl Sub for Pair {
    type Output = Pair;

    fn sub(self, other: Pair) -> Pair {
        Pair(self.0 - other.0)
    }
}

impl AddAssign for Pair {
    fn add_assign(&mut self, other: Pair) {
        self.0 += other.0;
    }
}

impl Mul<i32> for Pair {
    type Output = Pair;

    fn mul(self, count: i32) -> Pair {
        Pair(self.0 * i64::from(count))
    }
}

/// The terms are padded with zeros to a power of two, so that a mask replaces the bounds check.
pub(super) const SLOTS: usize = (TERM_COUNT + 1).next_power_of_two();

/// One pair for each term, in centipawns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights(pub(super) Box<[Pair; SLOTS]>);

impl Weights {
    /// The largest size of one weight. No sum of such weights overflows.
    pub const LIMIT: i32 = 10_000;

    pub fn zero() -> Weights {
        Weights(bytemuck::zeroed_box())
    }

    /// The weights that ship in the binary.
    pub fn built_in() -> Arc<Weights> {
        static BUILT_IN: LazyLock<Arc<Weights>> = LazyLock::new(|| {
            let file: &[u8] = include_bytes!("weights.txt");
            Arc::new(Weights::read(file).expect("the built-in weights are valid"))
        });
        BUILT_IN.clone()
    }

    pub fn get(&self, term: Term) -> Pair {
        self.0[term]
    }

    pub fn set(&mut self, term: Term, pair: Pair) {
        self.0[term] = pair;
    }

    /// These weights with each family scaled by a percentage.
    pub fn styled(&self, percent: impl Fn(Family) -> i32) -> Weights {
        let mut styled = self.clone();
        for (start, table) in tables() {
            let factor = f64::from(percent(table.family)) / 100.0;
            let scale = |value: i32| (f64::from(value) * factor).round() as i32;
            for pair in &mut styled.0[start..start + table.size()] {
                *pair = Pair::new(scale(pair.middlegame()), scale(pair.endgame()));
            }
        }
        styled
    }
}
