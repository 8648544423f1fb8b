//! Center control: material on the center, attacking it, and the space behind it.

use shakmaty::{Bitboard, Color, Role};

use crate::board::Position;
use crate::board::geometry::{ahead, beside, files_of, ranks};
use crate::eval::attacks::Attacks;
use crate::eval::sink::Sink;
use crate::eval::term::{cases, terms, up_to};

terms! { CenterControl from super::File::center.start();
    OCCUPIED: "center-occupation" [cases(&["pawn", "piece"])] ~30, Neither, Center;
    ATTACKED: "center-attack" [cases(&["pawn", "piece"])] ~15, Neither, Center;
    UNCONTESTED: "center-uncontested" [] ~15, Neither, Center;
    /// For each safe square behind the central pawns, by the number of pieces that need room.
    SPACE: "space" [up_to(7)] ~8, Neither, Space;
}

#[inline(always)]
pub fn control(position: &Position, us: Color, attacks: &Attacks, sink: &mut impl Sink) {
    let (ours, theirs, center) = (attacks.of(us), attacks.of(!us), Bitboard::CENTER);
    let pawns = position.pieces(us, Role::Pawn);
    sink.each(us, OCCUPIED.at([0]), center & pawns);
    sink.each(us, OCCUPIED.at([1]), center & position.non_pawns(us));
    let by_pieces =
        ours.by(Role::Knight) | ours.by(Role::Bishop) | ours.by(Role::Rook) | ours.by(Role::Queen);
    sink.all(us, ATTACKED.at([0]), center & ours.by(Role::Pawn));
    sink.all(us, ATTACKED.at([1]), center & by_pieces);
    sink.all(us, UNCONTESTED.term(), center & ours.all & !theirs.all);

    let camp = beside(files_of(center)) & ranks(us, 1, 4);
    let room = (camp & ahead(!us, pawns) & !pawns & !theirs.all).count() as i32;
    sink.count(us, SPACE.at([position.non_pawns(us).count().min(7)]), room, Bitboard::EMPTY);
}
