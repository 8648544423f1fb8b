//! Judging the moves of a game.

use serde::Serialize;
use shakmaty::Color;

use super::comparison::Comparison;
use super::score::{WhiteScore, winning_chances};
use crate::board::{Game, Move};
use crate::engine::{Engine, Limits};
use crate::formats::pgn::{Comment, Note, Ply, Variation};
use crate::search::{Line, Score};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

/// The winning chances that a move must lose to earn each judgement.
const THRESHOLDS: [(f64, Judgement); 3] =
    [(0.25, Judgement::Blunder), (0.15, Judgement::Mistake), (0.08, Judgement::Inaccuracy)];

impl Judgement {
    fn of(loss: f64) -> Option<Judgement> {
        THRESHOLDS.into_iter().find(|&(least, _)| loss >= least).map(|(_, judgement)| judgement)
    }

    /// PGN's number for `?!`, `?` or `??`.
    fn glyph(self) -> u8 {
        match self {
            Judgement::Inaccuracy => 6,
            Judgement::Mistake => 2,
            Judgement::Blunder => 4,
        }
    }
}

/// What the search made of one move.
#[derive(Default)]
pub struct Verdict {
    /// The score after the move, unless the review was cut short.
    pub score: Option<WhiteScore>,
    /// The winning chances that the move gave up, from 0 to 1.
    pub loss: Option<f64>,
    pub fault: Option<(Judgement, Comparison)>,
}

/// Searches some moves side by side, at the same depth. Their lines come back best first.
pub fn weigh(
    engine: &mut Engine,
    game: &Game,
    moves: [Move; 2],
    limits: &Limits,
    interrupted: &dyn Fn() -> bool,
) -> Vec<Line> {
    let limits = Limits { search_moves: moves.to_vec(), lines: Some(2), ..limits.doubled() };
    engine.search(game, &limits, interrupted, |_| {}).lines
}

fn loss(best: Score, played: Score) -> f64 {
    (winning_chances(best) - winning_chances(played)).max(0.0)
}

/// Judges each move of a game. It goes backwards, so that the hash table already knows where
/// each position leads.
pub fn review(
    engine: &mut Engine,
    games: &[Game],
    plies: &[Ply],
    limits: &Limits,
    interrupted: &dyn Fn() -> bool,
    mut on_move: impl FnMut(),
) -> Vec<Verdict> {
    let mut verdicts: Vec<Verdict> = plies.iter().map(|_| Verdict::default()).collect();
    let Some(last) = games.last().filter(|_| !plies.is_empty()) else { return verdicts };
    engine.reset();
    let mut next = engine.search(last, limits, interrupted, |_| {}).best().score;
    for (index, (game, ply)) in games.iter().zip(plies).enumerate().rev() {
        let best = engine.search(game, limits, interrupted, |_| {}).best().clone();
        let after = &games[index + 1];
        let is_drawn = after.ending().is_some()
            && !after.position().is_checkmate()
            && index + 1 == plies.len();
        let played = if is_drawn { Score::DRAW } else { -next };
        let mut verdict = Verdict {
            score: Some(WhiteScore::new(played, game.position().turn())),
            ..Verdict::default()
        };
        next = best.score;
        if ply.mv.is_some() {
            verdict.loss =
                Some(if best.moves[0] == ply.mv { 0.0 } else { loss(best.score, played) });
        }
        // Two separate searches differ by chance too, so a suspect move gets a fair second trial.
        if verdict.loss.and_then(|loss| Judgement::of(loss * 1.3)).is_some() {
            let lines = weigh(engine, game, [best.moves[0], ply.mv], limits, interrupted);
            let is_worse = lines[1].moves[0] == ply.mv;
            let lost = if is_worse { loss(lines[0].score, lines[1].score) } else { 0.0 };
            let compare = || Comparison::new(game, &lines[0], &lines[1], engine.weights());
            (verdict.loss, verdict.fault) =
                (Some(lost), Judgement::of(lost).map(|judgement| (judgement, compare())));
            next = lines[0].score;
        }
        if interrupted() {
            break;
        }
        verdicts[index] = verdict;
        on_move();
    }
    verdicts
}

/// A side's accuracy in percent: the mean of marks that fall from 100, for a move that loses
/// nothing, to 0 for one that loses a third of the point.
pub fn accuracy(games: &[Game], verdicts: &[Verdict], side: Color) -> Option<f64> {
    let own = games.iter().zip(verdicts).filter(|(game, _)| game.position().turn() == side);
    let marks: Vec<f64> = own
        .filter_map(|(_, verdict)| verdict.loss)
        .map(|loss| 100.0 * (1.0 - 3.0 * loss).max(0.0).powi(2))
        .collect();
    (!marks.is_empty()).then(|| marks.iter().sum::<f64>() / marks.len() as f64)
}

/// Adds a verdict to a move, beside whatever is there. What is there already is not said again.
pub fn annotate(ply: &mut Ply, verdict: &Verdict) {
    let eval =
        |score: WhiteScore| Note::Comment(Comment::new(&format!("[%eval {}]", score.for_pgn())));
    let has_eval = ply.comments().any(|comment| comment.contains("[%eval"));
    if let Some(score) =
        verdict.score.filter(|score| !has_eval && score.0.moves_to_mate() != Some(0))
    {
        let glyphs = ply.notes.iter().take_while(|note| matches!(note, Note::Glyph(_))).count();
        ply.notes.insert(glyphs, eval(score));
    }
    let Some((judgement, comparison)) = &verdict.fault else { return };
    if !ply.notes.iter().any(|note| matches!(note, Note::Glyph(1..=6))) {
        ply.notes.insert(0, Note::Glyph(judgement.glyph()));
    } else if has_eval && ply.variations().next().is_some() {
        // An engine has judged this move before, and a second opinion would only pile up.
        return;
    }
    let before_lines = ply.notes.iter().take_while(|note| !matches!(note, Note::Variation(_)));
    ply.notes.insert(before_lines.count(), Note::Comment(Comment::new(&comparison.comment())));
    let moves = &comparison.better.moves;
    if !ply.variations().any(|line| line.plies.iter().map(|ply| ply.mv).eq(moves.iter().copied())) {
        let mut line = Variation {
            comments: Vec::new(),
            plies: moves.iter().map(|&mv| Ply::new(mv)).collect(),
        };
        let score = comparison.white_score(&comparison.better);
        if score.0.plies_to_mate().is_none() {
            line.plies[0].notes.push(eval(score));
        }
        ply.notes.push(Note::Variation(line));
    }
}
