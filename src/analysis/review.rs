//! Judging the moves of a game.

use serde::Serialize;
use shakmaty::Color;

use super::comparison::{Branch, Comparison};
use super::examiner::Examiner;
use super::finding::Finding;
use super::quote::Quote;
use super::score::{WhiteScore, winning_chances};
use super::words;
use crate::board::{Game, Move};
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

/// A loss of this many pawns is named even where it leaves the winning chances as they were.
const GIVEAWAY: i32 = 5;
/// The most plies that a line carries back from later in the game.
const LONGEST_LINE: usize = 64;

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

/// A line to show beside the game.
pub struct SideLine {
    pub score: WhiteScore,
    pub moves: Vec<Move>,
}

impl From<&Branch> for SideLine {
    fn from(branch: &Branch) -> SideLine {
        SideLine { score: branch.white_score(), moves: branch.moves.clone() }
    }
}

pub struct Fault {
    pub judgement: Judgement,
    pub findings: Vec<Finding>,
    pub better: SideLine,
    pub worse: SideLine,
}

/// What the search made of one move.
#[derive(Default)]
pub struct Verdict {
    /// The score after the move, unless the review was cut short.
    pub score: Option<WhiteScore>,
    /// The winning chances that the move gave up, from 0 to 1.
    pub loss: Option<f64>,
    pub fault: Option<Fault>,
}

fn loss(best: Score, played: Score) -> f64 {
    (winning_chances(best) - winning_chances(played)).max(0.0)
}

/// Whether a move misses or allows a mate. That is worth a word even when the game is decided.
fn changes_a_mate(best: Score, played: Score) -> bool {
    match (best.moves_to_mate(), played.moves_to_mate()) {
        (Some(1), Some(slower)) => slower != 1,
        (Some(1..), None | Some(..0)) | (None, Some(..0)) => true,
        _ => false,
    }
}

/// Two separate searches differ by chance too, so this only says that a closer look is due.
fn is_suspect(best: Score, played: Score) -> bool {
    Judgement::of(1.3 * loss(best, played)).is_some()
        || changes_a_mate(best, played)
        || best - played >= 100 * GIVEAWAY
}

fn judgement(comparison: &Comparison) -> Option<Judgement> {
    let Comparison { better, worse } = comparison;
    let is_giveaway = comparison.material_cost() >= GIVEAWAY
        && comparison.gap() >= 100 * GIVEAWAY
        && !worse.score.is_proven();
    let is_notable = is_giveaway || changes_a_mate(better.score, worse.score);
    Judgement::of(loss(better.score, worse.score)).or(is_notable.then_some(Judgement::Inaccuracy))
}

impl Examiner<'_> {
    /// Judges the first move of `played`, and returns the best line that is known from there.
    fn judge(&mut self, game: &Game, played: Line, verdict: &mut Verdict) -> Line {
        let (mut best, mv) = (self.best_of(game, Vec::new()), played.moves[0]);
        if !mv.is_some() {
            return best;
        }
        if best.moves[0] == mv && is_suspect(best.score, played.score) {
            // The game has shown what this search missed, so another move may be the best.
            best = self.best_but(game, mv).unwrap_or_else(|| played.clone());
        }
        let mut worse = played.clone();
        if is_suspect(best.score, played.score) {
            let mut lines = self.weigh(game, [best.moves[0], mv]);
            lines.sort_by_key(|line| line.moves[0] == mv);
            let second = lines.swap_remove(1);
            if second.score <= played.score {
                worse = second;
            }
            best = lines.swap_remove(0);
            let comparison = self.compare(game, &best, &worse);
            verdict.fault = judgement(&comparison).map(|judgement| Fault {
                judgement,
                findings: self.flaws(&comparison).0,
                better: SideLine::from(&comparison.better),
                worse: SideLine::from(&comparison.worse),
            });
        }
        verdict.loss = Some(if best.moves[0] == mv { 0.0 } else { loss(best.score, worse.score) });
        if played.score > best.score && verdict.fault.is_none() { played } else { best }
    }
}

/// Judges each move of a game. It goes backwards, and carries what each position shows to the
/// one before it, so that the score only falls at a move that could have been better.
pub fn review(
    examiner: &mut Examiner,
    games: &[Game],
    plies: &[Ply],
    mut on_move: impl FnMut(),
) -> Vec<Verdict> {
    let mut verdicts: Vec<Verdict> = plies.iter().map(|_| Verdict::default()).collect();
    let Some(last) = games.last().filter(|_| !plies.is_empty()) else { return verdicts };
    examiner.engine.reset();
    let mut next = examiner.best_of(last, Vec::new());
    if last.ending().is_some() && !last.position().is_checkmate() {
        next = Line { score: Score::DRAW, moves: Vec::new(), ..next };
    }
    for (index, (game, ply)) in games.iter().zip(plies).enumerate().rev() {
        let score = Some(WhiteScore::new(-next.score, game.position().turn()));
        let mut verdict = Verdict { score, ..Verdict::default() };
        let moves = [ply.mv].into_iter().chain(next.moves).take(LONGEST_LINE).collect();
        let played = Line { score: next.score.backed_up(), moves, ..next };
        next = examiner.judge(game, played, &mut verdict);
        if (examiner.interrupted)() {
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
pub fn annotate(game: &Game, ply: &mut Ply, verdict: &Verdict) {
    let eval =
        |score: WhiteScore| Note::Comment(Comment::new(&format!("[%eval {}]", score.for_pgn())));
    let has_eval = ply.comments().any(|comment| comment.contains("[%eval"));
    if let Some(score) =
        verdict.score.filter(|score| !has_eval && score.0.moves_to_mate() != Some(0))
    {
        let glyphs = ply.notes.iter().take_while(|note| matches!(note, Note::Glyph(_))).count();
        ply.notes.insert(glyphs, eval(score));
    }
    let Some(Fault { judgement, findings, better, .. }) = &verdict.fault else { return };
    if !ply.notes.iter().any(|note| matches!(note, Note::Glyph(1..=6))) {
        ply.notes.insert(0, Note::Glyph(judgement.glyph()));
    } else if has_eval && ply.variations().next().is_some() {
        // An engine has judged this move before, and a second opinion would only pile up.
        return;
    }
    let before_lines = ply.notes.iter().take_while(|note| !matches!(note, Note::Variation(_)));
    let SideLine { score, moves } = better;
    let comment = words::comment(findings, &Quote::new(game, &moves[..1]));
    ply.notes.insert(before_lines.count(), Note::Comment(Comment::new(&comment)));
    if !ply.variations().any(|line| line.plies.iter().map(|ply| ply.mv).eq(moves.iter().copied())) {
        let mut line = Variation {
            comments: Vec::new(),
            plies: moves.iter().map(|&mv| Ply::new(mv)).collect(),
        };
        if score.0.plies_to_mate().is_none() {
            line.plies[0].notes.push(eval(*score));
        }
        ply.notes.push(Note::Variation(line));
    }
}
