//! A second review replaces the notes of the first, and nobody else's.

use crate::host::run;

const GAME: &str =
    "1. e4 e5 2. Nf3 Nc6 3. Bc4 Nd4 4. Nxe5 Qg5 5. Nxf7 Qxg2 6. Rf1 Qxe4+ 7. Be2 Nf3# 0-1";

fn review(pgn: &str, flags: &str) -> String {
    let line = format!("annotate - {flags}");
    run(&Vec::from_iter(line.split(' ')), pgn).stdout
}

fn flat(pgn: &str) -> String {
    pgn.replace('\n', " ")
}

#[test]
fn a_deeper_review_of_a_shallow_one_is_the_deeper_review() {
    let (shallow, deep) = (review(GAME, "--depth 1"), review(GAME, "--depth 8"));
    assert_ne!(shallow, deep);
    assert_eq!(review(&shallow, "--depth 8"), deep);
    // Other programs join the comments of a move, and break lines elsewhere.
    let (tags, moves) = shallow.split_once("\n\n").unwrap();
    let joined = format!("{tags}\n\n{}", flat(moves).replace("} { ", ""));
    assert_eq!(review(&joined, "--depth 8"), deep);
    assert!(deep.starts_with("[Event \"?\"]\n") && deep.lines().all(|line| line.len() < 80));
}

#[test]
fn the_unsigned_notes_of_the_first_release_are_replaced_too() {
    let annotated = include_str!("../formats/annotated-1.pgn");
    assert!(annotated.contains("This "));
    assert_eq!(review(annotated, "--depth 8"), review(GAME, "--depth 8"));
}

#[test]
fn what_a_person_adds_or_changes_stays() {
    let first = flat(&review("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0", "--depth 3"));
    let edited = first
        .replace("Nf6??", "Nf6!?")
        .replace("This allows mate", "This sadly allows mate")
        .replace(") 4.", "{ mine } ) ( 3... Nh6 ) 4.")
        .replace("2. Bc4 { ", "2. Bc4 { Italian ");
    let second = flat(&review(&edited, "--depth 5"));
    for kept in [
        "Nf6!?",
        "This sadly allows",
        "{ mine }",
        "( 3... Nh6 )",
        "{ Italian }",
        "This allows mate",
    ] {
        assert_eq!(second.matches(kept).count(), 1, "{kept}: {second}");
    }
}

#[test]
fn another_engines_notes_stay_beside_our_reason_unless_they_are_to_be_replaced() {
    let theirs = "1. d4 { [%eval 0.11] } e5 2. Bh6? { Mistake. dxe5 was best. } \
        { [%eval -9.99] [%clk 0:01:00] } ( 2. dxe5 ) Nxh6 *";
    let once = review(theirs, "--depth 5");
    assert_eq!(review(&review(theirs, "--depth 1"), "--depth 5"), once);
    for kept in ["d4 { [%eval 0.11] }", "Bh6? {", "[%eval -9.99]", "( 2. dxe5 )", "{ This "] {
        assert!(flat(&once).contains(kept), "{kept}: {once}");
    }
    let replaced = flat(&review(theirs, "--depth 5 --replace"));
    assert!(replaced.contains("Bh6?? {") && !replaced.contains("-9.99"), "{replaced}");
    assert!(replaced.contains("{ Mistake. dxe5 was best. } { [%clk 0:01:00] }"));
}
