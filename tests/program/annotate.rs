//! `annotate` from the shell.

use std::fs;

use crate::analysis::json;
use crate::host::{run, run_in};

const BLUNDER: &str = "[White \"Réti\"]\n\n1. e4 { mine } e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n";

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
    assert_eq!(game["moves"][5]["mark"]["sequel"]["moves"][1]["squares"], json(r#"["f7","e8"]"#));
}

#[test]
fn several_files_make_one_run_with_a_json_line_for_each_game() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a"), "[White \"x\"]\n\n1. e5 *\n").unwrap();
    fs::write(folder.path().join("b"), BLUNDER).unwrap();
    let done = run_in(
        folder.path(),
        &["annotate", "a", "b", "--json", "--depth", "5", "--player", "RÉTI"],
        b"",
    );
    let games: Vec<_> = done.stdout.lines().map(json).collect();
    let [unread, game] = &games[..] else { panic!("{}", done.stdout) };
    assert!(unread["game"] == 1 && unread["error"].as_str().unwrap().contains("move 1 of White"));
    assert!(game["game"] == 2 && game["file"] == "b" && game["player"] == "white");
    assert!(game["eco"] == "C20" && game["opening"] == "King's Pawn Game: Wayward Queen Attack");
    assert!(game["accuracy"]["white"].as_f64() > game["accuracy"]["black"].as_f64());
    let blunder = &game["moves"][5];
    assert!(blunder["mark"] == "??" && blunder["score"]["mate"] == 1);
    assert!(
        blunder["findings"][0]["kind"] == "mate" && blunder["findings"][0]["role"] == "allowed"
    );
    assert!(done.stderr.contains("\nRéti  ") && done.stderr.contains("King's Pawn Game, as White"));
    assert_eq!(done.code, Some(1));
}

#[test]
fn a_player_who_is_not_there_gets_the_names_that_are() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("g"), BLUNDER).unwrap();
    for (input, is_annotated) in [("g", false), ("-", true)] {
        let stdin = if is_annotated { BLUNDER } else { "" };
        let done = run_in(
            folder.path(),
            &["annotate", input, "--player", "Tal", "--depth", "1", "--html", "page"],
            stdin.as_bytes(),
        );
        assert!(done.stderr.contains("'Tal' plays in none") && done.stderr.ends_with("1  Réti\n"));
        assert!(!folder.path().join("page").exists());
        assert_eq!((done.code, done.stdout.contains("%eval")), (Some(1), is_annotated));
    }
}

#[test]
fn puzzles_replace_earlier_puzzles() {
    let folder = tempfile::tempdir().unwrap();
    let game = b"[FEN \"2r3k1/5ppp/8/3N4/8/8/PP6/1K6 w - - 1 30\"] 30. a3";
    for _ in 0..2 {
        let done =
            run_in(folder.path(), &["annotate", "-", "--puzzles", "p", "--depth", "5"], game);
        assert!(done.code == Some(0) && done.stderr.ends_with("Puzzles: 1\n"));
    }
    assert_eq!(fs::read_to_string(folder.path().join("p")).unwrap().matches("30. Ne7+").count(), 1);
}
