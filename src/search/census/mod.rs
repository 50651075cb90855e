//! God's algorithm: the number of positions at each distance from the goal.

mod graph;
mod hashed;
mod ranked;
mod ranking;

use std::io::{self, Read};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::sequences::Sequences;
use super::{Limits, Outcome, Searcher};
use crate::control::{Control, Stop};
use crate::error::{Bytes, Cause, Error};
use crate::puzzle::{Metric, State};
use crate::structure::Problem;
use crate::table::Resources;
use graph::Graph;
use ranked::Ranked;
use ranking::Ranking;

/// The most positions of the greatest distance that are written out.
const SAMPLE: usize = 10;
/// A hashed position costs about as much time as this many ranked ones.
const HASHING_COST: f64 = 10.0;

/// A breadth-first search that finds one distance after another.
trait Method: Send {
    /// Works for a while. Once it has found all positions at the next distance, it returns their number.
    fn advance(&mut self, control: &Control) -> Result<Option<u64>, Stop>;

    /// Some positions at the last distance that had any.
    fn sample(&self) -> Vec<State>;

    /// Its table, if that can be saved.
    fn ranked(&mut self) -> Option<&mut Ranked> {
        None
    }
}

/// Counts the positions at each distance from a problem's goal, one distance after another.
///
/// Where the goal may be held any way, positions that differ only by a rotation count once.
pub struct Census {
    problem: Arc<Problem>,
    metric: Metric,
    resources: Resources,
    max_depth: Option<usize>,
    size: Option<u64>,
    method: Box<dyn Method>,
    counts: Vec<u64>,
    has_run_dry: bool,
}

/// Where a [`Census`] stands, apart from its table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tally {
    counts: Vec<u64>,
    next_row: usize,
    table_bytes: usize,
    table_checksum: String,
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}

impl Census {
    /// Chooses a method that fits the memory, or else says how much would be needed.
    pub fn new(
        problem: Arc<Problem>,
        metric: Metric,
        resources: Resources,
        max_depth: Option<usize>,
        control: &Control,
    ) -> Result<Self, Error> {
        let problem = Arc::new(problem.with_goal(problem.goal().in_one_colouring(problem.definition())));
        let sequences = Sequences::new(problem.definition(), problem.moves(), metric);
        let graph = Graph::new(&problem, &sequences);
        let memory = resources.memory as f64;
        let is_shallow = max_depth.is_some_and(|depth| HASHING_COST * sequences.count(depth) < graph.size);
        let mut least = f64::INFINITY;
        let mut method = None;
        for ranks in [!is_shallow, is_shallow] {
            let attempt = if ranks {
                Ranking::new(&problem, &graph, memory, control)?
                    .map(|ranking| Ranked::new(ranking).map(|ranked| Box::new(ranked) as Box<dyn Method>))
            } else {
                hashed::choose(&problem, &graph, max_depth, memory, control)?.map(Ok)
            };
            match attempt {
                Ok(chosen) => {
                    method = Some(chosen?);
                    break;
                }
                Err(needed) => least = least.min(needed),
            }
        }
        let method =
            method.ok_or(Cause::TooManyPositions { needed: Bytes(least), allowed: Bytes(memory) })?;
        let (size, counts) = (graph.exact_size, vec![graph.seeds.len() as u64]);
        Ok(Self { problem, metric, resources, max_depth, size, method, counts, has_run_dry: false })
    }

    /// The number of positions at each distance so far, from 0.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// Says whether every position has been counted.
    pub fn is_complete(&self) -> bool {
        self.has_run_dry || self.size == Some(self.counts.iter().sum())
    }

    /// Says whether it is complete or has come to its greatest depth.
    pub fn is_over(&self) -> bool {
        self.is_complete() || self.max_depth.is_some_and(|depth| self.counts.len() > depth)
    }

    /// Counts until it is over.
    pub fn finish(&mut self, control: &Control) -> Result<(), Stop> {
        while !self.is_over() {
            self.advance(control)?;
        }
        Ok(())
    }

    /// Works to the end of the next distance, or for some seconds.
    pub fn advance(&mut self, control: &Control) -> Result<(), Stop> {
        if !self.is_over() {
            control.check()?;
            match self.method.advance(control).inspect_err(|_| control.report("", 1, 1))? {
                Some(0) => self.has_run_dry = true,
                count => self.counts.extend(count),
            }
        }
        Ok(())
    }

    /// What [`Census::resume`] needs. `None` for a search by hashing, which would start again.
    pub fn snapshot(&mut self) -> Option<(Tally, &[u8])> {
        let (next_row, table) = self.method.ranked()?.snapshot();
        let counts = self.counts.clone();
        Some((Tally { counts, next_row, table_bytes: table.len(), table_checksum: checksum(table) }, table))
    }

    /// Goes on from the snapshot of an equal census, if this one is by ranking too.
    pub fn resume(mut self, tally: Tally, mut table: impl Read) -> io::Result<Self> {
        let Some(ranked) = self.method.ranked() else { return Ok(self) };
        let damaged = || io::Error::new(io::ErrorKind::InvalidData, "its table does not match its checksum");
        let depth = tally.counts.len().checked_sub(1).ok_or_else(damaged)?;
        ranked.restore(depth, tally.next_row, |bytes| {
            table.read_exact(bytes)?;
            if bytes.len() == tally.table_bytes && checksum(bytes) == tally.table_checksum {
                Ok(())
            } else {
                Err(damaged())
            }
        })?;
        self.counts = tally.counts;
        Ok(self)
    }

    /// For up to ten of the farthest positions, a shortest alg that makes it from the goal. None unless complete.
    pub fn into_farthest(self, control: &Control) -> Vec<String> {
        let sample = if self.is_complete() { self.method.sample() } else { Vec::new() };
        drop(self.method);
        let (moves, searcher) =
            (self.problem.moves(), Searcher::new(self.problem.clone(), self.metric, self.resources));
        let alg = |state: &State| match searcher.shortest(state, Limits::default(), control) {
            Outcome::Optimal(solution) => Some(moves.write(&moves.inverse(solution.steps()))),
            _ => None,
        };
        sample.iter().map_while(alg).collect()
    }
}
