//! The motifs that end a game.

use shakmaty::{Bitboard, Role};

use super::combination::Combination;
use super::{Kind, Pattern};
use crate::analysis::comparison::Branch;
use crate::analysis::men::{bearing_on, man_at, reach};

/// A motif that the attacker's last move brings about. It concerns the king that is to move.
fn at_the_end(line: &Combination, kind: Kind) -> Option<Pattern> {
    let end = line.end();
    Some(Pattern { kind, ply: line.plies().last()?, men: vec![man_at(end, end.king(end.turn()))?] })
}

pub fn mate(line: &Combination) -> Option<Pattern> {
    let end = Some(line.end()).filter(|end| end.is_checkmate() && end.turn() != line.attacker)?;
    let (defender, king) = (end.turn(), end.king(end.turn()));
    let checkers = bearing_on(end, !defender, king);
    let back_rank = Bitboard::from(defender.backrank());
    let open_steps = reach(end, king) & !end.side(defender);
    if checkers.intersects(end.role(Role::Knight)) && open_steps.is_empty() {
        at_the_end(line, Kind::SmotheredMate)
    } else if back_rank.contains(king)
        && checkers.intersects(back_rank)
        && open_steps.is_subset(back_rank)
    {
        at_the_end(line, Kind::BackRankMate)
    } else {
        at_the_end(line, Kind::Mate)
    }
}

/// The draws that a side in trouble can force.
pub fn draw(line: &Combination, branch: &Branch) -> Option<Pattern> {
    let (end, plies) = (line.end(), line.plies().collect::<Vec<_>>());
    let checks = |ply: &&usize| line.positions[**ply + 1].in_check();
    if end.is_stalemate() && end.turn() == line.attacker {
        at_the_end(line, Kind::Stalemate)
    } else if branch.repeats() && plies.iter().rev().take_while(checks).count() >= 2 {
        let ply = *plies.iter().rev().take_while(checks).last()?;
        let after = &line.positions[ply + 1];
        Some(Pattern {
            kind: Kind::PerpetualCheck,
            ply,
            men: vec![man_at(after, after.king(after.turn()))?],
        })
    } else {
        None
    }
}
