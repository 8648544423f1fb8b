//! The square of each piece: alone, in relation to each king, and in relation to each pawn.
//!
//! These are the large tables. Each term depends on two men only, so the search can add them up
//! in advance (`pair_sums.rs`).

use std::ops::Range;

use shakmaty::{Color, File, Role, Square};

use crate::board::geometry::relative_rank;
use crate::board::{Position, role_index};
use crate::eval::sink::{ROW, Sink};
use crate::eval::term::{
    Axis, FILES, MEN, OWNER, PAWN_RANKS, PIECES, RANKS, ROLES, Term, cases, piece_index, steps,
    terms, up_to,
};

/// How many ranks a piece stands behind or ahead of a king, as the piece's owner sees it.
const RANK_GAP: Axis = steps(&[
    "back7", "back6", "back5", "back4", "back3", "back2", "back1", "level", "ahead1", "ahead2",
    "ahead3", "ahead4", "ahead5", "ahead6", "ahead7",
]);
/// Every role but the pawn.
const PIECES_AND_KING: Axis = cases(ROLES.labels.split_at(1).1);
/// How far a king has come from its back rank.
const KING_RANK: Axis = steps(&["1st", "2nd", "3rd-4th", "beyond"]);
const QUEENSIDE: Axis = steps(FILES.labels.split_at(4).0);

terms! { Placement from super::File::squares.start();
    /// The board is mirrored so that the side's own king stands on the e- to h-files.
    SQUARE: "square" [ROLES, RANKS, FILES] ~25, Neither, Placement;
    /// By the gap in ranks and in files.
    FROM_OWN_KING: "from-own-king" [MEN, RANK_GAP, up_to(7)] ~10, Neither, Placement;
    FROM_ENEMY_KING: "from-enemy-king" [MEN, RANK_GAP, up_to(7)] ~12, Neither, Placement;
    /// By a king's region and the piece's square, mirrored so that the king is on the queenside.
    WITH_KING: "with-king" [PIECES, OWNER, KING_RANK, QUEENSIDE, RANKS, FILES] ~8, Neither, Placement;
    /// By the piece's square and a pawn's, mirrored so that the piece is on the queenside.
    WITH_PAWN: "with-pawn"
        [PIECES_AND_KING, OWNER, RANKS.unordered(), QUEENSIDE.unordered(), PAWN_RANKS.unordered(), FILES.unordered()]
        ~2, Neither, Placement;
}

/// From this term on, weights have no leanings: the tables are too large to learn or add them.
pub const FIRST_PLAIN: Term = SQUARE.terms().start;
/// The terms of a piece's square with a pawn's.
pub const PAWN_PAIRS: Range<Term> = WITH_PAWN.terms();

/// A square's rank and file with `side` at the bottom, perhaps with the wings swapped.
#[inline(always)]
fn seen_by(side: Color, mirrored: bool, square: Square) -> (usize, usize) {
    (relative_rank(side, square), square.file().to_usize() ^ if mirrored { 7 } else { 0 })
}

/// A man of ours and one of the kings.
#[inline(always)]
pub fn with_king(
    (us, role, square): (Color, Role, Square),
    (owner, king): (Color, Square),
    sink: &mut impl Sink,
) {
    let is_kingside = king.file() >= File::E;
    let (rank, file) = seen_by(us, is_kingside, square);
    let (king_rank, king_file) = seen_by(us, is_kingside, king);
    if owner == us {
        sink.one(us, SQUARE.at([role_index(role), rank, file ^ 7]), square);
    }
    if role == Role::King {
        return;
    }
    let gaps = if owner == us { FROM_OWN_KING } else { FROM_ENEMY_KING };
    let gap = [role_index(role), 7 + rank - king_rank, file.abs_diff(king_file)];
    sink.one(us, gaps.at(gap), square);
    if role != Role::Pawn {
        let region = [0, 1, 2, 2, 3, 3, 3, 3][relative_rank(owner, king)];
        let whose = usize::from(owner != us);
        let place = [piece_index(role), whose, region, king_file, rank, file];
        sink.one(us, WITH_KING.at(place), square);
    }
}

/// A piece or the king of ours, and one of the pawns.
#[inline(always)]
pub fn with_pawn(
    (us, role, square): (Color, Role, Square),
    pawn: (Color, Square),
    sink: &mut impl Sink,
) {
    let (first, mirror) = pawn_row(us, role, square);
    sink.one(us, first + (pawn_offset(us, pawn) ^ mirror), square);
}

/// The first of a piece's terms with the pawns, and what mirrors a pawn's offset from there.
#[inline(always)]
fn pawn_row(us: Color, role: Role, square: Square) -> (Term, usize) {
    let is_kingside = square.file() >= File::E;
    let (rank, file) = seen_by(us, is_kingside, square);
    (WITH_PAWN.at([piece_index(role), 0, rank, file, 0, 0]), if is_kingside { 7 } else { 0 })
}

#[inline(always)]
fn pawn_offset(us: Color, (owner, pawn): (Color, Square)) -> usize {
    let (rank, file) = seen_by(us, false, pawn);
    WITH_PAWN.at([0, usize::from(owner != us), 0, 0, rank - 1, file]) - PAWN_PAIRS.start
}

/// A number that a term of [`PAWN_PAIRS`] shares with those in which the same two men stand in
/// the same relation elsewhere on the board.
pub fn pattern(term: Term) -> usize {
    let [role, owner, rank, file, pawn_rank, pawn_file] = WITH_PAWN.coordinates(term);
    ((role * 2 + owner) * 16 + 7 + rank - pawn_rank) * 16 + 7 + file - pawn_file
}

/// The pairs of a king with our pawns and with itself.
#[inline(always)]
pub fn pawns_and_king(position: &Position, us: Color, sink: &mut impl Sink) {
    let king = |side: Color| (side, position.king(side));
    with_king((us, Role::King, position.king(us)), king(us), sink);
    for pawn in position.pieces(us, Role::Pawn) {
        with_king((us, Role::Pawn, pawn), king(us), sink);
        with_king((us, Role::Pawn, pawn), king(!us), sink);
    }
}

/// All other pairs: our pieces with the kings and the pawns, and our king with the pawns.
#[inline(always)]
pub fn pairs(position: &Position, us: Color, sink: &mut impl Sink) {
    let pieces = position.side(us) & !position.role(Role::Pawn);
    let role_at = |square: Square| position.role_at(square).unwrap_or(Role::King);
    for square in position.non_pawns(us) {
        with_king((us, role_at(square), square), (us, position.king(us)), sink);
        with_king((us, role_at(square), square), (!us, position.king(!us)), sink);
    }
    let owner = |pawn: Square| Color::from_white(position.side(Color::White).contains(pawn));
    // Only a game at odds has more pawns than one row holds.
    let mut pawns = position.role(Role::Pawn).into_iter();
    while let length @ 1.. = pawns.len().min(ROW) {
        let mut offsets = [0; ROW];
        for (offset, pawn) in offsets.iter_mut().zip(&mut pawns) {
            *offset = pawn_offset(us, (owner(pawn), pawn)) as u16;
        }
        for square in pieces {
            let (first, mirror) = pawn_row(us, role_at(square), square);
            let terms = offsets.map(|offset| first as u16 + (offset ^ mirror as u16));
            sink.row(us, terms, length, square);
        }
    }
}
