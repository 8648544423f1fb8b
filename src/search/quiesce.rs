//! Quiescence: captures and mates in one are played out, so that only calm positions are judged.

use std::ops::ControlFlow::{Break, Continue};

use shakmaty::{Color, Role};

use super::mating::quiet_mate;
use super::node::{Node, NodeType, Step};
use super::picker::MovePicker;
use super::searcher::Search;
use super::{Bound, Score, params};
use crate::board::geometry::ranks;
use crate::board::{Move, Position, see_value};
use crate::dispatch::with_best_instructions;

impl Search<'_> {
    #[inline(never)]
    pub(super) fn quiesce<K: NodeType>(
        &mut self,
        position: &Position,
        alpha: Score,
        beta: Score,
        ply: usize,
    ) -> Score {
        let (Break(score) | Continue(score)) = with_best_instructions(
            #[inline(always)]
            || self.qsearch::<K>(Node::new(position, alpha, beta, 0, ply)),
        );
        score
    }

    #[inline(always)]
    fn qsearch<K: NodeType>(&mut self, mut node: Node) -> Step<Score> {
        self.apply_rules::<K>(&mut node)?;
        let slots = self.locate_corrections(&node);
        self.probe_tt::<K>(&mut node)?;
        self.static_evaluation(&mut node, slots);
        self.stand_pat(&mut node)?;
        let (mut score, mut best) = self.search_captures::<K>(&mut node)?;
        if score < node.beta
            && !node.position.in_check()
            && self.is_selective()
            && let Some(mv) = quiet_mate(node.position)
            && !self.overlooks(node.position, node.ply, mv)
        {
            (score, best) = (Score::mate_in(node.ply + 1), mv);
            if K::PV {
                self.pv_table[node.ply + 1].clear();
                self.update_pv(node.ply, mv);
            }
        }
        // A mate inside the window is proven, but a nearer one may hide among the quiet moves.
        let is_proven_mate = score.is_win() && best.is_some() && score >= node.alpha;
        let bound = if score >= node.beta || is_proven_mate { Bound::Lower } else { Bound::Upper };
        self.store(&node, 0, score, bound, best);
        Continue(score)
    }

    /// The side to move need not capture. In check the estimate is minus infinity, so it must move.
    #[inline(always)]
    fn stand_pat(&mut self, node: &mut Node) -> Step {
        if node.estimate >= node.beta {
            if node.tt_hit.raw_eval.is_none() {
                self.store(node, 0, node.estimate, Bound::Lower, Move::NONE);
            }
            return Break(node.estimate);
        }
        node.alpha = node.alpha.max(node.estimate);
        Continue(())
    }

    #[inline(always)]
    fn search_captures<K: NodeType>(&mut self, node: &mut Node) -> Step<(Score, Move)> {
        let (position, ply, context) = (node.position, node.ply, self.context(node.ply));
        let mut picker = MovePicker::new(self.tt, node.tt_move, Move::NONE);
        if !position.in_check() {
            let least = if self.is_selective() { -params::quiescence_see() } else { -10_000 };
            picker.only_winning(position, least);
        }
        let (mut best, mut best_move, mut tried) =
            (node.estimate.max(Score::mated_in(ply)), Move::NONE, 0);

        while let Some(mv) = picker.next(position, self.history, context) {
            if self.overlooks(position, ply, mv) {
                continue;
            }
            if self.is_selective() && node.is_content_with(best) {
                let is_forcing = || self.is_recapture(ply, mv) || position.checks_directly(mv);
                if tried >= params::quiescence_moves() && !is_forcing() {
                    continue;
                }
                if mv.promotion().is_some_and(|role| role != Role::Queen) {
                    continue;
                }
                if let Some(ceiling) = futile_capture(node, mv) {
                    best = best.max(ceiling);
                    continue;
                }
            }
            self.tt.prefetch(position.likely_key_after(mv));
            tried += 1;
            let mut child = position.clone();
            self.enter(position, &mut child, ply, mv);
            let score = -self.quiesce::<K>(&child, -node.beta, -node.alpha, ply + 1);
            self.leave();
            if self.stopped {
                return Break(Score::DRAW);
            }
            best = best.max(score);
            if score > node.alpha {
                (node.alpha, best_move) = (score, mv);
                if K::PV {
                    self.update_pv(ply, mv);
                }
                if score >= node.beta {
                    break;
                }
            }
            // Once a check is known not to be mate, only captures are worth a further look.
            if position.in_check() && self.is_selective() && node.is_content_with(best) {
                picker.only_winning(position, 0);
            }
        }
        Continue((best, best_move))
    }
}

/// The most that a capture can reach, if that is no more than alpha.
#[inline(always)]
fn futile_capture(node: &Node, mv: Move) -> Option<Score> {
    let position = node.position;
    // A pawn that is about to queen is worth far more than its kind.
    let runners = position.role(Role::Pawn) & ranks(position.turn(), 1, 2);
    // With the last pieces, a capture can turn a lost ending into a known draw.
    let pieces = position.non_pawns(Color::White) | position.non_pawns(Color::Black);
    if position.in_check()
        || mv.promotion().is_some()
        || runners.contains(mv.to())
        || pieces.count() <= 3
    {
        return None;
    }
    let floor = node.eval + params::quiescence_futility();
    let ceiling = floor + see_value(position.victim(mv)) * params::quiescence_victim() / 100;
    let reach = if ceiling <= node.alpha {
        ceiling
    } else if floor <= node.alpha && !position.see_at_least(mv, 1) {
        floor
    } else {
        return None;
    };
    (!position.checks_directly(mv) && !reach.is_proven()).then_some(reach)
}
