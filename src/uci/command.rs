//! Reading commands.
//!
//! vampirc-uci reads the commands without arguments. It loses or panics on common forms of `go`,
//! `position` and `setoption`, so those are read here, and it never sees a raw line.

use std::ffi::{OsStr, OsString};
use std::time::Duration;

use os_str_bytes::OsStrBytesExt;
use vampirc_uci::UciMessage;

use crate::board::{Game, MoveError, read_san, without_number};
use crate::engine::Limits;
#[cfg(feature = "spsa")]
use crate::search::params::Pace;
use crate::text::whole_number;

#[derive(Debug, PartialEq)]
pub enum Command {
    Uci,
    IsReady,
    NewGame,
    Stop,
    PonderHit,
    Quit,
    /// `debug` and `register`, which need no action.
    Nothing,
    SetOption {
        name: String,
        value: OsString,
    },
    Position(Vec<String>),
    Go(Go),
    Perft(u32),
    Help,
    Draw,
    Eval,
    /// With the move to explain, or with nothing for the best one.
    Explain(String),
    Bench,
    GenerateFens(Vec<String>),
    #[cfg(feature = "spsa")]
    Spsa(Pace),
}

#[derive(Debug, PartialEq)]
pub struct Go {
    pub limits: Limits,
    /// The words after `searchmoves`, which only the position can turn into moves.
    pub search_moves: Vec<String>,
    /// The limits that came without a number.
    pub flaws: Vec<String>,
}

/// The text after the first word, or `None` if there is no word.
fn split_word(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    (!text.is_empty()).then(|| text.split_once(char::is_whitespace).unwrap_or((text, "")))
}

/// The first command in a line. Unknown words before it are skipped, as UCI asks.
pub fn parse(mut line: &str) -> Option<Command> {
    loop {
        let (word, rest) = split_word(line)?;
        let words = || rest.split_whitespace().map(str::to_owned).collect();
        return Some(match word.to_ascii_lowercase().as_str() {
            "setoption" => parse_option(rest),
            "position" => Command::Position(words()),
            "go" => parse_go(rest),
            "perft" => parse_go(line),
            "help" if rest.trim().is_empty() => Command::Help,
            "d" => Command::Draw,
            "eval" => Command::Eval,
            "explain" => Command::Explain(rest.trim().to_owned()),
            "bench" => Command::Bench,
            "genfens" => Command::GenerateFens(words()),
            "debug" | "register" => Command::Nothing,
            #[cfg(feature = "spsa")]
            "spsa" => Command::Spsa(match rest.trim() {
                "fast" => Pace::Fast,
                "slow" => Pace::Slow,
                _ => Pace::Never,
            }),
            word => match parse_plain(word) {
                Some(command) => command,
                None => {
                    line = rest;
                    continue;
                }
            },
        });
    }
}

/// Like `parse`, but an option's value keeps the host's own bytes, which may name a file.
pub fn parse_raw(line: &OsStr) -> Option<Command> {
    let text = line.to_string_lossy();
    let mut command = parse(&text)?;
    if let Command::SetOption { value, .. } = &mut command
        && line.to_str().is_none()
        && let Some(raw) = line.strip_prefix(&text[..text.trim_end().len() - value.len()])
    {
        *value = raw.to_owned();
    }
    Some(command)
}

fn parse_plain(word: &str) -> Option<Command> {
    if !(3..=10).contains(&word.len()) || !word.bytes().all(|letter| letter.is_ascii_lowercase()) {
        return None;
    }
    // The parser would also take a word that only begins with a command.
    let message =
        Some(vampirc_uci::parse_one(word)).filter(|message| message.to_string() == word)?;
    match message {
        UciMessage::Uci => Some(Command::Uci),
        UciMessage::IsReady => Some(Command::IsReady),
        UciMessage::UciNewGame => Some(Command::NewGame),
        UciMessage::Stop => Some(Command::Stop),
        UciMessage::PonderHit => Some(Command::PonderHit),
        UciMessage::Quit => Some(Command::Quit),
        _ => None,
    }
}

/// The value is the rest of the line as it stands, since a path may hold any spacing.
fn parse_option(mut text: &str) -> Command {
    let mut name = Vec::new();
    while let Some((word, rest)) = split_word(text) {
        text = rest;
        if word.eq_ignore_ascii_case("value") {
            break;
        }
        name.push(word);
    }
    let start =
        name.iter().position(|word| word.eq_ignore_ascii_case("name")).map_or(0, |at| at + 1);
    Command::SetOption { name: name[start..].join(" "), value: text.trim().into() }
}

/// Thirty years. Longer times are cut to this, so that no sum of them overflows.
const MOST_MILLISECONDS: i64 = 1 << 40;

fn parse_go(text: &str) -> Command {
    let mut go = Go { limits: Limits::none(), search_moves: Vec::new(), flaws: Vec::new() };
    let mut words = text.split_whitespace().peekable();
    let mut in_moves = false;
    while let Some(word) = words.next() {
        let (limits, keyword) = (&mut go.limits, word.to_ascii_lowercase());
        let mut number = || {
            let number = words.next_if(|word| whole_number(word).is_some()).and_then(whole_number);
            if number.is_none() {
                go.flaws.push(keyword.clone());
            }
            number.map(|number| number.max(0))
        };
        let time = |millis: i64| Duration::from_millis(millis.min(MOST_MILLISECONDS) as u64);
        let small = |number: i64| number.min(10_000) as i32;
        match keyword.as_str() {
            "perft" => return Command::Perft(number().map_or(1, small) as u32),
            "wtime" => limits.clocks.white.left = number().map(time),
            "btime" => limits.clocks.black.left = number().map(time),
            "winc" => limits.clocks.white.increment = number().map(time).unwrap_or_default(),
            "binc" => limits.clocks.black.increment = number().map(time).unwrap_or_default(),
            "movetime" => limits.move_time = number().map(time),
            "movestogo" => {
                limits.moves_to_go = number().filter(|&n| n > 0).map(|n| small(n) as u32)
            }
            "depth" => limits.depth = number().map(small),
            "nodes" => limits.nodes = number().map(|nodes| nodes as u64),
            "mate" => limits.mate = number().map(|moves| small(moves).max(1)),
            "infinite" => limits.infinite = true,
            "ponder" => limits.ponder = true,
            "searchmoves" => in_moves = true,
            _ if in_moves => go.search_moves.push(word.to_owned()),
            _ => {}
        }
    }
    go.limits.infinite |= go.limits.has_no_bound() && !go.limits.ponder;
    Command::Go(go)
}

/// The game that the words after `position` describe, or why there is none.
pub fn read_position(words: &[String], chess960: bool) -> Result<Game, String> {
    // After a FEN, a word such as `e3` is its en passant square.
    let has_fen = words.iter().any(|word| word.contains('/'));
    let is_move = |word: &String| {
        let uci = word.to_ascii_lowercase().parse::<shakmaty::uci::UciMove>();
        uci.is_ok_and(|mv| mv.is_normal()) || (!has_fen && read_san(word).is_some())
    };
    let (start, moves) = match words.iter().position(|word| word.eq_ignore_ascii_case("moves")) {
        Some(at) => (&words[..at], &words[at + 1..]),
        // People forget the word `moves`.
        None => words.split_at(words.iter().position(is_move).unwrap_or(words.len())),
    };
    let find = |keyword: &str| start.iter().position(|word| word.eq_ignore_ascii_case(keyword));
    let fen_at =
        find("fen").map(|at| at + 1).or_else(|| start.iter().position(|word| word.contains('/')));
    let mut game = match fen_at {
        _ if find("startpos").is_some() => Game::default(),
        Some(at) => {
            let fen = start[at..].join(" ").replace(['"', '\''], "");
            let read = if chess960 { Game::from_fen } else { Game::from_standard_fen };
            read(&fen).map_err(|error| error.to_string())?
        }
        None => return Err("position needs 'startpos' or 'fen'".to_owned()),
    };
    for word in moves.iter().map(|word| without_number(word)).filter(|word| !word.is_empty()) {
        let mv = match game.position().parse_uci(word) {
            Err(MoveError::Unreadable(_)) => game.position().parse_move(word),
            uci => uci,
        };
        game.play(mv.map_err(|error| format!("{error} in {}", game.fen()))?);
    }
    Ok(game)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn go(line: &str) -> Go {
        match parse(line) {
            Some(Command::Go(go)) => go,
            other => panic!("{line} gave {other:?}"),
        }
    }

    fn fen(line: &str) -> Result<String, String> {
        let Some(Command::Position(words)) = parse(line) else { panic!("{line}") };
        read_position(&words, false).map(|game| game.fen())
    }

    #[test]
    fn every_limit_of_a_go_survives_in_any_company() {
        let Go { limits, search_moves, .. } = go(
            " go ponder searchmoves e2e4 d2d4 wtime -5 btime 9 winc 1 movestogo 300 depth 999 movetime 7 ",
        );
        assert!(limits.ponder && !limits.infinite);
        assert_eq!(limits.clocks.white.left, Some(Duration::ZERO));
        assert_eq!(limits.clocks.black.left, Some(Duration::from_millis(9)));
        assert_eq!((limits.moves_to_go, limits.depth), (Some(300), Some(999)));
        assert_eq!(limits.move_time, Some(Duration::from_millis(7)));
        assert_eq!(search_moves, ["e2e4", "d2d4"]);
    }

    #[test]
    fn a_limit_without_a_number_is_named_and_the_rest_is_kept() {
        let go = go("go depth nodes 99999999999999999999999 hurry movetime 12.7");
        assert_eq!(go.flaws, ["depth"]);
        assert_eq!(go.limits.nodes, Some(i64::MAX as u64));
        assert_eq!(go.limits.move_time, Some(Duration::from_millis(12)));
    }

    #[test]
    fn a_go_without_limits_is_infinite() {
        assert!(go("go").limits.infinite);
    }

    #[test]
    fn unknown_words_before_a_command_are_skipped() {
        assert_eq!(parse("joho ÿ\tisready now"), Some(Command::IsReady));
        assert_eq!(parse("ucinewgame"), Some(Command::NewGame));
        assert_eq!(parse("xboard quitter stopped uciok"), None);
    }

    #[test]
    fn option_values_keep_their_spacing() {
        let option = |name: &str, value: &str| {
            Some(Command::SetOption { name: name.into(), value: value.into() })
        };
        assert_eq!(
            parse("setoption name Book  File value C:\\a  b value c "),
            option("Book File", "C:\\a  b value c")
        );
        assert_eq!(parse("setoption name Clear Hash"), option("Clear Hash", ""));
        assert_eq!(parse("setoption"), option("", ""));
    }

    #[test]
    fn harmless_flaws_in_a_position_are_repaired() {
        let after_e4 = Ok("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1".to_owned());
        assert_eq!(fen("position startpos moves  E2E4"), after_e4);
        assert_eq!(fen("position startpos e2e4"), after_e4);
        assert_eq!(
            fen("position fen 4k3/8/8/8/8/8/8/4K3 b - 7 9;"),
            Ok("4k3/8/8/8/8/8/8/4K3 b - - 7 9".to_owned())
        );
        assert_eq!(
            fen("position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w HAha - moves e2e4"),
            after_e4
        );
        assert_eq!(
            fen("position fen 4k3/8/8/8/8/8/8/4KR2 w KQkq e6 x"),
            Ok("4k3/8/8/8/8/8/8/4KR2 w - - 0 1".to_owned())
        );
    }

    #[test]
    fn a_bad_position_names_its_cause() {
        for (line, cause) in [
            ("position", "startpos"),
            ("position startpos moves e2e4 e2e4", "illegal move e2e4"),
            ("position startpos Nf6", "illegal move Nf6"),
            ("position startpos moves 0000", "illegal move 0000"),
            ("position startpos moves e2e4 junk", "'junk' is not a move"),
            ("position fen 8/8/8/8/8/8/8/K7 w - -", "a king is missing"),
            ("position fen k7/8/8/8/8/8/8/K6P w - -", "first or last rank"),
            ("position fen k7/8/8/8/8/8/8/RK6 w - -", "not to move is in check"),
            ("position fen k7/pp6/8/8/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/K7 w - -", "more than 24 men"),
            ("position fen k7/8/8/8/8/8/8/K6R[Nn] w - -", "crazyhouse"),
            ("position fen k7/8/8/8/8/8/8/K6R/p w - -", "crazyhouse"),
            ("position fen k7/8/8/8/8/8/8/K6R w - - 2+3 0 1", "three-check"),
            ("position fen k7/8/8/8/8/8/8/K6R w - - 0 1 +1+0", "three-check"),
            ("position fen 8/8 w", "cannot read the FEN"),
        ] {
            assert!(fen(line).unwrap_err().contains(cause), "{line}");
        }
    }
}
