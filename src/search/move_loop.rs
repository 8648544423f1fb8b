//! The moves of one node: each is picked, pruned or extended, and searched.

use std::ops::ControlFlow::{Break, Continue};

use arrayvec::ArrayVec;

use super::node::{Node, NodeType, NonPvNode, PvNode, Step};
use super::picker::MovePicker;
use super::searcher::Search;
use super::{Depth, Score};
use crate::board::Move;

/// A move that is about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub mv: Move,
    /// Its place among the node's legal moves, from 1.
    pub number: usize,
    pub is_noisy: bool,
    pub history: i32,
}

/// What the moves of a node have shown so far.
pub(super) struct Tally {
    pub score: Score,
    /// The move that raised alpha last.
    pub best: Move,
    pub legal_moves: usize,
    /// The moves that were searched and did not raise alpha.
    pub failed: ArrayVec<Move, 32>,
}

impl Search<'_> {
    #[inline(always)]
    pub(super) fn search_moves<K: NodeType>(&mut self, node: &mut Node) -> Step<Tally> {
        let (position, ply, context) = (node.position, node.ply, self.context(node.ply));
        let mut picker = MovePicker::new(self.tt, node.tt_move, self.frame(ply).killer);
        let mut tally = Tally {
            score: -Score::INFINITE,
            best: Move::NONE,
            legal_moves: 0,
            failed: ArrayVec::new(),
        };
        self.frame(ply + 1).killer = Move::NONE;
        self.frame(ply + 2).cutoffs = 0;

        while let Some(mv) = picker.next(position, self.history, context) {
            let is_left_out = if K::ROOT {
                !self.root.open.contains(&mv)
            } else {
                self.overlooks(position, ply, mv)
            };
            if mv == node.excluded || is_left_out {
                continue;
            }
            tally.legal_moves += 1;
            let is_noisy = position.is_noisy(mv);
            let history = match is_noisy {
                true => self.history.noisy(position, mv),
                false => self.history.quiet_histories(position, context).of(position.mover(mv), mv),
            };
            let candidate = Candidate { mv, number: tally.legal_moves, is_noisy, history };
            if !K::ROOT
                && node.is_content_with(tally.score)
                && self.prunes_move(node, candidate, &mut picker, &mut tally.score)
            {
                continue;
            }

            self.tt.prefetch(position.likely_key_after(mv));
            picker.look_ahead(position);
            if K::ROOT {
                self.turn_to_root_move(mv, candidate.number);
            }
            let extension = self.extension::<K>(node, mv)?;
            let nodes_before = self.nodes;
            let score = self.search_move::<K>(node, candidate, extension, tally.score);
            // A position with one move that matters is critical, so the others get a ply more too.
            node.depth += Depth::from(extension > 0);
            if self.stopped {
                return Break(Score::DRAW);
            }
            if K::ROOT {
                *self.root.effort.entry(mv).or_default() += self.nodes - nodes_before;
            }

            tally.score = tally.score.max(score);
            if score <= node.alpha {
                let _ = tally.failed.try_push(mv);
                continue;
            }
            tally.best = mv;
            if K::PV {
                self.update_pv(ply, mv);
            }
            if K::ROOT {
                self.note_best_move(score);
            }
            if score >= node.beta {
                self.frame(ply).cutoffs += 1;
                break;
            }
            node.alpha = score;
        }
        Continue(tally)
    }

    /// The first move gets the full window. The others must first show, with a null window and
    /// often at less depth, that they beat alpha.
    #[inline(always)]
    fn search_move<K: NodeType>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        extension: Depth,
        best: Score,
    ) -> Score {
        let (alpha, ply, is_first) = (node.alpha, node.ply + 1, candidate.number == 1);
        let child = &mut node.position.clone();
        self.enter(node.position, child, node.ply, candidate.mv);
        let child = &*child;
        let room = self.room_to_extend(node);
        let is_forcing = extension == 0 && room > 0 && child.has_one_evasion();
        let mut depth = node.depth - 1 + extension + Depth::from(is_forcing);
        let null_window = |search: &mut Self, depth: Depth, cut_node: bool| {
            -search.search::<NonPvNode>(child, -alpha - 1, -alpha, depth, ply, cut_node)
        };

        let mut score = -Score::INFINITE;
        if let Some(reduction) = self.late_move_reduction::<K>(node, candidate, child) {
            let reduced = (depth - reduction / 1024).min(depth + Depth::from(room > 0)).max(1);
            self.frame(node.ply).reduction = depth - reduced;
            score = null_window(self, reduced, true);
            self.frame(node.ply).reduction = 0;
            if score > alpha {
                depth += self.research_adjustment(node, score, best);
                if depth > reduced {
                    score = null_window(self, depth, !node.cut_node);
                    self.learn_from_research(node, score > alpha);
                }
            }
        } else if !K::PV || !is_first {
            depth -= Depth::from(!K::PV && self.is_unpromising::<K>(node, candidate, child));
            score = null_window(self, depth, !node.cut_node);
        }
        if K::PV && (is_first || score > alpha) {
            // Quiescence would cut short a line that an earlier search has followed further.
            if candidate.mv == node.tt_move && node.tt_hit.depth > 1 && room > 0 {
                depth = depth.max(1);
            }
            score = -self.search::<PvNode>(child, -node.beta, -alpha, depth, ply, false);
        }
        self.leave();
        score
    }
}
