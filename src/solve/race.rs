//! Sharing the time among the methods that gain from more work.
//!
//! An attempt is a pure function of its seed and its work. Only the schedule reads the clock.
//! The `lengths` benchmark set the numbers here, and each method's leeway.

use std::time::Duration;

use super::{Aim, Method, Outcome, Round, SolveError, Task};
use crate::runtime::parallel::*;
use crate::runtime::{Activity, Control, Instant, Stage, Stop, threads};

/// Each round has this many times the work of the one before, until the last.
const GROWTH: f64 = 5.0;
/// A round that cannot be followed by this many larger ones is the last large one, and takes the time that is left.
const ROUNDS_AHEAD: f64 = 12.0;
/// The share of the time left that a round is planned to take.
const MARGIN: f64 = 0.85;
/// With less time left than this share of the last round's, it is too late to start afresh.
const LATE: f64 = 0.7;
const QUICK: Duration = Duration::from_millis(200);
const LEAST_WORK: f64 = 1e6;

/// A method that is still in the race.
pub(crate) struct Racer<'a> {
    method: &'a dyn Method,
    leeway: [f64; 3],
    shortest: usize,
}

impl<'a> Racer<'a> {
    /// `None` if the method does not race. `first` is the length of its first solution.
    pub(crate) fn new(method: &'a dyn Method, first: Option<usize>) -> Option<Self> {
        Some(Self { method, leeway: method.leeway()?, shortest: first.unwrap_or(usize::MAX) })
    }
}

/// The work of each method's first attempt: some milliseconds on a common puzzle, and more if there is no second.
pub(crate) fn first_work(task: &Task<'_>) -> u64 {
    let fair = 3_000_000 + 10_000 * task.problem.definition().points().min(50_000) as u64;
    if task.aim == Aim::Repeatable { fair.max(40_000_000) } else { fair }
}

/// The stage of spending `time` on a shorter solution. It counts in milliseconds.
pub(crate) fn improving(time: Duration, control: &Control) -> Stage<'_> {
    control.stage(Activity::Improving, "Looking for a shorter solution", time.as_millis() as usize)
}

/// Improves `outcome` in rounds of growing work, one attempt on each thread, for what is not `spent` of the task's time.
pub(crate) fn run(
    task: &Task<'_>,
    mut racers: Vec<Racer<'_>>,
    outcome: &mut Outcome,
    spent: Duration,
    control: &Control,
) -> Result<(), Stop> {
    let time = task.time().saturating_sub(spent);
    let (began, timed) = (Instant::now(), control.with_time_limit(time));
    let stage = improving(time, &timed);
    let (mut work, mut is_late) = (first_work(task) as f64, false);
    for number in 0.. {
        drop_laggards(&mut racers, number);
        let _ = stage.reach(began.elapsed().as_millis() as usize);
        // A quick first round gains several moves, so it is run even with no time left.
        let hurry = if number == 0 && spent < QUICK { control } else { &timed };
        if hurry.check().is_err() || racers.is_empty() || task.is_answered_by(outcome) {
            break;
        }
        let round_began = Instant::now();
        let attempt = |thread: usize| {
            let seed = ((number + 1) << 16 | thread) as u64;
            let method = racers[thread % racers.len()].method;
            let shares = match method.uses_all_threads() {
                true if thread >= racers.len() => return Ok(Outcome::default()),
                true => threads().div_ceil(racers.len()),
                false => 1,
            };
            let (work, best) = (work as u64 * shares as u64, outcome.solution.as_ref());
            method.attempt(task, Round { work, seed, best, is_late, hurry }, control)
        };
        let attempts: Vec<_> = (0..threads().max(racers.len())).into_par_iter().map(attempt).collect();
        for (thread, attempt) in attempts.into_iter().enumerate() {
            match attempt {
                Ok(found) => {
                    let index = thread % racers.len();
                    racers[index].shortest = racers[index].shortest.min(found.length().unwrap_or(usize::MAX));
                    outcome.merge(found);
                }
                Err(SolveError::Stopped(Stop::FailedReplay)) => return Err(Stop::FailedReplay),
                Err(_) => {}
            }
        }
        let time_left = time.saturating_sub(began.elapsed()).as_secs_f64();
        let rounds_left = time_left / round_began.elapsed().as_secs_f64().max(1e-4);
        is_late |= rounds_left < LATE && number > 0;
        // Where a length is good enough, small rounds find it sooner.
        let rounds_ahead = if task.options.good_enough.is_some() { 1.0 } else { ROUNDS_AHEAD };
        work *= if rounds_left > rounds_ahead * GROWTH { GROWTH } else { rounds_left * MARGIN };
        work = work.max(LEAST_WORK);
    }
    Ok(())
}

/// Keeps the racers whose best is within their leeway of all the others', and always the most promising.
fn drop_laggards(racers: &mut Vec<Racer<'_>>, rounds: usize) {
    let Some(round) = rounds.checked_sub(1) else { return };
    let lag = |(index, racer): (usize, &Racer<'_>)| {
        let others =
            racers.iter().enumerate().filter(|(at, other)| *at != index && other.method.sets_the_pace());
        let shortest = others.map(|(_, other)| other.shortest).min().unwrap_or(usize::MAX);
        racer.shortest as f64 / shortest as f64 / racer.leeway[round.min(2)]
    };
    let lags: Vec<f64> = racers.iter().enumerate().map(lag).collect();
    let allowed = lags.iter().copied().fold(f64::INFINITY, f64::min).max(1.0);
    let mut lags = lags.into_iter();
    racers.retain(|_| lags.next() <= Some(allowed));
}
