use super::{Motif, Part};
use crate::analysis::tests::compare;
use crate::board::tests::game;
use crate::search::Score;

/// The sentences for a line that is five pawns better than a quiet move, or mates.
fn played(fen: &str, line: &str, quiet: &str) -> Vec<String> {
    let plies = line.split(' ').count();
    let score = if line.ends_with('#') { Score::mate_in(plies) } else { Score::DRAW };
    let comparison = compare(&game(fen), (line, score), (quiet, Score::estimate(-500)));
    let sentence = |motif: &Motif| format!("{} {}.", motif.line.last(), motif.predicate());
    comparison.motifs(Part::Played).iter().map(sentence).collect()
}

#[test]
fn each_motif_is_named_with_its_men() {
    for (fen, line, quiet, sentence) in [
        (
            "2r3k1/8/8/3N4/8/8/P7/K7 w - - 1 1",
            "Ne7+ Kf7 Nxc8",
            "Kb2",
            "1. Ne7+ forks the king and the rook on c8.",
        ),
        (
            "8/8/8/4k2q/8/R7/8/K7 w - - 1 1",
            "Ra5+ Kd4 Rxh5",
            "Kb2",
            "1. Ra5+ skewers the king and the queen on h5.",
        ),
        (
            "4k3/3p4/4n3/8/5P2/8/8/K3R3 w - - 1 1",
            "f5 Kf7 fxe6+ dxe6",
            "Kb2",
            "1. f5 works because the knight on e6 is pinned to the king.",
        ),
        (
            "6k1/5p2/6n1/8/8/1B6/8/K5Q1 w - - 1 1",
            "Qxg6+ Kf8",
            "Kb2",
            "1. Qxg6+ works because the pawn on f7 is pinned to the king.",
        ),
        (
            "3q2k1/8/8/8/8/3B4/8/K2R4 w - - 1 1",
            "Bh7+ Kxh7 Rxd8",
            "Kb2",
            "1. Bh7+ discovers an attack by the rook on d1 on the queen on d8.",
        ),
        (
            "4k3/7q/8/8/4N3/8/8/K3R3 w - - 1 1",
            "Nf6+ Kf7 Nxh7",
            "Kb2",
            "1. Nf6+ gives double check with the rook on e1 and the knight on f6.",
        ),
        ("6k1/8/8/3b4/8/8/8/K2R4 w - - 1 1", "Rxd5", "Kb2", "1. Rxd5 takes the undefended bishop."),
        (
            "6k1/8/8/8/8/1P6/b1P5/2K5 w - - 1 1",
            "Kb2 Bxb3 cxb3",
            "Kd1",
            "1. Kb2 traps the bishop on a2.",
        ),
        (
            "6k1/6p1/5n2/3b2B1/8/8/8/K2R4 w - - 1 1",
            "Bxf6 gxf6 Rxd5",
            "Kb2",
            "1. Bxf6 removes the defender of the bishop on d5.",
        ),
        (
            "3qk3/5p2/8/8/2B5/8/8/K2Q4 w - - 1 1",
            "Bxf7+ Kxf7 Qxd8",
            "Kb2",
            "1. Bxf7+ deflects the king from guarding d8.",
        ),
        ("7k/P7/8/8/8/8/8/K7 w - - 1 1", "a8=Q+ Kg7", "Kb2", "1. a8=Q+ makes a new queen."),
        ("6k1/5ppp/8/8/8/8/8/K2R4 w - - 1 1", "Rd8#", "Kb2", "1. Rd8# is a back-rank mate."),
        ("6rk/6pp/8/6N1/8/8/8/K7 w - - 1 1", "Nf7#", "Kb2", "1. Nf7# is a smothered mate."),
        ("7k/8/8/8/8/1q6/6R1/K7 w - - 1 1", "Rg8+ Kxg8", "Rb2", "1. Rg8+ leads to stalemate."),
        (
            "6k1/6p1/8/7Q/8/q7/r7/6K1 w - - 1 1",
            "Qe8+ Kh7 Qh5+ Kg8",
            "Kh1",
            "1. Qe8+ starts a perpetual check.",
        ),
    ] {
        assert_eq!(played(fen, line, quiet).first().map_or("", String::as_str), sentence, "{fen}");
    }
}

#[test]
fn a_queen_is_trapped_though_it_pins_the_guard_of_its_way_out() {
    let found = played("6k1/8/8/8/8/4N1Pp/4KP1q/R2R4 w - - 1 1", "Rh1 Qxh1 Rxh1", "Rab1");
    assert_eq!(found, ["1. Rh1 traps the queen on h2."]);
}

#[test]
fn a_pattern_that_wins_nothing_is_not_named() {
    // The rook takes the forking knight, and the bishop is only taken back.
    assert!(played("2r3k1/r7/8/3N4/8/8/P7/K7 w - - 1 1", "Ne7+ Rxe7", "Kb2").is_empty());
    assert!(played("1r4k1/8/8/3b4/8/8/8/K2R4 w - - 0 1", "Rxd5", "Re1").is_empty());
}

#[test]
fn a_worse_move_allows_the_opponents_motif() {
    let start = game("2r3k1/8/8/3N4/8/8/P7/K7 b - - 1 1");
    let comparison = compare(&start, ("Kf7", Score::DRAW), ("Rd8 Ne7+ Kf7", Score::DRAW));
    assert!(comparison.motifs(Part::Allowed).is_empty());
    let start = game("2r4k/8/8/3N4/8/8/P7/K7 b - - 1 1");
    let worse = ("Kg8 Ne7+ Kf7 Nxc8", Score::estimate(-500));
    let comparison = compare(&start, ("Kg7", Score::DRAW), worse);
    let [motif] = &comparison.motifs(Part::Allowed)[..] else { panic!() };
    assert_eq!(motif.text(), "allows 2. Ne7+, which forks the king and the rook on c8");
    assert_eq!(crate::analysis::square_names(motif.squares()), ["e7", "c8", "g8"]);
    assert_eq!(
        comparison.flaws()[0].clause(),
        "loses a rook to 2. Ne7+, which forks the king and the rook on c8: 2... Kf7 3. Nxc8"
    );
}
