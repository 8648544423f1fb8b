//! The two kinds of move that earn praise: a sound sacrifice, and an only move that is not obvious.

use shakmaty::{Role, Square};

use super::judge::loss;
use super::verdict::{Judgement, Mark};
use crate::analysis::baseline::Baseline;
use crate::analysis::comparison::Branch;
use crate::analysis::examiner::Examiner;
use crate::analysis::finding::{Finding, Part, Point, Stake};
use crate::analysis::material::{self, MaterialDiff};
use crate::analysis::men::man_at;
use crate::analysis::{positional, words};
use crate::board::{Game, Move, Position, see_value};
use crate::search::{Depth, Line, Request, Score};

/// What a search of this depth finds is obvious.
const NOVICE_DEPTH: Depth = 3;
/// Material that is back after this many plies was never sacrificed.
const SHAM: usize = 5;
/// A search that falls short by these winning chances has not seen the point.
const UNSEEN: f64 = 0.3;
/// Every other move must lose these winning chances, for one to be the only move.
const ONLY: f64 = 0.15;
/// The rest are in centipawns. Below this score, no move saves anything.
const LOST: i32 = -100;
const BETTER: i32 = 75;
const WINNING: i32 = 250;
/// A sacrifice must beat the other moves by this much, and they must not win as easily as this.
const NEEDED: i32 = 50;
const EASY: i32 = 700;

/// Whether a move does what anyone would: it mates, takes what is free or back, or answers a check.
fn is_natural(game: &Game, line: &Line) -> bool {
    let (position, mv) = (game.position(), line.moves[0]);
    line.score.moves_to_mate() == Some(1)
        || position.in_check()
        || (position.is_noisy(mv) && position.see_at_least(mv, 1))
        || material::recapture(game).is_some_and(|recapture| recapture.to() == mv.to())
}

/// The captures of a piece that a move newly offers, for less than it is worth. A piece that was
/// under attack anyway, and takes what it can, is a desperado and no sacrifice.
fn acceptances(game: &Game, mv: Move) -> Vec<Move> {
    let (before, after) = (game.position(), game.position().play(mv));
    let passed = (!before.in_check()).then(|| before.pass());
    let was_hanging = |square: Square| {
        let wins = |position: &Position| {
            position
                .legal_moves()
                .iter()
                .any(|&mv| mv.to() == square && position.see_at_least(mv, 1))
        };
        passed.as_ref().is_none_or(wins)
    };
    let is_new = |square: Square| match square == mv.to() {
        true => mv.promotion().is_none() && !(before.is_noisy(mv) && was_hanging(mv.from())),
        false => !was_hanging(square),
    };
    let taken = see_value(before.victim(mv));
    let accepts = |&capture: &Move| {
        see_value(after.victim(capture)) > taken.max(see_value(Some(Role::Pawn)))
            && after.see_at_least(capture, taken.max(1))
            && is_new(capture.to())
    };
    after.legal_moves().into_iter().filter(accepts).collect()
}

fn stake(score: Score) -> Stake {
    match score.value() {
        WINNING.. => Stake::Win,
        BETTER.. => Stake::Advantage,
        _ => Stake::Balance,
    }
}

impl Examiner<'_> {
    /// Whether a shallow search finds a move. To hit on it with no idea of what it wins is not to
    /// find it.
    fn is_obvious(&mut self, game: &Game, best: &Line) -> bool {
        self.scout.forget();
        let request = Request { depth: NOVICE_DEPTH, ..Request::new(game.clone()) };
        let found = &self.scout.search(request, self.engine.weights())[0];
        found.moves[0] == best.moves[0] && loss(best.score, found.score) < UNSEEN
    }

    /// The line in which the piece is taken, if the material stays given up and the game is not lost.
    fn offer(&mut self, game: &Game, mv: Move, capture: Move) -> Option<(Finding, Branch)> {
        let line = self.best_of(&game.after(&[mv]), vec![capture]).after(mv);
        let branch = Branch::new(game, &line, &Baseline::of(self.engine));
        let answered = game.after(&line.moves[..line.moves.len().min(3)]);
        let diff = MaterialDiff::between(game.position(), answered.position(), branch.mover());
        let piece = man_at(branch.position(1), line.moves[1].to())?;
        let comes_back = branch.moves.len() >= SHAM
            && MaterialDiff::between(game.position(), branch.position(SHAM), branch.mover())
                .pawns()
                >= 0
            && branch.diff().pawns() >= 0;
        let point = if comes_back { Point::ShamOffer(piece) } else { Point::Offer(piece) };
        let finding = Finding::new(Part::Played, branch.quote(0, 1), point);
        (diff.pawns() < 0 && line.score.value() > LOST).then_some((finding, branch))
    }

    /// `best` is the best line, and starts with the move that was played.
    pub(super) fn praise(&mut self, game: &Game, best: &Line) -> Option<Mark> {
        let mv = best.moves[0];
        let captures = (best.score.value() > LOST).then(|| acceptances(game, mv))?;
        let offers =
            captures.into_iter().filter_map(|it| self.at(0.5, |quick| quick.offer(game, mv, it)));
        let offer = offers.min_by_key(|(_, taken)| taken.score);
        if offer.is_none() && (is_natural(game, best) || self.is_obvious(game, best)) {
            return None;
        }
        let rival = self.at(0.25, |quick| quick.best_but(game, mv))?;
        if offer.is_none() && loss(best.score, rival.score) < 0.7 * ONLY {
            return None;
        }
        let lines = self.weigh(game, [mv, rival.moves[0]]);
        let (own, other) = (lines[0].score, lines[1].score);
        let is_only = loss(own, other) >= ONLY && own.value() > LOST && stake(other) != Stake::Win;
        let is_needed = own - other >= NEEDED && (other.value() < EASY || own.is_win());
        let offer = offer.filter(|_| is_needed);
        if lines[0].moves[0] != mv || !(is_only || offer.is_some()) {
            return None;
        }

        let threat = self.threat(game, -own);
        let explanation = self.explain(game, mv, &lines, threat.as_ref());
        let comparison = explanation.comparison.as_ref().expect("there are two lines");
        let mut merits: Vec<Finding> = explanation.findings().take(1).cloned().collect();
        let (judgement, head, sequel, tail) = match offer {
            Some((finding, taken)) => {
                merits.retain(|merit| {
                    matches!((merit.part, &merit.point), (Part::Played, Point::Mate(_)))
                });
                let gain = taken.prize(Part::Played).or_else(|| positional::of_line(&taken, 3));
                let tail = merits
                    .is_empty()
                    .then(|| words::acceptance(&taken, stake(taken.score), gain.as_ref()));
                let sequel = if merits.is_empty() { &taken } else { &comparison.better };
                (Judgement::Brilliant, finding, sequel.moves.clone(), tail)
            }
            None => {
                let better = &comparison.better;
                let finding =
                    Finding::new(Part::Played, better.quote(0, 1), Point::OnlyMove(stake(own)));
                (
                    Judgement::Good,
                    finding,
                    better.moves.clone(),
                    explanation.next_best().filter(|_| merits.is_empty()),
                )
            }
        };
        let parts = [
            Some(words::sentences("This", std::slice::from_ref(&head))),
            Some(words::sentences("It", &merits)),
            tail,
        ];
        let reason = parts
            .into_iter()
            .flatten()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        Some(Mark {
            judgement,
            findings: [vec![head], merits].concat(),
            reason,
            sequel,
            better: None,
        })
    }
}
