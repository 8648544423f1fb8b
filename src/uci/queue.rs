//! The commands that wait behind a search. Each costs the same however many wait.

use std::collections::VecDeque;
use std::time::Instant;

use super::command::Command;
use crate::engine::Limits;

pub struct Waiting {
    pub command: Command,
    pub received: Instant,
    /// A `stop` or, for a search, a `quit` has come in after it.
    pub is_stopped: bool,
}

/// Commands are numbered as they come, apart from `isready`.
#[derive(Default)]
pub struct Queue {
    commands: VecDeque<(Command, Instant)>,
    /// The number of the first command in the queue.
    first: usize,
    /// For each `isready`, the number of the command after it.
    pings: VecDeque<(usize, Instant)>,
    last_go: Option<usize>,
    /// The number after that of the last command that is not `setoption`.
    options_from: usize,
    stopped_before: usize,
    is_quitting: bool,
}

impl Queue {
    fn end(&self) -> usize {
        self.first + self.commands.len()
    }

    pub fn push(&mut self, command: Command, received: Instant) {
        match command {
            Command::IsReady => return self.pings.push_back((self.end(), received)),
            Command::Go(_) => self.last_go = Some(self.end()),
            _ => {}
        }
        if !matches!(command, Command::SetOption { .. }) {
            self.options_from = self.end() + 1;
        }
        self.commands.push_back((command, received));
    }

    pub fn pop(&mut self) -> Option<Waiting> {
        if let Some((_, received)) = self.pings.pop_front_if(|(next, _)| *next <= self.first) {
            return Some(Waiting { command: Command::IsReady, received, is_stopped: false });
        }
        let (command, received) = self.commands.pop_front()?;
        let is_stopped = self.first < self.stopped_before
            || (self.is_quitting && matches!(command, Command::Go(_)));
        self.first += 1;
        Some(Waiting { command, received, is_stopped })
    }

    /// The next command, if it is `setoption`, or an `isready` before it.
    pub fn pop_option(&mut self) -> Option<Waiting> {
        matches!(self.commands.front()?, (Command::SetOption { .. }, _)).then(|| self.pop())?
    }

    /// Takes out every `isready`, and counts them.
    pub fn take_pings(&mut self) -> usize {
        self.pings.drain(..).count()
    }

    pub fn has_commands(&self) -> bool {
        !self.commands.is_empty()
    }

    pub fn has_only_options(&self) -> bool {
        self.options_from <= self.first
    }

    pub fn stop_all(&mut self) {
        self.stopped_before = self.end();
    }

    pub fn quit(&mut self) {
        self.is_quitting = true;
    }

    /// The limits of the last search that waits.
    pub fn last_search(&mut self) -> Option<&mut Limits> {
        match self.commands.get_mut(self.last_go?.checked_sub(self.first)?)? {
            (Command::Go(go), _) => Some(&mut go.limits),
            _ => None,
        }
    }
}

#[test]
fn commands_keep_their_order_and_a_stop_reaches_only_those_before_it() {
    let (mut queue, parse) = (Queue::default(), |line| super::command::parse(line).unwrap());
    let lines = ["go depth 1", "isready", "go ponder", "d", "isready"];
    for (index, line) in lines.into_iter().enumerate() {
        queue.push(parse(line), Instant::now());
        if index == 0 {
            queue.stop_all();
        }
    }
    assert!(queue.last_search().unwrap().ponder);
    for (index, line) in lines.into_iter().enumerate() {
        let waiting = queue.pop().unwrap();
        assert_eq!((waiting.command, waiting.is_stopped), (parse(line), index == 0));
    }
    assert!(queue.pop().is_none() && queue.last_search().is_none());
}
