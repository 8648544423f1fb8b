//! `plumbline play`: serves the board, and opens it in the browser.

use std::ffi::OsString;
use std::io::{self, Write};

use super::{Failure, terminal};
use crate::engine::Engine;
use crate::play::{Coach, Server};

const HASH: &str = "64";

#[derive(clap::Args)]
pub struct Args {
    /// Listen on this port of 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
    /// Folders of Syzygy tablebases, separated as in PATH
    #[arg(long, value_name = "FOLDERS")]
    syzygy: Option<OsString>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let mut engine = Engine::new().map_err(Failure::new)?;
    // One core is left for the browser.
    let threads = (super::core_count() - 1).clamp(1, 8).to_string();
    let syzygy = args.syzygy.clone().unwrap_or_default();
    for (name, value) in
        [("Hash", HASH.into()), ("Threads", threads.into()), ("SyzygyPath", syzygy)]
    {
        engine.set_raw_option(name, &value).map_err(Failure::new)?;
    }
    terminal::pass_on_notices(&mut engine);
    let server = Server::bind(args.port).map_err(|error| {
        Failure::new(format_args!("cannot listen on port {}: {error}", args.port))
    })?;
    writeln!(io::stdout(), "{}", server.address())?;
    eprintln!("The board is at this address. Ctrl-C ends it.");
    if !args.no_browser
        && let Err(error) = open::that_detached(server.address())
    {
        terminal::warn(format_args!(
            "cannot open a browser, so open the address yourself: {error}"
        ));
    }
    Ok(server.run(Coach::new(engine))?)
}
