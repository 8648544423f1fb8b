//! What each option does.

use std::fs;

use crate::host::{Host, START, TACTICAL, field, position, run};

#[test]
fn a_bad_value_is_named_and_play_goes_on() {
    let mut host = Host::new();
    for (name, value, complaint) in [
        ("hash", "lots", "'lots' is not a number"),
        ("Hash", "-5", "using 1"),
        ("Ponder", "maybe", "neither true nor false"),
        ("No Such Thing", "1", "no option is named 'No Such Thing'"),
        ("BookFile", "no-such-book.bin", "no-such-book.bin"),
        ("Debug Log File", "no-such-folder/log", "no-such-folder"),
    ] {
        assert!(host.set(name, value).mentions(complaint), "{name}");
        host.search(START, "depth 3");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_hash_that_cannot_be_had_keeps_a_working_table() {
    let mut host = Host::new();
    assert!(host.set("Hash", 1 << 20).mentions("keeping 16 MiB"));
    assert_ne!(field(host.search(START, "depth 11").main_line(), "hashfull"), "0");
}

#[test]
fn many_threads_keep_up_with_a_fast_host() {
    let mut host = Host::new();
    for threads in [64, 3] {
        host.set("Threads", threads);
        assert!(host.mates("8/8/8/4k3/8/8/8/KQR5 w - - 0 1", "depth 6"));
    }
}

#[test]
fn several_lines_are_distinct_sorted_and_keep_to_searchmoves() {
    let mut host = Host::new();
    host.set("MultiPV", 5);
    let answer = host.search(START, "depth 6 searchmoves a2a3 0000 e2e4 g2g4");
    let last = &answer.0[answer.0.len() - 4..answer.0.len() - 1];
    let mut moves: Vec<&str> = last.iter().map(|line| field(line, "pv")).collect();
    moves.sort_unstable();
    assert_eq!(moves, ["a2a3", "e2e4", "g2g4"]);
    assert!(last.is_sorted_by_key(|line| -field(line, "cp").parse::<i32>().unwrap()));
}

#[test]
fn an_option_changes_a_running_analysis_and_does_not_end_it() {
    for go in ["infinite", "ponder wtime 900 btime 900"] {
        let mut host = Host::new();
        host.send(&format!("position fen {TACTICAL}\ngo {go}"));
        for lines in ["3", "2"] {
            assert!(!host.set("MultiPV", lines).mentions("bestmove"));
            let (seen, count) = (host.until("info depth 3 "), lines.parse::<usize>().unwrap());
            let first = seen.0.iter().filter(|line| line.starts_with("info depth 2 "));
            assert_eq!(first.count(), count, "{go}");
        }
        host.assert_holds_its_move();
        // The last word comes while the search pauses for another option.
        let last = if go == "infinite" { "stop" } else { "ponderhit" };
        host.send(&format!("setoption name Hash value 2\n{last}"));
        host.answer(&position(TACTICAL));
        assert_eq!(host.finish(), [""; 0]);
    }
}

#[test]
fn castling_is_written_as_the_host_expects_and_read_in_any_form() {
    let mut host = Host::new();
    assert_eq!(host.search(TACTICAL, "depth 1 searchmoves O-O").best(), "e1g1");
    assert_eq!(host.search(TACTICAL, "depth 1 searchmoves e1a1").best(), "e1c1");
    host.set("UCI_Chess960", true);
    assert_eq!(host.search(TACTICAL, "depth 1 searchmoves e1g1").best(), "e1h1");
    for rights in ["K", "G"] {
        let fen = format!("4k3/p7/8/8/8/8/8/5KR1 w {rights} - 0 1");
        assert_eq!(host.search(&fen, "depth 1 searchmoves O-O").best(), "f1g1");
    }
}

#[test]
fn chances_are_shown_on_request() {
    let mut host = Host::new();
    assert!(!host.search(START, "depth 2").mentions(" wdl "));
    host.set("UCI_ShowWDL", true);
    assert!(host.search("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "depth 2").mentions(" wdl 1000 0 0 "));
    // Any move brings the fifty-move draw, and taking the rook leaves bare kings.
    for fen in ["7k/8/8/8/8/8/8/KQ6 b - - 99 80", "7k/6R1/8/8/8/8/8/K7 b - - 0 1"] {
        assert!(host.search(fen, "depth 4").main_line().contains(" wdl 0 1000 0 "), "{fen}");
    }
}

#[test]
fn the_weakest_setting_still_takes_a_queen_and_mates_with_a_rook() {
    let mut host = Host::new();
    host.set("UCI_LimitStrength", true);
    host.set("UCI_Elo", 800);
    let answer = host.search(
        "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 12",
        "movetime 60000",
    );
    assert_eq!(answer.best(), "f3h4");
    assert!(field(answer.main_line(), "nodes").parse::<u64>().unwrap() < 2000);
    assert!(host.mates("8/8/8/4k3/8/8/8/KR6 w - - 0 1", "movetime 60000"));
}

#[test]
fn limits_say_when_the_search_ends_and_never_how_it_goes() {
    let seventh_iteration = |(mode, go): (bool, &str)| {
        let mut host = Host::new();
        host.set("UCI_AnalyseMode", mode);
        let answer = host.search("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", go);
        assert_eq!((answer.best(), field(answer.main_line(), "mate")), ("a1a6", "2"), "{go}");
        let line = answer.0.iter().find(|line| field(line, "depth") == "7").unwrap();
        field(line, "nodes").to_owned()
    };
    let limits = [
        (false, "depth 12"),
        (false, "nodes 20000"),
        (true, "nodes 20000"),
        (false, "wtime 600000"),
    ];
    let nodes = limits.map(seventh_iteration);
    assert!(nodes.iter().all(|count| *count == nodes[0]), "{nodes:?}");
}

#[test]
fn the_book_is_for_games_and_not_for_analysis() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my book.bin");
    // The starting position's key, g2g4, and a weight of 1.
    fs::write(
        &path,
        (0x463b_9618_1691_fc9c_u128 << 64 | (14 << 6 | 30) << 48 | 1 << 32).to_be_bytes(),
    )
    .unwrap();
    let mut host = Host::new();
    host.set("BookFile", path.display());
    assert_ne!(host.search(START, "wtime 60000 depth 6").best(), "g2g4");
    host.set("OwnBook", true);
    assert_eq!(host.search(START, "wtime 60000 depth 6").best(), "g2g4");
    assert_ne!(host.search(START, "depth 6").best(), "g2g4");
}

#[test]
fn weights_and_style_change_the_evaluation_and_a_bad_file_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let (good, bad) = (folder.path().join("good"), folder.path().join("bad"));
    fs::write(&good, "plumbline-weights 1\nmaterial 100,100 0,0 0,0 0,0 0,0\n").unwrap();
    fs::write(&bad, "plumbline-weights 1\n\ntempo x\n").unwrap();
    let mut host = Host::new();
    let score = |host: &mut Host| {
        field(host.search("4k3/8/8/8/8/8/PPP5/4K3 w - - 0 1", "depth 1").main_line(), "cp")
            .to_owned()
    };
    score(&mut host);
    let rows = include_str!("../../src/eval/weights.txt").lines().skip(2);
    let all = rows.filter(|row| !row.is_empty() && !row.starts_with('#')).count();
    let notice = format!("{} of {all} rows are missing", all - 1);
    assert!(host.set("EvalFile", good.display()).mentions(&notice));
    assert_eq!(score(&mut host), "300");
    assert!(host.set("EvalFile", bad.display()).mentions("line 3"));
    host.set("Material", 50);
    assert_eq!(score(&mut host), "150");
}

#[test]
fn the_log_file_records_both_directions_with_times() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut host) = (folder.path().join("log"), Host::new());
    host.set("Debug Log File", path.display());
    host.send("go depth 1");
    host.answer(&position(START));
    host.finish();
    let log = fs::read_to_string(path).unwrap();
    assert!(log.contains(" > go depth 1\n") && log.contains(" < bestmove "));
    assert!(log.lines().all(|line| line[..10].trim().parse::<f64>().is_ok()));
}

#[test]
#[cfg(not(feature = "spsa"))]
fn the_manual_lists_every_option() {
    let mut manual = include_str!("../../docs/uci.md").to_owned();
    if cfg!(feature = "cluster") {
        manual += include_str!("../../docs/cluster.md");
    }
    let handshake = run(&[], "uci");
    assert_eq!(handshake.code, Some(0));
    assert!(handshake.stdout.contains("\noption name ") && handshake.stdout.ends_with("uciok\n"));
    for line in handshake.stdout.lines().filter_map(|line| line.strip_prefix("option name ")) {
        let name = line.split(" type ").next().unwrap();
        assert!(manual.contains(&format!("`{name}`")), "{name}");
    }
}

#[test]
#[cfg(feature = "spsa")]
fn every_parameter_is_an_option_with_an_spsa_line() {
    let (handshake, parameters) = (run(&[], "uci"), run(&["spsa"], ""));
    assert_eq!((handshake.code, parameters.code), (Some(0), Some(0)));
    let lists = ["fast", "slow", ""].map(|pace| run(&["spsa", pace], "").stdout);
    for (name, lists_with_it) in [("lmr_base", 3), ("singular_margin", 2), ("decided_score", 1)] {
        let has_it = |list: &&String| list.contains(&format!("\n{name}, int, "));
        assert_eq!(lists.iter().filter(has_it).count(), lists_with_it, "{name}");
    }
    for line in parameters.stdout.lines() {
        let [name, "int", value, min, max, _, _] = line.split(", ").collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        assert!(handshake.stdout.contains(&format!(
            "option name {name} type spin default {value} min {min} max {max}"
        )));
    }
    let nodes = |option: &str| {
        run(&[option, "go depth 8"], "").stdout.split(" nodes ").last().unwrap()[..5].to_owned()
    };
    assert_ne!(
        nodes("setoption name lmr_base value 0"),
        nodes("setoption name lmr_base value 1600")
    );
}
