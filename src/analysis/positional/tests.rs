use super::{Step, candidates};
use crate::analysis::comparison::Comparison;
use crate::analysis::finding::Finding;
use crate::analysis::sample::Samples;
use crate::analysis::tests::{compare, frozen, sample};
use crate::analysis::words::sentences;
use crate::board::Game;
use crate::board::tests::{game, play};
use crate::search::Score;

const CASTLED: &str = "r1bq1rk1/ppp2ppp/2n2n2/3p4/3P4/2NB1N2/PPP2PPP/R2Q1RK1 w - - 1 9";
const UNCASTLED: &str = "rnbqk2r/ppp1bppp/3p1n2/4p3/2B1P3/3P1N2/PPP2PPP/RNBQK2R w KQkq - 1 5";
const OPEN_DIAGONAL: &str = "r1bq1rk1/p1p2ppp/1p3n2/8/4P3/5N2/PPP2PPP/R1BQK2R w KQ - 1 9";
const BESIEGED: &str = "r4rk1/ppp2ppp/3b4/7q/8/2N2N2/PPP2PPP/R2Q1RK1 w - - 1 9";
const QUEENS_PAWN: &str = "rnbqkbnr/ppp1pppp/8/3p4/3P4/8/PPP1PPPP/RNBQKBNR w KQkq - 0 2";
const OUTPOST: &str = "r2q2k1/pp3ppp/3p4/3Np3/4P3/5N2/PP3PPP/2RQ1RK1 w - - 1 20";

fn of_worse(comparison: &Comparison) -> Vec<Finding> {
    super::of_worse(&comparison.as_samples()).0
}

/// The reason that some continuations give, with frozen weights.
fn told(fen: &str, rows: &str, better: &[&str], worse: &[&str]) -> String {
    let (start, baseline) = (game(fen), frozen(rows));
    let [better, worse] = [better, worse].map(|lines| sample(&start, lines, &baseline));
    sentences("This", &super::of_worse(&Samples::given(better, worse)).0)
}

/// All that the board shows of the first move of a line, when it does its side good or harm.
fn effects(fen: &str, line: &str, other: &str, is_gain: bool) -> Vec<String> {
    let comparison = compare(&game(fen), (line, Score::DRAW), (other, Score::DRAW));
    let gainer = comparison.better.mover() ^ !is_gain;
    let step = Step::new(&comparison.better, 0, gainer).unwrap();
    candidates(&step).iter().map(|(effect, _)| effect.predicate()).collect()
}

fn check(cases: &[(&str, &str, &str, &str)], is_gain: bool) {
    let missing = cases.iter().filter_map(|(fen, line, other, words)| {
        let found = effects(fen, line, other, is_gain);
        (!found.iter().any(|effect| effect == words)).then(|| format!("{line}: {words}: {found:?}"))
    });
    assert_eq!(Vec::from_iter(missing), [""; 0]);
}

#[test]
fn the_board_shows_the_harm_that_a_move_does() {
    let doubled = "4k3/p1p3pp/2p5/3n4/8/2N5/PP3PPP/4K3 w - - 1 20";
    let two_rooks = "r2r2k1/p4ppp/8/8/8/8/PP3PPP/R2R2K1 b - - 1 20";
    let pin = "r1bqk2r/pppp1ppp/2n2n2/4p3/1b2P3/2N2N2/PPPP1PPP/R1BQKB1R b KQkq - 1 5";
    check(
        &[
            (CASTLED, "g4", "a3", "exposes White's king, by loosening its pawn cover"),
            (UNCASTLED, "Ke2", "a3", "gives up castling, and leaves the king unsafe"),
            (UNCASTLED, "O-O", "a3", "castles into danger"),
            (CASTLED, "Kh1", "a3", "puts the king on h1, where it is less safe"),
            (BESIEGED, "Nd4", "a3", "takes the knight away from the defence of the king"),
            (CASTLED, "Nb1", "a3", "retreats the knight to a passive square on b1"),
            (CASTLED, "Na4", "a3", "puts the knight on the rim, where it does little"),
            (
                "4k3/p7/8/8/3B4/8/P7/4K3 w - -",
                "Bh8",
                "a3",
                "puts the bishop on h8, where it has less scope",
            ),
            (OUTPOST, "Ne3", "a3", "gives up the knight's outpost"),
            (OUTPOST, "Rb1", "a3", "takes the rook off its open file"),
            (UNCASTLED, "Nbd2", "a3", "shuts in White's own bishop on c1"),
            (doubled, "Nxd5 cxd5", "a3", "undoubles Black's c-pawns"),
            (
                "rnbqkb1r/ppp2ppp/3p1n2/4p3/3PP3/2N5/PPP2PPP/R1BQKBNR b KQkq - 1 4",
                "exd4 Qxd4",
                "a6",
                "gives up the center",
            ),
            (pin, "Bxc3 dxc3", "a6", "costs Black the bishop pair"),
            (two_rooks, "Rxd1+ Rxd1", "a6", "trades pieces while White is ahead in material"),
            (
                "r3qrk1/2p2pp1/p1pbpn1p/3pNb2/3P4/2P1P1B1/PP1N1PPP/R2Q1RK1 w - -",
                "f4",
                "a3",
                "gives up e4, which no pawn can guard any more",
            ),
            (
                "r3qrk1/2p2pp1/p1pbpn1p/3pNb2/3P4/2P1P1B1/PP1N1PPP/R2Q1RK1 w - -",
                "f4",
                "a3",
                "shuts in White's own bishop on g3",
            ),
            (UNCASTLED, "h3", "O-O", "spends a move on the h-pawn instead of developing"),
            (
                "r2q1rk1/3bppbp/3p1np1/pp6/P2BP2P/1BN2P2/1PPQ2P1/R3K2R b KQ - 0 13",
                "b4",
                "bxa4",
                "pushes past, and so releases the tension on the queenside",
            ),
            (
                "r1bqkb1r/pp3ppp/2n1pn2/2pp2B1/2PP4/4PN2/PP3PPP/RN1QKB1R w KQkq - 1 6",
                "Bd3 dxc4 Bxc4",
                "a3",
                "loses time, since the bishop must move again to take back on c4",
            ),
            (UNCASTLED, "Ng5", "O-O", "moves the knight again instead of developing"),
            (UNCASTLED, "Qe2", "O-O", "moves the queen instead of developing"),
            (QUEENS_PAWN, "f3", "Nf3", "takes f3 away from White's own knight"),
            (QUEENS_PAWN, "Be3", "Nf3", "puts the bishop in the way of White's e-pawn"),
            (CASTLED, "Ne2", "a3", "retreats the knight to a passive square on e2"),
            (two_rooks, "Rxd1+ Rxd1", "a6", "hands White the open d-file"),
            (
                "r3k2r/pp2qppp/8/8/8/8/PP2QPPP/R4RK1 b kq - 1 12",
                "O-O-O",
                "O-O",
                "castles into danger, with no pawn on the c-file",
            ),
            (
                "r3k2r/pp3ppp/2n5/1B6/8/8/PP3PPP/R3K2R w KQkq - 1 12",
                "Bxc6+ bxc6",
                "a3",
                "gives up the pin on the knight on c6",
            ),
            (
                "rnbqkb1r/ppp2ppp/4pn2/3p4/2PP4/2N5/PP2PPPP/R1BQKBNR w KQkq - 1 4",
                "cxd5 exd5",
                "a3",
                "trades pawns, and so releases the tension in the center",
            ),
            (
                "6k1/5r1p/2b5/8/8/2B5/P1P2R1P/6K1 w - - 1 30",
                "Rxf7 Kxf7",
                "a3",
                "trades into a drawish ending with bishops of opposite colours",
            ),
            (OPEN_DIAGONAL, "a3 Ba6 h3", "O-O", "leaves White's king in the center"),
            ("8/2kn3R/8/8/8/8/8/2K5 w - -", "Rh6", "Kb1", "lets the knight on d7 out of its pin"),
            (
                "3rk3/p4ppp/8/8/8/8/P4PPP/3R2K1 w - - 1 20",
                "Rxd8+ Kxd8",
                "a3",
                "trades into a pawn ending that suits Black",
            ),
            (
                "rn1q2k1/pp2bppp/3p4/3Np3/4P3/8/PP3PPP/2RQ1RK1 w - - 1 20",
                "Nxe7+ Qxe7",
                "a3",
                "trades White's active knight on d5 for a less active bishop",
            ),
        ],
        false,
    );
}

#[test]
fn the_board_shows_the_good_that_a_move_does() {
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    let passer = "4k3/6pp/8/3p4/P7/5N2/6PP/4K3 w - - 1 30";
    let pin = "r1bq1rk1/pppp1ppp/2n2n2/4p1B1/4P3/2N2N2/PPPP1PPP/R2QK2R w KQ - 1 7";
    let queens = "r2q2k1/pp3ppp/8/8/8/8/PP3PPP/R2Q2K1 w - - 1 20";
    let rook_on_h6 = "5rk1/3bq2p/2rpp1pR/p7/Pp1QP3/1B3P2/1PP3P1/2KR4 b - - 5 21";
    let fork = "4k3/1p6/2r5/5bp1/8/5N2/6PP/R5K1 w - - 1 30";
    check(
        &[
            (
                "r2q1rk1/ppp2ppp/5n2/6B1/8/8/PPP2PPP/R2Q1RK1 w - - 1 9",
                "Bxf6 gxf6",
                "a3",
                "breaks up the pawns in front of Black's king",
            ),
            (
                "r2q1rk1/ppp2ppp/5n2/6B1/8/8/PPP2PPP/R2Q1RK1 w - - 1 9",
                "Bxf6 gxf6",
                "a3",
                "leaves Black with doubled pawns on the f-file",
            ),
            (
                "r2q1rk1/ppp2ppp/5n2/6B1/8/8/PPP3PP/R2Q1RK1 w - - 1 9",
                "Bxf6 gxf6",
                "a3",
                "leaves Black with an isolated pawn on f6",
            ),
            (
                "r2qk2r/pp3ppp/8/8/8/8/PP2BPPP/R3QRK1 w kq - 1 9",
                "Bb5+ Kf8",
                "a3",
                "forces Black's king to move, so that it cannot castle",
            ),
            (CASTLED, "Ng5", "a3", "brings the knight into the attack on Black's king"),
            (
                "r2q1rk1/ppp2ppp/8/8/7P/8/PPP2PP1/2KRQ2R w - - 1 9",
                "h5",
                "a3",
                "sends the h-pawn against Black's king",
            ),
            (UNCASTLED, "O-O", "a3", "castles the king into safety"),
            (CASTLED, "Kh1", "a3", "takes the king to a safer square on h1"),
            (BESIEGED, "Ne2", "a3", "brings the knight to the defence of the king"),
            (
                queens,
                "Qxd8+ Rxd8",
                "a3",
                "trades queens, and so takes the pressure off White's king",
            ),
            (start, "Nf3", "a3", "develops the knight"),
            (start, "e4", "a3", "opens a line for White's bishop on f1"),
            (start, "e4", "a3", "gains space in the center"),
            (
                "r2q2k1/pp3ppp/3p4/4p3/4P3/2N5/PP3PPP/R2Q1RK1 w - - 1 20",
                "Nd5",
                "a3",
                "puts the knight on an outpost on d5",
            ),
            (CASTLED, "Re1", "a3", "takes the open e-file"),
            (
                OUTPOST,
                "Rc7",
                "a3",
                "breaks into the enemy camp with the rook, against the pawn on f7",
            ),
            (OUTPOST, "Qb3", "a3", "turns the queen against the pawn on b7"),
            (OUTPOST, "Qb3", "a3", "attacks the pawn on b7"),
            (passer, "Kd2", "g3", "activates the king"),
            (passer, "Ne5", "g3", "brings the knight to the center"),
            (
                "6k1/1b3ppp/8/8/3P4/4P3/5PPP/6K1 w - - 1 30",
                "d5",
                "g3",
                "shuts in Black's bishop on b7",
            ),
            (
                "rnb1kbnr/ppp1pppp/8/3q4/8/8/PPPP1PPP/RNBQKBNR w KQkq - 0 3",
                "Nc3 Qa5",
                "a3",
                "gains time by attacking the queen on d5",
            ),
            (
                "r1bq1rk1/pppp1ppp/2n2n2/4p3/4P3/2NP1N2/PPP2PPP/R1BQK2R w KQ - 1 7",
                "Bg5 a6",
                "a3",
                "pins the knight on f6 to the queen on d8",
            ),
            (
                "3q1rk1/pp1b2b1/1n4pp/4pp2/4N2P/4QP2/PP4P1/1K1R1B1R w - -",
                "Nc5",
                "a3",
                "attacks the pinned bishop on d7",
            ),
            (
                "4k3/1p4pp/8/2P5/8/8/6PP/4K3 w - - 1 30",
                "c6 b6",
                "g3",
                "challenges the pawn on b7 with a pawn break",
            ),
            (
                "4k3/6pp/1p6/2P5/8/8/6PP/4K3 w - - 1 30",
                "c6",
                "g3 bxc5",
                "gives White a passed pawn on c6",
            ),
            (passer, "a5", "g3", "advances the passed a-pawn"),
            (passer, "Nd4", "g3", "blockades the passed pawn on d5"),
            (rook_on_h6, "Qg5+ Qd2", "Rf7", "gives check and attacks the rook on h6"),
            (fork, "Nd4", "h3", "attacks the rook on c6 and the bishop on f5 at once"),
            (fork, "Re1+ Kd7", "h3", "gains time with a check"),
            (fork, "Nxg5 Bg6", "h3", "picks up the pawn on g5"),
            (
                "2r3k1/pp3ppp/8/8/8/8/PP3PPP/R5K1 w - - 1 20",
                "Rc1",
                "a3",
                "contests the open c-file",
            ),
            (
                "6k1/6pp/P7/8/8/8/6PP/6K1 w - - 1 30",
                "a7",
                "g3",
                "brings the passed a-pawn within a step of queening",
            ),
            (
                "r2qkb1r/p4pp1/2pp1n1p/4p2b/2B5/4QNPP/PPP3P1/R1B2RK1 b kq - 0 14",
                "Qb6",
                "Be7",
                "offers a trade of queens while Black is ahead in material",
            ),
            (
                "5rk1/5ppp/8/B1n5/8/8/5PPP/6K1 w - - 1 30",
                "Bb4",
                "h3",
                "pins the knight on c5 to the rook on f8",
            ),
            (
                "r1b1k2r/pp3ppp/2n5/1B6/8/8/PP3PPP/R3K2R b KQkq - 1 12",
                "Bd7",
                "a6",
                "breaks the pin on the knight on c6",
            ),
            (
                "rnbqkb1r/ppp2ppp/3p4/4P3/8/8/PPP2PPP/RNBQ1RK1 w kq - 0 7",
                "exd6 Bxd6",
                "a3",
                "opens the e-file against Black's king",
            ),
            (pin, "d4", "a3", "strikes at Black's center pawn on e5"),
        ],
        true,
    );
}

#[test]
fn an_effect_is_only_told_if_it_lasts_and_the_other_continuations_lack_it() {
    let told = |better: &[&str], worse: &[&str]| {
        told(
            "4k3/pp3ppp/3p4/4p3/4P3/2N5/PP3PPP/4K3 w - - 1 1",
            "outpost.knight 0,0 40,40",
            better,
            worse,
        )
    };
    let (stays, leaves, waits) = ("Nd5 Kd7 h3 h6", "Nd5 Kd7 Nc3 h6", "h3 Kd7 h4 h6");
    let outpost = "This misses 1. Nd5, which puts the knight on an outpost on d5.";
    assert_eq!(told(&[stays; 4], &[waits; 4]), outpost);
    assert_eq!(told(&[stays; 2], &[waits, "h3 Kd7 Nd5 h6"]), "");
    assert_eq!(told(&[leaves], &["h3 Kd7 Nd5 h6"]), "");
}

#[test]
fn a_guard_that_leaves_or_a_move_that_prevents_is_named() {
    let fen = "4k3/pp3ppp/2n5/4p3/4P3/3P1N2/PP3PPP/4K3 w - - 1 1";
    let (rows, better) = ("outpost.knight 0,0 40,40", ["h3 h6 a3 a6"]);
    let outpost = "1... Nd4, which puts the knight on an outpost on d4.";
    assert_eq!(told(fen, rows, &better, &["Nh4 Nd4 a3 a6"]), format!("This allows {outpost}"));
    let fen = "4k3/pp3ppp/2n5/8/8/4B3/PP3PPP/4K3 w - - 1 1";
    let rows = "outpost.knight 40,40 40,40";
    let center = "1... Nd4, which brings the knight to the center.";
    assert_eq!(
        told(fen, rows, &better, &["Bf4 Nd4 a3 a6"]),
        format!("This stops guarding d4, and allows {center}")
    );
    assert_eq!(
        told(
            &fen.replace("4B3/PP3PPP/4K3", "8/PP3PPP/2B1K3"),
            rows,
            &["Be3 h6 a3 a6"],
            &["h3 Nd4 a3 a6"]
        ),
        format!("This allows {center} Instead, 1. Be3 prevents 1... Nd4.")
    );
}

#[test]
fn a_routine_reply_is_not_something_that_a_move_allows() {
    let start = play(Game::default(), "e4 e5");
    let comparison = compare(&start, ("h3 a6", Score::estimate(40)), ("a3 Nc6", Score::DRAW));
    assert!(of_worse(&comparison).is_empty());
}

#[test]
fn a_trade_that_both_lines_have_or_a_plain_recapture_explains_nothing() {
    let queens = "r2q2k1/pp3ppp/8/8/8/8/PP3PPP/R2Q2K1 w - - 1 20";
    let rows = &format!("king-open-lines.with-queen{}", " -50,-50".repeat(21));
    assert_eq!(told(queens, rows, &["Qxd8+ Rxd8 h3 h6"], &["h3 Qxd1+ Rxd1 h6"]), "");
    for (fen, better, worse) in [
        ("2r5/5pkp/6p1/1RB5/1P6/8/1br2PPP/1R4K1 b - - 1 28", "Rd8 g3", "Rc1+ Rxc1 Bxc1 g3"),
        ("6k1/5p2/8/6p1/5P2/8/4N3/b5K1 b - - 1 30", "f6 Kg2", "gxf4 Nxf4 Kg7 Kg2"),
    ] {
        let comparison = compare(&game(fen), (better, Score::estimate(80)), (worse, Score::DRAW));
        let told = sentences("This", &of_worse(&comparison));
        assert!(!told.contains("weaker piece") && !told.contains("takes the pawn"), "{told}");
    }
}

#[test]
fn a_knight_that_makes_a_bishop_flee_gains_time() {
    let dragon = "rnbq1rk1/pp2ppbp/3p1np1/8/3NP3/1BN1B3/PPP2PPP/R2QK2R b KQ - 5 8";
    check(&[(dragon, "Ng4 Bg5", "a6", "gains time by attacking the bishop on e3")], true);
}

#[test]
fn a_move_does_not_miss_what_it_does_nor_unguard_a_king_without_queens() {
    let start = play(Game::default(), "e4 e5 d3 d6");
    let comparison = compare(&start, ("Be3 a6", Score::estimate(60)), ("Bd2 a6", Score::DRAW));
    assert!(!sentences("This", &of_worse(&comparison)).contains("develops"));
    let fen = "r1b1kb1r/pppp1ppp/2n1p3/4N3/3P2q1/4n3/PPP1BPPP/RN1Q1RK1 w kq - 0 9";
    let found = effects(fen, "Bxg4 Nxd1 Rxd1 Nxe5 dxe5", "fxe3", false);
    assert!(!found.iter().any(|effect| effect.contains("defence")), "{found:?}");
}

#[test]
fn a_piece_in_an_exchange_attacks_nothing() {
    let fen = "1r3k2/5p1p/2p1pp2/P2n4/2r5/P1N2PK1/2R2P1P/2R5 w - - 8 29";
    let found = effects(fen, "Nxd5 Rxc2 Rxc2 cxd5", "Ne4", true);
    assert!(!found.iter().any(|effect| effect.starts_with("attacks")), "{found:?}");
}

#[test]
fn what_only_looks_like_a_weakness_is_not_told() {
    let closed_file = "r2q1rk1/ppp2ppp/5n2/6B1/8/8/PPP2PPP/R2Q1RK1 w - - 1 9";
    let retake = "r1r1n1k1/3b4/p3pp2/1p1p2p1/3P1BPp/1RPB1P1P/P1PK4/1R6 w - -";
    let queens = "r5k1/pp2qppp/8/8/8/8/PP3PPP/R2Q1K2 w - - 1 20";
    let check = "r1b1kb1r/pp2pppp/2n2n2/q2p4/3P4/5N2/PPP1BPPP/RNBQK2R w KQkq - 1 7";
    let mid_exchange = "r1bqk1nr/4ppbp/p1n3p1/1p1Pp3/B7/5N2/PP3PPP/RNBQK2R w KQkq - 0 10";
    for (fen, line, other, is_gain, words) in [
        (UNCASTLED, "a3 a6", "h3", false, "king in the center"),
        (UNCASTLED, "Ng5 a6 Nf3 b6", "a3", false, "loses time"),
        (queens, "Qe2", "a3", true, "against the queen"),
        ("r2qk2r/pp3ppp/8/8/8/8/PP2BPPP/R2Q1RK1 w kq - 1 9", "Bb5+ Kf8", "a3", true, "forces"),
        (retake, "Be3 Nd6 f4 gxf4 Bxf4 Kf7", "Bh2", false, "loses time"),
        (closed_file, "Bxf6 gxf6", "a3", true, "isolated pawn on f6"),
        (check, "c3 e6", "Bd2", true, "shuts in Black's knight"),
        (UNCASTLED, "Nc3 a6 O-O b6", "a3", false, "out of play"),
        (mid_exchange, "dxc6 bxa4 Qxd8+", "Bb3", true, "passed pawn"),
        (mid_exchange, "dxc6 bxa4 Qxd8+", "Bb3", true, "picks up"),
    ] {
        let found = effects(fen, line, other, is_gain);
        assert!(!found.iter().any(|effect| effect.contains(words)), "{line}: {found:?}");
    }
}

#[test]
fn a_piece_that_is_sent_back_loses_time() {
    let line = "Ng5 h6 Nf3 a6";
    check(&[(UNCASTLED, line, "a3", "loses time, since the knight has to go back")], false);
}

#[test]
fn a_forcing_move_is_told_with_what_it_leads_to() {
    let fen = "r3k1nr/1b2ppbp/6p1/1p6/4N3/8/PP1N1PPP/R1B1K2R b KQ - 1 14";
    let [better, worse] = ["f5 Ng3 Bxg2 Rg1 Bc6", "h6 f3 h5 a3 b4"]
        .map(|line| sample(&game(fen), &[line], &frozen("")));
    let mut samples = Samples::given(better, worse);
    samples.others.give_margin(0, 90);
    assert_eq!(
        sentences("This", &super::of_worse(&samples).0),
        "This misses 14... f5, which gains time by attacking the knight on e4; \
         then 15. Ng3 Bxg2 picks up the pawn on g2."
    );
}

#[test]
fn a_reply_is_the_point_if_it_beats_the_others_and_not_if_any_would_do() {
    let start = game("4k3/pp1n3p/8/8/8/8/PP5P/4K3 w - - 1 1");
    let told = |worth: i32, margin: i32| {
        // Only a knight in the center has all eight moves.
        let baseline = frozen(&format!("knight-mobility{} {worth},{worth}", " 0,0".repeat(8)));
        let [better, worse] =
            ["b3 h6 a3 a6", "a3 Ne5 b3 a6"].map(|line| sample(&start, &[line], &baseline));
        let mut samples = Samples::given(better, worse);
        samples.worse.give_margin(1, margin);
        sentences("This", &super::of_worse(&samples).0)
    };
    let allows = "This allows 1... Ne5, which brings the knight to the center.";
    assert_eq!([told(4, 20), told(4, 60)], ["", allows]);
    assert_eq!([told(40, 5), told(40, 20)], ["", allows]);
}

#[test]
fn a_slight_fault_is_told_if_other_moves_would_do_and_not_if_only_one_would() {
    let start = game(UNCASTLED);
    let told = |margin: i32| {
        let [better, worse] =
            ["Nc3 a6 a3 b6", "h3 a6 a3 b6"].map(|line| sample(&start, &[line], &frozen("")));
        let mut samples = Samples::given(better, worse);
        samples.others.give_margin(0, margin);
        sentences("This", super::of_board(&samples).as_slice())
    };
    assert_eq!(told(5), "This spends a move on the h-pawn instead of developing.");
    assert_eq!(told(90), "This misses 5. Nc3, which develops the knight.");
}

#[test]
fn a_fault_is_followed_by_what_the_better_move_is_for() {
    let fen = "4k3/pp3ppp/2n5/4p3/4P3/3P1N2/PP3PPP/R3K3 w - - 1 1";
    assert_eq!(
        told(fen, "outpost.knight 0,0 40,40", &["Rc1 h6 a3 a6"], &["Nh4 Nd4 a3 a6"]),
        "This allows 1... Nd4, which puts the knight on an outpost on d4. \
         Instead, 1. Rc1 takes the open c-file."
    );
}

#[test]
fn a_king_that_alone_can_take_back_loses_its_castling() {
    let fen = "r2qk2r/pp3ppp/8/8/8/2N2N2/PP3PPP/R2Q1RK1 w kq - 1 9";
    let words = "forces Black's king to move, so that it cannot castle";
    check(&[(&fen.replace("r2qk2r", "rn1qk2r"), "Qxd8+ Kxd8", "a3", words)], true);
    assert!(!effects(fen, "Qxd8+ Kxd8", "a3", true).iter().any(|effect| effect == words));
}
