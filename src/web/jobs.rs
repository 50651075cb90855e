//! Long work that other requests can follow and cancel.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Serialize;

use super::ApiError;
use crate::runtime::{Control, Progress, apart, lock};

const MAX_JOBS: usize = 2;
/// This ends a job whose page has gone without a word.
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

#[derive(Clone, Debug, Serialize)]
pub(crate) struct JobProgress {
    task: String,
    done: u64,
    total: u64,
}

#[derive(Debug)]
struct NamedJob {
    name: String,
    control: Control,
    progress: Arc<Mutex<Option<JobProgress>>>,
}

#[derive(Debug, Default)]
pub(crate) struct Jobs(Mutex<Vec<NamedJob>>);

/// Frees a job's place however the job ends.
struct Running<'a>(&'a Jobs, String);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        lock(&self.0.0).retain(|job| job.name != self.1);
    }
}

impl Jobs {
    pub(crate) fn run<T: Send>(
        &self,
        name: String,
        parent: &Control,
        work: impl FnOnce(&Control) -> Result<T, ApiError> + Send,
    ) -> Result<T, ApiError> {
        let progress = Arc::new(Mutex::new(None));
        let latest = Arc::clone(&progress);
        let control = parent.child().with_time_limit(TIME_LIMIT).with_progress(move |now| {
            let Progress { task, done, total, .. } = now;
            *lock(&latest) = (done < total).then(|| JobProgress { task: task.into(), done, total });
        });
        {
            let mut jobs = lock(&self.0);
            if jobs.len() >= MAX_JOBS || jobs.iter().any(|job| job.name == name) {
                return Err(ApiError::new("other work is under way; wait for it, or cancel it"));
            }
            jobs.push(NamedJob { name: name.clone(), control: control.clone(), progress });
        }
        let _running = Running(self, name);
        // In a shared pool, a long search would keep every other request from its turn, even a cancelled one.
        apart(|| work(&control))
    }

    pub(crate) fn progress(&self, name: &str) -> Option<JobProgress> {
        lock(&self.0).iter().find(|job| job.name == name).and_then(|job| lock(&job.progress).clone())
    }

    /// Says whether there was such a job.
    pub(crate) fn cancel(&self, name: &str) -> bool {
        lock(&self.0).iter().find(|job| job.name == name).map(|job| job.control.cancel()).is_some()
    }
}
