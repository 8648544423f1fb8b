//! Positional findings: what a move does, where it wins nothing by force.
//!
//! The board says what each move of each continuation does: those are its effects. An effect is a
//! reason if most continuations of one move have it and few of the other's, and if the part of the
//! ledger that it shows in differs between the two by well more than its error. It is one too if
//! its move is far better than any other, since the gap then hangs on that move.

mod choose;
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

use shakmaty::Color;

use super::comparison::Branch;
use super::finding::{Finding, Part, Point};
use super::sample::{Estimate, Sample};
pub use choose::{aim, are_faults_clear, of_better, of_board, of_line, of_worse};
pub use effect::{Act, Effect};
pub use measure::Measure;
pub use step::Step;
use weigh::DIFFUSE;

/// The plies that are quoted to show that a man stays where he is.
const LASTING: usize = 5;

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
