//! Effects that change the pawns.

use shakmaty::{Bitboard, Color, File, Role, Square};

use super::{Act, Candidate, Effect, Measure, Step};
use crate::analysis::comparison::is_quiet;
use crate::analysis::material::MaterialDiff;
use crate::analysis::men::{Man, holes, man_at, reach};
use crate::board::Position;
use crate::board::geometry::{edge_distance, files_of, forward, relative_rank};
use crate::eval::Theme;

fn pawn(square: Square) -> Man {
    Man { role: Role::Pawn, square }
}

/// A pawn that the step gives a feature, and that keeps it to the end of the line.
fn gained(step: &Step, theme: Theme, side: Color) -> Option<Man> {
    let [before, after, end] = step.feature(theme, side);
    let new = after & !files_of(before) & files_of(end);
    let most_central = new.into_iter().rev().max_by_key(|square| edge_distance(square.file()));
    most_central.filter(|_| after.count() > before.count()).map(pawn)
}

fn structure(step: &Step) -> Vec<Candidate> {
    let (gainer, loser) = (step.gainer, !step.gainer);
    let flaw = |act: Act, theme: Theme| {
        // A lone or backward pawn is only weak where rooks can get at it.
        let man = gained(step, theme, loser)?;
        let is_open = !step.after().pieces(gainer, Role::Pawn).intersects(man.square.file());
        (is_open || act == Act::Doubles)
            .then(|| step.effect(act, man, loser, Measure::Feature(theme, loser)))
    };
    let mended = || {
        let theme = Theme::DoubledPawn;
        let [before, after, end] = step.feature(theme, gainer);
        let count = |position: &Position| position.pieces(gainer, Role::Pawn).count();
        let square = (before & !files_of(after | end)).first()?;
        (count(step.before()) == count(step.after())).then(|| {
            step.effect(Act::MendsPawns, pawn(square), gainer, Measure::Feature(theme, gainer))
        })
    };
    let new_holes = holes(step.after(), loser) & !holes(step.before(), loser);
    let hole =
        |square| step.effect(Act::LeavesHole, pawn(square), loser, Measure::Square(square, gainer));
    let effects = [
        flaw(Act::Doubles, Theme::DoubledPawn),
        flaw(Act::Isolates, Theme::IsolatedPawn),
        flaw(Act::HoldsBack, Theme::BackwardPawn),
        mended(),
    ];
    effects
        .into_iter()
        .flatten()
        .chain(new_holes.into_iter().filter(|_| !step.is_gain()).map(hole))
        .collect()
}

fn passers(step: &Step) -> Option<Candidate> {
    let (gainer, loser, landed) =
        (step.gainer, !step.gainer, step.landed().filter(|_| step.is_gain()));
    let stands_in = |squares: Bitboard| landed.filter(|man| squares.contains(man.square));
    let [ours, theirs] = [gainer, loser].map(|side| step.feature(Theme::Passer, side)[1]);
    // With queens on the board, a passed pawn counts only in the enemy's half.
    let counts = |man: &Man| {
        relative_rank(gainer, man.square) >= 4 || step.after().role(Role::Queen).is_empty()
    };
    let (act, man, side) = match gained(step, Theme::Passer, gainer).filter(counts) {
        Some(man) => (Act::MakesPasser, man, gainer),
        None if let Some(man) =
            stands_in(ours).filter(|_| step.before().victim(step.mv()).is_none()) =>
        {
            (Act::PushesPasser, man, gainer)
        }
        None => {
            let stop = stands_in(forward(loser, theirs))?.square;
            (Act::Blockades, pawn(forward(gainer, stop.into()).first()?), loser)
        }
    };
    Some(step.effect(act, man, side, Measure::Passers(side)))
}

fn center(step: &Step) -> Option<Candidate> {
    let (side, from, to) = (step.actor(), step.mover(), step.mv().to());
    let moved = step.line.position(step.ply + 1);
    let is_push = step.before().victim(step.mv()).is_none();
    let lever = (reach(moved, to) & moved.pieces(!side, Role::Pawn)).first().filter(|_| is_push);
    let is_central = edge_distance(to.file()) >= 2 && relative_rank(side, to) >= 3;
    let is_in_tension = lever.is_none()
        && reach(step.before(), from.square).intersects(step.before().pieces(!side, Role::Pawn));
    let is_recaptured = step.settled == step.ply + 2 && !is_push;
    let (act, square, owner) = match step.is_gain() {
        _ if from.role != Role::Pawn => return None,
        true if let Some(target) = lever => {
            let is_central = matches!(target.file(), File::D | File::E)
                && edge_distance(to.file()) >= 2
                && moved.non_pawns(!side).count() >= 3;
            (if is_central { Act::StrikesCenter } else { Act::Breaks }, target, !side)
        }
        true if is_central && is_push && step.landed().is_some() => (Act::TakesCenter, to, side),
        false if Bitboard::CENTER.contains(from.square) && is_recaptured => {
            (Act::GivesUpCenter, to, side)
        }
        false if (is_push || is_recaptured) && is_in_tension => {
            let (act, target) = (Act::ReleasesTension, man_at(step.before(), to));
            return Some((Effect { act, man: pawn(to), side, target }, Measure::Whole));
        }
        _ => return None,
    };
    Some(step.effect(act, pawn(square), owner, Measure::Center))
}

pub fn find(step: &Step) -> Vec<Candidate> {
    // In an exchange that wins or unbalances material, or that goes on, the pawns are a side issue.
    let diff = MaterialDiff::between(step.before(), step.after(), step.gainer);
    let is_over = step.settled == step.ply + 1 && diff.pawns().abs() == 1 && is_quiet(step.after());
    if !diff.gains().is_empty() && !is_over {
        return Vec::new();
    }
    // A pawn that has just taken one for nothing is no weakness.
    let flaws = if step.is_gain() && diff.pawns() < 0 { Vec::new() } else { structure(step) };
    flaws.into_iter().chain(passers(step)).chain(center(step)).collect()
}
