//! Where a command's result goes. Three rules hold for every command:
//!
//! 1. Whatever can be refused is refused before the work.
//! 2. A file is only replaced if all that it holds can be made again, and only by a whole result.
//! 3. Work is never discarded. A result that cannot take its file's place stays beside it.

use std::fs::{File, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::identity::{Identity, is_dash};
use super::{Failure, FileContext, terminal};
use crate::text::{Lines, visible};

/// A stream that keeps control characters from a terminal. Each write must be whole UTF-8.
pub struct Stream {
    out: Box<dyn Write + Send>,
    is_terminal: bool,
}

impl Stream {
    fn new(out: impl Write + IsTerminal + Send + 'static) -> Stream {
        Stream { is_terminal: out.is_terminal(), out: Box::new(out) }
    }

    pub fn stdout() -> Stream {
        Stream::new(io::stdout())
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_terminal {
            return self.out.write(bytes);
        }
        self.out
            .write_all(visible(&String::from_utf8_lossy(bytes)).as_bytes())
            .map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Whether a name stands for standard output, as `-` does.
pub fn is_stdout(path: &Path) -> bool {
    is_dash(path) || Identity::of_output(path).is(&Identity::of_output(Path::new("-")))
}

/// The first lines of a file, to tell by them what it is.
pub fn first_lines(file: File) -> impl Iterator<Item = String> {
    Lines::new(file).map_while(|line| line.ok()?.text.ok()).take(20)
}

/// How far a result can stand in for the file that it is meant for.
#[derive(Clone, Copy)]
pub enum Status<'a> {
    Whole,
    /// For this cause it lacks a part. It takes the file's name only if that replaces nothing.
    Partial(&'a str),
    /// For this cause it never takes the name.
    Unfit(&'a str),
    /// It holds no work.
    Worthless,
}

enum Sink {
    Stream(Stream),
    Draft(Box<Draft>),
}

/// After a failure it takes no more, so that a command can go on with its other outputs.
pub struct Output {
    path: PathBuf,
    sink: Sink,
    failure: Option<io::Error>,
}

impl Output {
    /// Links are followed. A device, a pipe and standard output are written as they are.
    /// `may_replace` is asked about a file that has anything in it, and says what would be lost.
    pub fn create(
        path: &Path,
        may_replace: impl FnOnce(File) -> Result<(), String>,
    ) -> Result<Output, Failure> {
        let sink = match path.metadata() {
            _ if is_stdout(path) => Sink::Stream(Stream::stdout()),
            Ok(found) if !found.is_file() => {
                Sink::Stream(Stream::new(OpenOptions::new().write(true).open(path).in_file(path)?))
            }
            _ => Sink::Draft(Draft::new(path).in_file(path)?.into()),
        };
        let output = Output { path: path.to_owned(), sink, failure: None };
        if output.would_replace() {
            may_replace(File::open(path).in_file(path)?).map_err(|loss| output.refusal(&loss))?;
        }
        Ok(output)
    }

    /// An output that may only replace an earlier one of its `kind`, which `is_earlier` knows.
    pub fn of_kind(
        path: &Path,
        kind: &str,
        is_earlier: impl FnOnce(File) -> bool,
    ) -> Result<Output, Failure> {
        let loss = || format!("it holds something other than {kind}");
        Output::create(path, |file| is_earlier(file).then_some(()).ok_or_else(loss))
    }

    pub fn refusal(&self, loss: &str) -> Failure {
        let path = self.path.display();
        Failure::new(format_args!(
            "{path}: {loss}, so it is not replaced; name another file, or remove it"
        ))
    }

    pub fn draft(&self) -> Option<&Draft> {
        match &self.sink {
            Sink::Draft(draft) => Some(draft),
            Sink::Stream(_) => None,
        }
    }

    pub fn would_replace(&self) -> bool {
        self.draft().is_some_and(Draft::would_replace)
    }

    pub fn is_open(&self) -> bool {
        self.failure.is_none()
    }

    /// Adds a piece of the result, such as a game.
    pub fn add(&mut self, text: &str) {
        if self.is_open() {
            self.failure = match &mut self.sink {
                Sink::Stream(stream) => stream.write_all(text.as_bytes()).and(stream.flush()).err(),
                Sink::Draft(draft) => draft.add(text.as_bytes()).err(),
            };
        }
    }

    /// Puts the result in its place if it may go there. Otherwise it tells why, and where it is.
    pub fn finish(self, status: Status) -> Result<(), Failure> {
        let Output { path, sink, failure } = self;
        let tell = |message: String| {
            let told: Result<(), Failure> = Err(message).in_output(&path);
            told.map_err(Failure::told)
        };
        let mut draft = match (sink, &failure, status) {
            (Sink::Draft(draft), None, Status::Worthless) => {
                draft.discard();
                return Ok(());
            }
            (Sink::Draft(draft), ..) => draft,
            // Whoever read the stream has gone, as `head` does.
            (_, Some(error), _) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(()),
            (_, Some(error), _) => return tell(error.to_string()),
            (_, None, Status::Unfit(cause)) => return tell(cause.to_owned()),
            (_, None, _) => return Ok(()),
        };
        let cause = match (failure, status) {
            (Some(error), _) => error.to_string(),
            (None, Status::Unfit(cause)) => cause.to_owned(),
            (None, Status::Partial(cause)) if draft.would_replace() => cause.to_owned(),
            (None, status) => match (draft.commit(), status) {
                (Ok(()), Status::Partial(cause)) => {
                    let path = path.display();
                    terminal::warn(format_args!("{cause}; what was finished is in {path}"));
                    return Ok(());
                }
                (Ok(()), _) => return Ok(()),
                (Err(error), _) => error.to_string(),
            },
        };
        tell(match draft.set_aside() {
            Some(name) => format!("{cause}; the result is in {} instead", name.display()),
            None => cause,
        })
    }
}
