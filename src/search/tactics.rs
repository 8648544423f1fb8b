//! What a quiet move does at once: whether it hangs a man, saves or guards one, attacks, checks
//! or runs with a pawn.
//!
//! Histories know how a move has done in other positions, and cannot know this.

use std::array::from_fn;

use shakmaty::{Bitboard, Role};

use super::depth::when;
use super::params;
use crate::board::geometry::{around, forward, knight_attacks, pawn_attacks, ranks};
use crate::board::sliders::slide;
use crate::board::{Move, Position, role_index};
use crate::eval::passed_pawns;

/// For each role, a set of squares.
type ByRole = [Bitboard; 6];

/// The squares that matter to the quiet moves of one position.
pub struct Tactics {
    /// Our pieces that a cheaper man attacks.
    endangered: Bitboard,
    /// Our other men that are attacked and not defended.
    hanging: Bitboard,
    /// Where a man would be one or the other.
    losing: ByRole,
    /// The other squares that two enemies attack.
    contested: Bitboard,
    checking: ByRole,
    /// From where a man attacks a dearer piece, or one that has too few defenders.
    attacking: ByRole,
    /// From where it defends a man that has too few.
    guarding: ByRole,
    /// From where it defends an attacked man that has only one.
    tied: ByRole,
    /// Where a pawn is near promotion, or is passed and has taken a step.
    running: Bitboard,
}

/// From where each role of the side to move would attack one of the `targets`.
#[inline(always)]
fn bearing_on(position: &Position, targets: Bitboard) -> ByRole {
    let (straight, diagonal) = slide(targets, targets, position.occupied());
    let pawn = pawn_attacks(!position.turn(), targets);
    [pawn, knight_attacks(targets), diagonal, straight, diagonal | straight, around(targets)]
}

/// From where each role of the side to move would attack a dearer piece.
#[inline(always)]
fn bearing_on_dearer(position: &Position) -> ByRole {
    let (them, none) = (!position.turn(), Bitboard::EMPTY);
    let queens = position.pieces(them, Role::Queen);
    let majors = queens | position.pieces(them, Role::Rook);
    let (straight, diagonal) = slide(queens, majors, position.occupied());
    let pawn = pawn_attacks(them, position.non_pawns(them));
    [pawn, knight_attacks(majors), diagonal, straight, none, none]
}

impl Tactics {
    #[inline(always)]
    pub fn of(position: &Position) -> Tactics {
        let (us, theirs) = (position.turn(), position.threats());
        let ours = position.attacks_of(us, position.occupied());
        let attacked = position.side(us) & !position.role(Role::King) & theirs.all;
        let endangered = position.threatened_by_lesser();
        let hanging = attacked & !ours.all & !endangered;
        let defended_once = attacked & ours.all & !ours.twice;
        // A piece bears on the square that it goes to, so a defender there is a second one.
        let bare = theirs.all & !ours.twice;
        let for_minors = bare | theirs.by_pawn;
        let (for_rooks, for_queens) = (bare | theirs.by_minor, bare | theirs.by_rook);
        let weak = position.side(!us)
            & !position.role(Role::King)
            & (!theirs.all | ours.all & !theirs.twice & !theirs.by_pawn);
        let (on_weak, on_dearer) = (bearing_on(position, weak), bearing_on_dearer(position));
        Tactics {
            endangered,
            hanging,
            losing: [theirs.all & !ours.all, for_minors, for_minors, for_rooks, for_queens, bare],
            contested: theirs.twice,
            checking: Role::ALL.map(|role| position.checking_squares(role)),
            attacking: from_fn(|role| on_weak[role] | on_dearer[role]),
            guarding: bearing_on(position, hanging | defended_once & theirs.twice),
            tied: bearing_on(position, defended_once),
            running: ranks(us, 5, 7) | forward(us, passed_pawns(position, us)),
        }
    }

    /// What to add to a quiet move's history score.
    #[inline(always)]
    pub fn bonus(&self, role: Role, mv: Move) -> i32 {
        let (index, from, to) = (role_index(role), mv.from(), mv.to());
        let (losing, is_hanging) = (self.losing[index], self.hanging.contains(from));
        let only_if =
            |holds: bool, squares: Bitboard| if holds { squares } else { Bitboard::EMPTY };
        let guarding = only_if(!is_hanging, self.guarding[index]);
        let deserting = only_if(self.tied[index].contains(from), !self.tied[index]);
        let loss =
            if role == Role::Pawn { params::order_pawn_loss() } else { params::order_loss() };
        when(self.endangered.contains(from), params::order_escape())
            + when(is_hanging, params::order_rescue())
            - when(self.attacking[index].contains(from), params::order_attack() / 2)
            - when(losing.contains(to), loss)
            - when((self.contested & !losing).contains(to), params::order_contested())
            - when(deserting.contains(to), params::order_desertion())
            + when(role == Role::Pawn && self.running.contains(to), params::order_runner())
            + when(self.checking[index].contains(to), params::order_check())
            + when((self.attacking[index] & !losing).contains(to), params::order_attack())
            + when((guarding & !losing).contains(to), params::order_guard())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::tests::{game, play};

    fn bonus(fen: &str, san: &str) -> i32 {
        let (start, after) = (game(fen), play(game(fen), san));
        let (position, tactics) = (start.position(), Tactics::of(start.position()));
        let is_it = |&mv: &Move| position.play(mv) == *after.position();
        let mv = position.legal_moves().into_iter().find(is_it).unwrap();
        tactics.bonus(position.mover(mv), mv)
    }

    #[test]
    fn each_trait_of_a_quiet_move_is_seen() {
        for (fen, san, expected) in [
            ("7k/8/8/4p3/8/8/4N3/K7 w - -", "Ng1", 0),
            ("7k/8/8/4p3/8/8/4N3/K7 w - -", "Nd4", -params::order_loss()),
            ("7k/8/8/8/8/2n5/3P4/7K w - -", "d4", -params::order_attack() / 2),
            ("7k/8/8/8/8/8/3P4/7K w - -", "d3", params::order_runner()),
            ("7k/3p4/8/8/5n2/8/3P4/7K w - -", "d3", -params::order_pawn_loss()),
            ("7k/8/3p4/4p3/3N4/8/8/K7 w - -", "Nb3", params::order_escape()),
            ("3r3k/8/8/8/3N4/8/8/K7 w - -", "Nb3", params::order_rescue()),
            ("3r3k/2p5/8/8/3N4/8/2P5/K7 w - -", "c3", params::order_guard()),
            ("3r3k/2p5/8/8/3N4/2P5/8/K7 w - -", "c4", -params::order_desertion()),
            ("7k/8/8/8/8/8/8/KR6 w - -", "Rh1", params::order_check()),
            ("7k/8/8/p7/8/8/8/1R4K1 w - -", "Ra1", params::order_attack()),
            ("7k/8/1p6/r7/8/8/8/2N3K1 w - -", "Nb3", params::order_attack()),
            ("3r3k/b7/8/8/8/2P5/4N3/K7 w - -", "Nd4", -params::order_contested()),
        ] {
            assert_eq!(bonus(fen, san), expected, "{san} in {fen}");
        }
    }
}
