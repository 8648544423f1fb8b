//! The weights as the tuner holds them: one flat list of floats, without the unused lanes.

use shakmaty::Color;
use wide::f32x8;

use crate::eval::{Coefficients, FIRST_PLAIN, LANES, PHASES, TERM_COUNT, Weights};

/// The factor of each lane for White, by side.
pub type Factors = [[f32; LANES]; 2];

pub const LENGTH: usize = slot(TERM_COUNT);

/// Where a term's first lane is.
#[inline(always)]
pub const fn slot(term: usize) -> usize {
    if term < FIRST_PLAIN { term * LANES } else { FIRST_PLAIN * (LANES - PHASES) + term * PHASES }
}

pub fn from_weights(weights: &Weights) -> Vec<f32> {
    (0..TERM_COUNT).flat_map(|term| weights.get(term)).map(|&value| value as f32).collect()
}

/// Rounds to whole centipawns.
pub fn to_weights(vector: &[f32]) -> Weights {
    Weights::from_fn(|term, lane| vector[slot(term) + lane].round() as i32)
}

/// The index of a plain term when the vector is seen as pairs.
#[inline(always)]
pub fn pair(term: u32) -> usize {
    slot(FIRST_PLAIN) / PHASES - FIRST_PLAIN + term as usize
}

/// The evaluation for White.
#[inline(always)]
pub fn dot(vector: &[f32], coefficients: &Coefficients, factors: &Factors) -> f32 {
    let (wide, pairs) = (vector.as_chunks::<LANES>().0, vector.as_chunks::<PHASES>().0);
    let for_side = |side: Color| {
        let (terms, factors) = (coefficients.of(side), factors[side as usize]);
        let leaning = terms.leaning.iter().fold(f32x8::ZERO, |sum, &(term, count)| {
            sum + f32x8::from_array(wide[term as usize]) * count as f32
        });
        // Four sums side by side need not wait for each other.
        let (fours, rest) = terms.plain.as_chunks::<4>();
        let sums = fours.iter().fold(f32x8::ZERO, |sums, four| {
            sums + f32x8::from_array(bytemuck::cast(four.map(|term| pairs[pair(term)])))
        });
        let sums: [[f32; PHASES]; 4] = bytemuck::cast(sums.to_array());
        let plain = sums.into_iter().chain(rest.iter().map(|&term| pairs[pair(term)]));
        let [early, late] = plain.fold([0.0; 2], |sum, pair| [sum[0] + pair[0], sum[1] + pair[1]]);
        let lanes = (leaning * f32x8::from_array(factors)).to_array();
        lanes.iter().sum::<f32>() + early * factors[0] + late * factors[1]
    };
    for_side(Color::White) + for_side(Color::Black)
}
