//! Exact search on any puzzle: iterative deepening over canonical sequences.
//!
//! It meets in the middle with tables of the positions near the goal, which hold one entry for all
//! symmetric positions.

pub(crate) mod automorphisms;
mod bloom;
pub(crate) mod compact;
mod deepening;
mod engine;
pub(crate) mod frontier;
mod halving;
pub(crate) mod hash;
mod method;
mod pass;
mod probe;
pub(crate) mod sequences;
mod shard;
pub(crate) mod symmetry;
mod tables;
mod walk;

pub use deepening::Query;
pub(crate) use deepening::{Cursor, Deepening, LONGEST};
pub(crate) use engine::ExactSearch;
pub(crate) use method::{ExactMethod, Reach};
pub use shard::Shard;

/// The probes that are prefetched before the first of them is read.
const BATCH: usize = 192;
/// Less work than this is not worth waking other threads for.
const PARALLEL_NODES: f64 = 20_000.0;
