//! The long-lived search threads. They all search the same position and share the hash table
//! (Lazy SMP); the first one leads, and gives the answer after a vote.

use std::sync::Arc;
use std::{io, thread};

use crossbeam_channel::{Receiver, Sender};

use super::{Event, Report, memory};
use crate::search::{Progress, STACK_SIZE, Searcher, Task};

/// More than the tables of a `Searcher` take.
const SEARCHER_SIZE: usize = 12 << 20;

enum Job {
    Main {
        task: Arc<Task>,
        chess960: bool,
        events: Sender<Event>,
        released: Receiver<()>,
    },
    Helper {
        task: Arc<Task>,
        thread: usize,
    },
    /// The sender is dropped when the job is done.
    Forget(Sender<()>),
}

#[derive(Default)]
pub struct Workers(Vec<Sender<Job>>);

impl Workers {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// On an error, the threads that did start stay in use.
    pub fn resize(&mut self, count: usize) -> io::Result<()> {
        self.0.truncate(count);
        while self.0.len() < count {
            memory::with_room_to_spare(|| self.add())?;
        }
        Ok(())
    }

    fn add(&mut self) -> io::Result<()> {
        memory::check_room(STACK_SIZE + SEARCHER_SIZE)?;
        if !self.0.is_empty() && memory::available().is_some_and(|bytes| bytes < SEARCHER_SIZE) {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        let (searcher, (sender, jobs)) = (Searcher::new()?, crossbeam_channel::unbounded());
        let builder = thread::Builder::new().name(format!("search-{}", self.0.len()));
        memory::start_thread(builder.stack_size(STACK_SIZE), move || work(searcher, &jobs))?;
        self.0.push(sender);
        Ok(())
    }

    /// The answer is sent once the search has ended and `released` has lost its sender.
    pub fn start_main(
        &self,
        task: Arc<Task>,
        chess960: bool,
        released: Receiver<()>,
    ) -> Receiver<Event> {
        let (events, receiver) = crossbeam_channel::unbounded();
        send(&self.0[0], Job::Main { task, chess960, events, released });
        receiver
    }

    /// Numbers the workers from `first_thread`, and has them help. Thread 0 leads instead.
    pub fn start_helpers(&self, task: &Arc<Task>, first_thread: usize) {
        for (thread, worker) in (first_thread..).zip(&self.0).filter(|&(thread, _)| thread > 0) {
            send(worker, Job::Helper { task: task.clone(), thread });
        }
    }

    /// Clears every thread's histories, and returns when all threads are idle.
    pub fn forget(&self) {
        let (busy, idle) = crossbeam_channel::bounded(0);
        self.0.iter().for_each(|worker| send(worker, Job::Forget(busy.clone())));
        drop(busy);
        let _ = idle.recv();
    }
}

fn send(worker: &Sender<Job>, job: Job) {
    worker.send(job).expect("a worker outlives its handle");
}

fn work(mut searcher: Searcher, jobs: &Receiver<Job>) {
    for job in jobs {
        match job {
            Job::Main { task, chess960, events, released } => {
                // Whoever started the search may have gone; then nobody needs its events.
                let tell = |event: Event| drop(events.send(event));
                let lines = searcher.search_as_main(&task, &mut |progress| match progress {
                    Progress::Lines(lines) => {
                        tell(Event::Progress(Report::new(&task, lines, chess960)))
                    }
                    Progress::Trying { depth, mv, number } => {
                        let (nodes, elapsed) = (task.signals.nodes(), task.signals.elapsed());
                        tell(Event::Trying { depth, mv, number, nodes, elapsed })
                    }
                });
                task.signals.stop();
                let report = Report::new(&task, &lines, chess960);
                log::debug!("searched {} nodes in {:?}", report.nodes, report.elapsed);
                drop(task);
                let _ = released.recv();
                tell(Event::Done(report));
            }
            Job::Helper { task, thread } => searcher.search_as_helper(&task, thread),
            Job::Forget(_busy) => searcher.forget(),
        }
    }
}
