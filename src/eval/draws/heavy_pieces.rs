//! Draws against a queen or a rook.

use shakmaty::Color::{Black, White};
use shakmaty::Role::{Bishop, Knight, Pawn, Queen, Rook};
use shakmaty::Square::{A1, A2, A6, A7, A8, B1, B2, B3, B8, C1, C2, C3, D1, D2, E2, G6, G7, H7};
use shakmaty::attacks::pawn_attacks;
use shakmaty::{Bitboard, File, Rank, Square};

use super::Rule;
use crate::board::geometry::{ahead, beside, shade_of};

/// Stalemate tricks keep White's king from gaining a move, so it must be near already.
pub const QUEEN_AGAINST_PAWN: Rule = Rule {
    name: "queen against a rook's or bishop's pawn",
    material: &[("Q", "P")],
    holds: |view| {
        let (pawn, king) = (view.black.the(Pawn), view.black.king);
        let queening = Square::from_coords(pawn.file(), Rank::First);
        let is_far = |square: Square, steps: u32| view.white_steps_to(square) > steps;
        // How near White's king must be depends on the side of the pawn that Black's has reached.
        let is_held = match (pawn, king) {
            (A2, A1) => is_far(B3, 2) && is_far(C2, 2),
            (A2, B1 | B2) => is_far(B3, 1) && is_far(C2, 1),
            (C2, A1 | B1 | B2) => is_far(B3, 0) && is_far(D2, 0),
            (C2, C1 | D1 | D2 | C3) => is_far(B3, 1) && is_far(E2, 1),
            _ => false,
        };
        is_held && view.white.the(Queen) != queening
    },
    winnability: 0,
};

/// The pawn guards the rook, which keeps White's king out, and Black's king guards the pawn.
pub const ROOK_AND_PAWN_AGAINST_QUEEN: Rule = Rule {
    name: "rook and pawn fortress",
    material: &[("Q", "RP")],
    holds: |view| {
        let (pawn, rook, king) = (view.black.the(Pawn), view.black.the(Rook), view.black.king);
        // Behind any other pawn the queen has room to drive the king away.
        let is_sound =
            pawn.file() == File::B || pawn.file() != File::A && pawn.rank() == Rank::Seventh;
        is_sound
            && pawn_attacks(Black, pawn).contains(rook)
            && king.distance(pawn) == 1
            && king.rank() >= pawn.rank()
            && view.white.king.rank() < rook.rank()
    },
    winnability: 0,
};

/// Black only loses near a corner of the bishop's colour.
pub const ROOK_AGAINST_BISHOP: Rule = Rule {
    name: "rook against bishop",
    material: &[("R", "B")],
    holds: |view| {
        let mut corners = (Bitboard::CORNERS & shade_of(view.black.the(Bishop))).into_iter();
        !corners
            .any(|corner| view.black.king.distance(corner) <= 1 && view.white_steps_to(corner) <= 3)
    },
    winnability: 1,
};

/// The knight holds beside its king, except in a corner.
pub const ROOK_AGAINST_KNIGHT: Rule = Rule {
    name: "rook against knight",
    material: &[("R", "N")],
    holds: |view| {
        let (king, knight) = (view.black.king, view.black.the(Knight));
        let is_cornered = |corner: Square| king.distance(corner).max(knight.distance(corner)) <= 1;
        king.distance(knight) <= 2 && !Bitboard::CORNERS.into_iter().any(is_cornered)
    },
    winnability: 1,
};

/// White's king comes too late, so the rook must be given up for the pawn.
pub const ROOK_AGAINST_PAWN: Rule = Rule {
    name: "rook against pawn",
    material: &[("R", "P")],
    holds: |view| {
        let (pawn, king) = (view.black.the(Pawn), view.black.king);
        let queening = Square::from_coords(pawn.file(), Rank::First);
        let is_in_the_way = ahead(Black, pawn.into()).contains(king);
        let moves_needed = pawn.distance(queening)
            + view.black_steps_to(queening).saturating_sub(1)
            + u32::from(is_in_the_way)
            + u32::from(pawn.file() == File::A);
        pawn.rank() <= Rank::Fourth
            && king.rank() <= Rank::Fourth
            && king.distance(pawn) == 1
            && view.white_steps_to(queening) > moves_needed
    },
    winnability: 0,
};

pub const EQUAL_PIECES: Rule = Rule {
    name: "equal pieces and no pawns",
    material: &[("Q", "Q"), ("R", "R")],
    holds: |_| true,
    winnability: 0,
};

/// Against a rook's or knight's pawn, king and rook need only wait on the back rank.
pub const BACK_RANK_DEFENCE: Rule = Rule {
    name: "back-rank defence",
    material: &[("RP", "R")],
    holds: |view| {
        view.white.the(Pawn).file() <= File::B
            && [A8, B8].contains(&view.black.king)
            && view.black.the(Rook).rank() == Rank::Eighth
    },
    winnability: 0,
};

/// Black's king stands in front of the pawn. Its rook keeps White's king off the sixth rank, and
/// checks from behind once the pawn has gone there.
pub const PHILIDOR: Rule = Rule {
    name: "Philidor's defence",
    material: &[("RP", "R")],
    holds: |view| {
        let (pawn, king, rook) = (view.white.the(Pawn), view.black.king, view.black.the(Rook));
        let path = ahead(White, pawn.into());
        let is_kept_out = view.white.king.rank() <= Rank::Fifth;
        let is_behind = rook.rank() <= Rank::Third;
        match pawn.rank() {
            Rank::Seventh => false,
            Rank::Sixth => {
                let can_check = is_behind && view.turn == Black;
                path.contains(king)
                    && (can_check || is_kept_out && (is_behind || view.turn == Black))
            }
            _ => {
                let is_in_front = path.contains(king)
                    || beside(path).contains(king) && rook.rank() == Rank::Sixth;
                is_in_front && is_kept_out
            }
        }
    },
    winnability: 1,
};

/// Black's king waits on the short side of the pawn. Its rook stands behind the pawn, or has room
/// to check from the long side.
pub const SHORT_SIDE: Rule = Rule {
    name: "short-side defence",
    material: &[("RP", "R")],
    holds: |view| {
        let (pawn, king, rook) = (view.white.the(Pawn), view.black.king, view.black.the(Rook));
        let is_on_short_side = king.file() <= pawn.file()
            && king.file().distance(pawn.file()) <= 2
            && king.rank() >= Rank::Sixth.max(pawn.rank());
        let is_behind = rook.file() == pawn.file() && rook.rank() < pawn.rank();
        let checking_distance = rook.file().to_u32().saturating_sub(pawn.file().to_u32());
        is_on_short_side
            && match pawn.rank() {
                Rank::Seventh => false,
                Rank::Sixth => checking_distance >= 4,
                _ => checking_distance >= 4 || is_behind || rook.rank() <= Rank::Second,
            }
    },
    winnability: 1,
};

/// Between one set defence and the next, a king that is not cut off from the pawn mostly holds.
pub const KING_NOT_CUT_OFF: Rule = Rule {
    name: "defending king is not cut off",
    material: &[("RP", "R")],
    holds: |view| {
        let (pawn, king) = (view.white.the(Pawn), view.black.king);
        pawn.rank() <= Rank::Sixth
            && king.rank() >= pawn.rank()
            && king.file().distance(pawn.file()) <= 1 + u32::from(king.file() < pawn.file())
    },
    winnability: 6,
};

/// White's rook is stuck in front of its rook's pawn, and White's king has no shelter from checks.
/// Black's king stays where it cannot be checked or skewered.
pub const VANCURA: Rule = Rule {
    name: "Vančura's defence",
    material: &[("RP", "R")],
    holds: |view| {
        let (pawn, rook) = (view.white.the(Pawn), view.black.the(Rook));
        let is_posted = match (pawn, view.black.king) {
            (A7, G7 | H7) => rook.rank() <= Rank::Fifth,
            (A6, G7 | H7 | G6) => rook.rank() == Rank::Sixth || rook.file() == File::F,
            _ => false,
        };
        is_posted && ahead(White, pawn.into()).contains(view.white.the(Rook))
    },
    winnability: 1,
};
