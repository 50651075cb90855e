//! The exact search as a method: one shortest solution, if that is within reach.

use std::sync::Arc;

use super::{ExactSearch, Query};
use crate::runtime::{Control, Stop};
use crate::solve::{Aim, Method, Outcome, Round, SolveError, Task};

/// Enough for a few moves on a large puzzle. A node takes about ten nanoseconds.
const GLANCE_NODES: f64 = 3e6;
/// A 3x3x3 that takes more is better left to the cube's own tables. Set by the `search` benchmark.
const EASY_CUBE_NODES: f64 = 3e8;
const NODES_PER_SECOND: f64 = 6e7;
/// With up to 2 to this many patterns, the search may well finish in the time allowed.
const SEARCHABLE_BITS: f64 = 46.0;
/// A search that only helps another method takes at most one part in this many of the memory.
const HELPER_SHARE: usize = 16;

/// How far the search goes before it leaves a position to the next method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Glance,
    /// To the end on a small puzzle, and else a glance.
    Affordable,
    EasyCubes,
    Unlimited,
}

impl Reach {
    pub(crate) const ALL: [Self; 4] = [Self::Glance, Self::Affordable, Self::EasyCubes, Self::Unlimited];
}

#[derive(Debug)]
pub(crate) struct ExactMethod {
    pub search: Arc<ExactSearch>,
    pub reach: Reach,
}

impl ExactMethod {
    /// The nodes allowed for one length, and the part of the memory.
    fn limits(&self, task: &Task<'_>, control: &Control) -> Result<(f64, usize), Stop> {
        let problem = task.problem;
        Ok(match self.reach {
            Reach::Unlimited => (f64::INFINITY, 1),
            Reach::EasyCubes => (EASY_CUBE_NODES, HELPER_SHARE),
            Reach::Affordable if problem.is_tiny(control)? => (NODES_PER_SECOND, 2),
            Reach::Affordable if task.aim == Aim::Repeatable => (0.0, 1),
            Reach::Affordable
                if problem.bits(control)? <= SEARCHABLE_BITS && task.options.good_enough.is_none() =>
            {
                (GLANCE_NODES.max(task.time().as_secs_f64() * NODES_PER_SECOND), 2)
            }
            Reach::Affordable | Reach::Glance => (GLANCE_NODES, 4),
        })
    }
}

impl Method for ExactMethod {
    fn attempt(&self, task: &Task<'_>, _: Round<'_>, control: &Control) -> Result<Outcome, SolveError> {
        let (nodes, share) = self.limits(task, control)?;
        if nodes == 0.0 {
            return Ok(Outcome::default());
        }
        let query = Query { give_up_past: task.options.give_up_past, ..Query::default() };
        let mut search = self.search.begin(task, query, control)?;
        (search.most_nodes, search.memory_share) = (nodes, share);
        let stop = search.finish(control).err();
        Ok(search.outcome(stop))
    }
}
