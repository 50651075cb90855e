//! Random numbers that are the same for a seed on every machine.

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

#[derive(Clone, Debug)]
pub(crate) struct Random(ChaCha8Rng);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self::stream(seed, 0)
    }

    /// One of a seed's many independent streams.
    pub(crate) fn stream(seed: u64, index: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(index);
        Self(random)
    }

    /// A number below `count`, each as likely as any other. It is 0 if `count` is.
    #[inline]
    pub(crate) fn below(&mut self, count: usize) -> usize {
        // Drawn as `u32`, since `usize` differs between machines.
        self.0.random_range(0..count.max(1) as u32) as usize
    }

    #[inline]
    pub(crate) fn coin(&mut self) -> bool {
        self.0.random()
    }

    #[inline]
    pub(crate) fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }
}
