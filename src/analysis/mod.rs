//! The chess logic of `analyze` and `explain`, on which the review of games builds.

pub mod baseline;
pub mod comparison;
mod deeds;
pub mod examiner;
pub mod explanation;
pub mod finding;
mod library;
pub mod material;
pub mod men;
pub mod motifs;
pub mod overview;
mod quote;
mod reason;
pub mod score;
pub mod statement;
pub mod suite;
#[cfg(test)]
mod tests;
mod threat;
pub mod words;

use shakmaty::{Bitboard, Color};

pub fn side_name(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

pub fn square_names(squares: Bitboard) -> Vec<String> {
    squares.into_iter().map(|square| square.to_string()).collect()
}

/// `a`, `a and b`, or `a, b and c`.
fn listed(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}
