//! What the commands do for a person at a terminal: progress bars and warnings.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};

use super::{Failure, output};
use crate::engine::Engine;
use crate::text::{Encoding, visible};

/// A bar with an ETA on stderr. It draws nothing unless that is a terminal.
pub fn progress_bar(length: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, ETA {eta}");
    ProgressBar::new(length).with_style(style.expect("the template is valid")).with_message(unit)
}

/// A bar through a file of known length.
pub fn file_bar(length: Option<u64>) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, ETA {eta}");
    length
        .map_or_else(ProgressBar::hidden, ProgressBar::new)
        .with_style(style.expect("the template is valid"))
}

pub fn pass_on_notices(engine: &mut Engine) {
    engine.take_notices().into_iter().for_each(warn);
}

/// Tells of a fault on stderr. A closed stderr is no reason to stop.
pub fn warn(message: impl Display) {
    let _ = writeln!(io::stderr(), "plumbline: {}", visible(&message.to_string()));
}

pub fn tell_guess(file: impl Display, guess: Option<Encoding>) {
    if let Some(encoding) = guess {
        let name = encoding.name();
        warn(format_args!("{file}: not UTF-8, so read as {name}; --encoding names another"));
    }
}

/// The lines that tell of a long command's progress. Its result is still wanted if they are lost.
pub struct Commentary {
    out: Box<dyn Write>,
    failure: Option<io::Error>,
}

impl Commentary {
    /// They go to standard output, unless the result does.
    pub fn beside(result: &Path) -> Commentary {
        let out: Box<dyn Write> =
            if output::is_stdout(result) { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        Commentary { out, failure: None }
    }

    pub fn say(&mut self, line: impl Display) {
        self.failure = self.failure.take().or(writeln!(self.out, "{line}").err());
    }

    pub fn outcome(self) -> Result<(), Failure> {
        self.failure.map_or(Ok(()), |error| Err(error.into()))
    }
}
