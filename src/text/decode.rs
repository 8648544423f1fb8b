//! Bytes into text. encoding_rs decodes, and chardetng guesses what is neither named nor Unicode.

use std::ffi::OsString;
use std::io::{self, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::{ByteLines, Line};

pub type Encoding = &'static encoding_rs::Encoding;

fn guess(evidence: &[u8]) -> Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(evidence, true);
    // Chess text is full of lone signs such as `±`. The hint of a western domain keeps them Latin-1.
    let has_no_letter = evidence.iter().all(|&byte| byte < 0xc0);
    detector.guess(has_no_letter.then_some(b"fr"), Utf8Detection::Allow)
}

/// The lines of a saved file.
///
/// A collection of games is often joined from files of several sources, and may be plain ASCII for
/// its first gigabyte. So the guess waits for a line that is not UTF-8, and holds for such lines only.
pub struct Lines<R> {
    bytes: ByteLines<BufReader<DecodeReaderBytes<R, Vec<u8>>>>,
    guess: Option<Encoding>,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        Lines::encoded(input, None)
    }

    pub fn encoded(input: R, encoding: Option<Encoding>) -> Lines<R> {
        let mut builder = DecodeReaderBytesBuilder::new();
        let decoded = builder.encoding(encoding).utf8_passthru(true).strip_bom(true).build(input);
        Lines { bytes: ByteLines::new(BufReader::with_capacity(1 << 16, decoded)), guess: None }
    }

    /// The encoding that had to be guessed for the lines so far, if any.
    pub fn guess(&self) -> Option<Encoding> {
        self.guess
    }

    fn decode(&mut self, line: &[u8]) -> String {
        let encoding = self.guess.get_or_insert_with(|| {
            let ahead = self.bytes.input.buffer().split_inclusive(|byte| b"\r\n".contains(byte));
            let alike = ahead.filter(|line| str::from_utf8(line).is_err());
            guess(&[line, b"\n"].into_iter().chain(alike).collect::<Vec<_>>().concat())
        });
        encoding.decode_without_bom_handling(line).0.into_owned()
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<io::Result<Line>> {
        Some(self.bytes.next()?.map(|Line { number, text }| {
            let text = text.map(String::from_utf8);
            let text = text.map(|text| text.unwrap_or_else(|error| self.decode(error.as_bytes())));
            Line { number, text }
        }))
    }
}

/// A host's line as the system's own text, so that a path in it names what the host meant.
#[cfg(unix)]
pub fn host_text(bytes: Vec<u8>) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes)
}

/// Hosts on Windows write UTF-8 or the system's code page.
#[cfg(windows)]
pub fn host_text(bytes: Vec<u8>) -> OsString {
    // SAFETY: the call takes nothing, and only reads a setting.
    let page = unsafe { windows_sys::Win32::Globalization::GetACP() };
    let encoding = codepage::to_encoding(page as u16).unwrap_or(encoding_rs::UTF_8);
    let text = String::from_utf8(bytes);
    text.unwrap_or_else(|error| encoding.decode(error.as_bytes()).0.into_owned()).into()
}

#[cfg(test)]
mod tests {
    use encoding_rs::{KOI8_R, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    fn read(bytes: &[u8], encoding: Option<Encoding>) -> Vec<String> {
        Lines::encoded(bytes, encoding).map(|line| line.unwrap().text.unwrap()).collect()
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
            assert_eq!(read(form, None), ["Réti", "", "b"]);
        }
    }

    #[test]
    fn a_code_page_is_guessed_or_named() {
        for (encoding, text) in [
            (WINDOWS_1251, "[White \"Ботвинник, Михаил\"]\n1. e4 {Лучший ход}"),
            (KOI8_R, "[White \"Ботвинник, Михаил\"]\n1. e4 {Лучший ход}"),
            (WINDOWS_1250, "[White \"Dvořák, Jiří\"]\n1. e4 {Bílý má převahu}"),
            (SHIFT_JIS, "[White \"羽生善治\"]\n1. e4 {これはとてもよい手です}"),
        ] {
            let (bytes, lines) = (encoding.encode(text).0, text.lines().collect::<Vec<_>>());
            assert_eq!(read(&bytes, None), lines);
            assert_eq!(read(&bytes, Some(encoding)), lines);
        }
    }

    #[test]
    fn one_western_name_in_latin_1_is_read_as_such() {
        let words = "Réti Hübner Ståhlberg Sämisch Grünfeld Ljubojevic-Peña João Jóhann Høi Lékó \
            Ólafsson François Öl Maróczy Nîmes Große Città ½-½ ± «bien» £5 1º café São Zürich Malmö Müller";
        for word in words.split(' ') {
            let line = format!("[White \"{word}\"]");
            assert_eq!(read(&WINDOWS_1252.encode(&line).0, None), [line.as_str()]);
        }
    }

    #[test]
    fn files_joined_from_utf_8_and_latin_1_read_whole() {
        let joined = ["Hübner\n".as_bytes(), &b"x\n".repeat(99_000), b"R\xe9ti\n", "Ž".as_bytes()];
        let lines = read(&joined.concat(), None);
        assert_eq!([&lines[0], &lines[99_001], &lines[99_002]], ["Hübner", "Réti", "Ž"]);
    }
}
