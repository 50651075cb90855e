//! Undoing a short scramble on a puzzle of any size: a beam that keeps the positions with fewest stickers wrong.
//!
//! On a large puzzle a few moves barely overlap, so undoing any of them shows at once, in any order.
//! Their order shows in only a few stickers, so each new move is also tried earlier in the sequence.

use crate::runtime::parallel::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::{Case, Method, Outcome, Problem, Round, Solution, SolveError, Task};
use crate::model::{Merger, Metric, MoveSet, Pattern, Step};
use crate::runtime::Control;

/// With a greater share of the stickers wrong than this, a position is not a few moves from the goal.
const MOST_WRONG: f64 = 0.6;
/// It looks at this many stickers in all, or at the least at `LEAST_POSITIONS`.
const WORK: usize = 20_000_000;
const LEAST_POSITIONS: usize = 1000;
/// A beam ends after this many moves with no fewer stickers wrong.
const PATIENCE: usize = 3;
/// A new move is tried at most this many places before the end.
const EARLIEST: usize = 24;

/// One way to meet the goal, and what is left of the work allowed.
struct DescentBeam<'a> {
    moves: &'a MoveSet,
    start: &'a Pattern,
    target: &'a Pattern,
    positions_left: usize,
}

struct BeamNode {
    wrong: usize,
    hash: u64,
    steps: Vec<Step>,
}

pub(crate) struct Descent;

impl Method for Descent {
    fn attempt(&self, task: &Task<'_>, _: Round<'_>, control: &Control) -> Result<Outcome, SolveError> {
        let (lead, cases) = task.first_routes(control)?;
        let Some(steps) = descend(task.problem, &cases, control) else {
            return Ok(control.check().map(|()| Outcome::default())?);
        };
        let steps = Merger::new(task.problem.moves(), task.options.metric).merged(steps);
        Ok(task.replayed(lead, steps)?.into())
    }

    /// No other method comes near the counting bound, so none could better half of it.
    fn settles(&self, task: &Task<'_>, found: &Solution, control: &Control) -> bool {
        task.problem.counting_bound(control).is_ok_and(|bound| found.steps().len() as f64 <= bound / 2.0)
    }
}

/// A solution, if the position is near enough to the goal for a narrow beam to find one.
fn descend(problem: &Problem, cases: &[&Case], control: &Control) -> Option<Vec<Step>> {
    let (moves, targets) = (problem.moves(), problem.goal().targets());
    let case = cases.iter().min_by_key(|case| case.start.differences(&targets[case.target]))?;
    let target = &targets[case.target];
    if case.start.differences(target) as f64 > MOST_WRONG * target.labels().len() as f64 {
        return None;
    }
    let per_position: usize = moves.iter().map(|turn| turn.cycles().support().len() * turn.order()).sum();
    let positions_left = (WORK / per_position.max(1)).max(LEAST_POSITIONS);
    let mut descent = DescentBeam { moves, start: &case.start, target, positions_left };
    let mut width = 1;
    while width * PATIENCE < descent.positions_left && control.check().is_ok() {
        if let Some(steps) = descent.beam(width, control) {
            return Some(steps);
        }
        width *= 4;
    }
    None
}

impl DescentBeam<'_> {
    fn beam(&mut self, width: usize, control: &Control) -> Option<Vec<Step>> {
        let steps = self.moves.steps(Metric::Half);
        let (mut level, mut seen) = (vec![self.node(Vec::new())], FxHashSet::default());
        let (mut fewest, mut since_fewest) = (level[0].wrong, 0);
        while level[0].wrong > 0 {
            self.positions_left = self.positions_left.checked_sub(level.len())?;
            if since_fewest == PATIENCE || control.check().is_err() {
                return None;
            }
            let children_of = |(parent, node): (usize, &BeamNode)| -> Vec<(usize, usize, Step)> {
                let state = self.moves.applied(self.start, &node.steps);
                steps.iter().map(|&step| (self.wrong_after(&state, node.wrong, step), parent, step)).collect()
            };
            let mut children: Vec<_> = level.par_iter().enumerate().flat_map_iter(children_of).collect();
            children.sort_unstable();
            children.truncate(2 * width);
            let grown =
                children.par_iter().map(|&(_, parent, step)| self.with_step(&level[parent].steps, step));
            level = grown.collect();
            level.retain(|node| seen.insert(node.hash));
            level.sort_by_key(|node| node.wrong);
            level.truncate(width);
            since_fewest = if level.first()?.wrong < fewest { 0 } else { since_fewest + 1 };
            fewest = fewest.min(level[0].wrong);
        }
        Some(level.swap_remove(0).steps)
    }

    fn node(&self, steps: Vec<Step>) -> BeamNode {
        let state = self.moves.applied(self.start, &steps);
        BeamNode {
            wrong: state.differences(self.target),
            hash: xxh3_64(bytemuck::cast_slice(state.labels())),
            steps,
        }
    }

    /// `steps` with one more, where it leaves fewest stickers wrong.
    fn with_step(&self, steps: &[Step], step: Step) -> BeamNode {
        let inserted = |place: usize| self.node([&steps[..place], &[step], &steps[place..]].concat());
        let places = (steps.len().saturating_sub(EARLIEST)..=steps.len()).rev();
        places.map(inserted).min_by_key(|node| node.wrong).expect("the end is a place")
    }

    fn wrong_after(&self, state: &Pattern, mut wrong: usize, step: Step) -> usize {
        let (labels, wanted) = (state.labels(), self.target.labels());
        for cycle in self.moves.of(step).cycles().iter() {
            let arrivals = cycle.iter().cycle().skip(usize::from(step.power) % cycle.len());
            for (&from, &to) in cycle.iter().zip(arrivals) {
                wrong += usize::from(labels[from as usize] != wanted[to as usize]);
                wrong -= usize::from(labels[to as usize] != wanted[to as usize]);
            }
        }
        wrong
    }
}
