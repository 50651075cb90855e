//! The pruning table of the optimal search: two bits for each coset of a subgroup, up to symmetry.
//!
//! Nearly all distances lie in a band of four values. An entry says whether its distance is at
//! most the table's base, one more, two more, or larger. For the first case, 62 entries share a
//! 16-byte unit with the least of their distances.

use rayon::prelude::*;

use crate::control::{Control, Stop};
use crate::cube3::ball::{Ball, Graph, Layer};
use crate::cube3::cosets::{CosetGraph, Cosets, EDGE_CASES, FLIPS, Place};
use crate::cube3::stored::load_or_build;
use crate::cube3::subgroup::Layers::{self, Named, Unknown, Unnamed};
use crate::cube3::subgroup::Subgroup;
use crate::cube3::subgroup::Twists::{self, Exact, LayerSums, PairDifferences, UpToLayerShift};
use crate::cube3::turn::TurnSet;
use crate::puzzle::Metric;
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
pub(in crate::cube3) struct Size {
    subgroup: Subgroup,
    classes: usize,
}

impl Size {
    /// From 7 MiB to 21 GiB.
    pub const ALL: [Self; 12] = [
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

    const fn new(layers: Layers, pairs: bool, twists: Twists, classes: usize) -> Self {
        Self { subgroup: Subgroup { layers, pairs, twists }, classes }
    }

    /// One more unit at the end holds the base.
    pub fn bytes(&self) -> usize {
        (self.classes * CLASS_UNITS + 1).saturating_mul(size_of::<Unit>())
    }

    pub fn key(&self, metric: Metric) -> Key {
        let Subgroup { layers, pairs, twists } = self.subgroup;
        let kind = if metric == Metric::Quarter { "cube-optimal-quarter" } else { "cube-optimal" };
        Key::new(kind, 1, &[layers as u8, pairs.into(), twists as u8])
    }
}

pub(in crate::cube3) struct PruningTable {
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
    pub fn address(place: Place) -> (u32, u8) {
        let (edges, per_unit) = (place.edges as u32, UNIT_ENTRIES as u32);
        ((place.class * CLASS_UNITS) as u32 + edges / per_unit, (edges % per_unit) as u8)
    }

    /// A distance that the entry's is not below.
    #[inline(always)]
    pub fn get(&self, unit: u32, bit: u8) -> u32 {
        let [low, high] = self.units[unit as usize];
        let excess = (low >> bit & 1 | (high >> bit & 1) << 1) as u32;
        let least = (low >> UNIT_ENTRIES | high >> UNIT_ENTRIES << 2) as u32;
        std::hint::select_unpredictable(excess == 0, least, u32::from(self.base) + excess)
    }
}

impl PruningTable {
    pub fn new(size: Size, metric: Metric, cache: Option<&Cache>, control: &Control) -> Result<Self, Stop> {
        let cosets = Cosets::new(size.subgroup);
        let bytes = load_or_build(cache, &size.key(metric), size.bytes(), |bytes| {
            let graph = CosetGraph::new(&cosets, TurnSet::steps(metric));
            let (blocks, trailer) = bytes.split_at_mut(bytes.len() - size_of::<Unit>());
            trailer[0] = build(&graph, bytemuck::cast_slice_mut(blocks), control)?;
            Ok(())
        })?;
        Ok(Self { size, metric, cosets, bytes })
    }

    pub(super) fn bounds(&self) -> Bounds<'_> {
        let base = self.bytes[self.bytes.len() - size_of::<Unit>()];
        Bounds { units: bytemuck::cast_slice(&self.bytes), base }
    }
}

/// Fills the table and returns its base. The search needs no other memory: until it is packed,
/// a class's block holds the ball's two planes, then four bits for each unit.
fn build(graph: &CosetGraph, words: &mut [u64], control: &Control) -> Result<u8, Stop> {
    const TASK: &str = "Building the optimal solver's table";
    let plane_words = graph.layout().plane_words();
    let blocks = words.chunks_mut(2 * CLASS_UNITS).map(|block| block.split_at_mut(2 * plane_words));
    let (planes, mut depths): (Vec<_>, Vec<_>) = blocks.unzip();
    let mut ball = Ball::new(graph, planes.into_iter());
    let note_least = |depths: &mut &mut [u64], layer: &Layer<'_>| {
        layer.for_each_column(|column| {
            let unit = (layer.row * FLIPS + column) / UNIT_ENTRIES;
            let (word, shift) = (&mut depths[unit / 16], unit % 16 * 4);
            *word |= (u64::from(*word >> shift & 15 == 0) * u64::from(layer.depth + 1)) << shift;
        });
    };
    while ball.share() < BASE_SHARE && ball.layers() <= HIGHEST_BASE {
        ball.grow(&mut depths, note_least, TASK, control)?;
    }
    let base = ball.layers() - 1;
    ball.flatten();
    for _ in 0..2 {
        ball.grow(&mut depths, |_, _| {}, TASK, control)?;
    }
    words.par_chunks_mut(2 * CLASS_UNITS).for_each(|block| pack(block, plane_words, base));
    Ok(base)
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
                let (unit, bit) = Bounds::address(Place { class, edges, symmetry: 0 });
                counts[bounds.get(unit, bit) as usize] += size;
            }
        }
        assert_eq!(counts[9..], [821_605_960, 1_199_128_738, 58_202_444 + 476]);
    }
}
