//! `plumbline explain`: the ledger of a position, and why a move is good or bad.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::time::Duration;

use console::style;
use serde_json::{Value, json};

use super::arguments::{Effort, Place, without_number};
use super::interrupt::Interrupt;
use super::{Failure, terminal, view};
use crate::analysis::comparison::{Branch, Comparison};
use crate::analysis::motifs::Motif;
use crate::analysis::score::{WhiteScore, pawns};
use crate::analysis::statement::{Statement, Term};
use crate::analysis::{review, square_names};
use crate::board::{Game, Move};
use crate::engine::{Engine, Limits, Report};

const USUAL_TIME: Duration = Duration::from_secs(1);
/// Terms below this many centipawns are summed in one line, unless all are asked for.
const SMALL_TERM: i32 = 10;
/// Moves within this many centipawns are called equal, since the search is no more exact.
const EQUAL: i32 = 10;
/// Past this gap between the search and the ledger, the reader is told.
const SEARCH_SEES_MORE: i32 = 50;
const DIFFERENCES_SHOWN: usize = 6;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// Say why this move is worse than the best one, or why it is best
    #[arg(long = "move", value_name = "MOVE")]
    mv: Option<String>,
    #[command(flatten)]
    effort: Effort,
    /// List even the smallest terms
    #[arg(long)]
    all: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// A move held against the best one, or against the next best if it is the best itself.
struct Trial {
    mv: Move,
    /// There is none for the only legal move.
    comparison: Option<Comparison>,
    motifs: Vec<Motif>,
}

impl Trial {
    fn hold(engine: &mut Engine, game: &Game, mv: Move, report: &Report, limits: &Limits) -> Trial {
        let interrupt = Interrupt::watch();
        let lines = match report.lines.iter().any(|line| line.moves[0] == mv) {
            true => report.lines.clone(),
            false => review::weigh(engine, game, [report.best().moves[0], mv], limits, &|| {
                interrupt.is_raised()
            }),
        };
        let comparison =
            lines.get(1).map(|second| Comparison::new(game, &lines[0], second, engine.weights()));
        let motifs = match &comparison {
            Some(comparison) if lines[0].moves[0] != mv => comparison.motifs_of_worse(),
            _ => {
                let defeat =
                    Motif::of_defeat(game, &Branch::new(game, &lines[0], engine.weights()));
                comparison.iter().flat_map(Comparison::motifs_of_better).chain(defeat).collect()
            }
        };
        Trial { mv, comparison, motifs }
    }

    fn is_best(&self) -> bool {
        self.comparison.as_ref().is_none_or(|comparison| comparison.better.moves[0] == self.mv)
    }

    fn verdict(&self, game: &Game) -> String {
        let Some(comparison) = &self.comparison else {
            return format!("{} is the only legal move.", game.numbered_line(&[self.mv]));
        };
        let name = |branch: &Branch| {
            format!("{} ({})", comparison.headline(branch), comparison.white_score(branch))
        };
        let (better, worse) = (name(&comparison.better), name(&comparison.worse));
        let gap = comparison.better.score - comparison.worse.score;
        let is_close = gap <= 0 || (gap <= EQUAL && !comparison.better.score.is_proven());
        match (self.is_best(), is_close) {
            (true, true) => format!("{better} is best, though {worse} is about as good."),
            (false, true) => format!("{worse} is about as good as the best move, {better}."),
            (true, false) => {
                let reason = comparison.reason().text;
                match reason.strip_prefix("This ") {
                    Some(flaw) => {
                        format!("{better} is best. The next best is {worse}, which {flaw}")
                    }
                    None => format!(
                        "{better} is best. The next best is {worse}, and here is what that would cost. {reason}"
                    ),
                }
            }
            (false, false) => {
                format!("{worse} is worse than {better}. {}", comparison.reason().text)
            }
        }
    }

    fn json(&self, game: &Game) -> Value {
        let mut object = json!({
            "san": game.position().san(self.mv),
            "uci": self.mv.uci(false),
            "is_best": self.is_best(),
            "text": self.verdict(game),
            "motifs": self.motifs.iter().map(motif_json).collect::<Vec<_>>(),
        });
        if let Some(comparison) = &self.comparison {
            for (key, branch) in [("better", &comparison.better), ("worse", &comparison.worse)] {
                object[key] = view::line_json(game, branch.score, &branch.moves);
                object[key]["material"] = json!(comparison.material_gain(branch));
                object[key]["static_cp"] = json!(branch.ledger.total());
            }
            object["squares"] = json!(square_names(comparison.reason().squares));
            object["differences"] = json!(comparison.differences());
        }
        object
    }

    fn text(&self, game: &Game) -> String {
        let mut text = format!("{}\n", style(wrapped(&self.verdict(game))).bold());
        // The reason for a worse move has its motif in it.
        if let Some(motif) = self.motifs.first().filter(|_| self.is_best()) {
            let _ = writeln!(text, "{}", wrapped(&format!("It {}.", motif.text())));
        }
        let Some(comparison) = &self.comparison else { return text };
        text.push('\n');
        for branch in [&comparison.better, &comparison.worse] {
            let _ = writeln!(
                text,
                "{:>7}  {}",
                comparison.white_score(branch),
                game.numbered_line(&branch.moves)
            );
        }
        if comparison.is_positional() {
            let [better, worse] = [&comparison.better, &comparison.worse]
                .map(|branch| game.position().san(branch.moves[0]));
            let _ = writeln!(text, "\n{:<52}{better:>8}{worse:>8}", "At the ends of these lines");
            let mut row = |name: &str, better: i32, worse: i32| {
                writeln!(text, "  {name:<50}{:>8}{:>8}", pawns(better.into()), pawns(worse.into()))
            };
            for term in comparison.differences().iter().take(DIFFERENCES_SHOWN) {
                let _ = row(&term.text, term.better_cp, term.worse_cp);
            }
            let _ = row(
                "the whole ledger",
                comparison.better.ledger.total(),
                comparison.worse.ledger.total(),
            );
        }
        text
    }
}

fn motif_json(motif: &Motif) -> Value {
    let squares = square_names(motif.squares());
    json!({ "kind": motif.kind(), "role": motif.part, "squares": squares, "text": motif.text() })
}

fn wrapped(text: &str) -> String {
    let mut column = 0;
    let words = text.split(' ').map(|word| {
        let gap = if column == 0 {
            ""
        } else if column + word.len() >= 80 {
            "\n"
        } else {
            " "
        };
        column = word.len() + if gap == " " { column + 1 } else { 0 };
        [gap, word].concat()
    });
    words.collect()
}

fn ledger_text(statement: &Statement, all: bool) -> String {
    let row = |name: &str, cp: i32| format!("{name:<66}{:>7}", pawns(cp.into()));
    let mut rows = Vec::new();
    for terms in statement.terms.chunk_by(|a, b| a.family == b.family) {
        rows.push(
            style(row(terms[0].family, terms.iter().map(|term| term.cp).sum())).bold().to_string(),
        );
        let is_matched = |term: &Term| {
            terms.iter().any(|other| {
                other.name == term.name && other.side != term.side && other.cp == -term.cp
            })
        };
        let is_shown = |term: &&Term| all || (term.cp.abs() >= SMALL_TERM && !is_matched(term));
        let (large, small): (Vec<_>, Vec<_>) = terms.iter().partition(is_shown);
        rows.extend(large.iter().map(|term| row(&format!("  {}", term.text), term.cp)));
        if !small.is_empty() {
            let name = format!("  small terms, and those that cancel ({})", small.len());
            rows.push(style(row(&name, small.iter().map(|term| term.cp).sum())).dim().to_string());
        }
    }
    rows.push(style(row("total, in pawns for White", statement.cp)).bold().to_string());
    if statement.scale < 1.0 {
        rows.push(format!(
            "This material is drawish, so every term counts {:.0}%.",
            statement.scale * 100.0
        ));
    }
    rows.join("\n")
}

fn search_text(game: &Game, report: &Report, statement: &Statement) -> String {
    let (line, score) =
        (report.best(), WhiteScore::new(report.best().score, game.position().turn()));
    if line.moves.is_empty() {
        return "The game is over, so the ledger does not count.".to_owned();
    }
    let mut text = format!(
        "The search gives {score} at depth {}: {}.",
        line.depth,
        game.numbered_line(&line.moves)
    );
    if (score.0.value() - statement.cp).abs() > SEARCH_SEES_MORE {
        text += " It sees more than the ledger, which only judges the pieces where they stand.";
    }
    wrapped(&text)
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (game, interrupt) = (args.place.game()?, Interrupt::watch());
    let mv = args.mv.as_deref().map(|word| game.position().parse_move(without_number(word.trim())));
    let mv = mv
        .transpose()
        .map_err(|error| Failure::new(format_args!("--move: {error} in {}", game.fen())))?;
    let limits =
        Limits { lines: Some(1 + usize::from(mv.is_some())), ..args.effort.limits(USUAL_TIME) };
    let mut engine = args.effort.engine(&limits, super::core_count())?;

    let statement = Statement::of(game.position(), engine.weights());
    let report = engine.search(&game, &limits, || interrupt.is_raised(), |_| {});
    let trial = mv.map(|mv| Trial::hold(&mut engine, &game, mv, &report, &limits));
    terminal::pass_on_notices(&mut engine);
    let mut out = io::stdout();
    if args.json {
        let mut object = view::report_json(&game, &report);
        object["static"] = json!(statement);
        if let Some(trial) = trial {
            object["move"] = trial.json(&game);
        }
        writeln!(out, "{object}")?;
    } else {
        writeln!(out, "{}\n{}\n", view::board(&game), ledger_text(&statement, args.all))?;
        match trial {
            Some(trial) => write!(out, "{}", trial.text(&game))?,
            None => writeln!(out, "{}", search_text(&game, &report, &statement))?,
        }
    }
    interrupt.outcome()
}
