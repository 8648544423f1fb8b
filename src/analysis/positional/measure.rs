//! The parts of the ledger in which effects show.

use shakmaty::{Bitboard, Color, Role, Square};

use crate::analysis::comparison::Branch;
use crate::analysis::sample::{Estimate, Sample};
use crate::eval::{Entry, Ledger, Theme};

#[derive(Clone, Copy, Debug)]
pub enum Measure {
    King(Color),
    /// The posts of the pieces that start on these squares, wherever they go.
    Pieces(Bitboard),
    /// The center, space, and where the pawns stand.
    Center,
    Passers(Color),
    /// A thing that a side has or lacks.
    Feature(Theme, Color),
    /// What a side makes of one square.
    Square(Square, Color),
    Whole,
}

fn is_about_post(entry: &Entry) -> bool {
    use Theme::*;
    matches!(entry.theme, Placement | Mobility | Outpost | RookFile | BishopColour | Pin)
}

/// What a piece's post is worth to White.
pub fn post_value(ledger: &Ledger, square: Square) -> f64 {
    ledger.sum(|entry| entry.place == square.into() && is_about_post(entry))
}

impl Measure {
    fn covers(self, entry: &Entry) -> bool {
        let is_placement_of =
            |role| (entry.theme, entry.own_role()) == (Theme::Placement, Some(role));
        match self {
            Measure::King(side) => match entry.theme {
                Theme::KingAttack => entry.side != side,
                Theme::Shelter | Theme::Safety | Theme::Castling => entry.side == side,
                _ => entry.side == side && is_placement_of(Role::King),
            },
            Measure::Center => {
                matches!(entry.theme, Theme::Center | Theme::Space | Theme::PawnChain)
                    || is_placement_of(Role::Pawn)
            }
            Measure::Passers(side) => (entry.theme, entry.side) == (Theme::Passer, side),
            Measure::Feature(theme, side) => (entry.theme, entry.side) == (theme, side),
            Measure::Square(square, side) => {
                let is_on_it = is_about_post(entry) && entry.place == square.into();
                let is_in_reach = entry.theme == Theme::Space && entry.place.contains(square);
                entry.side == side && (is_on_it || is_in_reach)
            }
            Measure::Pieces(_) | Measure::Whole => true,
        }
    }

    /// Its worth to a side after some plies of a line. A piece that is gone counts as a usual one.
    pub fn at(self, line: &Branch, plies: usize, side: Color) -> f64 {
        let ledger = &line.ledgers[plies];
        let for_white = match self {
            Measure::Pieces(homes) => {
                let squares = homes.into_iter().filter_map(|home| line.follow(home, plies));
                squares.map(|square| post_value(ledger, square)).sum()
            }
            _ => ledger.sum(|entry| self.covers(entry)),
        };
        side.fold_wb(for_white, -for_white)
    }

    /// How much more it is worth to a side in one sample than in another.
    pub fn between(self, here: &Sample, there: &Sample, side: Color) -> Estimate {
        let mean = |sample: &Sample| sample.mean(|line| self.along(line, side));
        mean(here).minus(mean(there))
    }

    /// Its mean worth to a side over the quiet positions of a line, once each side has moved.
    pub fn along(self, line: &Branch, side: Color) -> f64 {
        let last = line.moves.len();
        let is_lull = |&plies: &usize| {
            let position = line.position(plies);
            !position.in_check() && !position.is_noisy(line.moves[plies])
        };
        // What shows all over the ledger takes a few moves to do so.
        let first = if matches!(self, Measure::Whole) { 4 } else { 2 };
        let lulls: Vec<usize> = (first..last).filter(is_lull).chain([last]).collect();
        lulls.iter().map(|&plies| self.at(line, plies, side)).sum::<f64>() / lulls.len() as f64
    }
}
