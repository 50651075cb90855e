//! What a solver found, and what it proved.

use std::fmt;

use crate::model::Steps;
use crate::runtime::Stop;
use crate::structure::Unreachable;

/// Moves that have been replayed and do their job. It prints as SiGN, with any free turns in brackets.
#[derive(Clone, Debug)]
pub struct Solution {
    pub(super) steps: Steps,
    /// The free turn that comes first.
    pub(super) lead: usize,
    pub(super) text: String,
    pub(super) length: usize,
    pub(super) is_optimal: bool,
}

/// The best solution that some work found, and how long every solution must be.
#[derive(Clone, Debug)]
pub struct Outcome<S = Solution> {
    /// It says itself whether it is optimal.
    pub solution: Option<S>,
    /// No solution is shorter.
    pub lower_bound: usize,
    /// Why the work ended early, if it did.
    pub stop: Option<Stop>,
}

/// Why there is no outcome.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum SolveError {
    #[error(transparent)]
    Unreachable(#[from] Unreachable),
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl Solution {
    /// Its moves. Free turns are not among them.
    pub fn steps(&self) -> &Steps {
        &self.steps
    }

    /// Its length in the metric that was asked for.
    pub fn length(&self) -> usize {
        self.length
    }

    /// Whether it is proven that no solution is shorter.
    pub fn is_optimal(&self) -> bool {
        self.is_optimal
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl<S> Default for Outcome<S> {
    fn default() -> Self {
        Self { solution: None, lower_bound: 0, stop: None }
    }
}

impl From<Solution> for Outcome {
    fn from(solution: Solution) -> Self {
        Self { solution: Some(solution), ..Self::default() }
    }
}

impl Outcome {
    pub(crate) fn length(&self) -> Option<usize> {
        self.solution.as_ref().map(Solution::length)
    }

    /// Keeps the shorter solution, the higher bound and the later stop.
    pub(crate) fn merge(&mut self, other: Self) {
        if other.length().is_some_and(|new| self.length().is_none_or(|old| new < old)) {
            self.solution = other.solution;
        }
        self.lower_bound = self.lower_bound.max(other.lower_bound);
        self.stop = other.stop.or(self.stop);
        if let Some(solution) = &mut self.solution {
            solution.is_optimal |= solution.length == self.lower_bound;
        }
    }
}
