//! Why one move is worse than another, and why the better one is good. A mate comes first, then a
//! forced result, then material, and only then what the moves do to the position.

use super::comparison::{Branch, Comparison};
use super::finding::{Draw, Finding, LARGE_GAP, Part, Point, Slip};
use super::men::man_at;
use super::outcome::{DRAWN, FIRST_FEW};
use super::positional;
use super::sample::{Sample, Samples};

/// From this gap on, in centipawns for each pawn's worth up to two, the search's own lines are
/// proof enough of a loss. Below it, this share of the continuations must agree.
const EVIDENT: i32 = 80;
const MOST: f64 = 0.55;
/// So many must, if the loss takes more than a few plies.
const NEARLY_ALL: f64 = 0.85;
/// Below this gap for each pawn's worth, the other side has play for its loss.
const COMPENSATED: i32 = 30;
/// From here on, a side is said to be better.
const EDGE: i32 = 40;

impl Comparison {
    /// The mate, the result or the loss that the two lines prove, if any: one or two findings.
    pub fn forced_flaws(&self) -> Option<Vec<Finding>> {
        let is_evident = |findings: &Vec<Finding>| {
            let is_at_once = findings.first().is_some_and(|first| first.line.moves.len() == 1);
            self.gap() >= EVIDENT * self.material_cost().min(2)
                && (is_at_once || self.material_cost() > 1)
                || self.gap() >= LARGE_GAP && findings.first().is_some_and(Finding::wins_a_piece)
        };
        let material = Some(self.material()).filter(is_evident).unwrap_or_default();
        [self.mates(), self.results(), material].into_iter().find(|findings| !findings.is_empty())
    }

    /// The same comparison, of lines that end with the material that most continuations do. The
    /// search's own lines are deeper, so they stay if they agree.
    fn typical(&self, samples: &Samples) -> Comparison {
        let typical = |own: &Branch, sample: &Sample| {
            let is_usual = |line: &Branch| line.diff().pawns() == sample.usual_gain();
            let line = if is_usual(own) { own } else { sample.typical(is_usual).unwrap_or(own) };
            Branch { score: own.score, ..line.clone() }
        };
        Comparison {
            better: typical(&self.better, &samples.better),
            worse: typical(&self.worse, &samples.worse),
        }
    }

    /// The same lines, with the scores of another comparison.
    pub fn scored_as(&self, other: &Comparison) -> Comparison {
        Comparison {
            better: Branch { score: other.better.score, ..self.better.clone() },
            worse: Branch { score: other.worse.score, ..self.worse.clone() },
        }
    }

    /// Whether the continuations see what the search has seen: half of the gap, and for a large
    /// one the search's reply.
    pub fn is_borne_out(&self, samples: &Samples) -> bool {
        let score =
            |sample: &Sample| sample.mean(|line| line.score.value().clamp(-1000, 1000).into()).mean;
        let has_reply =
            samples.worse.mean(|line| (line.moves.get(1) == self.worse.moves.get(1)).into());
        let sees_gap =
            2.0 * (score(&samples.better) - score(&samples.worse)) >= f64::from(self.gap());
        self.gap() < EVIDENT || sees_gap && (self.gap() < LARGE_GAP || has_reply.mean >= 0.3)
    }

    /// Why the worse move is worse, by the continuations: one or two findings, and whether more
    /// continuations would leave them as they are. Material comes first, where most lose it.
    pub fn measured_flaws(&self, samples: &Samples) -> (Vec<Finding>, bool) {
        let (lost, typical) = (samples.material_lost(), self.typical(samples));
        let loss = typical.material();
        let is_soon = |first: &Finding| {
            (if first.motif.is_some() { first.line.moves.len() } else { first.plies() })
                <= FIRST_FEW
        };
        let is_agreed = |first: &&Finding| lost >= if is_soon(first) { MOST } else { NEARLY_ALL };
        let (mut findings, is_clear) = positional::of_worse(samples);
        // A pawn that falls far along the line is a result of the mistake, and seldom its point.
        let is_the_point = |first: &Finding| {
            findings.is_empty()
                || is_soon(first)
                || first.wins_a_piece()
                || first.plies() <= FIRST_FEW + 2
        };
        if loss.first().filter(is_agreed).is_some_and(is_the_point) {
            return (loss, lost >= NEARLY_ALL);
        }
        if let Some(bargain) = typical
            .bargain()
            .filter(|it| findings.is_empty() || it.part == Part::Played && lost.abs() >= MOST)
        {
            findings.truncate(1);
            findings.insert(0, bargain);
        }
        // What is taken at once is a fact, even if many continuations win it back.
        if findings.is_empty() && lost > 0.0 {
            findings.extend(self.material().into_iter().take(1).filter(is_soon));
        }
        if findings.is_empty() {
            findings.extend(self.loss_at_once());
        }
        if findings.is_empty() {
            findings.extend(positional::of_board(samples));
        }
        if matches!(&findings[..], [only] if only.part != Part::Missed) {
            findings.extend(positional::aim(samples, &[]));
        }
        if findings.is_empty() {
            let unclear = Point::Unclear(self.slip());
            findings.push(Finding::new(Part::Allowed, self.worse.quote(1, FIRST_FEW), unclear));
        }
        (findings, is_clear && lost < MOST - 0.25)
    }

    /// Puts a typical continuation in place of a line that lacks the moves that a finding quotes.
    /// The findings are about the better move or else the worse.
    pub fn show(&mut self, findings: &[Finding], samples: &Samples, is_about_better: bool) {
        for finding in findings {
            let (shown, sample) = match is_about_better || finding.part == Part::Missed {
                true => (&mut self.better, &samples.better),
                false => (&mut self.worse, &samples.worse),
            };
            let proof = finding.proof.iter().flat_map(|proof| &proof.moves);
            let quoted: Vec<_> = finding.line.moves.iter().chain(proof).copied().collect();
            let has_them =
                |line: &Branch| line.moves[finding.part.first_ply()..].starts_with(&quoted);
            if !has_them(shown)
                && let Some(typical) = sample.typical(has_them)
            {
                *shown = Branch { score: shown.score, ..typical.clone() };
            }
        }
    }

    fn slip(&self) -> Slip {
        match (self.better.score.value(), self.worse.score.value()) {
            (_, EDGE..) => Slip::StillBetter,
            (before, _) if before <= -EDGE => Slip::EvenWorse,
            (EDGE.., after) if after > -EDGE => Slip::NoLongerBetter,
            _ => Slip::NowWorse,
        }
    }

    fn mates(&self) -> Vec<Finding> {
        let Comparison { better, worse } = self;
        match (better.score.moves_to_mate(), worse.score.moves_to_mate()) {
            (Some(slow @ ..=0), Some(fast)) => vec![
                worse.mate(Part::Allowed, -fast),
                Finding::new(Part::Missed, better.quote(0, 1), Point::Resistance(-slow)),
            ],
            (Some(moves), Some(fast @ ..=0)) => {
                vec![worse.mate(Part::Allowed, -fast), better.mate(Part::Missed, moves)]
            }
            (None, Some(moves @ ..=0)) => vec![worse.mate(Part::Allowed, -moves)],
            (Some(moves @ 1..), _) => worse
                .draw(Part::Allowed)
                .into_iter()
                .chain([better.mate(Part::Missed, moves)])
                .collect(),
            _ => Vec::new(),
        }
    }

    fn results(&self) -> Vec<Finding> {
        let tablebases = |part: Part| {
            Finding::new(part, self.branch(part).quote(part.first_ply(), 1), Point::TablebaseWin)
        };
        let (better, worse) = (self.better.score, self.worse.score);
        // Level lines often repeat by chance. It is the point only if the other move leads elsewhere.
        let is_the_point = |draw: &Finding| match draw.point {
            Point::Draw(Draw::Repetition) => draw.line.moves.is_empty() || self.gap() >= 2 * DRAWN,
            Point::Draw(Draw::PerpetualCheck) => self.gap() >= DRAWN,
            _ => true,
        };
        let [allowed, missed] = [Part::Allowed, Part::Missed]
            .map(|part| self.branch(part).draw(part).filter(is_the_point));
        Vec::from_iter(match (allowed, missed) {
            _ if worse.is_loss() && !better.is_loss() => Some(tablebases(Part::Allowed)),
            (Some(allowed), None) if self.better.known_draw(self.better.mover()).is_none() => {
                Some(allowed)
            }
            _ if better.is_win() && !worse.is_win() => Some(tablebases(Part::Missed)),
            (None, Some(missed)) if self.material_cost() < 3 => Some(missed),
            _ => None,
        })
    }

    fn material(&self) -> Vec<Finding> {
        let (Comparison { better, worse }, (kept, got)) = (self, self.hauls());
        // With full compensation, material is not what the gap is about.
        if self.material_cost() <= 0 || self.gap() < COMPENSATED * self.material_cost().min(5) {
            return Vec::new();
        }
        let due = better.taken_back();
        let missed = match kept.pawns() {
            1.. if better.meets_a_gambit() => None,
            1.. => better.material(Part::Missed, due, self.motifs(Part::Missed)),
            _ if worse.diff().pawns() == 0 && worse.moves[0].to() != better.moves[0].to() => {
                better.recapture(Part::Missed)
            }
            _ => None,
        };
        let is_lost = got.pawns() < 0 && (worse.diff().pawns() != 0 || missed.is_none());
        let allowed = worse.material(Part::Allowed, due, self.motifs(Part::Allowed));
        let Some(allowed) = allowed.filter(|_| is_lost) else { return Vec::from_iter(missed) };
        // What the better move wins is told briefly, unless it is the larger part of the gap.
        let instead = match missed {
            Some(missed) if kept.pawns() > -got.pawns() => return vec![missed, allowed],
            Some(missed) => Some(missed).filter(|missed| missed.line.moves.len() <= FIRST_FEW),
            None => (kept.pawns() < 0 && better.won(Part::Missed, better.settled(0), due) == kept)
                .then(|| {
                    Finding::new(
                        Part::Missed,
                        better.quote(0, 1),
                        Point::SmallerLoss(kept.reversed()),
                    )
                }),
        };
        [allowed].into_iter().chain(instead).collect()
    }

    /// What the reply takes, where the line stays behind the better one in material.
    fn loss_at_once(&self) -> Option<Finding> {
        let (worse, part) = (&self.worse, Part::Allowed);
        worse.moves.get(1)?;
        let end = worse.settled(1);
        let taken = worse.won(part, end, self.better.taken_back());
        (taken.pawns() > 0 && self.material_cost() > 0)
            .then(|| Finding::new(part, worse.quote(1, end - 1), Point::Material(taken)))
    }

    /// Material that is given up or taken at once, where the position counts for more.
    fn bargain(&self) -> Option<Finding> {
        let Comparison { better, worse } = self;
        let found = |part: Part, branch: &Branch, point| {
            Finding::new(part, branch.quote(part.first_ply(), 1), point)
        };
        let taken = worse.won(Part::Played, worse.settled(0), better.taken_back());
        let is_grab = taken.pawns() > 0
            && self.material_cost() < 0
            && better.moves[0].to() != worse.moves[0].to();
        let is_answer = worse.settled(0) == 1
            && !better.moves.contains(worse.moves.get(1).unwrap_or(&better.moves[0]));
        match (worse.sacrifice(0), worse.sacrifice(1).filter(|_| is_answer), better.sacrifice(0)) {
            (Some(given), _, None) => {
                Some(found(Part::Played, worse, Point::UnsoundSacrifice(given)))
            }
            _ if is_grab => Some(found(Part::Played, worse, Point::Grab(taken))),
            (None, _, Some(given)) => Some(found(Part::Missed, better, Point::Sacrifice(given))),
            (None, Some(given), None) => Some(found(Part::Allowed, worse, Point::Sacrifice(given))),
            _ => better
                .shot(Part::Missed)
                .or_else(|| worse.shot(Part::Allowed).filter(|_| is_answer)),
        }
    }

    /// What the better move wins, saves or takes back.
    pub fn forced_merit(&self) -> Option<Finding> {
        let (better, part) = (&self.better, Part::Played);
        let is_real = self.material_cost() > 0
            || better.score.is_win()
            || better.position(0).is_noisy(better.moves[0]);
        let saves = || better.draw(part).filter(|_| self.worse.score.value() <= -DRAWN);
        better.prize(part).filter(|_| is_real).or_else(saves).or_else(|| better.recapture(part))
    }

    /// What else speaks for the better move. There is always something.
    pub fn measured_merit(&self, samples: &Samples) -> Finding {
        let better = &self.better;
        let moves = if better.sacrifice(0).is_some() { 3 } else { 1 };
        positional::of_better(samples)
            .or_else(|| positional::of_line(better, moves))
            .unwrap_or_else(|| {
                let point = match better.sacrifice(0) {
                    Some(given) => Point::Sacrifice(given),
                    None if better.position(0).in_check() => Point::Evasion,
                    None if let Some(victim) = man_at(better.position(0), better.moves[0].to())
                        .filter(|_| !better.moves[0].is_castle()) =>
                    {
                        Point::Exchange(victim)
                    }
                    None => Point::Waiting,
                };
                Finding::new(Part::Played, better.quote(0, 1), point)
            })
    }
}
