//! Stabiliser chains by the deterministic Schreier-Sims method: every answer is certain.
//!
//! Each element of the group is one coset of each level, applied in order: the first brings the
//! right content to the first base point, and the later ones leave it there.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{Layout, Packed, Permutation, Point};
use crate::runtime::{Allowance, Grant, Random, Stop};

/// What a coset takes beside its two permutations.
const BYTES_PER_COSET: usize = 96;

/// A permutation group, held so that its order and its members are known at once.
#[derive(Debug)]
pub(crate) struct Chain {
    pub(super) layout: Layout,
    /// Every point. A level's group fixes all points that come before its base point here.
    pub(super) order: Vec<Point>,
    pub(super) levels: Vec<ChainLevel>,
    pub(super) strong: Vec<Strong>,
    /// What ran out before the chain was complete, if anything did.
    shortfall: Option<Stop>,
    grant: Grant,
}

#[derive(Clone, Debug)]
pub(super) struct Strong {
    pub(super) element: Packed,
    /// It generates the levels with these ranks: earlier ones have it as a product already.
    pub(super) ranks: std::ops::RangeInclusive<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct ChainLevel {
    /// The place of the base point in `Chain::order`.
    pub(super) rank: usize,
    generators: Vec<usize>,
    pub(super) cosets: Vec<Transversal>,
    coset_of: FxHashMap<Point, usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Transversal {
    /// The point whose content `element` brings to the base point.
    pub(super) source: Point,
    pub(super) element: Packed,
    inverse: Packed,
    /// How many of the level's generators have been tried on it.
    tried: usize,
}

impl Chain {
    /// Builds as much as the work and memory allowed pay for, taking base points in `order`, which lists every point.
    pub(crate) fn within(
        order: Vec<Point>,
        generators: &[Permutation],
        allowance: &mut Allowance<'_>,
    ) -> Result<Self, Stop> {
        let (layout, grant) = (Layout::new(order.len(), generators), allowance.control.grant(0)?);
        let mut chain =
            Self { layout, order, levels: Vec::new(), strong: Vec::new(), shortfall: None, grant };
        let mut scratch = chain.layout.identity().clone();
        for generator in generators {
            let mut element = chain.layout.pack(generator).expect("the layout was made for these");
            chain.sift(0, &mut element, &mut scratch);
            chain.add_strong(element, 0);
            match chain.close(allowance) {
                Err(stop @ (Stop::TooHard | Stop::OutOfMemory { .. })) => {
                    return Ok(Self { shortfall: Some(stop), ..chain });
                }
                closed => closed?,
            }
        }
        Ok(chain)
    }

    /// The number of elements.
    pub(crate) fn order(&self) -> BigUint {
        self.levels.iter().map(|level| BigUint::from(level.cosets.len())).product()
    }

    /// Fails if the work or memory allowed ran out. The order is then only a lower bound.
    pub(crate) fn completeness(&self) -> Result<(), Stop> {
        self.shortfall.map_or(Ok(()), Err)
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.shortfall.is_none()
    }

    /// Says whether `transform` is in the group.
    pub(crate) fn contains(&self, transform: &Permutation) -> bool {
        transform.sources().len() == self.order.len()
            && self.layout.pack(transform).is_some_and(|mut element| {
                self.sift(0, &mut element, &mut self.layout.identity().clone());
                element == *self.layout.identity()
            })
    }

    /// Draws an element, each as likely as any other.
    pub(crate) fn random(&self, random: &mut Random) -> Permutation {
        let product = self.levels.iter().fold(self.layout.identity().clone(), |product, level| {
            self.layout.compose(&product, &level.cosets[random.below(level.cosets.len())].element)
        });
        self.layout.unpack(&product)
    }

    /// Divides `element` by cosets from `first_level` on, as far as it goes. Returns how many it used.
    fn sift(&self, first_level: usize, element: &mut Packed, scratch: &mut Packed) -> usize {
        let mut used = 0;
        for level in &self.levels[first_level..] {
            let base = self.order[level.rank];
            let source = self.layout.source(element, base);
            if source != base {
                let Some(&coset) = level.coset_of.get(&source) else { break };
                self.layout.compose_into(&level.cosets[coset].inverse, element, scratch);
                std::mem::swap(element, scratch);
                used += 1;
            }
        }
        used
    }

    /// Makes `element` a generator of the levels from `first_rank` to the first point that it moves.
    fn add_strong(&mut self, element: Packed, first_rank: usize) {
        let moves = |rank: &usize| self.layout.source(&element, self.order[*rank]) != self.order[*rank];
        let Some(rank) = (first_rank..self.order.len()).find(moves) else { return };
        if let Err(index) = self.levels.binary_search_by_key(&rank, |level| level.rank) {
            let (source, identity) = (self.order[rank], self.layout.identity());
            let level = ChainLevel {
                rank,
                generators: (0..self.strong.len())
                    .filter(|&old| self.strong[old].ranks.contains(&rank))
                    .collect(),
                cosets: vec![Transversal {
                    source,
                    element: identity.clone(),
                    inverse: identity.clone(),
                    tried: 0,
                }],
                coset_of: [(source, 0)].into_iter().collect(),
            };
            self.levels.insert(index, level);
        }
        let ranks = first_rank..=rank;
        for level in self.levels.iter_mut().filter(|level| ranks.contains(&level.rank)) {
            level.generators.push(self.strong.len());
        }
        self.strong.push(Strong { element, ranks });
    }

    /// Sifts every Schreier generator not yet tried, deepest level first.
    fn close(&mut self, allowance: &mut Allowance<'_>) -> Result<(), Stop> {
        let mut pending = self.levels.len();
        while let Some(depth) = pending.checked_sub(1) {
            pending = match self.next_residue(depth, allowance)? {
                Some(residue) => {
                    self.add_strong(residue, self.levels[depth].rank + 1);
                    self.levels.len()
                }
                None => depth,
            };
        }
        Ok(())
    }

    /// Grows a level's orbit until it meets an element that the deeper levels lack.
    fn next_residue(&mut self, depth: usize, allowance: &mut Allowance<'_>) -> Result<Option<Packed>, Stop> {
        let is_done = |coset: &Transversal| coset.tried == self.levels[depth].generators.len();
        let Some(mut index) = self.levels[depth].cosets.iter().position(|coset| !is_done(coset)) else {
            return Ok(None);
        };
        let (mut product, mut element) = (self.layout.identity().clone(), self.layout.identity().clone());
        while index < self.levels[depth].cosets.len() {
            let level = &mut self.levels[depth];
            let coset = &mut level.cosets[index];
            let Some(&generator) = level.generators.get(coset.tried) else {
                index += 1;
                continue;
            };
            coset.tried += 1;
            let generator = &self.strong[generator].element;
            let source = self.layout.source(generator, coset.source);
            self.layout.compose_into(generator, &coset.element, &mut product);
            if let Some(&known) = level.coset_of.get(&source) {
                self.layout.compose_into(&level.cosets[known].inverse, &product, &mut element);
                if element != *self.layout.identity() {
                    allowance
                        .spend((2 + self.sift(depth + 1, &mut element, &mut product)) * self.layout.cost())?;
                    if element != *self.layout.identity() {
                        return Ok(Some(element));
                    }
                }
            } else {
                self.grant.resize(self.grant.bytes() + 2 * self.layout.bytes() + BYTES_PER_COSET)?;
                allowance.spend(self.layout.cost())?;
                level.coset_of.insert(source, level.cosets.len());
                level.cosets.push(Transversal {
                    source,
                    inverse: product.inverse(),
                    element: product.clone(),
                    tried: 0,
                });
            }
        }
        Ok(None)
    }
}
