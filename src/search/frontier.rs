//! Breadth-first search from the target that keeps one position of each set of symmetric ones, exactly.

use rustc_hash::FxHashMap;

use super::board::{Board, Label};
use super::keys::Keys;
use super::sequences::Edge;
use super::symmetry::Symmetries;
use crate::control::{Control, Stop};

/// The positions at one distance.
#[derive(Debug, Default)]
pub struct Shell {
    labels: Vec<Label>,
    /// For each, its place in the shell before and the step from there.
    pub arrivals: Vec<(u32, u32)>,
    /// Positions that share a hash take the numbers after it.
    index_of: FxHashMap<u64, u32>,
}

#[derive(Debug)]
pub struct Frontier {
    /// The last two keep their positions; the others only how they were reached.
    pub shells: Vec<Shell>,
    /// The hash of every position so far.
    pub hashes: Vec<u64>,
    cells: usize,
}

impl Shell {
    pub fn len(&self) -> usize {
        self.arrivals.len()
    }

    fn position(&self, index: usize, cells: usize) -> &[Label] {
        &self.labels[index * cells..][..cells]
    }

    /// The number under which a position would be entered, unless a symmetric one is here.
    fn vacancy(&self, position: &[Label], hash: u64, symmetries: &Symmetries) -> Option<u64> {
        let mut number = hash;
        while let Some(&index) = self.index_of.get(&number) {
            if symmetries.between(position, self.position(index as usize, position.len())).next().is_some() {
                return None;
            }
            number = number.wrapping_add(1);
        }
        Some(number)
    }

    fn push(&mut self, position: &[Label], number: u64, arrival: (u32, u32)) {
        self.index_of.insert(number, self.len() as u32);
        self.labels.extend_from_slice(position);
        self.arrivals.push(arrival);
    }
}

impl Frontier {
    pub fn new(board: &Board, keys: &Keys) -> Self {
        let (mut shell, hash) = (Shell::default(), keys.hash(&board.target));
        shell.push(&board.target, hash, (0, 0));
        Self { shells: vec![shell], hashes: vec![hash], cells: board.cells() }
    }

    pub fn depth(&self) -> usize {
        self.shells.len() - 1
    }

    pub fn last(&self) -> &Shell {
        &self.shells[self.depth()]
    }

    /// A position of the last shell.
    pub fn position(&self, index: usize) -> &[Label] {
        self.last().position(index, self.cells)
    }

    /// The most memory that one position takes, with room for its tables to grow.
    pub fn bytes_each(&self) -> usize {
        2 * self.cells + 84
    }

    /// The memory in use once a shell of `more` positions is added, at most.
    pub fn bytes_with(&self, more: f64) -> f64 {
        let kept: usize = self.shells.iter().rev().take(2).map(Shell::len).sum();
        (kept as f64 + more) * self.bytes_each() as f64 + 16.0 * (self.hashes.len() - kept) as f64
    }

    /// The size to expect of the next shell. Growth slows with depth, so it errs on the high side.
    pub fn expected(&self, steps: usize) -> f64 {
        let size = self.last().len() as f64;
        match &self.shells[..] {
            [.., before, _] if before.len() > 1000 => 1.02 * size * size / before.len() as f64,
            _ => size * steps as f64,
        }
    }

    /// Adds the next shell. If stopped, it leaves all as it was.
    pub fn extend(
        &mut self,
        board: &Board,
        symmetries: &Symmetries,
        keys: &Keys,
        memory: f64,
        control: &Control,
    ) -> Result<(), Stop> {
        let edges: Vec<Edge> = (0..board.arrows.len() as u32).map(|step| Edge { step, node: 0 }).collect();
        let task = format!("depth {}", self.depth() + 1);
        let (mut next, mut found) = (Shell::default(), Vec::new());
        let (mut child, mut hashes) = (board.target.clone(), Vec::new());
        for index in 0..self.last().len() {
            if index % 256 == 0 {
                control.check()?;
                control.report(&task, index as u64, self.last().len() as u64);
            }
            if self.bytes_with(next.len() as f64) > memory || next.len() > u32::MAX as usize / 2 {
                return Err(Stop::OutOfBudget);
            }
            let parent = self.position(index);
            hashes.clear();
            keys.hash_children(parent, &edges, &mut hashes);
            for (step, &hash) in hashes.iter().enumerate() {
                board.turn(parent, step, &mut child);
                let is_new = self
                    .shells
                    .iter()
                    .rev()
                    .take(2)
                    .all(|shell| shell.vacancy(&child, hash, symmetries).is_some());
                if let Some(number) = is_new.then(|| next.vacancy(&child, hash, symmetries)).flatten() {
                    next.push(&child, number, (index as u32, step as u32));
                    found.push(hash);
                }
            }
        }
        control.report(&task, 1, 1);
        if let [.., before, _] = &mut self.shells[..] {
            (before.labels, before.index_of) = Default::default();
        }
        self.hashes.extend(found);
        self.shells.push(next);
        Ok(())
    }
}
