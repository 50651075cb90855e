//! Cancelling long work, following its progress, and bounding it.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// How far a long task has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// What is being done, in words for the user.
    pub task: &'a str,
    /// The units of work that are finished.
    pub done: u64,
    /// The units of work in the whole task, perhaps estimated.
    pub total: u64,
}

/// Why work ended before it was finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// [`Control::cancel`] was called.
    #[error("cancelled")]
    Cancelled,
    /// The time allowed is used up.
    #[error("the time allowed ran out")]
    OutOfTime,
    /// The job needs more work or memory than it may use.
    #[error("the job needs more work or memory than it may use")]
    OutOfBudget,
    /// A solver's answer was wrong when replayed, and was withheld.
    #[error("an answer failed its replay and was withheld; this is a bug in polytwist")]
    FailedReplay,
}

type Listener = dyn Fn(Progress<'_>) + Send + Sync;

/// A handle on running work. Clones share one cancel switch and one listener.
#[derive(Clone, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    deadline: Option<Instant>,
    listener: Option<Arc<Listener>>,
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

    /// Returns a handle that stops only when cancelled.
    #[must_use]
    pub fn without_time_limit(&self) -> Self {
        Self { deadline: None, ..self.clone() }
    }

    /// Asks all work under this handle and its clones to stop soon.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Says whether work may go on. It reads the clock, so inner loops call it now and then.
    pub fn check(&self) -> Result<(), Stop> {
        if self.cancelled.load(Ordering::Relaxed) {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::OutOfTime)
        } else {
            Ok(())
        }
    }

    /// Tells the listener, if any, how far `task` has come. `done >= total` ends the task.
    pub fn report(&self, task: &str, done: u64, total: u64) {
        if let Some(listener) = &self.listener {
            listener(Progress { task, done, total });
        }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Control").field("state", &self.check()).finish_non_exhaustive()
    }
}

/// An allowance of work that never reads the clock, so it ends alike on every machine.
#[derive(Clone, Debug)]
pub(crate) struct Budget(u64);

impl Budget {
    pub fn new(steps: u64) -> Self {
        Self(steps)
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        let left = self.0.checked_sub(steps as u64);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(Stop::OutOfBudget)
    }
}

/// The value in `cell`, made if need be. Unlike `get_or_init` it never waits, so `make` may use rayon:
/// a worker that waits for its jobs can be handed another caller of the same cell.
pub(crate) fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = make();
        cell.get_or_init(|| value)
    })
}

/// Like [`once`], for a value whose making can be stopped. The cell then stays empty.
pub(crate) fn try_once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, Stop>) -> Result<&T, Stop> {
    cell.get().map_or_else(|| make().map(|value| cell.get_or_init(|| value)), Ok)
}
