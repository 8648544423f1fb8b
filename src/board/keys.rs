//! Zobrist keys: one random number for each fact about a position.

use shakmaty::{Bitboard, Color, Role, Square};

use super::role_index;

/// Scrambles a counter into 64 well-mixed bits.
const fn scramble(counter: usize) -> u64 {
    let mut bits = (counter as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut round = 0;
    while round < 3 {
        bits = (bits ^ (bits >> 31)).wrapping_mul(0xd1c5_7a3b_96e4_2f8d);
        round += 1;
    }
    bits ^ (bits >> 29)
}

const CASTLING_ROW: usize = 12;
const EN_PASSANT_ROW: usize = 13;

static KEYS: [[u64; 64]; 14] = {
    let mut keys = [[0; 64]; 14];
    let mut index = 0;
    while index < 14 * 64 {
        keys[index / 64][index % 64] = scramble(index);
        index += 1;
    }
    keys
};

/// Toggled with every move.
pub const TURN: u64 = scramble(14 * 64);

#[inline(always)]
pub fn piece(side: Color, role: Role, square: Square) -> u64 {
    KEYS[side as usize * 6 + role_index(role)][square.to_usize()]
}

/// What a man adds to the material key, which has five bits for the count of each kind. Bishops
/// on light squares are a kind of their own, and the kings are counted together.
#[inline(always)]
pub fn material(side: Color, role: Role, square: Square) -> u64 {
    let kind = if role == Role::Bishop && square.is_light() { 5 } else { role_index(role) };
    1 << if role == Role::King { 60 } else { 10 * kind + 5 * side as usize }
}

/// The key of the rights to castle with the rooks on these squares.
#[inline(always)]
pub fn castling(rooks: Bitboard) -> u64 {
    rooks.into_iter().fold(0, |key, rook| key ^ KEYS[CASTLING_ROW][rook.to_usize()])
}

#[inline(always)]
pub fn en_passant(target: Option<Square>) -> u64 {
    target.map_or(0, |square| KEYS[EN_PASSANT_ROW][square.to_usize()])
}
