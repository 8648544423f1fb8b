//! Reads the tokens of one game into a tree, and checks every move in it.

use shakmaty::san::San;

use super::lexer::{Gap, Kind, Token};
use super::tag::{Form, Tag};
use super::words::{self, Word};
use super::{Chunk, Comment, Note, Ply, Sheet, Variation};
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

    fn play(&mut self, san: San) -> Result<(), String> {
        let position = self.after.position();
        let mv = match san {
            San::Null if position.in_check() => return Err("a null move in check".to_owned()),
            San::Null => Move::NONE,
            _ => position.resolve_san(san).map_err(|error| error.to_string())?,
        };
        let mut next = Game::new(position.clone(), self.after.move_number());
        next.play(mv);
        self.before = Some(std::mem::replace(&mut self.after, next));
        self.line.plies.push(Ply::new(mv));
        Ok(())
    }

    fn comment(&mut self, comment: Comment) {
        match self.line.plies.last_mut() {
            Some(ply) => ply.notes.push(Note::Comment(comment)),
            None => self.line.comments.push(comment),
        }
    }
}

struct Tree {
    current: Level,
    parents: Vec<Level>,
}

impl Tree {
    fn add(&mut self, token: &Token, text: &str) -> Result<(), String> {
        let level = &mut self.current;
        match token.kind {
            Kind::Word(Word::Move(san)) => return self.play(san),
            Kind::Word(Word::Number { .. } | Word::Sign) => {}
            Kind::Word(Word::Glyph(glyph)) if let Some(ply) = level.line.plies.last_mut() => {
                ply.notes.push(Note::Glyph(glyph[!level.after.position().turn()]));
            }
            Kind::Word(Word::Glyph(_) | Word::Symbol | Word::Result(_)) => {
                level.comment(Comment::new(text));
            }
            Kind::Comment => level.comment(Comment(text.to_owned())),
            Kind::Open => return self.open(),
            Kind::Close => return self.close(),
            Kind::UnclosedComment => {
                return Err(format!("the comment on line {} is never closed", token.line));
            }
            Kind::Word(Word::Unknown) | Kind::Tag(_) => {
                let what = if text.starts_with('[') { "a tag" } else { "a move" };
                return Err(format!("'{}' on line {} is not {what}", excerpt(text), token.line));
            }
        }
        Ok(())
    }

    fn play(&mut self, san: San) -> Result<(), String> {
        if self.current.line.plies.len() >= MAX_PLIES {
            return Err(format!("a line is longer than {MAX_PLIES} plies"));
        }
        self.current.play(san).map_err(|cause| {
            let game = &self.current.after;
            let side = game.position().turn().fold_wb("White", "Black");
            let within = if self.parents.is_empty() { "" } else { " in a variation" };
            format!("move {} of {side}{within}: {cause}", game.move_number())
        })
    }

    fn open(&mut self) -> Result<(), String> {
        if self.parents.len() >= MAX_NESTING {
            return Err(format!("variations are nested more than {MAX_NESTING} deep"));
        }
        let start = self.current.before.clone().ok_or("a variation comes before any move")?;
        self.parents.push(std::mem::replace(&mut self.current, Level::new(start)));
        Ok(())
    }

    fn close(&mut self) -> Result<(), String> {
        let parent = self.parents.pop().ok_or("a ')' closes no variation")?;
        let line = std::mem::replace(&mut self.current, parent).line;
        let ply = self.current.line.plies.last_mut().expect("a variation follows a move");
        ply.notes.push(Note::Variation(line));
        Ok(())
    }
}

fn starting_position(sheet: &Sheet) -> Result<Game, String> {
    let variant = sheet.tag("Variant").unwrap_or("").to_lowercase();
    let is_chess960 =
        ["960", "fischer", "freestyle", "frc", "wild/fr"].iter().any(|name| variant.contains(name));
    if !is_chess960
        && !["", "?", "standard", "normal", "classical", "chess", "from position"]
            .contains(&variant.as_str())
    {
        return Err(format!("the variant '{}' is not chess", excerpt(&variant)));
    }
    let fen = sheet.tag("FEN");
    if sheet.tags.iter().any(|(name, value)| name == "FEN" && Some(value.as_str()) != fen) {
        return Err("two FEN tags disagree".to_owned());
    }
    let read = if is_chess960 { Game::from_fen } else { Game::from_any_fen };
    let fen = fen.filter(|fen| !fen.trim().is_empty());
    fen.map_or(Ok(Game::default()), read).map_err(|error| error.to_string())
}

impl Chunk {
    /// The game in this text, none if it only holds comments, or why it cannot be read.
    pub fn read(&self) -> Result<Option<Sheet>, String> {
        let header = self.tokens.iter().take_while(|token| match &token.kind {
            Kind::Tag(tag) => tag.form != Form::Unclosed,
            kind => *kind == Kind::Comment,
        });
        let tags = header.enumerate().filter(|(_, token)| token.kind != Kind::Comment);
        let (header, movetext) = self.tokens.split_at(tags.last().map_or(0, |(at, _)| at + 1));
        let mut sheet = self.read_header(header);
        sheet.start = starting_position(&sheet)?;

        let tagged = sheet.tag("Result").unwrap_or("*").trim().to_owned();
        sheet.result = words::as_result(&tagged).unwrap_or("*").to_owned();
        let odd_result = self.odd_result(movetext, &tagged);
        let mut tree = Tree { current: Level::new(sheet.start.clone()), parents: Vec::new() };
        let mut is_over = false;
        for (at, token) in movetext.iter().enumerate() {
            match token.kind {
                _ if odd_result.contains(&at) => (sheet.result, is_over) = (tagged.clone(), true),
                Kind::Word(Word::Result(result)) if tree.parents.is_empty() => {
                    (sheet.result, is_over) = (result.to_owned(), true);
                }
                Kind::Comment if is_over && tree.parents.is_empty() => {
                    sheet.trailer.push(Comment(self.text_of(token).to_owned()));
                }
                _ => tree.add(token, self.text_of(token))?,
            }
        }
        if !tree.parents.is_empty() {
            return Err("a variation is never closed".to_owned());
        }
        sheet.main = tree.current.line;
        Ok((!header.is_empty() || !sheet.main.plies.is_empty()).then_some(sheet))
    }

    fn read_header(&self, tokens: &[Token]) -> Sheet {
        let (mut header, mut tags) = (String::new(), Vec::new());
        for token in tokens {
            header += match token.gap {
                _ if header.is_empty() => "",
                Gap::Space if token.kind == Kind::Comment => " ",
                Gap::Paragraph if tags.is_empty() => "\n\n",
                _ => "\n",
            };
            match &token.kind {
                Kind::Tag(tag) if tag.form == Form::Loose => {
                    header += &Tag::written(&tag.name, &tag.value)
                }
                _ => header += self.text_of(token),
            }
            if let Kind::Tag(tag) = &token.kind {
                tags.push((tag.name.clone(), tag.value.clone()));
            }
        }
        let (start, main, result, trailer) = Default::default();
        Sheet { header, tags, start, main, result, trailer }
    }

    /// The last tokens, if they repeat a `Result` tag such as the `0-0` or `+/-` of a forfeit.
    /// After a move's number, `0-0` is castling.
    fn odd_result(&self, movetext: &[Token], tagged: &str) -> std::ops::Range<usize> {
        let end =
            movetext.iter().rposition(|token| token.kind != Kind::Comment).map_or(0, |at| at + 1);
        let mut rest = tagged;
        let matching = movetext[..end].iter().rev().take_while(|token| {
            rest.strip_suffix(self.text_of(token)).map(|start| rest = start).is_some()
        });
        let start = end - matching.count();
        let is_numbered =
            start > 0 && matches!(movetext[start - 1].kind, Kind::Word(Word::Number { .. }));
        let is_odd =
            rest.is_empty() && !is_numbered && tagged != "?" && words::as_result(tagged).is_none();
        if is_odd { start..end } else { 0..0 }
    }
}
