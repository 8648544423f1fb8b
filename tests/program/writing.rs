//! The three rules of writing: refuse early, replace only what can be made again, discard no work.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::folder::{Folder, GAME, is_annotated, signal};
use crate::host::Run;

const OTHER: &str = "[White \"b\"]\n\n1. d4 d5 *\n\n";

#[test]
fn what_cannot_be_made_again_is_refused_before_the_work() {
    for (make, flags) in [
        ("cp other x", "g --out x"),
        ("cat g other > both; $A both --out x; rm both", "g --out x"),
        ("$A g | sed 's/Qh5/Qh5 {my idea}/' > x", "g --out x"),
        ("$A g | sed 's/\"a\"/\"Ann\"/' > x", "g --out x"),
        ("$P datagen --games 1 --nodes 9 --out x", "g --out x"),
        ("gzip -c g > x", "g --out x"),
        ("gzip -c g > x", "x --out x"),
        ("tar cf x g", "x --out x"),
        ("echo my notes > x", "g --out x"),
        ("echo my notes > x", "g --html x"),
        ("echo '{\"mine\": 1}' > x", "g --json --out x"),
        ("echo my notes > x", "g --puzzles x"),
    ] {
        let folder = Folder::new();
        folder.write("other", OTHER);
        folder.run(make);
        let before = fs::read(folder.path("x")).unwrap();
        // With this effort, only a refusal ends in time.
        let refused = folder.run(&format!("timeout 60 $P annotate --time 1000 {flags}"));
        assert!(refused.code == Some(1) && refused.stderr.contains("not replaced"), "{make}");
        assert_eq!(fs::read(folder.path("x")).unwrap(), before);
        assert_eq!(folder.names(), ["g", "other", "x"]);
    }
}

#[test]
fn an_earlier_result_for_these_games_is_replaced() {
    let folder = Folder::new();
    folder.write("other", OTHER);
    let done = folder.run(
        "set -e; $A g --out x; $A g --out x; $A - --out x < g; $A other g --out x
         $A g --json --out j; $A other --json --out j",
    );
    assert_eq!(done.code, Some(0), "{}", done.stderr);
    assert_eq!(folder.read("x").matches("[White ").count(), 2);
    assert_eq!(folder.names(), ["g", "j", "other", "x"]);
}

#[test]
fn games_from_a_pipe_go_beside_other_games() {
    let folder = Folder::new();
    folder.write("x", OTHER);
    let done = folder.run("cat g | $A - --out x");
    assert!(done.code == Some(1) && done.stderr.contains("x.new"));
    assert!(folder.read("x") == OTHER && is_annotated(&folder.read("x.new")));
    assert_eq!(folder.path("x.new").metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn a_partial_result_goes_beside_a_whole_one_however_many_signals_come_at_once() {
    let folder = Folder::new();
    folder.write("g", format!("Title\n\n{}", GAME.repeat(9)));
    folder.run("$A g --out x");
    let whole = folder.read("x");
    let child = folder.start_work("exec $P annotate g --out x --time 1000", "");
    folder.run(&format!("kill -INT {0}; sleep 0.01; kill -INT {0}", child.id()));
    signal(&child, "INT");
    let done = Run::from(child.wait_with_output().unwrap());
    assert!(done.code == Some(130) && done.stderr.contains("x.new"));
    assert!(folder.read("x") == whole && folder.read("x.new").matches("Qxf7#").count() == 9);
}

#[test]
fn a_name_of_the_greatest_length_is_written() {
    let (folder, name) = (Folder::new(), "é".repeat(127));
    assert_eq!(folder.run(&format!("$A g --out {name} && $A g --out {name}")).code, Some(0));
    assert!(is_annotated(&folder.read(&name)));
}

#[test]
fn a_late_error_keeps_the_finished_work_and_says_where() {
    let folder = Folder::new();
    folder.write("long", format!("{GAME}{OTHER}{{{}}}\n", "x".repeat(2 << 20)));
    let done = folder.run("$A long --out x");
    assert!(done.code == Some(1) && done.stderr.contains("what was finished is in x"));
    assert!(is_annotated(&folder.read("x")));

    // The report is larger than the limit, and the games are not.
    let done = folder.run("trap '' XFSZ; ulimit -f 4; $A g --out y --html page");
    assert!(done.code == Some(1) && done.stderr.contains("page: File too large"));
    assert!(is_annotated(&folder.read("y")) && !folder.path("page").exists());
}

#[test]
fn a_file_with_two_names_stays_whole_when_its_result_does_not_fit() {
    let folder = Folder::new();
    folder.write("g", GAME.repeat(8));
    let done = folder.run("ln g link; trap '' XFSZ; ulimit -f 2; $A g --out g");
    assert!(done.code == Some(1) && done.stderr.contains("g.new"), "{}", done.stderr);
    assert!(folder.read("link") == GAME.repeat(8) && is_annotated(&folder.read("g.new")));
}

#[test]
#[ignore = "needs mount namespaces, by unshare"]
fn mounts_take_a_result_or_stay_whole_on_a_full_disk() {
    let folder = Folder::new();
    let done = folder.run("cp g real; unshare -rm sh -c 'mount --bind real g && $A g --out g'");
    assert!(done.code == Some(0) && is_annotated(&folder.read("real")), "{}", done.stderr);

    // The disk has room for the games and for the draft, but not for the games to grow.
    folder.write("many", GAME.repeat(60));
    let done = folder.run(
        "mkdir d; size=$($A many | wc -c); unshare -rm sh -c \"
         mount -t tmpfs -o size=$((size + 8192)) none d; cp many d/g; ln d/g d/link
         $A d/g --out d/g; status=\\$?; cp d/link d/g.new .; exit \\$status\"",
    );
    assert!(done.code == Some(1) && done.stderr.contains("No space left"), "{}", done.stderr);
    assert_eq!(folder.read("link"), GAME.repeat(60));
    assert_eq!(folder.read("g.new").matches("[PlumblineScores ").count(), 60);
}
