//! The pruning tables of one target, and when to make them deeper.
//!
//! There is a filter for each distance from the target. The next one is built as soon as it would
//! cost less than the searching that it saves, counting the searches already done without it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use rayon::prelude::*;

use super::board::Board;
use super::filter::{Filter, Shape};
use super::frontier::Frontier;
use super::keys::Keys;
use super::sequences::Sequences;
use super::symmetry::Symmetries;
use super::walk::Walk;
use super::{BATCH, PARALLEL_NODES};
use crate::control::{Control, Stop};
use crate::table::{Key, Resources};

const VERSION: u32 = 1;
/// A smaller filter is built sooner than it is looked for on disk.
const LEAST_CACHED: usize = 1 << 20;
/// The cost of a position in the exact search, in nodes.
const EXACT_COST: f64 = 25.0;

/// Filters for the distances from 0 up, with the hash that they use.
#[derive(Clone, Debug)]
pub struct Tables {
    pub keys: Arc<Keys>,
    pub filters: Vec<Arc<Filter>>,
}

/// What only building needs.
#[derive(Debug)]
struct Workshop {
    /// Found once the searches are long enough to pay for it.
    symmetries: Symmetries,
    has_sought_symmetries: bool,
    frontier: Frontier,
}

#[derive(Debug)]
pub struct Target {
    pub board: Board,
    sequences: Arc<Sequences>,
    resources: Resources,
    tables: Mutex<Tables>,
    workshop: Mutex<Workshop>,
    /// The nodes searched since the tables last grew, or in all while symmetries have not been sought.
    pub spent: AtomicU64,
}

impl Tables {
    pub fn depth(&self) -> usize {
        self.filters.len() - 1
    }

    fn bytes(&self) -> usize {
        self.keys.bytes() + self.filters.iter().map(|filter| filter.shape.bytes()).sum::<usize>()
    }

    fn start(
        board: &Board,
        symmetries: Symmetries,
        has_sought_symmetries: bool,
    ) -> Result<(Self, Workshop), Stop> {
        let keys = Keys::new(board, &symmetries);
        let (frontier, shape) = (Frontier::new(board, &keys), Shape::new(1.0, 0));
        let filter = Filter::build(shape, |words| {
            shape.insert(words, &frontier.hashes);
            Ok(())
        })?;
        let tables = Self { keys: Arc::new(keys), filters: vec![Arc::new(filter)] };
        Ok((tables, Workshop { symmetries, has_sought_symmetries, frontier }))
    }
}

impl Target {
    pub fn new(board: Board, sequences: Arc<Sequences>, resources: Resources) -> Result<Self, Stop> {
        let (tables, workshop) = Tables::start(&board, Symmetries::trivial(&board), false)?;
        let (tables, workshop) = (Mutex::new(tables), Mutex::new(workshop));
        Ok(Self { board, sequences, resources, tables, workshop, spent: AtomicU64::new(0) })
    }

    fn current(&self) -> Tables {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn publish(&self, tables: &Tables) {
        *self.tables.lock().unwrap_or_else(PoisonError::into_inner) = tables.clone();
    }

    /// The tables for trying all sequences of `length` steps from `starts` positions, grown if that pays.
    pub fn tables_for(&self, length: usize, starts: f64, control: &Control) -> Result<Tables, Stop> {
        // Waiting could deadlock: a rayon worker that builds may be handed another search meanwhile.
        let Ok(mut workshop) = self.workshop.try_lock() else { return Ok(self.current()) };
        let mut tables = self.current();
        let search_cost = |depth: usize, error_rate: f64| {
            let per_error = 30.0 + 2.0 * self.sequences.steps.len() as f64;
            starts * self.sequences.count(length.saturating_sub(depth)) * (1.0 + error_rate * per_error)
        };
        while tables.depth() + 1 < length {
            let (depth, top) = (tables.depth() + 1, &tables.filters[tables.depth()]);
            let nodes = self.fill_nodes(&workshop.frontier, depth);
            let entries = match &tables.filters[..] {
                [.., below, _] if below.entries > 1000.0 => {
                    top.entries * (top.entries / below.entries).max(1.0)
                }
                _ => top.entries * (self.sequences.steps.len() + 1) as f64,
            };
            // The exact search may take a sixteenth, and the program itself needs a little.
            let reserve = self.resources.memory / 16 + (self.resources.memory / 4).min(8 << 20);
            let room = (self.resources.memory - reserve).saturating_sub(tables.bytes());
            let shape = Shape::new(entries, room);
            let (now, then) = (
                search_cost(depth - 1, top.error_rate),
                search_cost(depth, shape.expected_error_rate(entries)),
            );
            let key = self.key(depth, shape, &workshop);
            let cache = self.resources.cache.as_ref().filter(|_| shape.bytes() > LEAST_CACHED);
            let is_cached = cache.is_some_and(|cache| cache.has(&key));
            let cost = if is_cached { shape.words as f64 } else { nodes };
            let spent = self.spent.load(Ordering::Relaxed) as f64;
            if !workshop.has_sought_symmetries && cost.min(now) + spent > Symmetries::cost(&self.board) {
                (tables, *workshop) = Tables::start(&self.board, Symmetries::of(&self.board), true)?;
                self.publish(&tables);
                continue;
            }
            if shape.bytes() > room || then > 0.8 * now || now - then + spent < cost {
                break;
            }
            let stored =
                cache.and_then(|cache| cache.load(&key)).filter(|table| table.len() == shape.bytes());
            let filter = match stored {
                Some(table) => Filter::new(shape, table),
                None => {
                    let began = Instant::now();
                    let filter = match self.build(&mut workshop, &tables.keys, depth, shape, control) {
                        // The system has less memory than it was said to have.
                        Err(Stop::OutOfBudget) => break,
                        filter => filter?,
                    };
                    if let Some(cache) =
                        cache.filter(|cache| is_cached || began.elapsed() >= cache.patience())
                    {
                        // A full or read-only cache costs only time.
                        let _ = cache.store(&key, &filter.table);
                    }
                    filter
                }
            };
            tables.filters.push(Arc::new(filter));
            if workshop.has_sought_symmetries {
                self.spent.store(0, Ordering::Relaxed);
            }
            self.publish(&tables);
        }
        Ok(tables)
    }

    fn key(&self, depth: usize, shape: Shape, workshop: &Workshop) -> Key {
        let numbers = [depth, shape.words, shape.bits_set as usize, workshop.symmetries.order()];
        let mut inputs: Vec<u8> = numbers.iter().flat_map(|&number| (number as u64).to_le_bytes()).collect();
        if shape.bytes() > LEAST_CACHED {
            inputs.extend(self.board.fingerprint().to_le_bytes());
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
        Workshop { symmetries, frontier, .. }: &mut Workshop,
        keys: &Keys,
        depth: usize,
        shape: Shape,
        control: &Control,
    ) -> Result<Filter, Stop> {
        let (board, steps) = (&self.board, self.sequences.steps.len());
        while frontier.depth() + 1 < depth
            && frontier.last().len() > 0
            && frontier.bytes_with(frontier.expected(steps)) < self.resources.memory as f64 / 16.0
            && EXACT_COST * ((frontier.last().len() * steps) as f64)
                < (self.fill_nodes(frontier, depth) / 4.0).max(1e4)
        {
            frontier.extend(board, symmetries, keys, f64::INFINITY, control)?;
        }
        let (frontier, more) = (&*frontier, depth - frontier.depth());
        let (task, starts) = (format!("table for depth {depth}"), frontier.last().len());
        let done = AtomicU64::new(0);
        let fill = |words: &[AtomicU64], indices: std::ops::Range<usize>| {
            let (mut walk, mut hashes) = (Walk::new(board, &self.sequences, more), Vec::new());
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
                        if let Some(stop) = (batches % 64 == 0).then(|| control.check().err()).flatten() {
                            return ControlFlow::Break(stop);
                        }
                    }
                    ControlFlow::Continue(())
                });
                flow.break_value().map_or(Ok(()), Err)?;
            }
            shape.insert(words, &hashes);
            let count = indices.len() as u64;
            control.report(&task, done.fetch_add(count, Ordering::Relaxed) + count, starts as u64 + 1);
            control.check()
        };
        let filter = Filter::build(shape, |words| {
            shape.insert(words, &frontier.hashes);
            if self.fill_nodes(frontier, depth) < PARALLEL_NODES {
                return fill(words, 0..starts);
            }
            let chunk = (starts / 512).max(1);
            (0..starts.div_ceil(chunk))
                .into_par_iter()
                .try_for_each(|index| fill(words, index * chunk..starts.min((index + 1) * chunk)))
        });
        control.report(&task, 1, 1);
        filter
    }
}
