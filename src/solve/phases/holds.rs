//! The ways to hold a puzzle in which a search may end. Each is one more start, and makes some steps needless.

use rustc_hash::FxHashMap;

use super::board::{Board, BoardSymmetry};
use super::places::Places;
use super::step_set::StepSet;
use crate::model::{Merger, Step};
use crate::runtime::{Control, Stop};
use crate::solve::Problem;

/// No solid has more rotations.
const MOST_HOLDS: usize = 60;
/// An axis with more ways to turn its slices is not searched for rotations.
const MOST_TURNS: usize = 4096;

/// Rotations that the steps can make.
#[derive(Debug)]
pub(super) struct Holds {
    /// Two groups, the identity first in each: those that can be spelt, and all.
    free: Vec<BoardSymmetry>,
    all: Vec<BoardSymmetry>,
    /// Those that steps of one axis make together, as `R L'` does on a 2x2x2.
    spelt: Vec<(Places, Vec<usize>)>,
}

impl Holds {
    pub(super) fn new(board: &Board, problem: &Problem, control: &Control) -> Result<Self, Stop> {
        let spelt = spelt_rotations(board);
        let mut generators: Vec<Places> = spelt.iter().map(|(places, _)| *places).collect();
        let (definition, structure) = (problem.definition(), problem.whole_structure(control)?);
        for rotation in &definition.rotations {
            if structure.lift(&definition.solved().then(&rotation.points), control).is_ok() {
                generators.extend(board.solved_by(&rotation.points));
            }
        }
        control.check()?;
        let spelt = if generated(board, spelt.iter().map(|(places, _)| *places).collect()).is_some() {
            spelt
        } else {
            Vec::new()
        };
        let free = generated(board, spelt.iter().map(|(places, _)| *places).collect()).unwrap_or_default();
        Ok(Self { all: generated(board, generators).unwrap_or_else(|| free.clone()), free, spelt })
    }

    /// In a fixed frame, a solution can still be [`respelt`](Self::respelt) to undo a rotation.
    pub(super) fn allowed(&self, is_any_frame: bool) -> &[BoardSymmetry] {
        if is_any_frame { &self.all } else { &self.free }
    }

    pub(super) fn are_kept_by(&self, symmetry: &BoardSymmetry) -> bool {
        let is_hold = |places: Places| self.all.iter().any(|hold| hold.places == places);
        self.all.iter().all(|hold| is_hold(symmetry.image(&hold.places)))
    }

    /// The rotations that the steps of a level can spell, the identity first. They do not depend on the goal.
    pub(super) fn spelt_in(&self, board: &Board, level: StepSet) -> Vec<BoardSymmetry> {
        generated(board, self.rotations_of(level).copied().collect()).unwrap_or_default()
    }

    fn rotations_of(&self, level: StepSet) -> impl Iterator<Item = &Places> {
        self.spelt
            .iter()
            .filter(move |(_, word)| word.iter().all(|&step| level.has(step)))
            .map(|(places, _)| places)
    }

    /// A level without the steps that differ from an earlier one by a rotation, as `l` does from `r` on a 4x4x4.
    pub(super) fn needed_steps(&self, board: &Board, level: StepSet) -> StepSet {
        let mut needed = level;
        for step in level.members() {
            for rotation in self.rotations_of(level) {
                let rotated = board.steps[step].places.then(rotation);
                let twin = level.members().find(|&twin| board.steps[twin].places == rotated);
                if let Some(twin) = twin.filter(|&twin| !board.steps[step].family.has(twin))
                    && (needed & board.steps[step].family) == (level & board.steps[step].family)
                {
                    needed = needed - StepSet::only(twin);
                }
            }
        }
        needed
    }

    /// The shortest way found to make `word` and then the rotation `last`, by spelling rotations where they cancel.
    pub(super) fn respelt(
        &self,
        board: &Board,
        word: &[usize],
        last: &Places,
        merger: &Merger,
    ) -> Option<Vec<Step>> {
        let index_of: FxHashMap<Places, usize> = self.free.iter().map(|hold| hold.places).zip(0..).collect();
        // For each hold, the shortest sequence so far that ends held that way.
        let mut ways: Vec<Option<Vec<Step>>> = vec![None; self.free.len()];
        ways[0] = Some(Vec::new());
        for step in word.iter().map(Some).chain([None; 2]) {
            for (hold, way) in self.free.iter().zip(&mut ways) {
                if let Some((way, &step)) = way.as_mut().zip(step) {
                    merger.push(way, board.steps[hold.steps[step]].step);
                }
            }
            for (hold, way) in self.free.iter().zip(ways.clone()) {
                let Some(way) = way else { continue };
                for (rotation, spelling) in &self.spelt {
                    let mut turned = way.clone();
                    merger.extend(&mut turned, spelling.iter().map(|&step| board.steps[step].step));
                    let known = &mut ways[*index_of.get(&hold.places.then(rotation))?];
                    if known.as_ref().is_none_or(|known| merger.length(&turned) < merger.length(known)) {
                        *known = Some(turned);
                    }
                }
            }
        }
        ways.swap_remove(*index_of.get(last)?)
    }
}

/// The group of those of `generators` that are symmetries, the identity first. `None` if it is too large.
fn generated(board: &Board, mut generators: Vec<Places>) -> Option<Vec<BoardSymmetry>> {
    let mut all = vec![board.symmetry(Places::solved())?];
    generators.retain(|&places| board.symmetry(places).is_some());
    let mut next = 0;
    while next < all.len() {
        for generator in &generators {
            let product = all[next].places.then(generator);
            if all.iter().all(|known| known.places != product) {
                all.extend(board.symmetry(product));
            }
        }
        (all.len() <= MOST_HOLDS).then_some(())?;
        next += 1;
    }
    Some(all)
}

fn spelt_rotations(board: &Board) -> Vec<(Places, Vec<usize>)> {
    let mut axes: Vec<StepSet> = board.steps.iter().map(|step| step.commuting).collect();
    axes.sort_unstable();
    axes.dedup();
    axes.retain(|axis| axis.members().all(|step| board.steps[step].commuting.includes(*axis)));
    let mut rotations = Vec::new();
    for axis in axes {
        let mut turns = vec![(Places::solved(), Vec::new())];
        let mut left = axis;
        while let Some(family) = left.members().next().map(|step| board.steps[step].family & left) {
            for (places, word) in turns.clone().into_iter().take(MOST_TURNS / (family.size() + 1)) {
                let longer =
                    |step: usize| (places.then(&board.steps[step].places), [&word[..], &[step]].concat());
                turns.extend(family.members().map(longer));
            }
            left = left - family;
        }
        let turns_steps =
            |symmetry: BoardSymmetry| symmetry.steps.iter().zip(0..).any(|(&image, step)| image != step);
        rotations
            .extend(turns.into_iter().filter(|(places, _)| board.symmetry(*places).is_some_and(turns_steps)));
    }
    rotations
}
