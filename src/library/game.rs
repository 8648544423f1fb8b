//! A position with its past, as programs pass it in.

use shakmaty::Chess;

use crate::board::{self, Move};
use crate::engine::Error;

/// A position and the moves that led to it, which repetitions and recaptures depend on.
/// The default is the start of a game.
///
/// ```
/// use plumbline::Game;
/// use plumbline::shakmaty::{Chess, Position};
///
/// let mut game = Game::from(Chess::default());
/// game.play(game.parse_move("e4")?)?;
/// game.play(game.position().legal_moves()[0])?;
/// assert_eq!(game.position().fullmoves().get(), 2);
/// # Ok::<(), plumbline::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Game(pub(crate) board::Game);

impl From<Chess> for Game {
    fn from(position: Chess) -> Game {
        Game(board::Game::from_chess(&position))
    }
}

impl Game {
    /// A game from a position of standard chess or Chess960.
    ///
    /// # Errors
    ///
    /// [`Error::Position`] if the FEN is unreadable or illegal.
    pub fn from_fen(fen: &str) -> Result<Game, Error> {
        board::Game::from_any_fen(fen).map(Game).map_err(Error::position)
    }

    /// The current position.
    pub fn position(&self) -> Chess {
        self.0.to_chess()
    }

    /// The move that a word in SAN or UCI notation stands for here.
    ///
    /// # Errors
    ///
    /// [`Error::Position`] if it is unreadable, illegal or ambiguous.
    pub fn parse_move(&self, word: &str) -> Result<shakmaty::Move, Error> {
        let mv = self.0.position().parse_move(word).map_err(Error::position)?;
        Ok(mv.to_shakmaty(&self.position()).expect("the move is legal"))
    }

    /// Plays a move.
    ///
    /// # Errors
    ///
    /// [`Error::Position`] if it is illegal. The game then stays as it was.
    pub fn play(&mut self, mv: shakmaty::Move) -> Result<(), Error> {
        self.0.play(self.legal(mv)?);
        Ok(())
    }

    pub(super) fn legal(&self, mv: shakmaty::Move) -> Result<Move, Error> {
        let own = Move::from_shakmaty(mv);
        let is_legal = own.to_shakmaty(&self.position()) == Some(mv);
        is_legal
            .then_some(own)
            .ok_or_else(|| Error::position(format!("{mv} is illegal in {}", self.0.fen())))
    }
}
