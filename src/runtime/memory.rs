//! The memory budget. Every table, chain and beam asks it for a [`Grant`] before it takes memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Stop;

/// Clones draw on the same bytes.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    limit: usize,
    used: Arc<AtomicUsize>,
}

/// Bytes of a [`Budget`], which go back to it when this is dropped.
#[derive(Debug)]
pub(crate) struct Grant {
    budget: Budget,
    bytes: usize,
}

impl Budget {
    pub(crate) fn new(limit: usize) -> Self {
        Self { limit, used: Arc::default() }
    }

    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    pub(crate) fn available(&self) -> usize {
        self.limit.saturating_sub(self.used.load(Relaxed))
    }

    pub(crate) fn grant(&self, bytes: usize) -> Result<Grant, Stop> {
        let mut grant = Grant { budget: self.clone(), bytes: 0 };
        grant.resize(bytes).map(|()| grant)
    }

    /// The refusal of work that needs this many bytes more than are in use.
    pub(crate) fn refusal(&self, bytes: usize) -> Stop {
        Stop::OutOfMemory { needed: self.used.load(Relaxed).saturating_add(bytes), allowed: self.limit }
    }
}

impl Grant {
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// It can always shrink. If it cannot grow, it stays as it was.
    pub(crate) fn resize(&mut self, bytes: usize) -> Result<(), Stop> {
        let Budget { limit, used } = &self.budget;
        let resized = |used: usize| (used - self.bytes).checked_add(bytes).filter(|total| total <= limit);
        used.try_update(Relaxed, Relaxed, resized).map_err(|_| self.budget.refusal(bytes - self.bytes))?;
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Grant {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.bytes, Relaxed);
    }
}
