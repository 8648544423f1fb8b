//! Lines of FEN or EPD, and the tests that suites put in them.

use serde::Serialize;

use crate::board::{Game, Move, Position};
use crate::search::Score;
use crate::text::excerpt;

pub struct Problem {
    pub game: Game,
    pub id: Option<String>,
    best: Vec<Move>,
    avoid: Vec<Move>,
    /// Moves to mate, negative if the side to move is mated.
    mate: Option<i32>,
    /// The Strategic Test Suite's points for each move.
    points: Vec<(Move, u32)>,
}

/// How an answer did. A field is set only if the line has that kind of test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Mark {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solved: Option<bool>,
    /// A mate for the right side was found, though perhaps a longer one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found_mate: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_points: Option<u32>,
}

/// Splits at the semicolons that are outside quotes, into opcodes and their unquoted operands.
fn operations(text: &str) -> Vec<(&str, &str)> {
    let mut is_quoted = false;
    let parts = text.split(|letter: char| {
        is_quoted ^= letter == '"';
        letter == ';' && !is_quoted
    });
    let split =
        parts.map(|part| part.trim().split_once(char::is_whitespace).unwrap_or((part.trim(), "")));
    split.map(|(opcode, operand)| (opcode, operand.trim().trim_matches('"'))).collect()
}

/// The FEN at the start of a line, with its counters if it has them, and the rest.
fn split_fen(line: &str) -> (&str, &str) {
    let mut end = 0;
    for field in 0..6 {
        let rest = line[end..].trim_start();
        let word =
            rest.split(|letter: char| letter.is_whitespace() || letter == ';').next().unwrap_or("");
        if word.is_empty() || (field >= 4 && word.parse::<i64>().is_err()) {
            break;
        }
        end = line.len() - rest.len() + word.len();
    }
    line.split_at(end)
}

/// People leave a check sign or a glyph standing apart from its move.
fn moves(position: &Position, operand: &str) -> Result<Vec<Move>, String> {
    let words = operand.split([' ', '\t', ',']).filter(|word| word.contains(char::is_alphanumeric));
    words.map(|word| position.parse_move(word).map_err(|error| error.to_string())).collect()
}

fn points(position: &Position, operations: &[(&str, &str)]) -> Option<Vec<(Move, u32)>> {
    let find =
        |wanted: &str| operations.iter().find(|(opcode, _)| *opcode == wanted).map(|found| found.1);
    let pairs: Vec<(&str, &str)> = match (find("c9").or(find("c7")), find("c8")) {
        (Some(moves), Some(points)) => {
            moves.split_whitespace().zip(points.split_whitespace()).collect()
        }
        _ => find("c0")?
            .trim_end_matches([',', ' '])
            .split(',')
            .map(|pair| pair.trim().rsplit_once('='))
            .collect::<Option<_>>()?,
    };
    // These opcodes are also used for free comments, so what does not read as points is none.
    pairs
        .into_iter()
        .map(|(word, points)| Some((position.parse_move(word).ok()?, points.parse().ok()?)))
        .collect()
}

impl Problem {
    pub fn parse(line: &str) -> Result<Problem, String> {
        let (fen, rest) = split_fen(line.trim());
        let operations = operations(rest);
        let counter = |wanted: &str| {
            operations.iter().find(|(opcode, _)| *opcode == wanted).map(|found| found.1)
        };
        let fen =
            format!("{fen} {} {}", counter("hmvc").unwrap_or("0"), counter("fmvn").unwrap_or("1"));
        let game = Game::from_any_fen(&fen).map_err(|error| error.to_string())?;
        let position = game.position().clone();
        let points = points(&position, &operations).unwrap_or_default();
        let mut problem =
            Problem { game, id: None, best: Vec::new(), avoid: Vec::new(), mate: None, points };
        for &(opcode, operand) in &operations {
            let mate = |text: &str| {
                text.trim()
                    .parse()
                    .map_err(|_| format!("'{}' is no number of moves to mate", excerpt(operand)))
            };
            match (opcode, operand.strip_prefix('#')) {
                ("moves", _) => return Err("moves do not belong in a FEN".to_owned()),
                ("id", _) => problem.id = Some(operand.to_owned()),
                ("bm" | "dm", Some(count)) => problem.mate = Some(mate(count)?),
                ("dm", None) => problem.mate = Some(mate(operand)?),
                ("bm", None) => problem.best = moves(&position, operand)?,
                ("am", _) => problem.avoid = moves(&position, operand)?,
                _ => {}
            }
        }
        Ok(problem)
    }

    pub fn mark(&self, mv: Move, score: Score) -> Mark {
        let found =
            |wanted: i32| score.moves_to_mate().filter(|found| found.signum() == wanted.signum());
        let tests = [
            (!self.best.is_empty()).then(|| self.best.contains(&mv)),
            (!self.avoid.is_empty()).then(|| !self.avoid.contains(&mv)),
            self.mate.map(|wanted| {
                found(wanted).is_some_and(|found| found.unsigned_abs() <= wanted.unsigned_abs())
            }),
        ];
        let max_points = self.points.iter().map(|&(_, points)| points).max();
        let earned =
            self.points.iter().find(|(scored, _)| *scored == mv).map_or(0, |&(_, points)| points);
        Mark {
            solved: tests.into_iter().flatten().reduce(|a, b| a && b),
            found_mate: self.mate.map(|wanted| found(wanted).is_some()),
            points: max_points.map(|_| earned),
            max_points,
        }
    }
}
