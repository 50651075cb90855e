//! One line of a solver's output.

use std::fmt;

use serde::Serialize;

use crate::solve::Solution;

/// A solution, its length, and whether it is proven shortest.
#[derive(Debug, Serialize)]
pub struct SolutionReport {
    solution: String,
    length: usize,
    optimal: bool,
}

impl From<&Solution> for SolutionReport {
    fn from(solution: &Solution) -> Self {
        Self { solution: solution.to_string(), length: solution.length(), optimal: solution.is_optimal() }
    }
}

impl fmt::Display for SolutionReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", self.solution)
    }
}

/// What stands in place of a solution when there is none.
#[derive(Debug, Serialize)]
pub struct ErrorReport {
    error: String,
}

impl ErrorReport {
    /// Keeps the message to one line.
    pub fn new(error: &impl fmt::Display) -> Self {
        Self { error: error.to_string().replace(char::is_control, " ") }
    }
}

impl fmt::Display for ErrorReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "error: {}", self.error)
    }
}
