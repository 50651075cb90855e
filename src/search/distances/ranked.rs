//! Distances by breadth-first search over ranked positions, at two bits each.

use std::collections::BTreeSet;
use std::io::Read;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use super::graph::{PositionGraph, least_of};
use super::ranking::Ranking;
use super::{Counter, Fit, SAMPLE};
use crate::error::Error;
use crate::model::Pattern;
use crate::runtime::{Activity, Control, Stop, lock};
use crate::search::Checkpoint;
use crate::search::envelope::digest;
use crate::solve::Problem;
use crate::solve::bfs::{Graph, Layer, LayeredBfs, for_each_bit};
use crate::table::Table;

/// The positions that one call of `advance` looks at: a few seconds of work.
const SLICE: usize = 1 << 29;
/// Version 1 marked older positions, and the bits past the last column, in both planes, and so needed no sample.
const VERSION: u32 = 2;

pub(crate) struct Ranked {
    ranking: Ranking,
    table: Table,
    search: LayeredBfs,
    next_row: usize,
    /// The entries at the distances that are done.
    counted: u64,
    /// Of the last distance that had any, and of the one under way.
    samples: [Sample; 2],
}

/// The row and the column of the first positions at one distance.
type Sample = BTreeSet<(usize, usize)>;

/// What a checkpoint holds beside the table.
#[derive(Serialize, Deserialize)]
struct DistancesCheckpoint {
    counts: Vec<u64>,
    next_row: usize,
    table_bytes: usize,
    table_checksum: String,
    #[serde(default)]
    samples: [Sample; 2],
}

impl Ranked {
    pub(crate) fn fit(
        problem: &Problem,
        graph: &PositionGraph,
        control: &Control,
    ) -> Result<Fit<Counter>, Stop> {
        let ranking = match Ranking::new(problem, graph, control)? {
            Fit::Fits(ranking) => ranking,
            Fit::Needs(bytes) => return Ok(Fit::Needs(bytes)),
        };
        let (grid, words) = (ranking.grid(), 2 * ranking.grid().row_words());
        let (table, search) =
            (Table::zeroed(8 * words * grid.blocks, control)?, LayeredBfs::new(grid, words, control)?);
        let mut ranked =
            Self { ranking, table, search, next_row: 0, counted: 0, samples: Default::default() };
        while ranked.advance(control)?.is_none() {}
        Ok(Fit::Fits(Counter::Ranked(Box::new(ranked))))
    }

    /// Works for a while. Once it has found all positions at the next distance, it returns their number.
    pub(crate) fn advance(&mut self, control: &Control) -> Result<Option<u64>, Stop> {
        let (ranking, first) = (&self.ranking, self.next_row);
        let end = ranking.rows.min(first + SLICE / ranking.columns);
        let stage = control.stage(Activity::Searching, format!("depth {}", self.search.depth), ranking.rows);
        let (sample, last_row) = (Mutex::new(&mut self.samples[1]), AtomicUsize::new(usize::MAX));
        let record = |(): &mut (), layer: &Layer<'_>| {
            if layer.block < last_row.load(Relaxed) {
                let sample = &mut **lock(&sample);
                layer.for_each_column(|column| ranking.add_to(sample, (layer.block, column)));
                last_row.store(sample.iter().nth(SAMPLE - 1).map_or(usize::MAX, |&(row, _)| row), Relaxed);
            }
        };
        stage.add(first)?;
        self.search.grow_blocks(
            ranking,
            self.table.atomic_words(),
            first..end,
            (&mut vec![(); end - first], record),
            &stage,
        )?;
        self.next_row = end % ranking.rows;
        if self.next_row > 0 {
            return Ok(None);
        }
        self.search.depth += 1;
        if !self.samples[1].is_empty() {
            self.samples[0] = std::mem::take(&mut self.samples[1]);
        }
        let found = self.search.size - std::mem::replace(&mut self.counted, self.search.size);
        Ok(Some(found / self.ranking.entries_each()))
    }

    /// Some positions at the last distance that had any.
    pub(crate) fn sample(&self) -> Vec<Pattern> {
        self.samples[0].iter().map(|&(row, column)| self.ranking.position(row, column)).collect()
    }

    pub(crate) fn save(&self, counts: &[u64], checkpoint: &mut Checkpoint) -> Result<(), Error> {
        let (counts, samples, table_checksum) = (counts.to_vec(), self.samples.clone(), digest(&self.table));
        let body = DistancesCheckpoint {
            counts,
            next_row: self.next_row,
            table_bytes: self.table.len(),
            table_checksum,
            samples,
        };
        checkpoint.write(VERSION, body, &self.table)
    }

    /// The counts so far, if the checkpoint has any.
    pub(crate) fn resume(&mut self, checkpoint: &mut Checkpoint) -> Result<Option<Vec<u64>>, Error> {
        let Some((saved, mut rest)) = checkpoint.body::<DistancesCheckpoint>()?.zip(checkpoint.rest.take())
        else {
            return Ok(None);
        };
        let is_whole = rest.read_exact(&mut self.table).is_ok()
            && (self.table.len(), digest(&self.table)) == (saved.table_bytes, saved.table_checksum);
        if !is_whole || saved.counts.is_empty() {
            return Err(checkpoint.refusal("is damaged: its table does not match its checksum"));
        }
        (self.search.depth, self.next_row, self.samples) =
            (saved.counts.len(), saved.next_row % self.ranking.rows, saved.samples);
        self.counted = saved.counts.iter().sum::<u64>() * self.ranking.entries_each();
        if checkpoint.version == 1 {
            self.migrate_from_version_1();
        }
        self.search.recount(bytemuck::cast_slice(&self.table));
        Ok(Some(saved.counts))
    }

    fn migrate_from_version_1(&mut self) {
        let (words, last) = (self.ranking.grid().row_words(), (self.search.depth - 1) % 2);
        for (row, planes) in
            bytemuck::cast_slice_mut::<u8, u64>(&mut self.table).chunks_mut(2 * words).enumerate()
        {
            for (sample, plane) in self.samples.iter_mut().zip([last, 1 - last]) {
                let alone =
                    (0..words).map(|word| planes[plane * words + word] & !planes[(1 - plane) * words + word]);
                for_each_bit(alone, |column| self.ranking.add_to(sample, (row, column)));
            }
            for plane in planes.chunks_mut(words) {
                plane[words - 1] &= u64::MAX >> (64 * words - self.ranking.columns);
            }
        }
    }
}

impl Ranking {
    /// A position has an entry for each way to hold it.
    fn entries_each(&self) -> u64 {
        self.rotations.len().max(1) as u64
    }

    /// Keeps an entry if it is among the first, and the usual way to hold its position.
    fn add_to(&self, sample: &mut Sample, entry: (usize, usize)) {
        let is_least = |position: Pattern| least_of(&position, &self.rotations) == position;
        if sample.iter().nth(SAMPLE - 1).is_none_or(|last| entry < *last)
            && is_least(self.position(entry.0, entry.1))
        {
            sample.insert(entry);
            if sample.len() > SAMPLE {
                sample.pop_last();
            }
        }
    }
}
