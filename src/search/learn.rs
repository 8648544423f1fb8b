//! What a finished node teaches the histories.

use super::correction::is_correctable;
use super::depth::when;
use super::node::{Node, Tally};
use super::searcher::Search;
use super::{Bound, Depth, Score, params};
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
            self.blame_previous_move(node);
        } else if !node.excluded.is_some() {
            self.reward_previous_move(node, tally.score);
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
        // So does one that came after many failures.
        let bonus =
            bonus(depth) * (256 + params::bonus_per_failure() * tally.failed.len() as i32) / 256;
        if is_quiet {
            self.frame(node.ply).killer = best;
            self.history.reward_quiet(position, context, best, bonus);
        } else {
            self.history.reward_noisy(position, best, bonus);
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
        if frame.key.is_quiet() {
            let change = if has_held { bonus(node.depth) } else { penalty(node.depth) };
            let change = change * params::research_share() / 100;
            self.history.reward_continuation(&self.context(node.ply), frame.piece_to, change);
        }
    }

    /// The parent trusted a quiet move enough to try it first, and it has been refuted.
    #[inline(always)]
    fn blame_previous_move(&mut self, node: &Node) {
        let parent = *self.earlier(node.ply, 1);
        if parent.key.is_quiet() && parent.number == 1 && !node.excluded.is_some() {
            let blame = penalty(node.depth) * params::refuted_share() / 100;
            self.history.reward_continuation(&self.context(node.ply - 1), parent.piece_to, blame);
        }
    }

    /// No reply worked, so the move that led here was good. The more of a surprise that is, the
    /// more there is to learn.
    fn reward_previous_move(&mut self, node: &Node, score: Score) {
        let parent = *self.earlier(node.ply, 1);
        if parent.key.is_noisy() {
            self.history.reward(parent.key, params::fail_low_noisy_bonus());
        }
        if !parent.key.is_quiet() {
            return;
        }
        let falls_short_of = |eval: Score| score + params::fail_low_margin() < eval;
        let percent = (params::fail_low_per_depth() * node.depth.min(8))
            - params::fail_low_offset()
            - parent.history * params::fail_low_history() / 4096
            + when(node.cut_node, params::fail_low_cut_node())
            + when(parent.number > 8, params::fail_low_late_move())
            + when(falls_short_of(node.eval), params::fail_low_below_eval())
            + when(parent.eval.is_some_and(|eval| falls_short_of(-eval)), params::fail_low_gain());
        if percent > 0 {
            let bonus = bonus(node.depth) * percent / 100;
            self.history.reward(parent.key, bonus);
            self.history.reward_continuation(&self.context(node.ply - 1), parent.piece_to, bonus);
        }
    }

    /// A quiet move that raised the evaluation is worth trying early elsewhere.
    #[inline(always)]
    pub(super) fn learn_from_swing(&mut self, node: &Node) {
        let parent = self.earlier(node.ply, 1);
        if let Some(before) = parent.eval.filter(|_| parent.key.is_quiet()) {
            // Both evaluations include the right to move, which is not this move's doing.
            let swing = -node.eval - before + params::swing_offset();
            let most = params::swing_most();
            self.history.reward(parent.key, swing.clamp(-most, most) * params::swing_bonus());
        }
    }

    /// Corrects the evaluation, if a search of some depth has proved it wrong.
    #[inline(always)]
    pub(super) fn learn_correction(
        &mut self,
        node: &Node,
        depth: Depth,
        score: Score,
        bound: Bound,
    ) {
        let position = node.position;
        if !position.in_check() && is_correctable(position) && bound.settles(score, node.eval) {
            self.corrections.learn(position, self.context(node.ply), depth, score - node.eval);
        }
    }
}
