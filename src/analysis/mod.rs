//! The chess logic of `analyze`, `explain` and `annotate`.

pub mod comparison;
pub mod motifs;
pub mod page;
mod reason;
pub mod review;
pub mod score;
pub mod statement;
pub mod suite;
#[cfg(test)]
mod tests;
mod themes;

use shakmaty::{Bitboard, Color};

pub fn side_name(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

pub fn role_name(role: shakmaty::Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][crate::board::role_index(role)]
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
