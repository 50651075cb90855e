//! Pure 3-cycles for the tracks that no short commutator serves, as on deeply cut puzzles.

use super::library::Library;
use super::tracker::PieceTracker;
use crate::model::{Merger, Step};
use crate::perm::{Layout, Packed, Point};
use crate::runtime::{Activity, Control, Stop};
use crate::solve::algs::{Breeder, Judge, PackedMoves};
use crate::structure::Structure;

/// This much work is shared among the tracks for shortening their cycles.
const POLISH: u64 = 150_000_000;
/// A track for which this much finds no cycle is left to the word chain.
const PATIENCE: u64 = 1_500_000_000;
const MOST_CYCLES: usize = 200;
/// Each cycle is also started from this many of its steps.
const MOST_SHIFTS: usize = 40;

struct CycleJudge<'a> {
    layout: &'a Layout,
    tracker: &'a PieceTracker,
    structure: &'a Structure,
    /// The track being bred for.
    part: usize,
    /// The numbers of points in three pieces of the tracks.
    cycle_sizes: Vec<usize>,
    /// For each track, its shortest cycles.
    cycles: Vec<Vec<Vec<Step>>>,
}

impl CycleJudge<'_> {
    fn cycled_track(&self, effect: &Packed) -> Option<usize> {
        let zeros = self.structure.parts.iter().flat_map(|part| &part.action.track.zeros);
        let arrows = zeros.map(|&to| (self.layout.source(effect, to), to));
        let arrows: Vec<(Point, Point)> = arrows.filter(|(from, to)| from != to).collect();
        self.tracker.three_cycle(&arrows, self.structure).map(|(part, _)| part)
    }
}

impl Judge for CycleJudge<'_> {
    fn is_relevant(&self, effect: &Packed) -> bool {
        let zeros = &self.structure.parts[self.part].action.track.zeros;
        zeros.iter().any(|&point| self.layout.source(effect, point) != point)
    }

    fn may_want(&self, moved: usize) -> bool {
        self.cycle_sizes.contains(&moved)
    }

    fn wants(&self, effect: &Packed, _: usize, length: usize) -> (bool, usize) {
        let is_short = |part: usize| self.cycles[part].first().is_none_or(|best| length <= best.len());
        (self.cycled_track(effect).is_some_and(is_short), self.layout.points())
    }

    fn offer(&mut self, effect: &Packed, moved: usize, steps: &[Step]) {
        let Some(part) = self.may_want(moved).then(|| self.cycled_track(effect)).flatten() else { return };
        if self.tracker.keeps_signatures(steps, self.structure) {
            let known = &mut self.cycles[part];
            known.retain(|other| other.len() <= steps.len());
            let is_shortest = known.first().is_none_or(|best| best.len() == steps.len());
            if is_shortest && known.len() < MOST_CYCLES && !known.iter().any(|other| other == steps) {
                known.push(steps.to_vec());
            }
        }
    }
}

/// 3-cycles for the tracks of `wanted`, as far as any are found. Unless one `is_needed`, the search is brief.
pub(crate) fn cycles(
    wanted: &[usize],
    is_needed: bool,
    structure: &Structure,
    tracker: &PieceTracker,
    merger: &Merger,
    control: &Control,
) -> Result<Library, Stop> {
    let points = tracker.seats.len();
    let _unpacked = control.grant(points.saturating_mul(tracker.slots.len() * size_of::<Point>()))?;
    let moves = PackedMoves::new(points, &tracker.transforms(), merger, control)?;
    let mut cycle_sizes: Vec<usize> =
        wanted.iter().map(|&part| 3 * structure.parts[part].action.track.twists).collect();
    cycle_sizes.sort_unstable();
    cycle_sizes.dedup();
    let cycles = vec![Vec::new(); structure.parts.len()];
    let judge = CycleJudge { layout: &moves.layout, tracker, structure, part: 0, cycle_sizes, cycles };
    let mut breeder = Breeder::new(&moves, merger, judge, merger.steps.clone(), 0);
    let stage = control.stage(Activity::Preparing, "Finding 3-cycles", wanted.len());
    let polish = POLISH / 6 + POLISH / (3 * wanted.len() as u64);
    for (done, &part) in wanted.iter().enumerate() {
        // A small track is no burden to the word chain, and one cycle is enough to go on with fewer tracks.
        let is_vital =
            is_needed && structure.parts[part].is_giant && breeder.judge.cycles.iter().all(Vec::is_empty);
        let mut limit = if is_vital { PATIENCE } else { polish };
        breeder.judge.part = part;
        breeder.restart();
        while breeder.work < limit {
            stage.reach(done)?;
            for _ in 0..20 {
                breeder.breed();
            }
            if !breeder.judge.cycles[part].is_empty() {
                limit = limit.min(breeder.work + polish);
            }
        }
    }
    let (mut library, mut arrows) = (Library::default(), Vec::new());
    for &part in wanted {
        for mut word in
            breeder.judge.cycles[part].iter().flat_map(|word| [word.clone(), merger.inverse(word).collect()])
        {
            tracker.arrows(&word, &mut structure.parts[part].action.track.zeros.clone(), &mut arrows);
            let shifts = word.len().min(MOST_SHIFTS);
            library.add(&mut word, &mut arrows, shifts, tracker);
        }
    }
    Ok(library)
}
