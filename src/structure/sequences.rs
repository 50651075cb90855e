//! Counting canonical sequences: those left when commuting moves are sorted and powers are merged.
//!
//! They are the elements of a graph product of cyclic groups. If `f` is the growth series of each
//! move, the whole has the series `1 / Σ Π (1/f - 1)`, summed over the sets of moves that commute.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};
use petgraph::graph::UnGraph;
use petgraph::visit::{Dfs, NodeFiltered, Walker};
use rustc_hash::FxHashMap;

use crate::model::{Metric, MoveSet};
use crate::runtime::{Allowance, Control, Stop};

/// The ratio of successive counts has settled by this length.
const SETTLED: usize = 40;

/// The number of canonical sequences of each length.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CanonicalSequences {
    /// From length 0.
    pub counts: Vec<BigUint>,
    /// The factor by which the count grows with each further move.
    pub branching_factor: f64,
}

type Series = Vec<BigInt>;

fn times(one: &Series, other: &Series) -> Series {
    (0..one.len())
        .map(|degree| (0..=degree).map(|first| &one[first] * &other[degree - first]).sum())
        .collect()
}

/// The reciprocal of a series that starts with 1.
fn reciprocal(series: &Series) -> Series {
    let mut result = vec![BigInt::one()];
    for degree in 1..series.len() {
        result.push(-(1..=degree).map(|first| &series[first] * &result[degree - first]).sum::<BigInt>());
    }
    result
}

/// Counts the canonical sequences up to `max_length`. Rotations that are not moves are ignored.
pub(crate) fn canonical_sequences(
    moves: &MoveSet,
    metric: Metric,
    max_length: usize,
    control: &Control,
) -> Result<CanonicalSequences, Stop> {
    let one: Series = (0..=max_length.max(SETTLED)).map(|degree| u8::from(degree == 0).into()).collect();
    // Moves that commute with just the same moves, such as those of one axis, are taken as one.
    let commuting: Vec<&[bool]> = (0..moves.len()).map(|index| moves.commuting_with(index)).collect();
    let mut class_of: FxHashMap<&[bool], usize> = FxHashMap::default();
    let mut classes: Vec<(usize, Series)> = Vec::new();
    for (index, turn) in moves.iter().enumerate() {
        let mut growth = one.clone();
        for power in 1..turn.order() {
            let length = if metric == Metric::Half { 1 } else { power.min(turn.order() - power) };
            growth.get_mut(length).into_iter().for_each(|count| *count += 1);
        }
        match *class_of.entry(commuting[index]).or_insert(classes.len()) {
            class if class == classes.len() => classes.push((index, growth)),
            class => classes[class].1 = times(&growth, &classes[class].1),
        }
    }
    let mut clashes = UnGraph::<Series, ()>::default();
    for (class, (index, growth)) in classes.iter().enumerate() {
        let mut weight = reciprocal(growth);
        weight[0] -= 1;
        let node = clashes.add_node(weight);
        (0..class)
            .filter(|&other| !commuting[*index][classes[other].0])
            .for_each(|other| _ = clashes.add_edge(node, (other as u32).into(), ()));
    }
    let mut sums = Sums {
        allowance: Allowance::new(200_000_000 / (one.len() * one.len()) as u64, control),
        clashes,
        one,
        known: FxHashMap::default(),
    };
    let series = reciprocal(&sums.over(vec![true; classes.len()], 0)?);
    let mut counts: Vec<BigUint> = series.into_iter().map(|count| count.into_parts().1).collect();
    // Two steps at a time, as the counts of some move sets alternate.
    let ratio = Some(&counts[SETTLED - 2])
        .filter(|earlier| !earlier.is_zero())
        .and_then(|earlier| ((&counts[SETTLED] << 64u8) / earlier).to_f64());
    counts.truncate(max_length + 1);
    Ok(CanonicalSequences { counts, branching_factor: (ratio.unwrap_or(0.0) / 2f64.powi(64)).sqrt() })
}

struct Sums<'a> {
    /// An edge joins two classes of moves that do not commute.
    clashes: UnGraph<Series, ()>,
    one: Series,
    known: FxHashMap<Vec<bool>, Series>,
    allowance: Allowance<'a>,
}

impl Sums<'_> {
    /// The sum of the products of weights, over the sets of `present` classes with no clash.
    fn over(&mut self, present: Vec<bool>, depth: usize) -> Result<Series, Stop> {
        let Some(first) = self.clashes.node_indices().find(|node| present[node.index()]) else {
            return Ok(self.one.clone());
        };
        if let Some(known) = self.known.get(&present) {
            return Ok(known.clone());
        }
        // The stack is finite too.
        self.allowance.spend(if depth < 1000 { 1 } else { usize::MAX })?;
        let subgraph = NodeFiltered::from_fn(&self.clashes, |node| present[node.index()]);
        let mut connected = vec![false; present.len()];
        Dfs::new(&subgraph, first).iter(&subgraph).for_each(|node| connected[node.index()] = true);
        let mut rest = present.clone();
        let sum = if connected == present {
            rest[first.index()] = false;
            let without = self.over(rest.clone(), depth + 1)?;
            self.clashes.neighbors(first).for_each(|node| rest[node.index()] = false);
            let others = self.over(rest, depth + 1)?;
            times(&self.clashes[first], &others)
                .into_iter()
                .zip(without)
                .map(|(with, without)| with + without)
                .collect()
        } else {
            rest.iter_mut().zip(&connected).for_each(|(is_left, is_taken)| *is_left &= !is_taken);
            times(&self.over(connected, depth + 1)?, &self.over(rest, depth + 1)?)
        };
        self.known.insert(present, sum.clone());
        Ok(sum)
    }
}
