//! Extensions and reductions: where to look deeper, and where less deep.

use std::ops::ControlFlow::{Break, Continue};

use super::move_loop::Candidate;
use super::node::{Node, NodeType, NonPvNode, Step};
use super::searcher::Search;
use super::{Depth, Score, params};
use crate::board::{Move, Position};

/// The usual reduction of a late move, in 1024ths of a ply, by depth and move number.
pub(super) struct LmrTable(Box<[[i16; 64]; 64]>);

impl LmrTable {
    pub fn new() -> LmrTable {
        let logs: [f64; 64] = std::array::from_fn(|count| (count.max(1) as f64).ln());
        let (base, slope) = (params::lmr_base(), f64::from(params::lmr_slope()));
        LmrTable(Box::new(
            logs.map(|depth| logs.map(|number| (base + (slope * depth * number) as i32) as i16)),
        ))
    }

    #[inline(always)]
    pub fn get(&self, depth: Depth, number: usize) -> i32 {
        self.0[(depth as usize).min(63)][number.min(63)].into()
    }
}

/// An amount that counts only if a condition holds.
#[inline(always)]
pub(super) fn when(holds: bool, amount: i32) -> i32 {
    i32::from(holds) * amount
}

impl Search<'_> {
    /// By how many plies a node's moves may still be extended.
    ///
    /// In a fortress nearly every move of the defender is the only one. If each were extended the
    /// depth would never fall, and one iteration would walk through the whole ending.
    #[inline(always)]
    pub(super) fn room_to_extend(&self, node: &Node) -> Depth {
        let ply = node.ply as Depth;
        let is_shuffling = ply.min(node.position.halfmoves().into()) >= params::shuffling_plies();
        if is_shuffling || !self.is_selective() {
            return 0;
        }
        self.root.depth * params::extension_limit() / 100 + 2 - ply - node.depth
    }

    /// Changes the depth of a whole node by what has become known on entering it.
    #[inline(always)]
    pub(super) fn adjust_depth<K: NodeType>(&self, node: &mut Node) {
        let is_verifying = self.no_null_before > node.ply;
        if K::ROOT || node.excluded.is_some() || is_verifying {
            return;
        }
        // Hindsight: the move that led here was reduced, and the evaluation now shows how it fared.
        let parent = self.earlier(node.ply, 1);
        if parent.reduction > 0
            && !node.position.in_check()
            && let Some(before) = parent.eval
        {
            let gain = -node.eval - before;
            if gain > 0 && parent.reduction >= params::hindsight_reduction() {
                node.depth += Depth::from(self.room_to_extend(node) > 0);
            } else if gain < -params::hindsight_margin() && node.depth > 1 && !self.root.is_decided
            {
                node.depth -= 1;
            }
        }
        // Internal iterative reduction (IIR): without a TT move the order is poor, and a
        // shallower search finds one for next time.
        if (K::PV || node.cut_node) && node.depth >= params::iir_depth() && !node.tt_move.is_some()
        {
            node.depth -= 1;
        }
    }

    /// Extends the TT move if it is singular: every other move falls well short of it.
    #[inline(always)]
    pub(super) fn extension<K: NodeType>(&mut self, node: &Node, mv: Move) -> Step<Depth> {
        let Node { position, depth, ply, tt_hit, .. } = *node;
        if K::ROOT
            || mv != node.tt_move
            || depth < params::singular_depth()
            || tt_hit.depth < depth - params::singular_entry_slack()
            || !tt_hit.bound.has_lower()
            || tt_hit.score.is_proven()
            || self.room_to_extend(node) <= 0
        {
            return Continue(0);
        }
        let margin =
            params::singular_margin() + when(node.was_pv && !K::PV, params::singular_was_pv());
        let singular_beta = tt_hit.score - margin * depth / 16;
        self.frame(ply).excluded = mv;
        let score = self.search::<NonPvNode>(
            position,
            singular_beta - 1,
            singular_beta,
            (depth - 1) / 2,
            ply,
            node.cut_node,
        );
        self.frame(ply).excluded = Move::NONE;

        if score < singular_beta {
            let double = !K::PV && singular_beta - score > params::double_extension_margin();
            let triple = double
                && !position.is_noisy(mv)
                && singular_beta - score > params::triple_extension_margin();
            let plies = 1 + Depth::from(double) + Depth::from(triple);
            Continue(plies.min(self.room_to_extend(node)))
        } else if !K::PV && score >= node.beta && !score.is_proven() {
            // Multi-cut: two moves beat beta, so one of them will hold.
            Break(score)
        } else if tt_hit.score >= node.beta || node.cut_node {
            Continue(-2)
        } else {
            Continue(Depth::from(K::PV && self.is_recapture(ply, mv)))
        }
    }

    /// Whether a move takes the man that has just made a noisy move.
    #[inline(always)]
    pub(super) fn is_recapture(&self, ply: usize, mv: Move) -> bool {
        let parent = self.earlier(ply, 1);
        parent.quiet.is_none() && parent.piece_to.arrives_on(mv.to())
    }

    /// Late move reduction (LMR): how much less deep to try a move at first, in 1024ths of a ply.
    #[inline(always)]
    pub(super) fn late_move_reduction<K: NodeType>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        child: &Position,
    ) -> Option<i32> {
        if node.depth < 2 || candidate.number <= 1 + usize::from(K::ROOT) || !self.is_selective() {
            return None;
        }
        Some(self.reduction::<K>(node, candidate, child))
    }

    /// Whether a first move that the TT does not vouch for promises so little that it loses a ply.
    #[inline(always)]
    pub(super) fn is_unpromising<K: NodeType>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        child: &Position,
    ) -> bool {
        node.depth > 2
            && !node.tt_move.is_some()
            && self.is_selective()
            && !self.root.is_decided
            && self.reduction::<K>(node, candidate, child) > params::first_move_reduction()
    }

    #[inline(always)]
    fn reduction<K: NodeType>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        child: &Position,
    ) -> i32 {
        let has_noisy_tt_move = node.tt_move.is_some() && node.position.is_noisy(node.tt_move);
        // The count is cleared two plies up, so it is stale at the root.
        let has_easy_cutoffs = !K::ROOT && self.frame(node.ply + 1).cutoffs > 2;
        let record = match candidate.is_noisy {
            true => params::lmr_noisy() + candidate.history * params::lmr_noisy_history() / 1024,
            false => candidate.history * params::lmr_quiet_history() / 1024,
        };
        self.lmr_table.get(node.depth, candidate.number) - record
            + when(!K::PV, params::lmr_off_pv())
            + when(node.cut_node, params::lmr_cut_node())
            + when(!node.improving, params::lmr_worsening())
            + when(has_noisy_tt_move, params::lmr_noisy_tt_move())
            + when(has_easy_cutoffs, params::lmr_easy_cutoffs())
            - when(node.was_pv, params::lmr_was_pv())
            - when(child.in_check(), params::lmr_check())
            - node.correction * params::lmr_correction()
            + [0, 1, -1, 2][self.thread % 4] * params::lmr_thread_step()
    }

    /// A reduced move has beaten alpha. By a lot, it earns a ply; barely, it loses one.
    #[inline(always)]
    pub(super) fn research_adjustment(&self, node: &Node, score: Score, best: Score) -> Depth {
        let lead = score - best;
        let may_extend = self.room_to_extend(node) > 0;
        let margin = params::deeper_margin() + params::deeper_margin_per_depth() * node.depth;
        Depth::from(may_extend && lead > margin)
            - Depth::from(node.depth > 2 && lead < params::shallower_margin())
    }
}
