//! Random starting positions for self-play.

use fastrand::Rng;
use shakmaty::{Board, Color, Role, Setup, Square};

use crate::board::Game;

/// Some random moves on from a position. The game may end on the way, and then there is none.
pub fn random_moves(mut game: Game, plies: usize, rng: &mut Rng) -> Option<Game> {
    for _ in 0..plies {
        game.play(rng.choice(game.position().legal_moves())?);
    }
    game.ending().is_none().then_some(game)
}

pub fn chess960_start(rng: &mut Rng) -> Game {
    let board = Board::chess960(rng.u32(0..960));
    let setup = Setup { castling_rights: board.rooks(), board, ..Setup::initial() };
    Game::from_setup(setup).expect("every Chess960 start is legal")
}

/// A bare king against just enough to mate it. Ordinary games are decided too early to show these.
pub fn basic_mate(rng: &mut Rng) -> Option<Game> {
    const ARMIES: [&[Role]; 5] = [
        &[Role::Queen],
        &[Role::Rook],
        &[Role::Bishop, Role::Bishop],
        &[Role::Bishop, Role::Knight],
        &[Role::Knight, Role::Bishop],
    ];
    let strong = Color::from_white(rng.bool());
    let mut squares = Square::ALL;
    rng.shuffle(&mut squares);
    let army = rng.choice(ARMIES)?.iter().map(|role| role.of(strong));
    let pieces = army.chain(Color::ALL.map(Color::king));
    let board = squares.into_iter().zip(pieces).collect();
    let game = Game::from_setup(Setup { board, turn: strong, ..Setup::empty() }).ok()?;
    game.ending().is_none().then_some(game)
}
