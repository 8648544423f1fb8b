//! Ctrl-C, SIGTERM and SIGHUP as a flag, so that a command can stop with what it has.

use std::ffi::c_int;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{io, thread};

use crossbeam_channel::Receiver;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::Failure;
#[cfg(feature = "review")]
use crate::engine::Limits;

/// How long a wait lasts between looks at the flag.
pub const GLANCE: Duration = Duration::from_millis(20);

const MOMENT: Duration = Duration::from_millis(500);

/// The cause that a signal gives a partial result.
pub const INTERRUPTED: &str = "the run was interrupted";

/// The exit status that shells give a program ended by a signal.
fn status(signal: c_int) -> c_int {
    128 + signal
}

/// SIGHUP, unless `nohup` has asked for it to be ignored.
#[cfg(unix)]
fn hang_up() -> Option<c_int> {
    // SAFETY: no handler is installed or called; the signal is only set to be ignored.
    let before = unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    (before != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<c_int> {
    None
}

/// A later Ctrl-C ends the program at once. Signals that come in the same moment count as one,
/// since `timeout` and shells pass a signal on that the program has also had itself.
fn catch_signals(raised: &Arc<AtomicUsize>) -> io::Result<()> {
    let (is_impatient, watched) = (Arc::new(AtomicBool::new(false)), raised.clone());
    flag::register_conditional_shutdown(SIGINT, status(SIGINT), is_impatient.clone())?;
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        flag::register_usize(signal, raised.clone(), status(signal) as usize)?;
    }
    let arm = move || {
        while watched.load(Relaxed) == 0 {
            thread::sleep(MOMENT / 5);
        }
        thread::sleep(MOMENT);
        is_impatient.store(true, Relaxed);
    };
    thread::Builder::new().stack_size(1 << 16).spawn(arm).map(drop)
}

/// Holds the exit status once a signal has come.
#[derive(Clone, Copy)]
pub struct Interrupt(&'static AtomicUsize);

impl Interrupt {
    /// Ends a search once a signal has come.
    #[cfg(feature = "review")]
    pub fn limit() -> Limits {
        Limits::until_told(|| Interrupt::watch().is_raised())
    }

    /// Until the first call, a signal simply ends the program.
    pub fn watch() -> Interrupt {
        static RAISED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| {
            let raised = Arc::default();
            catch_signals(&raised)
                .unwrap_or_else(|error| log::warn!("cannot catch signals: {error}"));
            raised
        });
        Interrupt(&RAISED)
    }

    pub fn is_raised(self) -> bool {
        self.outcome().is_err()
    }

    /// The next message, or none if there will be no more or a signal comes first.
    pub fn wait<T>(self, messages: &Receiver<T>) -> Option<T> {
        loop {
            match messages.recv_timeout(GLANCE) {
                _ if self.is_raised() => return None,
                Err(error) if error.is_timeout() => {}
                received => return received.ok(),
            }
        }
    }

    /// How a command ends once it has written what it has.
    pub fn outcome(self) -> Result<(), Failure> {
        match self.0.load(Relaxed) {
            0 => Ok(()),
            status => Err(Failure::Interrupted(status as u8)),
        }
    }
}
