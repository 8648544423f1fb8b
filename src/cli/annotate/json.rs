//! A reviewed game as one line of JSON.

use serde_json::{Value, json};
use shakmaty::Color;

use super::Origin;
use crate::analysis::finding::Remark;
use crate::cli::view;
use crate::formats::pgn::{PgnGame, RawGame, symbol_of};
use crate::review::{Review, Turn};

/// Whether a line is one that this file writes.
pub fn is_ours(line: &str) -> bool {
    let object = serde_json::from_str::<Value>(line).unwrap_or_default();
    ["game", "file", "line"].iter().all(|field| object.get(field).is_some())
}

pub fn place(number: usize, Origin { file, member }: Origin, raw: &RawGame) -> Value {
    let mut place = json!({ "game": number, "file": file.to_string_lossy(), "line": raw.line });
    if let Some(member) = member.strip_suffix(": ") {
        place["member"] = json!(member);
    }
    place
}

pub fn unread(mut place: Value, cause: &str) -> String {
    place["error"] = json!(cause);
    format!("{place}\n")
}

fn turn(turn: &Turn) -> Value {
    let (game, mark) = (&turn.game, turn.mark());
    let findings = mark.iter().flat_map(|mark| &mark.findings).map(Remark::from);
    let better = mark.and_then(|mark| mark.better.as_ref());
    json!({
        "number": game.move_number(),
        "side": turn.side().to_string(),
        "san": game.position().san(turn.mv),
        "uci": turn.mv.uci(false),
        "phase": turn.phase,
        "clock": turn.clock.map(|left| left.as_secs_f64()),
        "score": turn.verdict.as_ref().map(|verdict| verdict.score),
        "mark": mark.map(|mark| symbol_of(mark.judgement.glyph())),
        "text": mark.map(|mark| &mark.reason),
        "findings": findings.collect::<Vec<_>>(),
        "better": better.map(|line| view::line_json(game, line.score.for_side(turn.side()), &line.moves)),
    })
}

pub fn game(mut object: Value, pgn_game: &PgnGame, review: &Review) -> String {
    for tag in ["White", "Black", "Date", "ECO", "Opening"] {
        object[tag.to_lowercase()] = json!(pgn_game.known(tag));
    }
    for side in Color::ALL {
        let accuracy = review.accuracy(side).map(|percent| (10.0 * percent).round() / 10.0);
        object["accuracy"][side.to_string()] = json!(accuracy);
    }
    object["result"] = json!(pgn_game.result);
    object["warnings"] = json!(pgn_game.warnings);
    object["fen"] = json!(pgn_game.start.fen());
    object["player"] = json!(review.own_side().map(|side| side.to_string()));
    object["partial"] = json!(review.is_partial());
    object["moves"] = review.turns.iter().map(turn).collect();
    format!("{object}\n")
}
