//! The ledger of a position, arranged for people: by family, then by term, largest first.

use std::cmp::Reverse;

use serde::Serialize;
use shakmaty::{Color, Role};

use crate::analysis::baseline::Baseline;
use crate::analysis::{side_name, square_names};
use crate::board::{Position, role_name};
use crate::eval::{Entry, Family, Theme};

/// One line of a [`Ledger`].
#[derive(Clone, Debug, Serialize)]
pub struct Term {
    /// Such as `king safety`.
    pub family: &'static str,
    /// Such as `outpost` or `bad bishop`.
    pub name: String,
    /// `white` or `black`. Material is the balance of both sides, and has none.
    pub side: Option<String>,
    /// The squares that it concerns.
    pub squares: Vec<String>,
    /// The term with its piece, such as `White's knight on d5: outpost`.
    pub text: String,
    /// Its worth to White in centipawns.
    pub cp: i32,
    /// Material has none.
    #[serde(skip)]
    pub(super) entry: Option<Entry>,
}

/// The ledger: the whole evaluation of a position, as terms that add up to it exactly.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ledger {
    /// The evaluation for White, in centipawns.
    pub cp: i32,
    /// The part of every term that drawish material leaves, from 0 to 1.
    pub scale: f64,
    /// By family, and largest first.
    pub terms: Vec<Term>,
    /// Also those that round to nothing, or that the other side has too.
    #[serde(skip)]
    pub(super) entries: Vec<Entry>,
}

fn term(entry: &Entry) -> Term {
    let (side, name, squares) = (side_name(entry.side), entry.name(), square_names(entry.place));
    let text = match (entry.piece, &squares[..]) {
        (Some(piece), [square]) => {
            format!("{}'s {} on {square}: {name}", side_name(piece.color), role_name(piece.role))
        }
        _ if squares.is_empty() || entry.is_gathered() => format!("{side}: {name}"),
        _ => format!("{side}: {name} ({})", squares.join(", ")),
    };
    let (family, side) = (entry.family.name(), Some(entry.side.to_string()));
    Term { family, name, side, squares, text, cp: 0, entry: Some(entry.clone()) }
}

fn material(name: &str, squares: Vec<String>, text: String) -> Term {
    let (family, name) = (Family::Material.name(), name.to_owned());
    Term { family, name, side: None, squares, text, cp: 0, entry: None }
}

/// The line for a kind of man, if the sides differ in it.
fn surplus(role: Role, position: &Position) -> Option<Term> {
    let [white, black] =
        [Color::White, Color::Black].map(|side| position.pieces(side, role).count());
    let name = role_name(role);
    let text = format!("{}{}s: {white} against {black}", name[..1].to_uppercase(), &name[1..]);
    (white != black).then(|| material(name, square_names(position.role(role)), text))
}

/// Whether two entries are the same thing for each side, and so tell nobody anything.
fn cancel(a: &Entry, b: &Entry) -> bool {
    let is_alike = match a.theme {
        Theme::BishopPair | Theme::Castling => a.place.count() == b.place.count(),
        _ => a.place == b.place.flip_vertical() && (a.value + b.value).abs() < 1.0,
    };
    (a.theme, a.side) == (b.theme, !b.side) && is_alike && a.subject() == b.subject()
}

/// The terms with their exact values.
fn exact_terms(position: &Position, entries: &[Entry]) -> Vec<(Term, f64)> {
    let mut counts = Role::ALL.map(|role| surplus(role, position).map(|term| (term, 0.0)));
    let (mut terms, mut balance) = (Vec::new(), 0.0);
    for entry in entries {
        let role = entry.own_role().filter(|_| entry.theme == Theme::Material);
        match role.and_then(|role| counts[crate::board::role_index(role)].as_mut()) {
            Some((_, value)) => *value += entry.value,
            None if matches!(entry.theme, Theme::Material | Theme::Balance)
                || entries.iter().any(|other| cancel(entry, other)) =>
            {
                balance += entry.value;
            }
            None => terms.push((term(entry), entry.value)),
        }
    }
    let text = "How the men that are left suit each side".to_owned();
    terms.push((material("balance", Vec::new(), text), balance));
    terms.extend(counts.into_iter().flatten());
    terms
}

impl Ledger {
    pub(crate) fn of(position: &Position, baseline: &Baseline) -> Ledger {
        let ledger = baseline.ledger(position);
        let mut exact = exact_terms(position, &ledger.entries);

        // Every term is rounded down, and then those that lost most get the missing centipawns.
        exact.sort_by(|a, b| (b.1 - b.1.floor()).total_cmp(&(a.1 - a.1.floor())));
        let cp = ledger.total();
        let missing = cp - exact.iter().map(|(_, value)| value.floor() as i32).sum::<i32>();
        let count = exact.len() as i32;
        let rounded = exact.into_iter().zip(0..).map(|((term, value), place)| Term {
            cp: value.floor() as i32 + (missing - place + count - 1).div_euclid(count),
            ..term
        });
        let mut terms: Vec<Term> = rounded.filter(|term| term.cp != 0).collect();

        let net = |family: &str| {
            terms.iter().filter(|term| term.family == family).map(|term| term.cp).sum::<i32>().abs()
        };
        let mut families = Family::ALL.map(Family::name);
        families.sort_by_key(|family| Reverse(net(family)));
        terms.sort_by_key(|term| {
            (families.iter().position(|&family| family == term.family), Reverse(term.cp.abs()))
        });
        Ledger { cp, scale: ledger.blend.winnability(), terms, entries: ledger.entries }
    }
}
