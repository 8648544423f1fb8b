//! The features, a file for each theme, and the order in which they are worked out.
//!
//! They fall in stages by what they depend on, so that the search can remember all but the last.
//! Each function takes a side and is inlined once for White and once for Black. With the side
//! a constant everywhere, a sink's sums can stay in registers.

mod center;
mod endgame;
mod king_safety;
mod material;
mod mobility;
mod passers;
mod pawn_endings;
mod pawns;
mod placement;
pub mod squares;
mod threats;

use std::ops::Range;
use std::sync::LazyLock;

use shakmaty::Color::{Black, White};
use shakmaty::{Bitboard, Color, Role};

pub use endgame::mating_side;
pub use material::{has_opposite_bishops, material_lead, non_pawn_material};
pub use passers::passed_pawns;

use super::attacks::Attacks;
use super::sink::Sink;
use super::term::{Definition, Term, end_of};
use crate::board::Position;

/// Makes `File`, which names each file, and `DEFINITIONS`, which holds the tables of each.
macro_rules! files_in_order {
    ($($file:ident),+) => {
        #[allow(non_camel_case_types)]
        enum File { $($file),+ }
        const DEFINITIONS: &[&[Definition]] = &[$($file::DEFINITIONS),+];
    };
}

// The order of the terms. Those with pawn leanings are together, and the plain ones come last.
files_in_order! {
    material, pawns, passers, king_safety, mobility, center, threats, endgame, pawn_endings,
    placement, squares
}

impl File {
    /// The first term of its tables.
    const fn start(self) -> Term {
        terms_in_first(self as usize)
    }
}

const fn terms_in_first(files: usize) -> usize {
    let Some(last) = files.checked_sub(1) else { return 0 };
    end_of(terms_in_first(last), DEFINITIONS[last], DEFINITIONS[last].len())
}

pub const TERM_COUNT: usize = terms_in_first(DEFINITIONS.len());
/// The terms that have pawn leanings: those of the structure, the passed pawns and the shelter.
pub const PAWN_TERMS: Range<Term> = File::pawns.start()..king_safety::END_OF_SHELTER;

/// Every table, with its first term.
pub fn tables() -> impl Iterator<Item = (Term, &'static Definition)> {
    DEFINITIONS
        .iter()
        .copied()
        .flatten()
        .scan(0, |next, table| Some((std::mem::replace(next, *next + table.size()), table)))
}

/// The table that a term is in, with its first term.
pub fn table_of(term: Term) -> (Term, &'static Definition) {
    static TABLES: LazyLock<Vec<(Term, &Definition)>> = LazyLock::new(|| tables().collect());
    TABLES[TABLES.partition_point(|&(start, _)| start <= term) - 1]
}

/// The terms that have no leanings, each with the least that the tuner may make it.
pub fn floors() -> impl Iterator<Item = (Term, i32)> {
    endgame::FLOORS.into_iter().chain(passers::FLOORS).chain(pawn_endings::FLOORS)
}

/// Every feature of a position.
#[inline(always)]
pub fn all(position: &Position, sink: &mut impl Sink) {
    match mating_side(position) {
        Some(White) => return bare_king(position, White, sink),
        Some(Black) => return bare_king(position, Black, sink),
        None => {}
    }
    material_alone(position, sink);
    squares::pairs(position, White, sink);
    squares::pairs(position, Black, sink);
    let passers = pawns_alone(position, sink);
    pawns_and_kings(position, passers, sink);
    with_pieces(position, passers, sink);
}

/// Against a bare king only material and the mating net matter. Other terms would be noise.
#[inline(always)]
pub fn bare_king(position: &Position, strong: Color, sink: &mut impl Sink) {
    material::count(position, strong, sink);
    endgame::mating_net(position, strong, sink);
}

/// The features that depend on the material alone.
#[inline(always)]
pub fn material_alone(position: &Position, sink: &mut impl Sink) {
    side_material(position, White, sink);
    side_material(position, Black, sink);
}

#[inline(always)]
fn side_material(position: &Position, us: Color, sink: &mut impl Sink) {
    material::count(position, us, sink);
    material::balance(position, us, sink);
    material::against_enemy(position, us, sink);
    endgame::material_to_win(position, us, sink);
}

/// The features that depend on the pawns alone. Returns the passed pawns of both sides.
#[inline(always)]
pub fn pawns_alone(position: &Position, sink: &mut impl Sink) -> Bitboard {
    pawns::structure(position, White, sink);
    pawns::structure(position, Black, sink);
    endgame::both_wings(position, White, sink);
    endgame::both_wings(position, Black, sink);
    passers::find(position, White, sink) | passers::find(position, Black, sink)
}

/// The features that depend on the pawns and the kings alone.
#[inline(always)]
pub fn pawns_and_kings(position: &Position, passers: Bitboard, sink: &mut impl Sink) {
    side_pawns_and_king(position, White, passers, sink);
    side_pawns_and_king(position, Black, passers, sink);
}

#[inline(always)]
fn side_pawns_and_king(position: &Position, us: Color, passers: Bitboard, sink: &mut impl Sink) {
    squares::pawns_and_king(position, us, sink);
    king_safety::shelter(position, us, sink);
    passers::king_distances(position, us, passers, sink);
}

/// The features that depend on the other pieces too. Here only those of a passed pawn may have
/// pawn leanings, since the search skips them when there is none.
#[inline(always)]
pub fn with_pieces(position: &Position, passers: Bitboard, sink: &mut impl Sink) {
    let mut attacks = Attacks::of_pawns_and_kings(position);
    pieces(position, White, &mut attacks, sink);
    pieces(position, Black, &mut attacks, sink);
    with_attacks(position, White, passers, &attacks, sink);
    with_attacks(position, Black, passers, &attacks, sink);
    pawn_endings::all(position, passers, sink);
}

#[inline(always)]
fn pieces(position: &Position, us: Color, attacks: &mut Attacks, sink: &mut impl Sink) {
    pieces_of(Role::Knight, position, us, attacks, sink);
    pieces_of(Role::Bishop, position, us, attacks, sink);
    pieces_of(Role::Rook, position, us, attacks, sink);
    pieces_of(Role::Queen, position, us, attacks, sink);
}

/// Visits each piece of one role, and adds what it attacks to the maps.
#[inline(always)]
fn pieces_of(
    role: Role,
    position: &Position,
    us: Color,
    attacks: &mut Attacks,
    sink: &mut impl Sink,
) {
    let area = mobility::area(position, us, attacks);
    for square in position.pieces(us, role) {
        let reach = mobility::reach(position, us, role, square);
        attacks.of_mut(us).add(role, reach);
        mobility::piece(us, role, square, reach & area, sink);
        placement::piece(position, us, role, square, reach, sink);
        king_safety::zone_attack(us, role, square, reach, attacks, sink);
    }
}

/// The features that need the finished attack maps.
#[inline(always)]
fn with_attacks(
    position: &Position,
    us: Color,
    passers: Bitboard,
    attacks: &Attacks,
    sink: &mut impl Sink,
) {
    placement::posts(position, us, attacks, sink);
    mobility::restraint(position, us, attacks, sink);
    passers::prospects(position, us, passers, attacks, sink);
    king_safety::danger(position, us, attacks, sink);
    center::control(position, us, attacks, sink);
    threats::against_enemy(position, us, attacks, sink);
}
