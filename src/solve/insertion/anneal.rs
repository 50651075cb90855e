//! Rewriting a sequence by simulated annealing, so that it puts many pieces right in few moves.
//!
//! A cursor sweeps through the sequence with two states: what the moves before it leave, and what
//! the moves after it need. An alg put in at the cursor is judged by its own few pieces alone, and
//! costs only the moves that do not cancel. Taking an alg out is putting its inverse in.

use std::ops::Range;

use super::library::Library;
use super::tiers::Tier;
use crate::model::Merger;
use crate::model::{MoveSet, Step};
use crate::perm::Point;
use crate::runtime::Control;
use crate::runtime::Random;
use crate::structure::Structure;

/// Scores are in hundredths of a move.
pub(crate) const MOVE: i32 = 100;

/// A change that costs this much more is taken about one time in three. Above about 40, sequences only grow.
const TEMPERATURE: f64 = 35.0;
/// The most algs of each library that are weighed at one place.
const MOST_SWAPS: usize = 200;
const MOST_CYCLES: usize = 500;
/// At one place in this many, algs that cancel one move fewer are weighed too.
const WIDE_EVERY: usize = 10;
const WORK_BETWEEN_CHECKS: u64 = 1_000_000;

pub(crate) struct Annealer<'a> {
    pub moves: &'a MoveSet,
    pub merger: &'a Merger,
    pub tier: &'a Tier,
    pub structure: &'a Structure,
    pub random: &'a mut Random,
}

/// The sequence split at the cursor.
struct SplitSequence {
    before: Vec<Step>,
    /// Last step first.
    after: Vec<Step>,
    left: Vec<Point>,
    needed: Vec<Point>,
    scratch: Vec<Step>,
    /// For each point, the worth for now of having its piece right.
    worth: Vec<i32>,
    work: u64,
}

impl Annealer<'_> {
    /// Spends about `work` on `sequence`, which is meant to take `start` to the target.
    ///
    /// The worth of a right piece in each track goes from the first of its pair to the second.
    pub(crate) fn anneal(
        &mut self,
        sequence: Vec<Step>,
        start: &[Point],
        worths: &[[i32; 2]],
        work: u64,
        control: &Control,
    ) -> Vec<Step> {
        let (target, tier) = (self.structure.target.labels(), self.tier);
        let (left, needed, worth) = (target.to_vec(), target.to_vec(), vec![0; target.len()]);
        let mut cursor = SplitSequence {
            before: sequence,
            after: Vec::new(),
            left,
            needed,
            scratch: Vec::new(),
            worth,
            work: 0,
        };
        let (settled, mut checked) = (cursor.before.len() as i64, 0);
        let mut is_stopped = |work: u64| {
            if work > checked + WORK_BETWEEN_CHECKS && control.check().is_ok() {
                checked = work;
            }
            work > checked + WORK_BETWEEN_CHECKS
        };
        while cursor.work < work && !is_stopped(cursor.work) {
            let progress = cursor.work as f64 / work as f64;
            let mut whole = (20 + settled) * i64::from(MOVE);
            for (part, [first, last]) in self.structure.parts.iter().zip(worths) {
                let worth = first + (f64::from(last - first) * progress) as i32;
                part.action.track.points().for_each(|point| cursor.worth[point as usize] = worth);
            }
            for member in &tier.members {
                let zeros = &self.structure.parts[member.part].action.track.zeros;
                whole += i64::from(cursor.worth[zeros[0] as usize]) * zeros.len() as i64;
            }
            // There are so many ways to lengthen a sequence that, once too long, it would only grow.
            let is_bloated = cursor.before.len() as i64 * i64::from(MOVE) > whole;
            let temperature = if is_bloated { TEMPERATURE / 2.0 } else { TEMPERATURE };
            self.rewind(&mut cursor, start, target);
            loop {
                // Near enough to exponential, with no call whose last digit depends on the machine.
                let bits = self.random.bits() | 1;
                let halvings = f64::from(bits.leading_zeros()) + f64::from(bits as u8) / 256.0;
                let allowance = (temperature * 0.7 * halvings) as i32;
                let is_wide = self.random.below(WIDE_EVERY) == 0;
                let swaps = self.cancelling(&tier.swaps, &cursor.before, usize::from(!is_wide));
                let cycles = self.cancelling(&tier.cycles, &cursor.before, if is_wide { 1 } else { 2 });
                let _ = self.try_some(&tier.cycles, cycles, MOST_CYCLES, allowance, &mut cursor)
                    || self.try_some(&tier.swaps, swaps, MOST_SWAPS, allowance, &mut cursor);
                if !self.advance(&mut cursor) || cursor.work > work || is_stopped(cursor.work) {
                    break;
                }
            }
            self.merger.extend(&mut cursor.before, cursor.after.drain(..).rev());
        }
        cursor.before
    }

    fn rewind(&mut self, cursor: &mut SplitSequence, start: &[Point], target: &[Point]) {
        cursor.left.copy_from_slice(start);
        cursor.needed.copy_from_slice(target);
        cursor.work += 50 + start.len() as u64;
        while let Some(step) = cursor.before.pop() {
            self.moves.apply(&[self.merger.undo(step)], &mut cursor.needed);
            cursor.work += 3 * self.moves.of(step).cycles().support().len() as u64;
            // Moves that commute are shuffled, so that each gets to meet its neighbours.
            let run = cursor
                .after
                .iter()
                .rev()
                .take(32)
                .take_while(|next| self.merger.commute(next.index, step.index))
                .count();
            cursor.after.insert(cursor.after.len() - self.random.below(run + 1), step);
        }
    }

    fn advance(&self, cursor: &mut SplitSequence) -> bool {
        let Some(step) = cursor.after.pop() else { return false };
        self.moves.apply(&[step], &mut cursor.left);
        self.moves.apply(&[step], &mut cursor.needed);
        self.merger.push(&mut cursor.before, step);
        true
    }

    /// The algs that cancel or merge with the last `depth` steps.
    fn cancelling(&mut self, library: &Library, before: &[Step], depth: usize) -> Range<usize> {
        let mut range = 0..library.len();
        for (index, step) in self.merger.inverse(before).take(depth).enumerate() {
            let is_last = index + 1 == depth;
            let steps = if is_last && self.random.coin() {
                Step { power: 0, ..step }..=Step { power: u16::MAX, ..step }
            } else {
                step..=step
            };
            range = library.narrowed(range, index, steps);
        }
        range
    }

    /// Puts in the first of at most `most` algs that costs no more than `allowance`.
    fn try_some(
        &mut self,
        library: &Library,
        range: Range<usize>,
        most: usize,
        allowance: i32,
        cursor: &mut SplitSequence,
    ) -> bool {
        if range.is_empty() {
            return false;
        }
        let first = range.start + self.random.below(range.len());
        cursor.work += 50;
        // Few algs cancel further than the rest, and none further than this.
        let deepest = library.longest_prefix(self.merger.inverse(&cursor.before)) as i32;
        for alg in (first..range.end).chain(range.start..first).take(most) {
            let arrows = library.arrows(alg);
            let change = |&(from, to): &(Point, Point)| {
                let (from, to) = (from as usize, to as usize);
                cursor.worth[to]
                    * (i32::from(cursor.left[from] == cursor.needed[to])
                        - i32::from(cursor.left[to] == cursor.needed[to]))
            };
            let affordable = arrows.iter().map(change).sum::<i32>() + allowance;
            cursor.work += 3 + arrows.len() as u64;
            let word = library.word(alg);
            // Beyond what cancels outright, each end may merge one move.
            let is_too_long = |cancelled: i32| (word.len() as i32 - 2 * cancelled - 2) * MOVE > affordable;
            let cancelled = word
                .iter()
                .zip(self.merger.inverse(&cursor.before))
                .take_while(|(step, undone)| *step == undone);
            if is_too_long(deepest) || is_too_long(cancelled.count() as i32) {
                continue;
            }
            cursor.work += 10 * word.len() as u64;
            if self.merger.added(
                &cursor.before,
                word,
                cursor.after.iter().rev().copied(),
                &mut cursor.scratch,
            ) * MOVE
                <= affordable
            {
                self.moves.apply(word, &mut cursor.left);
                self.merger.extend(&mut cursor.before, word.iter().copied());
                cursor.work +=
                    word.iter().map(|&step| self.moves.of(step).cycles().support().len() as u64).sum::<u64>();
                return true;
            }
        }
        false
    }
}
