//! Syzygy tables. The tests that need real ones read the folder in `SYZYGY_PATH`, which must
//! hold those of three and four men; without it they say so and check nothing.

use std::fs;
use std::path::PathBuf;

use crate::host::{Host, START, field};

fn with_tables() -> Option<(Host, PathBuf)> {
    let Some(folder) = std::env::var_os("SYZYGY_PATH").map(PathBuf::from) else {
        eprintln!("skipped: SYZYGY_PATH is not set");
        return None;
    };
    let mut host = Host::new();
    host.set("SyzygyPath", folder.display());
    Some((host, folder))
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
fn hard_endings_are_won_at_any_depth_and_with_little_time_left() {
    let Some((mut host, _)) = with_tables() else { return };
    for fen in [
        "8/8/8/4k3/8/8/8/KBN5 w - - 0 1",
        "8/8/2r5/3k4/8/8/8/KQ6 w - - 0 1",
        "8/8/8/4k3/8/8/8/KR6 w - - 68 1",
    ] {
        assert!(host.mates(fen, "depth 1"), "{fen}");
    }
}

#[test]
fn a_win_that_the_fifty_move_rule_spoils_scores_as_a_draw() {
    let Some((mut host, _)) = with_tables() else { return };
    assert_eq!(
        field(host.search("8/8/8/4k3/8/8/8/KBN5 w - - 80 1", "depth 3").main_line(), "cp"),
        "0"
    );
}

#[test]
fn the_search_probes_up_to_the_limit() {
    let Some((mut host, _)) = with_tables() else { return };
    let fen = "8/8/2r5/3k4/8/1n6/8/1KQ5 w - - 0 1";
    assert_ne!(field(host.search(fen, "depth 8").main_line(), "tbhits"), "0");
    host.set("SyzygyProbeLimit", 0);
    assert_eq!(field(host.search(fen, "depth 8").main_line(), "tbhits"), "0");
}

#[test]
fn a_missing_table_is_named_once_and_play_goes_on() {
    let Some((mut host, tables)) = with_tables() else { return };
    let folder = tempfile::tempdir().unwrap();
    fs::copy(tables.join("KRvK.rtbw"), folder.path().join("KRvK.rtbw")).unwrap();
    host.set("SyzygyPath", folder.path().display());
    let fen = "8/8/8/4k3/8/8/8/KR6 w - - 0 1";
    assert!(host.search(fen, "depth 3").mentions("KRvK"));
    assert!(!host.search(fen, "depth 3").mentions("KRvK"));
}
