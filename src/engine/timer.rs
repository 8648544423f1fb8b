//! The thread that keeps the clock, and takes `stop` and `ponderhit`.

use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use crossbeam_channel::{Receiver, Sender, after, never, select};

use crate::search::Signals;
use crate::search::clock::Budget;

/// The search that the timer looks after.
pub struct Watch {
    pub signals: Arc<Signals>,
    pub budget: Option<Budget>,
    pub pondering: bool,
    pub infinite: bool,
    /// The search holds its answer back for as long as this sender lives.
    pub hold: Option<Sender<()>>,
}

impl Watch {
    /// Starts the clock unless the search is pondering, and returns the time to the deadline.
    fn arm(&mut self) -> Option<Duration> {
        if self.pondering {
            return None;
        }
        self.hold.take_if(|_| !self.infinite);
        let Budget { soft, hard } = self.budget?;
        self.signals.set_limits(soft, hard);
        Some(hard.saturating_sub(self.signals.elapsed()))
    }

    fn take_ponder_hit(&mut self) -> Option<Duration> {
        self.pondering = false;
        self.budget = self.budget.map(|budget| budget.after_pondering(self.signals.elapsed()));
        self.arm()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.signals.stop();
    }
}

enum Order {
    Watch(Watch),
    PonderHit,
    Stop,
}

/// Orders arrive in sequence, so a `stop` can only reach the search that came before it.
pub struct Timer(Sender<Order>);

impl Timer {
    /// The thread ends, and stops its search, when the timer is dropped.
    pub fn spawn() -> io::Result<Timer> {
        let (sender, orders) = crossbeam_channel::unbounded();
        let builder = thread::Builder::new().name("timer".to_owned());
        super::memory::start_thread(builder, move || keep_time(&orders))?;
        Ok(Timer(sender))
    }

    /// The limits are set before this returns, so the search never runs without them.
    pub fn watch(&self, mut watch: Watch) {
        watch.arm();
        self.send(Order::Watch(watch));
    }

    pub fn ponder_hit(&self) {
        self.send(Order::PonderHit);
    }

    pub fn stop(&self) {
        self.send(Order::Stop);
    }

    fn send(&self, order: Order) {
        self.0.send(order).expect("the timer thread outlives its handle");
    }
}

fn keep_time(orders: &Receiver<Order>) {
    let mut watch: Option<Watch> = None;
    let mut alarm = never();
    loop {
        let order = select! {
            recv(orders) -> order => match order {
                Ok(order) => order,
                Err(_) => return,
            },
            recv(alarm) -> _ => Order::Stop,
        };
        let wait = match order {
            Order::Watch(next) => watch.insert(next).arm(),
            Order::PonderHit => match watch.as_mut().filter(|watch| watch.pondering) {
                Some(watch) => watch.take_ponder_hit(),
                None => continue,
            },
            Order::Stop => {
                watch = None;
                None
            }
        };
        alarm = wait.map_or_else(never, after);
    }
}
