//! The rules of chess: a thin position over shakmaty's types, built for the search.
//!
//! shakmaty's `Chess` stays the authority for FEN, SAN and validity. It has no mailbox, no staged
//! generation and no complete incremental key, so the search runs on [`Position`] instead.

mod game;
mod generate;
pub mod geometry;
mod keys;
mod legality;
mod moves;
mod notation;
mod play;
mod position;
mod see;
pub mod sliders;
#[cfg(test)]
pub mod tests;

pub use game::{Ending, Game, KeyHistory, LastMove};
pub use generate::{MAX_MOVES, MoveList};
pub use moves::Move;
pub use notation::{MoveError, is_check_count, read_san, role_name, without_number};
pub use position::{Position, role_index};
pub use see::see_value;
