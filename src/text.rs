//! Text files as people save them, and files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use tempfile::NamedTempFile;

/// The longest line that any reader takes, in bytes.
pub const MAX_LINE: usize = 1 << 20;

/// A line past [`MAX_LINE`]. The reader has skipped it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the line is longer than 1 MiB")]
pub struct LineTooLong {
    /// Its first few words.
    pub start: String,
}

/// One line without its ending.
#[derive(Debug)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    pub text: Result<String, LineTooLong>,
}

/// Splits input at LF, CRLF or CR, drops byte order marks, and reads bytes that are not UTF-8 as
/// Windows-1252, which includes Latin-1.
pub struct Lines<R> {
    input: R,
    number: usize,
    after_carriage_return: bool,
    /// The rest of a line that was refused is still to be skipped.
    skipping: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        Lines { input, number: 0, after_carriage_return: false, skipping: false }
    }

    fn read_line(&mut self) -> io::Result<Option<Result<String, LineTooLong>>> {
        let mut bytes = Vec::new();
        loop {
            let chunk = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            if chunk.is_empty() {
                return Ok((!bytes.is_empty()).then(|| Ok(decode(bytes))));
            }
            if std::mem::take(&mut self.after_carriage_return) && chunk[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = chunk.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let (length, skipped) = (end.unwrap_or(chunk.len()), self.skipping);
            if !skipped {
                bytes.extend_from_slice(&chunk[..length]);
            }
            self.after_carriage_return = end.is_some_and(|end| chunk[end] == b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            self.skipping = end.is_none() && (skipped || bytes.len() > MAX_LINE);
            if bytes.len() > MAX_LINE {
                return Ok(Some(Err(LineTooLong { start: decode(bytes[..32].to_vec()) })));
            }
            if end.is_some() && !skipped {
                return Ok(Some(Ok(decode(bytes))));
            }
        }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<io::Result<Line>> {
        let text = self.read_line().transpose()?;
        self.number += 1;
        Some(text.map(|text| Line { number: self.number, text }))
    }
}

fn decode(mut bytes: Vec<u8>) -> String {
    if bytes.starts_with(b"\xef\xbb\xbf") {
        bytes.drain(..3);
    }
    // Old DOS programs end a file with Ctrl-Z.
    bytes.pop_if(|last| *last == 0x1a);
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let legacy = |bytes| encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0;
        let chunks = error.as_bytes().utf8_chunks();
        chunks.flat_map(|chunk| [chunk.valid().into(), legacy(chunk.invalid())]).collect()
    })
}

/// The lines of a saved file, which may also be UTF-16 with a byte order mark.
pub fn file_lines<R: Read>(input: R) -> Lines<impl BufRead> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    Lines::new(BufReader::with_capacity(1 << 16, decoded))
}

/// Opens a file to read. A folder is refused here, since some systems only fail on the first read.
pub fn open(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    if file.metadata()?.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    Ok(file)
}

/// The start of some user's text, short and plain enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    let visible = |letter: char| if letter.is_control() { '?' } else { letter };
    let start: String = text.chars().take(LONGEST).map(visible).collect();
    if text.chars().nth(LONGEST).is_some() { start + "..." } else { start }
}

/// A decimal number without its fraction. One that is too large counts as the largest.
pub fn whole_number(word: &str) -> Option<i64> {
    let is_decimal = word.ends_with(|last: char| last.is_ascii_digit());
    word.parse()
        .ok()
        .or_else(|| word.parse::<f64>().ok().filter(|_| is_decimal).map(|number| number as i64))
}

/// A file that replaces its target only on [`AtomicFile::commit`].
pub struct AtomicFile {
    draft: io::BufWriter<NamedTempFile>,
    target: std::path::PathBuf,
}

impl AtomicFile {
    pub fn create(target: &Path) -> io::Result<AtomicFile> {
        // Writing through a link must change the file, and not replace the link.
        let target = fs::canonicalize(target).unwrap_or_else(|_| target.to_owned());
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
        let draft = tempfile::Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        Ok(AtomicFile { draft: io::BufWriter::new(draft), target })
    }

    pub fn commit(self) -> io::Result<()> {
        let draft = self.draft.into_inner().map_err(io::IntoInnerError::into_error)?;
        draft.as_file().sync_all()?;
        draft.persist(&self.target)?;
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Vec<Result<String, LineTooLong>> {
        file_lines(bytes).map(|line| line.unwrap().text).collect()
    }

    #[test]
    fn every_encoding_and_line_end_reads_alike() {
        let utf16: Vec<u8> =
            "\u{feff}Réti\r\n\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let forms: [&[u8]; 5] = [
            "Réti\n\nb\n".as_bytes(),
            "\u{feff}Réti\r\n\r\nb\r\n".as_bytes(),
            b"R\xe9ti\n\nb",
            b"R\xe9ti\r\rb\r",
            &utf16,
        ];
        for form in forms {
            assert_eq!(read(form), [Ok("Réti".into()), Ok("".into()), Ok("b".into())]);
        }
    }

    #[test]
    fn a_long_line_is_refused_once_and_the_next_is_read() {
        for extra in [1, 3 * MAX_LINE] {
            let input = "x".repeat(MAX_LINE + extra) + "\r\nnext\n";
            assert_eq!(
                read(input.as_bytes()),
                [Err(LineTooLong { start: "x".repeat(32) }), Ok("next".into())]
            );
        }
        assert!(read("x".repeat(MAX_LINE).as_bytes())[0].is_ok());
    }

    #[test]
    fn an_abandoned_draft_leaves_the_target_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "old").unwrap();
        AtomicFile::create(&path).unwrap().write_all(b"lost").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        let mut file = AtomicFile::create(&path).unwrap();
        file.write_all(b"new").unwrap();
        file.commit().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
