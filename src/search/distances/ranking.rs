//! Numbering every position of any puzzle without gaps, as a row and a column.
//!
//! A *row* is what a position shows when some pieces, or their twists, are hidden. The *columns* are
//! the positions of the goal's own row. Each row has a *carrier*, a sequence of steps that takes the
//! goal's row to it and so numbers its positions too. A step then takes a whole row to another, and
//! permutes the columns by an element that keeps the goal's row. Laws of parity, small groups and
//! identical pieces need no formulas: only what the steps reach is ever numbered.

use num_traits::ToPrimitive;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Fit;
use super::graph::PositionGraph;
use crate::model::Pattern;
use crate::perm::{Cycles, Permutation, Point, connected};
use crate::runtime::{Activity, Control, Grant, Stop};
use crate::solve::Problem;
use crate::solve::bfs::{Address, Graph, Grid, RowMap};
use crate::structure::Structure;

/// A permutation of the cells, or a label for each.
type Cells = Box<[u16]>;

/// A row, and the labels of a column.
type Seed = (usize, Cells);

/// Where a step takes a row, and how it permutes the columns.
#[derive(Clone, Copy)]
struct RowLink {
    row: u32,
    shuffle: u32,
    /// The shuffle of the step that undoes it.
    back: u32,
}

pub(crate) struct Ranking {
    pub rows: usize,
    pub columns: usize,
    /// The row and the column of each seed.
    seeds: Vec<(usize, usize)>,
    /// If there are any, each position is numbered once for every one of these ways to hold it.
    pub rotations: Vec<Permutation>,
    steps: usize,
    links: Vec<RowLink>,
    shuffles: Vec<u16>,
    /// The points that can look wrong, and for each label there, the position's own.
    points: Vec<Point>,
    labels: Vec<Point>,
    carriers: Vec<u16>,
    column_labels: Vec<Cells>,
    target: Pattern,
    grant: Grant,
}

fn compose(first: &[u16], next: &[u16], result: &mut [u16]) {
    result.iter_mut().zip(next).for_each(|(result, &via)| *result = first[usize::from(via)]);
}

fn composed(first: &[u16], next: &[u16]) -> Cells {
    next.iter().map(|&via| first[usize::from(via)]).collect()
}

fn inverted(permutation: &[u16]) -> Cells {
    let mut inverse = vec![0; permutation.len()];
    permutation.iter().zip(0..).for_each(|(&source, cell)| inverse[usize::from(source)] = cell);
    inverse.into()
}

/// Numbers values in the order in which they first come.
#[derive(Default)]
struct Register(FxHashMap<Cells, u32>);

impl Register {
    /// Its number, and whether it is new.
    fn enter(&mut self, value: &[u16]) -> (u32, bool) {
        let next = self.0.len() as u32;
        self.0
            .get(value)
            .copied()
            .map_or_else(|| (*self.0.entry(value.into()).or_insert(next), true), |known| (known, false))
    }

    fn into_list(self) -> Vec<Cells> {
        let mut entries: Vec<_> = self.0.into_iter().collect();
        entries.sort_unstable_by_key(|(_, number)| *number);
        entries.into_iter().map(|(value, _)| value).collect()
    }
}

/// The target as a row shows it, and the number of rows. The places of pieces are shown first, then their twists.
fn choose_rows(
    problem: &Problem,
    graph: &PositionGraph,
    size: u64,
    control: &Control,
) -> Option<(Pattern, u64)> {
    let (definition, target) = (problem.definition(), &graph.seeds[0]);
    let piece_at = |point: Point| {
        let orbit = definition.orbit_of(point);
        let first = orbit.slot_start(point) as usize;
        target.labels()[first..first + orbit.twists].iter().copied().min().unwrap_or(point)
    };
    let pieces: Vec<Point> = (0..definition.points() as Point).map(piece_at).collect();
    let mut order: FxHashMap<Point, usize> = FxHashMap::default();
    for &piece in &pieces {
        let next = order.len();
        order.entry(piece).or_insert(next);
    }
    let held = graph.held.map(|point| pieces[point as usize]);
    let rows_showing = |shown: usize| {
        let look = |(&piece, &label): (&Point, &Point)| match order[&piece] {
            place if Some(piece) == held || order.len() + place < shown => (0, label),
            place if place < shown => (1, piece),
            _ => (2, definition.orbit_of(piece).twists as Point),
        };
        let view = Pattern::from_keys(pieces.iter().zip(target.labels()).map(look));
        let patterns = Structure::new(problem.moves(), view.clone(), control).ok()?.patterns(control).ok()?;
        Some((view, (patterns.exact()? / if held.is_some() { graph.frames } else { 1 }).to_u64()?))
    };
    // The links grow with the rows, and the shuffles with the square of the columns. The `search` benchmark set the balance.
    let most_columns =
        ((size as u128 * graph.steps.len() as u128 * 16) as f64).cbrt().clamp(1.0, 32_768.0) as u64;
    let choices: Vec<usize> = (0..2 * order.len()).collect();
    let is_too_coarse =
        |&shown: &usize| rows_showing(shown).is_none_or(|(_, rows)| size / rows > most_columns);
    rows_showing(choices.partition_point(is_too_coarse))
}

impl Ranking {
    /// A ranking that fits the memory together with two bits for each position.
    pub(crate) fn new(
        problem: &Problem,
        graph: &PositionGraph,
        control: &Control,
    ) -> Result<Fit<Self>, Stop> {
        let (target, memory) = (&graph.seeds[0], control.memory().available() as f64);
        if !graph.are_frames_distinct {
            return Ok(Fit::Needs(f64::INFINITY));
        }
        let chosen = graph
            .exact_size
            .and_then(|size| size.checked_mul(graph.rotations.len().max(1) as u64))
            .and_then(|size| Some((size, choose_rows(problem, graph, size, control)?)));
        control.check()?;
        let Some((size, (view, rows))) = chosen else { return Ok(Fit::Needs(graph.size / 4.0)) };
        let component = connected(target.labels().len(), graph.steps.iter().flat_map(Cycles::arrows));
        let is_odd_one =
            |point: &usize| target.labels()[*point] != target.labels()[component[*point] as usize];
        let varied: FxHashSet<Point> =
            (0..component.len()).filter(is_odd_one).map(|point| component[point]).collect();
        let points: Vec<Point> = (0..component.len() as Point)
            .filter(|&point| varied.contains(&component[point as usize]))
            .collect();
        let (cells, steps, columns) = (points.len(), graph.steps.len(), (size / rows) as usize);
        // For each row: its two planes; and its links, its carrier both ways, its labels and its place in the tables.
        let (planes, own) = (16 * columns.div_ceil(64) + 4, size_of::<RowLink>() * steps + 6 * cells + 80);
        let needed = rows as f64 * (planes + own) as f64;
        if needed > memory || cells > usize::from(u16::MAX) || rows > u64::from(u32::MAX) {
            return Ok(Fit::Needs(needed.max(memory + 1.0)));
        }
        let mut labels: Vec<Point> = points.iter().map(|&point| target.labels()[point as usize]).collect();
        labels.sort_unstable();
        labels.dedup();
        let mut ranking = Self {
            rows: rows as usize,
            columns,
            seeds: Vec::new(),
            rotations: graph.rotations.clone(),
            steps,
            links: Vec::new(),
            shuffles: Vec::new(),
            points,
            labels,
            carriers: Vec::with_capacity(rows as usize * cells),
            column_labels: Vec::new(),
            target: target.clone(),
            grant: control.grant(rows as usize * own)?,
        };
        let bytes_each = (2 * columns + 4 * cells + 80) as f64;
        let (elements, seeds) =
            ranking.link_rows(graph, &view, ((memory - needed) / bytes_each) as usize, control)?;
        if seeds.is_empty() {
            return Ok(Fit::Needs(needed + bytes_each * (2 * elements.len()).max(columns) as f64));
        }
        ranking.grant.resize(rows as usize * own + elements.len() * bytes_each as usize)?;
        let index_of = ranking.list_columns(&elements);
        ranking.seeds = seeds.into_iter().map(|(row, labels)| (row, index_of[&labels] as usize)).collect();
        ranking.tabulate(&elements, &index_of, control)?;
        Ok(Fit::Fits(ranking))
    }

    fn read(&self, state: &Pattern) -> Cells {
        let label = |&point: &Point| {
            self.labels.partition_point(|&known| known < state.labels()[point as usize]) as u16
        };
        self.points.iter().map(label).collect()
    }

    /// Finds every row and link, unless they need more than `most` shuffles.
    ///
    /// Returns the element behind each shuffle, and where each seed is.
    /// If it gave up, there are no seeds.
    fn link_rows(
        &mut self,
        graph: &PositionGraph,
        view: &Pattern,
        most: usize,
        control: &Control,
    ) -> Result<(Vec<Cells>, Vec<Seed>), Stop> {
        let (cells, target) = (self.points.len(), self.read(&self.target));
        let cell_of = |point: Point| self.points.partition_point(|&known| known < point) as u16;
        let on_cells = |step: &Cycles| -> Cells {
            let step = step.to_permutation(view.labels().len());
            self.points.iter().map(|&point| cell_of(step.sources()[point as usize])).collect()
        };
        let steps: Vec<Cells> = graph.steps.iter().map(on_cells).collect();
        let place_of: FxHashMap<&Cells, usize> = steps.iter().zip(0..).collect();
        let undo: Vec<usize> = steps.iter().map(|step| place_of[&inverted(step)]).collect();
        let mut looks = FxHashMap::default();
        let mut look_of = vec![0; self.labels.len()];
        for (&point, &label) in self.points.iter().zip(&target) {
            let next = looks.len() as u16;
            look_of[usize::from(label)] = *looks.entry(view.labels()[point as usize]).or_insert(next);
        }
        let shown = composed(&look_of, &target);
        // What an element does to cells whose label the row tells makes no difference to the columns.
        let is_told = |&look: &u16| look_of.iter().filter(|&&other| other == look).count() == 1;
        let told: Vec<usize> = (0..cells).filter(|&cell| is_told(&shown[cell])).collect();

        let (mut rows, mut elements) = (Register::default(), Register::default());
        let mut inverses: Vec<u16> = Vec::with_capacity(self.rows * cells);
        [&mut self.carriers, &mut inverses].into_iter().for_each(|list| list.extend(0..cells as u16));
        rows.enter(&shown);
        let [mut moved, mut scratch] = [(); 2].map(|()| vec![0; cells]);
        // Carriers use as few kinds of step as they can, half turns first. Those steps then seldom shuffle
        // the columns at all, and the others need few shuffles.
        let mut by_priority: Vec<usize> = (0..self.steps).collect();
        by_priority.sort_by_key(|&step| undo[step] != step);
        let mut next_rows = vec![0; self.steps];
        elements.enter(&self.carriers);
        let mut undoing = vec![0];
        self.links = vec![RowLink { row: u32::MAX, shuffle: 0, back: 0 }; self.rows * self.steps];
        let (stage, mut done) =
            (control.stage(Activity::Preparing, "numbering the positions", self.links.len()), 0);
        while let Some(&step) = by_priority.iter().find(|&&step| next_rows[step] < rows.0.len()) {
            let row = next_rows[step];
            next_rows[step] += 1;
            done += 1;
            if done % 65_536 == 0 {
                stage.reach(done)?;
            }
            if self.links[row * self.steps + step].row != u32::MAX {
                continue;
            }
            compose(&self.carriers[row * cells..][..cells], &steps[step], &mut moved);
            compose(&shown, &moved, &mut scratch);
            let (next, is_new) = rows.enter(&scratch);
            if is_new {
                self.carriers.extend(&moved);
                inverses.extend(inverted(&moved));
            }
            compose(&moved, &inverses[next as usize * cells..][..cells], &mut scratch);
            told.iter().for_each(|&cell| scratch[cell] = cell as u16);
            let (shuffle, is_new) = elements.enter(&scratch);
            if is_new {
                let (back, is_other) = elements.enter(&inverted(&scratch));
                undoing.extend([back].into_iter().chain(is_other.then_some(shuffle)));
            }
            if elements.0.len() > most {
                return Ok((elements.into_list(), Vec::new()));
            }
            let back = undoing[shuffle as usize];
            self.links[next as usize * self.steps + undo[step]] =
                RowLink { row: row as u32, shuffle: back, back: shuffle };
            self.links[row * self.steps + step] = RowLink { row: next, shuffle, back };
        }
        let held_ways = |seed: &Pattern| {
            self.rotations
                .iter()
                .skip(1)
                .map(|rotation| seed.then(rotation))
                .chain([seed.clone()])
                .collect::<Vec<_>>()
        };
        let locate = |seed: &Pattern| {
            let labels = self.read(seed);
            let row = rows.0[&composed(&look_of, &labels)] as usize;
            (row, composed(&labels, &inverses[row * cells..][..cells]))
        };
        Ok((elements.into_list(), graph.seeds.iter().flat_map(held_ways).map(|seed| locate(&seed)).collect()))
    }

    fn list_columns(&mut self, elements: &[Cells]) -> FxHashMap<Cells, u32> {
        let (mut numbering, mut list) = (Register::default(), vec![self.read(&self.target)]);
        numbering.enter(&list[0]);
        // A few elements nearly always reach every column, and the count says when they have.
        let mut used = 4;
        while list.len() < self.columns && used < 4 * elements.len().max(2) {
            let mut next = 0;
            while let Some(column) = list.get(next).cloned() {
                let images = elements.iter().rev().take(used).map(|element| composed(&column, element));
                list.extend(images.filter(|image| numbering.enter(image).1));
                next += 1;
            }
            used *= 2;
        }
        self.column_labels = list;
        numbering.0
    }

    /// Writes what each element does to the columns: as a product of two earlier ones where it is one.
    fn tabulate(
        &mut self,
        elements: &[Cells],
        index_of: &FxHashMap<Cells, u32>,
        control: &Control,
    ) -> Result<(), Stop> {
        let columns = self.columns;
        let place_of: FxHashMap<&[u16], usize> =
            elements.iter().map(|element| &element[..]).zip(0..).collect();
        let inverses: Vec<Cells> =
            elements.iter().take(columns.min(512)).map(|element| inverted(element)).collect();
        let mut scratch = vec![0; self.points.len()];
        self.shuffles = vec![0; elements.len() * columns];
        for (place, element) in elements.iter().enumerate() {
            control.check()?;
            let (earlier, shuffle) = self.shuffles[..(place + 1) * columns].split_at_mut(place * columns);
            let factors = inverses.iter().take(place).enumerate().find_map(|(last, inverse)| {
                compose(element, inverse, &mut scratch);
                Some((*place_of.get(&scratch[..]).filter(|&&first| first < place)?, last))
            });
            if let Some((first, last)) = factors {
                compose(
                    &earlier[last * columns..][..columns],
                    &earlier[first * columns..][..columns],
                    shuffle,
                );
                continue;
            }
            for (image, column) in shuffle.iter_mut().zip(&self.column_labels) {
                compose(column, element, &mut scratch);
                *image = index_of[&scratch[..]] as u16;
            }
        }
        Ok(())
    }

    pub(crate) fn position(&self, row: usize, column: usize) -> Pattern {
        let (mut state, cells) = (self.target.clone(), self.points.len());
        let labels = composed(&self.column_labels[column], &self.carriers[row * cells..][..cells]);
        for (&point, &label) in self.points.iter().zip(&labels) {
            state.labels_mut()[point as usize] = self.labels[usize::from(label)];
        }
        state
    }
}

impl Graph for Ranking {
    fn grid(&self) -> Grid {
        Grid { blocks: self.rows, rows: 1, columns: self.columns }
    }

    fn goals(&self) -> Vec<Address> {
        self.seeds.iter().map(|&(block, column)| Address { block, row: 0, column }).collect()
    }

    #[inline]
    fn links(&self, block: usize, _: usize) -> impl Iterator<Item = RowMap<'_>> {
        // The first shuffle leaves every column in place.
        let shuffle = |index: u32| {
            &self.shuffles[index as usize * self.columns..][..if index == 0 { 0 } else { self.columns }]
        };
        self.links[block * self.steps..][..self.steps].iter().map(move |link| RowMap {
            block: link.row as usize,
            row: 0,
            forward: shuffle(link.shuffle),
            backward: shuffle(link.back),
            toggle: 0,
        })
    }
}
