//! Move generation in two stages: noisy moves, then quiet ones.
//!
//! Generated moves are pseudo-legal: they answer any check and never walk the king into one, but
//! may still break a pin. `Position::keeps_king_safe` decides that.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Role, Square, attacks};

use super::geometry::{east, forward, piece_attacks, ranks, step, west};
use super::{Move, Position};

/// No position has this many moves, whatever its material.
pub const MAX_MOVES: usize = 328;

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

const UNDERPROMOTIONS: [Role; 3] = [Role::Knight, Role::Rook, Role::Bishop];

impl Position {
    /// Emits the captures and the promotions to a queen, each with the role that moves.
    #[inline(always)]
    pub fn noisy_moves(&self, mut emit: impl FnMut(Role, Move)) {
        let (us, allowed) = (self.turn, self.check_answers());
        let (up, last_rank) = (us.fold_wb(8, -8), ranks(us, 7, 7));
        let pushed = forward(us, self.pieces(us, Role::Pawn));
        let victims = self.side(!us) & allowed;
        for (targets, offset) in [(west(pushed), up - 1), (east(pushed), up + 1)] {
            for to in targets & victims {
                let from = step(to, -offset);
                if last_rank.contains(to) {
                    emit(Role::Pawn, Move::promote(from, to, Role::Queen));
                    UNDERPROMOTIONS
                        .iter()
                        .for_each(|&role| emit(Role::Pawn, Move::promote(from, to, role)));
                } else {
                    emit(Role::Pawn, Move::new(from, to));
                }
            }
        }
        for to in pushed & last_rank & !self.occupied() & allowed {
            emit(Role::Pawn, Move::promote(step(to, -up), to, Role::Queen));
        }
        if let Some(to) = self.en_passant {
            for from in self.en_passant_capturers(to) {
                emit(Role::Pawn, Move::en_passant(from, to));
            }
        }
        self.piece_moves(self.side(!us), allowed, &mut emit);
    }

    /// Emits every move that `noisy_moves` does not.
    #[inline(always)]
    pub fn quiet_moves(&self, mut emit: impl FnMut(Role, Move)) {
        let (us, allowed, empty) = (self.turn, self.check_answers(), !self.occupied());
        let (up, last_rank) = (us.fold_wb(8, -8), ranks(us, 7, 7));
        let pushed = forward(us, self.pieces(us, Role::Pawn)) & empty;
        for to in pushed & allowed & !last_rank {
            emit(Role::Pawn, Move::new(step(to, -up), to));
        }
        for to in forward(us, pushed) & ranks(us, 3, 3) & empty & allowed {
            emit(Role::Pawn, Move::new(step(to, -2 * up), to));
        }
        for to in pushed & allowed & last_rank {
            UNDERPROMOTIONS
                .iter()
                .for_each(|&role| emit(Role::Pawn, Move::promote(step(to, -up), to, role)));
        }
        self.piece_moves(empty, allowed, &mut emit);
        for rook in self.castling & self.side(us) {
            if self.can_castle(rook) {
                emit(Role::King, Move::castle(self.king(us), rook));
            }
        }
    }

    /// Emits the quiet moves that give check, but may leave out castling, promotions and a pawn's
    /// double step. The side to move must not be in check.
    #[inline(always)]
    pub fn quiet_checks(&self, mut emit: impl FnMut(Role, Move)) {
        let (us, empty) = (self.turn, !self.occupied());
        if self.discovery_blockers.intersects(self.side(us)) {
            return self.quiet_moves(|role, mv| {
                if self.gives_check(mv) {
                    emit(role, mv)
                }
            });
        }
        let pushed = forward(us, self.pieces(us, Role::Pawn)) & empty;
        for to in pushed & self.checking_squares(Role::Pawn) {
            emit(Role::Pawn, Move::new(step(to, us.fold_wb(-8, 8)), to));
        }
        let diagonal = self.checking_squares(Role::Bishop) & empty;
        let straight = self.checking_squares(Role::Rook) & empty;
        self.role_moves(Role::Knight, self.checking_squares(Role::Knight) & empty, &mut emit);
        self.role_moves(Role::Bishop, diagonal, &mut emit);
        self.role_moves(Role::Rook, straight, &mut emit);
        self.role_moves(Role::Queen, diagonal | straight, &mut emit);
    }

    #[inline(always)]
    fn piece_moves(&self, targets: Bitboard, allowed: Bitboard, emit: &mut impl FnMut(Role, Move)) {
        self.role_moves(Role::Knight, targets & allowed, emit);
        self.role_moves(Role::Bishop, targets & allowed, emit);
        self.role_moves(Role::Rook, targets & allowed, emit);
        self.role_moves(Role::Queen, targets & allowed, emit);
        self.role_moves(Role::King, targets & !self.threats.all, emit);
    }

    #[inline(always)]
    fn role_moves(&self, role: Role, targets: Bitboard, emit: &mut impl FnMut(Role, Move)) {
        for from in self.pieces(self.turn, role) {
            for to in piece_attacks(role, from, self.occupied()) & targets {
                emit(role, Move::new(from, to));
            }
        }
    }

    /// The squares on which a piece other than the king deals with every check.
    #[inline(always)]
    pub(super) fn check_answers(&self) -> Bitboard {
        match self.checkers.first() {
            None => Bitboard::FULL,
            Some(_) if self.checkers.more_than_one() => Bitboard::EMPTY,
            Some(checker) => attacks::between(self.king(self.turn), checker).with(checker),
        }
    }

    pub(super) fn en_passant_capturers(&self, target: Square) -> Bitboard {
        attacks::pawn_attacks(!self.turn, target) & self.pieces(self.turn, Role::Pawn)
    }

    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.noisy_moves(|_, mv| moves.push(mv));
        self.quiet_moves(|_, mv| moves.push(mv));
        moves.retain(|mv| self.keeps_king_safe(*mv));
        moves
    }

    /// Counts the lines of exactly `depth` legal moves. It gives up early once `stopped` says so.
    pub fn perft(&self, depth: u32, stopped: &impl Fn() -> bool) -> u64 {
        match depth {
            0 => 1,
            1 => self.legal_moves().len() as u64,
            _ if stopped() => 0,
            _ => self.legal_moves().iter().map(|&mv| self.play(mv).perft(depth - 1, stopped)).sum(),
        }
    }
}
