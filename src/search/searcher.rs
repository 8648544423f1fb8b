//! The state of one searching thread.

use std::io;

use arrayvec::ArrayVec;
use shakmaty::ByColor;

use super::correction::Corrections;
use super::depth::LmrTable;
use super::history::{ButterflyKey, Context, History, PieceTo};
use super::{Depth, Line, MAX_PLY, Noise, Progress, Score, Signals, Task, TranspositionTable};
use crate::board::{KeyHistory, Move, Position};
use crate::eval::{Evaluator, Weights};
use crate::huge_pages::HugeBox;

/// How many nodes pass between looks at the limits: about half a millisecond.
const POLL_INTERVAL: u64 = 1024;
/// The most nodes that the main thread searches without a report: about a second.
pub(super) const HEARTBEAT: u64 = 1_500_000;

/// What a thread keeps from one search to the next.
pub struct Searcher {
    learned: HugeBox<Learned>,
    evaluator: Evaluator,
    lmr_table: LmrTable,
    pv_table: Box<[Variation]>,
    last_scores: ByColor<Option<Score>>,
}

/// Together these fit two huge pages.
#[derive(bytemuck::Zeroable)]
struct Learned {
    history: History,
    corrections: Corrections,
}

pub(super) type Variation = ArrayVec<Move, MAX_PLY>;

impl Searcher {
    pub fn new() -> io::Result<Searcher> {
        Ok(Searcher {
            learned: HugeBox::zeroed()?,
            evaluator: Evaluator::new(Weights::built_in())?,
            lmr_table: LmrTable::new(),
            pv_table: vec![Variation::new(); MAX_PLY + 1].into(),
            last_scores: ByColor::default(),
        })
    }

    /// Forgets what earlier searches taught.
    pub fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.learned);
        self.last_scores = ByColor::default();
    }

    /// Searches until a limit is reached, and returns the best lines: always at least one.
    pub fn search_as_main(&mut self, task: &Task, observer: &mut dyn FnMut(Progress)) -> Vec<Line> {
        let side = task.request.game.position().turn();
        let last_score = self.last_scores[side];
        let lines = self.prepare(task, 0, Some(observer)).deepen(last_score);
        self.last_scores[side] = Some(lines[0].score);
        lines
    }

    /// Fills the TT for the main thread and casts ballots, until the stop flag is raised.
    pub fn search_as_helper(&mut self, task: &Task, thread: usize) {
        self.prepare(task, thread, None).deepen(None);
    }

    fn prepare<'a>(
        &'a mut self,
        task: &'a Task,
        thread: usize,
        observer: Option<&'a mut dyn FnMut(Progress)>,
    ) -> Search<'a> {
        self.evaluator.adopt(&task.weights);
        if cfg!(feature = "spsa") {
            self.lmr_table = LmrTable::new();
        }
        let Learned { history, corrections } = &mut *self.learned;
        Search {
            task,
            tt: &task.tt,
            signals: &task.signals,
            history,
            corrections,
            evaluator: &mut self.evaluator,
            lmr_table: &self.lmr_table,
            pv_table: &mut self.pv_table,
            noise: task.request.noise,
            thread,
            observer,
            key_history: task.request.game.key_history().clone(),
            frames: [Frame::EMPTY; 256],
            root: Root { is_decided: task.request.mate.is_some(), ..Root::default() },
            selective_depth: 0,
            no_null_before: 0,
            nodes: 0,
            counted_nodes: 0,
            next_poll: 0,
            next_heartbeat: HEARTBEAT,
            stopped: false,
        }
    }
}

/// What a node leaves for its children and its siblings.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The corrected evaluation, unless the node is in check.
    pub eval: Option<Score>,
    /// In a decided game or a small ending: the king of the side to move is cornered.
    pub is_cornered: bool,
    /// The move being searched.
    pub piece_to: PieceTo,
    /// Set if that move is quiet.
    pub quiet: Option<ButterflyKey>,
    /// By how many plies that move is reduced.
    pub reduction: Depth,
    /// The move that a test of singularity leaves out.
    pub excluded: Move,
    /// The quiet move that last caused a cutoff at this ply.
    pub killer: Move,
    /// The cutoffs at this ply since the grandparent began.
    pub cutoffs: u32,
}

impl Frame {
    const EMPTY: Frame = Frame {
        eval: None,
        is_cornered: false,
        piece_to: PieceTo::NONE,
        quiet: None,
        reduction: 0,
        excluded: Move::NONE,
        killer: Move::NONE,
        cutoffs: 0,
    };
}

/// The state of the root in one iteration.
#[derive(Default)]
pub(super) struct Root {
    pub depth: Depth,
    /// The moves that the current line may start with.
    pub open: Vec<Move>,
    /// The move to try first.
    pub favourite: Move,
    /// The move being searched, and its number.
    pub current: (Move, usize),
    /// One side is so far ahead, or has looked so, that only a mate is news.
    pub is_decided: bool,
    /// The best score that a fully searched move has reached, with its line.
    pub found: Option<(Score, Vec<Move>)>,
    /// The nodes spent under each move in the whole search.
    pub effort: std::collections::HashMap<Move, u64>,
}

/// One thread at work on one task.
pub(super) struct Search<'a> {
    pub task: &'a Task,
    pub tt: &'a TranspositionTable,
    signals: &'a Signals,
    pub history: &'a mut History,
    pub corrections: &'a mut Corrections,
    evaluator: &'a mut Evaluator,
    pub lmr_table: &'a LmrTable,
    /// The best line from each ply.
    pub pv_table: &'a mut [Variation],
    noise: Option<Noise>,
    /// The main thread's number is zero. Threads differ by it, so that they search different trees.
    pub thread: usize,
    /// Only the main thread has one.
    pub observer: Option<&'a mut dyn FnMut(Progress)>,
    pub key_history: KeyHistory,
    /// Indexed by a wrapping byte, so the plies before the root find empty frames.
    frames: [Frame; 256],
    pub root: Root,
    pub selective_depth: usize,
    /// While a null move is being verified, none is tried before this ply.
    pub no_null_before: usize,
    pub nodes: u64,
    counted_nodes: u64,
    next_poll: u64,
    next_heartbeat: u64,
    /// Once this is set, scores mean nothing and must not be stored.
    pub stopped: bool,
}

impl Search<'_> {
    #[inline(always)]
    pub fn frame(&mut self, ply: usize) -> &mut Frame {
        &mut self.frames[ply % 256]
    }

    /// The frame `back` plies before `ply`.
    #[inline(always)]
    pub fn earlier(&self, ply: usize, back: usize) -> &Frame {
        &self.frames[ply.wrapping_sub(back) % 256]
    }

    #[inline(always)]
    pub fn context(&self, ply: usize) -> Context {
        let back = |plies: usize| self.earlier(ply, plies).piece_to;
        [back(1), back(2), back(4), back(6)]
    }

    /// The main thread reports, manages the time and gives the answer.
    pub fn is_main_thread(&self) -> bool {
        self.observer.is_some()
    }

    /// Textbook mode exists for tests, so other builds do not pay for the question.
    #[inline(always)]
    pub fn is_selective(&self) -> bool {
        !cfg!(test) || self.task.request.selective
    }

    /// Plays a move on `child`, a copy of the position. `leave` takes it back. The caller should
    /// prefetch its TT entry early.
    ///
    /// Returning the child would copy it again, and reading what was just written stalls the processor.
    #[inline(always)]
    pub fn enter(&mut self, position: &Position, child: &mut Position, ply: usize, mv: Move) {
        debug_assert!(child == position && position.is_playable(mv));
        let frame = self.frame(ply);
        frame.piece_to = PieceTo::of(position, mv);
        frame.quiet = (!position.is_noisy(mv)).then(|| ButterflyKey::of(position, mv));
        child.apply(mv);
        self.evaluator.prefetch(child);
        self.key_history.push(child);
        self.count_node();
    }

    /// Plays a null move. `leave` takes it back.
    #[inline(always)]
    pub fn enter_null(&mut self, position: &Position, ply: usize) -> Position {
        debug_assert!(!position.in_check());
        self.tt.prefetch(position.likely_key_after_pass());
        let child = position.pass();
        (self.frame(ply).piece_to, self.frame(ply).quiet) = (PieceTo::NONE, None);
        self.key_history.push_barrier(&child);
        self.count_node();
        child
    }

    /// A stopped search may still enter a node as it unwinds, but does not search it.
    #[inline(always)]
    fn count_node(&mut self) {
        self.nodes += u64::from(!self.stopped);
    }

    #[inline(always)]
    pub fn leave(&mut self) {
        self.key_history.pop();
    }

    /// Makes the line from `ply` a move followed by the line from the next ply.
    pub fn update_pv(&mut self, ply: usize, mv: Move) {
        let (upper, lower) = self.pv_table.split_at_mut(ply + 1);
        upper[ply].clear();
        upper[ply].push(mv);
        upper[ply].extend(lower[0].iter().copied());
    }

    /// The evaluation before any correction, as the TT keeps it.
    #[inline(always)]
    pub fn raw_eval(&mut self, position: &Position) -> i16 {
        let error = if let Some(noise) = &self.noise { noise.error(position) } else { 0 };
        (self.evaluator.evaluate(position) + error) as i16
    }

    /// Whether a search that is weakened on purpose does not see a move.
    #[inline(always)]
    pub fn overlooks(&self, position: &Position, ply: usize, mv: Move) -> bool {
        let takes_last_mover = || self.earlier(ply, 1).piece_to.arrives_on(mv.to());
        let Some(noise) = &self.noise else { return false };
        noise.overlooks(position, mv, ply, takes_last_mover())
    }

    /// Whether the search must unwind. It looks at the clock and the node limit only now and then.
    #[inline(always)]
    pub fn must_stop(&mut self) -> bool {
        if self.nodes >= self.next_poll || self.signals.is_stopped() {
            self.poll();
        }
        self.stopped
    }

    #[cold]
    fn poll(&mut self) {
        let (signals, total) = (self.signals, self.publish_nodes());
        self.next_poll =
            self.nodes + self.task.request.nodes.saturating_sub(total).clamp(1, POLL_INTERVAL);
        // Each thread watches the deadline itself, because the sleeping timer can wake late.
        let is_out_of_time = signals.is_stopped() || signals.is_past_hard_limit();
        // One interval is nearly always enough for the first iteration, and so for a sound move.
        let is_just_begun =
            self.is_main_thread() && self.root.depth == 1 && self.nodes < POLL_INTERVAL;
        self.stopped |= total >= self.task.request.nodes || is_out_of_time && !is_just_begun;
        if self.nodes >= self.next_heartbeat {
            self.announce_root_move();
        }
    }

    /// Adds this thread's latest nodes to the shared count, and returns that.
    pub fn publish_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.counted_nodes, self.nodes);
        self.task.signals.add_nodes(fresh)
    }

    pub fn report(&mut self, progress: Progress) {
        self.publish_nodes();
        self.next_heartbeat = self.nodes + HEARTBEAT;
        if let Some(observer) = &mut self.observer {
            observer(progress);
        }
    }
}
