//! Cancelling long work, following its progress, and bounding it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::{Budget, Grant, Instant};
use crate::text::Bytes;

/// The memory for work whose caller names no limit.
pub(crate) const USUAL_MEMORY: usize = 1 << 30;

/// How far a long task has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The kind of work.
    pub activity: Activity,
    /// What is being done, in words for the user.
    pub task: &'a str,
    /// The units of work that are finished. When it reaches `total`, the task has ended.
    pub done: u64,
    /// The units of work in the whole task, perhaps estimated.
    pub total: u64,
}

/// The kinds of long work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// Making what later positions will use too.
    Preparing,
    /// Looking for an answer.
    Searching,
    /// Looking for a better answer than the one in hand, which cancelling would give.
    Improving,
}

/// Why work ended before it was finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum Stop {
    #[error("cancelled")]
    Cancelled,
    #[error("the time allowed ran out")]
    OutOfTime,
    #[error("this needs at least {} of memory, and {} is allowed", Bytes(*needed as f64), Bytes(*allowed as f64))]
    OutOfMemory { needed: usize, allowed: usize },
    #[error("the system would not give the memory for this")]
    MemoryRefused,
    #[error("this needs more work than polytwist will spend on it")]
    TooHard,
    #[error("an answer failed its replay and was withheld; this is a bug in polytwist")]
    FailedReplay,
}

type Listener = dyn Fn(Progress<'_>) + Send + Sync;

#[derive(Default)]
struct CancelSwitch {
    is_cancelled: AtomicBool,
    parent: Option<Arc<CancelSwitch>>,
}

/// A handle on running work. Clones, and the handles that `with_` methods return, share one cancel switch.
#[derive(Clone, Default)]
pub struct Control {
    switch: Arc<CancelSwitch>,
    deadline: Option<Instant>,
    listener: Option<Arc<Listener>>,
    budget: Option<Budget>,
}

impl Control {
    /// Returns a handle that passes progress to `listener`, from any thread.
    #[must_use]
    pub fn with_progress(&self, listener: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self.clone() }
    }

    /// Returns a handle that also stops once `time` has passed from now.
    #[must_use]
    pub fn with_time_limit(&self, time: Duration) -> Self {
        let deadline = Instant::now().checked_add(time).into_iter().chain(self.deadline).min();
        Self { deadline, ..self.clone() }
    }

    /// Returns a handle under which all work, of any number of solvers, shares this many bytes.
    ///
    /// It takes the place of each solver's own [`Resources::memory`](crate::table::Resources::memory).
    #[must_use]
    pub fn with_memory_limit(&self, bytes: usize) -> Self {
        Self { budget: Some(Budget::new(bytes)), ..self.clone() }
    }

    /// Counts memory that the caller holds against this handle's limit, for as long as the limit lasts.
    pub fn set_aside(&self, bytes: usize) -> Result<(), Stop> {
        self.grant(bytes).map(std::mem::forget)
    }

    /// Returns a handle that stops with this one, and can also be cancelled alone.
    #[must_use]
    pub fn child(&self) -> Self {
        let switch = CancelSwitch { is_cancelled: AtomicBool::new(false), parent: Some(self.switch.clone()) };
        Self { switch: Arc::new(switch), ..self.clone() }
    }

    /// Asks all work under this handle, its clones and its children to stop soon.
    pub fn cancel(&self) {
        self.switch.is_cancelled.store(true, Relaxed);
    }

    /// Says whether work may go on. It reads the clock, so inner loops call it now and then.
    pub fn check(&self) -> Result<(), Stop> {
        let mut switches = std::iter::successors(Some(&self.switch), |switch| switch.parent.as_ref());
        if switches.any(|switch| switch.is_cancelled.load(Relaxed)) {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::OutOfTime)
        } else {
            Ok(())
        }
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// A handle for winding up work that was stopped: it runs for `time`, whatever became of this one.
    pub(crate) fn with_grace(&self, time: Duration) -> Self {
        Self { switch: Arc::default(), deadline: None, ..self.clone() }.with_time_limit(time)
    }

    /// This handle, drawing on `budget` unless it has a limit of its own.
    pub(crate) fn or_budget(&self, budget: &Budget) -> Self {
        Self { budget: Some(self.budget.as_ref().unwrap_or(budget).clone()), ..self.clone() }
    }

    pub(crate) fn memory(&self) -> Budget {
        self.budget.clone().unwrap_or_else(|| Budget::new(USUAL_MEMORY))
    }

    pub(crate) fn grant(&self, bytes: usize) -> Result<Grant, Stop> {
        self.memory().grant(bytes)
    }

    /// Begins a task of `total` units, which ends when the stage is dropped.
    pub(crate) fn stage(&self, activity: Activity, task: impl Into<String>, total: usize) -> Stage<'_> {
        Stage { control: self, activity, task: task.into(), done: AtomicU64::new(0), total: total as u64 }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Control").field("state", &self.check()).finish_non_exhaustive()
    }
}

/// A task under way, whose progress the listener hears of.
pub(crate) struct Stage<'a> {
    control: &'a Control,
    activity: Activity,
    task: String,
    done: AtomicU64,
    total: u64,
}

impl Stage<'_> {
    /// Notes that more units are done, and says whether work may go on.
    pub(crate) fn add(&self, units: usize) -> Result<(), Stop> {
        self.reach(self.done.fetch_add(units as u64, Relaxed) as usize + units)
    }

    /// Notes how many units are done in all, and says whether work may go on.
    pub(crate) fn reach(&self, done: usize) -> Result<(), Stop> {
        self.tell(done, &self.task);
        self.control.check()
    }

    /// Tells the listener how many units are done, in other words than the task's own.
    pub(crate) fn tell(&self, done: usize, task: &str) {
        self.send((done as u64).min(self.total.saturating_sub(1)), task);
    }

    fn send(&self, done: u64, task: &str) {
        if let Some(listener) = &self.control.listener {
            listener(Progress { activity: self.activity, task, done, total: self.total });
        }
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        self.send(self.total, &self.task);
    }
}

/// An amount of work that runs out at the same place on every machine.
#[derive(Debug)]
pub(crate) struct Allowance<'a> {
    steps: u64,
    pub control: &'a Control,
}

impl<'a> Allowance<'a> {
    /// About a millisecond of steps.
    const BETWEEN_CHECKS: u64 = 1 << 20;

    pub(crate) fn new(steps: u64, control: &'a Control) -> Self {
        Self { steps, control }
    }

    /// [`Stop::TooHard`] once it is used up.
    pub(crate) fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        let before = std::mem::take(&mut self.steps);
        self.steps = before.checked_sub(steps as u64).ok_or(Stop::TooHard)?;
        if before / Self::BETWEEN_CHECKS == self.steps / Self::BETWEEN_CHECKS {
            Ok(())
        } else {
            self.control.check()
        }
    }
}
