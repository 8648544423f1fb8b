//! The board in a terminal.

use console::style;
use shakmaty::{File, Rank, Square};

use crate::analysis::side_name;
use crate::board::{Ending, Game};

/// The board and whose turn it is: in colour on a terminal, and in letters elsewhere.
pub fn board(game: &Game) -> String {
    let position = game.position();
    let turn = side_name(position.turn());
    let state = match game.ending() {
        None => format!("{turn} to move"),
        Some(Ending::Checkmate) => format!("{turn} is checkmated"),
        Some(Ending::Stalemate) => format!("{turn} is stalemated"),
        Some(Ending::Repetition) => format!("{turn} to move; drawn by repetition"),
        Some(Ending::FiftyMoves) => format!("{turn} to move; drawn by the fifty-move rule"),
        Some(Ending::InsufficientMaterial) => format!("{turn} to move; neither side can mate"),
    };
    let diagram =
        if console::colors_enabled() { coloured_diagram(game) } else { position.diagram() };
    format!("{diagram}\n\n{state}. {}\n", game.fen())
}

fn coloured_diagram(game: &Game) -> String {
    let mut text = String::new();
    for rank in Rank::ALL.into_iter().rev() {
        text.extend([rank.char(), ' ']);
        for square in File::ALL.map(|file| Square::from_coords(file, rank)) {
            let piece = game.position().piece_at(square);
            let letter = style(format!(" {} ", piece.map_or(' ', |piece| piece.role.upper_char())));
            let ink = if piece.is_some_and(|piece| piece.color.is_white()) { 231 } else { 16 };
            text += &letter
                .bold()
                .color256(ink)
                .on_color256(if square.is_light() { 108 } else { 65 })
                .to_string();
        }
        text.push('\n');
    }
    text + "   a  b  c  d  e  f  g  h"
}

/// Text in lines of at most 80 columns, each of which starts with `indent`.
pub fn wrapped(text: &str, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < 80) {
            Some(line) => line.extend([" ", word]),
            None => lines.push([indent, word].concat()),
        }
    }
    lines.join("\n")
}
