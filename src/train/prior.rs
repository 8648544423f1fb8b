//! What the tuner believes before it sees a game: weights are small, neighbours are alike, and a
//! pattern of a piece and a pawn is worth about the same all over the board.
//!
//! The belief counts for less the more samples there are, so rare terms stay sensible and common
//! ones follow the data.

use super::vector::slot;
use crate::eval::{PAWN_PAIRS, PHASES, Weights, pattern, tables};

/// Neighbours along an ordered axis are expected to differ by this part of the table's spread.
pub(super) const NEIGHBOUR_SPREAD: f32 = 0.4;
/// What a pattern is worth anywhere is expected to be this many times what one square adds to it.
const PATTERN_SPREAD: f32 = 4.0;
/// A leaning is expected to be this part of its weight's spread, and at most this many centipawns.
const LEANING_SPREAD: (f32, f32) = (0.35, 20.0);

/// All places are slots of the tuner's vector.
pub struct Prior {
    /// The weights that count as zero.
    centre: Vec<f32>,
    /// How strongly each number is drawn to zero, or to the average of its pattern.
    pull: Vec<f32>,
    /// Pairs of numbers, and how strongly they are drawn together.
    springs: Vec<(u32, u32, f32)>,
    /// The middlegame numbers of each pattern.
    patterns: Vec<Vec<usize>>,
}

impl Prior {
    /// `strength` is the loss that a weight one spread from zero costs, times two.
    pub fn new(strength: f32, centre: Vec<f32>) -> Prior {
        let (mut pull, mut springs) = (Vec::new(), Vec::new());
        for (start, table) in tables() {
            let spread = f32::from(table.spread);
            let leaning = (spread * LEANING_SPREAD.0).min(LEANING_SPREAD.1);
            let pulls: Vec<f32> = (0..Weights::width(start))
                .map(|lane| strength / if lane < PHASES { spread } else { leaning }.powi(2))
                .collect();
            pull.extend(pulls.repeat(table.size()));
            for (first, second) in table.neighbours() {
                springs.extend(pulls.iter().enumerate().map(|(lane, pull)| {
                    let place = |offset: usize| (slot(start + offset) + lane) as u32;
                    (place(first), place(second), pull / NEIGHBOUR_SPREAD.powi(2))
                }));
            }
        }
        let mut pairs: Vec<usize> = PAWN_PAIRS.collect();
        pairs.sort_by_key(|&term| pattern(term));
        let patterns = pairs.chunk_by(|&a, &b| pattern(a) == pattern(b));
        let patterns = patterns.map(|terms| terms.iter().map(|&term| slot(term)).collect());
        Prior { centre, pull, springs, patterns: patterns.collect() }
    }

    pub fn gradient(&self, weights: &[f32]) -> Vec<f32> {
        let weights: Vec<f32> = weights.iter().zip(&self.centre).map(|(a, b)| a - b).collect();
        let mut gradient: Vec<f32> = weights.iter().zip(&self.pull).map(|(a, b)| a * b).collect();
        for pattern in &self.patterns {
            for phase in 0..PHASES {
                let places = || pattern.iter().map(|place| place + phase);
                let sum: f32 = places().map(|place| weights[place]).sum();
                let shared = sum / (pattern.len() as f32 + PATTERN_SPREAD.powi(-2));
                places().for_each(|place| gradient[place] -= self.pull[place] * shared);
            }
        }
        for &(first, second, stiffness) in &self.springs {
            let (first, second) = (first as usize, second as usize);
            let force = stiffness * (weights[first] - weights[second]);
            gradient[first] += force;
            gradient[second] -= force;
        }
        gradient
    }
}
