//! PGN: cutting a file into games, reading each into a tree, and writing it back.

mod read;
mod split;
mod tidy;
mod write;

pub use split::{Chunk, Chunks};

use crate::board::{Game, Move};

/// One move with all that is said of it. A null move is `Move::NONE`.
#[derive(Debug, PartialEq)]
pub struct Ply {
    pub mv: Move,
    pub glyphs: Vec<u8>,
    pub comments: Vec<String>,
    /// Lines that could have been played in its place.
    pub variations: Vec<Variation>,
}

impl Ply {
    pub fn new(mv: Move) -> Ply {
        Ply { mv, glyphs: Vec::new(), comments: Vec::new(), variations: Vec::new() }
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Variation {
    /// The comments before the first move.
    pub comments: Vec<String>,
    pub plies: Vec<Ply>,
}

/// One game of a file.
#[derive(Debug)]
pub struct Sheet {
    /// The tag lines, exactly as they came.
    header: Vec<String>,
    tags: Vec<(String, String)>,
    pub start: Game,
    pub main: Variation,
    pub result: String,
}

impl Sheet {
    pub fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// The game before each move of the main line, and after the last.
    pub fn games(&self) -> Vec<Game> {
        let mut games = vec![self.start.clone()];
        for ply in &self.main.plies {
            games.push(games[games.len() - 1].after(&[ply.mv]));
        }
        games
    }
}
