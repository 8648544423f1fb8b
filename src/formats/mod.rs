//! The text formats of chess. Each has one reader, which every command uses.

#[cfg(feature = "cli")]
pub mod archive;
pub mod epd;
pub mod pgn;

use crate::text::Lines;

/// Whether the start of a file shows games rather than lines of positions.
pub fn is_pgn(start: &[u8]) -> bool {
    let starts_game = |line: &str| line.starts_with("1.") || pgn::starts_with_tag(line);
    Lines::new(start).flatten().flat_map(|line| line.text).any(|line| starts_game(line.trim()))
}
