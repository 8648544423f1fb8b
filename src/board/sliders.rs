//! What bishops, rooks and queens attack, by hyperbola quintessence.
//!
//! It takes more instructions than shakmaty's magic bitboards. But their 700 KiB push the histories
//! and the weights out of the cache, and the search is 1 to 2% faster with these 2.5 KiB (Zen 3).

use shakmaty::{Bitboard, File, Square};
use wide::u64x4;

/// The lines through a square, without the square itself.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Lines {
    diagonal: u64,
    antidiagonal: u64,
    file: u64,
    /// The square, on a board that is turned upside down.
    flipped: u64,
}

static LINES: [Lines; 64] = {
    let mut all = [Lines { diagonal: 0, antidiagonal: 0, file: 0, flipped: 0 }; 64];
    let mut pair = 0;
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        let (lines, bit) = (&mut all[from as usize], 1_u64 << to);
        match (to % 8 - from % 8, to / 8 - from / 8) {
            (0, 0) => lines.flipped = bit.swap_bytes(),
            (0, _) => lines.file |= bit,
            (files, ranks) if files == ranks => lines.diagonal |= bit,
            (files, ranks) if files == -ranks => lines.antidiagonal |= bit,
            _ => {}
        }
        pair += 1;
    }
    all
};

/// What a rook attacks along a rank, by the men on the six inner files and by its own file.
static ALONG_RANK: [[u8; 8]; 64] = {
    let mut all = [[0; 8]; 64];
    let mut index = 0;
    while index < 64 * 8 {
        let (rook, occupied) = (1_u8 << (index % 8), (index / 8 * 2) as u8);
        let others = occupied & !rook;
        let westwards = others.reverse_bits().wrapping_sub(rook.reverse_bits()).reverse_bits();
        all[index / 8][index % 8] = others.wrapping_sub(rook) ^ westwards;
        index += 1;
    }
    all
};

/// Subtracting the slider borrows up to the first man above it. The flipped board does the same
/// for those below, on any line with one square to a rank.
#[inline(always)]
fn along(line: u64, from: Square, occupied: Bitboard) -> Bitboard {
    let others = occupied.0 & line;
    let up = others.wrapping_sub(Bitboard::from(from).0);
    let down = others.swap_bytes().wrapping_sub(LINES[from.to_usize()].flipped).swap_bytes();
    Bitboard((up ^ down) & line)
}

#[inline(always)]
pub fn bishop_attacks(from: Square, occupied: Bitboard) -> Bitboard {
    let lines = &LINES[from.to_usize()];
    along(lines.diagonal, from, occupied) | along(lines.antidiagonal, from, occupied)
}

#[inline(always)]
pub fn rook_attacks(from: Square, occupied: Bitboard) -> Bitboard {
    let shift = 8 * from.rank().to_u32();
    let inner = (occupied.0 >> shift >> 1) as usize % 64;
    let rank = u64::from(ALONG_RANK[inner][from.file().to_usize()]) << shift;
    along(LINES[from.to_usize()].file, from, occupied) | Bitboard(rank)
}

/// What rooks on all of `straight` attack, and what bishops on all of `diagonal` do. It is a
/// Kogge-Stone fill, four directions to a vector, and takes as long for many men as for one.
#[inline(always)]
pub fn slide(straight: Bitboard, diagonal: Bitboard, occupied: Bitboard) -> (Bitboard, Bitboard) {
    const STEPS: u64x4 = u64x4::from_array([8, 1, 9, 7]);
    const NOT_A: u64 = !Bitboard::from_file(File::A).0;
    const NOT_H: u64 = !Bitboard::from_file(File::H).0;
    let sources = u64x4::from_array([straight.0, straight.0, diagonal.0, diagonal.0]);
    let empty = u64x4::splat(!occupied.0);
    let up =
        fill(sources, empty, [!0, NOT_A, NOT_A, NOT_H], |set, double| set << (STEPS << double));
    let down =
        fill(sources, empty, [!0, NOT_H, NOT_H, NOT_A], |set, double| set >> (STEPS << double));
    let [files, ranks, diagonals, antidiagonals] = (up | down).to_array();
    (Bitboard(files | ranks), Bitboard(diagonals | antidiagonals))
}

/// `shift` moves each lane one, two or four steps its way. `inside` leaves out the file that a
/// step off the board would wrap around to.
#[inline(always)]
fn fill(
    mut reached: u64x4,
    empty: u64x4,
    inside: [u64; 4],
    shift: impl Fn(u64x4, u32) -> u64x4,
) -> u64x4 {
    let mut open = empty & u64x4::from_array(inside);
    for doublings in 0..3 {
        reached |= open & shift(reached, doublings);
        open &= shift(open, doublings);
    }
    shift(reached, 0) & u64x4::from_array(inside)
}

/// What a bishop attacks on an empty board.
#[inline(always)]
pub fn bishop_rays(from: Square) -> Bitboard {
    Bitboard(LINES[from.to_usize()].diagonal | LINES[from.to_usize()].antidiagonal)
}

/// What a rook attacks on an empty board.
#[inline(always)]
pub fn rook_rays(from: Square) -> Bitboard {
    Bitboard(LINES[from.to_usize()].file) | Bitboard::from_rank(from.rank()).without(from)
}

#[cfg(test)]
mod tests {
    use shakmaty::attacks;

    use super::*;

    #[test]
    fn a_fill_reaches_what_the_sliders_do_one_by_one() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut some =
            |thinning| Bitboard((0..thinning).fold(u64::MAX, |men, _| men & rng.u64(..)));
        for round in 0..2000 {
            let (rooks, bishops, men) = (some(4), some(4), some(1 + round % 4));
            let all = |sliders: Bitboard, attacks: fn(Square, Bitboard) -> Bitboard| {
                sliders.into_iter().fold(Bitboard::EMPTY, |all, from| all | attacks(from, men))
            };
            let expected = (all(rooks, rook_attacks), all(bishops, bishop_attacks));
            assert_eq!(slide(rooks, bishops, men), expected);
        }
    }

    #[test]
    fn sliders_attack_what_shakmaty_says() {
        let mut rng = fastrand::Rng::with_seed(1);
        for from in Square::ALL {
            assert_eq!(bishop_rays(from), attacks::bishop_attacks(from, Bitboard::EMPTY));
            assert_eq!(rook_rays(from), attacks::rook_attacks(from, Bitboard::EMPTY));
            for thinning in (0..400).map(|round| round % 4) {
                let men = Bitboard((0..=thinning).fold(u64::MAX, |men, _| men & rng.u64(..)));
                assert_eq!(bishop_attacks(from, men), attacks::bishop_attacks(from, men));
                assert_eq!(rook_attacks(from, men), attacks::rook_attacks(from, men));
            }
        }
    }
}
