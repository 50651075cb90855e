//! One length of one search, cut into numbered tasks that threads, shards and checkpoints all share.
//!
//! A task is a start and a prefix. The numbering depends on no table, thread count or machine.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::runtime::parallel::*;

use super::engine::Start;
use super::probe::{Probe, ProbeListener};
use super::sequences::{Edge, Sequences};
use super::tables::Filters;
use super::{PARALLEL_NODES, Shard};
use crate::runtime::{Activity, Control, Instant, Stop, lock};

/// Prefixes stop growing once there are this many.
const ENOUGH_PREFIXES: f64 = 4096.0;
/// After this long no new task is begun, so that the caller can print and save.
const SLICE: Duration = Duration::from_secs(2);
/// Tables too small for the memory may make a length cost this many times the nodes allowed.
const OVERRUN: f64 = 8.0;
const NODES_BETWEEN_CHECKS: usize = 1 << 14;

pub(crate) struct DepthPass<'a, T> {
    pub sequences: &'a Sequences,
    pub starts: &'a [Start],
    pub length: usize,
    pub shard: Shard,
    /// How many more solutions are wanted.
    pub wanted: usize,
    pub most_nodes: f64,
    pub memory_share: usize,
    /// Makes a path from a start into a solution, unless it is not one to show.
    pub accept: &'a (dyn Fn(&Start, &[Edge]) -> Option<T> + Sync),
    pub control: &'a Control,
}

/// What a slice of a pass did.
pub(crate) struct PassResult<T> {
    /// The first task that is not done, unless all are.
    pub next_task: Option<usize>,
    /// The solutions of the tasks that are done, in order, each with its task.
    pub found: Vec<(usize, T)>,
}

struct SharedProgress<T> {
    next: AtomicUsize,
    /// Tasks from this one on are not needed, or were not finished.
    end: AtomicUsize,
    nodes: AtomicU64,
    found: Mutex<BTreeMap<usize, Vec<T>>>,
}

struct Worker<'a, T> {
    pass: &'a DepthPass<'a, T>,
    shared: &'a SharedProgress<T>,
    start: &'a Start,
    task: usize,
    found: Vec<T>,
    nodes: usize,
}

impl<T> Worker<'_, T> {
    fn count_nodes(&mut self) {
        let nodes = std::mem::take(&mut self.nodes) as u64;
        self.shared.nodes.fetch_add(nodes, Relaxed);
        self.start.target.spent.fetch_add(nodes, Relaxed);
    }
}

impl<T> ProbeListener for Worker<'_, T> {
    fn reached(&mut self, path: &[Edge]) -> ControlFlow<()> {
        self.found.extend((self.pass.accept)(self.start, path));
        if self.found.len() < self.pass.wanted { Continue(()) } else { Break(()) }
    }

    #[inline]
    fn searched(&mut self, nodes: usize) -> ControlFlow<()> {
        self.nodes += nodes;
        if self.nodes < NODES_BETWEEN_CHECKS {
            return Continue(());
        }
        self.count_nodes();
        if self.pass.control.check().is_err() {
            self.shared.end.fetch_min(self.task, Relaxed);
        }
        if self.task < self.shared.end.load(Relaxed) { Continue(()) } else { Break(()) }
    }
}

impl<T: Send> DepthPass<'_, T> {
    /// Works through this shard's tasks from `first_task` on, until they end, time is up or enough is found.
    pub(crate) fn run(&self, first_task: usize) -> Result<PassResult<T>, Stop> {
        let is_enough = |&length: &usize| self.sequences.count(length) >= ENOUGH_PREFIXES;
        let prefix_length = (0..self.length / 4).find(is_enough).unwrap_or(self.length / 4);
        let prefixes = self.sequences.list(prefix_length);
        let tasks = self.starts.len() * prefixes.len();
        let left = tasks.saturating_sub(first_task) as f64 / (tasks.max(1) * self.shard.count()) as f64;
        let same_target = |one: &Start, other: &Start| Arc::ptr_eq(&one.target, &other.target);
        let is_first = |&(index, start): &(usize, &Start)| {
            !self.starts[..index].iter().any(|other| same_target(start, other))
        };
        let share = self.memory_share * self.starts.iter().enumerate().filter(is_first).count();
        let tables_for = |start: &Start| {
            let starts = self.starts.iter().filter(|other| same_target(start, other)).count() as f64 * left;
            start.target.tables_for(self.length, starts, share, self.control)
        };
        let tables: Vec<Filters> = self.starts.iter().map(tables_for).collect::<Result<_, _>>()?;
        let nodes: f64 = tables
            .iter()
            .map(|tables| self.sequences.count(self.length.saturating_sub(tables.depth())))
            .sum();
        if nodes > OVERRUN * self.most_nodes {
            return Err(self.control.memory().refusal(self.control.memory().limit()));
        }
        let shared = SharedProgress {
            next: AtomicUsize::new(self.shard.first_from(first_task)),
            end: AtomicUsize::new(tasks),
            nodes: AtomicU64::new(0),
            found: Mutex::new(BTreeMap::new()),
        };
        let began = Instant::now();
        let work = |worker: usize| self.work(&shared, &prefixes, &tables, began, worker == 0);
        if nodes < PARALLEL_NODES {
            work(0);
        } else {
            (0..crate::runtime::threads()).into_par_iter().for_each(work);
        }
        let done = shared.next.into_inner().min(shared.end.into_inner());
        let found = std::mem::take(&mut *lock(&shared.found));
        let found = found.into_iter().take_while(|(task, _)| *task < done);
        let found = found.flat_map(|(task, found)| found.into_iter().map(move |found| (task, found)));
        Ok(PassResult { next_task: (done < tasks).then_some(done), found: found.take(self.wanted).collect() })
    }

    fn work(
        &self,
        shared: &SharedProgress<T>,
        prefixes: &[Vec<Edge>],
        tables: &[Filters],
        began: Instant,
        reports: bool,
    ) {
        let mut current: Option<(usize, Probe<'_>, Worker<'_, T>)> = None;
        let mut reported = Duration::ZERO;
        let stage =
            reports.then(|| self.control.stage(Activity::Searching, "", self.starts.len() * prefixes.len()));
        loop {
            let task = shared.next.fetch_add(self.shard.count(), Relaxed);
            if task >= shared.end.load(Relaxed) {
                break;
            }
            let (index, prefix) = (task / prefixes.len(), &prefixes[task % prefixes.len()]);
            if let Some((_, _, mut worker)) = current.take_if(|(known, ..)| *known != index) {
                worker.count_nodes();
            }
            let (_, probe, worker) = current.get_or_insert_with(|| {
                let start = &self.starts[index];
                let probe = Probe::new(
                    &start.target.puzzle,
                    self.sequences,
                    &tables[index],
                    &start.labels,
                    self.length,
                );
                (index, probe, Worker { pass: self, shared, start, task, found: Vec::new(), nodes: 0 })
            });
            worker.task = task;
            let _ = probe.run(prefix, worker);
            if !worker.found.is_empty() {
                self.record(shared, task, std::mem::take(&mut worker.found));
            }
            let elapsed = began.elapsed();
            if let Some(stage) = &stage
                && elapsed > reported + Duration::from_millis(100)
            {
                reported = elapsed;
                let rate = shared.nodes.load(Relaxed) as f64 / elapsed.as_secs_f64() / 1e6;
                let words = format!("depth {}, {rate:.0}M nodes/s", self.length);
                stage.tell(task, &words);
            }
            if elapsed > SLICE {
                shared.end.fetch_min(shared.next.load(Relaxed), Relaxed);
            }
        }
        if let Some((_, _, worker)) = &mut current {
            worker.count_nodes();
        }
    }

    /// Keeps the solutions of a task, and drops the tasks that are no longer needed.
    fn record(&self, shared: &SharedProgress<T>, task: usize, solutions: Vec<T>) {
        let mut found = lock(&shared.found);
        found.insert(task, solutions);
        if self.wanted == usize::MAX {
            return;
        }
        let mut total = 0;
        for (task, solutions) in found.iter() {
            total += solutions.len();
            if total >= self.wanted {
                shared.end.fetch_min(task + 1, Relaxed);
                break;
            }
        }
    }
}
