//! The method that scales: settle what 3-cycles cannot, anneal in commutators, finish with 3-cycles.
//!
//! It is complete. A track for which no 3-cycle is found is simply settled by the word chain too.

mod anneal;
mod bred;
mod commutators;
mod cycles;
mod library;
mod schedule;
mod tiers;
mod tracker;

use std::sync::{Arc, OnceLock};

pub(super) use schedule::Heat;

use super::algs::WordChain;
use super::{Aim, Case, Method, Outcome, Problem, Round, SolveError, SolveOptions, Task};
use crate::model::{Merger, Metric, Pattern, Step};
use crate::perm::Permutation;
use crate::runtime::{Control, Grant, Lazy, Random, Stop, apart};
use crate::structure::{Obstacle, Part, Structure, piece_cycles};
use crate::table::{Cache, Keep, Key, Table, load_or_build};
use anneal::Annealer;
use cycles::{CycleTable, Finisher};
use tiers::{Member, Tier, TierPlan};

/// Raise it with any change to how tiers are made or laid out.
const VERSION: u32 = 2;
/// Cycle tables are kept while they take no more than this in all, nor more than a quarter of the memory.
const MOST_KEPT_BYTES: usize = 200 << 20;
/// Cycles go into this many final moves, so that time grows only in line with the puzzle.
const WINDOW: usize = 12_000;
/// Where memory is short, the libraries of algs are smaller by the first of these factors that fits.
const THRIFTS: [usize; 5] = [1, 4, 16, 64, 256];
/// What one attempt holds for each sticker, in states and sequences.
const BYTES_PER_POINT: usize = 64;

#[derive(Debug)]
pub(crate) struct Insertion {
    problem: Arc<Problem>,
    metric: Metric,
    cache: Option<Cache>,
    merger: OnceLock<Merger>,
    plan: Lazy<(TierPlan, Grant)>,
    openings: Vec<Lazy<Opening>>,
}

/// An [`Insertion`] that is prepared, for one attempt.
pub(crate) struct Inserter<'a> {
    insertion: &'a Insertion,
    problem: &'a Problem,
    pub merger: &'a Merger,
    plan: &'a TierPlan,
    random: Random,
    hurry: &'a Control,
    control: &'a Control,
    _grant: Grant,
}

/// What settles all that 3-cycles cannot, for one target. In its structure, the giants are the members of the tiers.
#[derive(Debug)]
struct Opening {
    structure: Structure,
    chain: WordChain,
}

impl Method for Insertion {
    fn prepare(&self, task: &Task<'_>, control: &Control) -> Result<(), SolveError> {
        let inserter = self.inserter(task, 0, control, control)?;
        for case in task.first_routes(control)?.1 {
            inserter.opening(case.target)?;
        }
        Ok(())
    }

    fn attempt(&self, task: &Task<'_>, round: Round<'_>, control: &Control) -> Result<Outcome, SolveError> {
        let ((lead, cases), mut inserter) =
            (task.first_routes(control)?, self.inserter(task, round.seed, round.hurry, control)?);
        let best = round.best.filter(|best| round.is_late && best.lead == lead).map(|best| &best.steps.steps);
        let steps = match best.and_then(|best| Some((best, inserter.appraise(&cases, best)?))) {
            Some((best, (_, case))) => inserter.improve(case, best.clone(), Heat::Gentle, round.work)?,
            None => inserter.solve(&cases, round.work)?,
        };
        Ok(task.replayed(lead, steps)?.into())
    }

    /// Annealing gains more from further work than the other methods do.
    fn leeway(&self) -> Option<[f64; 3]> {
        Some([1.67, 1.3, 1.11])
    }
}

impl Insertion {
    pub(crate) fn new(problem: Arc<Problem>, options: &SolveOptions) -> Self {
        let openings = problem.goal().targets().iter().map(|_| Lazy::default()).collect();
        let (metric, cache) = (options.metric, options.resources.cache.clone());
        Self { problem, metric, cache, merger: OnceLock::new(), plan: Lazy::default(), openings }
    }

    pub(crate) fn merger(&self) -> &Merger {
        self.merger.get_or_init(|| Merger::new(self.problem.moves(), self.metric))
    }

    pub(crate) fn inserter<'a>(
        &'a self,
        task: &Task<'_>,
        seed: u64,
        hurry: &'a Control,
        control: &'a Control,
    ) -> Result<Inserter<'a>, Stop> {
        let (problem, grant) =
            (&*self.problem, control.grant(BYTES_PER_POINT * self.problem.definition().points())?);
        let (plan, _) = self.plan.get(control, || apart(|| self.plan_that_fits(task.aim, control)))?;
        Ok(Inserter {
            insertion: self,
            problem,
            merger: self.merger(),
            plan,
            random: Random::new(seed),
            hurry,
            control,
            _grant: grant,
        })
    }

    fn plan_that_fits(&self, aim: Aim, control: &Control) -> Result<(TierPlan, Grant), Stop> {
        let (structure, fingerprint) =
            (self.problem.structure(0, control)?, self.problem.fingerprint(self.metric));
        let plan = |thrift: usize| {
            let key =
                Key::new("algs", VERSION, &[fingerprint, thrift as u128].map(u128::to_le_bytes).concat());
            // Stored, it is about half its size.
            let read = |table: Table| {
                control.grant(2 * table.len()).ok().and_then(|_| postcard::from_bytes(&table).ok())
            };
            let build = || tiers::plan(structure, self.problem.moves(), self.merger(), thrift, control);
            let plan = load_or_build(
                (self.cache.as_ref(), &key, Keep::IfSlow),
                control,
                read,
                |plan| postcard::to_vec(plan).unwrap_or_default().into(),
                build,
            )?;
            control.grant(plan.bytes()).map(|grant| (plan, grant))
        };
        let mut planned = plan(THRIFTS[0]);
        // What must be the same on every machine cannot make do with less.
        for &thrift in THRIFTS[1..].iter().filter(|_| aim != Aim::Repeatable) {
            if let Err(Stop::OutOfMemory { .. }) = planned {
                planned = plan(thrift);
            }
        }
        planned
    }
}

impl<'a> Inserter<'a> {
    /// A sequence that is nearly a solution is better finished with cycles that disturb nothing.
    fn tiers(&self, heat: Heat) -> &'a [Tier] {
        self.plan
            .flat
            .as_ref()
            .filter(|_| heat == Heat::Gentle)
            .map_or(&self.plan.tiers, std::slice::from_ref)
    }

    fn opening(&self, target: usize) -> Result<&'a Opening, Stop> {
        let control = self.control;
        self.insertion.openings[target].get(control, || {
            let structure = self.problem.structure(target, control)?;
            let mut is_member = vec![false; structure.parts.len()];
            for member in self.plan.tiers.iter().flat_map(|tier| &tier.members) {
                is_member[member.part] = true;
            }
            let structure = structure.with_giants(&is_member, control)?;
            structure.matcher.chain().completeness()?;
            let chain = WordChain::new(
                &structure.quotient_moves,
                &structure.matcher.visible_base(),
                self.merger,
                control,
            )?;
            Ok(Opening { structure, chain })
        })
    }

    /// Solves the most promising of `cases`, spending about `work` on the length.
    fn solve(&mut self, cases: &[&Case], work: u64) -> Result<Vec<Step>, Stop> {
        let mut openings = Vec::new();
        // Where there is little else to do, the work goes into the opening.
        let tries =
            (work / if self.plan.tiers.is_empty() { 3_000 } else { 30_000 } / cases.len() as u64) as usize;
        for case in cases {
            let Opening { structure, chain } = self.opening(case.target)?;
            let element =
                structure.lift_in_quotient(&case.start, self.control).map_err(Obstacle::into_stop)?;
            let word = chain
                .short_word(&element, tries, self.merger, &mut self.random, self.hurry)
                .ok_or(Stop::TooHard)?;
            let after = self.problem.moves().applied(&case.start, &word);
            // Annealing puts a piece right for about one move. Chance lets other attempts start elsewhere.
            let wrong: usize = structure.parts.iter().map(|part| wrong_pieces(part, &after)).sum();
            openings.push((wrong + word.len() + self.random.below(3), word, case));
        }
        let (_, word, case) = openings.into_iter().min_by_key(|(cost, ..)| *cost).ok_or(Stop::TooHard)?;
        self.improve(case, word, Heat::Melting, work)
    }

    /// The case that a sequence comes nearest to solving, and about how long it will be when finished.
    ///
    /// `None` if it leaves something that 3-cycles cannot settle.
    pub(crate) fn appraise<'c>(&self, cases: &[&'c Case], sequence: &[Step]) -> Option<(usize, &'c Case)> {
        let mut effect = Permutation::identity(self.problem.definition().points());
        self.problem.moves().apply(sequence, effect.sources_mut());
        let wrong = |case: &Case| {
            let target = self.problem.goal().targets()[case.target].labels();
            effect
                .sources()
                .iter()
                .zip(target)
                .filter(|(source, wanted)| case.start.labels()[**source as usize] != **wanted)
                .count()
        };
        let case = *cases.iter().min_by_key(|case| wrong(case))?;
        let (structure, after) = (&self.opening(case.target).ok()?.structure, case.start.then(&effect));
        let arrangements = structure.arrangements(&after).ok()?;
        if !structure.matcher.is_target(&structure.quotient_colours(&after, &arrangements)) {
            return None;
        }
        let (mut estimate, mut damage) = (self.merger.length(sequence), 0);
        for tier in self.tiers(Heat::Gentle).iter().rev() {
            for member in &tier.members {
                // A cycle of n pieces takes (n - 1) / 2 3-cycles. Even length or a twist takes a half more.
                let mut halves = 0;
                piece_cycles(
                    &arrangements[member.part],
                    structure.parts[member.part].action.track.twists,
                    |length, twist| {
                        halves += length - 1
                            + usize::from(length % 2 == 0 || twist > 0) * (1 + usize::from(length == 1));
                    },
                );
                estimate += halves.div_ceil(2) * (schedule::net_length(member) + damage);
            }
            damage += tier.members.iter().map(schedule::net_length).sum::<usize>();
        }
        Some((estimate, case))
    }

    /// Makes a solution of `sequence`, which has settled all that 3-cycles cannot.
    pub(crate) fn improve(
        &mut self,
        case: &Case,
        mut sequence: Vec<Step>,
        heat: Heat,
        work: u64,
    ) -> Result<Vec<Step>, Stop> {
        let (structure, moves) = (&self.opening(case.target)?.structure, self.problem.moves());
        let size = |tier: &Tier| {
            tier.members
                .iter()
                .map(|member| structure.parts[member.part].action.track.slots() as u64)
                .sum::<u64>()
        };
        let mut is_settled: Vec<bool> = structure.parts.iter().map(|part| !part.is_giant).collect();
        for tier in self.tiers(heat) {
            let work = work / self.tiers(heat).iter().map(size).sum::<u64>() * size(tier);
            // An earlier tier is blind to the later ones, so annealing it would undo what they have right.
            let is_blind = heat == Heat::Gentle
                && is_settled.iter().filter(|is_settled| !**is_settled).count() > tier.members.len();
            let work = if is_blind { 0 } else { work };
            let mut annealer =
                Annealer { moves, merger: self.merger, tier, structure, random: &mut self.random };
            let anneal = |sequence, stage: &schedule::AnnealingStage| {
                annealer.anneal(
                    sequence,
                    case.start.labels(),
                    &stage.worths,
                    work / 100 * stage.percent,
                    self.hurry,
                )
            };
            let annealed = schedule::stages(tier, structure, heat).iter().fold(sequence.clone(), anneal);
            // On a huge puzzle, one alg can gain more than a settled piece is said to be worth.
            let after = moves.applied(&case.start, &annealed);
            if structure
                .parts
                .iter()
                .zip(&is_settled)
                .all(|(part, is_settled)| !is_settled || wrong_pieces(part, &after) == 0)
            {
                sequence = annealed;
            }
            let breadth = (work / 30 / size(tier)).clamp(2000, 100_000) as usize;
            sequence = self.finish(tier, structure, case.start.clone(), sequence, breadth)?;
            for member in &tier.members {
                is_settled[member.part] = true;
            }
        }
        Ok(sequence)
    }

    /// Adds 3-cycles to a sequence that starts from `state`, until it solves a tier.
    fn finish(
        &mut self,
        tier: &Tier,
        structure: &Structure,
        mut state: Pattern,
        mut sequence: Vec<Step>,
        breadth: usize,
    ) -> Result<Vec<Step>, Stop> {
        let (merger, control) = (self.merger, self.control);
        let mut finisher = Finisher { library: &tier.cycles, merger, breadth, random: &mut self.random };
        let mut head = Vec::new();
        for Member { part, known, table, .. } in &tier.members {
            if sequence.len() > WINDOW + WINDOW / 4 {
                let settled: Vec<Step> = sequence.drain(..sequence.len() - WINDOW).collect();
                self.problem.moves().apply(&settled, state.labels_mut());
                head.extend(settled);
            }
            let (part, mut made) = (&structure.parts[*part], None);
            let table = match table.get() {
                Some(kept) => kept,
                None => {
                    let new = CycleTable::new(part, known, &tier.cycles, merger, control)?;
                    let room =
                        MOST_KEPT_BYTES.min(control.memory().limit() / 4).min(control.memory().available());
                    let is_kept = new.grant.bytes().saturating_mul(structure.parts.len()) <= room;
                    if is_kept { table.get_or_init(|| new) } else { &*made.insert(new) }
                }
            };
            finisher.finish(part, table, part.action.labels(&state), &mut sequence, control)?;
        }
        Ok(merger.merged(head.into_iter().chain(sequence)))
    }
}

fn wrong_pieces(part: &Part, state: &Pattern) -> usize {
    let track = &part.action.track;
    track
        .zeros
        .iter()
        .zip(part.target.iter().step_by(track.twists))
        .filter(|(zero, wanted)| state.labels()[**zero as usize] != **wanted)
        .count()
}
