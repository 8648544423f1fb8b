//! Which file a name stands for, so that a command never writes over what it needs.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{Failure, FileContext};

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn metadata(handle: io::Result<Handle>) -> Option<Metadata> {
    handle.ok()?.as_file().metadata().ok()
}

/// The path of the file that writing would change or make, past every link.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    match path.canonicalize() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let path = std::path::absolute(path)?;
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
            match fs::read_link(&path) {
                Ok(target) => resolve(&folder.join(target)),
                Err(_) => Ok(folder.canonicalize()?.join(name)),
            }
        }
        resolved => resolved,
    }
}

#[derive(PartialEq)]
pub enum Identity {
    File(Handle),
    /// A file that is still to be made.
    New(PathBuf),
    /// Standard output, when it is a terminal or a pipe.
    Screen,
    /// Any other stream. It keeps nothing that could be lost.
    Stream,
}

impl Identity {
    fn of_file(handle: io::Result<Handle>) -> Option<Identity> {
        let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|it| it.is_file());
        handle.ok().filter(is_file).map(Identity::File)
    }

    fn of_path(path: &Path) -> Identity {
        match path.metadata() {
            // Opening a pipe would wait for its other end.
            Ok(found) if !found.is_file() => None,
            Ok(_) => Identity::of_file(Handle::from_path(path)),
            Err(_) => resolve(path).ok().map(Identity::New),
        }
        .unwrap_or(Identity::Stream)
    }

    pub fn of_input(path: &Path) -> Identity {
        match is_dash(path) {
            true => Identity::of_file(Handle::stdin()).unwrap_or(Identity::Stream),
            false => Identity::of_path(path),
        }
    }

    pub fn of_output(path: &Path) -> Identity {
        match is_dash(path) {
            true => Identity::of_file(Handle::stdout()).unwrap_or(Identity::Screen),
            false => Identity::of_path(path),
        }
    }

    pub fn is(&self, other: &Identity) -> bool {
        self == other && *self != Identity::Stream
    }
}

/// Refuses an output that is one of the command's other files.
pub fn keep_apart(output: &Path, others: &[&Identity]) -> Result<(), Failure> {
    let identity = Identity::of_output(output);
    match others.iter().any(|other| identity.is(other)) {
        true => Err("writing here would spoil another file of this command").in_output(output),
        false => Ok(()),
    }
}
