//! Walking the canonical sequences from one position, depth first.

use std::ops::ControlFlow;

use super::board::{Board, Label};
use super::sequences::{Edge, Sequences};

/// A path, with the position before it and after each of its steps.
pub struct Walk<'a> {
    board: &'a Board,
    sequences: &'a Sequences,
    positions: Vec<Label>,
    first_node: u32,
    pub path: Vec<Edge>,
}

impl<'a> Walk<'a> {
    /// Has room for paths of `longest` steps.
    pub fn new(board: &'a Board, sequences: &'a Sequences, longest: usize) -> Self {
        let positions = vec![0; (longest + 1) * board.cells()];
        Self { board, sequences, positions, first_node: Sequences::START, path: Vec::new() }
    }

    pub fn restart(&mut self, position: &[Label], node: u32) {
        self.positions[..position.len()].copy_from_slice(position);
        self.first_node = node;
        self.path.clear();
    }

    /// Changes the path to `path`, keeping the start that they share.
    pub fn go_to(&mut self, path: &[Edge]) {
        let shared = self.path.iter().zip(path).take_while(|(own, other)| own.step == other.step).count();
        self.path.truncate(shared);
        path[shared..].iter().for_each(|&edge| self.push(edge));
    }

    #[inline]
    pub fn position(&self) -> &[Label] {
        &self.positions[self.path.len() * self.board.cells()..][..self.board.cells()]
    }

    /// The steps that may come next.
    #[inline]
    pub fn edges(&self) -> &'a [Edge] {
        self.sequences.edges(self.path.last().map_or(self.first_node, |last| last.node))
    }

    #[inline]
    pub fn push(&mut self, edge: Edge) {
        let cells = self.board.cells();
        let (before, after) = self.positions[self.path.len() * cells..][..2 * cells].split_at_mut(cells);
        self.board.turn(before, edge.step as usize, after);
        self.path.push(edge);
    }

    /// Calls `visit` here and after every sequence of up to `more` steps.
    pub fn explore<B>(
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
