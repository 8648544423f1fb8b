//! The engine's side of the protocol, as text.

use std::fmt::Write;

use vampirc_uci::{UciMessage, UciOptionConfig};

use crate::board::{Move, Position};
use crate::engine::options::{self, Kind};
use crate::engine::{Report, per_second, wdl};
use crate::search::Bound;

/// The one option that belongs to the protocol and not to the engine.
pub const LOG_OPTION: &str = "Debug Log File";

/// The answer to `uci`.
pub fn handshake() -> String {
    let path =
        |name: String| UciOptionConfig::String { name, default: Some(options::EMPTY.to_owned()) };
    let options = options::all().into_iter().map(|(name, kind)| {
        let name = name.to_owned();
        match kind {
            Kind::Spin { default, min, max, .. } => UciOptionConfig::Spin {
                name,
                default: Some(default),
                min: Some(min),
                max: Some(max),
            },
            Kind::Check { default, .. } => UciOptionConfig::Check { name, default: Some(default) },
            Kind::Path(_) => path(name),
            Kind::Button(_) => UciOptionConfig::Button { name },
        }
    });
    let identity = [
        UciMessage::id_name(concat!("Plumbline ", env!("CARGO_PKG_VERSION"))),
        UciMessage::id_author("the Plumbline developers"),
    ];
    let options = options.chain([path(LOG_OPTION.to_owned())]).map(UciMessage::Option);
    let messages = identity.into_iter().chain(options).chain([UciMessage::UciOk]);
    messages.map(|message| message.to_string()).collect::<Vec<_>>().join("\n")
}

/// An `info` line for each line of a report. The position is given if chances are wanted.
/// vampirc-uci cannot write bounds or long mates, so this does not use it.
pub fn info(report: &Report, chances_in: Option<&Position>) -> String {
    let mut text = String::new();
    for (index, line) in report.lines.iter().enumerate() {
        let separator = if index == 0 { "" } else { "\n" };
        let (unit, amount) =
            line.score.moves_to_mate().map_or(("cp", line.score.value()), |moves| ("mate", moves));
        let bound = match line.bound {
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
            Bound::Exact | Bound::Unknown => "",
        };
        let chances = chances_in.map_or(String::new(), |position| {
            let [win, draw, loss] = match report.is_drawn[index] {
                true => [0, 1000, 0],
                false => wdl::permille(line.score, position),
            };
            format!(" wdl {win} {draw} {loss}")
        });
        let _ = write!(
            text,
            "{separator}info depth {} seldepth {} multipv {} score {unit} {amount}{bound}{chances} \
             nodes {} nps {} hashfull {} tbhits {} time {}",
            line.depth,
            line.selective_depth,
            index + 1,
            report.nodes,
            per_second(report.nodes, report.elapsed),
            report.permille_full,
            report.tablebase_hits,
            report.elapsed.as_millis(),
        );
        for (ply, mv) in line.moves.iter().enumerate() {
            text += if ply == 0 { " pv " } else { " " };
            text += &mv.uci(report.chess960);
        }
    }
    text
}

/// Without a report there is no move.
pub fn best_move(report: Option<&Report>) -> String {
    let chess960 = report.is_some_and(|report| report.chess960);
    let best = report.and_then(|report| report.best().moves.first().copied());
    let best = best.unwrap_or(Move::NONE).uci(chess960);
    match report.and_then(|report| report.reply) {
        Some(reply) => format!("bestmove {best} ponder {}", reply.uci(chess960)),
        None => format!("bestmove {best}"),
    }
}
