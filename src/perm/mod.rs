//! Permutations of points (dense, sparse, and packed for SIMD), and the groups that they generate.
//!
//! There is one convention. A permutation lists, for each point, the point whose content arrives
//! there: `after[p] = before[sources[p]]`. So `a.then(b)` has `sources[p] = a.sources[b.sources[p]]`.

mod chain;
mod cycles;
mod matcher;
mod orbits;
mod packed;
mod permutation;
mod transform;

pub(crate) use chain::Chain;
pub(crate) use cycles::Cycles;
pub(crate) use matcher::Matcher;
pub(crate) use orbits::{Effects, arrows_either_way, connected};
pub(crate) use packed::{Block, LANES, Layout, Packed};
pub(crate) use permutation::Permutation;
pub use transform::{OtherPuzzle, Transform};

/// One place on a puzzle where a sticker can sit.
pub(crate) type Point = u32;

/// Every SIMD level that this processor has, for testing each kernel against its scalar form.
#[cfg(test)]
pub(crate) fn simd_levels() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;
    let mut levels = vec![Level::new(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [Level::new().as_avx2().map(Level::Avx2), Level::new().as_sse4_2().map(Level::Sse4_2)]
            .into_iter()
            .flatten(),
    );
    levels
}
