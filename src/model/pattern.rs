//! Positions, and their form as pieces with twists.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Definition, Orbit};
use crate::perm::{Cycles, Permutation, Point};

/// A position: how each point looks. Identical pieces and invisible twists repeat a label.
///
/// A label is the least point that looks the same when the puzzle is solved.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pattern(Vec<Point>);

/// What one slot holds, as files write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    /// Equal for identical pieces.
    pub label: u32,
    /// The steps clockwise from the slot's marked face to the piece's marked sticker.
    pub twist: u32,
    /// The twist is known only modulo this.
    pub modulus: u32,
}

impl Pattern {
    /// The solved state in which points with equal keys look the same.
    pub(crate) fn from_keys<K: Hash + Eq>(keys: impl IntoIterator<Item = K>) -> Self {
        let mut least = FxHashMap::default();
        Self(keys.into_iter().zip(0..).map(|(key, point)| *least.entry(key).or_insert(point)).collect())
    }

    pub(crate) fn from_labels(labels: Vec<Point>) -> Self {
        Self(labels)
    }

    /// The label at each point.
    pub(crate) fn labels(&self) -> &[Point] {
        &self.0
    }

    pub(crate) fn labels_mut(&mut self) -> &mut [Point] {
        &mut self.0
    }

    /// Returns the position after `transform`.
    #[must_use]
    pub(crate) fn then(&self, transform: &Permutation) -> Self {
        Self(transform.applied_to(&self.0))
    }

    pub(crate) fn apply(&mut self, cycles: &Cycles, times: i64) {
        cycles.apply(times, &mut self.0);
    }

    /// Returns the state with each label `l` replaced by `labels[l]`.
    pub(crate) fn relabelled(&self, labels: &[Point]) -> Self {
        Self(self.0.iter().map(|&label| labels[label as usize]).collect())
    }

    /// The number of points at which it looks unlike `other`.
    pub(crate) fn differences(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).filter(|(one, other)| one != other).count()
    }

    /// The number of steps after which the piece in a slot looks the same again.
    pub(crate) fn period(&self, orbit: &Orbit, slot: usize) -> usize {
        let labels = &self.0[orbit.point(slot, 0) as usize..][..orbit.twists];
        (1..orbit.twists).find(|&steps| labels[steps] == labels[0]).unwrap_or(orbit.twists)
    }
}

impl Piece {
    /// How point `twist` of its slot looks.
    pub(crate) fn look(&self, twist: usize) -> (u32, u32) {
        (self.label, (twist as u32 + self.modulus - self.twist % self.modulus) % self.modulus)
    }
}

/// Sources that turn `start` into `target`, which both list slots of `twists` points each.
///
/// A piece that is right stays where it is. The error is a slot whose piece has no place in `target`.
pub(crate) fn arrangement(start: &[Point], target: &[Point], twists: usize) -> Result<Vec<Point>, usize> {
    let mut sources: Vec<Point> = (0..start.len() as Point).collect();
    let wrong: Vec<usize> =
        (0..start.len()).step_by(twists).filter(|&first| start[first] != target[first]).collect();
    let mut wanted_at: Vec<(Point, usize)> =
        wrong.iter().flat_map(|&first| first..first + twists).map(|point| (target[point], point)).collect();
    wanted_at.sort_unstable();
    let mut is_filled = vec![false; start.len() / twists];
    // For the first entry of each label, how many entries after it are used up.
    let mut used = vec![0; wanted_at.len() + 1];
    for &first in &wrong {
        let run = wanted_at.partition_point(|(label, _)| *label < start[first]);
        let mut places =
            wanted_at[run + used[run]..].iter().take_while(|(label, _)| *label == start[first]).enumerate();
        let (skipped, &(_, place)) =
            places.find(|(_, (_, place))| !is_filled[place / twists]).ok_or(first / twists)?;
        used[run] += skipped + 1;
        is_filled[place / twists] = true;
        for step in 0..twists {
            sources[place - place % twists + (place + step) % twists] = (first + step) as Point;
        }
    }
    Ok(sources)
}

impl Definition {
    /// A transform that takes the solved state to `state`. Identical pieces that are right stay put.
    pub(crate) fn transform_to(&self, state: &Pattern) -> Option<Permutation> {
        let mut sizes: Vec<usize> = self.orbits.iter().map(|orbit| orbit.twists).collect();
        sizes.sort_unstable();
        sizes.dedup();
        let mut sources = vec![0; self.points()];
        // Orbits are taken together, since a rotation may have carried pieces between them.
        for twists in sizes {
            let points: Vec<usize> =
                self.orbits.iter().filter(|orbit| orbit.twists == twists).flat_map(Orbit::points).collect();
            let labels = |state: &Pattern| points.iter().map(|&point| state.0[point]).collect::<Vec<Point>>();
            for (&point, source) in
                points.iter().zip(arrangement(&labels(&self.solved), &labels(state), twists).ok()?)
            {
                sources[point] = points[source as usize] as Point;
            }
        }
        Some(Permutation::trusted(sources))
    }

    /// The pieces of an orbit when solved.
    pub(crate) fn home_pieces(&self, orbit: &Orbit) -> Vec<Piece> {
        if !orbit.home.is_empty() {
            return orbit.home.clone();
        }
        let mut known: FxHashMap<Point, (u32, u32)> = FxHashMap::default();
        let mut classes = 0;
        let piece = |slot: usize| {
            let modulus = self.solved.period(orbit, slot) as u32;
            let labels = &self.solved.0[orbit.point(slot, 0) as usize..][..modulus as usize];
            if !known.contains_key(&labels[0]) {
                known.extend(labels.iter().zip(0..).map(|(&label, sticker)| (label, (classes, sticker))));
                classes += 1;
            }
            let (label, sticker) = known[&labels[0]];
            Piece { label, twist: (modulus - sticker) % modulus, modulus }
        };
        (0..orbit.slots).map(piece).collect()
    }

    /// For each way that a sticker of the orbit can look, its label and the modulus of its piece.
    pub(crate) fn labels_by_look(&self, orbit: &Orbit) -> FxHashMap<(u32, u32), (Point, u32)> {
        let mut labels = FxHashMap::default();
        for (slot, piece) in self.home_pieces(orbit).iter().enumerate() {
            for twist in 0..piece.modulus as usize {
                labels.insert(
                    piece.look(twist),
                    (self.solved.0[orbit.point(slot, twist) as usize], piece.modulus),
                );
            }
        }
        labels
    }

    /// The pieces of an orbit in `state`. `None` if a rotation brought in pieces of another orbit.
    pub(crate) fn pieces_in(&self, orbit: &Orbit, state: &Pattern) -> Option<Vec<Piece>> {
        if state.0[orbit.points()] == self.solved.0[orbit.points()] {
            return Some(self.home_pieces(orbit));
        }
        let pieces: FxHashMap<Point, Piece> = (self.labels_by_look(orbit).into_iter())
            .map(|((label, sticker), (shown, modulus))| {
                (shown, Piece { label, twist: (modulus - sticker) % modulus, modulus })
            })
            .collect();
        (0..orbit.slots).map(|slot| pieces.get(&state.0[orbit.point(slot, 0) as usize]).copied()).collect()
    }
}

/// The map of labels that makes `from` into `to`.
pub(crate) fn relabelling(from: &Pattern, to: &Pattern) -> Vec<Point> {
    let mut labels = vec![0; from.labels().len()];
    from.labels().iter().zip(to.labels()).for_each(|(&from, &to)| labels[from as usize] = to);
    labels
}
