//! What a move does to the position, where it wins nothing by force.
//!
//! The board says what a move does. The ledgers along the two lines then say whether that lasts,
//! and how much of the gap between them it explains.

mod king;
mod pawns;
mod pieces;
mod step;
#[cfg(test)]
mod tests;
mod trades;
mod words;

use shakmaty::Color;

use super::comparison::{Branch, Comparison};
use super::finding::{Finding, Part, Point};
use super::men::Man;
use step::{Measure, Step};

/// A deed must be worth this many centipawns, and this part of the gap, to be the reason for it.
const NOTABLE: f64 = 12.0;
const SHARE: f64 = 1.0 / 7.0;
/// This many are worth telling beside any gap.
const WEIGHTY: f64 = 24.0;
/// What a deed of a side's second move counts.
const LATER: f64 = 0.7;

/// `words.rs` says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    ExposesKing,
    GivesUpCastling,
    CastlesIntoDanger,
    WalksIntoDanger,
    RemovesGuard,
    OpensKing,
    StopsCastling,
    AttacksKing,
    Castles,
    SheltersKing,
    GuardsKing,
    EndsAttack,
    Retreats,
    Misplaces,
    LeavesOutpost,
    LeavesFile,
    Blocks,
    Develops,
    TakesOutpost,
    TakesFile,
    Invades,
    Centralises,
    Activates,
    Frees,
    Restricts,
    Chases,
    Pins,
    Attacks,
    Takes,
    Isolates,
    Doubles,
    MendsPawns,
    MakesPasser,
    PushesPasser,
    Blockades,
    TakesCenter,
    StrikesCenter,
    Breaks,
    GivesUpCenter,
    EndsBishopPair,
    Trades,
    TradesDown,
    TradesUnevenly,
    EntersPawnEnding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deed {
    pub act: Act,
    /// The man that it is about, and his side.
    pub man: Man,
    pub side: Color,
}

impl Deed {
    /// Whether it is over in a move, and so only counts when it comes at once.
    fn is_passing(self) -> bool {
        self.is_an_attack()
            || matches!(self.act, Act::Takes | Act::TakesCenter | Act::StrikesCenter)
    }

    /// Whether another does the same, if maybe on another square.
    fn is_like(self, other: Deed) -> bool {
        use Act::*;
        let is_anywhere = matches!(self.act, Develops | Castles | GuardsKing | AttacksKing);
        self == other || (is_anywhere && (self.act, self.man.role) == (other.act, other.man.role))
    }

    pub fn is_an_attack(self) -> bool {
        matches!(self.act, Act::Chases | Act::Attacks)
    }
}

/// A deed that the board shows, and how to tell what it is worth.
type Candidate = (Deed, Measure);

fn candidates(step: &Step) -> Vec<Candidate> {
    [king::find, pieces::find, pawns::find, trades::find]
        .iter()
        .flat_map(|find| find(step))
        .collect()
}

impl Act {
    /// Whether a side does it sooner or later anyway, so that no one move allows it.
    fn is_routine(self) -> bool {
        use Act::*;
        matches!(self, Castles | SheltersKing | GuardsKing | Develops | Activates | Frees | Trades)
    }
}

/// The weightiest deed in the first moves of the side that `part` is about.
fn weightiest(steps: &[Step], part: Part, gap: i32) -> Option<(f64, Finding)> {
    let least = (SHARE * f64::from(gap)).clamp(NOTABLE, WEIGHTY);
    let first = part.first_ply();
    let weigh = |step: &Step, (deed, measure): Candidate| {
        let is_direct = step.ply == 0 || (step.ply == 1 && step.is_enabled());
        let nearness = if step.ply == first { 1.0 } else { LATER };
        let is_told = match deed.act.is_routine() {
            true => is_direct,
            false => step.ply == first || !deed.is_passing(),
        };
        let most = if deed.act.is_routine() { WEIGHTY } else { f64::MAX };
        let weight = (nearness * step.weigh(measure)).min(most);
        let line = step.line.quote(first, step.ply + 1 - first);
        (weight >= least && is_told).then(|| (weight, Finding::new(part, line, Point::Deed(deed))))
    };
    let weighed =
        steps.iter().flat_map(|step| candidates(step).into_iter().filter_map(|it| weigh(step, it)));
    // Of two equal ones the first is the more telling.
    weighed.rev().max_by(|a, b| a.0.total_cmp(&b.0))
}

/// The gainer's first move in a line, and the second if the first forces matters. Those that the
/// other line has too explain nothing.
fn steps<'a>(line: &'a Branch, other: &'a Branch, first: usize) -> Vec<Step<'a>> {
    let is_forcing =
        || line.position(first).is_noisy(line.moves[first]) || line.position(first + 1).in_check();
    let plies = [first, first + 2].into_iter().filter(|&ply| ply < line.moves.len());
    let plies = plies.filter(|&ply| ply == first || is_forcing());
    let steps = plies.map(|ply| Step::new(line, other, ply, line.position(first).turn()));
    steps.filter(|step| step.ply == 0 || step.is_only_here()).collect()
}

/// The harm that the worse move does or allows, and the good that it misses.
pub fn of_worse(comparison: &Comparison) -> Vec<Finding> {
    let (Comparison { better, worse }, gap) = (comparison, comparison.gap());
    let mut found: Vec<(f64, Finding)> = [
        weightiest(&[Step::new(worse, better, 0, !worse.mover())], Part::Played, gap),
        weightiest(&steps(worse, better, 1), Part::Allowed, gap),
        weightiest(&steps(better, worse, 0), Part::Missed, gap),
    ]
    .into_iter()
    .flatten()
    .collect();
    // A move does not miss what it does itself, with the same kind of man.
    let done = candidates(&Step::new(worse, better, 0, worse.mover()));
    found.retain(|(_, finding)| match (finding.part, &finding.point) {
        (Part::Missed, Point::Deed(deed)) => !done.iter().any(|(own, _)| own.is_like(*deed)),
        _ => true,
    });
    // An exchange belongs to the move that starts it, and is not told again of the recapture.
    found.dedup_by(|later, earlier| later.1.point == earlier.1.point);
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.truncate(2);
    let least = found.first().map_or(0.0, |(weight, _)| weight * 0.65);
    found.retain(|(weight, _)| *weight >= least);
    // What the move does comes before what it allows, and that before what it misses.
    found.sort_by_key(|(_, finding)| (finding.part == Part::Missed, finding.part == Part::Allowed));
    found.into_iter().map(|(_, finding)| finding).collect()
}

/// The good that the better move does, whether or not the other move does it too.
pub fn of_better(comparison: &Comparison) -> Option<Finding> {
    let Comparison { better, worse } = comparison;
    let step = Step::new(better, worse, 0, better.mover()).on_its_own();
    weightiest(&[step], Part::Played, 0).map(|(_, finding)| finding)
}
