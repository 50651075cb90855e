//! A [`Puzzle`], and the values that belong to one: its positions, algs, moves, goals and solvers.

mod algs;
mod build;
mod counting;
mod exports;
mod files;
mod goals;
mod numberings;
mod options;
mod positions;
mod reading;
mod solvers;
mod state;
mod tally;

pub use algs::Alg;
pub use build::Puzzle;
pub use files::Scramble;
pub use goals::GoalOptions;
pub use options::PuzzleOptions;
pub use reading::{ReadOptions, Story, TextKind};
pub use solvers::{OptimalSolver, Solver};
pub use state::State;

pub use crate::format::{Directives, PieceClasses};
pub use crate::model::{Definition, Dialect, MoveChoice, MoveSet, PieceKind, Steps};
pub use crate::solve::Problem;
pub use crate::structure::{Count, Sizes};
pub use crate::text::Noted;
