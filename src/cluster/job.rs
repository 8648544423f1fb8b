//! One rank of an MPI job, from its start to its end.

use std::ffi::OsString;
use std::process::ExitCode;
use std::thread;
use std::time::{Duration, Instant};

use clap::Parser;

use super::follower::Follower;
use super::leader::Leader;
use super::link::{LEADER, Link};
use super::mpi_link::MpiLink;
use super::roster::{BuildId, Roster};
use crate::engine::Engine;
use crate::eval::Weights;
use crate::search::STACK_SIZE;
use crate::uci;

const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "-", env!("SOURCE_CHECKSUM"));
/// How long the leader waits for the ranks to take the order to quit, and then for them to do so.
const PATIENCE: Duration = Duration::from_secs(2);

/// Plumbline as one UCI engine on several machines. Start it with `mpirun -np N`
#[derive(Parser)]
#[command(name = "plumbline-cluster", version = BUILD)]
struct Args {
    /// UCI commands to run, in place of those on standard input
    #[arg(trailing_var_arg = true)]
    commands: Vec<OsString>,
}

fn warn(text: impl std::fmt::Display) {
    eprintln!("plumbline-cluster: {text}");
}

/// Runs this process as one rank, and returns its exit status.
pub fn run() -> ExitCode {
    let args = Args::parse();
    // MPI ends when this is dropped. Only the main thread calls it.
    let (universe, _) =
        mpi::initialize_with_threading(mpi::Threading::Funneled).expect("MPI starts once");
    let link = MpiLink::new(universe.world());
    let roster = call_the_roll(&link);
    match (link.rank(), &roster.misfits()[..]) {
        (LEADER, []) => lead(link, &roster, &args.commands),
        (_, []) => follow(link, &roster),
        (rank, misfits) => {
            misfits.iter().filter(|_| rank == LEADER).for_each(warn);
            ExitCode::FAILURE
        }
    }
}

fn call_the_roll(link: &MpiLink) -> Roster {
    let build_id = BuildId {
        build: BUILD.to_owned(),
        weights: format!("{:08x}", Weights::built_in().checksum()),
        host: mpi::environment::processor_name().unwrap_or_default(),
    };
    Roster(
        link.gather(&build_id.to_bytes()).chunks(BuildId::SIZE).map(BuildId::from_bytes).collect(),
    )
}

fn lead(mut link: MpiLink, roster: &Roster, commands: &[OsString]) -> ExitCode {
    let (leader, followers) = Leader::new(roster);
    let status = thread::scope(|scope| {
        let builder = thread::Builder::new().name("session".to_owned()).stack_size(STACK_SIZE);
        let session =
            builder.spawn_scoped(scope, || uci::run(commands, Some(followers), crate::EXPLAINER));
        leader.run(&mut link, PATIENCE);
        session.map(|session| session.join().expect("the session does not panic"))
    });
    link.close(Some(Instant::now() + PATIENCE), |laggards| {
        laggards.iter().for_each(|&rank| warn(roster.name(rank) + " does not answer"));
        warn("not every rank has quit, so the job is aborted");
    });
    status.inspect_err(|error| warn(error)).unwrap_or(ExitCode::FAILURE)
}

fn follow(mut link: MpiLink, roster: &Roster) -> ExitCode {
    let engine = Engine::new().unwrap_or_else(|error| {
        warn(format_args!("{}: {error}", roster.name(link.rank())));
        link.abort()
    });
    // A large table takes a while to free, so that comes after the others have been let go.
    let mut follower = Follower::new(engine);
    follower.run(&mut link);
    link.close(None, drop);
    ExitCode::SUCCESS
}
