//! What one line comes to by force: a mate, a draw, or material that is won or given up.

use shakmaty::{Color, Role};

use super::comparison::Branch;
use super::finding::{Draw, Finding, Part, Point};
use super::material::MaterialDiff;
use super::men::{Man, reach};
use super::motifs::{Combination, Kind, Motif};
use super::positional::{self, Act, Effect, Step};
use crate::board::Ending;
use crate::eval::Theme;
use crate::search::Score;

/// A mate of more plies is told by its first move.
const LONGEST_MATE: usize = 7;
/// Material that takes more plies to win is not told, since nobody could check it.
const LONGEST_WIN: usize = 11;
const LONGEST_PAWN_WIN: usize = 7;
/// In plies.
pub const FIRST_FEW: usize = 3;
/// Scores within this many centipawns of zero are what a known draw leaves.
pub const DRAWN: i32 = 100;

impl Branch {
    pub(super) fn mate(&self, part: Part, moves: i32) -> Finding {
        let plies = self.moves.len() - part.first_ply();
        let is_told = plies <= LONGEST_MATE && self.end().position().is_checkmate();
        let line = self.quote(part.first_ply(), if is_told { plies } else { 1 });
        let motif = Motif::find(self, part, true).into_iter().next().filter(|_| is_told);
        Finding { motif, ..Finding::new(part, line, Point::Mate(moves)) }
    }

    /// The first ply from which the ledger knows that a side cannot win, and the draw's name.
    pub(super) fn known_draw(&self, side: Color) -> Option<(usize, Draw)> {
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
    pub(super) fn draw(&self, part: Part) -> Option<Finding> {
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
        let plies = self.moves.len() - first;
        (plies <= LONGEST_MATE).then(|| found(plies, draw))
    }

    /// The plies up to the end of the exchange that a ply starts.
    pub fn settled(&self, ply: usize) -> usize {
        let square = self.moves[ply].to();
        ply + self.moves[ply..].iter().take_while(|mv| mv.to() == square).count()
    }

    /// Whether a ply takes, checks or attacks a man.
    fn is_forcing(&self, ply: usize) -> bool {
        let (mv, after) = (self.moves[ply], self.position(ply + 1));
        let newly = reach(after, mv.to()) & !reach(self.position(ply), mv.from());
        self.position(ply).is_noisy(mv)
            || after.in_check()
            || newly.intersects(after.side(after.turn()))
    }

    /// What the side of `part` has gained after some plies, beyond a recapture that was `due`.
    pub(super) fn won(&self, part: Part, plies: usize, due: Option<Role>) -> MaterialDiff {
        let diff = MaterialDiff::between(self.position(0), self.position(plies), self.mover())
            .without(due);
        if part == Part::Allowed { diff.reversed() } else { diff }
    }

    /// How the side of `part` wins material. The moves quoted run until it is won for good.
    pub(super) fn material(
        &self,
        part: Part,
        due: Option<Role>,
        motifs: Vec<Motif>,
    ) -> Option<Finding> {
        let (first, combination) = (part.first_ply(), Combination::new(self, part.first_ply()));
        let (winning, last) = (combination.plies_to_win()?, self.won(part, self.moves.len(), due));
        let settled = self.settled(first + winning - 1);
        // What falls later on is not the work of these moves, but what they cost at once is.
        let is_kept = |&end: &usize| (1..=last.pawns()).contains(&self.won(part, end, due).pawns());
        let end = (settled..=self.moves.len().min(settled + 2)).find(is_kept).unwrap_or(settled);
        let (diff, plies) =
            (self.won(part, end, due), if end > settled { end - first } else { winning });
        let longest = if diff.pawns() > 1 { LONGEST_WIN } else { LONGEST_PAWN_WIN };
        // The more of the winner's moves force nothing, the less the loss is forced.
        let most_idle = if diff.pawns() > 1 && plies <= LONGEST_PAWN_WIN { 3 } else { 1 };
        let is_idle = |&ply: &usize| !self.is_forcing(first + ply);
        let is_lasting = (1..=2 * last.pawns()).contains(&diff.pawns());
        // Far along a line, a piece that takes a lesser man and is lost is a sacrifice by choice.
        let is_given = winning > 2 * FIRST_FEW && {
            let (position, mv) =
                (self.position(first + winning - 2), self.moves[first + winning - 2]);
            position.is_noisy(mv)
                && !position.threats().all.contains(mv.from())
                && !position.in_check()
                && !position.see_at_least(mv, 0)
        };
        if !is_lasting
            || is_given
            || plies > longest
            || (0..winning).step_by(2).filter(is_idle).count() > most_idle
        {
            return None;
        }
        if diff.count(Role::Queen) > 0 && combination.moves[winning - 1].promotion().is_some() {
            return Some(Finding::new(part, self.quote(first, winning), Point::Promotion));
        }
        let motif = motifs.into_iter().find(|motif| motif.kind() != Kind::Promotion);
        let is_attacked = |role: &Role| {
            motif.as_ref().is_some_and(|it| it.kind() == Kind::Fork && it.concerns(*role))
        };
        let diff = match Vec::from_iter(
            [Role::Knight, Role::Bishop].into_iter().filter(is_attacked),
        )[..]
        {
            [forked] => diff.named_for(forked),
            _ => diff,
        };
        let effects = |ply: usize| {
            let step = Step::new(self, ply, combination.attacker).filter(|_| motif.is_none());
            step.iter()
                .flat_map(positional::candidates)
                .map(|(effect, _)| effect)
                .collect::<Vec<_>>()
        };
        // Without a motif, a quiet first move is told by what it attacks.
        let attack = effects(first)
            .into_iter()
            .filter(|effect| effect.is_an_attack() && effect.salience() >= 1.0)
            .filter(|effect| effect.target.is_none_or(|man| self.takes(combination.attacker, man)))
            .filter(|_| (2..=FIRST_FEW + 2).contains(&plies) && self.settled(first) == first + 1)
            .max_by(|a, b| a.salience().total_cmp(&b.salience()));
        let told = match &motif {
            Some(motif) => motif.line.moves.len(),
            None => {
                if attack.is_some() {
                    1
                } else {
                    plies
                }
            }
        };
        let proof = (told < plies).then(|| self.quote(first + told, plies - told));
        let opens_king = |effect: &Effect| effect.act == Act::OpensKing && diff.pawns() == 1;
        let also = attack.or_else(|| effects(first + plies - 1).into_iter().find(opens_king));
        Some(Finding {
            motif,
            proof,
            also,
            ..Finding::new(part, self.quote(first, told), Point::Material(diff))
        })
    }

    /// Whether the reply offers material or a pawn is given up later, and the mover stands no better
    /// for taking it.
    pub(super) fn meets_a_gambit(&self) -> bool {
        let is_quiet = |ply: usize| !self.position(ply).is_noisy(self.moves[ply]);
        let is_offer = self.sacrifice(1).is_some() && is_quiet(1);
        let is_late_pawn = self.diff().pawns() == 1
            && Combination::new(self, 0).plies_to_win().is_some_and(|plies| plies > FIRST_FEW);
        (is_offer || is_late_pawn) && is_quiet(0) && self.score.value() <= self.standing(0)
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
    pub(super) fn shot(&self, part: Part) -> Option<Finding> {
        let ply = part.first_ply();
        let (position, mv) = (self.position(ply), *self.moves.get(ply)?);
        let piece = Man { role: position.mover(mv), square: mv.to() };
        let is_shot = piece.role != Role::Pawn && !position.see_at_least(mv, -100);
        let diff = MaterialDiff::between(position, self.end().position(), position.turn());
        (is_shot && diff.pawns() >= 0)
            .then(|| Finding::new(part, self.quote(ply, 1), Point::Offer(piece)))
    }

    pub(super) fn recapture(&self, part: Part) -> Option<Finding> {
        let plies = Combination::new(self, 0).plies_to_win().unwrap_or(1).min(LONGEST_MATE);
        Some(Finding::new(part, self.quote(0, plies), Point::Recapture(self.taken_back()?)))
    }
}
