//! The search: iterative deepening over a fail-soft principal variation search.
//!
//! Start with `deepen.rs` for the root and `node.rs` for the tree. The search prints nothing and
//! starts no thread: a [`Searcher`] runs a [`Task`] and reports [`Progress`] to its caller.

pub mod clock;
mod correction;
mod deepen;
mod depth;
mod history;
mod learn;
mod mating;
mod move_loop;
mod node;
mod noise;
#[cfg_attr(not(feature = "cluster"), allow(dead_code))]
mod outbox;
pub mod params;
mod picker;
mod prune;
mod queue;
mod quiesce;
mod score;
mod searcher;
mod signals;
mod tablebase;
mod tablebase_root;
mod tactics;
mod task;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod textbook;
mod transposition;
mod vote;

pub use correction::fading_plies;
pub use noise::Noise;
pub use outbox::Outbox;
pub use score::{Bound, Score};
pub use searcher::Searcher;
pub use signals::Signals;
pub use tablebase::{Probing, Tablebases};
pub use task::{Line, Progress, Request, RootMove, Task};
pub use transposition::{TranspositionTable, TtEntry};
pub use vote::{Ballot, BallotBox};

/// Plies left to search. Reductions can take it to zero or below.
pub type Depth = i32;

/// The longest line, in plies from the root.
pub const MAX_PLY: usize = 240;

/// The deepest iteration.
pub const MAX_DEPTH: Depth = 200;

/// A stack size that holds the longest line, with room for builds without optimisation.
pub const STACK_SIZE: usize = 16 << 20;
