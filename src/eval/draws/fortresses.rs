//! Draws with pawns and minor pieces.

use shakmaty::Color::{Black, White};
use shakmaty::Role::{Bishop, Pawn};
use shakmaty::Square::{A6, A7, A8, B6, B7, B8, C7, C8};
use shakmaty::attacks::ray;
use shakmaty::{Bitboard, Color, File, Rank};

use super::Rule;
use super::view::Army;
use crate::board::geometry::{ahead, beside, flood, forward, pawn_attacks, ranks, shade_of};
use crate::eval::kpk;

const A_FILE: Bitboard = Bitboard::from_file(File::A);
const B_FILE: Bitboard = Bitboard::from_file(File::B);

pub const KING_AND_PAWN: Rule = Rule {
    name: "drawn king and pawn ending",
    material: &[("P", "")],
    holds: |view| kpk::winner(view.position).is_none(),
    winnability: 0,
};

/// A king in front of rook's pawns reaches the corner, and can only be stalemated there.
pub const ROOKS_PAWNS: Rule = Rule {
    name: "rook's pawns",
    material: &[("P+", "")],
    holds: |view| {
        let (pawns, king) = (view.white.pawns(), view.black.king);
        let steps_in = [C7, C8].contains(&king) && view.turn == Black && !pawns.contains(A7);
        pawns.more_than_one()
            && pawns.is_subset(A_FILE)
            && (king.file() <= File::B || steps_in)
            && pawns.into_iter().all(|pawn| pawn.rank() < king.rank())
    },
    winnability: 0,
};

/// The bishop does not control the corner. A black b-pawn could be made to turn a rook's pawn
/// into a knight's pawn, and a far advanced pawn has chances of its own.
pub const WRONG_BISHOP: Rule = Rule {
    name: "wrong bishop",
    material: &[("B+P+", ""), ("B+P+", "P"), ("B+P+", "PP")],
    holds: |view| {
        let (pawns, theirs) = (view.white.pawns(), view.black.pawns());
        let capturable = B_FILE & ahead(White, beside(pawns));
        let steps = view.black_steps_to(B7);
        let wins_the_race = steps <= 2
            && view.white_steps_to(B7) > steps + 1
            && pawns.is_subset(ranks(White, 1, 3));
        pawns.is_subset(A_FILE)
            && view.white.all(Bishop).is_disjoint(shade_of(A8))
            && (view.black.king.distance(A8) <= 1 || wins_the_race)
            && theirs.is_disjoint(capturable)
            && !(theirs & !A_FILE & ranks(Black, 4, 6)).more_than_one()
    },
    winnability: 0,
};

/// Black's pawn at home blocks White's, and its king cannot be driven from the pawn's side.
pub const BLOCKED_PAWN: Rule = Rule {
    name: "blocked pawn fortress",
    material: &[("BP+", "P"), ("P", "P")],
    holds: |view| {
        let (pawns, king) = (view.white.pawns(), view.black.king);
        let is_shut_out = king.file() == File::C && view.white.all(Bishop).intersects(ray(B8, C7));
        // Left to itself, White's pawn would be lost.
        let is_guarded = view.white.all(Bishop).any() || view.white.king.distance(B6) <= 3;
        is_guarded
            && match view.black.the(Pawn) {
                // With a second pawn, White would give the bishop on a6 or c6.
                B7 => {
                    pawns == B6.into()
                        && [A8, B8, C8].contains(&king)
                        && view.white.king.distance(A8) > 1
                }
                A7 => {
                    pawns.contains(A6)
                        && pawns.is_subset(A_FILE)
                        && [A8, B8, C8, C7].contains(&king)
                        && !is_shut_out
                }
                _ => false,
            }
    },
    winnability: 0,
};

/// No pawn can move, and no king or bishop can ever attack one.
pub const LOCKED_PAWNS: Rule = Rule {
    name: "locked pawns",
    material: &[("B*P+", "B*P+")],
    holds: |view| {
        let pawns = view.white.pawns() | view.black.pawns();
        let is_stuck = |us: Color, ours: &Army, theirs: &Army| {
            let walkable = !ours.pawns() & !pawn_attacks(!us, theirs.pawns());
            forward(us, ours.pawns()).is_subset(pawns)
                && pawn_attacks(us, ours.pawns()).is_disjoint(theirs.pawns())
                && ours.all(Bishop).into_iter().all(|at| shade_of(at).is_disjoint(theirs.pawns()))
                && flood(ours.king, walkable).is_disjoint(theirs.pawns())
        };
        is_stuck(White, &view.white, &view.black) && is_stuck(Black, &view.black, &view.white)
    },
    winnability: 0,
};

/// Whatever guards the pawn, White's king cannot come near without giving stalemate. If it is
/// there already it may mate, which the search will see.
pub const KNIGHT_AND_ROOKS_PAWN: Rule = Rule {
    name: "knight and rook's pawn on the seventh",
    material: &[("NP", "")],
    holds: |view| view.white.the(Pawn) == A7 && [A8, B7].contains(&view.black.king),
    winnability: 0,
};

/// Against a pawn that is about to queen they may even lose, which the search will see.
pub const BISHOPS_OF_ONE_COLOUR: Rule = Rule {
    name: "bishops of one colour",
    material: &[("B+", ""), ("B+", "P"), ("B+", "PP")],
    holds: |view| {
        let bishops = view.white.all(Bishop);
        bishops.more_than_one() && bishops.is_subset(shade_of(view.white.the(Bishop)))
    },
    winnability: 0,
};

pub const TWO_KNIGHTS: Rule = Rule {
    name: "two knights cannot force mate",
    material: &[("NN", ""), ("NN", "N"), ("NN", "B")],
    holds: |_| true,
    winnability: 0,
};

/// The piece cannot mate, and gives itself up for the pawn.
pub const MINOR_PIECE_AGAINST_PAWN: Rule = Rule {
    name: "minor piece against pawn",
    material: &[("B", "P"), ("N", "P")],
    holds: |view| view.black.the(Pawn).rank() > Rank::Third,
    winnability: 0,
};
