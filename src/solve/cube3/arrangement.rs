//! Numbering the orders of a few pieces that stay among their own slots.

use std::ops::Range;

use super::cube::{CORNERS, Cube, EDGES, Kind};

/// Some slots of one kind, which hold their own pieces in any order.
pub(super) struct Slots(&'static Kind, Range<usize>);

pub(super) const ALL_CORNERS: Slots = Slots(&CORNERS, 0..8);
pub(super) const OUTER_EDGES: Slots = Slots(&EDGES, 0..8);
pub(super) const MIDDLE_EDGES: Slots = Slots(&EDGES, 8..12);

impl Slots {
    /// The place of the pieces' order in the dictionary; solved is 0.
    #[inline(always)]
    pub(crate) fn rank(&self, cube: &Cube) -> u16 {
        let Self(kind, slots) = self;
        let (mut rank, mut unused) = (0, u32::MAX << slots.start);
        for slot in slots.start..slots.end - 1 {
            let bit = 1 << cube.get(kind, slot).0;
            rank = rank * (slots.end - slot) as u32 + (unused & (bit - 1)).count_ones();
            unused ^= bit;
        }
        rank as u16
    }

    /// One cube for each rank, with all other pieces at home.
    pub(crate) fn cubes(&self) -> Vec<Cube> {
        let Self(kind, slots) = self;
        let mut cubes = vec![Cube::SOLVED];
        for first in slots.clone() {
            // The pieces from `first` on are in order, and stay so as each in turn is swapped to the front.
            let choices = |mut cube: Cube| {
                (first..slots.end).map(move |other| {
                    let (front, chosen) = (cube.get(kind, first), cube.get(kind, other));
                    cube.set(kind, other, front);
                    cube.set(kind, first, chosen);
                    cube
                })
            };
            cubes = cubes.into_iter().flat_map(choices).collect();
        }
        cubes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_listed_cube_has_its_own_rank() {
        for (slots, count) in [(ALL_CORNERS, 40320), (OUTER_EDGES, 40320), (MIDDLE_EDGES, 24)] {
            assert!(slots.cubes().iter().map(|cube| slots.rank(cube)).eq(0..count));
        }
    }
}
