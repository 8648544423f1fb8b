//! Reasons at the prompt, and during an analysis. They are worked out on a thread and an engine of
//! their own, so the search never waits for them.

use std::sync::Arc;
use std::time::Instant;
use std::{io, thread};

use super::extras::Chore;
use crate::board::{Game, Move};
use crate::engine::{Engine, Error, Limits, Report};
use crate::search::{Bound, Depth, Line, STACK_SIZE, Signals};

/// For each search that a reason takes.
const NODES: u64 = 200_000;
/// A best move has settled once it has stood for so many depths, and is this deep.
const STEADY: Depth = 3;
const DEEP: Depth = 12;

pub enum Topic {
    /// A move of the position, or else its best one.
    Position(Option<Move>),
    /// Why a search has found this line best.
    BestLine(Line),
}

pub struct Inquiry {
    pub engine: Engine,
    pub game: Game,
    pub topic: Topic,
    pub limits: Limits,
}

/// Gives the lines to print, or none if it was stopped. It comes from a higher layer.
pub type Explainer = fn(Inquiry) -> Result<Vec<String>, Error>;

pub fn start(explainer: Explainer, engine: &Engine, game: Game, topic: Topic) -> io::Result<Chore> {
    let (signals, (sender, lines)) =
        (Arc::new(Signals::new(Instant::now())), crossbeam_channel::unbounded());
    let (watched, twin) = (signals.clone(), engine.twin());
    let limits = Limits::nodes(NODES).or(Limits::until_told(move || watched.is_stopped()));
    thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
        let told = twin().and_then(|engine| explainer(Inquiry { engine, game, topic, limits }));
        let told = told.unwrap_or_else(|error| vec![error.to_string()]);
        told.iter().try_for_each(|line| sender.send(format!("info string {line}")))
    })?;
    Ok(Chore { signals, lines })
}

/// Follows an analysis, to tell when its best move is due a reason.
#[derive(Default)]
pub struct Commentary {
    /// The best move, and the depth from which it has been that.
    leader: (Move, Depth),
    explained: Move,
    /// The reason for that move, while it is being worked out.
    pub pending: Option<Chore>,
}

impl Commentary {
    /// The best line, if it is due a reason now. That of an earlier best move is dropped.
    pub fn follow(&mut self, report: &Report, is_last: bool) -> Option<Line> {
        let best = report.best();
        let mv = *best.moves.first().filter(|_| is_last || best.bound == Bound::Exact)?;
        if mv != self.leader.0 {
            self.leader = (mv, best.depth);
            if self.pending.take().is_some() {
                self.explained = Move::NONE;
            }
        }
        let has_settled = is_last || best.depth >= DEEP.max(self.leader.1 + STEADY - 1);
        (has_settled && std::mem::replace(&mut self.explained, mv) != mv).then(|| best.clone())
    }
}
