//! The levels that a chain might pass through: subgroups that some moves and powers generate, the symmetric ones first.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::course::inner_cube;
use super::setting::Setting;
use super::step_set::StepSet;
use crate::model::{Metric, MoveSet, Step};
use crate::perm::{Point, connected};
use crate::runtime::parallel::*;
use crate::runtime::{Control, Random};
use crate::structure::{Structure, canonical_sequences};

/// Less symmetric levels are counted only while there are fewer than this.
const ENOUGH_LEVELS: usize = 45;
/// At most this many equally symmetric sets of steps are counted.
const MOST_CANDIDATES: usize = 400;
/// The choices that are tried for one way to group the moves.
const MOST_CHOICES: usize = 4096;
const MOST_GROUPINGS: usize = 400;
/// The base-2 logarithm of the number of positions of a 3x3x3.
const CUBE_BITS: f64 = 65.229;

/// What counting shows of a level.
#[derive(Clone, Copy, Debug)]
pub(super) struct Census {
    /// The base-2 logarithm of its patterns.
    pub bits: f64,
    /// The same of the growth in sequences with each move.
    pub bits_per_move: f64,
    pub is_cube: bool,
}

/// Levels with all the steps that their groups contain. Of those that symmetries exchange, the least stands for all.
pub(super) fn survey(
    setting: &Setting,
    moves: &MoveSet,
    metric: Metric,
    control: &Control,
) -> FxHashMap<StepSet, Census> {
    let rank = |level: StepSet| Reverse(setting.images(level).filter(|&image| image == level).count());
    let (mut candidates, whole) = (candidates(setting), setting.board.all_steps());
    candidates.sort_by_cached_key(|&level| (level != whole, rank(level), level));
    let mut levels =
        FxHashMap::from_iter([(StepSet::NONE, Census { bits: 0.0, bits_per_move: 0.0, is_cube: false })]);
    for alike in candidates.chunk_by(|&one, &other| rank(one) == rank(other)) {
        if levels.len() < ENOUGH_LEVELS {
            let alike = alike.iter().take(MOST_CANDIDATES).par_bridge();
            levels.par_extend(alike.filter_map(|&level| count(setting, moves, metric, level, control)));
        }
    }
    levels
}

/// A level's closure and census, unless the work is stopped.
fn count(
    setting: &Setting,
    moves: &MoveSet,
    metric: Metric,
    level: StepSet,
    control: &Control,
) -> Option<(StepSet, Census)> {
    let (board, definition) = (&setting.board, moves.definition());
    let moves_of = |level: StepSet| {
        moves
            .submoves(
                &board
                    .generators(level)
                    .into_iter()
                    .map(|step| board.steps[step].step)
                    .collect::<Vec<Step>>(),
            )
            .moves
    };
    control.check().ok()?;
    let structure = Structure::new(&moves_of(level), definition.solved().clone(), control).ok()?;
    let is_member = |&step: &usize| {
        structure.contains(&moves.effect(board.steps[step].step).to_permutation(definition.points()))
            == Some(true)
    };
    let closed = level | (board.all_steps() - level).members().filter(is_member).collect();
    let closed = setting.images(closed).fold(closed, StepSet::min);
    let bits = structure.patterns(control).ok()?.bits();
    let needed = moves_of(setting.holds.needed_steps(board, closed));
    let bits_per_move =
        canonical_sequences(&needed, metric, 0, control).ok()?.branching_factor.max(2.0).log2();
    let is_cube = (bits - CUBE_BITS).abs() < 0.01 && inner_cube(setting, closed).is_some();
    Some((closed, Census { bits, bits_per_move, is_cube }))
}

/// Sets of steps that give the same powers to all the moves that some group of symmetries exchanges.
fn candidates(setting: &Setting) -> Vec<StepSet> {
    let board = &setting.board;
    let powers: &[StepSet] = &board.steps.iter().map(|step| step.powers).collect::<Vec<_>>();
    let (mut found, mut random) = (FxHashSet::default(), Random::new(0));
    found.insert(board.all_steps());
    for grouping in groupings(setting) {
        // For each group of moves: none of their steps, or all those of each order.
        let choices_of = |group: StepSet| -> Vec<StepSet> {
            let with_order = |step: usize| {
                group.members().filter(move |&other| powers[other].size() == powers[step].size())
            };
            let mut choices: Vec<StepSet> = group
                .members()
                .map(|step| with_order(step).fold(StepSet::NONE, |set, other| set | powers[other]))
                .collect();
            choices.push(StepSet::NONE);
            choices.sort_unstable();
            choices.dedup();
            choices
        };
        let choices: Vec<Vec<StepSet>> = grouping.into_iter().map(choices_of).collect();
        let total = choices.iter().fold(1usize, |total, choices| total.saturating_mul(choices.len()));
        for mut number in 0..if total <= MOST_CHOICES { total } else { MOST_CHOICES / 16 } {
            let mut level = StepSet::NONE;
            for choices in &choices {
                level = level
                    | choices[if total <= MOST_CHOICES {
                        number % choices.len()
                    } else {
                        random.below(choices.len())
                    }];
                number /= choices.len();
            }
            found.insert(level);
        }
    }
    found.remove(&StepSet::NONE);
    let least: FxHashSet<StepSet> =
        found.into_par_iter().map(|level| setting.images(level).fold(level, StepSet::min)).collect();
    least.into_iter().collect()
}

/// The orbits of the moves under each subgroup of the symmetries, as far as they are few.
fn groupings(setting: &Setting) -> Vec<Vec<StepSet>> {
    let steps = &setting.board.steps;
    let joined = |grouping: &[StepSet], images: &[usize]| -> Vec<StepSet> {
        let within = grouping.iter().flat_map(|group| group.members().zip(group.members().skip(1)));
        let arrows = within.chain(images.iter().copied().enumerate());
        let names = connected(steps.len(), arrows.map(|(one, other)| (one as Point, other as Point)));
        let mut groups: Vec<StepSet> = names
            .iter()
            .map(|name| (0..steps.len()).filter(|&step| names[step] == *name).collect())
            .collect();
        groups.sort_unstable();
        groups.dedup();
        groups
    };
    let mut found = vec![joined(&steps.iter().map(|step| step.family).collect::<Vec<_>>(), &[])];
    let mut next = 0;
    while next < found.len() && found.len() < MOST_GROUPINGS {
        for symmetry in &setting.symmetries {
            let grouping = joined(&found[next], &symmetry.steps);
            if !found.contains(&grouping) {
                found.push(grouping);
            }
        }
        next += 1;
    }
    found
}
