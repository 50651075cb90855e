//! The solutions of one position, shortest first.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::envelope::digest;
use super::shard_bound::ShardBound;
use super::{Checkpoint, Job, Query, Shard};
use crate::error::Error;
use crate::model::Metric;
use crate::puzzle::{OptimalSolver, State};
use crate::runtime::{Budget, Control, Instant, Stop};
use crate::solve::exact::{Cursor, Deepening};
use crate::solve::{Aim, Outcome, Problem, Solution, SolveOptions, Task};
use crate::table::Resources;

/// Lists shortest solutions. Its tables grow with the searches, so keep it for the next position.
///
/// Which solutions it gives, and in what order, depends on no thread count, memory or cache.
#[derive(Debug)]
pub struct Searcher(OptimalSolver);

/// A search in progress.
#[derive(Debug)]
pub struct Search {
    pub(crate) deepening: Deepening,
    /// Present in a shard.
    bound: Option<ShardBound>,
    deadline: Option<Instant>,
    budget: Budget,
    /// Why it last stopped early.
    stop: Option<Stop>,
}

/// Names a problem, a metric and the solutions wanted. Stored checkpoints and shards depend on it.
fn subject(problem: &Problem, metric: Metric, query: Query) -> String {
    let number = |number: Option<usize>| number.map_or("any".into(), |number| number.to_string());
    format!("solve {:x} {} {}", problem.fingerprint(metric), number(query.count), number(query.extra))
}

impl Searcher {
    /// A searcher that has not yet prepared anything.
    pub fn new(problem: Arc<Problem>, metric: Metric, resources: Resources) -> Self {
        Self(OptimalSolver::new(problem, SolveOptions { metric, resources, ..SolveOptions::default() }))
    }

    /// Begins a search, which the caller drives. A position that the moves cannot solve is refused.
    pub fn hunt(&self, state: &State, query: Query) -> Result<Search, Error> {
        self.0.search(state, query, &Control::default())
    }
}

impl OptimalSolver {
    /// Like [`Searcher::hunt`], within this solver's time from now.
    pub fn search(&self, state: &State, query: Query, control: &Control) -> Result<Search, Error> {
        let (chooser, deadline) =
            (&self.chooser, self.search_time().and_then(|time| Instant::now().checked_add(time)));
        let task = Task::new(&chooser.problem, chooser.problem.start(state)?, &chooser.options, Aim::Optimal);
        let give_up_past = query.give_up_past.into_iter().chain(chooser.options.give_up_past).min();
        let deepening = chooser.exact().begin(
            &task,
            Query { give_up_past, ..query },
            &control.or_budget(&self.budget),
        )?;
        let mut search = Search { deepening, bound: None, deadline, budget: self.budget.clone(), stop: None };
        search.bound =
            (query.shard != Shard::WHOLE).then(|| ShardBound::new(&search.deepening, &search.job()));
        Ok(search)
    }

    /// What a search found and proved. If it was stopped with no solution, the best that can be found at once.
    pub fn outcome_of(&self, search: &Search, control: &Control) -> Result<Outcome, Error> {
        search
            .deepening
            .search
            .problem
            .definition()
            .check_same(self.chooser.problem.definition(), "search")?;
        self.wind_up(&search.deepening.start, search.outcome(), control)
    }

    /// Opens the checkpoint for this solver's searches of any positions with one query. The file need not exist.
    pub fn checkpoint(&self, path: &Path, query: Query) -> Result<Checkpoint, Error> {
        let mut checkpoint = Checkpoint::open(path, self.subject(query)?, &format!(" {}", query.shard))?;
        // A file that cannot be written is better known now than after hours.
        let cursors = checkpoint.body::<BTreeMap<String, Cursor>>()?.unwrap_or_default();
        checkpoint.write(1, &cursors, &[]).map(|()| checkpoint)
    }

    pub(crate) fn subject(&self, query: Query) -> Result<String, Error> {
        self.chooser.problem.check_goal()?;
        Ok(subject(&self.chooser.problem, self.chooser.options.metric, query))
    }
}

impl Search {
    /// The solutions so far, each replayed. Those of a shard are never marked optimal.
    pub fn solutions(&self) -> &[Solution] {
        &self.deepening.solutions
    }

    /// Its first solution, and what it has proven.
    pub fn outcome(&self) -> Outcome {
        self.deepening.outcome(self.stop.filter(|_| !self.is_over()))
    }

    /// Searches until it is over.
    pub fn finish(&mut self, control: &Control) -> Result<(), Stop> {
        Job::finish(self, control)
    }

    fn subject(&self) -> String {
        subject(self.deepening.search.asked(), self.deepening.search.metric, self.deepening.query)
    }

    fn position_name(&self) -> String {
        let held = self.deepening.search.problem.goal().as_held(&self.deepening.start);
        digest(&held.labels().iter().flat_map(|label| label.to_le_bytes()).collect::<Vec<u8>>())
    }

    /// Equal for the shards of one search.
    pub(crate) fn job(&self) -> String {
        digest(format!("{} {}", self.subject(), self.position_name()).as_bytes())
    }

    /// Its entry in a checkpoint.
    fn key(&self) -> String {
        format!("{} {}", self.position_name(), self.deepening.query.shard)
    }
}

impl Job for Search {
    fn advance(&mut self, control: &Control) -> Result<(), Stop> {
        let mut control = control.or_budget(&self.budget);
        if let Some(deadline) = self.deadline {
            control = control.with_time_limit(deadline.saturating_duration_since(Instant::now()));
        }
        let advise = |search: &mut Self| {
            search.bound.iter_mut().for_each(|bound| bound.advise(&mut search.deepening, &control))
        };
        advise(self);
        self.stop = if self.is_over() { None } else { self.deepening.advance(&control).err() };
        advise(self);
        self.stop.map_or(Ok(()), Err)
    }

    fn is_over(&self) -> bool {
        self.deepening.is_over()
    }

    fn depth(&self) -> usize {
        self.deepening.cursor.depth
    }

    fn resume(&mut self, checkpoint: &mut Checkpoint) -> Result<bool, Error> {
        checkpoint.check_subject(&self.subject())?;
        let Some(cursor) = checkpoint.entry(&self.key())? else { return Ok(false) };
        self.deepening
            .resume(cursor)
            .map(|()| true)
            .map_err(|_| checkpoint.refusal("holds solutions that do not work"))
    }

    fn save(&mut self, checkpoint: &mut Checkpoint) -> Result<(), Error> {
        checkpoint.check_subject(&self.subject())?;
        checkpoint.write_entry(self.key(), &self.deepening.cursor)
    }
}
