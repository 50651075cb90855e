//! One position's search, length by length, in slices after which it can be saved.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::engine::Start;
use super::pass::DepthPass;
use super::sequences::{Edge, Sequences};
use super::{ExactSearch, Shard};
use crate::model::{Pattern, Step};
use crate::runtime::{Control, Stop};
use crate::solve::{Outcome, Solution};

/// No longer sequence is tried, as each step takes some of the stack.
pub(crate) const LONGEST: usize = 2000;
/// A step that moves more cells than this takes longer than one node.
const CELLS_PER_NODE: f64 = 24.0;

/// Which solutions a search is after. They come shortest first.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    /// It stops at this many. The default is 1.
    pub count: Option<usize>,
    /// It stops at this many moves more than the shortest solution has.
    pub extra: Option<usize>,
    /// It seeks no solution longer than this.
    pub give_up_past: Option<usize>,
    /// The share of the sequences that it tries.
    pub shard: Shard,
}

impl Default for Query {
    fn default() -> Self {
        Self { count: Some(1), extra: None, give_up_past: None, shard: Shard::WHOLE }
    }
}

impl Query {
    /// Every solution with at most `extra` moves more than the shortest.
    pub fn all(extra: usize) -> Self {
        Self { count: None, extra: Some(extra), ..Self::default() }
    }
}

/// How far a search has come, as checkpoints store it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cursor {
    /// Every shorter sequence has been tried.
    pub depth: usize,
    task: usize,
    pub found: Vec<FoundPath>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FoundPath {
    /// It orders the solutions of one length across shards.
    pub task: usize,
    lead: usize,
    path: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Deepening {
    pub search: Arc<ExactSearch>,
    pub sequences: Arc<Sequences>,
    pub start: Pattern,
    starts: Vec<Start>,
    pub query: Query,
    /// No length is begun that would take more nodes than this from cold, which depends on no clock or earlier search.
    pub most_nodes: f64,
    /// Its tables take at most one part in this many of the memory.
    pub memory_share: usize,
    pub cursor: Cursor,
    /// Those of a shard are never marked optimal.
    pub solutions: Vec<Solution>,
}

impl Deepening {
    pub(super) fn new(
        search: Arc<ExactSearch>,
        sequences: Arc<Sequences>,
        start: Pattern,
        starts: Vec<Start>,
        query: Query,
    ) -> Self {
        let (cursor, solutions) = Default::default();
        Self {
            search,
            sequences,
            start,
            starts,
            query,
            most_nodes: f64::INFINITY,
            memory_share: 1,
            cursor,
            solutions,
        }
    }

    /// Goes on from the cursor of an equal search. It is left as it was if those solutions do not replay.
    pub(crate) fn resume(&mut self, cursor: Cursor) -> Result<(), Stop> {
        let shortest = cursor.found.first().map_or(0, |first| first.path.len());
        let replay = |found: &FoundPath| {
            let steps = self.steps(&found.path).ok_or(Stop::FailedReplay)?;
            self.solution(found.lead, steps, found.path.len() == shortest)
        };
        self.solutions = cursor.found.iter().map(replay).collect::<Result<_, _>>()?;
        self.cursor = cursor;
        Ok(())
    }

    pub(crate) fn outcome(&self, stop: Option<Stop>) -> Outcome {
        let solution = self.solutions.first().cloned();
        let lower_bound = solution.as_ref().map_or(self.cursor.depth, Solution::length);
        Outcome { solution, lower_bound, stop }
    }

    /// Says whether it has all that the query asks for, whatever longer sequences hold.
    pub(crate) fn is_satisfied(&self) -> bool {
        self.is_full() || self.last_length().is_some_and(|last| self.cursor.depth > last)
    }

    fn is_full(&self) -> bool {
        self.query.count.is_some_and(|count| self.solutions.len() >= count)
    }

    /// Says whether it has tried every sequence that there is.
    pub(crate) fn is_exhausted(&self) -> bool {
        // If no step can leave the goal, every step is idle.
        let is_stuck = self.starts.iter().all(|start| start.target.puzzle.cells() == 0)
            && !self.search.problem.goal().has_hidden_laws();
        let longest = if is_stuck { Some(0) } else { self.sequences.longest };
        longest.is_some_and(|longest| self.cursor.depth > longest)
    }

    /// A length past which the query wants no solution from any shard, once the solutions so far tell one.
    pub(crate) fn last_length(&self) -> Option<usize> {
        let by_extra = self.query.extra.zip(self.solutions.first());
        let by_count = self.solutions.last().filter(|_| self.is_full()).map(Solution::length);
        by_extra.map(|(extra, first)| first.length().saturating_add(extra)).into_iter().chain(by_count).min()
    }

    pub(crate) fn is_over(&self) -> bool {
        self.is_satisfied()
            || self.is_exhausted()
            || self.cursor.depth > self.query.give_up_past.unwrap_or(LONGEST).min(LONGEST)
            || (self.most_nodes.is_finite() && self.cold_cost() > self.most_nodes)
    }

    /// The nodes that the present length takes from cold, with the best table and no symmetry.
    fn cold_cost(&self) -> f64 {
        let (sequences, length) = (&self.sequences, self.cursor.depth);
        let traffic = self.starts.first().map_or(0, |start| start.target.puzzle.traffic());
        let weight = (traffic as f64 / sequences.steps.len().max(1) as f64 / CELLS_PER_NODE).max(1.0);
        let cost = |depth: usize| {
            sequences.count(depth) + self.starts.len() as f64 * sequences.count(length - depth)
        };
        weight * (0..=length).map(cost).fold(f64::INFINITY, f64::min)
    }

    pub(crate) fn finish(&mut self, control: &Control) -> Result<(), Stop> {
        while !self.is_over() {
            self.advance(control)?;
        }
        Ok(())
    }

    /// Searches to the end of the present length, or for a few seconds. What it found stays if it is stopped.
    pub(crate) fn advance(&mut self, control: &Control) -> Result<(), Stop> {
        control.check()?;
        let length = self.cursor.depth;
        let is_shortest = self.solutions.first().is_none_or(|first| first.length() == length);
        let accept = |start: &Start, path: &[Edge]| {
            let path: Vec<u32> = path.iter().map(|edge| edge.step).collect();
            let steps = self.steps(&path).filter(|steps| self.is_worth_showing(start, steps))?;
            Some((start.lead, path, self.solution(start.lead, steps, is_shortest)))
        };
        let pass = DepthPass {
            sequences: &self.sequences,
            starts: &self.starts,
            length,
            shard: self.query.shard,
            wanted: self.query.count.map_or(usize::MAX, |count| count - self.solutions.len()),
            most_nodes: self.most_nodes,
            memory_share: self.memory_share,
            accept: &accept,
            control,
        };
        let passed = pass.run(self.cursor.task)?;
        for (task, (lead, path, solution)) in passed.found {
            self.solutions.push(solution?);
            self.cursor.found.push(FoundPath { task, lead, path });
        }
        if self.is_full() {
            return Ok(());
        }
        match passed.next_task {
            Some(task) => self.cursor.task = task,
            None => (self.cursor.depth, self.cursor.task) = (length + 1, 0),
        }
        control.check()
    }

    /// A path as steps of the search's moves, with repeats merged. `None` if it has a step that does not exist.
    fn steps(&self, path: &[u32]) -> Option<Vec<Step>> {
        let steps = path.iter().map(|&step| self.sequences.steps.get(step as usize).copied());
        Some(self.sequences.merger.merged(steps.collect::<Option<Vec<Step>>>()?))
    }

    fn solution(&self, lead: usize, steps: Vec<Step>, is_shortest: bool) -> Result<Solution, Stop> {
        let ExactSearch { problem, metric, origin, .. } = &*self.search;
        let solution = match origin {
            Some((asked, halved)) => asked.replayed(&self.start, lead, halved.lift(&steps), *metric),
            None => problem.replayed(&self.start, lead, steps, *metric),
        };
        Ok(Solution { is_optimal: is_shortest && self.query.shard == Shard::WHOLE, ..solution? })
    }

    /// False for a shorter solution in disguise, which ends with an idle move or starts with a free one.
    fn is_worth_showing(&self, start: &Start, steps: &[Step]) -> bool {
        let (problem, merger) = (&self.search.problem, &self.sequences.merger);
        let (moves, goal) = (problem.moves(), problem.goal());
        let meets_goal = |steps: &[Step]| problem.ending(&self.start, start.lead, steps).is_some();
        // Where the tables do not see all that the goal does, some paths that they let through are no solutions.
        let is_certain = start.target.puzzle.is_exact && !goal.has_hidden_laws();
        let passes = |place: usize, others: &[Step]| {
            others.iter().all(|other| merger.commute(steps[place].index, other.index))
        };
        let is_idle = |place: usize| {
            passes(place, &steps[place + 1..]) && meets_goal(&[&steps[..place], &steps[place + 1..]].concat())
        };
        let is_free = |place: usize| {
            goal.free_turns().len() > 1 && passes(place, &steps[..place]) && {
                let effect = moves.effect(steps[place]).to_permutation(self.start.labels().len());
                goal.free_turns().iter().any(|turn| turn.effect == effect)
            }
        };
        self.sequences.is_canonical(steps)
            && (is_certain || meets_goal(steps))
            && !(0..steps.len()).any(|place| is_idle(place) || is_free(place))
    }
}
