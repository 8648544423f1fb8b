//! Endings of kings and pawns, which turn on races and on single tempi.

use shakmaty::{Bitboard, Color, Role, Square, attacks};

use crate::board::Position;
use crate::board::geometry::{
    ahead, beside, edge_distance, forward, pawn_attacks, ranks, relative_rank,
};
use crate::eval::kpk;
use crate::eval::sink::Sink;
use crate::eval::term::{TURN, Term, cases, terms, up_to};

terms! { Endgame from super::File::pawn_endings.start();
    OPPOSITION: "opposition" [] ~40, Asset, Ending, "opposition";
    /// By our king's and their king's distance from the nearest enemy pawn that no pawn defends.
    RAID: "king-raid" [TURN, up_to(7), up_to(7)] ~50, Neither, Ending;
    /// By the moves that our fastest passed pawn needs, and theirs. Zero means that there is none.
    RACE: "pawn-race" [TURN, up_to(5).unordered(), up_to(5).unordered()] ~80, Neither, Ending;
    KEY_SQUARE: "key-square" [cases(&["lone-pawn", "more-pawns"])] ~150, Asset, Ending, "king on a key square";
    WON: "won-pawn-ending" [] ~150, Asset, WonEnding, "won king and pawn ending";
    SPARE_MOVES: "spare-moves" [up_to(4)] ~30, Neither, Ending;
}

/// The other terms do not know which of these endings are won, and may make little of one.
pub const FLOORS: [(Term, i32); 1] = [(WON.term(), 250)];

/// Reports nothing while a piece is on the board.
#[inline(always)]
pub fn all(position: &Position, passers: Bitboard, sink: &mut impl Sink) {
    if (position.non_pawns(Color::White) | position.non_pawns(Color::Black)).is_empty() {
        let winner = kpk::winner(position);
        side(position, Color::White, passers, winner, sink);
        side(position, Color::Black, passers, winner, sink);
    }
}

#[inline(always)]
fn side(
    position: &Position,
    us: Color,
    passers: Bitboard,
    winner: Option<Color>,
    sink: &mut impl Sink,
) {
    kings(position, us, passers, sink);
    tempi(position, us, passers, sink);
    if winner == Some(us) {
        sink.all(us, WON.term(), position.role(Role::Pawn));
    }
}

#[inline(always)]
fn kings(position: &Position, us: Color, passers: Bitboard, sink: &mut impl Sink) {
    let (king, enemy) = (position.king(us), position.king(!us));
    let facing =
        king.distance(enemy) == 2 && (king.file() == enemy.file() || king.rank() == enemy.rank());
    sink.when(facing && position.turn() != us, us, OPPOSITION.term(), king);

    let theirs = position.pieces(!us, Role::Pawn);
    let targets = (theirs & !pawn_attacks(!us, theirs)).into_iter();
    let distances = |pawn: Square| (king.distance(pawn), 7 - enemy.distance(pawn));
    if let Some((near, unguarded)) = targets.map(distances).min() {
        let turn = usize::from(position.turn() == us);
        sink.one(us, RAID.at([turn, near as usize, 7 - unguarded as usize]), king);
    }

    let escorts = |pawn: Square| {
        let is_exposed = enemy.distance(pawn) < king.distance(pawn);
        edge_distance(pawn.file()) > 0 && !is_exposed && key_squares(us, pawn).contains(king)
    };
    let holds_key = (passers & position.side(us)).into_iter().any(escorts);
    sink.when(
        holds_key,
        us,
        KEY_SQUARE.at([position.role(Role::Pawn).more_than_one().into()]),
        king,
    );
}

/// The squares from which a king can bring its pawn through, whoever has the move.
#[inline(always)]
fn key_squares(us: Color, pawn: Square) -> Bitboard {
    let next = forward(us, pawn.into());
    let line = forward(us, next) | next & ranks(us, 5, 7);
    line | beside(line)
}

#[inline(always)]
fn tempi(position: &Position, us: Color, passers: Bitboard, sink: &mut impl Sink) {
    let fastest = |side: Color| {
        let is_clear = |&pawn: &Square| ahead(side, pawn.into()).is_disjoint(position.occupied());
        let runners = (passers & position.side(side)).into_iter().filter(is_clear);
        runners.map(|pawn| (7 - relative_rank(side, pawn)).min(5)).min().unwrap_or(0)
    };
    let (turn, moves) = (usize::from(position.turn() == us), fastest(us));
    sink.count(us, RACE.at([turn, moves, fastest(!us)]), i32::from(moves > 0), Bitboard::EMPTY);

    let guarded = pawn_attacks(!us, position.pieces(!us, Role::Pawn))
        | attacks::king_attacks(position.king(!us));
    let steps = forward(us, position.pieces(us, Role::Pawn)) & !position.occupied() & !guarded;
    sink.count(us, SPARE_MOVES.at([steps.count().min(4)]), 1, Bitboard::EMPTY);
}
