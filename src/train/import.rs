//! Training data from other programs: labelled positions, and games with their engines' scores.

use shakmaty::Color;

use super::sample::{Sample, Scored};
use crate::board::Ending;
use crate::eval::MAX_EVAL;
use crate::formats::epd::Epd;
use crate::formats::pgn::PgnGame;
use crate::text::excerpt;

const MATE: i16 = 32_000;
/// A game that ends off the board counts as won if a last score gives the winner this much.
const CLEAR_LEAD: i16 = 150;

fn parse_result(text: &str) -> Result<f32, String> {
    match text {
        "1-0" => Some(1.0),
        "0-1" => Some(0.0),
        "1/2-1/2" | "1/2" | "½-½" => Some(0.5),
        number => number.replace(',', ".").parse().ok().filter(|share| (0.0..=1.0).contains(share)),
    }
    .ok_or_else(|| format!("'{}' is not a result from 0 to 1", excerpt(text)))
}

fn parse_score(text: &str) -> Result<i16, String> {
    let score: i64 = text
        .parse()
        .map_err(|_| format!("'{}' is not a score in whole centipawns", excerpt(text)))?;
    Ok(score.clamp((-MATE).into(), MATE.into()) as i16)
}

/// Reads `FEN [1.0]`, `FEN [1.0] score`, `FEN | score | result` or EPD with `c9 "1-0"`. Scores
/// and results are White's. A position in check or already solved gives no sample.
pub fn position(line: &str) -> Result<Option<Sample>, String> {
    let epd = Epd::parse(line)?;
    let result = epd.operand("result").or(epd.operand("c9"));
    let result =
        result.ok_or("expected 'FEN [result]', 'FEN | score | result' or 'c9 \"result\"'")?;
    let (score, result) =
        (epd.operand("score").map(parse_score).transpose()?, parse_result(result)?);
    let is_solved = score.is_some_and(|score| i32::from(score).abs() > MAX_EVAL);
    let position = epd.game.position();
    Ok((Sample::suits(position) && !is_solved).then(|| Sample::new(position, score, result)))
}

/// The mover's score in a comment of a match runner, such as `+0.80/9 0.1s` or `-M3/12`.
fn movers_score(comment: &str) -> Option<i16> {
    let (score, _depth) = comment.split([' ', '\n', ',']).next()?.split_once('/')?;
    match score.trim_start_matches(['+', '-']).strip_prefix('M') {
        Some(_) => Some(if score.starts_with('-') { -MATE } else { MATE }),
        None => {
            let pawns: f64 = score.parse().ok().filter(|_| score.contains('.'))?;
            Some((pawns * 100.0).round().clamp((-MATE).into(), MATE.into()) as i16)
        }
    }
}

/// Whether the board or the last scores bear a result out. Not every runner tags a forfeit.
fn is_borne_out(game: &Scored) -> bool {
    let end = game.start.after(&Vec::from_iter(game.moves.iter().map(|&(mv, _)| mv)));
    let mut last = game.moves.iter().rev().filter_map(|&(_, score)| score).take(2);
    match (end.ending(), game.winner) {
        (Some(Ending::Checkmate), winner) => winner == Some(!end.position().turn()),
        (Some(_), None) => true,
        (_, Some(winner)) => last.any(|score| winner.fold_wb(score, -score) >= CLEAR_LEAD),
        (None, None) => last.any(|score| score.abs() < CLEAR_LEAD),
    }
}

/// A game of a match, or why nothing can be learned from it.
pub fn game(pgn_game: &PgnGame) -> Result<Scored, String> {
    if let Some(warning) = pgn_game.warnings.first() {
        return Err(warning.clone());
    }
    let winner = match pgn_game.result.as_str() {
        "1-0" => Some(Color::White),
        "0-1" => Some(Color::Black),
        "1/2-1/2" => None,
        _ => return Err("the game has no result".to_owned()),
    };
    let is_fair = |ending: &&str| ["normal", "adjudication"].contains(&&*ending.to_lowercase());
    if let Some(ending) = pgn_game.tag("Termination").filter(|ending| !is_fair(ending)) {
        return Err(format!("the game ended by '{}', not on the board", excerpt(ending)));
    }
    let first = pgn_game.start.position().turn();
    let movers = [first, !first].into_iter().cycle();
    let moves = pgn_game.main.plies.iter().zip(movers).map(|(ply, mover)| {
        (ply.mv, ply.comments().find_map(movers_score).map(|score| mover.fold_wb(score, -score)))
    });
    let moves: Vec<_> = moves.collect();
    if moves.iter().any(|(mv, _)| !mv.is_some()) {
        return Err("the game has a null move".to_owned());
    } else if moves.iter().all(|(_, score)| score.is_none()) {
        return Err("no move has a score such as {+0.80/9}".to_owned());
    }
    let game = Scored { start: pgn_game.start.clone(), winner, moves };
    match is_borne_out(&game) {
        true => Ok(game),
        false => {
            Err(format!("the last scores belie the result {}, as after a forfeit", pgn_game.result))
        }
    }
}
