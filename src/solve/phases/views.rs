//! Exact tables for what a network learns badly, such as pairing: the distances of some of a phase's features alone.
//!
//! The network is told each distance, and says how much it matters that a step lowers or raises it.

use std::borrow::Cow;

use fearless_simd::{Level, dispatch};
use rustc_hash::FxHashMap;

use super::board::Board;
use super::features::{Features, Row};
use super::phase::Phase;
use super::places::Places;
use super::step_set::MOST_STEPS;
use super::walks::stir;
use crate::runtime::parallel::*;
use crate::runtime::{Activity, Control, Random, Stop};
use crate::table::{Cache, Keep, Key, Table, load_or_build, prefetch};

/// A table has a bit for each of at most this many steps.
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
    /// Its rows start at `first_row`.
    pub(super) fn new(
        board: &Board,
        phase: &Phase,
        plan: &ViewPlan,
        first_row: usize,
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Self, Stop> {
        let (features, is_named) = (phase.features.only(&plan.features), plan.is_named());
        let bytes = (plan.size / 3 * 4 + plan.size.min(QUICK_ENTRIES) + 64) * size_of::<Verdict>();
        let inputs = format!("{:x} {:?} {plan:?}", board.fingerprint(), phase.link);
        let (cache, control) =
            if plan.is_large() { (cache, control) } else { (None, &control.with_progress(|_| ())) };
        let build = || {
            let mut table = Table::zeroed(bytes, control)?;
            fill(board, phase, &features, is_named, bytemuck::cast_slice_mut(&mut table), control)
                .map(|()| table)
        };
        let table = load_or_build(
            (cache, &Key::new("phase-view", 1, inputs.as_bytes()), Keep::Always),
            control,
            |table| Some(table).filter(|table| table.len() == bytes),
            |table| Cow::Borrowed(&table[..]),
            build,
        )?;
        Ok(Self {
            features,
            table,
            first_row,
            rows: if is_named { plan.size + 1 } else { FARTHEST as usize + 1 },
        })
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
        let mark = if verdict.tag == 0 { usize::MAX } else { verdict.tag as usize % (1 << MARK_BITS) };
        ((self.first_row + mark.min(self.rows - 1)) as Row, verdict)
    }
}

/// A breadth-first search that keeps one position for each entry of the last layer.
fn fill(
    board: &Board,
    phase: &Phase,
    features: &Features,
    is_named: bool,
    slots: &mut [Verdict],
    control: &Control,
) -> Result<(), Stop> {
    let stage = control.stage(Activity::Preparing, "Building a table for a phase", slots.len() * 3 / 4);
    // Entries in the order in which they were found, each with its slot, its parent and the step from there.
    let mut found: Vec<(u32, u32, u8)> = Vec::with_capacity(slots.len());
    let _grant = control.grant(slots.len() * size_of::<(u32, u32, u8)>())?;
    let room = slots.len() - slots.len() / 8 - 1;
    let add = |slots: &mut [Verdict],
               found: &mut Vec<_>,
               digest: u64,
               distance: u32,
               parent: usize,
               step: usize| {
        let slot = slot_of(slots, digest);
        if slots[slot].tag == 0 && found.len() < room {
            slots[slot].tag = tag_of(digest) << MARK_BITS | distance;
            found.push((slot as u32, parent as u32, step as u8));
        }
        if slots[slot].tag == 0 { distance } else { slots[slot].tag % (1 << MARK_BITS) }
    };
    let blocks = board.blocks();
    let position_of = |found: &[(u32, u32, u8)], mut entry: usize| {
        let mut position = Places::solved();
        loop {
            let (_, parent, step) = found[entry];
            if step == u8::MAX {
                return phase.goals[parent as usize].then(&position);
            }
            (position, entry) = (board.steps[usize::from(step)].places.then(&position), parent as usize);
        }
    };
    for (index, goal) in phase.goals.iter().enumerate() {
        add(slots, &mut found, features.digest(goal), 0, index, u8::MAX.into());
    }
    let (within, mut next) = (board.generators(phase.link.within()), 0);
    while next < found.len() {
        let position = position_of(&found, next);
        for &step in &within {
            add(slots, &mut found, features.digest(&position.then(&board.steps[step].places)), 0, next, step);
        }
        next += 1;
    }
    let (mut next, width, level) = (0, phase.steps.len(), Level::new());
    while next < found.len() {
        stage.reach(next)?;
        let end = found.len().min(next + 32 * JOB);
        let mut digests = vec![0; (end - next) * width];
        digests.par_chunks_mut(JOB * width).enumerate().for_each(|(job, digests)| {
            let mut child = Places::solved();
            dispatch!(level, simd => for (entry, digests) in (next + job * JOB..).zip(digests.chunks_mut(width)) {
                let position = position_of(&found, entry);
                for (&step, digest) in phase.steps.iter().zip(digests) {
                    board.steps[step].places.carry(simd, &position.0[..blocks], &mut child.0);
                    *digest = features.digest(&child);
                }
            })
        });
        for entry in next..end {
            let (slot, first) = (found[entry].0 as usize, (entry - next) * width);
            let (distance, mut slopes) = (slots[slot].tag % (1 << MARK_BITS), [0; 2]);
            for (output, &step) in phase.steps.iter().enumerate() {
                if let Some(&later) = digests.get(first + output + 32) {
                    prefetch(slots, home_of(later, slots.len()));
                }
                let other =
                    add(slots, &mut found, digests[first + output], (distance + 1).min(200), entry, step);
                slopes[0] |= u32::from(other < distance) << output;
                slopes[1] |= u32::from(other > distance) << output;
            }
            slots[slot].slopes = slopes;
        }
        next = end;
    }
    for (number, &(slot, ..)) in found.iter().enumerate().filter(|_| is_named) {
        let tag = &mut slots[slot as usize].tag;
        *tag = *tag >> MARK_BITS << MARK_BITS | number.min(u8::MAX.into()) as u32;
    }
    Ok(())
}
