//! Where a command's result goes: a stream, or a file that is replaced whole or not at all.

use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::identity::{self, Identity, is_dash};
use crate::text::visible;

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

/// What is to replace a file. It has no name, so nothing is left of it however the program ends.
pub struct Draft {
    text: BufWriter<File>,
    target: PathBuf,
    /// The target as it was at the start.
    before: Option<Metadata>,
}

/// Whether a new file under the old name would lack the old one's other names or its owner.
#[cfg(unix)]
fn is_more_than_a_name(old: &Metadata, new: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    old.nlink() > 1 || (old.uid(), old.gid()) != (new.uid(), new.gid())
}

#[cfg(not(unix))]
fn is_more_than_a_name(_: &Metadata, _: &Metadata) -> bool {
    false
}

/// Copies into a new file named after another, such as `games.pgn.new` or `games.pgn.new2`.
fn copy_beside(path: &Path, ending: &str, source: &mut File) -> io::Result<PathBuf> {
    let endings =
        [ending.to_owned()].into_iter().chain((2..).map(|count| format!("{ending}{count}")));
    let mut names = endings.map(|ending| path.with_added_extension(ending));
    let name = names.find(|name| name.symlink_metadata().is_err()).expect("the names never end");
    let mut copy = File::create_new(&name)?;
    copy.set_permissions(source.metadata()?.permissions())?;
    io::copy(source, &mut copy)?;
    copy.sync_all().map(|()| name)
}

impl Draft {
    fn create(path: &Path) -> io::Result<Draft> {
        let target = identity::resolve(path)?;
        let before = target.metadata().ok();
        if let Some(before) = &before {
            if before.permissions().readonly() {
                return Err(io::Error::other("the file is read-only"));
            }
            OpenOptions::new().write(true).open(&target)?;
        }
        let text = BufWriter::new(tempfile::tempfile_in(target.parent().unwrap_or(&target))?);
        Ok(Draft { text, target, before })
    }

    /// Whether the target has anything in it that could be lost.
    pub fn would_replace(&self) -> bool {
        self.before.as_ref().is_some_and(|before| before.len() > 0)
    }

    /// Keeps the target as it is under another name, which is returned.
    pub fn back_up(&self) -> io::Result<PathBuf> {
        copy_beside(&self.target, "orig", &mut File::open(&self.target)?)
    }

    fn rewound(&mut self) -> io::Result<&mut File> {
        self.text.rewind()?;
        Ok(self.text.get_mut())
    }

    /// Leaves the target alone and saves the draft beside it. The error tells why, and where.
    pub fn set_aside(mut self, cause: &str) -> io::Error {
        let target = self.target.clone();
        match self.rewound().and_then(|text| copy_beside(&target, "new", text)) {
            Ok(name) => {
                io::Error::other(format!("{cause}, so the result is in {}", name.display()))
            }
            Err(error) => error,
        }
    }

    fn is_target_unchanged(&self) -> bool {
        let stamp = |file: &Metadata| (file.len(), file.modified().ok(), file.permissions());
        self.target
            .metadata()
            .ok()
            .is_none_or(|now| self.before.as_ref().map(stamp) == Some(stamp(&now)))
    }

    fn overwrite(&mut self) -> io::Result<()> {
        let mut file = File::create(&self.target)?;
        io::copy(self.rewound()?, &mut file)?;
        file.sync_all()
    }

    fn commit(mut self) -> io::Result<()> {
        let mut file = AtomicWriteFile::open(&self.target)?;
        io::copy(self.rewound()?, file.as_file_mut())?;
        file.sync_all()?;
        if !self.is_target_unchanged() {
            return Err(self.set_aside("the file was changed meanwhile"));
        }
        // Then the old file is written over, while the new one stands by in case that fails.
        let new = file.metadata()?;
        let must_stay = self.before.as_ref().is_some_and(|old| is_more_than_a_name(old, &new));
        if must_stay && self.overwrite().is_ok() { file.discard() } else { file.commit() }
    }
}

pub enum Output {
    Stream(Stream),
    Draft(Box<Draft>),
}

/// Whether a name stands for standard output, as `-` does.
pub fn is_stdout(path: &Path) -> bool {
    is_dash(path) || Identity::of_output(path).is(&Identity::of_output(Path::new("-")))
}

impl Output {
    /// Links are followed. A device, a pipe and standard output are written as they are.
    pub fn create(path: &Path) -> io::Result<Output> {
        Ok(match path.metadata() {
            _ if is_stdout(path) => Output::Stream(Stream::stdout()),
            Ok(found) if !found.is_file() => {
                Output::Stream(Stream::new(OpenOptions::new().write(true).open(path)?))
            }
            _ => Output::Draft(Draft::create(path)?.into()),
        })
    }

    pub fn nowhere() -> Output {
        Output::Stream(Stream { out: Box::new(io::sink()), is_terminal: false })
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Output::Stream(mut stream) => stream.flush(),
            Output::Draft(draft) => draft.commit(),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Output::Stream(stream) => stream,
            Output::Draft(draft) => &mut draft.text,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}
