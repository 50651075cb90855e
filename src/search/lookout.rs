//! Telling one shard of a search when to stop.
//!
//! A shard that holds no shortest solution would go on until it found a longer one of its own, and
//! each move more multiplies the work. What it learns here only ever stops it: whether the result is
//! optimal is judged from the depths that all the shards really reached.

use super::{Hunt, Shard};
use crate::control::Control;
use crate::table::{Cache, Key};

/// Trying this many sequences takes a few milliseconds.
const TRIVIAL: f64 = 1e11;
/// The whole search is kept at least this much cheaper than the shard's share.
const LAG: f64 = 4.0;

/// Learns the last length that a shard must try: from other shards, and from the whole search run far behind.
#[derive(Debug)]
pub struct Lookout<'a> {
    whole: Hunt<'a>,
    shard: Shard,
    cache: Option<Cache>,
    key: Key,
}

impl<'a> Lookout<'a> {
    /// `whole` is the same hunt with no shard. Shards with the same `job` that share a cache hear of each other.
    pub fn new(whole: Hunt<'a>, shard: Shard, cache: Option<Cache>, job: &str) -> Self {
        Self { whole, shard, cache, key: Key::new("shard-note", 1, job.as_bytes()) }
    }

    /// Call it between the slices of the shard's hunt.
    pub fn advise(&mut self, hunt: &mut Hunt<'_>, control: &Control) {
        let affordable = (hunt.sequences(hunt.depth()) / (LAG * self.shard.count() as f64)).max(TRIVIAL);
        let is_behind =
            |whole: &Hunt<'_>| whole.depth() < hunt.depth() && whole.sequences(whole.depth()) <= affordable;
        while !hunt.is_over()
            && !self.whole.is_over()
            && is_behind(&self.whole)
            && self.whole.advance(control).is_ok()
        {}
        let note = self.cache.as_ref().and_then(|cache| cache.load(&self.key));
        let heard = note.and_then(|note| Some(u32::from_le_bytes(note[..].try_into().ok()?) as usize));
        let Some(last) = [heard, hunt.last_length(), self.whole.last_length()].into_iter().flatten().min()
        else {
            return;
        };
        hunt.limit_length(last);
        if let Some(cache) = self.cache.as_ref().filter(|_| heard != Some(last)) {
            // Without the note, the others only take longer.
            let _ = cache.store(&self.key, &u32::try_from(last).unwrap_or(u32::MAX).to_le_bytes());
        }
    }
}
