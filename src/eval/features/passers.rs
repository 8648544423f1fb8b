//! Passed pawns: how far they are, who escorts them and what stands in their way.

use shakmaty::{Bitboard, Color, Role, Square, attacks};

use crate::board::Position;
use crate::board::geometry::{
    ahead, beside, edge_distance, forward, pawn_attacks, relative_rank, step,
};
use crate::eval::attacks::Attacks;
use crate::eval::sink::Sink;
use crate::eval::term::{FILE_PAIRS, RANKS, cases, terms, up_to};

terms! { PawnStructure after super::pawns::END;
    PASSED: "passed-pawn" [RANKS] ~150, "passed pawn";
    PASSED_FILE: "passed-pawn-file" [FILE_PAIRS] ~20, "passed pawn";
    CONNECTED: "connected-passer" [RANKS] ~30, "connected passed pawn";
    CANDIDATE: "candidate-passer" [RANKS] ~40, "candidate passed pawn";
    /// By the king's distance from the square in front of the pawn.
    OWN_KING: "passer-own-king" [RANKS, up_to(7)] ~50, "passed pawn";
    ENEMY_KING: "passer-enemy-king" [RANKS, up_to(7)] ~70, "passed pawn";
    PATH: "passer-path" [cases(&["blockaded", "held-back", "able-to-advance", "with-a-free-path"]), RANKS] ~70, "passed pawn";
    ESCORTED: "passer-escorted" [RANKS] ~40, "supported advance of a passed pawn";
    ROOK_BEHIND: "rook-behind-passer" [cases(&["own", "enemy"]), RANKS] ~30, "{0} rook behind the passed pawn";
    UNSTOPPABLE: "unstoppable-passer" [] ~300, "passed pawn that the king cannot catch";
}

/// Reports and returns the passed pawns of a side.
#[inline(always)]
pub fn find(position: &Position, us: Color, sink: &mut impl Sink) -> Bitboard {
    let (ours, theirs) = (position.pieces(us, Role::Pawn), position.pieces(!us, Role::Pawn));
    let guarded = ahead(!us, theirs);
    let open = ours & !guarded & !ahead(!us, ours);
    let passers = open & !beside(guarded);
    for pawn in passers {
        let rank = relative_rank(us, pawn);
        sink.one(us, PASSED.at([rank]), pawn);
        sink.one(us, PASSED_FILE.at([edge_distance(pawn.file())]), pawn);
        let has_partner = attacks::king_attacks(pawn).intersects(passers);
        sink.when(has_partner, us, CONNECTED.at([rank]), pawn);
    }
    for pawn in open & !passers {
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
    let (ours, theirs) = (attacks.of(us), attacks.of(!us));
    for pawn in passers & position.side(us) {
        let (rank, square) = (relative_rank(us, pawn), Bitboard::from(pawn));
        let (stop, path) = (forward(us, square), ahead(us, square));
        let is_open = stop.is_disjoint(position.occupied());
        let is_safe = is_open & stop.is_disjoint(theirs.all);
        let is_free = is_safe & path.is_disjoint(theirs.all | position.side(!us));
        let freedom = usize::from(is_open) + usize::from(is_safe) + usize::from(is_free);
        sink.one(us, PATH.at([freedom, rank]), pawn);
        sink.when(stop.intersects(ours.all), us, ESCORTED.at([rank]), pawn);

        let behind = ahead(!us, square) & position.occupied();
        let rook =
            us.fold_wb(behind.isolate_last(), behind.isolate_first()) & position.role(Role::Rook);
        let owner = usize::from(rook.intersects(position.side(!us)));
        sink.when(rook.any(), us, ROOK_BEHIND.at([owner, rank]), pawn);

        if position.officers(!us).is_empty() {
            let queening = Square::from_coords(pawn.file(), (!us).backrank());
            let moves_needed = (7 - rank as u32).min(5) + u32::from(position.turn() != us);
            let escapes = position.king(!us).distance(queening) > moves_needed;
            sink.when(escapes, us, UNSTOPPABLE.term(), pawn);
        }
    }
}
