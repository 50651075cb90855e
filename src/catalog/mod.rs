//! What polytwist knows by name: puzzles, and file formats.

mod formats;
pub(crate) mod named;

pub use formats::{ExportFormat, StateFormat};
pub use named::puzzle_names;
