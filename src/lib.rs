//! Plumbline, a UCI chess engine whose evaluation is linear, and so can be explained.
//!
//! Start with [`Engine`]. With the default feature `review`, it gives all that the command line's
//! JSON has, as typed values that can be serialised. The folder `examples` has two whole programs.

// The lower layers have parts that only the tools use. The default build checks that all are used.
#![cfg_attr(not(all(feature = "review", feature = "train")), allow(dead_code, unused_imports))]

#[cfg(feature = "review")]
mod analysis;
mod board;
#[cfg(any(feature = "review", feature = "train"))]
mod cli;
#[cfg(feature = "cluster")]
mod cluster;
mod dispatch;
mod engine;
mod eval;
mod files;
mod formats;
#[cfg(all(any(fuzzing, test), feature = "review", feature = "train"))]
#[doc(hidden)]
pub mod fuzz;
mod huge_pages;
#[cfg(feature = "review")]
mod library;
#[cfg(feature = "review")]
mod play;
mod prefetch;
#[cfg(feature = "review")]
mod review;
mod search;
mod text;
#[cfg(feature = "train")]
mod train;
mod uci;

#[cfg(feature = "review")]
pub use analysis::{comparison::Difference, score::WhiteScore};
#[cfg(feature = "cluster")]
#[doc(hidden)]
pub use cluster::job::run as run_cluster;
pub use engine::{Engine, Error, Limits, Report};
#[cfg(feature = "review")]
pub use library::{
    Accuracy, Analysis, ComparedLine, Comparison, Detail, Examination, Explanation, Finding, Game,
    GameReview, Ledger, Line, MoveReview, Plan, Section, Term,
};
#[cfg(feature = "review")]
pub use review::Phase;
/// The crate whose positions and moves the library takes and gives.
pub use shakmaty;

/// What `explain` at the UCI prompt calls on, in the builds that have reasons.
const EXPLAINER: Option<uci::Explainer> = cfg_select! {
    feature = "review" => Some(library::prompt::explain),
    _ => None,
};

/// Runs the program with the arguments of this process, and returns its exit status.
pub fn run() -> std::process::ExitCode {
    engine::memory::share_arena_if_limited();
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    #[cfg(any(feature = "review", feature = "train"))]
    if let Some(status) = cli::run(&arguments) {
        return status;
    }
    uci::run(&arguments, None, EXPLAINER)
}
