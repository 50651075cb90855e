//! Sets of a board's steps. A level of a chain is one, and stands for the group that it generates.

use std::ops::{BitAnd, BitOr, Sub};

/// One output of a network is not a step's.
pub(super) const MOST_STEPS: usize = 63;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub(super) struct StepSet(pub u64);

impl StepSet {
    pub(super) const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) fn only(step: usize) -> Self {
        Self(1 << step)
    }

    #[inline(always)]
    pub(super) fn has(self, step: usize) -> bool {
        self.0 >> step & 1 == 1
    }

    pub(super) fn includes(self, other: Self) -> bool {
        other - self == Self::NONE
    }

    pub(super) fn size(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub(super) fn members(self) -> impl Iterator<Item = usize> + Clone {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let step = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(step)
        })
    }
}

impl FromIterator<usize> for StepSet {
    fn from_iter<I: IntoIterator<Item = usize>>(steps: I) -> Self {
        steps.into_iter().fold(Self::NONE, |set, step| set | Self::only(step))
    }
}

impl BitOr for StepSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for StepSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for StepSet {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
