//! The ledger on one screen: a few headings that add up to it, each with what stands out in it.

use std::cmp::Reverse;

use serde::Serialize;
use shakmaty::{Bitboard, Color, Role};

use super::{Ledger, Term};
use crate::analysis::material::MaterialDiff;
use crate::analysis::men::{Man, holes, men_on};
use crate::analysis::{listed, side_name, square_names, words};
use crate::board::Position;
use crate::board::geometry::{edge_distance, rank_edge_distance, relative_rank};
use crate::eval::{Entry, Theme, passed_pawns};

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

/// Something that stands out under a heading.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Detail {
    /// Such as `best is the knight on d5: outpost`.
    pub text: String,
    /// Its worth to White in centipawns. Weak squares have none of their own.
    pub cp: Option<i32>,
    /// The squares that it concerns.
    pub squares: Vec<String>,
}

/// One heading of the ledger on one screen. The headings add up to the evaluation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// Such as `Kings`.
    pub heading: String,
    /// Its worth to White in centipawns.
    pub cp: i32,
    /// They need not add up to it.
    pub details: Vec<Detail>,
}

fn detail(text: String, terms: &[&Term], squares: Bitboard) -> Detail {
    Detail { text, cp: (!terms.is_empty()).then(|| total(terms)), squares: square_names(squares) }
}

fn total(terms: &[&Term]) -> i32 {
    terms.iter().map(|term| term.cp).sum()
}

/// What the board shows of a good square or a bad one.
fn square_words(
    position: &Position,
    side: Color,
    Man { role, square }: Man,
    is_good: bool,
) -> Option<&'static str> {
    let (rank, file) = (relative_rank(side, square), edge_distance(square.file()));
    let is_minor = matches!(role, Role::Knight | Role::Bishop);
    Some(match is_good {
        true if file.min(rank_edge_distance(square.rank())) >= 2 => "central",
        true if role != Role::King && square.distance(position.king(!side)) <= 2 => {
            "near the enemy king"
        }
        true if rank >= 4 => "far advanced",
        false if rank == 0 && is_minor => "undeveloped",
        false if file == 0 => "on the edge",
        false if rank == 0 && role == Role::King => "on the back rank",
        _ => return None,
    })
}

/// A man, and the one or two things that do most to make his terms what they are.
fn causes(title: String, position: &Position, side: Color, man: Man, terms: &[&Term]) -> Detail {
    let sum = total(terms);
    let is_good = side.fold_wb(sum, -sum) > 0;
    let mut chief: Vec<_> =
        terms.iter().filter(|term| term.cp * sum.signum() >= NOTABLE / 2).collect();
    chief.sort_by_key(|term| Reverse(term.cp.abs()));
    let names = chief.iter().filter_map(|term| match &term.entry {
        Some(entry) if entry.is_gathered() && entry.theme == Theme::Placement => {
            square_words(position, side, man, is_good)
        }
        Some(entry) if entry.theme == Theme::Mobility => {
            Some(if is_good { "many moves" } else { "few moves" })
        }
        Some(entry) if entry.theme == Theme::KingAttack => Some("under attack"),
        _ => Some(term.name.as_str()),
    });
    let mut names = Vec::from_iter(names);
    names.dedup();
    let text = if names.is_empty() {
        title
    } else {
        format!("{title}: {}", names[..names.len().min(2)].join(", "))
    };
    detail(text, terms, man.square.into())
}

fn chosen<'a>(terms: &[&'a Term], is_chosen: impl Fn(&Entry) -> bool) -> Vec<&'a Term> {
    terms.iter().copied().filter(|term| term.entry.as_ref().is_some_and(&is_chosen)).collect()
}

fn best_and_worst(position: &Position, side: Color, terms: &[&Term]) -> Vec<Detail> {
    let of = |man: Man| (man, chosen(terms, |entry| entry.place == man.square.into()));
    let pieces: Vec<_> = men_on(position, position.non_pawns(side)).map(of).collect();
    let extreme = |(title, sign): (&str, i32)| {
        let worth = |terms: &[&Term]| side.fold_wb(sign, -sign) * total(terms);
        // A piece at home may be better off than most are there, but it is nobody's best.
        let named =
            pieces.iter().filter(|(man, _)| sign < 0 || man.square.rank() != side.backrank());
        let (man, terms) = named.max_by_key(|(_, terms)| worth(terms))?;
        (worth(terms) >= NOTABLE)
            .then(|| causes(format!("{title} is {man}"), position, side, *man, terms))
    };
    [("best", 1), ("worst", -1)].into_iter().filter_map(extreme).collect()
}

fn kings(position: &Position, terms: &[&Term]) -> Vec<Detail> {
    let king = |side: Color| {
        let terms =
            chosen(terms, |entry| (entry.side == side) != (entry.theme == Theme::KingAttack));
        let man = Man { role: Role::King, square: position.king(side) };
        let title = format!("{}'s king on {}", side_name(side), man.square);
        (total(&terms).abs() >= NOTABLE).then(|| causes(title, position, side, man, &terms))
    };
    // Kings that stand alike, with the same pawns in front, are no news.
    let is_mirrored = |role| {
        position.pieces(Color::White, role) == position.pieces(Color::Black, role).flip_vertical()
    };
    let is_untouched = is_mirrored(Role::King)
        && is_mirrored(Role::Pawn)
        && chosen(terms, |entry| entry.theme == Theme::KingAttack).is_empty();
    [Color::White, Color::Black].into_iter().filter(|_| !is_untouched).filter_map(king).collect()
}

fn largest(terms: &[&Term], count: usize) -> Vec<Detail> {
    let mut large: Vec<_> = terms.iter().filter(|term| term.cp.abs() >= NOTABLE).collect();
    large.sort_by_key(|term| Reverse(term.cp.abs()));
    let detail = |term: &&&Term| Detail {
        text: term.text.clone(),
        cp: Some(term.cp),
        squares: term.squares.clone(),
    };
    large.iter().take(count).map(detail).collect()
}

fn is_weak_pawn(entry: &Entry) -> bool {
    matches!(entry.theme, Theme::IsolatedPawn | Theme::DoubledPawn | Theme::BackwardPawn)
}

/// Each side's weak pawns and squares, however little they cost here, and the passed pawns.
fn pawns(position: &Position, ledger: &Ledger, terms: &[&Term]) -> Vec<Detail> {
    let mut details =
        largest(&chosen(terms, |entry| matches!(entry.theme, Theme::Passer | Theme::Candidate)), 2);
    for side in [Color::White, Color::Black] {
        let is_weak = |entry: &Entry| {
            entry.side == side
                && is_weak_pawn(entry)
                && entry.place.is_disjoint(passed_pawns(position, side))
        };
        let weak = || ledger.entries.iter().filter(|entry| is_weak(entry));
        let of_kind = |(theme, name): (Theme, &str)| {
            let squares = Bitboard::from_iter(
                weak().filter(|entry| entry.theme == theme).flat_map(|entry| entry.place),
            );
            squares.any().then(|| format!("{} {name}", square_names(squares).join(" ")))
        };
        let kinds = [
            (Theme::IsolatedPawn, "isolated"),
            (Theme::DoubledPawn, "doubled"),
            (Theme::BackwardPawn, "backward"),
        ];
        let kinds = Vec::from_iter(kinds.into_iter().filter_map(of_kind));
        if !kinds.is_empty() {
            let text = format!("{}'s weak pawns: {}", side_name(side), kinds.join(", "));
            let terms = chosen(terms, is_weak);
            details.push(detail(text, &terms, weak().flat_map(|entry| entry.place).collect()));
        }
        let holes = holes(position, side);
        if holes.any() {
            details.push(detail(
                format!("{}'s weak squares: {}", side_name(side), listed(&square_names(holes))),
                &[],
                holes,
            ));
        }
    }
    details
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
pub fn overview(position: &Position, ledger: &Ledger) -> Vec<Section> {
    let section = |(wanted, heading): (Group, &str)| {
        let terms: Vec<&Term> = ledger.terms.iter().filter(|term| group(term) == wanted).collect();
        let (mut heading, cp) = (heading.to_owned(), total(&terms));
        let details = match wanted {
            Group::Material => {
                heading = material_heading(position);
                largest(&chosen(&terms, |entry| entry.theme == Theme::BishopPair), 2)
            }
            Group::Pawns => pawns(position, ledger, &terms),
            _ if terms.is_empty() => return None,
            Group::Pieces(side) => best_and_worst(position, side, &terms),
            Group::Kings => kings(position, &terms),
            Group::Ending => largest(&terms, 2),
            Group::Center => Vec::new(),
            Group::Threats => largest(&chosen(&terms, |entry| entry.theme != Theme::Tempo), 1),
        };
        let is_shown = wanted == Group::Material || !terms.is_empty() || !details.is_empty();
        is_shown.then_some(Section { heading, cp, details })
    };
    HEADINGS.into_iter().filter_map(section).collect()
}
