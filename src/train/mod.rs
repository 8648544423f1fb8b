//! Learning the weights: self-play, the file that keeps the games, and the fit.

pub mod dataset;
pub mod openings;
pub mod outcome_model;
pub mod prior;
pub mod record;
pub mod sample;
pub mod self_play;
#[cfg(test)]
mod tests;
pub mod text_samples;
pub mod tuner;
mod vector;
