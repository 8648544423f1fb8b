//! The arguments that `analyze`, `explain` and `annotate` share.

use std::ffi::OsString;
use std::io::Read;
use std::time::Duration;

use super::{Failure, terminal};
use crate::engine::{Engine, Limits};
use crate::search::MAX_DEPTH;
use crate::text::{Encoding, Lines};

fn parse_time(text: &str) -> Result<Duration, String> {
    let (number, unit) =
        text.strip_suffix("ms").map_or((text.trim_end_matches('s'), 1.0), |millis| (millis, 0.001));
    let seconds = number.trim().parse::<f64>().ok().map(|number| number * unit);
    let seconds = seconds.filter(|seconds| *seconds > 0.0 && *seconds < 1e9);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "expected seconds, such as 2, 0.5 or 100ms".to_owned())
}

/// How hard to search, and with what.
#[derive(Clone, clap::Args)]
pub struct Effort {
    /// Search each position this many plies deep
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<i32>,
    /// Search each position this long: 2, 0.5 or 100ms
    #[arg(long, value_name = "SECONDS", value_parser = parse_time)]
    time: Option<Duration>,
    /// Search this many nodes in each position
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Threads for each search
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// The hash table's size in MiB [default: 1 to 64, to suit the search]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    hash: Option<u32>,
    /// Folders of Syzygy tablebases, separated as in PATH
    #[arg(long, value_name = "FOLDERS")]
    syzygy: Option<OsString>,
}

impl Effort {
    /// The limits that were asked for, or else the command's usual time.
    pub fn limits(&self, usual: Duration) -> Limits {
        let is_unset = self.depth.is_none() && self.nodes.is_none();
        let move_time = self.time.or(is_unset.then_some(usual));
        Limits { depth: self.depth, nodes: self.nodes, move_time, ..Limits::none() }
    }

    /// An engine for these limits. A search by depth or nodes is repeatable only on one thread,
    /// so `timed_threads` is the default only for a search by time.
    pub fn engine(&self, limits: &Limits, timed_threads: usize) -> Result<Engine, Failure> {
        // The table is cleared for each position, which must not take longer than the search.
        let is_tiny = limits.depth.is_some_and(|depth| depth <= 8)
            || limits.nodes.is_some_and(|nodes| nodes <= 50_000);
        let is_brief = limits.move_time.is_some_and(|time| time < Duration::from_secs(1));
        let hash = self.hash.unwrap_or(if is_tiny {
            1
        } else if is_brief {
            16
        } else {
            64
        });
        let is_timed = limits.depth.is_none() && limits.nodes.is_none();
        let threads = self.threads.map_or(if is_timed { timed_threads } else { 1 }, usize::from);

        let mut engine = Engine::new().map_err(Failure::new)?;
        for (name, value) in [
            ("Hash", hash.to_string().into()),
            ("Threads", threads.to_string().into()),
            ("Move Overhead", "0".into()),
            ("SyzygyPath", self.syzygy.clone().unwrap_or_default()),
        ] {
            let outcome = engine.set_raw_option(name, &value);
            terminal::pass_on_notices(&mut engine);
            outcome.map_err(Failure::new)?;
        }
        Ok(engine)
    }
}

fn parse_encoding(label: &str) -> Result<Encoding, &'static str> {
    // People write `latin-1` and `cp-1251`, which the standard spells without a dash.
    let labels = [label.to_owned(), label.replace(['-', '_'], ""), label.replace('_', "-")];
    let known = labels
        .iter()
        .find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()));
    known.ok_or("expected a name such as utf-8, latin1, windows-1251 or shift_jis")
}

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Decoding {
    /// The encoding of the lines that are not Unicode, such as windows-1251 [default: a guess]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<Encoding>,
}

impl Decoding {
    pub fn lines<R: Read>(self, input: R) -> Lines<R> {
        Lines::encoded(input, self.encoding)
    }
}
