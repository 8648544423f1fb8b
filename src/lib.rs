//! Plumbline, a UCI chess engine whose evaluation is linear, and so can be explained.
//!
//! The library offers a small facade, [`Engine`]. docs/architecture.md maps the rest.

mod analysis;
mod board;
mod cli;
// Without MPI only its tests use it.
#[cfg_attr(not(feature = "cluster"), allow(dead_code))]
mod cluster;
mod dispatch;
mod engine;
mod eval;
mod files;
mod formats;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzz;
mod huge_pages;
mod prefetch;
mod review;
mod search;
mod text;
mod train;
mod uci;

pub use analysis::explanation::Explanation;
pub use analysis::finding::Remark;
pub use analysis::statement::{Statement, Term};
pub use cli::run;
#[cfg(feature = "cluster")]
#[doc(hidden)]
pub use cluster::job::run as run_cluster;
pub use engine::{Engine, Error, Limits, Report};
