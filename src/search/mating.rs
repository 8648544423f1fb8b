//! What the search does to see mates that the evaluation gives no hint of.
//!
//! Pruning trusts the evaluation, which counts a sacrifice as lost material until the mate is on
//! the board. While the game is open that trust wins more than it loses. Once the game is decided,
//! a few more centipawns are worth nothing and a mate is worth all, so the search prunes less
//! where a king is in danger.

use shakmaty::Color;

use super::node::Node;
use super::searcher::Search;
use super::{Score, params};
use crate::board::{Move, MoveList, Position};

impl Search<'_> {
    /// Takes in a score of the root. A game that has looked decided stays so for this search,
    /// since a score that comes back from there is most often a perpetual check on the way to mate.
    pub(super) fn note_root_score(&mut self, score: Score) {
        self.root.is_decided |= score.value().abs() >= params::decided_score();
    }

    #[inline(always)]
    pub(super) fn watch_the_kings(&mut self, node: &mut Node) {
        let position = node.position;
        // With so few pieces a cornered king is rare, and often in zugzwang.
        let pieces = position.non_pawns(Color::White) | position.non_pawns(Color::Black);
        if self.root.is_decided || pieces.count() <= 2 {
            node.is_cornered = position.is_cornered();
            node.has_cornered = self.earlier(node.ply, 1).is_cornered;
        }
        self.frame(node.ply).is_cornered = node.is_cornered;
    }
}

/// A quiet move that mates at once.
#[inline(always)]
pub(super) fn quiet_mate(position: &Position) -> Option<Move> {
    let mut checks = MoveList::new();
    position.quiet_checks(|_, mv| checks.push(mv));
    checks.iter().copied().find(|&mv| {
        // A piece that gives the only check is nearly always taken, if it can be.
        let is_attacked = position.threats().by_rook.contains(mv.to());
        let may_be_taken = is_attacked && !position.discovery_blockers().contains(mv.from());
        !may_be_taken && position.keeps_king_safe(mv) && position.play(mv).is_checkmate()
    })
}
