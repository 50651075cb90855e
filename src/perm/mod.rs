//! Permutations of points: dense, sparse, and packed for SIMD.
//!
//! There is one convention. A permutation lists, for each point, the point whose content arrives
//! there: `after[p] = before[sources[p]]`. So `a.then(b)` has `sources[p] = a.sources[b.sources[p]]`.

mod cycles;
mod packed;
mod transform;

pub use cycles::Cycles;
pub(crate) use packed::{Block, LANES, Layout, Packed};
pub use transform::Transform;

/// One place on a puzzle where a sticker can sit.
pub type Point = u32;
