//! The subgroups whose cosets the tables measure.
//!
//! Each one keeps the edges' flips and the set of middle-layer edges; they differ in how much they
//! keep of the corners. All contain U and D, and look the same under the 16 upright symmetries.

use std::collections::HashMap;

use super::cube::{CORNERS, Cube};

/// How much is known of which corners belong to the U layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layers {
    Unknown,
    /// The two sets of four, but not which is U's.
    Unnamed,
    Named,
}

/// How much is known of the corners' twists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TwistClasses {
    /// The sum over each layer's corners: 3 cases.
    LayerSums,
    /// The difference within each diagonal pair: 81 cases.
    PairDifferences,
    /// All but a twist of one layer's corners against the other's: 729 cases.
    UpToLayerShift,
    /// All 2187 cases.
    Exact,
}

impl TwistClasses {
    /// Generators of the twists, by piece, that go unnoticed.
    fn unnoticed(self) -> Vec<[usize; 8]> {
        let against = |ahead: &[usize], behind: &[usize]| {
            std::array::from_fn(|piece| {
                usize::from(ahead.contains(&piece)) + 2 * usize::from(behind.contains(&piece))
            })
        };
        match self {
            Self::LayerSums => [0, 1, 2, 4, 5, 6].map(|piece| against(&[piece], &[piece + 1])).into(),
            Self::PairDifferences => [1, 4, 5].map(|piece| against(&[0, 2], &[piece, piece + 2])).into(),
            Self::UpToLayerShift => vec![against(&[0, 1, 2, 3], &[4, 5, 6, 7])],
            Self::Exact => Vec::new(),
        }
    }
}

/// A subgroup, described by what its cosets tell about the corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Subgroup {
    pub layers: Layers,
    /// Whether it is known which corners pair up on the diagonals of the U and D faces.
    pub pairs: bool,
    pub twists: TwistClasses,
}

impl Subgroup {
    /// Kociemba's subgroup, which U, D and the half turns generate.
    pub(crate) const PHASE_TWO: Self =
        Self { layers: Layers::Unknown, pairs: false, twists: TwistClasses::Exact };

    /// Positions that generate the subgroup's pure corner twists.
    pub(crate) fn pure_twists(&self) -> Vec<Cube> {
        let cube = |twists: [usize; 8]| {
            let mut cube = Cube::SOLVED;
            CORNERS.range().for_each(|slot| cube.set(&CORNERS, slot, (slot, twists[slot])));
            cube
        };
        self.twists.unnoticed().into_iter().map(cube).collect()
    }

    /// Numbers the arrangements of the corners that the cosets tell apart, in order of first appearance.
    pub(crate) fn placements(&self, cubes: &[Cube]) -> Vec<u16> {
        let mut numbers = HashMap::<_, _, rustc_hash::FxBuildHasher>::default();
        let number = |cube: &Cube| {
            // Bit 2 of a corner is its layer, and bit 0 its diagonal in that layer.
            let mut pairs = [0u8; 4];
            for slot in CORNERS.range() {
                let piece = cube.get(&CORNERS, slot).0;
                pairs[piece >> 2 << 1 | piece & 1] |= 1 << slot;
            }
            let upper = pairs[0] | pairs[1];
            let layers = match self.layers {
                Layers::Unknown => 0,
                Layers::Unnamed => upper.min(!upper),
                Layers::Named => upper,
            };
            pairs.sort_unstable();
            let next = numbers.len() as u16;
            *numbers.entry((layers, self.pairs.then_some(pairs))).or_insert(next)
        };
        cubes.iter().map(number).collect()
    }
}

/// The first item with each number, given numbers in order of first appearance.
pub(super) fn representatives(numbers: &[u16]) -> Vec<usize> {
    let mut firsts = Vec::new();
    for (index, &number) in numbers.iter().enumerate() {
        if usize::from(number) == firsts.len() {
            firsts.push(index);
        }
    }
    firsts
}
