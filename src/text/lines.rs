//! Cuts input into lines of bounded length.

use std::io::{self, BufRead};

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
pub struct Line<T = String> {
    /// Counted from 1.
    pub number: usize,
    pub text: Result<T, LineTooLong>,
}

/// Splits input at LF, CRLF or CR.
pub struct ByteLines<R> {
    pub(super) input: R,
    number: usize,
    after_carriage_return: bool,
    /// The rest of a line that was refused is still to be skipped.
    skipping: bool,
}

/// Files that were joined have byte order marks inside, and the Ctrl-Z that ends a file of DOS.
fn without_file_marks(mut bytes: Vec<u8>) -> Vec<u8> {
    if bytes.starts_with(b"\xef\xbb\xbf") {
        bytes.drain(..3);
    }
    bytes.pop_if(|last| *last == 0x1a);
    bytes
}

impl<R: BufRead> ByteLines<R> {
    pub fn new(input: R) -> ByteLines<R> {
        ByteLines { input, number: 0, after_carriage_return: false, skipping: false }
    }

    fn read_line(&mut self) -> io::Result<Option<Result<Vec<u8>, LineTooLong>>> {
        let mut bytes = Vec::new();
        loop {
            let chunk = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            if chunk.is_empty() {
                return Ok((!bytes.is_empty()).then_some(Ok(bytes)));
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
                let start = String::from_utf8_lossy(&without_file_marks(bytes)[..32]).into_owned();
                return Ok(Some(Err(LineTooLong { start })));
            }
            if end.is_some() && !skipped {
                return Ok(Some(Ok(bytes)));
            }
        }
    }
}

impl<R: BufRead> Iterator for ByteLines<R> {
    type Item = io::Result<Line<Vec<u8>>>;

    fn next(&mut self) -> Option<Self::Item> {
        let text = self.read_line().transpose()?;
        self.number += 1;
        Some(text.map(|text| Line { number: self.number, text: text.map(without_file_marks) }))
    }
}

#[test]
fn a_long_line_is_refused_once_and_the_next_is_read() {
    let read = |text: String| -> Vec<_> {
        ByteLines::new(io::BufReader::new(text.as_bytes())).map(|line| line.unwrap().text).collect()
    };
    for extra in [1, 3 * MAX_LINE] {
        assert_eq!(
            read("x".repeat(MAX_LINE + extra) + "\r\nnext\n"),
            [Err(LineTooLong { start: "x".repeat(32) }), Ok("next".into())]
        );
    }
    assert!(read("x".repeat(MAX_LINE))[0].is_ok());
}
