//! A line seen from the side that wins something in it.

use shakmaty::{Color, Square};

use crate::analysis::comparison::Branch;
use crate::analysis::material::{just_lost, material_lead};
use crate::analysis::men::{Man, man_at};
use crate::board::{LastMove, Move, Position};

/// Past this many plies a line is the search's guess, and too far off to be the point of a move.
const LONGEST: usize = 9;

/// The attacker moves at the even plies.
#[derive(Clone)]
pub struct Combination {
    pub attacker: Color,
    pub moves: Vec<Move>,
    /// The position before each move, and after the last.
    pub positions: Vec<Position>,
    /// If the first move takes back: the worth of what the defender has just taken.
    pub owed: i32,
}

impl Combination {
    /// A branch without its first `skipped` moves.
    pub fn new(branch: &Branch, skipped: usize) -> Combination {
        let (games, moves) = (&branch.games[skipped..], branch.moves[skipped..].to_vec());
        let positions: Vec<Position> = games.iter().map(|game| game.position().clone()).collect();
        let is_elsewhere = matches!(
            (games[0].last_move(), moves.first()),
            (LastMove::Capture { square, .. }, Some(mv)) if square != mv.to()
        );
        let owed = if is_elsewhere { 0 } else { just_lost(&games[0]) };
        Combination { attacker: positions[0].turn(), moves, positions, owed }
    }

    pub fn end(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The attacker's plies.
    pub fn plies(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.moves.len()).step_by(2)
    }

    /// The plies up to the attacker's move that gains for good what the line gains.
    pub fn plies_to_win(&self) -> Option<usize> {
        let lead = |position: &Position| material_lead(position, self.attacker);
        let gain = lead(self.end()) - lead(&self.positions[0]);
        let enough = lead(self.end()) - gain.max(0) / 3;
        let holds = |&ply: &usize| {
            let is_kept =
                |plies: usize| self.positions.get(ply + plies).map(|it| lead(it) >= enough);
            // The second reply may start a trade, which the attacker's next move completes.
            self.pays(ply)
                && [1, 2].map(is_kept).iter().all(|&kept| kept != Some(false))
                && (is_kept(4) != Some(false) || is_kept(5) == Some(true))
        };
        self.plies().find(holds).map(|ply| ply + 1)
    }

    /// The line up to the mate, or until the material is won.
    pub fn until_won(&self) -> Combination {
        let won = self.plies_to_win().filter(|_| !self.end().is_checkmate());
        let length = won.unwrap_or(self.moves.len()).min(LONGEST);
        let (moves, positions) =
            (self.moves[..length].to_vec(), self.positions[..=length].to_vec());
        Combination { moves, positions, ..*self }
    }

    /// The man that a ply takes.
    pub fn victim(&self, ply: usize) -> Option<Man> {
        let mv = self.moves.get(ply).filter(|mv| !mv.is_castle())?;
        man_at(&self.positions[ply], mv.to())
    }

    /// The man that a ply moves, where it lands.
    pub fn mover(&self, ply: usize) -> Option<Man> {
        man_at(&self.positions[ply + 1], self.moves[ply].to())
    }

    /// Whether the defender's man on a square after `ply` falls to one of the attacker's next
    /// `moves` moves, wherever it has gone by then.
    pub fn falls(&self, mut square: Square, ply: usize, moves: usize) -> bool {
        self.moves.iter().enumerate().skip(ply + 1).take(2 * moves - ply % 2).any(|(ply, mv)| {
            if ply % 2 == 1 && mv.from() == square {
                square = mv.to();
            }
            ply % 2 == 0 && mv.to() == square
        })
    }

    /// Whether a ply wins a man, queens a pawn or mates.
    pub fn pays(&self, ply: usize) -> bool {
        ply < self.moves.len()
            && (self.positions[ply].is_noisy(self.moves[ply])
                || self.positions[ply + 1].is_checkmate())
    }
}
