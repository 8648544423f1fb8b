//! What features report to, and the plainest such thing: a sum of weights.

use shakmaty::{Bitboard, Color, Square};

use super::pawn_leanings::{PAWN_LANES, PawnLeanings};
use super::term::Term;
use super::weights::{PAWN_SLOTS, SLOTS, Total, Weight};
use super::{PAWN_TERMS, TERM_COUNT, Weights};

/// A row has a term for each pawn on the board.
pub const ROW: usize = 16;

/// Receives the features of a position. Each counts for `side`; a flaw has a negative weight.
pub trait Sink {
    /// A term holds `count` times, and concerns the piece or the squares in `place`.
    fn count(&mut self, side: Color, term: Term, count: i32, place: Bitboard);

    /// A term holds for the piece on a square.
    #[inline(always)]
    fn one(&mut self, side: Color, term: Term, square: Square) {
        self.count(side, term, 1, square.into());
    }

    /// The first `length` of some terms of the large tables hold for the piece on a square.
    #[inline(always)]
    fn row(&mut self, side: Color, terms: [u16; ROW], length: usize, square: Square) {
        terms[..length].iter().for_each(|&term| self.one(side, term.into(), square));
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
    pawn_leanings: &'a [PawnLeanings; PAWN_SLOTS],
    sides: [Total; 2],
    pawn_sides: [PawnLeanings; 2],
}

impl<'a> Sum<'a> {
    #[inline(always)]
    pub fn new(weights: &'a Weights) -> Sum<'a> {
        Sum {
            weights: &weights.terms,
            pawn_leanings: &weights.pawn_leanings,
            sides: Default::default(),
            pawn_sides: Default::default(),
        }
    }

    /// The sum, for White, of what `features` reports, without any pawn leanings.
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

    #[inline(always)]
    pub fn pawn_leanings(&self) -> PawnLeanings {
        self.pawn_sides[Color::White as usize] + self.pawn_sides[Color::Black as usize].reversed()
    }

    /// The compiler can mostly tell from a term's table whether it has any, so asking is free.
    #[inline(always)]
    fn add_pawn_leanings(&mut self, side: Color, term: Term, count: i32) {
        if PAWN_TERMS.contains(&term) {
            let leanings = self.pawn_leanings[term - PAWN_TERMS.start];
            self.pawn_sides[side as usize] += leanings.times([count; PAWN_LANES]);
        }
    }
}

impl Sink for Sum<'_> {
    #[inline(always)]
    fn count(&mut self, side: Color, term: Term, count: i32, _place: Bitboard) {
        self.sides[side as usize] += Total::of_many(self.weights[term % SLOTS], count);
        self.add_pawn_leanings(side, term, count);
    }

    #[inline(always)]
    fn one(&mut self, side: Color, term: Term, _square: Square) {
        self.sides[side as usize] += Total::of(self.weights[term % SLOTS]);
        self.add_pawn_leanings(side, term, 1);
    }

    /// Left to itself the compiler branches here, and the processor often guesses wrong.
    #[inline(always)]
    fn when(&mut self, holds: bool, side: Color, term: Term, _square: Square) {
        let or_none = |index: usize, none| std::hint::select_unpredictable(holds, index, none);
        self.sides[side as usize] += Total::of(self.weights[or_none(term, TERM_COUNT) % SLOTS]);
        if PAWN_TERMS.contains(&term) {
            let slot = or_none(term - PAWN_TERMS.start, PAWN_SLOTS - 1);
            self.pawn_sides[side as usize] += self.pawn_leanings[slot];
        }
    }
}
