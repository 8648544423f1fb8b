//! Known draws: endings in which a lead in material does not win.
//!
//! A rule only scales the evaluation, so the search still finds the tactical exceptions.

mod fortresses;
mod heavy_pieces;
#[cfg(test)]
mod tests;
mod view;

use shakmaty::{Color, Role};

use crate::board::Position;
use view::View;

/// One kind of draw. Its test speaks of White as the side that plays for the win.
pub struct Rule {
    /// What a player calls it.
    pub name: &'static str,
    /// White's and Black's men, in the patterns of `Army::is`. Any pair will do.
    material: &'static [(&'static str, &'static str)],
    holds: fn(&View) -> bool,
    /// The sixteenths of the evaluation that are left. Some are, where the defender can go wrong.
    pub winnability: i32,
}

/// The first rule that holds counts.
static RULES: [Rule; 20] = [
    fortresses::KING_AND_PAWN,
    fortresses::ROOKS_PAWNS,
    fortresses::WRONG_BISHOP,
    fortresses::BLOCKED_PAWN,
    fortresses::LOCKED_PAWNS,
    fortresses::KNIGHT_AND_ROOKS_PAWN,
    fortresses::BISHOPS_OF_ONE_COLOUR,
    fortresses::TWO_KNIGHTS,
    fortresses::MINOR_PIECE_AGAINST_PAWN,
    heavy_pieces::QUEEN_AGAINST_PAWN,
    heavy_pieces::ROOK_AND_PAWN_AGAINST_QUEEN,
    heavy_pieces::ROOK_AGAINST_BISHOP,
    heavy_pieces::ROOK_AGAINST_KNIGHT,
    heavy_pieces::ROOK_AGAINST_PAWN,
    heavy_pieces::EQUAL_PIECES,
    heavy_pieces::BACK_RANK_DEFENCE,
    heavy_pieces::PHILIDOR,
    heavy_pieces::SHORT_SIDE,
    heavy_pieces::VANCURA,
    heavy_pieces::KING_NOT_CUT_OFF,
];

/// For each side, the rules that the material allows against it, a bit for each. The search
/// remembers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Zeroable)]
pub struct Candidates([u32; 2]);

impl Candidates {
    pub fn of(position: &Position) -> Candidates {
        // No rule has more than these, which spares most material the work on the patterns.
        let (heavy, knights) = (position.straight_sliders(), position.role(Role::Knight));
        let pawns = position.role(Role::Pawn);
        if heavy.count() > 2
            || knights.count() > 3
            || (heavy | knights).any() && pawns.more_than_one()
        {
            return Candidates([0; 2]);
        }
        Candidates([Color::Black, Color::White].map(|side| {
            let View { white, black, .. } = View::of(position, side);
            let fits = |&(ours, theirs): &(&str, &str)| white.is(ours) && black.is(theirs);
            let fitting = RULES.iter().rev().map(|rule| rule.material.iter().any(fits));
            fitting.fold(0, |bits, fits| bits << 1 | u32::from(fits))
        }))
    }

    /// The rule that holds in a position with this material, and the side that it stops.
    #[inline(always)]
    pub fn find(self, position: &Position) -> Option<(Color, &'static Rule)> {
        if self.0 == [0; 2] { None } else { self.try_each(position) }
    }

    #[inline(never)]
    fn try_each(self, position: &Position) -> Option<(Color, &'static Rule)> {
        let mut sides = Color::ALL.into_iter().filter(|&side| self.0[side as usize] != 0);
        sides.find_map(|side| {
            let (view, bits) = (View::of(position, side), self.0[side as usize]);
            let mut allowed = RULES.iter().enumerate().filter(|(at, _)| bits >> at & 1 != 0);
            allowed.find(|(_, rule)| (rule.holds)(&view)).map(|(_, rule)| (side, rule))
        })
    }
}
