//! Permutations packed so that one SIMD shuffle composes 64 points.
//!
//! A point never leaves its orbit, and no orbit of a solid has more than 60 points. So whole orbits
//! are packed into blocks of 64 bytes. The larger orbits of some files go into a scalar tail.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64};

use super::{Permutation, Point, connected};

pub(crate) const LANES: usize = 64;

/// One byte for each of 64 points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [u8; LANES]);

impl Block {
    #[inline(always)] // Must inline into the dispatched caller to get its CPU features.
    pub(crate) fn load<S: Simd>(&self, simd: S) -> u8x64<S> {
        u8x64::from_slice(simd, &self.0)
    }
}

/// A permutation in the form that one [`Layout`] gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Packed {
    blocks: Box<[Block]>,
    tail: Box<[u32]>,
}

/// Where each point of one group sits in a [`Packed`].
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    level: Level,
    lane_of: Vec<u32>,
    point_of: Vec<Point>,
    identity: Packed,
}

impl Layout {
    /// A layout for the group that `generators` generate on `points` points.
    pub(crate) fn new(points: usize, generators: &[Permutation]) -> Self {
        let orbit_of = connected(points, generators.iter().flat_map(Permutation::arrows));
        let mut sizes = vec![0; points];
        orbit_of.iter().for_each(|&orbit| sizes[orbit as usize] += 1);
        let mut by_size: Vec<usize> = (0..points).filter(|&orbit| sizes[orbit] > 0).collect();
        by_size.sort_by_key(|&orbit| std::cmp::Reverse(sizes[orbit]));
        let (large, small) = by_size.split_at(by_size.partition_point(|&orbit| sizes[orbit] > LANES));

        // Best fit, largest first. `with_room[n]` holds the blocks that have `n` lanes left.
        let mut next_lane = vec![0; points];
        let mut with_room = vec![Vec::new(); LANES + 1];
        let mut blocks = 0;
        for &orbit in small {
            let fit = (sizes[orbit]..LANES).find_map(|room| Some((with_room[room].pop()?, room)));
            let (block, room) = fit.unwrap_or((blocks, LANES));
            blocks = blocks.max(block + 1);
            next_lane[orbit] = (block + 1) * LANES - room;
            with_room[room - sizes[orbit]].push(block);
        }
        let mut lanes = blocks * LANES;
        for &orbit in large {
            next_lane[orbit] = lanes;
            lanes += sizes[orbit];
        }
        let mut point_of = vec![0; lanes];
        let place = |(&orbit, point): (&Point, Point)| {
            let lane = next_lane[orbit as usize];
            next_lane[orbit as usize] += 1;
            point_of[lane] = point;
            lane as u32
        };
        let lane_of = orbit_of.iter().zip(0..).map(place).collect();
        let identity = Packed {
            blocks: vec![Block(std::array::from_fn(|lane| lane as u8)); blocks].into(),
            tail: (0..(lanes - blocks * LANES) as u32).collect(),
        };
        Self { level: Level::new(), lane_of, point_of, identity }
    }

    pub(crate) fn points(&self) -> usize {
        self.lane_of.len()
    }

    /// The place of a point: in block `lane / LANES`, or past the blocks in the tail.
    pub(crate) fn lane(&self, point: Point) -> usize {
        self.lane_of[point as usize] as usize
    }

    pub(crate) fn identity(&self) -> &Packed {
        &self.identity
    }

    /// The cost of one composition, in shuffles or scalar steps.
    pub(crate) fn cost(&self) -> usize {
        4 + self.identity.blocks.len() + self.identity.tail.len() / 2
    }

    /// The memory of one permutation.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Packed>() + size_of_val(&*self.identity.blocks) + size_of_val(&*self.identity.tail)
    }

    /// Packs a transform, unless it takes a point out of its block.
    pub(crate) fn pack(&self, transform: &Permutation) -> Option<Packed> {
        let mut packed = self.identity.clone();
        let narrow = packed.blocks.len() * LANES;
        for (&lane, &source) in self.lane_of.iter().zip(transform.sources()) {
            let (lane, from) = (lane as usize, self.lane_of[source as usize] as usize);
            if lane >= narrow {
                packed.tail[lane - narrow] = from.checked_sub(narrow)? as u32;
            } else if lane / LANES == from / LANES {
                packed.blocks[lane / LANES].0[lane % LANES] = (from % LANES) as u8;
            } else {
                return None;
            }
        }
        Some(packed)
    }

    pub(crate) fn unpack(&self, packed: &Packed) -> Permutation {
        Permutation::trusted((0..self.points() as Point).map(|point| self.source(packed, point)).collect())
    }

    /// The point whose content `packed` brings to `point`.
    #[inline]
    pub(crate) fn source(&self, packed: &Packed, point: Point) -> Point {
        let lane = self.lane_of[point as usize] as usize;
        let narrow = packed.blocks.len() * LANES;
        self.point_of[match packed.blocks.get(lane / LANES) {
            Some(block) => lane / LANES * LANES + usize::from(block.0[lane % LANES]),
            None => narrow + packed.tail[lane - narrow] as usize,
        }]
    }

    /// Writes the effect of `first` followed by `next` into `result`.
    #[inline]
    pub(crate) fn compose_into(&self, first: &Packed, next: &Packed, result: &mut Packed) {
        dispatch!(self.level, simd => shuffle(simd, &first.blocks, &next.blocks, &mut result.blocks));
        for (result, &via) in result.tail.iter_mut().zip(&next.tail) {
            *result = first.tail[via as usize];
        }
    }

    /// The number of points that `packed` moves.
    #[inline]
    pub(crate) fn moved(&self, packed: &Packed) -> usize {
        let in_tail = packed.tail.iter().zip(0..).filter(|(source, lane)| *source != lane).count();
        in_tail + dispatch!(self.level, simd => differences(simd, &packed.blocks, &self.identity.blocks))
    }

    /// Returns the effect of `first` followed by `next`.
    pub(crate) fn compose(&self, first: &Packed, next: &Packed) -> Packed {
        let mut result = self.identity.clone();
        self.compose_into(first, next, &mut result);
        result
    }
}

impl Packed {
    pub(crate) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub(crate) fn inverse(&self) -> Self {
        let mut inverse = self.clone();
        for (inverse, block) in inverse.blocks.iter_mut().zip(&self.blocks) {
            for (&source, lane) in block.0.iter().zip(0..) {
                inverse.0[usize::from(source) % LANES] = lane;
            }
        }
        for (&source, lane) in self.tail.iter().zip(0..) {
            inverse.tail[source as usize] = lane;
        }
        inverse
    }
}

#[inline(always)] // Must inline into the dispatched caller to get its CPU features.
fn shuffle<S: Simd>(simd: S, first: &[Block], next: &[Block], result: &mut [Block]) {
    for ((first, next), result) in first.iter().zip(next).zip(result) {
        first.load(simd).swizzle_dyn(next.load(simd)).store_slice(&mut result.0);
    }
}

#[inline(always)] // As above.
fn differences<S: Simd>(simd: S, one: &[Block], other: &[Block]) -> usize {
    let mut equal = 0;
    for (one, other) in one.iter().zip(other) {
        equal += one.load(simd).simd_eq(other.load(simd)).to_bitmask().count_ones();
    }
    one.len() * LANES - equal as usize
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn every_simd_level_composes_as_the_scalar_form_does() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut shuffled = || {
            let mut sources: Vec<Point> = (0..300).collect();
            for orbit in [0..60, 60..84, 84..148, 148..151, 151..251, 251..299] {
                sources[orbit].shuffle(&mut random);
            }
            Permutation::new(sources).unwrap()
        };
        let pair = [shuffled(), shuffled()];
        for level in crate::perm::simd_levels() {
            let layout = Layout { level, ..Layout::new(300, &pair) };
            let [first, next] = [0, 1].map(|index| layout.pack(&pair[index]).unwrap());
            assert_eq!(layout.unpack(&layout.compose(&first, &next)), pair[0].then(&pair[1]));
            assert_eq!(layout.unpack(&first.inverse()), pair[0].inverse());
            assert_eq!(layout.moved(&first), pair[0].cycles().support().len());
        }
    }
}
