//! The learned scale: how much of an advantage a kind of position lets a side keep.
//!
//! A lead counts for more with pawns on both wings and passed pawns, and for less as the pawns go.
//! Each table adds some percent to a scale of 100. The stronger side is picked by material, so the
//! scale does not depend on the weights, and the evaluation stays linear in them.

use shakmaty::{Bitboard, Color, Role};

use super::features::{has_opposite_bishops, material_lead, passed_pawns};
use super::term::{Axis, Definition, cases, end_of, steps, terms, up_to};
use crate::board::Position;
use crate::board::geometry::{files_of, forward, relative_rank};

/// The index of one number in the tables.
pub type Cell = usize;

/// Whether a side has more material. The tables speak of that side.
const STANDING: Axis = cases(&["level", "ahead"]);
/// The phase: a minor piece counts 1, a rook 2 and a queen 4.
const STAGE: Axis = steps(&["0", "1-2", "3-4", "5-6", "7-9", "10-13", "14-18", "19-24"]);
const STAGE_OF_PHASE: [u8; 25] =
    [0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7];
/// In pawns. Self-play games are adjudicated soon after.
const FAMILIAR_LEAD: i16 = 6;
const QUEEN: Axis = cases(&["without-queen", "with-queen"]);
/// The rank of a side's foremost passed pawn.
const RUNNER: Axis = steps(&["none", "2nd-4th", "5th", "6th", "7th"]);
const KING_RANK: Axis = steps(&["1st", "2nd", "3rd", "4th", "beyond"]);

// Of two like axes, the first is the stronger side's.
terms! { Endgame from 0;
    LEAD: "scale-by-lead" [STAGE, up_to(6)] ~8, Neither, Balance;
    PAWNS: "scale-by-pawns" [STANDING, STAGE, up_to(8)] ~8, Neither, Balance;
    THEIR_PAWNS: "scale-by-enemy-pawns" [STANDING, STAGE, up_to(8)] ~8, Neither, Balance;
    QUEENS: "scale-by-queens" [STANDING, STAGE, QUEEN, QUEEN] ~6, Neither, Balance;
    BISHOPS: "scale-by-bishops" [STANDING, STAGE, cases(&["other", "opposite"])] ~6, Neither, Balance;
    /// By the sixteenths that the rules on drawish material leave.
    WINNABILITY: "scale-by-winnability" [STANDING, STAGE, up_to(16).unordered()] ~8, Neither, Balance;
    PASSERS: "scale-by-passers" [STANDING, STAGE, up_to(2), up_to(2)] ~8, Neither, Balance;
    RUNNERS: "scale-by-passer-ranks" [STANDING, STAGE, RUNNER, RUNNER] ~8, Neither, Balance;
    HALF_OPEN: "scale-by-half-open-files" [STANDING, STAGE, up_to(8)] ~8, Neither, Balance;
    /// By the files from the first pawn to the last.
    SPAN: "scale-by-pawn-span" [STANDING, STAGE, up_to(8)] ~8, Neither, Balance;
    RAMS: "scale-by-blocked-pawns" [STANDING, STAGE, up_to(8)] ~8, Neither, Balance;
    /// By the files between the kings.
    KING_FILES: "scale-by-king-files" [STANDING, STAGE, up_to(7)] ~8, Neither, Balance;
    KING_RANKS: "scale-by-king-ranks" [STANDING, STAGE, KING_RANK, KING_RANK] ~8, Neither, Balance;
}

/// The cells are padded with zeros to a power of two, so that a mask replaces the bounds check.
const SLOTS: usize = end_of(0, DEFINITIONS, DEFINITIONS.len()).next_power_of_two();

/// The percent that each cell adds to the scale.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scaling(pub Box<[i16; SLOTS]>);

impl Scaling {
    pub const TABLES: usize = DEFINITIONS.len();
    /// The largest size of a cell.
    pub const LIMIT: i16 = 100;
    /// The least and the most that a scale can be, in percent.
    pub const RANGE: (i32, i32) = (25, 200);

    /// Leaves every score as it is.
    pub fn neutral() -> Scaling {
        Scaling(bytemuck::zeroed_box())
    }

    /// Every table, with its first cell.
    pub fn tables() -> impl Iterator<Item = (Cell, &'static Definition)> {
        DEFINITIONS.iter().enumerate().map(|(index, table)| (end_of(0, DEFINITIONS, index), table))
    }

    #[inline(always)]
    pub(super) fn sum<const N: usize>(&self, cells: [Cell; N]) -> i32 {
        cells.into_iter().map(|cell| i32::from(self.0[cell % SLOTS])).sum()
    }
}

/// What the scale asks of the pawns. The search remembers it, and zeros are right for no pawns.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct PawnInfo {
    /// By side, up to two.
    pub passers: [u8; 2],
    /// By side, as an index into [`RUNNER`].
    pub runners: [u8; 2],
    pub half_open_files: u8,
    pub span: u8,
    /// The pairs of pawns that stand head to head.
    pub rams: u8,
}

impl PawnInfo {
    #[inline(always)]
    pub fn of(position: &Position) -> PawnInfo {
        let [white, black] = Color::ALL.map(|side| position.pieces(side, Role::Pawn));
        let files = |pawns: Bitboard| files_of(pawns).0 as u8;
        let (held, half_open) = (files(white) | files(black), files(white) ^ files(black));
        let passers = [Color::Black, Color::White].map(|side| (side, passed_pawns(position, side)));
        let runner = |(side, pawns): (Color, Bitboard)| {
            let foremost = side.fold_wb(pawns.last(), pawns.first());
            foremost.map_or(0, |pawn| relative_rank(side, pawn).max(3) as u8 - 2)
        };
        PawnInfo {
            passers: passers.map(|(_, pawns)| pawns.count().min(2) as u8),
            runners: passers.map(runner),
            half_open_files: half_open.count_ones() as u8,
            span: 8_u32.saturating_sub(held.leading_zeros() + held.trailing_zeros()) as u8,
            rams: (forward(Color::White, white) & black).count().min(8) as u8,
        }
    }
}

/// Who leads in material, and how far the game has come. Every table is split by these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Zeroable)]
pub struct MaterialInfo {
    /// White's, in pawns.
    lead: i16,
    stage: u8,
}

impl MaterialInfo {
    #[inline(always)]
    pub fn of(position: &Position, phase: i32) -> MaterialInfo {
        MaterialInfo { lead: material_lead(position) as i16, stage: STAGE_OF_PHASE[phase as usize] }
    }

    /// Whether games are still played out with such a lead, so that the tables know of it.
    pub fn is_familiar(self) -> bool {
        self.lead.abs() <= FAMILIAR_LEAD
    }

    /// The scale in percent, from what the cells add up to. Past the familiar leads it fades to 100,
    /// or a side that is far ahead would give pieces away for a better scale.
    #[inline(always)]
    pub fn percent(self, added: i32) -> i32 {
        let sixteenths = (FAMILIAR_LEAD + 16 - self.lead.abs()).clamp(0, 16);
        (100 + added * i32::from(sixteenths) / 16).clamp(Scaling::RANGE.0, Scaling::RANGE.1)
    }

    #[inline(always)]
    fn row(self) -> (usize, usize) {
        (usize::from(self.lead != 0), self.stage.into())
    }

    /// The stronger side's count and the other's. With level material the larger comes first.
    #[inline(always)]
    fn ranked(self, count: impl Fn(Color) -> usize) -> (usize, usize) {
        let (white, black) = (count(Color::White), count(Color::Black));
        let is_white_first = (self.lead, white) > (0, black);
        std::hint::select_unpredictable(is_white_first, (white, black), (black, white))
    }

    /// The cells that the material decides.
    #[inline(always)]
    pub fn material_cells(self, position: &Position) -> [Cell; 5] {
        let (ahead, stage) = self.row();
        let count = |role: Role| self.ranked(|side| position.pieces(side, role).count());
        let ((pawns, their_pawns), (queens, their_queens)) =
            (count(Role::Pawn), count(Role::Queen));
        [
            LEAD.at([stage, usize::from(self.lead.unsigned_abs()).min(6)]),
            PAWNS.at([ahead, stage, pawns.min(8)]),
            THEIR_PAWNS.at([ahead, stage, their_pawns.min(8)]),
            QUEENS.at([ahead, stage, queens.min(1), their_queens.min(1)]),
            BISHOPS.at([ahead, stage, has_opposite_bishops(position).into()]),
        ]
    }

    /// The cells that depend on where the men stand.
    #[inline(always)]
    pub fn square_cells(self, position: &Position, pawns: PawnInfo, winnability: i32) -> [Cell; 8] {
        let (ahead, stage) = self.row();
        let (passers, their_passers) = self.ranked(|side| pawns.passers[side as usize].into());
        let (runner, their_runner) = self.ranked(|side| pawns.runners[side as usize].into());
        let (rank, their_rank) =
            self.ranked(|side| relative_rank(side, position.king(side)).min(4));
        let [white, black] = Color::ALL.map(|side| position.king(side).file());
        [
            WINNABILITY.at([ahead, stage, winnability as usize]),
            PASSERS.at([ahead, stage, passers, their_passers]),
            RUNNERS.at([ahead, stage, runner, their_runner]),
            HALF_OPEN.at([ahead, stage, pawns.half_open_files.into()]),
            SPAN.at([ahead, stage, pawns.span.into()]),
            RAMS.at([ahead, stage, pawns.rams.into()]),
            KING_FILES.at([ahead, stage, white.distance(black) as usize]),
            KING_RANKS.at([ahead, stage, rank, their_rank]),
        ]
    }
}
