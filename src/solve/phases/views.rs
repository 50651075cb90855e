//! Exact tables for what a network learns badly, such as pairing: the distances of some of a phase's features alone.
//!
//! The network is told each distance, and says how much it matters that a step lowers or raises it.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::{Level, dispatch};
use rustc_hash::FxHashMap;

use super::board::Board;
use super::features::{Features, Row, Successors};
use super::phase::Phase;
use super::places::Places;
use super::step_set::MOST_STEPS;
use super::walks::stir;
use crate::runtime::parallel::*;
use crate::runtime::{Activity, Control, Random, Stage, Stop};
use crate::table::{Cache, Keep, Key, Table, load_or_build, prefetch};

/// A table has a bit for each of at most this many steps. Only a named view, which needs none, may have more.
const MOST_OUTPUTS: usize = 32;
/// Distances are told up to this, which also stands for one that is unknown.
const FARTHEST: u32 = 15;
/// The network has a row for each entry of a view up to this size, and otherwise one for each distance.
const MOST_NAMED: usize = 128;
/// A table of up to this many entries is built in a few milliseconds.
const QUICK_ENTRIES: usize = 50_000;
const MARK_BITS: u32 = 8;
const JOB: usize = 512;

/// Some of a phase's features, by their numbers, and about how many values they take together.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct ViewPlan {
    pub features: Vec<usize>,
    pub size: usize,
}

impl ViewPlan {
    /// Its entries then stand in for its features, and it has no outputs.
    pub(super) fn is_named(&self) -> bool {
        self.size <= MOST_NAMED
    }

    /// The rows that it adds to a network.
    pub(super) fn rows(&self) -> usize {
        if self.is_named() { self.size + 1 } else { FARTHEST as usize + 1 }
    }

    pub(super) fn is_large(&self) -> bool {
        self.size > QUICK_ENTRIES
    }
}

/// What a table says of a position.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Verdict {
    /// Part of the digest, above the distance or the entry's number. It is 0 in an empty slot.
    tag: u32,
    /// A bit for each output whose step leads nearer to the goal, and for each that leads away.
    pub slopes: [u32; 2],
}

impl Verdict {
    #[inline(always)]
    fn mark(self) -> u32 {
        self.tag % (1 << MARK_BITS)
    }
}

#[derive(Debug)]
pub(super) struct DistanceView {
    features: Features,
    table: Table,
    first_row: usize,
    pub rows: usize,
}

fn tag_of(digest: u64) -> u32 {
    ((digest ^ digest >> 28) as u32 | 1 << 31) >> MARK_BITS
}

#[inline(always)]
fn home_of(digest: u64, slots: usize) -> usize {
    (((digest >> 32) * slots as u64) >> 32) as usize
}

/// The slot that holds a digest, or the empty one where it belongs.
#[inline(always)]
fn slot_of(slots: &[Verdict], digest: u64) -> usize {
    let mut slot = home_of(digest, slots.len());
    while slots[slot].tag != 0 && slots[slot].tag >> MARK_BITS != tag_of(digest) {
        slot = if slot + 1 == slots.len() { 0 } else { slot + 1 };
    }
    slot
}

/// A view for each small part of a phase's features, and then for each of up to `most` entries, with small ones added.
pub(super) fn plan(board: &Board, phase: &Phase, most: usize) -> Vec<ViewPlan> {
    let most = if phase.steps.len() <= MOST_OUTPUTS { most } else { 0 };
    let (mut position, mut random) = (Places::solved(), Random::new(0));
    let mut sample = || {
        stir(board, &mut position, &phase.steps, 3 * phase.reach, &mut random);
        position
    };
    // Sizes are estimated from the repeats among random positions, of which there are then a thousand.
    let samples: Vec<Places> = (0..(2000 * most as u64).isqrt().max(4000)).map(|_| sample()).collect();
    let measured = |features: Vec<usize>| {
        let (seen, mut counts) = (phase.features.only(&features), FxHashMap::<u64, u64>::default());
        samples.iter().for_each(|position| *counts.entry(seen.digest(position)).or_default() += 1);
        let repeats: u64 = counts.values().map(|count| count * (count - 1)).sum();
        let estimate =
            (samples.len() as u64).pow(2).checked_div(repeats).unwrap_or(u64::MAX).min(u32::MAX.into());
        ViewPlan {
            features,
            size: if counts.len() <= MOST_NAMED { counts.len() } else { counts.len().max(estimate as usize) },
        }
    };
    let mut parts: Vec<ViewPlan> = phase.features.parts().into_iter().map(measured).collect();
    parts.retain(|part| part.size > 1);
    parts.sort_by_key(|part| std::cmp::Reverse(part.size));
    let mut joined: Vec<ViewPlan> = Vec::new();
    for part in parts.iter().filter(|part| part.size <= most) {
        joined.sort_by_key(|view| view.size);
        let with_part = |(index, view): (usize, &ViewPlan)| {
            Some((index, measured([&view.features[..], &part.features[..]].concat())))
                .filter(|(_, view)| view.size <= most)
        };
        match joined.iter().enumerate().find_map(with_part) {
            Some((index, view)) => joined[index] = view,
            None => joined.push(part.clone()),
        }
    }
    joined.retain(|view| !view.is_named());
    joined.truncate((MOST_STEPS - phase.steps.len()) / 2);
    joined.extend(parts.into_iter().filter(|part| part.is_named() && part.features.len() > 1));
    joined
}

impl DistanceView {
    /// Builds or loads a phase's views, side by side.
    pub(super) fn all(
        board: &Board,
        phase: &Phase,
        plans: &[ViewPlan],
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Vec<Self>, Stop> {
        let quiet = control.with_progress(|_| ());
        let control = if plans.iter().any(ViewPlan::is_large) { control } else { &quiet };
        let entries = plans.iter().map(|plan| plan.size).sum();
        let stage = control.stage(Activity::Preparing, "Building the tables of a phase", entries);
        let view = |index: usize| {
            let first_row = phase.features.rows + plans[..index].iter().map(ViewPlan::rows).sum::<usize>();
            Self::new(board, phase, &plans[index], first_row, cache, &stage, control)
        };
        (0..plans.len()).into_par_iter().with_max_len(1).map(view).collect()
    }

    /// Its rows start at `first_row`.
    fn new(
        board: &Board,
        phase: &Phase,
        plan: &ViewPlan,
        first_row: usize,
        cache: Option<&Cache>,
        stage: &Stage<'_>,
        control: &Control,
    ) -> Result<Self, Stop> {
        let (features, is_named) = (phase.features.only(&plan.features), plan.is_named());
        let bytes = (plan.size / 3 * 4 + plan.size.min(QUICK_ENTRIES) + 64) * size_of::<Verdict>();
        let inputs = format!("{:x} {:?} {plan:?}", board.fingerprint(), phase.link);
        let cache = cache.filter(|_| plan.is_large());
        let build = || {
            let mut table = Table::zeroed(bytes, control)?;
            let slots = bytemuck::cast_slice_mut(&mut table);
            Filling { board, phase, features: &features, slots, entries: Vec::new() }
                .run(is_named, stage, control)?;
            Ok(table)
        };
        let table = load_or_build(
            (cache, &Key::new("phase-view", 1, inputs.as_bytes()), Keep::Always),
            control,
            |table| Some(table).filter(|table| table.len() == bytes),
            |table| Cow::Borrowed(&table[..]),
            build,
        )?;
        Ok(Self { features, table, first_row, rows: plan.rows() })
    }

    #[inline(always)]
    fn slots(&self) -> &[Verdict] {
        bytemuck::cast_slice(&self.table)
    }

    /// The digest by which to ask about a position. Its entry starts to load.
    #[inline(always)]
    pub(super) fn request(&self, position: &Places) -> u64 {
        let digest = self.features.digest(position);
        prefetch(self.slots(), home_of(digest, self.slots().len()));
        digest
    }

    #[inline(always)]
    pub(super) fn verdict(&self, digest: u64) -> (Row, Verdict) {
        let verdict = self.slots()[slot_of(self.slots(), digest)];
        let mark = if verdict.tag == 0 { usize::MAX } else { verdict.mark() as usize };
        ((self.first_row + mark.min(self.rows - 1)) as Row, verdict)
    }
}

/// The breadth-first search that fills a table. It keeps no positions, but the way to each entry.
struct Filling<'a> {
    board: &'a Board,
    phase: &'a Phase,
    features: &'a Features,
    slots: &'a mut [Verdict],
    /// In the order in which they were found.
    entries: Vec<FoundEntry>,
}

#[derive(Clone, Copy)]
struct FoundEntry {
    slot: u32,
    /// An earlier entry, or with no step, one of the phase's goals.
    parent: u32,
    step: Option<u8>,
}

impl Filling<'_> {
    fn run(&mut self, is_named: bool, stage: &Stage<'_>, control: &Control) -> Result<(), Stop> {
        let _grant = control.grant(self.slots.len() * size_of::<FoundEntry>())?;
        self.entries.reserve_exact(self.slots.len());
        self.add_goals();
        let steps = self.phase.steps.iter().map(|&step| &self.board.steps[step].places);
        let (successors, mut next) = (self.features.successors(steps.collect()), 0);
        while next < self.entries.len() {
            let end = self.entries.len().min(next + 32 * JOB);
            self.expand(next..end, &successors);
            stage.add(end - next)?;
            next = end;
        }
        if is_named {
            for (number, entry) in self.entries.iter().enumerate() {
                let tag = &mut self.slots[entry.slot as usize].tag;
                *tag = *tag >> MARK_BITS << MARK_BITS | number.min(u8::MAX.into()) as u32;
            }
        }
        Ok(())
    }

    /// Returns the distance of a digest, which is `distance` if it is new. A table that is full takes no more.
    #[inline(always)]
    fn add(&mut self, digest: u64, distance: u32, parent: usize, step: Option<usize>) -> u32 {
        let slot = slot_of(self.slots, digest);
        if self.slots[slot].tag != 0 {
            return self.slots[slot].mark();
        }
        if self.entries.len() < self.slots.len() - self.slots.len() / 8 - 1 {
            self.slots[slot].tag = tag_of(digest) << MARK_BITS | distance;
            let step = step.map(|step| step as u8);
            self.entries.push(FoundEntry { slot: slot as u32, parent: parent as u32, step });
        }
        distance
    }

    fn position_of(&self, mut entry: usize) -> Places {
        let mut position = Places::solved();
        loop {
            let FoundEntry { parent, step, .. } = self.entries[entry];
            let Some(step) = step else { return self.phase.goals[parent as usize].then(&position) };
            (position, entry) = (self.board.steps[usize::from(step)].places.then(&position), parent as usize);
        }
    }

    fn add_goals(&mut self) {
        let Self { board, phase, features, .. } = *self;
        for (index, goal) in phase.goals.iter().enumerate() {
            self.add(features.digest(goal), 0, index, None);
        }
        let (within, mut next) = (board.generators(phase.link.within()), 0);
        while next < self.entries.len() {
            let position = self.position_of(next);
            for &step in &within {
                self.add(features.digest(&position.then(&board.steps[step].places)), 0, next, Some(step));
            }
            next += 1;
        }
    }

    /// Adds the neighbours of some entries, and notes which of them are nearer to the goal or farther.
    fn expand(&mut self, entries: Range<usize>, successors: &Successors<'_>) {
        let (phase, level) = (self.phase, Level::new());
        let width = phase.steps.len();
        let mut digests = vec![0; entries.len() * width];
        digests.par_chunks_mut(width).with_min_len(JOB).zip(entries.clone()).for_each(|(digests, entry)| {
            let position = self.position_of(entry);
            dispatch!(level, _ => successors.write(&position, digests));
        });
        for (entry, first) in entries.zip((0..).step_by(width)) {
            let slot = self.entries[entry].slot as usize;
            let (distance, mut slopes) = (self.slots[slot].mark(), [0; 2]);
            for (output, &step) in phase.steps.iter().enumerate() {
                if let Some(&later) = digests.get(first + output + 32) {
                    prefetch(self.slots, home_of(later, self.slots.len()));
                }
                let other = self.add(digests[first + output], (distance + 1).min(200), entry, Some(step));
                slopes[0] |= u64::from(other < distance) << output;
                slopes[1] |= u64::from(other > distance) << output;
            }
            self.slots[slot].slopes = slopes.map(|bits| bits as u32);
        }
    }
}
