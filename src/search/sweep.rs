//! One length of one search, cut into numbered tasks that threads, shards and checkpoints all share.
//!
//! A task is a start and a prefix. The numbering depends on no table, thread count or machine.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::probe::{Listener, Probe};
use super::searcher::Start;
use super::sequences::{Edge, Sequences};
use super::tables::Tables;
use super::{PARALLEL_NODES, Shard};
use crate::control::{Control, Stop};

/// Prefixes stop growing once there are this many.
const ENOUGH_PREFIXES: f64 = 4096.0;
/// After this long no new task is begun, so that the caller can print and save.
const SLICE: Duration = Duration::from_secs(2);
const NODES_BETWEEN_CHECKS: usize = 1 << 14;

pub struct Sweep<'a, T> {
    pub sequences: &'a Sequences,
    pub starts: &'a [Start],
    pub length: usize,
    pub shard: Shard,
    /// How many more solutions are wanted.
    pub wanted: usize,
    /// Makes a path from a start into a solution, unless it is not one to show.
    pub accept: &'a (dyn Fn(&Start, &[Edge]) -> Option<T> + Sync),
    pub control: &'a Control,
}

/// What a slice of a sweep did.
pub struct Swept<T> {
    /// The first task that is not done, unless all are.
    pub next_task: Option<usize>,
    /// The solutions of the tasks that are done, in order, each with its task.
    pub found: Vec<(usize, T)>,
}

struct Shared<T> {
    next: AtomicUsize,
    /// Tasks from this one on are not needed, or were not finished.
    end: AtomicUsize,
    nodes: AtomicU64,
    found: Mutex<BTreeMap<usize, Vec<T>>>,
}

struct Worker<'a, T> {
    sweep: &'a Sweep<'a, T>,
    shared: &'a Shared<T>,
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

impl<T> Listener for Worker<'_, T> {
    fn reached(&mut self, path: &[Edge]) -> ControlFlow<()> {
        self.found.extend((self.sweep.accept)(self.start, path));
        if self.found.len() < self.sweep.wanted { Continue(()) } else { Break(()) }
    }

    #[inline]
    fn searched(&mut self, nodes: usize) -> ControlFlow<()> {
        self.nodes += nodes;
        if self.nodes < NODES_BETWEEN_CHECKS {
            return Continue(());
        }
        self.count_nodes();
        if self.sweep.control.check().is_err() {
            self.shared.end.fetch_min(self.task, Relaxed);
        }
        if self.task < self.shared.end.load(Relaxed) { Continue(()) } else { Break(()) }
    }
}

impl<T: Send> Sweep<'_, T> {
    /// Works through this shard's tasks from `first_task` on, until they end, time is up or enough is found.
    pub fn run(&self, first_task: usize) -> Result<Swept<T>, Stop> {
        let is_enough = |&length: &usize| self.sequences.count(length) >= ENOUGH_PREFIXES;
        let prefix_length = (0..self.length / 4).find(is_enough).unwrap_or(self.length / 4);
        let prefixes = self.sequences.list(prefix_length);
        let tasks = self.starts.len() * prefixes.len();
        let left = tasks.saturating_sub(first_task) as f64 / (tasks.max(1) * self.shard.count()) as f64;
        let tables_for = |start: &Start| {
            let sharing = self.starts.iter().filter(|other| std::ptr::eq(&*other.target, &*start.target));
            start.target.tables_for(self.length, sharing.count() as f64 * left, self.control)
        };
        let tables: Vec<Tables> = self.starts.iter().map(tables_for).collect::<Result<_, _>>()?;
        let shared = Shared {
            next: AtomicUsize::new(self.shard.first_from(first_task)),
            end: AtomicUsize::new(tasks),
            nodes: AtomicU64::new(0),
            found: Mutex::new(BTreeMap::new()),
        };
        let began = Instant::now();
        let work = |worker: usize| self.work(&shared, &prefixes, &tables, began, worker == 0);
        let nodes = |tables: &Tables| self.sequences.count(self.length.saturating_sub(tables.depth()));
        if tables.iter().map(nodes).sum::<f64>() < PARALLEL_NODES {
            work(0);
        } else {
            (0..rayon::current_num_threads()).into_par_iter().for_each(work);
        }
        let done = shared.next.into_inner().min(shared.end.into_inner());
        let found = shared.found.into_inner().unwrap_or_else(PoisonError::into_inner);
        let found = found.into_iter().take_while(|(task, _)| *task < done);
        let found = found.flat_map(|(task, found)| found.into_iter().map(move |found| (task, found)));
        Ok(Swept { next_task: (done < tasks).then_some(done), found: found.take(self.wanted).collect() })
    }

    fn work(
        &self,
        shared: &Shared<T>,
        prefixes: &[Vec<Edge>],
        tables: &[Tables],
        began: Instant,
        reports: bool,
    ) {
        let mut current: Option<(usize, Probe<'_>, Worker<'_, T>)> = None;
        let mut reported = Duration::ZERO;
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
                    &start.target.board,
                    self.sequences,
                    &tables[index],
                    &start.labels,
                    self.length,
                );
                (index, probe, Worker { sweep: self, shared, start, task, found: Vec::new(), nodes: 0 })
            });
            worker.task = task;
            let _ = probe.run(prefix, worker);
            if !worker.found.is_empty() {
                let mut found = shared.found.lock().unwrap_or_else(PoisonError::into_inner);
                found.insert(task, std::mem::take(&mut worker.found));
                let mut total = 0;
                let last_needed = (self.wanted < usize::MAX).then(|| {
                    found.iter().find(|(_, found)| {
                        total += found.len();
                        total >= self.wanted
                    })
                });
                last_needed
                    .flatten()
                    .into_iter()
                    .for_each(|(task, _)| _ = shared.end.fetch_min(task + 1, Relaxed));
            }
            let elapsed = began.elapsed();
            if reports && elapsed > reported + Duration::from_millis(100) {
                reported = elapsed;
                let rate = shared.nodes.load(Relaxed) as f64 / elapsed.as_secs_f64() / 1e6;
                let words = format!("depth {}, {rate:.0}M nodes/s", self.length);
                self.control.report(&words, task as u64, (self.starts.len() * prefixes.len()) as u64);
            }
            if elapsed > SLICE {
                shared.end.fetch_min(shared.next.load(Relaxed), Relaxed);
            }
        }
        current.iter_mut().for_each(|(_, _, worker)| worker.count_nodes());
    }
}
