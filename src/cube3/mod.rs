//! Solvers made for the 3x3x3 alone.
//!
//! ```
//! use polytwist::control::Control;
//! use polytwist::cube3::{Cube, Effort, FaceOrder, Solver, Turn};
//! use polytwist::table::Resources;
//!
//! let facelets = "UUUUUULLD FBBFRRFRR FFRFFRDDR RRUDDBDDB FFDLLDLLB LLLUBBUBB";
//! let cube = Cube::from_facelets(facelets, FaceOrder::Urfdlb)?;
//! let answer = Solver::new(Resources::default()).solve(&cube, Effort::default(), &Control::default());
//! assert!(answer.is_optimal());
//! assert_eq!(Turn::join(&answer.turns.unwrap()), "F' U' R'");
//! # Ok::<(), polytwist::cube3::FaceletError>(())
//! ```

mod adapter;
mod arrangement;
mod ball;
mod cosets;
mod cube;
mod facelets;
mod lanes;
mod optimal;
mod recognise;
mod solver;
mod stock;
mod stored;
mod subgroup;
mod symmetry;
mod turn;
mod two_phase;

pub(crate) use adapter::Adapter;
pub use cube::{Cube, Unsolvable};
pub use facelets::{FaceOrder, FaceletError};
pub use solver::{Answer, Effort, Solver};
pub use turn::{Face, NotATurn, Turn};
