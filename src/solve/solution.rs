//! The answer of a solver. It is defined with the optimal search, which replays its own.

pub use crate::search::Solution;
