//! What a finished node teaches the histories.

use super::correction::is_correctable;
use super::move_loop::Tally;
use super::node::Node;
use super::searcher::Search;
use super::{Bound, Depth, params};
use crate::board::Move;

fn bonus(depth: Depth) -> i32 {
    (params::bonus_per_depth() * depth - params::bonus_offset()).min(params::bonus_most())
}

fn penalty(depth: Depth) -> i32 {
    -(params::penalty_per_depth() * depth - params::penalty_offset()).min(params::penalty_most())
}

impl Search<'_> {
    #[inline(always)]
    pub(super) fn learn_from_moves(&mut self, node: &Node, tally: &Tally) {
        if tally.best.is_some() {
            self.reward_best_move(node, tally);
        } else if !node.excluded.is_some() {
            self.reward_previous_move(node);
        }
    }

    /// Rewards the best move, and blames those that failed. The early ones cost the most.
    fn reward_best_move(&mut self, node: &Node, tally: &Tally) {
        let (position, context, best) = (node.position, self.context(node.ply), tally.best);
        // A cutoff that the evaluation did not expect, or a wide one, says more about the move.
        let depth = node.depth
            + Depth::from(node.eval <= node.alpha)
            + Depth::from(tally.score - node.beta > params::wide_cutoff_margin());
        let is_quiet = !position.is_noisy(best);
        if is_quiet {
            self.frame(node.ply).killer = best;
            self.history.reward_quiet(position, context, best, bonus(depth));
        } else {
            self.history.reward_noisy(position, best, bonus(depth));
        }
        let mut blame = penalty(depth);
        for &mv in &tally.failed {
            if position.is_noisy(mv) {
                self.history.reward_noisy(position, mv, blame);
            } else if is_quiet {
                self.history.reward_quiet(position, context, mv, blame);
                blame = blame * params::penalty_left() / 128;
            }
        }
    }

    /// The TT has saved the search in which its move would have earned a bonus.
    pub(super) fn learn_from_tt_cutoff(&mut self, node: &Node, mv: Move) {
        let position = node.position;
        if mv.is_some() && position.is_playable(mv) && !position.is_noisy(mv) {
            let bonus = bonus(node.depth) * params::tt_cutoff_share() / 100;
            self.history.reward_quiet(position, self.context(node.ply), mv, bonus);
        }
    }

    /// A reduced quiet move beat alpha, and a deeper search has held it to its word.
    pub(super) fn learn_from_research(&mut self, node: &Node, has_held: bool) {
        let frame = *self.frame(node.ply);
        if frame.quiet.is_some() {
            let change = if has_held { bonus(node.depth) } else { penalty(node.depth) };
            let change = change * params::research_share() / 100;
            self.history.reward_continuation(&self.context(node.ply), frame.piece_to, change);
        }
    }

    /// No reply worked, so the quiet move that led here was good. That is news if a cutoff was
    /// expected here.
    fn reward_previous_move(&mut self, node: &Node) {
        let parent = *self.earlier(node.ply, 1);
        if let Some(key) = parent.quiet.filter(|_| node.cut_node) {
            let bonus = bonus(node.depth) * params::refutation_share() / 100;
            self.history.reward_butterfly(key, bonus);
            self.history.reward_continuation(&self.context(node.ply - 1), parent.piece_to, bonus);
        }
    }

    /// A quiet move that raised the evaluation is worth trying early elsewhere.
    #[inline(always)]
    pub(super) fn learn_from_swing(&mut self, node: &Node) {
        let parent = self.earlier(node.ply, 1);
        if let (Some(key), Some(before)) = (parent.quiet, parent.eval) {
            // Both evaluations include the right to move, which is not this move's doing.
            let swing = -node.eval - before + params::swing_offset();
            let most = params::swing_most();
            self.history.reward_butterfly(key, swing.clamp(-most, most) * params::swing_bonus());
        }
    }

    /// Only a quiet result that proves the evaluation wrong corrects it.
    #[inline(always)]
    pub(super) fn learn_correction(&mut self, node: &Node, tally: &Tally, bound: Bound) {
        let position = node.position;
        let won_material = tally.best.is_some() && position.is_noisy(tally.best);
        let is_open = !position.in_check() && is_correctable(position);
        if is_open && !won_material && bound.settles(tally.score, node.eval) {
            let error = tally.score - node.eval;
            self.corrections.learn(position, self.context(node.ply), node.depth, error);
        }
    }
}
