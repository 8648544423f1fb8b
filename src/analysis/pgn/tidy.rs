//! Rewrites movetext as people type it into the strict form.
//!
//! pgn-reader silently skips what it does not know, drops `;` comments and ends a game at a blank
//! line. Here each word is either put in a form that it reads, or refused.

use shakmaty::san::SanPlus;

use crate::text::excerpt;

/// Assessments in symbols, with their numbers in PGN.
const SYMBOLS: [(u8, &[&str]); 15] = [
    (1, &["!"]),
    (2, &["?"]),
    (3, &["!!"]),
    (4, &["??"]),
    (5, &["!?"]),
    (6, &["?!"]),
    (10, &["="]),
    (13, &["∞", "~"]),
    (14, &["+=", "+/=", "⩲"]),
    (15, &["=+", "=/+", "⩱"]),
    (16, &["+/-", "±"]),
    (17, &["-/+", "∓"]),
    (18, &["+-"]),
    (19, &["-+"]),
    (146, &["N"]),
];

fn plain(word: &str) -> String {
    let letter = |letter: char| match letter {
        '–' | '—' | '−' | '‑' => '-',
        '…' => '.',
        '×' => 'x',
        '♔' | '♚' => 'K',
        '♕' | '♛' => 'Q',
        '♖' | '♜' => 'R',
        '♗' | '♝' => 'B',
        '♘' | '♞' => 'N',
        other => other,
    };
    word.chars().map(letter).collect()
}

/// The result that a word stands for.
pub fn result(word: &str) -> Option<&'static str> {
    match plain(word).as_str() {
        "1-0" => Some("1-0"),
        "0-1" => Some("0-1"),
        "1/2-1/2" | "½-½" | "1/2" => Some("1/2-1/2"),
        "*" => Some("*"),
        _ => None,
    }
}

fn glyph(word: &str) -> Option<String> {
    let by_symbol =
        SYMBOLS.iter().find(|(_, symbols)| symbols.contains(&word)).map(|&(number, _)| number);
    by_symbol
        .or_else(|| word.strip_prefix('$')?.parse().ok())
        .map(|number: u8| format!("${number}"))
}

fn san(word: &str) -> Option<String> {
    let word = word.trim_end_matches(['+', '#']).trim_end_matches("e.p.");
    let word = match word.to_ascii_uppercase().replace('0', "O").as_str() {
        castle @ ("O-O" | "O-O-O") => castle.to_owned(),
        "--" | "ZO" | "OOOO" => "--".to_owned(),
        _ => word.replace('-', ""),
    };
    // The lower-case letter of a promotion in UCI notation.
    let word = match word.as_bytes() {
        [.., b'1' | b'8', role @ (b'q' | b'r' | b'b' | b'n')] => {
            format!("{}={}", &word[..word.len() - 1], role.to_ascii_uppercase() as char)
        }
        _ => word,
    };
    SanPlus::from_ascii(word.as_bytes()).ok().map(|san| san.to_string())
}

fn word(original: &str) -> Option<String> {
    if let Some(result) = result(original) {
        return Some(result.to_owned());
    }
    let word = plain(original);
    let after_number = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let has_number = after_number.starts_with('.') || (after_number.is_empty() && word != "0000");
    let word = if has_number { after_number.trim_start_matches('.') } else { &word };
    if ["", "e.p.", "+", "#"].contains(&word) {
        return Some(String::new());
    }
    glyph(word).or_else(|| {
        // A move with symbols stuck to it, such as `Nf3!?` or `e4$1`.
        let (mv, rest) = word.split_at(word.find(['!', '?', '$']).unwrap_or(word.len()));
        let (quality, rest) =
            rest.split_at(rest.find(|letter| letter != '!' && letter != '?').unwrap_or(rest.len()));
        let glyphs = [quality, rest].into_iter().filter(|symbol| !symbol.is_empty()).map(glyph);
        Some([san(mv)].into_iter().chain(glyphs).collect::<Option<Vec<_>>>()?.join(" "))
    })
}

pub fn movetext(mut text: &str) -> Result<String, String> {
    let mut tidy = String::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { return Ok(tidy) };
        let (token, rest) = match first {
            '{' => {
                let (comment, rest) =
                    text.split_at(text.find('}').ok_or("a comment is never closed")? + 1);
                (comment.to_owned(), rest)
            }
            ';' | '%' => {
                let (comment, rest) = text[1..].split_once('\n').unwrap_or((&text[1..], ""));
                (format!("{{{}}}", comment.trim().replace('}', ")")), rest)
            }
            '(' | ')' => (first.to_string(), &text[1..]),
            _ => {
                let end =
                    text.find(|letter: char| letter.is_whitespace() || "{;()".contains(letter));
                let (original, rest) = text.split_at(end.unwrap_or(text.len()));
                (
                    word(original)
                        .ok_or_else(|| format!("'{}' is not a move", excerpt(original)))?,
                    rest,
                )
            }
        };
        tidy.extend([&token, " "]);
        text = rest;
    }
}
