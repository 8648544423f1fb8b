//! Playing a move, and the state that follows from the pieces.

use shakmaty::{Bitboard, Color, Role, Square, attacks};

use super::sliders::{bishop_rays, rook_rays};
use super::{Move, Position, geometry, keys, role_index};
use crate::dispatch::with_best_instructions;

impl Position {
    /// The position after a legal move.
    #[inline(always)]
    pub fn play(&self, mv: Move) -> Position {
        let mut next = self.clone();
        next.apply(mv);
        next
    }

    /// The position after a null move. The side to move must not be in check.
    pub fn pass(&self) -> Position {
        let mut next = self.clone();
        next.hand_over();
        next.survey();
        next
    }

    /// The key after a move, early enough to prefetch by. It is wrong for the rare moves that
    /// promote or touch castling or en passant.
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let (us, role) = (self.turn, self.mover(mv));
        let victim = self.role_at(mv.to()).map_or(0, |victim| keys::piece(!us, victim, mv.to()));
        self.key
            ^ keys::TURN
            ^ keys::piece(us, role, mv.from())
            ^ keys::piece(us, role, mv.to())
            ^ victim
    }

    /// The same for a null move.
    #[inline(always)]
    pub fn likely_key_after_pass(&self) -> u64 {
        self.key ^ keys::TURN
    }

    /// Plays a legal move in place.
    #[inline(never)]
    pub fn apply(&mut self, mv: Move) {
        with_best_instructions(
            #[inline(always)]
            || self.make(mv),
        );
    }

    #[inline(always)]
    fn make(&mut self, mv: Move) {
        let (us, from, to, role) = (self.turn, mv.from(), mv.to(), self.mover(mv));
        self.halfmoves = self.halfmoves.saturating_add(1);
        self.lift(us, role, from);
        if mv.is_castle() {
            self.lift(us, Role::Rook, to);
            self.put(us, Role::King, mv.castling_side().king_to(us));
            self.put(us, Role::Rook, mv.castling_side().rook_to(us));
        } else {
            if let Some(victim) = self.role_at(to) {
                self.lift(!us, victim, to);
                self.halfmoves = 0;
            } else if mv.is_en_passant() {
                self.lift(!us, Role::Pawn, Square::from_coords(to.file(), from.rank()));
            }
            self.put(us, mv.promotion().unwrap_or(role), to);
        }
        if self.castling.any() {
            let touched = match role {
                Role::King => Bitboard::from_rank(us.backrank()),
                _ => Bitboard::from(from),
            };
            let lost = self.castling & touched.with(to);
            self.castling ^= lost;
            self.key ^= keys::castling(lost);
        }
        self.hand_over();
        if role == Role::Pawn {
            self.halfmoves = 0;
            if from.abs_diff(to) == 16 {
                self.offer_en_passant(geometry::step(from, us.fold_wb(8, -8)));
            }
        }
        self.survey();
        if cfg!(debug_assertions) {
            self.assert_invariants();
        }
    }

    /// What must hold after any legal move.
    fn assert_invariants(&self) {
        let men = self.by_role.iter().fold(Bitboard::EMPTY, |men, &role| men ^ role);
        assert!(men == self.occupied() && self.by_side[0].is_disjoint(self.by_side[1]));
        assert!(self.role(Role::Pawn).is_disjoint(Bitboard::BACKRANKS));
        assert!(self.castling.is_subset(self.role(Role::Rook) & Bitboard::BACKRANKS));
        for side in Color::ALL {
            assert_eq!(self.pieces(side, Role::King), self.king(side).into());
            assert_eq!(self.role_at(self.king(side)), Some(Role::King));
        }
        let checks = self.attackers(self.king(!self.turn), self.occupied()) & self.side(self.turn);
        assert!(checks.is_empty(), "the side that has moved is in check");
        let state = keys::castling(self.castling)
            ^ keys::en_passant(self.en_passant)
            ^ self.turn.fold_wb(0, keys::TURN);
        assert_eq!(self.key, self.pawn_key ^ self.piece_keys[0] ^ self.piece_keys[1] ^ state);
    }

    #[inline(always)]
    fn hand_over(&mut self) {
        self.key ^= keys::TURN ^ keys::en_passant(self.en_passant.take());
        self.turn = !self.turn;
    }

    /// Records the square that a pawn has just skipped, if it can really be captured there.
    pub(super) fn offer_en_passant(&mut self, target: Square) {
        let mut capturers = self.en_passant_capturers(target).into_iter();
        if capturers.any(|from| self.is_en_passant_safe(from, target)) {
            self.en_passant = Some(target);
            self.key ^= keys::en_passant(self.en_passant);
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, side: Color, role: Role, square: Square) {
        self.toggle(side, role, square);
        self.mailbox[square.to_usize()] = Some(role);
        self.material_key += keys::material(side, role, square);
        if role == Role::King {
            self.kings[side as usize] = square;
        }
    }

    #[inline(always)]
    fn lift(&mut self, side: Color, role: Role, square: Square) {
        self.toggle(side, role, square);
        self.mailbox[square.to_usize()] = None;
        self.material_key -= keys::material(side, role, square);
    }

    #[inline(always)]
    fn toggle(&mut self, side: Color, role: Role, square: Square) {
        self.by_role[role_index(role)].toggle(square);
        self.by_side[side as usize].toggle(square);
        let key = keys::piece(side, role, square);
        let as_pawn = if role == Role::Pawn { key } else { 0 };
        self.key ^= key;
        self.pawn_key ^= as_pawn;
        self.piece_keys[side as usize] ^= key ^ as_pawn;
    }

    /// Works out the threats, checks and pins.
    #[inline(always)]
    pub(super) fn survey(&mut self) {
        let (us, king) = (self.turn, self.king(self.turn));
        self.threats = self.attacks_of(!us, self.occupied().without(king));
        self.checkers = if self.threats.all.contains(king) {
            self.attackers(king, self.occupied()) & self.side(!us)
        } else {
            Bitboard::EMPTY
        };
        let (ours, theirs) = (self.shields(king, !us), self.shields(self.king(!us), us));
        self.pinned = ours & self.side(us) | theirs & self.side(!us);
        self.discovery_blockers = ours & self.side(!us) | theirs & self.side(us);
    }

    /// The pieces of either side that stand alone between `target` and a slider of `attacker`.
    #[inline(always)]
    fn shields(&self, target: Square, attacker: Color) -> Bitboard {
        let aligned = bishop_rays(target) & self.diagonal_sliders()
            | rook_rays(target) & self.straight_sliders();
        let mut shields = Bitboard::EMPTY;
        for slider in aligned & self.side(attacker) {
            let between = attacks::between(target, slider) & self.occupied();
            shields |= if between.more_than_one() { Bitboard::EMPTY } else { between };
        }
        shields
    }
}
