//! Other programs' files, and positions as text. Conventions are converted here and nowhere else.

pub(crate) mod cycles;
pub(crate) mod facelets;
pub(crate) mod gap;
pub(crate) mod groups;
pub(crate) mod kpuzzle;
pub(crate) mod ksolve;
pub(crate) mod link;
pub(crate) mod reid;
pub(crate) mod rows;

mod builder;
mod colours;
mod derived;
mod export;
mod import;
mod mask;
mod numbering;
mod open;
mod pattern;

pub use builder::DefinitionBuilder;
pub(crate) use export::Export;
pub use facelets::PositionError;
pub(crate) use import::Checked;
pub use import::FileError;
pub use ksolve::Directives;
pub use mask::PieceClasses;
pub(crate) use numbering::Numbering;
pub(crate) use pattern::{FilePattern, Reading};
