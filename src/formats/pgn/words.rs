//! The words of movetext as people type them: moves, numbers, symbols and results.

use shakmaty::san::San;
use shakmaty::{ByColor, Role};

use crate::board::read_san;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word {
    Move(San),
    /// `N f3`, with the pawn's move that follows the letter. That is a knight's move with a stray
    /// space, or else the mark of a novelty and then the pawn's move.
    SpacedKnight(San),
    /// A move that starts with a piece's letter of another language.
    Foreign,
    /// Digits, dots, or both: a move's number, or a part of one.
    Number {
        value: Option<u32>,
        dots: usize,
    },
    /// The glyph's number, by the side that has just moved.
    Glyph(ByColor<u8>),
    /// A symbol that has no glyph, or a figure such as `+0.35`.
    Symbol,
    /// What the position shows anyway: a check, a mate or `e.p.`.
    Sign,
    Result(&'static str),
    Unknown,
}

impl Word {
    pub fn is_move(self) -> bool {
        matches!(self, Word::Move(_) | Word::SpacedKnight(_) | Word::Foreign)
    }
}

/// The glyph that `N` stands for.
pub const NOVELTY: u8 = 146;

/// An arbiter may give one side a half and the other nothing.
const RESULTS: [(&str, &[&str]); 6] = [
    ("1/2-0", &["1/2-0", "½-0", "½:0", "0.5-0"]),
    ("0-1/2", &["0-1/2", "0-½", "0:½", "0-0.5"]),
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
    ([NOVELTY; 2], &["N", "TN"]),
    ([220, 220], &["D"]),
];

/// No word that is understood has more letters, with what must be seen after it.
const WINDOW: usize = 20;

fn plain(letter: char) -> char {
    match letter {
        '–' | '—' | '−' | '‑' => '-',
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
        let goes_on = |rest: &str| {
            let score = rest.strip_prefix(['-', ':', '/', '.']);
            score.is_some_and(|score| score.starts_with(char::is_numeric))
        };
        let is_whole = |form: &&&str| starts_with(text, form) && !goes_on(&text[form.len()..]);
        let form = forms.iter().find(is_whole)?;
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

/// The same move by another kind of man, if it was a pawn's.
pub fn moved_by(role: Role, san: San) -> Option<San> {
    match san {
        San::Normal { role: Role::Pawn, file, rank, capture, to, promotion: None } => {
            Some(San::Normal { role, file, rank, capture, to, promotion: None })
        }
        _ => None,
    }
}

/// What follows the first letter of a text and any spaces, if that reads as a pawn's move.
fn after_letter(text: &str) -> Option<(San, usize)> {
    let rest = text[text.chars().next()?.len_utf8()..].trim_start_matches([' ', '\t', '\u{a0}']);
    match a_move(rest).filter(|_| rest.starts_with(|first| matches!(first, 'a'..='h' | 'x')))? {
        (Word::Move(san @ San::Normal { promotion: None, .. }), length) => {
            Some((san, text.len() - rest.len() + length))
        }
        _ => None,
    }
}

/// A piece's letter with a space before the rest of its move, as text from a book often has.
fn spaced_move(text: &str) -> Option<(Word, usize)> {
    let letter = text.chars().next().filter(|letter| "KQRBN".contains(*letter))?;
    let (san, length) = after_letter(text)?;
    Some((Word::Move(moved_by(Role::from_char(letter)?, san)?), length))
}

fn foreign_move(text: &str) -> Option<(Word, usize)> {
    let letter = text.chars().next().filter(|letter| letter.is_uppercase())?;
    // After a space, the letter is more likely a word or the mark of a diagram.
    let is_joined = !text[letter.len_utf8()..].starts_with(char::is_whitespace);
    Some((Word::Foreign, after_letter(text).filter(|_| is_joined)?.1))
}

/// A score or a time that stands without braces, such as `+0.35` or `0.20/14`.
fn figure(text: &str) -> Option<(Word, usize)> {
    fn after_digits(text: &str) -> Option<&str> {
        let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
        (rest.len() < text.len()).then_some(rest)
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let rest = after_digits(after_digits(unsigned)?.strip_prefix(['.', ','])?)?;
    let rest = rest.strip_prefix('/').and_then(after_digits).unwrap_or(rest);
    // `4.0-0` is a move's number and castling.
    (!rest.starts_with('-')).then_some((Word::Symbol, text.len() - rest.len()))
}

fn number(text: &str) -> Option<(Word, usize)> {
    let dots = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let rest = dots.trim_start_matches(['.', '…']);
    let ends = |next: char| next.is_whitespace() || "{()".contains(next);
    let is_whole = rest.len() < dots.len() || rest.chars().next().is_none_or(ends);
    // The dots for Black's move may stand apart, as in `12. ...`.
    let apart = Some(rest.trim_start_matches(' ')).filter(|next| next.starts_with(['.', '…']));
    let rest = apart.unwrap_or(rest).trim_start_matches(['.', '…']);
    let (digits, length) = (&text[..text.len() - dots.len()], text.len() - rest.len());
    let value = (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX));
    let dots = text[..length].replace('…', "...").matches('.').count();
    (length > 0 && is_whole).then_some((Word::Number { value, dots }, length))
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
    let readers = [result, a_move, spaced_move, foreign_move, figure, number, glyph, symbol];
    match readers.iter().find_map(|read| read(&start)) {
        // A figurine is never the mark of a novelty.
        Some((Word::Glyph(_), _)) if text.starts_with(['♘', '♞']) => {
            (Word::Unknown, '♘'.len_utf8())
        }
        Some((word, length)) => {
            let pawns_move =
                text.strip_prefix('N').filter(|rest| rest.starts_with(char::is_whitespace));
            let pawns_move = pawns_move.and_then(|_| after_letter(&start));
            let word = pawns_move.map_or(word, |(san, _)| Word::SpacedKnight(san));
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
