//! King and pawn against king, solved by retrograde analysis when it is first needed.
//!
//! The pawn is White's and on the queenside. All squares of the black king are solved at once, as
//! a bitboard, so the whole bitbase takes well under a millisecond.

use std::sync::LazyLock;

use shakmaty::attacks::{king_attacks, pawn_attacks, queen_attacks, rook_attacks};
use shakmaty::{Bitboard, Color, File, Rank, Role, Square};

use crate::board::Position;
use crate::board::geometry::{around, step};

/// By the white king's square, the squares on which the black king loses.
type Wins = [Bitboard; 64];

/// All positions with the pawn on one square.
#[derive(Clone, Copy)]
struct Slice {
    white_to_move: Wins,
    black_to_move: Wins,
}

/// By the pawn's file, and its rank from the second.
static BITBASE: LazyLock<[[Slice; 6]; 4]> =
    LazyLock::new(|| [File::A, File::B, File::C, File::D].map(solve_file));

/// The side with the pawn, if the ending is king and pawn against king and that side wins it.
#[inline(always)]
pub fn winner(position: &Position) -> Option<Color> {
    let pawn = position.role(Role::Pawn).first().filter(|_| position.occupied().count() == 3)?;
    let strong = Color::from_white(position.side(Color::White).contains(pawn));
    let mirror = strong.fold_wb(0, 56) | if pawn.file() > File::D { 7 } else { 0 };
    let [pawn, king, defender] = [pawn, position.king(strong), position.king(!strong)]
        .map(|square| Square::new(square.to_u32() ^ mirror));
    let slice = &BITBASE[pawn.file().to_usize()][pawn.rank().to_usize() - 1];
    let wins = if position.turn() == strong { &slice.white_to_move } else { &slice.black_to_move };
    wins[king.to_usize()].contains(defender).then_some(strong)
}

/// The pawn only moves on, so each rank depends only on those above it.
fn solve_file(file: File) -> [Slice; 6] {
    let unknown = [Bitboard::EMPTY; 64];
    let mut slices = [Slice { white_to_move: unknown, black_to_move: unknown }; 6];
    for index in (0..6).rev() {
        let pawn = Square::from_coords(file, Rank::ALL[index + 1]);
        let next = step(pawn, 8);
        let by_push = Square::ALL.map(|king| {
            let after = |steps: usize| slices[index + steps].black_to_move[king.to_usize()];
            match pawn.rank() {
                _ if king == next => Bitboard::EMPTY,
                Rank::Seventh => by_promotion(next, king),
                Rank::Second => after(1) | after(2).without(next),
                _ => after(1),
            }
        });
        slices[index] = solve_square(pawn, &by_push);
    }
    slices
}

/// A queen or a rook wins unless it is taken at once or stalemates.
fn by_promotion(square: Square, king: Square) -> Bitboard {
    let wins_with =
        |attacked| losing_squares(king, square, attacked, Bitboard::FULL.without(square));
    wins_with(queen_attacks(square, king.into())) | wins_with(rook_attacks(square, king.into()))
}

/// Adds wins by king moves to those by pawn moves, until no more are found.
fn solve_square(pawn: Square, by_push: &Wins) -> Slice {
    let attacked = pawn_attacks(Color::White, pawn);
    let mut black_to_move = [Bitboard::EMPTY; 64];
    loop {
        let white_to_move = Square::ALL.map(|king| {
            let steps = king_attacks(king).into_iter().map(|to| black_to_move[to.to_usize()]);
            let wins = steps.fold(by_push[king.to_usize()], |all, wins| all | wins);
            wins & legal_squares(king, pawn) & !attacked
        });
        let next = Square::ALL
            .map(|king| losing_squares(king, pawn, attacked, white_to_move[king.to_usize()]));
        if next == black_to_move {
            return Slice { white_to_move, black_to_move };
        }
        black_to_move = next;
    }
}

/// Where the black king may stand, with White's king and other man on these squares.
fn legal_squares(king: Square, man: Square) -> Bitboard {
    if king == man { Bitboard::EMPTY } else { !king_attacks(king).with(king).with(man) }
}

/// Where the black king, to move, is not stalemated and can only step onto `lost` squares.
fn losing_squares(king: Square, man: Square, attacked: Bitboard, lost: Bitboard) -> Bitboard {
    let free = !(king_attacks(king) | attacked).with(king);
    legal_squares(king, man) & (around(free) | attacked) & !around(free & !lost)
}
