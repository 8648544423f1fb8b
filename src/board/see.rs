//! Static exchange evaluation (SEE): what a series of captures on one square wins.

use shakmaty::{Bitboard, Role, Square, attacks};

use super::sliders::{bishop_attacks, rook_attacks};
use super::{Move, Position};

/// What a piece counts for in an exchange: the 1, 3, 3, 5, 9 that players learn.
#[inline(always)]
pub fn see_value(role: Option<Role>) -> i32 {
    const VALUES: [i32; 7] = [0, 100, 300, 300, 500, 900, 0];
    VALUES[role.map_or(0, |role| role as usize)]
}

impl Position {
    /// Whether a move wins at least `threshold` when both sides capture on its target square,
    /// cheapest piece first, for as long as it pays them.
    #[inline(always)]
    pub fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        if mv.is_castle() {
            return threshold <= 0;
        }
        let (from, to) = (mv.from(), mv.to());
        let (mover, lands) = (self.mover(mv), mv.promotion().unwrap_or(self.mover(mv)));
        let promotion_gain = see_value(Some(lands)) - see_value(Some(mover));
        // How far ahead of its goal the side that captured last stands.
        let lead = see_value(self.victim(mv)) + promotion_gain - threshold;
        if lead < 0 {
            return false;
        }
        let exposed = see_value(Some(lands));
        let unopposed = self.threats.all.is_disjoint(Bitboard::from(from).with(to));
        if lead >= exposed || (unopposed && !mv.is_en_passant()) {
            return true;
        }
        // If a cheaper man takes back, winning him is the most to hope for. The map of threats is
        // no proof that he can where there is a pin or a check.
        let loses_to = |role: Role, squares: Bitboard| {
            squares.contains(to) & (exposed > lead + see_value(Some(role)))
        };
        let is_lost = loses_to(Role::Pawn, self.threats.by_pawn)
            | loses_to(Role::Bishop, self.threats.by_minor)
            | loses_to(Role::Rook, self.threats.by_rook);
        if is_lost & (self.pinned & self.side(!self.turn) | self.checkers).is_empty() {
            return false;
        }
        self.wins_exchange(mv, lead, exposed)
    }

    /// Plays the captures out, from a move that stands `lead` ahead and leaves `exposed` to be taken.
    #[inline(never)]
    fn wins_exchange(&self, mv: Move, mut lead: i32, mut exposed: i32) -> bool {
        let (from, to) = (mv.from(), mv.to());
        let mut occupied = self.occupied().without(from).with(to);
        if mv.is_en_passant() {
            occupied.discard(Square::from_coords(to.file(), from.rank()));
        }
        let free = !self.pinned_away_from(to);
        let mut attackers = self.attackers(to, occupied) & occupied;
        let mut leader = self.turn;
        loop {
            let replies = attackers & self.side(!leader) & free;
            if replies.is_empty() {
                break;
            }
            let role = self.cheapest(replies);
            if role == Role::King && attackers.intersects(self.side(leader)) {
                break;
            }
            // The goals are opposed: one side needs the threshold, the other one less.
            (leader, lead) = (!leader, exposed - lead - 1);
            exposed = see_value(Some(role));
            if lead >= exposed {
                break;
            }
            occupied ^= (replies & self.role(role)).isolate_first();
            attackers |= bishop_attacks(to, occupied) & self.diagonal_sliders()
                | rook_attacks(to, occupied) & self.straight_sliders();
            attackers &= occupied;
        }
        leader == self.turn
    }

    /// The cheapest role among some pieces, found without a branch.
    #[inline(always)]
    fn cheapest(&self, pieces: Bitboard) -> Role {
        let present = (0..5).fold(1 << 5, |roles, role| {
            roles | u32::from(pieces.intersects(self.by_role[role])) << role
        });
        Role::ALL[present.trailing_zeros() as usize]
    }

    /// The pinned pieces that would leave their line by going to `square`.
    #[inline(always)]
    fn pinned_away_from(&self, square: Square) -> Bitboard {
        let stuck = |side: usize| self.by_side[side] & !attacks::ray(self.kings[side], square);
        self.pinned & (stuck(0) | stuck(1))
    }
}
