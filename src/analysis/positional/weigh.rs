//! How much an effect explains of the gap between two moves.

use shakmaty::Color;

use super::king::comes_under_fire;
use super::{Act, Candidate, Effect, Measure, Sightings, Step, finding, survey, typical};
use crate::analysis::comparison::Branch;
use crate::analysis::finding::{Finding, Part};
use crate::analysis::material::material_lead;
use crate::analysis::sample::{Estimate, Sample};
use crate::board::{Move, Position};

/// An effect is worth telling from this many centipawns on.
const NOTABLE: f64 = 8.0;
/// The share of one move's continuations that must have it, beyond that of the other's.
const MOST: f64 = 0.4;
/// The same, if it comes later, unless it is a blow or starts with a reply that the move has made possible.
const MOST_IF_LATER: f64 = 0.6;
/// What an effect of a side's first move counts, of its second and of its third.
pub const NEARNESS: [f64; 3] = [1.0, 0.8, 0.6];
/// What a centipawn of the whole ledger counts, beside one of the part that an effect shows in.
pub const DIFFUSE: f64 = 0.25;
/// What a move changes at once may grow so many times.
const GROWTH: f64 = 4.0;
/// A move that beats its rivals by this many centipawns is sharp: it is the point of its line. Its
/// effects gain a share of that margin, up to a limit.
pub const SHARP: f64 = 30.0;
const MARGIN_SHARE: f64 = 0.3;
const MARGIN_LIMIT: f64 = 120.0;
/// Below this margin other moves do as well, and its effects keep only a share of their worth.
const DULL: f64 = 15.0;
const DULL_SHARE: f64 = 0.6;

/// The continuations of one move, held against those of another.
struct Contrast<'a> {
    here: &'a Sample,
    there: &'a Sample,
    /// The continuations that have searched the part's first move beside its rivals.
    chooser: &'a Sample,
    part: Part,
    gainer: Color,
    /// The effects that `there` has.
    elsewhere: Vec<Sightings<'a>>,
}

/// The findings of one part that `here` has and `there` lacks, each with its weight. The weightiest
/// comes first.
pub fn weighed(here: &Sample, there: &Sample, chooser: &Sample, part: Part) -> Vec<(f64, Finding)> {
    let gainer = here.lines[0].mover() ^ (part != Part::Missed);
    let plies: &[usize] = match part {
        Part::Played => &[0],
        Part::Allowed => &[1, 3, 5],
        _ => &[0, 2, 4],
    };
    let elsewhere = survey(there, &[0, 1, 2, 3, 4, 5], gainer);
    let contrast = Contrast { here, there, chooser, part, gainer, elsewhere };
    let sightings = survey(here, plies, gainer);
    let mut found = Vec::from_iter(sightings.iter().filter_map(|seen| contrast.weigh(seen)));
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found
}

impl Contrast<'_> {
    fn weigh(&self, seen: &Sightings) -> Option<(f64, Finding)> {
        let (step, (effect, measure)) = typical(self.here, seen);
        let (found, first) = (finding(self.part, &step, effect, None), self.part.first_ply());
        let margin = (self.chooser.margin(first, found.line.moves[0]))
            .filter(|_| self.part != Part::Played && !step.starts_by_force(first));
        let is_sharp = margin.is_some_and(|margin| margin >= SHARP)
            && step.is_led_up_to()
            && effect.salience() >= 1.0;
        let is_to_the_point = match step.ply {
            0 => self.is_borne_out(seen),
            1 => {
                !effect.act.is_routine()
                    || is_sharp
                    || effect.act == Act::TradesDown
                    || effect.is_bare_check()
                    || is_enabled(self.here, self.there, &found)
            }
            _ if effect.act.is_routine() => false,
            _ => step.is_led_up_to() || step.ply <= 3 && effect.salience() > 1.2,
        };
        let share =
            seen.len() as f64 / self.here.lines.len() as f64 - self.share_there(&step, effect);
        let is_traceable = matches!(effect.act, Act::Takes | Act::Forks)
            || self.part == Part::Allowed && is_enabled(self.here, self.there, &found);
        let least = if step.ply <= 1 || is_traceable { MOST } else { MOST_IF_LATER };
        if share < least || !is_to_the_point || step.is_unsettled(step.settled) {
            return None;
        }
        let (size, worth) = self.worth(&step, (effect, measure), is_sharp)?;
        let worth = match margin {
            Some(margin) if is_sharp => worth + MARGIN_SHARE * margin.min(MARGIN_LIMIT),
            Some(..DULL) if self.part == Part::Allowed && effect.salience() <= 1.0 => return None,
            Some(..DULL) => worth * DULL_SHARE,
            _ => worth,
        };
        let nearness =
            seen.iter().map(|(step, _)| NEARNESS[step.ply / 2]).sum::<f64>() / seen.len() as f64;
        // Some piece is chased in almost any line, so that is only a reason at the start.
        let nearness = if effect.act == Act::Chases { nearness.powi(3) } else { nearness };
        // A side that is one pawn down must trade something sooner or later.
        if effect.act == Act::TradesDown && material_lead(step.after(), self.gainer) < 2 {
            return None;
        }
        let weight = worth * effect.salience() * share.sqrt() * nearness;
        (step.ply <= 1 || weight >= NOTABLE)
            .then_some((weight, Finding { size: Some(size), ..found }))
    }

    /// Whether the continuations show what an effect of the move itself claims, and the other move
    /// does not do the same in another way.
    fn is_borne_out(&self, seen: &Sightings) -> bool {
        let (step, (effect, _)) = seen[0];
        let shows = |(step, _): &&(Step, Candidate)| comes_under_fire(step, step.actor());
        match effect.act {
            Act::ExposesKing | Act::WalksIntoDanger => {
                2 * seen.iter().filter(shows).count() >= seen.len()
            }
            Act::ReleasesTension => {
                self.there.mean(|line| (line.moves[0].from() == step.mv().from()).into()).mean < 0.5
            }
            _ => true,
        }
    }

    /// The share of the other move's continuations that have an effect too.
    fn share_there(&self, step: &Step, effect: Effect) -> f64 {
        if effect.act == Act::Takes {
            return self.there.mean(|line| line.takes(self.gainer, effect.man).into()).mean;
        }
        // A move that could be made at once is missed, even if it comes later.
        let is_in_time = |(other, _): &&(Step, Candidate)| step.ply > 0 || other.ply == 0;
        let alike = self.elsewhere.iter().find(|seen| seen[0].1.0.is_like(effect));
        let count = alike.map_or(0, |seen| seen.iter().filter(is_in_time).count());
        count as f64 / self.there.lines.len() as f64
    }

    /// The difference in the ledgers that bears an effect out, and the centipawns of it that count.
    /// That of a sharp move needs none.
    fn worth(&self, step: &Step, candidate: Candidate, is_sharp: bool) -> Option<(Estimate, f64)> {
        let (Effect { act, .. }, measure) = candidate;
        let [own, whole] =
            [measure, Measure::Whole].map(|it| it.between(self.here, self.there, self.gainer));
        // A move answers for what it changes at once, and for what grows out of that.
        let its_doing = match step.at_once(measure) {
            _ if act.is_lasting() || matches!(measure, Measure::Whole) => f64::MAX,
            at_once => (GROWTH * at_once).max(0.0),
        };
        // What gains time shows all over the ledger. Anything else must show in its own part too.
        let diffuse = match act.is_dynamic() {
            true if act != Act::Chases || own.mean > 0.0 => DIFFUSE,
            false if its_doing > 0.0 && own.mean > own.error => DIFFUSE / 3.0,
            _ => 0.0,
        };
        let grounds = [
            (is_sharp && (its_doing > 0.0 || act.is_dynamic()), whole, 0.0),
            (its_doing > 0.0 && own.reaches(NOTABLE), own, own.mean.min(NOTABLE + its_doing)),
            (diffuse > 0.0 && step.ply <= 1 && whole.reaches(NOTABLE), whole, diffuse * whole.mean),
        ];
        let holding =
            grounds.into_iter().filter_map(|(holds, size, worth)| holds.then_some((size, worth)));
        holding.max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// Whether a move is legal, and loses no material on its square.
pub fn is_sound(position: &Position, mv: Move) -> bool {
    position.is_playable(mv) && position.see_at_least(mv, 0)
}

/// Whether the reply that a finding starts with is sound after the worse move, and after few of the better.
pub fn is_enabled(worse: &Sample, better: &Sample, allowed: &Finding) -> bool {
    let (worse, reply) = (&worse.lines[0], allowed.line.moves[0]);
    // A check only puts it off.
    let is_open = |line: &Branch| line.position(1).in_check() || is_sound(line.position(1), reply);
    reply.to() != worse.moves[0].to()
        && is_sound(worse.position(1), reply)
        && better.mean(|line| is_open(line).into()).mean < 0.5
}
