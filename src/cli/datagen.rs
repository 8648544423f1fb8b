//! `plumbline datagen`: self-play into a file.

use std::fs::OpenOptions;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Instant;

use super::interrupt::Interrupt;
use super::terminal::{self, Commentary};
use super::{Failure, FileContext, identity};
use crate::engine::openings::{self, Player};
use crate::search::STACK_SIZE;
use crate::train::record;

#[derive(clap::Args)]
pub struct Args {
    /// How many games to play
    #[arg(long, value_name = "N")]
    games: u64,
    /// A move's search ends with the iteration that passes this many nodes
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Give each machine its own
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Games played at once [default: all cores]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Play with these weights instead of the built-in ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The file of games; an existing one is added to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

/// Opens a file to add games to, and counts those in it.
fn open_to_append(path: &Path) -> io::Result<(Box<dyn Write + Send>, u64)> {
    let begin =
        |mut out: Box<dyn Write + Send>| out.write_all(&record::header()).map(|()| (out, 0));
    if identity::is_dash(path) {
        return begin(Box::new(io::stdout()));
    }
    let is_stream = path.metadata().is_ok_and(|found| !found.is_file());
    let file = OpenOptions::new().read(!is_stream).append(true).create(true).open(path)?;
    if is_stream || file.metadata()?.len() == 0 {
        return begin(Box::new(file));
    }
    let mut reader = record::Reader::new(BufReader::new(&file))?;
    let mut games = 0;
    while let Some(item) = reader.read()? {
        games += u64::from(item.is_ok());
    }
    Ok((Box::new(file), games))
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let mut commentary = Commentary::beside(&args.out);
    let weights = super::load_weights(args.weights.as_deref(), &mut commentary)?;
    let (file, existing) = open_to_append(&args.out).in_file(&args.out)?;
    let (file, started, interrupt) = (Mutex::new(file), Instant::now(), Interrupt::watch());
    let bar = terminal::progress_bar(args.games, "games");
    let (begun, kept) = (AtomicU64::new(0), AtomicU64::new(0));

    let work = || -> io::Result<()> {
        let mut player = Player::new(weights.clone())?;
        while let Some(index) =
            Some(begun.fetch_add(1, Relaxed)).filter(|&index| index < args.games)
            && !interrupt.is_raised()
        {
            // Numbering on from the games already there keeps a second run from repeating them.
            let game = player.play(openings::game_rng(args.seed, existing + index), args.nodes);
            // One unbuffered write for each game, so that a killed run leaves whole games.
            let mut file = file.lock().expect("no writer panics");
            file.write_all(&game.encode()).and_then(|()| file.flush())?;
            drop(file);
            kept.fetch_add(game.scored().samples().len() as u64, Relaxed);
            bar.inc(1);
        }
        Ok(())
    };
    thread::scope(|scope| {
        let workers = (0..args.threads.map_or(super::core_count(), usize::from))
            .map(|_| thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work))
            .collect::<io::Result<Vec<_>>>()?;
        workers.into_iter().try_for_each(|worker| worker.join().expect("no player panics"))
    })
    .in_output(&args.out)?;

    // Finishing the bar moves it to its end.
    let games = bar.position();
    bar.finish_and_clear();
    let (kept, seconds) = (kept.into_inner(), started.elapsed().as_secs_f64());
    commentary.say(format_args!(
        "{games} games, {kept} kept positions in {seconds:.1} s ({:.0} an hour)",
        kept as f64 / seconds * 3600.0
    ));
    commentary.outcome()?;
    interrupt.outcome()
}
