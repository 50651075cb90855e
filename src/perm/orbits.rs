//! The sets of points that some permutations connect, and the symmetries of a set of permutations.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use super::{Cycles, Permutation, Point};

/// For each point, a name that it shares with just the points to which the arrows connect it.
pub(crate) fn connected(points: usize, arrows: impl IntoIterator<Item = (Point, Point)>) -> Vec<Point> {
    let mut joined = UnionFind::<Point>::new(points);
    for (from, to) in arrows {
        joined.union(from, to);
    }
    joined.into_labeling()
}

/// Some moves and their inverses, known by what they do.
#[derive(Debug, Default)]
pub(crate) struct Effects(FxHashSet<Vec<(Point, Point)>>);

/// The arrows of a move or of its inverse, whichever come first, with their points renamed.
pub(crate) fn arrows_either_way(cycles: &Cycles, rename: impl Fn(Point) -> Point) -> Vec<(Point, Point)> {
    let mut forward: Vec<_> = cycles.arrows().map(|(from, to)| (rename(from), rename(to))).collect();
    let mut backward: Vec<_> = forward.iter().map(|&(from, to)| (to, from)).collect();
    forward.sort_unstable();
    backward.sort_unstable();
    forward.min(backward)
}

impl Effects {
    pub(crate) fn of<'a>(moves: impl IntoIterator<Item = &'a Cycles>) -> Self {
        Self(moves.into_iter().map(|cycles| arrows_either_way(cycles, |point| point)).collect())
    }

    /// Says whether a rotation makes `cycles` into one of these moves, either way round.
    pub(crate) fn has_rotated(&self, cycles: &Cycles, rotation: &Permutation) -> bool {
        self.0.contains(&arrows_either_way(cycles, |point| rotation.sources()[point as usize]))
    }
}
