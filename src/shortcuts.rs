//! The solvers, straight from a puzzle, for the usual goal.

use crate::catalog::Puzzle;
use crate::optimal::OptimalSolver;
use crate::puzzle::Goal;
use crate::solve::{SolveOptions, Solver};

impl Puzzle {
    /// A solver for short solutions and scrambles. For another goal, use [`Solver::new`].
    pub fn solver(&self, options: SolveOptions) -> Solver {
        Solver::new(self.problem(Goal::solved(self.definition())), options)
    }

    /// A solver for shortest solutions. For another goal, use [`OptimalSolver::new`].
    pub fn optimal_solver(&self, options: SolveOptions) -> OptimalSolver {
        OptimalSolver::new(self.problem(Goal::solved(self.definition())), options)
    }
}
