//! Exact search on any puzzle: shortest solutions, distance tables, and short algs that move few pieces.
//!
//! The optimal search is iterative deepening over canonical sequences. It meets in the middle with
//! tables of the positions near the goal, which hold one entry for all symmetric positions.

mod automorphisms;
mod board;
mod census;
mod discover;
mod filter;
mod formula;
mod frontier;
mod halving;
mod hunt;
mod keys;
mod lookout;
mod probe;
mod searcher;
mod sequences;
mod shard;
mod solution;
mod sweep;
mod symmetry;
mod tables;
mod walk;

pub use census::{Census, Tally};
pub use discover::{Discovery, Feat, discover};
pub use hunt::{Cursor, Hunt, Query};
pub use lookout::Lookout;
pub use searcher::{Limits, Outcome, Searcher};
pub use shard::{BadShard, Shard};
pub use solution::Solution;

/// The probes that are prefetched before the first of them is read.
const BATCH: usize = 192;
/// Less work than this is not worth waking other threads for.
const PARALLEL_NODES: f64 = 20_000.0;

/// The best level of this processor, and the one that every processor has.
#[cfg(test)]
fn simd_levels() -> [fearless_simd::Level; 2] {
    [fearless_simd::Level::new(), fearless_simd::Level::baseline()]
}
