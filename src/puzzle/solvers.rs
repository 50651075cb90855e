//! The solvers that users hold: each checks its position, draws on its memory, and asks the chooser.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::{Puzzle, State};
use crate::error::{Cause, Error};
use crate::model::Pattern;
use crate::runtime::{Budget, Control, Stop};
use crate::solve::{Aim, Chooser, Goal, Outcome, Problem, Solution, SolveOptions, Training};

/// After this share of its time, or with this much left if it goes in steps, an optimal search seeks some solution.
const RESERVE: f64 = 0.1;
/// Even with no time, a search gets this long: a position a few moves from solved needs no more.
const GLANCE: Duration = Duration::from_millis(20);

/// Finds short solutions and scrambles. It prepares on first use, so keep it for the next position.
#[derive(Debug)]
pub struct Solver {
    chooser: Chooser,
    /// For exactly the solved state: a scramble that could end held any way would favour some positions.
    scrambler: OnceLock<Chooser>,
    budget: Budget,
}

/// Finds shortest solutions. Its tables grow with the searches, so keep it for the next position.
#[derive(Debug)]
pub struct OptimalSolver {
    pub(crate) chooser: Chooser,
    pub(crate) budget: Budget,
}

impl Puzzle {
    /// The task of reaching `goal` with its moves, which a solver takes. With another puzzle's goal, every solve fails.
    pub fn problem(&self, goal: Goal) -> Arc<Problem> {
        Arc::new(Problem::new(self.moves().clone(), goal))
    }

    /// A solver for short solutions and scrambles. For another goal, use [`Solver::new`].
    pub fn solver(&self, options: SolveOptions) -> Solver {
        Solver::new(self.problem(Goal::solved(&self.definition)), options)
    }

    /// A solver for shortest solutions. For another goal, use [`OptimalSolver::new`].
    pub fn optimal_solver(&self, options: SolveOptions) -> OptimalSolver {
        OptimalSolver::new(self.problem(Goal::solved(&self.definition)), options)
    }
}

impl Problem {
    /// Says whether the moves can take a position to the goal, and if not, why.
    pub fn check(&self, state: &State, control: &Control) -> Result<(), Error> {
        Ok(self.routes_up_to(self.start(state)?, 1, control).map(drop)?)
    }

    /// A position as a start, if it and the goal are of the same puzzle as the moves.
    pub(crate) fn start<'a>(&self, state: &'a State) -> Result<&'a Pattern, Error> {
        self.check_goal()?;
        Ok(state.pattern_in(self.definition())?)
    }

    pub(crate) fn check_goal(&self) -> Result<(), Error> {
        Ok(self.goal().definition.check_same(self.definition(), "goal")?)
    }
}

impl Outcome {
    /// Its solution, or else why there is none.
    pub fn into_solution(self) -> Result<Solution, Error> {
        let Self { solution, lower_bound, stop } = self;
        solution.ok_or_else(|| Cause::NoSolution { lower_bound, stop }.into())
    }

    /// Without a solution that is longer than the options allow.
    fn within(mut self, options: &SolveOptions) -> Self {
        self.solution.take_if(|solution| options.give_up_past.is_some_and(|most| solution.length() > most));
        self
    }
}

impl Solver {
    /// A solver that has not yet prepared anything.
    pub fn new(problem: Arc<Problem>, options: SolveOptions) -> Self {
        let budget = Budget::new(options.resources.memory);
        Self { chooser: Chooser::new(problem, options), scrambler: OnceLock::new(), budget }
    }

    /// Whether one position keeps every thread busy. If not, a batch gains by solving several at once.
    pub fn uses_all_threads(&self, control: &Control) -> Result<bool, Error> {
        self.chooser.problem.check_goal()?;
        Ok(self.chooser.uses_all_threads(&control.or_budget(&self.budget))?)
    }

    /// Does now the slow work that the first position far from solved would otherwise wait for.
    pub fn prepare(&self, control: &Control) -> Result<(), Error> {
        self.chooser.problem.check_goal()?;
        Ok(self.chooser.prepare(&control.or_budget(&self.budget))?)
    }

    /// Finds a chain of phases for these moves and this metric, and trains a guide for it, in at most about `time`.
    ///
    /// If that makes solutions shorter, this solver uses it from now on, and so does any other with the same cache.
    pub fn train(&self, time: Duration, control: &Control) -> Result<Training, Error> {
        self.chooser.problem.check_goal()?;
        Ok(self.chooser.train(time, &control.or_budget(&self.budget))?)
    }

    /// Says whether it has given long solutions that [`Solver::train`] might shorten, and that has not been tried.
    pub fn may_gain_from_training(&self, control: &Control) -> bool {
        self.chooser.may_gain_from_training(&control.or_budget(&self.budget))
    }

    /// A short solution. Once one is known, cancelling returns the best so far.
    pub fn solve(&self, state: &State, control: &Control) -> Result<Solution, Error> {
        let (chooser, control) = (&self.chooser, control.or_budget(&self.budget));
        match chooser.solve_and_learn(chooser.problem.start(state)?, &control)?.within(&chooser.options) {
            Outcome { solution: None, stop: Some(stop), .. } => Err(stop.into()),
            outcome => outcome.into_solution(),
        }
    }

    /// Moves that make `state` from solved. They depend on no clock, thread count, memory or cache.
    pub fn scramble(&self, state: &State, control: &Control) -> Result<Solution, Error> {
        let Chooser { problem, options, .. } = &self.chooser;
        let scrambler = self.scrambler.get_or_init(|| {
            let options = SolveOptions { good_enough: None, give_up_past: None, ..options.clone() };
            self.chooser.with_goal(Goal::solved_in_fixed_frame(problem.moves().definition()), options)
        });
        let (end, control) = (problem.start(state)?, control.or_budget(&self.budget));
        let outcome = scrambler.solve(end, Aim::Repeatable, &control)?;
        // An answer that was cut short would not be the same everywhere.
        control.check()?;
        Ok(problem.scramble(end, outcome.into_solution()?)?)
    }
}

impl OptimalSolver {
    /// A solver that has not yet prepared anything.
    pub fn new(problem: Arc<Problem>, options: SolveOptions) -> Self {
        Self { budget: Budget::new(options.resources.memory), chooser: Chooser::new(problem, options) }
    }

    /// A shortest solution. If it is cancelled or runs out of time, the best that can be found at once.
    pub fn solve(&self, state: &State, control: &Control) -> Result<Outcome, Error> {
        let (chooser, control) = (&self.chooser, control.or_budget(&self.budget));
        let start = chooser.problem.start(state)?;
        if let Some(enough) = chooser.options.good_enough {
            let quick = chooser.solve_at_once(start, &control)?.within(&chooser.options);
            if quick.length().is_some_and(|length| length <= enough) {
                return Ok(quick);
            }
        }
        let Some(time) = chooser.options.time else {
            return self.wind_up(start, chooser.solve(start, Aim::Optimal, &control)?, &control);
        };
        let timed = control.with_time_limit(time);
        let late = control.with_time_limit(time.saturating_add(self.grace()));
        let mut outcome = chooser.solve(
            start,
            Aim::Optimal,
            &control.with_time_limit(time.mul_f64(RESERVE).max(GLANCE)),
        )?;
        if outcome.stop.take_if(|stop| *stop == Stop::OutOfTime).is_some() {
            // The search is a long one, so some solution is secured before it goes on.
            if outcome.solution.is_none() {
                outcome.merge(Outcome { stop: None, ..chooser.solve_at_once(start, &late)? });
            }
            outcome.merge(chooser.solve(start, Aim::Optimal, &timed)?);
        }
        if late.check() == Err(Stop::OutOfTime) {
            Ok(outcome.within(&chooser.options))
        } else {
            self.wind_up(start, outcome, &late)
        }
    }

    /// After a stop, some solution is sought for this much longer. A large puzzle's work is slower to end.
    fn grace(&self) -> Duration {
        Duration::from_millis(if self.chooser.problem.definition().points() < 2000 { 400 } else { 150 })
    }

    pub(crate) fn search_time(&self) -> Option<Duration> {
        self.chooser.options.time.map(|time| time.mul_f64(1.0 - RESERVE))
    }

    /// Adds some solution to a search that was stopped with none, if one can be found at once.
    pub(crate) fn wind_up(
        &self,
        start: &Pattern,
        mut outcome: Outcome,
        control: &Control,
    ) -> Result<Outcome, Error> {
        if outcome.solution.is_none() && outcome.stop.is_some() {
            let reserve = self.chooser.options.time.unwrap_or_default().mul_f64(RESERVE);
            let brief = match control.check() {
                Ok(()) => control.with_time_limit(reserve + self.grace()),
                Err(_) => control.with_grace(self.grace()),
            };
            let found = self.chooser.solve_at_once(start, &brief.or_budget(&self.budget))?;
            outcome.merge(Outcome { stop: None, ..found });
        }
        Ok(outcome.within(&self.chooser.options))
    }
}
