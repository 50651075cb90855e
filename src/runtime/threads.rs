//! Locks, and parallel work under them.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, TryLockError};
use std::time::Duration;

use super::{Control, Stop};

/// Nothing here is left half changed under a lock, so a panic elsewhere spoils no data.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for a lock that may be held for long, unless the work is stopped first.
pub(crate) fn lock_or_stop<'a, T>(mutex: &'a Mutex<T>, control: &Control) -> Result<MutexGuard<'a, T>, Stop> {
    let mut pause = Duration::from_micros(1);
    loop {
        match mutex.try_lock() {
            Ok(guard) => return Ok(guard),
            Err(TryLockError::Poisoned(poisoned)) => return Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => control.check()?,
        }
        std::thread::sleep(pause);
        pause = (2 * pause).min(Duration::from_millis(2));
    }
}

/// Runs parallel work on threads of its own, as all that is done under a lock must be.
///
/// A worker of a shared pool takes up other jobs while it waits, and one of those might want the same lock.
pub(crate) fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    // Where no thread can be started, no other can be waiting either.
    let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(super::threads()).build() else {
        return work();
    };
    if rayon::current_thread_index().is_none() {
        return pool.install(work);
    }
    let finished = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    finished.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// A value that is made once, by work that can be stopped. Others who want it meanwhile wait.
#[derive(Debug)]
pub(crate) struct Lazy<T> {
    value: OnceLock<T>,
    making: Mutex<()>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), making: Mutex::new(()) }
    }
}

impl<T> Lazy<T> {
    pub(crate) fn made(&self) -> Option<&T> {
        self.value.get()
    }

    /// If `make` fails, the next caller tries again. Its parallel work must run [`apart`].
    pub(crate) fn get(&self, control: &Control, make: impl FnOnce() -> Result<T, Stop>) -> Result<&T, Stop> {
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        let _making = lock_or_stop(&self.making, control)?;
        match self.value.get() {
            Some(value) => Ok(value),
            None => make().map(|value| self.value.get_or_init(|| value)),
        }
    }
}
