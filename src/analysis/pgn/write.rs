//! Writes a game as PGN.

use std::fmt;

use shakmaty::Color;

use super::{Sheet, Variation};
use crate::board::Game;

const WIDTH: usize = 80;

/// A comment is one token, so that its text stays as it was.
fn comment(text: &str) -> String {
    format!("{{ {text} }}")
}

fn add_tokens(line: &Variation, mut game: Game, tokens: &mut Vec<String>) {
    tokens.extend(line.comments.iter().map(|text| comment(text)));
    let mut was_interrupted = true;
    for ply in &line.plies {
        let san = game.position().san(ply.mv);
        let is_numbered = was_interrupted || game.position().turn() == Color::White;
        let mut token = if is_numbered { format!("{} {san}", game.move_label()) } else { san };
        let mut glyphs = ply.glyphs.iter().peekable();
        if let Some(&quality) = glyphs.next_if(|glyph| ply.mv.is_some() && (1..=6).contains(*glyph))
        {
            token += ["!", "?", "!!", "??", "!?", "?!"][usize::from(quality) - 1];
        }
        tokens.push(token);
        tokens.extend(glyphs.map(|glyph| format!("${glyph}")));
        tokens.extend(ply.comments.iter().map(|text| comment(text)));
        for variation in &ply.variations {
            tokens.push("(".to_owned());
            add_tokens(variation, game.clone(), tokens);
            tokens.push(")".to_owned());
        }
        was_interrupted = !ply.comments.is_empty() || !ply.variations.is_empty();
        game.play(ply.mv);
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.header.is_empty() {
            writeln!(f, "{}\n", self.header.join("\n"))?;
        }
        let mut tokens = Vec::new();
        add_tokens(&self.main, self.start.clone(), &mut tokens);
        let mut column = 0;
        for token in tokens.iter().chain([&self.result]) {
            if column > 0 {
                let fits = column + 1 + token.len() <= WIDTH;
                f.write_str(if fits { " " } else { "\n" })?;
                column = if fits { column + 1 } else { 0 };
            }
            f.write_str(token)?;
            column += token.len();
        }
        writeln!(f)
    }
}
