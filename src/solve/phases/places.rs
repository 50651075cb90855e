//! Positions as the place of each sticker, which is how features read them.

use fearless_simd::{Level, Simd, dispatch, prelude::*};

use crate::perm::{Block, LANES, Permutation, Point};

pub(super) const MOST_POINTS: usize = 256;

/// For each point, where the sticker that belongs there now is. Those of a move say where it sends each point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Places(pub [Block; MOST_POINTS / LANES]);

impl Places {
    pub(super) fn solved() -> Self {
        Self::of([])
    }

    /// The points past those that are listed stay at home.
    pub(super) fn of(places: impl IntoIterator<Item = usize>) -> Self {
        let mut bytes: [u8; MOST_POINTS] = std::array::from_fn(|point| point as u8);
        for (byte, place) in bytes.iter_mut().zip(places) {
            *byte = place as u8;
        }
        Self(bytemuck::cast(bytes))
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> &[u8; MOST_POINTS] {
        bytemuck::cast_ref(&self.0)
    }

    #[inline(always)]
    pub(super) fn place(&self, point: usize) -> usize {
        self.bytes()[point].into()
    }

    /// Returns the effect of `self` followed by `next`.
    #[must_use]
    pub(super) fn then(&self, next: &Self) -> Self {
        let mut after = *self;
        dispatch!(Level::new(), simd => next.carry(simd, &self.0, &mut after.0));
        after
    }

    #[must_use]
    pub(super) fn inverse(&self) -> Self {
        let mut bytes = [0; MOST_POINTS];
        for (point, &place) in self.bytes().iter().enumerate() {
            bytes[usize::from(place)] = point as u8;
        }
        Self(bytemuck::cast(bytes))
    }

    /// The permutation of the first `points` points that undoes it.
    pub(super) fn undoing(&self, points: usize) -> Permutation {
        Permutation::trusted(self.bytes()[..points].iter().map(|&place| Point::from(place)).collect())
    }

    /// Makes this move on the first blocks of a position, which must hold all the points that move.
    #[inline(always)] // Must inline into the dispatched caller to get its CPU features.
    pub(super) fn carry<S: Simd>(&self, simd: S, before: &[Block], after: &mut [Block]) {
        let blocks = before.len();
        for (before, after) in before.iter().zip(after) {
            let places = before.load(simd);
            let moved = match blocks {
                1 => self.0[0].load(simd).swizzle_dyn(places),
                2 => self.0[0].load(simd).concat_swizzle_dyn(self.0[1].load(simd), places),
                _ => {
                    let low = self.0[0].load(simd).concat_swizzle_dyn(self.0[1].load(simd), places & 127);
                    let high = self.0[2].load(simd).concat_swizzle_dyn(self.0[3].load(simd), places & 127);
                    places.simd_lt(128).select(low, high)
                }
            };
            moved.store_slice(&mut after.0);
        }
    }
}
