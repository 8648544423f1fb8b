//! The rules, for a page that knows none: positions, legal moves, and games in and out of PGN.

use serde::Deserialize;
use serde_json::{Value, json};
use shakmaty::Color;

use crate::analysis::side_name;
use crate::board::{Ending, Game, Move, Position, without_number};
use crate::engine::{Error, openings};
use crate::formats::pgn::{PgnGame, RawGames, Variation};
use crate::text::Lines;

const MOST_PLIES: usize = 2000;
/// So many games of a file are offered.
const MOST_GAMES: usize = 200;

/// A game as the page keeps it, with what some questions need besides.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Question {
    /// The first position, unless it is the usual one.
    fen: Option<String>,
    moves: Vec<String>,
    /// How many of the moves are on the board, unless all are.
    at: Option<usize>,
    /// A random start of Chess960 is wanted.
    chess960: bool,
    white: Option<String>,
    black: Option<String>,
    /// For a game that did not end on the board.
    result: Option<String>,
    /// The level, unless it is full strength.
    pub elo: Option<u32>,
    /// The side that the person plays.
    pub side: Option<String>,
}

impl Question {
    /// The game before each move and after the last, and the moves.
    pub fn replay(&self) -> Result<(Vec<Game>, Vec<Move>), Error> {
        if self.moves.len() > MOST_PLIES {
            return Err(Error::position(format!("a game may have {MOST_PLIES} plies at most")));
        }
        let start = match &self.fen {
            _ if self.chess960 => openings::chess960_start(&mut fastrand::Rng::new()),
            Some(fen) => Game::from_any_fen(fen).map_err(Error::position)?,
            None => Game::default(),
        };
        let (mut games, mut moves) = (vec![start], Vec::new());
        for word in &self.moves {
            let game = &games[moves.len()];
            let mv = match without_number(word.trim()) {
                "--" if !game.position().in_check() => Move::NONE,
                word => game.position().parse_move(word).map_err(Error::position)?,
            };
            games.push(game.after(&[mv]));
            moves.push(mv);
        }
        Ok((games, moves))
    }

    fn shown<'a>(&self, games: &'a [Game]) -> &'a Game {
        &games[self.at.unwrap_or(usize::MAX).min(games.len() - 1)]
    }

    /// The game on the board.
    pub fn game(&self) -> Result<Game, Error> {
        Ok(self.shown(&self.replay()?.0).clone())
    }

    pub fn pgn_game(&self) -> Result<PgnGame, Error> {
        let (games, moves) = self.replay()?;
        let (start, end) = (&games[0], &games[moves.len()]);
        let mut pgn_game = PgnGame::new(start.clone(), Variation::of(&moves));
        let claimed =
            ["1-0", "0-1", "1/2-1/2"].into_iter().find(|&it| self.result.as_deref() == Some(it));
        ending(end)
            .map(|(result, _)| result)
            .or(claimed)
            .unwrap_or("*")
            .clone_into(&mut pgn_game.result);
        for (tag, name) in [("White", &self.white), ("Black", &self.black)] {
            name.iter()
                .for_each(|name| pgn_game.fill_tag(tag, &name.replace(char::is_control, " ")));
        }
        if start.position().castling() != start.position().standard_castling() {
            pgn_game.fill_tag("Variant", "Chess960");
        }
        if start.fen() != Game::default().fen() {
            pgn_game.fill_tag("FEN", &start.fen());
        }
        pgn_game.complete_tags();
        Ok(pgn_game)
    }
}

/// The result and its cause, if the game is over.
fn ending(game: &Game) -> Option<(&'static str, String)> {
    let winner = !game.position().turn();
    let cause = match game.ending()? {
        Ending::Checkmate => {
            return Some((
                winner.fold_wb("1-0", "0-1"),
                format!("{} has won by checkmate.", side_name(winner)),
            ));
        }
        Ending::Stalemate => "by stalemate",
        Ending::Repetition => "by repetition",
        Ending::FiftyMoves => "by the fifty-move rule",
        Ending::InsufficientMaterial => "since neither side can mate",
    };
    Some(("1/2-1/2", format!("The game is drawn, {cause}.")))
}

/// For castling, `to` is the rook's square and `lands` the king's.
pub fn step(position: &Position, mv: Move) -> Value {
    let lands = if mv.is_castle() { mv.castling_side().king_to(position.turn()) } else { mv.to() };
    let [from, to, lands] = [mv.from(), mv.to(), lands].map(|square| square.to_string());
    json!({ "san": position.san(mv), "uci": mv.uci(true), "from": from, "to": to, "lands": lands })
}

/// The moves of a game, and all that the board shows of its position.
pub fn position(question: &Question) -> Result<Value, Error> {
    let (games, moves) = question.replay()?;
    let steps = games.iter().zip(&moves).map(|(game, &mv)| {
        let mut step = step(game.position(), mv);
        step["label"] = json!(game.move_label());
        step["side"] = json!(game.position().turn().to_string());
        step
    });
    let game = question.shown(&games);
    let legal = game.position().legal_moves().into_iter().map(|mv| step(game.position(), mv));
    Ok(json!({
        "start": games[0].fen(),
        "steps": Vec::from_iter(steps),
        "fen": game.fen(),
        "turn": game.position().turn().to_string(),
        "legal": Vec::from_iter(legal),
        "ending": ending(game).map(|(_, cause)| cause),
    }))
}

fn loaded(pgn_game: &PgnGame) -> Value {
    let games = pgn_game.games();
    let moves =
        games.iter().zip(&pgn_game.main.plies).map(|(game, ply)| game.position().san(ply.mv));
    let [white, black] = [Color::White, Color::Black].map(|side| pgn_game.known(side_name(side)));
    json!({ "fen": pgn_game.start.fen(), "moves": Vec::from_iter(moves), "white": white, "black": black, "result": pgn_game.result })
}

/// The games in a pasted text or a dropped file, or the one position.
pub fn load(bytes: &[u8]) -> Result<Value, Error> {
    let mut lines = Lines::new(bytes).flatten().flat_map(|line| line.text);
    let first = lines.find(|line| !line.trim().is_empty()).unwrap_or_default();
    if first.split_whitespace().next().is_some_and(|word| word.matches('/').count() >= 7) {
        let game = Game::from_any_fen(&first).map_err(Error::position)?;
        return Ok(json!({ "games": [{ "fen": game.fen(), "moves": [] }] }));
    }
    let (mut games, mut raw_games) = (Vec::new(), RawGames::new(Lines::new(bytes)));
    while games.len() < MOST_GAMES
        && let Some(raw) = raw_games.next()
    {
        let raw = raw.map_err(|error| Error::Pgn(error.to_string()))?;
        games.extend(raw.read().transpose().map(|read| match read {
            Ok(pgn_game) => loaded(&pgn_game),
            Err(cause) => json!({ "error": format!("line {}: {cause}", raw.line) }),
        }));
    }
    match games.is_empty() {
        true => Err(Error::Pgn("this holds neither a FEN nor a game".to_owned())),
        false => Ok(json!({ "games": games, "has_more": raw_games.next().is_some() })),
    }
}
