//! The tests that suites put in lines of EPD.

use serde::Serialize;

use crate::board::{Game, Move, Position};
use crate::formats::epd::Epd;
use crate::search::{Bound, Line, MAX_PLY, Score};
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

/// People leave a check sign or a glyph standing apart from its move.
fn moves(position: &Position, opcode: &str, operand: &str) -> Result<Vec<Move>, String> {
    let words = operand.split([' ', ',']).filter(|word| word.contains(char::is_alphanumeric));
    match words.map(|word| position.parse_move(word)).collect::<Result<Vec<_>, _>>() {
        Ok(moves) if moves.is_empty() => Err(format!("{opcode} names no move")),
        moves => moves.map_err(|error| error.to_string()),
    }
}

fn points(epd: &Epd) -> Option<Vec<(Move, u32)>> {
    let (position, find) = (epd.game.position(), |opcode: &str| epd.operand(opcode));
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

/// The answer that a line supplies: the move of `sm`, and the score of `ce` if it has one.
pub fn supplied(epd: &Epd) -> Result<Line, String> {
    /// EPD's score for a mate on the board. One that is further off counts a point less for each ply.
    const MATE: i32 = 32767;
    let moves = moves(epd.game.position(), "sm", epd.operand("sm").unwrap_or(""))?;
    let ce = epd.operand("ce").unwrap_or("0").trim();
    let ce: i16 = ce.parse().map_err(|_| format!("'{}' is no score", excerpt(ce)))?;
    let score = match (MATE - i32::from(ce).abs()) as usize {
        plies @ ..MAX_PLY if ce > 0 => Score::mate_in(plies),
        plies @ ..MAX_PLY => Score::mated_in(plies),
        _ => Score::estimate(ce.into()),
    };
    Ok(Line {
        depth: 0,
        selective_depth: 0,
        score,
        bound: Bound::Exact,
        moves: moves[..1].to_vec(),
    })
}

impl Problem {
    pub fn new(epd: &Epd) -> Result<Problem, String> {
        let (game, points) = (epd.game.clone(), points(epd).unwrap_or_default());
        let mut problem =
            Problem { game, id: None, best: Vec::new(), avoid: Vec::new(), mate: None, points };
        for operation in &epd.operations {
            let (opcode, operand) = (operation.opcode.as_str(), operation.operand.as_str());
            let moves = || moves(epd.game.position(), opcode, operand);
            let mate = |text: &str| {
                text.trim()
                    .parse()
                    .map_err(|_| format!("'{}' is no number of moves to mate", excerpt(operand)))
            };
            match (opcode, operand.strip_prefix('#')) {
                ("id", _) => problem.id = Some(operand.to_owned()),
                ("bm" | "dm", Some(count)) => problem.mate = Some(mate(count)?),
                ("dm", None) => problem.mate = Some(mate(operand)?),
                ("bm", None) => problem.best.extend(moves()?),
                ("am", _) => problem.avoid.extend(moves()?),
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

#[cfg(test)]
mod tests {
    use super::*;

    fn problem(line: &str) -> Result<Problem, String> {
        Problem::new(&Epd::parse(line)?)
    }

    #[test]
    fn suites_are_read_as_people_type_them() {
        let fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
        let mark = |operations: &str, word: &str, score: Score| {
            let problem = problem(&format!("{fen}{operations}")).unwrap();
            problem.mark(problem.game.position().parse_move(word).unwrap(), score)
        };
        let solved =
            |operations: &str, word: &str, score: Score| mark(operations, word, score).solved;
        assert_eq!(solved("  ; bm Ra8 + ; id BK.01", "Ra8", Score::DRAW), Some(true));
        assert_eq!(solved(" 0 1 bm Ra2 Ra3; id \"a; bm Ra8\";", "Ra8", Score::DRAW), Some(false));
        assert_eq!(solved(" am Ra2;", "Ra2", Score::DRAW), Some(false));
        assert_eq!(solved(" bm #2;", "Ra8", Score::mate_in(1)), Some(true));
        assert_eq!(solved(" dm 1;", "Ra8", Score::mate_in(3)), Some(false));
        assert_eq!(solved(" bm #-1;", "Ra8", Score::mate_in(1)), Some(false));
        assert_eq!(mark(" c0 \"a comment\";", "Ra8", Score::DRAW), Mark::default());
        for points in [" c0 \"Ra8#=10, Ra7=3\";", " c8 \"10 3\"; c9 \"a1a8 a1a7\";"] {
            let Mark { points, max_points, .. } = mark(points, "Ra7", Score::DRAW);
            assert_eq!((points, max_points), (Some(3), Some(10)));
        }
        assert!(problem(&format!("{fen} bm Qa8;")).is_err());
        assert!(problem(&format!("{fen} 0 1 moves a1a2")).is_err());
        assert!(problem("4k3/8/8/8/8/8/4P3/4K3 b").is_ok());
    }
}
