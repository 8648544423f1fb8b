//! Deeds that change the pawns.

use shakmaty::{Bitboard, Color, File, Role, Square};

use super::step::{Measure, Step};
use super::{Act, Candidate};
use crate::analysis::men::{Man, reach};
use crate::board::geometry::{edge_distance, files_of, forward, relative_rank};
use crate::eval::Theme;

/// In centipawns: a pawn break that the other line does without.
const BREAK: f64 = 25.0;

fn pawn(square: Square) -> Man {
    Man { role: Role::Pawn, square }
}

/// A pawn that the step gives a feature. It keeps it to the end, and the other line has fewer such.
fn gained(step: &Step, theme: Theme, side: Color) -> Option<Man> {
    let [before, after, end, other] = step.feature(theme, side);
    let new = after & !files_of(before) & files_of(end) & !files_of(other);
    new.first().filter(|_| after.count() > before.count()).map(pawn)
}

fn structure(step: &Step) -> Vec<Candidate> {
    let (gainer, loser) = (step.gainer, !step.gainer);
    let flaw = |act: Act, theme: Theme| {
        Some(step.deed(act, gained(step, theme, loser)?, loser, Measure::Feature(theme, loser)))
    };
    let mended = || {
        let theme = Theme::DoubledPawn;
        let [before, after, end, other] = step.feature(theme, gainer);
        let count = |position: &crate::board::Position| position.pieces(gainer, Role::Pawn).count();
        let square = (before & !files_of(after | end) & files_of(other)).first()?;
        (count(step.before()) == count(step.after())).then(|| {
            step.deed(Act::MendsPawns, pawn(square), gainer, Measure::Feature(theme, gainer))
        })
    };
    let deeds = [
        flaw(Act::Doubles, Theme::DoubledPawn),
        flaw(Act::Isolates, Theme::IsolatedPawn),
        mended(),
    ];
    deeds.into_iter().flatten().collect()
}

fn passers(step: &Step) -> Option<Candidate> {
    let (gainer, loser, landed) =
        (step.gainer, !step.gainer, step.landed().filter(|_| step.is_gain()));
    let stands_in = |squares: Bitboard| landed.filter(|man| squares.contains(man.square));
    let [ours, theirs] = [gainer, loser].map(|side| step.feature(Theme::Passer, side)[1]);
    let (act, man, side) = match gained(step, Theme::Passer, gainer) {
        Some(man) => (Act::MakesPasser, man, gainer),
        None if let Some(man) = stands_in(ours) => (Act::PushesPasser, man, gainer),
        None => {
            let stop = stands_in(forward(loser, theirs))?.square;
            (Act::Blockades, pawn(forward(gainer, stop.into()).first()?), loser)
        }
    };
    Some(step.deed(act, man, side, Measure::Passers(side)))
}

fn center(step: &Step) -> Option<Candidate> {
    let (side, from, to) = (step.actor(), step.mover(), step.mv().to());
    let moved = step.line.position(step.ply + 1);
    let is_push = step.before().victim(step.mv()).is_none();
    let targets = reach(moved, to) & moved.pieces(!side, Role::Pawn);
    let lever = targets.first().filter(|_| is_push && step.is_only_here());
    let is_central = edge_distance(to.file()) >= 2 && relative_rank(side, to) >= 3;
    let act = match step.is_gain() {
        _ if from.role != Role::Pawn => return None,
        true if let Some(target) = lever => {
            let is_central = matches!(target.file(), File::D | File::E)
                && edge_distance(to.file()) >= 2
                && moved.non_pawns(!side).count() >= 3;
            let act = if is_central { Act::StrikesCenter } else { Act::Breaks };
            return Some(step.deed(act, pawn(target), !side, Measure::Fixed(BREAK)));
        }
        true if is_central && step.landed().is_some() => Act::TakesCenter,
        false
            if Bitboard::CENTER.contains(from.square)
                && step.settled == step.ply + 2
                && !is_push =>
        {
            Act::GivesUpCenter
        }
        _ => return None,
    };
    Some(step.deed(act, pawn(to), side, Measure::Center))
}

pub fn find(step: &Step) -> Vec<Candidate> {
    structure(step).into_iter().chain(passers(step)).chain(center(step)).collect()
}
