//! What a beam has visited: one node for all positions with the same features, and every step found between nodes.
//!
//! Few nodes lie near the goal, but many paths do, and each hands the next phase a different position.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::board::Board;
use super::places::Places;
use crate::table::prefetch;

const NO_EDGE: u32 = u32::MAX;

/// Where a node is reached from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    /// The caller's number for a position.
    Start(u32),
    Step {
        parent: u32,
        step: u8,
    },
}

#[derive(Clone, Copy)]
struct TrailEdge {
    source: Source,
    /// The edge to the same node that was found before this one.
    earlier: u32,
    /// By how much it is a detour.
    slack: u8,
}

#[derive(Clone, Copy)]
struct TrailNode {
    latest_edge: u32,
    length: u16,
}

pub(super) struct Trail {
    nodes: Vec<TrailNode>,
    edges: Vec<TrailEdge>,
    /// Half of a digest, and its node. Newer ones overwrite older.
    seen: Vec<[u32; 2]>,
}

/// Steps from a start to a node.
pub(super) struct Path {
    pub start: usize,
    pub steps: Vec<usize>,
    pub effect: Places,
}

/// A search backwards from a node, for paths that have different effects.
struct Retracing<'a> {
    trail: &'a Trail,
    board: &'a Board,
    latest_first: Vec<usize>,
    visited: FxHashSet<u64>,
    most_visits: usize,
    paths: Vec<Path>,
    wanted: usize,
}

impl Trail {
    /// The memory for each unit of a beam's width, and for each node.
    pub(super) const BYTES_PER_WIDTH: usize = 16 * size_of::<[u32; 2]>();
    pub(super) const BYTES_PER_NODE: usize = size_of::<TrailNode>() + 2 * size_of::<TrailEdge>();

    pub(super) fn new(width: usize) -> Self {
        let seen = vec![[0; 2]; (8 * width).max(1 << 12).next_power_of_two()];
        Self { nodes: Vec::new(), edges: Vec::new(), seen }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    fn place(&self, digest: u64) -> usize {
        (digest >> 32) as usize & (self.seen.len() - 1)
    }

    #[inline(always)]
    pub(super) fn expect(&self, digest: u64) {
        prefetch(&self.seen, self.place(digest));
    }

    /// Records that features with this digest are reached at `length`. Returns their node, which is the last if it is new.
    #[inline(always)]
    pub(super) fn reach(&mut self, digest: u64, source: Source, length: usize) -> usize {
        let (place, tag) = (self.place(digest), (digest ^ digest >> 40) as u32 | 1);
        if self.seen[place][0] != tag {
            self.seen[place] = [tag, self.nodes.len() as u32];
            self.nodes.push(TrailNode { latest_edge: NO_EDGE, length: length as u16 });
        }
        let index = self.seen[place][1] as usize;
        let node = &mut self.nodes[index];
        let slack = (length - usize::from(node.length)).min(u8::MAX.into()) as u8;
        let earlier = std::mem::replace(&mut node.latest_edge, self.edges.len() as u32);
        self.edges.push(TrailEdge { source, earlier, slack });
        index
    }

    /// Up to `wanted` paths of exactly `length` to some of `ends`.
    pub(super) fn paths(&self, board: &Board, ends: &[usize], length: usize, wanted: usize) -> Vec<Path> {
        let (latest_first, visited, paths) = (Vec::new(), FxHashSet::default(), Vec::new());
        let mut retracing =
            Retracing { trail: self, board, latest_first, visited, most_visits: 0, paths, wanted };
        for &end in ends.iter().rev() {
            retracing.most_visits = 2 * length * (wanted + 20);
            retracing.retrace(end, length - usize::from(self.nodes[end].length), &Places::solved());
        }
        retracing.paths
    }
}

impl Retracing<'_> {
    /// `rest` is the effect of the steps from `node` on.
    fn retrace(&mut self, node: usize, slack: usize, rest: &Places) {
        let mut next = self.trail.nodes[node].latest_edge;
        while next != NO_EDGE && self.paths.len() < self.wanted && self.visited.len() < self.most_visits {
            let edge = self.trail.edges[next as usize];
            next = edge.earlier;
            match (edge.source, slack.checked_sub(edge.slack.into())) {
                (Source::Start(start), Some(0)) => {
                    let steps = self.latest_first.iter().rev().copied().collect();
                    self.paths.push(Path { start: start as usize, steps, effect: *rest });
                }
                (Source::Step { parent, step }, Some(slack)) => {
                    let rest = self.board.steps[usize::from(step)].places.then(rest);
                    let seed = u64::from(parent) << 8 | slack as u64;
                    if self.visited.insert(xxh3_64_with_seed(&rest.bytes()[..self.board.points()], seed)) {
                        self.latest_first.push(step.into());
                        self.retrace(parent as usize, slack, &rest);
                        self.latest_first.pop();
                    }
                }
                _ => {}
            }
        }
    }
}
