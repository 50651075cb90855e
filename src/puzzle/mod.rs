//! The hub: what a puzzle is, whether it came from cuts or from a file.
//!
//! A *point* is one sticker's place. Points are numbered orbit by orbit, slot by slot, and clockwise
//! within a slot from its marked face. A [`State`] says how each point looks.

mod algorithm;
mod choice;
mod commuting;
mod definition;
mod frame;
mod goal;
mod listed;
mod mask;
mod measure;
mod moves;
mod names;
mod notation;
mod phrases;
mod playback;
mod projection;
mod rewrite;
mod spelling;
mod state;
mod tracks;
mod words;

pub use algorithm::{Alg, AlgError, Dialect};
pub use choice::{ChoiceError, MoveChoice};
pub(crate) use commuting::{Commutation, commuting_pairs};
pub(crate) use definition::{Axis, Symmetry, Turn};
pub use definition::{Definition, Orbit, PieceKind};
pub(crate) use frame::Core;
pub use goal::Goal;
pub(crate) use goal::{Case, Framing, relabelling};
pub(crate) use mask::{GoalPieces, NamedPiece};
pub use moves::{Metric, Move, MoveSet, Step};
pub use names::NameError;
pub(crate) use notation::{Grip, Notation, face_mask};
pub(crate) use playback::Played;
pub(crate) use projection::Projection;
pub use rewrite::{Lengths, MAX_EXPANDED_LENGTH};
pub use state::State;
pub(crate) use state::{Piece, arrangement};
pub(crate) use tracks::{Track, tracks};
