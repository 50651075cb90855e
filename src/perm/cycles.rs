//! A permutation that lists only the points it moves, as a slice of a big puzzle needs.

use num_integer::Integer;

use super::{Permutation, Point};

/// Disjoint cycles. In `(a b c)` the content of `a` goes to `b`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cycles {
    points: Vec<Point>,
    ends: Vec<u32>,
}

impl Cycles {
    /// No cycles yet, with room for this many points.
    pub(crate) fn with_capacity(points: usize) -> Self {
        Self { points: Vec::with_capacity(points), ends: Vec::with_capacity(points / 2) }
    }

    /// Adds a cycle that shares no point with the others. One of fewer than two points is left out.
    pub(crate) fn push(&mut self, cycle: impl IntoIterator<Item = Point>) {
        let start = self.points.len();
        self.points.extend(cycle);
        if self.points.len() - start < 2 {
            self.points.truncate(start);
        } else {
            self.ends.push(self.points.len() as u32);
        }
    }

    /// Adds `other` repeated `times` times. It must share no point with these cycles.
    pub(crate) fn push_power(&mut self, other: &Self, times: i64) {
        self.points.reserve(other.points.len());
        self.ends.reserve(other.ends.len());
        for cycle in other.iter() {
            let step = times.rem_euclid(cycle.len() as i64) as usize;
            if step == 1 {
                self.push(cycle.iter().copied());
                continue;
            }
            let strands = step.gcd(&cycle.len());
            for start in 0..strands {
                self.push(
                    (0..cycle.len() / strands).map(|index| cycle[(start + index * step) % cycle.len()]),
                );
            }
        }
    }

    /// The cycles.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &[Point]> {
        let mut start = 0;
        self.ends
            .iter()
            .map(move |&end| &self.points[std::mem::replace(&mut start, end as usize)..end as usize])
    }

    /// Every point that moves.
    pub(crate) fn support(&self) -> &[Point] {
        &self.points
    }

    /// Each point that moves, with the point to which its content goes.
    pub(crate) fn arrows(&self) -> impl Iterator<Item = (Point, Point)> {
        self.iter().flat_map(|cycle| cycle.iter().copied().zip(cycle[1..].iter().chain(&cycle[..1]).copied()))
    }

    /// The distinct lengths of the cycles.
    pub(crate) fn lengths(&self) -> Vec<usize> {
        let mut lengths: Vec<usize> = Vec::new();
        for cycle in self.iter() {
            if !lengths.contains(&cycle.len()) {
                lengths.push(cycle.len());
            }
        }
        lengths
    }

    /// The least number of repeats that moves nothing, unless that is above `limit`.
    pub(crate) fn order_within(&self, limit: usize) -> Option<usize> {
        let widen = |order: usize, cycle: &[Point]| {
            Some(if order == cycle.len() { order } else { order.lcm(&cycle.len()) })
                .filter(|&order| order <= limit)
        };
        self.iter().try_fold(1, widen)
    }

    /// Rearranges `contents`, which has an entry for each point, `times` times.
    pub(crate) fn apply<T: Copy>(&self, times: i64, contents: &mut [T]) {
        let (mut length, mut step, mut strands) = (0, 0, 0);
        for cycle in self.iter() {
            if cycle.len() != length {
                length = cycle.len();
                step = times.rem_euclid(length as i64) as usize;
                strands = step.gcd(&length);
            }
            for start in 0..strands {
                let mut carried = contents[cycle[start] as usize];
                let mut index = start;
                loop {
                    index += step;
                    if index >= length {
                        index -= length;
                    }
                    std::mem::swap(&mut carried, &mut contents[cycle[index] as usize]);
                    if index == start {
                        break;
                    }
                }
            }
        }
    }

    /// The same permutation with an entry for each of `points` points.
    pub(crate) fn to_permutation(&self, points: usize) -> Permutation {
        let mut transform = Permutation::identity(points);
        self.apply(1, transform.sources_mut());
        transform
    }
}
