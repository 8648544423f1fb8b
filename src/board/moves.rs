//! A move in 16 bits.

use std::fmt;

use shakmaty::{CastlingSide, Role, Square};

/// Bits 0 to 5 hold the origin, 6 to 11 the target and the rest the kind.
///
/// Castling is stored as the king taking its own rook, which is unambiguous in Chess960.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Move(u16);

const CASTLE: u16 = 1;
const EN_PASSANT: u16 = 2;
/// A promotion's kind is this plus the number of its role.
const PROMOTION: u16 = 2;

impl Move {
    /// No move. It is legal in no position.
    pub const NONE: Move = Move(0);

    #[inline(always)]
    fn of_kind(from: Square, to: Square, kind: u16) -> Move {
        Move(from as u16 | (to as u16) << 6 | kind << 12)
    }

    #[inline(always)]
    pub fn new(from: Square, to: Square) -> Move {
        Move::of_kind(from, to, 0)
    }

    pub fn castle(king: Square, rook: Square) -> Move {
        Move::of_kind(king, rook, CASTLE)
    }

    pub fn en_passant(from: Square, to: Square) -> Move {
        Move::of_kind(from, to, EN_PASSANT)
    }

    pub fn promote(from: Square, to: Square, role: Role) -> Move {
        Move::of_kind(from, to, PROMOTION + role as u16)
    }

    /// Any 16 bits are a move; `Position::is_playable` tells whether it can be played.
    pub fn from_bits(bits: u16) -> Move {
        Move(bits)
    }

    pub fn bits(self) -> u16 {
        self.0
    }

    pub fn is_some(self) -> bool {
        self != Move::NONE
    }

    #[inline(always)]
    pub fn from(self) -> Square {
        Square::new(u32::from(self.0 & 63))
    }

    #[inline(always)]
    pub fn to(self) -> Square {
        Square::new(u32::from(self.0 >> 6 & 63))
    }

    /// Origin and target as one number below 4096. The moves of one man are neighbours, so they
    /// share cache lines in a table.
    pub fn path(self) -> usize {
        self.from().to_usize() * 64 + self.to().to_usize()
    }

    /// Neither castling, en passant nor a promotion.
    pub fn is_plain(self) -> bool {
        self.0 >> 12 == 0
    }

    pub fn is_castle(self) -> bool {
        self.0 >> 12 == CASTLE
    }

    pub fn is_en_passant(self) -> bool {
        self.0 >> 12 == EN_PASSANT
    }

    #[inline(always)]
    pub fn promotion(self) -> Option<Role> {
        match (self.0 >> 12).wrapping_sub(PROMOTION) {
            2 => Some(Role::Knight),
            3 => Some(Role::Bishop),
            4 => Some(Role::Rook),
            5 => Some(Role::Queen),
            _ => None,
        }
    }

    /// The wing that a castling move goes to.
    pub fn castling_side(self) -> CastlingSide {
        CastlingSide::from_king_side(self.to() > self.from())
    }

    /// The same as one of shakmaty's moves, if it is legal.
    pub fn to_shakmaty(self, chess: &shakmaty::Chess) -> Option<shakmaty::Move> {
        shakmaty::Position::legal_moves(chess)
            .into_iter()
            .find(|&legal| Move::from_shakmaty(legal) == self)
    }

    pub fn from_shakmaty(other: shakmaty::Move) -> Move {
        match other {
            shakmaty::Move::Normal { from, to, promotion, .. } => {
                promotion.map_or(Move::new(from, to), |role| Move::promote(from, to, role))
            }
            shakmaty::Move::EnPassant { from, to } => Move::en_passant(from, to),
            shakmaty::Move::Castle { king, rook } => Move::castle(king, rook),
            shakmaty::Move::Put { .. } => Move::NONE,
        }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.uci(true))
    }
}
