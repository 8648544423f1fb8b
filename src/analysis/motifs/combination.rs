//! A line seen from the side that wins something in it.

use shakmaty::{Bitboard, Color, Role, Square};

use super::Man;
use crate::analysis::comparison::material_lead;
use crate::board::geometry::{pawn_attacks, piece_attacks};
use crate::board::{Game, Move, Position, see_value};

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

/// In pawns. The king is worth more than anything.
pub fn worth(role: Role) -> i32 {
    if role == Role::King { 100 } else { see_value(Some(role)) / 100 }
}

pub fn man_at(position: &Position, square: Square) -> Option<Man> {
    position.role_at(square).map(|role| Man { role, square })
}

/// The squares that the man on a square attacks.
pub fn reach(position: &Position, square: Square) -> Bitboard {
    match position.piece_at(square) {
        Some(piece) if piece.role == Role::Pawn => pawn_attacks(piece.color, square.into()),
        Some(piece) => piece_attacks(piece.role, square, position.occupied()),
        None => Bitboard::EMPTY,
    }
}

/// A side's men that attack or guard a square.
pub fn bearing_on(position: &Position, side: Color, square: Square) -> Bitboard {
    position.attackers(square, position.occupied()) & position.side(side)
}

impl Combination {
    /// The line from `start`, without its first `skipped` moves.
    pub fn new(start: &Game, moves: &[Move], skipped: usize) -> Combination {
        let mut positions = vec![start.position().clone()];
        moves.iter().for_each(|&mv| positions.push(positions[positions.len() - 1].play(mv)));
        let (first, attacker) = (start.position(), positions[skipped].turn());
        let owed = match skipped {
            // The move before the start is not known, so a deficit just after a capture stands for it.
            0 if first.halfmoves() == 0 => -material_lead(first, attacker),
            0 => 0,
            _ if moves.get(1).is_some_and(|reply| reply.to() != moves[0].to()) => 0,
            _ => first.victim(moves[0]).map_or(0, worth),
        };
        let (moves, positions) = (moves[skipped..].to_vec(), positions.split_off(skipped));
        Combination { attacker, moves, positions, owed }
    }

    pub fn end(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The attacker's plies.
    pub fn plies(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.moves.len()).step_by(2)
    }

    /// The line up to the mate, or to the attacker's move that gains for good what the line gains.
    pub fn until_won(&self) -> Combination {
        let lead = |position: &Position| material_lead(position, self.attacker);
        let gain = lead(self.end()) - lead(&self.positions[0]);
        let enough = lead(self.end()) - gain / 3;
        let holds = |&ply: &usize| {
            let after_replies = self.positions[ply + 1..].iter().skip(1).step_by(2);
            lead(&self.positions[ply + 1]) >= enough
                && after_replies.map(lead).take(2).all(|lead| lead >= enough)
        };
        let won = self.plies().find(holds).filter(|_| !self.end().is_checkmate());
        let length = won.map_or(self.moves.len(), |ply| ply + 1).min(LONGEST);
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
