//! The entry point for fuzzing the parsers. It exists only in fuzzing and test builds.

use std::io::Cursor;
use std::sync::{LazyLock, Mutex};

use crate::analysis::suite::Problem;
use crate::board::Game;
use crate::engine::book::Book;
use crate::eval::{Evaluator, Ledger, Weights};
use crate::formats::epd::Epd;
use crate::formats::pgn::RawGames;
use crate::text::Lines;
use crate::train::dataset::Dataset;
use crate::train::record;
use crate::uci::command::{self, Command};

/// Feeds bytes to one parser, chosen by the first of them, and uses whatever it accepts.
pub fn parse(input: &[u8]) {
    let Some((kind, bytes)) = input.split_first() else { return };
    let lines = || Lines::new(bytes).flatten().filter_map(|line| line.text.ok());
    match kind {
        b'c' => lines().for_each(|line| {
            if let Some(Command::Position(words)) = command::parse(&line) {
                [false, true]
                    .iter()
                    .flat_map(|&chess960| command::read_position(&words, chess960))
                    .for_each(exercise);
            }
        }),
        b'e' => lines()
            .flat_map(|line| Problem::new(&Epd::parse(&line)?))
            .for_each(|problem| exercise(problem.game)),
        b'w' => drop(Weights::read(bytes)),
        b't' => read_samples(bytes),
        // A fuzzer cannot guess a checksum, so this wraps the bytes as one sound record.
        b'r' => read_samples(
            &[record::header(), record::frame(&bytes[..bytes.len().min(60_000)])].concat(),
        ),
        b'b' => {
            drop(Book::new(Cursor::new(bytes)).and_then(|mut book| {
                book.choose(&Game::default(), &mut fastrand::Rng::with_seed(0))
            }))
        }
        b'p' => {
            for pgn_game in
                RawGames::new(Lines::new(bytes)).flatten().filter_map(|raw| raw.read().ok()?)
            {
                pgn_game.games().pop().into_iter().for_each(exercise);
                assert!(pgn_game.to_string().contains(&pgn_game.result));
            }
        }
        _ => {}
    }
}

fn read_samples(bytes: &[u8]) {
    let mut data = Dataset::default();
    let _ = data.read(bytes, &mut |_| {});
    data.training.iter().for_each(|sample| assert!(sample.position().occupied().more_than_one()));
}

/// Any position that is accepted must be safe to play from, and agree with shakmaty.
fn exercise(game: Game) {
    static EVALUATOR: LazyLock<Mutex<Evaluator>> =
        LazyLock::new(|| Evaluator::new(Weights::built_in()).unwrap().into());
    let position = game.position();
    let score = EVALUATOR.lock().unwrap().evaluate(position) * position.turn().fold_wb(1, -1);
    assert_eq!(Ledger::of(position, &Weights::built_in()).total(), score, "{}", game.fen());
    assert_eq!(
        position.perft(2, &|| false),
        shakmaty::perft(&position.to_chess(), 2),
        "{}",
        game.fen()
    );
    assert!(Game::from_fen(&game.fen()).is_ok());
}

#[test]
fn the_seeds_and_the_findings_of_the_fuzzer_are_handled() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz-inputs");
    let inputs: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|file| std::fs::read(file.unwrap().path()).unwrap())
        .collect();
    assert!(inputs.len() >= 7);
    inputs.iter().for_each(|input| parse(input));
}
