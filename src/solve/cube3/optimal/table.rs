//! The pruning table of the optimal search: two bits for each coset of a subgroup, up to symmetry.
//!
//! Nearly all distances lie in a band of four values. An entry says whether its distance is at
//! most the table's base, one more, two more, or larger. For the first case, 62 entries share a
//! 16-byte unit with the least of their distances.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::runtime::parallel::*;

use crate::model::Metric;
use crate::runtime::{Control, Stop};
use crate::solve::bfs::{Graph, Grid, Layer, LayeredBfs};
use crate::solve::cube3::cosets::{Coset, CosetGraph, Cosets, EDGE_CASES, FLIPS, SLICES};
use crate::solve::cube3::subgroup::Layers::{self, Named, Unknown, Unnamed};
use crate::solve::cube3::subgroup::Subgroup;
use crate::solve::cube3::subgroup::TwistClasses::{self, Exact, LayerSums, PairDifferences, UpToLayerShift};
use crate::solve::cube3::turn::TurnSet;
use crate::table::{Cache, Key, Table};

/// The low and the high bits of 62 entries, each word topped by two bits of their least distance.
pub(super) type Unit = [u64; 2];
const UNIT_ENTRIES: usize = 62;
const CLASS_UNITS: usize = EDGE_CASES.div_ceil(UNIT_ENTRIES);

/// The base is the least distance within which this share of the entries lies.
const BASE_SHARE: f64 = 0.008;
/// So that every bound fits in four bits.
const HIGHEST_BASE: u8 = 12;

/// One of the sizes that the table comes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    subgroup: Subgroup,
    classes: usize,
}

impl Size {
    /// From 7 MiB to 21 GiB.
    pub(crate) const ALL: [Self; 12] = [
        Self::new(Named, false, LayerSums, 29),
        Self::new(Unnamed, true, LayerSums, 122),
        Self::new(Unknown, false, Exact, 168),
        Self::new(Unknown, true, PairDifferences, 714),
        Self::new(Unnamed, false, UpToLayerShift, 1796),
        Self::new(Named, false, UpToLayerShift, 3433),
        Self::new(Unnamed, false, Exact, 5112),
        Self::new(Named, false, Exact, 9930),
        Self::new(Unknown, true, Exact, 15087),
        Self::new(Named, true, UpToLayerShift, 29806),
        Self::new(Unnamed, true, Exact, 44547),
        Self::new(Named, true, Exact, 87609),
    ];

    const fn new(layers: Layers, pairs: bool, twists: TwistClasses, classes: usize) -> Self {
        Self { subgroup: Subgroup { layers, pairs, twists }, classes }
    }

    /// One more unit at the end holds the base.
    pub(crate) fn bytes(&self) -> usize {
        (self.classes * CLASS_UNITS + 1).saturating_mul(size_of::<Unit>())
    }

    /// What it takes while it is built.
    pub(crate) fn peak_bytes(&self) -> usize {
        self.bytes().saturating_add(LayeredBfs::bytes(Grid {
            blocks: self.classes,
            rows: SLICES,
            columns: FLIPS,
        }))
    }

    pub(crate) fn key(&self, metric: Metric) -> Key {
        let Subgroup { layers, pairs, twists } = self.subgroup;
        let kind = if metric == Metric::Quarter { "cube-optimal-quarter" } else { "cube-optimal" };
        Key::new(kind, 1, &[layers as u8, pairs.into(), twists as u8])
    }
}

pub(crate) struct PruningTable {
    pub size: Size,
    pub(super) metric: Metric,
    pub(super) cosets: Cosets,
    bytes: Table,
}

/// The table as a kernel reads it.
#[derive(Clone, Copy)]
pub(super) struct Bounds<'a> {
    pub units: &'a [Unit],
    pub base: u8,
}

impl Bounds<'_> {
    /// The unit that holds a place's entry, and the entry's bit in it.
    #[inline(always)]
    pub(crate) fn address(place: Coset) -> (u32, u8) {
        let (edges, per_unit) = (place.edges as u32, UNIT_ENTRIES as u32);
        ((place.class * CLASS_UNITS) as u32 + edges / per_unit, (edges % per_unit) as u8)
    }

    /// A distance that the entry's is not below.
    #[inline(always)]
    pub(crate) fn get(&self, unit: u32, bit: u8) -> u32 {
        let [low, high] = self.units[unit as usize];
        let excess = (low >> bit & 1 | (high >> bit & 1) << 1) as u32;
        let least = (low >> UNIT_ENTRIES | high >> UNIT_ENTRIES << 2) as u32;
        std::hint::select_unpredictable(excess == 0, least, u32::from(self.base) + excess)
    }
}

impl PruningTable {
    pub(crate) fn new(
        size: Size,
        metric: Metric,
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Self, Stop> {
        let cosets = Cosets::new(size.subgroup);
        let fill = |table: &mut Table| {
            let base = build(&CosetGraph::new(&cosets, TurnSet::steps(metric)), table, control)?;
            table[size.bytes() - size_of::<Unit>()] = base;
            Ok(())
        };
        let bytes = Table::load_or_fill(cache, &size.key(metric), size.bytes(), control, fill)?;
        Ok(Self { size, metric, cosets, bytes })
    }

    pub(super) fn bounds(&self) -> Bounds<'_> {
        let base = self.bytes[self.bytes.len() - size_of::<Unit>()];
        Bounds { units: bytemuck::cast_slice(&self.bytes), base }
    }
}

/// Fills the table and returns its base. The search needs no other memory: until it is packed,
/// a class's block holds the search's two planes, then four bits for each unit.
fn build(graph: &CosetGraph, table: &mut Table, control: &Control) -> Result<u8, Stop> {
    const TASK: &str = "Building the optimal solver's table";
    let (grid, block_words) = (graph.grid(), 2 * CLASS_UNITS);
    let (plane_words, mut search) = (grid.plane_words(), LayeredBfs::new(grid, block_words, control)?);
    let words = table.atomic_words();
    let mut depths: Vec<&[AtomicU64]> =
        words.chunks_exact(block_words).map(|block| &block[2 * plane_words..]).collect();
    let note_least = |depths: &mut &[AtomicU64], layer: &Layer<'_>| {
        layer.for_each_column(|column| {
            let unit = (layer.row * FLIPS + column) / UNIT_ENTRIES;
            let (word, shift) = (depths[unit / 16].load(Relaxed), unit % 16 * 4);
            depths[unit / 16].store(
                word | (u64::from(word >> shift & 15 == 0) * (layer.depth as u64 + 1)) << shift,
                Relaxed,
            );
        });
    };
    while search.share() < BASE_SHARE && search.depth <= HIGHEST_BASE.into() {
        search.grow(graph, words, (&mut depths, note_least), TASK, control)?;
    }
    let base = search.depth as u8 - 1;
    // With all that is inside marked in both planes, two more layers leave four cases that the planes tell apart.
    for_each_block(table, control, |block| {
        let (even, odd) = block[..2 * plane_words].split_at_mut(plane_words);
        for (even, odd) in even.iter_mut().zip(odd) {
            (*even, *odd) = (*even | *odd, *even | *odd);
        }
    })?;
    search.recount(bytemuck::cast_slice(table));
    for _ in 0..2 {
        search.grow(graph, table.atomic_words(), (&mut vec![(); grid.blocks], |_, _| {}), TASK, control)?;
    }
    for_each_block(table, control, |block| pack(block, plane_words, base)).map(|()| base)
}

fn for_each_block(
    table: &mut Table,
    control: &Control,
    change: impl Fn(&mut [u64]) + Sync,
) -> Result<(), Stop> {
    let blocks = bytemuck::cast_slice_mut(table).par_chunks_exact_mut(2 * CLASS_UNITS);
    blocks.try_for_each(|block| control.check().map(|()| change(block)))
}

fn pack(block: &mut [u64], plane_words: usize, base: u8) {
    let copy = block.to_vec();
    let plane_of = |depth: u8| &copy[usize::from(depth % 2) * plane_words..];
    let (one_more, two_more, depths) = (plane_of(base + 1), plane_of(base + 2), &copy[2 * plane_words..]);
    for (index, unit) in bytemuck::cast_slice_mut::<u64, Unit>(block).iter_mut().enumerate() {
        let (word, shift) = (index * UNIT_ENTRIES / 64, index * UNIT_ENTRIES % 64);
        let outside = |plane: &[u64]| {
            let window = (u128::from(plane[word + 1]) << 64 | u128::from(plane[word])) >> shift;
            !window as u64 % (1 << UNIT_ENTRIES)
        };
        let least = (depths[index / 16] >> (index % 16 * 4) & 15).saturating_sub(1);
        // An entry within the base is in both planes, and a far one in neither.
        *unit = [outside(two_more) | least << UNIT_ENTRIES, outside(one_more) | least >> 2 << UNIT_ENTRIES];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_size_has_the_classes_that_it_states() {
        let counted = Size::ALL.map(|size| Cosets::new(size.subgroup).class_count());
        assert_eq!(counted, Size::ALL.map(|size| size.classes));
        assert!(counted.is_sorted());
    }

    #[test]
    fn the_packed_bounds_for_kociembas_subgroup_match_the_known_counts() {
        let table = PruningTable::new(Size::ALL[2], Metric::Half, None, &Control::default()).unwrap();
        let (bounds, mut counts) = (table.bounds(), [0; 12]);
        for (class, size) in table.cosets.class_sizes().into_iter().enumerate() {
            for edges in 0..EDGE_CASES {
                let (unit, bit) = Bounds::address(Coset { class, edges, symmetry: 0 });
                counts[bounds.get(unit, bit) as usize] += size;
            }
        }
        assert_eq!(counts[9..], [821_605_960, 1_199_128_738, 58_202_444 + 476]);
    }
}
