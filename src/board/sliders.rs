//! What bishops, rooks and queens attack, by hyperbola quintessence.
//!
//! It takes more instructions than shakmaty's magic bitboards. But their 700 KiB push the histories
//! and the weights out of the cache, and the search is 1 to 2% faster with these 2.5 KiB (Zen 3).

use shakmaty::{Bitboard, Square};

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
