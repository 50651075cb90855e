//! Numbering the cosets of a subgroup, up to the 16 upright symmetries.
//!
//! The corners choose a class and a symmetry; the edges are then read through that symmetry.

use fearless_simd::{Level, Simd, dispatch};

use super::arrangement::ALL_CORNERS;
use super::cube::{CORNERS, Cube, EDGES};
use super::lanes::{Lanes, by_part};
use super::subgroup::{Layers, Subgroup, representatives};
use super::symmetry::{CubeSymmetry, UPRIGHT};
use super::turn::TurnSet;
use crate::solve::bfs::{Address, Graph, Grid, RowMap};

const TWISTS: usize = 2187;
/// The ways to choose the four slots that hold middle-layer edges.
pub(super) const SLICES: usize = 495;
pub(super) const FLIPS: usize = 2048;
/// The entries that a table has for each class of corners.
pub(super) const EDGE_CASES: usize = SLICES * FLIPS;

const MIDDLE_SLOTS: u32 = 0xf00;
const TWIST_BITS: [u8; 32] = by_part(0x10, 0x20, 0);
const FLIP_BITS: [u8; 32] = by_part(0, 0, 0x10);
const MIDDLE_BITS: [u8; 32] = by_part(0, 0, 8);

/// The low seven bits of an index, read as digits in base three.
const TERNARY: [u16; 128] = {
    let (mut values, mut bits) = ([0; 128], 1);
    while bits < 128 {
        values[bits] = values[bits / 2] * 3 + bits as u16 % 2;
        bits += 1;
    }
    values
};

/// The rank of each 12-bit set among those of four members.
static SLICE_RANKS: [u16; 4096] = {
    let (mut ranks, mut set) = ([0; 4096], 1);
    while set < 4096 {
        ranks[set] = ranks[set - 1] + ((set - 1).count_ones() == 4) as u16;
        set += 1;
    }
    ranks
};

/// Where a cube is in a table.
#[derive(Clone, Copy)]
pub(super) struct Coset {
    pub class: usize,
    /// `slice * FLIPS + flips`.
    pub edges: usize,
    /// The symmetry that takes the cube to the table's entry.
    pub symmetry: usize,
}

impl Coset {
    pub(crate) fn is_same_entry(self, other: Self) -> bool {
        (self.class, self.edges) == (other.class, other.edges)
    }
}

/// How the edges look after an upright symmetry.
#[repr(align(64))]
struct EdgeView {
    sources: [u8; 32],
    /// All ones if F and R change places, which flips the edges that have entered or left the middle layer.
    reflips: u32,
}

pub(super) struct Cosets {
    pub level: Level,
    placement_bits: [u8; 32],
    /// For the tested `placement_bits`, where that placement starts in `classes`.
    placement_starts: Box<[[u32; 256]; 256]>,
    /// For each placement and twist, `class * UPRIGHT + symmetry`.
    classes: Vec<u32>,
    /// A cube of each class.
    examples: Vec<Cube>,
    edge_views: [EdgeView; UPRIGHT],
}

impl Cosets {
    pub(crate) fn new(subgroup: Subgroup) -> Self {
        let edge_view = |symmetry: &CubeSymmetry| {
            let mut sources = [0; 32];
            EDGES.range().for_each(|slot| sources[16 + symmetry.slot(&EDGES, slot).0] = slot as u8);
            EdgeView { sources, reflips: u32::MAX * symmetry.slot(&EDGES, 8).1 as u32 }
        };
        let needs_layers = subgroup.pairs || subgroup.layers != Layers::Unknown;
        let mut cosets = Self {
            level: Level::new(),
            placement_bits: by_part(4 * u8::from(needs_layers), subgroup.pairs.into(), 0),
            placement_starts: bytemuck::zeroed_box(),
            classes: Vec::new(),
            examples: Vec::new(),
            edge_views: std::array::from_fn(|index| edge_view(&CubeSymmetry::upright()[index])),
        };
        let orders = if needs_layers { ALL_CORNERS.cubes() } else { vec![Cube::SOLVED] };
        let placements = subgroup.placements(&orders);
        for (cube, &placement) in orders.iter().zip(&placements) {
            let bits = dispatch!(cosets.level, simd => Lanes::load(simd, cube).test(&cosets.placement_bits));
            cosets.placement_starts.as_flattened_mut()[bits as usize] = u32::from(placement) * TWISTS as u32;
        }
        let placed: Vec<Cube> = representatives(&placements).into_iter().map(|first| orders[first]).collect();
        cosets.sort_into_classes(&placed, &subgroup.pure_twists());
        cosets
    }

    fn sort_into_classes(&mut self, placed: &[Cube], pure_twists: &[Cube]) {
        const UNSORTED: u32 = u32::MAX;
        let inverses: Vec<CubeSymmetry> = CubeSymmetry::upright().iter().map(CubeSymmetry::inverse).collect();
        let mut classes = vec![UNSORTED; placed.len() * TWISTS];
        for case in 0..classes.len() {
            if classes[case] != UNSORTED {
                continue;
            }
            let class = self.examples.len();
            let mut claim = |cube: &Cube, symmetry: usize| {
                let entry =
                    &mut classes[dispatch!(self.level, simd => self.corner_case(Lanes::load(simd, cube)))];
                let is_new = *entry == UNSORTED;
                if is_new {
                    *entry = (class * UPRIGHT + symmetry) as u32;
                }
                is_new
            };
            let example = with_twists(placed[case / TWISTS], case % TWISTS);
            claim(&example, 0);
            let (mut alike, mut next) = (vec![example], 0);
            while let Some(&cube) = alike.get(next) {
                alike.extend(pure_twists.iter().map(|twist| twist.then(&cube)).filter(|cube| claim(cube, 0)));
                next += 1;
            }
            for (symmetry, inverse) in inverses.iter().enumerate().skip(1) {
                for cube in &alike {
                    claim(&inverse.cube(cube), symmetry);
                }
            }
            self.examples.push(example);
        }
        self.classes = classes;
    }

    pub(crate) fn class_count(&self) -> usize {
        self.examples.len()
    }

    /// How many cases of the corners each class stands for.
    #[cfg(test)]
    pub(crate) fn class_sizes(&self) -> Vec<u64> {
        let mut sizes = vec![0; self.class_count()];
        self.classes.iter().for_each(|&entry| sizes[entry as usize / UPRIGHT] += 1);
        sizes
    }

    #[inline(always)]
    pub(crate) fn place<S: Simd>(&self, cube: Lanes<S>) -> Coset {
        self.place_in(self.class_of(self.corner_case(cube)), cube)
    }

    /// `class * UPRIGHT + symmetry`. A kernel may take the three steps of `place` in separate loops.
    #[inline(always)]
    pub(crate) fn class_of(&self, corner_case: usize) -> u32 {
        self.classes[corner_case]
    }

    #[inline(always)]
    pub(crate) fn place_in<S: Simd>(&self, class: u32, cube: Lanes<S>) -> Coset {
        let (class, symmetry) = (class as usize / UPRIGHT, class as usize % UPRIGHT);
        Coset { class, edges: self.edge_case(cube, symmetry), symmetry }
    }

    /// As `place`, for callers outside a kernel.
    pub(crate) fn place_of(&self, cube: &Cube) -> Coset {
        dispatch!(self.level, simd => self.place(Lanes::load(simd, cube)))
    }

    #[inline(always)]
    pub(crate) fn corner_case<S: Simd>(&self, cube: Lanes<S>) -> usize {
        let digits = cube.test(&TWIST_BITS) as usize;
        let twists = TERNARY[digits % 128] + 2 * TERNARY[(digits >> 8) % 128];
        self.placement_starts.as_flattened()[cube.test(&self.placement_bits) as usize % (1 << 16)] as usize
            + usize::from(twists)
    }

    #[inline(always)]
    fn edge_case<S: Simd>(&self, cube: Lanes<S>, symmetry: usize) -> usize {
        let view = &self.edge_views[symmetry];
        let edges = cube.gather(&view.sources);
        let middle = edges.test(&MIDDLE_BITS) >> 16;
        let flips = (edges.test(&FLIP_BITS) >> 16) ^ (middle ^ MIDDLE_SLOTS) & view.reflips;
        usize::from(SLICE_RANKS[middle as usize % 4096]) * FLIPS + flips as usize % FLIPS
    }
}

/// Twists the first seven corners by the ternary digits of `twists`, and the last to match.
fn with_twists(mut cube: Cube, twists: usize) -> Cube {
    let digit = |slot: usize| twists / 3usize.pow(slot as u32) % 3;
    for slot in CORNERS.range() {
        let twist = if slot < 7 { digit(slot) } else { 2 * (0..7).map(digit).sum::<usize>() };
        cube.set(&CORNERS, slot, (cube.get(&CORNERS, slot).0, twist));
    }
    cube
}

/// A permutation of the columns of a breadth-first search, both ways.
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

impl Shuffle {
    pub(crate) fn link(&self, block: usize, row: usize, toggle: u16) -> RowMap<'_> {
        RowMap { block, row, forward: &self.forward, backward: &self.backward, toggle }
    }
}

/// What a turn and then a symmetry do to the edges. On the flips, it is an affine map.
struct EdgeMap {
    /// For each slice with no edge flipped, the edges afterwards.
    unflipped: Vec<u32>,
    linear_part: Shuffle,
}

/// The cosets, joined by turns: a block for each class, a row for each slice, a column for each set of flips.
pub(super) struct CosetGraph {
    goal: Coset,
    /// For each class and turn, the next class and the index of its map.
    steps: Vec<Vec<(u32, u16)>>,
    edge_maps: Vec<EdgeMap>,
}

impl CosetGraph {
    pub(crate) fn new(cosets: &Cosets, turns: TurnSet) -> Self {
        let sliced = |middle: u32| {
            let (mut cube, mut next) = (Cube::SOLVED, [0, 8]);
            for slot in EDGES.range() {
                let piece = &mut next[(middle >> slot & 1) as usize];
                cube.set(&EDGES, slot, (*piece, 0));
                *piece += 1;
            }
            cube
        };
        let flipped = |slot: usize| {
            let mut cube = Cube::SOLVED;
            [slot, 11].into_iter().for_each(|slot| cube.set(&EDGES, slot, (slot, 1)));
            cube
        };
        let slices: Vec<Cube> = (0..4096u32).filter(|set| set.count_ones() == 4).map(sliced).collect();
        let edge_map = |turn, symmetry| {
            let image = |cube: &Cube| dispatch!(cosets.level, simd => cosets.edge_case(Lanes::compose(simd, cube, Cube::of(turn)), symmetry));
            let mut linear = vec![0];
            for slot in 0..11 {
                let change = (image(&flipped(slot)) ^ image(&Cube::SOLVED)) as u16;
                linear.extend_from_within(..);
                linear[1 << slot..].iter_mut().for_each(|flips| *flips ^= change);
            }
            EdgeMap {
                unflipped: slices.iter().map(|cube| image(cube) as u32).collect(),
                linear_part: linear.into_iter().collect(),
            }
        };
        let steps = |example: &Cube| {
            let places = turns.map(|turn| cosets.place_of(&example.after(&[turn])));
            places
                .enumerate()
                .map(|(at, next)| (next.class as u32, (at * UPRIGHT + next.symmetry) as u16))
                .collect()
        };
        Self {
            goal: cosets.place_of(&Cube::SOLVED),
            steps: cosets.examples.iter().map(steps).collect(),
            edge_maps: turns
                .flat_map(|turn| (0..UPRIGHT).map(move |symmetry| edge_map(turn, symmetry)))
                .collect(),
        }
    }
}

impl Graph for CosetGraph {
    fn grid(&self) -> Grid {
        Grid { blocks: self.steps.len(), rows: SLICES, columns: FLIPS }
    }

    fn goals(&self) -> Vec<Address> {
        vec![Address {
            block: self.goal.class,
            row: self.goal.edges / FLIPS,
            column: self.goal.edges % FLIPS,
        }]
    }

    fn links(&self, block: usize, row: usize) -> impl Iterator<Item = RowMap<'_>> {
        self.steps[block].iter().map(move |&(class, map)| {
            let map = &self.edge_maps[usize::from(map)];
            let edges = map.unflipped[row] as usize;
            map.linear_part.link(class as usize, edges / FLIPS, (edges % FLIPS) as u16)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Control;
    use crate::solve::bfs::{Layer, explore};

    #[test]
    fn the_distances_to_kociembas_subgroup_match_the_known_counts() {
        let cosets = Cosets::new(Subgroup::PHASE_TWO);
        let mut counts = vec![[0; 13]; cosets.class_count()];
        let count = |counts: &mut [u64; 13], layer: &Layer<'_>| {
            layer.for_each_column(|_| counts[layer.depth] += 1);
        };
        explore(&CosetGraph::new(&cosets, TurnSet::ALL), 12, &mut counts, count, "", &Control::default())
            .unwrap();
        let sizes = cosets.class_sizes();
        let totals: [u64; 13] = std::array::from_fn(|depth| {
            counts.iter().zip(&sizes).map(|(counts, size)| counts[depth] * size).sum()
        });
        let known = [
            1,
            4,
            50,
            592,
            7156,
            87236,
            1_043_817,
            12_070_278,
            124_946_368,
            821_605_960,
            1_199_128_738,
            58_202_444,
            476,
        ];
        assert_eq!(totals, known);
    }
}
