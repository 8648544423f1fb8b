//! UCI as hosts really speak it.

use std::io::Write;
use std::process::Stdio;

use crate::host::{Host, Run, START, TACTICAL, after, field, position, program, run};

fn count(text: &str, start: &str) -> usize {
    text.lines().filter(|line| line.starts_with(start)).count()
}

#[test]
fn the_handshake_follows_the_grammar_of_uci() {
    let text = run(&[], "uci\n").stdout;
    let lines = Vec::from_iter(text.lines());
    let [name, author, options @ .., "uciok"] = &lines[..] else { panic!("{text}") };
    assert!(name.starts_with("id name Plumbline ") && author.starts_with("id author "));
    for line in options {
        let (name, kind) = line.strip_prefix("option name ").unwrap().split_once(" type ").unwrap();
        // Cute Chess takes these words for the start of the next field.
        let keywords = ["name", "type", "default", "min", "max", "var"];
        assert!(!name.split(' ').any(|word| keywords.contains(&word)), "{line}");
        match Vec::from_iter(kind.split(' '))[..] {
            ["button"] | ["check", "default", "true" | "false"] | ["string", "default", _] => {}
            ["spin", "default", default, "min", min, "max", max] => {
                assert!([min, default, max].map(|it| it.parse::<i64>().unwrap()).is_sorted());
            }
            _ => panic!("{line}"),
        }
    }
}

#[test]
fn untidy_text_is_understood() {
    let mut host = Host::new();
    host.write(b"\xef\xbb\xbfposition  startpos\tmoves  E2E4 \r\n\r\n\xff\xfe\0\n well go hurry depth 3 \r\n");
    assert_eq!(field(host.answer(&after(position(START), "e2e4")).main_line(), "depth"), "3");
}

#[test]
fn empty_clocks_and_extreme_limits_still_get_a_move() {
    let mut host = Host::new();
    for go in [
        "wtime -2 btime 205 winc 80",
        "wtime 0 btime 0 movestogo 0",
        "btime 100",
        "movetime 0",
        "nodes 0",
        "depth -1",
        "depth 1000 movetime 20",
        "wtime 99999999999999999999 winc 99999999999999999999 movestogo 99999999999 depth 2",
    ] {
        assert_ne!(host.search(TACTICAL, go).best(), "0000");
    }
}

#[test]
fn an_infinite_search_holds_its_move_even_when_solved() {
    let (mut host, fen) = (Host::new(), "8/5kR1/8/3K4/8/8/8/8 b - - 0 1");
    host.send(&format!("position fen {fen}\ngo infinite\nnonsense\ndebug on\nponderhit"));
    host.assert_holds_its_move();
    host.send("stop");
    assert!(host.until("bestmove").mentions("bestmove f7g7"));
}

#[test]
fn pondering_waits_for_the_hit_and_then_uses_the_clock() {
    let mut host = Host::new();
    host.send("go ponder wtime 100 btime 100");
    host.assert_holds_its_move();
    host.send("ponderhit");
    assert!(host.answer(&position(START)).mentions(" ponder "));
}

#[test]
fn a_search_that_is_cut_short_anywhere_names_a_legal_reply_to_ponder_on() {
    let mut host = Host::new();
    for nodes in (1..3000).step_by(37) {
        let answer = host.search(START, &format!("nodes {nodes}"));
        let reply = field(answer.0.last().unwrap(), "ponder");
        assert_ne!(reply, "", "after {nodes} nodes");
        after(after(position(START), answer.best()), reply);
    }
    let mate = host.search("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "depth 3");
    assert_eq!(mate.0.last().unwrap(), "bestmove a1a8");
}

#[test]
fn stop_and_ponderhit_reach_the_searches_that_they_follow() {
    let mut host = Host::new();
    host.send("go ponder wtime 900000\nstop\ngo ponder depth 7\nponderhit");
    host.answer(&position(START));
    assert_eq!(field(host.answer(&position(START)).main_line(), "depth"), "7");
    host.send("go depth 99\ngo depth 99\nstop");
    assert_eq!(count(&host.finish().join("\n"), "bestmove"), 2);
}

#[test]
fn at_the_end_of_input_bounded_searches_finish_and_an_endless_one_stops() {
    let Run { code, stdout, .. } =
        run(&[], "go depth 9\nposition startpos moves e2e4\ngo depth 9\ngo infinite");
    assert_eq!((code, count(&stdout, "bestmove")), (Some(0), 3));
    assert!(count(&stdout, "info depth 9 ") >= 2);
}

#[test]
fn quit_ends_any_work() {
    for work in ["go depth 150", "go perft 20", "go depth 150\ngo infinite"] {
        let mut host = Host::new();
        host.send(&format!("{work}\nquit\nd"));
        assert!(!host.finish().join("\n").contains("Fen"));
    }
}

#[test]
fn a_closed_output_ends_the_engine_quietly() {
    let mut child = program().stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"go infinite\n").unwrap();
    let Run { code, stderr, .. } = child.wait_with_output().unwrap().into();
    assert_eq!((code, &*stderr), (Some(0), ""));
}

#[test]
fn arguments_run_as_commands_each_to_its_end() {
    assert_eq!(count(&run(&["go", "depth", "7"], "").stdout, "info depth 7 "), 1);
    let stdout = run(&["position startpos moves e2e4", "go depth 7", "d", "quit"], "").stdout;
    assert!(stdout.contains("info depth 7 ") && stdout.ends_with("RNBQKBNR b KQkq - 0 1\n"));
    assert!(run(&["--version"], "").stdout.starts_with("plumbline 0."));
    assert!(run(&["--help"], "").stdout.contains("go depth 20"));
    let mistyped = run(&["anlyze"], "");
    assert!(mistyped.code == Some(2) && mistyped.stderr.contains("anlyze"));
}

#[test]
fn a_bad_position_gets_no_move_until_the_next_good_one() {
    let mut host = Host::new();
    let too_long = format!("startpos moves{}", " g1f3 g8f6 f3g1 f6g8".repeat(60_000));
    for (bad, cause) in [
        ("startpos moves d2d4 a1f8", "a1f8"),
        ("fen 8/8/8/8/8/8/4P3/4K3 w", "king"),
        (&too_long, "1 MiB"),
    ] {
        host.send(&format!("position {bad}\ngo depth 2\ngo infinite"));
        let first = host.until("bestmove");
        assert!(first.mentions("info string") && first.mentions(cause));
        assert_eq!((first.best(), host.until("bestmove").best()), ("0000", "0000"));
        host.search(START, "depth 2");
    }
}

#[test]
fn a_game_at_odds_gets_its_moves() {
    let mut host = Host::new();
    for fen in [
        "rnbqkbnr/pppppppp/4q3/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1",
        "4k3/pppppppp/8/8/8/8/PPPPPPPP/2B1K1B1 w - - 0 1",
        "nnnnknnn/pppppppp/2pppp2/1pp2pp1/8/8/PPPPPPPP/RNBQKBNR w KQ - 0 1",
    ] {
        host.send(&format!("position fen {fen}\ngo nodes 20000"));
        assert_ne!(host.until("bestmove").best(), "0000", "{fen}");
    }
}

#[test]
fn a_finished_game_gets_a_score_and_no_move() {
    let stdout = run(&["position startpos moves f2f3 e7e5 g2g4 d8h4", "go depth 5"], "").stdout;
    assert!(stdout.contains("score mate 0") && stdout.ends_with("bestmove 0000\n"));
}

#[test]
fn one_thread_is_reproducible_after_a_new_game() {
    let mut host = Host::new();
    let mut search = || {
        host.send("ucinewgame");
        let answer = host.search(TACTICAL, "depth 9");
        (field(answer.main_line(), "nodes").to_owned(), answer.0.last().cloned())
    };
    assert_eq!(search(), search());
}

#[test]
fn perft_lists_the_moves_and_their_total() {
    let stdout = run(&[], "go perft 3\nquit\n").stdout;
    assert!(stdout.contains("e2e4: 600\n") && stdout.ends_with("Nodes searched: 8902\n"));
}

#[test]
fn go_mate_ends_with_the_mate_or_without_one() {
    let mut host = Host::new();
    assert_eq!(
        field(host.search("7k/8/5K2/8/8/8/8/R7 w - - 0 1", "mate 2").main_line(), "mate"),
        "2"
    );
    assert_eq!(
        field(host.search("7k/7p/8/8/8/8/P7/K7 w - - 0 1", "mate 1").main_line(), "mate"),
        ""
    );
}

#[test]
fn eval_shows_families_that_add_up() {
    let stdout = run(&[&format!("position fen {TACTICAL}"), "eval"], "").stdout;
    let nets = stdout.lines().skip(1).take_while(|line| !line.starts_with("total"));
    let sum: f64 = nets.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum();
    let total: f64 = field(stdout.lines().last().unwrap(), "Evaluation:").parse().unwrap();
    assert!((sum - total).abs() < 1.5, "{stdout}");
}

#[test]
fn logs_go_to_stderr_only() {
    let output = program()
        .args(["go", "depth", "2"])
        .env("RUST_LOG", "trace")
        .stderr(Stdio::piped())
        .output();
    let Run { stdout, stderr, .. } = output.unwrap().into();
    assert!(stderr.contains("searched"));
    assert_eq!(count(&stdout, "info") + count(&stdout, "bestmove"), stdout.lines().count());
}

#[test]
fn genfens_prints_legal_openings_that_depend_on_the_seed() {
    let fens = |seed: u64| run(&[&format!("genfens 5 seed {seed} book None"), "quit"], "").stdout;
    let first = fens(u64::MAX);
    let openings =
        first.lines().map(|line| position(line.strip_prefix("info string genfens ").unwrap()));
    assert_eq!(openings.collect::<std::collections::HashSet<_>>().len(), 5);
    assert_eq!(first, fens(u64::MAX));
    assert_ne!(first, fens(2));
}

#[test]
fn bench_ends_as_openbench_expects() {
    let stdout = run(&["bench"], "").stdout;
    let words: Vec<&str> = stdout.lines().last().unwrap().split(' ').collect();
    let each: u64 = stdout
        .lines()
        .filter(|line| line.contains('/'))
        .map(|line| line[..9].trim().parse::<u64>().unwrap())
        .sum();
    assert_eq!((words[0].parse(), words[1], words[3]), (Ok(each), "nodes", "nps"));
}

#[test]
fn reasons_come_at_the_prompt_and_in_an_analysis_but_never_in_timed_play() {
    let mut host = Host::new();
    host.send("setoption name Explain value true\nposition startpos moves 1.e4 e5 2. Qh5 Nc6 f1c4");
    host.send("explain Nf6\ngo depth 6");
    let answer = host.until("bestmove");
    assert!(answer.mentions("info string White threatens mate in 1: 4. Qxf7#."));
    assert!(answer.mentions("It allows mate in 1") && answer.mentions("is best. It parries"));
    host.send("go wtime 900 btime 900");
    assert!(!host.until("bestmove").mentions("info string"));
    host.send("go infinite");
    host.until("info string 3... ");
    host.send("stop\nexplain Ke3\nisready");
    assert!(host.until("readyok").mentions("Ke3"));
}
