//! Plumbline, a UCI chess engine whose evaluation is linear, and so can be explained.
//!
//! The library offers a small facade, [`Engine`]. docs/architecture.md maps the rest.

mod analysis;
mod board;
mod cli;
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
pub use engine::{Engine, Error, Limits, Report};
