//! Whether a single move may be played.

use shakmaty::{Bitboard, Role, Square, attacks};

use super::geometry::{forward, piece_attacks, ranks};
use super::sliders::rook_attacks;
use super::{Move, Position};

impl Position {
    /// Whether any 16 bits, such as a move from the hash table, are a legal move here.
    pub fn is_playable(&self, mv: Move) -> bool {
        self.is_pseudo_legal(mv) && self.keeps_king_safe(mv)
    }

    /// Whether a pseudo-legal move is legal.
    #[inline(always)]
    pub fn keeps_king_safe(&self, mv: Move) -> bool {
        if mv.is_en_passant() {
            return self.is_en_passant_safe(mv.from(), mv.to());
        }
        !self.pinned.contains(mv.from())
            || attacks::aligned(mv.from(), mv.to(), self.king(self.turn))
    }

    /// Whether the generator would emit this move.
    fn is_pseudo_legal(&self, mv: Move) -> bool {
        let (us, from, to) = (self.turn, mv.from(), mv.to());
        if !self.side(us).contains(from) {
            return false;
        }
        if mv.is_castle() {
            let has_right = (self.castling & self.side(us)).contains(to);
            return from == self.king(us) && has_right && self.can_castle(to);
        }
        if mv.is_en_passant() {
            return self.en_passant == Some(to) && self.en_passant_capturers(to).contains(from);
        }
        let role = self.mover(mv);
        let promotes = role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
        let kind_fits = if promotes { mv.promotion().is_some() } else { mv.is_plain() };
        let targets = match role {
            Role::Pawn => self.pawn_targets(from) & self.check_answers(),
            Role::King => attacks::king_attacks(from) & !self.threats.all,
            _ => piece_attacks(role, from, self.occupied()) & self.check_answers(),
        };
        kind_fits && (targets & !self.side(us)).contains(to)
    }

    fn pawn_targets(&self, from: Square) -> Bitboard {
        let (us, empty) = (self.turn, !self.occupied());
        let single = forward(us, from.into()) & empty;
        let double = forward(us, single) & empty & ranks(us, 3, 3);
        single | double | attacks::pawn_attacks(us, from) & self.side(!us)
    }

    /// En passant empties two squares at once, so no pin describes it.
    pub(super) fn is_en_passant_safe(&self, from: Square, to: Square) -> bool {
        let victim = Square::from_coords(to.file(), from.rank());
        let occupied = self.occupied().without(from).without(victim).with(to);
        let enemies = self.side(!self.turn).without(victim);
        self.attackers(self.king(self.turn), occupied).is_disjoint(enemies)
    }

    /// Whether castling with a rook that has the right is legal now.
    pub(super) fn can_castle(&self, rook: Square) -> bool {
        let (us, king) = (self.turn, self.king(self.turn));
        let wing = Move::castle(king, rook).castling_side();
        let path = |from: Square, to: Square| attacks::between(from, to).with(from).with(to);
        let king_path = path(king, wing.king_to(us));
        let others = self.occupied().without(king).without(rook);
        // In Chess960 the rook itself may be all that shields the king's target square.
        others.is_disjoint(king_path | path(rook, wing.rook_to(us)))
            && king_path.is_disjoint(self.threats.all)
            && rook_attacks(wing.king_to(us), others.with(wing.rook_to(us)))
                .is_disjoint(self.straight_sliders() & self.side(!us))
    }
}
