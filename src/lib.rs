//! A twisty-puzzle engine: build, count, solve, export and draw any puzzle cut from a Platonic solid.

// A module imports only from the groups above its own. `tests/layers.rs` checks it.
pub mod control;
pub mod perm;
pub mod text;

mod alg;
pub mod chain;
pub mod table;

pub mod puzzle;

pub mod format;
pub mod geometry;
pub mod structure;

pub mod cube3;

mod error;

pub mod search;

pub mod catalog;
pub mod solve;

mod optimal;

pub mod render;

pub mod report;

pub mod web;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use catalog::{GoalOptions, Puzzle, PuzzleOptions};
pub use control::Control;
pub use error::{Bytes, Cause, Error, PictureError, Place};
pub use format::DefinitionBuilder;
pub use optimal::{Best, OptimalSolver};
pub use puzzle::{Goal, Metric, State};
pub use solve::{Solution, SolveOptions, Solver};
