//! The tables that a solver holds: which to load or build, and when.
//!
//! Work is counted in table lookups. A larger table is fetched once the work that it would have
//! saved, with the work that is about to be done, exceeds its price.

use std::fmt;
use std::sync::{Arc, Mutex};

use super::optimal::{PruningTable, Size};
use super::two_phase::TwoPhase;
use crate::model::Metric;
use crate::runtime::{Control, Stop, apart, lock_or_stop};
use crate::table::Cache;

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

pub(super) struct TableSet {
    cache: Option<Cache>,
    held: Mutex<Held>,
}

impl fmt::Debug for TableSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("TableSet").finish_non_exhaustive()
    }
}

/// No cube is solved without the smallest tables, so they are part of the program's fixed memory.
fn outside_budget(control: &Control) -> Control {
    control.with_memory_limit(usize::MAX)
}

impl TableSet {
    pub(crate) fn new(cache: Option<Cache>) -> Self {
        Self { cache, held: Mutex::default() }
    }

    /// The small two-phase tables.
    pub(crate) fn small(&self, control: &Control) -> Result<Arc<TwoPhase>, Stop> {
        let mut held = lock_or_stop(&self.held, control)?;
        match &held.small {
            Some(small) => Ok(small.clone()),
            None => {
                Ok(held.small.insert(Arc::new(apart(|| TwoPhase::small(&outside_budget(control)))?)).clone())
            }
        }
    }

    /// The large two-phase tables, unless they do not fit.
    pub(crate) fn large(&self, control: &Control) -> Result<Option<Arc<TwoPhase>>, Stop> {
        let mut held = lock_or_stop(&self.held, control)?;
        if held.large.is_none() && TwoPhase::LARGE_BYTES <= control.memory().available() {
            held.large = Some(Arc::new(apart(|| TwoPhase::large(self.cache.as_ref(), control))?));
        }
        Ok(held.large.clone())
    }

    /// The best two-phase tables that are at hand.
    pub(crate) fn two_phase(&self, control: &Control) -> Result<Arc<TwoPhase>, Stop> {
        let large = lock_or_stop(&self.held, control)?.large.clone();
        large.map_or_else(|| self.small(control), Ok)
    }

    /// Notes two-phase work that was `done`, and says whether the large tables would now pay.
    pub(crate) fn large_would_pay(
        &self,
        done: u64,
        upcoming: u64,
        may_build: bool,
        control: &Control,
    ) -> Result<bool, Stop> {
        let mut held = lock_or_stop(&self.held, control)?;
        held.small_work += done;
        let work = held.small_work.saturating_add(upcoming);
        Ok(held.large.is_none()
            && work > LARGE_LOAD_PRICE
            && TwoPhase::LARGE_BYTES <= control.memory().available()
            && (may_build && work > LARGE_BUILD_PRICE
                || self.cache.as_ref().is_some_and(TwoPhase::has_large)))
    }

    pub(crate) fn note_pruning_work(
        &self,
        metric: Metric,
        lookups: u64,
        control: &Control,
    ) -> Result<(), Stop> {
        lock_or_stop(&self.held, control).map(|mut held| held.pruning_work[metric as usize] += lookups)
    }

    /// A pruning table for a search that would take `upcoming` lookups in a table of one byte.
    ///
    /// For a search that `is_deep`, it is never smaller than the largest one in the cache that fits.
    pub(crate) fn pruning(
        &self,
        metric: Metric,
        upcoming: f64,
        is_deep: bool,
        control: &Control,
    ) -> Result<Arc<PruningTable>, Stop> {
        let (mut held, slot) = (lock_or_stop(&self.held, control)?, metric as usize);
        let present = held.pruning[slot].as_ref().map(|table| (table.size, Arc::strong_count(table) == 1));
        let freed = present
            .filter(|&(size, is_idle)| is_idle && size != Size::ALL[0])
            .map_or(0, |(size, _)| size.bytes());
        let room = control.memory().available().saturating_add(freed);
        let fitting = || Size::ALL.into_iter().filter(|size| size.peak_bytes() <= room);
        let cache = self.cache.as_ref();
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
        let table = Arc::new(apart(|| match size == Size::ALL[0] {
            // It is quicker to build than to store.
            true => PruningTable::new(size, metric, None, &outside_budget(control)),
            false => PruningTable::new(size, metric, cache, control),
        })?);
        Ok(held.pruning[slot].insert(table).clone())
    }
}
