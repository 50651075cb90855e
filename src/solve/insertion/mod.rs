//! The method that scales: settle what 3-cycles cannot, anneal in commutators, finish with 3-cycles.
//!
//! It is complete. A track for which no 3-cycle is found is simply settled by the word chain too.

mod anneal;
mod board;
mod commutators;
mod cycles;
mod library;
mod seeds;

use std::sync::{Arc, OnceLock};

use rand::prelude::*;

use super::merging::Merger;
use super::words::WordChain;
use crate::control::{Control, Stop, once};
use crate::perm::{Point, Transform};
use crate::puzzle::{Case, State, Step};
use crate::structure::{Part, Problem, Structure};
pub use anneal::knob;
use anneal::{Annealer, MOVE};
use board::Board;
use cycles::{CycleTable, Finisher, MOST_POINTS, Triple};
use library::Library;

/// Cycle tables are kept if they have no more cells than this in all.
const MOST_KEPT_CELLS: usize = 50_000_000;
/// Cycles go into this many final moves, so that time grows only in line with the puzzle.
const WINDOW: usize = 12_000;
/// The worth of a piece that no 3-cycle could put back.
const PRICELESS: i32 = 300 * MOVE;

#[derive(Debug)]
pub struct Insertion {
    problem: Arc<Problem>,
    merger: Arc<Merger>,
    swaps: Library,
    cycles: Library,
    tracks: Vec<TrackCycles>,
    keeps_tables: bool,
    aims: Vec<OnceLock<Aim>>,
}

/// The pure 3-cycles of one track, each with its place in the library. Empty unless they reach all.
#[derive(Debug, Default)]
struct TrackCycles {
    known: Vec<(Triple, u32)>,
    table: OnceLock<CycleTable>,
}

/// What depends on the target.
#[derive(Debug)]
struct Aim {
    structure: Structure,
    chain: WordChain,
    worth: Vec<i32>,
}

impl Insertion {
    pub fn new(problem: Arc<Problem>, merger: Arc<Merger>, control: &Control) -> Result<Self, Stop> {
        let (structure, moves) = (problem.structure(0), problem.moves());
        let board = Board::new(structure, moves);
        let mut libraries = commutators::of_conjugates(&board, &merger, structure.parts.len(), control)?;
        let swaps = commutators::of_two_moves(&board, &merger);
        let mut pure_swaps = Library::default();
        for alg in (0..swaps.len()).filter(|&alg| swaps.arrows(alg).len() == 3) {
            pure_swaps.add(&mut swaps.word(alg).to_vec(), &mut swaps.arrows(alg).to_vec(), 1, &board);
        }
        libraries.push(pure_swaps);
        let found = |library: &Library, alg: usize| board.three_cycle(library.arrows(alg), structure);
        let mut has_cycle = vec![false; structure.parts.len()];
        libraries
            .iter()
            .flat_map(|library| (0..library.len()).filter_map(|alg| found(library, alg)))
            .for_each(|(part, _)| has_cycle[part] = true);
        let is_wanted = |&index: &usize| !has_cycle[index] && can_cycle(&structure.parts[index], structure);
        let wanted: Vec<usize> = (0..has_cycle.len()).filter(is_wanted).collect();
        if !wanted.is_empty() {
            libraries.push(seeds::breed(&wanted, structure, moves, &board, &merger, control)?);
        }
        let cycles = Library::joined(&libraries);
        let mut tracks: Vec<TrackCycles> = structure.parts.iter().map(|_| TrackCycles::default()).collect();
        for (alg, (part, triple)) in (0..cycles.len()).filter_map(|alg| Some((alg, found(&cycles, alg)?))) {
            tracks[part].known.push((triple, alg as u32));
        }
        for (track, part) in
            tracks.iter_mut().zip(&structure.parts).filter(|(track, _)| !track.known.is_empty())
        {
            if part.action.points() > MOST_POINTS
                || !(part.is_giant || CycleTable::new(part, &track.known, &cycles, &merger).is_complete)
            {
                track.known.clear();
            }
        }
        if knob("DEBUG", 0.0) > 0.0 {
            eprintln!(
                "swaps {} cycles {} {:?}",
                swaps.len(),
                cycles.len(),
                tracks
                    .iter()
                    .zip(&structure.parts)
                    .take(12)
                    .map(|(t, p)| (
                        p.action.track.slots(),
                        t.known.len(),
                        t.known.iter().map(|k| cycles.word(k.1 as usize).len()).min()
                    ))
                    .collect::<Vec<_>>()
            );
        }
        let cells: usize =
            structure.parts.iter().map(|part| part.action.points().min(MOST_POINTS).pow(3)).sum();
        let aims = problem.goal().targets().iter().map(|_| OnceLock::new()).collect();
        Ok(Self { problem, merger, swaps, cycles, tracks, keeps_tables: cells <= MOST_KEPT_CELLS, aims })
    }

    fn aim(&self, target: usize, control: &Control) -> Result<&Aim, Stop> {
        if let Some(aim) = self.aims[target].get() {
            return Ok(aim);
        }
        let structure = self
            .problem
            .structure(target)
            .with_giants(&self.tracks.iter().map(|track| !track.known.is_empty()).collect::<Vec<_>>());
        if !structure.matcher.chain().is_complete() {
            return Err(Stop::OutOfBudget);
        }
        let chain = WordChain::new(
            &structure.quotient_moves,
            &structure.matcher.visible_base(),
            &self.merger,
            control,
        )?;
        let mut worth = vec![0; structure.target.labels().len()];
        for (part, track) in structure.parts.iter().zip(&self.tracks) {
            // A cycle cancels about three moves. It puts two pieces right, or three if they have twins.
            let length =
                track.known.iter().map(|&(_, alg)| self.cycles.word(alg as usize).len() as i32).min();
            let tenths = if part.hidden.twins.is_some() { knob("TW", 28.0) as i32 } else { 20 };
            let each = length.map_or(PRICELESS, |length| {
                ((length - 3).max(2) * MOVE * 10 / tenths).min(knob("CAP", 450.0) as i32)
            });
            part.action.track.points().for_each(|point| worth[point as usize] = each);
        }
        Ok(once(&self.aims[target], || Aim { structure, chain, worth }))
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
        for case in cases {
            let aim = self.aim(case.target, &control.without_time_limit())?;
            let tries = (work / 20_000 / cases.len() as u64) as usize;
            let word = aim.opening(&case.start, tries, &self.merger, random).ok_or(Stop::OutOfBudget)?;
            let after = self.problem.moves().after(&case.start, &word);
            let is_wrong = |point: &&Point| {
                after.labels()[**point as usize] != aim.structure.target.labels()[**point as usize]
            };
            let wrong = aim.structure.parts.iter().flat_map(|part| &part.action.track.zeros).filter(is_wrong);
            let cost = wrong.map(|&point| i64::from(aim.worth[point as usize]) / 2).sum::<i64>()
                + (word.len() as i64 + i64::from(random.next_u32() % 3)) * i64::from(MOVE);
            openings.push((cost, word, case));
        }
        let (_, word, case) = openings.into_iter().min_by_key(|(cost, ..)| *cost).ok_or(Stop::OutOfBudget)?;
        self.improve(case, word, work, random, control)
    }

    /// Makes a solution of `sequence`, which has settled all that 3-cycles cannot.
    fn improve(
        &self,
        case: &Case,
        mut sequence: Vec<Step>,
        work: u64,
        random: &mut impl Rng,
        control: &Control,
    ) -> Result<Vec<Step>, Stop> {
        let (aim, moves, merger) = (self.aim(case.target, control)?, self.problem.moves(), &*self.merger);
        if aim.structure.parts.iter().any(|part| part.is_giant) {
            let mut annealer = Annealer {
                moves,
                merger,
                swaps: &self.swaps,
                cycles: &self.cycles,
                worth: &aim.worth,
                random,
            };
            let annealed = annealer.anneal(
                sequence.clone(),
                (case.start.labels(), aim.structure.target.labels()),
                work,
                control,
            );
            let after = moves.after(&case.start, &annealed);
            if aim
                .structure
                .parts
                .iter()
                .all(|part| part.is_giant || part.action.labels(&after) == part.target)
            {
                sequence = annealed;
            }
            if knob("DEBUG", 0.0) > 0.0 {
                eprintln!(
                    "work {work} annealed {} wrong {}",
                    sequence.len(),
                    aim.structure
                        .parts
                        .iter()
                        .flat_map(|part| &part.action.track.zeros)
                        .filter(|&&p| after.labels()[p as usize] != aim.structure.target.labels()[p as usize])
                        .count()
                );
            }
        }
        let breadth = (work as usize / 10 / self.problem.definition().points()).clamp(2000, 100_000);
        let mut finisher = Finisher { library: &self.cycles, merger, moves: moves.len(), breadth, random };
        let (mut head, mut state) = (Vec::new(), case.start.clone());
        for (part, track) in aim.structure.parts.iter().zip(&self.tracks).filter(|(part, _)| part.is_giant) {
            control.without_time_limit().check()?;
            if sequence.len() > WINDOW + WINDOW / 4 {
                let settled: Vec<Step> = sequence.drain(..sequence.len() - WINDOW).collect();
                moves.apply(&settled, state.labels_mut());
                head.extend(settled);
            }
            let make = || CycleTable::new(part, &track.known, &self.cycles, merger);
            let table = if self.keeps_tables { once(&track.table, make) } else { &make() };
            finisher
                .finish(part, table, part.action.labels(&state), &mut sequence)
                .ok_or(Stop::OutOfBudget)?;
        }
        Ok(merger.merged(head.into_iter().chain(sequence)))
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
    ) -> Option<Vec<Step>> {
        let colours = self.structure.quotient_colours(start, &self.structure.arrangements(start).ok()?);
        self.chain.short_word(&self.structure.lift_in_quotient(&colours).ok()?, tries, merger, random)
    }
}

/// Says whether the group has a pure 3-cycle of this track that a table could hold.
fn can_cycle(part: &Part, structure: &Structure) -> bool {
    let (twists, points) = (part.action.track.twists, part.action.points());
    if part.action.track.slots() < 3 || points > MOST_POINTS || part.is_giant {
        return part.is_giant && points <= MOST_POINTS;
    }
    let mut local: Vec<Point> = (0..points as Point).collect();
    local[..3 * twists].rotate_left(twists);
    let mut cycle = Transform::identity(structure.quotient_moves[0].sources().len());
    part.project(&local, cycle.sources_mut());
    structure.matcher.chain().contains(&cycle)
}
