//! The chess logic of `analyze` and `explain`, on which the review of games builds.

pub mod appraisal;
pub mod baseline;
pub mod comparison;
pub mod examiner;
pub mod finding;
pub mod material;
pub mod men;
pub mod motifs;
mod outcome;
pub mod plans;
pub mod positional;
mod quote;
mod reason;
pub mod sample;
pub mod score;
mod scout;
pub mod suite;
#[cfg(test)]
pub mod tests;
pub mod threat;
pub mod words;

use shakmaty::{Bitboard, Color};

pub fn side_name(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

pub fn square_names(squares: Bitboard) -> Vec<String> {
    squares.into_iter().map(|square| square.to_string()).collect()
}

/// `a`, `a and b`, or `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}
