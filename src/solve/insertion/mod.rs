//! The method that scales: settle what 3-cycles cannot, anneal in commutators, finish with 3-cycles.
//!
//! It is complete. A track for which no 3-cycle is found is simply settled by the word chain too.

mod anneal;
mod board;
mod commutators;
mod cycles;
mod library;
mod schedule;
mod seeds;
mod stored;
mod tiers;

use std::sync::{Arc, OnceLock};

use rand::prelude::*;

pub use schedule::Heat;

use super::merging::{Merger, below};
use super::words::WordChain;
use crate::control::{Control, Stop, once, try_once};
use crate::perm::Transform;
use crate::puzzle::{Case, State, Step};
use crate::structure::{Part, Problem, Structure, piece_cycles};
use crate::table::Cache;
use anneal::Annealer;
use cycles::{CycleTable, Finisher, MOST_POINTS};
use tiers::{Plan, Tier};

/// Cycle tables are kept if they have no more cells than this in all.
const MOST_KEPT_CELLS: usize = 50_000_000;
/// Cycles go into this many final moves, so that time grows only in line with the puzzle.
const WINDOW: usize = 12_000;

#[derive(Debug)]
pub struct Insertion {
    problem: Arc<Problem>,
    merger: Arc<Merger>,
    plan: Plan,
    keeps_tables: bool,
    aims: Vec<OnceLock<Aim>>,
}

/// What depends on the target. In its structure, the giants are the members of the tiers.
#[derive(Debug)]
struct Aim {
    structure: Structure,
    chain: WordChain,
}

impl Insertion {
    /// `shelf` is a cache, if there is one, and the problem's fingerprint in it.
    pub fn new(
        problem: Arc<Problem>,
        merger: Arc<Merger>,
        shelf: (Option<&Cache>, u128),
        control: &Control,
    ) -> Result<Self, Stop> {
        let structure = problem.structure(0);
        let plan = stored::load_or_make(shelf.0, shelf.1, || {
            tiers::plan(structure, problem.moves(), &merger, control)
        })?;
        let cells: usize =
            structure.parts.iter().map(|part| part.action.points().min(MOST_POINTS).pow(3)).sum();
        let aims = problem.goal().targets().iter().map(|_| OnceLock::new()).collect();
        Ok(Self { problem, merger, plan, keeps_tables: cells <= MOST_KEPT_CELLS, aims })
    }

    /// A sequence that is nearly a solution is better finished with cycles that disturb nothing.
    fn tiers(&self, heat: Heat) -> &[Tier] {
        self.plan
            .flat
            .as_ref()
            .filter(|_| heat == Heat::Gentle)
            .map_or(&self.plan.tiers, std::slice::from_ref)
    }

    fn aim(&self, target: usize, control: &Control) -> Result<&Aim, Stop> {
        try_once(&self.aims[target], || {
            let structure = self.problem.structure(target);
            let mut is_member = vec![false; structure.parts.len()];
            self.plan
                .tiers
                .iter()
                .flat_map(|tier| &tier.members)
                .for_each(|member| is_member[member.part] = true);
            let structure = Some(structure.with_giants(&is_member))
                .filter(|new| new.matcher.chain().is_complete())
                .ok_or(Stop::OutOfBudget)?;
            let (base, control) = (structure.matcher.visible_base(), control.without_time_limit());
            Ok(Aim {
                chain: WordChain::new(&structure.quotient_moves, &base, &self.merger, &control)?,
                structure,
            })
        })
    }

    /// Solves the most promising of `cases`, spending about `work` on the length. A stop only cuts that short.
    pub fn solve(
        &self,
        cases: &[Case],
        work: u64,
        random: &mut impl Rng,
        control: &Control,
    ) -> Result<Vec<Step>, Stop> {
        let mut openings = Vec::new();
        // Where there is little else to do, the work goes into the opening.
        let tries =
            (work / if self.plan.tiers.is_empty() { 3_000 } else { 30_000 } / cases.len() as u64) as usize;
        for case in cases {
            let aim = self.aim(case.target, control)?;
            let word =
                aim.opening(&case.start, tries, &self.merger, random, control).ok_or(Stop::OutOfBudget)?;
            let after = self.problem.moves().after(&case.start, &word);
            // Annealing puts a piece right for about one move. Chance lets other attempts start elsewhere.
            let cost = aim.structure.parts.iter().map(|part| wrong_pieces(part, &after)).sum::<usize>()
                + word.len()
                + below(3, random);
            openings.push((cost, word, case));
        }
        let (_, word, case) = openings.into_iter().min_by_key(|(cost, ..)| *cost).ok_or(Stop::OutOfBudget)?;
        self.improve(case, word, Heat::Melting, work, random, control)
    }

    /// The case that a sequence comes nearest to solving, and about how long it will be when finished.
    ///
    /// `None` if it leaves something that 3-cycles cannot settle.
    pub fn appraise<'a>(
        &self,
        cases: &'a [Case],
        sequence: &[Step],
        control: &Control,
    ) -> Option<(usize, &'a Case)> {
        let mut effect = Transform::identity(self.problem.definition().points());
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
        let case = cases.iter().min_by_key(|case| wrong(case))?;
        let (structure, after) = (&self.aim(case.target, control).ok()?.structure, case.start.then(&effect));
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
    pub fn improve(
        &self,
        case: &Case,
        mut sequence: Vec<Step>,
        heat: Heat,
        work: u64,
        random: &mut impl Rng,
        control: &Control,
    ) -> Result<Vec<Step>, Stop> {
        let (structure, moves) = (&self.aim(case.target, control)?.structure, self.problem.moves());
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
            let mut annealer = Annealer { moves, merger: &self.merger, tier, structure, random };
            let anneal = |sequence, stage: &schedule::Stage| {
                annealer.anneal(
                    sequence,
                    case.start.labels(),
                    &stage.worths,
                    work / 100 * stage.percent,
                    control,
                )
            };
            let annealed = schedule::stages(tier, structure, heat).iter().fold(sequence.clone(), anneal);
            // On a huge puzzle, one alg can gain more than a settled piece is said to be worth.
            let after = moves.after(&case.start, &annealed);
            if structure
                .parts
                .iter()
                .zip(&is_settled)
                .all(|(part, is_settled)| !is_settled || wrong_pieces(part, &after) == 0)
            {
                sequence = annealed;
            }
            let breadth = (work / 30 / size(tier)).clamp(2000, 100_000) as usize;
            let finisher =
                Finisher { library: &tier.cycles, merger: &self.merger, moves: moves.len(), breadth, random };
            sequence = self.finish(tier, structure, (case.start.clone(), sequence), finisher, control)?;
            tier.members.iter().for_each(|member| is_settled[member.part] = true);
        }
        Ok(sequence)
    }

    /// Adds 3-cycles to a sequence that starts from `state`, until it solves a tier.
    fn finish(
        &self,
        tier: &Tier,
        structure: &Structure,
        (mut state, mut sequence): (State, Vec<Step>),
        mut finisher: Finisher<'_, impl Rng>,
        control: &Control,
    ) -> Result<Vec<Step>, Stop> {
        let mut head = Vec::new();
        for member in &tier.members {
            control.without_time_limit().check()?;
            if sequence.len() > WINDOW + WINDOW / 4 {
                let settled: Vec<Step> = sequence.drain(..sequence.len() - WINDOW).collect();
                self.problem.moves().apply(&settled, state.labels_mut());
                head.extend(settled);
            }
            let part = &structure.parts[member.part];
            let make = || CycleTable::new(part, &member.known, &tier.cycles, &self.merger);
            let table = if self.keeps_tables { once(&member.table, make) } else { &make() };
            finisher
                .finish(part, table, part.action.labels(&state), &mut sequence)
                .ok_or(Stop::FailedReplay)?;
        }
        Ok(self.merger.merged(head.into_iter().chain(sequence)))
    }
}

impl Aim {
    /// A word after which only 3-cycles are needed.
    fn opening(
        &self,
        start: &State,
        tries: usize,
        merger: &Merger,
        random: &mut impl Rng,
        control: &Control,
    ) -> Option<Vec<Step>> {
        let colours = self.structure.quotient_colours(start, &self.structure.arrangements(start).ok()?);
        self.chain.short_word(
            &self.structure.lift_in_quotient(&colours).ok()?,
            tries,
            merger,
            random,
            control,
        )
    }
}

fn wrong_pieces(part: &Part, state: &State) -> usize {
    let track = &part.action.track;
    track
        .zeros
        .iter()
        .zip(part.target.iter().step_by(track.twists))
        .filter(|(zero, wanted)| state.labels()[**zero as usize] != **wanted)
        .count()
}
