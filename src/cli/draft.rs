//! A result on its way to a file.
//!
//! It grows beside the file as `FILE.new`, and stays there unless it takes the file's place. So no
//! failure and no signal discards what has been written. An existing file is written over and not
//! replaced, which keeps all that belongs to it: its other names, owner, mode, ACL and mount.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::identity;

/// The bytes of a file's name that the names beside it keep. Most systems allow 255 in all.
const LONGEST_STEM: usize = 240;

pub struct Draft {
    target: PathBuf,
    /// The target as it was at the start.
    before: Option<Metadata>,
    /// It is made with the first write, so that a run that ends sooner leaves nothing.
    file: Option<(PathBuf, File)>,
}

/// Makes a file named after another, such as `games.pgn.new` or `games.pgn.new2`. If the other
/// exists, only the user may read this one, so that nobody gains access to its games.
fn create_beside(path: &Path, ending: &str) -> io::Result<(PathBuf, File)> {
    let mut options = OpenOptions::new();
    options.read(true).write(true).create_new(true);
    #[cfg(unix)]
    if path.exists() {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = &name[..name.floor_char_boundary(LONGEST_STEM)];
    let counts = [String::new()].into_iter().chain((2..).map(|count| count.to_string()));
    let mut attempts = counts.map(|count| {
        let path = path.with_file_name(format!("{stem}.{ending}{count}"));
        options.open(&path).map(|file| (path, file))
    });
    let is_taken = |error: &io::Error| error.kind() == io::ErrorKind::AlreadyExists;
    attempts.find(|attempt| !attempt.as_ref().is_err_and(is_taken)).expect("the names never end")
}

/// Adds to the end of a file, or else leaves it as long as it was.
fn append_whole(file: &mut File, mut bytes: impl Read) -> io::Result<()> {
    let length = file.seek(SeekFrom::End(0))?;
    io::copy(&mut bytes, file).map(drop).inspect_err(|_| drop(file.set_len(length)))
}

/// The target first grows to its new length, so a full disk shows before anything is changed.
fn write_over(target: &Path, source: &mut File) -> io::Result<()> {
    let mut target = OpenOptions::new().write(true).open(target)?;
    let (old, new) = (target.metadata()?.len(), source.metadata()?.len());
    source.sync_all()?;
    source.seek(SeekFrom::Start(old))?;
    append_whole(&mut target, &mut *source)?;
    source.rewind().and_then(|()| target.rewind())?;
    io::copy(&mut source.take(old), &mut target)?;
    target.set_len(new)?;
    target.flush().and_then(|()| target.sync_all())
}

impl Draft {
    /// Fails now if the file could not be written later.
    pub fn new(path: &Path) -> io::Result<Draft> {
        let target = identity::resolve(path)?;
        let before = target.metadata().ok();
        if let Some(before) = &before {
            if before.permissions().readonly() {
                return Err(io::Error::other("the file is read-only"));
            }
            OpenOptions::new().write(true).open(&target)?;
        }
        let (trial, _) = create_beside(&target, "new")?;
        fs::remove_file(trial).map(|()| Draft { target, before, file: None })
    }

    /// Whether the target has anything in it that could be lost.
    pub fn would_replace(&self) -> bool {
        self.before.as_ref().is_some_and(|before| before.len() > 0)
    }

    /// Keeps the target as it is under another name, which is returned.
    pub fn back_up(&self) -> io::Result<PathBuf> {
        let (name, mut copy) = create_beside(&self.target, "orig")?;
        let copied =
            io::copy(&mut File::open(&self.target)?, &mut copy).and_then(|_| copy.sync_all());
        copied.inspect_err(|_| drop(fs::remove_file(&name))).map(|()| name)
    }

    fn opened(&mut self) -> io::Result<&mut (PathBuf, File)> {
        let file = self.file.take().map_or_else(|| create_beside(&self.target, "new"), Ok)?;
        Ok(self.file.insert(file))
    }

    /// Adds a piece whole, or not at all.
    pub fn add(&mut self, bytes: &[u8]) -> io::Result<()> {
        append_whole(&mut self.opened()?.1, bytes)
    }

    fn is_target_unchanged(&self) -> bool {
        let stamp = |file: &Metadata| (file.len(), file.modified().ok());
        let now = self.target.metadata().ok();
        now.is_none_or(|now| self.before.as_ref().map(stamp) == Some(stamp(&now)))
    }

    /// Puts the draft in the target's place. After an error it is still whole.
    pub fn commit(&mut self) -> io::Result<()> {
        if !self.is_target_unchanged() {
            return Err(io::Error::other("the file was changed meanwhile"));
        }
        let target = self.target.clone();
        let (name, file) = self.opened()?;
        match target.exists() {
            true => write_over(&target, file).and_then(|()| fs::remove_file(name)),
            false => file.sync_all().and_then(|()| fs::rename(name, target)),
        }
    }

    /// Leaves the draft where it is, and returns its name. An empty one is removed.
    pub fn set_aside(self) -> Option<PathBuf> {
        let (name, file) = self.file.as_ref()?;
        if file.metadata().is_ok_and(|found| found.len() == 0) {
            self.discard();
            return None;
        }
        Some(name.clone())
    }

    pub fn discard(self) {
        self.file.into_iter().for_each(|(name, _)| drop(fs::remove_file(name)));
    }
}
