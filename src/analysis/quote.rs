//! Moves as a sentence quotes them.

use std::fmt;

use crate::board::{Game, Move};

/// Moves with the position that they start from, shown as `12... Nf6 13. e5`.
#[derive(Clone, Debug)]
pub struct Quote {
    start: Game,
    pub moves: Vec<Move>,
}

impl Quote {
    pub fn new(start: &Game, moves: &[Move]) -> Quote {
        let start = Game::new(start.position().clone(), start.move_number());
        Quote { start, moves: moves.to_vec() }
    }

    /// Only the first move.
    pub fn first(&self) -> Quote {
        Quote::new(&self.start, &self.moves[..self.moves.len().min(1)])
    }

    /// All but the first move.
    pub fn rest(&self) -> Quote {
        let (first, rest) = self.moves.split_at(self.moves.len().min(1));
        Quote::new(&self.start.after(first), rest)
    }

    /// Only the last move.
    pub fn last(&self) -> Quote {
        let (lead, last) = self.moves.split_at(self.moves.len().saturating_sub(1));
        Quote::new(&self.start.after(lead), last)
    }
}

impl fmt::Display for Quote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.start.numbered_line(&self.moves))
    }
}
