//! Breadth-first search from the target that keeps one position of each set of symmetric ones, exactly.

use rustc_hash::FxHashMap;

use super::compact::{CompactPuzzle, Label};
use super::hash::SymmetricHash;
use super::sequences::Edge;
use super::symmetry::Symmetries;
use crate::runtime::{Activity, Control, Grant, Stop};

/// The positions at one distance.
#[derive(Debug, Default)]
pub(crate) struct Shell {
    labels: Vec<Label>,
    /// For each, its place in the shell before and the step from there.
    pub arrivals: Vec<(u32, u32)>,
    /// Positions that share a hash take the numbers after it.
    index_of: FxHashMap<u64, u32>,
}

#[derive(Debug)]
pub(crate) struct Frontier {
    /// The last two keep their positions; the others only how they were reached.
    pub shells: Vec<Shell>,
    /// The hash of every position so far.
    pub hashes: Vec<u64>,
    cells: usize,
    grant: Grant,
}

impl Shell {
    pub(crate) fn len(&self) -> usize {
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
    pub(crate) fn new(puzzle: &CompactPuzzle, keys: &SymmetricHash, control: &Control) -> Result<Self, Stop> {
        let (mut shell, hash) = (Shell::default(), keys.hash(&puzzle.target));
        shell.push(&puzzle.target, hash, (0, 0));
        Ok(Self { shells: vec![shell], hashes: vec![hash], cells: puzzle.cells(), grant: control.grant(0)? })
    }

    pub(crate) fn depth(&self) -> usize {
        self.shells.len() - 1
    }

    pub(crate) fn last(&self) -> &Shell {
        &self.shells[self.depth()]
    }

    /// A position of the last shell.
    pub(crate) fn position(&self, index: usize) -> &[Label] {
        self.last().position(index, self.cells)
    }

    /// The most memory that one position takes, with room for its tables to grow.
    pub(crate) fn bytes_each(&self) -> usize {
        2 * self.cells + 84
    }

    /// The memory in use once a shell of `more` positions is added, at most.
    pub(crate) fn bytes_with(&self, more: f64) -> f64 {
        let kept: usize = self.shells.iter().rev().take(2).map(Shell::len).sum();
        (kept as f64 + more) * self.bytes_each() as f64 + 16.0 * (self.hashes.len() - kept) as f64
    }

    /// The size to expect of the next shell. Growth slows with depth, so it errs on the high side.
    pub(crate) fn expected(&self, steps: usize) -> f64 {
        let size = self.last().len() as f64;
        match &self.shells[..] {
            [.., before, _] if before.len() > 1000 => 1.02 * size * size / before.len() as f64,
            _ => size * steps as f64,
        }
    }

    /// Adds the next shell. If stopped, it leaves all as it was.
    pub(crate) fn extend(
        &mut self,
        puzzle: &CompactPuzzle,
        symmetries: &Symmetries,
        keys: &SymmetricHash,
        control: &Control,
    ) -> Result<(), Stop> {
        let edges: Vec<Edge> = (0..puzzle.arrows.len() as u32).map(|step| Edge { step, node: 0 }).collect();
        let stage =
            control.stage(Activity::Preparing, format!("depth {}", self.depth() + 1), self.last().len());
        let (mut next, mut found) = (Shell::default(), Vec::new());
        let (mut child, mut hashes) = (puzzle.target.clone(), Vec::new());
        for index in 0..self.last().len() {
            if index % 16 == 0 {
                stage.reach(index)?;
            }
            if next.len() > u32::MAX as usize / 2 {
                return Err(Stop::TooHard);
            }
            self.grant.resize(self.bytes_with((next.len() + edges.len()) as f64) as usize)?;
            let parent = self.position(index);
            hashes.clear();
            keys.hash_children(parent, &edges, &mut hashes);
            for (step, &hash) in hashes.iter().enumerate() {
                puzzle.turn(parent, step, &mut child);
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
        if let [.., before, _] = &mut self.shells[..] {
            (before.labels, before.index_of) = Default::default();
        }
        self.hashes.extend(found);
        self.shells.push(next);
        self.grant.resize(self.bytes_with(0.0) as usize)
    }
}
