//! One shortest solution, by the search that suits the puzzle, or the best that time allows.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::control::{Control, Stop, once};
use crate::cube3;
use crate::error::Error;
use crate::puzzle::State;
use crate::search::{Limits, Outcome, Searcher, Solution};
use crate::solve::{SolveOptions, Solver};
use crate::structure::Problem;
use crate::table::Resources;

/// The general search answers a 3x3x3 that takes no more nodes than this before the cube's own tables are built.
const EASY_CUBE_NODES: u64 = 300_000_000;
/// A solver that only helps the main one gets one part in this many of the memory.
const HELPER_SHARE: usize = 16;
/// The share of the time allowed that is kept for finding some solution, should the search not finish.
const RESERVE: f64 = 0.1;

/// The shortest solution known, and what is proven.
#[derive(Clone, Debug)]
pub struct Best {
    /// It says itself whether it is optimal.
    pub solution: Option<Solution>,
    /// No solution is shorter.
    pub lower_bound: usize,
}

/// Finds shortest solutions. Its tables grow with the searches, so keep it for the next position.
#[derive(Debug)]
pub struct OptimalSolver {
    problem: Arc<Problem>,
    options: SolveOptions,
    searcher: Searcher,
    /// For a plain 3x3x3: its own solver, and a small general search for the easy positions.
    cube: OnceLock<Option<(cube3::Adapter, Searcher)>>,
    fallback: OnceLock<Solver>,
}

impl OptimalSolver {
    /// With a `time` it may give a longer solution. With a `max_length` it seeks no longer one.
    pub fn new(problem: Arc<Problem>, options: SolveOptions) -> Self {
        let searcher = Searcher::new(problem.clone(), options.metric, options.resources.clone());
        Self { problem, options, searcher, cube: OnceLock::new(), fallback: OnceLock::new() }
    }

    /// The general search, for several solutions, shards and checkpoints.
    pub fn searcher(&self) -> &Searcher {
        &self.searcher
    }

    /// `control`, with the time that one position's search may take from now.
    pub fn timed(&self, control: &Control) -> Control {
        let limited = |time: Duration| control.with_time_limit(time.mul_f64(1.0 - RESERVE));
        self.options.time.map_or_else(|| control.clone(), limited)
    }

    /// A shortest solution. If it is cancelled or runs out of time, the best that can be found at once.
    pub fn solve(&self, state: &State, control: &Control) -> Result<Best, Error> {
        let SolveOptions { metric, max_length, .. } = self.options;
        let control = self.timed(control);
        let cube = once(&self.cube, || {
            let is_plain =
                |cube: &cube3::Adapter| cube.is_exact() && self.problem.goal().free_turns().len() == 1;
            let cube = cube3::Adapter::new(&self.problem, &self.options.resources).filter(is_plain)?;
            Some((cube, Searcher::new(self.problem.clone(), metric, self.side_resources())))
        });
        let search =
            |searcher: &Searcher, nodes| searcher.shortest(state, Limits { max_length, nodes }, &control);
        let mut outcome = match cube {
            Some((_, easy)) => search(easy, Some(EASY_CUBE_NODES)),
            None => search(&self.searcher, None),
        };
        if let (Some((cube, _)), &Outcome::Stopped { lower_bound, reason: Stop::OutOfBudget }) =
            (cube, &outcome)
            && max_length.is_none_or(|most| lower_bound <= most)
        {
            match cube.solve_optimally(state, metric, max_length, &control) {
                Some(found) => {
                    let lower_bound = lower_bound.max(found.lower_bound);
                    let replay = |steps| Solution::checked(&self.problem, state, steps, metric, false);
                    let solution = found.steps.and_then(replay).map(|found| found.bounded_by(lower_bound));
                    return Ok(Best { solution, lower_bound });
                }
                None => outcome = search(&self.searcher, None),
            }
        }
        match outcome {
            Outcome::Optimal(solution) => {
                Ok(Best { lower_bound: solution.length(), solution: Some(solution) })
            }
            Outcome::Stopped { lower_bound, reason: Stop::OutOfBudget } => {
                Ok(Best { solution: None, lower_bound })
            }
            Outcome::Stopped { lower_bound, .. } => Ok(self.settle(state, lower_bound)),
            Outcome::Unreachable(why) => Err(why.into()),
        }
    }

    fn side_resources(&self) -> Resources {
        Resources { memory: self.options.resources.memory / HELPER_SHARE, ..self.options.resources.clone() }
    }

    /// Some solution for a position whose search was stopped after it had proven `lower_bound`.
    pub fn settle(&self, state: &State, lower_bound: usize) -> Best {
        let solver = once(&self.fallback, || {
            let time =
                Some(self.options.time.unwrap_or_default().mul_f64(RESERVE).min(Duration::from_secs(1)));
            Solver::new(
                self.problem.clone(),
                SolveOptions { time, resources: self.side_resources(), ..self.options.clone() },
            )
        });
        // The caller's handle may be cancelled already.
        let solution = solver.solve(state, &Control::default()).ok();
        Best { solution: solution.map(|solution| solution.bounded_by(lower_bound)), lower_bound }
    }
}
