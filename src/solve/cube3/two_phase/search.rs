//! The search for ever shorter solutions of one cube, through ever longer first phases.

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Arc, Mutex};

use crate::runtime::parallel::*;

use super::TwoPhase;
use super::pass::{PassStart, PhaseOnePass};
use super::phase2::LONGEST;
use crate::model::Metric;
use crate::runtime::{Control, Stop, lock};
use crate::solve::cube3::cube::Cube;
use crate::solve::cube3::symmetry::{CubeSymmetry, views};
use crate::solve::cube3::turn::{FaceTurn, TurnSet, length};

/// A length that is usually found in milliseconds. With all six faces, it is enough for every position.
pub(in crate::solve::cube3) fn fair_length(turns: TurnSet) -> u8 {
    if turns == TurnSet::ALL { 20 } else { 22 }
}

/// With five faces, some cubes have no solution of fair length, so it is sought only with first phases up to this long.
const FIVE_FACE_PATIENCE: u8 = 13;
/// Premoves leave at least this many turns to phase one, since few positions need fewer.
const SHORTEST_AFTER_PREMOVES: u8 = 8;
/// From this length on, a pass takes long enough to share among threads.
const SHARED_LENGTH: u8 = 13;
/// After a pass of more nodes than this, the next would take over a few milliseconds.
const CHEAP_PASS: u64 = 20_000;

pub(crate) struct TwoPhaseSearch {
    /// They may be exchanged between passes.
    pub tables: Arc<TwoPhase>,
    pub(super) views: [Cube; 6],
    /// The turns that may be made, as each view has them.
    pub(super) turns: [TurnSet; 6],
    best: Mutex<Option<Vec<FaceTurn>>>,
    /// The length of `best`, or one more than the longest solution that is of interest.
    best_length: AtomicU8,
    /// Whether a solution failed its replay.
    has_failed: AtomicBool,
    /// How `best_length` is counted.
    metric: Metric,
    /// First phases of all smaller lengths have been tried.
    next_length: u8,
    /// The same, in at least one view.
    settled_length: u8,
    /// The nodes in the last pass.
    last_work: u64,
    /// The nodes that `take_work` has not yet told of.
    untold_work: u64,
}

impl TwoPhaseSearch {
    /// Looks for solutions of at most `longest` turns, or with five faces of any length.
    pub(in crate::solve::cube3) fn new(
        tables: Arc<TwoPhase>,
        cube: &Cube,
        turns: TurnSet,
        longest: u8,
    ) -> Self {
        let best_length = AtomicU8::new(if turns == TurnSet::ALL { longest + 1 } else { u8::MAX });
        let raise = |axis| {
            let raising = CubeSymmetry::raising(axis);
            turns.map(|turn| raising.turn(turn)).collect()
        };
        let raised = if turns == TurnSet::ALL { [turns; 3] } else { [0, 1, 2].map(raise) };
        Self {
            tables,
            views: views(cube),
            turns: std::array::from_fn(|view| raised[view % 3]),
            best: Mutex::new(None),
            best_length,
            has_failed: AtomicBool::new(false),
            metric: Metric::Half,
            next_length: 0,
            settled_length: 0,
            last_work: 0,
            untold_work: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn best_length(&self) -> u8 {
        self.best_length.load(Ordering::Relaxed)
    }

    /// From now on, keeps whichever solution of fair length is shortest in `metric`.
    pub(crate) fn count_in(&mut self, metric: Metric) {
        self.metric = metric;
        self.best_length = AtomicU8::new(self.best().map_or(u8::MAX, |turns| length(&turns, metric) as u8));
    }

    /// From now on, only a solution shorter than `length` is of interest.
    pub(crate) fn seek_below(&mut self, length: usize) {
        self.best_length.fetch_min(length.min(u8::MAX.into()) as u8, Ordering::Relaxed);
    }

    /// A solution is of interest only if it has fewer face turns than this.
    #[inline(always)]
    pub(crate) fn face_turn_limit(&self) -> u8 {
        self.best_length().min(if self.metric == Metric::Half {
            u8::MAX
        } else {
            fair_length(self.turns[0]) + 1
        })
    }

    pub(crate) fn best(&self) -> Option<Vec<FaceTurn>> {
        lock(&self.best).clone()
    }

    pub(crate) fn next_length(&self) -> u8 {
        self.next_length
    }

    pub(crate) fn last_work(&self) -> u64 {
        self.last_work
    }

    pub(crate) fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.untold_work)
    }

    /// No solution has fewer face turns than this.
    pub(crate) fn lower_bound(&self) -> u8 {
        if self.metric != Metric::Half {
            return 0;
        }
        // A solution that was missed has a first phase that was not tried, or too long a second.
        self.best_length().min(self.next_length.max(self.settled_length)).min(LONGEST + 1)
    }

    /// Whether longer first phases could still give a shorter solution.
    pub(crate) fn can_improve(&self) -> bool {
        self.next_length < self.best_length().min(fair_length(self.turns[0]) + 1)
    }

    /// Whether it must go on before it has a first answer, which should have at most `longest` turns.
    pub(crate) fn lacks_answer(&self, longest: u8) -> bool {
        let is_patient =
            self.turns[0] == TurnSet::ALL || self.next_length <= FIVE_FACE_PATIENCE || self.best().is_none();
        self.best_length() > longest && self.can_improve() && is_patient
    }

    /// Keeps `turns` if they are the shortest so far and do solve the cube, and says whether it did.
    pub(super) fn offer(&self, turns: Vec<FaceTurn>) -> bool {
        let solves = self.views[0].after(&turns) == Cube::SOLVED;
        self.has_failed.fetch_or(!solves, Ordering::Relaxed);
        let mut best = lock(&self.best);
        let length = length(&turns, self.metric) as u8;
        let is_better = solves && length < self.best_length();
        if is_better {
            self.best_length.store(length, Ordering::Relaxed);
            *best = Some(turns);
        }
        is_better
    }

    /// Tries the next length of first phase, but stops, leaving it untried, at a solution of `enough` turns.
    pub(crate) fn deepen(&mut self, enough: u8, use_threads: bool, control: &Control) -> Result<(), Stop> {
        let length = self.next_length;
        let is_twin = |one: usize, other: usize| {
            (self.views[one], self.turns[one]) == (self.views[other], self.turns[other])
        };
        let views = (0..6).filter(|&view| !(0..view).any(|earlier| is_twin(earlier, view)));
        // With more than half as premoves, the inverse's view would have found the same solutions.
        let most_premoves = length.saturating_sub(SHORTEST_AFTER_PREMOVES).min(length / 2);
        let starts =
            |view: usize| (0..=most_premoves).map(move |premoves| PassStart { view: view as u8, premoves });
        let starts: Vec<PassStart> = views.flat_map(starts).collect();
        let pass = |starts: &[PassStart]| PhaseOnePass::run(self, starts, length, enough, control);
        self.last_work = if use_threads && length >= SHARED_LENGTH {
            starts.par_chunks(1).with_max_len(1).map(pass).sum()
        } else {
            pass(&starts)
        }?;
        self.untold_work += self.last_work;
        self.next_length += u8::from(self.best_length() > enough);
        self.check_replays()
    }

    /// Raises the lower bound past `length`, unless that gets costly. One view is enough for it.
    ///
    /// It does get costly near Kociemba's subgroup, where short first phases abound.
    pub(crate) fn settle(&mut self, length: u8, control: &Control) -> Result<(), Stop> {
        let mut work = 0;
        while self.lower_bound() < self.best_length().min(length + 1).min(LONGEST + 1) && work < CHEAP_PASS {
            let next = self.lower_bound();
            work = PhaseOnePass::run(self, &[PassStart { view: 0, premoves: 0 }], next, 0, control)?;
            self.settled_length = next + 1;
        }
        self.check_replays()
    }

    fn check_replays(&self) -> Result<(), Stop> {
        if self.has_failed.load(Ordering::Relaxed) { Err(Stop::FailedReplay) } else { Ok(()) }
    }
}
