//! A puzzle as a guide knows it: its points and steps, numbered in a way that depends on their structure alone.
//!
//! So one guide serves every description and file of a puzzle.

use xxhash_rust::xxh3::Xxh3;

use super::places::{MOST_POINTS, Places};
use super::step_set::{MOST_STEPS, StepSet};
use crate::model::{Metric, MoveSet, Step};
use crate::perm::{Cycles, LANES, Permutation, Point, connected};
use crate::runtime::{Allowance, Control, Stop};
use crate::solve::exact::automorphisms::Finder;
use crate::solve::exact::compact::CompactPuzzle;
use crate::solve::exact::symmetry::Symmetries;

/// No puzzle with more stickers than this has few enough that matter.
const MOST_STICKERS: usize = 4 * MOST_POINTS;
/// About a tenth of a second.
const NUMBERING_WORK: u64 = 30_000_000;

#[derive(Debug)]
pub(super) struct Board {
    pub steps: Vec<BoardStep>,
    /// One step of each move.
    pub moves: Vec<usize>,
    /// For each point, the least that looks the same when solved.
    pub colours: Vec<usize>,
    /// For each point, the least in its slot.
    pub slots: Vec<usize>,
    compact: CompactPuzzle,
    /// For each cell of `compact`, its point.
    point_of: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct BoardStep {
    pub step: Step,
    pub places: Places,
    pub cost: usize,
    pub inverse: usize,
    /// The powers of its move.
    pub family: StepSet,
    pub commuting: StepSet,
    /// The steps that are powers of it.
    pub powers: StepSet,
}

/// A renumbering of the points that takes steps to steps and twins to twins.
#[derive(Clone, Debug)]
pub(super) struct BoardSymmetry {
    pub places: Places,
    pub inverse: Places,
    /// What each step becomes.
    pub steps: Vec<usize>,
}

impl BoardSymmetry {
    /// A position or a move as it is after the renumbering.
    pub(super) fn image(&self, places: &Places) -> Places {
        self.inverse.then(places).then(&self.places)
    }

    pub(super) fn image_of_set(&self, steps: StepSet) -> StepSet {
        steps.members().map(|step| self.steps[step]).collect()
    }
}

impl Board {
    /// `None` if the puzzle has too many points or steps.
    pub(super) fn new(moves: &MoveSet, metric: Metric, control: &Control) -> Result<Option<Self>, Stop> {
        let definition = moves.definition();
        let mut steps = moves.steps(Metric::Half);
        steps.retain(|&step| !moves.of(step).is_rotation());
        if definition.points() > MOST_STICKERS || steps.len() > 2 * MOST_STEPS {
            return Ok(None);
        }
        steps.sort_by_key(|&step| moves.cost(step, metric));
        let effects: Vec<Cycles> = steps.iter().map(|&step| moves.effect(step)).collect();
        let compact = CompactPuzzle::new(definition, &effects, definition.solved());
        if compact.cells() > MOST_POINTS {
            return Ok(None);
        }
        let Some(order) = Finder::canonical_order(&compact, Allowance::new(NUMBERING_WORK, control)) else {
            return control.check().map(|()| None);
        };
        let mut point_of = vec![0; order.len()];
        for (point, &cell) in order.iter().enumerate() {
            point_of[cell] = point;
        }
        let least_alike = |are_alike: &dyn Fn(usize, usize) -> bool| -> Vec<usize> {
            order.iter().filter_map(|&cell| order.iter().position(|&other| are_alike(cell, other))).collect()
        };
        let colours = least_alike(&|one, other| compact.target[one] == compact.target[other]);
        let slots = least_alike(&|one, other| compact.slot_start(one) == compact.slot_start(other));
        let mut board = Self { steps: Vec::new(), moves: Vec::new(), colours, slots, compact, point_of };
        let places: Vec<Places> =
            (0..steps.len()).map(|step| board.places_of_cells(&board.compact.images(step))).collect();
        Ok(board.list_steps(moves, metric, steps.into_iter().zip(places).collect()).map(|()| board))
    }

    /// Keeps the first step of each effect, in the order of their effects. `None` if they are too many.
    fn list_steps(&mut self, moves: &MoveSet, metric: Metric, mut steps: Vec<(Step, Places)>) -> Option<()> {
        steps.retain(|(_, places)| *places != Places::solved());
        steps.sort_by(|(_, one), (_, other)| one.bytes().cmp(other.bytes()));
        steps.dedup_by_key(|(_, places)| *places);
        (1..=MOST_STEPS).contains(&steps.len()).then_some(())?;
        let those = |test: &dyn Fn(&(Step, Places)) -> bool| -> StepSet {
            (0..steps.len()).filter(|&index| test(&steps[index])).collect()
        };
        for &(step, places) in &steps {
            let inverse = places.inverse();
            let next_power = |power: &Places| Some(power.then(&places)).filter(|next| *next != places);
            let powers: Vec<Places> = std::iter::successors(Some(places), next_power).collect();
            self.steps.push(BoardStep {
                step,
                places,
                cost: moves.cost(step, metric),
                inverse: steps.iter().position(|(_, other)| *other == inverse)?,
                family: those(&|(other, _)| other.index == step.index),
                powers: those(&|(_, other)| powers.contains(other)),
                commuting: those(&|(_, other)| places.then(other) == other.then(&places)),
            });
        }
        self.moves = self.generators(self.all_steps());
        Some(())
    }

    pub(super) fn points(&self) -> usize {
        self.colours.len()
    }

    /// The blocks of a [`Places`] that hold its points.
    pub(super) fn blocks(&self) -> usize {
        self.points().div_ceil(LANES)
    }

    pub(super) fn has_twin(&self, point: usize) -> bool {
        self.colours.iter().filter(|&&colour| colour == self.colours[point]).count() > 1
    }

    pub(super) fn has_twins(&self) -> bool {
        !self.compact.has_inverses()
    }

    pub(super) fn all_steps(&self) -> StepSet {
        (0..self.steps.len()).collect()
    }

    /// Equal for boards that are the same.
    pub(super) fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3::new();
        for numbers in [&self.colours, &self.slots] {
            hasher.update(&numbers.iter().map(|&number| number as u8).collect::<Vec<u8>>());
        }
        for step in &self.steps {
            hasher.update(step.places.bytes());
            hasher.update(&[step.cost as u8]);
        }
        hasher.digest128()
    }

    /// The effect that sends each cell to its image.
    fn places_of_cells(&self, images: &[usize]) -> Places {
        let mut places = vec![0; images.len()];
        for (cell, &image) in images.iter().enumerate() {
            places[self.point_of[cell]] = self.point_of[image];
        }
        Places::of(places)
    }

    /// The position that an element of the puzzle's group solves. `None` if it takes a sticker out of its track.
    pub(super) fn solved_by(&self, element: &Permutation) -> Option<Places> {
        self.compact.sources(element).map(|sources| self.places_of_cells(&sources))
    }

    /// The symmetries of the steps and colours, mirrors among them. The first does nothing.
    pub(super) fn symmetries(&self, control: &Control) -> Result<Vec<BoardSymmetry>, Stop> {
        let symmetry = |cells: &[u32]| {
            self.symmetry(self.places_of_cells(&cells.iter().map(|&cell| cell as usize).collect::<Vec<_>>()))
        };
        let found = Symmetries::of(&self.compact, control);
        // A search that was stopped finds fewer, and then the answers would differ.
        control.check()?;
        Ok(found.0.iter().filter_map(|relabelling| symmetry(&relabelling.cells)).collect())
    }

    /// `None` unless the renumbering is a symmetry.
    pub(super) fn symmetry(&self, places: Places) -> Option<BoardSymmetry> {
        let mut symmetry = BoardSymmetry { places, inverse: places.inverse(), steps: Vec::new() };
        for step in &self.steps {
            let image = symmetry.image(&step.places);
            let is_image = |other: &BoardStep| other.places == image && other.cost == step.cost;
            symmetry.steps.push(self.steps.iter().position(is_image)?);
        }
        self.keeps_twins(&places).then_some(symmetry)
    }

    /// Says whether a renumbering takes points that look the same to others that do.
    pub(super) fn keeps_twins(&self, places: &Places) -> bool {
        let colour_of_image = |point: usize| self.colours[places.place(point)];
        (0..self.points()).all(|point| colour_of_image(point) == colour_of_image(self.colours[point]))
    }

    /// Steps that generate the same group as `level`: none is a power of an earlier one.
    pub(super) fn generators(&self, level: StepSet) -> Vec<usize> {
        let mut by_order: Vec<usize> = level.members().collect();
        by_order.sort_by_key(|&step| std::cmp::Reverse(self.steps[step].powers.size()));
        let (mut generators, mut covered) = (Vec::new(), StepSet::NONE);
        for step in by_order {
            if !covered.has(step) {
                generators.push(step);
                covered = covered | self.steps[step].powers;
            }
        }
        generators
    }

    /// A level as `--moves` would list it.
    pub(super) fn level_name(&self, moves: &MoveSet, level: StepSet) -> String {
        let least_power = |generator: usize| {
            let powers = self.steps[generator].powers;
            let same_group = powers.members().filter(|&step| self.steps[step].powers == powers);
            same_group.map(|step| self.steps[step].step).min()
        };
        let mut steps: Vec<Step> = self.generators(level).into_iter().filter_map(least_power).collect();
        steps.sort_unstable();
        moves.write(&steps).replace(' ', ",")
    }

    /// The arrows of the generators of a level.
    pub(super) fn arrows(&self, level: StepSet) -> impl Iterator<Item = (Point, Point)> {
        self.generators(level).into_iter().flat_map(move |step| {
            (0..self.points())
                .map(move |point| (point as Point, self.steps[step].places.place(point) as Point))
        })
    }

    /// For each point, a name for the points that a level connects it to, if twins count as connected too.
    pub(super) fn regions(&self, level: StepSet) -> Vec<Point> {
        let twins = self.colours.iter().zip(0..).map(|(&colour, point)| (colour as Point, point));
        connected(self.points(), self.arrows(level).chain(twins))
    }

    /// The steps that may not follow `step`, given those that might not come in its place.
    #[inline(always)]
    pub(super) fn barred_after(&self, barred: StepSet, step: usize) -> StepSet {
        barred & self.steps[step].commuting | self.steps[step].family
    }
}
