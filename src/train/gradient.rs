//! The slope of the loss over a batch.
//!
//! Each core sums its samples in whole numbers. Those add up alike in any order, so a fit is the
//! same on any number of cores.

use rayon::prelude::*;
use shakmaty::Color;
use wide::{f32x8, i32x8};

use super::vector::{Factors, LENGTH, PAWN_VECTORS, pair, pawn_vectors, single_vector};
use crate::eval::{Coefficients, LANES, PHASES};

/// A slope of one as a whole number. A sample's slope is below 0.002, so a batch of 16,384 stays
/// in range even if all of them push the same way on a term that holds 60 times.
const UNIT: f32 = (1 << 20) as f32;
/// So many numbers are totalled in one go.
const STRETCH: usize = 4096;

/// One core's part of the sum.
#[derive(Clone)]
pub struct Partial(Vec<i32>);

impl Partial {
    pub fn for_each_core() -> Vec<Partial> {
        vec![Partial(vec![0; LENGTH]); rayon::current_num_threads()]
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// Adds `slope` times the derivative of `vector::dot`.
    #[inline(always)]
    pub fn add(&mut self, coefficients: &Coefficients, factors: &Factors, slope: f32) {
        for side in Color::ALL {
            let terms = coefficients.of(side);
            let factors: [f32x8; PAWN_VECTORS] = bytemuck::cast(factors[side as usize]);
            let slopes = factors.map(|factors| (factors * (slope * UNIT)).round_int());
            let add = |sum: &mut [i32; LANES], slopes: i32x8, count: i16| {
                *sum = (i32x8::from_array(*sum) + slopes * i32x8::splat(count.into())).to_array();
            };
            let wide = self.0.as_chunks_mut::<LANES>().0;
            for &(term, count) in terms.leaning {
                add(&mut wide[single_vector(term)], slopes[0], count);
            }
            for &(term, count) in terms.of_pawns {
                for (sum, slopes) in wide[pawn_vectors(term)].iter_mut().zip(slopes) {
                    add(sum, slopes, count);
                }
            }
            let (pairs, [early, late, ..]) =
                (self.0.as_chunks_mut::<PHASES>().0, slopes[0].to_array());
            for &term in terms.plain {
                let sum = &mut pairs[pair(term)];
                *sum = [sum[0].wrapping_add(early), sum[1].wrapping_add(late)];
            }
        }
    }
}

/// Adds to `gradient` the mean slope of a batch of so many samples.
pub fn add_mean(gradient: &mut [f32], partials: &[Partial], samples: usize) {
    let scale = 1.0 / (UNIT * samples as f32);
    gradient.par_chunks_mut(STRETCH).enumerate().for_each(|(index, slopes)| {
        let mut totals = [0_i32; STRETCH];
        for partial in partials {
            let sums = totals.iter_mut().zip(&partial.0[index * STRETCH..]);
            sums.for_each(|(total, &sum)| *total = total.wrapping_add(sum));
        }
        slopes.iter_mut().zip(totals).for_each(|(slope, total)| *slope += total as f32 * scale);
    });
}
