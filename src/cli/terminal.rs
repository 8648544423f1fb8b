//! What the commands do for a person at a terminal: progress bars, warnings and Ctrl-C.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam_channel::Receiver;
use indicatif::{ProgressBar, ProgressStyle};

use super::Failure;
use crate::engine::Engine;

/// A bar with an ETA on stderr. It draws nothing unless that is a terminal.
pub fn progress_bar(length: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, ETA {eta}");
    ProgressBar::new(length).with_style(style.expect("the template is valid")).with_message(unit)
}

/// A bar through a file of known length.
pub fn file_bar(length: Option<u64>) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, ETA {eta}");
    length
        .map_or_else(ProgressBar::hidden, ProgressBar::new)
        .with_style(style.expect("the template is valid"))
}

pub fn pass_on_notices(engine: &mut Engine) {
    engine.take_notices().into_iter().for_each(warn);
}

/// Tells of a fault on stderr. A closed stderr is no reason to stop.
pub fn warn(message: impl Display) {
    let _ = writeln!(io::stderr(), "plumbline: {message}");
}

/// The exit status that shells give a program ended by Ctrl-C.
pub const INTERRUPTED: u8 = 130;

static RAISED: AtomicBool = AtomicBool::new(false);

/// Ctrl-C as a flag, so that a command can stop with what it has. A second one ends it at once.
#[derive(Clone, Copy)]
pub struct Interrupt(());

impl Interrupt {
    pub fn watch() -> Interrupt {
        static INSTALL: Once = Once::new();
        INSTALL.call_once(|| {
            let installed = ctrlc::set_handler(|| {
                if RAISED.swap(true, Relaxed) {
                    std::process::exit(INTERRUPTED.into());
                }
            });
            if let Err(error) = installed {
                log::warn!("cannot catch Ctrl-C: {error}");
            }
        });
        Interrupt(())
    }

    pub fn is_raised(self) -> bool {
        RAISED.load(Relaxed)
    }

    /// The next message, or none if there will be no more or Ctrl-C comes first.
    pub fn wait<T>(self, messages: &Receiver<T>) -> Option<T> {
        loop {
            match messages.recv_timeout(std::time::Duration::from_millis(20)) {
                _ if self.is_raised() => return None,
                Err(error) if error.is_timeout() => {}
                received => return received.ok(),
            }
        }
    }

    /// How a command ends once it has written what it has.
    pub fn outcome(self) -> Result<(), Failure> {
        if self.is_raised() { Err(Failure::Interrupted) } else { Ok(()) }
    }
}
