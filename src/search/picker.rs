//! Move ordering. Moves are generated in stages, since the first often ends the node.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Role};

use super::history::{Context, History};
use super::params;
use crate::board::{MAX_MOVES, Move, Position, exchange_value, role_index};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    HashMove,
    ListNoisy,
    GoodNoisy,
    Killer,
    ListQuiet,
    Quiet,
    BadNoisy,
}

/// A priority above a move's place in the list, so that the largest number names the best move.
type Ticket = i32;
const PLACE_BITS: u32 = 9;

/// Yields each legal move once, the most promising first.
pub struct Picker {
    stage: Stage,
    hash_move: Move,
    killer: Move,
    /// With a threshold, only noisy moves that win that much are yielded.
    threshold: Option<i32>,
    wants_quiet: bool,
    moves: ArrayVec<Move, MAX_MOVES>,
    tickets: ArrayVec<Ticket, MAX_MOVES>,
    /// Losing captures, which wait until after the quiet moves.
    postponed: ArrayVec<Move, MAX_MOVES>,
    replayed: usize,
}

impl Picker {
    /// All moves. The hash move must be legal or none.
    #[inline(always)]
    pub fn new(hash_move: Move, killer: Move) -> Picker {
        Picker {
            stage: Stage::HashMove,
            hash_move,
            killer,
            threshold: None,
            wants_quiet: true,
            moves: ArrayVec::new(),
            tickets: ArrayVec::new(),
            postponed: ArrayVec::new(),
            replayed: 0,
        }
    }

    /// From now on, only the noisy moves that win at least `threshold` in the exchange.
    #[inline(always)]
    pub fn only_winning(&mut self, position: &Position, threshold: i32) {
        let mv = self.hash_move;
        if mv.is_some() && !(position.is_noisy(mv) && position.exchange_reaches(mv, threshold)) {
            self.hash_move = Move::NONE;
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

    #[inline(always)]
    pub fn next(
        &mut self,
        position: &Position,
        history: &History,
        context: Context,
    ) -> Option<Move> {
        loop {
            match self.stage {
                Stage::HashMove => {
                    self.stage = Stage::ListNoisy;
                    if self.hash_move.is_some() {
                        return Some(self.hash_move);
                    }
                }
                Stage::ListNoisy => {
                    self.list_noisy(position, history);
                    self.stage = Stage::GoodNoisy;
                }
                Stage::GoodNoisy => match self.take_best(position) {
                    Some(mv) if self.is_good(position, history, mv) => return Some(mv),
                    Some(mv) => self.postponed.push(mv),
                    None if self.threshold.is_some() => return None,
                    None => self.stage = Stage::Killer,
                },
                Stage::Killer | Stage::ListQuiet | Stage::Quiet if !self.wants_quiet => {
                    self.stage = Stage::BadNoisy;
                }
                Stage::Killer => {
                    self.stage = Stage::ListQuiet;
                    let mv = self.killer;
                    if mv != self.hash_move && !position.is_noisy(mv) && position.is_playable(mv) {
                        return Some(mv);
                    }
                }
                Stage::ListQuiet => {
                    self.list_quiet(position, history, context);
                    self.stage = Stage::Quiet;
                }
                Stage::Quiet => match self.take_best(position) {
                    Some(mv) if mv == self.killer => {}
                    Some(mv) => return Some(mv),
                    None => self.stage = Stage::BadNoisy,
                },
                Stage::BadNoisy => {
                    self.replayed += 1;
                    return self.postponed.get(self.replayed - 1).copied();
                }
            }
        }
    }

    /// A capture with a good record may lose a little and still go early.
    #[inline(always)]
    fn is_good(&self, position: &Position, history: &History, mv: Move) -> bool {
        let by_record = || -history.noisy(position, mv) / params::order_exchange_divisor() - 1;
        position.exchange_reaches(mv, self.threshold.unwrap_or_else(by_record))
    }

    #[inline(always)]
    fn push(&mut self, mv: Move, priority: i32) {
        self.tickets.push(priority << PLACE_BITS | self.moves.len() as i32);
        self.moves.push(mv);
    }

    /// Selection beats sorting here: most nodes use only a few moves.
    #[inline(always)]
    fn take_best(&mut self, position: &Position) -> Option<Move> {
        loop {
            let best = self.tickets.iter().copied().max().filter(|&best| best != Ticket::MIN)?;
            let place = (best & ((1 << PLACE_BITS) - 1)) as usize;
            self.tickets[place] = Ticket::MIN;
            let mv = self.moves[place];
            if mv != self.hash_move && position.keeps_king_safe(mv) {
                return Some(mv);
            }
        }
    }

    fn list_noisy(&mut self, position: &Position, history: &History) {
        position.noisy_moves(
            #[inline(always)]
            |mv| {
                let gain = exchange_value(position.victim(mv)) + exchange_value(mv.promotion());
                self.push(mv, params::order_victim() * gain + history.noisy(position, mv));
            },
        );
    }

    fn list_quiet(&mut self, position: &Position, history: &History, context: Context) {
        let threats = position.threats();
        let none = Bitboard::EMPTY;
        // By role: where a cheaper piece could take it, and where it would give a safe check.
        let danger =
            [none, threats.by_pawn, threats.by_pawn, threats.by_minor, threats.by_rook, none];
        let checks = Role::ALL.map(|role| position.checking_squares(role) & !threats.all);
        self.moves.clear();
        self.tickets.clear();
        position.quiet_moves(
            #[inline(always)]
            |mv| {
                let role = role_index(position.mover(mv));
                let escape = i32::from(danger[role].contains(mv.from()))
                    - i32::from(danger[role].contains(mv.to()));
                let priority = history.quiet(position, context, mv)
                    + params::order_escape() * escape
                    + params::order_check() * i32::from(checks[role].contains(mv.to()));
                self.push(mv, priority);
            },
        );
    }
}
