//! A permutation with an entry for every point.

use num_bigint::BigUint;
use num_integer::Integer;

use super::{Cycles, Point};

/// For each point, the point whose content arrives there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Permutation(Vec<Point>);

impl Permutation {
    /// Leaves all of `points` points in place.
    pub(crate) fn identity(points: usize) -> Self {
        Self((0..points as Point).collect())
    }

    /// Brings the content of `sources[p]` to each point `p`. `None` unless that is a permutation.
    pub(crate) fn new(sources: Vec<Point>) -> Option<Self> {
        let mut seen = vec![false; sources.len()];
        let is_new = |&source: &Point| {
            seen.get_mut(source as usize).is_some_and(|seen| !std::mem::replace(seen, true))
        };
        sources.iter().all(is_new).then_some(Self(sources))
    }

    /// Like [`Permutation::new`], for sources that are a permutation by construction.
    pub(crate) fn trusted(sources: Vec<Point>) -> Self {
        Self(sources)
    }

    /// For each point, the point whose content arrives there.
    pub(crate) fn sources(&self) -> &[Point] {
        &self.0
    }

    pub(crate) fn sources_mut(&mut self) -> &mut [Point] {
        &mut self.0
    }

    /// Each point that moves, with the point to which its content goes.
    pub(crate) fn arrows(&self) -> impl Iterator<Item = (Point, Point)> {
        self.0.iter().copied().zip(0..).filter(|(from, to)| from != to)
    }

    /// Returns `contents`, which has an entry for each point, rearranged.
    pub(crate) fn applied_to<T: Copy>(&self, contents: &[T]) -> Vec<T> {
        self.0.iter().map(|&source| contents[source as usize]).collect()
    }

    /// Returns the effect of `self` followed by `next`.
    #[must_use]
    pub(crate) fn then(&self, next: &Self) -> Self {
        Self(next.applied_to(&self.0))
    }

    /// Returns the transform that undoes this one. Its sources say where each point's content goes.
    #[must_use]
    pub(crate) fn inverse(&self) -> Self {
        let mut targets = vec![0; self.0.len()];
        for (&source, point) in self.0.iter().zip(0..) {
            targets[source as usize] = point;
        }
        Self(targets)
    }

    /// Returns the effect of repeating this one, in time that does not depend on `times`.
    #[must_use]
    pub(crate) fn power(&self, times: i64) -> Self {
        let mut power = Self::identity(self.0.len());
        self.cycles().apply(times, &mut power.0);
        power
    }

    /// The cycles of the points that move, each from its least point.
    pub(crate) fn cycles(&self) -> Cycles {
        let mut cycles =
            Cycles::with_capacity(self.0.iter().zip(0..).filter(|(source, point)| *source != point).count());
        let mut targets = self.inverse().0;
        for start in 0..targets.len() as Point {
            if targets[start as usize] == start {
                continue;
            }
            let mut next = Some(start);
            cycles.push(std::iter::from_fn(|| {
                let point = next?;
                next = Some(std::mem::replace(&mut targets[point as usize], point)).filter(|&to| to != start);
                Some(point)
            }));
        }
        cycles
    }

    /// The least number of repeats that brings every point back.
    pub(crate) fn order(&self) -> BigUint {
        self.cycles()
            .lengths()
            .into_iter()
            .fold(1u32.into(), |order: BigUint, length| order.lcm(&length.into()))
    }
}
