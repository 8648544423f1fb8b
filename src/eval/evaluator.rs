//! The evaluation as the search gets it: the sum of the weights, most of it remembered.

use std::io;
use std::sync::Arc;

use shakmaty::Bitboard;

use super::pair_sums::{PairSums, PairTables};
use super::pawn_leanings::{Circumstances, PawnLeanings};
use super::scaling::PawnInfo;
use super::sink::Sum;
use super::weights::Total;
use super::{Blend, Weights, features};
use crate::board::Position;
use crate::dispatch::with_best_instructions;
use crate::huge_pages::HugeBox;
use crate::prefetch::prefetch;

/// No evaluation is larger, so none is mistaken for a proven win.
pub const MAX_EVAL: i32 = 19_000;

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Pawns {
    key: u64,
    sum: Total,
    leanings: PawnLeanings,
    passers: u64,
    pawn_info: PawnInfo,
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct PawnsAndKings {
    sum: Total,
    key: u64,
    passers: u64,
    /// What the pawn leanings so far are worth in the circumstances.
    leanings: i32,
    pawn_info: PawnInfo,
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Material {
    sum: Total,
    key: u64,
    blend: Blend,
}

impl Material {
    #[inline(never)]
    fn of(weights: &Weights, position: &Position) -> Material {
        let sum = Sum::of(weights, |sum| features::material_alone(position, sum));
        Material {
            key: position.material_key(),
            sum,
            blend: Blend::of_material(position, weights.scaling()),
        }
    }
}

// One prefetch loads one cache line.
const _: () = assert!(size_of::<PawnsAndKings>() == 64);

const CACHE_SIZE: usize = 1 << 13;
const MATERIAL_SLOTS: usize = 1 << 10;

/// All that is remembered. It fits two huge pages.
#[derive(bytemuck::Zeroable)]
struct Caches {
    /// A zeroed entry is also the right one for a board without pawns, whose key is zero.
    pawns: [Pawns; CACHE_SIZE],
    pawns_and_kings: [PawnsAndKings; CACHE_SIZE],
    /// These belong to `pawns_and_kings`, but are wanted again only for passed pawns.
    circumstances: [Circumstances; CACHE_SIZE],
    material: [Material; MATERIAL_SLOTS],
    pair_tables: PairTables,
}

/// Scores positions with one set of weights.
pub struct Evaluator {
    weights: Arc<Weights>,
    caches: HugeBox<Caches>,
    pairs: PairSums,
}

impl Evaluator {
    pub fn new(weights: Arc<Weights>) -> io::Result<Evaluator> {
        let mut caches = HugeBox::<Caches>::zeroed()?;
        caches.pair_tables.fill(&weights);
        Ok(Evaluator { weights, caches, pairs: PairSums::new() })
    }

    /// Switches to other weights, forgetting the sums of the old ones.
    pub fn adopt(&mut self, weights: &Arc<Weights>) {
        if !Arc::ptr_eq(&self.weights, weights) {
            bytemuck::write_zeroes(&mut *self.caches);
            self.caches.pair_tables.fill(weights);
            (self.weights, self.pairs) = (weights.clone(), PairSums::new());
        }
    }

    /// Starts loading what is remembered about a position's pawns.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position) {
        prefetch(&self.caches.pawns_and_kings[position.pawn_king_key() as usize % CACHE_SIZE]);
        prefetch(&self.caches.pawns[position.pawn_key() as usize % CACHE_SIZE].key);
    }

    /// The score in centipawns for the side to move.
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        with_best_instructions(
            #[inline(always)]
            || self.score(position),
        )
    }

    #[inline(always)]
    fn score(&mut self, position: &Position) -> i32 {
        let (material, pawns) = (self.material(position), self.pawns_and_kings(position));
        // What needs no sum comes first, so that the search waits less for the score at the end.
        let blend = self.caches.material[material].blend;
        let blend = blend.with_squares(position, pawns.pawn_info, self.weights.scaling());
        let circumstances = &self.caches.circumstances[pawns.key as usize % CACHE_SIZE];
        prefetch(circumstances);
        let (sum, leanings) = match features::mating_side(position) {
            Some(strong) => {
                (Sum::of(&self.weights, |sum| features::bare_king(position, strong, sum)), 0)
            }
            None => {
                let known = self.caches.material[material].sum
                    + pawns.sum
                    + self.pairs.of(&self.caches.pair_tables, position);
                let mut sum = Sum::new(&self.weights);
                features::with_pieces(position, Bitboard(pawns.passers), &mut sum);
                let of_passers = match pawns.passers {
                    0 => 0,
                    _ => circumstances.worth(sum.pawn_leanings()),
                };
                (known + sum.for_white(), pawns.leanings + of_passers)
            }
        };
        let for_white = blend.apply(sum, leanings).clamp(-MAX_EVAL, MAX_EVAL);
        position.turn().fold_wb(for_white, -for_white)
    }

    /// The slot that holds what is known of a position's material.
    #[inline(always)]
    fn material(&mut self, position: &Position) -> usize {
        let key = position.material_key();
        let slot =
            (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - MATERIAL_SLOTS.ilog2())) as usize;
        if self.caches.material[slot].key != key {
            self.caches.material[slot] = Material::of(&self.weights, position);
        }
        slot
    }

    #[inline(always)]
    fn pawns_and_kings(&mut self, position: &Position) -> PawnsAndKings {
        let key = position.pawn_king_key();
        if self.caches.pawns_and_kings[key as usize % CACHE_SIZE].key != key {
            self.refresh(position, key);
        }
        self.caches.pawns_and_kings[key as usize % CACHE_SIZE]
    }

    #[inline(never)]
    fn refresh(&mut self, position: &Position, key: u64) {
        with_best_instructions(
            #[inline(always)]
            || self.work_out_pawns_and_kings(position, key),
        );
    }

    #[inline(always)]
    fn work_out_pawns_and_kings(&mut self, position: &Position, key: u64) {
        let caches = &mut *self.caches;
        let pawns = &mut caches.pawns[position.pawn_key() as usize % CACHE_SIZE];
        if pawns.key != position.pawn_key() {
            let mut sum = Sum::new(&self.weights);
            let passers = features::pawns_alone(position, &mut sum).0;
            *pawns = Pawns {
                key: position.pawn_key(),
                sum: sum.for_white(),
                leanings: sum.pawn_leanings(),
                passers,
                pawn_info: PawnInfo::of(position),
            };
        }
        let mut sum = Sum::new(&self.weights);
        features::pawns_and_kings(position, Bitboard(pawns.passers), &mut sum);
        let circumstances = Circumstances::of(position, pawns.pawn_info);
        caches.pawns_and_kings[key as usize % CACHE_SIZE] = PawnsAndKings {
            sum: pawns.sum + sum.for_white(),
            key,
            passers: pawns.passers,
            leanings: circumstances.worth(pawns.leanings + sum.pawn_leanings()),
            pawn_info: pawns.pawn_info,
        };
        caches.circumstances[key as usize % CACHE_SIZE] = circumstances;
    }
}
