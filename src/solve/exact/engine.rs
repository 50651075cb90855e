//! Shortest solutions for one problem, with tables that all its positions share.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::compact::Label;
use super::halving::needed_moves;
use super::sequences::Sequences;
use super::tables::TargetTables;
use super::{Deepening, Query};
use crate::model::{Metric, Pattern, Submoves, relabelling};
use crate::runtime::{Control, Lazy, Stop};
use crate::solve::{Problem, Route, SolveError, Task};
use crate::table::Cache;

/// Its tables grow with the searches. Which solutions it gives depends on no thread count, memory or cache.
#[derive(Debug)]
pub(crate) struct ExactSearch {
    pub problem: Arc<Problem>,
    pub metric: Metric,
    pub cache: Option<Cache>,
    sequences: Lazy<Arc<Sequences>>,
    targets: OnceLock<SharedTargets>,
    /// Present if fewer moves are enough for one shortest solution.
    halved: OnceLock<Option<Arc<ExactSearch>>>,
    /// In such a search: the problem that was asked, and how the moves map back to it.
    pub(super) origin: Option<(Arc<Problem>, Submoves)>,
}

/// Targets that differ only in the names of their labels share tables.
#[derive(Debug)]
struct SharedTargets {
    /// For each target of the goal, its place in `shared`.
    place_of: Vec<usize>,
    shared: Vec<(Pattern, Lazy<Arc<TargetTables>>)>,
}

/// One way to meet the goal.
#[derive(Clone, Debug)]
pub(super) struct Start {
    /// The free turn that comes first.
    pub lead: usize,
    pub target: Arc<TargetTables>,
    pub labels: Vec<Label>,
}

impl ExactSearch {
    /// A search that has not yet prepared anything.
    pub(crate) fn new(problem: Arc<Problem>, metric: Metric, cache: Option<Cache>) -> Arc<Self> {
        Arc::new(Self::with_origin(problem, metric, cache, None))
    }

    fn with_origin(
        problem: Arc<Problem>,
        metric: Metric,
        cache: Option<Cache>,
        origin: Option<(Arc<Problem>, Submoves)>,
    ) -> Self {
        let (sequences, targets, halved) = Default::default();
        Self { problem, metric, cache, sequences, targets, halved, origin }
    }

    /// The problem with all its moves.
    pub(crate) fn asked(&self) -> &Problem {
        self.origin.as_ref().map_or(&self.problem, |(asked, _)| asked)
    }

    pub(crate) fn begin(
        self: &Arc<Self>,
        task: &Task<'_>,
        query: Query,
        control: &Control,
    ) -> Result<Deepening, SolveError> {
        if let Some(halved) = self.halved().filter(|_| query.count == Some(1)) {
            match halved.problem.routes(task.start, control) {
                Ok(routes) => return Ok(halved.begin_on(task.start, &routes, query, control)?),
                // An obstacle is explained in terms of all the moves.
                Err(SolveError::Unreachable(_)) => {}
                Err(stop) => return Err(stop),
            }
        }
        Ok(self.begin_on(task.start, task.routes(control)?, query, control)?)
    }

    fn halved(&self) -> Option<&Arc<Self>> {
        let halve = || {
            let needed = needed_moves(&self.problem)?;
            let problem = Arc::new(Problem::new(needed.moves.clone(), self.problem.goal().clone()));
            let origin = Some((self.problem.clone(), needed));
            Some(Arc::new(Self::with_origin(problem, self.metric, self.cache.clone(), origin)))
        };
        self.halved.get_or_init(halve).as_ref()
    }

    fn shared_targets(&self) -> &SharedTargets {
        self.targets.get_or_init(|| {
            let (mut known, mut shared) = (FxHashMap::default(), Vec::new());
            let place = |target: &Pattern| {
                *known.entry(Pattern::from_keys(target.labels())).or_insert_with_key(|plain| {
                    shared.push((plain.clone(), Lazy::default()));
                    shared.len() - 1
                })
            };
            SharedTargets { place_of: self.problem.goal().targets().iter().map(place).collect(), shared }
        })
    }

    fn begin_on(
        self: &Arc<Self>,
        start: &Pattern,
        routes: &[Route],
        query: Query,
        control: &Control,
    ) -> Result<Deepening, Stop> {
        let (moves, targets) = (self.problem.moves(), self.shared_targets());
        let sequences =
            self.sequences.get(control, || Sequences::new(moves, self.metric, control).map(Arc::new))?;
        let (mut seen, mut starts) = (FxHashSet::default(), Vec::new());
        for Route { lead, case } in routes {
            let place = targets.place_of[case.target];
            let (plain, target) = &targets.shared[place];
            let make = || TargetTables::new(moves, sequences.clone(), plain, self.cache.clone(), control);
            let target = target.get(control, || make().map(Arc::new))?.clone();
            let start =
                case.start.relabelled(&relabelling(&self.problem.goal().targets()[case.target], plain));
            let labels = target.puzzle.read(&start);
            if seen.insert((place, start)) {
                starts.push(Start { lead: *lead, target, labels });
            }
        }
        Ok(Deepening::new(self.clone(), sequences.clone(), start.clone(), starts, query))
    }
}
