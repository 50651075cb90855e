//! A stabiliser chain whose cosets carry short words, after Minkwitz. It solves any group.

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::merging::{Merger, below};
use crate::control::{Control, Stop};
use crate::perm::{Layout, Packed, Point, Transform};
use crate::puzzle::Step;

/// A word that must be longer than this is of no use to anyone.
const LONGEST_WORD: usize = 1 << 20;
/// The work spent on shortening the words once there is one for every coset.
const POLISH: usize = 30_000_000;

/// A word and its effect.
#[derive(Clone, Debug)]
pub struct Spelt {
    pub word: Vec<Step>,
    pub effect: Packed,
    pub inverse: Packed,
}

/// Moves in packed form, with the arithmetic of words and their effects.
#[derive(Debug)]
pub struct Speller {
    pub layout: Layout,
    /// For each move, its powers from 0.
    powers: Vec<Vec<Packed>>,
}

impl Speller {
    pub fn new(points: usize, moves: &[Transform], merger: &Merger) -> Self {
        let layout = Layout::new(points, moves);
        let powers = |(turn, index): (&Transform, u16)| {
            let once = layout.pack(turn).expect("the layout was made for these");
            let next = |power: &Packed| Some(layout.compose(power, &once));
            std::iter::successors(Some(layout.identity().clone()), next)
                .take(merger.powers(index).count() + 1)
                .collect()
        };
        Self { powers: moves.iter().zip(0..).map(powers).collect(), layout }
    }

    pub fn effect(&self, step: Step) -> &Packed {
        &self.powers[usize::from(step.index)][usize::from(step.power)]
    }

    pub fn spell(&self, word: Vec<Step>) -> Spelt {
        let (mut effect, mut scratch) = (self.layout.identity().clone(), self.layout.identity().clone());
        for &step in &word {
            self.layout.compose_into(&effect, self.effect(step), &mut scratch);
            std::mem::swap(&mut effect, &mut scratch);
        }
        Spelt { word, inverse: effect.inverse(), effect }
    }

    pub fn product(&self, first: &Spelt, next: &Spelt, merger: &Merger) -> Spelt {
        let mut word = first.word.clone();
        merger.extend(&mut word, next.word.iter().copied());
        Spelt {
            word,
            effect: self.layout.compose(&first.effect, &next.effect),
            inverse: self.layout.compose(&next.inverse, &first.inverse),
        }
    }
}

impl Spelt {
    pub fn inverted(&self, merger: &Merger) -> Self {
        Self {
            word: merger.inverse(&self.word).collect(),
            effect: self.inverse.clone(),
            inverse: self.effect.clone(),
        }
    }
}

#[derive(Debug)]
pub struct WordChain {
    pub speller: Speller,
    levels: Vec<Level>,
}

#[derive(Debug)]
struct Level {
    base: Point,
    size: usize,
    /// The identity is left out.
    cosets: Vec<Spelt>,
    coset_of: FxHashMap<Point, usize>,
}

impl WordChain {
    /// `base` lists the base points of a stabiliser chain of the moves' group, each with its orbit's size.
    pub fn new(
        moves: &[Transform],
        base: &[(Point, usize)],
        merger: &Merger,
        control: &Control,
    ) -> Result<Self, Stop> {
        let points = moves.first().map_or(0, |turn| turn.sources().len());
        let levels = base.iter().map(|&(base, size)| Level {
            base,
            size,
            cosets: Vec::new(),
            coset_of: FxHashMap::default(),
        });
        let mut chain = Self { speller: Speller::new(points, moves, merger), levels: levels.collect() };
        let wanted: usize = base.iter().map(|(_, size)| size - 1).sum();
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let (mut longest, mut work, mut polished, mut stale) = (12, 0, 0, 0);
        for &step in &merger.steps {
            chain.offer(chain.speller.spell(vec![step]), 0, longest, merger, &mut work);
        }
        loop {
            let found: usize = chain.levels.iter().map(|level| level.cosets.len()).sum();
            control.report("Finding words for a stabiliser chain", found as u64, wanted as u64);
            if found == wanted && (polished > POLISH || stale >= 2 || wanted == 0) {
                return Ok(chain);
            }
            control.check()?;
            let (before, total) = (work, chain.total_length());
            for _ in 0..100 + 10 * wanted {
                let (spelt, level) = chain.candidate(merger, &mut random);
                chain.offer(spelt, level, longest, merger, &mut work);
            }
            if found == wanted {
                polished += work - before;
                stale = if chain.total_length() == total { stale + 1 } else { 0 };
            } else if longest > LONGEST_WORD {
                return Err(Stop::OutOfBudget);
            } else {
                longest += longest / 4;
            }
        }
    }

    fn total_length(&self) -> usize {
        self.levels.iter().flat_map(|level| &level.cosets).map(|coset| coset.word.len()).sum()
    }

    /// A short random word, or a product of two cosets with the first level whose group surely holds it.
    fn candidate(&self, merger: &Merger, random: &mut ChaCha8Rng) -> (Spelt, usize) {
        let depth = below(self.levels.len(), random);
        let deeper = if random.random() { depth } else { depth + below(self.levels.len() - depth, random) };
        let mut pick =
            |depth: usize| self.levels[depth].cosets.get(below(self.levels[depth].cosets.len(), random));
        match (pick(deeper), pick(depth), below(8, random)) {
            (Some(one), Some(other), 0..3) => (self.speller.product(one, other, merger), depth),
            (Some(one), Some(other), 3..6) => {
                (self.speller.product(&one.inverted(merger), other, merger), depth)
            }
            (Some(one), _, 6) => {
                let setup = self.speller.spell(vec![merger.random_step(random)]);
                (
                    self.speller.product(
                        &self.speller.product(&setup, one, merger),
                        &setup.inverted(merger),
                        merger,
                    ),
                    0,
                )
            }
            _ => (self.speller.spell(merger.random_word(1 + below(8, random), random)), 0),
        }
    }

    /// Sifts a word down from a level, leaving it wherever it is shorter than the coset's own.
    fn offer(
        &mut self,
        mut spelt: Spelt,
        first_level: usize,
        longest: usize,
        merger: &Merger,
        work: &mut usize,
    ) {
        let speller = &self.speller;
        for level in &mut self.levels[first_level..] {
            let source = speller.layout.source(&spelt.effect, level.base);
            if source == level.base {
                continue;
            }
            *work += 8 * speller.layout.cost() + 4 * spelt.word.len();
            let back = speller.layout.source(&spelt.inverse, level.base);
            let is_shorter = |level: &Level, source| {
                level
                    .coset_of
                    .get(&source)
                    .is_none_or(|&coset| spelt.word.len() < level.cosets[coset].word.len())
            };
            if back != source && is_shorter(level, back) {
                level.store(back, spelt.inverted(merger));
            }
            if is_shorter(level, source) {
                let Some(longer) = level.store(source, spelt) else { return };
                spelt = longer;
            }
            spelt = speller.product(&level.cosets[level.coset_of[&source]].inverted(merger), &spelt, merger);
            if spelt.word.len() > longest {
                return;
            }
        }
    }

    /// A word that does to every base point what `element`, a member of the group, does.
    pub fn word(&self, mut element: Packed, merger: &Merger) -> Option<Vec<Step>> {
        let (layout, mut word) = (&self.speller.layout, Vec::new());
        for level in &self.levels {
            let source = layout.source(&element, level.base);
            if source != level.base {
                let coset = &level.cosets[*level.coset_of.get(&source)?];
                merger.extend(&mut word, coset.word.iter().copied());
                element = layout.compose(&coset.inverse, &element);
            }
        }
        Some(word)
    }

    /// The shortest word found after trying some short random starts.
    pub fn short_word(
        &self,
        element: &Transform,
        tries: usize,
        merger: &Merger,
        random: &mut impl Rng,
        control: &Control,
    ) -> Option<Vec<Step>> {
        let element = self.speller.layout.pack(element)?;
        let mut best = self.word(element.clone(), merger)?;
        let tries =
            (tries * 50 / (50 + best.len() + self.speller.layout.cost())).min(best.len().saturating_pow(4));
        for _ in (0..tries).take_while(|_| control.check().is_ok()) {
            let mut start = self.speller.spell(merger.random_word(1 + below(7, random), random));
            merger.extend(
                &mut start.word,
                self.word(self.speller.layout.compose(&start.inverse, &element), merger)?,
            );
            if merger.length(&start.word) < merger.length(&best) {
                best = start.word;
            }
        }
        Some(best)
    }
}

impl Level {
    /// Returns the word that was there before.
    fn store(&mut self, source: Point, spelt: Spelt) -> Option<Spelt> {
        let coset = *self.coset_of.entry(source).or_insert(self.cosets.len());
        debug_assert!(coset < self.size - 1);
        if coset < self.cosets.len() {
            return Some(std::mem::replace(&mut self.cosets[coset], spelt));
        }
        self.cosets.push(spelt);
        None
    }
}
