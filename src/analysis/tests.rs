use std::sync::{Arc, LazyLock};

use super::baseline::Baseline;
use super::comparison::{Branch, Comparison};
use super::finding::Finding;
use super::sample::{Estimate, Samples};
use super::words::sentences;
use crate::board::Game;
use crate::board::tests::{game, play, random_positions};
use crate::engine::{Engine, Limits};
use crate::eval::{Theme, Weights};
use crate::search::{Bound, Line, Score};

pub static BASELINE: LazyLock<Baseline> = LazyLock::new(|| Baseline::new(Weights::built_in()));
const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

fn line(start: &Game, (words, score): (&str, Score)) -> Line {
    let mut moves = Vec::new();
    for word in words.split(' ') {
        moves.push(start.after(&moves).position().parse_move(word).unwrap());
    }
    Line { depth: 1, selective_depth: 1, score, bound: Bound::Exact, moves }
}

pub fn compare(start: &Game, better: (&str, Score), worse: (&str, Score)) -> Comparison {
    Comparison::new(start, &line(start, better), &line(start, worse), &BASELINE)
}

/// Given continuations, in place of searched ones.
pub fn sample(start: &Game, lines: &[&str], baseline: &Baseline) -> Vec<Branch> {
    let whole = |words: &&str| {
        Branch::whole(start, &line(start, (words, Score::DRAW)).moves, Score::DRAW, baseline)
    };
    lines.iter().map(whole).collect()
}

impl Comparison {
    /// Its two lines, as the only continuations.
    pub fn as_samples(&self) -> Samples {
        Samples::given(vec![self.better.clone()], vec![self.worse.clone()])
    }

    pub fn flaws(&self) -> Vec<Finding> {
        self.forced_flaws().unwrap_or_else(|| self.measured_flaws(&self.as_samples()).0)
    }
}

/// With no weights but those of material and some more rows.
pub fn frozen(rows: &str) -> Baseline {
    let file =
        format!("plumbline-weights 1\nmaterial 100,100 300,300 300,300 500,500 900,900\n{rows}");
    Baseline::new(Arc::new(Weights::read(file.as_bytes()).unwrap()))
}

#[test]
fn an_estimate_has_the_mean_and_its_standard_error() {
    let (one, other) = (Estimate::of([10.0, 20.0, 30.0, 40.0]), Estimate::of([5.0]));
    assert_eq!((one.mean, other.error), (25.0, 0.0));
    assert!((one.error - (500.0_f64 / 12.0).sqrt()).abs() < 1e-9);
    assert!(one.minus(other).reaches(20.0) && !one.minus(other).reaches(21.0));
    assert!(!one.minus(Estimate::of([15.0])).reaches(1.0));
}

#[test]
fn material_is_told_where_most_continuations_lose_it_and_not_where_few_do() {
    let (start, baseline) = (game("r3k3/p4ppp/8/4p3/8/2B5/P4PPP/R3K3 b - - 1 1"), frozen(""));
    let (loses, holds) = ("h6 Bxe5 f6 Bc3", "h6 h3 f6 a3");
    let told = |worse: &[&str]| {
        let comparison =
            compare(&start, ("f6 h3 h6 a3", Score::DRAW), (holds, Score::estimate(-70)));
        let (better, worse) =
            (sample(&start, &["f6 h3 h6 a3"], &baseline), sample(&start, worse, &baseline));
        sentences("This", &comparison.measured_flaws(&Samples::given(better, worse)).0)
    };
    assert_eq!(told(&[loses, loses, loses, holds]), "This loses a pawn to 2. Bxe5.");
    assert!(!told(&[loses, holds, holds, holds]).contains("pawn"));
}

#[test]
fn a_reason_does_not_change_with_the_effort_or_with_earlier_searches() {
    let start = play(Game::default(), "e4 e5 Nf3 Nc6 Bc4");
    let engine = &mut Engine::new().unwrap();
    let reasons = [(50_000, "f6 d4 d6"), (900_000, "f6 O-O Bc5")].map(|(nodes, worse)| {
        let mut examiner = super::examiner::Examiner::new(engine, Limits::nodes(nodes)).unwrap();
        examiner.search(&start, &Limits::nodes(nodes / 100));
        let mut comparison =
            compare(&start, ("Nf6 d3", Score::DRAW), (worse, Score::estimate(-90)));
        let findings = examiner.flaws(&mut comparison).findings;
        (sentences("This", &findings), findings[0].size)
    });
    assert_eq!(reasons[0], reasons[1]);
    assert!(reasons[0].1.is_some_and(|size| size.mean > 2.0 * size.error), "{reasons:?}");
}

#[test]
fn a_plan_is_what_most_continuations_agree_on() {
    let start = game("r1bq1rk1/ppp1npbp/3p1np1/3Pp3/2P1P3/2N2N2/PP2BPPP/R1BQ1RK1 w - - 1 9");
    let told = |lines: &[&str]| {
        let baseline = frozen(
            "bishop-mobility 0,0 0,0 0,0 0,0 0,0 0,0 40,40 40,40 40,40 40,40 40,40 40,40 40,40 40,40",
        );
        super::plans::sentences(&super::plans::plans(
            &sample(&start, lines, &baseline).into(),
            &baseline,
        ))
    };
    let agreed = told(&["b4 Nh5 Re1 f5 c5 Kh8", "b4 Nd7 a4 f5 Ra2 a6", "b4 Ne8 c5 f5 a4 Kh8"]);
    assert_eq!(
        agreed,
        "White should play for the pawn break c5. Black should play for the pawn break f5."
    );
    assert_eq!(told(&["b4 Nh5 Re1 f5", "b4 a6 a3 Kh8", "b4 Kh8 c5 h6"]), "");
}

#[test]
fn no_side_is_told_to_avoid_a_trade_that_its_best_move_offers() {
    let start = game("r2q2k1/5ppp/8/8/8/8/PPP5/R2Q2K1 b - - 1 20");
    let exposure = String::from_iter((0..21).map(|lines| format!(" {0},{0}", -20 * lines)));
    let baseline = frozen(&format!("king-open-lines.with-queen{exposure}"));
    let told = |line: &str| {
        let sample = sample(&start, &[line], &baseline).into();
        super::plans::sentences(&super::plans::plans(&sample, &baseline))
    };
    let (kept, offered) = (told("Qc7 Qe2 Rb8 a3"), told("Qd7 Qe2 Rb8 a3"));
    assert!(!offered.contains("trade of queens"), "{offered}");
    assert!(kept.contains("trade of queens"), "{kept}");
}

#[test]
fn a_pawn_that_the_reply_takes_is_told_before_no_plain_fault() {
    let start = game("r3k3/p4ppp/8/4p3/8/2B5/P4PPP/R3K3 b - - 1 1");
    let comparison =
        compare(&start, ("f6 h3 h6 a3", Score::DRAW), ("h6 Bxe5 f6 Bc3", Score::estimate(-20)));
    let [better, worse] =
        ["f6 h3 h6 a3", "h6 h3 f6 a3"].map(|it| sample(&start, &[it], &frozen("")));
    let findings = comparison.measured_flaws(&Samples::given(better, worse)).0;
    assert_eq!(sentences("It", &findings), "It loses a pawn to 2. Bxe5.");
}

#[test]
fn no_flaw_counts_for_its_owner_and_no_asset_against() {
    use Theme::*;
    let mut judged = 0;
    for game in random_positions(2, 10) {
        for entry in BASELINE.ledger(game.position()).entries {
            let sign = match entry.theme {
                Pin | IsolatedPawn | DoubledPawn | BackwardPawn => -1.0,
                BishopPair | Outpost | Castling | PawnChain | Candidate => 1.0,
                _ => continue,
            };
            assert!(sign * entry.worth() > -1e-6, "{entry:?} in {}", game.fen());
            judged += 1;
        }
    }
    assert!(judged > 1000);
}

#[test]
fn reasons_name_the_mate_or_the_draw() {
    let (cp, mate, mated) = (Score::estimate, Score::mate_in, Score::mated_in);
    let ladder = "7k/8/8/8/8/8/R7/1R4K1 w - - 1 1";
    for (fen, better, worse, text) in [
        (
            "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2",
            ("e4", cp(0)),
            ("g4 Qh4", mated(2)),
            "This allows mate in 1: 2... Qh4#.",
        ),
        (
            "3r2k1/5ppp/8/8/8/8/5PPP/2R3K1 w - - 1 1",
            ("h3", cp(0)),
            ("Rc2 Rd1", mated(2)),
            "This allows mate in 1: 1... Rd1#, a back-rank mate.",
        ),
        (
            "7k/8/6K1/8/8/8/8/5Q2 w - -",
            ("Qf8", mate(1)),
            ("Qf7", cp(0)),
            "This allows stalemate. It also misses mate in 1: 1. Qf8#.",
        ),
        (
            ladder,
            ("Rb7 Kg8", mate(11)),
            ("Kg2", cp(900)),
            "This misses mate in 6, starting with 1. Rb7.",
        ),
        (
            "7k/1R6/8/8/8/8/R7/6K1 w - - 1 1",
            ("Ra8", mate(1)),
            ("Kg2 Kg8 Ra8", mate(3)),
            "This misses mate in 1: 1. Ra8#.",
        ),
        (
            "6k1/R7/1R6/8/8/7p/8/K7 b - - 1 1",
            ("Kf8", mated(6)),
            ("Kh8 Rb8", mated(2)),
            "This allows mate in 1: 2. Rb8#. Instead, 1... Kf8 holds out for 3 moves.",
        ),
        ("7k/8/8/8/8/8/8/K5Q1 w - -", ("Kb2", cp(900)), ("Qg6", cp(0)), "This allows stalemate."),
        (
            "6k1/6p1/8/7Q/8/q7/r7/6K1 w - - 1 1",
            ("Qe8+ Kh7 Qh5+ Kg8", cp(0)),
            ("Kh1", cp(-900)),
            "This misses 1. Qe8+, which reaches a perpetual check.",
        ),
        (
            "8/8/4k3/8/8/4K3/4P3/8 w - -",
            ("Ke4 Kd6", cp(500)),
            ("Kd3 Kd5", cp(0)),
            "This gives up the key squares, and the ending is a draw.",
        ),
        (
            "6k1/8/6p1/7P/6P1/5K2/2B5/8 w - -",
            ("hxg6 Kg7", cp(600)),
            ("g5 gxh5", cp(500)),
            "This loses a pawn to 1... gxh5. Instead, 1. hxg6 wins a pawn.",
        ),
        (
            "7k/8/8/6pP/5P2/5K2/2B5/8 w - -",
            ("fxg5 Kg7", cp(600)),
            ("Ke3 gxf4+ Kxf4", cp(0)),
            "This allows a known draw (wrong bishop) after 1... gxf4+.",
        ),
        (
            "7k/8/8/8/8/8/R7/K7 w - - 99 80",
            ("Ra7", cp(500)),
            ("Rb2", cp(0)),
            "This allows a draw by the fifty-move rule.",
        ),
        (
            "8/8/8/3k4/8/2R5/8/K7 w - - 1 80",
            ("Kb2", cp(500)),
            ("Rc4 Kxc4", cp(0)),
            "This allows a draw for lack of mating material after 80... Kxc4.",
        ),
        (
            ladder,
            ("Rb7", Score::tablebase_win_in(1)),
            ("Kg2", cp(0)),
            "This misses 1. Rb7, which leads to a won ending, by the tablebases.",
        ),
        (
            ladder,
            ("Rb7", cp(0)),
            ("Kg2 Kg7", -Score::tablebase_win_in(1)),
            "This leads to a lost ending, by the tablebases.",
        ),
    ] {
        assert_eq!(sentences("This", &compare(&game(fen), better, worse).flaws()), text);
    }
}

#[test]
fn material_is_counted_from_before_the_exchange_and_against_the_better_line() {
    let italian = "r2qk2r/1pp1bpp1/p1npB2p/4p2n/P3P3/5N1P/1PPPQPP1/RNB2RK1 b kq -";
    let two_prizes = "5rk1/4ppbp/p1P1n1p1/1p3BP1/7P/q2rBN2/3N1P2/1R1QK2R b K -";
    let forked = "r3k3/8/8/3p4/2N1B3/8/1P6/1K6 w - - 1 1";
    let of = |moves: &str| play(Game::default(), moves);
    for (start, better, worse, text) in [
        (
            of("e4 e5 Nf3 Nc6"),
            "Bb5",
            "Nxe5 Nxe5",
            "This leaves the knight on e5 hanging to 3... Nxe5.",
        ),
        (of("e4 e5 Nf3 Qh4"), "Nxh4", "d3 Qd8", "This misses 3. Nxh4, which wins the queen."),
        (
            of("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6"),
            "dxc6",
            "h6 Ba4",
            "This misses 4... dxc6, which takes back the bishop.",
        ),
        (game(italian), "fxe6", "Nf4 Bxf7+ Kxf7", "This loses a pawn to 2. Bxf7+."),
        (game(two_prizes), "gxf5", "Rxe3+ fxe3 gxf5", "This loses the exchange to 2. fxe3 gxf5."),
        (
            game(forked),
            "Bxd5 Rb8",
            "Kc2 dxe4",
            "This leaves the bishop on e4 hanging to 1... dxe4. Instead, 1. Bxd5 wins a pawn.",
        ),
        (
            game("4k3/8/4p3/3p4/2N1B3/8/1P6/1K6 w - - 1 1"),
            "Bxd5 exd5",
            "Kc2 dxe4",
            "This leaves the bishop on e4 hanging to 1... dxe4. Instead, 1. Bxd5 gives up only a bishop for a pawn.",
        ),
        (
            game("7k/8/8/8/8/p7/7P/2K5 w - - 1 1"),
            "Kb1",
            "Kd1 a2 Kc2 a1=Q",
            "This allows 1... a2 2. Kc2 a1=Q, which leads to a new queen.",
        ),
    ] {
        let comparison =
            compare(&start, (better, Score::estimate(20)), (worse, Score::estimate(-200)));
        assert_eq!(sentences("This", &comparison.flaws()), text);
    }
}

#[test]
fn a_slow_loss_is_only_told_with_the_moves_that_show_it() {
    let (better, worse) = ("Nb3", "g3 h6 Kg2 h5 Kf3 g6 Kf4 Kg7 Ke3 Rxa1");
    let start = game("6k1/5ppp/8/8/8/7P/r4PPK/N7 w - - 1 1");
    let comparison =
        compare(&start, (better, Score::estimate(-200)), (worse, Score::estimate(-900)));
    assert!(!sentences("This", &comparison.flaws()).contains("loses"));
    let worse = ("g3 h6 Kg2 Rxa1", Score::estimate(-900));
    let comparison = compare(&start, (better, Score::estimate(-200)), worse);
    assert_eq!(
        sentences("This", &comparison.flaws()),
        "This loses a knight to 1... h6 2. Kg2 Rxa1."
    );
}

#[test]
fn a_pawn_that_the_other_side_offers_with_good_play_is_not_won() {
    let start = play(Game::default(), "e4 e5 Nf3 Nc6 Bc4");
    for moves in [
        "Bc5 d4 exd4 O-O d6",
        "Bc5 c3 Nf6 d4 exd4 Bg5 dxc3 Nxc3 O-O",
        "Bc5 c3 Nf6 d4 exd4 cxd4 Bb4+ Nc3 Bxc3+ bxc3 Nxe4",
    ] {
        let told = |score: i32| {
            let better = (moves, Score::estimate(score));
            let comparison = compare(&start, better, ("f6 d3 d6", Score::estimate(-150)));
            let findings = [comparison.flaws(), Vec::from_iter(comparison.forced_merit())].concat();
            sentences("This", &findings)
        };
        assert!(!told(-60).contains("wins a pawn"), "{}", told(-60));
        // The last line takes too long for its pawn to be told at any score.
        assert_eq!(told(90).contains("wins a pawn"), moves.split(' ').count() < 10, "{}", told(90));
    }
}

#[test]
fn a_trade_that_ends_both_bishop_pairs_costs_neither_side_its_own() {
    let start = game("r2qk2r/1pp1bpp1/p1npbn1p/4p3/P1B1P3/2N2N1P/1PPPQPP1/R1B2RK1 w kq -");
    let (better, worse) = ("b3 O-O d3 Kh8", "Nb1 Bxc4 Qxc4 d5 exd5 Qxd5 d3 Qxc4 dxc4");
    let comparison = compare(&start, (better, Score::estimate(12)), (worse, Score::estimate(-118)));
    let told = sentences("This", &comparison.flaws());
    assert!(!told.contains("bishop pair"), "{told}");
}

#[test]
fn material_that_the_position_outweighs_is_told_as_a_sacrifice_or_a_grab() {
    let first = |moves: &str, better: &str, worse: &str| {
        let start = play(Game::default(), moves);
        let [better, worse] = [(better, 25), (worse, 10)]
            .map(|(words, score)| line(&start, (words, Score::estimate(score))));
        Comparison::new(&start, &better, &worse, &frozen("")).flaws()[0].clause()
    };
    let (gambit, petroff) = ("e4 e5", "e4 e5 Nf3 Nf6 Nxe5 d6");
    assert_eq!(
        first(gambit, "f4 exf4 Nf3", "a3 a6"),
        "misses 2. f4, which gives up a pawn for strong play"
    );
    assert_eq!(
        first(petroff, "Nf3 a6", "Nxf7 Kxf7"),
        "gives up a knight for a pawn, and gets too little back"
    );
    assert_eq!(first("d4 d5 c4", "e6 Nc3", "dxc4 Nc3"), "grabs a pawn at too high a price");
    assert_eq!(
        first("e4 e5 Nf3 Nc6 Nc3 Nf6 Bc4", "Nxe4 Nxe4 d5 Bd3 dxe4 Bxe4", "a6 a3"),
        "misses 4... Nxe4, which offers the knight on e4 as a tactical shot"
    );
}

#[test]
fn no_reason_is_invented_where_the_lines_show_none() {
    for (before, after, outcome) in [
        (200, 100, "gives away part of the advantage"),
        (80, 0, "lets the advantage slip"),
        (0, -80, "leads to the worse game"),
        (-80, -200, "makes a bad position worse"),
    ] {
        let (better, worse) =
            (("h3 a6", Score::estimate(before)), ("a3 a6", Score::estimate(after)));
        assert_eq!(
            sentences("This", &compare(&Game::default(), better, worse).flaws()),
            format!("This has no one plain fault, but {outcome} after 1... a6.")
        );
    }
}

#[test]
fn a_search_tells_what_a_move_parries_threatens_or_forces() {
    for (fen, moves, mv, words) in [
        (START, "e4 e5 Qh5 Nc6 Bc4", "g6", "parries the threat of mate in 1: 4. Qxf7#"),
        (
            "r3kbnr/pp1ppppp/2p5/q7/3P4/8/P3PPPP/R1BRKBNR w K -",
            "",
            "Bd2",
            "threatens 2. Bxa5, which wins the queen",
        ),
        (
            START,
            "e4 d5 exd5 Qxd5 Nc3",
            "Qa5",
            "parries the threat of 4. Nxd5, which wins the queen",
        ),
        (START, "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", "dxc6", "It takes back the bishop."),
        (START, "f3 e5 g4", "Qh4", "It is mate."),
        (
            "r5k1/5ppp/8/8/8/8/3R1PPP/3R2K1 w - - 1 1",
            "",
            "Rd8+",
            "It forces mate in 2: 1. Rd8+ Rxd8 2. Rxd8#",
        ),
        ("8/8/5K2/4p3/3kP3/8/8/8 w - - 1 1", "", "Kf5", "puts the other side in zugzwang"),
        (START, "e4 e5 Nf3 Nc6 Bc4", "f6", "exposes Black's king"),
        (
            "r2qk2r/1pp1bpp1/p1npbn1p/4p3/P1B1P3/2N2N1P/1PPPQPP1/R1B2RK1 w kq -",
            "",
            "Nb1",
            "retreats the knight",
        ),
    ] {
        let moves: Vec<&str> = moves.split_whitespace().collect();
        let mut engine = Engine::new().unwrap();
        let text = engine.explain(fen, &moves, mv, &Limits::depth(10)).unwrap().text();
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn a_piece_that_cannot_be_taken_is_told_with_the_tactic_that_guards_it() {
    let start = game("r1bqkb1r/pp3ppp/2n5/1N1n4/8/8/PPP2PPP/R1BQKB1R w KQkq - 0 8");
    let engine = &mut Engine::new().unwrap();
    let mut examiner = super::examiner::Examiner::new(engine, Limits::nodes(20_000)).unwrap();
    let mut told = |moves: &str| {
        let finding = examiner.poisoned_piece(&sample(&start, &[moves], &BASELINE)[0]);
        sentences("It", finding.as_slice())
    };
    assert_eq!(
        told("Qxd5 Qe7+ Be3"),
        "It keeps the queen on d5 safe by a tactic, \
         since 8... Qxd5 9. Nc7+ forks the king, the queen on d5 and the rook on a8."
    );
    assert_eq!(told("Bc4 Be6"), "");
}

#[test]
fn won_material_is_told_with_the_attack_that_wins_it_despite_a_later_trade() {
    let start = game("r1b1kbnr/pp3ppp/2n1p3/2q1P3/2Np4/5N2/P1PB1PPP/R2QKB1R w KQkq - 0 10");
    let worse = ("Bd3 b5 Nb2 Nxe5 O-O Nf6 Nxe5 Qxe5", Score::estimate(-40));
    let comparison = compare(&start, ("Rb1 Qd5 Bd3 b6", Score::estimate(60)), worse);
    assert_eq!(
        sentences("This", &comparison.flaws()),
        "This loses a pawn to 10... b5, which gains time by attacking the knight on c4: 11. Nb2 Nxe5."
    );
}

#[test]
fn no_gift_far_along_a_line_is_won_and_no_recapture_is_missed_by_another() {
    for (fen, better, worse, words) in [
        (
            "r2q1rk1/pp3ppp/3p4/P1b1p3/2Bn2b1/2B2N2/1PP2PPP/R2Q1RK1 w - - 1 13",
            "Bxd4 exd4 Bd5 Rc8 h3 Be6 Bxe6 fxe6 Qe1 Rxf3 gxf3",
            "h3 Bh5",
            "the exchange",
        ),
        (
            "r2q1rk1/p3pnbp/b1p3p1/3pp3/3P4/5NN1/PP3PPP/R1BQR1K1 w - - 0 14",
            "dxe5 Qb8",
            "Nxe5 Nxe5 dxe5 Bxe5",
            "takes back",
        ),
    ] {
        let [better, worse] =
            [(better, 0), (worse, -200)].map(|(it, cp)| (it, Score::estimate(cp)));
        let told = sentences("This", &compare(&game(fen), better, worse).flaws());
        assert!(!told.contains(words), "{told}");
    }
}
