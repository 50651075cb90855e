//! The hub: what a puzzle is, whether it came from cuts or from a file.
//!
//! A *point* is one sticker's place. Points are numbered orbit by orbit, slot by slot, and clockwise
//! within a slot from its marked face. A [`Pattern`] says how each point looks.

mod algorithm;
mod choice;
mod commuting;
mod definition;
mod frame;
mod listed;
mod mask;
mod measure;
mod merger;
mod moves;
mod names;
mod notation;
mod pattern;
mod phrases;
mod playback;
mod projection;
mod rewrite;
mod spelling;
mod tracks;
mod words;

pub(crate) use algorithm::AlgTree;
pub use algorithm::{AlgError, Dialect};
pub use choice::{ChoiceError, MoveChoice};
pub(crate) use definition::{Axis, Orbit, Symmetry, Turn};
pub use definition::{Definition, PieceKind};
pub(crate) use frame::Core;
pub(crate) use mask::{GoalPieces, NamedPiece};
pub(crate) use merger::Merger;
pub use moves::{Metric, MoveSet, Steps};
pub(crate) use moves::{Move, Step, Submoves};
pub use names::NameError;
pub(crate) use notation::{Grip, Notation, face_mask};
pub(crate) use pattern::{Pattern, Piece, arrangement, relabelling};
pub(crate) use playback::Played;
pub(crate) use projection::Projection;
pub(crate) use rewrite::MAX_EXPANDED_LENGTH;
pub(crate) use tracks::{Track, tracks};
