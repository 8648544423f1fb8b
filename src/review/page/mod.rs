//! The HTML report: one self-contained page, written a game at a time.
//!
//! Everything that comes from the games travels as JSON, and the page's script only ever puts it
//! in text nodes.

mod data;

use serde_json::{Value, json};

use super::Review;
use super::summary::Summary;
use crate::board::Move;
use crate::formats::pgn::PgnGame;

/// The parts that the live board has too.
pub const STYLE: &str = include_str!("style.css");
pub const BOARD_SCRIPTS: [&str; 3] =
    [include_str!("dom.js"), include_str!("board.js"), include_str!("hand.js")];

const SCRIPTS: [&str; 10] = [
    include_str!("tree.js"),
    include_str!("position.js"),
    include_str!("note.js"),
    include_str!("graph.js"),
    include_str!("moves.js"),
    include_str!("typing.js"),
    include_str!("practice.js"),
    include_str!("summary.js"),
    include_str!("address.js"),
    include_str!("main.js"),
];

/// A line near the top of every report.
pub const TITLE: &str = "<title>Plumbline game report</title>";

/// A page with its style and the drawings of the pieces.
pub fn assemble(page: &str, style: &str) -> String {
    page.replace("/* style */", style).replace("<!-- pieces -->\n", include_str!("pieces.svg"))
}

pub fn beginning() -> String {
    assemble(include_str!("page.html"), &[include_str!("layout.css"), STYLE].concat())
}

fn element(class: &str, data: &Value) -> String {
    // Without a `<`, no text can end the element or open a comment in it.
    let text = data.to_string().replace('<', "\\u003c");
    format!("<script type=\"application/json\" class=\"{class}\">{text}</script>\n")
}

/// A game, before its own comments have been joined by ours.
pub fn game(pgn_game: &PgnGame, review: &Review, answers: &[Vec<Move>]) -> String {
    element("game", &data::game(pgn_game, review, answers))
}

/// Keeps the place of a game that could not be read.
pub fn unread(cause: &str) -> String {
    element("game", &json!({ "error": cause }))
}

pub fn end(summary: &Summary, is_partial: bool) -> String {
    let (tables, plan, left_out) = (summary.tables(), summary.plan(), &summary.left_out);
    let summary =
        json!({ "partial": is_partial, "tables": tables, "plan": plan, "left_out": left_out });
    let scripts = [&BOARD_SCRIPTS[..], &SCRIPTS].concat().join("\n");
    format!("{}<script>\n{scripts}</script>\n</body>\n</html>\n", element("summary", &summary))
}
