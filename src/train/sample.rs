//! A labelled position, packed small enough to hold many millions in memory.

use shakmaty::{Bitboard, Color, Role};

use super::record::encode_move;
use crate::board::{Game, Move, Position};
use crate::eval::{MAX_EVAL, expected_result};
use crate::search::{fading_plies, params};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    occupied: Bitboard,
    /// Four bits for each occupied square: the colour above the role. Role 7 is a rook that may castle.
    pieces: [u8; 16],
    turn: Color,
    halfmoves: u8,
    /// The search's score for White, if the data has one.
    pub score: Option<i16>,
    /// White's share of the point.
    pub result: f32,
    /// The TD(λ) target: the best guess at the share of the point that White could expect here.
    pub target: f32,
}

const CASTLING_ROOK: u8 = 7;
/// In the target, each ply's score counts this much as the one before it.
const DECAY: f32 = 0.92;
/// The result's share of the target of a position that comes without its game.
const LONE_RESULT_SHARE: f32 = 0.4;

impl Sample {
    /// Whether there is anything to learn from a position: it is not in check, and has the men of
    /// an ordinary game, which are all that a sample holds.
    pub fn suits(position: &Position) -> bool {
        let is_ordinary = |side: Color| {
            position.side(side).count() <= 16 && position.pieces(side, Role::Pawn).count() <= 8
        };
        !position.in_check() && Color::ALL.into_iter().all(is_ordinary)
    }

    pub fn new(position: &Position, score: Option<i16>, result: f32) -> Sample {
        let mut pieces = [0; 16];
        for (index, square) in position.occupied().into_iter().enumerate() {
            let role = match position.role_at(square) {
                Some(role) if !position.castling().contains(square) => role as u8,
                _ => CASTLING_ROOK,
            };
            let is_white = position.side(Color::White).contains(square);
            pieces[index / 2] |= (u8::from(is_white) << 3 | role) << (index % 2 * 4);
        }
        let (occupied, turn) = (position.occupied(), position.turn());
        let halfmoves = position.halfmoves().min(100) as u8;
        let sample = Sample { occupied, pieces, turn, halfmoves, score, result, target: result };
        Sample { target: sample.mixed(LONE_RESULT_SHARE), ..sample }
    }

    /// The part of the evaluation that the search leaves, this long after the last progress.
    pub fn unfaded(&self, position: &Position) -> f64 {
        1.0 - f64::from(fading_plies(position, self.halfmoves.into()))
            / f64::from(params::fade_plies())
    }

    /// A mix of the result and what the score promises.
    pub fn mixed(&self, result_share: f32) -> f32 {
        let promise = self.score.map_or(self.result, |score| expected_result(score.into()));
        result_share * self.result + (1.0 - result_share) * promise
    }

    /// The position, with all that the evaluation looks at.
    pub fn position(&self) -> Position {
        let codes = || {
            let code = |index: usize| self.pieces[index / 2 % 16] >> (index % 2 * 4) & 15;
            self.occupied.into_iter().enumerate().map(move |(index, square)| (square, code(index)))
        };
        const ROLES: [Role; 8] = [
            Role::Rook,
            Role::Pawn,
            Role::Knight,
            Role::Bishop,
            Role::Rook,
            Role::Queen,
            Role::King,
            Role::Rook,
        ];
        let castling = codes().fold(0, |rooks, (square, code)| {
            rooks | u64::from(code & 7 == CASTLING_ROOK) << square.to_u32()
        });
        let pieces = codes().map(|(square, code)| {
            (square, ROLES[usize::from(code & 7)].of(Color::from_white(code > 7)))
        });
        Position::assemble(pieces, self.turn, Bitboard(castling))
    }
}

/// A game to learn from.
pub struct Scored {
    pub start: Game,
    pub winner: Option<Color>,
    /// Each move with the search's score for White before it. A move from a book has none.
    pub moves: Vec<(Move, Option<i16>)>,
}

impl Scored {
    /// The target at each ply: an average of the scores from there on, and at last of the result.
    /// It sees further than one score, and holds less luck than the result. This is TD(λ).
    fn targets(&self, result: f32) -> Vec<f32> {
        let mut targets = vec![result; self.moves.len() + 1];
        for (ply, &(_, score)) in self.moves.iter().enumerate().rev() {
            let promise = score.map_or(targets[ply + 1], |score| expected_result(score.into()));
            targets[ply] = DECAY * targets[ply + 1] + (1.0 - DECAY) * promise;
        }
        targets
    }

    /// The positions that an evaluation can be expected to judge: those that are not in check,
    /// have a quiet best move and are not yet solved.
    pub fn samples(&self) -> Vec<Sample> {
        let result = self.winner.map_or(0.5, |side| side.fold_wb(1.0, 0.0));
        let (mut position, mut samples) = (self.start.position().clone(), Vec::new());
        for (&(mv, score), target) in self.moves.iter().zip(self.targets(result)) {
            let is_open = score.is_some_and(|score| i32::from(score).abs() <= MAX_EVAL);
            if Sample::suits(&position) && !position.is_noisy(mv) && is_open {
                samples.push(Sample { target, ..Sample::new(&position, score, result) });
            }
            position = position.play(mv);
        }
        samples
    }

    /// A number that is the same for the same game, whatever file it is in.
    pub fn fingerprint(&self) -> u64 {
        let start = u64::from(crc32fast::hash(self.start.fen().as_bytes()));
        self.moves.iter().fold(start, |hash, &(mv, _)| {
            (hash.rotate_left(23) ^ u64::from(encode_move(mv))).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        })
    }
}
