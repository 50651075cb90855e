//! Block building: a beam gets all but a few pieces home, in far fewer moves than commutators need. Insertion does the rest.

mod beam;

use std::sync::Arc;

use super::insertion::{Heat, Inserter, Insertion};
use super::{Aim, Case, Method, Outcome, Problem, Round, SolveError, Task};
use crate::model::Step;
use crate::runtime::{Control, Lazy, Stop, threads};
use beam::{BeamPlan, BlockBeam};

/// The memory of the widest beam.
const MOST_BYTES: usize = 200 << 20;
/// One more skeleton of a beam is finished with insertions for this much work.
const WORK_PER_SKELETON: u64 = 1_500_000;
const LEAST_FINISHED: usize = 4;
/// The best of those that are then polished.
const POLISHED: usize = 3;

#[derive(Debug)]
pub(crate) struct BlockBuilding {
    insertion: Arc<Insertion>,
    beam: Lazy<Option<BlockBeam>>,
}

/// A sequence that leaves a few pieces to insertion.
#[derive(Clone)]
struct Skeleton<'a> {
    /// Its length once it is finished, or a guess at that.
    length: usize,
    case: &'a Case,
    steps: Vec<Step>,
}

impl BlockBuilding {
    pub(crate) fn new(insertion: Arc<Insertion>) -> Self {
        Self { insertion, beam: Lazy::default() }
    }

    fn beam(&self, problem: &Problem, control: &Control) -> Result<&Option<BlockBeam>, Stop> {
        self.beam.get(control, || BlockBeam::new(problem, self.insertion.merger(), control))
    }
}

impl Method for BlockBuilding {
    fn prepare(&self, task: &Task<'_>, control: &Control) -> Result<(), SolveError> {
        Ok(self.beam(task.problem, control).map(drop)?)
    }

    fn attempt(&self, task: &Task<'_>, round: Round<'_>, control: &Control) -> Result<Outcome, SolveError> {
        let (Some(beam), Some(best)) = (self.beam(task.problem, control)?, round.best) else {
            return Ok(Outcome::default());
        };
        let ((lead, cases), mut inserter) =
            (task.first_routes(control)?, self.insertion.inserter(task, round.seed, round.hurry, control)?);
        let start = task.start.then(&task.problem.goal().free_turns()[lead].effect);
        // What must be the same on every machine cannot make do with a narrower beam.
        let room = if task.aim == Aim::Repeatable {
            usize::MAX
        } else {
            control.memory().available() / (threads() + 1)
        };
        let plan = BeamPlan {
            work: round.work / 5 * 4,
            longest: best.length(),
            bytes: room.min(MOST_BYTES),
            seed: round.seed,
        };
        let (mut skeletons, mut longest) = (Vec::new(), best.length());
        beam.search(task.problem.definition(), &start, plan, round.hurry, |steps| {
            let steps = inserter.merger.merged(steps);
            if let Some((length, case)) = inserter.appraise(&cases, &steps) {
                skeletons.push(Skeleton { length, case, steps });
                longest = longest.min(length);
            }
            longest
        })?;
        let shortest = shortest_finish(skeletons, &mut inserter, round.work, round.hurry)?;
        Ok(shortest
            .map(|steps| task.replayed(lead, steps))
            .transpose()?
            .map(Outcome::from)
            .unwrap_or_default())
    }

    fn leeway(&self) -> Option<[f64; 3]> {
        self.beam.made().is_some_and(Option::is_some).then_some([1.3, 1.0, 0.92])
    }
}

/// How well the last pieces fit in is luck, so many skeletons are finished.
fn shortest_finish(
    mut skeletons: Vec<Skeleton<'_>>,
    inserter: &mut Inserter<'_>,
    work: u64,
    hurry: &Control,
) -> Result<Option<Vec<Step>>, Stop> {
    let mut finished: Vec<Skeleton<'_>> = Vec::new();
    for (count, work) in [
        ((work / WORK_PER_SKELETON).clamp(LEAST_FINISHED as u64, 1000) as usize, 0),
        (POLISHED, work / 10 / POLISHED as u64),
    ] {
        skeletons.sort_by_key(|skeleton| skeleton.length);
        for Skeleton { case, steps, .. } in skeletons.iter().take(count) {
            if finished.len() >= LEAST_FINISHED && hurry.check().is_err() {
                break;
            }
            let steps = inserter.improve(case, steps.clone(), Heat::Gentle, work)?;
            finished.push(Skeleton { length: inserter.merger.length(&steps), case, steps });
        }
        skeletons.clone_from(&finished);
    }
    Ok(finished.into_iter().min_by_key(|skeleton| skeleton.length).map(|skeleton| skeleton.steps))
}
