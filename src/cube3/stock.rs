//! The tables that a solver holds: which to load or build, and when.
//!
//! Work is counted in table lookups. A larger table is fetched once the work that it would have
//! saved, with the work that is about to be done, exceeds its price.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::optimal::{PruningTable, Size};
use super::two_phase::TwoPhase;
use crate::control::{Control, Stop};
use crate::puzzle::Metric;
use crate::table::Resources;

/// The price of building a byte of pruning table.
const BUILD_PRICE: f64 = 2.0;
/// The prices of the large two-phase tables.
const LARGE_BUILD_PRICE: u64 = 500_000_000;
const LARGE_LOAD_PRICE: u64 = 20_000_000;

#[derive(Default)]
struct Held {
    small: Option<Arc<TwoPhase>>,
    large: Option<Arc<TwoPhase>>,
    /// The work done with the small tables.
    small_work: u64,
    /// For each metric.
    pruning: [Option<Arc<PruningTable>>; 2],
    /// The work done with the present pruning table.
    pruning_work: [u64; 2],
}

impl Held {
    fn bytes(&self) -> usize {
        let pruning = self.pruning.iter().flatten().map(|table| table.size.bytes()).sum::<usize>();
        TwoPhase::SMALL_BYTES + self.large.as_ref().map_or(0, |_| TwoPhase::LARGE_BYTES) + pruning
    }
}

pub(super) struct Stock {
    resources: Resources,
    held: Mutex<Held>,
}

/// Runs parallel work while a lock is held.
///
/// A rayon worker that waits for parallel work takes up other jobs meanwhile, and one of those
/// might want the same lock. So a worker hands the work to a pool of its own, and sleeps.
fn apart<T: Send>(work: impl FnOnce() -> Result<T, Stop> + Send) -> Result<T, Stop> {
    if rayon::current_thread_index().is_none() {
        return work();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
    let pool = pool.map_err(|_| Stop::OutOfBudget)?;
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, || pool.install(work));
        thread.map_err(|_| Stop::OutOfBudget)?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

impl Stock {
    pub fn new(resources: Resources) -> Self {
        Self { resources, held: Mutex::default() }
    }

    fn lock(&self) -> MutexGuard<'_, Held> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The small two-phase tables, which are allowed however little the memory.
    pub fn small(&self, control: &Control) -> Result<Arc<TwoPhase>, Stop> {
        let mut held = self.lock();
        match &held.small {
            Some(small) => Ok(small.clone()),
            None => Ok(held.small.insert(Arc::new(apart(|| TwoPhase::small(control))?)).clone()),
        }
    }

    /// The large two-phase tables, unless they do not fit.
    pub fn large(&self, control: &Control) -> Result<Arc<TwoPhase>, Stop> {
        let mut held = self.lock();
        if held.large.is_none() && held.bytes() + TwoPhase::LARGE_BYTES <= self.resources.memory {
            held.large = Some(Arc::new(apart(|| TwoPhase::large(self.resources.cache.as_ref(), control))?));
        }
        held.large.clone().ok_or(Stop::OutOfBudget)
    }

    /// The best two-phase tables that are at hand.
    pub fn two_phase(&self, control: &Control) -> Result<Arc<TwoPhase>, Stop> {
        let large = self.lock().large.clone();
        large.map_or_else(|| self.small(control), Ok)
    }

    /// Notes two-phase work that was `done`, and says whether the large tables would now pay.
    pub fn large_would_pay(&self, done: u64, upcoming: u64, may_build: bool) -> bool {
        let mut held = self.lock();
        held.small_work += done;
        let work = held.small_work.saturating_add(upcoming);
        held.large.is_none()
            && held.bytes() + TwoPhase::LARGE_BYTES <= self.resources.memory
            && work > LARGE_LOAD_PRICE
            && (may_build && work > LARGE_BUILD_PRICE
                || self.resources.cache.as_ref().is_some_and(TwoPhase::has_large))
    }

    pub fn note_pruning_work(&self, metric: Metric, lookups: u64) {
        self.lock().pruning_work[metric as usize] += lookups;
    }

    /// A pruning table for a search that would take `upcoming` lookups in a table of one byte.
    ///
    /// For a search that `is_deep`, it is never smaller than the largest one in the cache that fits.
    pub fn pruning(
        &self,
        metric: Metric,
        upcoming: f64,
        is_deep: bool,
        control: &Control,
    ) -> Result<Arc<PruningTable>, Stop> {
        let (mut held, slot) = (self.lock(), metric as usize);
        let present = held.pruning[slot].as_ref().map(|table| (table.size, Arc::strong_count(table) == 1));
        let freed = present.map_or(0, |(size, is_idle)| if is_idle { size.bytes() } else { 0 });
        let room = self.resources.memory.saturating_sub(held.bytes() - freed);
        let fitting = || Size::ALL.into_iter().filter(|size| size.bytes() <= room);
        let cache = self.resources.cache.as_ref();
        let least = present.map_or(Size::ALL[0], |(size, _)| size);
        let is_cached = |size: &Size| is_deep && cache.is_some_and(|cache| cache.has(&size.key(metric)));
        let floor = fitting().filter(|size| size.bytes() > least.bytes()).rfind(is_cached).unwrap_or(least);
        // A search's lookups fall roughly in proportion as its table grows.
        let work = upcoming + held.pruning_work[slot] as f64 * least.bytes() as f64;
        let total = |size: &Size| {
            work / size.bytes() as f64 + if *size == floor { 0.0 } else { BUILD_PRICE * size.bytes() as f64 }
        };
        let larger = fitting().filter(|size| size.bytes() > floor.bytes());
        // From the largest down, so that it wins when the work has no bound.
        let size = larger.rev().chain([floor]).min_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or(floor);
        if let Some(table) = held.pruning[slot].as_ref().filter(|table| table.size == size) {
            return Ok(table.clone());
        }
        (held.pruning[slot], held.pruning_work[slot]) = (None, 0);
        // The smallest table is quicker to build than to store.
        let cache = cache.filter(|_| size != Size::ALL[0]);
        let table = Arc::new(apart(|| PruningTable::new(size, metric, cache, control))?);
        Ok(held.pruning[slot].insert(table).clone())
    }
}
