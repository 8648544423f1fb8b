//! Boards and lines, for a terminal and as JSON.

use console::style;
use serde_json::{Value, json};
use shakmaty::{File, Rank, Square};

use crate::analysis::score::WhiteScore;
use crate::analysis::side_name;
use crate::board::{Ending, Game, Move};
use crate::engine::Report;
use crate::search::Score;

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

pub fn line_json(game: &Game, score: Score, moves: &[Move]) -> Value {
    let san = (0..moves.len()).map(|ply| game.after(&moves[..ply]).position().san(moves[ply]));
    json!({
        "score": WhiteScore::new(score, game.position().turn()),
        "san": san.collect::<Vec<_>>(),
        "uci": moves.iter().map(|mv| mv.uci(false)).collect::<Vec<_>>(),
    })
}

pub fn report_json(game: &Game, report: &Report) -> Value {
    let lines = report.lines.iter().map(|line| line_json(game, line.score, &line.moves));
    json!({
        "fen": game.fen(),
        "depth": report.best().depth,
        "nodes": report.nodes,
        "time_ms": report.elapsed.as_millis() as u64,
        "bestmove": report.best().moves.first().map(|mv| mv.uci(false)),
        "lines": lines.collect::<Vec<_>>(),
    })
}
