//! The rules that make weights mean what they say: in any phase and leaning, a flaw never counts for
//! its owner, nor an asset against, and a table that should rise or fall does so at every step.

use std::array::from_fn;

use wide::f32x8;

use super::vector::slot;
use crate::eval::{ALL_LANES, Blend, LANES, PAWN_TERMS, PHASES, floors, tables};

/// No number of a rule gives way more than this many times as far as another. One that the games
/// hardly touch would otherwise take up the whole breach, however little it can do to mend it.
const MOST_GIVE: f32 = 8.0;

/// A term's lanes, less those of its anchor, must be worth no less than nothing when given a sign.
struct Rule {
    /// These are slots of the tuner's vector.
    term: usize,
    anchor: Option<usize>,
    sign: f32,
}

impl Rule {
    fn margin(&self, weights: &[f32]) -> [f32; LANES] {
        let anchor = |lane: usize| self.anchor.map_or(0.0, |anchor| weights[anchor + lane]);
        from_fn(|lane| self.sign * (weights[self.term + lane] - anchor(lane)))
    }
}

pub struct Constraints {
    /// A term's anchor comes before it, and its rule on steps after its rule on the sign.
    rules: Vec<Rule>,
    /// The factors of each lane, for eight circumstances side by side.
    circumstances: Vec<[f32x8; LANES]>,
}

impl Constraints {
    pub fn new() -> Constraints {
        let mut rules = Vec::new();
        for (start, table) in tables() {
            for offset in 0..table.size() {
                let step = table.step_to(offset).map(|(from, sense)| (Some(from), sense));
                for (anchor, sense) in [(None, table.sense_at(offset))].into_iter().chain(step) {
                    let (term, sign) = (slot(start + offset), sense.sign() as f32);
                    let anchor = anchor.map(|from| slot(start + from));
                    rules.extend((sign != 0.0).then_some(Rule { term, anchor, sign }));
                }
            }
        }
        let extremes: Vec<[i32; LANES]> = Blend::extremes().collect();
        let side_by_side = |some: &[[i32; LANES]]| {
            from_fn(|lane| f32x8::from_array(from_fn(|at| some[at % some.len()][lane] as f32)))
        };
        Constraints { rules, circumstances: extremes.chunks(8).map(side_by_side).collect() }
    }

    /// The least that some lanes are ever worth, and the factors that make it so.
    fn worst(&self, lanes: [f32; LANES]) -> (f32, [f32; LANES]) {
        let (mut least, mut places) = (f32x8::splat(f32::INFINITY), f32x8::ZERO);
        for (place, factors) in self.circumstances.iter().enumerate() {
            let worths =
                (0..LANES).fold(f32x8::ZERO, |sum, lane| sum + factors[lane] * lanes[lane]);
            places = worths.simd_lt(least).select(f32x8::splat(place as f32), places);
            least = least.fast_min(worths);
        }
        let least = least.to_array().into_iter().enumerate();
        let (at, worth) = least.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are eight");
        let factors = self.circumstances[places.to_array()[at] as usize];
        (worth, factors.map(|factors| factors.to_array()[at]))
    }

    /// Moves the weights onto the edge of each rule that they break. Each number moves by its
    /// `give`, as it does in a step of the tuner: otherwise the two would not agree on the best fit.
    pub fn project(&self, weights: &mut [f32], give: impl Fn(usize) -> f32) {
        for rule in &self.rules {
            let (worth, factors) = self.worst(rule.margin(weights));
            let ends = [(Some(rule.term), rule.sign), (rule.anchor, -rule.sign)];
            let slopes = || {
                let ends = ends.into_iter().filter_map(|(first, sign)| Some((first?, sign)));
                ends.flat_map(|(first, sign)| {
                    (0..LANES).map(move |lane| (first + lane, sign * factors[lane]))
                })
            };
            if worth >= 0.0 {
                continue;
            }
            let gives = slopes().map(|(slot, _)| give(slot)).filter(|&give| give > 0.0);
            let Some(least) = gives.min_by(f32::total_cmp) else { continue };
            let give = |slot: usize| give(slot).min(MOST_GIVE * least);
            let stiffness: f32 = slopes().map(|(slot, slope)| give(slot) * slope * slope).sum();
            if stiffness > 0.0 {
                slopes()
                    .for_each(|(at, slope)| weights[at] -= worth * give(at) * slope / stiffness);
            }
        }
        self.clear_pawn_leanings(weights);
        apply_floors(weights);
    }

    /// The circumstances of the pawns combine too freely for a rule to hold in all of them, so a
    /// term under a rule has no pawn leanings.
    fn clear_pawn_leanings(&self, weights: &mut [f32]) {
        let pawn_slots = slot(PAWN_TERMS.start)..slot(PAWN_TERMS.end);
        let ends = self.rules.iter().flat_map(|rule| rule.anchor.into_iter().chain([rule.term]));
        for first in ends.filter(|first| pawn_slots.contains(first)) {
            weights[first + LANES..first + ALL_LANES].fill(0.0);
        }
    }

    /// Rounds to whole centipawns, and mends what that breaks by as little as it can.
    pub fn round(&self, weights: &mut [f32]) {
        weights.iter_mut().for_each(|weight| *weight = weight.round());
        for rule in &self.rules {
            loop {
                let margin = rule.margin(weights);
                let (worth, factors) = self.worst(margin);
                if worth >= 0.0 {
                    break;
                }
                // Leanings only shrink and the phases only grow, so this ends.
                let harmful = (0..LANES).filter(|&lane| margin[lane] * factors[lane] < 0.0);
                let lane = harmful.max_by(|&a, &b| factors[a].abs().total_cmp(&factors[b].abs()));
                let lane = lane.expect("a negative sum has a negative part");
                weights[rule.term + lane] -= rule.sign * margin[lane].signum();
            }
        }
        self.clear_pawn_leanings(weights);
        apply_floors(weights);
    }
}

fn apply_floors(weights: &mut [f32]) {
    for (term, least) in floors() {
        let lanes = &mut weights[slot(term)..slot(term + 1)];
        lanes[..PHASES].iter_mut().for_each(|weight| *weight = weight.max(least as f32));
        lanes[PHASES..].fill(0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::super::vector::{LENGTH, from_weights};
    use super::*;
    use crate::eval::Weights;

    fn broken(constraints: &Constraints, weights: &[f32]) -> usize {
        let has_pawn_leanings = |first: usize| {
            (slot(PAWN_TERMS.start)..slot(PAWN_TERMS.end)).contains(&first)
                && weights[first..][LANES..ALL_LANES].iter().any(|&weight| weight != 0.0)
        };
        let is_broken = |rule: &&Rule| {
            constraints.worst(rule.margin(weights)).0 < 0.0
                || rule.anchor.into_iter().chain([rule.term]).any(has_pawn_leanings)
        };
        constraints.rules.iter().filter(is_broken).count()
    }

    #[test]
    fn the_built_in_weights_keep_every_rule() {
        assert_eq!(broken(&Constraints::new(), &from_weights(&Weights::built_in())), 0);
    }

    #[test]
    fn any_weights_keep_every_rule_once_they_are_rounded() {
        let (constraints, mut rng) = (Constraints::new(), fastrand::Rng::with_seed(1));
        let mut weights: Vec<f32> = (0..LENGTH).map(|_| 12.0 * rng.f32() - 6.0).collect();
        assert!(broken(&constraints, &weights) > constraints.rules.len() / 2);
        constraints.round(&mut weights);
        assert_eq!(broken(&constraints, &weights), 0);
    }
}
