//! A twisty-puzzle engine: build, count, solve, export and draw any puzzle cut from a Platonic solid.
//!
//! ```
//! use polytwist::{Control, Puzzle, SolveOptions};
//!
//! let puzzle = Puzzle::new("d f 0.7")?;
//! let position = puzzle.after("R U2 F' BL")?;
//! let solution = puzzle.solver(SolveOptions::default()).solve(&position, &Control::default())?;
//! assert_eq!(solution.length(), 4);
//! # Ok::<(), polytwist::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | get a puzzle | [`Puzzle::new`], [`Puzzle::with_options`], [`Puzzle::from_file_text`], [`DefinitionBuilder`] |
//! | get a position | [`Puzzle::after`], [`Puzzle::read`], [`Puzzle::read_facelets`], [`Puzzle::read_cycles`], [`Puzzle::random_position`] |
//! | count | [`Puzzle::sizes`], [`Puzzle::structure`] |
//! | solve or scramble | [`Puzzle::solver`], [`Puzzle::optimal_solver`]; [`Puzzle::goal`] for other goals |
//! | list many solutions, or distances | [`search`] |
//! | export or draw | [`Puzzle::export`], [`render`] |
//! | cancel, or follow progress | [`Control`] |
//!
//! The library never prints, exits or reads the environment. Threads come from the current rayon
//! pool, and nothing is written to disk unless [`table::Resources`] names a cache. Without the default
//! feature `cli`, it leaves out the command line, the server and PNG.

// A module imports only from the groups above its own. `tests/project/layers.rs` checks it.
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

mod shortcuts;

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
