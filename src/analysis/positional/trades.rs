//! Even trades that suit one side.

use shakmaty::{Color, Role};

use super::measure::post_value;
use super::{Act, Candidate, Effect, Measure, Step};
use crate::analysis::material::{MaterialDiff, material_lead};
use crate::analysis::men::{Man, man_at, reach};
use crate::board::Position;
use crate::board::geometry::relative_rank;
use crate::eval::{Theme, has_opposite_bishops};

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
        && (good.role != bad.role || !step.is_gain())
        && standing > 0.0
        && relative_rank(!step.gainer, good.square) >= 3
        && measure.at(step.line, 0, !step.gainer) >= BETTER_PIECE;
    let effect =
        Effect { act: Act::TradesUnevenly, man: good, side: !step.gainer, target: Some(bad) };
    (is_uneven && step.settled == step.ply + 2).then_some((effect, measure))
}

/// A piece goes to face its like: a queen of the side that is ahead, or any against a better one.
fn offer(step: &Step) -> Option<Candidate> {
    let (next, side, own) = (step.line.position(step.ply + 1), step.actor(), step.mover());
    let faced = reach(next, step.mv().to()) & next.non_pawns(!side) & next.role(own.role);
    let rival = man_at(next, faced.first()?)
        .filter(|_| step.is_gain() && step.before().victim(step.mv()).is_none())?;
    let worth = |man: Man| post_value(&step.line.ledgers[step.ply], man.square);
    let lead = |position| material_lead(position, side);
    if own.role == Role::Queen && lead(step.line.position(0)).min(lead(next)) > 0 {
        let queen = Man { square: step.mv().to(), ..own };
        return Some(step.effect(Act::OffersQueens, queen, side, Measure::Whole));
    }
    (side.fold_wb(-1.0, 1.0) * (worth(rival) + worth(own)) >= BETTER_PIECE).then(|| {
        step.effect(Act::Challenges, rival, !side, step.pieces([own.square, rival.square]))
    })
}

/// Whether a trade of rooks leaves the gainer alone on the open file that it was made on.
fn cedes_file(step: &Step) -> bool {
    let (after, square) = (step.after(), step.mv().to());
    let holders = (after.straight_sliders() | after.role(Role::Pawn)) & square.file();
    (step.mover().role, step.is_gain(), step.mv().from().file())
        == (Role::Rook, false, square.file())
        && holders.contains(square)
        && holders.is_subset(after.non_pawns(step.gainer))
        && after.non_pawns(!step.gainer).intersects(after.role(Role::Rook))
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
    if cedes_file(step) {
        add(Act::CedesFile, gainer, Measure::Feature(Theme::RookFile, gainer));
    }
    if piece_count(after) == 0 {
        add(Act::EntersPawnEnding, gainer, Measure::Whole);
    } else if piece_count(after) == 2
        && has_opposite_bishops(after)
        && material_lead(after, gainer) < 0
    {
        add(Act::EntersOppositeBishops, gainer, Measure::Whole);
    } else if material_lead(step.line.position(0), gainer).min(material_lead(after, gainer)) > 0 {
        add(Act::TradesDown, gainer, Measure::Whole);
    } else if step.ply <= 3 && before.role(Role::Queen).any() && after.role(Role::Queen).is_empty()
    {
        add(Act::TradesQueens, gainer, Measure::Whole);
    }
    effects
}
