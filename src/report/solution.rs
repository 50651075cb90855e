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
    /// For a search that stopped early: no solution is shorter.
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<usize>,
    /// Where one line holds several solutions: all of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    solutions: Vec<SolutionReport>,
}

impl SolutionReport {
    pub(crate) fn new(solution: String, length: usize, optimal: bool) -> Self {
        Self { solution, length, optimal, lower_bound: None, solutions: Vec::new() }
    }

    /// Adds what is proven, unless the solution is optimal.
    #[must_use]
    pub fn at_least(self, lower_bound: usize) -> Self {
        Self { lower_bound: (!self.optimal).then_some(lower_bound), ..self }
    }

    /// Several solutions on one line, if there are any.
    pub fn of_all(solutions: &[Solution]) -> Option<Self> {
        Some(Self { solutions: solutions.iter().map(Self::from).collect(), ..solutions.first()?.into() })
    }
}

impl From<&Solution> for SolutionReport {
    fn from(solution: &Solution) -> Self {
        Self::new(solution.to_string(), solution.length(), solution.is_optimal())
    }
}

impl fmt::Display for SolutionReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.solution)?;
        self.solutions.iter().skip(1).try_for_each(|other| write!(formatter, "; {}", other.solution))?;
        writeln!(formatter)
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
