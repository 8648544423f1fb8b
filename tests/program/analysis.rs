//! `analyze` and `explain` from the shell.

use serde_json::Value;

use crate::host::{START, run};

pub fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn analyze_shows_the_board_and_a_numbered_line_for_each_depth() {
    let stdout =
        run(&["analyze", "--moves", "1. e4 e7e5 2.Nf3", "--depth", "5", "--lines", "2"], "").stdout;
    assert!(
        stdout.starts_with("8  r n b q")
            && stdout.contains("Black to move")
            && !stdout.contains('\x1b')
    );
    assert_eq!(stdout.lines().filter(|line| line.contains("s  2... ")).count(), 10);
}

#[test]
fn scores_for_programs_are_from_whites_side() {
    let answer =
        json(&run(&["analyze", "--moves", "f3", "e5", "g4", "--depth", "3", "--json"], "").stdout);
    assert_eq!(
        answer["lines"][0],
        json(
            r#"{"score":{"mate":-1},"wdl":[0,0,1000],"depth":3,"san":["Qh4#"],"uci":["d8h4"],"text":"2... Qh4#"}"#
        )
    );
}

#[test]
fn a_move_of_a_game_in_a_file_can_be_explained_and_its_lines_given_reasons() {
    let games = "1. d4 *\n\n{ A title }\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n";
    let ask =
        |words: &str| run(&Vec::from_iter(format!("{words} --pgn - --depth 5").split(' ')), games);
    let explained = json(&ask("explain --game 2 --at 3... --json").stdout);
    assert!(explained["move"]["text"].as_str().unwrap().contains("It allows mate in 1: 4. Qxf7#"));
    let lines = ask("analyze --game 2 --at 4 --lines 2 --why").stdout;
    assert!(
        lines.contains("Qxf7# (#1)\n  It is mate.\n") && lines.contains("It misses mate in 1"),
        "{lines}"
    );
    assert!(ask("analyze --game 2 --at 9b").stderr.contains("game 2 runs from 1. to 4..."));
    assert!(ask("explain --game 3").stderr.contains("there is no game 3, since it holds 2"));
}

#[test]
fn a_file_streams_in_order_past_bad_lines_whatever_the_jobs() {
    let input =
        format!("{START}\n\nnot a position\n6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8;\n").repeat(20);
    let [one, many] =
        ["1", "4"].map(|jobs| run(&["analyze", "--depth", "4", "--jobs", jobs], &input));
    assert_eq!(one.stdout, many.stdout);
    assert_eq!((many.code, many.stdout.lines().count()), (Some(1), 40));
    assert!(many.stderr.contains("line 79: ") && many.stderr.contains("solved: 20 of 20"));
}

#[test]
fn explain_gives_terms_that_add_up_and_the_reason_for_a_move() {
    let answer = json(
        &run(
            &["explain", "--moves", "e4 e5 Nf3 Nc6", "--move", "Ba6", "--depth", "8", "--json"],
            "",
        )
        .stdout,
    );
    let terms = answer["static"]["terms"].as_array().unwrap();
    assert!(terms.iter().all(|term| term["family"].is_string() && term["name"].is_string()));
    assert_eq!(
        terms.iter().map(|term| term["cp"].as_i64().unwrap()).sum::<i64>(),
        answer["static"]["cp"]
    );
    let reason = answer["move"]["text"].as_str().unwrap();
    assert!(reason.contains(" a bishop ") || reason.contains("the bishop on a6"), "{reason}");
    assert!(reason.contains(" to 3... bxa6"), "{reason}");
    let best =
        run(&["explain", "--moves", "e4 e5 Nf3 Qh4", "--move", "Nxh4", "--depth", "6"], "").stdout;
    assert!(best.contains("is best. It wins the queen."), "{best}");
    let forced =
        run(&["explain", "--moves", "e4 f5 Qh5", "--move", "g6", "--depth", "2"], "").stdout;
    assert!(forced.contains("2... g6 is the only legal move."));
}

#[test]
fn explain_names_the_motif_that_a_move_allows_misses_or_plays() {
    let first = |fen: &str, word: &str| {
        let answer = run(&["explain", "--fen", fen, "--move", word, "--depth", "8", "--json"], "");
        let motif = &json(&answer.stdout)["move"]["motifs"][0];
        format!("{} {} {}", motif["role"], motif["kind"], motif["squares"]).replace('"', "")
    };
    let fork = "2r3k1/5ppp/8/3N4/8/8/PP6/1K6 w - - 1 1";
    assert_eq!(first(fork, "Ne7+"), "played fork [e7,c8,g8]");
    assert_eq!(first(fork, "a3"), "missed fork [e7,c8,g8]");
    assert_eq!(first("2r4k/5ppp/8/3N4/8/8/PP6/1K6 b - - 1 1", "Kg8"), "allowed fork [e7,c8,g8]");
    assert_eq!(first("5rQk/6pp/7N/8/8/8/8/K7 b - - 1 1", "Rxg8"), "allowed smothered-mate [f7,h8]");
}

#[test]
fn errors_name_their_cause_and_fail() {
    for (arguments, cause) in [
        (&["explain", "--move", "e5"][..], "illegal move e5"),
        (&["analyze", "--fen", "8/8/8/8/8/8/8/8 w - -"], "the board is empty"),
        (&["analyze", "no-such-file"], "no-such-file"),
        (&["analyze", "--time", "soon"], "expected seconds"),
        (&["explain", "--syzygy", "no-such-folder"], "no-such-folder"),
        (&["annotate", "-"], "holds no game"),
        (&["analyze", "-"], "holds no position"),
        (&["analyze", "8/8/8/8/8/8/8/8 w"], "the board is empty"),
        (&["analyze", "file", "--moves", "e4"], "not a file"),
        (&["analyse", "--depth", "3"], "'analyze'"),
        (&["anotate", "games.pgn"], "'annotate'"),
    ] {
        let failed = run(arguments, "");
        assert!(
            failed.code != Some(0) && failed.stderr.contains(cause),
            "{arguments:?}: {}",
            failed.stderr
        );
    }
}

#[test]
fn analyze_takes_a_fen_and_points_games_to_annotate() {
    let fen = "6k1/5ppp/8/8/8/8/8/R3K3 b - -";
    let answer =
        json(&run(&["analyze", fen, "--moves", "Kh8", "--depth", "3", "--json"], "").stdout);
    assert_eq!(answer["bestmove"], "a1a8");
    for games in ["\n[Event \"x\"]\n[Site \"y\"]\n\n1. e4 *\n", "1. e4 e5 *"] {
        let refused = run(&["analyze", "-"], games);
        assert_eq!((refused.code, refused.stderr.lines().count()), (Some(1), 1));
        assert!(refused.stderr.contains("plumbline annotate"));
    }
}

#[test]
fn help_gives_a_guide_at_the_prompt_and_in_the_shell() {
    let (prompt, shell) = (run(&[], "help\n"), run(&["help"], ""));
    assert!(prompt.stdout.contains("go depth 20") && prompt.stderr.is_empty());
    assert!(shell.stdout.contains("plumbline annotate games.pgn"));
}

#[test]
fn supplied_answers_are_marked_without_a_search() {
    let fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
    let lines = [
        "bm Ra8#;; sm a1a8;",
        "bm Ra8#; sm Ra2;",
        "dm 2; sm Ra2; ce 32764;",
        "dm 2; sm Ra2; ce -32765;",
        "bm Ra8#;",
    ];
    let done =
        run(&["analyze", "-", "--supplied"], &lines.map(|line| format!("{fen} {line}\n")).concat());
    for words in ["solved: 2 of 4", "any length: 1 of 2", "line 5: sm names no move"] {
        assert!(done.stderr.contains(words), "{}", done.stderr);
    }
}
