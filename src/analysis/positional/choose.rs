//! Which of the weighed effects are told: the fault first, and then what the better move is for.

use shakmaty::Square;

use super::weigh::{NEARNESS, SHARP, is_enabled, is_sound, weighed};
use super::{Act, Candidate, Effect, Measure, Step, candidates, finding};
use crate::analysis::comparison::Branch;
use crate::analysis::finding::{Finding, Part, Point};
use crate::analysis::men::reach;
use crate::analysis::sample::{Sample, Samples};
use crate::board::Move;

/// A fault of this weight comes first, whatever was missed besides.
const GRAVE: f64 = 12.0;
/// What a missed chance counts beside a fault.
const MISSED: f64 = 0.8;
/// A finding must weigh this share of the weightiest, and a second fault of the move this share
/// of the first.
const SECOND: f64 = 0.5;
const TWIN: f64 = 0.8;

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
    let leads = |effect: Effect| effect.act.is_forcing() || effect.act == Act::TakesFile;
    let (lead, attack, _) =
        alike.clone().find(|&(_, effect, plies)| plies == 1 && leads(effect))?;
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

/// Whether the move itself gives up something that lasts, such as a square or the bishop pair.
fn is_concession(fault: &Finding) -> bool {
    fault.part == Part::Played && fault.effect().is_some_and(|effect| effect.salience() >= 2.0)
}

/// Whether a fault is told even where any move but the better would have done as badly: it is a
/// lasting concession, it makes the reply possible, or that reply stands out.
fn is_own(samples: &Samples, fault: &Finding) -> bool {
    let stands_out = |&reply: &Move| samples.worse.margin(1, reply).is_none_or(|it| it >= SHARP);
    let moves = &fault.line.moves;
    match fault.part {
        Part::Played => is_concession(fault),
        _ if is_enabled(&samples.worse, &samples.better, fault) => true,
        _ => {
            moves.iter().all(|mv| mv.to() == moves[0].to()) && moves.first().is_some_and(stands_out)
        }
    }
}

/// The harm that the worse move does or allows, and then the good that it misses: two findings at
/// most. Also whether more continuations of the better move would leave the first as it is.
pub fn of_worse(samples: &Samples) -> (Vec<Finding>, bool) {
    let faults = |others: &Sample| {
        let mut found = faults(&samples.worse, others);
        found.retain(|(_, fault)| !samples.is_missed_chance() || is_own(samples, fault));
        found
    };
    let mut grave = faults(&samples.others);
    grave.retain(|(weight, _)| *weight >= GRAVE);
    let mut missed = weighed(&samples.better, &samples.worse, &samples.others, Part::Missed);
    missed.retain(|(_, finding)| !finding.effect().is_some_and(Effect::is_bare_check));
    let mut found = [grave.clone(), faults(&samples.better)].concat();
    found.extend(missed.into_iter().map(|(weight, finding)| (MISSED * weight, finding)));
    found.sort_by(|a, b| b.0.total_cmp(&a.0));

    let Some(&(most, _)) = found.first() else { return (Vec::new(), false) };
    let weighty = &found[..found.partition_point(|(weight, _)| *weight >= SECOND * most)];
    // Where several moves are good, the fault lies with the one that is not, however slight it is.
    let is_at_fault = samples.has_equals();
    let mut considered = if is_at_fault { &found } else { weighty }.iter();
    let concession = found.iter().find(|(weight, it)| *weight >= GRAVE && is_concession(it));
    let fault = concession
        .or(grave.first())
        .or(considered.find(|(_, it)| it.part != Part::Missed))
        .cloned();
    let seen = || first_effect(&samples.worse, &samples.better, false).filter(|_| is_at_fault);
    let (weight, first) = fault.or_else(|| Some((0.0, seen()?))).unwrap_or(found[0].clone());
    let findings = [first.clone()].into_iter().chain(second((weight, &first), weighty)).collect();
    (completed(findings, samples, &found), !grave.is_empty() || is_clear(&found))
}

/// What the board shows of the two moves, for when the averages bear nothing out.
pub fn of_board(samples: &Samples) -> Option<Finding> {
    match samples.is_missed_chance() {
        true => aim(samples, &[]),
        false => first_effect(&samples.worse, &samples.better, false),
    }
}

/// Another fault of the move that weighs about as much as the first finding, or else news of another part.
fn second((weight, first): (f64, &Finding), found: &[(f64, Finding)]) -> Option<Finding> {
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
            && !other.effect().is_some_and(|it| it.act.is_lasting() && it.act != Act::LosesTime)
            && other.effect().map(|it| it.predicate()) != first.effect().map(|it| it.predicate())
            && (other.part == Part::Missed
                || gist(other) != gist(first)
                    && first.line.moves.get(1..) != Some(&other.line.moves))
    };
    found.iter().find(is_twin).or(found.iter().find(is_news)).map(|(_, it)| it.clone())
}

/// The findings in the order of the moves, with what they lead to, and with what the better move is for.
fn completed(
    mut findings: Vec<Finding>,
    samples: &Samples,
    all: &[(f64, Finding)],
) -> Vec<Finding> {
    findings.sort_by_key(|finding| (finding.part == Part::Missed, finding.part == Part::Allowed));
    if let Some(first) = findings.iter_mut().find(|finding| finding.part != Part::Played) {
        *first = with_sequel(first, all).unwrap_or(first.clone());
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
    if matches!(&findings[..], [only] if only.part != Part::Missed) {
        findings.extend(aim(samples, all));
    }
    findings
}

/// What the better move is for, even if that explains little of the gap. `found` has what does.
pub fn aim(samples: &Samples, found: &[(f64, Finding)]) -> Option<Finding> {
    let is_telling =
        |it: &&Finding| it.part == Part::Missed && !it.effect().is_some_and(Effect::is_vague);
    match found.iter().map(|(_, finding)| finding).find(is_telling) {
        Some(missed) => with_sequel(missed, found).or(Some(missed.clone())),
        None => Some(Finding {
            part: Part::Missed,
            ..first_effect(&samples.better, &samples.worse, true)?
        }),
    }
}

/// The weightiest good or harm that the first move of one sample does at once, and that of another
/// does not. It needs no averages, so harm counts only if it is plain on the board.
fn first_effect(here: &Sample, there: &Sample, is_gain: bool) -> Option<Finding> {
    let gainer = here.lines[0].mover() ^ !is_gain;
    let [step, other] = [here, there].map(|sample| Step::new(sample.typical(|_| true)?, 0, gainer));
    let (step, shared) = (step?, candidates(&other?));
    let is_plain = |effect: Effect, measure: Measure| match measure {
        Measure::King(_) => false,
        Measure::Whole => effect.act != Act::TradesDown,
        _ => step.at_once(measure) > 0.0,
    };
    let found = weightiest([step].into_iter(), |&(effect, measure)| {
        !effect.is_vague()
            && shared.iter().all(|(other, _)| other.act != effect.act)
            && (is_gain || !effect.act.is_lasting() && is_plain(effect, measure))
    })?;
    Some(Finding { size: Some(Measure::Whole.between(here, there, gainer)), ..found })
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
    weightiest(steps, |_| true)
}

fn weightiest<'a>(
    steps: impl Iterator<Item = Step<'a>>,
    is_wanted: impl Fn(&Candidate) -> bool + Copy,
) -> Option<Finding> {
    let weighed = steps.flat_map(|step| {
        candidates(&step).into_iter().filter(is_wanted).map(move |(effect, measure)| {
            let weight =
                step.at_once(measure).max(1.0) * effect.salience() * NEARNESS[step.ply / 2];
            (weight, finding(Part::Played, &step, effect, None))
        })
    });
    weighed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, finding)| finding)
}
