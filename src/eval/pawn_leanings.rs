//! The pawn leanings: what a term of the pawns gains or loses by the structure as a whole.
//!
//! A passed pawn is worth one thing with play on both wings and another in a race, and so is a
//! king's shelter. Each circumstance depends on the pawns and the kings alone, so the search
//! remembers it with them.

use std::ops::{Add, AddAssign};

use bytemuck::{Pod, Zeroable};
use shakmaty::{Bitboard, Color, Role};
use wide::i32x8;

use super::scaling::PawnInfo;
use crate::board::Position;
use crate::board::geometry::{around, files_of, pawn_attacks, ranks, relative_rank};

pub const PAWN_LANES: usize = 16;
/// The circumstances from this lane on are one side's lead in something.
const FIRST_LEAD: usize = 11;
/// A circumstance that counts in full.
pub const FULL_CIRCUMSTANCE: i32 = 8;
/// What weights files call the lanes.
pub const PAWN_LANE_NAMES: [&str; PAWN_LANES] = [
    "span",
    "open-files",
    "half-open-files",
    "levers",
    "passers",
    "race",
    "king-files",
    "advance",
    "runners",
    "king-ranks",
    "king-raids",
    "file-lead",
    "advance-lead",
    "runner-lead",
    "king-rank-lead",
    "king-raid-lead",
];

/// How far a position departs from the usual in each lane, for White.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
pub struct Circumstances([i8; PAWN_LANES]);

/// The ranks that a side's pawns have come past their third, up to three each.
#[inline(always)]
fn advance(position: &Position, side: Color) -> usize {
    let pawns = position.pieces(side, Role::Pawn);
    (3..6).map(|rank| (pawns & ranks(side, rank, 7)).count()).sum()
}

/// Three when a king touches an enemy pawn, and one less for each step that it is further away.
#[inline(always)]
fn raid(position: &Position, side: Color) -> usize {
    let (mut near, prey) =
        (Bitboard::from(position.king(side)), position.pieces(!side, Role::Pawn));
    let reaches = |_| {
        near |= around(near);
        usize::from(near.intersects(prey))
    };
    (0..3).map(reaches).sum()
}

impl Circumstances {
    #[inline(always)]
    pub fn of(position: &Position, pawn_info: PawnInfo) -> Circumstances {
        let pawns = |side: Color| position.pieces(side, Role::Pawn);
        let files = |pawns: Bitboard| (files_of(pawns).0 as u8).count_ones() as i8;
        let [white, black] = Color::ALL.map(
            #[inline(always)]
            |side| {
                let king_rank = relative_rank(side, position.king(side)).min(4);
                let runner = pawn_info.runners[side as usize].into();
                [advance(position, side), runner, king_rank, raid(position, side)].map(|n| n as i8)
            },
        );
        let [advance, runners, king_ranks, raids] = std::array::from_fn(|at| white[at] + black[at]);
        let [advance_lead, runner_lead, king_rank_lead, raid_lead] =
            std::array::from_fn(|at| white[at] - black[at]);
        let levers = |side: Color| (pawn_attacks(side, pawns(side)) & pawns(!side)).count().min(2);
        let [white_king, black_king] = Color::ALL.map(|side| position.king(side).file());
        // Each is centred near its average, and sized so that they all vary about as much.
        Circumstances([
            pawn_info.span as i8 - 7,
            6 - files(position.role(Role::Pawn)),
            2 * (pawn_info.half_open_files as i8 - 2),
            3 * (levers(Color::White) + levers(Color::Black)) as i8,
            3 * ((pawn_info.passers[0] + pawn_info.passers[1]) as i8 - 1),
            4 * pawn_info.runners[0].min(pawn_info.runners[1]) as i8,
            2 * (white_king.distance(black_king) as i8 - 1),
            advance - 4,
            2 * (runners - 1),
            king_ranks - 2,
            2 * (raids - 1),
            2 * (files(pawns(Color::White)) - files(pawns(Color::Black))),
            advance_lead,
            2 * runner_lead,
            2 * king_rank_lead,
            2 * raid_lead,
        ])
    }

    /// How much each lane of a side's weight counts for White.
    #[inline(always)]
    pub fn factors(self, side: Color) -> [i32; PAWN_LANES] {
        let for_white = PawnLeanings::of(self.0.map(i32::from));
        side.fold_wb(for_white, for_white.reversed()).lanes()
    }

    /// What a sum of White's leanings comes to here.
    #[inline(always)]
    pub fn worth(self, leanings: PawnLeanings) -> i32 {
        let [low, high] = leanings.times(self.factors(Color::White)).0;
        (low + high).reduce_add()
    }
}

/// The pawn leanings of one term in centipawns, or a sum of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Zeroable, Pod)]
#[repr(C, align(64))]
pub struct PawnLeanings([i32x8; 2]);

impl PawnLeanings {
    #[inline(always)]
    pub fn lanes(self) -> [i32; PAWN_LANES] {
        bytemuck::cast(self)
    }

    #[inline(always)]
    pub fn of(lanes: [i32; PAWN_LANES]) -> PawnLeanings {
        bytemuck::cast(lanes)
    }

    #[inline(always)]
    pub fn times(self, factors: [i32; PAWN_LANES]) -> PawnLeanings {
        let ([low, high], [low_factors, high_factors]) = (self.0, PawnLeanings::of(factors).0);
        PawnLeanings([low * low_factors, high * high_factors])
    }

    /// What Black's sum is worth to White. It counts against White, but Black's lead is the
    /// negative of White's, so in those lanes the two signs cancel.
    #[inline(always)]
    pub fn reversed(self) -> PawnLeanings {
        self.times(std::array::from_fn(|lane| if lane < FIRST_LEAD { -1 } else { 1 }))
    }
}

impl Add for PawnLeanings {
    type Output = PawnLeanings;

    #[inline(always)]
    fn add(self, other: PawnLeanings) -> PawnLeanings {
        PawnLeanings([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }
}

impl AddAssign for PawnLeanings {
    #[inline(always)]
    fn add_assign(&mut self, other: PawnLeanings) {
        *self = *self + other;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::tests::game;

    fn circumstances(fen: &str) -> [i8; PAWN_LANES] {
        let game = game(fen);
        Circumstances::of(game.position(), PawnInfo::of(game.position())).0
    }

    /// Weights files mean something else if one of these changes.
    #[test]
    fn each_circumstance_counts_what_it_is_named_for() {
        let race = circumstances("8/6k1/3P4/6p1/p1K3PP/8/8/8 b - -");
        assert_eq!(race, [1, 2, 2, 6, 3, 8, 6, 4, 8, 2, 4, 2, 2, 2, 4, 2]);
        let start = circumstances("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -");
        assert_eq!(start, [1, -2, -4, 0, -3, 0, -2, -4, -2, -2, -2, 0, 0, 0, 0, 0]);
    }
}
