//! Learning the weights: self-play, the file that keeps the games, and the fit.

mod constraints;
pub mod dataset;
mod gradient;
mod import;
pub mod outcome_model;
mod parallel;
pub mod prior;
pub mod record;
pub mod sample;
pub mod scale;
pub mod self_play;
#[cfg(test)]
mod tests;
pub mod tuner;
mod vector;
