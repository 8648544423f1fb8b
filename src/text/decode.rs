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
/// its first gigabyte. So a code page, named or guessed, holds only for the lines that are not UTF-8.
pub struct Lines<R> {
    bytes: ByteLines<BufReader<DecodeReaderBytes<R, Vec<u8>>>>,
    named: Option<Encoding>,
    code_page: Option<Encoding>,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        Lines::encoded(input, None)
    }

    pub fn encoded(input: R, named: Option<Encoding>) -> Lines<R> {
        // Text in an encoding such as UTF-16 cannot be cut into lines before it is decoded.
        let of_all = named.filter(|encoding| !encoding.is_ascii_compatible());
        let mut builder = DecodeReaderBytesBuilder::new();
        let decoded = builder.encoding(of_all).utf8_passthru(true).strip_bom(true).build(input);
        let bytes = ByteLines::new(BufReader::with_capacity(1 << 16, decoded));
        Lines { bytes, named, code_page: None }
    }

    /// The encoding of the lines so far that were not UTF-8, if there were any.
    pub fn code_page(&self) -> Option<Encoding> {
        self.code_page
    }

    /// The same, if it had to be guessed.
    pub fn guess(&self) -> Option<Encoding> {
        self.code_page.filter(|_| self.named.is_none())
    }

    fn decode(&mut self, line: &[u8]) -> String {
        let encoding = self.code_page.or(self.named).unwrap_or_else(|| {
            let ahead = self.bytes.input.buffer().split_inclusive(|byte| b"\r\n".contains(byte));
            let alike = ahead.filter(|line| str::from_utf8(line).is_err());
            guess(&[line, b"\n"].into_iter().chain(alike).collect::<Vec<_>>().concat())
        });
        self.code_page = Some(encoding);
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
    fn a_named_code_page_leaves_unicode_as_it_is() {
        let joined = ["Grünfeld\n".as_bytes(), &KOI8_R.encode("Корчной").0].concat();
        assert_eq!(read(&joined, Some(KOI8_R)), ["Grünfeld", "Корчной"]);
        let utf16: Vec<u8> = "Réti\nb".encode_utf16().flat_map(u16::to_be_bytes).collect();
        assert_eq!(read(&utf16, Some(encoding_rs::UTF_16BE)), ["Réti", "b"]);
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
