//! Breadth-first search in two bits an entry, for distance tables and for the 3x3x3's pruning tables.
//!
//! One plane of bits holds the entries at even distances, and another those at odd ones. A row only
//! ever collects from its neighbours' rows. So threads share nothing that they write, the inner
//! loops stay in the first-level cache, and symmetric entries need no care.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{Level, Simd, dispatch, mask8x64, prelude::*, u8x64};

use crate::runtime::parallel::*;
use crate::runtime::{Activity, Control, Grant, Stage, Stop};
use crate::table::{Table, prefetch};

/// The entries in one thread's job, unless a block has more.
const JOB: usize = 1 << 18;

/// Entries are grouped in rows and rows in blocks, so that a move takes a row to a row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub blocks: usize,
    pub rows: usize,
    /// Fewer than 65536.
    pub columns: usize,
}

impl Grid {
    pub(crate) fn entries(&self) -> usize {
        self.blocks * self.rows * self.columns
    }

    pub(crate) fn row_words(&self) -> usize {
        self.columns.div_ceil(64)
    }

    /// The words in which a block has one bit for each entry.
    pub(crate) fn plane_words(&self) -> usize {
        self.rows * self.row_words()
    }
}

/// Where one entry is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Address {
    pub block: usize,
    pub row: usize,
    pub column: usize,
}

/// What one move does to a row: column `c` goes to column `forward[c] ^ toggle` of another.
pub(crate) struct RowMap<'a> {
    pub block: usize,
    pub row: usize,
    /// Empty if every column stays in place.
    pub forward: &'a [u16],
    pub backward: &'a [u16],
    pub toggle: u16,
}

/// A space to search. Its moves include their inverses.
pub(crate) trait Graph: Sync {
    fn grid(&self) -> Grid;
    /// The entries at distance 0.
    fn goals(&self) -> Vec<Address>;
    /// One link for each move.
    fn links(&self, block: usize, row: usize) -> impl Iterator<Item = RowMap<'_>>;
}

/// A row's neighbours by one move, with those of the last layer marked. Older ones may be too.
struct MarkedRow<'a> {
    /// The move's place among the links.
    index: usize,
    link: RowMap<'a>,
    marks: &'a [AtomicU64],
    marked: usize,
}

impl MarkedRow<'_> {
    #[inline(always)]
    fn leads_to_mark(&self, column: u16) -> bool {
        let image = usize::from(self.link.forward[usize::from(column)] ^ self.link.toggle);
        self.marks[image / 64].load(Relaxed) >> (image % 64) & 1 == 1
    }
}

/// The entries of one row that are `depth` moves from the goal.
pub(crate) struct Layer<'a> {
    pub depth: usize,
    pub block: usize,
    pub row: usize,
    bits: &'a [u64],
    neighbours: &'a [MarkedRow<'a>],
}

impl Layer<'_> {
    #[inline(always)]
    pub(crate) fn for_each_column(&self, visit: impl FnMut(usize)) {
        for_each_bit(self.bits.iter().copied(), visit);
    }

    /// A bit for each move that takes the entry nearer to the goal.
    pub(crate) fn descents(&self, column: usize) -> u32 {
        let bit = |next: &MarkedRow<'_>| u32::from(next.leads_to_mark(column as u16)) << next.index;
        self.neighbours.iter().map(bit).sum()
    }
}

#[inline(always)]
pub(crate) fn for_each_bit(words: impl Iterator<Item = u64>, mut visit: impl FnMut(usize)) {
    for (index, mut word) in words.enumerate() {
        while word != 0 {
            visit(index * 64 + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

fn loaded(words: &[AtomicU64]) -> impl Iterator<Item = u64> {
    words.iter().map(|word| word.load(Relaxed))
}

/// A search in progress. Its planes lie in a table of the caller's, at the start of each block.
#[derive(Debug)]
pub(crate) struct LayeredBfs {
    grid: Grid,
    block_words: usize,
    /// For each plane and each row, the bits that are set. Most rows have none until the last few layers.
    marked: [Vec<u16>; 2],
    /// The distance that is being found.
    pub depth: usize,
    /// The entries found so far.
    pub size: u64,
    _grant: Grant,
}

impl LayeredBfs {
    pub(crate) fn new(grid: Grid, block_words: usize, control: &Control) -> Result<Self, Stop> {
        let rows = grid.blocks * grid.rows;
        let grant = control.grant(Self::bytes(grid))?;
        Ok(Self {
            grid,
            block_words,
            marked: [vec![0; rows], vec![0; rows]],
            depth: 0,
            size: 0,
            _grant: grant,
        })
    }

    /// What it takes beside the table.
    pub(crate) fn bytes(grid: Grid) -> usize {
        2 * size_of::<u16>() * grid.blocks * grid.rows
    }

    /// The part of all entries that has been found.
    pub(crate) fn share(&self) -> f64 {
        self.size as f64 / self.grid.entries() as f64
    }

    /// Takes over planes that were filled or changed elsewhere.
    pub(crate) fn recount(&mut self, table: &[u64]) {
        let (words, plane_words) = (self.grid.row_words(), self.grid.plane_words());
        let ones = |words: &mut dyn Iterator<Item = u64>| words.map(u64::count_ones).sum::<u32>();
        let [even_counts, odd_counts] =
            self.marked.each_mut().map(|counts| counts.par_chunks_mut(self.grid.rows));
        let blocks = table.par_chunks(self.block_words).zip(even_counts.zip(odd_counts));
        let sizes = blocks.map(|(block, (even_counts, odd_counts))| {
            let mut size = 0;
            for row in 0..self.grid.rows {
                let [even, odd] = [0, plane_words].map(|plane| &block[plane + row * words..][..words]);
                even_counts[row] = ones(&mut even.iter().copied()) as u16;
                odd_counts[row] = ones(&mut odd.iter().copied()) as u16;
                size += u64::from(ones(&mut even.iter().zip(odd).map(|(even, odd)| even | odd)));
            }
            size
        });
        self.size = sizes.sum();
    }

    /// Finds the whole of the next layer, showing each row of it to `record` with its block's own output.
    pub(crate) fn grow<T: Send>(
        &mut self,
        graph: &impl Graph,
        table: &[AtomicU64],
        (outputs, record): (&mut [T], impl Fn(&mut T, &Layer<'_>) + Sync),
        task: &str,
        control: &Control,
    ) -> Result<(), Stop> {
        let stage =
            control.stage(Activity::Preparing, format!("{task}, depth {}", self.depth), self.grid.blocks);
        self.grow_blocks(graph, table, 0..self.grid.blocks, (outputs, record), &stage)?;
        self.depth += 1;
        Ok(())
    }

    /// Finds the next layer in some blocks, each of which has an output. Doing a block twice does no harm.
    pub(crate) fn grow_blocks<T: Send>(
        &mut self,
        graph: &impl Graph,
        table: &[AtomicU64],
        blocks: Range<usize>,
        (outputs, record): (&mut [T], impl Fn(&mut T, &Layer<'_>) + Sync),
        stage: &Stage<'_>,
    ) -> Result<(), Stop> {
        let (grid, [even, odd]) = (self.grid, &mut self.marked);
        let (next, last) = if self.depth.is_multiple_of(2) { (even, &*odd) } else { (odd, &*even) };
        let goals = if self.depth == 0 { graph.goals() } else { Vec::new() };
        let growth =
            Growth { graph, grid, table, block_words: self.block_words, last, depth: self.depth, goals };
        let (job, size) = ((JOB / (grid.rows * grid.columns)).max(1), AtomicU64::new(self.size));
        let counts = next[blocks.start * grid.rows..blocks.end * grid.rows].par_chunks_mut(job * grid.rows);
        let grown =
            counts.zip(outputs.par_chunks_mut(job)).enumerate().try_for_each(|(index, (counts, outputs))| {
                let first = blocks.start + index * job;
                let found =
                    growth.grow_rows(first, counts, |layer| record(&mut outputs[layer.block - first], layer));
                size.fetch_add(found, Relaxed);
                stage.add(outputs.len())
            });
        self.size = size.into_inner();
        grown
    }
}

/// Shows `record` every layer up to `radius`, searching in memory of its own.
pub(crate) fn explore<T: Send>(
    graph: &impl Graph,
    radius: u8,
    outputs: &mut [T],
    record: impl Fn(&mut T, &Layer<'_>) + Sync,
    task: &str,
    control: &Control,
) -> Result<(), Stop> {
    let (grid, words) = (graph.grid(), 2 * graph.grid().plane_words());
    let mut table = Table::zeroed(grid.blocks * words * 8, control)?;
    let mut search = LayeredBfs::new(grid, words, control)?;
    while search.depth <= radius.into() && search.share() < 1.0 {
        search.grow(graph, table.atomic_words(), (&mut *outputs, &record), task, control)?;
    }
    Ok(())
}

/// The finding of one layer.
struct Growth<'a, G> {
    graph: &'a G,
    grid: Grid,
    table: &'a [AtomicU64],
    block_words: usize,
    /// The bits set in each row of the last layer's plane.
    last: &'a [u16],
    depth: usize,
    goals: Vec<Address>,
}

impl<'a, G: Graph> Growth<'a, G> {
    fn plane(&self, depth: usize, block: usize, row: usize) -> &'a [AtomicU64] {
        let words = self.grid.row_words();
        &self.table[block * self.block_words + (depth % 2 * self.grid.rows + row) * words..][..words]
    }

    /// Grows one row for each of `counts`, from the start of a block on. Returns the number of new entries.
    fn grow_rows(&self, first_block: usize, counts: &mut [u16], mut record: impl FnMut(&Layer<'_>)) -> u64 {
        let (grid, last_index) = (self.grid, counts.len() - 1);
        let place = |index: usize| (first_block + index / grid.rows, index % grid.rows);
        let mut search = RowSearch::new(grid);
        let (mut neighbours, mut upcoming, mut size) = (Vec::new(), Vec::new(), 0);
        self.fetch(place(0), &mut upcoming);
        for (index, count) in counts.iter_mut().enumerate() {
            std::mem::swap(&mut neighbours, &mut upcoming);
            self.fetch(place(last_index.min(index + 1)), &mut upcoming);
            let (block, row) = place(index);
            let is_here = |goal: &&Address| (goal.block, goal.row) == (block, row);
            if neighbours.is_empty() && !self.goals.iter().any(|goal| is_here(&goal)) {
                continue;
            }
            let next = self.plane(self.depth, block, row);
            search.run(&neighbours, loaded(next).zip(loaded(self.plane(self.depth + 1, block, row))));
            for Address { column, .. } in self.goals.iter().filter(is_here) {
                search.found[column / 64] |= search.unseen[column / 64] & 1 << (column % 64);
            }
            let found: u32 = search.found.iter().map(|word| word.count_ones()).sum();
            if found > 0 {
                for (word, found) in next.iter().zip(&search.found) {
                    word.store(word.load(Relaxed) | found, Relaxed);
                }
                *count += found as u16;
                size += u64::from(found);
                record(&Layer {
                    depth: self.depth,
                    block,
                    row,
                    bits: &search.found,
                    neighbours: &neighbours,
                });
            }
        }
        size
    }

    /// Lists the neighbours of a row that have marks, and starts loading them.
    fn fetch(&self, (block, row): (usize, usize), list: &mut Vec<MarkedRow<'a>>) {
        list.clear();
        for (index, link) in self.graph.links(block, row).enumerate() {
            let marked = usize::from(self.last[link.block * self.grid.rows + link.row]);
            if marked > 0 {
                let marks = self.plane(self.depth + 1, link.block, link.row);
                for word in (0..=marks.len().min(128)).step_by(8) {
                    prefetch(marks, word);
                }
                list.push(MarkedRow { index, link, marks, marked });
            }
        }
    }
}

/// Finds the unseen entries of one row that are next to a mark, from whichever side costs less.
struct RowSearch {
    columns: usize,
    unseen: Vec<u64>,
    found: Vec<u64>,
    /// One byte for each column, since bytes can be set without reading them.
    flags: Vec<u8>,
    misses: Vec<u16>,
    ones: Ones,
}

impl RowSearch {
    fn new(grid: Grid) -> Self {
        let words = grid.row_words();
        let (unseen, found, flags) = (vec![0; words], vec![0; words], vec![0; 64 * words]);
        Self {
            columns: grid.columns,
            unseen,
            found,
            flags,
            misses: Vec::new(),
            ones: Ones::new(Level::new(), words),
        }
    }

    fn run(&mut self, neighbours: &[MarkedRow<'_>], planes: impl Iterator<Item = (u64, u64)>) {
        for (unseen, (one, other)) in self.unseen.iter_mut().zip(planes) {
            *unseen = !(one | other);
        }
        let words = self.unseen.len();
        self.unseen[words - 1] &= u64::MAX >> (64 * words - self.columns);
        self.found.fill(0);
        for straight in neighbours.iter().filter(|next| next.link.forward.is_empty()) {
            for (found, marks) in self.found.iter_mut().zip(loaded(straight.marks)) {
                *found |= marks;
            }
        }
        let crossed = neighbours.iter().filter(|next| !next.link.forward.is_empty());
        let open = self.unseen.iter().zip(&self.found).map(|(unseen, found)| (unseen & !found).count_ones());
        let mut left = open.sum::<u32>() as f32;
        let (mut inward, mut outward) = (left, 0);
        for next in crossed.clone() {
            (inward, outward) = (inward + left, outward + next.marked);
            left *= 1.0 - next.marked as f32 / self.columns as f32;
        }
        if inward < outward as f32 {
            self.strike_misses(crossed);
        } else if outward > FEW_MARKS * words {
            self.follow_many_marks(crossed);
        } else {
            self.follow_few_marks(crossed);
        }
        for (found, unseen) in self.found.iter_mut().zip(&self.unseen) {
            *found &= unseen;
        }
    }

    fn follow_few_marks<'a>(&mut self, neighbours: impl Iterator<Item = &'a MarkedRow<'a>>) {
        for MarkedRow { link, marks, .. } in neighbours {
            for_each_bit(loaded(marks), |image| {
                let column = usize::from(link.backward[image ^ usize::from(link.toggle)]);
                self.found[column / 64] |= 1 << (column % 64);
            });
        }
    }

    fn follow_many_marks<'a>(&mut self, neighbours: impl Iterator<Item = &'a MarkedRow<'a>>) {
        let flags = &mut self.flags[..];
        flags.fill(0);
        for MarkedRow { link, marks, .. } in neighbours {
            let (backward, toggle) = (link.backward, usize::from(link.toggle));
            for image in self.ones.of(loaded(marks)) {
                flags[usize::from(backward[image ^ toggle])] = 1;
            }
        }
        for (found, flags) in self.found.iter_mut().zip(flags.chunks(64)) {
            *found |= packed(flags);
        }
    }

    fn strike_misses<'a>(&mut self, neighbours: impl Iterator<Item = &'a MarkedRow<'a>>) {
        let open = self.unseen.iter().zip(&self.found).map(|(unseen, found)| unseen & !found);
        self.misses.clear();
        self.misses.extend(self.ones.of(open).map(|column| column as u16));
        for next in neighbours {
            // Without a branch, since the outcome cannot be predicted.
            let (misses, mut kept) = (&mut self.misses[..], 0);
            for place in 0..misses.len() {
                let column = misses[place];
                misses[kept] = column;
                kept += usize::from(!next.leads_to_mark(column));
            }
            self.misses.truncate(kept);
        }
        self.found.fill(u64::MAX);
        for &column in &self.misses {
            self.found[usize::from(column) / 64] ^= 1 << (column % 64);
        }
    }
}

/// With no more marks than this for each word of a row, SIMD does not pay. Set by the `tables` benchmark.
const FEW_MARKS: usize = 4;

/// Gathers 64 bytes of 0 or 1 into the bits of a word.
fn packed(flags: &[u8]) -> u64 {
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |word, eight| word << 8 | gather(eight))
}

/// The places of a row's set bits, each as its word and its bit there.
struct Ones {
    level: Level,
    words: Vec<u16>,
    bits: Vec<u8>,
}

impl Ones {
    fn new(level: Level, words: usize) -> Self {
        Self { level, words: vec![0; 64 * words], bits: vec![0; 64 * words] }
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_simd_level_lists_the_bits_that_the_scalar_form_does() {
        let (row, mut expected) = ([0, u64::MAX, 1 << 63, 0x0123_4567_89ab_cdef, 1], Vec::new());
        for_each_bit(row.into_iter(), |bit| expected.push(bit));
        for level in crate::perm::simd_levels() {
            assert_eq!(Ones::new(level, row.len()).of(row.into_iter()).collect::<Vec<_>>(), expected);
        }
    }
}
