//! Move ordering. Moves are generated in stages, since the first often ends the node.

use arrayvec::ArrayVec;

use super::depth::when;
use super::history::{Context, History, PieceTo};
use super::queue::Queue;
use super::tactics::Tactics;
use super::{TranspositionTable, params};
use crate::board::{MAX_MOVES, Move, Position, see_value};
use crate::dispatch::with_best_instructions;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    TtMove,
    ListNoisy,
    GoodNoisy,
    ListQuiet,
    /// The quiet moves, and after them the losing captures.
    Quiet,
}

/// The lists are long code that most nodes never reach.
#[inline(never)]
fn out_of_line(list: impl FnOnce()) {
    with_best_instructions(list);
}

/// Yields each legal move once, the most promising first.
pub struct MovePicker<'a> {
    /// The picker knows first which entries will be wanted, so it starts loading them.
    tt: &'a TranspositionTable,
    stage: Stage,
    tt_move: Move,
    killer: Move,
    /// With a threshold, only noisy moves that win that much are yielded.
    threshold: Option<i32>,
    wants_quiet: bool,
    queue: Queue,
    /// Losing captures, which wait until after the quiet moves.
    postponed: ArrayVec<Move, MAX_MOVES>,
    replayed: usize,
}

impl<'a> MovePicker<'a> {
    /// All moves. The TT move must be legal or none.
    #[inline(always)]
    pub fn new(tt: &'a TranspositionTable, tt_move: Move, killer: Move) -> MovePicker<'a> {
        MovePicker {
            tt,
            stage: Stage::TtMove,
            tt_move,
            killer,
            threshold: None,
            wants_quiet: true,
            queue: Queue::new(),
            postponed: ArrayVec::new(),
            replayed: 0,
        }
    }

    /// From now on, only the noisy moves that win at least `threshold` in the exchange.
    #[inline(always)]
    pub fn only_winning(&mut self, position: &Position, threshold: i32) {
        let mv = self.tt_move;
        if mv.is_some() && !(position.is_noisy(mv) && position.see_at_least(mv, threshold)) {
            self.tt_move = Move::NONE;
        }
        self.threshold = Some(threshold);
        self.wants_quiet = false;
    }

    pub fn skip_quiet_moves(&mut self) {
        self.wants_quiet = false;
    }

    /// Whether the moves now being yielded have passed a test of their exchange.
    pub fn is_at_good_noisy(&self) -> bool {
        self.stage == Stage::GoodNoisy
    }

    /// Whether the moves now being yielded have failed that test.
    pub fn is_at_bad_noisy(&self) -> bool {
        self.replayed > 0
    }

    /// Starts loading the TT entry of the quiet move that is due next. It arrives while the
    /// move at hand is searched.
    #[inline(always)]
    pub fn look_ahead(&mut self, position: &Position) {
        if self.stage == Stage::Quiet
            && self.wants_quiet
            && let Some(mv) = self.queue.peek()
        {
            self.tt.prefetch(position.likely_key_after(mv));
        }
    }

    /// The stages fall through, one to the next. A `match` in a loop compiles to a jump table,
    /// which the processor predicts badly.
    #[inline(always)]
    pub fn next(
        &mut self,
        position: &Position,
        history: &History,
        context: Context,
    ) -> Option<Move> {
        if self.stage < Stage::Quiet {
            if self.passes(Stage::TtMove, Stage::ListNoisy) && self.tt_move.is_some() {
                return Some(self.tt_move);
            }
            if self.passes(Stage::ListNoisy, Stage::GoodNoisy) {
                out_of_line(
                    #[inline(always)]
                    || list_noisy(&mut self.queue, position, history, context[0], self.tt),
                );
            }
            while self.stage == Stage::GoodNoisy {
                match self.take_best(position) {
                    Some(mv) if self.is_good(position, history, mv) => return Some(mv),
                    Some(mv) => self.postponed.push(mv),
                    None if self.threshold.is_some() => return None,
                    None => self.stage = Stage::ListQuiet,
                }
            }
            if self.wants_quiet {
                out_of_line(
                    #[inline(always)]
                    || list_quiet(&mut self.queue, position, history, context, self.killer),
                );
            }
            self.stage = Stage::Quiet;
        }
        while self.wants_quiet {
            match self.take_best(position) {
                Some(mv) => return Some(mv),
                None => self.wants_quiet = false,
            }
        }
        self.replayed += 1;
        self.postponed.get(self.replayed - 1).copied().filter(|_| self.threshold.is_none())
    }

    /// Whether it is time for `stage`. If so, `next` follows it.
    #[inline(always)]
    fn passes(&mut self, stage: Stage, next: Stage) -> bool {
        let is_due = self.stage == stage;
        if is_due {
            self.stage = next;
        }
        is_due
    }

    /// An even trade always goes early, and a capture with a good record may lose a little.
    #[inline(always)]
    fn is_good(&self, position: &Position, history: &History, mv: Move) -> bool {
        let by_record = || -history.noisy(position, mv).max(0) / params::order_see_divisor();
        position.see_at_least(mv, self.threshold.unwrap_or_else(by_record))
    }

    #[inline(always)]
    fn take_best(&mut self, position: &Position) -> Option<Move> {
        loop {
            let mv = self.queue.pop()?;
            if mv != self.tt_move && position.keeps_king_safe(mv) {
                return Some(mv);
            }
        }
    }
}

/// The dearest victim comes first, the more so if the capture is safe, takes back, or saves a piece.
#[inline(always)]
fn list_noisy(
    queue: &mut Queue,
    position: &Position,
    history: &History,
    last_move: PieceTo,
    tt: &TranspositionTable,
) {
    let (defended, endangered) = (position.threats().all, position.threatened_by_lesser());
    queue.fill(
        #[inline(always)]
        |queue| {
            position.noisy_moves(
                #[inline(always)]
                |role, mv| {
                    tt.prefetch(position.likely_key_after(mv));
                    let gain = see_value(position.victim(mv)) + see_value(mv.promotion());
                    let risk = when(defended.contains(mv.to()), see_value(Some(role)));
                    let priority = history.noisy(position, mv) + params::order_victim() * gain
                        - params::order_risk() * risk
                        + when(last_move.arrives_on(mv.to()), params::order_recapture())
                        + when(endangered.contains(mv.from()), params::order_noisy_escape());
                    queue.push(mv, priority);
                },
            );
        },
    );
}

#[inline(always)]
fn list_quiet(
    queue: &mut Queue,
    position: &Position,
    history: &History,
    context: Context,
    killer: Move,
) {
    let records = history.quiet_histories(position, context);
    records.prefetch();
    let tactics = Tactics::of(position);
    queue.fill(
        #[inline(always)]
        |queue| {
            position.quiet_moves(
                #[inline(always)]
                |role, mv| {
                    let as_killer = when(mv == killer, params::order_killer());
                    queue.push(mv, records.of(role, mv) + tactics.bonus(role, mv) + as_killer);
                },
            );
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::tests::{game, random_positions};

    fn picked([tt_move, killer]: [Move; 2], position: &Position, history: &History) -> Vec<Move> {
        let tt = TranspositionTable::new(1).unwrap();
        let mut picker = MovePicker::new(&tt, tt_move, killer);
        std::iter::from_fn(|| picker.next(position, history, [PieceTo::NONE; 4])).collect()
    }

    #[test]
    fn every_legal_move_comes_once_whatever_the_tt_move_and_killer() {
        let (history, mut rng) = (bytemuck::zeroed_box::<History>(), fastrand::Rng::with_seed(1));
        for game in random_positions(1, 20) {
            let mut legal = game.position().legal_moves().to_vec();
            let mut any = || rng.choice(&legal).copied().filter(|_| rng.bool()).unwrap_or_default();
            let mut moves = picked([any(), any()], game.position(), &history);
            moves.sort_by_key(|mv| mv.bits());
            legal.sort_by_key(|mv| mv.bits());
            assert_eq!(moves, legal, "{}", game.fen());
        }
    }

    #[test]
    fn an_even_trade_comes_before_the_quiet_moves_despite_a_bad_record() {
        let game = game("6k1/4b3/5N2/4P3/8/8/8/K7 b - -");
        let (position, mut history) = (game.position(), bytemuck::zeroed_box::<History>());
        let trade = Move::new(shakmaty::Square::E7, shakmaty::Square::F6);
        history.reward_noisy(position, trade, -4000);
        assert_eq!(picked([Move::NONE; 2], position, &history)[0], trade);
    }
}
