//! The text files of ksolve+ and twsearch: `.tws` and `.def` for puzzles, `.scr` for positions.

mod lines;
mod read;
mod write;

pub use read::{read_definition, read_positions};
pub use write::{check_names, write_definition, write_position};
