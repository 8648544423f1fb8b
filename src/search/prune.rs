//! Forward pruning: the nodes and moves that are not worth a search.

use std::ops::ControlFlow::{Break, Continue};

use super::history::PieceTo;
use super::move_loop::Candidate;
use super::node::{Node, NodeType, NonPvNode, Step};
use super::picker::MovePicker;
use super::searcher::Search;
use super::{Bound, Score, params};
use crate::board::Move;
use crate::eval::mating_side;

impl Node<'_> {
    /// Whether the best score so far is good enough for the other moves to be pruned.
    ///
    /// Nothing is pruned until some move avoids mate. In an ending one quiet move often holds
    /// where all others lose, so there the score must also bear out the evaluation.
    #[inline(always)]
    pub(super) fn is_content_with(&self, best: Score) -> bool {
        let position = self.position;
        let is_ending = !position.non_pawns(position.turn()).more_than_one();
        let is_short = position.in_check() || best + params::only_move_margin() < self.eval;
        !(best.is_loss() || is_ending && is_short)
    }

    /// Late move pruning (LMP): whether so many moves have failed that the rest will too.
    #[inline(always)]
    fn is_late(&self, number: usize) -> bool {
        let usual = params::late_move_base() + params::late_move_growth() * self.depth * self.depth;
        let percent = if self.improving { 100 } else { params::late_move_worsening() };
        let lead = match self.position.in_check() || self.alpha.is_proven() {
            true => 0,
            false => (self.eval - self.alpha + 20).clamp(-100, 100),
        };
        number as i32 * 100 * 100
            > usual * percent / 256 * (256 + lead * params::late_move_lead() / 16)
    }

    /// Whether a move that gains `hope` at most cannot raise alpha.
    #[inline(always)]
    fn is_futile(&self, mv: Move, hope: i32) -> bool {
        !self.position.in_check()
            && self.eval + hope <= self.alpha
            && !self.alpha.is_proven()
            && !self.position.gives_check(mv)
    }
}

impl Search<'_> {
    #[inline(always)]
    pub(super) fn prune_whole_node<K: NodeType>(&mut self, node: &Node) -> Step {
        if K::PV || node.position.in_check() || node.excluded.is_some() || node.beta.is_proven() {
            return Continue(());
        }
        // Neither side can trust the evaluation while a king is cornered.
        if !node.has_cornered {
            self.razor(node)?;
        }
        // Reverse futility and null move assume no zugzwang, so neither runs in a verification search.
        if !node.is_cornered && node.ply >= self.no_null_before {
            if !node.was_pv {
                self.reverse_futility(node)?;
            }
            self.null_move(node)?;
        }
        self.probcut(node)
    }

    /// So far above beta that the few plies left will not bring it back.
    #[inline(always)]
    fn reverse_futility(&self, node: &Node) -> Step {
        let position = node.position;
        let pieces = position.non_pawns(position.turn());
        let is_calm = node.improving && pieces.is_disjoint(position.threats().by_pawn);
        let is_threatened = position.threatened_by_lesser().any();
        let margin = params::reverse_futility_margin() * node.depth
            - params::reverse_futility_improving() * i32::from(is_calm)
            + params::reverse_futility_threatened() * i32::from(is_threatened)
            + params::reverse_futility_correction() * node.correction / 128;
        // The evaluation of a decided game leads to no mate, except that of a bare king.
        let deepest = match self.root.is_decided && mating_side(position).is_none() {
            true => params::decided_reverse_futility_depth(),
            false => params::reverse_futility_depth(),
        };
        if node.depth <= deepest
            && node.estimate - margin.max(params::reverse_futility_floor()) >= node.beta
        {
            return Break(node.estimate.towards(node.beta));
        }
        Continue(())
    }

    /// So far below alpha that only a capture could help.
    #[inline(always)]
    fn razor(&mut self, node: &Node) -> Step {
        if node.depth <= params::razor_depth()
            && node.estimate + params::razor_margin() * node.depth < node.alpha
            && node.alpha.value() < 2000
        {
            let score = self.quiesce::<NonPvNode>(node.position, node.alpha, node.beta, node.ply);
            if score <= node.alpha {
                return Break(score);
            }
        }
        Continue(())
    }

    /// Above beta even without moving. That fails in zugzwang, so it needs a piece, and the
    /// result is verified when it is deep, the pieces are few or the game is decided.
    #[inline(always)]
    fn null_move(&mut self, node: &Node) -> Step {
        let Node { position, alpha, beta, depth, ply, .. } = *node;
        let pieces = position.non_pawns(position.turn());
        let mut margin = params::null_margin() - params::null_margin_per_depth() * depth;
        if position.threatened_by_lesser().any() {
            margin = margin.max(0) + params::null_threatened();
        }
        if depth < params::null_depth()
            || node.estimate < beta
            || node.eval < beta + margin
            || self.earlier(ply, 1).piece_to == PieceTo::NONE
            || pieces.is_empty()
        {
            return Continue(());
        }
        // In a decided game, a lead in material says little about a threat of mate.
        let lead = if self.root.is_decided { 0 } else { node.estimate - beta };
        let reduction = (params::null_reduction() + params::null_reduction_per_depth() * depth)
            / 1024
            + (lead / params::null_lead_per_ply()).min(params::null_lead_most());
        let reduced = depth - reduction;
        let child = self.enter_null(position, ply);
        let score = -self.search::<NonPvNode>(&child, -beta, -alpha, reduced, ply + 1, false);
        self.leave();
        if score < beta {
            return Continue(());
        }
        let is_in_doubt =
            depth >= params::null_verify_depth() || self.root.is_decided || pieces.count() <= 2;
        if is_in_doubt && self.no_null_before == 0 {
            self.no_null_before = ply + 1 + reduced.max(0) as usize * 2 / 3;
            let verified =
                self.search::<NonPvNode>(position, alpha, beta, reduced.max(1), ply, false);
            self.no_null_before = 0;
            if verified < beta {
                return Continue(());
            }
        }
        Break(if score.is_win() { beta } else { score })
    }

    /// A capture that beats beta by a margin at less depth will almost surely beat it at full depth.
    #[inline(always)]
    fn probcut(&mut self, node: &Node) -> Step {
        let Node { position, ply, tt_hit, .. } = *node;
        let (goal, depth) =
            (node.beta + params::probcut_margin(), node.depth - params::probcut_reduction());
        let is_refuted =
            tt_hit.bound != Bound::Unknown && tt_hit.depth >= depth && tt_hit.score < goal;
        if node.depth < params::probcut_depth() || is_refuted || goal.is_proven() {
            return Continue(());
        }
        let mut picker = MovePicker::new(self.tt, node.tt_move, Move::NONE);
        picker.only_winning(position, goal - node.eval);
        while let Some(mv) = picker.next(position, self.history, self.context(ply)) {
            self.tt.prefetch(position.likely_key_after(mv));
            let mut child = position.clone();
            self.enter(position, &mut child, ply, mv);
            let mut score = -self.quiesce::<NonPvNode>(&child, -goal, -goal + 1, ply + 1);
            if score >= goal && depth > 0 {
                score = -self.search::<NonPvNode>(
                    &child,
                    -goal,
                    -goal + 1,
                    depth,
                    ply + 1,
                    !node.cut_node,
                );
            }
            self.leave();
            if self.stopped {
                return Break(Score::DRAW);
            }
            if score >= goal {
                self.store(node, depth + 1, score, Bound::Lower, mv);
                return Break(if score.is_win() {
                    score
                } else {
                    score - params::probcut_margin()
                });
            }
        }
        Continue(())
    }

    /// Whether to skip a move. It may also tell the picker to drop all further quiet moves. A futile
    /// quiet move raises `best` to the most that it could reach, so that the node's bound covers it.
    #[inline(always)]
    pub(super) fn prunes_move(
        &self,
        node: &Node,
        candidate: Candidate,
        picker: &mut MovePicker,
        best: &mut Score,
    ) -> bool {
        let Candidate { mv, number, history, .. } = candidate;
        let (position, depth) = (node.position, node.depth);
        if !self.is_selective() || position.non_pawns(position.turn()).is_empty() && depth > 2 {
            return false;
        }
        let is_late = node.is_late(number);
        // Against a cornered king any check may mate, and any sacrifice may be sound.
        if node.has_cornered {
            return is_late && !candidate.is_noisy && !position.gives_check(mv);
        }
        // A side whose own king is cornered may give its pieces away for stalemate.
        if node.is_cornered && position.gives_check(mv) {
            return false;
        }
        // In a decided game the picker goes on, so that the checks among the rest are spared.
        let spares_checks = self.root.is_decided;
        if is_late && !spares_checks {
            picker.skip_quiet_moves();
        } else if is_late && !candidate.is_noisy && !position.gives_check(mv) {
            return true;
        }
        if candidate.is_noisy {
            let allowance =
                params::noisy_see_margin() * depth + history / params::noisy_see_history_divisor();
            let is_futile = || {
                depth <= params::noisy_futility_depth()
                    && picker.is_at_bad_noisy()
                    && node.is_futile(mv, params::noisy_futility_margin() * depth)
            };
            return !picker.is_at_good_noisy()
                && (!self.root.is_decided && is_futile()
                    || !position.see_at_least(mv, -allowance.max(0)));
        }

        // Quiet moves are judged at the depth that they would be searched to.
        let record = history * params::prune_history() / 1024;
        let reduced = (depth - (self.lmr_table.get(depth, number) - record) / 1024).max(0);
        if depth <= params::history_prune_depth()
            && history < -params::history_prune_margin() * depth
        {
            return true;
        }
        let hope = params::futility_base()
            + params::futility_margin() * reduced
            + history / params::futility_history_divisor();
        if reduced <= params::futility_depth() && node.is_futile(mv, hope) {
            *best = (*best).max(node.eval + hope);
            if !spares_checks {
                picker.skip_quiet_moves();
            }
            return true;
        }
        !position.see_at_least(mv, -params::quiet_see_margin() * reduced * reduced)
    }
}
