//! Whether a move is at fault, and how much.

use super::verdict::{Judgement, Mark, SideLine, Verdict};
use crate::analysis::comparison::Comparison;
use crate::analysis::examiner::Examiner;
use crate::analysis::score::winning_chances;
use crate::analysis::words;
use crate::board::Game;
use crate::search::{Line, Score};

/// The winning chances that a move must lose to earn each judgement.
const THRESHOLDS: [(f64, Judgement); 3] =
    [(0.25, Judgement::Blunder), (0.15, Judgement::Mistake), (0.08, Judgement::Inaccuracy)];

/// A loss of this many pawns is named even where it leaves the winning chances as they were.
const GIVEAWAY: i32 = 5;

/// In moves.
const SHORT_MATE: i32 = 4;

/// With so few men, a side that is behind by so many centipawns is mated whatever it plays.
/// A larger lead than that only says that the search has seen more of the way.
const FEW_MEN: usize = 4;
const HOPELESS: i32 = 250;

impl Judgement {
    fn of(loss: f64) -> Option<Judgement> {
        THRESHOLDS.into_iter().find(|&(least, _)| loss >= least).map(|(_, judgement)| judgement)
    }
}

pub fn loss(best: Score, played: Score) -> f64 {
    (winning_chances(best) - winning_chances(played)).max(0.0)
}

/// Whether a move misses or allows a short mate. That is worth a word even when the game is
/// decided. A longer mate may have been there all along, unseen by one of the two searches.
fn changes_a_mate(best: Score, played: Score) -> bool {
    match (best.moves_to_mate(), played.moves_to_mate()) {
        (Some(1), Some(slower)) => slower != 1,
        (Some(moves @ 1..), None) | (None, Some(moves @ ..0)) => moves.abs() <= SHORT_MATE,
        _ => false,
    }
}

/// Two separate searches differ by chance too, so this only says that a closer look is due.
fn is_suspect(best: Score, played: Score) -> bool {
    Judgement::of(1.3 * loss(best, played)).is_some()
        || changes_a_mate(best, played)
        || best - played >= 100 * GIVEAWAY
}

/// The mark of the worse move. That of a known opening is no inaccuracy.
pub fn judgement(comparison: &Comparison, is_book: bool) -> Option<Judgement> {
    let Comparison { better, worse } = comparison;
    let is_few = better.position(0).occupied().count() <= FEW_MEN;
    if is_few && better.score.value() <= -HOPELESS {
        return None;
    }
    if is_few && worse.score.value() >= HOPELESS && !changes_a_mate(better.score, worse.score) {
        return None;
    }
    let is_giveaway = comparison.material_cost() >= GIVEAWAY
        && comparison.gap() >= 100 * GIVEAWAY
        && !worse.score.is_proven();
    let is_notable = is_giveaway || changes_a_mate(better.score, worse.score);
    Judgement::of(loss(better.score, worse.score))
        .or(is_notable.then_some(Judgement::Inaccuracy))
        .filter(|&judgement| !is_book || judgement != Judgement::Inaccuracy)
}

impl Examiner<'_> {
    /// Judges the first move of `played`, and returns the best line that is known from there.
    /// Their two scores are those that are shown after the move and before it.
    pub(super) fn judge(
        &mut self,
        game: &Game,
        played: Line,
        is_book: bool,
        verdict: &mut Verdict,
    ) -> Line {
        let (mut best, mv) = (self.best_of(game, Vec::new()), played.moves[0]);
        if !mv.is_some() {
            return best;
        }
        if best.moves[0] == mv && is_suspect(best.score, played.score) {
            // The game has shown what this search missed, so another move may be the best.
            best = self.best_but(game, mv).unwrap_or_else(|| played.clone());
        }
        if is_suspect(best.score, played.score) {
            // The other move gets as close a look as the played one has had.
            best = self.best_of(game, vec![best.moves[0]]);
            let mut comparison = self.compare(game, &best, &played);
            verdict.mark = judgement(&comparison, is_book).map(|judgement| {
                let findings = self.flaws(&mut comparison).findings;
                let (reason, better) =
                    (words::sentences("This", &findings), Some(SideLine::from(&comparison.better)));
                Mark { judgement, findings, reason, sequel: comparison.worse.moves, better }
            });
        }
        verdict.loss = Some(if best.moves[0] == mv { 0.0 } else { loss(best.score, played.score) });
        if played.score > best.score && verdict.mark.is_none() { played } else { best }
    }
}
