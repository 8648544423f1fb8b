//! Writes a game as PGN.

use std::fmt;

use shakmaty::Color;

use super::{Note, PgnGame, Variation};
use crate::board::Game;

/// The longest line that the export format allows.
const WIDTH: usize = 79;

/// The parts of a token that each stay on one line. Only a long comment in braces has several.
/// It is broken at single spaces, but not inside a command such as `[%clk 0:01:00]`, nor before
/// what would start a tag or an escaped line.
fn parts(token: &str) -> impl Iterator<Item = &str> {
    let (is_long, mut start) = (token.starts_with('{') && token.len() > WIDTH, 0);
    let mut is_in_command = false;
    let breaks = token.char_indices().filter(move |&(at, letter)| {
        let (before, after) = (&token[..at], &token[at + letter.len_utf8()..]);
        is_in_command = letter == '[' && after.starts_with('%') || is_in_command && letter != ']';
        let is_plain = |next: char| !next.is_whitespace() && !"%[}".contains(next);
        is_long
            && letter == ' '
            && !is_in_command
            && !before.ends_with(|last: char| last.is_whitespace() || last == '{')
            && (after.starts_with(is_plain) || after.starts_with("[%"))
    });
    let ends = breaks.map(|(at, _)| at).chain([token.len()]);
    ends.map(move |end| &token[std::mem::replace(&mut start, end + 1)..end])
}

fn add_tokens(line: &Variation, mut game: Game, tokens: &mut Vec<String>) {
    tokens.extend(line.comments.iter().map(|comment| comment.0.clone()));
    let mut was_interrupted = true;
    for ply in &line.plies {
        let san = game.position().san(ply.mv);
        let is_numbered = was_interrupted || game.position().turn() == Color::White;
        let token = if is_numbered { format!("{} {san}", game.move_label()) } else { san };
        let (suffix, notes) = match &ply.notes[..] {
            [Note::Glyph(quality @ 1..=6), rest @ ..] if ply.mv.is_some() => {
                (["!", "?", "!!", "??", "!?", "?!"][usize::from(*quality) - 1], rest)
            }
            notes => ("", notes),
        };
        tokens.push(token + suffix);
        for note in notes {
            match note {
                Note::Glyph(glyph) => tokens.push(format!("${glyph}")),
                Note::Comment(comment) => tokens.push(comment.0.clone()),
                Note::Variation(variation) => {
                    tokens.push("(".to_owned());
                    let start = Game::new(game.position().clone(), game.move_number());
                    add_tokens(variation, start, tokens);
                    tokens.push(")".to_owned());
                }
            }
        }
        was_interrupted = notes.iter().any(|note| !matches!(note, Note::Glyph(_)));
        game.play(ply.mv);
    }
}

impl Variation {
    /// The moves and all that is said of them, on one line. White space does not change it.
    pub fn outline(&self, start: &Game) -> String {
        let mut tokens = Vec::new();
        add_tokens(self, Game::new(start.position().clone(), 1), &mut tokens);
        let text = tokens.join(" ").replace(['{', '}'], " ");
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for PgnGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.header)?;
        let mut tokens = Vec::new();
        add_tokens(&self.main, self.start.clone(), &mut tokens);
        let trailer = self.trailer.iter().map(|comment| &comment.0);
        let (mut column, mut ends_line) = (0, false);
        for part in tokens.iter().chain([&self.result]).chain(trailer).flat_map(|it| parts(it)) {
            if column > 0 {
                let length = part.find('\n').unwrap_or(part.len());
                let fits = !ends_line && !part.starts_with('%') && column + 1 + length <= WIDTH;
                f.write_str(if fits { " " } else { "\n" })?;
                column = if fits { column + 1 } else { 0 };
            }
            f.write_str(part)?;
            column = part.rfind('\n').map_or(column + part.len(), |at| part.len() - at - 1);
            ends_line = part.starts_with([';', '%']);
        }
        writeln!(f)
    }
}
