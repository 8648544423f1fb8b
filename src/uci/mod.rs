//! The UCI front end: a reader thread, and a loop that obeys its commands.

pub(crate) mod command;
mod explain;
mod extras;
mod output;
mod queue;
mod reply;
mod session;

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::thread;
use std::time::Instant;

use crossbeam_channel::Receiver;

use crate::engine::{Cluster, Engine};
use crate::text::{ByteLines, LineTooLong, host_text};
pub use explain::{Explainer, Inquiry, Topic};
use session::Session;

/// A line of input, and when it arrived.
struct Input {
    text: Result<OsString, LineTooLong>,
    received: Instant,
}

fn spawn_reader() -> io::Result<Receiver<Input>> {
    let (sender, inputs) = crossbeam_channel::bounded(64);
    thread::Builder::new().name("reader".to_owned()).spawn(move || {
        for line in ByteLines::new(io::stdin().lock()).map_while(Result::ok) {
            if sender
                .send(Input { text: line.text.map(host_text), received: Instant::now() })
                .is_err()
            {
                break;
            }
        }
    })?;
    Ok(inputs)
}

/// One command for each argument if any holds a space; otherwise they make one command together.
fn commands_in(words: &[OsString]) -> Vec<OsString> {
    if words.iter().any(|word| word.to_string_lossy().contains(char::is_whitespace)) {
        words.to_vec()
    } else {
        vec![words.join(OsStr::new(" "))]
    }
}

pub fn is_command(text: &str) -> bool {
    command::parse(text).is_some()
}

/// Runs the arguments as commands, or standard input if there are none.
pub fn run(
    arguments: &[OsString],
    cluster: Option<Box<dyn Cluster>>,
    explainer: Option<Explainer>,
) -> ExitCode {
    serve(arguments, cluster, explainer).unwrap_or_else(|error| {
        eprintln!("plumbline: {error}");
        ExitCode::FAILURE
    })
}

fn serve(
    arguments: &[OsString],
    cluster: Option<Box<dyn Cluster>>,
    explainer: Option<Explainer>,
) -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut engine = Engine::new()?;
    engine.set_cluster(cluster);
    let mut session = Session::new(engine, explainer);
    if arguments.is_empty() {
        if io::stdin().is_terminal() && io::stderr().is_terminal() {
            eprintln!(
                "Plumbline {}. Type 'help' for a short guide, or 'quit'.",
                env!("CARGO_PKG_VERSION")
            );
        }
        session.serve(spawn_reader()?);
    } else if !session.run_each(commands_in(arguments)) {
        return Ok(ExitCode::from(2));
    }
    session.finish().map_err(|error| format!("standard output: {error}"))?;
    Ok(ExitCode::SUCCESS)
}
