//! Syzygy tables. The tests that need real ones are ignored unless asked for. They read the folder
//! in `SYZYGY_PATH`, which must hold those of three and four men.

use std::fs;
use std::path::PathBuf;

use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Piece, Position, Setup, Square};
use shakmaty_syzygy::{Tablebase, Wdl};

use crate::host::{Host, START, field, position, run};

fn with_tables() -> (Host, PathBuf) {
    let folder = PathBuf::from(std::env::var_os("SYZYGY_PATH").expect("SYZYGY_PATH is set"));
    let mut host = Host::new();
    host.set("SyzygyPath", folder.display());
    (host, folder)
}

fn with_results_alone() -> (Host, tempfile::TempDir) {
    let ((mut host, all), folder) = (with_tables(), tempfile::tempdir().unwrap());
    for path in all.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|end| end == "rtbw") && path.file_stem().unwrap().len() <= 5
        {
            fs::copy(&path, folder.path().join(path.file_name().unwrap())).unwrap();
        }
    }
    assert!(
        host.set("SyzygyPath", folder.path().display()).mentions("DTZ file (.rtbz) is missing")
    );
    (host, folder)
}

#[test]
fn a_missing_folder_and_a_damaged_file_are_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KQvK.rtbw"), [0; 80]).unwrap();
    let mut host = Host::new();
    let answer = host.set("SyzygyPath", format!("no-such-folder;{}", folder.path().display()));
    assert!(answer.mentions("no-such-folder") && answer.mentions("KQvK.rtbw is damaged"));
    host.search(START, "depth 3");
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn hard_endings_are_won_at_any_depth_and_with_little_time_left() {
    let (mut host, _) = with_tables();
    for fen in [
        "8/8/8/4k3/8/8/8/KBN5 w - - 0 1",
        "8/8/2r5/3k4/8/8/8/KQ6 w - - 0 1",
        "8/8/8/4k3/8/8/8/KR6 w - - 68 1",
    ] {
        assert!(host.mates(fen, "depth 1"), "{fen}");
    }
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn a_win_that_the_fifty_move_rule_spoils_scores_as_a_draw() {
    let (mut host, _) = with_tables();
    assert_eq!(
        field(host.search("8/8/8/4k3/8/8/8/KBN5 w - - 80 1", "depth 3").main_line(), "cp"),
        "0"
    );
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn the_search_probes_up_to_the_limit() {
    let (mut host, _) = with_tables();
    let fen = "8/8/2r5/3k4/8/1n6/8/1KQ5 w - - 0 1";
    assert_ne!(field(host.search(fen, "depth 8").main_line(), "tbhits"), "0");
    host.set("SyzygyProbeLimit", 0);
    assert_eq!(field(host.search(fen, "depth 8").main_line(), "tbhits"), "0");
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn a_missing_table_is_named_once_and_play_goes_on() {
    let (mut host, tables) = with_tables();
    let folder = tempfile::tempdir().unwrap();
    fs::copy(tables.join("KRvK.rtbw"), folder.path().join("KRvK.rtbw")).unwrap();
    host.set("SyzygyPath", folder.path().display());
    let fen = "8/8/8/4k3/8/8/8/KR6 w - - 0 1";
    assert!(host.search(fen, "depth 3").mentions("KRvK"));
    assert!(!host.search(fen, "depth 3").mentions("KRvK"));
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn a_rounded_distance_never_makes_a_win_of_a_fifty_move_draw() {
    let (mut host, _) = with_tables();
    let mut score = |clock: u32, rule: bool| {
        host.set("Syzygy50MoveRule", rule);
        let answer = host.search(&format!("3B1k2/8/8/8/8/3B4/8/1K6 w - - {clock} 100"), "depth 3");
        field(answer.main_line(), "cp").to_owned()
    };
    assert_eq!([score(73, true), score(74, true), score(99, false)], ["19999", "0", "19999"]);
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn the_largest_tables_wait_for_the_probe_depth() {
    let (mut host, _) = with_tables();
    host.set("SyzygyProbeLimit", 4);
    let mut hits = |depth: u32| {
        host.set("SyzygyProbeDepth", depth);
        let answer = host.search("8/7p/8/4k3/8/1n6/P7/1K6 w - - 0 1", "depth 3");
        field(answer.main_line(), "tbhits").to_owned()
    };
    assert_eq!(hits(4), "0");
    assert_ne!(hits(1), "0");
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn results_without_distances_keep_the_result_at_the_root() {
    let (mut host, folder) = with_results_alone();
    let mut tables = Tablebase::<Chess>::new();
    tables.add_directory(folder.path()).unwrap();
    for (fen, result) in [
        ("8/3KR3/8/8/k7/7n/8/8 w - - 0 1", Wdl::Win),
        ("8/8/7R/2K5/k7/8/1n6/8 w - - 12 1", Wdl::Win),
        ("4k3/8/3b1K2/1R6/8/8/8/8 w - - 0 1", Wdl::Win),
        ("7k/8/5K2/8/8/1b6/8/R7 b - - 0 1", Wdl::Draw),
    ] {
        let mv: UciMove = host.search(fen, "depth 1").best().parse().unwrap();
        let after = position(fen).play(mv.to_move(&position(fen)).unwrap()).unwrap();
        assert_eq!(-tables.probe_wdl_after_zeroing(&after).unwrap(), result, "{fen}");
    }
    assert!(host.mates("8/8/8/4k3/8/8/4P1P1/4K3 w - - 0 1", "nodes 20000"));
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn results_without_distances_never_trade_an_easy_win_for_a_hard_one() {
    let (mut host, _folder) = with_results_alone();
    // Rxe5 gives up the rook, and leaves the mate with bishop and knight that the tables hold.
    let answer = host.search("8/8/3k4/4p3/8/8/4R3/KBN5 w - - 0 1", "depth 6");
    assert!(
        field(answer.main_line(), "cp").parse::<i32>().unwrap() < 5000 && answer.best() != "e2e5"
    );
    for fen in ["8/8/8/3k4/8/8/2R5/KBN5 w - - 0 1", "8/8/2k5/8/8/1r6/8/K2Q2R1 w - - 0 1"] {
        assert!(host.mates(fen, "nodes 20000"), "{fen}");
    }
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn a_lost_side_takes_what_is_free_and_reports_no_false_mate() {
    let (mut host, tables) = with_tables();
    let (board, syzygy) = ("8/k7/1Q6/8/8/5R2/8/4K3 b - -", tables.to_str().unwrap());
    for clock in [0, 60, 95] {
        let answer = host.search(&format!("{board} {clock} 80"), "depth 8");
        assert_eq!(answer.best(), "a7b6");
        assert_ne!(field(answer.main_line(), "mate"), "-1");
    }
    let explained = run(&["explain", "--fen", board, "--syzygy", syzygy, "--depth", "8"], "");
    assert!(explained.stdout.contains("Kxb6") && !explained.stdout.contains("Ka8 is"));
    let game = format!("[FEN \"{board}\"] Kxb6");
    let reviewed = run(&["annotate", "-", "--syzygy", syzygy, "--depth", "8"], &game).stdout;
    assert!(reviewed.contains("Kxb6 {"), "{reviewed}");
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn a_lost_side_holds_out_longest_when_the_fifty_move_draw_is_near() {
    let (mut host, folder) = with_tables();
    let mut tables = Tablebase::<Chess>::new();
    tables.add_directory(folder).unwrap();
    let fen = "8/8/8/3k4/8/8/8/KBN5 b - - 42 60";
    let mv: UciMove = host.search(fen, "depth 1").best().parse().unwrap();
    let distance =
        |mv| tables.probe_dtz(&position(fen).play(mv).unwrap()).unwrap().ignore_rounding();
    let longest = position(fen).legal_moves().into_iter().map(distance).max();
    assert_eq!(Some(distance(mv.to_move(&position(fen)).unwrap())), longest);
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn a_proven_draw_has_no_other_chances() {
    let (mut host, _) = with_tables();
    host.set("UCI_ShowWDL", true);
    let answer = host.search("8/8/3k4/3b4/8/8/2R5/K7 w - - 0 1", "depth 4");
    assert!(answer.main_line().contains(" wdl 0 1000 0 "));
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn a_win_by_the_tables_gets_a_score_that_a_graph_can_show() {
    let (tables, game) = (with_tables().1, "[FEN \"8/8/8/3k4/8/8/8/KBN5 w - -\"] Kb2");
    let done = run(&["annotate", "-", "--syzygy", tables.to_str().unwrap(), "--depth", "2"], game);
    assert!(done.stdout.contains("1. Kb2 { [%eval 20.00] }"), "{}", done.stdout);
}

/// The review, without tables, of games that both sides play by the tables from won positions.
fn review_of_perfect_play(endings: &[&str]) -> String {
    let (mut tables, mut rng) = (Tablebase::<Chess>::new(), fastrand::Rng::with_seed(1));
    tables.add_directory(with_tables().1).unwrap();
    let mut games = String::new();
    for men in endings {
        let attempt = || {
            let mut squares = Square::ALL;
            rng.shuffle(&mut squares);
            let board = squares.into_iter().zip(men.chars().flat_map(Piece::from_char)).collect();
            Setup { board, ..Setup::empty() }.position::<Chess>(CastlingMode::Standard).ok()
        };
        let is_won = |chess: &Chess| tables.probe_wdl_after_zeroing(chess).unwrap() == Wdl::Win;
        let mut chess = std::iter::repeat_with(attempt).flatten().find(is_won).unwrap();
        games += &format!("[FEN \"{}\"]\n", Fen::from_position(&chess, EnPassantMode::Legal));
        while let Some((mv, _)) = tables.best_move(&chess).unwrap() {
            games += &format!("{} ", mv.to_uci(CastlingMode::Standard));
            chess.play_unchecked(mv);
        }
        games += "1-0\n\n";
    }
    let reviewed = run(&["annotate", "-", "--json", "--nodes", "20000"], &games).stdout;
    let ends_in_mate = |line: &&str| {
        let game: serde_json::Value = serde_json::from_str(line).unwrap();
        game["moves"].as_array().unwrap().last().unwrap()["san"].as_str().unwrap().ends_with('#')
    };
    assert_eq!(reviewed.lines().filter(ends_in_mate).count(), endings.len());
    reviewed
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn play_by_the_tables_gets_no_mark_but_for_a_short_mate_that_they_pass_by() {
    // The tables lead to the next capture or pawn move, which need not be the quickest mate.
    let reviewed =
        review_of_perfect_play(&["KPk", "KPPk", "KPkp", "KQkr", "KQkp", "KRkp"].repeat(2));
    for game in
        reviewed.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap())
    {
        for mv in game["moves"].as_array().unwrap() {
            let is_marked = mv["mark"].as_str().is_some_and(|mark| mark.starts_with('?'));
            let misses_a_mate = mv["side"] == "white" && mv["better"]["score"]["mate"].is_number();
            assert!(!is_marked || misses_a_mate, "{} {mv}", game["fen"]);
        }
    }
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn perfect_play_against_a_bare_king_gets_no_mark() {
    // Nothing is captured here, so the distance in the tables is that to mate.
    let reviewed = review_of_perfect_play(&["KQk", "KRk", "KBBk", "KBNk"].repeat(3));
    assert!(!reviewed.contains("\"mark\":\"?"), "{reviewed}");
}
