//! The evaluation: a dot product of features and weights, blended by the circumstances.
//!
//! Each feature is written once, in `features/`, and reports to a [`Sink`]. Three sinks listen:
//! the [`Evaluator`] adds up weights for the search, the [`Ledger`] keeps every entry for people,
//! and [`Coefficients`] keeps the sparse vector for the tuner.

mod attacks;
mod blend;
mod coefficients;
mod drawishness;
mod draws;
mod evaluator;
mod features;
mod kpk;
mod ledger;
mod pair_sums;
mod pawn_leanings;
mod scaling;
mod sink;
mod term;
#[cfg(test)]
mod tests;
mod theme;
mod weights;
mod weights_file;

pub use blend::{ALL_LANES, Blend, LANES, PHASES, phase};
pub use coefficients::{Coefficients, Side};
pub use evaluator::{Evaluator, MAX_EVAL};
pub use features::squares::{FIRST_PLAIN, PAWN_PAIRS, pattern};
pub use features::{
    PAWN_TERMS, TERM_COUNT, floors, has_opposite_bishops, material_lead, mating_side, passed_pawns,
    tables,
};
pub use ledger::{Entry, Ledger};
pub use scaling::Scaling;
pub use term::{Definition, Family};
pub use theme::Theme;
pub use weights::Weights;

/// A lead of 400 centipawns stands for odds of ten to one. This fixes the unit of all scores.
pub const STEEPNESS: f32 = std::f32::consts::LN_10 / 400.0;

/// The share of the point that a score is expected to bring.
pub fn expected_result(centipawns: f32) -> f32 {
    1.0 / (1.0 + (-STEEPNESS * centipawns).exp())
}
