//! What the best line does not show: threats and zugzwang, found by a pass, and poisoned pieces.

use shakmaty::Role;

use super::baseline::Baseline;
use super::comparison::{Branch, Comparison};
use super::examiner::Examiner;
use super::finding::{Finding, Part, Point};
use super::men::man_at;
use super::motifs::Motif;
use super::outcome::FIRST_FEW;
use crate::board::{Game, Move};
use crate::search::Score;

/// A threat gains at least this many centipawns, unless it is met.
const SERIOUS: i32 = 70;
/// Material that takes more plies to win is not yet threatened.
const LONGEST: usize = 5;
/// A zugzwang turns a score of at most the first into one of at least the second.
const HELD: i32 = 75;
const WON: i32 = 200;
/// With more legal moves than this, a side all but always has a harmless one.
const FEW_MOVES: usize = 12;

pub struct Threat {
    pub finding: Finding,
    pub motifs: Vec<Motif>,
    /// For the side that threatens, if it is not met.
    pub score: Score,
}

impl Threat {
    /// Whether a move's line keeps well clear of it. Beside a mate, that is no news.
    pub fn is_parried_by(&self, branch: &Branch) -> bool {
        let comes_anyway = branch.moves.get(1) == self.finding.line.moves.first()
            && (branch.diff().pawns() < 0 || branch.score.is_loss());
        branch.score - -self.score >= SERIOUS && !branch.score.is_proven() && !comes_anyway
    }
}

impl Examiner<'_> {
    /// What the side that is not to move threatens. `score` is its own, against the best defence.
    pub fn threat(&mut self, game: &Game, score: Score) -> Option<Threat> {
        if game.position().in_check() || game.ending().is_some() {
            return None;
        }
        let (passed, part) = (game.after(&[Move::NONE]), Part::Threatened);
        let line = self.at(0.25, |quick| quick.best_of(&passed, Vec::new()));
        let branch = Branch::new(&passed, &line, &Baseline::of(self.engine));
        let finding = branch.prize(part)?;
        let is_real = match finding.point {
            Point::Mate(_) => true,
            _ if finding.plies() > LONGEST => false,
            // A side that only keeps what it has won anyway threatens nothing.
            _ => branch.score - score >= SERIOUS,
        };
        is_real.then(|| Threat {
            finding,
            motifs: Motif::find(&branch, part, true),
            score: branch.score,
        })
    }

    /// A threat that the reply to the worse move makes, or else one that the better move does,
    /// if it was not there before and the other line lacks it.
    pub fn deciding_threat(&mut self, comparison: &Comparison) -> Option<Finding> {
        [Part::Allowed, Part::Missed].into_iter().find_map(|part| {
            let (branch, ply) = (comparison.branch(part), part.first_ply());
            let other =
                comparison.branch(if part == Part::Allowed { Part::Missed } else { Part::Allowed });
            let (mv, game) = (branch.moves.get(ply)?, branch.games.get(ply + 1)?);
            if other.moves.get(ply) == Some(mv) || branch.position(ply).is_noisy(*mv) {
                return None;
            }
            let threat = self
                .threat(game, if part == Part::Allowed { -branch.score } else { branch.score })?
                .finding;
            let (before, blow) = (branch.position(ply), threat.line.moves[0]);
            let was_there =
                before.is_playable(blow) && before.is_noisy(blow) && before.see_at_least(blow, 1);
            // To attack a piece that simply steps aside is no more than a gain of time.
            let steps_aside = branch.moves.get(ply + 1).is_some_and(|answer| {
                threat.line.moves.contains(&Move::new(mv.to(), answer.from()))
            });
            let is_attack_on_queen = game.position().role_at(blow.to()) == Some(Role::Queen);
            (threat.is_quick_and_heavy() && !was_there && !steps_aside && !is_attack_on_queen)
                .then(|| Finding::new(part, branch.quote(ply, 1), Point::Threat(threat.into())))
        })
    }

    /// The tactic that keeps the other side from taking the piece that a line's first move offers.
    pub fn poisoned_piece(&mut self, own: &Branch) -> Option<Finding> {
        let (game, mv) = (&own.games[0], own.moves[0]);
        let piece = man_at(own.position(1), mv.to())?;
        let mut captures = own.position(1).legal_moves().to_vec();
        captures.retain(|capture| capture.to() == mv.to());
        if captures.is_empty() || own.settled(0) > 1 || game.position().see_at_least(mv, -100) {
            return None;
        }
        let reply = self.at(0.25, |quick| quick.best_of(&own.games[1], captures));
        let taken = Branch::new(game, &reply.after(mv), &Baseline::of(self.engine));
        let mut motifs = Motif::find(&taken, Part::Played, true).into_iter();
        let motif = motifs.find(|motif| motif.line.moves.len() == FIRST_FEW)?;
        Some(Finding { point: Point::Poisoned(piece), ..motif.into() })
    }

    /// Whether the first move of a part wins only because the other side must move.
    pub fn zugzwang(&mut self, comparison: &Comparison, part: Part) -> Option<Motif> {
        let branch = comparison.branch(part);
        let game = branch.games.get(part.first_ply() + 1)?;
        let score = if part == Part::Allowed { -branch.score } else { branch.score };
        let position = game.position();
        let is_candidate = score.value() >= WON
            && comparison.gap() >= WON - HELD
            && !position.in_check()
            && (1..=FEW_MOVES).contains(&position.legal_moves().len());
        let mut if_passed = || self.best_of(&game.after(&[Move::NONE]), Vec::new()).score.value();
        Motif::zugzwang(branch, part).filter(|_| is_candidate && if_passed() <= HELD)
    }
}

impl From<Motif> for Finding {
    fn from(motif: Motif) -> Finding {
        let (part, line) = (motif.part, motif.line.clone());
        Finding { motif: Some(motif), ..Finding::new(part, line, Point::Tactic) }
    }
}
