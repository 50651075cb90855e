//! The part of a puzzle that a search must watch, in a compact form.
//!
//! A *cell* is a point that moves and at which the target could look wrong. Cells are numbered track
//! by track and slot by slot.

use std::ops::Range;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use crate::model::{Definition, Pattern, tracks};
use crate::perm::{Cycles, Permutation, Point};

/// How a cell looks. Each track has labels of its own.
pub(crate) type Label = u16;

/// The most pairs of a slot and a label, each of which takes a row of keys.
const MOST_ROWS: usize = 1 << 19;

/// The cells of one track.
#[derive(Debug)]
pub(crate) struct TrackCells {
    pub cells: Range<usize>,
    pub twists: usize,
    pub labels: Range<usize>,
    label_of: FxHashMap<Point, Label>,
}

#[derive(Debug)]
pub(crate) struct CompactPuzzle {
    points: Vec<Point>,
    pub track_cells: Vec<TrackCells>,
    pub target: Vec<Label>,
    /// For each step, the cells that it moves: from where, and to where.
    pub arrows: Vec<Vec<(u32, u32)>>,
    /// False if there were so many labels that some were merged. Distances are then lower bounds.
    pub is_exact: bool,
}

impl CompactPuzzle {
    pub(crate) fn new(definition: &Definition, steps: &[Cycles], target: &Pattern) -> Self {
        let (mut points, mut track_cells, mut labels) = (Vec::new(), Vec::new(), 0);
        let mut looks_of_tracks = Vec::new();
        for track in tracks(definition, steps).iter().filter(|track| !track.is_still()) {
            let mut looks: FxHashMap<Point, usize> = FxHashMap::default();
            for point in track.points() {
                let next = looks.len();
                looks.entry(target.labels()[point as usize]).or_insert(next);
            }
            if looks.len() > 1 {
                let first = points.len();
                points.extend(track.points());
                track_cells.push(TrackCells {
                    cells: first..points.len(),
                    twists: track.twists,
                    labels: labels..labels + looks.len(),
                    label_of: FxHashMap::default(),
                });
                labels += looks.len();
                looks_of_tracks.push(looks);
            }
        }
        let rows: usize = track_cells.iter().map(|track| track.slots() * track.labels.len()).sum();
        let is_exact = rows <= MOST_ROWS && labels <= usize::from(Label::MAX);
        for (track, looks) in track_cells.iter_mut().zip(looks_of_tracks) {
            if !is_exact {
                track.labels = 0..(MOST_ROWS / points.len()).clamp(2, 256);
            }
            let label = |index: usize| (track.labels.start + index % track.labels.len()) as Label;
            track.label_of = looks.into_iter().map(|(look, index)| (look, label(index))).collect();
        }
        let mut cell_of = vec![None; definition.points()];
        points.iter().zip(0..).for_each(|(&point, cell)| cell_of[point as usize] = Some(cell));
        let in_cells = |(from, to): (Point, Point)| cell_of[from as usize].zip(cell_of[to as usize]);
        let arrows = steps.iter().map(|step| step.arrows().filter_map(in_cells).collect()).collect();
        let mut puzzle = Self { points, track_cells, target: Vec::new(), arrows, is_exact };
        puzzle.target = puzzle.read(target);
        puzzle
    }

    pub(crate) fn cells(&self) -> usize {
        self.points.len()
    }

    /// The labels of a position from which the steps can reach the target.
    pub(crate) fn read(&self, state: &Pattern) -> Vec<Label> {
        let mut labels = Vec::with_capacity(self.cells());
        for track in &self.track_cells {
            let label = |&point: &Point| track.label_of[&state.labels()[point as usize]];
            labels.extend(self.points[track.cells.clone()].iter().map(label));
        }
        labels
    }

    /// Writes the position after `step` into `after`.
    #[inline]
    pub(crate) fn turn(&self, before: &[Label], step: usize, after: &mut [Label]) {
        after.copy_from_slice(before);
        for &(from, to) in &self.arrows[step] {
            after[to as usize] = before[from as usize];
        }
    }

    /// For each cell, where a step sends it.
    pub(crate) fn images(&self, step: usize) -> Vec<usize> {
        let mut images: Vec<usize> = (0..self.cells()).collect();
        for &(from, to) in &self.arrows[step] {
            images[from as usize] = to as usize;
        }
        images
    }

    /// For each cell, the cell whose content a permutation brings there. `None` if that is not in its track.
    pub(crate) fn sources(&self, permutation: &Permutation) -> Option<Vec<usize>> {
        let source = |track: &TrackCells, cell: usize| {
            let point = permutation.sources()[self.points[cell] as usize];
            track.cells.clone().find(|&other| self.points[other] == point)
        };
        self.track_cells
            .iter()
            .flat_map(|track| track.cells.clone().map(move |cell| source(track, cell)))
            .collect()
    }

    /// The first cell of the slot that holds a cell.
    pub(crate) fn slot_start(&self, cell: usize) -> usize {
        let track = &self.track_cells[self.track_cells.partition_point(|track| track.cells.end <= cell)];
        cell - (cell - track.cells.start) % track.twists
    }

    /// For each label, the first cell that has it in the target.
    pub(crate) fn homes(&self) -> Vec<u32> {
        let mut homes = vec![0; self.track_cells.last().map_or(0, |last| last.labels.end)];
        for (cell, &label) in self.target.iter().enumerate().rev() {
            homes[usize::from(label)] = cell as u32;
        }
        homes
    }

    /// Says whether no two cells look alike, so that a position has an inverse, as far away as itself.
    pub(crate) fn has_inverses(&self) -> bool {
        self.is_exact && self.track_cells.iter().all(|track| track.labels.len() == track.cells.len())
    }

    /// The cells that all the steps move, counted once for each step.
    pub(crate) fn traffic(&self) -> usize {
        self.arrows.iter().map(Vec::len).sum()
    }

    /// Equal for puzzles that have the same tables.
    pub(crate) fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3::new();
        let mut write = |number: usize| hasher.update(&(number as u64).to_le_bytes());
        self.track_cells.iter().flat_map(|track| [track.cells.end, track.twists]).for_each(&mut write);
        self.target.iter().for_each(|&label| write(label.into()));
        for arrows in &self.arrows {
            write(usize::MAX);
            arrows.iter().flat_map(|&(from, to)| [from, to]).for_each(|cell| write(cell as usize));
        }
        hasher.digest128()
    }
}

impl TrackCells {
    pub(crate) fn slots(&self) -> usize {
        self.cells.len() / self.twists
    }
}

/// Scatters the bits of a number. Stored tables depend on it.
#[inline]
pub(crate) fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value ^ (value >> 32)
}
