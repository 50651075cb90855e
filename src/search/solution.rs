//! An answer that has been replayed.

use std::fmt;

use crate::puzzle::{Metric, MoveSet, State, Step};
use crate::structure::Problem;

/// Moves that take a position to the goal. It prints as SiGN, with any free turns in brackets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    steps: Vec<Step>,
    text: String,
    length: usize,
    is_optimal: bool,
}

impl Solution {
    /// Replays `steps` from `state`. `None` unless they meet the goal.
    pub(crate) fn checked(
        problem: &Problem,
        state: &State,
        steps: Vec<Step>,
        metric: Metric,
        is_optimal: bool,
    ) -> Option<Self> {
        Self::checked_after(problem, state, 0, steps, metric, is_optimal)
    }

    /// Like [`Solution::checked`], with one of the goal's free turns first.
    pub(crate) fn checked_after(
        problem: &Problem,
        state: &State,
        lead: usize,
        steps: Vec<Step>,
        metric: Metric,
        is_optimal: bool,
    ) -> Option<Self> {
        let (moves, goal) = (problem.moves(), problem.goal());
        let lead = goal.free_turns().get(lead)?;
        let ending = goal.ending(&moves.after(&goal.as_held(state).then(&lead.effect), &steps))?;
        let mut solution = Self::new(moves, steps, metric, is_optimal);
        let parts = [&lead.text, &solution.text, &ending.text];
        solution.text =
            parts.into_iter().filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join(" ");
        Some(solution)
    }

    /// The same moves, now known to be no longer than any others if they have just `lower_bound`.
    pub(crate) fn bounded_by(self, lower_bound: usize) -> Self {
        Self { is_optimal: self.is_optimal || self.length == lower_bound, ..self }
    }

    /// Replays `steps` from solved. `None` unless they make exactly `state`.
    pub(crate) fn making(problem: &Problem, state: &State, steps: Vec<Step>, metric: Metric) -> Option<Self> {
        let is_made = problem.moves().after(problem.definition().solved(), &steps) == *state;
        is_made.then(|| Self::new(problem.moves(), steps, metric, false))
    }

    fn new(moves: &MoveSet, steps: Vec<Step>, metric: Metric, is_optimal: bool) -> Self {
        Self { text: moves.write(&steps), length: moves.length(&steps, metric), steps, is_optimal }
    }

    /// The moves, as places in the problem's move set. Free turns are not among them.
    pub fn steps(&self) -> &[Step] {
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
