//! Histories: how well each move has done lately, in several kinds of context.

use bytemuck::Zeroable;
use shakmaty::{Bitboard, Role, Square};

use super::params;
use crate::board::{Move, Position, role_index};
use crate::prefetch::prefetch;

/// A running average in which news outweighs the past. It never leaves `-LIMIT..=LIMIT`.
#[derive(Clone, Copy, Zeroable)]
pub struct HistoryEntry(i16);

impl HistoryEntry {
    pub const LIMIT: i32 = 1 << 14;

    #[inline(always)]
    pub fn get(self) -> i32 {
        i32::from(self.0)
    }

    #[inline(always)]
    pub fn update(&mut self, bonus: i32) {
        self.update_within(self.get(), bonus);
    }

    /// Updates one of several entries that are read together, and so are damped by their `total`.
    #[inline(always)]
    fn update_within(&mut self, total: i32, bonus: i32) {
        const LIMIT: i32 = HistoryEntry::LIMIT;
        let bonus = bonus.clamp(-LIMIT / 4, LIMIT / 4);
        self.0 = (self.get() + bonus - total * bonus.abs() / LIMIT).clamp(-LIMIT, LIMIT) as i16;
    }
}

/// A piece and the square that it goes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    const COUNT: usize = 12 * 64;
    /// Stands for a null move and for the moves before the root: a black pawn going to a8.
    pub const NONE: PieceTo = PieceTo(56);

    /// The piece must be read before the move is played.
    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> PieceTo {
        let piece = position.turn() as usize * 6 + role_index(position.mover(mv));
        PieceTo((piece * 64 + mv.to().to_usize()) as u16)
    }

    #[inline(always)]
    pub fn arrives_on(self, square: Square) -> bool {
        self != PieceTo::NONE && self.index() % 64 == square.to_usize()
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// The moves made one, two, four and six plies ago.
pub type Context = [PieceTo; 4];

const PAWN_STRUCTURES: usize = 1024;

#[derive(Zeroable)]
#[repr(C, align(64))]
pub struct History {
    /// By side, whether the origin and the target are attacked, and the squares.
    quiet: [[[HistoryEntry; 4096]; 4]; 2],
    /// By the pawn structure and piece-to.
    structure: [[HistoryEntry; PieceTo::COUNT]; PAWN_STRUCTURES],
    /// By an earlier move's piece-to and this one's.
    continuation: [[HistoryEntry; PieceTo::COUNT]; PieceTo::COUNT],
    /// By piece-to, whether its square is defended, and the victim.
    noisy: [[[HistoryEntry; 8]; 2]; PieceTo::COUNT],
}

#[inline(always)]
fn exposure(attacked: Bitboard, mv: Move) -> usize {
    2 * usize::from(attacked.contains(mv.from())) + usize::from(attacked.contains(mv.to()))
}

#[inline(always)]
fn is_defended(position: &Position, mv: Move) -> usize {
    usize::from(position.threats().all.contains(mv.to()))
}

#[inline(always)]
fn victim_index(position: &Position, mv: Move) -> usize {
    position.role_at(mv.to()).map_or(0, |role| role as usize)
}

/// One side's part of a row of piece-to entries, by role and square.
type PieceToRow = [[HistoryEntry; 64]; 6];

#[inline(always)]
fn of_side(row: &[HistoryEntry; PieceTo::COUNT], side: usize) -> &PieceToRow {
    &row.as_chunks().0.as_chunks().0[side]
}

/// The rows of the histories that the quiet moves of one position look into.
#[derive(Clone, Copy)]
pub struct QuietHistories<'a> {
    attacked: Bitboard,
    squares: &'a [[HistoryEntry; 4096]; 4],
    structure: &'a PieceToRow,
    continuations: [&'a PieceToRow; 4],
}

impl QuietHistories<'_> {
    /// Starts loading the rows that a node does not share with its siblings.
    #[inline(always)]
    pub fn prefetch(&self) {
        for row in [self.continuations[0], self.structure] {
            row.as_flattened().iter().step_by(32).for_each(prefetch);
        }
    }

    #[inline(always)]
    pub fn of(&self, role: Role, mv: Move) -> i32 {
        let read = |row: &PieceToRow| row[role_index(role)][mv.to().to_usize()].get();
        let [last, second_last, fourth_last, sixth_last] = self.continuations.map(read);
        let butterfly = self.squares[exposure(self.attacked, mv)][mv.path()].get();
        let sum = params::history_butterfly() * butterfly
            + params::history_last_move() * last
            + params::history_second_last_move() * second_last
            + params::history_earlier_moves() * (fourth_last + sixth_last)
            + params::history_structure() * read(self.structure);
        sum >> 7
    }
}

impl History {
    #[inline(always)]
    pub fn quiet_histories(&self, position: &Position, context: Context) -> QuietHistories<'_> {
        let side = position.turn() as usize;
        let half = |row| of_side(row, side);
        QuietHistories {
            attacked: position.threats().all,
            squares: &self.quiet[side],
            structure: half(&self.structure[position.pawn_key() as usize % PAWN_STRUCTURES]),
            continuations: context.map(|earlier| half(&self.continuation[earlier.index()])),
        }
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        let piece_to = PieceTo::of(position, mv).index();
        self.noisy[piece_to][is_defended(position, mv)][victim_index(position, mv)].get()
    }

    pub fn reward_quiet(&mut self, position: &Position, context: Context, mv: Move, bonus: i32) {
        let piece_to = PieceTo::of(position, mv);
        self.reward_butterfly(ButterflyKey::of(position, mv), bonus);
        self.structure[position.pawn_key() as usize % PAWN_STRUCTURES][piece_to.index()]
            .update(bonus);
        // An evasion owes nothing to the moves long before the check.
        let reach = if position.in_check() { 2 } else { context.len() };
        self.reward_continuation(&context[..reach], piece_to, bonus);
    }

    pub fn reward_butterfly(&mut self, key: ButterflyKey, bonus: i32) {
        self.quiet.as_flattened_mut().as_flattened_mut()[usize::from(key.0)].update(bonus);
    }

    pub fn reward_continuation(&mut self, context: &[PieceTo], piece_to: PieceTo, bonus: i32) {
        let rows = context.iter().filter(|&&earlier| earlier != PieceTo::NONE).map(|e| e.index());
        let total: i32 =
            rows.clone().map(|row| self.continuation[row][piece_to.index()].get()).sum();
        let damping = total * params::continuation_damping() / 96;
        for row in rows {
            self.continuation[row][piece_to.index()].update_within(damping, bonus);
        }
    }

    pub fn reward_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        let piece_to = PieceTo::of(position, mv).index();
        let bonus = bonus * params::noisy_share() / 100;
        self.noisy[piece_to][is_defended(position, mv)][victim_index(position, mv)].update(bonus);
    }
}

/// A quiet move's place in the butterfly history, for rewarding it from a later position.
#[derive(Clone, Copy)]
pub struct ButterflyKey(u16);

impl ButterflyKey {
    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> ButterflyKey {
        let table = position.turn() as usize * 4 + exposure(position.threats().all, mv);
        ButterflyKey((table * 4096 + mv.path()) as u16)
    }
}
