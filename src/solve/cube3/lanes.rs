//! A cube in a vector register.
//!
//! Everything here must inline into a dispatched caller to get its CPU features.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::cube::Cube;

/// A byte for each lane: one for each copy of the corners, and one for the edges.
pub(super) const fn by_part(corners: u8, corner_copies: u8, edges: u8) -> [u8; 32] {
    let (mut bytes, mut lane) = ([0; 32], 0);
    while lane < 28 {
        bytes[lane] = [corners, corner_copies, edges, edges][lane / 8];
        lane += 1;
    }
    bytes
}

#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd>(u8x32<S>);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub(crate) fn load(simd: S, cube: &Cube) -> Self {
        Self(u8x32::load_array_ref(simd, &cube.0))
    }

    /// The effect of `first` followed by `next`.
    #[inline(always)]
    pub(crate) fn compose(simd: S, first: &Cube, next: &Cube) -> Self {
        let modulus = u8x32::load_array(simd, const { by_part(0x30, 0x30, 0x20) });
        let next = Self::load(simd, next).0;
        let sum = Self::load(simd, first).0.swizzle_dyn_within_blocks(next & 0x0f) + (next & 0x30);
        // Below the modulus the subtraction wraps high, so `min` keeps `sum`.
        Self(sum.min(sum - modulus))
    }

    #[inline(always)]
    pub(crate) fn cube(self) -> Cube {
        Cube(self.0.to_array())
    }

    /// Fills each lane from the lane that `sources` names in the same half.
    #[inline(always)]
    pub(crate) fn gather(self, sources: &[u8; 32]) -> Self {
        Self(self.0.swizzle_dyn_within_blocks(u8x32::load_array_ref(self.0.simd, sources)))
    }

    /// One bit for each lane: whether it has any of the lane's `bits`.
    #[inline(always)]
    pub(crate) fn test(self, bits: &[u8; 32]) -> u32 {
        (self.0 & u8x32::load_array_ref(self.0.simd, bits)).simd_ne(0).to_bitmask() as u32
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;

    #[test]
    fn vector_composition_agrees_with_the_scalar_form() {
        let mut rng = crate::runtime::Random::new(1);
        for level in crate::perm::simd_levels() {
            for _ in 0..200 {
                let (first, next) = (Cube::random(&mut rng), Cube::random(&mut rng));
                let composed = dispatch!(level, simd => Lanes::compose(simd, &first, &next).cube());
                assert_eq!(composed, first.then(&next));
            }
        }
    }
}
