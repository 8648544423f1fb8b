//! The weight vector.

use std::array::from_fn;
use std::ops::{Add, AddAssign};
use std::sync::{Arc, LazyLock};

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use shakmaty::Color;
use wide::{i16x16, i32x8};

use super::blend::{ALL_LANES, LANES, LEAD, PHASES};
use super::features::squares::{FIRST_PLAIN, PAWN_PAIRS};
use super::features::{PAWN_TERMS, TERM_COUNT, table_of};
use super::pawn_leanings::PawnLeanings;
use super::scaling::Scaling;
use super::term::{Family, Term};

/// A term's worth in centipawns: in the middlegame, in the endgame, and then its leanings.
/// `Blend` says how much each counts in a position.
///
/// The numbers fit 16 bits, but are kept as wide as their sums, so that adding is one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Zeroable, Pod)]
#[repr(C, align(32))]
pub struct Weight(pub [i32; LANES]);

/// The numbers of one term, with its pawn leanings if it has any.
pub type Lanes = ArrayVec<i32, ALL_LANES>;

/// A sum of weights for White, lane by lane, so that one vector addition serves all lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Zeroable)]
pub struct Total(i32x8);

impl Total {
    #[inline(always)]
    pub fn of(weight: Weight) -> Total {
        Total(i32x8::from_array(weight.0))
    }

    /// Multiplying the lanes' 16-bit halves is faster. A count's upper half is zero.
    #[inline(always)]
    pub fn of_many(weight: Weight, count: i32) -> Total {
        debug_assert!((0..=i16::MAX.into()).contains(&count));
        let halves = |lanes: i32x8| bytemuck::cast::<_, i16x16>(lanes);
        Total(halves(i32x8::from_array(weight.0)).dot(halves(i32x8::splat(count))))
    }

    #[inline(always)]
    pub fn of_phases([middlegame, endgame]: [i32; PHASES]) -> Total {
        Total(i32x8::from_array([middlegame, endgame, 0, 0, 0, 0, 0, 0]))
    }

    /// What Black's sum is worth to White.
    #[inline(always)]
    pub fn reversed(self) -> Total {
        Total(self.0 * i32x8::from_array(signs(Color::Black)))
    }

    #[inline(always)]
    pub fn lanes(self) -> [i32; LANES] {
        self.0.to_array()
    }
}

/// How each lane of a side's weight counts for White. Black's weights count against White, but
/// Black's lead is the negative of White's, so in that lane the two signs cancel.
#[inline(always)]
pub fn signs(side: Color) -> [i32; LANES] {
    from_fn(|lane| if side.is_white() || lane == LEAD { 1 } else { -1 })
}

impl Add for Total {
    type Output = Total;

    #[inline(always)]
    fn add(self, other: Total) -> Total {
        Total(self.0 + other.0)
    }
}

impl AddAssign for Total {
    #[inline(always)]
    fn add_assign(&mut self, other: Total) {
        self.0 += other.0;
    }
}

/// The terms are padded with zeros to a power of two, so that a mask replaces the bounds check.
pub(super) const SLOTS: usize = (TERM_COUNT + 1).next_power_of_two();
/// The last of the pawn leanings belongs to no term, and is zero.
pub(super) const PAWN_SLOTS: usize = PAWN_TERMS.end - PAWN_TERMS.start + 1;

/// One weight for each term, and the scale that they were fitted with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    pub(super) terms: Box<[Weight; SLOTS]>,
    pub(super) pawn_leanings: Box<[PawnLeanings; PAWN_SLOTS]>,
    pub(super) scaling: Scaling,
    /// How many positions they were learned from, or zero if that is not known.
    pub experience: usize,
}

impl Weights {
    /// The largest size of a number. No sum of them overflows, even when a style doubles them.
    pub fn limit(term: Term, lane: usize) -> i32 {
        if PAWN_PAIRS.contains(&term) || lane >= LANES { 500 } else { 10_000 }
    }

    /// How many lanes a term uses. The tables of squares are plain: they have no leanings.
    pub fn width(term: Term) -> usize {
        match term {
            FIRST_PLAIN.. => PHASES,
            _ if PAWN_TERMS.contains(&term) => ALL_LANES,
            _ => LANES,
        }
    }

    pub fn zero() -> Weights {
        let (terms, pawn_leanings) = (bytemuck::zeroed_box(), bytemuck::zeroed_box());
        Weights { terms, pawn_leanings, scaling: Scaling::neutral(), experience: 0 }
    }

    #[inline(always)]
    pub fn scaling(&self) -> &Scaling {
        &self.scaling
    }

    pub fn scaled_by(self, scaling: Scaling) -> Weights {
        Weights { scaling, ..self }
    }

    /// The weights that ship in the binary.
    pub fn built_in() -> Arc<Weights> {
        static BUILT_IN: LazyLock<Arc<Weights>> = LazyLock::new(|| {
            let file: &[u8] = include_bytes!(env!("BUILT_IN_WEIGHTS"));
            Arc::new(
                Weights::read(file).unwrap_or_else(|error| panic!("built-in weights: {error}")),
            )
        });
        BUILT_IN.clone()
    }

    /// A number that differs between different weights.
    #[cfg(feature = "cluster")]
    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(bytemuck::cast_slice(&self.terms[..]));
        hasher.update(bytemuck::cast_slice(&self.pawn_leanings[..]));
        hasher.update(bytemuck::cast_slice(&self.scaling.0[..]));
        hasher.finalize()
    }

    /// The lanes that a term uses.
    pub fn get(&self, term: Term) -> Lanes {
        let mut lanes = [0; ALL_LANES];
        self.add_to(&mut lanes, term, 1);
        lanes.into_iter().take(Weights::width(term)).collect()
    }

    /// Adds a term's lanes so many times to a sum.
    #[inline]
    pub(super) fn add_to(&self, sum: &mut [i32; ALL_LANES], term: Term, count: i32) {
        let add = |(sum, weight): (&mut i32, i32)| *sum += weight * count;
        let (usual, of_pawns) = sum.split_at_mut(LANES);
        usual.iter_mut().zip(self.terms[term].0).for_each(add);
        if PAWN_TERMS.contains(&term) {
            let leanings = self.pawn_leanings[term - PAWN_TERMS.start];
            of_pawns.iter_mut().zip(leanings.lanes()).for_each(add);
        }
    }

    /// Sets a term's first lanes to these, and the rest to zero.
    pub(super) fn set(&mut self, term: Term, lanes: &[i32]) {
        let at = |lane: usize| lanes.get(lane).copied().unwrap_or(0);
        self.terms[term] = Weight(from_fn(at));
        if PAWN_TERMS.contains(&term) {
            self.pawn_leanings[term - PAWN_TERMS.start] =
                PawnLeanings::of(from_fn(|lane| at(LANES + lane)));
        }
    }

    /// Weights from a function of the term and the lane, kept within their limits.
    pub fn from_fn(mut value: impl FnMut(Term, usize) -> i32) -> Weights {
        let mut weights = Weights::zero();
        for term in 0..TERM_COUNT {
            let limited = |lane: usize| {
                let limit = Weights::limit(term, lane);
                value(term, lane).clamp(-limit, limit)
            };
            weights.set(term, &(0..Weights::width(term)).map(limited).collect::<Lanes>());
        }
        weights
    }

    /// These weights with each family scaled by a percentage of at most 200.
    pub fn styled(&self, percent: impl Fn(Family) -> i32) -> Weights {
        let mut styled = self.clone();
        for term in 0..TERM_COUNT {
            let factor = f64::from(percent(table_of(term).1.family)) / 100.0;
            let scaled = |value: i32| (f64::from(value) * factor).round() as i32;
            styled.set(term, &self.get(term).into_iter().map(scaled).collect::<Lanes>());
        }
        styled
    }
}
