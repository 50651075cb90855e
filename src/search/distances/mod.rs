//! God's algorithm: the number of positions at each distance from the goal.

mod graph;
mod hashed;
mod ranked;
mod ranking;

use std::path::Path;
use std::sync::Arc;

use super::{Checkpoint, Job};
use crate::error::{Cause, Error};
use crate::model::Pattern;
use crate::runtime::{Budget, Control, Stop};
use crate::solve::{Aim, Chooser, Problem, SolveOptions};
use crate::text::Bytes;
use graph::PositionGraph;
use hashed::Hashing;
use ranked::Ranked;

/// The most positions of the greatest distance that are written out.
const SAMPLE: usize = 10;
/// A hashed position costs about as much time as this many ranked ones.
const HASHING_COST: f64 = 10.0;

/// A way to count, or else the bytes that it would need.
enum Fit<T> {
    Fits(T),
    Needs(f64),
}

enum Counter {
    Ranked(Box<Ranked>),
    Hashed(Box<dyn Hashing>),
}

/// Counts the positions at each distance from a problem's goal, one distance after another.
///
/// Where the goal may be held any way, positions that differ only by a rotation count once.
pub struct Distances {
    chooser: Chooser,
    subject: String,
    budget: Budget,
    size: Option<u64>,
    counter: Counter,
    counts: Vec<u64>,
    has_run_dry: bool,
}

impl Distances {
    /// Chooses a method that fits the memory, or else says how much would be needed.
    ///
    /// It counts no farther than `options.give_up_past`, which serves for puzzles of any size.
    pub fn new(problem: &Problem, options: SolveOptions, control: &Control) -> Result<Self, Error> {
        problem.check_goal()?;
        if problem.goal().has_hidden_laws() {
            return Err(Cause::HiddenLaws.into());
        }
        let (subject, budget) = (
            format!("distances {:x}", problem.fingerprint(options.metric)),
            Budget::new(options.resources.memory),
        );
        let (problem, control) =
            (problem.with_goal(problem.goal().in_one_colouring()), &control.or_budget(&budget));
        let (graph, max_depth) =
            (PositionGraph::new(&problem, options.metric, control)?, options.give_up_past);
        let is_shallow =
            max_depth.is_some_and(|depth| HASHING_COST * graph.sequences.count(depth) < graph.size);
        let mut least = f64::INFINITY;
        for ranks in [!is_shallow, is_shallow] {
            let fit = if ranks {
                Ranked::fit(&problem, &graph, control)?
            } else {
                hashed::fit(&problem, &graph, max_depth, control)?
            };
            match fit {
                Fit::Needs(bytes) => least = least.min(bytes),
                Fit::Fits(counter) => {
                    let (size, counts) = (graph.exact_size, vec![graph.seeds.len() as u64]);
                    let chooser = Chooser::new(Arc::new(problem), options);
                    return Ok(Self { chooser, subject, budget, size, counter, counts, has_run_dry: false });
                }
            }
        }
        let memory = control.memory();
        let needed = Bytes(least + (memory.limit() - memory.available()) as f64).to_string();
        Err(Cause::TooManyPositions { needed, allowed: Bytes(memory.limit() as f64).to_string() }.into())
    }

    /// Opens its checkpoint, which need not exist. `None` for a count by hashing, whose time nearly all goes to the last depth.
    pub fn checkpoint(&self, path: &Path) -> Result<Option<Checkpoint>, Error> {
        let checkpoint = Checkpoint::open(path, self.subject.clone(), "")?;
        Ok(matches!(self.counter, Counter::Ranked(_)).then_some(checkpoint))
    }

    /// The number of positions at each distance so far, from 0.
    pub fn counts(&self) -> &[u64] {
        let most = self.chooser.options.give_up_past.map_or(usize::MAX, |depth| depth.saturating_add(1));
        &self.counts[..self.counts.len().min(most)]
    }

    /// Says whether those are all the positions.
    pub fn is_complete(&self) -> bool {
        (self.has_run_dry && self.counts().len() == self.counts.len())
            || self.size == Some(self.counts().iter().sum())
    }

    /// For up to ten of the farthest positions, a shortest alg that makes it from the goal. None unless it is complete.
    pub fn into_farthest(self, control: &Control) -> Vec<String> {
        let sample: Vec<Pattern> = match &self.counter {
            _ if !self.is_complete() => Vec::new(),
            Counter::Ranked(ranked) => ranked.sample(),
            Counter::Hashed(hashed) => hashed.sample(),
        };
        drop(self.counter);
        let (moves, control) = (self.chooser.problem.moves(), control.or_budget(&self.budget));
        let alg = |pattern: &Pattern| {
            let solution = self.chooser.solve(pattern, Aim::Optimal, &control).ok()?.solution?;
            Some(moves.write(&moves.inverse(&solution.steps().steps)))
        };
        sample.iter().map_while(alg).collect()
    }
}

impl Job for Distances {
    fn advance(&mut self, control: &Control) -> Result<(), Stop> {
        control.check()?;
        let (control, is_over) = (&control.or_budget(&self.budget), self.is_over());
        let count = match &mut self.counter {
            _ if is_over => None,
            Counter::Ranked(ranked) => ranked.advance(control)?,
            Counter::Hashed(hashed) => Some(hashed.advance(control)?),
        };
        self.has_run_dry |= count == Some(0);
        self.counts.extend(count.filter(|&count| count > 0));
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.is_complete() || self.chooser.options.give_up_past.is_some_and(|depth| self.counts.len() > depth)
    }

    fn depth(&self) -> usize {
        self.counts.len()
    }

    fn resume(&mut self, checkpoint: &mut Checkpoint) -> Result<bool, Error> {
        checkpoint.check_subject(&self.subject)?;
        let Counter::Ranked(ranked) = &mut self.counter else { return Ok(false) };
        let Some(counts) = ranked.resume(checkpoint)? else {
            // A file that cannot be written is better known now than after hours.
            return self.save(checkpoint).map(|()| false);
        };
        self.counts = counts;
        Ok(true)
    }

    fn save(&mut self, checkpoint: &mut Checkpoint) -> Result<(), Error> {
        checkpoint.check_subject(&self.subject)?;
        match &self.counter {
            Counter::Ranked(ranked) => ranked.save(&self.counts, checkpoint),
            Counter::Hashed(_) => Ok(()),
        }
    }
}
