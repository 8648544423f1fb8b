//! Correction history: how far the search has lately disagreed with the evaluation in positions
//! that share something with this one.

use bytemuck::Zeroable;
use shakmaty::{Color, Role};

use super::history::{Context, HistoryEntry};
use super::{Depth, params};
use crate::board::Position;
use crate::eval::mating_side;
use crate::prefetch::prefetch;

const SLOTS: usize = 1 << 14;
const KINDS: usize = 8;
/// An entry counts in this many parts of a centipawn.
const GRAIN: i32 = 128;

/// Where a position's entry of each kind is.
pub type Slots = [usize; KINDS];

#[derive(Zeroable)]
pub struct Corrections([[[HistoryEntry; 2]; SLOTS]; KINDS]);

#[inline(always)]
fn slots(position: &Position, context: Context) -> Slots {
    let mix = |bits: u64| bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 50;
    let attacked = position.threats().all & position.side(position.turn());
    let (last, before) = (context[0].index() as u64, context[1].index() as u64);
    let slot = |key: u64| key as usize % SLOTS;
    [
        slot(position.pawn_key()),
        slot(position.piece_key(Color::White)),
        slot(position.piece_key(Color::Black)),
        slot(key_of(position, [Role::Knight, Role::Bishop])),
        slot(key_of(position, [Role::Rook, Role::Queen])),
        slot(mix(attacked.0)),
        slot(last),
        slot(mix(last << 16 | before)),
    ]
}

/// A key of the kings and of both sides' pieces of two roles.
#[inline(always)]
fn key_of(position: &Position, roles: [Role; 2]) -> u64 {
    let [first, second] = roles.map(|role| position.role(role) | position.role(Role::King));
    let white = (first | second) & position.side(Color::White);
    let bits = first.0 ^ second.0.rotate_left(21) ^ white.0.rotate_left(43);
    let product = u128::from(bits) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ (product as u64) >> 32
}

/// Corrections would drown the small steps by which a mating net closes, and blur the line between
/// the wins and the draws of the smallest endings.
#[inline(always)]
pub fn is_correctable(position: &Position) -> bool {
    position.occupied().count() > 4 && mating_side(position).is_none()
}

/// The plies without progress that count against the evaluation. Against a bare king the mating
/// net is the progress, and a fade would hide it.
#[inline(always)]
pub fn fading_plies(position: &Position, halfmoves: u16) -> i32 {
    if mating_side(position).is_some() { 0 } else { halfmoves.min(100).into() }
}

impl Corrections {
    /// Finds a position's entries and starts loading them, to be read after the evaluation.
    #[inline(always)]
    pub fn locate(&self, position: &Position, context: Context) -> Slots {
        let slots = slots(position, context);
        (0..KINDS).for_each(|kind| prefetch(&self.0[kind][slots[kind]]));
        slots
    }

    /// What to add to the evaluation, in centipawns.
    #[inline(always)]
    pub fn get(&self, position: &Position, slots: Slots) -> i32 {
        let weights = [
            params::correction_pawn(),
            params::correction_pieces(),
            params::correction_pieces(),
            params::correction_minors(),
            params::correction_majors(),
            params::correction_threats(),
            params::correction_last_move(),
            params::correction_last_two_moves(),
        ];
        let part = |kind: usize| self.0[kind][slots[kind]][position.turn() as usize].get();
        let mut sum = 0;
        for (kind, weight) in weights.into_iter().enumerate() {
            sum += weight * part(kind);
        }
        sum / (128 * GRAIN)
    }

    /// Learns that a search of some depth found `error` more than the corrected evaluation.
    pub fn learn(&mut self, position: &Position, context: Context, depth: Depth, error: i32) {
        let bonus = error * depth * params::correction_rate() / 4;
        for (table, slot) in self.0.iter_mut().zip(slots(position, context)) {
            table[slot][position.turn() as usize].update(bonus);
        }
    }
}
