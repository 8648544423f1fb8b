//! One move, held against the best one, or against the next best if it is the best itself.

use super::baseline::Baseline;
use super::comparison::{Branch, Comparison};
use super::examiner::{Examiner, Flaws};
use super::finding::{Finding, Part, Point};
use super::motifs::Motif;
use super::threat::Threat;
use super::words::sentences;
use crate::board::{Game, Move};
use crate::engine::Report;
use crate::search::Line;

/// Moves within this many centipawns are called equal, since the search is no more exact.
const EQUAL: i32 = 10;

/// Why a move is good or bad.
pub struct Appraisal {
    pub mv: Move,
    /// There is none for the only legal move.
    pub comparison: Option<Comparison>,
    /// What speaks for the move, and what against the worse of the two.
    merits: Vec<Finding>,
    flaws: Vec<Finding>,
    pub motifs: Vec<Motif>,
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
    ) -> Appraisal {
        let lines = match lines.iter().any(|line| line.moves[0] == mv) {
            true => lines.to_vec(),
            false => self.weigh(game, [lines[0].moves[0], mv]),
        };
        let headline = game.numbered_line(&[mv]);
        let Some(second) = lines.get(1) else {
            let motifs =
                Motif::of_defeat(&Branch::new(game, &lines[0], &Baseline::of(self.engine)));
            let (merits, flaws) = Default::default();
            return Appraisal { mv, comparison: None, merits, flaws, motifs, headline };
        };
        let mut comparison = self.compare(game, &lines[0], second);
        let (is_best, is_close) = (lines[0].moves[0] == mv, comparison.is_close());
        let Flaws { findings: mut flaws, mut motifs, samples } =
            match is_close && (is_best || !comparison.worse.is_open()) {
                true => Flaws {
                    findings: Vec::new(),
                    motifs: comparison.motifs(Part::Allowed),
                    samples: None,
                },
                false => self.flaws(&mut comparison),
            };
        // A move that is as good as any may still have a drawback, but it loses nothing.
        flaws.retain(|flaw| !is_close || flaw.effect().is_some());
        let mut merits = Vec::new();
        if is_best {
            let zugzwang = self.zugzwang(&comparison, Part::Played);
            motifs =
                [comparison.motifs(Part::Played), Motif::of_defeat(&comparison.better)].concat();
            merits.extend(
                zugzwang.clone().map(Finding::from).into_iter().chain(comparison.forced_merit()),
            );
            motifs.extend(zugzwang);
            merits.extend(self.poisoned_piece(&comparison.better));
        }
        let own = if is_best { &comparison.better } else { &comparison.worse };
        // A move with a plain fault gets no credit for what the better one does too.
        let is_told = |threat: &&Threat| {
            threat.is_parried_by(own) && (is_best || !flaws.iter().any(Finding::is_clear))
        };
        if let Some(threat) = threat.filter(is_told) {
            merits.push(Finding { part: Part::Parried, ..threat.finding.clone() });
            motifs.extend(threat.motifs.iter().map(|motif| motif.with_part(Part::Parried)));
        }
        if is_best || is_close && flaws.is_empty() {
            self.add_threat(own, &mut merits);
        }
        if merits.len() < 2 && !merits.iter().any(Finding::is_forcing) && is_best {
            let samples = samples.unwrap_or_else(|| self.sample_pair(&comparison));
            let merit = comparison.measured_merit(&samples);
            comparison.show(std::slice::from_ref(&merit), &samples, true);
            // A threat says what an attack is for, and a move that parries one does not just wait.
            let is_news = merit.effect().is_some_and(|effect| !effect.is_an_attack());
            if merits.is_empty() || is_news {
                merits.insert(merits.iter().filter(|it| it.part == Part::Parried).count(), merit);
            }
        }
        merits.truncate(2);
        Appraisal { mv, comparison: Some(comparison), merits, flaws, motifs, headline }
    }

    /// Adds what the first move of a line threatens, unless what it wins says it all. A pawn that
    /// falls some moves later does not hide a threat of more.
    fn add_threat(&mut self, own: &Branch, merits: &mut Vec<Finding>) {
        let wins_a_pawn =
            |finding: &Finding| matches!(finding.point, Point::Material(diff) if diff.pawns() == 1);
        let is_slight = |merit: &Finding| {
            merit.is_forcing()
                && wins_a_pawn(merit)
                && merit.motif.is_none()
                && merit.line.moves.len() > 1
        };
        if merits.iter().all(|merit| !merit.is_forcing() || is_slight(merit))
            && own.settled(0) == 1
            && let Some(threat) = self.threat(&own.games[1], own.score)
            && !(wins_a_pawn(&threat.finding) && merits.iter().any(is_slight))
        {
            merits.retain(|merit| !is_slight(merit));
            merits.push(threat.finding);
        }
    }
}

impl Appraisal {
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
                [format!("{worse} is about as good as {better}."), self.reason(), String::new()]
            }
            (true, false) => {
                [format!("{better} is best."), merits, self.next_best().unwrap_or_default()]
            }
            (false, false) => {
                [format!("{worse} is worse than {better}."), self.reason(), String::new()]
            }
        };
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// The reasons alone, without the verdict.
    pub fn reason(&self) -> String {
        match self.comparison {
            Some(_) if self.is_best() || self.flaws.is_empty() => sentences("It", &self.merits),
            Some(_) => {
                let parts = [sentences("It", &self.flaws), sentences("Still, it", &self.merits)];
                parts.join(" ").trim_end().to_owned()
            }
            None => "It is the only legal move.".to_owned(),
        }
    }

    /// A sentence on the second of the two moves. What it misses has been said of the first.
    pub fn next_best(&self) -> Option<String> {
        let worse = name(&self.comparison.as_ref()?.worse);
        Some(match self.flaws.iter().find(|flaw| flaw.part != Part::Missed && flaw.is_clear()) {
            Some(flaw) => format!("The next best, {worse}, {}.", flaw.clause()),
            None => format!("The next best is {worse}."),
        })
    }

    /// What speaks against the move unless it is best, and then what speaks for it.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.flaws.iter().filter(|_| !self.is_best()).chain(&self.merits)
    }
}
