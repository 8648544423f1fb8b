//! The opening of a game, by Lichess's list of named positions (CC0), and the phases after it.

use serde::Serialize;
use shakmaty::{Bitboard, Color, Role};

use crate::board::Game;
use crate::formats::pgn::PgnGame;

/// No line of the list is longer.
const LONGEST: usize = 60;
/// The opening lasts at least this many moves, while this many pieces are left.
const OPENING_MOVES: u32 = 10;
const OPENING_PIECES: usize = 10;
const UNDEVELOPED_MINORS: usize = 3;
const ENDGAME_PIECES: usize = 6;

/// Fills in the tags that are missing, and returns the plies up to the last position with a name.
pub fn name(pgn_game: &mut PgnGame, games: &[Game]) -> usize {
    let named = |(plies, game): (usize, &Game)| {
        Some((plies, esca::openings::lookup(&esca::Position::from_fen(&game.fen()).ok()?)?))
    };
    let last = games.iter().enumerate().take(LONGEST).rev().find_map(named);
    let Some((plies, opening)) = last else { return 0 };
    pgn_game.fill_tag("ECO", opening.eco);
    pgn_game.fill_tag("Opening", opening.name);
    plies
}

/// The name without its variation, such as `Sicilian Defense`.
pub fn family(pgn_game: &PgnGame) -> Option<&str> {
    pgn_game.known("Opening")?.split([':', ',']).next()
}

/// A part of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// Ten moves, or as long as the opening is known.
    Opening,
    /// What lies between.
    Middlegame,
    /// From six pieces on, not counting kings and pawns.
    Endgame,
}

impl Phase {
    pub(crate) const NAMES: [&str; 3] = ["Opening", "Middlegame", "Endgame"];

    /// A game that is set up from a position often counts its moves from 1, however far it has
    /// come. So there the minor pieces must show that it is still the opening.
    pub(super) fn of(game: &Game, is_book: bool, is_set_up: bool) -> Phase {
        let position = game.position();
        let minors = position.role(Role::Knight) | position.role(Role::Bishop);
        let is_developed = (minors & Bitboard::BACKRANKS).count() < UNDEVELOPED_MINORS;
        let is_early = game.move_number() <= OPENING_MOVES && !(is_set_up && is_developed);
        match Color::ALL.map(|side| position.non_pawns(side).count()).iter().sum() {
            _ if is_book => Phase::Opening,
            ..=ENDGAME_PIECES => Phase::Endgame,
            OPENING_PIECES.. if is_early => Phase::Opening,
            _ => Phase::Middlegame,
        }
    }
}
