//! Mobility: the useful squares that each piece can go to.

use shakmaty::{Bitboard, Color, Role, Square, attacks};

use crate::board::Position;
use crate::board::geometry::{forward, piece_attacks, ranks};
use crate::eval::attacks::Attacks;
use crate::eval::sink::Sink;
use crate::eval::term::{PIECES, piece_index, terms, up_to};

terms! { Mobility from super::File::mobility.start();
    KNIGHT: "knight-mobility" [up_to(8).rising()] ~50, Neither, Mobility;
    BISHOP: "bishop-mobility" [up_to(13).rising()] ~50, Neither, Mobility;
    ROOK: "rook-mobility" [up_to(14).rising()] ~50, Neither, Mobility;
    QUEEN: "queen-mobility" [up_to(27).rising()] ~50, Neither, Mobility;
    KING: "king-mobility" [up_to(8)] ~25, Neither, Placement;
    /// For each square in the enemy's half.
    FORWARD: "forward-mobility" [PIECES] ~8, Neither, Mobility;
    PAWN_PUSHES: "pawn-mobility" [] ~10, Neither, Space;
    RESTRICTED: "contested-squares" [] ~10, Neither, Space;
    OUTNUMBERED: "dominated-squares" [] ~10, Neither, Space;
}

/// The squares that count: not those that enemy pawns guard, nor those of the king and of
/// pawns that are blocked or still at home.
#[inline(always)]
pub fn area(position: &Position, us: Color, attacks: &Attacks) -> Bitboard {
    let stuck = forward(!us, position.occupied()) | ranks(us, 1, 1);
    !(position.pieces(us, Role::Pawn) & stuck
        | position.pieces(us, Role::King)
        | attacks.of(!us).by(Role::Pawn))
}

/// What a piece attacks. It sees through friends that move along the same lines, and a
/// pinned one keeps to the line of the pin.
#[inline(always)]
pub fn reach(position: &Position, us: Color, role: Role, square: Square) -> Bitboard {
    let transparent = match role {
        Role::Bishop => position.pieces(us, Role::Queen),
        Role::Rook => position.straight_sliders() & position.side(us),
        _ => Bitboard::EMPTY,
    };
    let reach = piece_attacks(role, square, position.occupied() ^ transparent);
    if position.pinned().contains(square) {
        return reach & attacks::ray(position.king(us), square);
    }
    reach
}

#[inline(always)]
pub fn piece(us: Color, role: Role, square: Square, moves: Bitboard, sink: &mut impl Sink) {
    let count = moves.count();
    let term = match role {
        Role::Knight => KNIGHT.at([count]),
        Role::Bishop => BISHOP.at([count]),
        Role::Rook => ROOK.at([count]),
        _ => QUEEN.at([count]),
    };
    sink.one(us, term, square);
    let advanced = (moves & ranks(us, 4, 7)).count() as i32;
    sink.count(us, FORWARD.at([piece_index(role)]), advanced, square.into());
}

#[inline(always)]
pub fn restraint(position: &Position, us: Color, attacks: &Attacks, sink: &mut impl Sink) {
    let (ours, theirs) = (attacks.of(us), attacks.of(!us));
    let steps = ours.by(Role::King) & !position.side(us) & !theirs.all;
    sink.one(us, KING.at([steps.count()]), position.king(us));

    let pushes = forward(us, position.pieces(us, Role::Pawn)) & !position.occupied();
    let safe_pushes = (pushes & (ours.all | !theirs.all)).count() as i32;
    sink.count(us, PAWN_PUSHES.term(), safe_pushes, Bitboard::EMPTY);

    let secure = theirs.by(Role::Pawn) | theirs.twice & !ours.twice;
    let contested = (ours.all & theirs.all & !secure).count() as i32;
    sink.count(us, RESTRICTED.term(), contested, Bitboard::EMPTY);
    let held = ours.all & !theirs.all | ours.twice & !theirs.twice & !theirs.by(Role::Pawn);
    sink.count(us, OUTNUMBERED.term(), (held & ranks(us, 4, 7)).count() as i32, Bitboard::EMPTY);
}
