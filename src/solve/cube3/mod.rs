//! Solvers made for the 3x3x3 alone.

mod arrangement;
mod cosets;
mod cube;
mod facelets;
mod inner;
mod lanes;
mod method;
mod optimal;
mod protocol;
mod recognise;
mod solver;
mod subgroup;
mod symmetry;
mod table_set;
mod turn;
mod two_phase;

pub(super) use inner::{CubeStart, InnerCube};
pub(super) use method::CubeMethod;
pub use protocol::CubeProtocol;
