//! Reads one game into a tree with pgn-reader, and checks every move in it.

use std::ops::ControlFlow::{self, Break, Continue};

use pgn_reader::{Nag, Outcome, RawComment, RawTag, Reader, SanPlus, Skip, Visitor};
use shakmaty::san::San;

use super::{Chunk, Ply, Sheet, Variation, tidy};
use crate::board::{Game, Move, Position};
use crate::text::excerpt;

const MAX_NESTING: usize = 64;
const MAX_PLIES: usize = 4000;

struct TagReader;

impl Visitor for TagReader {
    type Tags = ();
    type Movetext = ();
    type Output = Option<(String, String)>;

    fn begin_tags(&mut self) -> ControlFlow<Self::Output> {
        Continue(())
    }

    fn tag(&mut self, _: &mut (), name: &[u8], value: RawTag<'_>) -> ControlFlow<Self::Output> {
        Break(Some((
            String::from_utf8_lossy(name).trim().to_owned(),
            value.decode_utf8_lossy().into_owned(),
        )))
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<Self::Output> {
        Break(None)
    }

    fn end_game(&mut self, (): ()) -> Self::Output {
        None
    }
}

/// A line that is being read, and the games before and after its last move.
struct Level {
    line: Variation,
    before: Option<Game>,
    after: Game,
}

struct Tree {
    current: Level,
    parents: Vec<Level>,
    result: Option<String>,
    /// The comment so far, when it comes in parts.
    comment: Vec<u8>,
}

type Step<T = ()> = ControlFlow<Result<(), String>, T>;

fn refuse<T>(cause: impl Into<String>) -> Step<T> {
    Break(Err(cause.into()))
}

fn resolve(position: &Position, san: San) -> Result<Move, String> {
    match san {
        San::Null if position.in_check() => Err("a null move in check".to_owned()),
        San::Null => Ok(Move::NONE),
        _ => position.resolve_san(san).map_err(|error| error.to_string()),
    }
}

impl Visitor for Tree {
    type Tags = ();
    type Movetext = ();
    type Output = Result<(), String>;

    fn begin_tags(&mut self) -> Step {
        Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> Step {
        Continue(())
    }

    fn san(&mut self, _: &mut (), san: SanPlus) -> Step {
        let level = &mut self.current;
        if level.line.plies.len() >= MAX_PLIES {
            return refuse(format!("a line is longer than {MAX_PLIES} plies"));
        }
        match resolve(level.after.position(), san.san) {
            Ok(mv) => {
                let next = level.after.after(&[mv]);
                level.before = Some(std::mem::replace(&mut level.after, next));
                level.line.plies.push(Ply::new(mv));
                Continue(())
            }
            Err(cause) => {
                let within = if self.parents.is_empty() { "" } else { " in a variation" };
                refuse(format!(
                    "move {}{within}: {cause}",
                    level.after.move_label().trim_end_matches('.').to_owned()
                        + level.after.position().turn().fold_wb(" of White", " of Black")
                ))
            }
        }
    }

    fn nag(&mut self, _: &mut (), Nag(glyph): Nag) -> Step {
        let line = &mut self.current.line;
        match line.plies.last_mut() {
            Some(ply) => ply.glyphs.push(glyph),
            None => line.comments.push(format!("${glyph}")),
        }
        Continue(())
    }

    fn partial_comment(&mut self, _: &mut (), part: RawComment<'_>) -> Step {
        self.comment.extend(part.as_bytes());
        Continue(())
    }

    fn comment(&mut self, _: &mut (), last: RawComment<'_>) -> Step {
        self.comment.extend(last.as_bytes());
        let text = String::from_utf8_lossy(&std::mem::take(&mut self.comment)).trim().to_owned();
        let line = &mut self.current.line;
        line.plies.last_mut().map_or(&mut line.comments, |ply| &mut ply.comments).push(text);
        Continue(())
    }

    fn begin_variation(&mut self, _: &mut ()) -> Step<Skip> {
        if self.parents.len() >= MAX_NESTING {
            return refuse(format!("variations are nested more than {MAX_NESTING} deep"));
        }
        let Some(after) = self.current.before.clone() else {
            return refuse("a variation comes before any move");
        };
        let level = Level { line: Variation::default(), before: None, after };
        self.parents.push(std::mem::replace(&mut self.current, level));
        Continue(Skip(false))
    }

    fn end_variation(&mut self, _: &mut ()) -> Step {
        let Some(parent) = self.parents.pop() else { return refuse("a ')' closes no variation") };
        let line = std::mem::replace(&mut self.current, parent).line;
        if let Some(ply) = self.current.line.plies.last_mut() {
            ply.variations.push(line);
        }
        Continue(())
    }

    fn outcome(&mut self, movetext: &mut (), outcome: Outcome) -> Step {
        if !self.parents.is_empty() {
            return self.comment(movetext, RawComment(outcome.to_string().as_bytes()));
        }
        self.result = Some(outcome.to_string());
        Continue(())
    }

    fn end_game(&mut self, (): ()) -> Self::Output {
        if self.parents.is_empty() { Ok(()) } else { Err("a variation is never closed".to_owned()) }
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
    let read = if is_chess960 { Game::from_fen } else { Game::from_any_fen };
    let fen = sheet.tag("FEN").filter(|fen| !fen.trim().is_empty());
    fen.map_or(Ok(Game::default()), read).map_err(|error| error.to_string())
}

impl Chunk {
    /// The game in this text, none if it only holds comments, or why it cannot be read.
    pub fn read(&self) -> Result<Option<Sheet>, String> {
        let tag = |line: &String| {
            let mut reader =
                Reader::build(line.as_bytes()).set_supported_tag_line_length(line.len()).finish();
            reader.read_game(&mut TagReader).ok().flatten().flatten()
        };
        let mut sheet = Sheet {
            header: self.header.clone(),
            tags: self.header.iter().filter_map(tag).collect(),
            start: Game::default(),
            main: Variation::default(),
            result: String::new(),
        };
        sheet.start = starting_position(&sheet)?;

        let current =
            Level { line: Variation::default(), before: None, after: sheet.start.clone() };
        let mut tree = Tree { current, parents: Vec::new(), result: None, comment: Vec::new() };
        let movetext = tidy::movetext(&self.movetext, self.line)?;
        let read = Reader::new(movetext.as_bytes()).read_game(&mut tree);
        read.map_err(|error| error.to_string())?.transpose()?;
        if sheet.header.is_empty() && tree.current.line.plies.is_empty() {
            return Ok(None);
        }
        let tagged = sheet.tag("Result").and_then(tidy::result).unwrap_or("*");
        sheet.result = tree.result.unwrap_or_else(|| tagged.to_owned());
        sheet.main = tree.current.line;
        Ok(Some(sheet))
    }
}
