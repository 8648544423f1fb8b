//! Groups tokens into games and keeps their text, so that one that cannot be read is not lost.

use std::collections::HashSet;
use std::io::{self, Read};

use super::lexer::{Gap, Kind, Lexer, Token};
use super::tag::Form;
use super::words::Word;
use crate::text::Lines;

/// The text of one game, or of whatever stands between games.
#[derive(Debug)]
pub struct RawGame {
    /// The number of its first line in the file.
    pub line: usize,
    pub text: String,
    /// There is at least one.
    pub(super) tokens: Vec<Token>,
}

impl RawGame {
    pub(super) fn text_of(&self, token: &Token) -> &str {
        &self.text[token.span.start - self.tokens[0].span.start..][..token.span.len()]
    }

    pub fn is_only_comments(&self) -> bool {
        self.tokens.iter().all(|token| token.kind == Kind::Comment)
    }

    /// Whether it starts as a game does, even if it cannot be read.
    pub fn looks_like_a_game(&self) -> bool {
        let mut tokens = self.tokens.iter().map(|token| &token.kind);
        let first =
            tokens.find(|kind| !matches!(kind, Kind::Comment | Kind::Word(Word::Number { .. })));
        matches!(first, Some(Kind::Tag(_)))
            || matches!(first, Some(Kind::Word(word)) if word.is_move())
    }
}

/// How far a game has come.
#[derive(Default)]
struct Progress {
    tags: HashSet<String>,
    /// How many variations are open, and how many moves have come outside them.
    depth: usize,
    moves: usize,
    /// Its moves' numbers have dots, so a bare number is something else.
    has_dots: bool,
    is_over: bool,
}

impl Progress {
    fn starts_next_game(&self, token: &Token) -> bool {
        match &token.kind {
            Kind::Tag(tag) => {
                let is_repeated = token.gap == Gap::Paragraph && self.tags.contains(&tag.name);
                self.is_over || self.moves > 0 || is_repeated
            }
            Kind::Comment => false,
            Kind::UnclosedComment => self.is_over && token.gap == Gap::Paragraph,
            Kind::Word(Word::Number { value: Some(1), dots: dots @ 0..=1 })
                if self.depth == 0 && !self.is_over =>
            {
                // Some write `1.` before Black's first move too.
                let is_behind = self.moves >= if token.gap == Gap::Paragraph { 1 } else { 2 };
                is_behind && (*dots == 1 || !self.has_dots && token.gap > Gap::Space)
            }
            Kind::Word(Word::Glyph(_)) | Kind::Open | Kind::Close => false,
            Kind::Word(_) => self.is_over && self.depth == 0,
        }
    }

    fn add(&mut self, token: &Token) {
        match &token.kind {
            Kind::Tag(tag) => drop(self.tags.insert(tag.name.clone())),
            Kind::UnclosedComment => (self.is_over, self.depth) = (true, 0),
            Kind::Open => self.depth += 1,
            Kind::Close => self.depth = self.depth.saturating_sub(1),
            Kind::Word(Word::Result(_)) if self.depth == 0 => self.is_over = true,
            // A stray word among the tags does not end them.
            Kind::Word(Word::Unknown)
                if self.moves == 0 && !self.tags.is_empty() && token.gap < Gap::Paragraph => {}
            Kind::Word(Word::Number { value: Some(_), dots: 1.. }) => self.has_dots = true,
            Kind::Word(word) if self.depth == 0 && (word.is_move() || *word == Word::Unknown) => {
                self.moves += 1;
            }
            _ => {}
        }
    }

    /// Among the moves, brackets without quotes are a remark rather than the next game.
    fn is_remark(&self, token: &Token) -> bool {
        let is_loose = matches!(&token.kind, Kind::Tag(tag) if tag.form != Form::Whole);
        is_loose && self.moves > 0 && !self.is_over && token.gap == Gap::Space
    }
}

/// The raw games of a file. A line or a game past the limits is an error.
pub struct RawGames<R> {
    lexer: Lexer<R>,
    /// The first tokens of the next raw game.
    ahead: Vec<Token>,
}

impl<R: Read> RawGames<R> {
    pub fn new(lines: Lines<R>) -> RawGames<R> {
        RawGames { lexer: Lexer::new(lines), ahead: Vec::new() }
    }

    pub fn lines(&self) -> &Lines<R> {
        &self.lexer.lines
    }

    fn read(&mut self) -> io::Result<Option<RawGame>> {
        let (mut tokens, mut progress) = (std::mem::take(&mut self.ahead), Progress::default());
        tokens.iter().for_each(|token| progress.add(token));
        while let Some(mut token) = self.lexer.token()? {
            if progress.is_remark(&token) {
                token.kind = Kind::Word(Word::Unknown);
            }
            let is_next = progress.starts_next_game(&token);
            progress.add(&token);
            tokens.push(token);
            if is_next {
                self.ahead = tokens.split_off(start_of_next_game(&tokens));
                break;
            }
        }
        let Some((first, last)) = tokens.first().zip(tokens.last()) else { return Ok(None) };
        let text = self.lexer.take(first.span.start..last.span.end);
        Ok(Some(RawGame { line: first.line, text, tokens }))
    }
}

/// The last token belongs to the next game, and so do the comments that open its paragraph.
fn start_of_next_game(tokens: &[Token]) -> usize {
    let last = tokens.len() - 1;
    let mut leading =
        (1..=last).rev().take_while(|&at| at == last || tokens[at].kind == Kind::Comment);
    leading.find(|&at| tokens[at].gap == Gap::Paragraph).unwrap_or(last)
}

impl<R: Read> Iterator for RawGames<R> {
    type Item = io::Result<RawGame>;

    fn next(&mut self) -> Option<io::Result<RawGame>> {
        self.read().transpose()
    }
}
