//! The benchmark: fixed positions to a fixed depth. Its node count is a fingerprint of the search.

use std::time::Duration;

use super::{Engine, Error, Limits};
use crate::board::Game;

const POSITIONS: &str = include_str!("bench.epd");
const DEPTH: u32 = 13;

/// Searches on a new engine, so options have no effect. Returns the nodes and the time.
pub fn run(mut on_position: impl FnMut(&str, u64)) -> Result<(u64, Duration), Error> {
    let mut engine = Engine::new()?;
    engine.warm_up();
    let limits = Limits::depth(DEPTH);
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for fen in POSITIONS.lines() {
        let game = Game::from_fen(fen).expect("the bench positions are legal");
        engine.reset();
        let report = engine.search(&game, &limits, |_| {});
        on_position(fen, report.nodes);
        nodes += report.nodes;
        time += report.elapsed;
    }
    Ok((nodes, time))
}
