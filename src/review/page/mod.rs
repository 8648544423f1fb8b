//! The HTML report: one self-contained page, written a game at a time.
//!
//! Everything that comes from the games travels as JSON, and the page's script only ever puts it
//! in text nodes.

mod data;

use std::io::{self, Write};

use serde_json::{Value, json};

use super::Review;
use super::summary::Summary;
use crate::board::Move;
use crate::formats::pgn::Sheet;

const SCRIPTS: [&str; 10] = [
    include_str!("dom.js"),
    include_str!("tree.js"),
    include_str!("board.js"),
    include_str!("note.js"),
    include_str!("graph.js"),
    include_str!("moves.js"),
    include_str!("retry.js"),
    include_str!("summary.js"),
    include_str!("address.js"),
    include_str!("main.js"),
];

pub fn begin(out: &mut impl Write) -> io::Result<()> {
    let style = [include_str!("layout.css"), include_str!("style.css")].concat();
    out.write_all(include_str!("page.html").replace("/* style */", &style).as_bytes())
}

fn add(out: &mut impl Write, class: &str, data: &Value) -> io::Result<()> {
    // Without a `<`, no text can end the element or open a comment in it.
    let text = data.to_string().replace('<', "\\u003c");
    writeln!(out, "<script type=\"application/json\" class=\"{class}\">{text}</script>")
}

/// Adds a game, before its own comments have been joined by ours.
pub fn add_game(
    out: &mut impl Write,
    sheet: &Sheet,
    review: &Review,
    answers: &[Vec<Move>],
) -> io::Result<()> {
    add(out, "game", &data::game(sheet, review, answers))
}

/// Keeps the place of a game that could not be read.
pub fn add_unread(out: &mut impl Write, cause: &str) -> io::Result<()> {
    add(out, "game", &json!({ "error": cause }))
}

pub fn end(out: &mut impl Write, summary: &Summary, is_partial: bool) -> io::Result<()> {
    add(out, "summary", &json!({ "partial": is_partial, "tables": summary.tables() }))?;
    write!(out, "<script>\n{}</script>\n</body>\n</html>\n", SCRIPTS.join("\n"))
}
