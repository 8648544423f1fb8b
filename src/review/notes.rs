//! A review as PGN's scores, glyphs, comments and variations.

use super::verdict::SideLine;
use super::{Review, Turn};
use crate::analysis::finding::Part;
use crate::analysis::score::WhiteScore;
use crate::formats::pgn::{Comment, Note, Ply, Sheet, Variation};

pub fn add(sheet: &mut Sheet, review: &Review) {
    sheet.main.plies.iter_mut().zip(&review.turns).for_each(|(ply, turn)| annotate(ply, turn));
}

fn eval(score: WhiteScore) -> Note {
    Note::Comment(Comment::new(&format!("[%eval {}]", score.for_pgn())))
}

/// Adds a verdict to a move, beside whatever is there. What is there already is not said again.
fn annotate(ply: &mut Ply, turn: &Turn) {
    let Some(verdict) = &turn.verdict else { return };
    let has_eval = ply.comments().any(|comment| comment.contains("[%eval"));
    if !has_eval && verdict.score.0.moves_to_mate() != Some(0) {
        let glyphs = ply.notes.iter().take_while(|note| matches!(note, Note::Glyph(_))).count();
        ply.notes.insert(glyphs, eval(verdict.score));
    }
    let Some(mark) = &verdict.mark else { return };
    if !ply.notes.iter().any(|note| matches!(note, Note::Glyph(1..=6))) {
        ply.notes.insert(0, Note::Glyph(mark.judgement.glyph()));
    } else if has_eval && (mark.better.is_none() || ply.variations().next().is_some()) {
        // An engine has judged this move before, and a second opinion would only pile up.
        return;
    }
    let names_better = mark.findings.iter().any(|finding| finding.part == Part::Missed);
    let comment = match mark.better.as_ref().filter(|_| !names_better) {
        Some(line) => {
            format!("{} {} was better.", mark.reason, turn.game.numbered_line(&line.moves[..1]))
        }
        None => mark.reason.clone(),
    };
    let before_lines = ply.notes.iter().take_while(|note| !matches!(note, Note::Variation(_)));
    ply.notes.insert(before_lines.count(), Note::Comment(Comment::new(&comment)));
    let Some(SideLine { score, moves }) = &mark.better else { return };
    if !ply.variations().any(|line| line.plies.iter().map(|ply| ply.mv).eq(moves.iter().copied())) {
        let mut line = Variation::of(moves);
        // Our score beside another engine's would only mislead.
        if !has_eval && score.0.plies_to_mate().is_none() {
            line.plies[0].notes.push(eval(*score));
        }
        ply.notes.push(Note::Variation(line));
    }
}
