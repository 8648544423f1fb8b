//! Writes a game as PGN.

use std::fmt;

use shakmaty::Color;

use super::{Note, Sheet, Variation};
use crate::board::Game;

const WIDTH: usize = 80;

/// A comment is one token, so that its text stays as it was.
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

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.header.is_empty() {
            writeln!(f, "{}\n", self.header)?;
        }
        let mut tokens = Vec::new();
        add_tokens(&self.main, self.start.clone(), &mut tokens);
        let trailer = self.trailer.iter().map(|comment| &comment.0);
        let (mut column, mut ends_line) = (0, false);
        for token in tokens.iter().chain([&self.result]).chain(trailer) {
            if column > 0 {
                let fits =
                    !ends_line && !token.starts_with('%') && column + 1 + token.len() <= WIDTH;
                f.write_str(if fits { " " } else { "\n" })?;
                column = if fits { column + 1 } else { 0 };
            }
            f.write_str(token)?;
            (column, ends_line) = (column + token.len(), token.starts_with([';', '%']));
        }
        writeln!(f)
    }
}
