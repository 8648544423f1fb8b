//! The program as hosts and people use it.

mod analysis;
mod annotate;
#[cfg(feature = "cluster")]
mod cluster;
mod files;
mod folder;
mod games;
mod host;
mod options;
mod protocol;
mod reading;
mod rereview;
mod stress;
mod tablebases;
mod training;
mod writing;
