use shakmaty::Square;

use super::comparison::Comparison;
use super::statement::Statement;
use super::suite::{Mark, Problem};
use crate::board::Game;
use crate::board::tests::{game, play, random_positions};
use crate::eval::{Evaluator, Weights};
use crate::formats::epd::Epd;
use crate::search::{Bound, Line, Score};

fn problem(line: &str) -> Result<Problem, String> {
    Problem::new(&Epd::parse(line)?)
}

pub fn compare(
    start: &Game,
    better: (&str, Score),
    worse: (&str, Score),
    weights: &str,
) -> Comparison {
    let line = |(words, score): (&str, Score)| {
        let mut moves = Vec::new();
        for word in words.split(' ') {
            moves.push(start.after(&moves).position().parse_move(word).unwrap());
        }
        Line { depth: 1, selective_depth: 1, score, bound: Bound::Exact, moves }
    };
    let file =
        format!("plumbline-weights 1\nmaterial 100,100 300,300 300,300 500,500 900,900\n{weights}");
    Comparison::new(start, &line(better), &line(worse), &Weights::read(file.as_bytes()).unwrap())
}

#[test]
fn the_terms_of_a_statement_add_up_exactly() {
    let mut evaluator = Evaluator::new(Weights::built_in());
    for game in random_positions(1, 6).iter().step_by(7) {
        let (position, statement) =
            (game.position(), Statement::of(game.position(), &Weights::built_in()));
        assert_eq!(statement.cp, evaluator.evaluate(position) * position.turn().fold_wb(1, -1));
        assert_eq!(statement.terms.iter().map(|term| term.cp).sum::<i32>(), statement.cp);
    }
}

#[test]
fn reasons_name_the_mate_the_draw_or_the_material() {
    let cp = Score::estimate;
    for (start, better, worse, text) in [
        (
            play(Game::default(), "f3 e5"),
            ("e4", cp(0)),
            ("g4 Qh4", Score::mated_in(2)),
            "This allows mate in 1: 2... Qh4#.",
        ),
        (
            game("7k/8/6K1/8/8/8/8/5Q2 w - -"),
            ("Qf8", Score::mate_in(1)),
            ("Qf7", cp(0)),
            "This allows stalemate, and misses mate in 1: 1. Qf8#.",
        ),
        (
            game("7k/8/8/8/8/8/8/K5Q1 w - -"),
            ("Kb2", cp(900)),
            ("Qg6", cp(0)),
            "This allows stalemate, where 1. Kb2 keeps the advantage.",
        ),
        (
            play(Game::default(), "e4 e5 Nf3 Nc6"),
            ("Bb5", cp(0)),
            ("Nxe5 Nxe5", cp(-200)),
            "This loses a knight for a pawn after 3... Nxe5.",
        ),
        (
            play(Game::default(), "e4 e5 Nf3 Qh4"),
            ("Nxh4", cp(900)),
            ("d3 Qd8", cp(0)),
            "This misses 3. Nxh4, which wins the queen.",
        ),
    ] {
        assert_eq!(compare(&start, better, worse, "").reason().text, text);
    }
}

#[test]
fn a_positional_reason_comes_from_the_ledger_with_its_square() {
    let start = game("4k3/pp3ppp/3p4/8/4P3/2N5/PP3PPP/4K3 w - -");
    let comparison =
        compare(&start, ("Kd2 Kd7", Score::estimate(240)), ("e5 dxe5", Score::estimate(140)), "");
    assert!(comparison.reason().squares.contains(Square::E5));
    let comparison = compare(
        &start,
        ("Nd5", Score::estimate(340)),
        ("Nb1", Score::estimate(300)),
        "outpost.knight 0,0 40,40",
    );
    assert_eq!(comparison.comment(), "After this, White has no outpost (0.40). 1. Nd5 was better.");
}

#[test]
fn no_reason_is_invented_where_the_ledger_shows_none() {
    let comparison =
        compare(&Game::default(), ("e4", Score::estimate(80)), ("a3", Score::DRAW), "");
    assert_eq!(
        comparison.reason().text,
        "The search rates 1. e4 0.80 higher, for reasons that the ledger does not show."
    );
}

#[test]
fn suites_are_read_as_people_type_them() {
    let fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
    let mark = |operations: &str, word: &str, score: Score| {
        let problem = problem(&format!("{fen}{operations}")).unwrap();
        problem.mark(problem.game.position().parse_move(word).unwrap(), score)
    };
    let solved = |operations: &str, word: &str, score: Score| mark(operations, word, score).solved;
    assert_eq!(solved("  ; bm Ra8 + ; id BK.01", "Ra8", Score::DRAW), Some(true));
    assert_eq!(solved(" 0 1 bm Ra2 Ra3; id \"a; bm Ra8\";", "Ra8", Score::DRAW), Some(false));
    assert_eq!(solved(" am Ra2;", "Ra2", Score::DRAW), Some(false));
    assert_eq!(solved(" bm #2;", "Ra8", Score::mate_in(1)), Some(true));
    assert_eq!(solved(" dm 1;", "Ra8", Score::mate_in(3)), Some(false));
    assert_eq!(solved(" bm #-1;", "Ra8", Score::mate_in(1)), Some(false));
    assert_eq!(mark(" c0 \"a comment\";", "Ra8", Score::DRAW), Mark::default());
    for points in [" c0 \"Ra8#=10, Ra7=3\";", " c8 \"10 3\"; c9 \"a1a8 a1a7\";"] {
        let Mark { points, max_points, .. } = mark(points, "Ra7", Score::DRAW);
        assert_eq!((points, max_points), (Some(3), Some(10)));
    }
    assert!(problem(&format!("{fen} bm Qa8;")).is_err());
    assert!(problem(&format!("{fen} 0 1 moves a1a2")).is_err());
    assert!(problem("4k3/8/8/8/8/8/4P3/4K3 b").is_ok());
}
