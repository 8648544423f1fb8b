//! The review of a game.

use serde::Serialize;
use shakmaty::Color;

use super::{Finding, Line};
use crate::analysis::score::WhiteScore;
use crate::formats::pgn::{PgnGame, symbol_of};
use crate::review::{Phase, Review, Turn};

/// One move of a reviewed game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveReview {
    /// Its number on a score sheet.
    pub number: u32,
    /// `white` or `black`.
    pub side: String,
    /// The move in SAN.
    pub san: String,
    /// The move in UCI notation.
    pub uci: String,
    /// The part of the game that it belongs to.
    pub phase: Phase,
    /// The seconds that the player had left after it.
    pub clock: Option<f64>,
    /// The score after it. There is none if the review was cut short.
    pub score: Option<WhiteScore>,
    /// `?!`, `?`, `??`, `!` or `!!`.
    pub mark: Option<String>,
    /// The reason for the mark.
    pub text: Option<String>,
    /// The clauses of that reason.
    pub findings: Vec<Finding>,
    /// What should have been played.
    pub better: Option<Line>,
}

impl MoveReview {
    fn new(turn: &Turn) -> MoveReview {
        let (game, mark) = (&turn.game, turn.mark());
        let better = mark.and_then(|mark| mark.better.as_ref());
        MoveReview {
            number: game.move_number(),
            side: turn.side().to_string(),
            san: game.position().san(turn.mv),
            uci: turn.mv.uci(false),
            phase: turn.phase,
            clock: turn.clock.map(|left| left.as_secs_f64()),
            score: turn.verdict.as_ref().map(|verdict| verdict.score),
            mark: mark.map(|mark| symbol_of(mark.judgement.glyph())),
            text: mark.map(|mark| mark.reason.clone()),
            findings: mark.iter().flat_map(|mark| &mark.findings).map(Finding::new).collect(),
            better: better
                .map(|line| Line::new(game, line.score.for_side(turn.side()), &line.moves)),
        }
    }
}

/// Each side's accuracy in percent. There is none if the review was cut short.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Accuracy {
    /// White's.
    pub white: Option<f64>,
    /// Black's.
    pub black: Option<f64>,
}

/// All that `plumbline annotate` says of a game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameReview {
    /// The `White` tag.
    pub white: Option<String>,
    /// The `Black` tag.
    pub black: Option<String>,
    /// The `Date` tag.
    pub date: Option<String>,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: String,
    /// The code of the opening.
    pub eco: Option<String>,
    /// The name of the opening.
    pub opening: Option<String>,
    /// The first position.
    pub fen: String,
    /// The side of the person under review, if one was named.
    pub player: Option<String>,
    /// How well each side played.
    pub accuracy: Accuracy,
    /// What was wrong with its text, though it could be read.
    pub warnings: Vec<String>,
    /// The review was cut short, so only the last moves were judged.
    pub partial: bool,
    /// The moves of the main line.
    pub moves: Vec<MoveReview>,
}

impl GameReview {
    pub(crate) fn new(pgn_game: &PgnGame, review: &Review) -> GameReview {
        let [white, black, date, eco, opening] = ["White", "Black", "Date", "ECO", "Opening"]
            .map(|tag| pgn_game.known(tag).map(str::to_owned));
        let accuracy = |side| review.accuracy(side).map(|percent| (10.0 * percent).round() / 10.0);
        GameReview {
            white,
            black,
            date,
            result: pgn_game.result.clone(),
            eco,
            opening,
            fen: pgn_game.start.fen(),
            player: review.own_side().map(|side| side.to_string()),
            accuracy: Accuracy { white: accuracy(Color::White), black: accuracy(Color::Black) },
            warnings: pgn_game.warnings.clone(),
            partial: review.is_partial(),
            moves: review.turns.iter().map(MoveReview::new).collect(),
        }
    }
}
