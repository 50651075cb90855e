//! A permutation that knows its puzzle.

use super::Permutation;

/// A value was given to a puzzle that it does not belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this {0} belongs to another puzzle")]
pub struct OtherPuzzle(pub(crate) &'static str);

/// The effect of some moves: an element of one puzzle's group. Unlike a position, it tells identical pieces apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Transform {
    /// The fingerprint of its puzzle.
    pub(crate) puzzle: u128,
    pub(crate) permutation: Permutation,
}

impl Transform {
    /// For each point, the point whose content arrives there.
    pub fn sources(&self) -> &[u32] {
        self.permutation.sources()
    }

    /// The effect of this one followed by `next`.
    pub fn then(&self, next: &Self) -> Result<Self, OtherPuzzle> {
        Ok(Self { permutation: self.permutation.then(next.of_puzzle(self.puzzle)?), ..*self })
    }

    /// The effect that undoes it.
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self { permutation: self.permutation.inverse(), ..*self }
    }

    /// Its permutation, if it belongs to the puzzle with this fingerprint.
    pub(crate) fn of_puzzle(&self, puzzle: u128) -> Result<&Permutation, OtherPuzzle> {
        if self.puzzle == puzzle { Ok(&self.permutation) } else { Err(OtherPuzzle("transform")) }
    }
}
