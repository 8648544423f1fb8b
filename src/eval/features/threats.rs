//! Threats: attacks on enemy men, and attacks that are one move away.

use shakmaty::{Bitboard, Color, Role, attacks};

use crate::board::geometry::{forward, pawn_attacks, piece_attacks, ranks};
use crate::board::sliders::{bishop_attacks, rook_attacks};
use crate::board::{Position, role_index};
use crate::eval::attacks::Attacks;
use crate::eval::sink::Sink;
use crate::eval::term::{Axis, MEN, PIECES, ROLES, TURN, cases, piece_index, terms};

const GUARD: Axis = cases(&["loose", "defended"]);

terms! { Threats from super::File::threats.start();
    TEMPO: "tempo" [] ~40, Asset, Tempo, "right to move";
    /// By the cheapest attacker.
    ON_PIECE: "threat" [TURN, GUARD, ROLES, PIECES] ~60, Asset, Threat, "{2} attack on a {1} {3}";
    ON_PAWN: "threat-on-pawn" [TURN, cases(&["minor-piece", "rook", "queen", "king"])] ~30, Asset, Threat, "{1} attack on a weak pawn";
    HANGING_PAWN: "hanging-pawn" [TURN] ~30, Asset, Threat, "attack on a loose pawn";
    DOUBLE: "double-attack" [TURN] ~80, Asset, Threat, "double attack";
    PUSH: "pawn-push-threat" [TURN] ~30, Asset, Threat, "threat to hit it with a pawn";
    FORK: "knight-fork-threat" [TURN] ~40, Asset, Threat, "threat of a knight fork";
    QUEEN_ATTACK: "queen-harassment" [TURN, cases(&["knight", "bishop", "rook"])] ~25, Asset, Threat, "{1} ready to hit the queen";
    LOOSE: "loose-piece" [] ~15, Flaw, Threat, "undefended piece";
    PINNED: "pinned" [MEN] ~40, Flaw, Pin, "pinned {0}";
    /// What a pin costs besides, when a pawn attacks the man or when two men do. The turn is theirs.
    PILED_ON: "pinned-and-attacked" [TURN, cases(&["by-a-pawn", "twice"]), MEN] ~40, Flaw, Pin, "pinned {2}";
    QUEEN_XRAY: "queen-in-line" [] ~30, Flaw, Threat, "queen in line with an enemy piece";
}

#[inline(always)]
pub fn against_enemy(position: &Position, us: Color, attacks: &Attacks, sink: &mut impl Sink) {
    let turn = usize::from(position.turn() == us);
    sink.count(us, TEMPO.term(), turn as i32, Bitboard::EMPTY);
    direct(position, us, turn, attacks, sink);
    prepared(position, us, turn, attacks, sink);
    sink.each(us, LOOSE.term(), position.non_pawns(us) & !attacks.of(us).all);
    for square in position.pinned() & position.side(us) {
        let (man, theirs) = (position.role_at(square).map_or(0, role_index), attacks.of(!us));
        sink.one(us, PINNED.at([man]), square);
        for (case, squares) in [theirs.by(Role::Pawn), theirs.twice].into_iter().enumerate() {
            sink.when(squares.contains(square), us, PILED_ON.at([1 - turn, case, man]), square);
        }
    }
}

#[inline(always)]
fn direct(position: &Position, us: Color, turn: usize, attacks: &Attacks, sink: &mut impl Sink) {
    let (ours, theirs) = (attacks.of(us), attacks.of(!us));
    let defended = theirs.by(Role::Pawn) | theirs.twice | theirs.all & !ours.twice;
    let minors = ours.by(Role::Knight) | ours.by(Role::Bishop);

    // The squares that our pawns attack, then our pawns and knights, and so on up to queens.
    let mut within = [ours.by(Role::Pawn); 5];
    for index in 1..5 {
        within[index] = within[index - 1] | ours.by(Role::ALL[index]);
    }
    let targets = position.non_pawns(!us) & ours.all;
    for square in targets {
        let attacker = within.iter().filter(|squares| !squares.contains(square)).count();
        let victim = position.role_at(square).map_or(0, piece_index);
        let guard = usize::from(defended.contains(square));
        sink.one(us, ON_PIECE.at([turn, guard, attacker, victim]), square);
    }
    let pressed = targets
        & (!defended
            | ours.by(Role::Pawn)
            | minors & position.straight_sliders()
            | ours.by(Role::Rook) & position.role(Role::Queen));
    sink.count(us, DOUBLE.at([turn]), i32::from(pressed.more_than_one()), pressed);

    let pawns = position.pieces(!us, Role::Pawn);
    let weak = pawns & !theirs.by(Role::Pawn);
    sink.each(us, ON_PAWN.at([turn, 0]), weak & minors);
    sink.each(us, ON_PAWN.at([turn, 1]), weak & ours.by(Role::Rook));
    sink.each(us, ON_PAWN.at([turn, 2]), weak & ours.by(Role::Queen));
    sink.each(us, ON_PAWN.at([turn, 3]), weak & ours.by(Role::King));
    sink.each(us, HANGING_PAWN.at([turn]), pawns & ours.all & !defended);
}

#[inline(always)]
fn prepared(position: &Position, us: Color, turn: usize, attacks: &Attacks, sink: &mut impl Sink) {
    let (ours, theirs, empty) = (attacks.of(us), attacks.of(!us), !position.occupied());
    let single = forward(us, position.pieces(us, Role::Pawn)) & empty;
    let pushes = single | forward(us, single & ranks(us, 2, 2)) & empty;
    let safe_pushes = pushes & !theirs.by(Role::Pawn) & (ours.all | !theirs.all);
    sink.each(us, PUSH.at([turn]), pawn_attacks(us, safe_pushes) & position.non_pawns(!us));

    let safe =
        !position.side(us) & (!theirs.all | ours.twice & !theirs.twice & !theirs.by(Role::Pawn));
    let hops = ours.by(Role::Knight) & safe;
    let (mut once, mut twice) = (attacks::knight_attacks(position.king(!us)), Bitboard::EMPTY);
    // Promoted extras are too rare to pay a loop for, and picking among them would favour a colour.
    let rooks = Some(position.pieces(!us, Role::Rook))
        .filter(|rooks| rooks.count() <= 2)
        .unwrap_or_default();
    let queen = position.pieces(!us, Role::Queen).single_square();
    for target in [rooks.first(), rooks.without_first().first(), queen] {
        let squares = target.map_or(Bitboard::EMPTY, attacks::knight_attacks);
        twice |= once & squares;
        once |= squares;
    }
    sink.all(us, FORK.at([turn]), hops & twice);

    if let Some(queen) = queen {
        let backed = safe & ours.twice;
        let diagonal = bishop_attacks(queen, !empty) & ours.by(Role::Bishop);
        let straight = rook_attacks(queen, !empty) & ours.by(Role::Rook);
        sink.when(
            hops.intersects(attacks::knight_attacks(queen)),
            us,
            QUEEN_ATTACK.at([turn, 0]),
            queen,
        );
        sink.when(diagonal.intersects(backed), us, QUEEN_ATTACK.at([turn, 1]), queen);
        sink.when(straight.intersects(backed), us, QUEEN_ATTACK.at([turn, 2]), queen);
        let x_ray = |role: Role| {
            let blockers = piece_attacks(role, queen, !empty) & !position.role(Role::Pawn);
            piece_attacks(role, queen, !empty & !blockers) & !blockers & position.pieces(us, role)
        };
        let in_line = (x_ray(Role::Bishop) | x_ray(Role::Rook)).any();
        sink.when(in_line, !us, QUEEN_XRAY.term(), queen);
    }
}
