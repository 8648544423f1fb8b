//! What the commands do for a person at a terminal: progress bars, warnings and Ctrl-C.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use indicatif::{ProgressBar, ProgressStyle};

use super::Failure;

/// A bar with an ETA on stderr. It draws nothing unless that is a terminal.
pub fn progress_bar(length: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, ETA {eta}");
    ProgressBar::new(length).with_style(style.expect("the template is valid")).with_message(unit)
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

    /// How a command ends once it has written what it has.
    pub fn outcome(self) -> Result<(), Failure> {
        if self.is_raised() { Err(Failure::Interrupted) } else { Ok(()) }
    }
}
