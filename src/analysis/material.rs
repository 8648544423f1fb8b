//! Counting material as players do.

use shakmaty::{Color, Role};

use super::men::worth;
use crate::board::{Game, LastMove, Move, Position, role_index};
use crate::eval;

const MEN: [Role; 5] = [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

/// The men that a side has gained on the other, by role. Those that it has lost count below zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MaterialDiff([i32; 5]);

impl MaterialDiff {
    /// What a side has that the other lacks.
    pub fn lead(position: &Position, side: Color) -> MaterialDiff {
        let count = |side: Color, role: Role| position.pieces(side, role).count() as i32;
        MaterialDiff(MEN.map(|role| count(side, role) - count(!side, role)))
    }

    pub fn between(before: &Position, after: &Position, side: Color) -> MaterialDiff {
        let (before, after) = (MaterialDiff::lead(before, side), MaterialDiff::lead(after, side));
        MaterialDiff(MEN.map(|role| after.count(role) - before.count(role)))
    }

    pub fn count(self, role: Role) -> i32 {
        self.0[role_index(role)]
    }

    pub fn pawns(self) -> i32 {
        MEN.into_iter().map(|role| self.count(role) * worth(role)).sum()
    }

    pub fn without(self, man: Option<Role>) -> MaterialDiff {
        MaterialDiff(MEN.map(|role| self.count(role) - i32::from(man == Some(role))))
    }

    /// Where a bishop and a knight are traded on the way, the piece that is won is the `victim`.
    pub fn named_for(mut self, victim: Role) -> MaterialDiff {
        let minors = &mut self.0[role_index(Role::Knight)..=role_index(Role::Bishop)];
        if let (Role::Knight, [0, 1]) | (Role::Bishop, [1, 0]) = (victim, &*minors) {
            minors.reverse();
        }
        self
    }

    /// The same as the other side sees it.
    pub fn reversed(self) -> MaterialDiff {
        MaterialDiff(self.0.map(|count| -count))
    }

    /// A rook for a minor piece.
    pub fn is_the_exchange(self) -> bool {
        self.gains() == [(Role::Rook, 1)]
            && matches!(self.reversed().gains()[..], [(Role::Knight | Role::Bishop, 1)])
    }

    /// The men gained, greatest first. A bishop for a knight is an even trade, and is left out.
    pub fn gains(self) -> Vec<(Role, i32)> {
        let minors = self.count(Role::Knight) + self.count(Role::Bishop);
        let net = |role: Role| match role {
            Role::Knight | Role::Bishop => self.count(role).min(minors),
            _ => self.count(role),
        };
        MEN.into_iter()
            .rev()
            .map(|role| (role, net(role)))
            .filter(|&(_, count)| count > 0)
            .collect()
    }
}

/// A side's lead in material, in pawns.
pub fn material_lead(position: &Position, side: Color) -> i32 {
    side.fold_wb(1, -1) * eval::material_lead(position)
}

/// The worth in pawns of what the side to move has just lost. Where the last move is not known,
/// a deficit with the fifty-move clock at zero stands for it.
pub fn just_lost(game: &Game) -> i32 {
    let position = game.position();
    match game.last_move() {
        LastMove::Capture { victim, .. } => worth(victim),
        LastMove::Unknown if position.halfmoves() == 0 => -material_lead(position, position.turn()),
        _ => 0,
    }
}

/// The capture that would finish an exchange under way.
pub fn recapture(game: &Game) -> Option<Move> {
    let (position, lost) = (game.position(), just_lost(game));
    let prize = |mv: Move| position.victim(mv).map_or(0, worth);
    let takes_back = |&mv: &Move| {
        let is_elsewhere =
            matches!(game.last_move(), LastMove::Capture { square, .. } if square != mv.to());
        (1..=lost).contains(&prize(mv)) && !is_elsewhere && position.see_at_least(mv, 1)
    };
    position.legal_moves().into_iter().filter(takes_back).max_by_key(|&mv| prize(mv))
}
