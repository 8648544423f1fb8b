//! The arguments that name a position: a FEN, moves, or a move of a game in a file.

use std::path::{Path, PathBuf};

use shakmaty::Color;

use super::arguments::Decoding;
use super::input::Input;
use super::{Failure, FileContext, source};
use crate::board::{Game, Move, without_number};
use crate::formats::pgn::PgnGame;

/// A move of a game, by its number and its side.
#[derive(Clone, Copy)]
struct MoveNumber(u32, Color);

fn parse_move_number(text: &str) -> Result<MoveNumber, &'static str> {
    let side = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let number = text[..text.len() - side.len()].parse().ok();
    let side = match side.trim().to_lowercase().as_str() {
        "" | "." | "w" => Some(Color::White),
        ".." | "..." | "…" | "b" => Some(Color::Black),
        _ => None,
    };
    let found = number.zip(side).map(|(number, side)| MoveNumber(number, side));
    found.ok_or("expected 23 or 23w for White's move, and 23b or 23... for Black's")
}

/// The position to look at.
#[derive(Clone, clap::Args)]
pub struct Place {
    /// The position [default: the start of a game]
    #[arg(long)]
    pub fen: Option<String>,
    /// Take the position from a game in this file
    #[arg(long, value_name = "FILE", conflicts_with = "fen")]
    pgn: Option<PathBuf>,
    /// Which game of the file
    #[arg(long, value_name = "N", requires = "pgn", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    game: u32,
    /// The position before this move of the game: 23 for White's, 23b for Black's [default: the end]
    #[arg(long, value_name = "MOVE", requires = "pgn", value_parser = parse_move_number)]
    at: Option<MoveNumber>,
    /// Moves from there, in SAN or UCI notation, with or without numbers
    #[arg(long, num_args = 1..)]
    moves: Vec<String>,
    #[command(flatten)]
    pub decoding: Decoding,
}

impl Place {
    pub fn is_given(&self) -> bool {
        self.fen.is_some() || self.pgn.is_some() || !self.moves.is_empty()
    }

    fn read_game(&self, path: &Path) -> Result<PgnGame, Failure> {
        let (mut count, mut found) = (0, None);
        let read = source::for_each_text(Input::open(path)?.bytes, self.decoding, |text| {
            let mut raw_games = text.raw_games.into_iter().flatten();
            while found.is_none()
                && let Some(raw) = raw_games.next().transpose()?
            {
                count += u32::from(!raw.is_only_comments());
                if count == self.game {
                    found = raw
                        .read()
                        .map_err(|cause| format!("game {count} at line {}: {cause}", raw.line))
                        .transpose();
                }
            }
            Ok(())
        });
        read.in_file(path)?;
        found
            .unwrap_or_else(|| {
                Err(format!("there is no game {}, since it holds {count}", self.game))
            })
            .in_file(path)
    }

    /// The game before the move that `--at` names, and that move.
    fn in_game(&self, path: &Path) -> Result<(Game, Option<Move>), Failure> {
        let pgn_game = self.read_game(path)?;
        let mut games = pgn_game.games();
        let is_there = |game: &Game| {
            self.at.is_some_and(|MoveNumber(number, side)| {
                (game.move_number(), game.position().turn()) == (number, side)
            })
        };
        let (first, last) = (games[0].move_label(), games[games.len() - 1].move_label());
        let ply = games.iter().position(is_there).or(self.at.is_none().then_some(games.len() - 1));
        let ply = ply
            .ok_or(format!("--at: game {} runs from {first} to {last}", self.game))
            .in_file(path)?;
        let played = pgn_game.main.plies.get(ply).map(|ply| ply.mv).filter(|mv| mv.is_some());
        Ok((games.swap_remove(ply), played))
    }

    /// The game, and the move that was played in it, if that is known.
    pub fn game(&self) -> Result<(Game, Option<Move>), Failure> {
        let fen = self.fen.as_deref().filter(|&fen| fen != "startpos");
        let (mut game, played) = match &self.pgn {
            Some(path) => self.in_game(path)?,
            None => {
                (fen.map_or(Ok(Game::default()), Game::from_any_fen).map_err(Failure::new)?, None)
            }
        };
        for word in self.moves.iter().flat_map(|moves| moves.split([' ', '\t', '\r', '\n', ','])) {
            if let Some(word) = Some(without_number(word)).filter(|word| !word.is_empty()) {
                let at = |error| Failure::new(format_args!("--moves: {error} in {}", game.fen()));
                game.play(game.position().parse_move(word).map_err(at)?);
            }
        }
        Ok((game, played.filter(|_| self.moves.is_empty())))
    }
}
