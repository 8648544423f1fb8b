//! The UCI front end: a reader thread, and a loop that obeys its commands.

pub(crate) mod command;
mod extras;
mod output;
mod reply;
mod session;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;
use std::thread;
use std::time::Instant;

use crossbeam_channel::Receiver;

use crate::text::{LineTooLong, Lines};
use session::Session;

/// A line of input, and when it arrived.
struct Input {
    text: Result<String, LineTooLong>,
    received: Instant,
}

fn spawn_reader() -> io::Result<Receiver<Input>> {
    let (sender, inputs) = crossbeam_channel::bounded(64);
    thread::Builder::new().name("reader".to_owned()).spawn(move || {
        for line in Lines::new(io::stdin().lock()).map_while(Result::ok) {
            if sender.send(Input { text: line.text, received: Instant::now() }).is_err() {
                break;
            }
        }
    })?;
    Ok(inputs)
}

/// One command for each argument if any holds a space; otherwise they make one command together.
fn commands_in(arguments: &[OsString]) -> Vec<String> {
    let words: Vec<String> =
        arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    if words.iter().any(|word| word.contains(char::is_whitespace)) {
        words
    } else {
        vec![words.join(" ")]
    }
}

/// Runs the arguments as commands, or standard input if there are none.
pub fn run(arguments: &[OsString]) -> ExitCode {
    let served = Session::new().and_then(|mut session| {
        if arguments.is_empty() {
            session.serve(spawn_reader()?);
            return Ok(true);
        }
        Ok(session.run_each(commands_in(arguments)))
    });
    match served {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(2),
        Err(error) => {
            eprintln!("plumbline: {error}");
            ExitCode::FAILURE
        }
    }
}
