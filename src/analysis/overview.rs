//! The ledger on one screen: a few headings that add up to it, each with what stands out in it.

use std::cmp::Reverse;

use shakmaty::{Color, Role};

use super::material::MaterialDiff;
use super::men::{Man, men_on};
use super::statement::{Statement, Term};
use super::{side_name, words};
use crate::board::Position;
use crate::eval::{Entry, Theme};

/// Less than this many centipawns does not stand out.
const NOTABLE: i32 = 10;

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Material,
    Pieces(Color),
    Kings,
    Pawns,
    Center,
    Threats,
    Ending,
}

const HEADINGS: [(Group, &str); 8] = [
    (Group::Material, "Material"),
    (Group::Pieces(Color::White), "White's pieces"),
    (Group::Pieces(Color::Black), "Black's pieces"),
    (Group::Kings, "Kings"),
    (Group::Pawns, "Pawns"),
    (Group::Center, "Center and space"),
    (Group::Threats, "Threats and the move"),
    (Group::Ending, "Ending"),
];

fn group(term: &Term) -> Group {
    use Theme::*;
    let Some(entry) = &term.entry else { return Group::Material };
    match (entry.theme, entry.own_role()) {
        (Material | Balance | BishopPair, _) => Group::Material,
        (Tempo | Threat, _) | (Pin, Some(Role::Pawn)) => Group::Threats,
        (Ending | WonEnding | KnownDraw, _) => Group::Ending,
        (Center | Space, _) => Group::Center,
        (KingAttack | Shelter | Safety | Castling, _) | (Placement, Some(Role::King)) => {
            Group::Kings
        }
        (IsolatedPawn | DoubledPawn | BackwardPawn | PawnChain | Candidate | Passer, _)
        | (Placement, Some(Role::Pawn)) => Group::Pawns,
        (Placement | Mobility | BishopColour | Outpost | RookFile | Pin, _) => {
            Group::Pieces(entry.side)
        }
    }
}

/// Text, with centipawns for White.
pub type Row = (String, i32);

pub struct Section {
    pub heading: Row,
    pub details: Vec<Row>,
}

fn total(terms: &[&Term]) -> i32 {
    terms.iter().map(|term| term.cp).sum()
}

/// The names of the one or two terms that do most to make a sum what it is.
fn causes(terms: &[&Term]) -> String {
    let sum = total(terms);
    let mut chief: Vec<_> =
        terms.iter().filter(|term| term.cp * sum.signum() >= NOTABLE / 2).collect();
    chief.sort_by_key(|term| Reverse(term.cp.abs()));
    let mut names: Vec<&str> = chief.iter().map(|term| term.name.as_str()).collect();
    names.dedup();
    names[..names.len().min(2)].join(", ")
}

fn chosen<'a>(terms: &[&'a Term], is_chosen: impl Fn(&Entry) -> bool) -> Vec<&'a Term> {
    terms.iter().copied().filter(|term| term.entry.as_ref().is_some_and(&is_chosen)).collect()
}

fn best_and_worst(position: &Position, side: Color, terms: &[&Term]) -> Vec<Row> {
    let of = |man: Man| (man, chosen(terms, |entry| entry.place == man.square.into()));
    let pieces: Vec<_> = men_on(position, position.non_pawns(side)).map(of).collect();
    let extreme = |(title, sign): (&str, i32)| {
        let worth = |terms: &[&Term]| side.fold_wb(sign, -sign) * total(terms);
        // A piece at home may be better off than most are there, but it is nobody's best.
        let named =
            pieces.iter().filter(|(man, _)| sign < 0 || man.square.rank() != side.backrank());
        let (man, terms) = named.max_by_key(|(_, terms)| worth(terms))?;
        (worth(terms) >= NOTABLE)
            .then(|| (format!("{title} is {man}: {}", causes(terms)), total(terms)))
    };
    [("best", 1), ("worst", -1)].into_iter().filter_map(extreme).collect()
}

fn kings(terms: &[&Term]) -> Vec<Row> {
    let king = |side: Color| {
        let terms =
            chosen(terms, |entry| (entry.side == side) != (entry.theme == Theme::KingAttack));
        let text = format!("{}: {}", side_name(side), causes(&terms));
        (total(&terms).abs() >= NOTABLE).then(|| (text, total(&terms)))
    };
    [Color::White, Color::Black].into_iter().filter_map(king).collect()
}

fn largest(terms: &[&Term], count: usize) -> Vec<Row> {
    let mut large: Vec<_> = terms.iter().filter(|term| term.cp.abs() >= NOTABLE).collect();
    large.sort_by_key(|term| Reverse(term.cp.abs()));
    large.iter().take(count).map(|term| (term.text.clone(), term.cp)).collect()
}

fn material_heading(position: &Position) -> String {
    let side = Color::from_white(MaterialDiff::lead(position, Color::White).pawns() >= 0);
    match MaterialDiff::lead(position, side) {
        lead if lead.gains().is_empty() => "Material is level".to_owned(),
        lead if lead.reversed().gains().is_empty() => {
            format!("Material: {} is {} up", side_name(side), words::diff(lead))
        }
        lead => format!("Material: {} has {}", side_name(side), words::diff(lead)),
    }
}

/// The headings that count for anything, and the material in any case.
pub fn overview(position: &Position, statement: &Statement) -> Vec<Section> {
    let section = |(wanted, heading): (Group, &str)| {
        let terms: Vec<&Term> =
            statement.terms.iter().filter(|term| group(term) == wanted).collect();
        let (mut heading, cp) = (heading.to_owned(), total(&terms));
        let details = match wanted {
            Group::Material => {
                heading = material_heading(position);
                largest(&chosen(&terms, |entry| entry.theme == Theme::BishopPair), 2)
            }
            _ if terms.is_empty() => return None,
            Group::Pieces(side) => best_and_worst(position, side, &terms),
            Group::Kings => kings(&terms),
            Group::Pawns | Group::Ending => largest(&terms, 2),
            Group::Center => Vec::new(),
            Group::Threats => largest(&chosen(&terms, |entry| entry.theme != Theme::Tempo), 1),
        };
        Some(Section { heading: (heading, cp), details })
    };
    HEADINGS.into_iter().filter_map(section).collect()
}
