//! Pawn structure: strong and weak pawns.

use shakmaty::{Bitboard, Color, Role, Square};

use crate::board::Position;
use crate::board::geometry::{
    ahead, beside, edge_distance, files_of, forward, pawn_attacks, relative_rank,
};
use crate::eval::sink::Sink;
use crate::eval::term::{Axis, FILE_PAIRS, OWNER, PAWN_RANKS, RANKS, cases, terms, up_to};

/// Whether an enemy pawn stands ahead on the file.
const FILE_STATE: Axis = cases(&["half-open", "closed"]);

terms! { PawnStructure from super::File::pawns.start();
    ISOLATED: "isolated-pawn" [FILE_STATE, FILE_PAIRS] ~20, Flaw, IsolatedPawn, "isolated pawn";
    DOUBLED: "doubled-pawn" [cases(&["connected", "isolated"]), FILE_PAIRS] ~25, Flaw, DoubledPawn, "doubled pawn";
    BACKWARD: "backward-pawn" [FILE_STATE, RANKS] ~15, Flaw, BackwardPawn, "backward pawn";
    PHALANX: "pawn-phalanx" [FILE_STATE, RANKS] ~50, Asset, PawnChain, "pawn phalanx";
    DEFENDED: "defended-pawn" [FILE_STATE, RANKS] ~40, Asset, PawnChain, "protected pawn";
    BLOCKED: "blocked-pawn" [RANKS] ~20, Neither, Placement;
    LEVER: "pawn-lever" [RANKS] ~20, Neither, Placement;
    UNOPPOSED: "unopposed-pawn" [RANKS] ~15, Neither, Placement;
    /// For each pawn within two files: by its owner, this pawn's rank, the other's, and the files between.
    FORMATION: "pawn-formation" [OWNER, PAWN_RANKS, PAWN_RANKS, up_to(2)] ~4, Neither, Placement;
}

#[inline(always)]
pub fn structure(position: &Position, us: Color, sink: &mut impl Sink) {
    let (ours, theirs) = (position.pieces(us, Role::Pawn), position.pieces(!us, Role::Pawn));
    let (our_attacks, their_attacks) = (pawn_attacks(us, ours), pawn_attacks(!us, theirs));
    let opposed = ahead(!us, theirs);
    let isolated = !beside(files_of(ours));
    let doubled = ahead(!us, ours);
    // No neighbour is level with it or behind it, and it cannot step up to them.
    let supportable = beside(ours | ahead(us, ours));
    let backward = !supportable & !isolated & forward(!us, their_attacks | theirs);

    for pawn in ours {
        let (rank, file) = (relative_rank(us, pawn), edge_distance(pawn.file()));
        let is = |set: Bitboard| set.contains(pawn);
        let closed = usize::from(is(opposed));
        sink.when(is(isolated), us, ISOLATED.at([closed, file]), pawn);
        sink.when(is(doubled), us, DOUBLED.at([usize::from(is(isolated)), file]), pawn);
        sink.when(is(backward), us, BACKWARD.at([closed, rank]), pawn);
        sink.when(is(beside(ours)), us, PHALANX.at([closed, rank]), pawn);
        sink.when(is(our_attacks), us, DEFENDED.at([closed, rank]), pawn);
        sink.when(is(forward(!us, theirs)), us, BLOCKED.at([rank]), pawn);
        sink.when(is(their_attacks), us, LEVER.at([rank]), pawn);
        sink.when(!is(opposed), us, UNOPPOSED.at([rank]), pawn);
        formation(position, us, pawn, sink);
    }
}

#[inline(always)]
fn formation(position: &Position, us: Color, pawn: Square, sink: &mut impl Sink) {
    let next = beside(Bitboard::from_file(pawn.file()));
    for other in (position.role(Role::Pawn) & (next | beside(next))).without(pawn) {
        let owner = usize::from(position.side(!us).contains(other));
        let [rank, other_rank] = [pawn, other].map(|square| relative_rank(us, square) - 1);
        let gap = pawn.file().distance(other.file()) as usize;
        sink.one(us, FORMATION.at([owner, rank, other_rank, gap]), pawn);
    }
}
