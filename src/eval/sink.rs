//! What features report to, and the plainest such thing: a sum of weights.

use shakmaty::{Bitboard, Color, Square};

use super::term::Term;
use super::weights::{SLOTS, Total, Weight};
use super::{TERM_COUNT, Weights};

/// Receives the features of a position. Each counts for `side`; a flaw has a negative weight.
pub trait Sink {
    /// A term holds `count` times, and concerns the piece or the squares in `place`.
    fn count(&mut self, side: Color, term: Term, count: i32, place: Bitboard);

    /// A term holds for the piece on a square.
    #[inline(always)]
    fn one(&mut self, side: Color, term: Term, square: Square) {
        self.count(side, term, 1, square.into());
    }

    /// Several terms of the large tables hold for the piece on a square.
    #[inline(always)]
    fn row(&mut self, side: Color, terms: impl Iterator<Item = Term>, square: Square) {
        terms.for_each(|term| self.one(side, term, square));
    }

    /// A term may hold for the piece on a square.
    #[inline(always)]
    fn when(&mut self, holds: bool, side: Color, term: Term, square: Square) {
        self.count(side, term, i32::from(holds), square.into());
    }

    /// A term holds once for each of these squares, which people see as one entry.
    #[inline(always)]
    fn all(&mut self, side: Color, term: Term, squares: Bitboard) {
        self.count(side, term, squares.count() as i32, squares);
    }

    /// A term holds for each of these pieces, which people see as an entry each.
    #[inline(always)]
    fn each(&mut self, side: Color, term: Term, pieces: Bitboard) {
        self.all(side, term, pieces);
    }
}

pub struct Sum<'a> {
    weights: &'a [Weight; SLOTS],
    sides: [Total; 2],
}

impl<'a> Sum<'a> {
    #[inline(always)]
    pub fn new(weights: &'a Weights) -> Sum<'a> {
        Sum { weights: &weights.terms, sides: Default::default() }
    }

    /// The sum, for White, of what `features` reports.
    #[inline(always)]
    pub fn of(weights: &Weights, features: impl FnOnce(&mut Sum)) -> Total {
        let mut sum = Sum::new(weights);
        features(&mut sum);
        sum.for_white()
    }

    #[inline(always)]
    pub fn for_white(&self) -> Total {
        self.sides[Color::White as usize] + self.sides[Color::Black as usize].reversed()
    }
}

impl Sink for Sum<'_> {
    #[inline(always)]
    fn count(&mut self, side: Color, term: Term, count: i32, _place: Bitboard) {
        self.sides[side as usize] += Total::of_many(self.weights[term % SLOTS], count);
    }

    #[inline(always)]
    fn one(&mut self, side: Color, term: Term, _square: Square) {
        self.sides[side as usize] += Total::of(self.weights[term % SLOTS]);
    }

    /// Left to itself the compiler branches here, and the processor often guesses wrong.
    #[inline(always)]
    fn when(&mut self, holds: bool, side: Color, term: Term, square: Square) {
        self.one(side, std::hint::select_unpredictable(holds, term, TERM_COUNT), square);
    }
}
