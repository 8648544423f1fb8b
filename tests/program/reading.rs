//! Inputs as people get them: packed, damaged, or of another game than chess.

use std::fs;
use std::io::{Cursor, Write};

use crate::host::{run, run_in};

const GAME: &str = "[White \"a\"]\n\n1. d4 {+0.20/9} d5 {-0.20/9} 1/2-1/2\n\n";
const POSITION: &str = "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - - c9 \"1/2-1/2\";\n";

fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn packings(text: &str) -> [Vec<u8>; 4] {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    gzip.write_all(text.as_bytes()).and(bzip2.write_all(text.as_bytes())).unwrap();
    let zstd = zstd::encode_all(text.as_bytes(), 1).unwrap();
    [gzip.finish().unwrap(), bzip2.finish().unwrap(), zstd, zip(&[("a", text)])]
}

#[test]
fn every_command_reads_a_packed_file_like_the_plain_one() {
    let folder = tempfile::tempdir().unwrap();
    for (text, command) in [
        (GAME, "annotate f --depth 1 --player a"),
        (GAME, "annotate - --depth 1"),
        (GAME, "fit-wdl f"),
        (GAME, "genfens 2 seed 1 book f"),
        (POSITION, "genfens 2 seed 1 book f"),
        (POSITION, "analyze f --depth 1"),
        (POSITION, "analyze --depth 1"),
    ] {
        let answer = |bytes: &[u8]| {
            fs::write(folder.path().join("f"), bytes).unwrap();
            let done = run_in(folder.path(), &Vec::from_iter(command.split(' ')), bytes);
            assert_eq!(done.code, Some(0), "{command}: {}", done.stderr);
            done.stdout
        };
        let plain = answer(text.as_bytes());
        assert!(plain.len() > 20 && !plain.contains("f: "), "{command}: {plain}");
        packings(text).iter().for_each(|packed| assert_eq!(answer(packed), plain, "{command}"));
    }
}

#[test]
fn an_archives_members_are_named_and_what_is_no_pgn_never_reaches_the_output() {
    let annotate = |bytes: &[u8]| run_in(".".as_ref(), &["annotate", "-", "--depth", "1"], bytes);
    let done = annotate(&zip(&[("README", "Dear reader"), ("a", GAME), ("b", "1. e5 *")]));
    assert!(done.stdout.contains("[%eval") && !done.stdout.contains("Dear"));
    assert!(done.stderr.contains("README: it holds no games") && done.stderr.contains("b: game 2"));
    for (bytes, cause) in
        [(&b"\x01\0\x02 \xff"[..], "not text"), (b"7z\xbc\xaf\x27\x1c", "7z is not")]
    {
        let done = annotate(bytes);
        assert!(done.code == Some(1) && done.stdout.is_empty() && done.stderr.contains(cause));
    }
}

#[test]
fn a_damaged_game_is_passed_through_and_a_doubtful_one_is_named() {
    let damaged = "1. d4 d5 2. c4 e6 4. Nc3 Nf6 *\n\n";
    let done = run(&["annotate", "-", "--depth", "1"], damaged);
    assert!(done.code == Some(1) && done.stdout == damaged && done.stderr.contains("'4. Nc3'"));
    let done = run(&["annotate", "-", "--depth", "1"], "[Result \"0-1\"] 1. d4 d5 2. Kd4 *");
    assert!(
        done.stderr.contains("electronic board") && done.stderr.contains("Result tag says 0-1")
    );
    assert!(done.code == Some(0) && done.stdout.contains("{ 2. Kd4 }"));
}

#[test]
fn a_position_of_another_variant_is_named() {
    for (line, variant) in [
        ("k7/8/8/8/8/8/8/K6R[] w - -", "crazyhouse"),
        ("k7/8/8/8/8/8/8/K6R w - - 3+3 0 1", "three-check"),
    ] {
        let done = run(&["analyze", "-", "--depth", "1"], line);
        assert!(done.code == Some(1) && done.stderr.contains(variant), "{}", done.stderr);
    }
}
