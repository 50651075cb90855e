//! Breadth-first search over ranked positions, at two bits each.
//!
//! Each row has two planes of bits. A position has neither bit until it is found, and both once it is
//! old. The planes take turns: the frontier has its bit in one alone, and the next level in the other.
//! A thread writes only the row that it works on, so no write needs a lock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{Simd, dispatch, mask8x64, prelude::*, u8x64};
use rayon::prelude::*;

use super::graph::least_of;
use super::ranking::{Link, Ranking};
use super::{Method, SAMPLE};
use crate::control::{Control, Stop};
use crate::puzzle::State;
use crate::table::{Table, prefetch};

/// The positions that one call of `advance` looks at: a few seconds of work.
const SLICE: usize = 1 << 29;
/// The positions in one thread's job.
const JOB: usize = 1 << 18;

pub struct Ranked {
    ranking: Ranking,
    table: Table,
    /// For each row, its number of positions on the frontier.
    widths: Vec<u32>,
    depth: usize,
    next_row: usize,
}

/// One level's view of the table.
struct Layer<'a> {
    ranking: &'a Ranking,
    table: &'a [AtomicU64],
    widths: &'a [u32],
    words: usize,
    frontier_plane: usize,
}

struct Scratch {
    bits: Vec<u64>,
    marks: Vec<u8>,
    ones: Ones,
    columns: Vec<u16>,
}

/// The places of a row's set bits, each as its word and its bit there.
struct Ones {
    level: fearless_simd::Level,
    words: Vec<u16>,
    bits: Vec<u8>,
}

impl Ones {
    /// Lists them with no branch for each bit, which could not be predicted.
    fn of(&mut self, row: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
        let count = dispatch!(self.level, simd => list_ones(simd, row, &mut self.words, &mut self.bits));
        self.words.iter().zip(&self.bits[..count]).map(|(&first, &bit)| usize::from(first) + usize::from(bit))
    }
}

#[inline(always)] // Must inline into the dispatched caller to get its CPU features.
fn list_ones<S: Simd>(simd: S, row: impl Iterator<Item = u64>, words: &mut [u16], bits: &mut [u8]) -> usize {
    let (places, mut count) = (u8x64::from_fn(simd, |bit| bit as u8), 0);
    for (index, word) in row.enumerate() {
        places.compress(mask8x64::from_bitmask(simd, word)).store_slice(&mut bits[count..count + 64]);
        words[count..count + 64].fill(64 * index as u16);
        count += word.count_ones() as usize;
    }
    count
}

fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// Gathers 64 bytes of 0 or 1 into the bits of a word.
fn packed(marks: &[u8]) -> u64 {
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    marks.as_chunks().0.iter().rev().fold(0, |word, eight| word << 8 | gather(eight))
}

impl Layer<'_> {
    /// The frontier's plane and the other one.
    fn planes(&self, row: usize) -> (&[AtomicU64], &[AtomicU64]) {
        let (first, second) = self.table[2 * row * self.words..][..2 * self.words].split_at(self.words);
        if self.frontier_plane == 0 { (first, second) } else { (second, first) }
    }

    fn frontier(&self, row: usize) -> impl Iterator<Item = u64> {
        let (own, other) = self.planes(row);
        own.iter().zip(other).map(|(own, other)| own.load(Relaxed) & !other.load(Relaxed))
    }

    fn unseen(&self, row: usize) -> impl Iterator<Item = u64> {
        let (own, other) = self.planes(row);
        own.iter().zip(other).map(|(own, other)| !(own.load(Relaxed) | other.load(Relaxed)))
    }

    /// Marks the unseen positions of a row that are next to the frontier, from whichever side costs less.
    fn expand(&self, row: usize, scratch: &mut Scratch) {
        let next = self.planes(row).1;
        for link in self.live_links(row).filter(|link| link.is_straight()) {
            for ((next, unseen), near) in
                next.iter().zip(self.unseen(row)).zip(self.frontier(link.row as usize))
            {
                next.store(next.load(Relaxed) | unseen & near, Relaxed);
            }
        }
        let widths = || self.crossed_links(row).map(|link| self.widths[link.row as usize] as f32);
        let outward: f32 = widths().sum();
        if outward == 0.0 {
            return;
        }
        let mut left = self.unseen(row).map(u64::count_ones).sum::<u32>() as f32;
        let mut inward = left;
        for width in widths() {
            inward += left;
            left *= 1.0 - width / self.ranking.columns as f32;
        }
        scratch.marks.fill(0);
        let are_misses = inward < outward;
        if are_misses {
            self.mark_misses(row, scratch)
        } else {
            self.mark_neighbours(row, scratch)
        }
        let flip = if are_misses { u64::MAX } else { 0 };
        for ((next, unseen), marks) in next.iter().zip(self.unseen(row)).zip(scratch.marks.chunks(64)) {
            next.store(next.load(Relaxed) | unseen & (packed(marks) ^ flip), Relaxed);
        }
    }

    /// A row's links to rows that have some of the frontier.
    fn live_links(&self, row: usize) -> impl Iterator<Item = Link> {
        self.ranking.links(row).iter().copied().filter(|link| self.widths[link.row as usize] > 0)
    }

    /// Those of them that shuffle the columns.
    fn crossed_links(&self, row: usize) -> impl Iterator<Item = Link> {
        self.live_links(row).filter(|link| !link.is_straight())
    }

    /// Starts loading what `expand` will read of a row's neighbours.
    fn prefetch(&self, row: usize) {
        for link in self.live_links(row) {
            let first = 2 * link.row as usize * self.words;
            (first..first + 2 * self.words).step_by(8).for_each(|word| prefetch(self.table, word));
        }
    }

    fn mark_neighbours(&self, row: usize, Scratch { marks, ones, .. }: &mut Scratch) {
        for link in self.crossed_links(row) {
            let (shuffle, marks) = (self.ranking.shuffle_back(link), &mut marks[..]);
            ones.of(self.frontier(link.row as usize))
                .for_each(|column| marks[usize::from(shuffle[column])] = 1);
        }
    }

    fn mark_misses(&self, row: usize, Scratch { bits, marks, ones, columns }: &mut Scratch) {
        columns.clear();
        columns.extend(ones.of(self.unseen(row)).map(|column| column as u16));
        for link in self.crossed_links(row) {
            if columns.is_empty() {
                return;
            }
            bits.clear();
            bits.extend(self.frontier(link.row as usize));
            let (shuffle, bits, left, mut kept) =
                (self.ranking.shuffle(link), &bits[..], &mut columns[..], 0);
            // Without a branch, which would be a coin toss.
            for place in 0..left.len() {
                let column = left[place];
                let image = usize::from(shuffle[usize::from(column)]);
                left[kept] = column;
                kept += (!bits[image / 64] >> (image % 64) & 1) as usize;
            }
            columns.truncate(kept);
        }
        columns.iter().for_each(|&column| marks[usize::from(column)] = 1);
    }
}

impl Ranked {
    pub fn new(ranking: Ranking) -> Result<Self, Stop> {
        let words = ranking.columns.div_ceil(64);
        let mut table = Table::zeroed(16 * words * ranking.rows)?;
        let planes: &mut [u64] = bytemuck::cast_slice_mut(&mut table);
        // The bits past the last column are old from the start.
        let padding = !(u64::MAX >> (64 * words - ranking.columns));
        planes.chunks_mut(words).for_each(|plane| plane[words - 1] = padding);
        for &(row, column) in &ranking.seeds {
            planes[2 * row * words + column / 64] |= 1 << (column % 64);
        }
        let mut ranked = Self { widths: Vec::new(), ranking, table, depth: 0, next_row: 0 };
        ranked.measure(false);
        Ok(ranked)
    }

    fn layer(&mut self) -> Layer<'_> {
        let (ranking, words) = (&self.ranking, self.ranking.columns.div_ceil(64));
        Layer {
            ranking,
            table: self.table.atomic_words(),
            widths: &self.widths,
            words,
            frontier_plane: self.depth % 2,
        }
    }

    /// Counts the frontier of each row, perhaps after making the one before it old.
    fn measure(&mut self, retires: bool) -> u64 {
        let layer = self.layer();
        let width = |row: usize| {
            let (own, other) = layer.planes(row);
            if retires {
                own.iter()
                    .zip(other)
                    .for_each(|(own, other)| own.store(own.load(Relaxed) | other.load(Relaxed), Relaxed));
            }
            layer.frontier(row).map(u64::count_ones).sum()
        };
        let rows = (0..layer.ranking.rows).into_par_iter().with_min_len(JOB / layer.ranking.columns);
        self.widths = rows.map(width).collect();
        self.widths.iter().copied().map(u64::from).sum()
    }

    /// The next row of the level under way, and the table.
    pub fn snapshot(&self) -> (usize, &[u8]) {
        (self.next_row, &self.table)
    }

    pub fn restore<E>(
        &mut self,
        depth: usize,
        next_row: usize,
        read: impl FnOnce(&mut [u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        read(&mut self.table)?;
        (self.depth, self.next_row) = (depth, next_row.min(self.ranking.rows));
        self.measure(false);
        Ok(())
    }
}

impl Method for Ranked {
    fn advance(&mut self, control: &Control) -> Result<Option<u64>, Stop> {
        let (rows, columns, first) = (self.ranking.rows, self.ranking.columns, self.next_row);
        let (end, job) = (rows.min(first + SLICE / columns), JOB / columns);
        let (task, done) = (format!("depth {}", self.depth + 1), AtomicU64::new(first as u64));
        let (simd, layer) = (fearless_simd::Level::new(), self.layer());
        (first..end).into_par_iter().step_by(job).try_for_each(|first| {
            let (room, last) = (64 * layer.words, end.min(first + job) - 1);
            let ones = Ones { level: simd, words: vec![0; room], bits: vec![0; room] };
            let mut scratch = Scratch { bits: Vec::new(), marks: vec![0; room], ones, columns: Vec::new() };
            for row in first..=last {
                layer.prefetch(last.min(row + 1));
                layer.expand(row, &mut scratch);
            }
            control.report(&task, done.fetch_add(job as u64, Relaxed), rows as u64);
            control.check()
        })?;
        if end < rows {
            self.next_row = end;
            return Ok(None);
        }
        control.report(&task, 1, 1);
        (self.depth, self.next_row) = (self.depth + 1, 0);
        Ok(Some(self.measure(true) / self.ranking.rotations.len().max(1) as u64))
    }

    fn sample(&self) -> Vec<State> {
        let words = self.ranking.columns.div_ceil(64);
        let planes: &[u64] = bytemuck::cast_slice(&self.table);
        let in_row = |row: usize| {
            let word =
                move |index: usize| planes[2 * row * words + index] ^ planes[(2 * row + 1) * words + index];
            (0..words).flat_map(move |index| {
                ones(word(index)).map(move |bit| self.ranking.position(row, 64 * index + bit))
            })
        };
        let is_least = |state: &State| least_of(state, &self.ranking.rotations) == *state;
        (0..self.ranking.rows)
            .filter(|&row| self.widths[row] > 0)
            .flat_map(in_row)
            .filter(is_least)
            .take(SAMPLE)
            .collect()
    }

    fn ranked(&mut self) -> Option<&mut Ranked> {
        Some(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_simd_level_lists_the_bits_that_the_scalar_form_does() {
        let row = [0, u64::MAX, 1 << 63, 0x0123_4567_89ab_cdef, 1];
        let expected: Vec<usize> =
            (0..row.len()).flat_map(|index| ones(row[index]).map(move |bit| 64 * index + bit)).collect();
        for level in crate::search::simd_levels() {
            let mut list = Ones { level, words: vec![0; 64 * row.len()], bits: vec![0; 64 * row.len()] };
            assert_eq!(list.of(row.into_iter()).collect::<Vec<_>>(), expected);
        }
    }
}
