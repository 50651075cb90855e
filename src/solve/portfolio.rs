//! The methods that give short solutions, and sharing the time among them.
//!
//! An attempt is a pure function of its seed and its work. Only the schedule reads the clock.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::blocks::BlockBuilder;
use super::insertion::{Heat, Insertion};
use super::merging::Merger;
use crate::control::{Control, Stop};
use crate::puzzle::{Case, Metric, State, Step};
use crate::structure::Problem;
use crate::table::Cache;

/// Each round of attempts has this many times the work of the one before, until the last.
const GROWTH: f64 = 5.0;
/// One more skeleton of a beam is finished with insertions for this much work.
const WORK_PER_SKELETON: u64 = 1_500_000;
/// The best of those that are then polished.
const POLISHED: usize = 3;

#[derive(Debug)]
pub struct Portfolio {
    merger: Arc<Merger>,
    insertion: Insertion,
    blocks: Option<BlockBuilder>,
    points: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    Annealing,
    Blocks,
    /// Annealing the best solution so far, gently.
    Polishing,
}

/// One position, and the ways in which it can meet the goal.
pub struct Task<'a> {
    pub state: &'a State,
    pub cases: Vec<Case>,
}

impl Portfolio {
    pub fn new(
        problem: &Arc<Problem>,
        metric: Metric,
        shelf: (Option<&Cache>, u128),
        control: &Control,
    ) -> Result<Self, Stop> {
        let merger = Arc::new(Merger::new(problem.definition(), problem.moves(), metric));
        let insertion = Insertion::new(problem.clone(), merger.clone(), shelf, control)?;
        Ok(Self {
            blocks: BlockBuilder::new(problem, &merger),
            merger,
            insertion,
            points: problem.definition().points() as u64,
        })
    }

    fn methods(&self) -> Vec<Method> {
        [Method::Annealing].into_iter().chain(self.blocks.as_ref().map(|_| Method::Blocks)).collect()
    }

    /// Enough work for a fair solution: some milliseconds on a common puzzle.
    fn least_work(&self) -> u64 {
        3_000_000 + 10_000 * self.points.min(50_000)
    }

    fn shorter(&self, one: Vec<Step>, other: Vec<Step>) -> Vec<Step> {
        if self.merger.length(&other) < self.merger.length(&one) { other } else { one }
    }

    /// A solution from a fixed amount of work, so the same on every machine.
    pub fn repeatable(&self, task: &Task<'_>, control: &Control) -> Result<Vec<Step>, Stop> {
        let work = 40_000_000.max(self.least_work());
        let annealed = self.insertion.solve(&task.cases, work, &mut ChaCha8Rng::seed_from_u64(0), control)?;
        let built = self.attempt(Method::Blocks, task, &annealed, (work, 0), control);
        control.check().map(|()| built.into_iter().fold(annealed, |one, other| self.shorter(one, other)))
    }

    /// The shortest solution found in `time`, or the first with `enough` moves or as few as can be.
    pub fn best_within(
        &self,
        task: &Task<'_>,
        time: Duration,
        (enough, lower_bound): (Option<usize>, usize),
        control: &Control,
    ) -> Result<Vec<Step>, Stop> {
        let (started, timed) = (Instant::now(), control.with_time_limit(time));
        let mut best = self.insertion.solve(
            &task.cases,
            self.least_work(),
            &mut ChaCha8Rng::seed_from_u64(0),
            control,
        )?;
        // Each method that is still in the race, with its best length.
        let mut race: Vec<(Method, usize)> =
            self.methods().into_iter().map(|method| (method, usize::MAX)).collect();
        let (mut work, mut is_late) = (self.least_work() as f64, false);
        for round in 1u64.. {
            let left = time.saturating_sub(started.elapsed());
            control.report(
                "Looking for a shorter solution",
                (time - left).as_millis() as u64,
                time.as_millis() as u64,
            );
            // The first round is run even with no time left: it finds the few moves of a nearly solved position.
            if control.check().is_err()
                || (round > 1 && left.is_zero())
                || self.merger.length(&best) <= lower_bound.max(enough.unwrap_or(0))
            {
                break;
            }
            let (began, control) = (Instant::now(), if round == 1 { control } else { &timed });
            let attempt = |thread: usize| {
                let entrant = thread % race.len();
                let method = if is_late && race[entrant].0 == Method::Annealing {
                    Method::Polishing
                } else {
                    race[entrant].0
                };
                Some((
                    entrant,
                    self.attempt(method, task, &best, (work as u64, round << 16 | thread as u64), control)?,
                ))
            };
            let found: Vec<_> = (0..rayon::current_num_threads().max(race.len()))
                .into_par_iter()
                .filter_map(attempt)
                .collect();
            for (entrant, steps) in found {
                race[entrant].1 = race[entrant].1.min(self.merger.length(&steps));
                best = self.shorter(best, steps);
            }
            if let [(_, annealed), (_, built)] = race[..] {
                // Annealing gains more from further work than block building does.
                let (share, round) = (built as f64 / annealed as f64, (round as usize).min(3) - 1);
                race.retain(|(method, _)| {
                    if *method == Method::Blocks {
                        share <= [1.3, 1.0, 0.92][round]
                    } else {
                        share >= [0.6, 0.77, 0.9][round]
                    }
                });
            }
            let room = time.saturating_sub(started.elapsed()).as_secs_f64()
                / began.elapsed().as_secs_f64().max(1e-4);
            is_late |= room < 0.7 && round > 1;
            let growth =
                if room > 12.0 * GROWTH || enough.is_some() && room > GROWTH { GROWTH } else { room * 0.85 };
            work = (work * growth).max(1e6);
        }
        control.report("Looking for a shorter solution", 1, 1);
        Ok(best)
    }

    fn attempt(
        &self,
        method: Method,
        task: &Task<'_>,
        best: &[Step],
        (work, seed): (u64, u64),
        control: &Control,
    ) -> Option<Vec<Step>> {
        let (insertion, random) = (&self.insertion, &mut ChaCha8Rng::seed_from_u64(seed));
        match method {
            Method::Annealing => insertion.solve(&task.cases, work, random, control).ok(),
            Method::Polishing => {
                let (_, case) = insertion.appraise(&task.cases, best, control)?;
                insertion.improve(case, best.to_vec(), Heat::Gentle, work, random, control).ok()
            }
            Method::Blocks => {
                let mut skeletons: Vec<(usize, &Case, Vec<Step>)> = Vec::new();
                let mut longest = self.merger.length(best);
                self.blocks.as_ref()?.build(task.state, (work / 5 * 4, longest), random, control, |steps| {
                    skeletons.extend(
                        insertion
                            .appraise(&task.cases, steps, control)
                            .map(|(estimate, case)| (estimate, case, steps.to_vec())),
                    );
                    longest = skeletons.last().map_or(longest, |(estimate, ..)| longest.min(*estimate));
                    longest
                });
                skeletons.sort_by_key(|(estimate, ..)| *estimate);
                // How well the last pieces fit in is luck, so many skeletons are tried.
                let mut finish = |(_, case, steps), work| {
                    let steps = insertion.improve(case, steps, Heat::Gentle, work, random, control).ok()?;
                    Some((self.merger.length(&steps), case, steps))
                };
                skeletons.truncate((work / WORK_PER_SKELETON).clamp(4, 1000) as usize);
                let in_time = skeletons
                    .into_iter()
                    .enumerate()
                    .take_while(|(index, _)| *index < 4 || control.check().is_ok());
                let mut finished: Vec<_> = in_time.filter_map(|(_, skeleton)| finish(skeleton, 0)).collect();
                finished.sort_by_key(|(length, ..)| *length);
                finished.truncate(POLISHED);
                let polished: Vec<_> = finished
                    .iter()
                    .filter_map(|one| finish(one.clone(), work / 10 / POLISHED as u64))
                    .collect();
                finished
                    .into_iter()
                    .chain(polished)
                    .min_by_key(|(length, ..)| *length)
                    .map(|(.., steps)| steps)
            }
        }
    }
}
