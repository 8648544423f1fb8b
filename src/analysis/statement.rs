//! The ledger of a position, arranged for people: by family, then by term, largest first.

use std::cmp::Reverse;

use serde::Serialize;
use shakmaty::{Color, Role};

use super::{role_name, side_name, square_names};
use crate::board::Position;
use crate::eval::{Entry, Family, Ledger, Weights};

#[derive(Debug, Serialize)]
pub struct Term {
    pub family: &'static str,
    pub name: String,
    /// `white` or `black`. Material is the balance of both sides, and has none.
    pub side: Option<String>,
    pub squares: Vec<String>,
    /// The term with its piece, such as "White's knight on d5: outpost".
    pub text: String,
    pub cp: i32,
}

/// All numbers are centipawns for White, and the terms add up to `cp` exactly.
#[derive(Debug, Serialize)]
pub struct Statement {
    pub cp: i32,
    /// The part of every term that drawish material leaves.
    pub scale: f64,
    pub terms: Vec<Term>,
}

fn term(entry: &Entry, position: &Position) -> Term {
    let (side, name, squares) = (side_name(entry.side), &entry.name, square_names(entry.place));
    let piece = entry.piece_square().and_then(|square| position.piece_at(square));
    let text = match piece {
        Some(piece) => {
            let role = role_name(piece.role);
            let aspect = name.strip_prefix(role).map(str::trim).filter(|rest| {
                ["mobility", "placement", "among"].iter().any(|word| rest.starts_with(word))
            });
            format!(
                "{}'s {role} on {}: {}",
                side_name(piece.color),
                squares[0],
                aspect.unwrap_or(name)
            )
        }
        None if squares.is_empty() => format!("{side}: {name}"),
        None => format!("{side}: {name} ({})", squares.join(", ")),
    };
    Term {
        family: entry.family.name(),
        name: name.clone(),
        side: Some(entry.side.to_string()),
        squares,
        text,
        cp: 0,
    }
}

/// Two queens that cancel out tell nobody anything, so each kind of piece gets one line.
fn balance(role: Role, position: &Position) -> Term {
    let [white, black] =
        [Color::White, Color::Black].map(|side| position.pieces(side, role).count());
    let name = role_name(role);
    let note = if white == black { ", valued by each side's pawns" } else { "" };
    Term {
        family: Family::Material.name(),
        name: name.to_owned(),
        side: None,
        squares: square_names(position.role(role)),
        text: format!("{}{}s: {white} against {black}{note}", name[..1].to_uppercase(), &name[1..]),
        cp: 0,
    }
}

impl Statement {
    pub fn of(position: &Position, weights: &Weights) -> Statement {
        let ledger = Ledger::of(position, weights);
        let counts = |entry: &Entry, role: Role| {
            entry.family == Family::Material && entry.name == role_name(role)
        };
        let balances = Role::ALL
            .map(|role| (balance(role, position), ledger.sum(|entry| counts(entry, role))));
        let others = ledger
            .entries
            .iter()
            .filter(|entry| !Role::ALL.iter().any(|&role| counts(entry, role)));
        let mut exact: Vec<(Term, f64)> =
            others.map(|entry| (term(entry, position), entry.value)).chain(balances).collect();

        // Every term is rounded down, and then those that lost most get the missing centipawns.
        exact.sort_by(|a, b| (b.1 - b.1.floor()).total_cmp(&(a.1 - a.1.floor())));
        let cp = ledger.total();
        let missing = cp - exact.iter().map(|(_, value)| value.floor() as i32).sum::<i32>();
        let rounded = exact.into_iter().zip(0..).map(|((term, value), place)| Term {
            cp: value.floor() as i32 + i32::from(place < missing),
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
        Statement { cp, scale: ledger.blend.scale(), terms }
    }
}
