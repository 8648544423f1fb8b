//! How much each lane of a weight counts in a position.
//!
//! The first two lanes are the middlegame and endgame values. The other six are leanings: what a
//! term gains or loses in some circumstance. A safe king, say, is worth more to the side that is
//! ahead. All factors come from the pieces and the learned scale, never from a weight, so the
//! evaluation stays linear. The terms of the pawns have further lanes, in `pawn_leanings.rs`.

use shakmaty::{Color, Role};

use super::drawishness::{FULLY_WINNABLE, winnability};
use super::draws::{Candidates, Rule};
use super::features::{material_lead, mating_side};
use super::pawn_leanings::{Circumstances, FULL_CIRCUMSTANCE, PAWN_LANES};
use super::scaling::{Cell, MaterialInfo, PawnInfo, Scaling};
use super::weights::{Total, signs};
use crate::board::Position;

pub const LANES: usize = 8;
/// The lanes of a term that has pawn leanings too.
pub const ALL_LANES: usize = LANES + PAWN_LANES;
/// The lanes before the leanings.
pub const PHASES: usize = 2;
/// The lane of the lead in material: the only one whose factor differs between the sides.
pub const LEAD: usize = 2;
const BLOCKED: usize = 5;
/// What weights files call the lanes.
pub const LANE_NAMES: [&str; LANES] =
    ["middlegame", "endgame", "ahead", "uneven", "many-pawns", "blocked", "halfway", "late"];

/// The phase with all pieces on the board, and the factor of a lane that counts in full.
const FULL: i32 = 24;
/// What a factor, a circumstance, the winnability and the scale multiply to when all count in full.
const UNIT: i32 = FULL * FULL_CIRCUMSTANCE * FULLY_WINNABLE * 100;

/// From 24, with all the pieces on the board, to 0 with none.
#[inline(always)]
pub fn phase(position: &Position) -> i32 {
    let count = |role: Role| position.role(role).count() as i32;
    let minors = count(Role::Knight) + count(Role::Bishop);
    (minors + 2 * count(Role::Rook) + 4 * count(Role::Queen)).min(FULL)
}

/// The factors that the material decides. `lead` is White's, in pawns.
#[inline(always)]
fn factors(phase: i32, lead: i32, pawns: i32) -> [i32; LANES] {
    let ahead = lead.clamp(-3, 3) * FULL / 3;
    // The usual number of pawns falls with the phase, from 14 to 6.
    let many_pawns = (3 * (pawns - 6) - phase) * 3 / 2;
    let halfway = phase * (FULL - phase) / 6 - FULL / 2;
    let late = (FULL - 4 * phase).max(0);
    [phase, FULL - phase, ahead, ahead.abs(), many_pawns, 0, halfway, late]
}

/// The factor for this many pairs of pawns that stand head to head.
#[inline(always)]
fn blocked(rams: i32) -> i32 {
    (rams - 1) * FULL / 3
}

/// The factor of each lane for White, and the share of the score that drawish material leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Zeroable)]
pub struct Blend {
    factors: [i32; LANES],
    winnability: i32,
    /// The learned scale, which multiplies that share. `of_material` leaves only its cells' sum.
    percent: i32,
    draws: Candidates,
    material: MaterialInfo,
}

impl Blend {
    #[inline(always)]
    pub fn of(position: &Position, scaling: &Scaling) -> Blend {
        let pawns = PawnInfo::of(position);
        Blend::of_material(position, scaling).with_squares(position, pawns, scaling)
    }

    /// The part that the material decides, which the search remembers.
    #[inline(always)]
    pub(super) fn of_material(position: &Position, scaling: &Scaling) -> Blend {
        let (phase, pawns) = (phase(position), position.role(Role::Pawn).count() as i32);
        let material = MaterialInfo::of(position, phase);
        Blend {
            factors: factors(phase, material_lead(position), pawns),
            winnability: FULLY_WINNABLE,
            percent: scaling.sum(material.material_cells(position)),
            draws: Candidates::of(position),
            material,
        }
    }

    /// The cell of each table that makes up a position's learned scale, if that counts in full.
    pub fn cells(position: &Position) -> Option<impl Iterator<Item = Cell> + use<>> {
        let (phase, pawns) = (phase(position), PawnInfo::of(position));
        let material = MaterialInfo::of(position, phase);
        let is_known_draw = Candidates::of(position).find(position).is_some();
        if is_known_draw || mating_side(position).is_some() || !material.is_familiar() {
            return None;
        }
        let squares = material.square_cells(position, pawns, winnability(position, phase));
        Some(material.material_cells(position).into_iter().chain(squares))
    }

    /// The factors at the corners of all that a position can be. Whatever is never negative at
    /// these is never negative.
    pub fn extremes() -> impl Iterator<Item = [i32; LANES]> {
        let pawns_and_rams = (0..=8).map(|rams| (2 * rams, rams)).chain([(16, 0)]);
        let stages = (0..=FULL).flat_map(|phase| [-3, 0, 3].map(|lead| (phase, lead)));
        stages.flat_map(move |(phase, lead)| {
            pawns_and_rams.clone().map(move |(pawns, rams)| {
                let mut factors = factors(phase, lead, pawns);
                factors[BLOCKED] = blocked(rams);
                factors
            })
        })
    }

    /// Adds what depends on where the men stand.
    #[inline(always)]
    pub(super) fn with_squares(
        self,
        position: &Position,
        pawns: PawnInfo,
        scaling: &Scaling,
    ) -> Blend {
        let mut factors = self.factors;
        factors[BLOCKED] = blocked(pawns.rams.into());
        if let Some((_, rule)) = self.known_draw(position) {
            return Blend { factors, winnability: rule.winnability, percent: 100, ..self };
        }
        let [phase, ..] = factors;
        let winnability = winnability(position, phase);
        let cells = self.material.square_cells(position, pawns, winnability);
        let percent = match mating_side(position) {
            // Games say little about the way to a certain win.
            Some(_) => 100,
            None => self.material.percent(self.percent + scaling.sum(cells)),
        };
        Blend { factors, winnability, percent, ..self }
    }

    /// The rule that sets the winnability, if any, and the side that it keeps from winning.
    #[inline(always)]
    pub(super) fn known_draw(self, position: &Position) -> Option<(Color, &'static Rule)> {
        self.draws.find(position)
    }

    pub(super) fn fully_winnable(self) -> Blend {
        Blend { winnability: FULLY_WINNABLE, ..self }
    }

    /// The factor of the pawn leanings: a half with all the pieces, and one and a half with none.
    #[inline(always)]
    fn pawn_factor(self) -> i32 {
        let [_, endgame, ..] = self.factors;
        FULL / 2 + endgame
    }

    /// The blended value in whole centipawns, rounded towards zero. `pawn_leanings` is what they
    /// are worth in the position's circumstances.
    #[inline(always)]
    pub fn apply(self, total: Total, pawn_leanings: i32) -> i32 {
        let lanes = total.lanes().into_iter().zip(self.factors);
        let sum: i64 = lanes.map(|(value, factor)| i64::from(value) * i64::from(factor)).sum();
        let sum = sum * i64::from(FULL_CIRCUMSTANCE)
            + i64::from(pawn_leanings) * i64::from(self.pawn_factor());
        (sum * i64::from(self.winnability * self.percent) / i64::from(UNIT)) as i32
    }

    /// What a centipawn in each lane of a side's weight is worth to White, by side.
    #[inline(always)]
    pub fn factors(self, position: &Position) -> [[f64; ALL_LANES]; 2] {
        let circumstances = Circumstances::of(position, PawnInfo::of(position));
        let unit = f64::from(self.winnability * self.percent) / f64::from(UNIT);
        let mut all = [[0.0; ALL_LANES]; 2];
        for side in Color::ALL {
            let (usual, of_pawns) = all[side as usize].split_at_mut(LANES);
            for ((place, sign), factor) in usual.iter_mut().zip(signs(side)).zip(self.factors) {
                *place = f64::from(sign * factor * FULL_CIRCUMSTANCE) * unit;
            }
            for (place, factor) in of_pawns.iter_mut().zip(circumstances.factors(side)) {
                *place = f64::from(factor * self.pawn_factor()) * unit;
            }
        }
        all
    }

    /// The part of the score that drawish material leaves: 1 in most positions.
    pub fn winnability(self) -> f64 {
        f64::from(self.winnability) / f64::from(FULLY_WINNABLE)
    }
}
