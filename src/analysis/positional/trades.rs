//! Even trades that suit one side.

use shakmaty::{Color, Role};

use super::measure::post_value;
use super::{Act, Candidate, Effect, Measure, Step};
use crate::analysis::material::{MaterialDiff, material_lead};
use crate::analysis::men::{Man, man_at, reach};
use crate::board::Position;
use crate::board::geometry::relative_rank;
use crate::eval::Theme;

/// One piece is plainly better than another by this many centipawns.
const BETTER_PIECE: f64 = 15.0;

fn has_pair(position: &Position, side: Color) -> bool {
    position.pieces(side, Role::Bishop).more_than_one()
}

fn piece_count(position: &Position) -> usize {
    (position.non_pawns(Color::White) | position.non_pawns(Color::Black)).count()
}

/// The loser's piece is traded for one of the gainer's that stood worse from the start.
fn uneven(step: &Step) -> Option<Candidate> {
    let (start, victim) = (step.line.position(0), man_at(step.before(), step.mv().to())?);
    let (good, bad) = if step.is_gain() { (victim, step.mover()) } else { (step.mover(), victim) };
    let measure = step.pieces([good.square, bad.square]);
    let standing = step.gainer.fold_wb(-1.0, 1.0) * post_value(&step.line.ledgers[0], good.square);
    let is_uneven = man_at(start, good.square) == Some(good)
        && good.role != bad.role
        && standing > 0.0
        && relative_rank(!step.gainer, good.square) >= 3
        && measure.at(step.line, 0, !step.gainer) >= BETTER_PIECE;
    let effect =
        Effect { act: Act::TradesUnevenly, man: good, side: !step.gainer, target: Some(bad) };
    (is_uneven && step.settled == step.ply + 2).then_some((effect, measure))
}

/// The side that is ahead puts its queen where the other can take it.
fn offer(step: &Step) -> Option<Candidate> {
    let (queen, after, side) = (step.landed()?, step.after(), step.actor());
    let faces = reach(after, queen.square).intersects(after.pieces(!side, Role::Queen));
    let is_ahead = material_lead(step.line.position(0), side).min(material_lead(after, side)) > 0;
    (step.is_gain() && queen.role == Role::Queen && faces && is_ahead)
        .then(|| step.effect(Act::OffersQueens, queen, side, Measure::Whole))
}

pub fn find(step: &Step) -> Vec<Candidate> {
    let (gainer, loser, before, after) = (step.gainer, !step.gainer, step.before(), step.after());
    let is_even = MaterialDiff::between(before, after, gainer).pawns() == 0;
    if !is_even || piece_count(after) >= piece_count(before) {
        return Vec::from_iter(offer(step));
    }
    let traded = Man { square: step.mv().to(), ..step.mover() };
    let mut effects = Vec::from_iter(uneven(step));
    let mut add = |act, side, measure| effects.push(step.effect(act, traded, side, measure));
    let loses_pair = |side| has_pair(before, side) && !has_pair(after, side);
    if loses_pair(loser) && !loses_pair(gainer) {
        add(Act::EndsBishopPair, loser, Measure::Feature(Theme::BishopPair, loser));
    }
    if piece_count(after) == 0 {
        add(Act::EntersPawnEnding, gainer, Measure::Whole);
    } else if material_lead(step.line.position(0), gainer).min(material_lead(after, gainer)) > 0 {
        add(Act::TradesDown, gainer, Measure::Whole);
    } else if step.ply <= 3 && before.role(Role::Queen).any() && after.role(Role::Queen).is_empty()
    {
        add(Act::TradesQueens, gainer, Measure::Whole);
    }
    effects
}
