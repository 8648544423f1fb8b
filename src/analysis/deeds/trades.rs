//! Even trades that suit one side.

use shakmaty::{Color, Role};

use super::step::{Measure, Step, post_value};
use super::{Act, Candidate};
use crate::analysis::material::{MaterialDiff, material_lead};
use crate::analysis::men::{Man, man_at};
use crate::board::Position;
use crate::eval::Theme;

/// In centipawns: going into a pawn ending, a trade for the side that is ahead, and any other.
const PAWN_ENDING: f64 = 100.0;
const SIMPLER: f64 = 30.0;
const TRADE: f64 = 24.0;
/// One piece is plainly better than another by this much.
const BETTER_PIECE: f64 = 25.0;

fn has_pair(position: &Position, side: Color) -> bool {
    position.pieces(side, Role::Bishop).more_than_one()
}

fn piece_count(position: &Position) -> usize {
    (position.non_pawns(Color::White) | position.non_pawns(Color::Black)).count()
}

/// The loser's minor piece that is traded, and by how much it stood better than the gainer's.
/// One that has only just come to its square has no standing there.
fn uneven(step: &Step) -> Option<(Man, f64)> {
    let (mv, ledger) = (step.mv(), &step.line.ledgers[step.ply]);
    let is_minor = |man: &Man| matches!(man.role, Role::Knight | Role::Bishop);
    let victim = man_at(step.before(), mv.to()).filter(is_minor);
    let victim = victim.filter(|&man| man_at(step.line.position(0), man.square) == Some(man))?;
    let (good, bad) = if step.is_gain() { (victim, step.mover()) } else { (step.mover(), victim) };
    let [good_value, bad_value] =
        [good, bad].map(|man| step.gainer.fold_wb(-1.0, 1.0) * post_value(ledger, man.square));
    (good_value > 0.0 && step.settled == step.ply + 2).then_some((good, good_value + bad_value))
}

pub fn find(step: &Step) -> Vec<Candidate> {
    let (gainer, loser) = (step.gainer, !step.gainer);
    let (before, after, other) = (step.before(), step.after(), step.other.end().position());
    let is_even = MaterialDiff::between(before, after, gainer).pawns() == 0;
    let is_only_here = piece_count(step.line.end().position()) < piece_count(other);
    if !is_even || piece_count(after) >= piece_count(before) {
        return Vec::new();
    }
    let traded = Man { square: step.mv().to(), ..step.mover() };
    let mut deeds = Vec::new();
    let mut add = |act, man, side, measure| deeds.push(step.deed(act, man, side, measure));
    let loses_pair = |side| has_pair(before, side) && !has_pair(after, side);
    if loses_pair(loser) && !loses_pair(gainer) && has_pair(other, loser) {
        add(Act::EndsBishopPair, traded, loser, Measure::Feature(Theme::BishopPair, loser));
    }
    if is_only_here && piece_count(after) == 0 {
        add(Act::EntersPawnEnding, traded, gainer, Measure::Fixed(PAWN_ENDING));
    }
    if is_only_here && material_lead(before, gainer) > 0 && material_lead(other, gainer) > 0 {
        add(Act::TradesDown, traded, gainer, Measure::Fixed(SIMPLER));
    }
    if is_only_here && !step.is_gain() && traded.role != Role::Pawn {
        add(Act::Trades, traded, gainer, Measure::Fixed(TRADE));
    }
    if let Some((good, lead)) =
        uneven(step).filter(|&(_, lead)| lead >= BETTER_PIECE && step.is_only_here())
    {
        add(Act::TradesUnevenly, good, loser, Measure::Fixed(lead));
    }
    deeds
}
