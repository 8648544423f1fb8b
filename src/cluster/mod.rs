//! One search over several processes, called ranks: Lazy SMP without shared memory.
//!
//! Rank 0 is the leader. It speaks UCI, keeps the clock and gives the answer. The others follow its
//! orders, and send back their counts and ballots. All exchange their deep TT entries. In each rank
//! one thread does all the talking, over a [`link::Link`], and never waits for another rank.

mod exchange;
mod follower;
#[cfg(feature = "cluster")]
pub mod job;
mod leader;
mod link;
mod messages;
#[cfg(feature = "cluster")]
mod mpi_link;
mod roster;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

/// How long a rank sleeps between looks at its link. Each look takes time from the search, and
/// the longer ago the last order was, the less a delay matters.
fn nap(last_order: Instant) -> Duration {
    (last_order.elapsed() / 50).clamp(Duration::from_micros(500), Duration::from_millis(4))
}
