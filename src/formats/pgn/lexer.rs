//! Cuts PGN into tokens. Every letter but white space belongs to one, so nothing is skipped.

use std::io::{self, Read};
use std::ops::Range;

use super::tag::{self, Tag};
use super::words::{self, Word};
use crate::text::{Line, Lines};

const MAX_GAME_BYTES: usize = 4 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Tag(Box<Tag>),
    Comment,
    UnclosedComment,
    Open,
    Close,
    Word(Word),
}

/// What stands between a token and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Gap {
    Space,
    Line,
    Paragraph,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Its place in the text of the whole file.
    pub span: Range<usize>,
    pub line: usize,
    pub gap: Gap,
}

pub struct Lexer<R> {
    pub lines: Lines<R>,
    /// Whole lines of the file, from the place `base` on.
    buffer: String,
    base: usize,
    /// The places up to which text has been taken and tokens have been made.
    taken: usize,
    at: usize,
    line: usize,
}

impl<R: Read> Lexer<R> {
    pub fn new(lines: Lines<R>) -> Lexer<R> {
        Lexer { lines, buffer: String::new(), base: 0, taken: 0, at: 0, line: 1 }
    }

    fn from(&self, place: usize) -> &str {
        &self.buffer[place - self.base..]
    }

    /// Hands over the text of some tokens, and forgets all that came before their end.
    pub fn take(&mut self, span: Range<usize>) -> String {
        let text = self.from(span.start)[..span.len()].to_owned();
        self.taken = span.end;
        // Waiting for half keeps a line of many games linear.
        if self.taken - self.base > self.buffer.len() / 2 {
            self.buffer.drain(..self.taken - self.base);
            self.base = self.taken;
        }
        text
    }

    fn is_full(&self) -> bool {
        self.from(self.taken).len() > MAX_GAME_BYTES
    }

    /// Reads one more line, and tells whether there was one.
    fn pull(&mut self) -> io::Result<bool> {
        let Some(Line { number, text }) = self.lines.next().transpose()? else { return Ok(false) };
        let refuse = |cause: String| io::Error::other(format!("line {number}: {cause}"));
        if self.is_full() {
            return Err(refuse("the game is longer than 4 MiB".to_owned()));
        }
        self.buffer.extend([&text.map_err(|error| refuse(error.to_string()))?, "\n"]);
        Ok(true)
    }

    fn advance(&mut self, length: usize) {
        self.line += self.from(self.at)[..length].matches('\n').count();
        self.at += length;
    }

    pub fn token(&mut self) -> io::Result<Option<Token>> {
        let (is_first, last_line) = (self.at == 0, self.line);
        let first = loop {
            let rest = self.from(self.at);
            self.advance(rest.len() - rest.trim_start().len());
            match self.from(self.at).chars().next() {
                Some(first) => break first,
                None if self.pull()? => {}
                None => return Ok(None),
            }
        };
        let gap = match self.line - last_line {
            0 if !is_first => Gap::Space,
            1 if !is_first => Gap::Line,
            _ => Gap::Paragraph,
        };
        let (kind, length) = self.measure(first, gap)?;
        let token = Token { kind, span: self.at..self.at + length, line: self.line, gap };
        self.advance(length);
        Ok(Some(token))
    }

    fn measure(&mut self, first: char, gap: Gap) -> io::Result<(Kind, usize)> {
        if first == '[' && tag::goes_on(self.from(self.at)) {
            self.pull()?;
        }
        let rest = self.from(self.at);
        Ok(match first {
            '{' => self.comment()?,
            '(' => (Kind::Open, 1),
            ')' => (Kind::Close, 1),
            ';' | '%' if first == ';' || gap > Gap::Space => {
                (Kind::Comment, rest.find('\n').unwrap_or(rest.len()))
            }
            '[' if let Some((tag, length)) = Tag::read(rest) => (Kind::Tag(tag.into()), length),
            _ => {
                let (word, length) = words::read(rest);
                (Kind::Word(word), length)
            }
        })
    }

    /// A comment may quote a game, but one that was never closed must not swallow the next game.
    /// It is taken to be unclosed if a game starts in it, and another comment opens before it ends.
    fn comment(&mut self) -> io::Result<(Kind, usize)> {
        let (mut length, mut next_game, mut is_reopened, mut after_result) =
            (1, None, false, false);
        loop {
            let rest = self.from(self.at + length);
            let stop = rest.find(['}', '\n']).unwrap_or(rest.len());
            let part = rest[..stop].trim();
            let starts_game = || {
                (tag::starts_with_tag(part) && part.contains('"'))
                    || (after_result && part.starts_with("1."))
            };
            if length > 1 && next_game.is_none() && starts_game() {
                next_game = Some(self.from(self.at)[..length].trim_end().len());
            }
            is_reopened |= part.contains('{');
            if let Some(last) = part.split_whitespace().next_back() {
                after_result = words::as_result(last).is_some();
            }
            let is_closed = rest[stop..].starts_with('}');
            length += stop + 1;
            match next_game {
                Some(length) if is_reopened => return Ok((Kind::UnclosedComment, length)),
                _ if is_closed => return Ok((Kind::Comment, length)),
                Some(length) if self.is_full() => return Ok((Kind::UnclosedComment, length)),
                _ if !self.from(self.at + length).is_empty() || self.pull()? => {}
                _ => {
                    let whole = self.from(self.at).trim_end().len();
                    return Ok((Kind::UnclosedComment, next_game.unwrap_or(whole)));
                }
            }
        }
    }
}
