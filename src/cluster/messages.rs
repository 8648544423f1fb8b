//! What the leader and its followers tell each other, as JSON. All are one build, so the form needs
//! no version.

use std::ffi::OsString;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::search::{Ballot, Request};

/// Counts the changes to the orders. A change is known by its serial.
pub type Serial = u64;

/// All that the leader wants now. Newer orders replace older ones, so nothing piles up for a rank
/// that has fallen behind, and it catches up in one step.
#[derive(Default, Serialize, Deserialize)]
pub struct Orders {
    pub serial: Serial,
    /// The latest setting of each option, oldest first.
    pub settings: Vec<Setting>,
    pub last_reset: Serial,
    pub search: Option<Assignment>,
    pub quit: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Setting {
    pub serial: Serial,
    pub name: String,
    pub value: OsString,
}

#[derive(Serialize, Deserialize)]
pub struct Assignment {
    pub serial: Serial,
    pub request: Request,
    /// The checksum of the leader's weights.
    pub weights: u32,
    /// How many tablebase files the leader has, if this search probes them.
    pub tablebase_files: Option<usize>,
}

/// A follower's news.
#[derive(Default, Serialize, Deserialize)]
pub struct Status {
    /// The orders that it has carried out.
    pub obeyed: Serial,
    /// The search that the counts and ballots belong to.
    pub search: Serial,
    /// These two count since the last status.
    pub nodes: u64,
    pub tablebase_hits: u64,
    pub ballots: Vec<Ballot>,
    pub notices: Vec<String>,
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("messages are plain data")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    serde_json::from_slice(bytes).expect("all ranks are one build")
}
