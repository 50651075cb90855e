//! The tables of phase one: how far a cube is from Kociemba's subgroup, and which turns lead there.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use crate::runtime::{Control, Stop};
use crate::solve::bfs::{Layer, explore};
use crate::solve::cube3::cosets::{Coset, CosetGraph, Cosets, EDGE_CASES, FLIPS};
use crate::solve::cube3::subgroup::Subgroup;
use crate::solve::cube3::symmetry::{CubeSymmetry, UPRIGHT};
use crate::solve::cube3::turn::{FaceTurn, TurnSet};
use crate::table::{Cache, Key, Table, prefetch};

const TASK: &str = "Building the phase-one table";

/// An entry is a distance above one bit for each turn that lowers it.
const ENTRY_BYTES: usize = 3;
const DIAMETER: u8 = 12;

/// The small table hashes the million entries within this distance.
const NEAR: u8 = 7;
const NEAR_ENTRY_BITS: u32 = FaceTurn::COUNT as u32 + 3;
/// Places are numbered below `1 << PLACE_BITS`.
const PLACE_BITS: u32 = 28;
/// The low bits of a scattered place lie above its entry, and the rest choose its bucket.
const TAG_BITS: u32 = 32 - NEAR_ENTRY_BITS;
/// Tags and complemented entries, so that none looks like an empty slot.
type Bucket = [u32; 16];

/// The small table also has one bit for this many places: whether any is within `NEAR + 1`.
const PLACES_PER_BIT: usize = 4;

enum PhaseOneEntries {
    Near { buckets: Table, fringe: Table },
    All(Table),
}

pub(super) struct PhaseOne {
    pub cosets: Cosets,
    entries: PhaseOneEntries,
    /// For each symmetry and each six bits of a set of turns, the turns that it takes to those.
    preimages: Box<Preimages>,
}

type Preimages = [[[TurnSet; 64]; 3]; UPRIGHT];

fn for_each_entry(layer: &Layer<'_>, mut visit: impl FnMut(usize, u32)) {
    let distance = (layer.depth as u32) << FaceTurn::COUNT;
    layer.for_each_column(|column| visit(layer.row * FLIPS + column, distance | layer.descents(column)));
}

/// Permutes the numbers of places.
#[inline(always)]
fn scatter(place: usize) -> u32 {
    (place as u32).wrapping_mul(0x09e3_779b) % (1 << PLACE_BITS)
}

impl PhaseOne {
    pub(crate) fn key() -> Key {
        Key::new("cube-phase-one", 1, &[])
    }

    pub(crate) fn small(control: &Control) -> Result<Self, Stop> {
        let cosets = Cosets::new(Subgroup::PHASE_TWO);
        let class_bytes = EDGE_CASES / PLACES_PER_BIT / 8;
        let mut fringe = Table::zeroed(cosets.class_count() * class_bytes, control)?;
        let mut classes: Vec<_> = fringe.chunks_mut(class_bytes).map(|bits| (bits, Vec::new())).collect();
        let collect = |(bits, near): &mut (&mut [u8], Vec<_>), layer: &Layer<'_>| {
            layer.for_each_column(|column| {
                let bit = (layer.row * FLIPS + column) / PLACES_PER_BIT;
                bits[bit / 8] |= 1 << (bit % 8);
            });
            if layer.depth <= NEAR.into() {
                for_each_entry(layer, |edges, entry| near.push((edges as u32, entry)));
            }
        };
        explore(&CosetGraph::new(&cosets, TurnSet::ALL), NEAR + 1, &mut classes, collect, TASK, control)?;

        let mut buckets = Table::zeroed(size_of::<Bucket>() << (PLACE_BITS - TAG_BITS), control)?;
        let slots: &mut [Bucket] = bytemuck::cast_slice_mut(&mut buckets);
        let mut filled = vec![0u8; slots.len()];
        // The farthest go in last, so that only they are left out of the few buckets that overflow.
        for farthest in [false, true] {
            for (class, (_, near)) in classes.iter().enumerate() {
                let is_due =
                    |&&(_, entry): &&(u32, u32)| (entry >> FaceTurn::COUNT == u32::from(NEAR)) == farthest;
                for &(edges, entry) in near.iter().filter(is_due) {
                    let address = scatter(class * EDGE_CASES + edges as usize);
                    let bucket = (address >> TAG_BITS) as usize;
                    if let Some(slot) = slots[bucket].get_mut(usize::from(filled[bucket])) {
                        *slot = address << NEAR_ENTRY_BITS | (!entry % (1 << NEAR_ENTRY_BITS));
                        filled[bucket] += 1;
                    } else {
                        debug_assert!(farthest);
                    }
                }
            }
        }
        Ok(Self::new(cosets, PhaseOneEntries::Near { buckets, fringe }))
    }

    pub(crate) fn large(cache: Option<&Cache>, control: &Control) -> Result<Self, Stop> {
        let cosets = Cosets::new(Subgroup::PHASE_TWO);
        let block = EDGE_CASES * ENTRY_BYTES;
        // One spare byte, since entries are read four bytes at a time.
        let table =
            Table::load_or_fill(cache, &Self::key(), cosets.class_count() * block + 1, control, |bytes| {
                let write = |block: &mut &mut [u8], layer: &Layer<'_>| {
                    for_each_entry(layer, |edges, entry| {
                        block[edges * ENTRY_BYTES..][..ENTRY_BYTES]
                            .copy_from_slice(&entry.to_le_bytes()[..ENTRY_BYTES]);
                    });
                };
                let mut blocks: Vec<_> = bytes.chunks_exact_mut(block).collect();
                explore(&CosetGraph::new(&cosets, TurnSet::ALL), DIAMETER, &mut blocks, write, TASK, control)
            })?;
        Ok(Self::new(cosets, PhaseOneEntries::All(table)))
    }

    fn new(cosets: Cosets, entries: PhaseOneEntries) -> Self {
        let preimages = |symmetry: &CubeSymmetry| {
            std::array::from_fn(|part| {
                std::array::from_fn(|bits| {
                    let images = TurnSet((bits as u32) << (6 * part));
                    FaceTurn::all().filter(|&turn| images.contains(symmetry.turn(turn))).collect()
                })
            })
        };
        let preimages = Box::new(std::array::from_fn(|index| preimages(&CubeSymmetry::upright()[index])));
        Self { cosets, entries, preimages }
    }

    /// The part of the table that can rule out cubes with `length` turns to go, if any can.
    #[inline(always)]
    pub(crate) fn lookahead(&self, length: u8) -> Option<Lookahead<'_>> {
        let (format, bytes) = match &self.entries {
            PhaseOneEntries::Near { buckets, .. } if length <= NEAR => (Format::Buckets, buckets),
            PhaseOneEntries::Near { fringe, .. } if length == NEAR + 1 => (Format::Bits, fringe),
            PhaseOneEntries::All(bytes) if length < DIAMETER => (Format::PhaseOneEntries, bytes),
            _ => return None,
        };
        Some(Lookahead { format, bytes, length, preimages: &self.preimages })
    }
}

#[derive(Clone, Copy)]
enum Format {
    Buckets,
    Bits,
    PhaseOneEntries,
}

/// Tells which turns may start a way into the subgroup of exactly `length` turns.
#[derive(Clone, Copy)]
pub(super) struct Lookahead<'a> {
    format: Format,
    bytes: &'a [u8],
    length: u8,
    preimages: &'a Preimages,
}

impl Lookahead<'_> {
    /// The address by which to ask about `place`.
    #[inline(always)]
    pub(crate) fn address(&self, place: Coset) -> u32 {
        let number = place.class * EDGE_CASES + place.edges;
        match self.format {
            Format::Buckets => scatter(number),
            Format::Bits => (number / PLACES_PER_BIT) as u32,
            Format::PhaseOneEntries => number as u32,
        }
    }

    /// Where the bytes for an address start.
    #[inline(always)]
    fn offset(&self, address: u32) -> usize {
        match self.format {
            Format::Buckets => (address >> TAG_BITS) as usize * size_of::<Bucket>(),
            Format::Bits => address as usize / 8,
            Format::PhaseOneEntries => address as usize * ENTRY_BYTES,
        }
    }

    /// Starts loading the bytes for an address.
    #[inline(always)]
    pub(crate) fn request(&self, address: u32) {
        prefetch(self.bytes, self.offset(address));
    }

    /// Never leaves a turn out. With one turn to go, it has no others.
    #[inline(always)]
    pub(crate) fn first_turns<S: Simd>(&self, simd: S, address: u32, symmetry: u8) -> TurnSet {
        let bytes = &self.bytes[self.offset(address)..];
        let entry = match self.format {
            Format::Buckets => {
                let bucket: &[u32] = bytemuck::cast_slice(&bytes[..size_of::<Bucket>()]);
                let untagged = u32x16::from_slice(simd, bucket) ^ (address << NEAR_ENTRY_BITS);
                let matches = (untagged - 1).simd_lt((1 << NEAR_ENTRY_BITS) - 1).to_bitmask();
                if matches == 0 {
                    return TurnSet::all_if(self.length == NEAR && bucket[15] != 0);
                }
                !bucket[matches.trailing_zeros() as usize % 16] % (1 << NEAR_ENTRY_BITS)
            }
            Format::Bits => return TurnSet::all_if(bytes[0] >> (address % 8) & 1 == 1),
            Format::PhaseOneEntries => {
                u32::from_le_bytes(bytemuck::pod_read_unaligned(&bytes[..4])) % (1 << 24)
            }
        };
        let distance = (entry >> FaceTurn::COUNT) as u8;
        if distance == self.length && distance > 0 {
            let parts = &self.preimages[usize::from(symmetry) % UPRIGHT];
            let part = |index: usize| parts[index][(entry >> (6 * index)) as usize % 64];
            return part(0) | part(1) | part(2);
        }
        // Leaving the subgroup and coming back takes five turns.
        TurnSet::all_if(distance <= self.length && !(distance == 0 && (1..5).contains(&self.length)))
    }
}
