//! The command line.

#[cfg(feature = "review")]
mod analyze;
#[cfg(feature = "review")]
mod annotate;
#[cfg(feature = "review")]
mod arguments;
#[cfg(feature = "review")]
mod batch;
#[cfg(feature = "train")]
mod datagen;
mod draft;
#[cfg(feature = "review")]
mod explain;
#[cfg(feature = "train")]
mod fit_wdl;
mod identity;
mod input;
mod interrupt;
mod output;
#[cfg(feature = "review")]
mod place;
#[cfg(feature = "review")]
mod play;
#[cfg(feature = "review")]
mod source;
mod terminal;
#[cfg(feature = "train")]
mod tune;
#[cfg(feature = "review")]
mod view;

use std::ffi::OsString;
use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::error::ContextKind;
use clap::{CommandFactory, Parser};

use crate::eval::Weights;
use crate::files;
use crate::text::visible;
use terminal::Commentary;

const GUIDE: &str = "\
To start with:
  plumbline play
  plumbline analyze --moves \"e4 c5 Nf3\" --lines 3
  plumbline explain --moves \"e4 e5 Nf3\" --move f6
  plumbline annotate games.pgn --player NAME --out annotated.pgn --html report.html

With no arguments, Plumbline speaks UCI on standard input. Other arguments run as UCI commands:
  plumbline go depth 20
  plumbline \"position startpos moves e2e4\" \"go movetime 1000\" eval
  plumbline bench";

#[derive(Parser)]
#[command(name = "plumbline", version, about, after_help = GUIDE)]
enum Command {
    /// Search a position, or a file of positions
    #[cfg(feature = "review")]
    Analyze(analyze::Args),
    /// Show the ledger of a position, and why a move is good or bad
    #[cfg(feature = "review")]
    Explain(explain::Args),
    /// Add scores, marks, better lines and reasons to games
    #[cfg(feature = "review")]
    Annotate(annotate::Args),
    /// Play, analyse and review on a board in the browser
    #[cfg(feature = "review")]
    Play(play::Args),
    /// Play games against itself, to learn from
    #[cfg(feature = "train")]
    Datagen(datagen::Args),
    /// Fit the evaluation's weights to games
    #[cfg(feature = "train")]
    Tune(tune::Args),
    /// Fit the model of wins, draws and losses to games
    #[cfg(feature = "train")]
    FitWdl(fit_wdl::Args),
}

/// Why a command did not succeed.
#[derive(Debug)]
enum Failure {
    Error(String),
    /// An error that has been reported already.
    Told,
    /// By a signal, with the exit status that tells which.
    Interrupted(u8),
    /// Whoever read the output has gone, as `head` does. That needs no message.
    OutputClosed,
}

impl Failure {
    fn new(cause: impl Display) -> Failure {
        Failure::Error(cause.to_string())
    }

    /// Reports an error now, so that the command can go on and fail at its end.
    fn told(self) -> Failure {
        let Failure::Error(cause) = self else { return self };
        terminal::warn(cause);
        Failure::Told
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::OutputClosed,
            _ => Failure::new(error),
        }
    }
}

trait FileContext<T>: Sized {
    /// Names the file that an error is about.
    fn in_file(self, path: &Path) -> Result<T, Failure>;

    fn in_output(self, path: &Path) -> Result<T, Failure> {
        self.in_file(if identity::is_dash(path) { Path::new("standard output") } else { path })
    }
}

impl<T, E: Display> FileContext<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, Failure> {
        self.map_err(|error| Failure::new(format_args!("{}: {error}", path.display())))
    }
}

fn core_count() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn load_weights(path: Option<&Path>, commentary: &mut Commentary) -> Result<Arc<Weights>, Failure> {
    let Some(path) = path else { return Ok(Weights::built_in()) };
    let (weights, notice) = Weights::load(path, files::open(path)).map_err(Failure::new)?;
    notice.into_iter().for_each(|notice| commentary.say(notice));
    Ok(Arc::new(weights))
}

/// Prints the help, or what is wrong with the arguments.
fn explain_usage(usage: &clap::Error, arguments: &[OsString]) -> ExitCode {
    // clap quotes the arguments as they are.
    if arguments.iter().any(|word| word.to_string_lossy().contains(char::is_control)) {
        eprint!("{}", visible(&usage.render().to_string()));
    } else if let Err(Failure::Error(cause)) = usage.print().map_err(Failure::from) {
        terminal::warn(cause);
        return ExitCode::FAILURE;
    }
    ExitCode::from(usage.exit_code() as u8)
}

/// Runs the process's arguments and returns the exit status, unless they are meant for UCI.
pub fn run(arguments: &[OsString]) -> Option<ExitCode> {
    let parsed = Command::try_parse();
    let is_command = arguments.first().and_then(|first| first.to_str()).is_some_and(|first| {
        let suggests = |usage: &clap::Error| usage.get(ContextKind::SuggestedSubcommand).is_some();
        first.starts_with('-')
            || first == "help"
            || Command::command().find_subcommand(first).is_some()
            || (!crate::uci::is_command(first) && parsed.as_ref().is_err_and(suggests))
    });
    is_command.then(|| parsed.map_or_else(|usage| explain_usage(&usage, arguments), execute))
}

fn execute(command: Command) -> ExitCode {
    let outcome = match command {
        #[cfg(feature = "review")]
        Command::Analyze(args) => analyze::run(&args),
        #[cfg(feature = "review")]
        Command::Explain(args) => explain::run(&args),
        #[cfg(feature = "review")]
        Command::Annotate(args) => annotate::run(&args),
        #[cfg(feature = "review")]
        Command::Play(args) => play::run(&args),
        #[cfg(feature = "train")]
        Command::Datagen(args) => datagen::run(&args),
        #[cfg(feature = "train")]
        Command::Tune(args) => tune::run(&args),
        #[cfg(feature = "train")]
        Command::FitWdl(args) => fit_wdl::run(&args),
    };
    match outcome.map_err(Failure::told) {
        Ok(()) | Err(Failure::OutputClosed) => ExitCode::SUCCESS,
        Err(Failure::Interrupted(status)) => ExitCode::from(status),
        Err(Failure::Error(_) | Failure::Told) => ExitCode::FAILURE,
    }
}
