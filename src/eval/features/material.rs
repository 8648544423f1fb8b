//! Material, and how well the pieces suit each other.

use shakmaty::{Bitboard, Color, Role};

use crate::board::{Position, role_index};
use crate::eval::sink::Sink;
use crate::eval::term::{MEN, OFFICERS, officer_index, terms, up_to};

terms! { Material after 0;
    PIECE: "material" [MEN] ~2000, "{0}";
    BISHOP_PAIR: "bishop-pair" [] ~60, "bishop pair";
    /// By the number of the side's own pawns.
    WITH_PAWNS: "piece-with-pawns" [OFFICERS, up_to(8)] ~25, "{0}";
    TWINS: "two-of-a-kind" [OFFICERS] ~40, "two {0}s";
    /// By the number of pawns that the side has. The last pawns are worth the most.
    PAWN_COUNT: "pawn-count" [up_to(8)] ~25, "pawn";
}

/// A side's officers on the scale of 3, 3, 5 and 9.
#[inline(always)]
pub fn officer_points(position: &Position, side: Color) -> i32 {
    let count = |role: Role| position.pieces(side, role).count() as i32;
    3 * (count(Role::Knight) + count(Role::Bishop)) + 5 * count(Role::Rook) + 9 * count(Role::Queen)
}

#[inline(always)]
pub fn count(position: &Position, us: Color, sink: &mut impl Sink) {
    for role in [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
        sink.all(us, PIECE.at([role_index(role)]), position.pieces(us, role));
    }
    let bishops = position.pieces(us, Role::Bishop);
    let is_pair =
        bishops.intersects(Bitboard::LIGHT_SQUARES) & bishops.intersects(Bitboard::DARK_SQUARES);
    sink.count(us, BISHOP_PAIR.term(), i32::from(is_pair), bishops);
}

#[inline(always)]
pub fn balance(position: &Position, us: Color, sink: &mut impl Sink) {
    let pawns = position.pieces(us, Role::Pawn);
    let pawn_count = pawns.count().min(8);
    sink.count(us, PAWN_COUNT.at([pawn_count]), i32::from(pawns.any()), pawns);
    for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
        let pieces = position.pieces(us, role);
        sink.all(us, WITH_PAWNS.at([officer_index(role), pawn_count]), pieces);
        if role != Role::Bishop {
            let twins = i32::from(pieces.more_than_one());
            sink.count(us, TWINS.at([officer_index(role)]), twins, pieces);
        }
    }
}
