//! Trying every sequence of one length that starts with a given prefix.
//!
//! Sequences are walked until the deepest filter can judge them. Those probes miss the processor's
//! cache, so they are prefetched and judged in batches. A hit is followed down the shallower filters.

use std::ops::ControlFlow::{self, Continue};

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::BATCH;
use super::compact::{CompactPuzzle, Label};
use super::sequences::{Edge, Sequences};
use super::tables::Filters;
use super::walk::Walk;

const MOST_DEAD_ENDS: usize = 1 << 15;

/// What a probe tells its caller, who may stop it.
pub(crate) trait ProbeListener {
    /// A path that reaches the puzzle's target. They come in the order of their steps.
    fn reached(&mut self, path: &[Edge]) -> ControlFlow<()>;
    /// Some more nodes were searched.
    fn searched(&mut self, nodes: usize) -> ControlFlow<()>;
}

pub(crate) struct Probe<'a> {
    outer: Walk<'a>,
    judge: Prober<'a>,
}

struct Prober<'a> {
    puzzle: &'a CompactPuzzle,
    tables: &'a Filters,
    length: usize,
    walk: Walk<'a>,
    hashes: Vec<u64>,
    /// For each position whose children wait in `hashes`: its path, and where its children end.
    paths: Vec<Edge>,
    ends: Vec<usize>,
    spare: Vec<Vec<u64>>,
    /// Places that the filters let through and that led nowhere. In a small group, very many paths meet at each.
    dead_ends: FxHashSet<u128>,
    /// The paths so far that reached the target.
    arrivals: u64,
}

impl<'a> Probe<'a> {
    pub(crate) fn new(
        puzzle: &'a CompactPuzzle,
        sequences: &'a Sequences,
        tables: &'a Filters,
        start: &[Label],
        length: usize,
    ) -> Self {
        let [outer, walk] = [(); 2].map(|()| {
            let mut walk = Walk::new(puzzle, sequences, length);
            walk.restart(start, Sequences::START);
            walk
        });
        let (hashes, paths, ends, spare, dead_ends, arrivals) = Default::default();
        let judge = Prober { puzzle, tables, length, walk, hashes, paths, ends, spare, dead_ends, arrivals };
        Self { outer, judge }
    }

    pub(crate) fn run(&mut self, prefix: &[Edge], listener: &mut impl ProbeListener) -> ControlFlow<()> {
        let judge = &mut self.judge;
        let (tables, parents_at) = (judge.tables, judge.length.saturating_sub(judge.tables.depth() + 1));
        if parents_at < prefix.len() || judge.length <= tables.depth() {
            judge.walk.go_to(prefix);
            return judge.descend(listener);
        }
        judge.clear();
        self.outer.go_to(prefix);
        let top = &tables.filters[tables.depth()];
        self.outer.explore(parents_at - prefix.len(), &mut |walk| {
            if walk.path.len() < parents_at {
                return Continue(());
            }
            let known = judge.hashes.len();
            tables.keys.hash_children(walk.position(), walk.edges(), &mut judge.hashes);
            top.prefetch(&judge.hashes[known..]);
            judge.paths.extend_from_slice(&walk.path);
            judge.ends.push(judge.hashes.len());
            if judge.hashes.len() < BATCH { Continue(()) } else { judge.judge_batch(parents_at, listener) }
        })?;
        judge.judge_batch(parents_at, listener)
    }
}

impl Prober<'_> {
    fn clear(&mut self) {
        self.hashes.clear();
        self.paths.clear();
        self.ends.clear();
    }

    fn judge_batch(&mut self, parents_at: usize, listener: &mut impl ProbeListener) -> ControlFlow<()> {
        let (hashes, tables) = (std::mem::take(&mut self.hashes), self.tables);
        for place in tables.filters[tables.depth()].hits(&hashes) {
            let parent = self.ends.partition_point(|&end| end <= place);
            self.walk.go_to(&self.paths[parent * parents_at..][..parents_at]);
            let edges = self.walk.edges();
            self.walk.push(edges[edges.len() + place - self.ends[parent]]);
            self.descend(listener)?;
        }
        let nodes = hashes.len();
        self.hashes = hashes;
        self.clear();
        listener.searched(nodes)
    }

    fn descend(&mut self, listener: &mut impl ProbeListener) -> ControlFlow<()> {
        let Some(left) = (self.length - self.walk.path.len()).checked_sub(1) else {
            let is_home = self.walk.position() == self.puzzle.target;
            self.arrivals += u64::from(is_home);
            return if is_home { listener.reached(&self.walk.path) } else { Continue(()) };
        };
        let (tables, edges) = (self.tables, self.walk.edges());
        let mut hashes = self.spare.pop().unwrap_or_default();
        hashes.clear();
        tables.keys.hash_children(self.walk.position(), edges, &mut hashes);
        tables.filters[left].prefetch(&hashes);
        for place in tables.filters[left].hits(&hashes) {
            self.walk.push(edges[place]);
            let seed = u64::from(edges[place].node) << 32 | left as u64;
            let (here, arrivals) =
                (xxh3_128_with_seed(bytemuck::cast_slice(self.walk.position()), seed), self.arrivals);
            if !self.dead_ends.contains(&here) {
                self.descend(listener)?;
                if self.arrivals == arrivals && self.dead_ends.len() < MOST_DEAD_ENDS {
                    self.dead_ends.insert(here);
                }
            }
            self.walk.path.pop();
        }
        self.spare.push(hashes);
        listener.searched(edges.len())
    }
}
