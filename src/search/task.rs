//! What a search is asked, and what it answers.

use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{
    BallotBox, Bound, Depth, MAX_DEPTH, Noise, Outbox, Score, Signals, Tablebases,
    TranspositionTable,
};
use crate::board::{Game, Move};
use crate::eval::Weights;

/// A move that the search may choose.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RootMove {
    pub mv: Move,
    /// From the tablebases. A move is only considered when none of a higher rank is left.
    pub rank: i32,
    /// The result after this move, where the tablebases know it.
    pub verdict: Option<Score>,
}

/// What to search and how far. It is plain data, so it can travel to another machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub game: Game,
    pub root_moves: Vec<RootMove>,
    /// How many lines to find.
    pub lines: usize,
    pub depth: Depth,
    /// The search breaks off at this many nodes.
    pub nodes: u64,
    /// The search starts no iteration after this many nodes.
    pub soft_nodes: u64,
    /// The search ends when it has a mate in this many moves.
    pub mate: Option<i32>,
    /// None at full strength.
    pub noise: Option<Noise>,
    /// Without this, nothing is pruned, reduced, extended or taken from the TT.
    pub selective: bool,
}

impl Request {
    /// A search of every move, without limits.
    pub fn new(game: Game) -> Request {
        let moves = game.position().legal_moves();
        Request {
            root_moves: moves.iter().map(|&mv| RootMove { mv, rank: 0, verdict: None }).collect(),
            game,
            lines: 1,
            depth: MAX_DEPTH,
            nodes: u64::MAX,
            soft_nodes: u64::MAX,
            mate: None,
            noise: None,
            selective: true,
        }
    }
}

/// One search: the request, and the live things that the threads of one process share.
pub struct Task {
    pub request: Request,
    pub tt: Arc<TranspositionTable>,
    pub weights: Arc<Weights>,
    pub tablebases: Option<Tablebases>,
    pub signals: Arc<Signals>,
    pub ballots: BallotBox,
    /// There is one if searches elsewhere want this one's TT entries.
    pub outbox: Option<Outbox>,
}

impl Task {
    pub fn new(request: Request, tt: Arc<TranspositionTable>, weights: Arc<Weights>) -> Task {
        let (signals, ballots) = (Arc::new(Signals::new(Instant::now())), BallotBox::default());
        Task { request, tt, weights, tablebases: None, signals, ballots, outbox: None }
    }

    /// Whether the tablebases or the rules prove that a line is drawn.
    pub fn is_drawn(&self, line: &Line) -> bool {
        let Request { game, root_moves, .. } = &self.request;
        let first = &line.moves[..line.moves.len().min(1)];
        let is_tabled = |root: &RootMove| first == [root.mv] && root.verdict == Some(Score::DRAW);
        line.score == Score::DRAW
            && (root_moves.iter().any(is_tabled) || game.after(first).ending().is_some())
    }

    /// The reply to ponder on, unless the line's first move ends the game. A move that has only
    /// just failed high has no line yet, so then the reply is the TT's, or any that loses nothing.
    pub fn expected_reply(&self, line: &Line) -> Option<Move> {
        let [mv] = line.moves[..] else { return line.moves.get(1).copied() };
        let after =
            Some(self.request.game.after(&[mv])).filter(|after| after.ending().is_none())?;
        let position = after.position();
        let known = self.tt.probe(position.key()).map(|entry| entry.mv);
        let replies = position.legal_moves().into_iter();
        replies.min_by_key(|&reply| (Some(reply) != known, !position.see_at_least(reply, 0)))
    }
}

/// A principal variation. It has no moves only when the game is over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub depth: Depth,
    pub selective_depth: usize,
    pub score: Score,
    pub bound: Bound,
    pub moves: Vec<Move>,
}

impl Line {
    /// The same line from one ply earlier, with the move that leads to it.
    #[cfg(feature = "review")]
    pub fn after(self, mv: Move) -> Line {
        Line { score: self.score.backed_up(), moves: [&[mv], &self.moves[..]].concat(), ..self }
    }

    /// Whether the score is a mate and the moves show all of it. One that rests on the TT alone
    /// may have overlooked a repetition.
    pub(super) fn runs_to_mate(&self) -> bool {
        self.score.plies_to_mate() == Some(self.moves.len())
    }

    /// A whole mate, or a win by the tablebases.
    pub(super) fn is_proven_win(&self) -> bool {
        self.score.is_win() && (self.runs_to_mate() || self.score.plies_to_mate().is_none())
    }
}

/// News from a running search.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// The best lines so far, best first.
    Lines(&'a [Line]),
    /// A long search is at its `number`th move.
    Trying { depth: Depth, mv: Move, number: usize },
}
