//! Extensions and reductions: where to look deeper, and where less deep.

use std::ops::ControlFlow::{Break, Continue};

use super::node::{Candidate, Node, NodeType, NonPvNode, Step};
use super::searcher::Search;
use super::{Bound, Depth, Score, params};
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
    /// By how many plies a node's moves may still be extended. Without a limit, a line of only
    /// moves would never lose depth.
    #[inline(always)]
    pub(super) fn room_to_extend(&self, node: &Node) -> Depth {
        let longest = self.root.depth * params::extension_limit() / 100 + 2;
        when(self.is_selective(), longest - node.ply as Depth - node.depth)
    }

    /// Whether a move is by the man that moved last, late in a long quiet stretch. In a
    /// fortress nearly every such move is the only one, and extending them all stalls the search.
    #[inline(always)]
    fn is_shuffling(&self, node: &Node, mv: Move) -> bool {
        let quiet_plies = node.ply.min(node.position.halfmoves().into());
        quiet_plies as i32 >= params::shuffling_plies()
            && self.earlier(node.ply, 2).piece_to.arrives_on(mv.from())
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
        if (K::PV || node.cut_node)
            && node.depth >= params::iir_depth()
            && !node.tt_move.is_some()
            && !node.follows_pv
        {
            node.depth -= 1;
        }
    }

    /// Singular extension: the TT move is searched deeper if all other moves fall short of it,
    /// and less deep if another does as well.
    #[inline(always)]
    pub(super) fn extension<K: NodeType>(&mut self, node: &Node, mv: Move) -> Step<Depth> {
        let Node { position, depth, ply, tt_hit, .. } = *node;
        if K::ROOT
            || mv != node.tt_move
            || depth < params::singular_depth() + when(node.was_pv, params::singular_pv_depth())
            || tt_hit.depth < depth - params::singular_entry_slack()
            || !tt_hit.bound.has_lower()
            || tt_hit.score.is_proven()
            || !self.is_selective()
            || self.is_shuffling(node, mv)
        {
            return Continue(0);
        }
        let margin =
            params::singular_margin() + when(node.was_pv && !K::PV, params::singular_was_pv());
        let singular_beta = tt_hit.score - margin * depth / 64;
        let (alpha, reduced) = (singular_beta - 1, (depth - 1) / 2);
        self.frame(ply).excluded = mv;
        let score =
            self.search::<NonPvNode>(position, alpha, singular_beta, reduced, ply, node.cut_node);
        self.frame(ply).excluded = Move::NONE;

        if score < singular_beta {
            let plies = self.singular_plies::<K>(node, singular_beta - score);
            Continue(plies.min(self.room_to_extend(node)).max(0))
        } else if !K::PV && score >= node.beta && !score.is_proven() {
            // Multi-cut: two moves beat beta, so one of them will hold.
            if !self.stopped {
                self.learn_correction(node, reduced, score, Bound::Lower);
            }
            Break(score)
        } else if tt_hit.score >= node.beta {
            Continue(-params::negative_extension())
        } else if node.cut_node {
            Continue(-2)
        } else {
            Continue(Depth::from(K::PV && self.is_recapture(ply, mv)))
        }
    }

    /// One, two or three plies for a singular move, by how far the others fell short.
    #[inline(always)]
    fn singular_plies<K: NodeType>(&self, node: &Node, shortfall: i32) -> Depth {
        let lead = shortfall
            + when(!node.position.is_noisy(node.tt_move), params::extension_quiet())
            + when(node.ply as Depth > self.root.depth, params::extension_far())
            + node.correction * params::extension_correction() / 128;
        let double = params::double_extension_margin() + when(K::PV, params::double_extension_pv());
        let triple = params::triple_extension_margin()
            + when(K::PV, params::triple_extension_pv())
            + when(node.was_pv, params::triple_extension_was_pv());
        1 + Depth::from(lead > double) + Depth::from(lead > triple.max(double))
    }

    /// Whether a move takes the man that has just made a noisy move.
    #[inline(always)]
    pub(super) fn is_recapture(&self, ply: usize, mv: Move) -> bool {
        let parent = self.earlier(ply, 1);
        parent.key.is_noisy() && parent.piece_to.arrives_on(mv.to())
    }

    /// Late move reduction (LMR): the depth to try a move at first, in place of `depth`.
    #[inline(always)]
    pub(super) fn late_move_depth<K: NodeType>(
        &self,
        node: &Node,
        candidate: Candidate,
        child: &Position,
        depth: Depth,
    ) -> Option<Depth> {
        if node.depth < 2 || candidate.number <= 1 + usize::from(K::ROOT) || !self.is_selective() {
            return None;
        }
        let deepest = depth + Depth::from(self.room_to_extend(node) > 0);
        Some((depth - self.reduction::<K>(node, candidate, child) / 1024).min(deepest).max(1))
    }

    /// The plies that a move outside LMR loses if it promises very little.
    #[inline(always)]
    pub(super) fn first_move_reduction<K: NodeType>(
        &self,
        node: &Node,
        candidate: Candidate,
        child: &Position,
    ) -> Depth {
        if node.depth <= 2 || !self.is_selective() || self.root.is_decided {
            return 0;
        }
        let reduction = self.reduction::<K>(node, candidate, child)
            - when(node.tt_move.is_some(), params::first_move_tt());
        Depth::from(reduction > params::first_move_reduction())
            + Depth::from(node.depth > 3 && reduction > params::first_move_double_reduction())
    }

    /// How much less deep a move deserves to be searched, in 1024ths of a ply.
    #[inline(always)]
    fn reduction<K: NodeType>(&self, node: &Node, candidate: Candidate, child: &Position) -> i32 {
        let (tt_hit, has_tt_move) = (node.tt_hit, node.tt_move.is_some());
        // The count is cleared two plies up, so it is stale at the root.
        let has_easy_cutoffs = !K::ROOT && self.earlier(node.ply + 1, 0).cutoffs > 2;
        let record = match candidate.is_noisy {
            true => params::lmr_noisy() + candidate.history * params::lmr_noisy_history() / 1024,
            false => candidate.history * params::lmr_quiet_history() / 1024,
        };
        let is_known = tt_hit.bound != Bound::Unknown;
        let as_former_pv = params::lmr_was_pv()
            + when(is_known && tt_hit.score > node.alpha, params::lmr_was_pv_above_alpha())
            + when(is_known && tt_hit.depth >= node.depth, params::lmr_was_pv_deep());
        let as_cut_node = params::lmr_cut_node() + when(!has_tt_move, params::lmr_no_tt_move());
        let reduction = self.lmr_table.get(node.depth, candidate.number) - record
            + when(!K::PV, params::lmr_off_pv())
            + when(node.cut_node, as_cut_node)
            + when(!node.improving, params::lmr_worsening())
            + when(
                has_tt_move && node.position.is_noisy(node.tt_move),
                params::lmr_noisy_tt_move(),
            )
            + when(has_easy_cutoffs, params::lmr_easy_cutoffs())
            - when(node.was_pv, as_former_pv)
            - when(child.in_check(), params::lmr_check())
            - node.correction * params::lmr_correction()
            + [0, 1, -1, 2][self.thread % 4] * params::lmr_thread_step();
        // Every move of an all-node is expected to fail, and surely so near the leaves.
        let is_all_node = !K::PV && !node.cut_node;
        reduction + when(is_all_node, reduction * params::lmr_all_node() / (128 * (node.depth + 1)))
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
