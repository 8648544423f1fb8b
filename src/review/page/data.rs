//! A game as the page's script reads it. The script plays the moves, so only the first position is given.

use serde_json::{Value, json};
use shakmaty::Color;

use crate::analysis::finding::Part;
use crate::analysis::score::winning_chances;
use crate::analysis::{side_name, square_names};
use crate::board::{Move, Position};
use crate::formats::pgn::{self, Comment, Note, PgnGame, Ply, Variation};
use crate::review::{Mark, Review};

/// Castling is written as the king taking its rook.
fn step(position: &Position, mv: Move) -> Value {
    json!({ "san": position.san(mv), "uci": mv.uci(true) })
}

/// A move with all that the user's file says of it.
fn ply(position: &Position, ply: &Ply) -> Value {
    let mut step = step(position, ply.mv);
    let glyphs = ply.notes.iter().filter_map(|note| match note {
        Note::Glyph(glyph) => Some(json!(pgn::symbol_of(*glyph))),
        _ => None,
    });
    let variations = ply.variations().map(|variation| line(position, variation));
    let comments = ply.comments().map(Value::from);
    for (key, items) in [
        ("glyphs", Vec::from_iter(glyphs)),
        ("comments", comments.collect()),
        ("variations", variations.collect()),
    ] {
        if !items.is_empty() {
            step[key] = items.into();
        }
    }
    step
}

fn line(start: &Position, variation: &Variation) -> Value {
    let moves = variation.plies.iter().scan(start.clone(), |position, each| {
        let step = ply(position, each);
        *position = if each.mv.is_some() { position.play(each.mv) } else { position.pass() };
        Some(step)
    });
    let comments: Vec<&str> = variation.comments.iter().map(Comment::text).collect();
    json!({ "comments": comments, "moves": moves.collect::<Vec<_>>() })
}

fn mark(position: &Position, mark: &Mark, answers: &[Move]) -> Value {
    let mut sequel = line(position, &Variation::of(&mark.sequel));
    let mut better = mark.better.as_ref().map(|better| {
        let mut object = line(position, &Variation::of(&better.moves));
        object["score"] = json!(better.score.to_string());
        object
    });
    for finding in &mark.findings {
        let (line, quoted) = match (finding.part, &mut better) {
            (Part::Missed, Some(better)) => (better, finding.line.moves.len()),
            (Part::Allowed | Part::Played, _) => {
                (&mut sequel, finding.part.first_ply() + finding.line.moves.len())
            }
            _ => continue,
        };
        if let Some(step) = line["moves"].get_mut(quoted.saturating_sub(1)) {
            step["squares"] = json!(square_names(finding.squares()));
        }
    }
    let (kind, glyph) = (mark.judgement, pgn::symbol_of(mark.judgement.glyph()));
    let mut object = json!({ "kind": kind, "glyph": glyph, "topic": mark.findings[0].topic(), "reason": mark.reason, "sequel": sequel, "better": better });
    if !answers.is_empty() {
        let legal = position
            .legal_moves()
            .into_iter()
            .map(|mv| format!("{} {}", mv.uci(true), position.san(mv)));
        object["legal"] = json!(legal.collect::<Vec<_>>().join(","));
        object["answers"] = answers.iter().map(|mv| mv.uci(true)).collect();
    }
    object
}

pub fn game(pgn_game: &PgnGame, review: &Review, answers: &[Vec<Move>]) -> Value {
    let mut game = line(pgn_game.start.position(), &pgn_game.main);
    for (index, turn) in review.turns.iter().enumerate() {
        let Some(verdict) = &turn.verdict else { continue };
        let step = &mut game["moves"][index];
        step["score"] = json!(verdict.score.to_string());
        step["chances"] = json!((winning_chances(verdict.score.0) * 1000.0).round() / 1000.0);
        if let Some(it) = &verdict.mark {
            step["mark"] = mark(turn.game.position(), it, &answers[index]);
        }
    }
    for side in Color::ALL {
        let name = pgn_game.known(side_name(side));
        game[side.to_string()] = json!({ "name": name, "accuracy": review.accuracy(side) });
    }
    for tag in ["Event", "Site", "Date", "ECO", "Opening"] {
        game[tag.to_lowercase()] = json!(pgn_game.known(tag));
    }
    game["result"] = json!(pgn_game.result);
    game["fen"] = json!(pgn_game.start.fen());
    game["closing"] = pgn_game.trailer.iter().map(Comment::text).collect();
    game["player"] = json!(review.own_side().map(|side| side.to_string()));
    game["partial"] = json!(review.is_partial());
    game
}
