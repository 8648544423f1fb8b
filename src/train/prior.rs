//! What the tuner believes before it sees a game: weights are small, and neighbours are alike.
//!
//! The belief counts for less the more samples there are, so rare terms stay sensible and common
//! ones follow the data.

use super::tuner::Vector;
use crate::eval::{TERM_COUNT, tables};

/// Neighbours along an ordered axis are expected to differ by this part of the table's spread.
const NEIGHBOUR_SPREAD: f32 = 0.3;

pub struct Prior {
    /// How strongly each weight is drawn to zero.
    pull: Vec<f32>,
    /// Pairs of terms, and how strongly they are drawn together.
    springs: Vec<(u32, u32, f32)>,
}

impl Prior {
    /// `strength` is the loss that a weight one spread from zero costs, times two.
    pub fn new(strength: f32) -> Prior {
        let mut prior = Prior { pull: Vec::with_capacity(TERM_COUNT), springs: Vec::new() };
        for (start, table) in tables() {
            let pull = strength / f32::from(table.spread).powi(2);
            prior.pull.resize(start + table.size(), pull);
            let mut stride = 1;
            for axis in table.axes.iter().rev() {
                let length = axis.labels.len();
                let has_next =
                    |offset: &usize| axis.ordered && offset / stride % length + 1 < length;
                prior.springs.extend((0..table.size()).filter(has_next).map(|offset| {
                    let term = (start + offset) as u32;
                    (term, term + stride as u32, pull / NEIGHBOUR_SPREAD.powi(2))
                }));
                stride *= length;
            }
        }
        prior
    }

    pub fn add_gradient(&self, weights: &Vector, gradient: &mut Vector) {
        for ((slope, weight), pull) in gradient.iter_mut().zip(weights).zip(&self.pull) {
            *slope = [slope[0] + pull * weight[0], slope[1] + pull * weight[1]];
        }
        for &(first, second, stiffness) in &self.springs {
            let (first, second) = (first as usize, second as usize);
            for phase in 0..2 {
                let force = stiffness * (weights[first][phase] - weights[second][phase]);
                gradient[first][phase] += force;
                gradient[second][phase] -= force;
            }
        }
    }
}
