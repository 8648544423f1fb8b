//! Effects that make a king safer or less safe.

use shakmaty::{Bitboard, Color, File, Role};

use super::{Act, Candidate, Effect, Measure, Step};
use crate::analysis::men::{Man, is_king_at_risk, reach};
use crate::board::Position;
use crate::board::geometry::{around, forward};

fn zone(position: &Position, side: Color) -> Bitboard {
    let near = around(position.king(side).into()).with(position.king(side));
    near | forward(side, near)
}

fn central_files() -> Bitboard {
    Bitboard::from(File::D) | File::E
}

/// The pawns that cover a king. One that has yet to castle needs its center pawns to move.
fn shelter(position: &Position, side: Color) -> Bitboard {
    let is_central = central_files().contains(position.king(side));
    let pawns = position.pieces(side, Role::Pawn) & zone(position, side);
    if is_central { pawns & !central_files() } else { pawns }
}

fn may_castle(position: &Position, side: Color) -> bool {
    position.castling().intersects(side.backrank())
}

/// How many enemy pieces bear on the squares around a king.
fn besiegers(position: &Position, side: Color) -> usize {
    let ring = around(position.king(side).into());
    position
        .non_pawns(!side)
        .into_iter()
        .filter(|&piece| reach(position, piece).intersects(ring))
        .count()
}

fn is_besieged(position: &Position, side: Color) -> bool {
    besiegers(position, side) >= 2
}

/// Whether a king is checked later in the line, or an enemy piece bears on a square beside it.
pub fn comes_under_fire(step: &Step, side: Color) -> bool {
    let mut later = step.line.games[step.ply + 1..].iter().map(|game| game.position());
    later.any(|it| it.in_check() && it.turn() == side || besiegers(it, side) > 0)
}

fn has_less_shelter(step: &Step, side: Color) -> bool {
    let left = zone(step.before(), side) & step.after().pieces(side, Role::Pawn);
    !shelter(step.before(), side).is_subset(left)
}

/// Whether a king that could castle at once is caught in the center at the end of the line.
fn stays_in_center(step: &Step) -> bool {
    let (side, end) = (step.actor(), step.line.end().position());
    let can_castle = |position: &Position| position.legal_moves().iter().any(|mv| mv.is_castle());
    let mut own_turns = step
        .line
        .games
        .iter()
        .map(|game| game.position())
        .filter(|it| it.turn() == side && !it.in_check());
    can_castle(step.before())
        && central_files().contains(end.king(side))
        && end.pieces(!side, Role::Queen).any()
        && !own_turns.next_back().is_some_and(can_castle)
}

fn harm(step: &Step) -> Option<(Act, Man)> {
    let (side, mover) = (step.actor(), step.mover());
    let (king, to) = (step.king(side), step.mv().to());
    // A guard is only missed while there is a queen to guard against.
    let is_guard = mover.role != Role::Pawn
        && step.line.end().position().pieces(!side, Role::Queen).any()
        && is_besieged(step.line.end().position(), side)
        && king.square.distance(mover.square) <= 2;
    Some(match mover.role {
        _ if step.mv().is_castle() => (Act::CastlesIntoDanger, king),
        Role::King if may_castle(step.before(), side) => (Act::GivesUpCastling, king),
        Role::King => (Act::WalksIntoDanger, king),
        _ if has_less_shelter(step, side) => (Act::ExposesKing, king),
        _ if stays_in_center(step) => (Act::StaysInCenter, king),
        _ if is_guard && king.square.distance(to) > 2 => (Act::RemovesGuard, step.landed()?),
        _ => return None,
    })
}

/// Whether the move checks, and only the king can answer, or only he can take back.
fn has_only_king_moves(step: &Step) -> bool {
    let (checked, is_capture) =
        (step.line.position(step.ply + 1), step.before().victim(step.mv()).is_some());
    let mut answers = checked.legal_moves();
    if is_capture && step.settled > step.ply + 1 {
        answers.retain(|mv| mv.to() == step.mv().to());
    }
    checked.in_check() && answers.iter().all(|&mv| checked.mover(mv) == Role::King)
}

fn attack(step: &Step) -> Option<(Act, Man)> {
    let side = !step.actor();
    let next = step.line.games.get(step.ply + 2).map(|game| game.position());
    let must_walk = has_only_king_moves(step)
        && may_castle(step.before(), side)
        && next.is_some_and(|next| !may_castle(next, side));
    if must_walk {
        return Some((Act::StopsCastling, step.king(side)));
    }
    if has_less_shelter(step, side) {
        return Some((Act::OpensKing, step.king(side)));
    }
    let (from, moved) = (step.mv().from(), step.line.position(step.ply + 1));
    if step.mover().role == Role::Pawn
        && from.file() == moved.king(side).file()
        && !step.after().role(Role::Pawn).intersects(from.file())
    {
        return Some((Act::OpensFile, Man { role: Role::King, square: moved.king(side) }));
    }
    let (man, ring) = (step.landed()?, around(step.after().king(side).into()));
    let zone = if man.role == Role::Pawn { zone(step.after(), side) } else { ring };
    let aim = |position, square| (reach(position, square) & zone).count();
    let is_an_attack = match man.role {
        Role::Pawn => {
            central_files().is_disjoint(Bitboard::from(man.square).with(step.after().king(side)))
        }
        // A piece that takes back goes where it must.
        _ => is_besieged(step.after(), side) && !step.starts_by_force(step.ply),
    };
    (is_an_attack && aim(step.after(), man.square) > aim(step.before(), step.mv().from()))
        .then_some((Act::AttacksKing, man))
}

fn defence(step: &Step) -> Option<(Act, Man)> {
    let (mover, king) = (step.mover(), step.king(step.actor()));
    let is_near = |square| king.square.distance(square) <= 2;
    let is_attacked = is_besieged(step.before(), step.actor());
    Some(match mover.role {
        _ if step.mv().is_castle() => (Act::Castles, king),
        Role::King => (Act::SheltersKing, king),
        Role::Pawn => return None,
        _ if is_attacked && is_near(step.mv().to()) && !is_near(mover.square) => {
            (Act::GuardsKing, step.landed()?)
        }
        _ => return None,
    })
}

pub fn find(step: &Step) -> Vec<Candidate> {
    let (gainer, before, after) = (step.gainer, step.before(), step.after());
    let trades_queens = [before, after].map(|it| it.role(Role::Queen).count()) == [2, 0];
    let against = if step.is_gain() { attack(step) } else { harm(step) };
    let in_favour = match step.is_gain() {
        _ if trades_queens && besiegers(before, gainer) < besiegers(before, !gainer) => None,
        _ if trades_queens => Some((Act::EndsAttack, step.king(gainer))),
        true => defence(step).filter(|_| is_king_at_risk(after, gainer)),
        false => None,
    };
    let effects =
        [(against.filter(|_| is_king_at_risk(after, !gainer)), !gainer), (in_favour, gainer)];
    let candidate = |(effect, side): (Option<(Act, Man)>, Color)| {
        let (act, man) = effect?;
        let gap = (forward(side, man.square.into()).first()).filter(|it| {
            act == Act::CastlesIntoDanger && !after.pieces(side, Role::Pawn).intersects(it.file())
        });
        let target = gap.map(|square| Man { role: Role::Pawn, square });
        Some((Effect { act, man, side, target }, Measure::King(side)))
    };
    effects.into_iter().filter_map(candidate).collect()
}
