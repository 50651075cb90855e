//! Breadth-first search in two bits an entry, which every table of this module is built from.
//!
//! A row of entries only ever collects from its neighbours' rows. So threads share nothing that
//! they write, the inner loops stay in the first-level cache, and symmetric entries need no care.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::control::{Control, Stop};
use crate::table::prefetch;

/// Entries are grouped in rows and rows in blocks, so that a move takes a row to a row.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub blocks: usize,
    pub rows: usize,
    pub columns: usize,
}

impl Layout {
    pub fn entries(&self) -> usize {
        self.blocks * self.rows * self.columns
    }

    /// The words in which a block has one bit for each entry.
    pub fn plane_words(&self) -> usize {
        self.rows * self.columns.div_ceil(64)
    }
}

/// A permutation of the columns.
pub(super) struct Shuffle {
    forward: Vec<u16>,
    backward: Vec<u16>,
}

impl FromIterator<u16> for Shuffle {
    fn from_iter<I: IntoIterator<Item = u16>>(images: I) -> Self {
        let forward: Vec<u16> = images.into_iter().collect();
        let mut backward = vec![0; forward.len()];
        for (column, &image) in forward.iter().enumerate() {
            backward[usize::from(image)] = column as u16;
        }
        Self { forward, backward }
    }
}

/// What one move does to a row: column `c` goes to column `shuffle[c] ^ toggle` of another.
pub(super) struct Link<'a> {
    pub block: usize,
    pub row: usize,
    pub shuffle: &'a Shuffle,
    pub toggle: u16,
}

/// A space to search. Its moves include their inverses.
pub(super) trait Graph: Sync {
    fn layout(&self) -> Layout;
    /// The block, row and column of the goal.
    fn goal(&self) -> [usize; 3];
    /// One link for each move.
    fn links(&self, block: usize, row: usize) -> impl Iterator<Item = Link<'_>>;
}

/// One bit for each entry of a block.
struct Plane<'a> {
    words: &'a mut [u64],
    /// Which rows have any bit set: most have none until the last few layers.
    occupied: Vec<bool>,
}

/// A row's neighbours by one move, with those of the last layer marked.
struct Neighbours<'a> {
    link: Link<'a>,
    /// `None` if no bit is set.
    marks: Option<&'a [u64]>,
}

impl Neighbours<'_> {
    #[inline(always)]
    fn marks(&self, column: u16) -> bool {
        let image = usize::from(self.link.shuffle.forward[usize::from(column)] ^ self.link.toggle);
        self.marks.is_some_and(|marks| marks[image / 64] >> (image % 64) & 1 == 1)
    }
}

/// The entries of one row that are `depth` moves from the goal.
pub(super) struct Layer<'a> {
    pub depth: u8,
    pub row: usize,
    bits: &'a [u64],
    neighbours: &'a [Neighbours<'a>],
}

impl Layer<'_> {
    #[inline(always)]
    pub fn for_each_column(&self, visit: impl FnMut(usize)) {
        for_each_bit(self.bits, visit);
    }

    /// A bit for each move that takes the entry nearer to the goal.
    pub fn descents(&self, column: usize) -> u32 {
        self.neighbours.iter().rev().fold(0, |bits, next| bits << 1 | u32::from(next.marks(column as u16)))
    }
}

#[inline(always)]
fn for_each_bit(words: &[u64], mut visit: impl FnMut(usize)) {
    for (index, &word) in words.iter().enumerate() {
        let mut rest = word;
        while rest != 0 {
            visit(index * 64 + rest.trailing_zeros() as usize);
            rest &= rest - 1;
        }
    }
}

/// The entries within some distance of the goal.
pub(super) struct Ball<'a, G> {
    graph: &'a G,
    /// The layers at even distances, and those at odd ones.
    planes: [Vec<Plane<'a>>; 2],
    layers: u8,
    size: usize,
}

impl<'a, G: Graph> Ball<'a, G> {
    /// An empty ball. `storage` gives each block twice its `plane_words`, all zero.
    pub fn new(graph: &'a G, storage: impl Iterator<Item = &'a mut [u64]>) -> Self {
        let layout = graph.layout();
        let plane = |words| Plane { words, occupied: vec![false; layout.rows] };
        let halves = storage.map(|words| words.split_at_mut(layout.plane_words()));
        let (even, odd) = halves.map(|(even, odd)| (plane(even), plane(odd))).unzip();
        Self { graph, planes: [even, odd], layers: 0, size: 0 }
    }

    /// How many layers have been added.
    pub fn layers(&self) -> u8 {
        self.layers
    }

    /// The part of all entries that is inside.
    pub fn share(&self) -> f64 {
        self.size as f64 / self.graph.layout().entries() as f64
    }

    /// Marks all that is inside in both planes. After two more layers, the planes tell four cases apart.
    pub fn flatten(&mut self) {
        let [even, odd] = &mut self.planes;
        even.par_iter_mut().zip(odd).for_each(|(even, odd)| {
            even.words.iter_mut().zip(&*odd.words).for_each(|(word, other)| *word |= other);
            odd.words.copy_from_slice(even.words);
            even.occupied.fill(true);
            odd.occupied.fill(true);
        });
    }

    /// Adds the next layer, showing each row of it to `record` with its block's own output.
    pub fn grow<T: Send>(
        &mut self,
        outputs: &mut [T],
        record: impl Fn(&mut T, &Layer<'_>) + Sync,
        task: &str,
        control: &Control,
    ) -> Result<(), Stop> {
        let (depth, is_dense) = (self.layers, self.share() > 0.2);
        let [even, odd] = &mut self.planes;
        let (next, last) = if depth % 2 == 0 { (even, &*odd) } else { (odd, &*even) };
        let step = Step { graph: self.graph, last, depth, is_dense };
        let (task, done) = (format!("{task}, depth {depth}"), AtomicU64::new(0));
        let sizes = next.par_iter_mut().zip(outputs).enumerate().map(|(block, (plane, output))| {
            control.check()?;
            let size = step.grow_block(block, plane, |layer| record(output, layer));
            control.report(&task, done.fetch_add(1, Ordering::Relaxed) + 1, last.len() as u64);
            Ok(size)
        });
        self.size += sizes.sum::<Result<usize, Stop>>()?;
        self.layers += 1;
        Ok(())
    }
}

/// Shows `record` every layer up to `radius`, searching in memory of its own.
pub(super) fn explore<T: Send>(
    graph: &impl Graph,
    radius: u8,
    outputs: &mut [T],
    record: impl Fn(&mut T, &Layer<'_>) + Sync,
    task: &str,
    control: &Control,
) -> Result<(), Stop> {
    let (layout, words) = (graph.layout(), 2 * graph.layout().plane_words());
    let mut storage = crate::table::Table::zeroed(layout.blocks * words * 8)?;
    let mut ball = Ball::new(graph, bytemuck::cast_slice_mut(&mut storage).chunks_mut(words));
    while ball.layers <= radius && ball.size < layout.entries() {
        ball.grow(outputs, &record, task, control)?;
    }
    Ok(())
}

/// The finding of one layer.
struct Step<'a, G> {
    graph: &'a G,
    last: &'a [Plane<'a>],
    depth: u8,
    /// Whether it is quicker to try each entry outside than to follow each entry inside.
    is_dense: bool,
}

impl<'a, G: Graph> Step<'a, G> {
    fn grow_block(&self, block: usize, plane: &mut Plane<'_>, mut record: impl FnMut(&Layer<'_>)) -> usize {
        let layout = self.graph.layout();
        let width = layout.columns.div_ceil(64);
        let [goal_block, goal_row, goal_column] = self.graph.goal();
        let (mut outside, mut found) = (vec![0; width], vec![0; width]);
        let (mut neighbours, mut upcoming, mut columns) = (Vec::new(), Vec::new(), Vec::new());
        let mut size = 0;
        self.fetch(block, 0, width, &mut upcoming);
        for (row, words) in plane.words.chunks_mut(width).enumerate() {
            std::mem::swap(&mut neighbours, &mut upcoming);
            self.fetch(block, (row + 1) % layout.rows, width, &mut upcoming);
            found.fill(0);
            if self.depth == 0 && (block, row) == (goal_block, goal_row) {
                found[goal_column / 64] = 1 << (goal_column % 64);
            } else if neighbours.iter().all(|next| next.marks.is_none()) {
                continue;
            }
            let others = &self.last[block].words[row * width..];
            outside.iter_mut().zip(words.iter().zip(others)).for_each(|(out, (a, b))| *out = !(a | b));
            outside[width - 1] &= u64::MAX >> (width * 64 - layout.columns);
            if self.is_dense {
                Self::strike_unreached(&neighbours, &outside, &mut columns, &mut found);
            } else {
                Self::follow_marks(&neighbours, &mut found);
            }
            for ((found, word), outside) in found.iter_mut().zip(words).zip(&outside) {
                *found &= outside;
                *word |= *found;
            }
            let count = found.iter().map(|word| word.count_ones() as usize).sum::<usize>();
            if count > 0 {
                size += count;
                plane.occupied[row] = true;
                record(&Layer { depth: self.depth, row, bits: &found, neighbours: &neighbours });
            }
        }
        size
    }

    /// Lists the neighbours of a row, and starts loading them.
    fn fetch(&self, block: usize, row: usize, width: usize, list: &mut Vec<Neighbours<'a>>) {
        list.clear();
        list.extend(self.graph.links(block, row).map(|link| {
            let plane = &self.last[link.block];
            let marks = plane.occupied[link.row].then(|| &plane.words[link.row * width..][..width]);
            if let Some(marks) = marks {
                (0..=width.min(32)).step_by(8).for_each(|word| prefetch(marks, word));
            }
            Neighbours { link, marks }
        }));
    }

    fn follow_marks(neighbours: &[Neighbours<'_>], found: &mut [u64]) {
        for Neighbours { link, marks } in neighbours {
            let (backward, toggle) = (&link.shuffle.backward[..], usize::from(link.toggle));
            for_each_bit(marks.unwrap_or_default(), |image| {
                let column = usize::from(backward[image ^ toggle]);
                found[column / 64] |= 1 << (column % 64);
            });
        }
    }

    fn strike_unreached(
        neighbours: &[Neighbours<'_>],
        outside: &[u64],
        columns: &mut Vec<u16>,
        found: &mut [u64],
    ) {
        columns.clear();
        for_each_bit(outside, |column| columns.push(column as u16));
        for next in neighbours {
            // Without a branch, since the outcome cannot be predicted.
            let (list, mut kept) = (&mut columns[..], 0);
            for at in 0..list.len() {
                let column = list[at];
                list[kept] = column;
                kept += usize::from(!next.marks(column));
            }
            columns.truncate(kept);
        }
        found.fill(u64::MAX);
        columns.iter().for_each(|&column| found[usize::from(column) / 64] ^= 1 << (column % 64));
    }
}
