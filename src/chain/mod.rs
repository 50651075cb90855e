//! Stabiliser chains by the deterministic Schreier-Sims method: every answer is certain.
//!
//! Each element of the group is one coset of each level, applied in order: the first brings the
//! right content to the first base point, and the later ones leave it there.

mod colouring;

use num_bigint::BigUint;
use rand::prelude::*;
use rustc_hash::FxHashMap;

pub(crate) use colouring::Matcher;

use crate::control::{Budget, Stop};
use crate::perm::{Layout, Packed, Point, Transform};

const MAX_BYTES: usize = 1 << 30;

/// A permutation group, held so that its order and its members are known at once.
#[derive(Clone, Debug)]
pub struct Chain {
    layout: Layout,
    /// Every point. A level's group fixes all points that come before its base point here.
    order: Vec<Point>,
    levels: Vec<Level>,
    strong: Vec<Strong>,
    complete: bool,
}

#[derive(Clone, Debug)]
struct Strong {
    element: Packed,
    /// It generates the levels with these ranks: earlier ones have it as a product already.
    ranks: std::ops::RangeInclusive<usize>,
}

#[derive(Clone, Debug)]
struct Level {
    /// The place of the base point in `Chain::order`.
    rank: usize,
    generators: Vec<usize>,
    cosets: Vec<Coset>,
    coset_of: FxHashMap<Point, usize>,
}

#[derive(Clone, Debug)]
struct Coset {
    /// The point whose content `element` brings to the base point.
    source: Point,
    element: Packed,
    inverse: Packed,
    /// How many of the level's generators have been tried on it.
    tried: usize,
}

impl Chain {
    /// Builds the chain of the group that `generators` generate on `points` points.
    ///
    /// # Panics
    /// If a generator does not have `points` points.
    pub fn new(points: usize, generators: &[Transform]) -> Result<Self, Stop> {
        let chain = Self::within((0..points as Point).collect(), generators, &mut Budget::new(u64::MAX));
        if chain.complete { Ok(chain) } else { Err(Stop::OutOfBudget) }
    }

    /// Builds as much as the budget allows, taking base points in `order`, which lists every point.
    pub(crate) fn within(order: Vec<Point>, generators: &[Transform], budget: &mut Budget) -> Self {
        let layout = Layout::new(order.len(), generators);
        let mut chain = Self { layout, order, levels: Vec::new(), strong: Vec::new(), complete: false };
        let mut scratch = chain.layout.identity().clone();
        chain.complete = generators.iter().all(|generator| {
            let mut element = chain.layout.pack(generator).expect("the layout was made for these");
            chain.sift(0, &mut element, &mut scratch);
            chain.add_strong(element, 0);
            chain.close(budget).is_ok()
        });
        chain
    }

    /// The number of elements.
    pub fn order(&self) -> BigUint {
        self.levels.iter().map(|level| BigUint::from(level.cosets.len())).product()
    }

    /// False if the budget ran out. The order is then only a lower bound.
    pub(crate) fn is_complete(&self) -> bool {
        self.complete
    }

    /// Says whether `transform` is in the group.
    pub fn contains(&self, transform: &Transform) -> bool {
        transform.sources().len() == self.order.len()
            && self.layout.pack(transform).is_some_and(|mut element| {
                self.sift(0, &mut element, &mut self.layout.identity().clone());
                element == *self.layout.identity()
            })
    }

    /// Draws an element, each as likely as any other.
    pub(crate) fn random(&self, random: &mut impl Rng) -> Transform {
        let product = self.levels.iter().fold(self.layout.identity().clone(), |product, level| {
            self.layout.compose(
                &product,
                &level.cosets[random.random_range(0..level.cosets.len() as u32) as usize].element,
            )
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
            let level = Level {
                rank,
                generators: (0..self.strong.len())
                    .filter(|&old| self.strong[old].ranks.contains(&rank))
                    .collect(),
                cosets: vec![Coset {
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
    fn close(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        let mut pending = self.levels.len();
        while let Some(depth) = pending.checked_sub(1) {
            pending = match self.next_residue(depth, budget)? {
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
    fn next_residue(&mut self, depth: usize, budget: &mut Budget) -> Result<Option<Packed>, Stop> {
        let is_done = |coset: &Coset| coset.tried == self.levels[depth].generators.len();
        let Some(mut index) = self.levels[depth].cosets.iter().position(|coset| !is_done(coset)) else {
            return Ok(None);
        };
        let stored: usize = self.levels.iter().map(|level| 2 * level.cosets.len()).sum();
        let mut room = Budget::new((MAX_BYTES / self.layout.bytes()).saturating_sub(stored) as u64);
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
                    budget
                        .spend((2 + self.sift(depth + 1, &mut element, &mut product)) * self.layout.cost())?;
                    if element != *self.layout.identity() {
                        return Ok(Some(element));
                    }
                }
            } else {
                room.spend(2)?;
                level.coset_of.insert(source, level.cosets.len());
                level.cosets.push(Coset {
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
