//! Endgame knowledge: mating a bare king, and material that is hard to win with.

use shakmaty::{Bitboard, Color, Role, Square};

use super::non_pawn_material;
use crate::board::Position;
use crate::board::geometry::{edge_distance, rank_edge_distance, shade_of, west};
use crate::eval::sink::Sink;
use crate::eval::term::{Term, steps, terms};

terms! { Endgame from super::File::endgame.start();
    EDGE: "bare-king-at-edge" [] ~100, Asset, WonEnding, "bare king driven to the edge";
    CORNER: "bare-king-in-bishop-corner" [] ~100, Asset, WonEnding, "bare king driven to the bishop's corner";
    KINGS_CLOSE: "king-closing-in" [] ~100, Asset, WonEnding, "king closing in";
    BARE_KING: "bare-king" [] ~300, Asset, WonEnding, "enemy king is bare";
    /// By the side's lead in pieces.
    NO_PAWNS: "no-pawns-left" [steps(&["behind", "level", "a-little-ahead", "a-minor-ahead", "far-ahead"])] ~100, Neither, Balance;
    LONE_MINOR: "lone-minor-piece" [] ~150, Neither, Balance;
    BOTH_WINGS: "pawns-on-both-wings" [] ~30, Neither, Balance;
    /// For each pawn, when no piece is left on the board.
    PAWN_ENDING: "pawn-ending" [] ~50, Neither, Balance;
}

/// The side that has only pieces left and faces a bare king, if there is one.
#[inline(always)]
pub fn mating_side(position: &Position) -> Option<Color> {
    if position.role(Role::Pawn).any() {
        return None;
    }
    let (white, black) = (position.non_pawns(Color::White), position.non_pawns(Color::Black));
    (white.any() != black.any()).then_some(Color::from_white(white.any()))
}

/// Results say little about the way to a certain win, and one weight of the wrong sign in the
/// mating net spoils every later game.
pub const FLOORS: [(Term, i32); 4] =
    [(BARE_KING.term(), 250), (EDGE.term(), 10), (CORNER.term(), 40), (KINGS_CLOSE.term(), 10)];

/// Each feature grows as the net closes.
#[inline(always)]
pub fn mating_net(position: &Position, us: Color, sink: &mut impl Sink) {
    let (king, bare_king) = (position.king(us), position.king(!us));
    sink.one(us, BARE_KING.term(), bare_king);
    let walk =
        |a: Square, b: Square| (a.file().distance(b.file()) + a.rank().distance(b.rank())) as i32;
    sink.count(us, KINGS_CLOSE.term(), 14 - walk(king, bare_king), king.into());

    let bishop = position.pieces(us, Role::Bishop).single_square();
    match bishop.filter(|_| position.straight_sliders().is_empty()) {
        // Bishop and knight can only force mate in a corner of the bishop's colour.
        Some(bishop) => {
            let corners = (Bitboard::CORNERS & shade_of(bishop)).into_iter();
            let distance = corners.map(|corner| walk(corner, bare_king)).min().unwrap_or(7);
            sink.count(us, CORNER.term(), 4 * (7 - distance), bare_king.into());
        }
        None => {
            let room = edge_distance(bare_king.file()) + rank_edge_distance(bare_king.rank());
            sink.count(us, EDGE.term(), 2 * (6 - room as i32), bare_king.into());
        }
    }
}

#[inline(always)]
pub fn both_wings(position: &Position, us: Color, sink: &mut impl Sink) {
    let pawns = position.pieces(us, Role::Pawn);
    let queenside = Bitboard::WEST & west(Bitboard::WEST);
    let both_wings = pawns.intersects(queenside) & pawns.intersects(queenside.flip_horizontal());
    sink.count(us, BOTH_WINGS.term(), i32::from(both_wings), Bitboard::EMPTY);
}

#[inline(always)]
pub fn material_to_win(position: &Position, us: Color, sink: &mut impl Sink) {
    let pawns = position.pieces(us, Role::Pawn);
    if pawns.is_empty() {
        let points = non_pawn_material(position, us);
        let lead = match points - non_pawn_material(position, !us) {
            ..0 => 0,
            0 => 1,
            1..=2 => 2,
            3 => 3,
            4.. => 4,
        };
        sink.count(us, NO_PAWNS.at([lead]), 1, Bitboard::EMPTY);
        sink.count(us, LONE_MINOR.term(), i32::from(points == 3), position.non_pawns(us));
    }
    if (position.non_pawns(us) | position.non_pawns(!us)).is_empty() {
        sink.count(us, PAWN_ENDING.term(), pawns.count() as i32, Bitboard::EMPTY);
    }
}
