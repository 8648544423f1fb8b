//! Sets of squares, and squares as each side sees them.

use shakmaty::{Bitboard, Color, File, Rank, Role, Square, attacks};

use super::sliders::{bishop_attacks, rook_attacks};

const FILE_A: u64 = Bitboard::from_file(File::A).0;
const FILE_H: u64 = Bitboard::from_file(File::H).0;

/// The squares moved one rank towards `side`'s opponent.
#[inline(always)]
pub fn forward(side: Color, squares: Bitboard) -> Bitboard {
    Bitboard(side.fold_wb(squares.0 << 8, squares.0 >> 8))
}

/// The squares moved one file towards the a-file.
#[inline(always)]
pub fn west(squares: Bitboard) -> Bitboard {
    Bitboard((squares.0 & !FILE_A) >> 1)
}

/// The squares moved one file towards the h-file.
#[inline(always)]
pub fn east(squares: Bitboard) -> Bitboard {
    Bitboard((squares.0 & !FILE_H) << 1)
}

/// The neighbours of the squares on the same rank.
#[inline(always)]
pub fn beside(squares: Bitboard) -> Bitboard {
    west(squares) | east(squares)
}

/// The squares that kings on the given ones attack.
#[inline(always)]
pub fn around(squares: Bitboard) -> Bitboard {
    let row = squares | beside(squares);
    beside(squares) | forward(Color::White, row) | forward(Color::Black, row)
}

/// The squares that knights on the given ones attack.
#[inline(always)]
pub fn knight_attacks(knights: Bitboard) -> Bitboard {
    let (near, far) = (beside(knights).0, (west(west(knights)) | east(east(knights))).0);
    Bitboard(near << 16 | near >> 16 | far << 8 | far >> 8)
}

/// The squares that a king can walk to over `open` ones, with the one that it starts on.
pub fn flood(start: Square, open: Bitboard) -> Bitboard {
    let mut reached = Bitboard::from(start);
    loop {
        let next = reached | around(reached) & open;
        if next == reached {
            return reached;
        }
        reached = next;
    }
}

/// The squares that pawns of `side` attack.
#[inline(always)]
pub fn pawn_attacks(side: Color, pawns: Bitboard) -> Bitboard {
    beside(forward(side, pawns))
}

/// Every square in front of the given ones, as `side` sees it.
#[inline(always)]
pub fn ahead(side: Color, squares: Bitboard) -> Bitboard {
    let mut span = forward(side, squares).0;
    for shift in [8, 16, 32] {
        span |= side.fold_wb(span << shift, span >> shift);
    }
    Bitboard(span)
}

/// The whole files that the squares stand on.
#[inline(always)]
pub fn files_of(squares: Bitboard) -> Bitboard {
    squares | ahead(Color::White, squares) | ahead(Color::Black, squares)
}

/// The ranks `first..=last`, counted from 0 at `side`'s back rank.
#[inline(always)]
pub fn ranks(side: Color, first: u32, last: u32) -> Bitboard {
    let band = Bitboard((u64::MAX << (8 * first)) & (u64::MAX >> (8 * (7 - last))));
    side.fold_wb(band, band.flip_vertical())
}

/// The rank of a square, counted from 0 at `side`'s back rank.
#[inline(always)]
pub fn relative_rank(side: Color, square: Square) -> usize {
    square.rank().to_usize() ^ side.fold_wb(0, 7)
}

/// How many files lie between a file and the nearer edge: 0 to 3.
#[inline(always)]
pub fn edge_distance(file: File) -> usize {
    file.to_usize().min(7 - file.to_usize())
}

/// How many ranks lie between a rank and the nearer edge: 0 to 3.
pub fn rank_edge_distance(rank: Rank) -> usize {
    edge_distance(rank.flip_diagonal())
}

/// The square `offset` places on in the order a1, b1, .. h8, wrapping at the ends.
#[inline(always)]
pub fn step(square: Square, offset: i32) -> Square {
    Square::new(square.to_u32().wrapping_add_signed(offset) & 63)
}

/// The squares of the same colour as the given one.
#[inline(always)]
pub fn shade_of(square: Square) -> Bitboard {
    if square.is_light() { Bitboard::LIGHT_SQUARES } else { Bitboard::DARK_SQUARES }
}

/// The squares that a piece attacks. Pawns depend on their colour, and attack nothing here.
#[inline(always)]
pub fn piece_attacks(role: Role, from: Square, occupied: Bitboard) -> Bitboard {
    match role {
        Role::Pawn => Bitboard::EMPTY,
        Role::Knight => attacks::knight_attacks(from),
        Role::Bishop => bishop_attacks(from, occupied),
        Role::Rook => rook_attacks(from, occupied),
        Role::Queen => bishop_attacks(from, occupied) | rook_attacks(from, occupied),
        Role::King => attacks::king_attacks(from),
    }
}
