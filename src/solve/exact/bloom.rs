//! The positions within some distance of the target, as a Bloom filter: it never misses one, and seldom adds one.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::runtime::{Control, Stop};
use crate::table::{Table, prefetch};

/// With fewer bits than this for each position, setting two bits errs less than setting four.
const CROWDED: f64 = 6.0;

/// All the bits of one position lie in one word, so a probe reads memory once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BloomSize {
    pub words: usize,
    pub bits_set: u32,
}

#[derive(Debug)]
pub(crate) struct BloomFilter {
    pub shape: BloomSize,
    pub table: Table,
    /// The share of absent positions that it takes for present.
    pub error_rate: f64,
    /// Roughly how many different positions it holds.
    pub entries: f64,
}

impl BloomSize {
    /// At most `most_bytes`, and no more than `entries` can use. Sizes come in steps, so that cached tables match.
    pub(crate) fn new(entries: f64, most_bytes: usize) -> Self {
        let words = ((entries * 0.4) as usize).min(most_bytes / 8).max(64);
        let words = words >> (words.ilog2() - 2) << (words.ilog2() - 2);
        Self { words, bits_set: if 64.0 * (words as f64) < CROWDED * entries { 2 } else { 4 } }
    }

    pub(crate) fn bytes(self) -> usize {
        8 * self.words
    }

    pub(crate) fn expected_error_rate(self, entries: f64) -> f64 {
        let load = entries * f64::from(self.bits_set) / (64.0 * self.words as f64);
        (1.0 - (-load).exp()).powi(self.bits_set as i32)
    }

    #[inline(always)]
    fn word(self, hash: u64) -> usize {
        ((u128::from(hash) * self.words as u128) >> 64) as usize
    }

    #[inline(always)]
    fn mask(self, hash: u64) -> u64 {
        let bit = |index: u32| 1 << (hash >> (6 + 6 * index) & 63);
        bit(0) | bit(1) | if self.bits_set == 4 { bit(2) | bit(3) } else { 0 }
    }

    #[inline]
    pub(crate) fn prefetch<T>(self, words: &[T], hashes: &[u64]) {
        hashes.iter().for_each(|&hash| prefetch(words, self.word(hash)));
    }

    #[inline]
    pub(crate) fn insert(self, words: &[AtomicU64], hashes: &[u64]) {
        for &hash in hashes {
            let (word, mask) = (&words[self.word(hash)], self.mask(hash));
            word.fetch_or(mask, Ordering::Relaxed);
        }
    }
}

impl BloomFilter {
    /// Lets `fill` insert every position into empty words.
    pub(crate) fn build(
        shape: BloomSize,
        control: &Control,
        fill: impl FnOnce(&[AtomicU64]) -> Result<(), Stop>,
    ) -> Result<Self, Stop> {
        let mut table = Table::zeroed(shape.bytes(), control)?;
        fill(table.atomic_words())?;
        Ok(Self::new(shape, table))
    }

    pub(crate) fn new(shape: BloomSize, table: Table) -> Self {
        let sample: &[u64] = bytemuck::cast_slice(&table[..shape.bytes().min(1 << 16)]);
        let mean = |power: u32| {
            let shares = sample.iter().map(|word| (f64::from(word.count_ones()) / 64.0).powi(power as i32));
            shares.sum::<f64>() / sample.len() as f64
        };
        let entries =
            -(1.0 - mean(1).min(0.999)).ln() * 64.0 * shape.words as f64 / f64::from(shape.bits_set);
        Self { shape, error_rate: mean(shape.bits_set), entries: entries.max(1.0), table }
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        bytemuck::cast_slice(&self.table)
    }

    #[inline]
    pub(crate) fn prefetch(&self, hashes: &[u64]) {
        self.shape.prefetch(self.words(), hashes);
    }

    /// The places of the hashes that may be present.
    #[inline]
    pub(crate) fn hits<'a>(&'a self, hashes: &'a [u64]) -> impl Iterator<Item = usize> + 'a {
        let (shape, words) = (self.shape, self.words());
        let is_present = move |hash: u64| shape.mask(hash) & !words[shape.word(hash)] == 0;
        hashes.iter().enumerate().filter(move |&(_, &hash)| is_present(hash)).map(|(place, _)| place)
    }
}
