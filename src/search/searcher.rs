//! Shortest solutions for one problem, with tables that all its positions share.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3;

use super::board::{Board, Label};
use super::halving::needed_moves;
use super::sequences::Sequences;
use super::tables::Target;
use super::{Hunt, Query, Solution};
use crate::control::{Control, Stop, once};
use crate::error::{Cause, Error};
use crate::perm::Point;
use crate::puzzle::{Metric, State, relabelling};
use crate::structure::{Problem, Route, Unreachable};
use crate::table::Resources;

/// Where a search gives up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// No longer solution is sought.
    pub max_length: Option<usize>,
    /// No length is begun that would take more nodes than this from cold. A node takes about ten nanoseconds.
    /// Where it stops depends on no clock, thread count or earlier search.
    pub nodes: Option<u64>,
}

/// What a search proved.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// No shorter solution exists in the metric.
    Optimal(Solution),
    /// It stopped early.
    Stopped {
        /// Every solution has at least this many moves.
        lower_bound: usize,
        /// [`Stop::OutOfBudget`] if it met one of its [`Limits`].
        reason: Stop,
    },
    /// The moves cannot reach the goal.
    Unreachable(Unreachable),
}

/// Finds shortest solutions. Its tables grow with the searches, so keep it for the next position.
///
/// Which solutions it gives, and in what order, depends on no thread count, memory or cache.
#[derive(Debug)]
pub struct Searcher {
    pub(super) problem: Arc<Problem>,
    pub(super) metric: Metric,
    resources: Resources,
    sequences: OnceLock<Arc<Sequences>>,
    plan: OnceLock<Plan>,
    /// Present if fewer moves are enough for one shortest solution.
    halved: OnceLock<Option<Box<Searcher>>>,
    /// In such a searcher: the problem that was asked, and the place there of each move.
    pub(super) origin: Option<(Arc<Problem>, Vec<u16>)>,
}

/// Targets that differ only in the names of their labels share tables.
#[derive(Debug)]
struct Plan {
    /// For each target of the goal, its place in `shared`.
    place_of: Vec<usize>,
    shared: Vec<(State, LazyTarget)>,
}

type LazyTarget = OnceLock<Result<Arc<Target>, Stop>>;

/// One way to meet the goal.
#[derive(Clone, Debug)]
pub(super) struct Start {
    /// The free turn that comes first.
    pub lead: usize,
    pub target: Arc<Target>,
    pub labels: Vec<Label>,
}

impl Searcher {
    /// A searcher that has not yet prepared anything.
    pub fn new(problem: Arc<Problem>, metric: Metric, resources: Resources) -> Self {
        let (sequences, plan, halved) = Default::default();
        Self { problem, metric, resources, sequences, plan, halved, origin: None }
    }

    /// One shortest solution, or how long it must at least be.
    pub fn shortest(&self, state: &State, limits: Limits, control: &Control) -> Outcome {
        let mut hunt = match self.hunt(state, Query { limits, ..Query::default() }) {
            Ok(hunt) => hunt,
            Err(error) => match error.cause() {
                Cause::Unreachable(why) => return Outcome::Unreachable(why.clone()),
                _ => return Outcome::Stopped { lower_bound: 0, reason: Stop::OutOfBudget },
            },
        };
        let reason = hunt.finish(control).err().unwrap_or(Stop::OutOfBudget);
        match hunt.solutions().first() {
            Some(solution) => Outcome::Optimal(solution.clone()),
            None => Outcome::Stopped { lower_bound: hunt.depth(), reason },
        }
    }

    /// Begins a search that the caller drives: for several solutions, a shard, or checkpoints.
    pub fn hunt(&self, state: &State, query: Query) -> Result<Hunt<'_>, Error> {
        let halved = (query.count == Some(1)).then(|| self.halved()).flatten();
        // An obstacle is explained in terms of all the moves.
        match halved.and_then(|halved| Some((halved, halved.starts(state).ok()?))) {
            Some((halved, starts)) => Ok(Hunt::new(halved, state.clone(), starts, query)),
            None => Ok(Hunt::new(self, state.clone(), self.starts(state)?, query)),
        }
    }

    fn halved(&self) -> Option<&Self> {
        let halve = || {
            let places = needed_moves(&self.problem)?;
            let (definition, goal) = (self.problem.definition().clone(), self.problem.goal().clone());
            let problem =
                Arc::new(Problem::new(definition.into(), self.problem.moves().subset(&places), goal));
            let origin = Some((self.problem.clone(), places));
            Some(Box::new(Self { origin, ..Self::new(problem, self.metric, self.resources.clone()) }))
        };
        once(&self.halved, halve).as_deref()
    }

    /// Equal for problems and metrics that have the same searches. Stored [`Cursor`](super::Cursor)s depend on it.
    pub fn fingerprint(&self) -> u128 {
        let (problem, mut hasher) = (&self.problem, Xxh3::new());
        let mut write = |name: &str, points: &[Point]| {
            hasher.update(format!("{name} {};", points.len()).as_bytes());
            points.iter().for_each(|point| hasher.update(&point.to_le_bytes()));
        };
        write(if self.metric == Metric::Half { "half" } else { "quarter" }, &[]);
        for turn in problem.moves().iter() {
            turn.cycles().iter().for_each(|cycle| write(turn.name(), cycle));
        }
        let goal = problem.goal();
        goal.targets().iter().for_each(|target| write("target", target.labels()));
        goal.free_turns().iter().for_each(|turn| write(&turn.text, turn.effect.sources()));
        let cases = goal.cases(problem.definition().solved()).filter(|case| case.target == 0);
        cases.for_each(|case| write("solved", case.start.labels()));
        hasher.digest128()
    }

    pub(super) fn sequences(&self) -> &Arc<Sequences> {
        once(&self.sequences, || {
            Arc::new(Sequences::new(self.problem.definition(), self.problem.moves(), self.metric))
        })
    }

    fn plan(&self) -> &Plan {
        once(&self.plan, || {
            let (mut known, mut shared) = (FxHashMap::default(), Vec::new());
            let place = |target: &State| {
                *known.entry(State::from_keys(target.labels())).or_insert_with_key(|plain| {
                    shared.push((plain.clone(), OnceLock::new()));
                    shared.len() - 1
                })
            };
            Plan { place_of: self.problem.goal().targets().iter().map(place).collect(), shared }
        })
    }

    fn starts(&self, state: &State) -> Result<Vec<Start>, Error> {
        let (goal, routes) = (self.problem.goal(), self.problem.routes(state)?);
        let (plan, mut seen, mut starts) = (self.plan(), FxHashSet::default(), Vec::new());
        for Route { lead, case } in routes {
            let place = plan.place_of[case.target];
            let (plain, target) = &plan.shared[place];
            let target = once(target, || self.target(plain, plan.shared.len())).clone()?;
            let start = case.start.relabelled(&relabelling(&goal.targets()[case.target], plain));
            let labels = target.board.read(&start);
            if seen.insert((place, start)) {
                starts.push(Start { lead, target, labels });
            }
        }
        Ok(starts)
    }

    fn target(&self, state: &State, sharing: usize) -> Result<Arc<Target>, Stop> {
        let sequences = self.sequences();
        let board = Board::new(self.problem.definition(), &sequences.effects(self.problem.moves()), state);
        let resources = Resources { memory: self.resources.memory / sharing, ..self.resources.clone() };
        Target::new(board, sequences.clone(), resources).map(Arc::new)
    }

    /// The nodes that one length takes from cold, with the best table and no symmetry.
    pub(super) fn cold_cost(&self, starts: &[Start], length: usize) -> f64 {
        let (sequences, steps) = (self.sequences(), self.sequences().steps.len().max(1) as f64);
        let traffic = starts.first().map_or(0, |start| start.target.board.traffic());
        let weight = (traffic as f64 / steps / 24.0).max(1.0);
        let cost =
            |depth: usize| sequences.count(depth) + starts.len() as f64 * sequences.count(length - depth);
        weight * (0..=length).map(cost).fold(f64::INFINITY, f64::min)
    }
}
