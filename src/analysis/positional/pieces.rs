//! Effects that make a piece better or worse.

use shakmaty::{Bitboard, Color, File, Role, Square};

use super::{Act, Candidate, Effect, Measure, Step};
use crate::analysis::men::{
    Man, bearing_on, man_at, men_on, pin_on, reach, scope, threatens, undeveloped, worth,
};
use crate::board::geometry::{
    ahead, beside, edge_distance, files_of, forward, knight_attacks, pawn_attacks,
    rank_edge_distance, ranks, relative_rank,
};
use crate::board::{Move, Position};

/// A piece is shut in or set free by this many squares.
const SCOPE: usize = 2;
/// With more squares than this, it is not shut in.
const SHUT_IN: usize = 4;

/// A pawn guards it, in the enemy's half, and none can ever attack it.
fn is_outpost(position: &Position, side: Color, man: Man) -> bool {
    let pawns = |side: Color| position.pieces(side, Role::Pawn);
    matches!(man.role, Role::Knight | Role::Bishop)
        && (3..=5).contains(&relative_rank(side, man.square))
        && pawn_attacks(side, pawns(side)).contains(man.square)
        && !beside(ahead(!side, pawns(!side))).contains(man.square)
}

fn is_rook_clear_of(pawns: Bitboard, man: Man) -> bool {
    man.role == Role::Rook && !pawns.intersects(man.square.file())
}

fn is_on_long_diagonal(position: &Position, man: Man) -> bool {
    man.role == Role::Bishop && (reach(position, man.square) & Bitboard::CENTER).more_than_one()
}

/// The greatest enemy man that the piece that moves comes to bear on, and that no pawn guards.
fn new_target(step: &Step, square: Square) -> Option<Man> {
    let (after, enemy) = (step.after(), !step.actor());
    let newly = reach(after, square) & !reach(step.before(), step.mv().from());
    let guarded = pawn_attacks(enemy, after.pieces(enemy, Role::Pawn));
    let targets = newly & after.side(enemy) & !guarded & !after.role(Role::King);
    men_on(after, targets).max_by_key(|man| worth(man.role))
}

/// It keeps a center pawn at home, and with it a bishop.
fn blocks_center_pawn(position: &Position, side: Color, man: Man) -> bool {
    let at_home =
        position.pieces(side, Role::Pawn) & ranks(side, 1, 1) & files_of(Bitboard::CENTER);
    let pawn = at_home & forward(!side, man.square.into());
    pawn_attacks(!side, pawn).intersects(undeveloped(position, side) & position.role(Role::Bishop))
}

fn centrality(square: Square) -> usize {
    edge_distance(square.file()) + rank_edge_distance(square.rank())
}

/// What becomes of the piece that moves.
fn new_post(step: &Step) -> Option<Candidate> {
    let (side, from, man) = (step.actor(), step.mover(), step.landed()?);
    let (before, after) = (step.before(), step.after());
    let [old_rank, rank] = [from, man].map(|man| relative_rank(side, man.square));
    let (old_scope, new_scope) = (scope(before, from.square), scope(after, man.square));
    let changes_file = from.square.file() != man.square.file();
    let is_ending = after.role(Role::Queen).is_empty() && after.non_pawns(!side).count() <= 3;
    let (pawns, target) = (after.role(Role::Pawn), new_target(step, man.square));
    let act = match (step.is_gain(), from.role) {
        (_, Role::Pawn) => return None,
        (_, Role::King) if !is_ending => return None,
        (true, _) if is_outpost(after, side, man) => Act::TakesOutpost,
        (true, Role::Rook) if rank == 6 && old_rank < 6 && is_ending => Act::Invades,
        // A piece that takes goes where it must.
        _ if before.victim(step.mv()).is_some() => return None,
        (true, Role::Rook | Role::Queen) if rank >= 6 && old_rank < 6 => Act::Invades,
        (true, _) if changes_file && is_rook_clear_of(pawns, man) => {
            let is_contested = after.pieces(!side, Role::Rook).intersects(man.square.file());
            if is_contested { Act::ContestsFile } else { Act::TakesFile }
        }
        (true, _) if changes_file && is_rook_clear_of(pawns & after.side(side), man) => {
            Act::TakesHalfOpenFile
        }
        (true, _) if is_on_long_diagonal(after, man) && !is_on_long_diagonal(before, from) => {
            Act::TakesDiagonal
        }
        (true, _) if undeveloped(before, side).contains(from.square) => Act::Develops,
        (true, _) if Bitboard::CENTER.contains(man.square) && from.role != Role::Rook => {
            Act::Centralises
        }
        (true, _)
            if target.is_some_and(|target| target.role != man.role)
                || from.role == Role::King && rank >= old_rank
                || new_scope >= old_scope + SCOPE =>
        {
            Act::Activates
        }
        (true, _) => return None,
        (false, _) if is_sent_back(step, man) => Act::LosesTime,
        (false, _) if pin_on(after, man).is_some() => Act::WalksIntoPin,
        (false, _) if is_outpost(before, side, from) => Act::LeavesOutpost,
        (false, _) if is_rook_clear_of(pawns, from) && !is_rook_clear_of(pawns, man) => {
            Act::LeavesFile
        }
        (false, Role::King) if centrality(man.square) >= centrality(from.square) => return None,
        (false, Role::King) => Act::Misplaces,
        (false, Role::Knight | Role::Bishop) if rank == 0 && new_scope <= old_scope + 1 => {
            Act::Retreats
        }
        (false, _) if blocks_center_pawn(after, side, man) => Act::BlocksPawn,
        (false, Role::Knight | Role::Bishop)
            if rank < old_rank
                && new_scope < old_scope
                && !threatened(before, side).contains(from.square) =>
        {
            Act::Retreats
        }
        (false, _) if new_scope + SCOPE > old_scope || 4 * new_scope > 3 * old_scope => {
            return None;
        }
        (false, _) if rank < old_rank => Act::Retreats,
        (false, _) => Act::Misplaces,
    };
    // Two of a kind attack each other.
    let target = target.filter(|target| step.is_gain() && target.role != man.role);
    Some((Effect { act, man, side, target }, step.pieces([from.square])))
}

/// The pieces whose ways the move opens or closes.
fn lines(step: &Step) -> Vec<Candidate> {
    let (before, after, actor) = (step.before(), step.after(), step.actor());
    let stays = |role: Role| before.role(role) & after.role(role) & !Bitboard::from(step.mv().to());
    let is_pawn_move = step.mover().role == Role::Pawn;
    let is_slow = is_pawn_move || step.mover().role == Role::King;
    let candidate = |man: Man| {
        let side = before.piece_at(man.square)?.color;
        let [old, new] = [before, after].map(|position| scope(position, man.square));
        let [was_ahead, is_ahead] = [before, after].map(|position| {
            let ahead = ranks(side, relative_rank(side, man.square) as u32, 7);
            (reach(position, man.square) & ahead & !position.side(side)).count()
        });
        let is_buried = man.role == Role::Bishop && is_pawn_move && is_ahead < 2 && was_ahead >= 2;
        let moves_soon =
            step.line.moves.iter().skip(step.settled).take(2).any(|mv| mv.from() == man.square);
        let is_shut_in = is_buried || new + SCOPE <= old && new <= SHUT_IN && 3 * new <= 2 * old;
        // A piece in front of a rook can step aside.
        let is_lasting = !moves_soon && (man.role != Role::Rook || is_slow);
        let act = match side == step.gainer {
            true if new > old + SCOPE && is_pawn_move => Act::Frees,
            false if is_shut_in && is_lasting && side == actor => Act::Blocks,
            false if side == actor => return None,
            // It takes more than one pawn to shut a knight in.
            false if is_shut_in && is_pawn_move && (man.role != Role::Knight || new < SCOPE) => {
                Act::Restricts
            }
            _ => return None,
        };
        Some(step.effect(act, man, side, step.pieces([man.square])))
    };
    men_on(before, stays(Role::Knight) | stays(Role::Bishop) | stays(Role::Rook))
        .filter_map(candidate)
        .collect()
}

/// A man takes f3 or f6, where the king's knight wants to come out.
fn crowds_knight(step: &Step) -> Option<Candidate> {
    let (side, target) = (step.actor(), step.landed()?);
    let knights = undeveloped(step.before(), side) & knight_attacks(target.square.into()) & File::G;
    let man = men_on(step.after(), knights).find(|man| man.role == Role::Knight)?;
    let effect = Effect { act: Act::Blocks, man, side, target: Some(target) };
    (!step.is_gain() && target.square.file() == File::F)
        .then(|| (effect, step.pieces([man.square])))
}

/// The ply at which the man that moves goes back to his square, if it is one of his side's next two.
fn way_back(step: &Step) -> Option<usize> {
    let mut next = (step.ply + 2..step.line.moves.len()).step_by(2).take(2);
    next.find(|&ply| {
        let mv = step.line.moves[ply];
        (mv.from(), mv.to()) == (step.mv().to(), step.mv().from())
    })
}

/// Whether he goes back because he is attacked, and not to take something.
fn is_sent_back(step: &Step, man: Man) -> bool {
    way_back(step).is_some_and(|ply| {
        let position = step.line.position(ply);
        position.victim(step.line.moves[ply]).is_none()
            && threatened(position, step.actor()).contains(man.square)
    })
}

/// The men of a side that a cheaper man attacks, or any man if they have no guard.
fn threatened(position: &Position, side: Color) -> Bitboard {
    let is_threatened = |&man: &Man| {
        let mut enemies = men_on(position, bearing_on(position, !side, man.square));
        enemies.any(|enemy| threatens(position, enemy, man))
    };
    men_on(position, position.side(side)).filter(is_threatened).map(|man| man.square).collect()
}

/// A bishop that is developed, and soon takes back on a square that it saw from home.
fn moves_twice(step: &Step) -> Option<Candidate> {
    let (line, side, man) = (step.line, step.actor(), step.landed()?);
    let is_retake = |&ply: &usize| {
        let mv = line.moves[ply];
        mv.from() == man.square
            && mv.to() == line.moves[ply - 1].to()
            && step.before().side(side).contains(mv.to())
            && shakmaty::attacks::aligned(step.mv().from(), man.square, mv.to())
    };
    let ply = (step.ply + 2..line.moves.len()).step_by(2).take(2).find(is_retake)?;
    let target = man_at(line.position(ply), line.moves[ply].to());
    (!step.is_gain() && undeveloped(step.before(), side).contains(step.mv().from()))
        .then_some((Effect { act: Act::LosesTime, man, side, target }, Measure::Whole))
}

/// A wing pawn, or a piece that is already out, moves while others wait at home.
fn dawdles(step: &Step) -> Option<Candidate> {
    let (side, man, before) = (step.actor(), step.landed()?, step.before());
    let waiting = undeveloped(before, side);
    let is_idle = match man.role {
        Role::Pawn => {
            edge_distance(man.square.file()) == 0
                && reach(step.after(), man.square).is_disjoint(before.side(!side))
        }
        Role::Rook | Role::King => false,
        _ => {
            !waiting.contains(step.mv().from())
                && !threatened(before, side).contains(step.mv().from())
        }
    };
    (is_idle && !step.is_gain() && waiting.more_than_one() && !before.is_noisy(step.mv()))
        .then(|| step.effect(Act::Dawdles, man, side, Measure::Whole))
}

/// Two men that the move sets upon at once, if one is more than a pawn. A check counts.
fn fork(step: &Step) -> Option<Candidate> {
    let (attacker, after, side) = (step.landed()?, step.after(), !step.actor());
    let newly = threatened(after, side) & !threatened(step.before(), side);
    let mut prey = Vec::from_iter(men_on(after, newly));
    prey.sort_by_key(|man| -worth(man.role));
    let [man, other, ..] = prey[..] else { return None };
    let is_safe = !threatened(after, !side).contains(attacker.square) || after.in_check();
    let is_real = step.is_gain() && is_safe && man.role != Role::Pawn;
    let effect = Effect { act: Act::Forks, man, side, target: Some(other) };
    is_real.then(|| (effect, step.pieces([step.mv().from(), man.square, other.square])))
}

/// A man that is taken for nothing, at least for the moment.
fn capture(step: &Step) -> Option<Candidate> {
    let victim = man_at(step.before(), step.mv().to()).filter(|_| step.landed().is_some())?;
    let is_trade = |ply: usize| {
        let taken = step.line.moves.get(ply).and_then(|&mv| step.line.position(ply).victim(mv));
        taken.is_some_and(|role| worth(role) >= worth(victim.role))
    };
    let is_free = !is_trade(step.ply + 1)
        && !step.is_unsettled(step.ply)
        && (step.ply == 0
            || !is_trade(step.ply - 1) && step.line.settled(step.ply - 1) == step.ply)
        && step.before().see_at_least(step.mv(), (100 * worth(victim.role) - 100).max(1));
    (step.is_gain() && is_free)
        .then(|| step.effect(Act::Takes, victim, !step.actor(), step.pieces([step.mv().from()])))
}

/// The men that the move sets upon.
fn targets(step: &Step) -> Vec<Candidate> {
    let Some(attacker) = step.landed().filter(|_| step.is_gain()) else { return Vec::new() };
    let (before, after, side) = (step.before(), step.after(), !step.actor());
    // A man that has just captured, and can be taken back, is in an exchange and attacks nothing.
    if before.victim(step.mv()).is_some() && bearing_on(after, side, attacker.square).any() {
        return Vec::new();
    }
    let answer = step.line.moves.get(step.settled);
    let newly = reach(after, attacker.square) & !reach(before, step.mv().from());
    let candidate = |man: Man| {
        let capture = Move::new(attacker.square, man.square);
        let is_threat = !after.in_check() && {
            let passed = after.pass();
            passed.is_playable(capture) && passed.see_at_least(capture, 1)
        };
        let flees = answer.is_some_and(|&mv| mv.from() == man.square && after.victim(mv).is_none());
        let flees = flees && way_back(step).is_none() && step.before().victim(step.mv()).is_none();
        let is_safe = !reach(after, man.square).contains(attacker.square);
        let act = match (man.role, pin_on(after, man)) {
            (Role::King, _) => Act::Attacks,
            (Role::Pawn, _) if is_threat => Act::Attacks,
            (Role::Pawn, _) => return None,
            _ if man.role == attacker.role => return None,
            (_, Some((pinner, _))) if pinner != attacker => Act::AttacksPinned,
            (Role::Bishop, _) if attacker.role == Role::Knight && flees => Act::Chases,
            _ if is_threat && (flees || attacker.role == Role::Pawn) => Act::Chases,
            (_, Some((_, prize))) if is_safe => {
                let effect = Effect { act: Act::Pins, man, side, target: Some(prize) };
                return Some((effect, step.pieces([step.mv().from(), man.square])));
            }
            _ if is_threat => Act::Attacks,
            _ => return None,
        };
        Some(step.effect(act, man, side, step.pieces([step.mv().from(), man.square])))
    };
    men_on(after, newly & after.side(side)).filter_map(candidate).collect()
}

/// The mover's minor pieces on the back rank that have next to no scope, and never move in the
/// whole line, once the opening is over.
fn sidelined(step: &Step) -> Vec<Candidate> {
    let (side, end) = (step.actor(), step.line.end().position());
    let is_idle = |man: &Man| {
        step.line.moves.iter().all(|mv| mv.from() != man.square && mv.to() != man.square)
            && scope(end, man.square).max(scope(step.before(), man.square)) <= SCOPE
    };
    let before = step.before();
    let minors = before.non_pawns(side) & !before.straight_sliders() & side.backrank();
    men_on(before, minors)
        .filter(|_| !step.is_gain() && !undeveloped(before, side).more_than_one())
        .filter(is_idle)
        .map(|man| step.effect(Act::Sidelines, man, side, step.pieces([man.square])))
        .collect()
}

/// A piece of the gainer's that gets out of a pin where it stands, or whose pinner trades it off.
fn released(step: &Step) -> Option<Candidate> {
    let (before, next) = (step.before(), step.line.position(step.ply + 1));
    let release = |man: Man| {
        let (pinner, _) = pin_on(before, man).filter(|_| man != step.mover())?;
        let is_taken = man.square == step.mv().to();
        let act = match step.is_gain() {
            _ if !is_taken && pin_on(next, man).is_some() => return None,
            true if step.before().victim(step.mv()).is_none() => Act::BreaksPin,
            false if pinner == step.mover() => Act::Unpins,
            _ => return None,
        };
        let effect = Effect { act, man, side: step.gainer, target: is_taken.then_some(pinner) };
        Some((effect, step.pieces([man.square, pinner.square])))
    };
    men_on(before, before.non_pawns(step.gainer)).find_map(release)
}

pub fn find(step: &Step) -> Vec<Candidate> {
    new_post(step)
        .into_iter()
        .chain(released(step))
        .chain(moves_twice(step))
        .chain(dawdles(step))
        .chain(fork(step))
        .chain(capture(step))
        .chain(lines(step))
        .chain(crowds_knight(step))
        .chain(sidelined(step))
        .chain(targets(step))
        .collect()
}
