//! Short solutions for any position of any puzzle, and choosing among the methods.

mod insertion;
mod merging;
mod solution;
mod walk;
mod words;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

pub use solution::Solution;
pub use walk::random_moves;

use crate::control::{Control, Stop, once};
use crate::cube3;
use crate::error::Error;
use crate::puzzle::{Case, Metric, State, Step};
use crate::structure::Problem;
use crate::table::Resources;
use insertion::Insertion;
use merging::Merger;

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
    merger: Arc<Merger>,
    insertion: OnceLock<Insertion>,
}

impl Solver {
    /// A solver that has not yet prepared anything.
    pub fn new(problem: Arc<Problem>, options: SolveOptions) -> Self {
        let merger = Arc::new(Merger::new(problem.definition(), problem.moves(), options.metric));
        let cube = cube3::Adapter::new(&problem, &options.resources);
        Self { problem, options, cube, merger, insertion: OnceLock::new() }
    }

    /// Whether one position keeps every thread busy. If not, a batch gains by solving several at once.
    pub fn uses_all_threads(&self) -> bool {
        self.cube.is_none()
    }

    fn insertion(&self, control: &Control) -> Result<&Insertion, Stop> {
        if let Some(insertion) = self.insertion.get() {
            return Ok(insertion);
        }
        let insertion =
            Insertion::new(self.problem.clone(), self.merger.clone(), &control.without_time_limit())?;
        Ok(once(&self.insertion, || insertion))
    }

    fn cases(&self, state: &State) -> Result<Vec<Case>, Error> {
        Ok(self.problem.routes(state)?.into_iter().map(|route| route.case).collect())
    }

    fn checked(&self, state: &State, steps: Vec<Step>, is_optimal: bool) -> Result<Solution, Error> {
        Solution::checked(&self.problem, state, steps, self.options.metric, is_optimal)
            .ok_or(Stop::OutOfBudget.into())
    }

    /// A short solution. Once one is known, cancelling returns the best so far.
    pub fn solve(&self, state: &State, control: &Control) -> Result<Solution, Error> {
        let SolveOptions { metric, max_length, time, .. } = self.options;
        let effort = cube3::Effort { metric, max_length, time };
        if let Some(found) = self.cube.as_ref().and_then(|cube| cube.solve(state, effort, control)) {
            let steps = found.steps.ok_or(found.stop.unwrap_or(Stop::OutOfBudget))?;
            let is_optimal = self.problem.moves().length(&steps, metric) == found.lower_bound;
            return self.checked(state, steps, is_optimal);
        }
        let cases = self.cases(state)?;
        if self.problem.goal().is_met(state) {
            return self.checked(state, Vec::new(), true);
        }
        let insertion = self.insertion(control)?;
        let work = insertion::knob("WORK", 0.0) as u64;
        let mut best = insertion.solve(&cases, work, &mut ChaCha8Rng::seed_from_u64(0), control)?;
        let time = self.options.time.unwrap_or(Duration::from_secs(1));
        let (started, control) = (Instant::now(), control.with_time_limit(time));
        let mut work = 3_000_000;
        for round in 1.. {
            if control.check().is_err()
                || self.options.max_length.is_some_and(|most| self.merger.length(&best) <= most)
            {
                break;
            }
            let before = Instant::now();
            let attempt = |thread: usize| {
                insertion
                    .solve(
                        &cases,
                        work,
                        &mut ChaCha8Rng::seed_from_u64(round << 16 | thread as u64),
                        &control,
                    )
                    .ok()
            };
            let found: Vec<Vec<Step>> =
                (0..rayon::current_num_threads()).into_par_iter().filter_map(attempt).collect();
            best = found.into_iter().fold(best, |best, other| {
                if self.merger.length(&other) < self.merger.length(&best) { other } else { best }
            });
            let room = time.saturating_sub(started.elapsed()).as_secs_f64() / before.elapsed().as_secs_f64();
            work = (work as f64 * if room > 40.0 { 6.0 } else { room * 0.9 }) as u64;
        }
        self.checked(state, best, false)
    }

    /// Moves that make `state` from solved. They depend on no clock, thread count or cache.
    pub fn scramble(&self, state: &State, control: &Control) -> Result<Solution, Error> {
        let making = |steps: Vec<Step>| {
            Ok(Solution::making(&self.problem, state, steps, self.options.metric).ok_or(Stop::OutOfBudget)?)
        };
        if let Some(steps) = self.cube.as_ref().and_then(|cube| cube.scramble(state, control)) {
            return making(steps?);
        }
        // Choosing the easiest way to hold the puzzle would favour some positions.
        let mut cases = self.cases(state)?;
        cases.truncate(1);
        let steps =
            self.insertion(control)?.solve(&cases, 20_000_000, &mut ChaCha8Rng::seed_from_u64(0), control)?;
        control.check()?;
        making(self.problem.moves().inverse(&steps))
    }
}
