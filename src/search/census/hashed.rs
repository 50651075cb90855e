//! Distances by hashing, for the first levels of puzzles that are too large to rank.

use rustc_hash::FxHashSet;

use super::graph::{Graph, least_of};
use super::{Method, SAMPLE};
use crate::control::{Control, Stop};
use crate::perm::{Cycles, Transform};
use crate::puzzle::State;
use crate::search::board::Board;
use crate::search::frontier::Frontier;
use crate::search::keys::Keys;
use crate::search::symmetry::Symmetries;
use crate::structure::Problem;

/// A trial run goes on until a level is this large, and the rest is foretold from its growth.
const TRIAL: f64 = 5000.0;

trait Hashing: Method {
    /// The positions that it holds for the last level.
    fn kept(&self) -> usize;
    fn bytes_each(&self) -> f64;
    /// The most positions that one of those stands for.
    fn reduction(&self) -> usize;
}

/// Keeps one of each set of symmetric positions. It needs a single seed.
struct Symmetric {
    board: Board,
    symmetries: Symmetries,
    keys: Keys,
    frontier: Frontier,
    seed: State,
    steps: Vec<Cycles>,
    memory: f64,
}

/// Keeps whole positions, and serves any graph.
struct Plain {
    steps: Vec<Cycles>,
    rotations: Vec<Transform>,
    before: FxHashSet<State>,
    last: FxHashSet<State>,
    points: usize,
    depth: usize,
    memory: f64,
}

/// A method that should fit `memory`, or else the bytes that it would need.
pub fn choose(
    problem: &Problem,
    graph: &Graph,
    max_depth: Option<usize>,
    memory: f64,
    control: &Control,
) -> Result<Result<Box<dyn Method>, f64>, Stop> {
    let start = |memory: f64| -> Box<dyn Hashing> {
        let (seed, steps) = (graph.seeds[0].clone(), graph.steps.clone());
        let board = Board::new(problem.definition(), &steps, &seed);
        if board.is_exact && graph.seeds.len() == 1 && graph.rotations.is_empty() {
            let symmetries = Symmetries::of(&board);
            let keys = Keys::new(&board, &symmetries);
            let frontier = Frontier::new(&board, &keys);
            return Box::new(Symmetric { board, symmetries, keys, frontier, seed, steps, memory });
        }
        let (rotations, points) = (graph.rotations.clone(), seed.labels().len());
        let last = graph.seeds.iter().map(|seed| least_of(seed, &rotations)).collect();
        Box::new(Plain { steps, rotations, before: FxHashSet::default(), last, points, depth: 0, memory })
    };
    let mut trial = start(f64::INFINITY);
    let (most, each) = (graph.size / trial.reduction() as f64, trial.bytes_each());
    let needed = match max_depth {
        None => most * each,
        Some(max_depth) => {
            let (mut depth, mut level, mut growth) = (0, trial.kept() as f64, graph.steps.len() as f64);
            let mut total = level;
            while depth < max_depth && level > 0.0 && total < most {
                if level < TRIAL && level * growth * each < memory.min(1e8) && trial.kept() as f64 == level {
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
    Ok(if needed <= memory { Ok(start(memory)) } else { Err(needed) })
}

impl Method for Symmetric {
    fn advance(&mut self, control: &Control) -> Result<Option<u64>, Stop> {
        self.frontier.extend(&self.board, &self.symmetries, &self.keys, self.memory, control)?;
        let images = |index: usize| {
            let position = self.frontier.position(index);
            (self.symmetries.order() / self.symmetries.between(position, position).count()) as u64
        };
        Ok(Some((0..self.kept()).map(images).sum()))
    }

    fn sample(&self) -> Vec<State> {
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
}

impl Hashing for Symmetric {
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

impl Method for Plain {
    fn advance(&mut self, control: &Control) -> Result<Option<u64>, Stop> {
        let (mut next, task) = (FxHashSet::default(), format!("depth {}", self.depth + 1));
        for (state, done) in self.last.iter().zip(1..) {
            control.check()?;
            control.report(&task, done, self.last.len() as u64);
            if (self.before.len() + self.last.len() + next.len()) as f64 * self.bytes_each() > self.memory {
                return Err(Stop::OutOfBudget);
            }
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
        Ok(Some(self.last.len() as u64))
    }

    fn sample(&self) -> Vec<State> {
        if self.last.is_empty() { &self.before } else { &self.last }.iter().take(SAMPLE).cloned().collect()
    }
}

impl Hashing for Plain {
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
