//! Distances by hashing, for the first levels of puzzles that are too large to rank.

use rustc_hash::FxHashSet;

use super::graph::{PositionGraph, least_of};
use super::{Counter, Fit, SAMPLE};
use crate::model::Pattern;
use crate::perm::{Cycles, Permutation};
use crate::runtime::{Activity, Control, Grant, Stop};
use crate::solve::Problem;
use crate::solve::exact::compact::CompactPuzzle;
use crate::solve::exact::frontier::Frontier;
use crate::solve::exact::hash::SymmetricHash;
use crate::solve::exact::symmetry::Symmetries;

/// A trial run goes on until a level is this large, and the rest is foretold from its growth.
const TRIAL: f64 = 5000.0;

pub(crate) trait Hashing: Send {
    /// Finds all positions at the next distance, and returns their number.
    fn advance(&mut self, control: &Control) -> Result<u64, Stop>;
    /// Some positions at the last distance that had any.
    fn sample(&self) -> Vec<Pattern>;
    /// The positions that it holds for the last level.
    fn kept(&self) -> usize;
    fn bytes_each(&self) -> f64;
    /// The most positions that one of those stands for.
    fn reduction(&self) -> usize;
}

/// Keeps one of each set of symmetric positions. It needs a single seed.
struct Symmetric {
    puzzle: CompactPuzzle,
    symmetries: Symmetries,
    keys: SymmetricHash,
    frontier: Frontier,
    seed: Pattern,
    steps: Vec<Cycles>,
}

/// Keeps whole positions, and serves any graph.
struct Plain {
    steps: Vec<Cycles>,
    rotations: Vec<Permutation>,
    before: FxHashSet<Pattern>,
    last: FxHashSet<Pattern>,
    points: usize,
    depth: usize,
    grant: Grant,
}

/// Foretells from a trial run whether hashing fits the memory.
pub(crate) fn fit(
    problem: &Problem,
    graph: &PositionGraph,
    max_depth: Option<usize>,
    control: &Control,
) -> Result<Fit<Counter>, Stop> {
    let start = || -> Result<Box<dyn Hashing>, Stop> {
        let (seed, steps) = (graph.seeds[0].clone(), graph.steps.clone());
        let puzzle = CompactPuzzle::new(problem.definition(), &steps, &seed);
        if puzzle.is_exact && graph.seeds.len() == 1 && graph.rotations.is_empty() {
            let symmetries = Symmetries::of(&puzzle, control);
            let keys = SymmetricHash::new(&puzzle, &symmetries, control)?;
            let frontier = Frontier::new(&puzzle, &keys, control)?;
            return Ok(Box::new(Symmetric { puzzle, symmetries, keys, frontier, seed, steps }));
        }
        let (rotations, points) = (graph.rotations.clone(), seed.labels().len());
        let last = graph.seeds.iter().map(|seed| least_of(seed, &rotations)).collect();
        Ok(Box::new(Plain {
            steps,
            rotations,
            before: FxHashSet::default(),
            last,
            points,
            depth: 0,
            grant: control.grant(0)?,
        }))
    };
    let mut trial = start()?;
    let memory = control.memory().available() as f64;
    let (most, each) = (graph.size / trial.reduction() as f64, trial.bytes_each());
    let needed = match max_depth {
        None => most * each,
        Some(max_depth) => {
            let (mut depth, mut level, mut growth) = (0, trial.kept() as f64, graph.steps.len() as f64);
            let mut total = level;
            while depth < max_depth && level > 0.0 && total < most {
                if level < TRIAL
                    && level * growth * each < (memory / 2.0).min(1e8)
                    && trial.kept() as f64 == level
                {
                    trial.advance(control)?;
                    growth = trial.kept() as f64 / level;
                    level = trial.kept() as f64;
                } else {
                    level *= growth.max(1.01);
                }
                (depth, total) = (depth + 1, total + level);
            }
            total.min(most) * each
        }
    };
    drop(trial);
    Ok(if needed <= memory { Fit::Fits(Counter::Hashed(start()?)) } else { Fit::Needs(needed) })
}

impl Hashing for Symmetric {
    fn advance(&mut self, control: &Control) -> Result<u64, Stop> {
        self.frontier.extend(&self.puzzle, &self.symmetries, &self.keys, control)?;
        let images = |index: usize| {
            let position = self.frontier.position(index);
            (self.symmetries.order() / self.symmetries.between(position, position).count()) as u64
        };
        Ok((0..self.kept()).map(images).sum())
    }

    fn sample(&self) -> Vec<Pattern> {
        let shells = &self.frontier.shells[..self.frontier.shells.partition_point(|shell| shell.len() > 0)];
        let position = |mut index: usize| {
            let mut path = Vec::new();
            for shell in shells[1..].iter().rev() {
                let (parent, step) = shell.arrivals[index];
                path.push(step as usize);
                index = parent as usize;
            }
            let mut state = self.seed.clone();
            path.into_iter().rev().for_each(|step| state.apply(&self.steps[step], 1));
            state
        };
        (0..shells[shells.len() - 1].len().min(SAMPLE)).map(position).collect()
    }

    fn kept(&self) -> usize {
        self.frontier.last().len()
    }

    fn bytes_each(&self) -> f64 {
        self.frontier.bytes_each() as f64
    }

    fn reduction(&self) -> usize {
        self.symmetries.order()
    }
}

impl Hashing for Plain {
    fn advance(&mut self, control: &Control) -> Result<u64, Stop> {
        let stage = control.stage(Activity::Searching, format!("depth {}", self.depth + 1), self.last.len());
        let (mut next, each) = (FxHashSet::default(), self.bytes_each() as usize);
        for state in &self.last {
            stage.add(1)?;
            self.grant
                .resize((self.before.len() + self.last.len() + next.len() + self.steps.len()) * each)?;
            for step in &self.steps {
                let mut child = state.clone();
                child.apply(step, 1);
                let child = least_of(&child, &self.rotations);
                if !self.before.contains(&child) && !self.last.contains(&child) {
                    next.insert(child);
                }
            }
        }
        self.before = std::mem::replace(&mut self.last, next);
        self.depth += 1;
        Ok(self.last.len() as u64)
    }

    fn sample(&self) -> Vec<Pattern> {
        if self.last.is_empty() { &self.before } else { &self.last }.iter().take(SAMPLE).cloned().collect()
    }

    fn kept(&self) -> usize {
        self.last.len()
    }

    fn bytes_each(&self) -> f64 {
        (4 * self.points + 100) as f64
    }

    fn reduction(&self) -> usize {
        1
    }
}
