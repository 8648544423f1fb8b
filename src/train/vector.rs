//! The weights as the tuner holds them: one flat list of floats, without the unused lanes.

use std::ops::Range;

use shakmaty::Color;
use wide::f32x8;

use crate::eval::{
    ALL_LANES, Coefficients, FIRST_PLAIN, LANES, PAWN_TERMS, PHASES, TERM_COUNT, Weights,
};

/// The factor of each lane for White, by side.
pub type Factors = [[f32; ALL_LANES]; 2];

/// The vectors of [`LANES`] numbers that a term of the pawns takes.
pub const PAWN_VECTORS: usize = ALL_LANES / LANES;
pub const LENGTH: usize = slot(TERM_COUNT);

/// Where a term's first lane is.
#[inline(always)]
pub const fn slot(term: usize) -> usize {
    let of_pawns = least(term, PAWN_TERMS.end).saturating_sub(PAWN_TERMS.start);
    term * PHASES + least(term, FIRST_PLAIN) * (LANES - PHASES) + of_pawns * (ALL_LANES - LANES)
}

#[inline(always)]
const fn least(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

/// The index of a term with leanings, but no pawn leanings, when all is seen as vectors.
#[inline(always)]
pub fn vector(term: u16) -> usize {
    let is_later = term as usize >= PAWN_TERMS.end;
    term as usize + usize::from(is_later) * (PAWN_VECTORS - 1) * PAWN_TERMS.len()
}

/// The vectors of a term of the pawns.
#[inline(always)]
pub fn pawn_vectors(term: u16) -> Range<usize> {
    let first = PAWN_TERMS.start + (term as usize - PAWN_TERMS.start) * PAWN_VECTORS;
    first..first + PAWN_VECTORS
}

pub fn from_weights(weights: &Weights) -> Vec<f32> {
    (0..TERM_COUNT).flat_map(|term| weights.get(term)).map(|value| value as f32).collect()
}

/// Rounds to whole centipawns.
pub fn to_weights(vector: &[f32]) -> Weights {
    Weights::from_fn(|term, lane| vector[slot(term) + lane].round() as i32)
}

/// The index of a plain term when the vector is seen as pairs.
#[inline(always)]
pub fn pair(term: u16) -> usize {
    slot(FIRST_PLAIN) / PHASES - FIRST_PLAIN + term as usize
}

/// The evaluation for White.
#[inline(always)]
pub fn dot(vector: &[f32], coefficients: &Coefficients, factors: &Factors) -> f32 {
    let (wide, pairs) = (vector.as_chunks::<LANES>().0, vector.as_chunks::<PHASES>().0);
    let for_side = |side: Color| {
        let (terms, factors) = (coefficients.of(side), factors[side as usize]);
        let leaning = terms.leaning.iter().fold(f32x8::ZERO, |sum, &(term, count)| {
            sum + f32x8::from_array(wide[self::vector(term)]) * f32::from(count)
        });
        let mut sums = [leaning, f32x8::ZERO, f32x8::ZERO];
        for &(term, count) in terms.of_pawns {
            for (sum, &lanes) in sums.iter_mut().zip(&wide[pawn_vectors(term)]) {
                *sum += f32x8::from_array(lanes) * f32::from(count);
            }
        }
        let by_lane: [f32x8; PAWN_VECTORS] = bytemuck::cast(factors);
        let lanes = sums.into_iter().zip(by_lane).fold(f32x8::ZERO, |all, (a, b)| all + a * b);
        // Four sums side by side need not wait for each other.
        let (fours, rest) = terms.plain.as_chunks::<4>();
        let sums = fours.iter().fold(f32x8::ZERO, |sums, four| {
            sums + f32x8::from_array(bytemuck::cast(four.map(|term| pairs[pair(term)])))
        });
        let sums: [[f32; PHASES]; 4] = bytemuck::cast(sums.to_array());
        let plain = sums.into_iter().chain(rest.iter().map(|&term| pairs[pair(term)]));
        let [early, late] = plain.fold([0.0; 2], |sum, pair| [sum[0] + pair[0], sum[1] + pair[1]]);
        lanes.to_array().iter().sum::<f32>() + early * factors[0] + late * factors[1]
    };
    for_side(Color::White) + for_side(Color::Black)
}
