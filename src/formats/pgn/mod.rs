//! PGN. One lexer makes tokens, which are grouped into games, read into a tree and written back.
//!
//! pgn-reader is not used, since it skips what it does not know and drops `;` comments.

mod header;
mod lexer;
mod movetext;
mod read;
mod split;
mod tag;
#[cfg(test)]
mod tests;
mod words;
mod write;

pub use header::Header;
pub use split::{RawGame, RawGames};
pub use tag::starts_with_tag;
pub use words::symbol_of;

use std::ops::Range;

use crate::board::{Game, Move};

/// A comment as it was written: in braces, or from `;` or `%` to the end of its line.
#[derive(Clone, Debug)]
pub struct Comment(String);

/// Where the lines of a comment are broken does not matter.
impl PartialEq for Comment {
    fn eq(&self, other: &Comment) -> bool {
        self.0.split_whitespace().eq(other.0.split_whitespace())
    }
}

impl Comment {
    /// The text must hold no closing brace.
    pub fn new(text: &str) -> Comment {
        Comment(format!("{{ {text} }}"))
    }

    pub fn text(&self) -> &str {
        let braced = self.0.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        braced.unwrap_or(&self.0[1..]).trim()
    }

    /// The place in `text` of an embedded command such as `[%eval 0.12]`, and its operands.
    pub fn command(&self, name: &str) -> Option<(Range<usize>, &str)> {
        let text = self.text();
        text.match_indices("[%").find_map(|(start, _)| {
            let (operands, _) = text[start + 2..].strip_prefix(name)?.split_once(']')?;
            let end = start + 2 + name.len() + operands.len() + 1;
            operands.starts_with(char::is_whitespace).then(|| (start..end, operands.trim()))
        })
    }

    /// Cuts a part of `text` out, with the space after it.
    pub fn cut(&mut self, part: Range<usize>) {
        let offset = self.0.len() - self.0[1..].trim_start().len();
        let rest = self.0[offset + part.end..].trim_start();
        self.0 = [&self.0[..offset + part.start], rest].concat();
    }
}

/// Something that is said of a move.
#[derive(Debug, PartialEq)]
pub enum Note {
    /// A numeric annotation glyph (NAG).
    Glyph(u8),
    Comment(Comment),
    /// A line that could have been played in its place.
    Variation(Variation),
}

/// One move with all that is said of it, in order. A null move is `Move::NONE`.
#[derive(Debug, PartialEq)]
pub struct Ply {
    pub mv: Move,
    pub notes: Vec<Note>,
}

impl Ply {
    pub fn new(mv: Move) -> Ply {
        Ply { mv, notes: Vec::new() }
    }

    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().filter_map(|note| match note {
            Note::Comment(comment) => Some(comment.text()),
            _ => None,
        })
    }

    pub fn variations(&self) -> impl Iterator<Item = &Variation> {
        self.notes.iter().filter_map(|note| match note {
            Note::Variation(line) => Some(line),
            _ => None,
        })
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Variation {
    /// The comments before the first move.
    pub comments: Vec<Comment>,
    pub plies: Vec<Ply>,
}

impl Variation {
    pub fn of(moves: &[Move]) -> Variation {
        Variation { comments: Vec::new(), plies: moves.iter().map(|&mv| Ply::new(mv)).collect() }
    }
}

/// One game of a file.
#[derive(Debug)]
pub struct PgnGame {
    pub header: Header,
    pub start: Game,
    pub main: Variation,
    pub result: String,
    /// The comments after the result.
    pub trailer: Vec<Comment>,
    /// What was wrong with its text, though the game could be read.
    pub warnings: Vec<String>,
}

impl PgnGame {
    /// A game without tags or a result.
    pub fn new(start: Game, main: Variation) -> PgnGame {
        let (header, trailer, warnings) = Default::default();
        PgnGame { header, start, main, result: "*".to_owned(), trailer, warnings }
    }

    /// A tag's value, unless it is as empty as `?`.
    pub fn known(&self, name: &str) -> Option<&str> {
        self.tag(name).map(str::trim).filter(|value| value.contains(char::is_alphanumeric))
    }

    /// Gives a tag a value, unless one is known.
    pub fn fill_tag(&mut self, name: &str, value: &str) {
        if self.known(name).is_none() {
            self.header.set(name, value);
        }
    }

    /// Gives the game the tags that PGN's export format asks for, in its order.
    pub fn complete_tags(&mut self) {
        self.fill_tag("Result", &self.result.clone());
        if self.known("FEN").is_some() {
            self.fill_tag("SetUp", "1");
        }
        self.header.complete();
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.header.get(name)
    }

    /// The game before each move of the main line, and after the last.
    pub fn games(&self) -> Vec<Game> {
        self.start.along(self.main.plies.iter().map(|ply| ply.mv))
    }
}
