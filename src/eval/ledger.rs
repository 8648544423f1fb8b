//! The sink that people read: it keeps every term with its side, place and value.

use shakmaty::{Bitboard, Color, Square};

use super::features::{self, tables};
use super::sink::Sink;
use super::term::Term;
use super::{Blend, Family, MAX_EVAL, Weights};
use crate::board::Position;

/// One reason in the ledger.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub family: Family,
    /// What a player would call it.
    pub name: String,
    /// The side that it counts for or against.
    pub side: Color,
    /// The pieces or squares that it concerns, if any.
    pub place: Bitboard,
    /// The place is a set of squares, whatever stands on them.
    is_area: bool,
    /// Its worth to White in centipawns, after blending.
    pub value: f64,
}

impl Entry {
    /// The square of the one piece that the entry is about, if there is one.
    pub fn piece_square(&self) -> Option<Square> {
        self.place.single_square().filter(|_| !self.is_area)
    }
}

/// The whole evaluation of a position, term by term.
#[derive(Clone, Debug)]
pub struct Ledger {
    pub entries: Vec<Entry>,
    pub blend: Blend,
}

struct Recorder<'a> {
    weights: &'a Weights,
    ledger: Ledger,
}

impl Recorder<'_> {
    fn record(&mut self, side: Color, term: Term, count: i32, place: Bitboard, is_area: bool) {
        if count == 0 {
            return;
        }
        let (start, table) =
            tables().take_while(|&(start, _)| start <= term).last().expect("terms start at zero");
        let (family, name) = (table.family, table.name_at(term - start));
        let lanes = self.weights.get(term).iter().zip(self.ledger.blend.factors(side));
        let worth: f64 = lanes.map(|(&value, factor)| f64::from(value) * factor).sum();
        let value = worth * f64::from(count);
        // Several tables may refine one idea. Under one name, they make one entry.
        let entries = &mut self.ledger.entries;
        match entries.iter_mut().find(|e| (e.side, e.place, &e.name) == (side, place, &name)) {
            Some(entry) => entry.value += value,
            None => entries.push(Entry { family, name, side, place, is_area, value }),
        }
    }
}

impl Sink for Recorder<'_> {
    fn count(&mut self, side: Color, term: Term, count: i32, place: Bitboard) {
        self.record(side, term, count, place, false);
    }

    fn all(&mut self, side: Color, term: Term, squares: Bitboard) {
        self.record(side, term, squares.count() as i32, squares, true);
    }

    fn each(&mut self, side: Color, term: Term, pieces: Bitboard) {
        pieces.into_iter().for_each(|square| self.one(side, term, square));
    }
}

impl Ledger {
    pub fn of(position: &Position, weights: &Weights) -> Ledger {
        let blend = Blend::of(position);
        let draw = blend.known_draw(position);
        let shown = if draw.is_some() { blend.unscaled() } else { blend };
        let mut recorder =
            Recorder { weights, ledger: Ledger { entries: Vec::new(), blend: shown } };
        features::all(position, &mut recorder);
        let mut ledger = recorder.ledger;
        // A known draw leaves the terms as they are, and takes back what they add up to.
        if let Some((side, rule)) = draw {
            let (name, value) =
                (rule.name.to_owned(), ledger.sum(|_| true) * (blend.scale() - 1.0));
            let (family, place) = (Family::Endgame, Bitboard::EMPTY);
            ledger.entries.push(Entry { family, name, side, place, is_area: false, value });
        }
        ledger
    }

    /// The worth to White of the chosen entries, in centipawns.
    pub fn sum(&self, chosen: impl Fn(&Entry) -> bool) -> f64 {
        self.entries.iter().filter(|entry| chosen(entry)).fold(0.0, |sum, entry| sum + entry.value)
    }

    /// The score for White in whole centipawns, exactly as the search gets it.
    pub fn total(&self) -> i32 {
        // True sums are multiples of 1/384, so this only undoes floating-point error.
        let sum = self.sum(|_| true);
        ((sum + 1e-4_f64.copysign(sum)) as i32).clamp(-MAX_EVAL, MAX_EVAL)
    }
}
