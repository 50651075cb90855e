//! One position's search, length by length, in slices after which it can be saved.

use serde::{Deserialize, Serialize};

use super::searcher::Start;
use super::sequences::Edge;
use super::sweep::Sweep;
use super::{Limits, Searcher, Shard, Solution};
use crate::control::{Control, Stop};
use crate::puzzle::{State, Step};

/// No longer sequence is tried, as each step takes some of the stack.
const LONGEST: usize = 2000;

/// Which solutions a [`Hunt`] is after. They come shortest first.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    /// It stops at this many. The default is 1.
    pub count: Option<usize>,
    /// It stops at this many moves more than the shortest solution has.
    pub extra: Option<usize>,
    /// Where it gives up.
    pub limits: Limits,
    /// The share of the sequences that it tries.
    pub shard: Shard,
}

impl Default for Query {
    fn default() -> Self {
        Self { count: Some(1), extra: None, limits: Limits::default(), shard: Shard::WHOLE }
    }
}

impl Query {
    /// Every solution with at most `extra` moves more than the shortest.
    pub fn all(extra: usize) -> Self {
        Self { count: None, extra: Some(extra), ..Self::default() }
    }
}

/// How far a [`Hunt`] has come, in a form that can be stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cursor {
    depth: usize,
    task: usize,
    found: Vec<Found>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Found {
    task: usize,
    lead: usize,
    path: Vec<u32>,
}

/// A search in progress, from [`Searcher::hunt`].
#[derive(Debug)]
pub struct Hunt<'a> {
    searcher: &'a Searcher,
    state: State,
    starts: Vec<Start>,
    query: Query,
    cursor: Cursor,
    solutions: Vec<Solution>,
}

impl<'a> Hunt<'a> {
    pub(super) fn new(searcher: &'a Searcher, state: State, starts: Vec<Start>, query: Query) -> Self {
        Self { searcher, state, starts, query, cursor: Cursor::default(), solutions: Vec::new() }
    }

    /// The solutions so far, each replayed. Those of a shard are never marked optimal.
    pub fn solutions(&self) -> &[Solution] {
        &self.solutions
    }

    /// For each solution, a number that orders those of one length across shards.
    pub fn tasks(&self) -> impl Iterator<Item = usize> {
        self.cursor.found.iter().map(|found| found.task)
    }

    /// Every shorter sequence has been tried.
    pub fn depth(&self) -> usize {
        self.cursor.depth
    }

    /// Where it stands.
    pub fn cursor(&self) -> &Cursor {
        &self.cursor
    }

    /// Goes on from the cursor of an equal hunt. False, with no change, if its solutions do not replay.
    pub fn resume(&mut self, cursor: Cursor) -> bool {
        let shortest = cursor.found.first().map_or(0, |first| first.path.len());
        let replay =
            |found: &Found| self.solution(found.lead, self.steps(&found.path)?, found.path.len() == shortest);
        let Some(solutions) = cursor.found.iter().map(replay).collect() else { return false };
        (self.cursor, self.solutions) = (cursor, solutions);
        true
    }

    /// Seeks no solution longer than `length`, as when another shard has found one.
    pub fn limit_length(&mut self, length: usize) {
        self.query.limits.max_length = self.query.limits.max_length.into_iter().chain([length]).min();
    }

    /// The number of canonical sequences of one length, which measures the work that it takes.
    pub fn sequences(&self, length: usize) -> f64 {
        self.searcher.sequences().count(length)
    }

    /// Says whether it has all that the query asks for, whatever longer sequences hold.
    pub fn is_satisfied(&self) -> bool {
        self.is_full() || self.is_exhausted() || self.last_length().is_some_and(|last| self.depth() > last)
    }

    fn is_full(&self) -> bool {
        self.query.count.is_some_and(|count| self.solutions.len() >= count)
    }

    /// Says whether it has tried every sequence that there is.
    pub fn is_exhausted(&self) -> bool {
        // If no step can leave the goal, every step is idle.
        let is_stuck = self.starts.iter().all(|start| start.target.board.cells() == 0);
        let longest = if is_stuck { Some(0) } else { self.searcher.sequences().longest };
        longest.is_some_and(|longest| self.depth() > longest)
    }

    /// A length past which the query wants no solution from any shard, once the solutions so far tell one.
    pub fn last_length(&self) -> Option<usize> {
        let by_extra = self.query.extra.zip(self.solutions.first());
        let by_count = self.solutions.last().filter(|_| self.is_full()).map(Solution::length);
        by_extra.map(|(extra, first)| first.length().saturating_add(extra)).into_iter().chain(by_count).min()
    }

    /// Says whether it is satisfied or has met one of its limits.
    pub fn is_over(&self) -> bool {
        let Limits { max_length, nodes } = self.query.limits;
        self.is_satisfied()
            || self.depth() > LONGEST
            || max_length.is_some_and(|most| self.depth() > most)
            || nodes.is_some_and(|most| self.searcher.cold_cost(&self.starts, self.depth()) > most as f64)
    }

    /// Searches until it is over.
    pub fn finish(&mut self, control: &Control) -> Result<(), Stop> {
        while !self.is_over() {
            self.advance(control)?;
        }
        Ok(())
    }

    /// Searches to the end of the present length, or for a few seconds. What it found stays if it is stopped.
    pub fn advance(&mut self, control: &Control) -> Result<(), Stop> {
        if self.is_over() {
            return Ok(());
        }
        control.check()?;
        let length = self.depth();
        let is_shortest = self.solutions.first().is_none_or(|first| first.length() == length);
        let accept = |start: &Start, path: &[Edge]| {
            let path: Vec<u32> = path.iter().map(|edge| edge.step).collect();
            let steps = self.steps(&path).filter(|steps| self.is_worth_showing(start.lead, steps))?;
            Some((start.lead, path, self.solution(start.lead, steps, is_shortest)?))
        };
        let sweep = Sweep {
            sequences: self.searcher.sequences(),
            starts: &self.starts,
            length,
            shard: self.query.shard,
            wanted: self.query.count.map_or(usize::MAX, |count| count - self.solutions.len()),
            accept: &accept,
            control,
        };
        let swept = sweep.run(self.cursor.task)?;
        for (task, (lead, path, solution)) in swept.found {
            self.cursor.found.push(Found { task, lead, path });
            self.solutions.push(solution);
        }
        let is_full = self.is_full();
        match swept.next_task {
            _ if is_full => {}
            Some(task) => self.cursor.task = task,
            None => (self.cursor.depth, self.cursor.task) = (length + 1, 0),
        }
        let stop = if is_full { Ok(()) } else { control.check() };
        if is_full || swept.next_task.is_none() || stop.is_err() {
            control.report("", 1, 1);
        }
        stop
    }

    /// A path as steps of the searcher's moves, with repeats merged.
    fn steps(&self, path: &[u32]) -> Option<Vec<Step>> {
        let merged = |run: &[u32]| {
            let step = *self.searcher.sequences().steps.get(run[0] as usize)?;
            let power = usize::from(step.power) * run.len() % self.searcher.problem.moves().of(step).order();
            Some(Step { power: power as u16, ..step })
        };
        path.chunk_by(PartialEq::eq).map(merged).collect()
    }

    fn solution(&self, lead: usize, mut steps: Vec<Step>, is_shortest: bool) -> Option<Solution> {
        let mut problem = &self.searcher.problem;
        if let Some((asked, places)) = &self.searcher.origin {
            steps.iter_mut().for_each(|step| step.index = places[usize::from(step.index)]);
            problem = asked;
        }
        let is_optimal = is_shortest && self.query.shard == Shard::WHOLE;
        Solution::checked_after(problem, &self.state, lead, steps, self.searcher.metric, is_optimal)
    }

    /// False for a shorter solution in disguise: one that ends with an idle move, or starts with a free one.
    fn is_worth_showing(&self, lead: usize, steps: &[Step]) -> bool {
        let (problem, sequences) = (&self.searcher.problem, self.searcher.sequences());
        let (moves, goal) = (problem.moves(), problem.goal());
        let passes = |place: usize, others: &[Step]| {
            others.iter().all(|&other| sequences.commute(steps[place], other))
        };
        let start = goal.as_held(&self.state).then(&goal.free_turns()[lead].effect);
        let is_idle = |place: usize| {
            passes(place, &steps[place + 1..])
                && goal
                    .ending(&moves.after(&start, &[&steps[..place], &steps[place + 1..]].concat()))
                    .is_some()
        };
        let is_free = |place: usize| {
            goal.free_turns().len() > 1 && passes(place, &steps[..place]) && {
                let step = steps[place];
                let effect =
                    moves.of(step).cycles().to_transform(start.labels().len()).power(step.power.into());
                goal.free_turns().iter().any(|turn| turn.effect == effect)
            }
        };
        sequences.is_canonical(steps) && !(0..steps.len()).any(|place| is_idle(place) || is_free(place))
    }
}
