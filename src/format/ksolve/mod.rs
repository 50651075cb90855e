//! The text files of ksolve+ and twsearch: `.tws` and `.def` for puzzles, `.scr` for positions.

mod definition;
mod lines;
mod scrambles;
mod write;

pub(crate) use definition::read_definition;
pub use scrambles::Directives;
pub(crate) use scrambles::{Entry, is_optimized, read_scrambles};
pub(crate) use write::{check_names, write_definition, write_position};
