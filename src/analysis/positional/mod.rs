//! Positional findings: what a move does, where it wins nothing by force.
//!
//! The board says what each move of each continuation does: those are its effects. An effect is a
//! reason if most continuations of one move have it and few of the other's, and if the part of the
//! ledger that it shows in differs between the two by well more than its error. It is one too if
//! its move is far better than any other, since the gap then hangs on that move.

mod effect;
mod king;
mod measure;
mod pawns;
mod pieces;
mod step;
#[cfg(test)]
mod tests;
mod trades;
mod weigh;
mod words;

use shakmaty::{Color, Square};

use super::comparison::Branch;
use super::finding::{Finding, Part, Point};
use super::men::reach;
use super::sample::{Estimate, Sample, Samples};
pub use effect::{Act, Effect};
pub use measure::Measure;
pub use step::Step;
use weigh::{DIFFUSE, NEARNESS, is_enabled, is_sound, weighed};

/// A fault of this weight comes first, whatever was missed besides.
const GRAVE: f64 = 12.0;
/// What a missed chance counts beside a fault.
const MISSED: f64 = 0.8;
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

/// Whether the better move is what keeps that reply from being sound.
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
    let mut found =
        [Part::Played, Part::Allowed].map(|part| weighed(worse, others, worse, part)).concat();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found
}

/// A forcing move together with what it leads to, if a finding is either of the two.
fn with_sequel(finding: &Finding, found: &[(f64, Finding)]) -> Option<Finding> {
    let starts_alike =
        |it: &&Finding| it.part == finding.part && it.line.moves[0] == finding.line.moves[0];
    let alike = [finding].into_iter().chain(found.iter().map(|(_, it)| it).filter(starts_alike));
    let mut alike = alike.filter_map(|it| Some((it, it.effect()?, it.line.moves.len())));
    let (lead, attack, _) =
        alike.clone().find(|&(_, effect, plies)| plies == 1 && effect.act.is_forcing())?;
    let capture = alike.clone().find(|&(_, effect, plies)| plies > 1 && effect.act == Act::Takes);
    let is_sequel = |&(it, effect, plies): &(&Finding, Effect, usize)| {
        let is_weighty = effect.salience() > 1.0 || matches!(it.kind(), "trade" | "king-safety");
        let is_wanted = std::ptr::eq(it, finding) || is_weighty && plies <= 4;
        plies > 2 && effect.act != attack.act && is_wanted
    };
    let (sequel, effect, _) = capture.or_else(|| alike.find(is_sequel))?;
    let is_either = finding.line.moves.len() > 2 || finding.effect() == Some(attack);
    is_either.then(|| Finding {
        proof: Some(sequel.line.rest()),
        also: Some(effect),
        ..lead.clone()
    })
}

/// Whether the first finding stands so far ahead that more continuations would not change its kind.
fn is_clear(found: &[(f64, Finding)]) -> bool {
    found.first().is_some_and(|(weight, first)| {
        let doubt = first.size.map_or(0.0, |size| 2.0 * size.error / size.mean.abs());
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
    let missed =
        weighed(&samples.better, &samples.worse, &samples.others, Part::Missed).into_iter();
    let mut found = [grave.clone(), faults(&samples.worse, &samples.better)].concat();
    found.extend(missed.map(|(weight, finding)| (MISSED * weight, finding)));
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let Some(&(most, _)) = found.first() else { return (Vec::new(), false) };
    let is_clear = !grave.is_empty() || is_clear(&found);
    let all = found.clone();
    found.retain(|(weight, _)| *weight >= SECOND * most);
    let fault = found.iter().find(|(_, finding)| finding.part != Part::Missed);
    let (weight, first) = grave.first().or(fault).unwrap_or(&found[0]).clone();
    let is_twin = |(other_weight, other): &&(f64, Finding)| {
        [first.part, other.part] == [Part::Played; 2]
            && other.kind() != first.kind()
            && other.line.moves.len() <= first.line.moves.len()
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
            && other.effect().map(|it| it.predicate()) != first.effect().map(|it| it.predicate())
            && (other.part == Part::Missed
                || gist(other) != gist(&first)
                    && first.line.moves.get(1..) != Some(&other.line.moves))
    };
    let second =
        found.iter().find(is_twin).or(found.iter().find(is_news)).map(|(_, it)| it.clone());
    let mut findings: Vec<Finding> = [first].into_iter().chain(second).collect();
    findings.sort_by_key(|finding| (finding.part == Part::Missed, finding.part == Part::Allowed));
    if let Some(first) = findings.iter_mut().find(|finding| finding.part != Part::Played) {
        *first = with_sequel(first, &all).unwrap_or(first.clone());
    }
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
    let prevented = weighed(&samples.worse, &samples.better, &samples.worse, Part::Allowed)
        .into_iter()
        .filter(|(_, allowed)| is_prevented(samples, allowed));
    let prevented = prevented.map(|(weight, allowed)| {
        let (own, point) =
            (samples.better.lines[0].quote(0, 1), Point::Prevention(allowed.line.first().into()));
        (weight, Finding { size: allowed.size, ..Finding::new(Part::Played, own, point) })
    });
    let best = weighed(&samples.better, &samples.worse, &samples.others, Part::Missed)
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
                step.at_once(measure).max(1.0) * effect.salience() * NEARNESS[step.ply / 2];
            (weight, finding(Part::Played, &step, effect, None))
        })
    });
    weighed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, finding)| finding)
}
