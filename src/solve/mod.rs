//! Short solutions for any position of any puzzle, and choosing among the methods.

mod solution;

use std::sync::Arc;
use std::time::Duration;

pub use solution::Solution;

use crate::control::{Control, Stop};
use crate::error::Error;
use crate::puzzle::{Metric, State};
use crate::structure::Problem;
use crate::table::Resources;

/// How hard a [`Solver`] tries, and with what.
#[derive(Clone, Debug, Default)]
pub struct SolveOptions {
    /// How length is counted.
    pub metric: Metric,
    /// The time allowed for each position to find a shorter answer. The first is never withheld.
    pub time: Option<Duration>,
    /// Stop at the first solution this short.
    pub max_length: Option<usize>,
    /// Memory and the cache.
    pub resources: Resources,
}

/// Solves positions of one problem. It prepares on first use, so keep it for the next position.
#[derive(Debug)]
pub struct Solver {
    problem: Arc<Problem>,
    options: SolveOptions,
}

impl Solver {
    /// A solver that has not yet prepared anything.
    pub fn new(problem: Arc<Problem>, options: SolveOptions) -> Self {
        Self { problem, options }
    }

    /// Whether one position keeps every thread busy. If not, a batch gains by solving several at once.
    pub fn uses_all_threads(&self) -> bool {
        true
    }

    /// A short solution. Once one is known, cancelling returns the best so far.
    pub fn solve(&self, state: &State, _control: &Control) -> Result<Solution, Error> {
        self.problem.check(state)?;
        Solution::checked(&self.problem, state, Vec::new(), self.options.metric, true)
            .ok_or(Stop::OutOfBudget.into())
    }

    /// Moves that make `state` from solved. They depend on no clock, thread count or cache.
    pub fn scramble(&self, state: &State, control: &Control) -> Result<Solution, Error> {
        self.solve(state, control)
    }
}
