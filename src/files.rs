//! Opening files to read.

use std::fs::File;
use std::io;
use std::path::Path;

/// A folder is refused here, since some systems only fail on the first read.
pub fn open(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    if file.metadata()?.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    Ok(file)
}

/// Refuses pipes and devices too, which could keep the engine waiting for ever.
pub fn open_ordinary(path: &Path) -> io::Result<File> {
    let kind = path.metadata()?.file_type();
    match kind.is_file() || kind.is_dir() {
        true => open(path),
        false => Err(io::Error::other("it is not an ordinary file")),
    }
}
