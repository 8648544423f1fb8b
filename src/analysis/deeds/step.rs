//! One move of a line, with the exchange that it starts, and what its deeds are worth.

use shakmaty::{Bitboard, Color, Role, Square};

use super::{Act, Candidate, Deed};
use crate::analysis::comparison::Branch;
use crate::analysis::men::{Man, man_at};
use crate::board::{LastMove, Move, Position};
use crate::eval::{Entry, Ledger, Theme};

/// The move itself must change a measure by this many centipawns.
const AT_ONCE: f64 = 6.0;
/// Players make more of a thing with a name than the weights do, which spread it over many tables.
const NAMED: f64 = 2.0;

/// The part of the ledger in which a deed shows.
#[derive(Clone, Copy)]
pub enum Measure {
    King(Color),
    /// The piece that stands here before the step.
    Piece(Square),
    Center,
    Passers(Color),
    /// A thing that a side has or lacks.
    Feature(Theme, Color),
    /// The ledger has no term for it, and its finder has seen to it that it is only in this line.
    Fixed(f64),
}

pub struct Step<'a> {
    pub line: &'a Branch,
    pub other: &'a Branch,
    pub ply: usize,
    /// The plies of the line up to the end of the exchange.
    pub settled: usize,
    /// The side that is better off in this line than in the other.
    pub gainer: Color,
    /// Its deeds are measured against the position before it, and not against the other line.
    is_on_its_own: bool,
}

/// Where the man that starts on a square stands in each position of a branch, while he lasts.
fn track(branch: &Branch, mut square: Square) -> Vec<Square> {
    let (piece, mut squares) = (branch.position(0).piece_at(square), vec![square]);
    for (ply, mv) in branch.moves.iter().enumerate() {
        square = if mv.from() == square { mv.to() } else { square };
        if branch.position(ply + 1).piece_at(square) != piece {
            break;
        }
        squares.push(square);
    }
    squares
}

/// What a piece's post is worth to White.
pub fn post_value(ledger: &Ledger, square: Square) -> f64 {
    use Theme::*;
    ledger.sum(|entry| {
        entry.place == square.into()
            && matches!(entry.theme, Placement | Mobility | Outpost | RookFile | BishopColour)
    })
}

pub fn places(ledger: &Ledger, theme: Theme, side: Color) -> Bitboard {
    let chosen = ledger.entries.iter().filter(|entry| (entry.theme, entry.side) == (theme, side));
    chosen.fold(Bitboard::EMPTY, |places, entry| places | entry.place)
}

fn is_about_king(entry: &Entry, side: Color) -> bool {
    match entry.theme {
        Theme::KingAttack => entry.side != side,
        Theme::Shelter | Theme::Safety | Theme::Castling => entry.side == side,
        Theme::Placement => entry.side == side && entry.own_role() == Some(Role::King),
        _ => false,
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

impl<'a> Step<'a> {
    pub fn new(line: &'a Branch, other: &'a Branch, ply: usize, gainer: Color) -> Step<'a> {
        Step { line, other, ply, settled: line.settled(ply), gainer, is_on_its_own: false }
    }

    pub fn on_its_own(self) -> Step<'a> {
        Step { is_on_its_own: true, ..self }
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
        Man { role: Role::King, square: self.line.position(self.ply + 1).king(side) }
    }

    /// Whether the other line does without this move for the time being.
    pub fn is_only_here(&self) -> bool {
        !self.other.moves.iter().take(self.ply + 3).any(|&mv| mv == self.mv())
    }

    /// Whether the other line's first move takes this reply away, or makes it cost material.
    /// A check only puts it off.
    pub fn is_enabled(&self) -> bool {
        let (position, mv) = (self.other.position(1), self.mv());
        let is_playable = position.legal_moves().contains(&mv) && position.see_at_least(mv, 0);
        !is_playable && !position.in_check()
    }

    /// Whether it only takes back what the move before it took.
    pub fn is_recapture(&self) -> bool {
        let last = self.line.games[self.ply].last_move();
        matches!(last, LastMove::Capture { square, .. } if square == self.mv().to())
    }

    pub fn deed(&self, act: Act, man: Man, side: Color, measure: Measure) -> Candidate {
        (Deed { act, man, side }, measure)
    }

    /// The squares of a side's feature before the step and after it, and at the ends of this line
    /// and the other.
    pub fn feature(&self, theme: Theme, side: Color) -> [Bitboard; 4] {
        let ledgers = &self.line.ledgers;
        let other = if self.is_on_its_own { &ledgers[self.ply] } else { self.other.end_ledger() };
        [&ledgers[self.ply], &ledgers[self.settled], self.line.end_ledger(), other]
            .map(|ledger| places(ledger, theme, side))
    }

    /// A measure's worth to the gainer in each position of a branch.
    fn series(&self, branch: &Branch, measure: Measure) -> Vec<f64> {
        let sums = |chosen: &dyn Fn(&Entry) -> bool| {
            branch.ledgers.iter().map(|ledger| ledger.sum(chosen)).collect::<Vec<_>>()
        };
        let values = match measure {
            Measure::King(side) => sums(&|entry| is_about_king(entry, side)),
            Measure::Center => sums(&|entry| matches!(entry.theme, Theme::Center | Theme::Space)),
            Measure::Passers(side) => {
                sums(&|entry| (entry.theme, entry.side) == (Theme::Passer, side))
            }
            Measure::Feature(theme, side) => {
                sums(&|entry| (entry.theme, entry.side) == (theme, side))
            }
            Measure::Piece(square) => {
                let mut homes = self.line.position(0).occupied().into_iter();
                let home =
                    homes.find(|&home| track(self.line, home).get(self.ply) == Some(&square));
                let path = home.map(|home| track(branch, home)).unwrap_or_default();
                branch.ledgers.iter().zip(path).map(|(ledger, at)| post_value(ledger, at)).collect()
            }
            Measure::Fixed(_) => Vec::new(),
        };
        values.into_iter().map(|value| self.gainer.fold_wb(value, -value)).collect()
    }

    /// What a deed is worth in centipawns: nothing, unless the step brings it about and it lasts.
    pub fn weigh(&self, measure: Measure) -> f64 {
        if let Measure::Fixed(weight) = measure {
            return weight;
        }
        let (here, there) = (self.series(self.line, measure), self.series(self.other, measure));
        let (Some(&before), Some(since @ [_, ..])) = (here.get(self.ply), here.get(self.settled..))
        else {
            return 0.0;
        };
        let otherwise = match there.get(1..) {
            Some(rest @ [_, ..]) if !self.is_on_its_own => rest,
            _ => &[before],
        };
        // A check, say, only shows its harm once it has been answered.
        let at_once = since.iter().take(2).fold(f64::MIN, |most, &value| most.max(value)) - before;
        let at_the_end = since[since.len() - 1] - otherwise[otherwise.len() - 1];
        let lasting = (mean(since) - mean(otherwise)).min(2.0 * at_the_end);
        match measure {
            Measure::Feature(..) => NAMED * lasting.max(0.0) + super::NOTABLE,
            _ if at_once < AT_ONCE => 0.0,
            _ => lasting.min(3.0 * at_once),
        }
    }
}
