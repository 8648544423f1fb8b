//! Material, and how well the pieces suit each other.

use shakmaty::{Bitboard, Color, Role};

use crate::board::{Position, role_index};
use crate::eval::sink::Sink;
use crate::eval::term::{Axis, MEN, PIECES, cases, piece_index, steps, terms, up_to};

/// The pieces of a side that has at most two.
const ARMY: Axis = cases(&[
    "none", "N", "B", "R", "Q", "NN", "BN", "BB", "RN", "RB", "RR", "QN", "QB", "QR", "QQ",
]);
/// A lead in material, in pawns.
const LEAD: Axis = steps(&["1", "2", "3", "4", "more"]);
const SURPLUS: [&str; 9] = ["-4", "-3", "-2", "-1", "0", "+1", "+2", "+3", "+4"];

/// A difference between two counts, from `-most` to `most`.
const fn surplus(most: usize) -> Axis {
    steps(SURPLUS.split_at(4 - most).1.split_at(2 * most + 1).0)
}

terms! { Material from super::File::material.start();
    PIECE: "material" [MEN] ~2000, Neither, Material, "{0}";
    BISHOP_PAIR: "bishop-pair" [] ~60, Asset, BishopPair, "bishop pair";
    /// By the number of the side's own pawns.
    WITH_PAWNS: "piece-with-pawns" [PIECES, up_to(8)] ~25, Neither, Material, "{0}";
    TWINS: "two-of-a-kind" [PIECES] ~40, Neither, Balance;
    /// By the number of pawns that the side has. The last pawns are worth the most.
    PAWN_COUNT: "pawn-count" [up_to(8)] ~25, Neither, Material, "pawn";
    /// By the side's pieces, the enemy's pieces and the side's pawns.
    ENDING: "ending" [ARMY, ARMY, up_to(8)] ~25, Neither, Balance;
    /// By the lead, the enemy's pieces in rooks' worth, and the side's pawns.
    TRADING_DOWN: "lead" [LEAD, up_to(6), up_to(8)] ~20, Neither, Balance;
    /// By the lead and the number of the side's pieces.
    OPPOSITE_BISHOPS: "lead-with-opposite-bishops" [LEAD, up_to(5)] ~20, Neither, Balance;
    /// By the surplus in queens, rooks, minor pieces and pawns of the side with the heavier pieces.
    IMBALANCE: "imbalance"
        [up_to(2).unordered(), surplus(2).unordered(), surplus(3).unordered(), surplus(4)]
        ~25, Neither, Balance;
}

/// A side's pieces on the scale of 3, 3, 5 and 9.
#[inline(always)]
pub fn non_pawn_material(position: &Position, side: Color) -> i32 {
    let count = |role: Role| position.pieces(side, role).count() as i32;
    3 * (count(Role::Knight) + count(Role::Bishop)) + 5 * count(Role::Rook) + 9 * count(Role::Queen)
}

/// White's lead in material, in pawns.
#[inline(always)]
pub fn material_lead(position: &Position) -> i32 {
    let pawns = |side: Color| position.pieces(side, Role::Pawn).count() as i32;
    let points = |side: Color| non_pawn_material(position, side) + pawns(side);
    points(Color::White) - points(Color::Black)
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
        sink.all(us, WITH_PAWNS.at([piece_index(role), pawn_count]), pieces);
        if role != Role::Bishop {
            let twins = i32::from(pieces.more_than_one());
            sink.count(us, TWINS.at([piece_index(role)]), twins, pieces);
        }
    }
}

/// A side's pieces as an index into [`ARMY`].
#[inline(always)]
pub fn army(position: &Position, side: Color) -> Option<usize> {
    let mut roles = position.non_pawns(side).into_iter().filter_map(|at| position.role_at(at));
    match [roles.next(), roles.next(), roles.next()].map(|role| role.map(piece_index)) {
        [None, ..] => Some(0),
        [Some(only), None, _] => Some(1 + only),
        [Some(a), Some(b), None] => Some(5 + a.max(b) * (a.max(b) + 1) / 2 + a.min(b)),
        _ => None,
    }
}

/// What the material is worth against the enemy's.
#[inline(always)]
pub fn against_enemy(position: &Position, us: Color, sink: &mut impl Sink) {
    let mut report = |term| sink.count(us, term, 1, Bitboard::EMPTY);
    let count = |side: Color, role: Role| position.pieces(side, role).count() as i32;
    let surplus = |role: Role| count(us, role) - count(!us, role);
    let pawns = count(us, Role::Pawn).min(8) as usize;
    if let (Some(ours), Some(theirs)) = (army(position, us), army(position, !us)) {
        report(ENDING.at([ours, theirs, pawns]));
    }

    let theirs = non_pawn_material(position, !us);
    let lead = non_pawn_material(position, us) - theirs + surplus(Role::Pawn);
    if lead > 0 {
        let lead = lead.min(5) as usize - 1;
        report(TRADING_DOWN.at([lead, (theirs as usize).div_ceil(5).min(6), pawns]));
        if has_opposite_bishops(position) {
            report(OPPOSITE_BISHOPS.at([lead, position.non_pawns(us).count().min(5)]));
        }
    }

    let (queens, rooks) = (surplus(Role::Queen), surplus(Role::Rook));
    let minors = surplus(Role::Knight) + surplus(Role::Bishop);
    if (queens, rooks, minors) > (0, 0, 0) {
        let index = |surplus: i32, most: i32| (surplus.clamp(-most, most) + most) as usize;
        let pawns = index(surplus(Role::Pawn), 4);
        report(IMBALANCE.at([queens.min(2) as usize, index(rooks, 2), index(minors, 3), pawns]));
    }
}

/// Each side has one bishop, and they can never meet.
#[inline(always)]
pub fn has_opposite_bishops(position: &Position) -> bool {
    let bishops = position.role(Role::Bishop);
    bishops.count() == 2
        && (bishops & position.side(Color::White)).count() == 1
        && (bishops & Bitboard::LIGHT_SQUARES).count() == 1
}
