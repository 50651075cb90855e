//! The pruning tables of one target, and when to make them deeper.
//!
//! There is a filter for each distance from the target. The next one is built as soon as it would
//! cost less than the searching that it saves, counting the searches already done without it.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::runtime::parallel::*;

use super::bloom::{BloomFilter, BloomSize};
use super::compact::CompactPuzzle;
use super::frontier::Frontier;
use super::hash::SymmetricHash;
use super::sequences::Sequences;
use super::symmetry::Symmetries;
use super::walk::Walk;
use super::{BATCH, PARALLEL_NODES};
use crate::model::{MoveSet, Pattern};
use crate::runtime::{Activity, Control, Grant, Stop, apart, lock_or_stop};
use crate::table::{Cache, Keep, Key, Table, load_or_build};

const VERSION: u32 = 1;
/// A smaller filter is built sooner than it is looked for on disk.
const LEAST_CACHED: usize = 1 << 20;
/// The cost of a position in the exact search, in nodes.
const EXACT_COST: f64 = 25.0;

/// The bytes for each cell that a step moves: in the compact puzzle, in the hash, and while they are made.
const BYTES_PER_ARROW: usize = 32;
/// A deeper filter must cut the cost of the search to this share. The `search` benchmark set it, and the costs here.
const WORTHWHILE: f64 = 0.8;
/// Growth is taken as steady from a distance with this many positions on.
const STEADY: f64 = 1000.0;
/// The exact frontier takes at most one part in this many of the memory.
const FRONTIER_SHARE: usize = 16;

/// Filters for the distances from 0 up, with the hash that they use.
#[derive(Clone, Debug)]
pub(crate) struct Filters {
    pub keys: Arc<SymmetricHash>,
    pub filters: Vec<Arc<BloomFilter>>,
}

/// The filters, and what building the next one needs.
#[derive(Debug)]
struct Builder {
    tables: Filters,
    /// Found once the searches are long enough to pay for it.
    symmetries: Symmetries,
    has_sought_symmetries: bool,
    frontier: Frontier,
}

#[derive(Debug)]
pub(crate) struct TargetTables {
    pub puzzle: CompactPuzzle,
    sequences: Arc<Sequences>,
    cache: Option<Cache>,
    builder: Mutex<Builder>,
    /// The nodes searched since the tables last grew, or in all while symmetries have not been sought.
    pub spent: AtomicU64,
    _grant: Grant,
}

impl Filters {
    pub(crate) fn depth(&self) -> usize {
        self.filters.len() - 1
    }

    fn bytes(&self) -> usize {
        self.filters.iter().map(|filter| filter.shape.bytes()).sum()
    }

    /// About how many positions the next filter would hold.
    fn next_entries(&self, steps: usize) -> f64 {
        let top = self.filters[self.depth()].entries;
        match &self.filters[..] {
            [.., below, _] if below.entries > STEADY => top * (top / below.entries).max(1.0),
            _ => top * (steps + 1) as f64,
        }
    }
}

impl Builder {
    fn new(puzzle: &CompactPuzzle, symmetries: Option<Symmetries>, control: &Control) -> Result<Self, Stop> {
        let has_sought_symmetries = symmetries.is_some();
        let symmetries = symmetries.unwrap_or_else(|| Symmetries::trivial(puzzle));
        let keys = SymmetricHash::new(puzzle, &symmetries, control)?;
        let (frontier, shape) = (Frontier::new(puzzle, &keys, control)?, BloomSize::new(1.0, 0));
        let filter = BloomFilter::build(shape, control, |words| {
            shape.insert(words, &frontier.hashes);
            Ok(())
        })?;
        let tables = Filters { keys: Arc::new(keys), filters: vec![Arc::new(filter)] };
        Ok(Self { tables, symmetries, has_sought_symmetries, frontier })
    }
}

impl TargetTables {
    pub(crate) fn new(
        moves: &MoveSet,
        sequences: Arc<Sequences>,
        target: &Pattern,
        cache: Option<Cache>,
        control: &Control,
    ) -> Result<Self, Stop> {
        let arrows: usize = sequences.steps.iter().map(|&step| moves.of(step).cycles().support().len()).sum();
        let grant = control.grant(arrows.saturating_mul(BYTES_PER_ARROW))?;
        let puzzle = CompactPuzzle::new(moves.definition(), &sequences.effects(moves), target);
        let builder = Mutex::new(Builder::new(&puzzle, None, control)?);
        Ok(Self { puzzle, sequences, cache, builder, spent: AtomicU64::new(0), _grant: grant })
    }

    /// The tables for trying all sequences of `length` steps from `starts` positions, grown if that pays.
    ///
    /// They take at most one part in `share` of the memory.
    pub(crate) fn tables_for(
        &self,
        length: usize,
        starts: f64,
        share: usize,
        control: &Control,
    ) -> Result<Filters, Stop> {
        let mut builder = lock_or_stop(&self.builder, control)?;
        while builder.tables.depth() + 1 < length {
            match self.grow(&mut builder, length, starts, share, control) {
                Ok(true) => {}
                // The search goes on with the tables that there are.
                Ok(false) | Err(Stop::OutOfMemory { .. } | Stop::MemoryRefused) => break,
                Err(stop) => return Err(stop),
            }
        }
        Ok(builder.tables.clone())
    }

    /// Adds a filter, or starts again with symmetries, if that pays. Says whether it did.
    fn grow(
        &self,
        builder: &mut Builder,
        length: usize,
        starts: f64,
        share: usize,
        control: &Control,
    ) -> Result<bool, Stop> {
        let (tables, steps, memory) = (&builder.tables, self.sequences.steps.len(), control.memory());
        let search_cost = |depth: usize, error_rate: f64| {
            let per_error = 30.0 + 2.0 * steps as f64;
            starts * self.sequences.count(length.saturating_sub(depth)) * (1.0 + error_rate * per_error)
        };
        let (depth, entries, own) = (tables.depth() + 1, tables.next_entries(steps), memory.limit() / share);
        let room =
            own.saturating_sub(tables.bytes()).min(memory.available()).saturating_sub(own / FRONTIER_SHARE);
        let shape = BloomSize::new(entries, room);
        let now = search_cost(depth - 1, tables.filters[depth - 1].error_rate);
        let then = search_cost(depth, shape.expected_error_rate(entries));
        let key = self.key(depth, shape, builder);
        let cache = self.cache.as_ref().filter(|_| shape.bytes() > LEAST_CACHED);
        let nodes = self.fill_nodes(&builder.frontier, depth);
        let cost = if cache.is_some_and(|cache| cache.has(&key)) { shape.words as f64 } else { nodes };
        let spent = self.spent.load(Ordering::Relaxed) as f64;
        if !builder.has_sought_symmetries && cost.min(now) + spent > Symmetries::cost(&self.puzzle) {
            // If there is no room for them, they are not sought again.
            let symmetries = Symmetries::of(&self.puzzle, control);
            let restarted =
                control.check().and_then(|()| Builder::new(&self.puzzle, Some(symmetries), control));
            builder.has_sought_symmetries = control.check().is_ok();
            *builder = restarted?;
            return Ok(true);
        }
        if shape.bytes() > room || then > WORTHWHILE * now || now - then + spent < cost {
            return Ok(false);
        }
        let is_parallel = nodes >= PARALLEL_NODES;
        let mut make = || {
            let read = |table: Table| (table.len() == shape.bytes()).then(|| BloomFilter::new(shape, table));
            let build = || self.build(builder, shape, own / FRONTIER_SHARE, is_parallel, control);
            load_or_build(
                (cache, &key, Keep::IfSlow),
                control,
                read,
                |filter| Cow::Borrowed(&filter.table[..]),
                build,
            )
        };
        let filter = if is_parallel || cache.is_some() { apart(make) } else { make() }?;
        builder.tables.filters.push(Arc::new(filter));
        if builder.has_sought_symmetries {
            self.spent.store(0, Ordering::Relaxed);
        }
        Ok(true)
    }

    fn key(&self, depth: usize, shape: BloomSize, builder: &Builder) -> Key {
        let numbers = [depth, shape.words, shape.bits_set as usize, builder.symmetries.order()];
        let mut inputs: Vec<u8> = numbers.iter().flat_map(|&number| (number as u64).to_le_bytes()).collect();
        if shape.bytes() > LEAST_CACHED {
            inputs.extend(self.puzzle.fingerprint().to_le_bytes());
        }
        Key::new(&format!("optimal-depth-{depth}"), VERSION, &inputs)
    }

    /// The nodes that filling the filter for `depth` takes, starting from the frontier.
    fn fill_nodes(&self, frontier: &Frontier, depth: usize) -> f64 {
        let ways = self.sequences.count(depth - frontier.depth());
        frontier.hashes.len() as f64 + frontier.last().len() as f64 * ways
    }

    fn build(
        &self,
        builder: &mut Builder,
        shape: BloomSize,
        frontier_bytes: usize,
        is_parallel: bool,
        control: &Control,
    ) -> Result<BloomFilter, Stop> {
        let Builder { symmetries, frontier, tables, .. } = builder;
        let (keys, depth) = (&*tables.keys, tables.depth() + 1);
        let (puzzle, steps) = (&self.puzzle, self.sequences.steps.len());
        while frontier.depth() + 1 < depth
            && frontier.last().len() > 0
            && frontier.bytes_with(frontier.expected(steps)) < frontier_bytes as f64
            && EXACT_COST * ((frontier.last().len() * steps) as f64)
                < (self.fill_nodes(frontier, depth) / 4.0).max(1e4)
        {
            frontier.extend(puzzle, symmetries, keys, control)?;
        }
        let (frontier, more) = (&*frontier, depth - frontier.depth());
        let starts = frontier.last().len();
        let stage = control.stage(Activity::Preparing, format!("table for depth {depth}"), starts);
        let fill = |words: &[AtomicU64], indices: std::ops::Range<usize>| {
            let (mut walk, mut hashes) = (Walk::new(puzzle, &self.sequences, more), Vec::new());
            let mut batches = 0;
            for index in indices.clone() {
                let arrival = frontier.last().arrivals[index].1;
                let node =
                    if frontier.depth() == 0 { Sequences::START } else { self.sequences.onward(arrival) };
                walk.restart(frontier.position(index), node);
                let flow = walk.explore(more - 1, &mut |walk| {
                    let known = hashes.len();
                    keys.hash_children(walk.position(), walk.edges(), &mut hashes);
                    shape.prefetch(words, &hashes[known..]);
                    if hashes.len() >= BATCH {
                        shape.insert(words, &hashes);
                        hashes.clear();
                        batches += 1;
                        if batches % 64 == 0
                            && let Err(stop) = control.check()
                        {
                            return ControlFlow::Break(stop);
                        }
                    }
                    ControlFlow::Continue(())
                });
                flow.break_value().map_or(Ok(()), Err)?;
            }
            shape.insert(words, &hashes);
            stage.add(indices.len())
        };
        BloomFilter::build(shape, control, |words| {
            shape.insert(words, &frontier.hashes);
            if !is_parallel {
                return fill(words, 0..starts);
            }
            let chunk = (starts / 512).max(1);
            (0..starts.div_ceil(chunk))
                .into_par_iter()
                .try_for_each(|index| fill(words, index * chunk..starts.min((index + 1) * chunk)))
        })
    }
}
