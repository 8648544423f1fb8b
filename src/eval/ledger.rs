//! The sink that people read: it gathers the terms into entries with a side, a place and a value.

use std::sync::LazyLock;

use shakmaty::{Bitboard, Color, Piece, Role, Square};

use super::features::{self, table_of};
use super::sink::{ROW, Sink};
use super::term::{Definition, Term};
use super::{ALL_LANES, Blend, FIRST_PLAIN, Family, MAX_EVAL, Theme, Weights};
use crate::board::{Position, role_name};

/// One reason in the ledger.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub family: Family,
    pub theme: Theme,
    /// The name of its table. An entry that gathers several has none.
    pub(super) label: Option<&'static str>,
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
        self.label.map_or_else(|| pattern.replace("{}", role), str::to_owned)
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

/// A term's name, if its table has one. The plain tables have none.
fn label(term: Term) -> Option<&'static str> {
    static LABELS: LazyLock<Vec<Option<String>>> = LazyLock::new(|| {
        let name = |term: Term| table_of(term).1.name_at(term - table_of(term).0);
        (0..FIRST_PLAIN).map(name).collect()
    });
    LABELS.get(term)?.as_deref()
}

impl Recorder<'_> {
    /// The `terms` belong in one entry. `square` has the man that they are about, if there is one.
    fn record(
        &mut self,
        side: Color,
        terms: &[Term],
        count: i32,
        place: Bitboard,
        square: Option<Square>,
    ) {
        let label = label(terms[0]);
        if count == 0 && label.is_some() {
            return;
        }
        let &Definition { family, theme, .. } = table_of(terms[0]).1;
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
            (entry.place, entry.theme, entry.side, entry.label) == (place, theme, side, label)
        };
        let index = entries.iter().rposition(is_same).unwrap_or(entries.len());
        if index == entries.len() {
            entries.push(Entry { label, place, piece, ..Entry::apart(family, theme, side, 0.0) });
        }
        let (entry, factors) = (&mut entries[index], &factors[side as usize]);
        let mut lanes = [0; ALL_LANES];
        terms.iter().for_each(|&term| self.weights.add_to(&mut lanes, term, count));
        let used = lanes.into_iter().zip(factors).take(Weights::width(terms[0]));
        let value: f64 = used.map(|(amount, factor)| f64::from(amount) * factor).sum();
        entry.lanes.iter_mut().zip(lanes).for_each(|(sum, amount)| *sum += amount);
        entry.value += value;
        families[family as usize][side as usize] += value;
    }
}

impl Sink for Recorder<'_> {
    fn count(&mut self, side: Color, term: Term, count: i32, place: Bitboard) {
        self.record(side, &[term], count, place, place.single_square());
    }

    fn row(&mut self, side: Color, terms: [u16; ROW], length: usize, square: Square) {
        self.record(side, &terms.map(Term::from)[..length], 1, square.into(), Some(square));
    }

    fn all(&mut self, side: Color, term: Term, squares: Bitboard) {
        self.record(side, &[term], squares.count() as i32, squares, None);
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
            ledger.entries.push(Entry { label: Some(rule.name), ..entry });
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
