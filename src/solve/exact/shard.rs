//! One process's share of some numbered work.

use std::fmt;
use std::str::FromStr;

/// Share `index` of `count`, counted from 1: every `count`th item. It is written `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// All of the work.
    pub const WHOLE: Self = Self { index: 1, count: 1 };
    /// The most shards that work can be cut into.
    pub const MAX_COUNT: usize = 1_000_000;

    /// Share `index` of `count`, if there can be one.
    pub fn new(index: usize, count: usize) -> Option<Self> {
        ((1..=count).contains(&index) && count <= Self::MAX_COUNT).then_some(Self { index, count })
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
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse().ok();
        let shard = text.split_once('/').and_then(|(index, count)| Self::new(number(index)?, number(count)?));
        let most = Self::MAX_COUNT;
        shard.ok_or_else(|| {
            format!("write a shard as I/N, such as 2/8, with I from 1 to N and N at most {most}")
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}
