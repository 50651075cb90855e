//! Long work that other requests can follow and cancel.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::Serialize;

use super::Refusal;
use crate::control::Control;

const MAX_JOBS: usize = 2;
/// This ends a job whose page has gone without a word.
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

#[derive(Clone, Debug, Serialize)]
pub struct Progress {
    task: String,
    done: u64,
    total: u64,
}

#[derive(Debug)]
struct Job {
    name: String,
    control: Control,
    progress: Arc<Mutex<Option<Progress>>>,
}

#[derive(Debug, Default)]
pub struct Jobs(Mutex<Vec<Job>>);

/// Frees a job's place however the job ends.
struct Running<'a>(&'a Jobs, String);

/// Nothing here is left half changed, so a panic elsewhere spoils no data.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        lock(&self.0.0).retain(|job| job.name != self.1);
    }
}

impl Jobs {
    pub fn run<T: Send>(
        &self,
        name: String,
        work: impl FnOnce(&Control) -> Result<T, Refusal> + Send,
    ) -> Result<T, Refusal> {
        let progress = Arc::new(Mutex::new(None));
        let latest = Arc::clone(&progress);
        let control = Control::default().with_time_limit(TIME_LIMIT).with_progress(move |now| {
            let crate::control::Progress { task, done, total } = now;
            *lock(&latest) = (done < total).then(|| Progress { task: task.into(), done, total });
        });
        {
            let mut jobs = lock(&self.0);
            if jobs.len() >= MAX_JOBS || jobs.iter().any(|job| job.name == name) {
                return Err(Refusal::new("other work is under way; wait for it, or cancel it"));
            }
            jobs.push(Job { name: name.clone(), control: control.clone(), progress });
        }
        let _running = Running(self, name);
        // In a shared pool, a long search would keep every other request from its turn, even a cancelled one.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
        pool.map_err(|_| Refusal::new("no threads could be started for this work"))?
            .install(|| work(&control))
    }

    pub fn progress(&self, name: &str) -> Option<Progress> {
        lock(&self.0).iter().find(|job| job.name == name).and_then(|job| lock(&job.progress).clone())
    }

    /// Says whether there was such a job.
    pub fn cancel(&self, name: &str) -> bool {
        lock(&self.0).iter().find(|job| job.name == name).map(|job| job.control.cancel()).is_some()
    }
}
