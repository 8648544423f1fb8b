//! `plumbline analyze`: one position depth by depth, or a file of them.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use console::style;

use super::arguments::Effort;
use super::batch::{self, Form};
use super::interrupt::Interrupt;
use super::place::Place;
use super::{Failure, terminal, view};
use crate::engine::Limits;
use crate::library::{Analysis, Game};

const USUAL_TIME: Duration = Duration::from_secs(3);
const USUAL_TIME_IN_A_FILE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// A FEN, or a file with a FEN or EPD on each line; `-` or a pipe for standard input
    #[arg(value_name = "FEN|FILE", conflicts_with_all = ["fen", "pgn"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    effort: Effort,
    /// Show this many best moves
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    lines: u16,
    /// Give each line its reason
    #[arg(long)]
    why: bool,
    /// Search nothing, and mark the answers that a file supplies as `sm` and `ce`
    #[arg(long, requires = "file", conflicts_with = "why")]
    supplied: bool,
    /// Positions of a file to search at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: u16,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

/// The FEN that stands where a file's name could.
fn as_fen(argument: &Path) -> Option<&str> {
    let board = |text: &str| text.split_whitespace().next().unwrap_or("").split('/').count();
    let is_fen = |text: &&str| *text == "startpos" || (board(text) >= 7 && !text.contains('.'));
    argument.to_str().filter(is_fen).filter(|_| !argument.exists())
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let fen = args.file.as_deref().and_then(as_fen);
    let file = args.file.as_deref().filter(|_| fen.is_none());
    if file.is_some() && args.place.is_given() {
        return Err(Failure::new("--moves needs one position, and not a file"));
    }
    let limits =
        |usual: Duration| Limits { lines: Some(args.lines.into()), ..args.effort.limits(usual) };
    // A script that gives neither a position nor any input means the starting position.
    let is_piped = args.file.is_none()
        && !args.place.is_given()
        && !io::stdin().is_terminal()
        && !io::BufRead::fill_buf(&mut io::stdin().lock())?.is_empty();
    if let Some(path) = file.or(is_piped.then_some(Path::new("-"))) {
        let limits = limits(USUAL_TIME_IN_A_FILE);
        let engines = (0..args.jobs).map(|_| args.effort.engine(&limits, 1));
        let engines = engines.collect::<Result<_, _>>()?;
        return batch::run(
            path,
            args.place.decoding,
            engines,
            &limits,
            Form { as_json: args.json, with_reasons: args.why, is_supplied: args.supplied },
        );
    }

    let mut place = args.place.clone();
    place.fen = place.fen.or(fen.map(str::to_owned));
    let (game, interrupt) = (Game(place.game()?.0), Interrupt::watch());
    // The search ends when nobody reads its output any more.
    let has_failed = Arc::new(AtomicBool::new(false));
    let limits = limits(USUAL_TIME).or(Interrupt::limit()).or(Limits::until(has_failed.clone()));
    let mut engine = args.effort.engine(&limits, super::core_count())?;
    let (mut out, mut written) = (io::stdout(), Ok(()));
    if !args.json {
        writeln!(out, "{}\ndepth   score     time  line", view::board(&game.0))?;
    }
    let mut analysis = engine.find_lines(&game, &limits, |analysis| {
        if !args.json && written.is_ok() {
            written = out.write_all(rows(analysis).as_bytes());
            has_failed.store(written.is_err(), Ordering::Relaxed);
        }
    });
    written?;
    if args.why {
        engine.add_reasons(&mut analysis, &limits).map_err(Failure::new)?;
    }
    let last =
        if args.json { format!("{}\n", serde_json::json!(analysis)) } else { reasons(&analysis) };
    out.write_all(last.as_bytes())?;
    terminal::pass_on_notices(&mut engine);
    interrupt.outcome()
}

fn rows(analysis: &Analysis) -> String {
    let time = style(format!("{:>7.2}s", analysis.time_ms as f64 / 1000.0)).dim();
    let rows = analysis.lines.iter().map(|line| {
        let (depth, score) = (line.depth.unwrap_or(0), style(format!("{:>7}", line.score)).bold());
        format!("{depth:>5} {score} {time}  {}\n", line.text)
    });
    rows.collect()
}

fn reasons(analysis: &Analysis) -> String {
    let reasons = analysis.lines.iter().filter_map(|line| {
        let (reason, title) =
            (line.reason.as_ref()?, format!("{} ({})", line.san.first()?, line.score));
        Some(format!("\n{}\n{}\n", style(title).bold(), view::wrapped(reason, "  ")))
    });
    reasons.collect()
}
