//! The sum of the large tables, kept up as pieces move.
//!
//! For every square that a pawn could stand on, a running sum holds what a pawn there would be
//! worth beside all the pieces on the board. A move adds and subtracts one row of weights, which
//! takes a few vector instructions. A pawn's move costs nothing.

use bytemuck::Zeroable;
use shakmaty::{Bitboard, Color, Role, Square};

use super::features::squares::{with_king, with_pawn};
use super::sink::Sum;
use super::weights::Total;
use super::{PHASES, Weights};
use crate::board::Position;

/// A middlegame and an endgame value.
type Pair = [i32; PHASES];

fn phases(total: Total) -> Pair {
    [total.lanes()[0], total.lanes()[1]]
}

#[inline(always)]
fn plus(sum: Pair, sign: i32, pair: Pair) -> Pair {
    [sum[0] + sign * pair[0], sum[1] + sign * pair[1]]
}

/// A pawn's colour and square as one number.
const PAWNS: usize = 2 * 48;

#[inline(always)]
fn pawn_index(owner: Color, square: Square) -> usize {
    owner as usize * 48 + square.to_usize() - 8
}

/// The role, colour and square of a piece or a king as one number.
const PIECES: usize = 5 * 2 * 64;

#[inline(always)]
fn piece_index((side, role, square): (Color, Role, Square)) -> usize {
    ((role as usize - 2) * 2 + side as usize) * 64 + square.to_usize()
}

#[inline(always)]
fn owner(position: &Position, square: Square) -> Color {
    Color::from_white(position.side(Color::White).contains(square))
}

/// The indices of the pieces and kings on some squares.
#[inline(always)]
fn pieces(position: &Position, squares: Bitboard) -> impl Iterator<Item = usize> {
    (squares & position.occupied() & !position.role(Role::Pawn)).into_iter().map(|square| {
        let role = position.role_at(square).unwrap_or(Role::King);
        piece_index((owner(position, square), role, square))
    })
}

/// What one piece or several are worth with each pawn. `Weights::limit` keeps the sum of 32 in
/// range, and that of all the pieces of a game at odds unless the weights are absurd.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
struct Row([[i16; PHASES]; PAWNS]);

impl Row {
    #[inline(always)]
    fn add(&mut self, sign: i16, other: &Row) {
        for (sum, &value) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *sum = sum.wrapping_add(sign * value);
        }
    }
}

/// All the weights that concern the same two men, added up in advance.
#[derive(Zeroable)]
pub struct PairTables {
    with_pawns: [Row; PIECES],
    /// By a king's colour and square. A king's own entries are zero.
    with_kings: [[[Pair; PIECES]; 64]; 2],
}

impl PairTables {
    pub fn fill(&mut self, weights: &Weights) {
        for &role in &Role::ALL[1..] {
            for square in Square::ALL {
                self.enter(weights, (Color::White, role, square));
                self.enter(weights, (Color::Black, role, square));
            }
        }
    }

    fn enter(&mut self, weights: &Weights, piece: (Color, Role, Square)) {
        let index = piece_index(piece);
        for owner in Color::ALL {
            for pawn in !Bitboard::BACKRANKS {
                let sum = Sum::of(weights, |sum| with_pawn(piece, (owner, pawn), sum));
                self.with_pawns[index].0[pawn_index(owner, pawn)] =
                    phases(sum).map(|value| value as i16);
            }
            for king in Square::ALL.into_iter().filter(|_| piece.1 != Role::King) {
                let sum = Sum::of(weights, |sum| with_king(piece, (owner, king), sum));
                self.with_kings[owner as usize][king.to_usize()][index] = phases(sum);
            }
        }
    }
}

pub struct PairSums {
    /// The men that the sums belong to: those of the last position seen, wherever in the tree it was.
    seen: Position,
    with_pawns: Row,
    with_kings: Pair,
}

impl PairSums {
    pub fn new() -> PairSums {
        let seen = Position::assemble([], Color::White, Bitboard::EMPTY);
        PairSums { seen, with_pawns: Row::zeroed(), with_kings: Pair::default() }
    }

    /// The sum, for White, of all that `squares::pairs` reports.
    #[inline(always)]
    pub fn of(&mut self, tables: &PairTables, position: &Position) -> Total {
        self.catch_up(tables, position);
        let sum = position.role(Role::Pawn).into_iter().fold(self.with_kings, |sum, pawn| {
            plus(sum, 1, self.with_pawns.0[pawn_index(owner(position, pawn), pawn)].map(i32::from))
        });
        Total::of_phases(sum)
    }

    #[inline(always)]
    fn catch_up(&mut self, tables: &PairTables, position: &Position) {
        let changed = position.differences(&self.seen);
        let [white, black] = Color::ALL
            .map(|side| &tables.with_kings[side as usize][position.king(side).to_usize()]);
        let add_kings =
            |sum, sign, piece: usize| plus(plus(sum, sign, white[piece]), sign, black[piece]);

        let (mut with_pawns, mut with_kings) = (self.with_pawns, self.with_kings);
        for piece in pieces(&self.seen, changed) {
            with_pawns.add(-1, &tables.with_pawns[piece]);
            with_kings = add_kings(with_kings, -1, piece);
        }
        for piece in pieces(position, changed) {
            with_pawns.add(1, &tables.with_pawns[piece]);
            with_kings = add_kings(with_kings, 1, piece);
        }
        // A king that has moved stands differently to every piece.
        if changed.intersects(position.role(Role::King)) {
            let all = pieces(position, Bitboard::FULL);
            with_kings = all.fold(Pair::default(), |sum, piece| add_kings(sum, 1, piece));
        }
        self.seen.copy_men_from(position);
        (self.with_pawns, self.with_kings) = (with_pawns, with_kings);
    }
}
