//! The lines of a search.

use serde::Serialize;
use shakmaty::Position;

use crate::analysis::score::WhiteScore;
use crate::board::{Game, Move};
use crate::engine::{Report, wdl};
use crate::search::Score;

/// Some moves, and what they are worth.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// For White.
    pub score: WhiteScore,
    /// White's wins, draws and losses in a thousand of the engine's games against itself.
    pub wdl: [u32; 3],
    /// The depth that it was searched to. Only the lines of an [`Analysis`] have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// The moves, ready to be played.
    #[serde(skip)]
    pub moves: Vec<shakmaty::Move>,
    /// The moves in SAN.
    pub san: Vec<String>,
    /// The moves in UCI notation.
    pub uci: Vec<String>,
    /// The moves with their numbers, such as `12... Nf6 13. e5`.
    pub text: String,
    /// Why it is best, or why it is worse. [`Engine::add_reasons`](crate::Engine::add_reasons) fills it in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Line {
    /// `score` is for the side to move.
    pub(crate) fn new(game: &Game, score: Score, moves: &[Move]) -> Line {
        let (turn, mut chess) = (game.position().turn(), game.to_chess());
        let [win, draw, loss] = wdl::permille(score, game.position());
        let mut line = Line {
            score: WhiteScore::new(score, turn),
            wdl: turn.fold_wb([win, draw, loss], [loss, draw, win]),
            depth: None,
            moves: Vec::new(),
            san: Vec::new(),
            uci: moves.iter().map(|mv| mv.uci(false)).collect(),
            text: game.numbered_line(moves),
            reason: None,
        };
        for mv in moves
            .iter()
            .map_while(|mv| mv.to_shakmaty(&chess).inspect(|&mv| chess.play_unchecked(mv)))
        {
            line.moves.push(mv);
        }
        line.san = line
            .text
            .split(' ')
            .filter(|word| !word.is_empty() && !word.ends_with('.'))
            .map(str::to_owned)
            .collect();
        line
    }
}

/// What a search has found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The position.
    pub fen: String,
    /// The depth of the best line.
    pub depth: u32,
    /// The nodes searched by all threads.
    pub nodes: u64,
    /// The time taken.
    pub time_ms: u64,
    /// In UCI notation. There is none after mate or stalemate.
    pub bestmove: Option<String>,
    /// Best first, and never empty.
    pub lines: Vec<Line>,
    #[serde(skip)]
    pub(crate) game: Game,
    #[serde(skip)]
    pub(crate) searched: Vec<crate::search::Line>,
}

impl Analysis {
    /// For a line that no search of ours has found.
    pub(crate) fn of_line(game: &Game, line: crate::search::Line) -> Analysis {
        Analysis::new(game, &Report::of_line(line))
    }

    pub(crate) fn new(game: &Game, report: &Report) -> Analysis {
        let line = |(line, &is_drawn): (&crate::search::Line, &bool)| {
            let shown = Line::new(game, line.score, &line.moves);
            Line {
                depth: Some(line.depth as u32),
                wdl: if is_drawn { [0, 1000, 0] } else { shown.wdl },
                ..shown
            }
        };
        Analysis {
            fen: game.fen(),
            depth: report.best().depth as u32,
            nodes: report.nodes,
            time_ms: report.elapsed.as_millis() as u64,
            bestmove: report.best().moves.first().map(|mv| mv.uci(false)),
            lines: report.lines.iter().zip(&report.is_drawn).map(line).collect(),
            game: game.clone(),
            searched: report.lines.clone(),
        }
    }
}
