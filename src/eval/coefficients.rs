//! The sink that the tuner uses: it keeps the sparse feature vector.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Square};

use super::features;
use super::features::squares::FIRST_PLAIN;
use super::sink::Sink;
use super::term::Term;
use crate::board::Position;

/// More than the features of one side report in any position.
const CAPACITY: usize = 512;

/// A term, and how often it holds.
pub type Coefficient = (u32, i32);

/// The vector of one side, before blending. A term may come more than once.
#[derive(Default)]
pub struct Side {
    pub leaning: ArrayVec<Coefficient, CAPACITY>,
    /// The terms without leanings. Each holds once.
    pub plain: ArrayVec<u32, CAPACITY>,
}

/// Room for the vector of one position, to be reused from position to position.
#[derive(Default)]
pub struct Coefficients([Side; 2]);

impl Coefficients {
    pub fn fill(&mut self, position: &Position) {
        for side in &mut self.0 {
            side.leaning.clear();
            side.plain.clear();
        }
        features::all(position, self);
    }

    pub fn of(&self, side: Color) -> &Side {
        &self.0[side as usize]
    }
}

impl Sink for Coefficients {
    #[inline(always)]
    fn count(&mut self, side: Color, term: Term, count: i32, _place: Bitboard) {
        let Side { leaning, plain } = &mut self.0[side as usize];
        if term >= FIRST_PLAIN {
            debug_assert_eq!(count, 1);
            return plain.push(term as u32);
        }
        // Writing first and then deciding whether to keep the entry avoids a branch.
        leaning.push((term as u32, count));
        leaning.truncate(leaning.len() - usize::from(count == 0));
    }

    #[inline(always)]
    fn row(&mut self, side: Color, terms: impl Iterator<Item = Term>, _square: Square) {
        self.0[side as usize].plain.extend(terms.map(|term| term as u32));
    }
}
