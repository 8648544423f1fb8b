//! `datagen` and `tune` from the shell.

use std::fs;
use std::path::Path;

use crate::host::{Run, run_in};

fn shell(folder: &Path, line: &str) -> Run {
    run_in(folder, &line.split(' ').collect::<Vec<_>>(), b"")
}

#[test]
fn one_seed_gives_the_same_bytes_and_a_second_run_adds_new_games() {
    let folder = tempfile::tempdir().unwrap();
    for (games, name) in [(6, "whole"), (2, "parts"), (4, "parts")] {
        let line = format!("datagen --games {games} --nodes 100 --seed 5 --threads 1 --out {name}");
        assert_eq!(shell(folder.path(), &line).code, Some(0));
    }
    assert_eq!(
        fs::read(folder.path().join("whole")).unwrap(),
        fs::read(folder.path().join("parts")).unwrap()
    );
}

#[test]
fn a_cut_off_file_is_reported_and_tuned_into_weights_that_load() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path().join("games");
    shell(folder.path(), "datagen --games 40 --nodes 50 --out games");
    let bytes = fs::read(&games).unwrap();
    fs::write(&games, &bytes[..bytes.len() - 5]).unwrap();
    let tuned = shell(folder.path(), "tune games --epochs 2 --out weights");
    assert_eq!(tuned.code, Some(0), "{}", tuned.stderr);
    assert!(tuned.stderr.contains("games: byte ") && tuned.stdout.contains("39 games"));
    let loaded = run_in(folder.path(), &["setoption name EvalFile value weights", "isready"], b"");
    assert_eq!((loaded.code, loaded.stdout.as_str()), (Some(0), "readyok\n"));
}

#[test]
fn a_few_games_do_not_undo_the_weights_and_worse_ones_are_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    fs::write(folder.path().join("games"), include_bytes!("../formats/games-1.bin")).unwrap();
    shell(folder.path(), "datagen --games 60 --nodes 50 --threads 1 --out games");
    assert_eq!(shell(folder.path(), "tune games --out weights").code, Some(0));
    let (built_in, tuned) = (include_str!("../../src/eval/weights.txt"), read("weights"));
    let changed = built_in.lines().zip(tuned.lines()).filter(|(old, new)| old != new);
    assert!((1..50).contains(&changed.count()));

    let naive = shell(folder.path(), "tune games --experience 0 --fit-scale --out weights");
    assert!(naive.code == Some(1) && naive.stdout.contains("with a new scale: "));
    assert!(naive.stderr.contains("worse than the starting ones; the result is in "));
    assert!(read("weights") == tuned && read("weights.new") != tuned);
}

#[test]
fn a_file_that_is_mostly_lost_fails_the_run_and_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let good = "4k3/8/8/8/8/8/P7/4K3 w - - [1.0]\n";
    let packed = zstd::encode_all(good.repeat(99_999).as_bytes(), 1).unwrap();
    fs::write(folder.path().join("cut"), &packed[..packed.len() - 9]).unwrap();
    fs::write(folder.path().join("bad"), "no position\n".repeat(30) + good).unwrap();
    fs::write(folder.path().join("weights"), "plumbline-weights 1\n").unwrap();
    for name in ["cut", "bad"] {
        let done = shell(folder.path(), &format!("tune {name} --epochs 0 --out weights"));
        assert!(done.code == Some(1) && done.stderr.contains(&format!("much of {name} could not")));
        assert_eq!(fs::read(folder.path().join("weights")).unwrap(), b"plumbline-weights 1\n");
    }
}

#[test]
fn no_command_overwrites_what_it_should_not() {
    let folder = tempfile::tempdir().unwrap();
    let notes = "4k3/8/8/8/8/8/P7/4K3 w - - [1.0]\n";
    fs::write(folder.path().join("notes"), notes).unwrap();
    for line in
        ["datagen --games 1 --out notes", "tune notes --out ./notes", "tune missing --out notes"]
    {
        assert_eq!(shell(folder.path(), line).code, Some(1), "{line}");
        assert_eq!(fs::read_to_string(folder.path().join("notes")).unwrap(), notes);
    }
}

#[test]
fn files_of_every_format_version_still_open_whole() {
    opens_whole(include_str!("../formats/weights-1.txt"));
    opens_whole(include_str!("../formats/weights-2.txt"));
    opens_whole(include_str!("../formats/weights-3.txt"));
    opens_whole(include_str!("../formats/weights-4.txt"));
    opens_whole(include_str!("../formats/weights-5.txt"));
}

fn opens_whole(weights: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games"), include_bytes!("../formats/games-1.bin")).unwrap();
    fs::write(folder.path().join("weights"), weights).unwrap();
    let tuned = shell(folder.path(), "tune games --weights weights --epochs 0 --out copy");
    assert!(tuned.stdout.contains(" 12 games") && tuned.stderr.is_empty());
    assert_eq!(
        shell(folder.path(), "tune copy --out games").stderr.matches("other than weights").count(),
        1
    );
    let copy = fs::read_to_string(folder.path().join("copy")).unwrap();
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let copied: std::collections::HashSet<String> = copy.lines().map(words).collect();
    let rows = weights.lines().skip(1).filter(|line| !line.starts_with('#'));
    rows.for_each(|row| assert!(copied.contains(&words(row)), "{row}"));
}
