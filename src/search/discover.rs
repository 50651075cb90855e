//! Short algs that move few pieces, from which a person can build a method.
//!
//! Each track breeds its own, with a fixed seed and amount of work, so the result is the same on every machine.

use std::collections::BTreeMap;
use std::ops::Range;

use super::brackets::bracketed;
use crate::model::{Merger, Metric, MoveSet, Step};
use crate::perm::{Packed, Permutation, Point};
use crate::runtime::parallel::*;
use crate::runtime::{Activity, Control, Stop};
use crate::solve::algs::{Breeder, Judge, PackedMoves};
use crate::structure::Structure;

/// The shuffles for the whole puzzle. A track with no pure 3-cycle yet may take `PATIENCE` times its share.
const WORK: u64 = 1_250_000_000;
const PATIENCE: u64 = 4;
/// No track needs more than this for each of its points and steps.
const SATURATION: u64 = 350_000;
/// Of the algs as short as the best, this many are tried for one that is easier to read.
const RIVALS: usize = 30;

/// What an alg does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AlgKind {
    /// It cycles three pieces, and changes nothing else.
    ThreeCycle,
    /// It turns pieces in their places, and changes nothing else.
    Twist,
    /// It swaps one or two pairs of pieces, and changes nothing else.
    Swap,
    /// It moves the fewest pieces.
    Fewest,
}

#[derive(Clone, Debug)]
pub(crate) struct Discovery {
    pub orbit: usize,
    pub kind: AlgKind,
    /// With its commutators, conjugates and repeats in brackets.
    pub alg: String,
    pub steps: Vec<Step>,
    /// The pieces that land where a twin was, so that the move does not show.
    hidden: usize,
    /// The pieces that it moves or visibly turns.
    pub pieces_moved: usize,
}

/// The points of one track, with twists that nobody can see left out.
struct VisibleTrack {
    part: usize,
    points: Range<Point>,
    twists: usize,
}

/// The moves, acting on the tracks in which a change can show.
struct VisiblePuzzle<'a> {
    moves: &'a MoveSet,
    merger: Merger,
    packed: PackedMoves,
    tracks: Vec<VisibleTrack>,
    /// How each point looks when solved.
    labels: Vec<Point>,
}

/// Keeps the best alg of each kind for one track.
struct Records<'a> {
    puzzle: &'a VisiblePuzzle<'a>,
    track: &'a VisibleTrack,
    orbit: usize,
    /// Each with the number of equally short algs that it has met.
    best: BTreeMap<AlgKind, (Discovery, usize)>,
}

/// For each set of pieces that the moves connect: a pure 3-cycle, a twist and a swap, where any is found.
///
/// If it is stopped while it breeds, it returns what it has.
pub(crate) fn discover(
    moves: &MoveSet,
    structure: &Structure,
    control: &Control,
) -> Result<Vec<Discovery>, Stop> {
    let puzzle = VisiblePuzzle::new(moves, structure, control)?;
    let stage = control.stage(Activity::Searching, "finding algs", puzzle.tracks.len());
    let breed = |(index, track): (usize, &VisibleTrack)| {
        let records = Records {
            puzzle: &puzzle,
            track,
            orbit: structure.parts[track.part].action.track.orbit,
            best: BTreeMap::new(),
        };
        let mut steps = puzzle.merger.steps.clone();
        steps.retain(|&step| records.is_relevant(puzzle.packed.effect(step)));
        let share =
            (WORK / puzzle.tracks.len() as u64).min(SATURATION * (track.points.len() * steps.len()) as u64);
        let patience = if structure.may_cycle_three(track.part) { PATIENCE } else { 1 };
        let mut breeder = Breeder::new(&puzzle.packed, &puzzle.merger, records, steps, index as u64);
        breeder.restart();
        let limit = |records: &Records<'_>| {
            if records.best.contains_key(&AlgKind::ThreeCycle) { share } else { patience * share }
        };
        while breeder.work < limit(&breeder.judge) && control.check().is_ok() {
            for _ in 0..16 {
                breeder.breed();
            }
        }
        let _ = stage.add(1);
        breeder.judge.into_discoveries()
    };
    Ok(puzzle.tracks.par_iter().enumerate().flat_map_iter(breed).collect())
}

impl<'a> VisiblePuzzle<'a> {
    fn new(moves: &'a MoveSet, structure: &Structure, control: &Control) -> Result<Self, Stop> {
        let solved = moves.definition().solved().labels();
        // The puzzle's own point for each of ours, and ours for each of its.
        let (mut tracks, mut points, mut point_of) = (Vec::new(), Vec::new(), vec![0; solved.len()]);
        for (index, part) in structure.parts.iter().enumerate() {
            if part.target.iter().all(|&label| label == part.target[0]) {
                continue;
            }
            let (track, first) = (&part.action.track, points.len());
            let twists = part.hidden.classes.iter().map(|&(_, period, _)| period).fold(1, num_integer::lcm);
            for (point, local) in track.points().zip(0..) {
                let (slot, twist) = (local / track.twists, local % track.twists);
                point_of[point as usize] = (first + slot * twists + twist % twists) as Point;
                if twist < twists {
                    points.push(point as usize);
                }
            }
            tracks.push(VisibleTrack { part: index, points: first as Point..points.len() as Point, twists });
        }
        let _unpacked = control.grant(points.len().saturating_mul(moves.len() * size_of::<Point>()))?;
        let restricted = |effect: Permutation| {
            Permutation::trusted(
                points.iter().map(|&point| point_of[effect.sources()[point] as usize]).collect(),
            )
        };
        let effects: Vec<_> =
            moves.iter().map(|turn| restricted(turn.cycles().to_permutation(solved.len()))).collect();
        let merger = Merger::new(moves, Metric::Half);
        let packed = PackedMoves::new(points.len(), &effects, &merger, control)?;
        Ok(Self {
            moves,
            merger,
            packed,
            tracks,
            labels: points.iter().map(|&point| solved[point]).collect(),
        })
    }

    /// The first point of each slot of a track whose content changes.
    fn changed_slots(&self, effect: &Packed, track: &VisibleTrack) -> impl Iterator<Item = Point> + Clone {
        track
            .points
            .clone()
            .step_by(track.twists)
            .filter(move |&point| self.packed.layout.source(effect, point) != point)
    }
}

impl Records<'_> {
    /// What an effect that moves this many points is, if it is one of the pure kinds.
    fn pure_kind(&self, effect: &Packed, moved: usize) -> Option<AlgKind> {
        let (changed, twists) = (self.puzzle.changed_slots(effect, self.track), self.track.twists);
        let source = |point: Point| self.puzzle.packed.layout.source(effect, point);
        let staying = changed
            .clone()
            .filter(|&point| (point..point + twists as Point).contains(&source(point)))
            .count();
        let returns_after = |times: usize| {
            changed.clone().all(|point| (0..times).fold(point, |point, _| source(point)) == point)
        };
        match (changed.clone().count(), staying) {
            (pieces, _) if pieces * twists != moved => None,
            (pieces, staying) if staying == pieces => Some(AlgKind::Twist),
            (3, 0) if returns_after(3) => Some(AlgKind::ThreeCycle),
            (2 | 4, 0) if returns_after(2) => Some(AlgKind::Swap),
            _ => None,
        }
    }

    fn could_beat(&self, kind: AlgKind, pieces: usize, length: usize) -> bool {
        self.best.get(&kind).is_none_or(|(best, rivals)| {
            (0, pieces, length, *rivals) < (best.hidden, best.pieces_moved, best.steps.len(), RIVALS)
        })
    }

    /// Keeps whichever start of a cyclic alg shows best and reads best, if it beats the record.
    fn enter(&mut self, kind: AlgKind, pieces_moved: usize, steps: &[Step]) {
        let puzzle = self.puzzle;
        let started_at = |first: usize| {
            let steps = [&steps[first..], &steps[..first]].concat();
            let effect = puzzle.packed.word(steps.clone()).effect;
            let look = |point: Point| puzzle.labels[point as usize];
            let is_hidden = |&point: &Point| look(puzzle.packed.layout.source(&effect, point)) == look(point);
            let hidden = if kind == AlgKind::Fewest {
                0
            } else {
                puzzle.changed_slots(&effect, self.track).filter(is_hidden).count()
            };
            Discovery {
                orbit: self.orbit,
                kind,
                alg: bracketed(&steps, puzzle.moves),
                steps,
                hidden,
                pieces_moved,
            }
        };
        let rank = |found: &Discovery| (found.hidden, found.pieces_moved, found.steps.len());
        let words = |found: &Discovery| found.alg.split(' ').count();
        let Some(new) =
            (0..steps.len().min(24)).map(started_at).min_by_key(|found| (rank(found), words(found)))
        else {
            return;
        };
        let (best, rivals) = self.best.entry(kind).or_insert_with(|| (new.clone(), 0));
        *rivals = if rank(&new) < rank(best) { 0 } else { *rivals + 1 };
        if (rank(&new), words(&new)) < (rank(best), words(best)) {
            *best = new;
        }
    }

    /// The alg that moves fewest is of note only where there is no 3-cycle, and it is none of the others.
    fn into_discoveries(mut self) -> Vec<Discovery> {
        let fewest = self.best.remove(&AlgKind::Fewest).map(|(fewest, _)| fewest);
        let mut found: Vec<Discovery> = self.best.into_values().map(|(best, _)| best).collect();
        let is_new = |fewest: &Discovery| {
            found
                .iter()
                .all(|pure| pure.kind != AlgKind::ThreeCycle && pure.pieces_moved != fewest.pieces_moved)
        };
        found.extend(fewest.filter(is_new));
        found
    }
}

impl Judge for Records<'_> {
    fn is_relevant(&self, effect: &Packed) -> bool {
        self.puzzle.changed_slots(effect, self.track).next().is_some()
    }

    fn may_want(&self, moved: usize) -> bool {
        moved <= 4 * self.track.twists
    }

    fn wants(&self, effect: &Packed, moved: usize, length: usize) -> (bool, usize) {
        let is_better = |kind: AlgKind| self.could_beat(kind, moved / self.track.twists, length);
        (self.pure_kind(effect, moved).is_some_and(is_better), 2 * self.track.points.len())
    }

    fn offer(&mut self, effect: &Packed, moved: usize, steps: &[Step]) {
        let puzzle = self.puzzle;
        let pieces = puzzle.tracks.iter().map(|track| puzzle.changed_slots(effect, track).count()).sum();
        let has_cycle = self.best.contains_key(&AlgKind::ThreeCycle);
        for kind in self.pure_kind(effect, moved).into_iter().chain((!has_cycle).then_some(AlgKind::Fewest)) {
            if self.could_beat(kind, pieces, steps.len()) {
                self.enter(kind, pieces, steps);
            }
        }
    }
}
