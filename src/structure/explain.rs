//! The size of a group, accounted for as a person would: each orbit's factor, then the laws.

use num_bigint::BigUint;

use super::count::{assemblies, product};
use super::{Part, Structure};
use crate::model::Definition;

/// Why a group has its order.
#[derive(Clone, Debug)]
pub(crate) struct Explanation {
    /// The sets of pieces that the moves mix.
    pub tracks: Vec<TrackFactor>,
    /// Each law in words, with the factor by which it divides the product of the tracks' ways.
    pub laws: Vec<(String, usize)>,
    /// What else divides that product, if the order is proven: the ties between small or linked tracks.
    pub other_ties: Option<BigUint>,
    /// The ways to take apart and reassemble the orbits that move.
    pub reassemblies: BigUint,
}

/// One set of pieces that the moves mix.
#[derive(Clone, Debug)]
pub(crate) struct TrackFactor {
    /// Its name, in words.
    pub name: String,
    /// The number of pieces.
    pub pieces: usize,
    /// The twists that each can have in one slot.
    pub twists: usize,
    /// `pieces! × twists^pieces`
    pub ways: BigUint,
    /// How many of those ways look different.
    pub visible_ways: BigUint,
    /// Whether it is proven to take every even permutation and zero-sum twist on its own.
    pub is_giant: bool,
}

impl Structure {
    /// Accounts for the group order. `definition` is that from which the structure was made.
    pub(crate) fn explain(&self, definition: &Definition) -> Explanation {
        let factor = |(index, part): (usize, &Part)| TrackFactor {
            name: self.track_name(definition, index),
            pieces: part.action.track.slots(),
            twists: part.action.track.twists,
            ways: part.assemblies(),
            visible_ways: part.visible_assemblies(),
            is_giant: part.is_giant,
        };
        let tracks: Vec<TrackFactor> = self.parts.iter().enumerate().map(factor).collect();
        let laws: Vec<(String, usize)> =
            self.laws(false).iter().map(|law| (self.wording(definition, law), law.modulus)).collect();
        let lawful = product(tracks.iter().map(|track| track.ways.clone()))
            / product(laws.iter().map(|(_, modulus)| (*modulus).into()));
        let orbits = self.parts.chunk_by(|one, other| one.action.track.orbit == other.action.track.orbit);
        let orbits = orbits.map(|parts| &definition.orbits[parts[0].action.track.orbit]);
        Explanation {
            tracks,
            laws,
            other_ties: self.group_order().exact().map(|order| lawful / order),
            reassemblies: product(orbits.map(|orbit| assemblies(orbit.slots, orbit.twists))),
        }
    }
}
