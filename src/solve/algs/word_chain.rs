//! A stabiliser chain whose cosets carry short words, after Minkwitz. It solves any group.

use rustc_hash::FxHashMap;

use super::{PackedMoves, Word};
use crate::model::Merger;
use crate::model::Step;
use crate::perm::{Packed, Permutation, Point};
use crate::runtime::Random;
use crate::runtime::{Activity, Control, Grant, Stop};

/// A word that must be longer than this is of no use to anyone.
const LONGEST_WORD: usize = 1 << 20;
/// The work spent on shortening the words once there is one for every coset.
const POLISH: usize = 30_000_000;
const BYTES_PER_COSET: usize = 128;

#[derive(Debug)]
pub(crate) struct WordChain {
    moves: PackedMoves,
    levels: Vec<WordLevel>,
    grant: Grant,
}

#[derive(Debug)]
struct WordLevel {
    base: Point,
    size: usize,
    /// The identity is left out.
    cosets: Vec<Word>,
    coset_of: FxHashMap<Point, usize>,
}

impl WordChain {
    /// `base` lists the base points of a stabiliser chain of the moves' group, each with its orbit's size.
    pub(crate) fn new(
        moves: &[Permutation],
        base: &[(Point, usize)],
        merger: &Merger,
        control: &Control,
    ) -> Result<Self, Stop> {
        let points = moves.first().map_or(0, |turn| turn.sources().len());
        let levels = base.iter().map(|&(base, size)| WordLevel {
            base,
            size,
            cosets: Vec::new(),
            coset_of: FxHashMap::default(),
        });
        let moves = PackedMoves::new(points, moves, merger, control)?;
        let wanted: usize = base.iter().map(|(_, size)| size - 1).sum();
        let fixed_bytes = wanted.saturating_mul(2 * moves.layout.bytes() + BYTES_PER_COSET);
        let mut chain = Self { moves, levels: levels.collect(), grant: control.grant(fixed_bytes)? };
        let stage = control.stage(Activity::Preparing, "Finding words for a stabiliser chain", wanted);
        let mut random = Random::new(0);
        let (mut longest, mut work, mut polished, mut stale) = (12, 0, 0, 0);
        for &step in &merger.steps {
            chain.offer(chain.moves.word(vec![step]), 0, longest, merger, &mut work);
        }
        loop {
            let found: usize = chain.levels.iter().map(|level| level.cosets.len()).sum();
            if found == wanted && (polished > POLISH || stale >= 2 || wanted == 0) {
                return Ok(chain);
            }
            let (before, total) = (work, chain.total_length());
            for tried in 0..100 + 10 * wanted {
                if tried % 64 == 0 {
                    stage.reach(found)?;
                }
                if tried % 1024 == 0 {
                    chain.grant.resize(fixed_bytes + 2 * size_of::<Step>() * chain.total_length())?;
                }
                let (word, level) = chain.candidate(merger, &mut random);
                chain.offer(word, level, longest, merger, &mut work);
            }
            if found == wanted {
                polished += work - before;
                stale = if chain.total_length() == total { stale + 1 } else { 0 };
            } else if longest > LONGEST_WORD {
                return Err(Stop::TooHard);
            } else {
                longest += longest / 4;
            }
        }
    }

    fn total_length(&self) -> usize {
        self.levels.iter().flat_map(|level| &level.cosets).map(|coset| coset.steps.len()).sum()
    }

    /// A short random word, or a product of two cosets with the first level whose group surely holds it.
    fn candidate(&self, merger: &Merger, random: &mut Random) -> (Word, usize) {
        let depth = random.below(self.levels.len());
        let deeper = if random.coin() { depth } else { depth + random.below(self.levels.len() - depth) };
        let mut pick =
            |depth: usize| self.levels[depth].cosets.get(random.below(self.levels[depth].cosets.len()));
        match (pick(deeper), pick(depth), random.below(8)) {
            (Some(one), Some(other), 0..3) => (self.moves.product(one, other, merger), depth),
            (Some(one), Some(other), 3..6) => {
                (self.moves.product(&one.inverted(merger), other, merger), depth)
            }
            (Some(one), _, 6) => {
                let setup = self.moves.word(vec![merger.random_step(random)]);
                (
                    self.moves.product(
                        &self.moves.product(&setup, one, merger),
                        &setup.inverted(merger),
                        merger,
                    ),
                    0,
                )
            }
            _ => (self.moves.word(merger.random_word(1 + random.below(8), random)), 0),
        }
    }

    /// Sifts a word down from a level, leaving it wherever it is shorter than the coset's own.
    fn offer(
        &mut self,
        mut word: Word,
        first_level: usize,
        longest: usize,
        merger: &Merger,
        work: &mut usize,
    ) {
        let moves = &self.moves;
        for level in &mut self.levels[first_level..] {
            let source = moves.layout.source(&word.effect, level.base);
            if source == level.base {
                continue;
            }
            *work += 8 * moves.layout.cost() + 4 * word.steps.len();
            let back = moves.layout.source(&word.inverse, level.base);
            let is_shorter = |level: &WordLevel, source| {
                level
                    .coset_of
                    .get(&source)
                    .is_none_or(|&coset| word.steps.len() < level.cosets[coset].steps.len())
            };
            if back != source && is_shorter(level, back) {
                level.store(back, word.inverted(merger));
            }
            if is_shorter(level, source) {
                let Some(longer) = level.store(source, word) else { return };
                word = longer;
            }
            word = moves.product(&level.cosets[level.coset_of[&source]].inverted(merger), &word, merger);
            if word.steps.len() > longest {
                return;
            }
        }
    }

    /// A word that does to every base point what `element`, a member of the group, does.
    fn word(&self, mut element: Packed, merger: &Merger) -> Option<Vec<Step>> {
        let (layout, mut word) = (&self.moves.layout, Vec::new());
        for level in &self.levels {
            let source = layout.source(&element, level.base);
            if source != level.base {
                let coset = &level.cosets[*level.coset_of.get(&source)?];
                merger.extend(&mut word, coset.steps.iter().copied());
                element = layout.compose(&coset.inverse, &element);
            }
        }
        Some(word)
    }

    /// The words, in order, that together bring the contents of some points to the first base points.
    pub(crate) fn carrying<const N: usize>(&self, mut points: [Point; N]) -> impl Iterator<Item = &[Step]> {
        self.levels.iter().take(N).enumerate().filter_map(move |(depth, level)| {
            let coset = &level.cosets[*level.coset_of.get(&points[depth])?];
            points = points.map(|point| self.moves.layout.source(&coset.inverse, point));
            Some(&coset.steps[..])
        })
    }

    /// The shortest word found after trying some short random starts.
    pub(crate) fn short_word(
        &self,
        element: &Permutation,
        tries: usize,
        merger: &Merger,
        random: &mut Random,
        control: &Control,
    ) -> Option<Vec<Step>> {
        let element = self.moves.layout.pack(element)?;
        let mut best = self.word(element.clone(), merger)?;
        let tries =
            (tries * 50 / (50 + best.len() + self.moves.layout.cost())).min(best.len().saturating_pow(4));
        for _ in (0..tries).take_while(|_| control.check().is_ok()) {
            let mut start = self.moves.word(merger.random_word(1 + random.below(7), random));
            merger.extend(
                &mut start.steps,
                self.word(self.moves.layout.compose(&start.inverse, &element), merger)?,
            );
            if merger.length(&start.steps) < merger.length(&best) {
                best = start.steps;
            }
        }
        Some(best)
    }
}

impl WordLevel {
    /// Returns the word that was there before.
    fn store(&mut self, source: Point, word: Word) -> Option<Word> {
        let coset = *self.coset_of.entry(source).or_insert(self.cosets.len());
        debug_assert!(coset < self.size - 1);
        if coset < self.cosets.len() {
            return Some(std::mem::replace(&mut self.cosets[coset], word));
        }
        self.cosets.push(word);
        None
    }
}
