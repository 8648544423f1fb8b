//! The HTML report: one self-contained page, written a game at a time.
//!
//! Everything that comes from the games travels as JSON, and the page's script only ever puts it
//! in text nodes.

use std::io::{self, Write};

use serde_json::{Value, json};
use shakmaty::Color;

use super::review::{SideLine, Verdict, accuracy};
use super::score::winning_chances;
use super::{square_names, words};
use crate::board::{Game, Move};
use crate::formats::pgn::{Comment, Sheet};

pub fn begin(out: &mut impl Write) -> io::Result<()> {
    out.write_all(
        include_str!("page/page.html")
            .replace("/* style */", include_str!("page/style.css"))
            .as_bytes(),
    )
}

pub fn end(out: &mut impl Write) -> io::Result<()> {
    write!(out, "<script>\n{}</script>\n</body>\n</html>\n", include_str!("page/script.js"))
}

/// A move, and the position that it leads to.
fn step(before: &Game, mv: Move) -> Value {
    json!({
        "label": before.move_label(),
        "san": before.position().san(mv),
        "path": mv.is_some().then(|| mv.uci(false)),
        "fen": before.after(&[mv]).fen(),
    })
}

fn line(start: &Game, line: &SideLine) -> Value {
    let games = start.along(line.moves.iter().copied());
    let steps = games.iter().zip(&line.moves).map(|(game, &mv)| step(game, mv));
    json!({ "score": line.score.to_string(), "steps": steps.collect::<Vec<_>>() })
}

/// Adds a game, before its own comments have been joined by ours.
pub fn add_game(
    out: &mut impl Write,
    sheet: &Sheet,
    games: &[Game],
    verdicts: &[Verdict],
) -> io::Result<()> {
    let moves = sheet.main.plies.iter().zip(games).zip(verdicts).map(|((ply, game), verdict)| {
        let mut step = step(game, ply.mv);
        step["comments"] = json!(ply.comments().collect::<Vec<_>>());
        step["score"] = json!(verdict.score.map(|score| score.to_string()));
        step["chances"] =
            json!(verdict.score.map(|score| (winning_chances(score.0) * 1000.0).round() / 1000.0));
        if let Some(fault) = &verdict.fault {
            step["fault"] = json!({
                "kind": fault.judgement,
                "reason": words::sentences("This", &fault.findings),
                "squares": square_names(fault.findings[0].squares()),
                "better": line(game, &fault.better),
                "worse": line(game, &fault.worse),
            });
        }
        step
    });
    let known = |name: &str| sheet.tag(name).filter(|value| value.contains(char::is_alphanumeric));
    let player = |side: Color| json!({ "name": known(super::side_name(side)), "accuracy": accuracy(games, verdicts, side) });
    let game = json!({
        "white": player(Color::White),
        "black": player(Color::Black),
        "about": [known("Event"), known("Site"), known("Date")],
        "result": sheet.result,
        "fen": sheet.start.fen(),
        "comments": sheet.main.comments.iter().map(Comment::text).collect::<Vec<_>>(),
        "moves": moves.collect::<Vec<_>>(),
    });
    // Without a `<`, no text can end the element or open a comment in it.
    writeln!(
        out,
        "<script type=\"application/json\" class=\"game\">{}</script>",
        game.to_string().replace('<', "\\u003c")
    )
}
