//! The attack maps that the features share.

use shakmaty::{Bitboard, Color, Role, Square, attacks};

use crate::board::geometry::{beside, east, forward, west};
use crate::board::{Position, role_index};

/// The squares that one side attacks. Pawns and king come first; pieces are added one by one.
pub struct Reach {
    by_role: [Bitboard; 6],
    pub all: Bitboard,
    pub twice: Bitboard,
    /// The squares around this side's own king, moved in from the edge.
    pub king_zone: Bitboard,
    /// How many of this side's pieces bear on the enemy king's zone.
    pub zone_attackers: usize,
    /// How many of that zone's squares they hit, counted once for each piece.
    pub zone_hits: usize,
}

impl Reach {
    #[inline(always)]
    fn of_pawns_and_king(position: &Position, side: Color) -> Reach {
        let pushed = forward(side, position.pieces(side, Role::Pawn));
        let (pawns, king) = (beside(pushed), attacks::king_attacks(position.king(side)));
        let mut by_role = [Bitboard::EMPTY; 6];
        by_role[role_index(Role::Pawn)] = pawns;
        by_role[role_index(Role::King)] = king;
        Reach {
            by_role,
            all: pawns | king,
            twice: west(pushed) & east(pushed) | pawns & king,
            king_zone: KING_ZONES[position.king(side).to_usize()],
            zone_attackers: 0,
            zone_hits: 0,
        }
    }

    #[inline(always)]
    pub fn by(&self, role: Role) -> Bitboard {
        self.by_role[role_index(role)]
    }

    #[inline(always)]
    pub fn add(&mut self, role: Role, squares: Bitboard) {
        self.by_role[role_index(role)] |= squares;
        self.twice |= self.all & squares;
        self.all |= squares;
    }
}

static KING_ZONES: [Bitboard; 64] = {
    const fn off_the_edge(line: u32) -> u32 {
        line + (line == 0) as u32 - (line == 7) as u32
    }
    let (mut zones, mut king) = ([Bitboard::EMPTY; 64], 0);
    while king < 64 {
        let center = Square::new(off_the_edge(king / 8) * 8 + off_the_edge(king % 8));
        zones[king as usize] =
            attacks::king_attacks(center).with_const(Bitboard::from_square(center));
        king += 1;
    }
    zones
};

/// The reach of both sides.
pub struct Attacks([Reach; 2]);

impl Attacks {
    #[inline(always)]
    pub fn of_pawns_and_kings(position: &Position) -> Attacks {
        Attacks([
            Reach::of_pawns_and_king(position, Color::Black),
            Reach::of_pawns_and_king(position, Color::White),
        ])
    }

    #[inline(always)]
    pub fn of(&self, side: Color) -> &Reach {
        &self.0[side as usize]
    }

    #[inline(always)]
    pub fn of_mut(&mut self, side: Color) -> &mut Reach {
        &mut self.0[side as usize]
    }
}
