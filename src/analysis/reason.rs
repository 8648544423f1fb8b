//! Why one move is worse than another, and why the better one is good. A mate comes first, then a
//! forced result, then material, and only then what the moves do to the position.

use shakmaty::{Color, Role};

use super::comparison::{Branch, Comparison};
use super::deeds;
use super::finding::{Draw, Finding, Part, Point, Slip};
use super::material::MaterialDiff;
use super::men::Man;
use super::motifs::{Combination, Kind, Motif};
use crate::board::Ending;
use crate::eval::Theme;
use crate::search::Score;

/// A mate of more plies is told by its first move.
const LONGEST_MATE: usize = 7;
/// Material that takes more plies to win is told by the first few.
const LONGEST_WIN: usize = 7;
const LONGEST_PAWN_WIN: usize = 5;
const FIRST_FEW: usize = 3;
/// Scores within this many centipawns of zero are what a known draw leaves.
const DRAWN: i32 = 100;
/// From here on, a side is said to be better.
const EDGE: i32 = 40;

impl Branch {
    fn mate(&self, part: Part, moves: i32) -> Finding {
        let plies = self.moves.len() - part.first_ply();
        let is_told = plies <= LONGEST_MATE && self.end().position().is_checkmate();
        let line = self.quote(part.first_ply(), if is_told { plies } else { 1 });
        let motif = Motif::find(self, part, true).into_iter().next().filter(|_| is_told);
        Finding { motif, ..Finding::new(part, line, Point::Mate(moves)) }
    }

    /// The first ply from which the ledger knows that a side cannot win, and the draw's name.
    fn known_draw(&self, side: Color) -> Option<(usize, Draw)> {
        let rule = |ply: usize| {
            let mut entries = self.ledgers[ply].entries.iter();
            entries.find(|entry| (entry.theme, entry.side) == (Theme::KnownDraw, side))
        };
        let holds = |ply: &usize| rule(*ply).is_some() || self.games[*ply].ending().is_some();
        let first = (1..self.games.len()).rev().take_while(holds).last()?;
        let (name, position) = (rule(first)?.name(), self.position(first));
        let is_lone_pawn = position.occupied().count() == 3 && position.role(Role::Pawn).any();
        (self.score.value().abs() < DRAWN)
            .then_some((first, if is_lone_pawn { Draw::KeySquares } else { Draw::Known(name) }))
    }

    /// The draw that the side of `part` reaches.
    fn draw(&self, part: Part) -> Option<Finding> {
        let first = part.first_ply();
        let found =
            |plies: usize, draw| Finding::new(part, self.quote(first, plies), Point::Draw(draw));
        if let Some((plies, draw)) = self.known_draw(!self.position(first).turn()) {
            return Some(found(plies.max(1) - first, draw));
        }
        let motifs = Motif::find(self, part, false);
        let perpetual = motifs.iter().find(|motif| motif.kind() == Kind::PerpetualCheck);
        let draw = match self.end().ending().filter(|_| self.score == Score::DRAW) {
            Some(Ending::Stalemate) => Draw::Stalemate,
            Some(Ending::FiftyMoves) => Draw::FiftyMoves,
            Some(Ending::InsufficientMaterial) => Draw::InsufficientMaterial,
            _ if let Some(motif) = perpetual => {
                return Some(found(motif.line.moves.len(), Draw::PerpetualCheck));
            }
            _ => self.repeats().then_some(Draw::Repetition)?,
        };
        Some(found(if draw == Draw::Repetition { FIRST_FEW } else { LONGEST_MATE }, draw))
    }

    /// The plies up to the end of the exchange that a ply starts.
    pub fn settled(&self, ply: usize) -> usize {
        let square = self.moves[ply].to();
        ply + self.moves[ply..].iter().take_while(|mv| mv.to() == square).count()
    }

    /// What the side of `part` has gained after some plies, beyond a recapture that was `due`.
    fn won(&self, part: Part, plies: usize, due: Option<Role>) -> MaterialDiff {
        let diff = MaterialDiff::between(self.position(0), self.position(plies), self.mover())
            .without(due);
        if part == Part::Allowed { diff.reversed() } else { diff }
    }

    /// How the side of `part` wins material.
    fn material(&self, part: Part, due: Option<Role>, motifs: Vec<Motif>) -> Option<Finding> {
        let (first, combination) = (part.first_ply(), Combination::new(self, part.first_ply()));
        let plies = combination.plies_to_win()?;
        // What falls later on is not the work of these moves, but what they cost is.
        let last = self.won(part, self.moves.len(), due);
        let diff = Some(self.won(part, self.settled(first + plies - 1), due))
            .filter(|diff| (1..=last.pawns()).contains(&diff.pawns()))
            .unwrap_or(last);
        let longest = if diff.pawns() > 1 { LONGEST_WIN } else { LONGEST_PAWN_WIN };
        let mut motif = motifs.into_iter().find(|motif| motif.kind() != Kind::Promotion);
        motif.take_if(|motif| motif.line.moves.len() > longest);
        let queens =
            diff.count(Role::Queen) > 0 && combination.moves[plies - 1].promotion().is_some();
        let (plies, point) = match &motif {
            _ if queens => {
                let line = self.quote(first, if plies <= longest { plies } else { FIRST_FEW });
                return Some(Finding::new(part, line, Point::Promotion));
            }
            Some(motif) => (motif.line.moves.len(), Point::Material(diff)),
            None if plies <= longest => (plies, Point::Material(diff)),
            None => (FIRST_FEW, Point::LaterMaterial(diff)),
        };
        Some(Finding { motif, ..Finding::new(part, self.quote(first, plies), point) })
    }

    /// Whether the reply offers material or a pawn is given up later, and the mover stands no better
    /// for taking it.
    fn meets_a_gambit(&self) -> bool {
        let standing = self.mover().fold_wb(1, -1) * self.ledgers[0].total();
        let is_quiet = |ply: usize| !self.position(ply).is_noisy(self.moves[ply]);
        let is_offer = self.sacrifice(1).is_some() && is_quiet(1);
        let is_late_pawn = self.diff().pawns() == 1
            && Combination::new(self, 0).plies_to_win().is_some_and(|plies| plies > FIRST_FEW);
        (is_offer || is_late_pawn) && is_quiet(0) && self.score.value() <= standing
    }

    /// The mate or the material that the mover wins, if any.
    pub fn prize(&self, part: Part) -> Option<Finding> {
        let due = self.taken_back();
        match self.score.moves_to_mate() {
            Some(moves @ 1..) => Some(self.mate(part, moves)),
            _ if self.diff().without(due).pawns() > 0 && !self.meets_a_gambit() => {
                self.material(part, due, Motif::find(self, part, true))
            }
            _ => None,
        }
    }

    /// What the side that moves at a ply gives up by it, if it stays given up.
    pub fn sacrifice(&self, ply: usize) -> Option<MaterialDiff> {
        self.moves.get(ply)?;
        let (before, side) = (self.position(ply), self.position(ply).turn());
        let given =
            |plies: usize| MaterialDiff::between(before, self.position(plies), side).reversed();
        let (at_once, in_the_end) = (given(self.settled(ply)), given(self.moves.len()));
        let stays = in_the_end.pawns() > 0
            || at_once.count(Role::Queen).min(in_the_end.count(Role::Queen)) > 0;
        let least = [at_once, in_the_end].into_iter().min_by_key(|diff| diff.pawns());
        least.filter(|_| at_once.pawns() > 0 && stays)
    }

    /// A first move that puts a piece where it can be won, in a line that loses no material by it.
    fn shot(&self, part: Part) -> Option<Finding> {
        let ply = part.first_ply();
        let (position, mv) = (self.position(ply), *self.moves.get(ply)?);
        let piece = Man { role: position.mover(mv), square: mv.to() };
        let is_shot = piece.role != Role::Pawn && !position.see_at_least(mv, -100);
        let diff = MaterialDiff::between(position, self.end().position(), position.turn());
        (is_shot && diff.pawns() >= 0)
            .then(|| Finding::new(part, self.quote(ply, 1), Point::Offer(piece)))
    }

    fn recapture(&self, part: Part) -> Option<Finding> {
        let plies = Combination::new(self, 0).plies_to_win().unwrap_or(1).min(LONGEST_WIN);
        Some(Finding::new(part, self.quote(0, plies), Point::Recapture(self.taken_back()?)))
    }
}

impl Comparison {
    /// Why the worse move is worse: one or two findings, the weightier first.
    pub fn flaws(&self) -> Vec<Finding> {
        let (results, material) = (self.results(), self.material());
        let is_plain = |findings: &&Vec<Finding>| findings.first().is_some_and(Finding::is_plain);
        if let Some(plain) = [&self.mates(), &results, &material].into_iter().find(is_plain) {
            return plain.clone();
        }
        let unclear = Finding::new(
            Part::Allowed,
            self.worse.quote(1, FIRST_FEW),
            Point::Unclear(self.slip()),
        );
        let mut others = [self.positional(), material, results].into_iter();
        others.find(|findings| !findings.is_empty()).unwrap_or(vec![unclear])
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
        Vec::from_iter(match (self.worse.draw(Part::Allowed), self.better.draw(Part::Missed)) {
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
        if self.material_cost() <= 0 || self.gap() < 10 * self.material_cost().min(5) {
            return Vec::new();
        }
        let due = better.taken_back();
        let missed = match kept.pawns() {
            1.. if better.meets_a_gambit() => None,
            1.. => better.material(Part::Missed, due, self.motifs(Part::Missed)),
            _ if worse.diff().pawns() == 0 => better.recapture(Part::Missed),
            _ => None,
        };
        let is_lost = got.pawns() < 0 && (worse.diff().pawns() != 0 || missed.is_none());
        let allowed = worse.material(Part::Allowed, due, self.motifs(Part::Allowed));
        let Some(allowed) = allowed.filter(|_| is_lost) else { return Vec::from_iter(missed) };
        // What the better move wins is told briefly, unless it is the larger part of the gap.
        let instead = match missed {
            Some(missed)
                if missed.is_plain() && (kept.pawns() > -got.pawns() || !allowed.is_plain()) =>
            {
                return [missed]
                    .into_iter()
                    .chain(Some(allowed).filter(Finding::is_plain))
                    .collect();
            }
            Some(missed) => Some(missed)
                .filter(|missed| missed.line.moves.len() <= FIRST_FEW && missed.is_plain()),
            None => (kept.pawns() < 0).then(|| {
                Finding::new(Part::Missed, better.quote(0, 1), Point::SmallerLoss(kept.reversed()))
            }),
        };
        [allowed].into_iter().chain(instead).collect()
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

    fn positional(&self) -> Vec<Finding> {
        let mut findings = deeds::of_worse(self);
        if let Some(bargain) = self.bargain() {
            findings.retain(|deed| deed.part != bargain.part || bargain.part == Part::Played);
            findings.truncate(1);
            findings.insert(0, bargain);
        }
        findings
    }

    /// What the better move wins or saves, or else what it improves.
    pub fn merit(&self) -> Option<Finding> {
        let (better, part) = (&self.better, Part::Played);
        let is_real = self.material_cost() > 0
            || better.score.is_win()
            || better.position(0).is_noisy(better.moves[0]);
        let saves = || better.draw(part).filter(|_| self.worse.score.value() <= -DRAWN);
        let prize = better.prize(part).filter(|_| is_real);
        prize.or_else(saves).or_else(|| better.recapture(part)).or_else(|| deeds::of_better(self))
    }
}
