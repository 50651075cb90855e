//! Backtrack search through a chain, for puzzles in which some points look alike.

use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;
use xxhash_rust::xxh3::xxh3_64;

use super::chain::{Chain, Transversal};
use super::{Packed, Permutation, Point, connected};
use crate::runtime::{Allowance, Stop};

/// Finds the elements of a group that turn a colouring of its points into one fixed target.
#[derive(Debug)]
pub(crate) struct Matcher {
    chain: Chain,
    target: Vec<u32>,
    /// The first `varied` points of the chain's order are all that can show a wrong colour.
    varied: usize,
    /// For each level that has a choice to make, the orbits of the group below it.
    cells: Vec<Option<CellSums>>,
}

/// Deeper levels only mix colours within these cells, so each must hold the right colours already.
#[derive(Clone, Debug)]
struct CellSums {
    weights: Vec<u32>,
    wanted: u64,
}

fn scatter(value: u32) -> u64 {
    xxh3_64(&value.to_le_bytes())
}

/// Equal when the cells hold equal colours. A chance equality only costs time.
fn cell_sum(weights: &[u32], colours: impl Iterator<Item = u32>) -> u64 {
    weights
        .iter()
        .zip(colours)
        .fold(0, |sum, (&weight, colour)| sum.wrapping_add(u64::from(weight).wrapping_mul(scatter(colour))))
}

impl Matcher {
    /// Builds the chain with the rarest colours first, so that most levels leave no choice.
    pub(crate) fn new(
        generators: &[Permutation],
        target: Vec<u32>,
        allowance: &mut Allowance<'_>,
    ) -> Result<Self, Stop> {
        let orbit_of = connected(target.len(), generators.iter().flat_map(Permutation::arrows));
        let mut alike = rustc_hash::FxHashMap::<(Point, u32), usize>::default();
        let mut sizes = vec![0; target.len()];
        for (&orbit, &colour) in orbit_of.iter().zip(&target) {
            *alike.entry((orbit, colour)).or_default() += 1;
            sizes[orbit as usize] += 1;
        }
        let twins = |point: Point| alike[&(orbit_of[point as usize], target[point as usize])];
        let is_plain =
            |point: Point| twins(point) > 1 && twins(point) == sizes[orbit_of[point as usize] as usize];
        let mut order: Vec<Point> = (0..target.len() as Point).collect();
        order.sort_by_cached_key(|&point| (is_plain(point), twins(point)));
        let varied = order.partition_point(|&point| !is_plain(point));
        let chain = Chain::within(order, generators, allowance)?;

        let mut below = UnionFind::<Point>::new(target.len());
        let mut cells = Vec::new();
        for level in chain.levels.iter().rev() {
            cells.push((level.rank < varied && twins(chain.order[level.rank]) > 1).then(|| {
                let weights: Vec<u32> = chain.order[..varied]
                    .iter()
                    .map(|&point| scatter(below.find_mut(point)) as u32)
                    .collect();
                let wanted = cell_sum(&weights, chain.order.iter().map(|&point| target[point as usize]));
                CellSums { weights, wanted }
            }));
            for strong in chain.strong.iter().filter(|strong| *strong.ranks.end() == level.rank) {
                for point in 0..target.len() as Point {
                    below.union(point, chain.layout.source(&strong.element, point));
                }
            }
        }
        cells.reverse();
        Ok(Self { chain, target, varied, cells })
    }

    pub(crate) fn chain(&self) -> &Chain {
        &self.chain
    }

    pub(crate) fn is_target(&self, colours: &[u32]) -> bool {
        self.target == colours
    }

    /// The base points, each with its orbit's size, as far as they can change the colours.
    pub(crate) fn visible_base(&self) -> Vec<(Point, usize)> {
        let visible = self.chain.levels.iter().take_while(|level| level.rank < self.varied);
        visible.map(|level| (self.chain.order[level.rank], level.cosets.len())).collect()
    }

    /// An element that turns `colours` into the target, if there is one.
    pub(crate) fn find(
        &self,
        colours: &[u32],
        allowance: &mut Allowance<'_>,
    ) -> Result<Option<Permutation>, Stop> {
        let identity = self.chain.layout.identity();
        let first_base = self.chain.levels.first().map_or(self.varied, |level| level.rank);
        if !self.agrees(colours, identity, 0..first_base)
            || !self.agrees(colours, identity, self.varied..colours.len())
        {
            return Ok(None);
        }
        Ok(self.extend(colours, identity, 0, allowance)?.map(|found| self.chain.layout.unpack(&found)))
    }

    /// The number of colourings that the group makes of the target.
    ///
    /// # Errors
    /// If the allowance runs out, an upper bound.
    pub(crate) fn count_images(&self, allowance: &mut Allowance<'_>) -> Result<BigUint, BigUint> {
        let mut orbits = UnionFind::<Point>::new(self.target.len());
        let mut stabiliser = BigUint::from(1u32);
        let mut is_exact = true;
        for (depth, level) in self.chain.levels.iter().enumerate().rev() {
            let base = self.chain.order[level.rank];
            let mut refused: Vec<Point> = Vec::new();
            for coset in &level.cosets {
                if orbits.equiv(base, coset.source)
                    || refused.iter().any(|&other| orbits.equiv(other, coset.source))
                {
                    continue;
                }
                match self.try_coset(&self.target, self.chain.layout.identity(), depth, coset, allowance) {
                    Ok(Some(found)) => {
                        for point in 0..self.target.len() as Point {
                            orbits.union(point, self.chain.layout.source(&found, point));
                        }
                    }
                    Ok(None) if self.target[coset.source as usize] == self.target[base as usize] => {
                        refused.push(coset.source)
                    }
                    Ok(None) => {}
                    Err(_) => is_exact = false,
                }
            }
            stabiliser *= level.cosets.iter().filter(|coset| orbits.equiv(base, coset.source)).count();
        }
        let images = self.chain.order() / stabiliser;
        if is_exact { Ok(images) } else { Err(images) }
    }

    /// A number of images that is certain without any search: those of the points with no twin.
    pub(crate) fn least_images(&self) -> BigUint {
        let forced = self
            .chain
            .levels
            .iter()
            .zip(&self.cells)
            .filter(|(level, cells)| level.rank < self.varied && cells.is_none());
        forced.map(|(level, _)| BigUint::from(level.cosets.len())).product()
    }

    fn agrees(&self, colours: &[u32], element: &Packed, ranks: std::ops::Range<usize>) -> bool {
        (self.chain.order.get(ranks).unwrap_or_default().iter()).all(|&point| {
            colours[self.chain.layout.source(element, point) as usize] == self.target[point as usize]
        })
    }

    fn extend(
        &self,
        colours: &[u32],
        prefix: &Packed,
        depth: usize,
        allowance: &mut Allowance<'_>,
    ) -> Result<Option<Packed>, Stop> {
        let Some(level) = self.chain.levels.get(depth).filter(|level| level.rank < self.varied) else {
            return Ok(Some(prefix.clone()));
        };
        for coset in &level.cosets {
            if let Some(found) = self.try_coset(colours, prefix, depth, coset, allowance)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn try_coset(
        &self,
        colours: &[u32],
        prefix: &Packed,
        depth: usize,
        coset: &Transversal,
        allowance: &mut Allowance<'_>,
    ) -> Result<Option<Packed>, Stop> {
        let Chain { layout, order, levels, .. } = &self.chain;
        let rank = levels[depth].rank;
        if colours[layout.source(prefix, coset.source) as usize] != self.target[order[rank] as usize] {
            return Ok(None);
        }
        let element = layout.compose(prefix, &coset.element);
        let settled = levels.get(depth + 1).map_or(self.varied, |next| next.rank.min(self.varied));
        if !self.agrees(colours, &element, rank..settled) {
            return Ok(None);
        }
        if let Some(cells) = &self.cells[depth] {
            allowance.spend(self.varied + layout.cost())?;
            let shown = order.iter().map(|&point| colours[layout.source(&element, point) as usize]);
            if cell_sum(&cells.weights, shown) != cells.wanted {
                return Ok(None);
            }
        }
        self.extend(colours, &element, depth + 1, allowance)
    }
}
