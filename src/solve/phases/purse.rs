//! What a search through the phases may spend, in time or in counted work.

use std::time::Duration;

use crate::runtime::{Control, Instant, Stage, threads};
use crate::solve::race::improving;

/// What one node costs, in nanoseconds, until that has been measured.
const NODE_WORK: u64 = 250;
/// That guess weighs as much as this many measured nodes.
const PRIOR_NODES: u64 = 4000;
/// However late the earlier phases are, the later ones keep one part in this many of their share.
const SAFE_PART: u64 = 4;

/// What a search may spend.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pace {
    /// In units of about a nanosecond. The search is then the same on every machine.
    Work(u64),
    Time(Duration),
}

/// Amounts are in nanoseconds.
pub(super) struct Purse<'a> {
    pub control: &'a Control,
    planned: u64,
    /// More than was planned, if it has run late.
    limit: u64,
    /// The nodes of the beams that have ended.
    pub nodes: usize,
    /// For a search that goes by the clock, its start and its progress.
    clock: Option<(Instant, Stage<'a>)>,
}

impl<'a> Purse<'a> {
    pub(super) fn new(pace: Pace, control: &'a Control) -> Self {
        let (planned, clock) = match pace {
            Pace::Work(work) => (work, None),
            Pace::Time(time) => {
                (time.as_nanos().min(1 << 52) as u64, Some((Instant::now(), improving(time, control))))
            }
        };
        Self { control, planned, limit: planned, nodes: 0, clock }
    }

    pub(super) fn is_timed(&self) -> bool {
        self.clock.is_some()
    }

    fn spent(&self, nodes: usize) -> u64 {
        let Some((began, stage)) = &self.clock else { return (self.nodes + nodes) as u64 * NODE_WORK };
        let _ = stage.reach(began.elapsed().as_millis() as usize);
        began.elapsed().as_nanos() as u64
    }

    /// What is left once the beam under way has had `nodes`.
    pub(super) fn left(&self, nodes: usize) -> u64 {
        let left = self.limit.saturating_sub(self.spent(nodes));
        if self.control.check().is_ok() { left } else { 0 }
    }

    /// Makes sure that something is left for the phases that have `claim` in `all_claims`.
    pub(super) fn provide_for(&mut self, claim: u64, all_claims: u64) {
        self.limit = self.limit.max(self.spent(0) + self.planned / all_claims * claim / SAFE_PART);
    }

    /// What a node costs in a beam that has spent this much on this many.
    pub(super) fn node_price(&self, spent: u64, nodes: usize) -> u64 {
        if !self.is_timed() {
            return NODE_WORK;
        }
        1 + (spent + PRIOR_NODES * NODE_WORK / threads() as u64) / (nodes as u64 + PRIOR_NODES)
    }
}
