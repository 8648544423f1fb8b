//! A reviewed game as one line of JSON.

use serde::Serialize;
use serde_json::{Value, json};

use super::Origin;
use crate::formats::pgn::RawGame;
use crate::library::GameReview;

/// Whether a line is one that this file writes.
pub fn is_ours(line: &str) -> bool {
    let object = serde_json::from_str::<Value>(line).unwrap_or_default();
    ["game", "file", "line"].iter().all(|field| object.get(field).is_some())
}

#[derive(Serialize)]
struct Entry<'a> {
    game: usize,
    file: &'a str,
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    member: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    #[serde(flatten)]
    review: Option<&'a GameReview>,
}

/// A game with its place, or why it could not be read.
pub fn line(
    game: usize,
    origin: Origin,
    raw: &RawGame,
    review: Result<&GameReview, &str>,
) -> String {
    let (file, member) = (&origin.file.to_string_lossy(), origin.member.strip_suffix(": "));
    let entry =
        Entry { game, file, line: raw.line, member, error: review.err(), review: review.ok() };
    format!("{}\n", json!(entry))
}
