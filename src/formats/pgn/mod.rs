//! PGN. One lexer makes tokens, which are grouped into games, read into a tree and written back.
//!
//! pgn-reader is not used, since it skips what it does not know and drops `;` comments.

mod lexer;
mod read;
mod split;
mod tag;
#[cfg(test)]
mod tests;
mod words;
mod write;

pub use split::{Chunk, Chunks};
use tag::Tag;
pub use tag::starts_with_tag;
pub use words::symbol_of;

use crate::board::{Game, Move};

/// A comment as it was written: in braces, or from `;` or `%` to the end of its line.
#[derive(Clone, Debug, PartialEq)]
pub struct Comment(String);

impl Comment {
    /// The text must hold no closing brace.
    pub fn new(text: &str) -> Comment {
        Comment(format!("{{ {text} }}"))
    }

    pub fn text(&self) -> &str {
        let braced = self.0.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        braced.unwrap_or(&self.0[1..]).trim()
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
pub struct Sheet {
    /// The tags, with the comments before and among them.
    header: String,
    tags: Vec<(String, String)>,
    pub start: Game,
    pub main: Variation,
    pub result: String,
    /// The comments after the result.
    pub trailer: Vec<Comment>,
}

impl Sheet {
    /// A game without tags or a result.
    pub fn new(start: Game, main: Variation) -> Sheet {
        let (header, tags, trailer) = Default::default();
        Sheet { header, tags, start, main, result: "*".to_owned(), trailer }
    }

    /// A tag's value, unless it is as empty as `?`.
    pub fn known(&self, name: &str) -> Option<&str> {
        self.tag(name).map(str::trim).filter(|value| value.contains(char::is_alphanumeric))
    }

    /// Gives a tag a value, unless one is known.
    pub fn fill_tag(&mut self, name: &str, value: &str) {
        if self.known(name).is_some() {
            return;
        }
        let line = Tag::written(name, value);
        match self.tags.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((spelled, empty)) => {
                let placeholder = Tag::written(spelled, empty);
                // One that is spaced in a way of its own stays as it was typed.
                if self.header.contains(&placeholder) {
                    self.header = self.header.replacen(&placeholder, &line, 1);
                    value.clone_into(empty);
                }
            }
            None => {
                self.header.extend([if self.header.is_empty() { "" } else { "\n" }, &line]);
                self.tags.push((name.to_owned(), value.to_owned()));
            }
        }
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// The game before each move of the main line, and after the last.
    pub fn games(&self) -> Vec<Game> {
        self.start.along(self.main.plies.iter().map(|ply| ply.mv))
    }
}
