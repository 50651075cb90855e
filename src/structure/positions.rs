//! Counting patterns once for all the ways to hold the puzzle, by Burnside's lemma.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};
use rustc_hash::{FxHashMap, FxHashSet};

use super::count::{factorial, product};
use super::lift::Obstacle;
use super::{Count, Structure};
use crate::model::{Definition, Move, MoveSet, Pattern, Symmetry};
use crate::perm::{Effects, Permutation, Point, connected};
use crate::runtime::Control;

/// The most labels that are held in order to count positions one by one.
const MOST_LISTED: usize = 100_000_000;

/// The sets of points that the moves connect.
struct Components {
    of_point: Vec<usize>,
    points: Vec<Vec<Point>>,
    /// For each, its labels in order.
    labels: Vec<Vec<Point>>,
}

impl Structure {
    pub(super) fn positions(&self, moves: &MoveSet, patterns: &Count, control: &Control) -> Count {
        let definition = moves.definition();
        let components = Components::new(definition, moves);
        let mut holders = vec![0u32; definition.points()];
        components
            .labels
            .iter()
            .flat_map(|labels| labels.chunk_by(PartialEq::eq))
            .for_each(|run| holders[run[0] as usize] += 1);
        let candidates: Vec<&Symmetry> = definition
            .rotations
            .iter()
            .skip(1)
            .filter(|rotation| components.allow(&rotation.points, &holders))
            .collect();
        if candidates.is_empty() {
            return patterns.clone();
        }
        let listed = |rotations: &[&Symmetry]| {
            let is_small = patterns.high
                <= BigUint::from(MOST_LISTED / (definition.points() + 20) / rotations.len().div_ceil(8));
            is_small.then(|| count_one_by_one(moves, rotations, control)).flatten()
        };
        let Some(frames) = self.frames(moves, &candidates, control) else {
            let bounds = || Count {
                low: patterns.low.div_ceil(&(candidates.len() + 1).into()),
                high: patterns.high.clone(),
            };
            return listed(&candidates).unwrap_or_else(bounds);
        };
        let symmetric: BigUint =
            frames.iter().map(|rotation| components.colourings_kept_by(&rotation.points)).sum();
        let order = BigUint::from(frames.len() + 1);
        let high = (&patterns.high + &symmetric) / &order;
        // `symmetric` counts colourings, which are all patterns only if no law binds them.
        let is_free =
            || patterns.low == components.colourings_kept_by(&Permutation::identity(definition.points()));
        if patterns.exact().is_some() && (symmetric.is_zero() || is_free()) {
            return high.into();
        }
        listed(&frames).unwrap_or_else(|| Count {
            low: patterns.low.div_ceil(&order),
            high: high.min(patterns.high.clone()),
        })
    }

    /// The candidates that take every reachable pattern to another. `None` if one may take only some.
    fn frames<'a>(
        &self,
        moves: &MoveSet,
        candidates: &[&'a Symmetry],
        control: &Control,
    ) -> Option<Vec<&'a Symmetry>> {
        // Products of rotations that normalise the group do so too. They are known by their faces.
        let mut normalising: Vec<Vec<u8>> = Vec::new();
        let (mut frames, effects) = (Vec::new(), Effects::of(moves.iter().map(Move::cycles)));
        for &rotation in candidates {
            if !normalising.contains(&rotation.faces) {
                self.is_normalised_by(moves, &effects, &rotation.points).then_some(())?;
                normalising.push(rotation.faces.clone());
                let mut next = 0;
                while let Some(one) = normalising.get(next).cloned() {
                    let products: FxHashSet<Vec<u8>> = normalising
                        .iter()
                        .map(|other| one.iter().map(|&face| other[usize::from(face)]).collect())
                        .collect();
                    normalising.extend(
                        products
                            .into_iter()
                            .filter(|product| !normalising.contains(product))
                            .collect::<Vec<_>>(),
                    );
                    next += 1;
                }
            }
            match self.lift(&self.target.then(&rotation.points), control) {
                Ok(_) => frames.push(rotation),
                Err(Obstacle::Stopped(_)) => return None,
                Err(_) => {}
            }
        }
        Some(frames)
    }

    fn is_normalised_by(&self, moves: &MoveSet, effects: &Effects, rotation: &Permutation) -> bool {
        let is_member = |turn: &Move| {
            let effect = turn.cycles().to_permutation(rotation.sources().len());
            self.contains(&rotation.then(&effect).then(&rotation.inverse())) == Some(true)
        };
        // Usually a rotated move is another move, and no test of membership is needed.
        moves.iter().all(|turn| effects.has_rotated(turn.cycles(), rotation) || is_member(turn))
    }
}

/// `None` if it is stopped, or the patterns do not fit in memory.
fn count_one_by_one(moves: &MoveSet, rotations: &[&Symmetry], control: &Control) -> Option<Count> {
    let (solved, mut grant) = (moves.definition().solved(), control.grant(0).ok()?);
    let mut seen: FxHashSet<Pattern> = [solved.clone()].into_iter().collect();
    let mut pending = vec![solved.clone()];
    while let Some(state) = pending.pop() {
        control
            .check()
            .and_then(|()| grant.resize((seen.len() + pending.len()) * (size_of_val(solved.labels()) + 80)))
            .ok()?;
        for turn in moves.iter() {
            let mut next = state.clone();
            next.apply(turn.cycles(), 1);
            if !seen.contains(&next) {
                seen.insert(next.clone());
                pending.push(next);
            }
        }
    }
    let is_least = |state: &&Pattern| {
        !rotations
            .iter()
            .map(|rotation| state.then(&rotation.points))
            .any(|other| other.labels() < state.labels() && seen.contains(&other))
    };
    let least = seen.iter().take_while(|_| control.check().is_ok()).filter(is_least);
    Some(BigUint::from(least.count()).into())
}

impl Components {
    fn new(definition: &Definition, moves: &MoveSet) -> Self {
        let roots = connected(definition.points(), moves.iter().flat_map(|turn| turn.cycles().arrows()));
        let mut index_of = vec![None; definition.points()];
        let mut components = Self { of_point: Vec::new(), points: Vec::new(), labels: Vec::new() };
        for (root, point) in roots.into_iter().zip(0..) {
            let index = *index_of[root as usize].get_or_insert(components.points.len());
            components.points.resize(components.points.len().max(index + 1), Vec::new());
            components.points[index].push(point);
            components.of_point.push(index);
        }
        components.labels = components
            .points
            .iter()
            .map(|points| points.iter().map(|&point| definition.solved().labels()[point as usize]).collect())
            .collect();
        components.labels.iter_mut().for_each(|labels| labels.sort_unstable());
        components
    }

    /// False if the rotation surely takes no reachable pattern to another.
    ///
    /// `holders` says in how many components each label occurs.
    fn allow(&self, rotation: &Permutation, holders: &[u32]) -> bool {
        let source = |point: Point| self.of_point[rotation.sources()[point as usize] as usize];
        self.points.iter().zip(&self.labels).enumerate().all(|(index, (points, labels))| {
            if points.iter().any(|&point| source(point) == index) {
                return true;
            }
            // All its labels must then come in from elsewhere.
            let is_offered = |label: &Point| {
                points.iter().any(|&point| self.labels[source(point)].binary_search(label).is_ok())
            };
            labels.iter().all(|label| holders[*label as usize] > 1 && is_offered(label))
        })
    }

    /// The ways to spread each component's labels over it that a rotation, which permutes components, leaves alone.
    fn colourings_kept_by(&self, rotation: &Permutation) -> BigUint {
        let mut seen = vec![false; self.of_point.len()];
        let mut counts = Vec::new();
        for (index, points) in self.points.iter().enumerate() {
            // How many cycles of the rotation meet this component in each number of points.
            let mut cycles: Vec<(usize, usize)> = Vec::new();
            for &start in points {
                let (mut point, mut length) = (start as usize, 0);
                while !std::mem::replace(&mut seen[point], true) {
                    if self.of_point[point] != index
                        && self.labels[self.of_point[point]] != self.labels[index]
                    {
                        return BigUint::zero();
                    }
                    length += usize::from(self.of_point[point] == index);
                    point = rotation.sources()[point] as usize;
                }
                match cycles.iter_mut().find(|(known, _)| *known == length) {
                    Some((_, count)) => *count += 1,
                    None => cycles.extend((length > 0).then_some((length, 1))),
                }
            }
            if !cycles.is_empty() {
                counts.push(colourings(
                    &cycles,
                    self.labels[index].chunk_by(PartialEq::eq).map(<[Point]>::len),
                ));
                if counts[counts.len() - 1].is_zero() {
                    return BigUint::zero();
                }
            }
        }
        product(counts)
    }
}

/// The ways to give each cycle one colour, so that each colour covers its number of points.
fn colourings(cycles: &[(usize, usize)], colours: impl Iterator<Item = usize>) -> BigUint {
    // From the cycles of each length that are left, to the ways to get there.
    let mut ways: FxHashMap<Vec<usize>, BigUint> =
        [(cycles.iter().map(|(_, count)| *count).collect(), BigUint::one())].into_iter().collect();
    for points in colours {
        let mut partial: Vec<(Vec<usize>, usize, BigUint)> =
            ways.drain().map(|(left, count)| (left, points, count)).collect();
        for (kind, &(length, _)) in cycles.iter().enumerate() {
            let choices = |(left, points, count): (Vec<usize>, usize, BigUint)| {
                let fewest = if kind + 1 == cycles.len() { points / length } else { 0 };
                (fewest..=left[kind].min(points / length)).map(move |taken| {
                    let choices =
                        product((left[kind] - taken + 1..=left[kind]).map(BigUint::from)) / factorial(taken);
                    let mut left = left.clone();
                    left[kind] -= taken;
                    (left, points - taken * length, &count * choices)
                })
            };
            partial = partial.into_iter().flat_map(choices).collect();
        }
        partial
            .into_iter()
            .filter(|(_, points, _)| *points == 0)
            .for_each(|(left, _, count)| *ways.entry(left).or_default() += count);
    }
    ways.into_values().sum()
}
