//! What a search tells its caller.

use std::time::Duration;

use crate::board::Move;
use crate::search::{Depth, Line, Task};

pub enum Event {
    Progress(Report),
    Trying {
        depth: Depth,
        mv: Move,
        number: usize,
        nodes: u64,
        elapsed: Duration,
    },
    /// The last event. Its lines have already come as progress.
    Done(Report),
}

/// The result of a search. Scores are for the side to move.
#[derive(Clone, Debug)]
pub struct Report {
    /// Best first, and never empty.
    pub(crate) lines: Vec<Line>,
    /// For each line, whether it is proven to be drawn.
    pub(crate) is_drawn: Vec<bool>,
    /// The answer to the best move that a host may ponder on.
    pub(crate) reply: Option<Move>,
    pub(crate) nodes: u64,
    pub(crate) elapsed: Duration,
    pub(crate) permille_full: u32,
    pub(crate) tablebase_hits: u64,
    pub(crate) chess960: bool,
}

impl Report {
    pub(super) fn new(task: &Task, lines: &[Line], chess960: bool) -> Report {
        Report {
            lines: lines.to_vec(),
            is_drawn: lines.iter().map(|line| task.is_drawn(line)).collect(),
            reply: task.expected_reply(&lines[0]),
            nodes: task.signals.nodes(),
            elapsed: task.signals.elapsed(),
            permille_full: task.tt.permille_full(),
            tablebase_hits: task.signals.tablebase_hits(),
            chess960,
        }
    }

    pub(crate) fn of_line(line: Line) -> Report {
        let (reply, nodes, elapsed, permille_full, tablebase_hits, chess960) = Default::default();
        Report {
            lines: vec![line],
            is_drawn: vec![false],
            reply,
            nodes,
            elapsed,
            permille_full,
            tablebase_hits,
            chess960,
        }
    }

    pub(crate) fn best(&self) -> &Line {
        &self.lines[0]
    }

    /// The best line in UCI notation. It is empty only after mate or stalemate.
    pub fn moves(&self) -> Vec<String> {
        self.best().moves.iter().map(|mv| mv.uci(self.chess960)).collect()
    }

    /// The score in centipawns, unless a mate has been found.
    pub fn centipawns(&self) -> Option<i32> {
        self.mate().is_none().then_some(self.best().score.value())
    }

    /// The moves until mate: negative if the side to move is mated, and 0 if it already is.
    pub fn mate(&self) -> Option<i32> {
        self.best().score.moves_to_mate()
    }

    /// A report for each line that was found, best first.
    pub fn lines(&self) -> Vec<Report> {
        let alone = |(line, &is_drawn): (&Line, &bool)| Report {
            lines: vec![line.clone()],
            is_drawn: vec![is_drawn],
            ..*self
        };
        self.lines.iter().zip(&self.is_drawn).map(alone).collect()
    }

    /// The nodes searched by all threads.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}

pub fn per_second(nodes: u64, elapsed: Duration) -> u64 {
    (nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64
}
