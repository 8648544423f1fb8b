//! The sink that the search uses: it adds up weights, and remembers the sums of pawn terms.

use std::sync::Arc;

use shakmaty::{Bitboard, Color, Square};

use super::features::{self, TERM_COUNT};
use super::sink::Sink;
use super::term::Term;
use super::weights::SLOTS;
use super::{Blend, Pair, Weights};
use crate::board::Position;
use crate::prefetch::prefetch;

/// No evaluation is larger, so none is mistaken for a proven win.
pub const MAX_EVAL: i32 = 19_000;

struct Sum<'a> {
    weights: &'a [Pair; SLOTS],
    for_white: Pair,
}

impl Sink for Sum<'_> {
    #[inline(always)]
    fn count(&mut self, side: Color, term: Term, count: i32, _place: Bitboard) {
        let value = self.weights[term % SLOTS] * count;
        self.for_white = side.fold_wb(self.for_white + value, self.for_white - value);
    }

    /// Left to itself the compiler branches here, and the processor often guesses wrong.
    #[inline(always)]
    fn when(&mut self, holds: bool, side: Color, term: Term, square: Square) {
        self.one(side, std::hint::select_unpredictable(holds, term, TERM_COUNT), square);
    }
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Cached {
    key: u64,
    sum: Pair,
    passers: u64,
}

const CACHE_SIZE: usize = 1 << 13;

/// Scores positions with one set of weights.
pub struct Evaluator {
    weights: Arc<Weights>,
    /// A zeroed entry is also the right one for a board without pawns, whose key is zero.
    pawns: Box<[Cached; CACHE_SIZE]>,
    pawns_and_kings: Box<[Cached; CACHE_SIZE]>,
}

impl Evaluator {
    pub fn new(weights: Arc<Weights>) -> Evaluator {
        Evaluator {
            weights,
            pawns: bytemuck::zeroed_box(),
            pawns_and_kings: bytemuck::zeroed_box(),
        }
    }

    /// Switches to other weights, forgetting the sums of the old ones.
    pub fn adopt(&mut self, weights: &Arc<Weights>) {
        if !Arc::ptr_eq(&self.weights, weights) {
            *self = Evaluator::new(weights.clone());
        }
    }

    /// Starts loading what is remembered about a position's pawns.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position) {
        prefetch(&self.pawns_and_kings[position.pawn_king_key() as usize % CACHE_SIZE]);
    }

    /// The score in centipawns for the side to move.
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        let sum = if let Some(hunter) = features::hunter(position) {
            let mut sum = Sum { weights: &self.weights.0, for_white: Pair::default() };
            features::bare_king(position, hunter, &mut sum);
            sum.for_white
        } else {
            let key = position.pawn_king_key();
            let mut cached = self.pawns_and_kings[key as usize % CACHE_SIZE];
            if cached.key != key {
                cached = self.refresh(position, key);
            }
            let mut sum = Sum { weights: &self.weights.0, for_white: cached.sum };
            features::with_pieces(position, Bitboard(cached.passers), &mut sum);
            sum.for_white
        };
        let for_white = Blend::of(position).apply(sum).clamp(-MAX_EVAL, MAX_EVAL);
        position.turn().fold_wb(for_white, -for_white)
    }

    #[inline(never)]
    fn refresh(&mut self, position: &Position, key: u64) -> Cached {
        let mut sum = Sum { weights: &self.weights.0, for_white: Pair::default() };
        let pawns = &mut self.pawns[position.pawn_key() as usize % CACHE_SIZE];
        if pawns.key != position.pawn_key() {
            let passers = features::pawns_alone(position, &mut sum).0;
            *pawns = Cached { key: position.pawn_key(), sum: sum.for_white, passers };
        }
        sum.for_white = pawns.sum;
        features::pawns_and_kings(position, Bitboard(pawns.passers), &mut sum);
        let cached = Cached { key, sum: sum.for_white, passers: pawns.passers };
        self.pawns_and_kings[key as usize % CACHE_SIZE] = cached;
        cached
    }
}
