//! Cuts a file into games and keeps their text, so that one that cannot be read is not lost.

use std::collections::VecDeque;
use std::io;

use crate::text::Line;

const MAX_GAME_BYTES: usize = 4 << 20;
/// Keeps the search for the end of a tag linear in the length of its line.
const MAX_BRACKETS_IN_TAG: usize = 64;

/// The text of one game, or of whatever stands between games.
#[derive(Debug, Default)]
pub struct Chunk {
    /// The number of its first line in the file.
    pub line: usize,
    pub text: String,
    pub(super) header: Vec<String>,
    pub(super) movetext: String,
    in_comment: bool,
    /// How many variations are open, and how many moves have come outside them.
    depth: usize,
    moves: usize,
    has_result: bool,
    after_blank_line: bool,
}

/// The tag that a text starts with, and the rest.
fn leading_tag(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    text.strip_prefix('[')?.trim_start().chars().next().filter(char::is_ascii_alphabetic)?;
    let closes = |&(at, _): &(usize, &str)| {
        text[..at].trim_end().strip_suffix('"').is_some_and(|value| {
            value.contains('"') && (!value.ends_with('\\') || value.ends_with("\\\\"))
        })
    };
    let end = text
        .match_indices(']')
        .take(MAX_BRACKETS_IN_TAG)
        .find(closes)
        .map_or(text.len(), |(at, _)| at + 1);
    Some(text.split_at(end))
}

fn tag_name(tag: &str) -> &str {
    tag[1..].trim_start().split([' ', '\t', '"']).next().unwrap_or("")
}

/// Whether a text starts with the number of White's first move.
fn is_first_move(text: &str) -> bool {
    text.strip_prefix("1.").is_some_and(|rest| !rest.trim_start().starts_with(['.', '…']))
}

impl Chunk {
    /// Takes a line up to where the next game begins, and returns that rest if there is one.
    fn add<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let mut rest = line;
        while !rest.trim().is_empty() {
            let Some(after) =
                self.take_token(rest, self.after_blank_line && rest.len() == line.len())
            else {
                self.text += &line[..line.len() - rest.len()];
                return Some(rest.trim_start());
            };
            rest = after;
        }
        self.text.extend([line, "\n"]);
        self.movetext.push('\n');
        self.after_blank_line = line.trim().is_empty();
        None
    }

    /// Takes the first token of a text and returns the rest, unless it belongs to the next game.
    fn take_token<'a>(&mut self, text: &'a str, starts_paragraph: bool) -> Option<&'a str> {
        let trimmed = text.trim_start();
        let length = match (leading_tag(text), trimmed.chars().next()?) {
            // A comment that was never closed must not swallow the rest of the file.
            (Some((tag, _)), _)
                if self.in_comment && starts_paragraph && tag_name(tag) == "Event" =>
            {
                return None;
            }
            (_, first) if self.in_comment || first == '{' => {
                if !self.in_comment && self.has_result && starts_paragraph {
                    return None;
                }
                self.in_comment = !trimmed.contains('}');
                trimmed.find('}').map_or(trimmed.len(), |end| end + 1)
            }
            (Some((tag, rest)), _) => {
                let is_repeated = starts_paragraph
                    && self.header.iter().any(|known| tag_name(known) == tag_name(tag));
                if self.moves > 0 || self.has_result || is_repeated {
                    return None;
                }
                self.header.push(tag.to_owned());
                return Some(rest);
            }
            (_, ';' | '%') if self.has_result && starts_paragraph => return None,
            (_, ';' | '%') => trimmed.len(),
            (_, bracket @ ('(' | ')')) => {
                self.depth = self.depth.saturating_add_signed(if bracket == '(' { 1 } else { -1 });
                1
            }
            _ => self.take_word(trimmed)?,
        };
        let (token, rest) = text.split_at(text.len() - trimmed.len() + length);
        self.movetext += token;
        Some(rest)
    }

    /// The length of the word that a text starts with, unless it belongs to the next game.
    fn take_word(&mut self, text: &str) -> Option<usize> {
        let ends = |&(at, letter): &(usize, char)| {
            at > 0 && (letter.is_whitespace() || "{;()[".contains(letter))
        };
        let word = &text[..text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)];
        if self.depth == 0 && !word.starts_with('$') {
            if self.has_result || (self.moves >= 2 && is_first_move(text)) {
                return None;
            }
            self.has_result = super::tidy::result(word).is_some();
            self.moves += usize::from(word.contains(char::is_alphabetic));
        }
        Some(word.len())
    }
}

/// The chunks of a file. A line or a game past the limits is an error.
pub struct Chunks<I> {
    lines: I,
    current: Chunk,
    /// A line may finish several games.
    finished: VecDeque<Chunk>,
}

impl<I> Chunks<I> {
    pub fn new(lines: I) -> Chunks<I> {
        Chunks { lines, current: Chunk::default(), finished: VecDeque::new() }
    }
}

impl<I: Iterator<Item = io::Result<Line>>> Chunks<I> {
    fn read(&mut self) -> io::Result<Option<Chunk>> {
        while self.finished.is_empty()
            && let Some(line) = self.lines.next()
        {
            let Line { number, text } = line?;
            let refuse =
                |cause: &dyn std::fmt::Display| io::Error::other(format!("line {number}: {cause}"));
            let text = text.map_err(|error| refuse(&error))?;
            let mut rest = Some(text.as_str())
                .filter(|text| !(self.current.text.is_empty() && text.trim().is_empty()));
            while let Some(part) = rest {
                if self.current.text.is_empty() {
                    self.current.line = number;
                }
                rest = self.current.add(part);
                self.finished.extend(rest.map(|_| std::mem::take(&mut self.current)));
            }
            if self.current.text.len() > MAX_GAME_BYTES {
                return Err(refuse(&"the game is longer than 4 MiB"));
            }
        }
        let last = || Some(std::mem::take(&mut self.current)).filter(|last| !last.text.is_empty());
        Ok(self.finished.pop_front().or_else(last))
    }
}

impl<I: Iterator<Item = io::Result<Line>>> Iterator for Chunks<I> {
    type Item = io::Result<Chunk>;

    fn next(&mut self) -> Option<io::Result<Chunk>> {
        self.read().transpose()
    }
}
