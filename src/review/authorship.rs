//! Which notes of a game are ours, so that a later review can replace them and no others.
//!
//! A tag lists the plies whose score is ours. Each reason ends in a command that names the glyph
//! that came with it, and holds checksums of its words and of its variation. So whatever a person
//! has since changed counts as theirs, and stays.

use std::fmt;

use crate::board::Game;
use crate::formats::pgn::{Comment, Note, PgnGame, Ply, Variation};

const SCORES_TAG: &str = "PlumblineScores";
const COMMAND: &str = "plumbline";

fn checksum(text: &str) -> u32 {
    crc32fast::hash(text.split_whitespace().collect::<Vec<_>>().join(" ").as_bytes()) >> 8
}

/// Zero stands for a glyph or a variation that is not ours.
#[derive(Clone, Copy)]
pub struct Signature {
    reason: u32,
    glyph: u32,
    line: u32,
}

impl Signature {
    /// `game` is the one before the move.
    pub fn of(game: &Game, reason: &str, glyph: Option<u8>, line: Option<&Variation>) -> Signature {
        let line = line.map_or(0, |line| checksum(&line.outline(game)));
        Signature { reason: checksum(reason), glyph: glyph.map_or(0, u32::from), line }
    }

    fn parse(operands: &str) -> Option<Signature> {
        let mut fields =
            operands.split(',').map(|field| u32::from_str_radix(field.trim(), 16).ok());
        Some(Signature { reason: fields.next()??, glyph: fields.next()??, line: fields.next()?? })
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[%{COMMAND} {:x},{:x},{:x}]", self.reason, self.glyph, self.line)
    }
}

/// Notes that the scores of some plies, given by rising index, are ours.
pub fn claim_scores(pgn_game: &mut PgnGame, plies: &[usize]) {
    let runs = plies.chunk_by(|earlier, later| earlier + 1 == *later);
    let ranges = Vec::from_iter(runs.map(|run| format!("{}-{}", run[0] + 1, run[0] + run.len())));
    if !ranges.is_empty() {
        pgn_game.header.set(SCORES_TAG, &ranges.join(","));
    }
}

fn is_claimed(ranges: &str, index: usize) -> bool {
    let bounds = |(first, last): (&str, &str)| Some(first.parse().ok()?..=last.parse().ok()?);
    let mut ranges = ranges.split(',').filter_map(|range| bounds(range.split_once('-')?));
    ranges.any(|range: std::ops::RangeInclusive<usize>| range.contains(&(index + 1)))
}

/// Lets `edit` cut from the comments of a move, and drops those that it empties.
fn edit_comments(ply: &mut Ply, mut edit: impl FnMut(&mut Comment)) {
    ply.notes.retain_mut(|note| match note {
        Note::Comment(comment) if !comment.text().is_empty() => {
            edit(comment);
            !comment.text().is_empty()
        }
        _ => true,
    });
}

/// Removes every `[%eval]` of a move, whoever wrote it.
pub fn remove_scores(ply: &mut Ply) {
    edit_comments(ply, |comment| {
        while let Some((place, _)) = comment.command("eval") {
            comment.cut(place);
        }
    });
}

/// Removes the scores and the glyphs from `!` to `?!` in the main line, whoever wrote them.
pub fn remove_all_marks(pgn_game: &mut PgnGame) {
    for ply in &mut pgn_game.main.plies {
        remove_scores(ply);
        ply.notes.retain(|note| !matches!(note, Note::Glyph(1..=6)));
    }
}

/// Removes a signed reason with its glyph and its variation, as far as they are unchanged.
fn remove_signed(ply: &mut Ply, game: &Game) -> bool {
    let mut found = None;
    edit_comments(ply, |comment| {
        let Some((place, operands)) = comment.command(COMMAND) else { return };
        let Some(signature) = Signature::parse(operands) else { return };
        // Other programs join a move's comments into one, so the reason may start anywhere.
        let before = &comment.text()[..place.start];
        let mut starts = before.match_indices("This").map(|(start, _)| start);
        let start = starts.find(|&start| checksum(&before[start..]) == signature.reason);
        comment.cut(start.unwrap_or(place.start)..place.end);
        found = Some(signature);
    });
    let Some(signature) = found else { return false };
    ply.notes.retain(|note| match note {
        Note::Glyph(glyph @ 1..=6) => u32::from(*glyph) != signature.glyph,
        Note::Variation(line) => checksum(&line.outline(game)) != signature.line,
        _ => true,
    });
    true
}

fn is_bare_score(note: &Note) -> bool {
    let Note::Comment(comment) = note else { return false };
    comment.command("eval").is_some_and(|(place, _)| place.len() == comment.text().len())
}

/// Removes a mark that has no signature, as in the games that the first release annotated, if it
/// has just the shape of one of ours: a glyph, a score, a reason, and the line that the reason names.
fn remove_unsigned(ply: &mut Ply, game: &Game) -> bool {
    let Some(&Note::Glyph(glyph @ 1..=6)) = ply.notes.first() else { return false };
    let reason = ply.notes.iter().enumerate().rev().find_map(|(at, note)| match note {
        Note::Comment(it) if it.text().starts_with("This ") => {
            Some((at, it.text().replace('\n', " ")))
        }
        _ => None,
    });
    let Some((at, reason)) = reason.filter(|_| ply.notes.iter().any(is_bare_score)) else {
        return false;
    };
    let is_our_line = |line: &Variation| {
        let Some((first, rest)) = line.plies.split_first() else { return false };
        let is_better = format!("{} was better.", game.numbered_line(&[first.mv]));
        let is_named = match &first.notes[..] {
            [score] => is_bare_score(score) && reason.contains(&game.position().san(first.mv)),
            [] => reason.ends_with(&is_better) || reason.contains("misses mate in "),
            _ => false,
        };
        is_named && line.comments.is_empty() && rest.iter().all(|ply| ply.notes.is_empty())
    };
    let line = ply
        .notes
        .iter()
        .rposition(|note| matches!(note, Note::Variation(line) if is_our_line(line)));
    let ours = match (glyph, line) {
        (1, _) if reason.starts_with("This is the only move") => vec![at, 0],
        (3, _) if reason.starts_with("This sacrifices the ") => vec![at, 0],
        (2 | 4 | 6, Some(line)) if line > at => vec![line, at, 0],
        _ => return false,
    };
    ours.into_iter().for_each(|at| drop(ply.notes.remove(at)));
    true
}

/// Removes the notes of an earlier review, and says whether there were any.
pub fn remove_ours(pgn_game: &mut PgnGame) -> bool {
    let (games, claimed) = (pgn_game.games(), pgn_game.header.remove(SCORES_TAG));
    let mut remove_each = |remove: fn(&mut Ply, &Game) -> bool| {
        let plies = pgn_game.main.plies.iter_mut().zip(&games);
        plies.fold(false, |found, (ply, game)| remove(ply, game) | found)
    };
    let is_signed = remove_each(remove_signed) || claimed.is_some();
    // Scores alone look like any other program's, so only a mark shows that they are ours.
    let is_unsigned = !is_signed && remove_each(remove_unsigned);
    for (index, ply) in pgn_game.main.plies.iter_mut().enumerate() {
        if is_unsigned {
            ply.notes.retain(|note| !is_bare_score(note));
        } else if claimed.as_ref().is_some_and(|ranges| is_claimed(ranges, index)) {
            remove_scores(ply);
        }
    }
    is_signed || is_unsigned
}
