//! The weights as the tuner holds them: one flat list of floats, without the unused lanes.

use std::ops::Range;

use shakmaty::Color;
use wide::f32x8;

use crate::eval::{
    ALL_LANES, Coefficients, FIRST_PLAIN, LANES, PAWN_TERMS, PHASES, Side, TERM_COUNT, Weights,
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
pub fn single_vector(term: u16) -> usize {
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
    let for_side = |side: Color| {
        let (terms, factors) = (coefficients.of(side), factors[side as usize]);
        let by_lane: [f32x8; PAWN_VECTORS] = bytemuck::cast(factors);
        let sums = leaning_sums(vector, &terms).into_iter().zip(by_lane);
        let lanes = sums.fold(f32x8::ZERO, |all, (sum, factors)| all + sum * factors);
        let [early, late] = plain_sum(vector, terms.plain);
        lanes.to_array().iter().sum::<f32>() + early * factors[0] + late * factors[1]
    };
    for_side(Color::White) + for_side(Color::Black)
}

#[inline(always)]
fn leaning_sums(vector: &[f32], terms: &Side) -> [f32x8; PAWN_VECTORS] {
    let (wide, mut sums) = (vector.as_chunks::<LANES>().0, [f32x8::ZERO; PAWN_VECTORS]);
    for &(term, count) in terms.leaning {
        sums[0] += f32x8::from_array(wide[single_vector(term)]) * f32::from(count);
    }
    for &(term, count) in terms.of_pawns {
        for (sum, &lanes) in sums.iter_mut().zip(&wide[pawn_vectors(term)]) {
            *sum += f32x8::from_array(lanes) * f32::from(count);
        }
    }
    sums
}

#[inline(always)]
fn plain_sum(vector: &[f32], terms: &[u16]) -> [f32; PHASES] {
    let pairs = vector.as_chunks::<PHASES>().0;
    // Four sums side by side need not wait for each other.
    let (fours, rest) = terms.as_chunks::<4>();
    let sums = fours.iter().fold(f32x8::ZERO, |sums, four| {
        sums + f32x8::from_array(bytemuck::cast(four.map(|term| pairs[pair(term)])))
    });
    let sums: [[f32; PHASES]; 4] = bytemuck::cast(sums.to_array());
    let all = sums.into_iter().chain(rest.iter().map(|&term| pairs[pair(term)]));
    all.fold([0.0; PHASES], |sum, pair| [sum[0] + pair[0], sum[1] + pair[1]])
}
