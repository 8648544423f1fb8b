//! The rules of the clock. `budget.rs` sets a move's soft and hard limits before the search, and
//! `time_manager.rs` stretches or shrinks the soft one by how the search goes.

mod budget;
mod time_manager;

pub use budget::{Budget, Clock, DEFAULT_OVERHEAD, TimeControl};
pub(super) use time_manager::TimeManager;
