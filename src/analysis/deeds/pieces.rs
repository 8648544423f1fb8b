//! Deeds that make a piece better or worse.

use shakmaty::{Bitboard, Color, Role, Square};

use super::step::{Measure, Step};
use super::{Act, Candidate};
use crate::analysis::material::recapture;
use crate::analysis::men::{Man, bearing_on, man_at, men_on, pin_on, reach};
use crate::board::geometry::{ahead, beside, pawn_attacks, relative_rank};
use crate::board::{Move, Position};

/// In centipawns: a move gained, a heavy piece behind the lines, a pin, and an attack on a man.
const TEMPO: f64 = 28.0;
const INVASION: f64 = 40.0;
const PIN: f64 = 26.0;
const PRESSURE: f64 = 24.0;
/// A piece is shut in or set free by this many squares.
const SCOPE: usize = 3;

/// A pawn guards it, in the enemy's half, and none can ever attack it.
fn is_outpost(position: &Position, side: Color, man: Man) -> bool {
    let pawns = |side: Color| position.pieces(side, Role::Pawn);
    matches!(man.role, Role::Knight | Role::Bishop)
        && (3..=5).contains(&relative_rank(side, man.square))
        && pawn_attacks(side, pawns(side)).contains(man.square)
        && !beside(ahead(!side, pawns(!side))).contains(man.square)
}

fn is_on_open_file(position: &Position, man: Man) -> bool {
    man.role == Role::Rook && !position.role(Role::Pawn).intersects(man.square.file())
}

fn scope(position: &Position, side: Color, square: Square) -> usize {
    (reach(position, square) & !position.side(side)).count()
}

/// Whether a piece is still in the enemy's half two moves later, or as long as the line goes.
fn stays(step: &Step, man: Man) -> bool {
    let later = step.line.position(step.line.moves.len().min(step.ply + 4));
    let mut squares = later.pieces(step.actor(), man.role).into_iter();
    squares.any(|square| relative_rank(step.actor(), square) >= 5)
}

/// What becomes of the piece that moves.
fn new_post(step: &Step) -> Option<Candidate> {
    let (side, from, man) = (step.actor(), step.mover(), step.landed()?);
    let (before, after) = (step.before(), step.after());
    let [old_rank, rank] = [from, man].map(|man| relative_rank(side, man.square));
    let changes_file = from.square.file() != man.square.file();
    let is_ending = after.role(Role::Queen).is_empty() && after.non_pawns(!side).count() <= 3;
    let act = match (step.is_gain(), from.role) {
        (_, Role::Pawn) => return None,
        (_, Role::King) if !is_ending => return None,
        (true, _) if is_outpost(after, side, man) => Act::TakesOutpost,
        (true, Role::Rook | Role::Queen) if rank >= 6 && old_rank < 6 && stays(step, man) => {
            return Some(step.deed(Act::Invades, man, side, Measure::Fixed(INVASION)));
        }
        (true, _) if is_on_open_file(after, man) && changes_file => Act::TakesFile,
        (true, Role::Knight | Role::Bishop) if old_rank == 0 && !is_ending => Act::Develops,
        (true, _) if Bitboard::CENTER.contains(man.square) && from.role != Role::Rook => {
            Act::Centralises
        }
        (true, _) => Act::Activates,
        (false, _) if is_outpost(before, side, from) => Act::LeavesOutpost,
        (false, _) if is_on_open_file(before, from) && !is_on_open_file(after, man) => {
            Act::LeavesFile
        }
        (false, _) if scope(after, side, man.square) >= scope(before, side, from.square) => {
            return None;
        }
        (false, _) if rank < old_rank => Act::Retreats,
        (false, _) => Act::Misplaces,
    };
    Some(step.deed(act, man, side, Measure::Piece(from.square)))
}

/// The bishops and rooks whose lines the move opens or closes.
fn lines(step: &Step) -> Vec<Candidate> {
    let (before, after, actor) = (step.before(), step.after(), step.actor());
    let stays = |role: Role| before.role(role) & after.role(role) & !Bitboard::from(step.mv().to());
    let candidate = |man: Man| {
        let side = before.piece_at(man.square)?.color;
        let [old, new] = [before, after].map(|position| scope(position, side, man.square));
        let act = match side == step.gainer {
            true if new >= old + SCOPE && step.mover().role == Role::Pawn => Act::Frees,
            false if new + SCOPE <= old && side == actor => Act::Blocks,
            false if new + SCOPE <= old => Act::Restricts,
            _ => return None,
        };
        Some(step.deed(act, man, side, Measure::Piece(man.square)))
    };
    men_on(before, stays(Role::Bishop) | stays(Role::Rook)).filter_map(candidate).collect()
}

/// The men that the move sets upon.
fn targets(step: &Step) -> Vec<Candidate> {
    let Some(attacker) = step.landed().filter(|_| step.is_gain() && step.is_only_here()) else {
        return Vec::new();
    };
    let (before, after, side) = (step.before(), step.after(), !step.actor());
    // A man that has just captured, and can be taken back, is in an exchange and attacks nothing.
    if before.victim(step.mv()).is_some() && bearing_on(after, side, attacker.square).any() {
        return Vec::new();
    }
    let answer = step.line.moves.get(step.settled);
    let later = step.line.games.get(step.settled + 1).map(|game| game.position());
    let newly = reach(after, attacker.square) & !reach(before, step.mv().from());
    let candidate = |man: Man| {
        let is_pinned =
            |position: &Position| pin_on(position, man).is_some_and(|(by, _)| by == attacker);
        let capture = Move::new(attacker.square, man.square);
        let is_threat = !after.in_check() && {
            let passed = after.pass();
            passed.legal_moves().contains(&capture) && passed.see_at_least(capture, 1)
        };
        let flees = answer.is_some_and(|&mv| mv.from() == man.square && after.victim(mv).is_none());
        let (act, weight) = match man.role {
            Role::King => return None,
            Role::Pawn if is_threat => (Act::Attacks, PRESSURE),
            Role::Pawn => return None,
            Role::Bishop if attacker.role == Role::Knight && flees => (Act::Chases, TEMPO),
            _ if is_threat && flees => (Act::Chases, TEMPO),
            _ if is_pinned(after)
                && !reach(after, man.square).contains(attacker.square)
                && later.is_some_and(is_pinned) =>
            {
                (Act::Pins, PIN)
            }
            _ if is_threat => (Act::Attacks, PRESSURE),
            _ => return None,
        };
        Some(step.deed(act, man, side, Measure::Fixed(weight)))
    };
    men_on(after, newly & after.side(side)).filter_map(candidate).collect()
}

/// A man that is taken for nothing, though the other line comes out level with this one.
fn booty(step: &Step) -> Option<Candidate> {
    step.landed().filter(|_| step.is_gain() && step.is_only_here())?;
    let victim = man_at(step.before(), step.mv().to())?;
    let is_free = !step.is_recapture()
        && recapture(&step.line.games[step.ply]) != Some(step.mv())
        && step.before().see_at_least(step.mv(), 1);
    is_free.then(|| step.deed(Act::Takes, victim, !step.actor(), Measure::Fixed(TEMPO)))
}

pub fn find(step: &Step) -> Vec<Candidate> {
    new_post(step).into_iter().chain(lines(step)).chain(booty(step)).chain(targets(step)).collect()
}
