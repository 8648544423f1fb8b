//! One move, held against the best one, or against the next best if it is the best itself.

use super::baseline::Baseline;
use super::comparison::{Branch, Comparison};
use super::examiner::Examiner;
use super::finding::{Finding, Part, Point, Remark};
use super::motifs::Motif;
use super::threat::Threat;
use super::words::sentences;
use crate::board::{Game, Move};
use crate::engine::Report;
use crate::search::Line;

/// Moves within this many centipawns are called equal, since the search is no more exact.
const EQUAL: i32 = 10;

/// Why a move is good or bad.
pub struct Explanation {
    pub(crate) mv: Move,
    /// There is none for the only legal move.
    pub(crate) comparison: Option<Comparison>,
    /// What speaks for the move, and what against the worse of the two.
    merits: Vec<Finding>,
    flaws: Vec<Finding>,
    motifs: Vec<Motif>,
    headline: String,
}

fn name(branch: &Branch) -> String {
    format!("{} ({})", branch.quote(0, 1), branch.white_score())
}

impl Comparison {
    fn is_close(&self) -> bool {
        self.gap() <= 0 || (self.gap() <= EQUAL && !self.better.score.is_proven())
    }
}

impl Examiner<'_> {
    /// What the side that is not to move threatens, given a search of the position.
    pub fn threat_in(&mut self, game: &Game, report: &Report) -> Option<Threat> {
        self.threat(game, -report.best().score)
    }

    /// `lines` are the best two of the position, and `threat` is what it faces.
    pub fn explain(
        &mut self,
        game: &Game,
        mv: Move,
        lines: &[Line],
        threat: Option<&Threat>,
    ) -> Explanation {
        let lines = match lines.iter().any(|line| line.moves[0] == mv) {
            true => lines.to_vec(),
            false => self.weigh(game, [lines[0].moves[0], mv]),
        };
        let headline = game.numbered_line(&[mv]);
        let Some(second) = lines.get(1) else {
            let motifs =
                Motif::of_defeat(&Branch::new(game, &lines[0], &Baseline::of(self.engine)));
            let (merits, flaws) = Default::default();
            return Explanation { mv, comparison: None, merits, flaws, motifs, headline };
        };
        let comparison = self.compare(game, &lines[0], second);
        let (mut merits, (flaws, mut motifs)) = (Vec::new(), self.flaws(&comparison));
        let is_best = lines[0].moves[0] == mv;
        let own = if is_best { &comparison.better } else { &comparison.worse };
        if is_best {
            let zugzwang = self.zugzwang(&comparison, Part::Played);
            motifs = [comparison.motifs(Part::Played), Motif::of_defeat(own)].concat();
            merits
                .extend(zugzwang.clone().map(Finding::from).into_iter().chain(comparison.merit()));
            motifs.extend(zugzwang);
        }
        if let Some(threat) = threat.filter(|threat| threat.is_parried_by(own)) {
            let parried = Finding { part: Part::Parried, ..threat.finding.clone() };
            merits.insert(merits.iter().take_while(|merit| merit.is_forcing()).count(), parried);
            motifs.extend(threat.motifs.iter().map(|motif| motif.with_part(Part::Parried)));
        }
        // A pawn that falls some moves later does not hide a threat of more.
        let wins_a_pawn =
            |finding: &Finding| matches!(finding.point, Point::Material(diff) if diff.pawns() == 1);
        let is_slight = |merit: &Finding| {
            wins_a_pawn(merit) && merit.motif.is_none() && merit.line.moves.len() > 1
        };
        let says_it_all = |merit: &Finding| merit.is_forcing() && !is_slight(merit);
        if (is_best || comparison.is_close()) && !merits.iter().any(says_it_all) {
            let made = self.threat(&own.games[1], own.score);
            let is_said =
                |threat: &Threat| wins_a_pawn(&threat.finding) && merits.iter().any(is_slight);
            if let Some(threat) = made.filter(|threat| !is_said(threat)) {
                merits.retain(|merit| !is_slight(merit));
                merits.retain(
                    |merit| !matches!(merit.point, Point::Deed(deed) if deed.is_an_attack()),
                );
                merits.push(threat.finding);
            }
        }
        merits.truncate(2);
        Explanation { mv, comparison: Some(comparison), merits, flaws, motifs, headline }
    }
}

impl Explanation {
    /// Whether no move was found to be better.
    pub fn is_best(&self) -> bool {
        self.comparison.as_ref().is_none_or(|comparison| comparison.better.moves[0] == self.mv)
    }

    /// The verdict and its reasons, in a few sentences.
    pub fn text(&self) -> String {
        let Some(comparison) = &self.comparison else {
            return format!("{} is the only legal move.", self.headline);
        };
        let (better, worse) = (name(&comparison.better), name(&comparison.worse));
        let merits = sentences("It", &self.merits);
        let parts = match (self.is_best(), comparison.is_close()) {
            (true, true) => {
                [format!("{better} is best."), merits, format!("{worse} is about as good.")]
            }
            (false, true) => {
                [format!("{worse} is about as good as {better}."), merits, String::new()]
            }
            (true, false) => {
                [format!("{better} is best."), merits, self.next_best().unwrap_or_default()]
            }
            (false, false) => {
                let all_the_same = sentences("It", &self.merits[..self.merits.len().min(1)]);
                let subject = if self.merits.is_empty() { "It" } else { "But it" };
                [
                    format!("{worse} is worse than {better}."),
                    all_the_same,
                    sentences(subject, &self.flaws),
                ]
            }
        };
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// A sentence on the second of the two moves. What it misses has been said of the first.
    pub(crate) fn next_best(&self) -> Option<String> {
        let worse = name(&self.comparison.as_ref()?.worse);
        Some(match self.flaws.iter().find(|flaw| flaw.part != Part::Missed && flaw.is_clear()) {
            Some(flaw) => format!("The next best, {worse}, {}.", flaw.clause()),
            None => format!("The next best is {worse}."),
        })
    }

    /// What speaks against the move unless it is as good as any, and then what speaks for it.
    pub fn findings(&self) -> Vec<Remark> {
        self.all_findings().map(Remark::from).collect()
    }

    /// The tactics that the move allows, misses, plays or parries.
    pub fn motifs(&self) -> Vec<Remark> {
        self.motifs.iter().map(Remark::from).collect()
    }

    pub(crate) fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        let is_worse = !self.is_best() && self.comparison.as_ref().is_some_and(|it| !it.is_close());
        self.flaws.iter().filter(move |_| is_worse).chain(&self.merits)
    }
}
