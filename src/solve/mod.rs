//! Short solutions for any position of any puzzle, and choosing among the methods.
//!
//! A 3x3x3 goes to its own kernels. Anything else gets an exact search as far as that is quick, and
//! then block building and annealed insertions race for the time that is left.

mod blocks;
mod descent;
mod insertion;
mod merging;
mod portfolio;
mod walk;
mod words;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

pub use walk::random_moves;

use crate::control::{Control, Stop, once, try_once};
use crate::cube3;
use crate::error::Error;
use crate::puzzle::{Case, Goal, Metric, State, Step};
pub use crate::search::Solution;
use crate::search::{Limits, Outcome, Searcher};
use crate::structure::Problem;
use crate::table::Resources;
use portfolio::{Portfolio, Task};

/// The exact search that every position gets: enough for a few moves on a large puzzle.
const GLANCE_NODES: u64 = 3_000_000;
/// The nodes of exact search for each second allowed, where it may well finish.
const NODES_PER_SECOND: f64 = 60e6;
/// With up to 2 to this many patterns, the exact search may well finish.
const SEARCHABLE_BITS: f64 = 46.0;
/// With up to 2 to this many, it takes about a millisecond.
const TINY_BITS: f64 = 34.0;

/// How hard a [`Solver`] tries, and with what.
#[derive(Clone, Debug, Default)]
pub struct SolveOptions {
    /// How length is counted.
    pub metric: Metric,
    /// The time allowed for each position to find a shorter answer. The first is never withheld.
    ///
    /// The default is a second, and up to ten for the largest puzzles.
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
    /// Present if the puzzle is one, and the goal is partial.
    whole_cube: Option<cube3::Adapter>,
    searcher: Searcher,
    portfolio: OnceLock<Portfolio>,
    bits: OnceLock<f64>,
    /// A solver for exactly the solved state, which scrambles need.
    fixed_frame: OnceLock<Box<Solver>>,
}

impl Solver {
    /// A solver that has not yet prepared anything.
    pub fn new(problem: Arc<Problem>, options: SolveOptions) -> Self {
        let cube = cube3::Adapter::new(&problem, &options.resources);
        let whole = || Arc::new(problem.with_goal(Goal::solved(problem.definition())));
        let whole_cube =
            problem.goal().is_partial().then(|| cube3::Adapter::new(&whole(), &options.resources)).flatten();
        let searcher = Searcher::new(problem.clone(), options.metric, options.resources.clone());
        let (portfolio, bits, fixed_frame) = Default::default();
        Self { problem, options, cube, whole_cube, searcher, portfolio, bits, fixed_frame }
    }

    /// Whether one position keeps every thread busy. If not, a batch gains by solving several at once.
    pub fn uses_all_threads(&self) -> bool {
        self.cube.is_none() && self.bits() > TINY_BITS
    }

    /// Does now the slow work that the first position far from solved would otherwise wait for.
    pub fn prepare(&self, control: &Control) -> Result<(), Error> {
        if self.uses_all_threads() {
            self.portfolio(control)?;
        }
        Ok(())
    }

    /// A short solution. Once one is known, cancelling returns the best so far.
    pub fn solve(&self, state: &State, control: &Control) -> Result<Solution, Error> {
        let SolveOptions { metric, max_length, time, .. } = self.options;
        let search =
            |nodes| self.searcher.shortest(state, Limits { max_length: None, nodes: Some(nodes) }, control);
        // The kernels use only face turns, so with further moves a short solution could be missed.
        if self.cube.as_ref().is_some_and(|cube| !cube.is_exact())
            && let Outcome::Optimal(solution) = search(GLANCE_NODES)
        {
            return Ok(solution);
        }
        let effort = cube3::Effort { metric, max_length, time };
        if let Some(found) = self.cube.as_ref().and_then(|cube| cube.solve(state, effort, control)) {
            let steps = found.steps.ok_or(found.stop.unwrap_or(Stop::OutOfBudget))?;
            return Ok(self.replayed(state, 0, steps)?.bounded_by(found.lower_bound));
        }
        let (lead, cases) = self.problem.first_routes(state)?;
        let usual = || Duration::from_millis(self.problem.definition().points().clamp(1000, 10_000) as u64);
        let (time, started) = (time.unwrap_or_else(usual), Instant::now());
        let nodes = match self.bits() {
            bits if bits <= TINY_BITS => NODES_PER_SECOND as u64,
            bits if bits <= SEARCHABLE_BITS && max_length.is_none() => {
                (time.as_secs_f64() * NODES_PER_SECOND) as u64
            }
            _ => 0,
        };
        let lower_bound = match search(nodes.max(GLANCE_NODES)) {
            Outcome::Optimal(solution) => return Ok(solution),
            Outcome::Stopped { lower_bound, .. } => lower_bound,
            Outcome::Unreachable(why) => return Err(why.into()),
        };
        if let Some(steps) = descent::descend(&self.problem, &cases, control) {
            let choices = self.problem.moves().steps(Metric::Half).len() as f64;
            // No other method comes near the counting bound, so none could better a fraction of it.
            if steps.len() as f64 <= self.bits() / choices.log2() / 2.0 {
                let merger = merging::Merger::new(self.problem.definition(), self.problem.moves(), metric);
                return Ok(self.replayed(state, lead, merger.merged(steps))?.bounded_by(lower_bound));
            }
        }
        let by_whole = self.by_whole_cube(state, lead, &cases, control);
        let time = time.saturating_sub(started.elapsed());
        let task = Task { state: &state.then(&self.problem.goal().free_turns()[lead].effect), cases };
        let steps = self.portfolio(control)?.best_within(&task, time, (max_length, lower_bound), control)?;
        let found = self.replayed(state, lead, steps)?;
        Ok(by_whole.filter(|other| other.length() < found.length()).unwrap_or(found).bounded_by(lower_bound))
    }

    /// For a partial goal on a 3x3x3: the start of a solution of the whole cube, as it is or with its hidden pieces chosen.
    fn by_whole_cube(
        &self,
        state: &State,
        lead: usize,
        cases: &[Case],
        control: &Control,
    ) -> Option<Solution> {
        let (problem, cube) = (&self.problem, self.whole_cube.as_ref()?);
        let start = state.then(&problem.goal().free_turns()[lead].effect);
        let needed = problem.structure(cases[0].target).lift(&cases[0].start).ok()?;
        let effort = cube3::Effort { metric: self.options.metric, ..cube3::Effort::default() };
        let solve = |whole: State| {
            let steps = cube.solve(&whole, effort, control)?.steps?;
            (0..=steps.len()).find_map(|length| self.replayed(state, lead, steps[..length].to_vec()).ok())
        };
        let wholes = [start, problem.definition().solved().then(&needed.inverse())];
        wholes.into_iter().filter_map(solve).min_by_key(Solution::length)
    }

    /// Moves that make `state` from solved. They depend on no clock, thread count or cache.
    pub fn scramble(&self, state: &State, control: &Control) -> Result<Solution, Error> {
        let steps = match self.cube.as_ref().and_then(|cube| cube.scramble(state, control)) {
            Some(steps) => steps?,
            None => {
                // Ending in whichever orientation is easiest would favour some positions.
                let fixed = || self.problem.with_goal(Goal::solved_in_fixed_frame(self.problem.definition()));
                let solver =
                    once(&self.fixed_frame, || Box::new(Self::new(Arc::new(fixed()), self.options.clone())));
                self.problem.moves().inverse(&solver.repeatable(state, control)?)
            }
        };
        Ok(Solution::making(&self.problem, state, steps, self.options.metric).ok_or(Stop::FailedReplay)?)
    }

    fn repeatable(&self, state: &State, control: &Control) -> Result<Vec<Step>, Error> {
        let task = Task { state, cases: self.problem.first_routes(state)?.1 };
        let limits = Limits { max_length: None, nodes: Some(NODES_PER_SECOND as u64) };
        if self.bits() <= TINY_BITS
            && let Outcome::Optimal(solution) = self.searcher.shortest(state, limits, control)
        {
            return Ok(solution.steps().to_vec());
        }
        Ok(self.portfolio(control)?.repeatable(&task, control)?)
    }

    /// The base-2 logarithm of the number of patterns that the goal tells apart.
    fn bits(&self) -> f64 {
        *once(&self.bits, || self.problem.structure(0).patterns().bits())
    }

    fn portfolio(&self, control: &Control) -> Result<&Portfolio, Stop> {
        try_once(&self.portfolio, || {
            let shelf = (self.options.resources.cache.as_ref(), self.searcher.fingerprint());
            Portfolio::new(&self.problem, self.options.metric, shelf, &control.without_time_limit())
        })
    }

    fn replayed(&self, state: &State, lead: usize, steps: Vec<Step>) -> Result<Solution, Stop> {
        Solution::checked_after(&self.problem, state, lead, steps, self.options.metric, false)
            .ok_or(Stop::FailedReplay)
    }
}
