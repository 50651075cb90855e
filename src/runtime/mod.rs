//! The machine: its clock, its threads, its memory and its random numbers. No other module reaches for them.

mod control;
mod memory;
mod random;
mod threads;

pub use control::{Activity, Control, Progress, Stop};
pub(crate) use control::{Allowance, Stage, USUAL_MEMORY};
pub(crate) use memory::{Budget, Grant};
pub(crate) use random::Random;
pub(crate) use rayon::{current_num_threads as threads, join, prelude as parallel};
pub(crate) use threads::{Lazy, apart, lock, lock_or_stop};
pub(crate) use web_time::Instant;
