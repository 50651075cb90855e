//! From a name, a description or a file to a [`Puzzle`], and from users' text to its positions.

mod depths;
mod exports;
mod files;
mod goals;
mod named;
mod numberings;
mod options;
mod positions;
mod puzzle;
mod reading;
mod tally;

pub use depths::{DepthRange, depth_ranges};
pub use exports::{ExportFormat, StateFormat};
pub use files::Scramble;
pub use goals::GoalOptions;
pub use named::{NamedPuzzle, named_puzzles};
pub use options::PuzzleOptions;
pub use puzzle::Puzzle;
pub use reading::{ReadOptions, Reading, Story, TextKind};
