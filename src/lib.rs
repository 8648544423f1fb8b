//! Plumbline, a UCI chess engine whose evaluation is linear, and so can be explained.
//!
//! The library offers a small facade, [`Engine`]. docs/architecture.md maps the rest.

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
mod prefetch;
#[cfg(feature = "review")]
mod review;
mod search;
mod text;
#[cfg(feature = "train")]
mod train;
mod uci;

#[cfg(feature = "review")]
pub use analysis::{
    explanation::Explanation,
    finding::Remark,
    statement::{Statement, Term},
};
#[cfg(feature = "cluster")]
#[doc(hidden)]
pub use cluster::job::run as run_cluster;
pub use engine::{Engine, Error, Limits, Report};

/// Runs the program with the arguments of this process, and returns its exit status.
pub fn run() -> std::process::ExitCode {
    engine::memory::share_arena_if_limited();
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    #[cfg(any(feature = "review", feature = "train"))]
    if let Some(status) = cli::run(&arguments) {
        return status;
    }
    uci::run(&arguments, None)
}
