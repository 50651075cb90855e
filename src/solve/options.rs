//! How hard a solver tries, and with what.

use std::time::Duration;

use crate::model::Metric;
use crate::table::Resources;

/// How hard a solver tries, and with what.
#[derive(Clone, Debug, Default)]
pub struct SolveOptions {
    /// How length is counted.
    pub metric: Metric,
    /// The time for each position.
    ///
    /// A [`Solver`](crate::Solver) spends it on a shorter answer, and never withholds its first. Its default is a
    /// second, and up to ten for the largest puzzles. An [`OptimalSolver`](crate::OptimalSolver) then gives the best
    /// that it has; by default it goes on to the end.
    pub time: Option<Duration>,
    /// Stop at the first solution this short.
    pub good_enough: Option<usize>,
    /// Seek and give no solution longer than this.
    pub give_up_past: Option<usize>,
    /// Memory and the cache.
    pub resources: Resources,
}
