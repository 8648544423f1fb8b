//! Positional findings: what a move does, where it wins nothing by force.
//!
//! The board says what each move of each continuation does: those are its effects. An effect is a
//! reason if most continuations of one move have it and few of the other's, and if the part of the
//! ledger that it shows in differs between the two by well more than its error.

mod effect;
mod king;
mod measure;
mod pawns;
mod pieces;
mod step;
#[cfg(test)]
mod tests;
mod trades;
mod words;

use shakmaty::{Color, Square};

use super::comparison::Branch;
use super::finding::{Finding, Part, Point};
use super::men::reach;
use super::sample::{Estimate, Sample, Samples};
use crate::board::{Move, Position};
pub use effect::{Act, Effect};
pub use measure::Measure;
pub use step::Step;

/// An effect is worth telling from this many centipawns on.
const NOTABLE: f64 = 8.0;
/// The share of one move's continuations that must have it, beyond that of the other's.
const MOST: f64 = 0.4;
/// What an effect of a side's first move counts, of its second and of its third.
const NEARNESS: [f64; 3] = [1.0, 0.8, 0.6];
/// A fault of this weight comes first, whatever was missed besides.
const GRAVE: f64 = 12.0;
/// What a missed chance counts beside a fault.
const MISSED: f64 = 0.8;
/// What a centipawn of the whole ledger counts, beside one of the part that an effect shows in.
const DIFFUSE: f64 = 0.25;
/// What a move changes at once may grow so many times.
const GROWTH: f64 = 4.0;
/// The plies that are quoted to show that a man stays where he is.
const LASTING: usize = 5;
/// A finding must weigh this share of the weightiest, and a second fault of the move this share
/// of the first.
const SECOND: f64 = 0.5;
const TWIN: f64 = 0.8;

/// An effect that the board shows, and the part of the ledger that tells its worth.
pub type Candidate = (Effect, Measure);

pub fn candidates(step: &Step) -> Vec<Candidate> {
    let finders = [king::find, pieces::find, pawns::find, trades::find];
    finders.iter().flat_map(|find| find(step)).collect()
}

/// An effect, with the first step that has it in each continuation that does.
pub type Sightings<'a> = Vec<(Step<'a>, Candidate)>;

/// The effects in favour of `gainer` at some plies of a sample.
pub fn survey<'a>(sample: &'a Sample, plies: &[usize], gainer: Color) -> Vec<Sightings<'a>> {
    let mut effects: Vec<Sightings> = Vec::new();
    for line in &sample.lines {
        for step in plies.iter().filter_map(|&ply| Step::new(line, ply, gainer)) {
            for candidate in candidates(&step) {
                match effects.iter_mut().find(|seen| seen[0].1.0.is_like(candidate.0)) {
                    Some(seen) if std::ptr::eq(seen[seen.len() - 1].0.line, line) => {}
                    Some(seen) => seen.push((step, candidate)),
                    None => effects.push(vec![(step, candidate)]),
                }
            }
        }
    }
    effects
}

/// The sighting in the most typical of the continuations that have an effect earliest.
pub fn typical<'a>(sample: &Sample, seen: &Sightings<'a>) -> (Step<'a>, Candidate) {
    let first = seen.iter().map(|(step, _)| step.ply).min();
    let of = |line: &Branch| {
        seen.iter().find(|(step, _)| std::ptr::eq(step.line, line) && Some(step.ply) == first)
    };
    *sample.typical(|line| of(line).is_some()).and_then(of).expect("the effect was seen")
}

fn finding(part: Part, step: &Step, effect: Effect, size: Option<Estimate>) -> Finding {
    let first = part.first_ply();
    let plies = match effect.act {
        act if act.is_lasting() => LASTING,
        Act::Breaks | Act::StrikesCenter => step.ply + 1 - first,
        _ => step.settled - first,
    };
    let price = Some(step.price()).filter(|price| step.is_gain() && price.pawns() > 0);
    let point = Point::Positional { effect, price };
    Finding { size, ..Finding::new(part, step.line.quote(first, plies), point) }
}

/// The findings of one part that `here` has and `there` lacks, each with its weight.
fn weighed(here: &Sample, there: &Sample, part: Part) -> Vec<(f64, Finding)> {
    let gainer = here.lines[0].mover() ^ (part != Part::Missed);
    let plies: &[usize] = match part {
        Part::Played => &[0],
        Part::Allowed => &[1, 3, 5],
        _ => &[0, 2, 4],
    };
    let elsewhere = survey(there, &[0, 1, 2, 3, 4, 5], gainer);
    let weigh = |seen: Sightings| {
        let (step, (effect, measure)) = typical(here, &seen);
        // A move that could be made at once is missed, even if it comes later.
        let is_in_time = |(other, _): &&(Step, Candidate)| step.ply > 0 || other.ply == 0;
        let others = elsewhere.iter().find(|others| others[0].1.0.is_like(effect));
        let others = others.map_or(0, |others| others.iter().filter(is_in_time).count());
        let share =
            seen.len() as f64 / here.lines.len() as f64 - others as f64 / there.lines.len() as f64;
        let size_by = |measure: Measure| {
            let worth = |sample: &Sample| sample.mean(|line| measure.along(line, gainer));
            worth(here).minus(worth(there))
        };
        let found = finding(part, &step, effect, None);
        let is_to_the_point = match step.ply {
            0 => true,
            1 => {
                !effect.act.is_routine()
                    || matches!(effect.act, Act::Attacks | Act::TradesDown)
                    || is_enabled(here, there, &found)
            }
            _ if effect.act.is_routine() => false,
            _ => {
                step.is_led_up_to()
                    || step.ply <= 3
                        && (effect.act.salience() > 1.0 || effect.act == Act::AttacksKing)
            }
        };
        if share < MOST || !is_to_the_point {
            return None;
        }
        // A move answers for what it changes at once, and for what grows out of that.
        let its_doing = match step.at_once(measure) {
            _ if effect.act.is_lasting() || matches!(measure, Measure::Whole) => f64::MAX,
            at_once => (GROWTH * at_once).max(0.0),
        };
        let (own, whole) = (size_by(measure), size_by(Measure::Whole));
        // What gains time shows all over the ledger. Anything else must show in its own part too.
        let diffuse = match effect.act.is_dynamic() {
            true if effect.act != Act::Chases || own.mean > 0.0 => DIFFUSE,
            false if its_doing > 0.0 && own.mean > own.error => DIFFUSE / 3.0,
            _ => 0.0,
        };
        let own = (its_doing > 0.0 && own.reaches(NOTABLE))
            .then(|| (own, own.mean.min(NOTABLE + its_doing)));
        let whole = (diffuse > 0.0 && step.ply <= 1 && whole.reaches(NOTABLE))
            .then_some((whole, diffuse * whole.mean));
        let (size, worth) = own.into_iter().chain(whole).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let nearness =
            seen.iter().map(|(step, _)| NEARNESS[step.ply / 2]).sum::<f64>() / seen.len() as f64;
        let weight = worth * effect.act.salience() * share.sqrt() * nearness;
        Some((weight, Finding { size: Some(size), ..found }))
    };
    let mut found: Vec<_> = survey(here, plies, gainer).into_iter().filter_map(weigh).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found
}

/// Whether a move is legal, and loses no material on its square.
fn is_sound(position: &Position, mv: Move) -> bool {
    position.is_playable(mv) && position.see_at_least(mv, 0)
}

/// Whether the reply that a finding starts with is sound after the worse move, and after few of the better.
fn is_enabled(worse: &Sample, better: &Sample, allowed: &Finding) -> bool {
    let (worse, reply) = (&worse.lines[0], allowed.line.moves[0]);
    // A check only puts it off.
    let is_open = |line: &Branch| line.position(1).in_check() || is_sound(line.position(1), reply);
    reply.to() != worse.moves[0].to()
        && is_sound(worse.position(1), reply)
        && better.mean(|line| is_open(line).into()).mean < 0.5
}

/// Whether that is the better move's doing.
fn is_prevented(samples: &Samples, allowed: &Finding) -> bool {
    let start = samples.better.lines[0].position(0);
    is_enabled(&samples.worse, &samples.better, allowed)
        && !start.in_check()
        && is_sound(&start.pass(), allowed.line.moves[0])
}

/// The square that a reply goes to, if the worse move has just taken its guard away.
fn unguarded(samples: &Samples, allowed: &Finding) -> Option<Square> {
    let (worse, reply) = (&samples.worse.lines[0], allowed.line.moves[0]);
    let (mv, square, before) = (worse.moves[0], reply.to(), worse.position(0));
    let was_unsafe = !before.in_check() && {
        let passed = before.pass();
        passed.is_playable(reply) && !passed.see_at_least(reply, 0)
    };
    let is_left = reach(before, mv.from()).contains(square)
        && !reach(worse.position(1), mv.to()).with(mv.to()).contains(square);
    (was_unsafe && is_left && worse.position(1).see_at_least(reply, 0)).then_some(square)
}

/// What the worse move does and allows, beside what `others` do. The weightiest comes first.
fn faults(worse: &Sample, others: &Sample) -> Vec<(f64, Finding)> {
    if others.lines.is_empty() {
        return Vec::new();
    }
    let mut found = [Part::Played, Part::Allowed].map(|part| weighed(worse, others, part)).concat();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found
}

/// Whether the first finding stands so far ahead that more continuations would not change its kind.
fn is_clear(found: &[(f64, Finding)]) -> bool {
    found.first().is_some_and(|(weight, first)| {
        let doubt = first.size.map_or(0.0, |size| 2.0 * size.error / size.mean);
        doubt < 0.5
            && found.iter().all(|(rival, other)| {
                other.kind() == first.kind() || *rival < weight * (1.0 - doubt)
            })
    })
}

/// Whether more continuations would leave the worse move's faults beside the good moves as they are.
pub fn are_faults_clear(samples: &Samples) -> bool {
    is_clear(&faults(&samples.worse, &samples.others))
}

/// The harm that the worse move does or allows, and then the good that it misses: two findings at
/// most. Also whether more continuations of the better move would leave the first as it is.
pub fn of_worse(samples: &Samples) -> (Vec<Finding>, bool) {
    let mut grave = faults(&samples.worse, &samples.others);
    grave.retain(|(weight, _)| *weight >= GRAVE);
    let missed = weighed(&samples.better, &samples.worse, Part::Missed).into_iter();
    let mut found = [grave.clone(), faults(&samples.worse, &samples.better)].concat();
    found.extend(missed.map(|(weight, finding)| (MISSED * weight, finding)));
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let Some(&(most, _)) = found.first() else { return (Vec::new(), false) };
    let is_clear = !grave.is_empty() || is_clear(&found);
    found.retain(|(weight, _)| *weight >= SECOND * most);
    let fault = found.iter().find(|(_, finding)| finding.part != Part::Missed);
    let (weight, first) = grave.first().or(fault).unwrap_or(&found[0]).clone();
    let is_twin = |(other_weight, other): &&(f64, Finding)| {
        [first.part, other.part] == [Part::Played; 2]
            && other.kind() != first.kind()
            && *other_weight >= TWIN * weight
    };
    // An exchange belongs to the move that starts it, and is not told again of the recapture.
    // Nor is one side's loss told again as the other's gain.
    let gist = |finding: &Finding| {
        finding.effect().map(|effect| match effect.act {
            Act::Chases => Act::LosesTime,
            Act::OpensKing => Act::ExposesKing,
            act => act,
        })
    };
    let is_news = |(_, other): &&(f64, Finding)| {
        other.part != first.part
            && other.effect() != first.effect()
            && (other.part == Part::Missed || gist(other) != gist(&first))
    };
    let second =
        found.iter().find(is_twin).or(found.iter().find(is_news)).map(|(_, it)| it.clone());
    let mut findings: Vec<Finding> = [first].into_iter().chain(second).collect();
    findings.sort_by_key(|finding| (finding.part == Part::Missed, finding.part == Part::Allowed));
    if let Some(allowed) = findings.iter_mut().find(|finding| finding.part == Part::Allowed) {
        allowed.unguarded = unguarded(samples, allowed);
    }
    if let [allowed] = &findings[..]
        && allowed.part == Part::Allowed
        && allowed.unguarded.is_none()
        && is_prevented(samples, allowed)
    {
        let (better, reply) = (samples.better.lines[0].quote(0, 1), allowed.line.first());
        findings.push(Finding::new(Part::Missed, better, Point::Prevention(reply.into())));
    }
    (findings, is_clear)
}

/// The good that the better move does and the other does not, or the harm that it prevents.
pub fn of_better(samples: &Samples) -> Option<Finding> {
    let prevented = weighed(&samples.worse, &samples.better, Part::Allowed)
        .into_iter()
        .filter(|(_, allowed)| is_prevented(samples, allowed));
    let prevented = prevented.map(|(weight, allowed)| {
        let (own, point) =
            (samples.better.lines[0].quote(0, 1), Point::Prevention(allowed.line.first().into()));
        (weight, Finding { size: allowed.size, ..Finding::new(Part::Played, own, point) })
    });
    let best = weighed(&samples.better, &samples.worse, Part::Missed)
        .into_iter()
        .chain(prevented)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, finding)| Finding { part: Part::Played, ..finding })
}

/// The most that the mover's first `moves` moves in one line do for it, by what they change at once.
pub fn of_line(line: &Branch, moves: usize) -> Option<Finding> {
    let steps = (0..moves).filter_map(|index| Step::new(line, 2 * index, line.mover()));
    let weighed = steps.flat_map(|step| {
        candidates(&step).into_iter().map(move |(effect, measure)| {
            let weight =
                step.at_once(measure).max(1.0) * effect.act.salience() * NEARNESS[step.ply / 2];
            (weight, finding(Part::Played, &step, effect, None))
        })
    });
    weighed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, finding)| finding)
}
