//! Short solutions for any position of any puzzle, and choosing among the methods.

mod solution;

use std::sync::Arc;
use std::time::Duration;

pub use solution::Solution;

use crate::control::{Control, Stop};
use crate::cube3;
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
    /// Present if the problem is a 3x3x3.
    cube: Option<cube3::Adapter>,
}

impl Solver {
    /// A solver that has not yet prepared anything.
    pub fn new(problem: Arc<Problem>, options: SolveOptions) -> Self {
        let cube = cube3::Adapter::new(&problem, &options.resources);
        Self { problem, options, cube }
    }

    /// Whether one position keeps every thread busy. If not, a batch gains by solving several at once.
    pub fn uses_all_threads(&self) -> bool {
        self.cube.is_none()
    }

    /// A short solution. Once one is known, cancelling returns the best so far.
    pub fn solve(&self, state: &State, control: &Control) -> Result<Solution, Error> {
        let SolveOptions { metric, max_length, time, .. } = self.options;
        let effort = cube3::Effort { metric, max_length, time };
        if let Some(found) = self.cube.as_ref().and_then(|cube| cube.solve(state, effort, control)) {
            let steps = found.steps.ok_or(found.stop.unwrap_or(Stop::OutOfBudget))?;
            let is_optimal = self.problem.moves().length(&steps, metric) == found.lower_bound;
            return Ok(Solution::checked(&self.problem, state, steps, metric, is_optimal)
                .ok_or(Stop::OutOfBudget)?);
        }
        self.problem.check(state)?;
        Solution::checked(&self.problem, state, Vec::new(), self.options.metric, true)
            .ok_or(Stop::OutOfBudget.into())
    }

    /// Moves that make `state` from solved. They depend on no clock, thread count or cache.
    pub fn scramble(&self, state: &State, control: &Control) -> Result<Solution, Error> {
        if let Some(steps) = self.cube.as_ref().and_then(|cube| cube.scramble(state, control)) {
            let scramble = Solution::making(&self.problem, state, steps?, self.options.metric);
            return Ok(scramble.ok_or(Stop::OutOfBudget)?);
        }
        self.solve(state, control)
    }
}
