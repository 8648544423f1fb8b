//! A line of FEN or EPD: a position, and the operations after it.

use crate::board::{Game, is_check_count};
use crate::text::excerpt;

/// The opcodes that change what a command does. One starts an operation even where the semicolon
/// before it was forgotten.
const OBEYED: [&str; 8] = ["bm", "am", "dm", "id", "c9", "hmvc", "fmvn", "moves"];
/// The rest of the standard's, and the two that stand for the labels of training data.
const PASSIVE: &str = "acd acn acs cc ce eco nic noop pm pv rc resign sm tcgs tcri tcsi \
    draw_accept draw_claim draw_offer draw_reject result score";

#[derive(Debug, PartialEq, Eq)]
pub struct Operation {
    /// In lower case.
    pub opcode: String,
    /// Without quotes.
    pub operand: String,
}

impl Operation {
    fn new(opcode: &str, operand: &str) -> Operation {
        Operation { opcode: opcode.to_lowercase(), operand: operand.trim().to_owned() }
    }

    /// Comments, variations and perft counts are a letter and a number.
    pub fn is_known(&self) -> bool {
        let number = self.opcode.strip_prefix(['c', 'v', 'd']);
        number.is_some_and(|number| number.parse::<u8>().is_ok())
            || OBEYED.into_iter().chain(PASSIVE.split(' ')).any(|known| known == self.opcode)
    }

    /// Whether a bare word after this operation's operand so far starts another operation.
    fn ends_before(&self, word: &str, is_quoted: bool) -> bool {
        let is_prose = !is_quoted && matches!(self.opcode.as_bytes(), b"id" | [b'c', b'0'..=b'9']);
        if is_prose { word == "bm" && self.opcode == "id" } else { is_obeyed(word) }
    }
}

fn is_obeyed(word: &str) -> bool {
    OBEYED.iter().any(|opcode| opcode.eq_ignore_ascii_case(word))
}

/// The first word of a text, and the rest.
fn split_word<'a>(text: &'a str, stops: &str) -> (&'a str, &'a str) {
    let text = text.trim_start();
    let end = text.find(|letter: char| letter.is_whitespace() || stops.contains(letter));
    text.split_at(end.unwrap_or(text.len()))
}

/// The string that starts a text after its opening quote, and the rest. Writers differ on whether
/// a backslash escapes, so the closing quote is also told by what follows it.
fn split_string(text: &str) -> Result<(String, &str), String> {
    let mut is_escaped = false;
    let unescaped = text.find(|letter| {
        let was_escaped = is_escaped;
        is_escaped = letter == '\\' && !was_escaped;
        letter == '"' && !was_escaped
    });
    let ends_word = |at: &usize| {
        split_word(&text[at + 1..], ";").0.is_empty()
            || text[at + 1..].starts_with(char::is_whitespace)
    };
    if let Some(at) = unescaped.filter(ends_word) {
        return Ok((text[..at].replace("\\\"", "\"").replace("\\\\", "\\"), &text[at + 1..]));
    }
    let ends_operation =
        |at: &usize| text[at + 1..].trim_start().chars().next().is_none_or(|next| next == ';');
    match text.match_indices('"').map(|(at, _)| at).find(ends_operation) {
        Some(at) => Ok((text[..at].to_owned(), &text[at + 1..])),
        None if !text.trim_end_matches([';', ' ']).contains([';', '"']) => {
            Ok((text.trim_end_matches([';', ' ']).to_owned(), ""))
        }
        None => Err(format!("the quote before '{}' is never closed", excerpt(text))),
    }
}

/// The operation that starts a text, and the rest.
fn split_operation(text: &str) -> Result<(Operation, &str), String> {
    let (opcode, mut rest) = split_word(text, ";\"");
    let (mut operation, mut words, mut is_quoted) = (Operation::new(opcode, ""), Vec::new(), false);
    loop {
        let (word, after) = split_word(rest, ";");
        if word.is_empty() || operation.ends_before(word, is_quoted) {
            operation.operand = words.join(" ");
            return Ok((operation, rest));
        }
        let (word, after) = match rest.trim_start().strip_prefix('"') {
            Some(string) => split_string(string).inspect(|_| is_quoted = true)?,
            None => (word.to_owned(), after),
        };
        words.push(word);
        rest = after;
    }
}

/// Tuners label a position with `[result] score` or `| score | result`.
fn labels(text: &str) -> Option<[Operation; 2]> {
    let (result, score) = match text.strip_prefix('[') {
        Some(rest) => rest.split_once(']')?,
        None => text.strip_prefix('|')?.split_once('|').map(|(score, result)| (result, score))?,
    };
    let bare =
        |label: &'static str, text: &str| Operation::new(label, text.trim_matches([' ', ';', '"']));
    Some([bare("result", result), bare("score", score)])
}

fn operations(mut text: &str) -> Result<Vec<Operation>, String> {
    let mut operations = Vec::new();
    loop {
        text = text.trim_start_matches(|letter: char| letter == ';' || letter.is_whitespace());
        let labels = labels(text);
        if text.is_empty() || text.starts_with('#') || labels.is_some() {
            operations
                .extend(labels.into_iter().flatten().filter(|label| !label.operand.is_empty()));
            return Ok(operations);
        }
        let (operation, rest) = split_operation(text)?;
        operations.push(operation);
        text = rest;
    }
}

/// The fields of the FEN that starts a line, its counters, and the rest.
fn split_fen(line: &str) -> (Vec<&str>, Vec<&str>, &str) {
    let (board, mut rest) = split_word(line, ";");
    let (mut fields, mut counters) = (vec![board], Vec::new());
    loop {
        let (word, after) = split_word(rest, ";[|");
        if is_check_count(word) {
            fields.push(word);
        } else if counters.len() < 2 && word.parse::<i64>().is_ok() {
            counters.push(word);
        } else if word.is_empty() || is_obeyed(word) || !counters.is_empty() {
            break;
        } else if fields.len() < 4 {
            fields.push(word);
        } else if word != "-" {
            break;
        }
        rest = after;
    }
    (fields, counters, rest)
}

#[derive(Debug)]
pub struct Epd {
    pub game: Game,
    pub operations: Vec<Operation>,
}

impl Epd {
    /// Whether a line is blank or a comment.
    pub fn is_absent(line: &str) -> bool {
        line.trim_start().chars().next().is_none_or(|first| first == '#')
    }

    pub fn parse(line: &str) -> Result<Epd, String> {
        let (fields, counters, rest) = split_fen(line);
        let operations = operations(rest)?;
        let find = |opcode: &str| operations.iter().find(|operation| operation.opcode == opcode);
        if find("moves").is_some() {
            return Err("moves do not belong in a FEN".to_owned());
        }
        let counter = |index: usize, opcode: &str| {
            let given = counters.get(index).copied().or(find(opcode).map(|found| &*found.operand));
            let text = given.unwrap_or("0");
            text.parse::<i64>().map_err(|_| format!("{opcode}: '{}' is no number", excerpt(text)))
        };
        let fen = format!("{} {} {}", fields.join(" "), counter(0, "hmvc")?, counter(1, "fmvn")?);
        let game = Game::from_any_fen(&fen).map_err(|error| error.to_string())?;
        Ok(Epd { game, operations })
    }

    pub fn operand(&self, opcode: &str) -> Option<&str> {
        let found = self.operations.iter().find(|operation| operation.opcode == opcode);
        found.map(|operation| operation.operand.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = "4k3/8/8/8/8/8/4P3/4K3";

    fn read(rest: &str) -> Result<String, String> {
        let epd = Epd::parse(&format!("{BOARD} {rest}"))?;
        let operations = epd.operations.iter().map(|op| format!("{}={}", op.opcode, op.operand));
        let fen = epd.game.fen().replace(BOARD, "").trim().to_owned();
        Ok([fen].into_iter().chain(operations).collect::<Vec<_>>().join("|"))
    }

    #[test]
    fn no_operation_hides_behind_a_slip() {
        for rest in [
            "w - - bm e4; id \"a\";",
            "w - - - bm e4; id \"a\";",
            "w - bm e4 id a",
            "w - - 0 1;BM\te4 ;; id\"a\"; # a remark",
            "w - - bm e4; id \"a;",
        ] {
            assert_eq!(read(rest).unwrap(), "w - - 0 1|bm=e4|id=a", "{rest}");
        }
        assert_eq!(read("w - - id \"a\" bm e4").unwrap(), "w - - 0 1|id=a|bm=e4");
        assert_eq!(read("w - - id a 1 bm e4").unwrap(), "w - - 0 1|id=a 1|bm=e4");
        assert_eq!(read("w - - c0 I am sure; am e3").unwrap(), "w - - 0 1|c0=I am sure|am=e3");
    }

    #[test]
    fn a_string_may_hold_quotes_semicolons_and_backslashes() {
        for (written, meant) in [
            (r#""a \"b\"; c""#, r#"a "b"; c"#),
            (r#""a "b" c""#, r#"a "b" c"#),
            (r#""C:\""#, r"C:\"),
            (r#""C:\\""#, r"C:\"),
            (r#""bm e3; [1] | x""#, "bm e3; [1] | x"),
        ] {
            let found = read(&format!("w - - c0 {written}; bm e4; id \"a\";")).unwrap();
            assert_eq!(found, format!("w - - 0 1|c0={meant}|bm=e4|id=a"));
        }
        assert!(read("w - - c0 \"a; bm e4;").unwrap_err().contains("never closed"));
    }

    #[test]
    fn counters_come_from_the_fen_or_from_operations() {
        assert_eq!(read("b - - - 7 30").unwrap(), "b - - 7 30");
        assert_eq!(read("b - - 7 fmvn 30;").unwrap(), "b - - 7 30|fmvn=30");
        assert_eq!(read("b - - hmvc 7; fmvn 30;").unwrap(), "b - - 7 30|hmvc=7|fmvn=30");
        assert_eq!(read("b - - hmvc x;").unwrap_err(), "hmvc: 'x' is no number");
    }
}
