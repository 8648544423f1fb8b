//! How much the middlegame and the endgame weights count in a position.
//!
//! Both factors come from the pieces alone, never from a weight, so the evaluation stays linear.

use shakmaty::{Bitboard, Color, File, Role};

use super::Pair;
use super::features::officer_points;
use crate::board::Position;
use crate::board::geometry::{ranks, shade_of};

const FULL_PHASE: i32 = 24;
const FULL_SCALE: i32 = 16;

/// The game phase, and the share of the score that drawish material leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blend {
    phase: i32,
    scale: i32,
}

impl Blend {
    #[inline(always)]
    pub fn of(position: &Position) -> Blend {
        let count = |role: Role| position.role(role).count() as i32;
        let phase = count(Role::Knight)
            + count(Role::Bishop)
            + 2 * count(Role::Rook)
            + 4 * count(Role::Queen);
        let scale = if phase > FULL_PHASE / 2 { FULL_SCALE } else { winnability(position) };
        Blend { phase: phase.min(FULL_PHASE), scale }
    }

    /// The blended value in whole centipawns, rounded towards zero.
    #[inline(always)]
    pub fn apply(self, pair: Pair) -> i32 {
        let sum = i64::from(pair.middlegame()) * i64::from(self.phase)
            + i64::from(pair.endgame()) * i64::from(FULL_PHASE - self.phase);
        (sum * i64::from(self.scale) / i64::from(FULL_PHASE * FULL_SCALE)) as i32
    }

    /// The factors of the middlegame and the endgame weights.
    pub fn factors(self) -> [f64; 2] {
        [self.phase, FULL_PHASE - self.phase]
            .map(|share| f64::from(share * self.scale) / f64::from(FULL_PHASE * FULL_SCALE))
    }

    /// The part of the score that drawish material leaves: 1 in most positions.
    pub fn scale(self) -> f64 {
        f64::from(self.scale) / f64::from(FULL_SCALE)
    }
}

/// How winnable an ending is for the side with more material, in sixteenths.
fn winnability(position: &Position) -> i32 {
    let pawn_count = |side: Color| position.pieces(side, Role::Pawn).count() as i32;
    let (white, black) =
        (officer_points(position, Color::White), officer_points(position, Color::Black));
    let lead = white + pawn_count(Color::White) - black - pawn_count(Color::Black);
    // With level material the side with more pawns is the one that can still win.
    let strong =
        Color::from_white((lead, pawn_count(Color::White)) > (0, pawn_count(Color::Black)));
    let (ours, theirs) = strong.fold_wb((white, black), (black, white));
    let (pawns, their_pawns) = (pawn_count(strong), pawn_count(!strong));

    if pawns == 0 {
        let only_knights = position.officers(strong) == position.pieces(strong, Role::Knight);
        let cannot_force_mate = ours <= 3 || (only_knights && ours == 6 && lead != 0);
        return match their_pawns {
            0 | 1 if cannot_force_mate => 1,
            0 if ours - theirs <= 3 && lead != 0 => 3,
            _ if ours - theirs <= 3 => 8,
            _ => FULL_SCALE,
        };
    }
    if lead != 0 && their_pawns == 0 && is_rook_pawn_fortress(position, strong) {
        return 1;
    }
    if ours != theirs {
        return FULL_SCALE;
    }
    let bishops = position.role(Role::Bishop);
    let opposite_bishops = position.pieces(strong, Role::Bishop).count() == 1
        && bishops.count() == 2
        && (bishops & Bitboard::LIGHT_SQUARES).count() == 1;
    let all_pawns = position.role(Role::Pawn);
    let one_wing = all_pawns.is_subset(Bitboard::WEST) || all_pawns.is_subset(Bitboard::EAST);
    let scale = match ours {
        0 => FULL_SCALE,
        3 if opposite_bishops => 4 + 2 * lead.abs(),
        _ if lead.abs() > 1 => FULL_SCALE,
        _ => 10 + pawns - 3 * i32::from(one_wing) - 2 * i32::from(opposite_bishops),
    };
    scale.min(FULL_SCALE)
}

/// Rook's pawns, with no piece that can drive the defending king out of their corner.
fn is_rook_pawn_fortress(position: &Position, strong: Color) -> bool {
    let pawns = position.pieces(strong, Role::Pawn);
    [File::A, File::H].into_iter().map(Bitboard::from_file).any(|file| {
        pawns.is_subset(file)
            && (file & ranks(strong, 7, 7)).first().is_some_and(|corner| {
                let wrong_bishops = position.role(Role::Bishop) & !shade_of(corner);
                position.officers(strong).is_subset(wrong_bishops)
                    && position.king(!strong).distance(corner) <= 1
            })
    })
}
