//! One node of the principal variation search, as a page of named steps.
//!
//! A step that settles the node's score returns `Break`, and `?` ends the node there.

use std::ops::ControlFlow::{self, Break, Continue};

use super::correction::{Slots, fading_plies, is_correctable};
use super::searcher::Search;
use super::tablebase::Probe;
use super::transposition::TtEntry;
use super::{Bound, Depth, MAX_PLY, Score, params};
use crate::board::{Move, Position};
use crate::dispatch::with_best_instructions;

/// Node types are Rust types, so that each compiles without the others' work.
pub(super) trait NodeType {
    /// The window is open and the best line is wanted.
    const PV: bool;
    const ROOT: bool = false;
}

pub(super) struct RootNode;
pub(super) struct PvNode;
/// A node with a null window, which only asks whether the score reaches beta.
pub(super) struct NonPvNode;

impl NodeType for RootNode {
    const PV: bool = true;
    const ROOT: bool = true;
}

impl NodeType for PvNode {
    const PV: bool = true;
}

impl NodeType for NonPvNode {
    const PV: bool = false;
}

pub(super) type Step<T = ()> = ControlFlow<Score, T>;

/// The TT's word on a position, with the score as seen from this ply.
#[derive(Clone, Copy)]
pub(super) struct TtHit {
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    pub raw_eval: Option<i16>,
}

pub(super) struct Node<'a> {
    pub position: &'a Position,
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    pub ply: usize,
    /// The node is expected to fail high.
    pub cut_node: bool,
    /// The move that a test of singularity leaves out.
    pub excluded: Move,
    pub tt_hit: TtHit,
    /// Legal, or none.
    pub tt_move: Move,
    pub was_pv: bool,
    pub raw_eval: i16,
    /// The corrected evaluation. In check there is none, and this is minus infinity.
    pub eval: Score,
    /// The evaluation, or the TT's score where that knows better.
    pub estimate: Score,
    pub correction: i32,
    /// The evaluation is better than on this side's last turn.
    pub improving: bool,
    /// In a decided game or a small ending: this side's king is cornered, so mate may be near.
    pub is_cornered: bool,
    /// There too: the other king was cornered on its last turn.
    pub has_cornered: bool,
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub fn new(
        position: &'a Position,
        alpha: Score,
        beta: Score,
        depth: Depth,
        ply: usize,
    ) -> Node<'a> {
        Node {
            position,
            alpha,
            beta,
            depth,
            ply,
            cut_node: false,
            excluded: Move::NONE,
            tt_hit: TtHit { score: Score::DRAW, bound: Bound::Unknown, depth: -1, raw_eval: None },
            tt_move: Move::NONE,
            was_pv: false,
            raw_eval: 0,
            eval: -Score::INFINITE,
            estimate: -Score::INFINITE,
            correction: 0,
            improving: false,
            is_cornered: false,
            has_cornered: false,
        }
    }
}

impl Search<'_> {
    /// The fail-soft score of a position within the window from `alpha` to `beta`.
    #[inline(always)]
    pub(super) fn search<K: NodeType>(
        &mut self,
        position: &Position,
        alpha: Score,
        beta: Score,
        depth: Depth,
        ply: usize,
        cut_node: bool,
    ) -> Score {
        match depth {
            ..=0 => self.quiesce::<K>(position, alpha, beta, ply),
            _ => self.pvs::<K>(position, alpha, beta, depth, ply, cut_node),
        }
    }

    #[inline(never)]
    fn pvs<K: NodeType>(
        &mut self,
        position: &Position,
        alpha: Score,
        beta: Score,
        depth: Depth,
        ply: usize,
        cut_node: bool,
    ) -> Score {
        let excluded = self.frame(ply).excluded;
        let (Break(score) | Continue(score)) = with_best_instructions(
            #[inline(always)]
            || {
                self.visit::<K>(Node {
                    cut_node,
                    excluded,
                    ..Node::new(position, alpha, beta, depth, ply)
                })
            },
        );
        score
    }

    #[inline(always)]
    fn visit<K: NodeType>(&mut self, mut node: Node) -> Step<Score> {
        debug_assert!(node.depth > 0 && !(K::PV && node.cut_node));
        self.apply_rules::<K>(&mut node)?;
        let slots = self.locate_corrections(&node);
        self.probe_tt::<K>(&mut node)?;
        let (least, most) = self.probe_tablebases::<K>(&node)?;
        self.static_evaluation(&mut node, slots);
        self.compare_with_earlier(&mut node);
        if self.is_selective() {
            self.watch_the_kings(&mut node);
            self.adjust_depth::<K>(&mut node);
            self.prune_whole_node::<K>(&node)?;
        }

        let alpha = node.alpha;
        let mut tally = self.search_moves::<K>(&mut node)?;
        if tally.legal_moves == 0 {
            return Break(self.score_without_moves(&node));
        }

        tally.score = tally.score.max(least).min(most);
        let bound = Bound::of(tally.score, alpha, node.beta);
        self.learn_from_moves(&node, &tally);
        let is_partial = node.excluded.is_some() || (K::ROOT && self.is_root_restricted());
        if !is_partial {
            self.learn_correction(&node, &tally, bound);
            self.store(&node, node.depth, tally.score, bound, tally.best);
        }
        Continue(tally.score)
    }

    /// Stops, draws and the limits that the distance from the root puts on a mate.
    #[inline(always)]
    pub(super) fn apply_rules<K: NodeType>(&mut self, node: &mut Node) -> Step {
        let (position, ply) = (node.position, node.ply);
        debug_assert!(node.alpha < node.beta && (K::PV || node.beta - node.alpha == 1));
        if K::PV {
            self.pv_table[ply].clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
        if K::ROOT {
            return Continue(());
        }
        if self.must_stop()
            || self.key_history.is_repetition(ply)
            || position.is_fifty_move_draw()
            || position.is_insufficient_material()
            || position.is_stalemate()
        {
            return Break(Score::DRAW);
        }
        if ply >= MAX_PLY {
            return Break(Score::estimate(self.raw_eval(position).into()));
        }
        // A side that can repeat has at least a draw. A PV node plays it out, to show the move.
        if !K::PV
            && node.beta <= Score::DRAW
            && self.is_selective()
            && self.key_history.can_repeat(position, ply)
        {
            return Break(Score::DRAW);
        }
        if node.alpha >= Score::mate_in(ply + 1) {
            return Break(Score::mate_in(ply + 1));
        }
        if node.beta <= Score::mated_in(ply) {
            return Break(Score::mated_in(ply));
        }
        Continue(())
    }

    /// PV nodes take no cutoff, so that their lines are whole.
    #[inline(always)]
    pub(super) fn probe_tt<K: NodeType>(&mut self, node: &mut Node) -> Step {
        let position = node.position;
        node.was_pv = K::PV;
        if let Some(entry) = self.tt.probe(position.key()) {
            let score = Score::from_stored(entry.score, node.ply, position.halfmoves());
            // The entry does not know how near the fifty-move draw is.
            let is_usable =
                self.is_selective() && !node.excluded.is_some() && position.halfmoves() < 90;
            if !K::PV
                && is_usable
                && entry.depth >= node.depth
                && entry.bound.settles(score, node.beta)
            {
                if node.depth > 0 && score >= node.beta {
                    self.learn_from_tt_cutoff(node, entry.mv);
                }
                return Break(score);
            }
            let bound = if self.is_selective() { entry.bound } else { Bound::Unknown };
            node.tt_hit = TtHit { score, bound, depth: entry.depth, raw_eval: Some(entry.eval) };
            node.was_pv |= entry.was_pv;
            if entry.mv.is_some() && position.is_playable(entry.mv) {
                node.tt_move = entry.mv;
                self.tt.prefetch(position.likely_key_after(entry.mv));
            }
        }
        if K::ROOT && self.root.favourite.is_some() {
            node.tt_move = self.root.favourite;
        }
        Continue(())
    }

    /// A proven result ends the node, unless the window asks about a mate. Otherwise this returns
    /// the range that the node's score is known to lie in.
    #[inline(always)]
    fn probe_tablebases<K: NodeType>(&mut self, node: &Node) -> Step<(Score, Score)> {
        let (mut least, mut most) = (-Score::INFINITE, Score::INFINITE);
        if !K::ROOT
            && !node.excluded.is_some()
            && let Some(tablebases) = &self.task.tablebases
            && let Some(probe) = tablebases.probe(node.position, node.depth, node.ply)
        {
            self.task.signals.add_tablebase_hits(1);
            match probe {
                Probe::Proven(score) if score.is_win() && node.alpha > score => {}
                Probe::Proven(score) if score.is_loss() && node.beta < score => {}
                Probe::Proven(score) => return Break(score),
                Probe::Unguided(score) if score > Score::DRAW => least = score,
                Probe::Unguided(score) => most = score,
            }
            if least >= node.beta || most <= node.alpha {
                return Break(node.alpha.clamp(least, most));
            }
        }
        Continue((least, most))
    }

    /// This comes before the probe of the TT, so that the two wait for memory together.
    #[inline(always)]
    pub(super) fn locate_corrections(&self, node: &Node) -> Slots {
        self.corrections.locate(node.position, self.context(node.ply))
    }

    /// Evaluates the position, unless it is in check.
    #[inline(always)]
    pub(super) fn static_evaluation(&mut self, node: &mut Node, slots: Slots) {
        if node.position.in_check() {
            return;
        }
        let position = node.position;
        node.raw_eval = node.tt_hit.raw_eval.unwrap_or_else(|| self.raw_eval(position));
        let mut eval = i32::from(node.raw_eval);
        if self.is_selective() {
            // Without progress, any advantage fades towards the fifty-move draw.
            let left = params::fade_plies() - fading_plies(position, position.halfmoves());
            // A known draw scores zero, and its neighbours' errors are not its own.
            let is_known = eval == 0 || !is_correctable(position);
            let correction = if is_known { 0 } else { self.corrections.get(position, slots) };
            (eval, node.correction) =
                (eval * left / params::fade_plies() + correction, correction.abs());
        }
        node.eval = Score::estimate(eval);
        let TtHit { score, bound, .. } = node.tt_hit;
        let knows_better = bound.settles(score, node.eval) && !score.is_proven();
        node.estimate = if knows_better { score } else { node.eval };
    }

    #[inline(always)]
    fn compare_with_earlier(&mut self, node: &mut Node) {
        let in_check = node.position.in_check();
        self.frame(node.ply).eval = (!in_check).then_some(node.eval);
        if in_check {
            return;
        }
        let before = self.earlier(node.ply, 2).eval.or(self.earlier(node.ply, 4).eval);
        node.improving = before.is_none_or(|before| node.eval > before);
        if node.tt_hit.raw_eval.is_none() && !node.excluded.is_some() {
            self.store(node, 0, Score::DRAW, Bound::Unknown, Move::NONE);
            self.learn_from_swing(node);
        }
    }

    fn score_without_moves(&self, node: &Node) -> Score {
        if node.excluded.is_some() {
            node.alpha
        } else if node.position.in_check() {
            Score::mated_in(node.ply)
        } else {
            // Stalemate has been ruled out, so every move was overlooked.
            node.eval
        }
    }

    /// The best of only some moves is not the score of the position.
    fn is_root_restricted(&self) -> bool {
        self.root.open.len() != self.task.request.game.position().legal_moves().len()
    }

    #[inline(always)]
    pub(super) fn store(&self, node: &Node, depth: Depth, score: Score, bound: Bound, mv: Move) {
        debug_assert!(-Score::INFINITE < score && score < Score::INFINITE);
        let (score, eval, was_pv) = (score.to_stored(node.ply), node.raw_eval, node.was_pv);
        let (key, entry) = (node.position.key(), TtEntry { mv, score, eval, depth, bound, was_pv });
        self.tt.store(key, entry);
        // Only a cluster has an outbox, so other builds do not pay for the question.
        if cfg!(feature = "cluster")
            && depth > 0
            && let Some(outbox) = &self.task.outbox
        {
            outbox.offer(key, entry);
        }
    }
}
