//! What every method of solving is given, and what it must do.

use std::sync::OnceLock;
use std::time::Duration;

use super::{Case, Outcome, Problem, Route, Solution, SolveError, SolveOptions};
use crate::model::{Pattern, Step};
use crate::runtime::{Control, Stop};

/// One way to look for solutions. The [`Chooser`](super::Chooser) says which are tried, and in what order.
pub(crate) trait Method: Sync {
    /// Does the slow work that later positions share. It is not counted against the time allowed.
    fn prepare(&self, _task: &Task<'_>, _control: &Control) -> Result<(), SolveError> {
        Ok(())
    }

    /// Looks for a solution. One that is stopped returns what it has, if that is anything.
    fn attempt(&self, task: &Task<'_>, round: Round<'_>, control: &Control) -> Result<Outcome, SolveError>;

    /// Says whether what it found is so good that no other method need be tried.
    fn settles(&self, _task: &Task<'_>, _found: &Solution, _control: &Control) -> bool {
        false
    }

    /// If more work makes its solutions shorter, it races. It stays in the race while its best is at most this many
    /// times as long as the others', after the first round, the second, and any later one.
    fn leeway(&self) -> Option<[f64; 3]> {
        None
    }

    /// If not, no other method leaves the race for lagging behind it.
    fn sets_the_pace(&self) -> bool {
        true
    }

    /// If so, a race gives it one attempt in each round, with the work of all the threads that it would have had.
    fn uses_all_threads(&self) -> bool {
        false
    }
}

/// What kind of solution is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// As short as the time allows.
    Short,
    /// Proven shortest.
    Optimal,
    /// The same on every machine, whatever its clock, threads, memory and cache.
    Repeatable,
}

/// One position to solve.
pub(crate) struct Task<'a> {
    pub problem: &'a Problem,
    pub start: &'a Pattern,
    pub options: &'a SolveOptions,
    pub aim: Aim,
    /// An answer is wanted at once, so no method waits for large tables.
    pub is_hasty: bool,
    routes: OnceLock<Vec<Route>>,
}

/// What one attempt may spend. Its result depends on nothing else, unless it is stopped.
#[derive(Clone, Copy)]
pub(crate) struct Round<'a> {
    /// In units of about a nanosecond.
    pub work: u64,
    pub seed: u64,
    pub best: Option<&'a Solution>,
    /// Too little time is left to start afresh, so the best solution is better polished.
    pub is_late: bool,
    /// Once this stops, the attempt finishes what it has as quickly as it can.
    pub hurry: &'a Control,
}

impl<'a> Task<'a> {
    pub(crate) fn new(problem: &'a Problem, start: &'a Pattern, options: &'a SolveOptions, aim: Aim) -> Self {
        Self { problem, start, options, aim, is_hasty: false, routes: OnceLock::new() }
    }

    /// Every way to meet the goal that the moves can take. There is at least one.
    pub(crate) fn routes(&self, control: &Control) -> Result<&[Route], SolveError> {
        match self.routes.get() {
            Some(routes) => Ok(routes),
            None => {
                self.problem.routes(self.start, control).map(|routes| &self.routes.get_or_init(|| routes)[..])
            }
        }
    }

    /// The first free turn after which the moves can meet the goal, and the cases that they then can.
    pub(crate) fn first_routes(&self, control: &Control) -> Result<(usize, Vec<&Case>), SolveError> {
        let routes = self.routes(control)?;
        let lead = routes[0].lead;
        Ok((lead, routes.iter().filter(|route| route.lead == lead).map(|route| &route.case).collect()))
    }

    /// The solution that `steps` are after a free turn, once they have been replayed.
    pub(crate) fn replayed(&self, lead: usize, steps: Vec<Step>) -> Result<Solution, Stop> {
        self.problem.replayed(self.start, lead, steps, self.options.metric)
    }

    /// The time for finding a short solution: by default a millisecond a sticker, from one second to ten.
    pub(crate) fn time(&self) -> Duration {
        let points = self.problem.definition().points();
        self.options.time.unwrap_or(Duration::from_millis(points.clamp(1000, 10_000) as u64))
    }

    /// Says whether nothing more is asked for than `outcome` has.
    pub(crate) fn is_answered_by(&self, outcome: &Outcome) -> bool {
        let enough = outcome.lower_bound.max(self.options.good_enough.unwrap_or(0));
        outcome.length().is_some_and(|length| length <= enough)
            || self.options.give_up_past.is_some_and(|most| outcome.lower_bound > most)
    }
}
