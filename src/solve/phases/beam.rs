//! The beam search through one phase. Its result depends on its widths alone, not on the threads or the SIMD level.
//!
//! Generations go by total length, so a position from the phase before joins at its own. A child scores its parent's
//! score and the logarithm of its step's probability, pulled a little towards the network's guess at the steps left.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, i16x32, mask16x32};

use super::board::Board;
use super::leg::GuidedPhase;
use super::network::{GROUP, ONE, PRIOR_BITS, STEPS_PER_UNIT, TILE};
use super::phase::{Phase, Readings};
use super::places::Places;
use super::setting::Setting;
use super::step_set::StepSet;
use super::trail::{Path, Source, Trail};
use crate::perm::Block;
use crate::runtime::parallel::*;

/// The nodes in one thread's job.
const JOB: usize = 256;
/// The threshold for a generation is set from the children of this many nodes.
const SAMPLE: usize = 512;
/// The share of its surplus that a node hands to its children, in 256ths.
const KEPT_SURPLUS: i32 = 190;
/// In place of a child's step: it is a start, or has waited.
const START: u8 = u8::MAX;
const DEFERRED: u8 = u8::MAX - 1;

/// A position that may become a node: a step from one of the last generation, or one of those that wait.
#[derive(Clone, Copy)]
struct Offspring {
    digest: u64,
    parent: u32,
    score: i16,
    step: u8,
}

/// A child by a step that counts more than 1, which joins a later generation.
struct Deferred {
    position: Places,
    child: Offspring,
    source: Source,
    barred: StepSet,
}

/// The positions that a beam starts from: each of `positions` in each renaming, numbered in that order.
pub(super) struct Starts<'a> {
    pub positions: Vec<Places>,
    pub renamings: &'a [Places],
}

impl Starts<'_> {
    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, start: usize, blocks: usize, position: &mut Places) {
        let (index, renaming) = (start / self.renamings.len(), start % self.renamings.len());
        self.positions[index].carry(simd, &self.renamings[renaming].0[..blocks], &mut position.0);
    }
}

#[derive(Clone, Copy, Default)]
struct BeamEntry {
    /// `None` for a start.
    score: Option<i16>,
    /// What the network's guess at the steps left is worth.
    worth: i16,
    /// What a child scores beside its step.
    base: i16,
    barred: StepSet,
}

#[derive(Default)]
struct Generation {
    /// The number of its first node, among all.
    first: usize,
    entries: Vec<BeamEntry>,
    positions: Vec<Block>,
    /// For each node and output, the logarithm of the step's probability.
    odds: Vec<i16>,
}

pub(super) struct PhaseBeam<'a> {
    board: &'a Board,
    guided: &'a GuidedPhase,
    simd: Level,
    /// The length of the next generation.
    pub length: usize,
    waiting: BTreeMap<usize, Vec<Deferred>>,
    pub starts: Starts<'a>,
    /// The number of starts that have joined.
    joined: usize,
    last: Generation,
    spare: Generation,
    trail: Trail,
    /// The nodes whose features are like the goal's.
    ends: Vec<usize>,
    /// The children chosen for each that was new, last time, in sixteenths.
    excess: usize,
}

impl<'a> PhaseBeam<'a> {
    /// The memory that each unit of width takes, at most.
    pub(super) fn bytes_per_width(board: &Board, phase: &Phase) -> usize {
        let node = size_of::<BeamEntry>()
            + board.blocks() * size_of::<Block>()
            + 2 * phase.outputs().next_multiple_of(TILE);
        let trail = Trail::BYTES_PER_WIDTH + phase.reach * Trail::BYTES_PER_NODE;
        3 * node + 4 * size_of::<Offspring>() + size_of::<Places>() + trail
    }

    pub(super) fn new(setting: &'a Setting, guided: &'a GuidedPhase, length: usize, width: usize) -> Self {
        Self {
            board: &setting.board,
            guided,
            simd: setting.simd,
            length,
            waiting: BTreeMap::new(),
            starts: Starts { positions: Vec::new(), renamings: &guided.renamings },
            joined: 0,
            last: Generation::default(),
            spare: Generation::default(),
            trail: Trail::new(width),
            ends: Vec::new(),
            excess: 24,
        }
    }

    /// The nodes that have been evaluated.
    pub(super) fn nodes(&self) -> usize {
        self.trail.len()
    }

    /// Makes a generation of about `width` children, and the starts that have been added.
    pub(super) fn advance(&mut self, width: usize) {
        let arrivals = self.waiting.remove(&self.length).unwrap_or_default();
        let mut children = self.best_children(width);
        self.defer_dear_steps(&mut children);
        let chosen = children.len();
        children.extend(arrivals.iter().zip(0..).map(|(arrival, parent)| Offspring {
            parent,
            step: DEFERRED,
            ..arrival.child
        }));
        children.extend(self.new_starts());
        let mut next = std::mem::take(&mut self.spare);
        next.first = self.trail.len();
        self.record(&mut children, &arrivals);
        let kept = children.iter().filter(|child| child.step < DEFERRED).count();
        self.excess = ((16 * chosen + 24) / (kept + 1)).clamp(16, 32);
        self.evaluate(&children, &arrivals, &mut next);
        self.spare = std::mem::replace(&mut self.last, next);
        self.length += 1;
        self.set_bases();
    }

    /// Up to `wanted` paths as long as the last generation's, to features like the goal's.
    pub(super) fn paths(&self, wanted: usize) -> Vec<Path> {
        self.trail.paths(self.board, &self.ends, self.length - 1, wanted)
    }

    /// Leaves what lies beyond the goal to the next phase.
    pub(super) fn close_ends(&mut self) {
        let width = self.guided.network.widths.outputs;
        for node in self.ends.iter().rev().map_while(|end| end.checked_sub(self.last.first)) {
            self.last.odds[node * width..][..width].fill(i16::MIN);
        }
    }

    fn new_starts(&mut self) -> Vec<Offspring> {
        let count = self.starts.positions.len() * self.starts.renamings.len();
        let starts = std::mem::replace(&mut self.joined, count)..count;
        let child = |start: usize| {
            let mut position = Places::solved();
            dispatch!(self.simd, simd => self.starts.write(simd, start, self.board.blocks(), &mut position));
            Offspring {
                digest: self.guided.phase.features.digest(&position),
                parent: start as u32,
                score: i16::MIN,
                step: START,
            }
        };
        starts.into_par_iter().with_min_len(4 * JOB).map(child).collect()
    }

    fn best_children(&self, width: usize) -> Vec<Offspring> {
        let threshold = dispatch!(self.simd, simd => self.threshold(simd, width * self.excess / 16));
        let job = |job: usize| dispatch!(self.simd, simd => self.children_from(simd, job * JOB, threshold));
        let jobs = self.last.entries.len().div_ceil(JOB);
        let mut children = if jobs < 4 {
            (0..jobs).map(job).collect::<Vec<_>>()
        } else {
            (0..jobs).into_par_iter().map(job).collect()
        }
        .concat();
        children.truncate(4 * width);
        children
    }

    /// A bit for each output of a node whose child would score at least `threshold`.
    #[inline(always)]
    fn outputs_reaching<S: Simd>(&self, simd: S, node: usize, threshold: i16) -> u64 {
        let width = self.guided.network.widths.outputs;
        let least = threshold.saturating_sub(self.last.entries[node].base).max(i16::MIN + 1);
        let mut bits = 0;
        for (tile, odds) in self.last.odds[node * width..][..width].as_chunks::<TILE>().0.iter().enumerate() {
            bits |= i16x32::from_slice(simd, odds).simd_ge(least).to_bitmask() << (tile * TILE);
        }
        bits
    }

    /// The highest score that about `count` children reach.
    #[inline(always)]
    fn threshold<S: Simd>(&self, simd: S, count: usize) -> i16 {
        let nodes = self.last.entries.len();
        let stride = nodes.div_ceil(SAMPLE).max(1);
        let best = self.last.entries.iter().map(|entry| entry.base).max().unwrap_or(0);
        let (mut low, mut high) = (best.saturating_sub(64 * ONE as i16), best);
        while high - low > 1 {
            let middle = low + (high - low) / 2;
            let mut reaching = 0;
            for node in (0..nodes).step_by(stride) {
                reaching += self.outputs_reaching(simd, node, middle).count_ones() as usize;
            }
            if reaching * stride >= count { low = middle } else { high = middle }
        }
        low
    }

    #[inline(always)]
    fn children_from<S: Simd>(&self, simd: S, first: usize, threshold: i16) -> Vec<Offspring> {
        let (blocks, width) = (self.board.blocks(), self.guided.network.widths.outputs);
        let (mut children, mut position) = (Vec::with_capacity(2 * JOB), Places::solved());
        for node in first..self.last.entries.len().min(first + JOB) {
            for output in StepSet(self.outputs_reaching(simd, node, threshold)).members() {
                let step = self.guided.phase.steps[output];
                self.board.steps[step].places.carry(
                    simd,
                    &self.last.positions[node * blocks..][..blocks],
                    &mut position.0,
                );
                let score =
                    self.last.entries[node].base.saturating_add(self.last.odds[node * width + output]);
                children.push(Offspring {
                    digest: self.guided.phase.features.digest(&position),
                    parent: node as u32,
                    score,
                    step: step as u8,
                });
            }
        }
        children
    }

    fn position(&self, node: usize) -> Places {
        let (blocks, mut position) = (self.board.blocks(), Places::solved());
        position.0[..blocks].copy_from_slice(&self.last.positions[node * blocks..][..blocks]);
        position
    }

    fn defer_dear_steps(&mut self, children: &mut Vec<Offspring>) {
        let board = self.board;
        if board.steps.iter().all(|step| step.cost == 1) {
            return;
        }
        for child in children.extract_if(.., |child| board.steps[usize::from(child.step)].cost > 1) {
            let (parent, step) = (child.parent as usize, usize::from(child.step));
            let arrival = Deferred {
                position: self.position(parent).then(&board.steps[step].places),
                child,
                source: Source::Step { parent: (self.last.first + parent) as u32, step: child.step },
                barred: board.barred_after(self.last.entries[parent].barred, step),
            };
            self.waiting.entry(self.length + board.steps[step].cost - 1).or_default().push(arrival);
        }
    }

    /// Puts every child on the trail. Of those with the same features it keeps the best, unless they are not new.
    fn record(&mut self, children: &mut Vec<Offspring>, arrivals: &[Deferred]) {
        let (first, mut kept) = (self.trail.len(), 0);
        for index in 0..children.len() {
            if let Some(later) = children.get(index + 16) {
                self.trail.expect(later.digest);
            }
            let child = children[index];
            let source = match child.step {
                START => Source::Start(child.parent),
                DEFERRED => arrivals[child.parent as usize].source,
                step => Source::Step { parent: self.last.first as u32 + child.parent, step },
            };
            let node = self.trail.reach(child.digest, source, self.length);
            if node == first + kept {
                children[kept] = child;
                kept += 1;
                if self.guided.phase.features.may_be_goal(child.digest) {
                    self.ends.push(node);
                }
            } else if node >= first && children[node - first].score < child.score {
                children[node - first] = child;
            }
        }
        children.truncate(kept);
    }

    fn evaluate(&self, children: &[Offspring], arrivals: &[Deferred], next: &mut Generation) {
        let (blocks, width) = (self.board.blocks(), self.guided.network.widths.outputs);
        next.entries.resize(children.len(), BeamEntry::default());
        next.positions.resize(children.len() * blocks, Places::solved().0[0]);
        next.odds.resize(children.len().next_multiple_of(GROUP) * width, 0);
        let jobs = (children.chunks(JOB).zip(next.entries.chunks_mut(JOB)))
            .zip(next.positions.chunks_mut(JOB * blocks).zip(next.odds.chunks_mut(JOB * width)));
        let run = |((children, entries), (positions, odds))| dispatch!(self.simd, simd => self.evaluate_job(simd, children, arrivals, entries, positions, odds));
        if children.len() <= JOB {
            jobs.for_each(run)
        } else {
            jobs.collect::<Vec<_>>().into_par_iter().for_each(run)
        }
    }

    #[inline(always)]
    fn evaluate_job<S: Simd>(
        &self,
        simd: S,
        children: &[Offspring],
        arrivals: &[Deferred],
        entries: &mut [BeamEntry],
        positions: &mut [Block],
        odds: &mut [i16],
    ) {
        let GuidedPhase { phase, network, .. } = self.guided;
        let (blocks, count, width) = (self.board.blocks(), phase.inputs(), network.widths.outputs);
        let mut readings = Readings::new(phase, children.len().next_multiple_of(GROUP));
        let mut position = Places::solved();
        for (index, child) in children.iter().enumerate() {
            let (parent, step) = (child.parent as usize, usize::from(child.step));
            let barred = match child.step {
                START => {
                    self.starts.write(simd, parent, blocks, &mut position);
                    StepSet::NONE
                }
                DEFERRED => {
                    position = arrivals[parent].position;
                    arrivals[parent].barred
                }
                _ => {
                    self.board.steps[step].places.carry(
                        simd,
                        &self.last.positions[parent * blocks..][..blocks],
                        &mut position.0,
                    );
                    self.board.barred_after(self.last.entries[parent].barred, step)
                }
            };
            let score = (child.step != START).then_some(child.score);
            for block in 0..blocks {
                positions[index * blocks + block] = position.0[block];
            }
            readings.begin(index, &position);
            entries[index] = BeamEntry { score, barred, worth: 0, base: 0 };
        }
        readings.finish();
        let mut units = network.units();
        for (rows, odds) in
            readings.rows.chunks_exact(GROUP * count).zip(odds.chunks_exact_mut(GROUP * width))
        {
            network.evaluate(simd, rows, &mut units, odds);
        }
        let steps = (1 << phase.steps.len()) - 1;
        for (index, (entry, odds)) in entries.iter_mut().zip(odds.chunks_exact_mut(width)).enumerate() {
            let mut first_tile = i16x32::from_slice(simd, &odds[..TILE]);
            for (&worth, bits) in odds[phase.steps.len() + 1..].iter().zip(readings.slopes(index)) {
                first_tile = mask16x32::from_bitmask(simd, bits.into())
                    .select(first_tile.saturating_add(worth), first_tile);
            }
            first_tile.store_slice(&mut odds[..TILE]);
            entry.worth = (-i32::from(odds[phase.steps.len()]) * STEPS_PER_UNIT).clamp(-8000, 8000) as i16;
            let barred = entry.barred.members().fold(0, |bits, step| bits | phase.output_bits[step]);
            keep_outputs(simd, odds, steps & !barred);
        }
    }

    /// A node keeps most of the amount by which its path did better than the network's guess, compared with the others.
    fn set_bases(&mut self) {
        let surplus = |entry: &BeamEntry| entry.score.map(|score| i32::from(score) - i32::from(entry.worth));
        let (sum, count) = self
            .last
            .entries
            .iter()
            .filter_map(surplus)
            .fold((0, 0), |(sum, count), surplus| (sum + i64::from(surplus), count + 1));
        let mean = (sum / i64::max(count, 1)) as i32;
        for entry in &mut self.last.entries {
            let kept = surplus(entry).map_or(0, |surplus| (surplus - mean) * KEPT_SURPLUS / 256);
            entry.base = (i32::from(entry.worth) + kept).clamp(-16_000, 16_000) as i16;
        }
    }
}

/// Rules out the outputs that have no bit in `kept`. The others are logarithms of probabilities, so at most 0.
#[inline(always)]
fn keep_outputs<S: Simd>(simd: S, outputs: &mut [i16], kept: u64) {
    for (tile, outputs) in outputs.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
        let odds = i16x32::from_slice(simd, outputs).saturating_sub((PRIOR_BITS * ONE) as i16).min(0);
        mask16x32::from_bitmask(simd, kept >> (tile * TILE))
            .select(odds, i16x32::splat(simd, i16::MIN))
            .store_slice(outputs);
    }
}
