//! One move of a line, with the exchange that it starts.

use shakmaty::{Bitboard, Color, Role, Square};

use super::{Act, Candidate, Effect, Measure};
use crate::analysis::comparison::Branch;
use crate::analysis::material::MaterialDiff;
use crate::analysis::men::{Man, man_at, reach};
use crate::board::{Move, Position};
use crate::eval::Theme;

#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub line: &'a Branch,
    pub ply: usize,
    /// The plies of the line up to the end of the exchange.
    pub settled: usize,
    /// Only what is good for this side is looked for.
    pub gainer: Color,
}

impl<'a> Step<'a> {
    /// There is none past the end of the line.
    pub fn new(line: &'a Branch, ply: usize, gainer: Color) -> Option<Step<'a>> {
        (ply < line.moves.len()).then(|| Step { line, ply, settled: line.settled(ply), gainer })
    }

    pub fn mv(&self) -> Move {
        self.line.moves[self.ply]
    }

    pub fn before(&self) -> &Position {
        self.line.position(self.ply)
    }

    /// The position once the exchange is over.
    pub fn after(&self) -> &Position {
        self.line.position(self.settled)
    }

    pub fn actor(&self) -> Color {
        self.before().turn()
    }

    /// Whether the move does its own side good, and not harm.
    pub fn is_gain(&self) -> bool {
        self.actor() == self.gainer
    }

    /// The man that moves, where he starts.
    pub fn mover(&self) -> Man {
        Man { role: self.before().mover(self.mv()), square: self.mv().from() }
    }

    /// The same where he lands, unless he castles or is taken there.
    pub fn landed(&self) -> Option<Man> {
        man_at(self.after(), self.mv().to())
            .filter(|_| self.settled == self.ply + 1 && !self.mv().is_castle())
    }

    pub fn king(&self, side: Color) -> Man {
        Man { role: Role::King, square: self.after().king(side) }
    }

    /// Whether each earlier move of its side forces matters, or is by the same man.
    pub fn is_led_up_to(&self) -> bool {
        let (line, mut from) = (self.line, self.mv().from());
        (self.ply % 2..self.ply).step_by(2).rev().all(|ply| {
            let (mv, after) = (line.moves[ply], line.position(ply + 1));
            let is_same_man = mv.to() == from;
            from = if is_same_man { mv.from() } else { from };
            let is_answered = reach(after, mv.to()).contains(line.moves[ply + 1].from())
                || line.settled(ply) > ply + 1;
            is_same_man || is_answered || after.in_check()
        })
    }

    /// Whether the move at a ply of its line takes back or answers a check, and so has no real rivals.
    pub fn starts_by_force(&self, ply: usize) -> bool {
        self.line.position(ply).in_check() || ply > 0 && self.line.settled(ply - 1) > ply
    }

    /// Whether it comes in the middle of a trade, with a piece or more still to be taken back after
    /// some plies.
    pub fn is_unsettled(&self, plies: usize) -> bool {
        let lead = |plies| {
            MaterialDiff::between(self.line.position(0), self.line.position(plies), self.gainer)
                .pawns()
        };
        self.ply > 1 && lead(plies) + 3 <= lead(self.line.moves.len()).min(0)
    }

    /// What the gainer has given up from the start of the line, if it does not get it back.
    pub fn price(&self) -> MaterialDiff {
        let lost = |plies| {
            MaterialDiff::between(self.line.position(0), self.line.position(plies), !self.gainer)
        };
        let (now, in_the_end) = (lost(self.settled), lost(self.line.moves.len()));
        let is_offer = !self.before().see_at_least(self.mv(), 0);
        if is_offer && in_the_end.pawns() > 0 { now } else { MaterialDiff::default() }
    }

    pub fn effect(&self, act: Act, man: Man, side: Color, measure: Measure) -> Candidate {
        (Effect { act, man, side, target: None }, measure)
    }

    /// The posts of the pieces that stand on some squares before the step.
    pub fn pieces(&self, squares: impl IntoIterator<Item = Square>) -> Measure {
        let (squares, start) = (Bitboard::from_iter(squares), self.line.position(0));
        let leads_there = |&home: &Square| {
            self.line.follow(home, self.ply).is_some_and(|now| squares.contains(now))
        };
        Measure::Pieces(
            (start.occupied() & !start.role(Role::Pawn)).into_iter().filter(leads_there).collect(),
        )
    }

    /// The squares of a side's feature before the step, after it, and at the end of the line.
    pub fn feature(&self, theme: Theme, side: Color) -> [Bitboard; 3] {
        [self.ply, self.settled, self.line.moves.len()].map(|plies| {
            let entries = self.line.ledgers[plies].entries.iter();
            entries
                .filter(|entry| (entry.theme, entry.side) == (theme, side))
                .flat_map(|entry| entry.place)
                .collect()
        })
    }

    /// What the step itself adds to a measure. A check, say, only shows its harm once it has been
    /// answered, so the next position counts too.
    pub fn at_once(&self, measure: Measure) -> f64 {
        let value =
            |plies: usize| measure.at(self.line, plies.min(self.line.moves.len()), self.gainer);
        value(self.settled).max(value(self.settled + 1)) - value(self.ply)
    }
}
