//! Rank 0's side: its engine's commands go out as orders, and the followers' news comes back.

use std::ffi::{OsStr, OsString};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvError, Select, Sender};

use super::exchange::Exchange;
use super::link::{Link, Message, Topic};
use super::messages::{Assignment, Orders, Serial, Setting, Status, decode, encode};
use super::roster::Roster;
use crate::engine::Cluster;
use crate::eval::Weights;
use crate::search::{Ballot, Task};

/// `readyok` waits this long at most for the followers to carry out options.
const READY_WAIT: Duration = Duration::from_millis(250);
/// The user hears of a rank that has owed an answer for this long.
const SILENCE: Duration = Duration::from_secs(5);
/// How long the leader sleeps when it expects nothing from the link. A command wakes it at once.
const IDLE_NAP: Duration = Duration::from_millis(100);
/// The book is the leader's business, and a cleared hash travels as a reset.
const LOCAL_OPTIONS: [&str; 3] = ["OwnBook", "BookFile", "Clear Hash"];

enum Command {
    Set(&'static str, OsString),
    Reset,
    Search(Arc<Task>),
    /// The sender is dropped when every follower has obeyed.
    Confirm(Sender<()>),
}

/// The followers as the engine sees them. Dropping it ends the job.
struct Followers {
    commands: Sender<Command>,
    notices: Receiver<String>,
    is_unconfirmed: bool,
}

impl Followers {
    fn command(&mut self, command: Command) {
        self.is_unconfirmed |= matches!(command, Command::Set(..) | Command::Reset);
        self.commands.send(command).expect("the leader outlives the engine");
    }
}

impl Cluster for Followers {
    fn set_option(&mut self, name: &'static str, value: &OsStr) {
        if !LOCAL_OPTIONS.contains(&name) {
            self.command(Command::Set(name, value.to_owned()));
        }
    }

    fn reset(&mut self) {
        self.command(Command::Reset);
    }

    fn join(&mut self, task: &Arc<Task>) {
        self.command(Command::Search(task.clone()));
    }

    fn wait_until_ready(&mut self) {
        if std::mem::take(&mut self.is_unconfirmed) {
            let (waiting, confirmed) = crossbeam_channel::bounded(0);
            self.command(Command::Confirm(waiting));
            let _ = confirmed.recv_timeout(READY_WAIT);
        }
    }

    fn take_notices(&mut self) -> Vec<String> {
        self.notices.try_iter().collect()
    }
}

/// What the leader knows of one follower.
#[derive(Default)]
struct Peer {
    rank: usize,
    name: String,
    told: Serial,
    obeyed: Serial,
    /// Since when it has owed an answer.
    awaited_since: Option<Instant>,
    is_silent: bool,
}

impl Peer {
    /// A rank that was late already is not waited for.
    fn is_ready(&self, serial: Serial) -> bool {
        self.obeyed == serial
            || self.awaited_since.is_some_and(|since| since.elapsed() > READY_WAIT)
    }
}

pub struct Leader {
    commands: Receiver<Command>,
    notices: Sender<String>,
    peers: Vec<Peer>,
    orders: Orders,
    last_order: Instant,
    search: Option<Exchange>,
    /// The last search's weights, and their checksum.
    weights: (Arc<Weights>, u32),
    waiting: Option<Sender<()>>,
}

impl Leader {
    /// The leader, and the handle that its engine needs.
    pub fn new(roster: &Roster) -> (Leader, Box<dyn Cluster>) {
        let (commands, notices) = (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
        let peer = |rank: usize| Peer { rank, name: roster.name(rank), ..Peer::default() };
        let leader = Leader {
            commands: commands.1,
            notices: notices.0,
            peers: (1..roster.0.len()).map(peer).collect(),
            orders: Orders::default(),
            last_order: Instant::now(),
            search: None,
            weights: (Weights::built_in(), Weights::built_in().checksum()),
            waiting: None,
        };
        let followers =
            Followers { commands: commands.0, notices: notices.1, is_unconfirmed: true };
        (leader, Box::new(followers))
    }

    /// Leads until the engine has gone, and then tells the followers to quit. A rank that has had
    /// no room for that order by the end of `patience` is not told.
    pub fn run(mut self, link: &mut impl Link, patience: Duration) {
        loop {
            let is_idle = self.peers.iter().all(|peer| peer.awaited_since.is_none());
            let nap = if is_idle { IDLE_NAP } else { super::nap(self.last_order) };
            match self.next_wish(nap) {
                Some(Ok(command)) => self.take_up(command),
                Some(Err(RecvError)) => break,
                None => {}
            }
            self.attend(link);
        }
        self.renew_orders();
        self.orders.quit = true;
        while self.peers.iter().any(|peer| peer.told != self.orders.serial)
            && self.last_order.elapsed() < patience
        {
            self.attend(link);
            std::thread::sleep(super::nap(self.last_order));
        }
    }

    /// `recv_timeout` would first yield the core, which a search thread then keeps for
    /// milliseconds. So would a `select!` over one channel.
    fn next_wish(&self, nap: Duration) -> Option<Result<Command, RecvError>> {
        let mut select = Select::new();
        select.recv(&self.commands);
        select.select_timeout(nap).ok().map(|ready| ready.recv(&self.commands))
    }

    /// Any change ends the search: the engine asks for none while it runs.
    fn renew_orders(&mut self) -> Serial {
        (self.search, self.orders.search, self.last_order) = (None, None, Instant::now());
        self.orders.serial += 1;
        self.orders.serial
    }

    fn take_up(&mut self, command: Command) {
        let serial = self.renew_orders();
        match command {
            Command::Set(name, value) => {
                self.orders.settings.retain(|setting| setting.name != name);
                self.orders.settings.push(Setting { serial, name: name.to_owned(), value });
            }
            Command::Reset => self.orders.last_reset = serial,
            Command::Search(task) => {
                if !Arc::ptr_eq(&self.weights.0, &task.weights) {
                    self.weights = (task.weights.clone(), task.weights.checksum());
                }
                let tablebase_files = task.tablebases.as_ref().map(|tables| tables.file_count);
                let mut request = task.request.clone();
                // The counts come late, so a follower keeps to its share of a limit on nodes.
                request.nodes = request.nodes.div_ceil(self.peers.len() as u64 + 1);
                self.orders.search =
                    Some(Assignment { serial, request, weights: self.weights.1, tablebase_files });
                self.search = Some(Exchange::new(serial, task));
            }
            Command::Confirm(waiting) => self.waiting = Some(waiting),
        }
    }

    /// One look at the link.
    fn attend(&mut self, link: &mut impl Link) {
        if self.search.as_ref().is_some_and(|search| search.task.signals.is_stopped()) {
            self.renew_orders();
        }
        self.give_orders(link);
        for Message { from, topic, bytes } in link.receive() {
            match topic {
                Topic::Control => self.hear(from, decode(&bytes)),
                Topic::Entries => self.search.iter().for_each(|search| search.receive(&bytes)),
            }
        }
        if let Some(search) = &mut self.search {
            search.send(link);
        }
        self.waiting.take_if(|_| self.peers.iter().all(|peer| peer.is_ready(self.orders.serial)));
        self.note_silence();
    }

    fn give_orders(&mut self, link: &mut impl Link) {
        let mut bytes = None;
        for peer in self.peers.iter_mut().filter(|peer| peer.told != self.orders.serial) {
            peer.awaited_since.get_or_insert_with(Instant::now);
            if link.has_room(peer.rank, Topic::Control) {
                let bytes = bytes.get_or_insert_with(|| encode(&self.orders));
                link.send(peer.rank, Topic::Control, bytes.clone());
                peer.told = self.orders.serial;
            }
        }
    }

    fn hear(&mut self, from: usize, mut status: Status) {
        let peer = &mut self.peers[from - 1];
        let search = self.search.as_ref().filter(|search| search.serial == status.search);
        peer.obeyed = status.obeyed;
        peer.awaited_since = (search.is_some() || peer.obeyed != peer.told).then(Instant::now);
        if std::mem::take(&mut peer.is_silent) {
            status.notices.push("it answers again".to_owned());
        }
        for notice in status.notices {
            let _ = self.notices.send(format!("{}: {notice}", peer.name));
        }
        if let Some(Exchange { task, .. }) = search {
            task.signals.add_nodes(status.nodes);
            task.signals.add_tablebase_hits(status.tablebase_hits);
            let ballots = status.ballots.into_iter().filter(|ballot| is_playable(task, ballot));
            ballots.for_each(|ballot| task.ballots.cast(ballot));
        }
    }

    fn note_silence(&mut self) {
        for peer in self.peers.iter_mut().filter(|peer| !peer.is_silent) {
            if peer.awaited_since.is_some_and(|since| since.elapsed() > SILENCE) {
                peer.is_silent = true;
                let notice = format!("{}: no answer; the search goes on without it", peer.name);
                let _ = self.notices.send(notice);
            }
        }
    }
}

/// Whether a ballot's line starts with a root move and is legal to its end.
fn is_playable(task: &Task, ballot: &Ballot) -> bool {
    let (request, moves) = (&task.request, &ballot.line.moves);
    let end = moves.iter().try_fold(request.game.position().clone(), |position, &mv| {
        position.is_playable(mv).then(|| position.play(mv))
    });
    end.is_some() && request.root_moves.iter().any(|root| Some(&root.mv) == moves.first())
}
