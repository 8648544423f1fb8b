//! Terms: the named places in the weight vector, grouped in tables and families.

use super::theme::{Sense, Theme};

/// The index of one weight.
pub type Term = usize;

/// A part of the evaluation, which an option can scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    Material,
    Placement,
    PawnStructure,
    Mobility,
    KingSafety,
    CenterControl,
    Threats,
    Endgame,
}

impl Family {
    pub const ALL: [Family; 8] = [
        Family::Material,
        Family::Placement,
        Family::PawnStructure,
        Family::Mobility,
        Family::KingSafety,
        Family::CenterControl,
        Family::Threats,
        Family::Endgame,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Family::Material => "material",
            Family::Placement => "piece placement",
            Family::PawnStructure => "pawn structure",
            Family::Mobility => "mobility",
            Family::KingSafety => "king safety",
            Family::CenterControl => "center control",
            Family::Threats => "threats",
            Family::Endgame => "endgame",
        }
    }
}

/// One dimension of a table.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub labels: &'static [&'static str],
    /// Neighbours along an ordered axis mean nearly the same, so the tuner keeps them close.
    pub ordered: bool,
    /// Whether each step along it is a gain or a loss. A table has at most one such axis.
    pub step: Sense,
}

impl Axis {
    pub const fn unordered(self) -> Axis {
        cases(self.labels)
    }

    pub const fn rising(self) -> Axis {
        Axis { step: Sense::Asset, ..self }
    }

    pub const fn falling(self) -> Axis {
        Axis { step: Sense::Flaw, ..self }
    }
}

/// An axis of unrelated cases.
pub const fn cases(labels: &'static [&'static str]) -> Axis {
    Axis { labels, ordered: false, step: Sense::Neither }
}

/// An axis of steps along a scale.
pub const fn steps(labels: &'static [&'static str]) -> Axis {
    Axis { labels, ordered: true, step: Sense::Neither }
}

/// The numbers from 0 to `most`.
pub const fn up_to(most: usize) -> Axis {
    const NUMBERS: &[&str] = &[
        "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15", "16",
        "17", "18", "19", "20", "21", "22", "23", "24", "25", "26", "27", "28", "29", "30", "31",
    ];
    steps(NUMBERS.split_at(most + 1).0)
}

pub const ROLES: Axis = cases(&["pawn", "knight", "bishop", "rook", "queen", "king"]);
/// Every role but the king.
pub const MEN: Axis = cases(ROLES.labels.split_at(5).0);
/// Knight, bishop, rook and queen.
pub const PIECES: Axis = cases(MEN.labels.split_at(1).1);
pub const MINORS: Axis = cases(PIECES.labels.split_at(2).0);
/// Ranks as the owner of the piece counts them.
pub const RANKS: Axis = steps(&["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"]);
pub const PAWN_RANKS: Axis = steps(RANKS.labels.split_at(1).1.split_at(6).0);
pub const OWNER: Axis = cases(&["own", "enemy"]);
pub const FILES: Axis = steps(&["a", "b", "c", "d", "e", "f", "g", "h"]);
/// Files from the edge inwards.
pub const FILE_PAIRS: Axis = steps(&["rook-file", "knight-file", "bishop-file", "center-file"]);

/// Whether the side that threatens something has the move.
pub const TURN: Axis = cases(&["waiting", "to-move"]);

/// A role as an index into [`PIECES`].
#[inline(always)]
pub fn piece_index(role: shakmaty::Role) -> usize {
    role as usize - 2
}

/// What a table of terms is called and how it is laid out.
#[derive(Clone, Copy, Debug)]
pub struct Definition {
    pub family: Family,
    /// The key in weights files. It never changes once released.
    pub key: &'static str,
    pub axes: &'static [Axis],
    /// The size, in centipawns, that the tuner expects of these weights before it sees any game.
    pub spread: u16,
    pub sense: Sense,
    pub theme: Theme,
    /// What a player would call the term. `{0}` stands for its label on the first axis, and so on.
    /// A table without a name is shown as a part of its theme.
    pub name: Option<&'static str>,
}

impl Definition {
    pub const fn size(&self) -> usize {
        let (mut size, mut axis) = (1, 0);
        while axis < self.axes.len() {
            size *= self.axes[axis].labels.len();
            axis += 1;
        }
        size
    }

    /// The label on each axis of the term `offset` places into the table.
    pub fn labels(&self, mut offset: usize) -> Vec<&'static str> {
        let mut labels = vec![""; self.axes.len()];
        for (label, axis) in labels.iter_mut().zip(self.axes).rev() {
            *label = axis.labels[offset % axis.labels.len()];
            offset /= axis.labels.len();
        }
        labels
    }

    /// The pairs of offsets that are next to each other along an ordered axis.
    pub fn neighbours(&self) -> Vec<(usize, usize)> {
        let (mut pairs, mut stride) = (Vec::new(), 1);
        for axis in self.axes.iter().rev() {
            let length = axis.labels.len();
            let has_next = |offset: &usize| axis.ordered && offset / stride % length + 1 < length;
            pairs.extend((0..self.size()).filter(has_next).map(|offset| (offset, offset + stride)));
            stride *= length;
        }
        pairs
    }

    /// The player's name for the term `offset` places into the table.
    pub fn name_at(&self, offset: usize) -> Option<String> {
        let (name, labels) = (self.name?, self.labels(offset).into_iter().enumerate());
        Some(labels.fold(name.to_owned(), |name, (axis, label)| {
            name.replace(&format!("{{{axis}}}"), &spoken(label))
        }))
    }

    pub fn sense_at(&self, offset: usize) -> Sense {
        match self.sense {
            Sense::ByCase(senses) => senses[offset * senses.len() / self.size()],
            sense => sense,
        }
    }

    /// The offset that is a step before this one on an axis that rises or falls, and which it does.
    pub fn step_to(&self, offset: usize) -> Option<(usize, Sense)> {
        let index = self.axes.iter().position(|axis| axis.step != Sense::Neither)?;
        let stride: usize = self.axes[index + 1..].iter().map(|axis| axis.labels.len()).product();
        let axis = self.axes[index];
        (!(offset / stride).is_multiple_of(axis.labels.len())).then(|| (offset - stride, axis.step))
    }
}

/// A label that is part of a key has hyphens for its spaces.
fn spoken(label: &str) -> String {
    if label.contains(' ') { label.to_owned() } else { label.replace('-', " ") }
}

/// The term that follows the first `count` tables, when they begin at `start`.
pub const fn end_of(start: Term, definitions: &[Definition], count: usize) -> Term {
    match count {
        0 => start,
        _ => end_of(start, definitions, count - 1) + definitions[count - 1].size(),
    }
}

/// Turns coordinates into terms. Tables are constants, so this is plain arithmetic at run time.
#[derive(Clone, Copy)]
pub struct Table<const AXES: usize> {
    start: Term,
    lengths: [usize; AXES],
}

impl<const AXES: usize> Table<AXES> {
    pub const fn new(start: Term, definitions: &[Definition], index: usize) -> Table<AXES> {
        let (mut lengths, mut axis) = ([0; AXES], 0);
        while axis < AXES {
            lengths[axis] = definitions[index].axes[axis].labels.len();
            axis += 1;
        }
        Table { start: end_of(start, definitions, index), lengths }
    }

    #[inline(always)]
    pub fn at(self, coordinates: [usize; AXES]) -> Term {
        let mut offset = 0;
        for (coordinate, length) in coordinates.into_iter().zip(self.lengths) {
            debug_assert!(coordinate < length, "table at {} has no {coordinates:?}", self.start);
            offset = offset * length + coordinate;
        }
        self.start + offset
    }

    /// The inverse of `at`.
    pub fn coordinates(self, term: Term) -> [usize; AXES] {
        let (mut coordinates, mut offset) = ([0; AXES], term - self.start);
        for (coordinate, length) in coordinates.iter_mut().zip(self.lengths).rev() {
            (*coordinate, offset) = (offset % length, offset / length);
        }
        coordinates
    }

    pub const fn terms(self) -> std::ops::Range<Term> {
        let (mut size, mut axis) = (1, 0);
        while axis < AXES {
            size *= self.lengths[axis];
            axis += 1;
        }
        self.start..self.start + size
    }
}

impl Table<0> {
    /// The only term of a table without axes.
    #[inline(always)]
    pub const fn term(self) -> Term {
        self.start
    }
}

/// Declares the tables of one file as `CONSTANT: "key" [axes] ~spread, Sense, Theme, "name";`.
/// Their terms are numbered from the one after `from`.
macro_rules! terms {
    ($family:ident from $start:expr;
     $($(#[$doc:meta])* $table:ident: $key:literal [$($axis:expr),*] ~$spread:literal,
       $sense:expr, $theme:ident $(, $name:literal)?;)+
    ) => {
        pub const DEFINITIONS: &[$crate::eval::term::Definition] = &[$(
            $crate::eval::term::Definition {
                family: $crate::eval::term::Family::$family,
                key: $key,
                axes: &[$($axis),*],
                spread: $spread,
                sense: {
                    use $crate::eval::theme::Sense::*;
                    $sense
                },
                theme: $crate::eval::theme::Theme::$theme,
                name: [$(Some($name),)? None][0],
            }
        ),+];

        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Order { $($table),+ }
        $(
            $(#[$doc])*
            const $table: $crate::eval::term::Table<
                { DEFINITIONS[Order::$table as usize].axes.len() },
            > = $crate::eval::term::Table::new($start, DEFINITIONS, Order::$table as usize);
        )+
    };
}
pub(super) use terms;
