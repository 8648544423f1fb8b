//! Histories: how well each move has done lately, in several kinds of context.

use bytemuck::Zeroable;
use shakmaty::{Bitboard, Role};

use crate::board::{Move, Position, role_index};

/// A running average in which news outweighs the past. It never leaves `-LIMIT..=LIMIT`.
#[derive(Clone, Copy, Zeroable)]
pub struct Gauge(i16);

impl Gauge {
    pub const LIMIT: i32 = 1 << 14;

    #[inline(always)]
    pub fn get(self) -> i32 {
        i32::from(self.0)
    }

    #[inline(always)]
    pub fn nudge(&mut self, bonus: i32) {
        let bonus = bonus.clamp(-Gauge::LIMIT / 4, Gauge::LIMIT / 4);
        self.0 += (bonus - self.get() * bonus.abs() / Gauge::LIMIT) as i16;
    }
}

/// A piece and the square that it goes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Landing(u16);

impl Landing {
    const COUNT: usize = 12 * 64;
    /// Stands for a null move and for the moves before the root: a black pawn going to a8.
    pub const NONE: Landing = Landing(56);

    /// The piece must be read before the move is played.
    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Landing {
        let piece = position.turn() as usize * 6 + role_index(position.mover(mv));
        Landing((piece * 64 + mv.to().to_usize()) as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// The moves made one, two and four plies ago.
pub type Context = [Landing; 3];

const PAWN_STRUCTURES: usize = 256;

#[derive(Zeroable)]
pub struct History {
    /// By side, whether the origin and the target are attacked, and the squares.
    quiet: [[[Gauge; 4096]; 4]; 2],
    /// By the pawn structure and the landing.
    structure: [[Gauge; Landing::COUNT]; PAWN_STRUCTURES],
    /// By an earlier landing and this one.
    continuation: [[Gauge; Landing::COUNT]; Landing::COUNT],
    /// By the landing, whether its square is defended, and the victim.
    noisy: [[[Gauge; 8]; 2]; Landing::COUNT],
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

/// One side's part of a row of landings, by role and square.
type Landings = [[Gauge; 64]; 6];

#[inline(always)]
fn of_side(row: &[Gauge; Landing::COUNT], side: usize) -> &Landings {
    &row.as_chunks().0.as_chunks().0[side]
}

/// The rows of the histories that the quiet moves of one position look into.
#[derive(Clone, Copy)]
pub struct QuietRecords<'a> {
    attacked: Bitboard,
    squares: &'a [[Gauge; 4096]; 4],
    structure: &'a Landings,
    continuations: [&'a Landings; 3],
}

impl QuietRecords<'_> {
    #[inline(always)]
    pub fn of(&self, role: Role, mv: Move) -> i32 {
        let read = |row: &Landings| row[role_index(role)][mv.to().to_usize()].get();
        let [last, second_last, fourth_last] = self.continuations.map(read);
        self.squares[exposure(self.attacked, mv)][mv.path()].get()
            + last
            + second_last
            + ((fourth_last + read(self.structure)) >> 1)
    }
}

impl History {
    #[inline(always)]
    pub fn quiet_records(&self, position: &Position, context: Context) -> QuietRecords<'_> {
        let side = position.turn() as usize;
        let half = |row| of_side(row, side);
        QuietRecords {
            attacked: position.threats().all,
            squares: &self.quiet[side],
            structure: half(&self.structure[position.pawn_key() as usize % PAWN_STRUCTURES]),
            continuations: context.map(|earlier| half(&self.continuation[earlier.index()])),
        }
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        let landing = Landing::of(position, mv).index();
        self.noisy[landing][is_defended(position, mv)][victim_index(position, mv)].get()
    }

    pub fn reward_quiet(&mut self, position: &Position, context: Context, mv: Move, bonus: i32) {
        let landing = Landing::of(position, mv);
        self.reward_squares(QuietKey::of(position, mv), bonus);
        self.structure[position.pawn_key() as usize % PAWN_STRUCTURES][landing.index()]
            .nudge(bonus);
        self.reward_continuation(context, landing, bonus);
    }

    pub fn reward_squares(&mut self, key: QuietKey, bonus: i32) {
        self.quiet.as_flattened_mut().as_flattened_mut()[usize::from(key.0)].nudge(bonus);
    }

    pub fn reward_continuation(&mut self, context: Context, landing: Landing, bonus: i32) {
        for earlier in context.into_iter().filter(|&earlier| earlier != Landing::NONE) {
            self.continuation[earlier.index()][landing.index()].nudge(bonus);
        }
    }

    pub fn reward_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        let landing = Landing::of(position, mv).index();
        self.noisy[landing][is_defended(position, mv)][victim_index(position, mv)].nudge(bonus);
    }
}

/// A quiet move's place in the history of squares, for rewarding it from a later position.
#[derive(Clone, Copy)]
pub struct QuietKey(u16);

impl QuietKey {
    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> QuietKey {
        let table = position.turn() as usize * 4 + exposure(position.threats().all, mv);
        QuietKey((table * 4096 + mv.path()) as u16)
    }
}
