//! One process's share of some numbered work.

use std::fmt;
use std::str::FromStr;

/// Share `index` of `count`, counted from 1: every `count`th item. It is written `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

/// The text is not a shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("write a shard as I/N, such as 2/8, with I from 1 to N and N at most {}", Shard::MAX_COUNT)]
pub struct BadShard;

impl Shard {
    /// All of the work.
    pub const WHOLE: Self = Self { index: 1, count: 1 };
    /// The most shards that work can be cut into.
    pub const MAX_COUNT: usize = 1_000_000;

    /// Share `index` of `count`.
    pub fn new(index: usize, count: usize) -> Result<Self, BadShard> {
        ((1..=count).contains(&index) && count <= Self::MAX_COUNT)
            .then_some(Self { index, count })
            .ok_or(BadShard)
    }

    /// Which share it is, from 1.
    pub fn index(self) -> usize {
        self.index
    }

    /// The number of shares.
    pub fn count(self) -> usize {
        self.count
    }

    /// Says whether an item, counted from 0, is in this share.
    pub fn has(self, item: usize) -> bool {
        item % self.count == self.index - 1
    }

    /// The first of its items that is not before `item`.
    pub(super) fn first_from(self, item: usize) -> usize {
        item.saturating_add((self.index - 1 + self.count - item % self.count) % self.count)
    }
}

impl FromStr for Shard {
    type Err = BadShard;

    fn from_str(text: &str) -> Result<Self, BadShard> {
        let (index, count) = text.split_once('/').ok_or(BadShard)?;
        let number = |text: &str| text.trim().parse().map_err(|_| BadShard);
        Self::new(number(index)?, number(count)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}
