//! Playing weaker on purpose: seeing less far and judging less exactly, never moving at random.
//!
//! The numbers are fitted to Stockfish's `UCI_Elo`. `make calibrate` checks them.

use crate::search::{Noise, Request};

pub const WEAKEST: i64 = 800;
pub const STRONGEST: i64 = 2800;

/// The nodes for each move at the two ends of the scale. Between them they grow geometrically.
const NODES: (f64, f64) = (12.0, 36_000.0);
/// The largest error of judgement at the two ends, in centipawns.
const NOISE: (f64, f64) = (520.0, 10.0);
/// The error shrinks by this power of the distance from the top of the scale.
const NOISE_CURVE: f64 = 2.25;
/// Enough to walk a lone king to the edge and mate it.
const MATING_NODES: u64 = 6000;

pub fn weaken(request: &mut Request, elo: i64, seed: u64) {
    let level = (elo - WEAKEST) as f64 / (STRONGEST - WEAKEST) as f64;
    let mut nodes = (NODES.0 * (NODES.1 / NODES.0).powf(level)) as u64;
    let amplitude = (NOISE.1 + (NOISE.0 - NOISE.1) * (1.0 - level).powf(NOISE_CURVE)) as i32;
    request.noise = Some(Noise { amplitude, seed });
    let position = request.game.position();
    let us = position.turn();
    if !position.side(!us).more_than_one() {
        nodes = nodes.max(MATING_NODES);
    }
    // Whole iterations only, so that a capture is never overlooked for want of nodes.
    request.soft_nodes = nodes;
}
