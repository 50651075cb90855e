//! Other programs' files, and positions as text. Conventions are converted here and nowhere else.

pub(crate) mod cycles;
pub(crate) mod facelets;
pub(crate) mod groups;
pub(crate) mod kpuzzle;
pub(crate) mod ksolve;
pub(crate) mod link;
pub(crate) mod reid;
pub(crate) mod rows;

mod builder;
mod colours;
mod export;
mod import;
mod pattern;

pub use builder::DefinitionBuilder;
pub(crate) use export::Export;
pub use facelets::PositionError;
pub use import::{FileError, MAX_POINTS};
pub(crate) use pattern::Pattern;
