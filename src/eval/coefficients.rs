//! The sink that the tuner uses: it keeps the sparse feature vector.

use bytemuck::Zeroable;
use shakmaty::{Bitboard, Color, Square};

use super::features::squares::FIRST_PLAIN;
use super::features::{self, PAWN_TERMS, TERM_COUNT};
use super::sink::{ROW, Sink};
use super::term::Term;
use crate::board::Position;

/// More than the features of one side report in any position.
const CAPACITY: usize = 512;
const _: () = assert!(TERM_COUNT <= u16::MAX as usize);

/// A term, and how often it holds.
pub type Coefficient = (u16, i16);

#[derive(Zeroable)]
struct Lists {
    leaning: [Coefficient; CAPACITY],
    of_pawns: [Coefficient; CAPACITY],
    plain: [u16; CAPACITY],
}

#[derive(Clone, Copy, Default, Zeroable)]
struct Lengths {
    leaning: usize,
    of_pawns: usize,
    plain: usize,
}

/// The vector of one side, before blending. A term may come more than once.
pub struct Side<'a> {
    pub leaning: &'a [Coefficient],
    /// The terms that have pawn leanings too.
    pub of_pawns: &'a [Coefficient],
    /// The terms without leanings. Each holds once.
    pub plain: &'a [u16],
}

/// Room for the vector of one position, to be reused from position to position.
#[derive(Zeroable)]
pub struct Coefficients {
    lists: [Lists; 2],
    lengths: [Lengths; 2],
}

impl Default for Coefficients {
    fn default() -> Coefficients {
        Coefficients::zeroed()
    }
}

impl Coefficients {
    pub fn fill(&mut self, position: &Position) {
        let mut writer = Writer { lists: &mut self.lists, lengths: Default::default() };
        features::all(position, &mut writer);
        self.lengths = writer.lengths;
    }

    #[inline(always)]
    pub fn of(&self, side: Color) -> Side<'_> {
        let (lists, lengths) = (&self.lists[side as usize], self.lengths[side as usize]);
        Side {
            leaning: &lists.leaning[..lengths.leaning],
            of_pawns: &lists.of_pawns[..lengths.of_pawns],
            plain: &lists.plain[..lengths.plain],
        }
    }
}

/// It holds the lengths apart from the lists, so that they can stay in registers. A list that
/// overflows wraps around, and `Coefficients::of` then panics.
struct Writer<'a> {
    lists: &'a mut [Lists; 2],
    lengths: [Lengths; 2],
}

impl Sink for Writer<'_> {
    #[inline(always)]
    fn count(&mut self, side: Color, term: Term, count: i32, _place: Bitboard) {
        let (lists, lengths) = (&mut self.lists[side as usize], &mut self.lengths[side as usize]);
        // Writing first and then deciding whether to keep the entry avoids a branch.
        let append = |list: &mut [Coefficient; CAPACITY], length: &mut usize| {
            list[*length % CAPACITY] = (term as u16, count as i16);
            *length += usize::from(count != 0);
        };
        if term >= FIRST_PLAIN {
            debug_assert_eq!(count, 1);
            lists.plain[lengths.plain % CAPACITY] = term as u16;
            lengths.plain += 1;
        } else if PAWN_TERMS.contains(&term) {
            append(&mut lists.of_pawns, &mut lengths.of_pawns);
        } else {
            append(&mut lists.leaning, &mut lengths.leaning);
        }
    }

    /// A row is written whole, and the next terms overwrite its spare places.
    #[inline(always)]
    fn row(&mut self, side: Color, terms: [u16; ROW], length: usize, _square: Square) {
        let end = &mut self.lengths[side as usize].plain;
        self.lists[side as usize].plain[*end..][..ROW].copy_from_slice(&terms);
        *end += length;
    }
}
