//! Cuts a file into games and keeps their text, so that one that cannot be read is not lost.

use std::io;

use crate::text::Line;

const MAX_GAME_BYTES: usize = 4 << 20;

/// The text of one game, or of whatever stands between games.
#[derive(Debug, Default)]
pub struct Chunk {
    /// The number of its first line in the file.
    pub line: usize,
    pub text: String,
    pub(super) header: Vec<String>,
    pub(super) movetext: String,
    in_comment: bool,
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
    let end = text.match_indices(']').find(closes).map_or(text.len(), |(at, _)| at + 1);
    Some(text.split_at(end))
}

fn tag_name(tag: &str) -> &str {
    tag[1..].trim_start().split([' ', '\t', '"']).next().unwrap_or("")
}

impl Chunk {
    /// Whether a line begins the next game.
    fn ends_before(&self, line: &str) -> bool {
        let (line, has_moves) = (line.trim(), !self.movetext.trim().is_empty());
        match leading_tag(line) {
            // A comment that was never closed must not swallow the rest of the file.
            Some((tag, _)) if self.in_comment => self.after_blank_line && tag_name(tag) == "Event",
            Some((tag, _)) => {
                has_moves
                    || (self.after_blank_line
                        && self.header.iter().any(|known| tag_name(known) == tag_name(tag)))
            }
            None if self.in_comment || line.is_empty() || line.starts_with(['{', ';', '%']) => {
                false
            }
            None => {
                let restarts =
                    self.after_blank_line && line.starts_with("1.") && !line.starts_with("1..");
                self.has_result
                    || (restarts
                        && self.header.is_empty()
                        && self.movetext.trim_start().starts_with("1."))
            }
        }
    }

    fn add(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
        self.after_blank_line = line.trim().is_empty();
        let mut rest = line;
        while let Some((tag, after)) = leading_tag(rest).filter(|_| self.movetext.trim().is_empty())
        {
            self.header.push(tag.to_owned());
            rest = after;
        }
        self.movetext.extend([rest, "\n"]);
        let mut outside = String::new();
        for letter in rest.chars() {
            match letter {
                '}' if self.in_comment => self.in_comment = false,
                _ if self.in_comment => {}
                '{' => self.in_comment = true,
                ';' => break,
                '%' if rest.starts_with('%') => break,
                _ => outside.push(letter),
            }
        }
        if let Some(last) = outside.split_whitespace().last() {
            self.has_result = super::tidy::result(last).is_some();
        }
    }
}

/// The chunks of a file. A line or a game past the limits is an error.
pub struct Chunks<I> {
    lines: I,
    current: Chunk,
}

impl<I> Chunks<I> {
    pub fn new(lines: I) -> Chunks<I> {
        Chunks { lines, current: Chunk::default() }
    }
}

impl<I: Iterator<Item = io::Result<Line>>> Chunks<I> {
    fn read(&mut self) -> io::Result<Option<Chunk>> {
        for line in &mut self.lines {
            let Line { number, text } = line?;
            let refuse =
                |cause: &dyn std::fmt::Display| io::Error::other(format!("line {number}: {cause}"));
            let text = text.map_err(|error| refuse(&error))?;
            let finished =
                self.current.ends_before(&text).then(|| std::mem::take(&mut self.current));
            if self.current.text.is_empty() {
                if text.trim().is_empty() {
                    continue;
                }
                self.current.line = number;
            }
            self.current.add(&text);
            if self.current.text.len() > MAX_GAME_BYTES {
                return Err(refuse(&"the game is longer than 4 MiB"));
            }
            if finished.is_some() {
                return Ok(finished);
            }
        }
        Ok(Some(std::mem::take(&mut self.current)).filter(|last| !last.text.is_empty()))
    }
}

impl<I: Iterator<Item = io::Result<Line>>> Iterator for Chunks<I> {
    type Item = io::Result<Chunk>;

    fn next(&mut self) -> Option<io::Result<Chunk>> {
        self.read().transpose()
    }
}
