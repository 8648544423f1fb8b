//! The root: iterative deepening, aspiration windows and several lines.

use std::cmp::Reverse;
use std::time::Duration;

use super::clock::TimeManager;
use super::node::RootNode;
use super::searcher::Search;
use super::task::RootMove;
use super::vote::Poll;
use super::{Ballot, Bound, Line, Progress, Score, params};
use crate::board::{Ending, Move};

/// After this long, the observer also hears of failed windows and of the move being tried.
const LONG_SEARCH: Duration = Duration::from_secs(3);

impl Search<'_> {
    /// Searches deeper and deeper, and returns the best lines, which are also the last reported.
    /// `last_move` is the score of this side's last search.
    pub(super) fn deepen(&mut self, last_move: Option<Score>) -> Vec<Line> {
        if self.task.request.root_moves.is_empty() {
            return self.game_over();
        }
        let (mut lines, mut poll) = (Vec::new(), Poll::default());
        let mut manager = TimeManager::new(last_move);
        for depth in 1..=self.task.request.depth.max(1) {
            self.root.depth = depth;
            self.iterate(&mut lines);
            self.vote(&mut lines, &mut poll);
            self.note_root_score(lines[0].score);
            self.show(&lines);
            if self.stopped || (self.is_main_thread() && self.has_enough(&lines[0], &mut manager)) {
                break;
            }
        }
        if let Some(winner) = poll.winner(&lines[0]) {
            lines = vec![winner.clone()];
            self.show(&lines);
        }
        lines.iter().map(|line| self.presented(line)).collect()
    }

    /// A helper casts its ballot. The main thread reads them, and takes over any quicker win.
    /// Several lines must be ranked by one judge, so then there is no vote.
    fn vote(&self, lines: &mut [Line], poll: &mut Poll) {
        let [line] = lines else { return };
        if self.is_main_thread() {
            poll.update(&self.task.ballots);
            if let Some(win) = poll.quicker_win(line) {
                *line = Line { depth: line.depth, ..win.clone() };
            }
        } else if !self.stopped {
            self.task.ballots.cast(Ballot { thread: self.thread, line: line.clone() });
        }
    }

    fn show(&mut self, lines: &[Line]) {
        let shown: Vec<Line> = lines.iter().map(|line| self.presented(line)).collect();
        self.report(Progress::Lines(&shown));
    }

    fn game_over(&mut self) -> Vec<Line> {
        let is_mated = self.task.request.game.position().in_check();
        let score = if is_mated { Score::mated_in(0) } else { Score::DRAW };
        let line = Line { depth: 0, selective_depth: 0, score, bound: Bound::Exact, moves: vec![] };
        self.report(Progress::Lines(std::slice::from_ref(&line)));
        vec![line]
    }

    /// Replaces the lines with those of the current depth, as far as the search gets.
    fn iterate(&mut self, lines: &mut Vec<Line>) {
        let wanted = self.task.request.lines.min(self.task.request.root_moves.len());
        let mut fresh: Vec<Line> = Vec::new();
        let mut is_searched = true;
        while fresh.len() < wanted {
            let is_free = |root: &&RootMove| fresh.iter().all(|line| line.moves[0] != root.mv);
            let free = || self.task.request.root_moves.iter().filter(is_free);
            let rank = free().map(|root| root.rank).max();
            self.root.open =
                free().filter(|root| Some(root.rank) == rank).map(|root| root.mv).collect();
            let previous = lines.iter().find(|line| self.root.open.contains(&line.moves[0]));
            let line = self.aspirate(previous).map(|line| match previous {
                // Pruning can lose sight of a mate, but cannot undo its proof.
                Some(proven)
                    if proven.runs_to_mate() && proven.score.is_nearer_mate_than(line.score) =>
                {
                    Line { depth: line.depth, ..proven.clone() }
                }
                // A move that failed high has no new line yet, so it keeps its old one.
                Some(earlier) if self.stopped && earlier.moves.starts_with(&line.moves) => {
                    Line { moves: earlier.moves.clone(), ..line }
                }
                _ => line,
            });
            match line {
                // An unfinished iteration has not seen the moves that may avoid a loss.
                Some(line) if !(self.stopped && line.score.is_loss()) => fresh.push(line),
                _ if lines.is_empty() => {
                    fresh.push(self.fallback_move());
                    is_searched = false;
                }
                _ => return,
            }
        }
        // The score of a fallback move is too rough to put a move ahead of a safe or a searched one.
        if is_searched {
            fresh.sort_by_key(|line| Reverse((self.root_move(line).rank, line.score)));
        }
        *lines = fresh;
    }

    /// The open move that looks best without a search, for when the first iteration is cut short.
    fn fallback_move(&mut self) -> Line {
        let (game, open) = (&self.task.request.game, self.root.open.clone());
        let judged = open.into_iter().map(|mv| {
            let after = game.after(&[mv]);
            let score = match after.ending() {
                Some(Ending::Checkmate) => Score::mate_in(1),
                Some(_) => Score::DRAW,
                None => -Score::estimate(self.raw_eval(after.position()).into()),
            };
            (score.is_win() || game.position().see_at_least(mv, 0), score, mv)
        });
        let best = judged.max_by_key(|&(is_safe, score, _)| (is_safe, score));
        let (_, score, mv) = best.expect("a line has an open move");
        self.line(score, Bound::Exact, vec![mv])
    }

    /// Searches the open moves in a narrow window around the last score, and widens it until
    /// the score falls inside. If the search is stopped, it returns what is known to be better.
    fn aspirate(&mut self, previous: Option<&Line>) -> Option<Line> {
        let task = self.task;
        let mut delta = params::aspiration_window() + (self.thread % 7) as i32;
        let (mut alpha, mut beta) = (-Score::INFINITE, Score::INFINITE);
        if let Some(line) = previous.filter(|_| self.root.depth >= params::aspiration_depth()) {
            delta += line.score.value().abs().min(2000) / 24;
            (alpha, beta) = ((line.score - delta).saturated(), (line.score + delta).saturated());
        }
        self.root.favourite = previous.map_or(Move::NONE, |line| line.moves[0]);
        self.selective_depth = 0;
        let (mut best, mut shortcut) = (None, 0);
        while !self.stopped {
            let depth = (self.root.depth - shortcut).max(1);
            let score =
                self.search::<RootNode>(task.request.game.position(), alpha, beta, depth, 0, false);
            if let Some((score, moves)) = self.root.found.take() {
                self.root.favourite = moves[0];
                best = Some(self.line(score, Bound::of(score, alpha, beta), moves));
            }
            match Bound::of(score, alpha, beta) {
                _ if self.stopped => return best,
                Bound::Upper => {
                    (alpha, beta) =
                        ((score - delta).saturated(), beta.towards(alpha).max(alpha + 1));
                    (best, shortcut) = (None, 0);
                    let failed =
                        previous.map(|line| self.line(score, Bound::Upper, line.moves.clone()));
                    self.report_failure(failed.as_ref());
                }
                Bound::Lower => {
                    beta = (score + delta).saturated();
                    // A move that is already better needs less proof, unless it mates.
                    shortcut = if score.is_proven() || !self.is_selective() {
                        0
                    } else {
                        (shortcut + 1).min(3)
                    };
                    self.report_failure(best.as_ref());
                }
                _ => return best,
            }
            delta += delta * params::aspiration_growth() / 100;
        }
        best
    }

    /// Keeps the line of a root move that has raised alpha. A helper tells of a win at once, since
    /// the main thread may answer before this iteration ends.
    pub(super) fn note_best_move(&mut self, score: Score) {
        let line = self.line(score, Bound::Lower, self.pv_table[0].to_vec());
        if line.is_proven_win() && !self.is_main_thread() && self.task.request.lines == 1 {
            self.task.ballots.cast(Ballot { thread: self.thread, line: line.clone() });
        }
        self.root.found = Some((score, line.moves));
    }

    fn line(&self, score: Score, bound: Bound, moves: Vec<Move>) -> Line {
        let selective_depth = self.selective_depth.max(moves.len());
        Line { depth: self.root.depth, selective_depth, score, bound, moves }
    }

    fn root_move(&self, line: &Line) -> &RootMove {
        let mut moves = self.task.request.root_moves.iter();
        moves.find(|root| root.mv == line.moves[0]).expect("a line starts with a root move")
    }

    /// The line as others should see it: with the tablebases' verdict, and with a mate called
    /// exact only if the moves run to it.
    fn presented(&self, line: &Line) -> Line {
        let mut line = line.clone();
        let RootMove { rank, verdict, .. } = *self.root_move(&line);
        // A move of a lower rank has not been searched, and may put the mate off.
        let is_in_doubt = verdict.is_some()
            && line.score.is_loss()
            && self.task.request.root_moves.iter().any(|other| other.rank < rank);
        match (line.score.plies_to_mate().filter(|_| !is_in_doubt), verdict) {
            (None, Some(verdict)) => (line.score, line.bound) = (verdict, Bound::Exact),
            (Some(_), _) if line.bound == Bound::Exact && !line.runs_to_mate() => {
                line.bound = if line.score.is_win() { Bound::Lower } else { Bound::Upper };
            }
            _ => {}
        }
        line
    }

    fn is_long(&self) -> bool {
        self.is_main_thread() && self.task.signals.elapsed() >= LONG_SEARCH
    }

    fn report_failure(&mut self, line: Option<&Line>) {
        if let Some(line) = line.filter(|_| self.task.request.lines == 1 && self.is_long()) {
            self.show(std::slice::from_ref(line));
        }
    }

    pub(super) fn turn_to_root_move(&mut self, mv: Move, number: usize) {
        self.root.current = (mv, number);
        if self.is_long() {
            self.announce_root_move();
        }
    }

    pub(super) fn announce_root_move(&mut self) {
        let (depth, (mv, number)) = (self.root.depth, self.root.current);
        self.report(Progress::Trying { depth, mv, number });
    }
}
