//! One line of a solver's output.

use std::fmt;

use serde::Serialize;

use super::{Report, Status};
use crate::error::Error;
use crate::model::Steps;
use crate::search::{Job, Search};
use crate::solve::exact::LONGEST;
use crate::solve::{Outcome, Solution};

#[derive(Serialize)]
pub(super) struct SolutionLine {
    pub solution: String,
    pub length: usize,
    pub optimal: bool,
    /// For a search that stopped early: no solution is shorter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<usize>,
    /// Where one line holds several solutions: all of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub solutions: Vec<SolutionLine>,
}

#[derive(Serialize)]
struct ScrambleLine {
    scramble: String,
    length: usize,
}

#[derive(Serialize)]
struct ErrorLine {
    error: String,
}

impl From<&Solution> for SolutionLine {
    fn from(found: &Solution) -> Self {
        let (solution, length, optimal) = (found.to_string(), found.length(), found.is_optimal());
        Self { solution, length, optimal, lower_bound: None, solutions: Vec::new() }
    }
}

/// What is left open by a search that tried all sequences shorter than `depth`.
pub(super) fn what_is_open(shortest: usize, depth: usize) -> String {
    match depth < shortest {
        true => {
            format!("not proven optimal: it has {shortest} moves, and every solution has at least {depth}")
        }
        false => format!("stopped early; solutions of {depth} moves or more may be missing"),
    }
}

impl Report {
    /// A solution, its length, and whether it is proven shortest.
    pub fn solution(solution: &Solution) -> Self {
        Self::of(SolutionLine::from(solution))
    }

    /// The solution of a search for a shortest one, with what is proven if it is not.
    pub fn outcome(outcome: Outcome) -> Result<Self, Error> {
        let (lower_bound, solution) = (outcome.lower_bound, outcome.into_solution()?);
        if solution.is_optimal() {
            return Ok(Self::solution(&solution));
        }
        let line = SolutionLine { lower_bound: Some(lower_bound), ..SolutionLine::from(&solution) };
        Ok(Self::of(line).falling_short(what_is_open(solution.length(), lower_bound)))
    }

    /// All the solutions of a search on one line, and why there are no more if more were asked for.
    pub fn solutions(search: &Search) -> Result<Self, Error> {
        let first = SolutionLine::from(&search.outcome().into_solution()?);
        let report = Self::of(SolutionLine {
            solutions: search.solutions().iter().map(Into::into).collect(),
            ..first
        });
        let (deepening, depth) = (&search.deepening, search.depth());
        let remark = |remark: String| deepening.query.count.is_some().then_some(remark);
        Ok(match () {
            () if deepening.is_satisfied() => report,
            () if deepening.is_exhausted() => {
                Self { remark: remark("there are no more solutions".into()), ..report }
            }
            () if depth > LONGEST => report.falling_short(format_args!(
                "no solution of more than {LONGEST} moves is sought; there may be more"
            )),
            () if search.is_over() => {
                Self { remark: remark(format!("there are no more of up to {} moves", depth - 1)), ..report }
            }
            () => report.falling_short(what_is_open(0, depth)),
        })
    }

    /// A scramble and its length.
    pub fn scramble(steps: &Steps) -> Self {
        Self::of(ScrambleLine { scramble: steps.to_string(), length: steps.len() })
    }

    /// What stands in place of a result when there is none, on one line.
    pub fn error(error: &impl fmt::Display, status: Status) -> Self {
        Self { status, ..Self::of(ErrorLine { error: error.to_string().replace(char::is_control, " ") }) }
    }
}

impl fmt::Display for SolutionLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.solution)?;
        self.solutions.iter().skip(1).try_for_each(|other| write!(formatter, "; {}", other.solution))?;
        writeln!(formatter)
    }
}

impl fmt::Display for ScrambleLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", self.scramble)
    }
}

impl fmt::Display for ErrorLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "error: {}", self.error)
    }
}
