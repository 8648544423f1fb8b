//! Pieces and pawns where they stand, and what they attack.

use std::fmt;

use shakmaty::attacks::between;
use shakmaty::{Bitboard, Color, Role, Square};

use crate::board::geometry::{
    ahead, beside, edge_distance, files_of, pawn_attacks, piece_attacks, ranks,
};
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

/// How many squares the piece on a square can go to without being taken by a pawn.
pub fn scope(position: &Position, square: Square) -> usize {
    let Some(side) = position.piece_at(square).map(|piece| piece.color) else { return 0 };
    let guarded = pawn_attacks(!side, position.pieces(!side, Role::Pawn));
    (reach(position, square) & !position.side(side) & !guarded).count()
}

/// A side's weak squares: those in its half of the middle files that no pawn of its own can ever
/// guard, and where an enemy pawn would back a minor piece.
pub fn holes(position: &Position, side: Color) -> Bitboard {
    let pawns = |side: Color| position.pieces(side, Role::Pawn);
    let minors = position.pieces(!side, Role::Knight) | position.pieces(!side, Role::Bishop);
    let middle = ranks(side, 2, 3) & !files_of(Bitboard::CORNERS) & !position.role(Role::Pawn);
    let holes = middle & !beside(ahead(side, pawns(side))) & pawn_attacks(!side, pawns(!side));
    if minors.any() { holes } else { Bitboard::EMPTY }
}

/// A side's knights and bishops that stand where they started, while most men are on the board.
pub fn undeveloped(position: &Position, side: Color) -> Bitboard {
    let home = |role: Role, edge: usize| {
        let pieces = position.pieces(side, role) & side.backrank();
        pieces.into_iter().filter(move |square| edge_distance(square.file()) == edge)
    };
    let at_home = home(Role::Knight, 1).chain(home(Role::Bishop, 2));
    at_home.filter(|_| position.occupied().count() >= 22).collect()
}

/// Whether there is enough on the board to attack a side's king.
pub fn is_king_at_risk(position: &Position, side: Color) -> bool {
    position.pieces(!side, Role::Queen).any() || position.non_pawns(!side).count() >= 4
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

/// The man that pins another, and the dearer one behind that.
pub fn pin_on(position: &Position, pinned: Man) -> Option<(Man, Man)> {
    let owner = position.piece_at(pinned.square)?.color;
    let prizes = [Role::King, Role::Queen, Role::Rook].map(|role| position.pieces(owner, role));
    prizes.into_iter().flat_map(|prizes| men_on(position, prizes)).find_map(|prize| {
        let behind = position.attackers(prize.square, position.occupied().without(pinned.square));
        let pinner = men_on(position, behind & position.side(!owner))
            .find(|man| between(man.square, prize.square).contains(pinned.square))?;
        (worth(prize.role) > worth(pinner.role).max(worth(pinned.role))).then_some((pinner, prize))
    })
}
