//! Rewrites movetext as people type it into the strict form.
//!
//! pgn-reader silently skips what it does not know, drops `;` comments and ends a game at a blank
//! line. Here each word is either put in a form that it reads, or refused.

use crate::board::read_san;
use crate::text::excerpt;

const LONGEST_MOVE: usize = 16;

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
        "1/2-1/2" | "½-½" | "1/2" | "0.5-0.5" => Some("1/2-1/2"),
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

/// Reads symbols that are stuck together, such as `!?+-` or `$1$14`.
fn glyphs(text: &str) -> Option<Vec<String>> {
    let (quality, rest) =
        text.split_at(text.find(|letter| letter != '!' && letter != '?').unwrap_or(text.len()));
    let mut parts = rest.split('$');
    let symbols =
        [quality, parts.next().unwrap_or("")].into_iter().filter(|symbol| !symbol.is_empty());
    symbols.map(glyph).chain(parts.map(|number| glyph(&format!("${number}")))).collect()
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
    // The longest symbol that leaves a move before it, so that `Nf3+-` is no check.
    let mut cuts = word.char_indices().map(|(at, _)| at).chain([word.len()]).take(LONGEST_MOVE);
    cuts.find_map(|cut| {
        let mv = if cut == 0 { String::new() } else { read_san(&word[..cut])?.to_string() };
        Some([mv].into_iter().chain(glyphs(&word[cut..])?).collect::<Vec<_>>().join(" "))
    })
}

/// The strict form of a movetext that begins on line `first_line` of its file.
pub fn movetext(whole: &str, first_line: usize) -> Result<String, String> {
    let mut text = whole;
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
                    word(original).ok_or_else(|| {
                        let line =
                            first_line + whole[..whole.len() - text.len()].matches('\n').count();
                        format!("'{}' on line {line} is not a move", excerpt(original))
                    })?,
                    rest,
                )
            }
        };
        tidy.extend([&token, " "]);
        text = rest;
    }
}
