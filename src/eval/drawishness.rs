//! Drawishness: the share of a lead that an ending's material lets the stronger side keep.

use shakmaty::{Bitboard, Color, Role};

use super::features::{has_opposite_bishops, material_lead, non_pawn_material};
use crate::board::Position;

/// The winnability of material that is not drawish at all.
pub const FULLY_WINNABLE: i32 = 16;
/// With a higher phase than this, no material is drawish.
const ENDING_PHASE: i32 = 12;

/// How winnable an ending is for the side with more material, in sixteenths.
#[inline(always)]
pub fn winnability(position: &Position, phase: i32) -> i32 {
    if phase > ENDING_PHASE {
        return FULLY_WINNABLE;
    }
    let pawn_count = |side: Color| position.pieces(side, Role::Pawn).count() as i32;
    let (white, black) =
        (non_pawn_material(position, Color::White), non_pawn_material(position, Color::Black));
    let lead = material_lead(position);
    // With level material the side with more pawns is the one that can still win.
    let strong =
        Color::from_white((lead, pawn_count(Color::White)) > (0, pawn_count(Color::Black)));
    let (ours, theirs) = strong.fold_wb((white, black), (black, white));
    let (pawns, their_pawns) = (pawn_count(strong), pawn_count(!strong));

    if pawns == 0 {
        let only_knights = position.non_pawns(strong) == position.pieces(strong, Role::Knight);
        let cannot_force_mate = ours <= 3 || (only_knights && ours == 6 && lead != 0);
        return match their_pawns {
            0 | 1 if cannot_force_mate => 1,
            0 if ours == 5 && has_stranded_knight(position, !strong) => 5,
            0 if ours - theirs <= 3 && lead != 0 => 3,
            _ if ours - theirs <= 3 => 8,
            _ => FULLY_WINNABLE,
        };
    }
    if ours != theirs {
        return FULLY_WINNABLE;
    }
    let opposite_bishops = has_opposite_bishops(position);
    let all_pawns = position.role(Role::Pawn);
    let one_wing = all_pawns.is_subset(Bitboard::WEST) || all_pawns.is_subset(Bitboard::EAST);
    let sixteenths = match ours {
        0 => FULLY_WINNABLE,
        3 if opposite_bishops => 4 + 2 * lead.abs(),
        _ if lead.abs() > 1 => FULLY_WINNABLE,
        _ => 10 + pawns - 3 * i32::from(one_wing) - 2 * i32::from(opposite_bishops),
    };
    sixteenths.min(FULLY_WINNABLE)
}

/// A knight on the rim and far from its king, where a rook can often trap it.
fn has_stranded_knight(position: &Position, side: Color) -> bool {
    let rim = Bitboard::BACKRANKS | Bitboard::BACKRANKS.flip_diagonal();
    let mut knights = (position.pieces(side, Role::Knight) & rim).into_iter();
    knights.any(|knight| knight.distance(position.king(side)) > 2)
}
