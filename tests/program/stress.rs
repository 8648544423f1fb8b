//! Thousands of interleaved commands, valid and mangled.

use fastrand::Rng;

use crate::host::{Host, TACTICAL};

const COMMANDS: &[&str] = &[
    "go depth 3",
    "go nodes 500",
    "go movetime 2",
    "go wtime 50 btime 50 winc 1 binc 1 movestogo 2",
    "go infinite",
    "go ponder wtime 60 btime 60",
    "go mate 1 nodes 900 searchmoves e2e4 g1f3",
    "stop",
    "ponderhit",
    "isready",
    "ucinewgame",
    "uci",
    "d",
    "eval",
    "position startpos moves e2e4 e7e5 g1f3",
    "position startpos moves f2f3 e7e5 g2g4 d8h4",
    "position fen 8/P7/8/8/8/2k5/8/4K2R w K - 98 70 moves O-O",
    "setoption name Threads value 3",
    "setoption name Threads value 1",
    "setoption name Hash value 1",
    "setoption name Hash value 2",
    "setoption name MultiPV value 3",
    "setoption name UCI_Chess960 value true",
    "setoption name UCI_ShowWDL value true",
    "setoption name King Safety value 150",
];

/// Spoils a line after its first word, so that a `go` is still a `go`.
fn mangle(line: &str, rng: &mut Rng) -> Vec<u8> {
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    let mut rest = rest.as_bytes().to_vec();
    for _ in 0..rng.usize(1..4) {
        let place = rng.usize(..=rest.len());
        match rng.u8(0..4) {
            0 => rest.truncate(place),
            1 => rest.insert(place, rng.u8(14..)),
            2 => rest.insert(place, rng.choice(*b" \t-/KQkp").unwrap()),
            _ => drop(rest.drain(place..rest.len().min(place + 2))),
        }
    }
    [first.as_bytes(), b" ", &rest].concat()
}

#[test]
fn every_go_gets_one_bestmove_and_every_isready_one_readyok() {
    let (mut rng, mut host) = (Rng::with_seed(2026), Host::new());
    let tactical = format!("position fen {TACTICAL} moves e1g1 h3g2");
    let (mut searches, mut pings) = (0, 0);
    let mut output = Vec::new();
    for round in 1..=5000 {
        let line = COMMANDS.get(rng.usize(..COMMANDS.len() + 2)).copied().unwrap_or(&tactical);
        searches += usize::from(line.starts_with("go"));
        pings += usize::from(line == "isready");
        let bytes = if rng.u8(..3) == 0 { mangle(line, &mut rng) } else { line.into() };
        host.write(&[&bytes[..], b"\n"].concat());
        // Catching up now and then makes commands land at every stage of a search.
        if round % 7 == 0 {
            pings += 1;
            host.send("isready");
            output.extend(host.until("readyok").0);
        }
    }
    host.send("stop");
    output.extend(host.finish());
    let count = |word: &str| output.iter().filter(|line| line.starts_with(word)).count();
    assert_eq!((count("bestmove"), count("readyok")), (searches, pings));
}
