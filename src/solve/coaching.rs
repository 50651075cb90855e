//! Training a guide for a problem, and keeping it only if it makes solutions shorter.

use std::time::Duration;

use super::phases::NewGuide;
use super::{Aim, Chooser, Outcome, SolveError, SolveOptions, Task};
use crate::model::Pattern;
use crate::runtime::{Activity, Control, Instant, Random, apart, lock};

/// Lengths are compared on this many positions, each with this share of the time, up to a second.
const POSITIONS: usize = 12;
const SHARE_EACH: f64 = 1.0 / 400.0;
/// A guide is kept if its solutions are at most this many times as long.
const GAIN: f64 = 0.98;
/// Once solving has had or been allowed this long, half as long is spent on training.
const WORTH_TRAINING: Duration = Duration::from_secs(120);

/// What [`Solver::train`](crate::Solver::train) achieved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// The moves of each level of the chain now in use, or nothing if there is none.
    pub chain: Vec<String>,
    /// The mean length of solutions of some random positions, from now on.
    pub mean_length: f64,
    /// The same before the training. It is equal if nothing was gained.
    pub mean_length_before: f64,
    /// The time that each of those positions had.
    pub time_each: Duration,
    /// The new guide as a file, if one was made, even if it gained nothing.
    pub guide: Option<Vec<u8>>,
}

impl Training {
    /// The time that training takes unless another is asked for.
    pub const USUAL_TIME: Duration = Duration::from_secs(580);
}

impl Chooser {
    /// Spends at most about `time` on a guide. From then on it is used and cached, if it gains anything.
    pub(crate) fn train(&self, time: Duration, control: &Control) -> Result<Training, SolveError> {
        let (began, time_each) = (Instant::now(), time.mul_f64(SHARE_EACH).min(Duration::from_secs(1)));
        let options = SolveOptions {
            time: Some(time_each),
            good_enough: None,
            give_up_past: None,
            ..self.options.clone()
        };
        let whole = self.with_goal(self.problem.goal().whole(), options);
        let structure = whole.problem.structure(0, control)?;
        let mut random = Random::new(0);
        let mut draw = || Ok(whole.problem.definition().solved().then(&structure.random(&mut random)?));
        let is_possible = self.guidance.is_possible(control)? && whole.cube().is_none();
        let count = if is_possible { POSITIONS } else { 2 };
        let positions: Vec<Pattern> = (0..count).map(|_| draw()).collect::<Result<_, SolveError>>()?;
        let mean = |solve: &dyn Fn(&Task<'_>) -> Result<Outcome, SolveError>| -> Result<f64, SolveError> {
            let stage = control.stage(Activity::Preparing, "Measuring solutions", positions.len());
            let mut total = 0.0;
            for position in &positions {
                let outcome = solve(&Task::new(&whole.problem, position, &whole.options, Aim::Short))?;
                // A guide that fails does so slowly, and once is enough to reject it.
                let Some(length) = outcome.length() else { return Ok(f64::INFINITY) };
                total += length as f64;
                stage.add(1)?;
            }
            Ok(total / positions.len() as f64)
        };
        let quiet = control.with_progress(|_| ());
        let before = mean(&|task| whole.solve_task(task, &quiet))?;
        let mut training = Training {
            chain: Vec::new(),
            mean_length: before,
            mean_length_before: before,
            time_each,
            guide: None,
        };
        if is_possible {
            let left = time.saturating_sub(began.elapsed() + time_each * 2 * POSITIONS as u32);
            // A guide that is there may have had more time, and is no reason not to make another.
            let longest = if self.guidance.in_use().is_some() { f64::INFINITY } else { before };
            let mut guide: Option<NewGuide> = apart(|| self.guidance.train(left, longest, control))?;
            if let Some(new) = &guide {
                training.guide = Some(new.bytes());
                let after = mean(&|task| self.guidance.solve_with(new, task, &quiet))?;
                if after <= GAIN * before { training.mean_length = after } else { guide = None }
            }
            self.guidance.adopt(guide.as_ref(), control)?;
        }
        training.chain = self.guidance.in_use().map(|guide| self.guidance.chain(&guide)).unwrap_or_default();
        Ok(training)
    }

    /// A short solution, after training a guide if the time allowed or the positions so far would pay for that.
    pub(crate) fn solve_and_learn(&self, start: &Pattern, control: &Control) -> Result<Outcome, SolveError> {
        let task = Task::new(&self.problem, start, &self.options, Aim::Short);
        let (at_stake, mut options) =
            (lock(&self.unguided_time).saturating_add(task.time()), self.options.clone());
        if at_stake >= WORTH_TRAINING && self.could_be_guided(control)? {
            let quick = self.solve_at_once(start, control)?;
            if task.is_answered_by(&quick) {
                return Ok(quick);
            }
            if self.is_long(&quick, control) {
                let began = Instant::now();
                *lock(&self.unguided_time) = Duration::ZERO;
                if self.train((at_stake / 2).min(Training::USUAL_TIME), control).is_err()
                    && control.check().is_err()
                {
                    return Ok(quick);
                }
                options.time = Some(task.time().saturating_sub(began.elapsed()).max(task.time() / 2));
            }
        }
        let began = Instant::now();
        let outcome = self.solve_task(&Task::new(&self.problem, start, &options, Aim::Short), control)?;
        if !task.is_answered_by(&outcome) && self.is_long(&outcome, control) {
            *lock(&self.unguided_time) += began.elapsed();
        }
        Ok(outcome)
    }

    /// Says whether it has given long solutions that a guide might shorten, and none has been tried for.
    pub(crate) fn may_gain_from_training(&self, control: &Control) -> bool {
        !lock(&self.unguided_time).is_zero() && self.could_be_guided(control).unwrap_or(false)
    }

    fn could_be_guided(&self, control: &Control) -> Result<bool, SolveError> {
        Ok(self.problem.goal().is_solved_state()
            && self.cube().is_none()
            && self.guidance.is_untried(control)?)
    }

    /// Says whether a solution is longer than most positions would need, were all sequences different.
    fn is_long(&self, outcome: &Outcome, control: &Control) -> bool {
        let bound = self.problem.counting_bound(control);
        outcome.solution.as_ref().is_some_and(|found| {
            !found.is_optimal() && bound.is_ok_and(|bound| found.steps().len() as f64 > bound)
        })
    }
}
