//! Extensions and reductions: where to look deeper, and where less deep.

use std::ops::ControlFlow::{Break, Continue};

use super::node::{Candidate, Kind, Node, Scout, Step};
use super::searcher::Search;
use super::{Depth, Score, params};
use crate::board::{Move, Position};

/// The usual reduction of a late move, in 1024ths of a ply, by depth and move number.
pub(super) struct Reductions(Box<[[i16; 64]; 64]>);

impl Reductions {
    pub fn new() -> Reductions {
        let logs: [f64; 64] = std::array::from_fn(|count| (count.max(1) as f64).ln());
        let (base, slope) = (params::reduction_base(), f64::from(params::reduction_slope()));
        Reductions(Box::new(
            logs.map(|depth| logs.map(|number| (base + (slope * depth * number) as i32) as i16)),
        ))
    }

    #[inline(always)]
    pub fn get(&self, depth: Depth, number: usize) -> i32 {
        self.0[(depth as usize).min(63)][number.min(63)].into()
    }
}

impl Search<'_> {
    /// Changes the depth of a whole node by what has become known on entering it.
    #[inline(always)]
    pub(super) fn adjust_depth<K: Kind>(&self, node: &mut Node) {
        let is_verifying = self.no_null_before > node.ply;
        if K::ROOT || node.excluded.is_some() || is_verifying {
            return;
        }
        // Hindsight: the move that led here was reduced a lot, yet it gained ground.
        let parent = self.earlier(node.ply, 1);
        if parent.reduction >= params::hindsight_reduction()
            && !node.position.in_check()
            && parent.eval.is_some_and(|before| -node.eval > before)
        {
            node.depth += 1;
        }
        // Without a hash move the order is poor; a shallower search finds one for next time.
        if (K::PV || node.expects_cutoff)
            && node.depth >= params::unguided_depth()
            && !node.hash_move.is_some()
        {
            node.depth -= 1;
        }
    }

    /// Extends the hash move if it is singular: every other move falls well short of it.
    #[inline(always)]
    pub(super) fn extension<K: Kind>(&mut self, node: &Node, mv: Move) -> Step<Depth> {
        let Node { position, depth, ply, hint, .. } = *node;
        if K::ROOT
            || mv != node.hash_move
            || depth < params::singular_depth()
            || hint.depth < depth - params::singular_entry_slack()
            || !hint.bound.has_lower()
            || hint.score.is_proven()
            || ply as Depth >= 2 * self.root.depth
        {
            return Continue(0);
        }
        let bar = hint.score - params::singular_margin() * depth / 16;
        self.frame(ply).excluded = mv;
        let rivals =
            self.search::<Scout>(position, bar - 1, bar, (depth - 1) / 2, ply, node.expects_cutoff);
        self.frame(ply).excluded = Move::NONE;

        if rivals < bar {
            let double = !K::PV && bar - rivals > params::double_extension_margin();
            let triple = double
                && !position.is_noisy(mv)
                && bar - rivals > params::triple_extension_margin();
            Continue(1 + Depth::from(double) + Depth::from(triple))
        } else if !K::PV && rivals >= node.beta && !rivals.is_proven() {
            // Two moves beat beta, so one of them will hold.
            Break(rivals)
        } else if hint.score >= node.beta || node.expects_cutoff {
            Continue(-2)
        } else {
            Continue(0)
        }
    }

    /// How much less deep to try a late move at first, in 1024ths of a ply.
    #[inline(always)]
    pub(super) fn reduction<K: Kind>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        child: &Position,
    ) -> Option<i32> {
        if node.depth < 2 || candidate.number <= 1 + usize::from(K::ROOT) || !self.is_selective() {
            return None;
        }
        let when = |holds: bool, amount: i32| i32::from(holds) * amount;
        let has_noisy_hash_move =
            node.hash_move.is_some() && node.position.is_noisy(node.hash_move);
        // The count is cleared two plies up, so it is stale at the root.
        let has_easy_cutoffs = !K::ROOT && self.frame(node.ply + 1).cutoffs > 2;
        let record = match candidate.is_noisy {
            true => {
                params::reduction_noisy()
                    + candidate.history * params::reduction_noisy_history() / 1024
            }
            false => candidate.history * params::reduction_quiet_history() / 1024,
        };
        Some(
            self.reductions.get(node.depth, candidate.number) - record
                + when(!K::PV, params::reduction_off_pv())
                + when(node.expects_cutoff, params::reduction_cut_node())
                + when(!node.improving, params::reduction_worsening())
                + when(has_noisy_hash_move, params::reduction_noisy_hash_move())
                + when(has_easy_cutoffs, params::reduction_easy_cutoffs())
                - when(node.was_pv, params::reduction_was_pv())
                - when(child.in_check(), params::reduction_check())
                - node.correction * params::reduction_correction(),
        )
    }

    /// A reduced move has beaten alpha. By a lot, it earns a ply; barely, it loses one.
    #[inline(always)]
    pub(super) fn second_look(&self, node: &Node, score: Score, best: Score) -> Depth {
        let lead = score - best;
        let may_extend = (node.ply as Depth) < 2 * self.root.depth;
        Depth::from(may_extend && lead > params::deeper_margin() + 2 * node.depth)
            - Depth::from(node.depth > 2 && lead < params::shallower_margin())
    }
}
