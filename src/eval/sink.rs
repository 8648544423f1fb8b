//! What features report to.

use shakmaty::{Bitboard, Color, Square};

use super::term::Term;

/// Receives the features of a position. Each counts for `side`; a flaw has a negative weight.
pub trait Sink {
    /// A term holds `count` times, and concerns the piece or the squares in `place`.
    fn count(&mut self, side: Color, term: Term, count: i32, place: Bitboard);

    /// A term holds for the piece on a square.
    #[inline(always)]
    fn one(&mut self, side: Color, term: Term, square: Square) {
        self.count(side, term, 1, square.into());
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
