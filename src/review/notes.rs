//! A review as PGN's scores, glyphs, comments and variations.

use super::authorship::{self, Signature};
use super::verdict::SideLine;
use super::{Mark, Review, Turn};
use crate::analysis::finding::Part;
use crate::analysis::score::WhiteScore;
use crate::formats::pgn::{Comment, Note, PgnGame, Ply, Variation};

/// Adds the verdicts beside whatever is there. Someone else's score or glyph stays in place of ours.
pub fn add(pgn_game: &mut PgnGame, review: &Review) {
    let mut scored = Vec::new();
    for (index, (ply, turn)) in pgn_game.main.plies.iter_mut().zip(&review.turns).enumerate() {
        let Some(verdict) = &turn.verdict else { continue };
        let is_scored = !ply.comments().any(|comment| comment.contains("[%eval"))
            && verdict.score.0.moves_to_mate() != Some(0);
        if is_scored {
            let glyphs = ply.notes.iter().take_while(|note| matches!(note, Note::Glyph(_))).count();
            ply.notes.insert(glyphs, eval(verdict.score));
            scored.push(index);
        }
        if let Some(mark) = &verdict.mark {
            add_mark(ply, turn, mark, is_scored);
        }
    }
    pgn_game.complete_tags();
    authorship::claim_scores(pgn_game, &scored);
}

fn eval(score: WhiteScore) -> Note {
    Note::Comment(Comment::new(&format!("[%eval {}]", score.for_pgn())))
}

fn add_mark(ply: &mut Ply, turn: &Turn, mark: &Mark, is_scored: bool) {
    let is_judged = ply.notes.iter().any(|note| matches!(note, Note::Glyph(1..=6)));
    let glyph = (!is_judged).then(|| mark.judgement.glyph());
    let is_new = |better: &&SideLine| {
        let is_same = |line: &Variation| line.plies.iter().map(|ply| &ply.mv).eq(&better.moves);
        !ply.variations().any(is_same)
    };
    let line = mark.better.as_ref().filter(is_new).map(|SideLine { score, moves }| {
        let mut line = Variation::of(moves);
        // Our score beside another engine's would only mislead.
        if is_scored && score.0.plies_to_mate().is_none() {
            line.plies[0].notes.push(eval(*score));
        }
        line
    });
    let names_better = mark.findings.iter().any(|finding| finding.part == Part::Missed);
    let reason = match mark.better.as_ref().filter(|_| !names_better) {
        Some(line) => {
            format!("{} {} was better.", mark.reason, turn.game.numbered_line(&line.moves[..1]))
        }
        None => mark.reason.clone(),
    };
    let signature = Signature::of(&turn.game, &reason, glyph, line.as_ref());
    let comment = Note::Comment(Comment::new(&format!("{reason} {signature}")));
    let before_lines = ply.notes.iter().take_while(|note| !matches!(note, Note::Variation(_)));
    ply.notes.insert(before_lines.count(), comment);
    ply.notes.splice(..0, glyph.map(Note::Glyph));
    ply.notes.extend(line.map(Note::Variation));
}
