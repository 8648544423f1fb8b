use serde_json::json;

use super::overview::overview;
use super::{Game, Ledger};
use crate::analysis::tests::BASELINE;
use crate::board::tests::{game, random_positions};
use crate::engine::{Engine, Error, Limits};
use crate::eval::{Evaluator, Weights};

#[test]
fn the_terms_of_a_ledger_and_the_headings_of_its_overview_add_up_exactly() {
    let mut evaluator = Evaluator::new(Weights::built_in()).unwrap();
    for game in random_positions(1, 6).iter().step_by(7) {
        let (position, ledger) = (game.position(), Ledger::of(game.position(), &BASELINE));
        assert_eq!(ledger.cp, evaluator.evaluate(position) * position.turn().fold_wb(1, -1));
        assert_eq!(ledger.terms.iter().map(|term| term.cp).sum::<i32>(), ledger.cp);
        let sections = overview(position, &ledger);
        assert_eq!(sections.iter().map(|section| section.cp).sum::<i32>(), ledger.cp);
        assert!(sections.iter().map(|section| 1 + section.details.len()).sum::<usize>() <= 24);
    }
}

#[test]
fn the_starting_position_shows_next_to_nothing() {
    let ledger = Ledger::of(Game::default().0.position(), &BASELINE);
    let large = ledger.terms.iter().filter(|term| term.cp.abs() > 2);
    assert_eq!(large.map(|term| &term.name).collect::<Vec<_>>(), ["right to move"]);
}

fn shown(fen: &str) -> String {
    let game = game(fen);
    let sections = overview(game.position(), &Ledger::of(game.position(), &BASELINE));
    sections
        .iter()
        .flat_map(|section| &section.details)
        .map(|it| format!("{}\n", it.text))
        .collect()
}

#[test]
fn a_king_that_nothing_attacks_is_neither_under_pressure_nor_poorly_sheltered() {
    for fen in [
        "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -",
        "7K/8/k1P5/7p/8/8/8/8 w - -",
        "8/5k2/5p2/8/r7/8/1P6/4R1K1 w - -",
    ] {
        assert!(
            !["pressure", "shelter", "safe"].iter().any(|word| shown(fen).contains(word)),
            "{}",
            shown(fen)
        );
    }
}

#[test]
fn the_overview_names_weak_pawns_and_squares_and_is_never_circular() {
    let text = shown("r1bqkb1r/5ppp/p1np1n2/1p2p1B1/4P3/N1N5/PPP2PPP/R2QKB1R w KQkq - 0 9");
    assert!(text.contains("Black's weak pawns: d6 backward\nBlack's weak squares: d5\n"), "{text}");
    for game in random_positions(3, 3).iter().step_by(5) {
        assert!(!shown(&game.fen()).contains("placed"), "{}", shown(&game.fen()));
    }
}

#[test]
fn a_program_gets_the_better_move_and_both_scores_as_the_json_has_them() {
    let (game, mut engine) =
        (Game::from_fen("2r3k1/5ppp/8/3N4/8/8/PP6/1K6 w - - 1 1").unwrap(), Engine::new().unwrap());
    let examination = engine.examine(&game, game.parse_move("a3").ok(), &Limits::depth(8)).unwrap();
    let comparison = examination.asked.as_ref().unwrap().comparison().unwrap();
    let (better, worse) = (&comparison.better.line, &comparison.worse.line);
    assert_eq!(better.moves[0], game.parse_move("Ne7").unwrap());
    assert!(better.score.centipawns() > worse.score.centipawns() && better.wdl[0] > worse.wdl[0]);
    assert_eq!(
        json!(examination)["move"]["better"]["score"]["cp"],
        json!(better.score.centipawns())
    );
}

#[test]
fn an_illegal_move_or_an_unreadable_game_is_an_error_that_names_it() {
    let (mut game, mut engine) = (Game::default(), Engine::new().unwrap());
    let mv = game.parse_move("e4").unwrap();
    game.play(mv).unwrap();
    assert!(matches!(game.play(mv), Err(Error::Position(cause)) if cause.contains("illegal")));
    assert!(engine.examine(&game, Some(mv), &Limits::depth(1)).is_err());
    let unread = engine.review("1. e4 *\n\n1. e5 *", &Limits::depth(1), |_, _| panic!("searched"));
    assert!(matches!(unread, Err(Error::Pgn(cause)) if cause.starts_with("game 2 at line 3")));
}

#[test]
fn every_line_gets_a_reason() {
    let mut engine = Engine::new().unwrap();
    for game in
        random_positions(4, 2).into_iter().step_by(23).filter(|game| game.ending().is_none())
    {
        let limits = Limits::nodes(2000).lines(3);
        let mut analysis = engine.find_lines(&Game(game), &limits, |_| {});
        engine.add_reasons(&mut analysis, &limits).unwrap();
        let has_one =
            |line: &super::Line| line.reason.as_ref().is_some_and(|it| it.starts_with("It "));
        assert!(analysis.lines.iter().all(has_one), "{analysis:?}");
    }
}
