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

use super::merging::{Merger, below};
use super::words::WordChain;
use crate::control::{Control, Stop, once};
use crate::perm::{Point, Transform};
use crate::puzzle::{Case, State, Step};
use crate::structure::{Part, Problem, Structure, piece_cycles};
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

/// How much of the sequence that annealing starts from is worth keeping.
#[derive(Clone, Copy)]
pub enum Heat {
    Melting,
    Gentle,
}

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
    /// The length of the shortest.
    length: i32,
    table: OnceLock<CycleTable>,
}

/// What depends on the target.
#[derive(Debug)]
struct Aim {
    structure: Structure,
    chain: WordChain,
    /// For each track, about how many moves a wrong piece will cost.
    worths: Vec<i32>,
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
            track.length =
                track.known.iter().map(|&(_, alg)| cycles.word(alg as usize).len() as i32).min().unwrap_or(0);
            // The word chain settles a few pieces in fewer moves than a long cycle has.
            let is_poor = track.length > 12 && part.action.track.slots() <= 4;
            if is_poor
                || part.action.points() > MOST_POINTS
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
        let worth = |(part, track): (&Part, &TrackCycles)| {
            // A cycle cancels about three moves. It puts two pieces right, or nearly three if they have twins.
            let tenths = if part.hidden.twins.is_some() { knob("TW", 28.0) as i32 } else { 20 };
            if part.is_giant { (track.length - 3).clamp(2, 100) * MOVE * 10 / tenths } else { PRICELESS }
        };
        let worths = structure.parts.iter().zip(&self.tracks).map(worth).collect();
        Ok(once(&self.aims[target], || Aim { structure, chain, worths }))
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
            let wrong = |part: &Part| {
                part.action
                    .labels(&after)
                    .iter()
                    .zip(&part.target)
                    .filter(|(shown, wanted)| shown != wanted)
                    .count()
                    / part.action.track.twists
            };
            // Annealing puts a piece right for about one move. Chance lets other attempts start elsewhere.
            let cost = aim.structure.parts.iter().map(wrong).sum::<usize>() + word.len() + below(3, random);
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
        let (aim, after) = (self.aim(case.target, control).ok()?, case.start.then(&effect));
        let arrangements = aim.structure.arrangements(&after).ok()?;
        if !aim.structure.matcher.is_target(&aim.structure.quotient_colours(&after, &arrangements)) {
            return None;
        }
        let mut estimate = self.merger.length(sequence) as i32;
        for ((part, track), sources) in aim
            .structure
            .parts
            .iter()
            .zip(&self.tracks)
            .zip(&arrangements)
            .filter(|((part, _), _)| part.is_giant)
        {
            // A cycle of n pieces takes (n - 1) / 2 3-cycles, rounded up in pairs; a twist takes about one more half.
            let mut halves = 0;
            piece_cycles(sources, part.action.track.twists, |length, twist| {
                halves += (length - 1
                    + usize::from(length % 2 == 0 || twist > 0) * (1 + usize::from(length == 1)))
                    as i32
            });
            estimate += (halves + 1) / 2 * (track.length - 3).max(2);
        }
        Some((estimate as usize, case))
    }

    /// For each stage of annealing, its percentage of the work and each track's worth at its start and end.
    ///
    /// Tracks with long cycles go first, while the algs that would disturb the others are still free.
    fn stages(&self, aim: &Aim, heat: Heat) -> Vec<(u64, Vec<[i32; 2]>)> {
        let cheapest = self
            .tracks
            .iter()
            .filter(|track| !track.known.is_empty())
            .map(|track| track.length)
            .min()
            .unwrap_or(0)
            .max(8);
        let is_long = |track: &TrackCycles| !track.known.is_empty() && 2 * track.length >= 3 * cheapest;
        let vote = |(track, part): (&TrackCycles, &Part)| {
            part.action.track.slots() as isize * if is_long(track) { 1 } else { -1 }
        };
        let are_few = self.tracks.iter().zip(&aim.structure.parts).map(vote).sum::<isize>() < 0;
        let is_dear = |track: &TrackCycles| are_few && is_long(track);
        let k = |name: &str, default: f64| knob(name, default) as i32;
        let worths = |of: &dyn Fn(i32, bool) -> [i32; 2]| {
            let each = |(&worth, track): (&i32, &TrackCycles)| {
                if worth == PRICELESS { [worth; 2] } else { of(worth, is_dear(track)) }
            };
            aim.worths.iter().zip(&self.tracks).map(each).collect::<Vec<_>>()
        };
        let (cap, s0) = (k("CAP", 250.0), k("Z0", 15.0));
        let last = (
            k("LAST", 10.0) as u64,
            worths(&|worth, is_dear| {
                [worth.min(if is_dear { k("D2", 400.0) } else { cap }) * k("Z1", 62.0) / 100, worth]
            }),
        );
        let main = worths(&|worth, is_dear| {
            if is_dear {
                [k("D1", 200.0), k("D2", 400.0)]
            } else {
                [worth.min(cap) * s0 / 100, worth.min(cap) * k("Z1", 62.0) / 100]
            }
        });
        let first = worths(&|_, is_dear| if is_dear { [k("A0", 50.0), k("A1", 250.0)] } else { [0; 2] });
        let share = k("FIRST", 20.0) as u64;
        match heat {
            Heat::Gentle => vec![(100, last.1)],
            Heat::Melting if share > 0 && self.tracks.iter().any(is_dear) => {
                vec![(share, first), (100 - share - last.0, main), last]
            }
            Heat::Melting => vec![(100 - last.0, main), last],
        }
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
        let (aim, moves, merger) = (self.aim(case.target, control)?, self.problem.moves(), &*self.merger);
        if aim.structure.parts.iter().any(|part| part.is_giant) {
            let mut annealer = Annealer {
                moves,
                merger,
                swaps: &self.swaps,
                cycles: &self.cycles,
                structure: &aim.structure,
                random,
            };
            let stages = self.stages(aim, heat);
            let annealed = stages.iter().fold(sequence.clone(), |sequence, (percent, worths)| {
                annealer.anneal(sequence, case.start.labels(), worths, work / 100 * percent, control)
            });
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
