//! A leader and a follower on threads, over a link in memory. tests/program has those over MPI.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::exchange::Exchange;
use super::follower::Follower;
use super::leader::Leader;
use super::link::{Link, Message, Topic, WINDOW};
use super::messages::{Orders, Status, decode, encode};
use super::roster::{BuildId, Roster};
use crate::board::tests::{game, random_positions};
use crate::board::{Game, Move};
use crate::engine::{Engine, Event, Limits};
use crate::eval::Weights;
use crate::search::{
    Ballot, Bound, Line, Outbox, Request, Score, Searcher, Task, TranspositionTable, TtEntry,
};

/// One end of a link between two ranks, with a channel for each topic.
struct Pipe {
    rank: usize,
    senders: [Sender<Message>; 2],
    receivers: [Receiver<Message>; 2],
}

fn pipes() -> (Pipe, Pipe) {
    let [a, b, c, d] = [(); 4].map(|()| crossbeam_channel::unbounded());
    (
        Pipe { rank: 0, senders: [a.0, b.0], receivers: [c.1, d.1] },
        Pipe { rank: 1, senders: [c.0, d.0], receivers: [a.1, b.1] },
    )
}

impl Link for Pipe {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        2
    }

    fn has_room(&mut self, _: usize, topic: Topic) -> bool {
        self.senders[topic as usize].len() < WINDOW
    }

    fn send(&mut self, _: usize, topic: Topic, bytes: Vec<u8>) {
        let _ = self.senders[topic as usize].send(Message { from: self.rank, topic, bytes });
    }

    fn receive(&mut self) -> Vec<Message> {
        self.receivers.iter().flat_map(Receiver::try_iter).collect()
    }
}

fn build_id(build: &str, weights: &str, host: &str) -> BuildId {
    let build_id = BuildId { build: build.into(), weights: weights.into(), host: host.into() };
    BuildId::from_bytes(&build_id.to_bytes())
}

/// A leader's engine, and the follower's end of its link.
fn leading_engine() -> (Engine, Pipe) {
    let (leader, cluster) =
        Leader::new(&Roster(vec![build_id("1", "a", "ash"), build_id("1", "a", "elm")]));
    let ((mut near, far), mut engine) = (pipes(), Engine::new().unwrap());
    engine.set_cluster(Some(cluster));
    thread::spawn(move || leader.run(&mut near, Duration::from_secs(60)));
    (engine, far)
}

fn start_follower(mut pipe: Pipe) -> thread::JoinHandle<()> {
    thread::spawn(move || Follower::new(Engine::new().unwrap()).run(&mut pipe))
}

/// Only a hang takes a minute.
fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(60));
        thread::sleep(Duration::from_millis(1));
    }
}

fn task(request: Request) -> Arc<Task> {
    let tt = Arc::new(TranspositionTable::new(1).unwrap());
    Arc::new(Task { outbox: Some(Outbox::new()), ..Task::new(request, tt, Weights::built_in()) })
}

#[test]
fn a_request_arrives_with_all_that_decides_the_search() {
    for game in random_positions(7, 6).into_iter().step_by(23) {
        let request = Request { depth: 5, ..Request::new(game) };
        let results = [decode(&encode(&request)), request].map(|request| {
            let task = task(request);
            (Searcher::new().unwrap().search_as_main(&task, &mut |_| {}), task.signals.nodes())
        });
        assert_eq!(results[0], results[1]);
    }
    let shuffled =
        crate::engine::game_after("k7/8/8/8/8/8/8/KQ6 w - -", &["Qc1", "Ka7", "Qb1", "Ka8"]);
    assert!(decode::<Game>(&encode(&shuffled.unwrap())).key_history().has_repeated());
}

#[test]
fn entries_reach_the_same_search_and_no_other() {
    let (request, (mut near, mut far)) =
        (Request { depth: 6, ..Request::new(Game::default()) }, pipes());
    let [mut sender, same, other] =
        [1, 1, 2].map(|serial| Exchange::new(serial, task(request.clone())));
    let best = Searcher::new().unwrap().search_as_main(&sender.task, &mut |_| {})[0].moves[0];
    eventually(|| sender.send(&mut near).then_some(()));
    let batch = far.receive().remove(0).bytes;
    assert!(batch.len() < 4096);
    let known = |exchange: Exchange| {
        exchange.receive(&batch);
        exchange.task.tt.probe(request.game.position().key()).map(|entry| (entry.mv, entry.depth))
    };
    assert_eq!((known(same), known(other)), (Some((best, 6)), None));
}

#[test]
fn any_bits_may_arrive_as_the_move_of_an_entry() {
    let mut rng = fastrand::Rng::with_seed(1);
    for game in random_positions(8, 4).into_iter().step_by(9) {
        let exchange = Exchange::new(1, task(Request { depth: 3, ..Request::new(game.clone()) }));
        let children = game.position().legal_moves().into_iter().map(|mv| game.position().play(mv));
        let entries = children.chain([game.position().clone()]).flat_map(|position| {
            let mv = Move::from_bits(rng.u16(..));
            [position.key(), TtEntry { mv, depth: 9, ..TtEntry::unpack(0) }.pack(0)]
        });
        exchange.receive(
            &[1].into_iter().chain(entries).flat_map(u64::to_le_bytes).collect::<Vec<_>>(),
        );
        let mut position = game.position().clone();
        for mv in
            Searcher::new().unwrap().search_as_main(&exchange.task, &mut |_| {}).remove(0).moves
        {
            assert!(position.legal_moves().contains(&mv));
            position = position.play(mv);
        }
    }
}

#[test]
fn a_followers_counts_are_added_and_only_its_legal_lines_can_win() {
    let (mut engine, mut far) = leading_engine();
    let start = game("3rk3/pp6/8/8/8/8/PP6/2Q1K3 w - -");
    let events = engine.start(&start, &Limits::nodes(1 << 40), Instant::now());
    let search = eventually(|| decode::<Orders>(&far.receivers[0].try_recv().ok()?.bytes).search);
    // The leader would never choose to give its queen away.
    let [legal, illegal] = ["c1c8", "c1c2"].map(|word| start.position().parse_uci(word).unwrap());
    let ballot = |thread, depth, moves| Ballot {
        thread,
        line: Line { depth, selective_depth: 1, score: Score::DRAW, bound: Bound::Exact, moves },
    };
    let ballots =
        vec![ballot(1, 150, vec![legal]), ballot(2, 160, vec![illegal; 2]), ballot(3, 170, vec![])];
    for status in [
        Status { search: search.serial + 1, tablebase_hits: 100, ..Status::default() },
        Status { search: search.serial, tablebase_hits: 7, ballots, ..Status::default() },
        Status { search: search.serial, nodes: 1 << 40, ..Status::default() },
    ] {
        far.send(0, Topic::Control, encode(&status));
    }
    let Some(Event::Done(report)) = events.iter().last() else { panic!("no answer") };
    assert!(report.nodes >= 1 << 40);
    assert_eq!((report.tablebase_hits, &report.best().moves[..]), (7, &[legal][..]));
}

#[test]
fn a_frozen_follower_gets_a_bounded_backlog_holds_up_nothing_and_catches_up() {
    let (mut engine, far) = leading_engine();
    eventually(|| {
        assert!(!engine.search(&Game::default(), &Limits::depth(8), |_| {}).moves().is_empty());
        engine.reset();
        far.receivers.iter().all(|backlog| backlog.len() >= WINDOW).then_some(())
    });
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights.txt");
    std::fs::write(&path, "plumbline-weights 2\ntempo 5,5").unwrap();
    engine.set_option("EvalFile", path.to_str().unwrap()).unwrap();
    engine.wait_for_cluster();
    assert_eq!(far.receivers.each_ref().map(Receiver::len), [WINDOW; 2]);

    std::fs::remove_file(&path).unwrap();
    let (follower, mut notices) = (start_follower(far), Vec::new());
    let _events = engine.start(&Game::default(), &Limits::depth(99), Instant::now());
    eventually(|| {
        notices.extend(engine.take_notices());
        notices.iter().find(|notice| notice.contains("weights differ")).map(drop)
    });
    let lack = format!("rank 1 on elm: EvalFile: {}", path.display());
    assert!(notices.iter().any(|notice| notice.starts_with(&lack)), "{notices:?}");
    drop(engine);
    follower.join().unwrap();
}

#[test]
fn ranks_with_another_build_or_other_weights_are_named() {
    let build_ids = [("1", "a", "ash"), ("1", "a", "elm"), ("2", "b", "fir"), ("1", "b", "oak")];
    let roster =
        Roster(build_ids.map(|(build, weights, host)| build_id(build, weights, host)).into());
    assert_eq!(
        roster.misfits(),
        [
            "rank 2 on fir has build 2, but rank 0 on ash has 1",
            "rank 3 on oak has built-in weights b, but rank 0 on ash has a"
        ]
    );
}
