//! Long exact work that can be stepped, saved and resumed: lists of solutions, and distance tables.

mod brackets;
mod checkpoint;
pub(crate) mod discover;
mod distances;
pub(crate) mod envelope;
mod searcher;
mod shard_bound;

pub use checkpoint::{Checkpoint, Job};
pub use distances::Distances;
pub use searcher::{Search, Searcher};

pub use crate::solve::exact::{Query, Shard};
