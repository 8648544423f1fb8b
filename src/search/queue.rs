//! A list of moves that gives them back by priority.

use arrayvec::ArrayVec;
use wide::u32x8;

use crate::board::{MAX_MOVES, Move};

/// A move below its rank, so that the smallest ticket is the best move's. No two are equal.
type Ticket = u32;

/// The tickets that one vector instruction compares.
const LANES: usize = 8;
const BLANK: Ticket = Ticket::MAX;

/// Selection beats sorting here, since most nodes use only a few moves. Nothing is moved or
/// struck out: each pass finds the smallest ticket above the last one.
pub struct Queue {
    tickets: ArrayVec<Ticket, { MAX_MOVES + LANES }>,
    /// Smaller tickets have been taken.
    floor: Ticket,
    /// The smallest ticket that is left, unless it is below the floor.
    best: Ticket,
    left: usize,
}

impl Queue {
    /// Priorities must stay below this in size. They count in steps of eight.
    const PRIORITY_LIMIT: i32 = 1 << 18;

    #[inline(always)]
    pub fn new() -> Queue {
        Queue { tickets: ArrayVec::new(), floor: 0, best: BLANK, left: 0 }
    }

    /// Replaces the moves with those that `list` pushes.
    #[inline(always)]
    pub fn fill(&mut self, list: impl FnOnce(&mut Queue)) {
        self.tickets.clear();
        self.best = BLANK;
        list(self);
        (self.floor, self.left) = (0, self.tickets.len());
        self.tickets.try_extend_from_slice(&[BLANK; LANES - 1]).expect("there is room to pad");
    }

    #[inline(always)]
    pub fn push(&mut self, mv: Move, priority: i32) {
        debug_assert!(priority.abs() < Queue::PRIORITY_LIMIT);
        let rank = (Queue::PRIORITY_LIMIT - priority) as Ticket / 8;
        let ticket = rank << 16 | Ticket::from(mv.bits());
        self.tickets.push(ticket);
        self.best = self.best.min(ticket);
    }

    /// Takes the best move that is left.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Move> {
        let mv = self.peek()?;
        (self.floor, self.left) = (self.best + 1, self.left - 1);
        Some(mv)
    }

    /// The move that `pop` would take.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<Move> {
        if self.left == 0 {
            return None;
        }
        if self.best < self.floor {
            self.best = self.least();
        }
        Some(Move::from_bits(self.best as u16))
    }

    #[inline(always)]
    fn least(&self) -> Ticket {
        // The vectors are spelled out, since a build with a profile vectorises plain code badly.
        let (mut least, floor) = (u32x8::splat(BLANK), u32x8::splat(self.floor));
        for &chunk in self.tickets.as_chunks::<LANES>().0 {
            // A ticket below the floor wraps around, and comes out larger than all others.
            least = least.min(u32x8::from_array(chunk) - floor);
        }
        self.floor + least.to_array().into_iter().fold(BLANK, Ticket::min)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_move_comes_back_once_and_the_best_first() {
        let (mut rng, mut queue) = (fastrand::Rng::with_seed(1), Queue::new());
        for length in (0..40).chain([MAX_MOVES]) {
            let most = Queue::PRIORITY_LIMIT / 8 - 1;
            let mut moves: Vec<_> = (1..=length as u16)
                .map(|bits| (rng.choice([-most, -7, 0, 0, 9, most]).unwrap() * 8, bits))
                .collect();
            queue.fill(|queue| {
                for &(priority, bits) in &moves {
                    queue.push(Move::from_bits(bits), priority);
                }
            });
            moves.sort_by_key(|&(priority, bits)| (-priority, bits));
            for best in moves.iter().map(|&(_, bits)| Some(Move::from_bits(bits))).chain([None]) {
                assert_eq!((queue.peek(), queue.pop()), (best, best));
            }
        }
    }
}
