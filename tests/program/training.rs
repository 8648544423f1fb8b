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
    let tuned = shell(folder.path(), "tune games --fit-scale --epochs 2 --out weights");
    assert_eq!(tuned.code, Some(0));
    assert!(tuned.stderr.contains("games: byte ") && tuned.stdout.contains("39 games"));
    assert!(tuned.stdout.contains("with a new scale: "));
    let loaded = run_in(folder.path(), &["setoption name EvalFile value weights", "isready"], b"");
    assert_eq!((loaded.code, loaded.stdout.as_str()), (Some(0), "readyok\n"));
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
}

fn opens_whole(weights: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games"), include_bytes!("../formats/games-1.bin")).unwrap();
    fs::write(folder.path().join("weights"), weights).unwrap();
    let tuned = shell(folder.path(), "tune games --weights weights --epochs 0 --out copy");
    assert!(tuned.stdout.contains(" 12 games") && tuned.stderr.is_empty());
    assert_eq!(
        shell(folder.path(), "tune copy --out games").stderr.matches("holds games").count(),
        1
    );
    let copy = fs::read_to_string(folder.path().join("copy")).unwrap();
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let copied: std::collections::HashSet<String> = copy.lines().map(words).collect();
    let rows = weights.lines().skip(1).filter(|line| !line.starts_with('#'));
    rows.for_each(|row| assert!(copied.contains(&words(row)), "{row}"));
}
