//! Walking the canonical sequences from one position, depth first.

use std::ops::ControlFlow;

use super::compact::{CompactPuzzle, Label};
use super::sequences::{Edge, Sequences};

/// A path, with the position before it and after each of its steps.
pub(crate) struct Walk<'a> {
    puzzle: &'a CompactPuzzle,
    sequences: &'a Sequences,
    positions: Vec<Label>,
    first_node: u32,
    pub path: Vec<Edge>,
}

impl<'a> Walk<'a> {
    /// Has room for paths of `longest` steps.
    pub(crate) fn new(puzzle: &'a CompactPuzzle, sequences: &'a Sequences, longest: usize) -> Self {
        let positions = vec![0; (longest + 1) * puzzle.cells()];
        Self { puzzle, sequences, positions, first_node: Sequences::START, path: Vec::new() }
    }

    pub(crate) fn restart(&mut self, position: &[Label], node: u32) {
        self.positions[..position.len()].copy_from_slice(position);
        self.first_node = node;
        self.path.clear();
    }

    /// Changes the path to `path`, keeping the start that they share.
    pub(crate) fn go_to(&mut self, path: &[Edge]) {
        let shared = self.path.iter().zip(path).take_while(|(own, other)| own.step == other.step).count();
        self.path.truncate(shared);
        path[shared..].iter().for_each(|&edge| self.push(edge));
    }

    #[inline]
    pub(crate) fn position(&self) -> &[Label] {
        &self.positions[self.path.len() * self.puzzle.cells()..][..self.puzzle.cells()]
    }

    /// The steps that may come next.
    #[inline]
    pub(crate) fn edges(&self) -> &'a [Edge] {
        self.sequences.edges(self.path.last().map_or(self.first_node, |last| last.node))
    }

    #[inline]
    pub(crate) fn push(&mut self, edge: Edge) {
        let cells = self.puzzle.cells();
        let (before, after) = self.positions[self.path.len() * cells..][..2 * cells].split_at_mut(cells);
        self.puzzle.turn(before, edge.step as usize, after);
        self.path.push(edge);
    }

    /// Calls `visit` here and after every sequence of up to `more` steps.
    pub(crate) fn explore<B>(
        &mut self,
        more: usize,
        visit: &mut impl FnMut(&Self) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        visit(self)?;
        if more > 0 {
            for &edge in self.edges() {
                self.push(edge);
                if more == 1 {
                    visit(self)?
                } else {
                    self.explore(more - 1, visit)?
                }
                self.path.pop();
            }
        }
        ControlFlow::Continue(())
    }
}
