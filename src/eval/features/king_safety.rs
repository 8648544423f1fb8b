//! King safety: the pawn cover, and the attack on it.
//!
//! Danger grows faster than the number of attackers. Tables indexed by counts capture that and
//! stay linear in their weights.

use shakmaty::{Bitboard, Color, File, Role, Square, attacks};

use crate::board::Position;
use crate::board::geometry::{beside, edge_distance, forward, ranks, relative_rank};
use crate::board::sliders::{bishop_attacks, rook_attacks};
use crate::eval::attacks::Attacks;
use crate::eval::sink::Sink;
use crate::eval::term::{
    Axis, FILE_PAIRS, PIECES, TURN, Term, cases, piece_index, steps, terms, up_to,
};

/// Whether the attacker has a queen.
const QUEEN: Axis = cases(&["without-queen", "with-queen"]);
const PIECE_SETS: Axis = cases(&[
    "none", "N", "B", "BN", "R", "RN", "RB", "RBN", "Q", "QN", "QB", "QBN", "QR", "QRN", "QRB",
    "QRBN",
]);
const WHICH_FILE: Axis = cases(&["beside-king", "king-file"]);
/// The rank of the nearest pawn on a file, as the defender counts.
const PAWN_RANK: Axis = steps(&["none", "2nd", "3rd", "4th", "5th", "6th", "7th"]);

terms! { KingSafety from super::File::king_safety.start();
    SHELTER: "pawn-shelter" [WHICH_FILE, FILE_PAIRS, PAWN_RANK] ~30, Neither, Shelter;
    STORM: "pawn-storm" [cases(&["free", "blocked"]), FILE_PAIRS, PAWN_RANK] ~30, Neither, Shelter;
    OPEN_FILE: "open-file-at-king" [WHICH_FILE] ~25, Neither, Shelter;
    NO_PAWNS: "pawnless-flank" [] ~40, Neither, Shelter;
    CASTLING: "castling-rights" [up_to(2)] ~30, Asset, Castling, "right to castle";
    /// By the number of the zone's squares that the piece hits.
    ZONE_ATTACK: "king-zone-attack" [PIECES, up_to(4)] ~25, Asset, KingAttack, "attack on the king's zone";
    /// By the number of attackers, and of pieces that guard the zone.
    ATTACKERS: "king-attackers" [QUEEN, up_to(4), up_to(3)] ~40, Neither, Safety;
    /// By hits on the zone, weak squares in it and safe checks together.
    PRESSURE: "king-pressure" [QUEEN, up_to(31).falling()] ~100, Flaw, Safety;
    WEAK_SQUARES: "weak-king-squares" [QUEEN, up_to(5).falling()] ~40, Flaw, Safety;
    SAFE_CHECK: "safe-check" [QUEEN, PIECES, up_to(2).falling()] ~70, Flaw, Safety, "exposure to {1} checks";
    UNSAFE_CHECK: "unsafe-check" [QUEEN, PIECES] ~20, Neither, Safety;
    /// By the roles that have a safe check, and whether the attacker has the move.
    CHECKERS: "safe-checkers" [QUEEN, TURN, PIECE_SETS] ~40, Neither, Safety;
    /// By the pawns near the king, and the pressure in threes.
    COVER: "pressure-and-cover" [QUEEN, up_to(4), up_to(10)] ~30, Neither, Safety;
    /// By the king's flight squares, and the pressure in threes.
    FLIGHT: "pressure-and-flight" [QUEEN, up_to(5), up_to(10)] ~30, Neither, Safety;
    DISCOVERY: "discovered-check" [TURN] ~50, Flaw, Safety, "exposure to a discovered check";
    CONTACT_CHECK: "queen-contact-check" [] ~70, Flaw, Safety, "exposure to queen checks";
    /// By the squares that a queen on the king's square would see.
    OPEN_LINES: "king-open-lines" [QUEEN, up_to(20)] ~40, Neither, Safety;
    FLANK_ATTACK: "king-flank-attack" [QUEEN, up_to(24)] ~50, Neither, Safety;
    FLANK_DEFENCE: "king-flank-defence" [QUEEN] ~8, Neither, Safety;
}

/// The term after those of the king's pawn cover.
pub const END_OF_SHELTER: Term = NO_PAWNS.terms().end;

/// The three files around a king, moved in from the edge.
#[inline(always)]
fn flank(king: Square) -> Bitboard {
    let file = Bitboard::from_file(king.file().clamp(File::B, File::G));
    file | beside(file)
}

#[inline(always)]
pub fn shelter(position: &Position, us: Color, sink: &mut impl Sink) {
    let king = position.king(us);
    let in_front = ranks(us, relative_rank(us, king) as u32, 7);
    let center = king.file().clamp(File::B, File::G).to_u32();
    for file in [center - 1, center, center + 1].map(File::new) {
        let nearest = |side: Color| {
            let pawns = position.pieces(side, Role::Pawn) & in_front & file;
            us.fold_wb(pawns.first(), pawns.last()).map_or(0, |pawn| relative_rank(us, pawn))
        };
        let (ours, theirs) = (nearest(us), nearest(!us));
        let (which, edge) = (usize::from(file == king.file()), edge_distance(file));
        let blocked = usize::from((ours != 0) & (theirs == ours + 1));
        sink.one(us, SHELTER.at([which, edge, ours]), king);
        sink.one(us, STORM.at([blocked, edge, theirs]), king);
        sink.when(ours + theirs == 0, us, OPEN_FILE.at([which]), king);
    }
    sink.when(flank(king).is_disjoint(position.role(Role::Pawn)), us, NO_PAWNS.term(), king);
}

/// One of our pieces against the enemy king's zone.
#[inline(always)]
pub fn zone_attack(
    us: Color,
    role: Role,
    square: Square,
    reach: Bitboard,
    attacks: &mut Attacks,
    sink: &mut impl Sink,
) {
    let hits = (reach & attacks.of(!us).king_zone).count();
    sink.when(hits > 0, us, ZONE_ATTACK.at([piece_index(role), hits.min(4)]), square);
    let ours = attacks.of_mut(us);
    ours.zone_attackers += usize::from(hits > 0);
    ours.zone_hits += hits;
}

/// The danger to our own king.
#[inline(always)]
pub fn danger(position: &Position, us: Color, attacks: &Attacks, sink: &mut impl Sink) {
    let (king, ours, theirs) = (position.king(us), attacks.of(us), attacks.of(!us));
    let queen = usize::from(position.pieces(!us, Role::Queen).any());
    let rights = (position.castling() & position.side(us)).count().min(2);
    sink.when(rights > 0, us, CASTLING.at([rights]), king);

    // A square is weak when at most the king or the queen guards it.
    let weak = theirs.all & !ours.twice & (!ours.all | ours.by(Role::King) | ours.by(Role::Queen));
    let weak_count = (weak & ours.king_zone).count();
    sink.when(weak_count > 0, us, WEAK_SQUARES.at([queen, weak_count.min(5)]), king);

    let safe = !ours.all | weak & theirs.twice;
    let blockers = position.occupied() ^ position.pieces(us, Role::Queen);
    let diagonal = bishop_attacks(king, blockers);
    let straight = rook_attacks(king, blockers);
    let mut checkers = 0_usize;
    for (role, lines) in [
        (Role::Knight, attacks::knight_attacks(king)),
        (Role::Bishop, diagonal),
        (Role::Rook, straight),
        (Role::Queen, diagonal | straight),
    ] {
        let checks = lines & theirs.by(role) & !position.side(!us);
        let (piece, safe_count) = (piece_index(role), (checks & safe).count().min(2));
        sink.when(safe_count > 0, us, SAFE_CHECK.at([queen, piece, safe_count]), king);
        sink.when((checks & !safe).any(), us, UNSAFE_CHECK.at([queen, piece]), king);
        checkers |= usize::from(safe_count > 0) << piece;
    }
    let turn = usize::from(position.turn() != us);
    sink.when(checkers > 0, us, CHECKERS.at([queen, turn, checkers]), king);
    let blockers = position.discovery_blockers() & position.side(!us) & !position.role(Role::Pawn);
    sink.when(blockers.any(), us, DISCOVERY.at([turn]), king);
    let contact = ours.by(Role::King) & theirs.by(Role::Queen) & safe & !position.side(!us);
    sink.when(contact.any(), us, CONTACT_CHECK.term(), king);

    let near = ours.king_zone | forward(us, ours.king_zone);
    let guards = (near & position.non_pawns(us)).count().min(3);
    let attackers = theirs.zone_attackers.min(4);
    sink.when(attackers > 0, us, ATTACKERS.at([queen, attackers, guards]), king);
    let pressure =
        theirs.zone_hits + attackers + 2 * weak_count + 3 * checkers.count_ones() as usize;
    sink.when(pressure > 0, us, PRESSURE.at([queen, pressure.min(31)]), king);
    let (ring, level) = (ours.by(Role::King), pressure.min(30) / 3);
    let pawns = ((ring | forward(us, ring)) & position.pieces(us, Role::Pawn)).count();
    sink.one(us, COVER.at([queen, pawns.min(4), level]), king);
    let flights = (ring & !position.side(us) & !theirs.all).count();
    sink.one(us, FLIGHT.at([queen, flights.min(5), level]), king);

    let open_lines = ((diagonal | straight) & !position.side(us)).count();
    sink.one(us, OPEN_LINES.at([queen, open_lines.min(20)]), king);
    let wing = flank(king) & ranks(us, 0, 4);
    let siege = (wing & theirs.all).count() + (wing & theirs.twice).count();
    sink.one(us, FLANK_ATTACK.at([queen, siege.min(24)]), king);
    let cover = (wing & ours.all).count() + (wing & ours.twice).count();
    sink.count(us, FLANK_DEFENCE.at([queen]), cover as i32, king.into());
}
