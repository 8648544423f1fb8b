//! The words of movetext as people type them: moves, numbers, symbols and results.

use shakmaty::ByColor;
use shakmaty::san::San;

use crate::board::read_san;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word {
    Move(San),
    /// A move's number. Only `1.` can start a game.
    Number {
        is_first: bool,
    },
    /// The glyph's number, by the side that has just moved.
    Glyph(ByColor<u8>),
    /// A symbol that has no glyph.
    Symbol,
    /// What the position shows anyway: a check, a mate or `e.p.`.
    Sign,
    Result(&'static str),
    Unknown,
}

const RESULTS: [(&str, &[&str]); 4] = [
    ("1-0", &["1-0", "1:0"]),
    ("0-1", &["0-1", "0:1"]),
    ("1/2-1/2", &["1/2-1/2", "½-½", "½:½", "0.5-0.5", "1/2"]),
    ("*", &["*"]),
];

/// The symbols of the Informator and their ASCII forms, with their glyphs after a move of White
/// and of Black.
const SYMBOLS: [([u8; 2], &[&str]); 27] = [
    ([1, 1], &["!"]),
    ([2, 2], &["?"]),
    ([3, 3], &["!!", "‼"]),
    ([4, 4], &["??", "⁇"]),
    ([5, 5], &["!?", "⁉"]),
    ([6, 6], &["?!", "⁈"]),
    ([7, 7], &["□"]),
    ([10, 10], &["="]),
    ([13, 13], &["∞", "~"]),
    ([14, 14], &["+=", "+/=", "⩲"]),
    ([15, 15], &["=+", "=/+", "⩱"]),
    ([16, 16], &["+/-", "±"]),
    ([17, 17], &["-/+", "∓"]),
    ([18, 18], &["+-"]),
    ([19, 19], &["-+"]),
    ([23, 22], &["⨀", "⊙"]),
    ([26, 27], &["○"]),
    ([32, 33], &["⟳"]),
    ([36, 37], &["↑"]),
    ([40, 41], &["→"]),
    ([44, 45], &["=/∞", "=∞"]),
    ([132, 133], &["⇆", "⇄"]),
    ([138, 139], &["⨁", "⊕"]),
    ([140, 140], &["∆", "Δ"]),
    ([142, 142], &["⌓"]),
    ([146, 146], &["N", "TN"]),
    ([220, 220], &["D"]),
];

/// No word that is understood has more letters, with what must be seen after it.
const WINDOW: usize = 20;

fn plain(letter: char) -> char {
    match letter {
        '–' | '—' | '−' | '‑' => '-',
        '…' => '.',
        '×' => 'x',
        '♔' | '♚' => 'K',
        '♕' | '♛' => 'Q',
        '♖' | '♜' => 'R',
        '♗' | '♝' => 'B',
        '♘' | '♞' => 'N',
        other => other,
    }
}

/// Whether a text starts with a form, which does not stop in the middle of a word.
fn starts_with(text: &str, form: &str) -> bool {
    let is_letter = |letter: char| letter.is_ascii_alphanumeric();
    text.strip_prefix(form)
        .is_some_and(|rest| !(form.ends_with(is_letter) && rest.starts_with(is_letter)))
}

fn result(text: &str) -> Option<(Word, usize)> {
    RESULTS.iter().find_map(|&(result, forms)| {
        let form = forms.iter().find(|form| starts_with(text, form))?;
        Some((Word::Result(result), form.len()))
    })
}

fn a_move(text: &str) -> Option<(Word, usize)> {
    if let Some(null) = ["--", "<>", "@@@@"].into_iter().find(|null| text.starts_with(null)) {
        return Some((Word::Move(San::Null), null.len()));
    }
    let bytes = text.as_bytes();
    let is_letter = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
    let joins = |at: usize| at > 0 && b"-=".contains(&bytes[at]) && is_letter(at + 1);
    let run = (0..bytes.len()).take_while(|&at| is_letter(at) || joins(at)).count();
    // The run may go on into `e.p.`, or into the mark of a novelty or a diagram.
    let runs_on = run > 0 && ["e.p", "N", "D"].iter().any(|mark| text[run - 1..].starts_with(mark));
    let mut lengths = [run].into_iter().chain(runs_on.then(|| run - 1));
    lengths.find_map(|length| Some((Word::Move(read_san(&text[..length])?), length)))
}

fn number(text: &str) -> Option<(Word, usize)> {
    let dots = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let rest = dots.trim_start_matches('.');
    let is_whole = rest.len() < dots.len() || rest.chars().next().is_none_or(char::is_whitespace);
    let length = text.len() - rest.len();
    let is_first = &text[..length] == "1." && !rest.trim_start().starts_with('.');
    (length > 0 && is_whole).then_some((Word::Number { is_first }, length))
}

/// A glyph as people write it.
pub fn symbol_of(glyph: u8) -> String {
    let known = SYMBOLS.iter().find(|(numbers, _)| numbers.contains(&glyph));
    known.map_or_else(|| format!("${glyph}"), |(_, forms)| forms[0].to_owned())
}

fn glyph(text: &str) -> Option<(Word, usize)> {
    let glyph = |[white, black]: [u8; 2]| Word::Glyph(ByColor { white, black });
    if let Some(digits) = text.strip_prefix('$') {
        let count = digits.bytes().take_while(u8::is_ascii_digit).count();
        return Some((glyph([digits[..count].parse().ok()?; 2]), 1 + count));
    }
    let symbols = SYMBOLS
        .iter()
        .flat_map(|&(numbers, forms)| forms.iter().map(move |&form| (glyph(numbers), form)));
    let signs = ["+", "#", "e.p.", "e.p", "ep"].map(|form| (Word::Sign, form));
    let found = symbols.chain(signs).filter(|(_, form)| starts_with(text, form));
    found.map(|(word, form)| (word, form.len())).max_by_key(|&(_, length)| length)
}

fn symbol(text: &str) -> Option<(Word, usize)> {
    // Arrows, mathematical signs, shapes and the chess symbols.
    let first = text.chars().next().filter(|first| ('←'..='⯿').contains(first))?;
    // A pawn's figurine is part of a move.
    (!"♙♟".contains(first)).then_some((Word::Symbol, first.len_utf8()))
}

/// The word that starts a text, and its length. Words need no space between them.
pub fn read(text: &str) -> (Word, usize) {
    let start: String = text.chars().take(WINDOW).map(plain).collect();
    match [result, a_move, number, glyph, symbol].iter().find_map(|read| read(&start)) {
        Some((word, length)) => {
            (word, text.chars().take(start[..length].chars().count()).map(char::len_utf8).sum())
        }
        None => {
            let ends = |&(at, letter): &(usize, char)| {
                at > 0 && (letter.is_whitespace() || "{;()[".contains(letter))
            };
            (Word::Unknown, text.char_indices().find(ends).map_or(text.len(), |(at, _)| at))
        }
    }
}

/// The result that a whole word stands for.
pub fn as_result(word: &str) -> Option<&'static str> {
    match read(word) {
        (Word::Result(result), length) if length == word.len() => Some(result),
        _ => None,
    }
}
