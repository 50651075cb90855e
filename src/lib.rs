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
//! | get a position | [`Puzzle::after`], [`Puzzle::read_position`], [`Puzzle::random_position`], [`Puzzle::state`] |
//! | count | [`Puzzle::sizes`] |
//! | solve or scramble | [`Puzzle::solver`], [`Puzzle::optimal_solver`]; [`Puzzle::goal`] for other goals |
//! | list many solutions, or distances | [`search`] |
//! | export, draw or show | [`Puzzle::export`], [`render`], [`Report`] |
//! | cancel, follow progress or bound memory | [`Control`] |
//!
//! Positions, algs, goals and solutions know their puzzle, and giving one to another is an error.
//!
//! The library never prints, exits or reads the environment. Threads come from the current rayon
//! pool, and nothing is written to disk unless [`table::Resources`] names a cache. Without the default
//! feature `cli`, it leaves out PNG, drawings of one's own and pictures for terminals.

// `docs/architecture.md` has the table of what may import what.
mod alg;
pub mod catalog;
pub mod error;
mod format;
mod geometry;
mod model;
pub mod perm;
pub mod puzzle;
pub mod render;
mod report;
mod runtime;
pub mod search;
mod solve;
mod structure;
pub mod table;
mod text;
pub mod web;

pub use error::{Cause, Error, Place};
pub use format::DefinitionBuilder;
pub use model::Metric;
pub use puzzle::{Alg, GoalOptions, OptimalSolver, Puzzle, PuzzleOptions, Solver, State};
pub use report::{Report, Status};
pub use runtime::{Activity, Control, Progress, Stop};
pub use solve::cube3::CubeProtocol;
pub use solve::{Goal, Outcome, Solution, SolveOptions, Training};
