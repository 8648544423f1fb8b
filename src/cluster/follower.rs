//! A rank that helps: it carries out the leader's orders on an engine of its own.

use std::collections::HashSet;
use std::thread;
use std::time::Instant;

use super::exchange::Exchange;
use super::link::{LEADER, Link, Topic};
use super::messages::{Assignment, Orders, Serial, Status, decode, encode};
use crate::engine::Engine;
use crate::engine::options::MAX_THREADS;

pub struct Follower {
    engine: Engine,
    /// The checksum of the engine's weights.
    weights: u32,
    obeyed: Serial,
    /// The orders that the leader knows it to have obeyed.
    confirmed: Serial,
    search: Option<Exchange>,
    /// The nodes and tablebase hits of that search that the leader has been told of.
    counted: (u64, u64),
    notices: Vec<String>,
    /// Each is made once, until an option changes.
    complaints: HashSet<String>,
    cores: usize,
}

impl Follower {
    pub fn new(mut engine: Engine) -> Follower {
        engine.warm_up();
        Follower {
            weights: engine.weights().checksum(),
            engine,
            obeyed: 0,
            confirmed: 0,
            search: None,
            counted: (0, 0),
            notices: Vec::new(),
            complaints: HashSet::new(),
            cores: thread::available_parallelism().map_or(usize::MAX, usize::from),
        }
    }

    /// Follows until the leader says to quit.
    pub fn run(&mut self, link: &mut impl Link) {
        let mut last_order = Instant::now();
        loop {
            let (orders, batches): (Vec<_>, Vec<_>) =
                link.receive().into_iter().partition(|message| message.topic == Topic::Control);
            if let Some(latest) = orders.last() {
                let orders: Orders = decode(&latest.bytes);
                if orders.quit {
                    self.search = None;
                    return;
                }
                self.obey(orders, link.rank());
                last_order = Instant::now();
            }
            let has_found_more = self.search.as_mut().is_some_and(|search| {
                batches.iter().for_each(|batch| search.receive(&batch.bytes));
                search.send(link) || !search.task.ballots.is_empty()
            });
            let has_news = has_found_more || self.confirmed != self.obeyed;
            if has_news && link.has_room(LEADER, Topic::Control) {
                link.send(LEADER, Topic::Control, encode(&self.take_status()));
            }
            thread::sleep(super::nap(last_order));
        }
    }

    fn obey(&mut self, orders: Orders, rank: usize) {
        let done = std::mem::replace(&mut self.obeyed, orders.serial);
        let wanted = orders.search.as_ref().map(|search| search.serial);
        self.search.take_if(|search| Some(search.serial) != wanted);
        for setting in orders.settings.iter().filter(|setting| setting.serial > done) {
            if let Err(error) = self.engine.set_raw_option(&setting.name, &setting.value) {
                self.notices.push(error.to_string());
            }
            self.weights = self.engine.weights().checksum();
            self.complaints.clear();
        }
        if orders.last_reset > done {
            self.engine.reset();
        }
        if let Some(search) = orders.search.filter(|search| search.serial > done) {
            self.join(search, rank);
        }
    }

    fn join(&mut self, assignment: Assignment, rank: usize) {
        let Assignment { serial, request, weights, tablebase_files } = assignment;
        // Entries and scores from other weights would mislead the search.
        if weights != self.weights {
            return self.complain("its weights differ from rank 0's, so it does not search".into());
        }
        let files = self.engine.tablebase_files().unwrap_or(0);
        if let Some(wanted) = tablebase_files.filter(|&wanted| files < wanted) {
            self.complain(format!("it has {files} tablebase files, and rank 0 has {wanted}"));
        }
        let (threads, cores) = (self.engine.threads(), self.cores);
        if threads > cores {
            self.complain(format!(
                "its {threads} threads may use only {cores} of the cores; \
                 if there are more, give mpirun --bind-to none"
            ));
        }
        // The odd step makes the ranks' first threads differ, as those of one process do.
        let task = self.engine.assist(request, tablebase_files.is_some(), rank * (MAX_THREADS + 1));
        (self.search, self.counted) = (Some(Exchange::new(serial, task)), (0, 0));
    }

    fn complain(&mut self, complaint: String) {
        if self.complaints.insert(complaint.clone()) {
            self.notices.push(complaint);
        }
    }

    fn take_status(&mut self) -> Status {
        self.confirmed = self.obeyed;
        let notices = self.notices.drain(..).chain(self.engine.take_notices()).collect();
        let mut status = Status { obeyed: self.obeyed, notices, ..Status::default() };
        if let Some(Exchange { serial, task, .. }) = &self.search {
            let (nodes, hits) = (task.signals.nodes(), task.signals.tablebase_hits());
            let before = std::mem::replace(&mut self.counted, (nodes, hits));
            (status.nodes, status.tablebase_hits) = (nodes - before.0, hits - before.1);
            (status.search, status.ballots) = (*serial, task.ballots.take().collect());
        }
        status
    }
}
