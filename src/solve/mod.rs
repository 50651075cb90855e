//! Solving: one [`Problem`], one [`Outcome`], and a [`Chooser`] that decides among the methods.

pub(crate) mod algs;
pub(crate) mod bfs;
mod blocks;
mod chooser;
mod coaching;
mod completion;
pub(crate) mod cube3;
mod descent;
pub(crate) mod exact;
mod goal;
mod insertion;
mod method;
mod options;
mod outcome;
mod phases;
mod problem;
mod race;

pub(crate) use chooser::Chooser;
pub use coaching::Training;
pub use goal::Goal;
pub(crate) use goal::{Case, Framing};
pub(crate) use method::{Aim, Method, Round, Task};
pub use options::SolveOptions;
pub(crate) use outcome::SolveError;
pub use outcome::{Outcome, Solution};
pub use problem::Problem;
pub(crate) use problem::Route;
