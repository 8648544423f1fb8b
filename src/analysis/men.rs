//! Pieces and pawns where they stand, and what they attack.

use std::fmt;

use shakmaty::attacks::between;
use shakmaty::{Bitboard, Color, Role, Square};

use crate::board::geometry::{pawn_attacks, piece_attacks};
use crate::board::{Position, role_name, see_value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Man {
    pub role: Role,
    pub square: Square,
}

impl fmt::Display for Man {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.role {
            Role::King => f.write_str("the king"),
            role => write!(f, "the {} on {}", role_name(role), self.square),
        }
    }
}

/// In pawns. The king is worth more than anything.
pub fn worth(role: Role) -> i32 {
    if role == Role::King { 100 } else { see_value(Some(role)) / 100 }
}

pub fn man_at(position: &Position, square: Square) -> Option<Man> {
    position.role_at(square).map(|role| Man { role, square })
}

pub fn men_on(position: &Position, squares: Bitboard) -> impl Iterator<Item = Man> {
    squares.into_iter().filter_map(|square| man_at(position, square))
}

/// The squares that the man on a square attacks.
pub fn reach(position: &Position, square: Square) -> Bitboard {
    match position.piece_at(square) {
        Some(piece) if piece.role == Role::Pawn => pawn_attacks(piece.color, square.into()),
        Some(piece) => piece_attacks(piece.role, square, position.occupied()),
        None => Bitboard::EMPTY,
    }
}

/// A side's men that attack or guard a square.
pub fn bearing_on(position: &Position, side: Color, square: Square) -> Bitboard {
    position.attackers(square, position.occupied()) & position.side(side)
}

pub fn is_guarded(position: &Position, man: Man) -> bool {
    position
        .piece_at(man.square)
        .is_some_and(|piece| bearing_on(position, piece.color, man.square).any())
}

/// Whether an attack on a man is a threat.
pub fn threatens(position: &Position, attacker: Man, target: Man) -> bool {
    worth(target.role) > worth(attacker.role) || !is_guarded(position, target)
}

/// The man that pins another, and the king or queen behind that.
pub fn pin_on(position: &Position, pinned: Man) -> Option<(Man, Man)> {
    let owner = position.piece_at(pinned.square)?.color;
    let prizes = position.pieces(owner, Role::King) | position.pieces(owner, Role::Queen);
    men_on(position, prizes).find_map(|prize| {
        let behind = position.attackers(prize.square, position.occupied().without(pinned.square));
        let pinner = men_on(position, behind & position.side(!owner))
            .find(|man| between(man.square, prize.square).contains(pinned.square))?;
        (worth(prize.role) > worth(pinner.role).max(worth(pinned.role))).then_some((pinner, prize))
    })
}
