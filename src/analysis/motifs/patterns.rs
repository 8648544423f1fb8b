//! The motifs that win material or open the way to mate. Each looks at one ply of the attacker.

use shakmaty::attacks::{between, ray};
use shakmaty::{Role, Square};

use super::combination::Combination;
use super::{Kind, Pattern};
use crate::analysis::men::{
    Man, bearing_on, is_guarded, man_at, men_on, pin_on, reach, threatens, worth,
};
use crate::board::{Move, Position, see_value};

type Finder = fn(&Combination, usize) -> Option<Vec<Man>>;

const FINDERS: [(Kind, Finder); 11] = [
    (Kind::HangingPiece, hanging_piece),
    (Kind::DoubleCheck, double_check),
    (Kind::Fork, fork),
    (Kind::Skewer, skewer),
    (Kind::DiscoveredAttack, discovered_attack),
    (Kind::Pin, pinned_victim),
    (Kind::Pin, pinned_guard),
    (Kind::TrappedPiece, trapped_piece),
    (Kind::RemovingTheDefender, removing_the_defender),
    (Kind::Deflection, deflection),
    (Kind::Promotion, promotion),
];

pub fn find(line: &Combination) -> Vec<Pattern> {
    let at = |ply: usize| {
        FINDERS
            .iter()
            .filter_map(move |&(kind, find)| Some(Pattern { kind, ply, men: find(line, ply)? }))
    };
    line.plies().flat_map(at).collect()
}

fn hanging_piece(line: &Combination, ply: usize) -> Option<Vec<Man>> {
    let victim = line.victim(ply).filter(|victim| ply == 0 && victim.role != Role::Pawn)?;
    let is_free = bearing_on(&line.positions[1], !line.attacker, victim.square).is_empty();
    (is_free && worth(victim.role) > line.owed).then(|| vec![victim])
}

fn checkers(line: &Combination, ply: usize) -> Vec<Man> {
    let after = &line.positions[ply + 1];
    let squares = bearing_on(after, line.attacker, after.king(!line.attacker));
    men_on(after, squares).collect()
}

fn double_check(line: &Combination, ply: usize) -> Option<Vec<Man>> {
    Some(checkers(line, ply)).filter(|checkers| checkers.len() == 2)
}

fn fork(line: &Combination, ply: usize) -> Option<Vec<Man>> {
    let (after, forker) = (&line.positions[ply + 1], line.mover(ply)?);
    let attacked =
        reach(after, forker.square) & after.side(!line.attacker) & !after.role(Role::Pawn);
    let men = men_on(after, attacked);
    let mut targets: Vec<Man> = men.filter(|&man| threatens(after, forker, man)).collect();
    targets.sort_by_key(|man| -worth(man.role));
    // A greater man that takes the forker and is taken back has still been won by the fork.
    let taker = line
        .moves
        .get(ply + 1)
        .filter(|reply| reply.to() == forker.square)
        .and_then(|_| line.mover(ply + 1));
    let survives = taker.is_none_or(|taker| {
        worth(taker.role) > worth(forker.role) && line.falls(taker.square, ply + 1, 1)
    });
    let wins = targets.iter().any(|man| line.falls(man.square, ply, 2));
    (targets.len() >= 2 && survives && wins).then_some(targets)
}

/// The greater man steps off the line, and the one behind it falls.
fn skewer(line: &Combination, ply: usize) -> Option<Vec<Man>> {
    let (reply, capture) = (line.moves.get(ply + 1)?, line.moves.get(ply + 2)?);
    let (front, behind) = (man_at(&line.positions[ply + 1], reply.from())?, line.victim(ply + 2)?);
    let is_in_line = between(capture.from(), capture.to()).contains(front.square);
    let is_greater = worth(front.role) > worth(behind.role)
        && (behind.role != Role::Pawn || front.role == Role::King);
    (is_in_line && is_greater && reply.to() != behind.square).then(|| vec![front, behind])
}

fn discovered_attack(line: &Combination, ply: usize) -> Option<Vec<Man>> {
    let (mv, after) = (line.moves[ply], &line.positions[ply + 1]);
    let uncovers =
        |from: Square, to: Square| between(from, to).contains(mv.from()) && from != mv.to();
    let king = man_at(after, after.king(!line.attacker))?;
    match checkers(line, ply)[..] {
        [checker] if uncovers(checker.square, king.square) => return Some(vec![checker, king]),
        [_, _] => return None,
        _ => {}
    }
    men_on(after, after.side(line.attacker)).find_map(|slider| {
        let mut targets = men_on(after, reach(after, slider.square) & after.side(!line.attacker));
        let is_won = |target: &Man| {
            let is_taken = line
                .moves
                .get(ply + 2)
                .is_some_and(|next| (next.from(), next.to()) == (slider.square, target.square));
            let is_threat = target.role != Role::Pawn && threatens(after, slider, *target);
            is_taken || (is_threat && line.falls(target.square, ply, 2))
        };
        targets
            .find(|target| uncovers(slider.square, target.square) && is_won(target))
            .map(|target| vec![slider, target])
    })
}

/// The move pins or attacks a man that cannot step away, and it falls.
fn pinned_victim(line: &Combination, ply: usize) -> Option<Vec<Man>> {
    let (after, mover) = (&line.positions[ply + 1], line.mover(ply)?);
    let attacked =
        reach(after, mover.square) & after.side(!line.attacker) & !after.role(Role::Pawn);
    men_on(after, attacked).find_map(|pinned| {
        let (pinner, prize) =
            pin_on(after, pinned).filter(|(_, prize)| prize.role != Role::Rook)?;
        let bites_back = line.moves.get(ply + 1).is_some_and(|reply| reply.to() == pinner.square)
            && worth(pinner.role) >= worth(pinned.role);
        (!bites_back && line.falls(pinned.square, ply, 2)).then(|| vec![pinned, prize])
    })
}

/// The move is only safe because the man that should take it is pinned to its king.
fn pinned_guard(line: &Combination, ply: usize) -> Option<Vec<Man>> {
    let (after, mover) = (&line.positions[ply + 1], line.mover(ply)?);
    let guards = bearing_on(after, !line.attacker, mover.square) & !after.role(Role::King);
    let gain = line.victim(ply).map_or(0, |victim| worth(victim.role));
    men_on(after, guards).find_map(|guard| {
        let (_, king) = pin_on(after, guard).filter(|(_, prize)| prize.role == Role::King)?;
        let is_held = !ray(king.square, guard.square).contains(mover.square);
        let price = if is_guarded(after, mover) { worth(guard.role) } else { 0 };
        let matters =
            after.is_checkmate() || (worth(mover.role) > price && (gain > 0 || after.in_check()));
        (is_held && matters).then(|| vec![guard, king])
    })
}

/// The move is played before the exchange is judged, since it may release a pin.
fn is_safe(position: &Position, mv: Move) -> bool {
    let (after, won) = (position.play(mv), see_value(position.victim(mv)));
    !after
        .legal_moves()
        .iter()
        .any(|&reply| reply.to() == mv.to() && after.see_at_least(reply, won + 1))
}

/// A piece is attacked, every move of it loses it too, and it falls.
fn trapped_piece(line: &Combination, ply: usize) -> Option<Vec<Man>> {
    let after = Some(&line.positions[ply + 1]).filter(|after| !after.in_check())?;
    let pieces = after.non_pawns(!line.attacker) & !after.pinned();
    men_on(after, pieces).find_map(|piece| {
        let mut attackers = bearing_on(after, line.attacker, piece.square)
            .into_iter()
            .filter_map(|from| man_at(after, from));
        let escapes = |&mv: &Move| mv.from() == piece.square && is_safe(after, mv);
        let is_trapped = attackers.any(|attacker| threatens(after, attacker, piece))
            && !after.legal_moves().iter().any(escapes);
        (is_trapped && line.falls(piece.square, ply, 2)).then(|| vec![piece])
    })
}

/// The guard is exchanged, and what it guarded falls.
fn removing_the_defender(line: &Combination, ply: usize) -> Option<Vec<Man>> {
    let (guard, ward) = (line.victim(ply)?, line.victim(ply + 2)?);
    let before = &line.positions[ply];
    let is_exchange = line.moves[ply + 1].to() == guard.square;
    let was_guarded = reach(before, guard.square).contains(ward.square)
        && man_at(before, ward.square) == Some(ward);
    let is_free = bearing_on(&line.positions[ply + 3], !line.attacker, ward.square).is_empty();
    (is_exchange && was_guarded && is_free).then(|| vec![guard, ward])
}

/// The guard must take or answer a check, and leaves the square that it guarded.
fn deflection(line: &Combination, ply: usize) -> Option<Vec<Man>> {
    let (after, reply) = (&line.positions[ply + 1], line.moves.get(ply + 1)?);
    let (guard, target) = (man_at(after, reply.from())?, line.moves.get(ply + 2)?.to());
    let is_forced = reply.to() == line.moves[ply].to() || after.in_check();
    let has_left = reach(after, guard.square).contains(target)
        && reply.to() != target
        && !reach(&line.positions[ply + 3], reply.to()).contains(target);
    let ward = line.victim(ply + 2).or(line.mover(ply + 2))?;
    // A guard that was never needed, or a fork's other prong, explains nothing.
    let is_needed = line.victim(ply + 2).is_none_or(|victim| {
        worth(victim.role) <= worth(line.positions[ply + 2].mover(line.moves[ply + 2]))
    });
    (is_forced && has_left && is_needed && line.pays(ply + 2)).then(|| vec![guard, ward])
}

fn promotion(line: &Combination, ply: usize) -> Option<Vec<Man>> {
    line.moves[ply].promotion().and(line.mover(ply)).map(|piece| vec![piece])
}
