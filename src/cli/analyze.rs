//! `plumbline analyze`: one position depth by depth, or a file of them.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use console::style;

use super::arguments::{Decoding, Effort, Place};
use super::interrupt::Interrupt;
use super::{Failure, batch, terminal, view};
use crate::analysis::score::WhiteScore;
use crate::board::Game;
use crate::engine::{Limits, Report};
use crate::search::Bound;

const USUAL_TIME: Duration = Duration::from_secs(3);
const USUAL_TIME_IN_A_FILE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// A FEN, or a file with a FEN or EPD on each line; `-` or a pipe for standard input
    #[arg(value_name = "FEN|FILE", conflicts_with = "fen")]
    file: Option<PathBuf>,
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    decoding: Decoding,
    #[command(flatten)]
    effort: Effort,
    /// Show this many best moves
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    lines: u16,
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
        return batch::run(path, args.decoding, engines, &limits, args.json);
    }

    let (game, limits, interrupt) =
        (args.place.or_fen(fen).game()?, limits(USUAL_TIME), Interrupt::watch());
    let mut engine = args.effort.engine(&limits, super::core_count())?;
    let mut out = io::stdout();
    if args.json {
        let report = engine.search(&game, &limits, || interrupt.is_raised(), |_| {});
        writeln!(out, "{}", view::report_json(&game, &report))?;
    } else {
        writeln!(out, "{}\ndepth   score     time  line", view::board(&game))?;
        let (mut failure, mut shown) = (std::cell::OnceCell::new(), Vec::new());
        let mut show = |report: &Report| {
            if report.lines != shown {
                shown.clone_from(&report.lines);
                if let Err(error) = out.write_all(rows(&game, report).as_bytes()) {
                    failure.get_or_init(|| error);
                }
            }
        };
        let last = engine.search(
            &game,
            &limits,
            || interrupt.is_raised() || failure.get().is_some(),
            |report| {
                if report.best().bound == Bound::Exact {
                    show(report);
                }
            },
        );
        show(&last);
        failure.take().map_or(Ok(()), Err)?;
    }
    terminal::pass_on_notices(&mut engine);
    interrupt.outcome()
}

fn rows(game: &Game, report: &Report) -> String {
    let row = |line: &crate::search::Line| {
        let score =
            style(format!("{:>7}", WhiteScore::new(line.score, game.position().turn()))).bold();
        let time = style(format!("{:>7.2}s", report.elapsed.as_secs_f64())).dim();
        format!("{:>5} {score} {time}  {}\n", line.depth, game.numbered_line(&line.moves))
    };
    report.lines.iter().map(row).collect()
}
