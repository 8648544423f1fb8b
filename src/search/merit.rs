//! Static move ordering: what a quiet move does on the board, whatever its history.
//!
//! The histories know which moves have worked elsewhere, but not that this one forks two pieces
//! here, or lets go of a pawn.

use shakmaty::{Bitboard, Role, Square, attacks};

use super::params;
use crate::board::geometry::{east, forward, piece_attacks, west};
use crate::board::{Move, Position, role_index};
use crate::eval::passed_pawns;

/// What the quiet moves of one position are judged by.
pub struct Merits<'a> {
    position: &'a Position,
    /// By role: where a cheaper man could take it.
    danger: [Bitboard; 6],
    /// By role: the enemy pieces that are dearer or undefended.
    prey: [Bitboard; 6],
    /// The enemy's undefended pawns.
    loose_pawns: Bitboard,
    /// Our attacked men that have no defender, and those that have one at most.
    hanging: Bitboard,
    dependent: Bitboard,
    /// The squares that count towards mobility.
    free: Bitboard,
    passers: Bitboard,
}

/// The squares that the side to move attacks at least once, and at least twice.
#[inline(always)]
fn coverage(position: &Position) -> (Bitboard, Bitboard) {
    let us = position.turn();
    let fronts = forward(us, position.pieces(us, Role::Pawn));
    let (mut once, mut twice) = (west(fronts) | east(fronts), west(fronts) & east(fronts));
    let mut cover = |role: Role, men: Bitboard| {
        for from in men & position.side(us) {
            let reach = piece_attacks(role, from, position.occupied());
            (once, twice) = (once | reach, twice | once & reach);
        }
    };
    cover(Role::Knight, position.role(Role::Knight));
    cover(Role::Bishop, position.diagonal_sliders());
    cover(Role::Rook, position.straight_sliders());
    cover(Role::King, position.role(Role::King));
    (once, twice)
}

impl<'a> Merits<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position) -> Merits<'a> {
        let (us, threats, none) = (position.turn(), position.threats(), Bitboard::EMPTY);
        let (pieces, queens) = (position.non_pawns(!us), position.pieces(!us, Role::Queen));
        let (majors, loose) = (pieces & position.straight_sliders(), pieces & !threats.all);
        let attacked = position.side(us).without(position.king(us)) & threats.all;
        let (once, twice) = coverage(position);
        Merits {
            position,
            danger: [
                none,
                threats.by_pawn,
                threats.by_pawn,
                threats.by_minor,
                threats.by_rook,
                none,
            ],
            prey: [pieces, majors | loose, majors | loose, queens | loose, loose, loose],
            loose_pawns: position.pieces(!us, Role::Pawn) & !threats.all,
            hanging: attacked & !once,
            dependent: attacked & !twice,
            free: !position.side(us) & !threats.by_pawn,
            passers: passed_pawns(position, us),
        }
    }

    /// In the units of a move's priority.
    #[inline(always)]
    pub fn of(&self, role: Role, mv: Move) -> i32 {
        if mv.is_castle() {
            return params::merit_castling();
        }
        let (position, from, to) = (self.position, mv.from(), mv.to());
        let (before, after) = (self.reach(role, from), self.reach(role, to));
        let (danger, is_pawn) = (self.danger[role_index(role)], role == Role::Pawn);
        let rescue = match (danger.contains(from), self.hanging.contains(from)) {
            (true, _) => params::merit_escape(),
            (_, is_hanging) if is_pawn => when(is_hanging, params::merit_pawn_rescue()),
            (_, is_hanging) => when(is_hanging, params::merit_rescue()),
        };
        // After a discovered check there is no time to take the man that moved.
        let discovers = position.discovery_blockers().contains(from)
            && !attacks::aligned(from, to, position.king(!position.turn()));
        let is_safe = discovers
            || !position.threats().all.contains(to)
            || !danger.contains(to) && position.see_at_least(mv, 0);
        let arrival = match (is_safe, is_pawn) {
            (true, _) => self.activity(role, mv, before, after),
            (false, true) => -params::merit_pawn_sacrifice(),
            (false, false) => -params::merit_sacrifice(),
        };
        let checks = after.contains(position.king(!position.turn()));
        rescue
            + arrival
            + when(checks, params::merit_check())
            + when(discovers, params::merit_discovered_check())
            - when((before & !after).intersects(self.dependent), params::merit_desertion())
            - when(role == Role::King, params::merit_king_move())
    }

    /// What a man does on a square where it can stay. It attacked `before`, and attacks `after`.
    #[inline(always)]
    fn activity(&self, role: Role, mv: Move, before: Bitboard, after: Bitboard) -> i32 {
        let king = self.position.king(!self.position.turn());
        let approach = mv.from().distance(king) as i32 - mv.to().distance(king) as i32;
        let mobility = |reach: Bitboard| (reach & self.free).count() as i32;
        let progress = match role {
            Role::Pawn => when(self.passers.contains(mv.from()), params::merit_passer()),
            Role::King => 0,
            _ => (mobility(after) - mobility(before)) * params::merit_mobility(),
        };
        progress
            + approach * params::merit_approach()
            + when(after.intersects(self.prey[role_index(role)]), params::merit_threat())
            + when(after.intersects(self.loose_pawns), params::merit_pawn_threat())
            + when(after.intersects(self.hanging.without(mv.from())), params::merit_defence())
    }

    #[inline(always)]
    fn reach(&self, role: Role, square: Square) -> Bitboard {
        match role {
            Role::Pawn => attacks::pawn_attacks(self.position.turn(), square),
            _ => piece_attacks(role, square, self.position.occupied()),
        }
    }
}

#[inline(always)]
pub fn when(holds: bool, amount: i32) -> i32 {
    i32::from(holds) * amount
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::tests::game;

    /// The quiet moves of a position, the best first.
    fn ranked(fen: &str) -> Vec<String> {
        let game = game(fen);
        let (merits, mut moves) = (Merits::new(game.position()), Vec::new());
        game.position().quiet_moves(|role, mv| {
            moves.push((-merits.of(role, mv), format!("{}{}", mv.from(), mv.to())));
        });
        moves.sort();
        moves.into_iter().map(|(_, name)| name).collect()
    }

    #[test]
    fn a_fork_comes_first_for_either_side() {
        assert_eq!(ranked("r3k3/8/8/3N4/8/8/8/7K w - -")[0], "d5c7");
        assert_eq!(ranked("7k/8/8/8/3n4/8/8/R3K3 b - -")[0], "d4c2");
    }

    #[test]
    fn a_double_check_comes_first_even_on_a_guarded_square() {
        assert_eq!(ranked("5rk1/5Npp/8/8/8/1Q6/8/6K1 w - -")[0], "f7h6");
    }

    #[test]
    fn a_hanging_pawn_is_defended_first() {
        assert_eq!(ranked("7k/1b6/8/4p3/4P3/8/8/KN6 w - -")[..2], ["b1c3", "b1d2"]);
    }

    #[test]
    fn a_piece_that_can_be_taken_comes_last() {
        assert_eq!(ranked("7k/8/8/8/1p6/8/8/KN6 w - -")[3..], ["b1a3", "b1c3"]);
    }

    #[test]
    fn the_only_defender_keeps_its_post() {
        let moves = ranked("8/1b3k2/5p2/4p3/4P3/8/8/K3R3 w - -");
        assert_eq!(moves[..2], ["e1e3", "e1e2"]);
    }
}
