//! The sink that people read: it gathers the terms into entries with a side, a place and a value.

use shakmaty::{Bitboard, Color, Piece, Role, Square};

use super::features::{self, table_of};
use super::sink::Sink;
use super::term::Term;
use super::{ALL_LANES, Blend, Family, MAX_EVAL, Theme, Weights};
use crate::board::{Position, role_name};

/// One reason in the ledger.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub family: Family,
    pub theme: Theme,
    /// The name of its table. An entry that gathers several has none.
    pub(super) label: Option<String>,
    /// The side that it counts for or against.
    pub side: Color,
    /// The pieces or squares that it concerns, if any.
    pub place: Bitboard,
    /// What stands there, unless the place is a set of mere squares.
    pub piece: Option<Piece>,
    /// The sum of its weights, before blending.
    pub lanes: [i32; ALL_LANES],
    /// Its worth to White in centipawns.
    pub value: f64,
}

impl Entry {
    /// An entry that no table reports.
    pub fn apart(family: Family, theme: Theme, side: Color, value: f64) -> Entry {
        let (place, lanes) = (Bitboard::EMPTY, [0; ALL_LANES]);
        Entry { family, theme, label: None, side, place, piece: None, lanes, value }
    }

    /// Its worth to the side that it counts for.
    pub fn worth(&self) -> f64 {
        self.side.fold_wb(self.value, -self.value)
    }

    pub fn is_gathered(&self) -> bool {
        self.label.is_none()
    }

    /// The role of the side's own man or men that the entry is about.
    pub fn own_role(&self) -> Option<Role> {
        self.piece.filter(|piece| piece.color == self.side).map(|piece| piece.role)
    }

    fn called(&self, pattern: &str) -> String {
        let role = self.piece.map_or("", |piece| role_name(piece.role));
        self.label.clone().unwrap_or_else(|| pattern.replace("{}", role))
    }

    /// What a player would call it, such as "bad bishop".
    pub fn name(&self) -> String {
        let names = self.theme.names();
        let name = self.called(if self.worth() < 0.0 { names.worse } else { names.better });
        if self.is_gathered() && self.place.more_than_one() { name + "s" } else { name }
    }

    /// Its name whichever way it counts, such as "king safety".
    pub fn subject(&self) -> String {
        self.called(self.theme.names().subject)
    }
}

/// The whole evaluation of a position. [`super::Baseline`] makes one that people can read.
#[derive(Clone, Debug)]
pub struct Ledger {
    pub entries: Vec<Entry>,
    pub blend: Blend,
    /// What a centipawn in each lane is worth to White, by side.
    pub factors: [[f64; ALL_LANES]; 2],
    /// What the tables of each family add up to for White, by the side that they count for.
    families: [[f64; 2]; Family::ALL.len()],
}

struct Recorder<'a> {
    position: &'a Position,
    weights: &'a Weights,
    ledger: Ledger,
}

impl Recorder<'_> {
    /// `square` has the man that the term is about, if there is one.
    fn record(
        &mut self,
        side: Color,
        term: Term,
        count: i32,
        place: Bitboard,
        square: Option<Square>,
    ) {
        let (start, table) = table_of(term);
        if count == 0 && table.name.is_some() {
            return;
        }
        let (family, theme, label) = (table.family, table.theme, table.name_at(term - start));
        let piece = square.and_then(|square| self.position.piece_at(square));
        let (place, piece) = match (&label, piece) {
            (None, _) if theme.is_of_the_side() => (Bitboard::EMPTY, None),
            // A pawn's square means little without its neighbours'.
            (None, Some(Piece { role: Role::Pawn, .. })) if theme == Theme::Placement => {
                (self.position.pieces(side, Role::Pawn), piece)
            }
            _ => (place, piece),
        };
        let Ledger { entries, factors, families, .. } = &mut self.ledger;
        let is_same = |entry: &Entry| {
            (entry.theme, entry.side, entry.place, &entry.label) == (theme, side, place, &label)
        };
        let index = entries.iter().rposition(is_same).unwrap_or(entries.len());
        if index == entries.len() {
            entries.push(Entry { label, place, piece, ..Entry::apart(family, theme, side, 0.0) });
        }
        let (entry, factors) = (&mut entries[index], &factors[side as usize]);
        for (lane, &weight) in self.weights.get(term).iter().enumerate() {
            let amount = weight * count;
            entry.lanes[lane] += amount;
            entry.value += f64::from(amount) * factors[lane];
            families[family as usize][side as usize] += f64::from(amount) * factors[lane];
        }
    }
}

impl Sink for Recorder<'_> {
    fn count(&mut self, side: Color, term: Term, count: i32, place: Bitboard) {
        self.record(side, term, count, place, place.single_square());
    }

    fn all(&mut self, side: Color, term: Term, squares: Bitboard) {
        self.record(side, term, squares.count() as i32, squares, None);
    }

    fn each(&mut self, side: Color, term: Term, pieces: Bitboard) {
        pieces.into_iter().for_each(|square| self.one(side, term, square));
    }
}

impl Ledger {
    pub fn of(position: &Position, weights: &Weights) -> Ledger {
        let blend = Blend::of(position, weights.scaling());
        let draw = blend.known_draw(position);
        let shown = if draw.is_some() { blend.fully_winnable() } else { blend };
        let (entries, factors) = (Vec::new(), shown.factors(position));
        let ledger = Ledger { entries, blend: shown, factors, families: Default::default() };
        let mut recorder = Recorder { position, weights, ledger };
        features::all(position, &mut recorder);
        let mut ledger = recorder.ledger;
        // A known draw leaves the terms as they are, and takes back what they add up to.
        if let Some((side, rule)) = draw {
            let value = ledger.sum(|_| true) * (blend.winnability() - 1.0);
            let entry = Entry::apart(Family::Endgame, Theme::KnownDraw, side, value);
            ledger.entries.push(Entry { label: Some(rule.name.to_owned()), ..entry });
            ledger.families[Family::Endgame as usize][side as usize] += value;
        }
        ledger
    }

    /// The worth to White of the chosen entries, in centipawns.
    pub fn sum(&self, chosen: impl Fn(&Entry) -> bool) -> f64 {
        self.entries.iter().filter(|entry| chosen(entry)).fold(0.0, |sum, entry| sum + entry.value)
    }

    /// The worth to White of a side's terms in one family, against no baseline.
    pub fn family(&self, family: Family, side: Color) -> f64 {
        self.families[family as usize][side as usize]
    }

    /// The score for White in whole centipawns, exactly as the search gets it.
    pub fn total(&self) -> i32 {
        // True sums are multiples of 1/307,200, so this only undoes floating-point error.
        let sum = self.sum(|_| true);
        ((sum + 1e-7_f64.copysign(sum)) as i32).clamp(-MAX_EVAL, MAX_EVAL)
    }
}
