//! Piece placement: the posts, files and diagonals that the pawns make good or bad.

use shakmaty::{Bitboard, Color, File, Role, Square};

use crate::board::Position;
use crate::board::geometry::{ahead, beside, files_of, forward, ranks, shade_of};
use crate::board::sliders::bishop_rays;
use crate::eval::attacks::Attacks;
use crate::eval::sink::Sink;
use crate::eval::term::{MINORS, cases, piece_index, terms, up_to};

terms! { Placement from super::File::placement.start();
    OUTPOST: "outpost" [MINORS, cases(&["unsupported", "supported"])] ~35, Asset, Outpost, "outpost";
    OUTPOST_IN_REACH: "outpost-in-reach" [MINORS] ~20, Asset, Space, "outpost within a {0}'s reach";
    BEHIND_PAWN: "minor-behind-pawn" [MINORS] ~15, Neither, Placement;
    /// By the side's own pawns on the bishop's colour.
    BAD_BISHOP: "bad-bishop" [up_to(8).falling()] ~30, Neither, BishopColour;
    FIXED_PAWNS: "bad-bishop-blocked-pawns" [] ~15, Flaw, BishopColour;
    BISHOP_BITES: "bishop-against-pawns" [] ~10, Neither, Placement;
    LONG_DIAGONAL: "long-diagonal" [] ~25, Asset, Placement, "bishop on the long diagonal";
    /// By the number of pawns that block each other head to head.
    CLOSED_KNIGHT: "knight-in-closed-position" [up_to(5)] ~20, Neither, Placement;
    ROOK_FILE: "rook-file" [cases(&["an open", "a half-open", "a blocked"])] ~40,
        ByCase(&[Asset, Asset, Flaw]), RookFile, "rook on {0} file";
    DOUBLED_ROOKS: "doubled-rooks" [] ~20, Asset, RookFile, "doubled rooks";
    SHUT_IN_ROOK: "rook-shut-in" [] ~40, Flaw, Placement, "rook shut in by its king";
}

#[inline(always)]
pub fn piece(
    position: &Position,
    us: Color,
    role: Role,
    square: Square,
    reach: Bitboard,
    sink: &mut impl Sink,
) {
    let (ours, theirs) = (position.pieces(us, Role::Pawn), position.pieces(!us, Role::Pawn));
    let blocked = ours & forward(!us, position.occupied());
    match role {
        Role::Knight => {
            let rams = (forward(us, ours) & theirs).count();
            sink.one(us, CLOSED_KNIGHT.at([rams.min(5)]), square);
        }
        Role::Bishop => {
            let shade = shade_of(square);
            sink.one(us, BAD_BISHOP.at([(ours & shade).count().min(8)]), square);
            sink.count(us, FIXED_PAWNS.term(), (blocked & shade).count() as i32, square.into());
            let targets = bishop_rays(square) & theirs;
            sink.count(us, BISHOP_BITES.term(), targets.count() as i32, square.into());
            sink.when((reach & Bitboard::CENTER).more_than_one(), us, LONG_DIAGONAL.term(), square);
        }
        Role::Rook => {
            let file = Bitboard::from_file(square.file());
            let no_own_pawn = file.is_disjoint(ours);
            sink.when(
                no_own_pawn,
                us,
                ROOK_FILE.at([usize::from(file.intersects(theirs))]),
                square,
            );
            sink.when(file.intersects(blocked), us, ROOK_FILE.at([2]), square);
            let is_doubled = (reach & file).intersects(position.pieces(us, Role::Rook));
            sink.when(is_doubled, us, DOUBLED_ROOKS.term(), square);
            let king = position.king(us);
            let is_outside = (king.file() < File::E) == (square.file() < king.file());
            let is_shut_in = is_outside
                & (king.rank() == square.rank())
                & !no_own_pawn
                & !position.castling().contains(square);
            sink.when(is_shut_in, us, SHUT_IN_ROOK.term(), square);
        }
        _ => {}
    }
}

/// Minor pieces on squares that the pawns make good.
#[inline(always)]
pub fn posts(position: &Position, us: Color, attacks: &Attacks, sink: &mut impl Sink) {
    let challengeable = beside(ahead(!us, position.pieces(!us, Role::Pawn)));
    let holes = ranks(us, 3, 5) & !challengeable & !files_of(Bitboard::CORNERS);
    let supported = attacks.of(us).by(Role::Pawn);
    for role in [Role::Knight, Role::Bishop] {
        let (minors, minor) = (position.pieces(us, role), piece_index(role));
        sink.each(us, OUTPOST.at([minor, 0]), minors & holes & !supported);
        sink.each(us, OUTPOST.at([minor, 1]), minors & holes & supported);
        let in_reach = attacks.of(us).by(role) & holes & supported & !position.side(us);
        sink.all(us, OUTPOST_IN_REACH.at([minor]), in_reach);
        sink.each(us, BEHIND_PAWN.at([minor]), minors & forward(!us, position.role(Role::Pawn)));
    }
}
