//! The lines of text that other tuners use.

use super::sample::Sample;
use crate::board::Game;
use crate::text::excerpt;

fn parse_result(text: &str) -> Result<f32, String> {
    match text.trim().trim_matches(['"', ';', ' ']) {
        "1-0" => Some(1.0),
        "0-1" => Some(0.0),
        "1/2-1/2" | "1/2" | "½-½" => Some(0.5),
        number => number.replace(',', ".").parse().ok().filter(|share| (0.0..=1.0).contains(share)),
    }
    .ok_or_else(|| format!("'{}' is not a result from 0 to 1", excerpt(text.trim())))
}

fn parse_score(text: &str) -> Result<i16, String> {
    let score: i64 = text
        .trim()
        .parse()
        .map_err(|_| format!("'{}' is not a score in whole centipawns", excerpt(text.trim())))?;
    Ok(score.clamp(-32_000, 32_000) as i16)
}

/// Reads `FEN [1.0]`, `FEN [1.0] score`, `FEN | score | result` or EPD with `c9 "1-0"`. Scores
/// and results are White's. Blank lines, comments and positions in check give no sample.
pub fn parse(line: &str) -> Result<Option<Sample>, String> {
    let line = line.trim().replace('\t', " ").replace(";c9 ", " c9 ");
    if line.is_empty() || line.starts_with('#') {
        return Ok(None);
    }
    let (fen, score, result) = if let Some((fen, rest)) = line.split_once(" c9 ") {
        (fen, None, rest.split(';').next().unwrap_or(rest))
    } else if let [fen, score, result] = line.split('|').collect::<Vec<_>>()[..] {
        (fen, Some(score), result)
    } else if let Some((fen, (result, score))) =
        line.split_once('[').and_then(|(fen, rest)| Some((fen, rest.split_once(']')?)))
    {
        (fen, Some(score).filter(|score| !score.trim_matches([' ', ';']).is_empty()), result)
    } else {
        return Err("expected 'FEN [result]', 'FEN | score | result' or 'c9 \"result\"'".to_owned());
    };
    let game = Game::from_fen(fen).map_err(|error| error.to_string())?;
    let (score, result) = (score.map(parse_score).transpose()?, parse_result(result)?);
    let is_solved = score.is_some_and(|score| i32::from(score).abs() > crate::eval::MAX_EVAL);
    let position = game.position();
    Ok((!position.in_check() && !is_solved).then(|| Sample::new(position, score, result)))
}
