//! Telling one shard of a search when to stop.
//!
//! A shard that holds no shortest solution would go on until it found a longer one of its own, and
//! each move more multiplies the work. What it learns here only ever stops it: whether the result is
//! optimal is judged from the depths that all the shards really reached.

use super::Shard;
use crate::runtime::Control;
use crate::solve::exact::Deepening;
use crate::table::Key;

/// Trying this many sequences takes a few milliseconds.
const TRIVIAL: f64 = 1e11;
/// The whole search is kept at least this much cheaper than the shard's share.
const LAG: f64 = 4.0;

/// Learns the last length that a shard must try: from other shards, and from the whole search run far behind.
#[derive(Debug)]
pub(crate) struct ShardBound {
    whole: Deepening,
    key: Key,
}

impl ShardBound {
    /// For a shard that has not begun. Shards with the same `job` that share a cache hear of each other.
    pub(crate) fn new(shard: &Deepening, job: &str) -> Self {
        let mut whole = shard.clone();
        whole.query.shard = Shard::WHOLE;
        Self { whole, key: Key::new("shard-note", 1, job.as_bytes()) }
    }

    /// Call it between the slices of the shard's search.
    pub(crate) fn advise(&mut self, shard: &mut Deepening, control: &Control) {
        let (sequences, depth) = (&shard.sequences, shard.cursor.depth);
        let affordable = (sequences.count(depth) / (LAG * shard.query.shard.count() as f64)).max(TRIVIAL);
        let is_behind = |whole: &Deepening| {
            whole.cursor.depth < depth && sequences.count(whole.cursor.depth) <= affordable
        };
        while !shard.is_over()
            && !self.whole.is_over()
            && is_behind(&self.whole)
            && self.whole.advance(control).is_ok()
        {}
        let cache = shard.search.cache.as_ref();
        let note = cache.and_then(|cache| cache.load(&self.key, control).ok()?);
        let heard = note.and_then(|note| Some(u32::from_le_bytes(note[..].try_into().ok()?) as usize));
        let Some(last) = [heard, shard.last_length(), self.whole.last_length()].into_iter().flatten().min()
        else {
            return;
        };
        shard.query.give_up_past = shard.query.give_up_past.into_iter().chain([last]).min();
        if let Some(cache) = cache.filter(|_| heard != Some(last)) {
            // Without the note, the others only take longer.
            let _ = cache.store(&self.key, &u32::try_from(last).unwrap_or(u32::MAX).to_le_bytes(), control);
        }
    }
}
