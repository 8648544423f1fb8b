//! Two ranks under Open MPI's `mpirun`, on loopback.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::host::{Host, START, TACTICAL, field, position};

fn two_ranks() -> Host {
    let mut command = Command::new("mpirun");
    command
        .args(
            "--allow-run-as-root --oversubscribe --bind-to none --host localhost:2 -np 2"
                .split(' '),
        )
        .args("--mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo".split(' '))
        .arg(env!("CARGO_BIN_EXE_plumbline-cluster"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut host = Host::of(command.env_remove("RUST_LOG"));
    host.set("Hash", 8);
    host
}

/// The process ids of the ranks, in order.
fn ranks(host: &Host) -> Vec<String> {
    let children =
        Command::new("pgrep").args(["-P", &host.child.id().to_string()]).output().unwrap();
    let children = String::from_utf8(children.stdout).unwrap();
    let is_rank = |pid: &str, rank: usize| {
        let environment = std::fs::read_to_string(format!("/proc/{pid}/environ")).unwrap();
        environment.contains(&format!("OMPI_COMM_WORLD_RANK={rank}\0"))
    };
    (0..2).map(|rank| children.lines().find(|pid| is_rank(pid, rank)).unwrap().to_owned()).collect()
}

fn signal(name: &str, pid: &str) {
    assert!(Command::new("kill").args([name, pid]).status().unwrap().success());
}

/// Waits for a job that fails, and returns what it said on stderr.
fn last_words(mut host: Host, ranks: &[String]) -> String {
    let mut words = String::new();
    host.child.stderr.take().unwrap().read_to_string(&mut words).unwrap();
    assert!(!host.child.wait().unwrap().success());
    for pid in ranks {
        // A process that has ended has no command line, even before it is reaped.
        let is_gone =
            || std::fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default().is_empty();
        let pause = || std::thread::sleep(std::time::Duration::from_millis(10));
        assert!((0..1000).inspect(|_| pause()).any(|_| is_gone()));
    }
    words
}

#[test]
fn two_ranks_are_one_engine() {
    let mut host = two_ranks();
    let nodes = |host: &mut Host| {
        host.send("ucinewgame");
        field(host.search(TACTICAL, "depth 13").main_line(), "nodes").parse::<u64>().unwrap()
    };
    // Without the exchange the leader searches as it would alone, so the rest is the follower's.
    host.set("Share Hash", false);
    let mut alone = Host::new();
    alone.set("Hash", 8);
    assert!(nodes(&mut host) > nodes(&mut alone));

    host.set("Share Hash", true);
    host.set("Threads", 2);
    host.set("MultiPV", 3);
    assert!(host.search(TACTICAL, "wtime 2000 btime 2000").mentions("multipv 3"));
    host.send("position startpos\ngo ponder wtime 500 btime 500");
    host.assert_holds_its_move();
    host.send("ponderhit");
    host.answer(&position(START));
    host.send("go infinite\nstop");
    host.answer(&position(START));
    assert!(host.finish().is_empty());
}

#[test]
fn a_frozen_rank_holds_up_neither_the_answers_nor_the_end() {
    let mut host = two_ranks();
    let ranks = ranks(&host);
    host.send("go infinite");
    host.until("info depth 8");
    signal("-STOP", &ranks[1]);
    host.send("stop");
    let mut answers = vec![host.answer(&position(START))];
    while !answers.iter().any(|answer| answer.mentions("no answer; the search goes on")) {
        assert!(answers.len() < 1000);
        answers.push(host.search(TACTICAL, "movetime 100"));
    }
    host.send("go infinite\nquit");
    let words = last_words(host, &ranks);
    assert!(words.contains("rank 1 on ") && words.contains("does not answer"), "{words}");
}

#[test]
fn a_rank_that_dies_ends_the_job() {
    let mut host = two_ranks();
    let ranks = ranks(&host);
    host.send("go infinite");
    host.until("info depth 8");
    signal("-KILL", &ranks[1]);
    let words = last_words(host, &ranks);
    assert!(words.contains("rank 1"), "{words}");
}
