//! The sink that the tuner uses: it keeps the sparse feature vector.

use shakmaty::{Bitboard, Color};

use super::features;
use super::sink::Sink;
use super::term::Term;
use crate::board::Position;

/// More than the features of any position report.
const CAPACITY: usize = 1024;

/// A term, and how often it holds for White or, negated, for Black.
pub type Coefficient = (u32, i32);

/// Room for the vector of one position, to be reused from position to position.
pub struct Coefficients(Box<[Coefficient; CAPACITY]>);

impl Default for Coefficients {
    fn default() -> Coefficients {
        Coefficients(Box::new([(0, 0); CAPACITY]))
    }
}

impl Coefficients {
    /// The vector of a position, before blending. A term may come more than once.
    pub fn of(&mut self, position: &Position) -> &[Coefficient] {
        let mut list = List { entries: &mut self.0, length: 0 };
        features::all(position, &mut list);
        let length = list.length;
        &self.0[..length]
    }
}

struct List<'a> {
    entries: &'a mut [Coefficient; CAPACITY],
    length: usize,
}

impl Sink for List<'_> {
    #[inline(always)]
    fn count(&mut self, side: Color, term: Term, count: i32, _place: Bitboard) {
        // Writing first and then deciding whether to keep the entry avoids a branch.
        self.entries[self.length % CAPACITY] = (term as u32, side.fold_wb(count, -count));
        self.length += usize::from(count != 0);
    }
}
