//! Standard output, and the log of both directions.

use std::fmt::Display;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use crate::text::visible;

pub struct Output {
    started: Instant,
    log: Option<File>,
    /// Why standard output took no more.
    failure: Option<io::Error>,
}

impl Output {
    pub fn new() -> Output {
        Output { started: Instant::now(), log: None, failure: None }
    }

    /// Whether the host has stopped reading.
    pub fn is_closed(&self) -> bool {
        self.failure.is_some()
    }

    /// A host that has gone is no fault, but a full disk is.
    pub fn finish(self) -> io::Result<()> {
        self.failure.filter(|error| error.kind() != io::ErrorKind::BrokenPipe).map_or(Ok(()), Err)
    }

    /// Prints one line or several, in one write.
    pub fn say(&mut self, text: impl Display) {
        let text = format!("{text}\n");
        let mut stdout = io::stdout().lock();
        if let Err(error) = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            self.failure = Some(error);
        }
        text.lines().for_each(|line| self.record(Instant::now(), '<', line));
    }

    /// Tells the user something. Quoted input cannot break out of the line.
    pub fn note(&mut self, text: impl Display) {
        self.say(format_args!("info string {}", text.to_string().replace(char::is_control, " ")));
    }

    pub fn record_input(&mut self, received: Instant, line: &str) {
        self.record(received, '>', line);
    }

    fn record(&mut self, when: Instant, direction: char, line: &str) {
        log::trace!("{direction} {}", visible(line));
        let Some(log) = &mut self.log else { return };
        let seconds = when.saturating_duration_since(self.started).as_secs_f64();
        if let Err(error) =
            log.write_all(format!("{seconds:10.3} {direction} {}\n", visible(line)).as_bytes())
        {
            self.log = None;
            self.note(format_args!("the log has ended: {error}"));
        }
    }

    /// Starts adding to a log file, or stops if there is none.
    pub fn log_to(&mut self, path: Option<&Path>) -> io::Result<()> {
        let mut options = OpenOptions::new();
        // A pipe that nobody reads must not hold the engine up.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
        self.log = path.map(|path| options.append(true).create(true).open(path)).transpose()?;
        Ok(())
    }
}
