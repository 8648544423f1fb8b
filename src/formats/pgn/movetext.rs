//! Reads movetext into a tree, and checks every move and every move's number in it.

use shakmaty::san::San;
use shakmaty::{Bitboard, ByColor, Color, Role};

use super::lexer::{Kind, Token};
use super::words::{self, NOVELTY, Word};
use super::{Comment, Note, Ply, RawGame, Variation};
use crate::board::{Game, Move};
use crate::text::excerpt;

const MAX_NESTING: usize = 64;
const MAX_PLIES: usize = 4000;

/// A line that is being read, and the positions before and after its last move.
struct Level {
    line: Variation,
    before: Option<Game>,
    after: Game,
}

impl Level {
    fn new(start: Game) -> Level {
        Level { line: Variation::default(), before: None, after: start }
    }

    fn resolve(&self, san: San) -> Result<Move, String> {
        let position = self.after.position();
        match san {
            San::Null if position.in_check() => Err("a null move in check".to_owned()),
            San::Null => Ok(Move::NONE),
            _ => position.resolve_san(san).map_err(|error| error.to_string()),
        }
    }

    fn play(&mut self, mv: Move) {
        let mut next = Game::new(self.after.position().clone(), self.after.move_number());
        next.play(mv);
        self.before = Some(std::mem::replace(&mut self.after, next));
        self.line.plies.push(Ply::new(mv));
    }

    fn comment(&mut self, comment: Comment) {
        match self.line.plies.last_mut() {
            Some(ply) => ply.notes.push(Note::Comment(comment)),
            None => self.line.comments.push(comment),
        }
    }
}

/// A number that waits for its move.
#[derive(Clone, Copy)]
struct Label<'a> {
    value: Option<u32>,
    dots: usize,
    text: &'a str,
}

pub struct Tree<'a> {
    raw: &'a RawGame,
    current: Level,
    parents: Vec<Level>,
    label: Option<Label<'a>>,
    /// The game's move numbers have dots, so a bare number may be a time or a score.
    has_dots: bool,
    /// The game has spaces inside its moves, so `N f3` is a knight's.
    spaces_moves: bool,
    /// The moves that are left are an electronic board's signal of the result.
    is_signalling: bool,
    pub warnings: Vec<String>,
}

fn is_dotted(token: &Token) -> bool {
    matches!(token.kind, Kind::Word(Word::Number { value: Some(_), dots: 1.. }))
}

/// The number that the first move has, going by the first number in the main line.
pub fn first_number(tokens: &[Token], first: Color) -> Option<u32> {
    let (has_dots, mut plies) = (tokens.iter().any(is_dotted), u32::from(first.is_black()));
    for token in tokens.iter().take_while(|token| token.kind != Kind::Open) {
        match token.kind {
            Kind::Word(Word::Number { value: Some(value), .. }) if is_dotted(token) == has_dots => {
                return value.checked_sub(plies / 2);
            }
            Kind::Word(word) => plies += u32::from(word.is_move()),
            _ => {}
        }
    }
    None
}

/// After a game, the kings are put in the center of an electronic board to tell it the result.
/// Boards often record that as one or two more moves.
fn is_result_signal(tokens: &[Token]) -> bool {
    let mut moves =
        tokens.iter().filter(|it| matches!(it.kind, Kind::Word(word) if word.is_move()));
    let centers_king = |token: &Token| match token.kind {
        Kind::Word(Word::Move(San::Normal { role: Role::King, to, .. })) => {
            Bitboard::CENTER.contains(to)
        }
        _ => false,
    };
    moves.by_ref().take(2).all(centers_king) && moves.next().is_none()
}

impl<'a> Tree<'a> {
    pub fn new(raw: &'a RawGame, tokens: &[Token], start: Game) -> Result<Tree<'a>, String> {
        let moves = || {
            let moves =
                tokens.iter().filter(|it| matches!(it.kind, Kind::Word(word) if word.is_move()));
            moves.map(|token| (token, raw.text_of(token)))
        };
        // Where pawns have no letter, P is the Dutch knight's.
        let has_plain_pawns =
            moves().any(|(_, text)| text.starts_with(|it| matches!(it, 'a'..='h')));
        let is_foreign = |(token, text): &(&Token, &str)| {
            token.kind == Kind::Word(Word::Foreign) || has_plain_pawns && text.starts_with('P')
        };
        if let Some((token, text)) = moves().find(is_foreign) {
            return Err(format!(
                "'{text}' on line {} has a piece's letter of another language; PGN's are K, Q, R, B and N",
                token.line
            ));
        }
        let is_spaced = |pair: &[Token]| match pair[1].kind {
            Kind::Word(Word::SpacedKnight(_)) => is_dotted(&pair[0]),
            Kind::Word(Word::Move(_)) => raw.text_of(&pair[1]).contains(char::is_whitespace),
            _ => false,
        };
        Ok(Tree {
            raw,
            current: Level::new(start),
            parents: Vec::new(),
            label: None,
            has_dots: tokens.iter().any(is_dotted),
            spaces_moves: tokens.windows(2).any(is_spaced),
            is_signalling: false,
            warnings: Vec::new(),
        })
    }

    pub fn is_in_main_line(&self) -> bool {
        self.parents.is_empty()
    }

    /// Takes the token at some place among those of the movetext.
    pub fn add(&mut self, tokens: &'a [Token], at: usize) -> Result<(), String> {
        let (token, text) = (&tokens[at], self.raw.text_of(&tokens[at]));
        match token.kind {
            Kind::Word(Word::Move(san)) => self.play(san, &tokens[at..])?,
            Kind::Word(Word::SpacedKnight(pawns)) => {
                let is_attached = at > 0 && tokens[at - 1].span.end == token.span.start;
                let san = self.knight_or_novelty(pawns, is_attached)?;
                self.play(san, &tokens[at..])?;
            }
            Kind::Word(Word::Number { value, dots }) => {
                self.keep_bare_number();
                self.label = Some(Label { value, dots, text });
            }
            Kind::Word(Word::Sign) => {}
            Kind::Word(Word::Glyph(glyph)) if self.add_glyph(glyph) => {}
            Kind::Word(Word::Glyph(_) | Word::Symbol | Word::Result(_)) => {
                self.current.comment(Comment::new(text));
            }
            Kind::Comment => self.current.comment(Comment(text.to_owned())),
            Kind::Open => self.open()?,
            Kind::Close => self.close()?,
            Kind::UnclosedComment => {
                return Err(format!("the comment on line {} is never closed", token.line));
            }
            Kind::Word(Word::Unknown | Word::Foreign) | Kind::Tag(_) => {
                let what = if text.starts_with('[') { "a tag" } else { "a move" };
                return Err(format!("'{}' on line {} is not {what}", excerpt(text), token.line));
            }
        }
        Ok(())
    }

    /// The main line, and the game at its end.
    pub fn finish(mut self) -> Result<(Variation, Game), String> {
        self.keep_bare_number();
        match self.is_in_main_line() {
            true => Ok((self.current.line, self.current.after)),
            false => Err("a variation is never closed".to_owned()),
        }
    }

    /// Says whether there was a move for it.
    fn add_glyph(&mut self, glyph: ByColor<u8>) -> bool {
        let Level { line, after, .. } = &mut self.current;
        let note = Note::Glyph(glyph[!after.position().turn()]);
        line.plies.last_mut().map(|ply| ply.notes.push(note)).is_some()
    }

    /// A bare number that is no move's is the user's own, and becomes a comment.
    fn keep_bare_number(&mut self) {
        if let Some(Label { dots: 0, text, .. }) = self.label.take() {
            self.current.comment(Comment::new(text));
        }
    }

    /// What `N f3` means here. `pawns` is the move without the letter.
    fn knight_or_novelty(&mut self, pawns: San, is_attached: bool) -> Result<San, String> {
        let knights = words::moved_by(Role::Knight, pawns).unwrap_or(pawns);
        let follows_move = self.label.is_none() && self.current.before.is_some();
        let is_legal = |san: San| self.current.resolve(san).is_ok();
        if !follows_move || !is_attached && (self.spaces_moves || !is_legal(pawns)) {
            return Ok(knights);
        } else if !is_attached && is_legal(knights) {
            return Err(
                self.at_move(&format!("'N {pawns}' may be {knights}, or a novelty and {pawns}"))
            );
        }
        self.add_glyph(ByColor::new_with(|_| NOVELTY));
        Ok(pawns)
    }

    fn at_move(&self, cause: &str) -> String {
        let game = &self.current.after;
        let side = game.position().turn().fold_wb("White", "Black");
        let within = if self.is_in_main_line() { "" } else { " in a variation" };
        format!("move {} of {side}{within}: {cause}", game.move_number())
    }

    /// A number that disagrees with the position shows that moves were lost or are out of place.
    fn check_label(&mut self, token: &Token) -> Result<(), String> {
        let Some(Label { value, dots, text }) = self.label else { return Ok(()) };
        let game = &self.current.after;
        let is_whites = game.position().turn().is_white();
        let agrees =
            value.is_none_or(|value| value == game.move_number()) && !(dots >= 3 && is_whites);
        if dots == 0 && self.has_dots && !(agrees && is_whites) {
            self.keep_bare_number();
        } else if !agrees {
            let (mv, line) = (self.raw.text_of(token), token.line);
            let cause = format!(
                "it is numbered '{text} {mv}' on line {line}, so moves are missing or out of place"
            );
            return Err(self.at_move(&cause));
        }
        self.label = None;
        Ok(())
    }

    /// Plays the move of the first of the tokens that are left.
    fn play(&mut self, san: San, left: &[Token]) -> Result<(), String> {
        if self.current.line.plies.len() >= MAX_PLIES {
            return Err(format!("a line is longer than {MAX_PLIES} plies"));
        }
        let mv = self.current.resolve(san).map_err(|cause| self.at_move(&cause));
        if let Err(cause) = &mv
            && !self.is_signalling
            && self.is_in_main_line()
            && self.current.before.is_some()
            && is_result_signal(left)
        {
            self.is_signalling = true;
            self.warnings.push(format!(
                "{cause}; it looks like an electronic board's signal of the result, and is kept as a comment"
            ));
        }
        if self.is_signalling {
            let number = self.label.take().map_or("", |label| label.text);
            let text = format!("{number} {}", self.raw.text_of(&left[0]));
            self.current.comment(Comment::new(text.trim_start()));
            return Ok(());
        }
        self.check_label(&left[0])?;
        self.current.play(mv?);
        Ok(())
    }

    fn open(&mut self) -> Result<(), String> {
        if self.parents.len() >= MAX_NESTING {
            return Err(format!("variations are nested more than {MAX_NESTING} deep"));
        }
        self.keep_bare_number();
        let start = self.current.before.clone().ok_or("a variation comes before any move")?;
        self.parents.push(std::mem::replace(&mut self.current, Level::new(start)));
        Ok(())
    }

    fn close(&mut self) -> Result<(), String> {
        self.keep_bare_number();
        let parent = self.parents.pop().ok_or("a ')' closes no variation")?;
        let line = std::mem::replace(&mut self.current, parent).line;
        let ply = self.current.line.plies.last_mut().expect("a variation follows a move");
        ply.notes.push(Note::Variation(line));
        Ok(())
    }
}
