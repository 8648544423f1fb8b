//! Deeds that make a king safer or less safe.

use shakmaty::{Bitboard, Color, File, Role};

use super::step::{Measure, Step};
use super::{Act, Candidate};
use crate::analysis::men::{Man, reach};
use crate::board::Position;
use crate::board::geometry::{around, forward};

fn zone(position: &Position, side: Color) -> Bitboard {
    let near = around(position.king(side).into()).with(position.king(side));
    near | forward(side, near)
}

/// The pawns that cover a king. One that has yet to castle needs its center pawns to move.
fn shelter(position: &Position, side: Color) -> Bitboard {
    let center = Bitboard::from(File::D) | File::E;
    let is_central = center.contains(position.king(side));
    let pawns = position.pieces(side, Role::Pawn) & zone(position, side);
    if is_central { pawns & !center } else { pawns }
}

fn may_castle(position: &Position, side: Color) -> bool {
    position.castling().intersects(side.backrank())
}

/// Whether there is enough on the board to attack a side's king.
fn is_at_risk(position: &Position, side: Color) -> bool {
    position.pieces(!side, Role::Queen).any() || position.non_pawns(!side).count() >= 4
}

fn has_less_shelter(step: &Step, side: Color) -> bool {
    let stays = step.before().king(side) == step.after().king(side);
    let left = zone(step.before(), side) & step.after().pieces(side, Role::Pawn);
    stays && !shelter(step.before(), side).is_subset(left)
}

fn harm(step: &Step) -> Option<(Act, Man)> {
    let (side, mover) = (step.actor(), step.mover());
    let (king, to) = (step.king(side), step.mv().to());
    Some(match mover.role {
        _ if step.mv().is_castle() => (Act::CastlesIntoDanger, king),
        Role::King if may_castle(step.before(), side) => (Act::GivesUpCastling, king),
        Role::King => (Act::WalksIntoDanger, king),
        _ if has_less_shelter(step, side) => (Act::ExposesKing, king),
        Role::Pawn => return None,
        // A guard is only missed while there is a queen to guard against.
        _ if step.line.end().position().pieces(!side, Role::Queen).is_empty() => return None,
        _ if king.square.distance(mover.square) <= 2 && king.square.distance(to) > 2 => {
            (Act::RemovesGuard, step.landed()?)
        }
        _ => return None,
    })
}

fn attack(step: &Step) -> Option<(Act, Man)> {
    let side = !step.actor();
    let next = step.line.games.get(step.ply + 2).map(|game| game.position());
    let must_walk = step.line.position(step.ply + 1).in_check()
        && may_castle(step.before(), side)
        && next.is_some_and(|next| !may_castle(next, side));
    if must_walk {
        return Some((Act::StopsCastling, step.king(side)));
    }
    if has_less_shelter(step, side) {
        return Some((Act::OpensKing, step.king(side)));
    }
    let (man, zone) = (step.landed()?, zone(step.after(), side));
    let aim = |position, square| (reach(position, square) & zone).count();
    (aim(step.after(), man.square) > aim(step.before(), step.mv().from()))
        .then_some((Act::AttacksKing, man))
}

fn defence(step: &Step) -> Option<(Act, Man)> {
    let (mover, king) = (step.mover(), step.king(step.actor()));
    let is_near = |square| king.square.distance(square) <= 2;
    Some(match mover.role {
        _ if step.mv().is_castle() => (Act::Castles, king),
        Role::King => (Act::SheltersKing, king),
        Role::Pawn => return None,
        _ if is_near(step.mv().to()) && !is_near(mover.square) => (Act::GuardsKing, step.landed()?),
        _ => return None,
    })
}

pub fn find(step: &Step) -> Vec<Candidate> {
    let (gainer, before, after) = (step.gainer, step.before(), step.after());
    let queens =
        [before, after, step.other.end().position()].map(|it| it.role(Role::Queen).count());
    let trades_queens = queens == [2, 0, 2];
    let against = if step.is_gain() { attack(step) } else { harm(step) };
    let in_favour = match step.is_gain() {
        _ if trades_queens => Some((Act::EndsAttack, step.king(gainer))),
        true => defence(step).filter(|_| is_at_risk(after, gainer)),
        false => None,
    };
    let deeds = [(against.filter(|_| is_at_risk(after, !gainer)), !gainer), (in_favour, gainer)];
    let candidate = |(deed, side): (Option<(Act, Man)>, Color)| {
        deed.map(|(act, man)| step.deed(act, man, side, Measure::King(side)))
    };
    deeds.into_iter().filter_map(candidate).collect()
}
