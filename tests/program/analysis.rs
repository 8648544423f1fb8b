//! `analyze`, `explain` and `annotate` from the shell.

use std::fs;

use serde_json::Value;

use crate::host::{START, run, run_in};

const BLUNDER: &str = "[White \"Réti\"]\n\n1. e4 { mine } e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n";

fn json(text: &str) -> Value {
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
    assert_eq!(answer["lines"][0], json(r#"{"score":{"mate":-1},"san":["Qh4#"],"uci":["d8h4"]}"#));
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
fn annotate_marks_a_blunder_and_a_second_run_adds_nothing() {
    let once = run(&["annotate", "-", "--depth", "7"], BLUNDER).stdout;
    let flat = once.replace('\n', " ");
    assert!(
        flat.contains("3... Nf6?? { [%eval #1] } { This allows mate in 1: 4. Qxf7#."),
        "{once}"
    );
    assert!(flat.contains("{ mine }") && flat.contains("( 3... "));
    assert_eq!(run(&["annotate", "-", "--depth", "7"], &once).stdout, once);
}

#[test]
fn what_the_game_shows_later_marks_the_move_that_allowed_it() {
    let pgn = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n1. e4 f6 2. d4 g5 3. Qh5# 1-0";
    let flat = run(&["annotate", "-", "--nodes", "1"], pgn).stdout.replace('\n', " ");
    assert!(flat.contains("Nf6?? { [%eval #1] } { This allows mate in 1"), "{flat}");
    assert!(flat.contains("g5?? { [%eval #1] } { This allows mate in 1"), "{flat}");
}

#[test]
fn a_missed_mate_or_a_lost_queen_is_named_even_in_a_won_game() {
    for (fen, moves, words) in [
        ("7k/8/6K1/8/8/8/1R6/R7 w - - 0 1", "Rc1", "misses mate in 1"),
        ("2r4k/6pp/8/8/8/1NN2BB1/1Q3PPP/R3R1K1 w - - 0 1", "Qb1 h6 Qc2 Kg8 Ne2 Rxc2", "the queen"),
    ] {
        let pgn = format!("[FEN \"{fen}\"] {moves}");
        let written = run(&["annotate", "-", "--depth", "3"], &pgn).stdout;
        assert!(written.contains("?!") && written.contains(words), "{written}");
    }
}

#[test]
fn annotating_in_place_keeps_an_illegal_game_and_reads_latin_1() {
    let folder = tempfile::tempdir().unwrap();
    let (path, illegal) =
        (folder.path().join("games.pgn"), "[Event \"x\"]\n\n1.e4   e5 2.Ke3 {kept} *\n");
    let latin1: Vec<u8> = format!("{illegal}\n{BLUNDER}")
        .replace('\n', "\r\n")
        .chars()
        .map(|letter| letter as u8)
        .collect();
    fs::write(&path, latin1).unwrap();
    let done = run_in(
        folder.path(),
        &["annotate", "games.pgn", "--out", "games.pgn", "--depth", "3"],
        b"",
    );
    assert!(done.code == Some(1) && done.stderr.contains("game 1 at line 1: move 2 of White"));
    let written = fs::read_to_string(&path).unwrap();
    assert!(written.starts_with(illegal) && written.contains("Réti") && written.contains("Nf6??"));
}

#[test]
fn the_input_survives_a_run_that_fails() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) =
        (folder.path().join("g"), format!("{BLUNDER}\n{{{}}}\n", "x".repeat(2 << 20)));
    fs::write(&path, &text).unwrap();
    for output in ["--out", "--html"] {
        assert_eq!(
            run_in(folder.path(), &["annotate", "g", output, "g", "--depth", "1"], b"").code,
            Some(1)
        );
        assert!(fs::read_to_string(&path).unwrap() == text);
    }
}

#[test]
fn an_input_without_games_leaves_the_output_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("kept"), BLUNDER).unwrap();
    for input in [&b""[..], b"hello world"] {
        assert_eq!(run_in(folder.path(), &["annotate", "-", "--out", "kept"], input).code, Some(1));
        assert_eq!(fs::read_to_string(folder.path().join("kept")).unwrap(), BLUNDER);
    }
}

#[test]
fn names_and_comments_cannot_become_markup_in_the_report() {
    let folder = tempfile::tempdir().unwrap();
    let hostile = "</script><!--<img src=x>";
    let pgn = BLUNDER.replace("Réti", hostile).replace("mine", hostile);
    run_in(folder.path(), &["annotate", "-", "--html", "page", "--depth", "4"], pgn.as_bytes());
    let page = fs::read_to_string(folder.path().join("page")).unwrap();
    assert!(!page.contains("<img") && !page.contains("http:") && !page.contains("https:"));
    let game =
        json(page.split("class=\"game\">").nth(1).unwrap().split("</script>").next().unwrap());
    assert_eq!(
        (&game["white"]["name"], &game["moves"][0]["comments"][0]),
        (&hostile.into(), &hostile.into())
    );
    assert_eq!(game["moves"][5]["fault"]["squares"], json(r#"["f7","e8"]"#));
}
