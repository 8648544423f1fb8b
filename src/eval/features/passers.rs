//! Passed pawns: how far they are, who escorts them and what stands in their way.

use shakmaty::{Bitboard, Color, Role, Square, attacks};

use crate::board::geometry::{
    ahead, beside, edge_distance, forward, pawn_attacks, relative_rank, step,
};
use crate::board::{Position, role_index};
use crate::eval::attacks::Attacks;
use crate::eval::sink::Sink;
use crate::eval::term::{Axis, FILE_PAIRS, RANKS, ROLES, Term, cases, terms, up_to};

/// The enemy's pieces.
const DEFENDERS: Axis = cases(&["none", "knight", "bishop", "rook", "queen", "two", "more"]);
const FREEDOM: Axis = cases(&["blockaded", "held-back", "able-to-advance", "with-a-free-path"]);

terms! { PawnStructure from super::File::passers.start();
    PASSED: "passed-pawn" [RANKS.rising()] ~150, Neither, Passer;
    PASSED_FILE: "passed-pawn-file" [FILE_PAIRS] ~20, Neither, Passer;
    CONNECTED: "connected-passer" [RANKS] ~30, Neither, Passer;
    CANDIDATE: "candidate-passer" [RANKS] ~40, Asset, Candidate, "candidate passed pawn";
    /// By the king's distance from the square in front of the pawn.
    OWN_KING: "passer-own-king" [RANKS, up_to(7)] ~50, Neither, Passer;
    ENEMY_KING: "passer-enemy-king" [RANKS, up_to(7)] ~70, Neither, Passer;
    PATH: "passer-path" [FREEDOM, RANKS] ~70, Neither, Passer;
    ON_THE_MOVE: "passer-to-move" [FREEDOM, RANKS] ~30, Neither, Passer;
    AGAINST: "passer-against" [DEFENDERS, RANKS] ~30, Neither, Passer;
    KING_IN_FRONT: "passer-king-in-front" [DEFENDERS, RANKS] ~40, Neither, Passer;
    BLOCKADER: "passer-blockader" [ROLES, RANKS] ~20, Neither, Passer;
    CONTEST: "passer-contest" [cases(&["alone", "defended", "attacked", "both"]), RANKS] ~20, Neither, Passer;
    COVERED: "passer-covered" [cases(&["whole-path", "last-square", "where-attacked"]), RANKS] ~20, Neither, Passer;
    ESCORTED: "passer-escorted" [RANKS] ~40, Neither, Passer;
    ROOK_BEHIND: "rook-behind-passer" [cases(&["own", "enemy"]), RANKS] ~30, Neither, Passer;
    UNSTOPPABLE: "unstoppable-passer" [] ~300, Asset, Passer, "passed pawn that the king cannot catch";
}

/// A side with such a pawn has mostly won anyway, so games leave its sign to chance.
pub const FLOORS: [(Term, i32); 1] = [(UNSTOPPABLE.term(), 50)];

/// The foremost pawns of the files on which no enemy pawn stands ahead.
#[inline(always)]
fn unopposed(position: &Position, us: Color) -> Bitboard {
    position.pieces(us, Role::Pawn) & !ahead(!us, position.role(Role::Pawn))
}

#[inline(always)]
pub fn passed_pawns(position: &Position, us: Color) -> Bitboard {
    unopposed(position, us) & !beside(ahead(!us, position.pieces(!us, Role::Pawn)))
}

/// Reports and returns the passed pawns of a side.
#[inline(always)]
pub fn find(position: &Position, us: Color, sink: &mut impl Sink) -> Bitboard {
    let (ours, theirs) = (position.pieces(us, Role::Pawn), position.pieces(!us, Role::Pawn));
    let passers = passed_pawns(position, us);
    for pawn in passers {
        let rank = relative_rank(us, pawn);
        sink.one(us, PASSED.at([rank]), pawn);
        sink.one(us, PASSED_FILE.at([edge_distance(pawn.file())]), pawn);
        let has_partner = attacks::king_attacks(pawn).intersects(passers);
        sink.when(has_partner, us, CONNECTED.at([rank]), pawn);
    }
    for pawn in unopposed(position, us) & !passers {
        let square = Bitboard::from(pawn);
        let sentries = theirs & beside(ahead(us, square));
        let helpers = ours & pawn_attacks(us, square) | ours & beside(square | ahead(!us, square));
        let is_candidate = helpers.count() >= sentries.count();
        sink.when(is_candidate, us, CANDIDATE.at([relative_rank(us, pawn)]), pawn);
    }
    passers
}

#[inline(always)]
pub fn king_distances(position: &Position, us: Color, passers: Bitboard, sink: &mut impl Sink) {
    for pawn in passers & position.side(us) {
        let (rank, stop) = (relative_rank(us, pawn), step(pawn, us.fold_wb(8, -8)));
        let distance = |side: Color| position.king(side).distance(stop) as usize;
        sink.one(us, OWN_KING.at([rank, distance(us)]), pawn);
        sink.one(us, ENEMY_KING.at([rank, distance(!us)]), pawn);
    }
}

#[inline(always)]
pub fn prospects(
    position: &Position,
    us: Color,
    passers: Bitboard,
    attacks: &Attacks,
    sink: &mut impl Sink,
) {
    for pawn in passers & position.side(us) {
        road(position, us, pawn, attacks, sink);
        defence(position, us, pawn, sink);
    }
}

/// Who controls the pawn's square and those ahead of it.
#[inline(always)]
fn road(position: &Position, us: Color, pawn: Square, attacks: &Attacks, sink: &mut impl Sink) {
    let (ours, theirs) = (attacks.of(us).all, attacks.of(!us).all);
    let (rank, square) = (relative_rank(us, pawn), Bitboard::from(pawn));
    let (stop, path) = (forward(us, square), ahead(us, square));
    let is_open = stop.is_disjoint(position.occupied());
    let is_safe = is_open & stop.is_disjoint(theirs);
    let is_free = is_safe & path.is_disjoint(theirs | position.side(!us));
    let freedom = usize::from(is_open) + usize::from(is_safe) + usize::from(is_free);
    sink.one(us, PATH.at([freedom, rank]), pawn);
    sink.when(position.turn() == us, us, ON_THE_MOVE.at([freedom, rank]), pawn);
    let contest = usize::from(ours.contains(pawn)) + 2 * usize::from(theirs.contains(pawn));
    sink.one(us, CONTEST.at([contest, rank]), pawn);

    let bare = path & !ours;
    let obstacles = bare & theirs | path & position.side(!us);
    sink.when(stop.intersects(ours), us, ESCORTED.at([rank]), pawn);
    sink.when(bare.is_empty(), us, COVERED.at([0, rank]), pawn);
    sink.when(bare.is_disjoint(Bitboard::BACKRANKS), us, COVERED.at([1, rank]), pawn);
    sink.when(obstacles.is_empty(), us, COVERED.at([2, rank]), pawn);

    let behind = ahead(!us, square) & position.occupied();
    let rook =
        us.fold_wb(behind.isolate_last(), behind.isolate_first()) & position.role(Role::Rook);
    let owner = usize::from(rook.intersects(position.side(!us)));
    sink.when(rook.any(), us, ROOK_BEHIND.at([owner, rank]), pawn);
}

/// What the enemy has to stop the pawn with.
#[inline(always)]
fn defence(position: &Position, us: Color, pawn: Square, sink: &mut impl Sink) {
    let (rank, square) = (relative_rank(us, pawn), Bitboard::from(pawn));
    let (stop, path) = (forward(us, square), ahead(us, square));
    let (king, pieces) = (position.king(!us), position.non_pawns(!us));
    let role_on = |squares: Bitboard| {
        squares.first().and_then(|square| position.role_at(square)).map_or(0, role_index)
    };
    let defenders =
        if pieces.more_than_one() { 3 + pieces.count().min(3) } else { role_on(pieces) };
    sink.one(us, AGAINST.at([defenders, rank]), pawn);
    sink.when((path | beside(path)).contains(king), us, KING_IN_FRONT.at([defenders, rank]), pawn);
    sink.when(stop.intersects(position.side(!us)), us, BLOCKADER.at([role_on(stop), rank]), pawn);

    if pieces.is_empty() {
        let queening = Square::from_coords(pawn.file(), (!us).backrank());
        let moves_needed = (7 - rank as u32).min(5) + u32::from(position.turn() != us);
        sink.when(king.distance(queening) > moves_needed, us, UNSTOPPABLE.term(), pawn);
    }
}
