//! Building blocks by beam search: keeping the positions with the most neighbouring stickers of one colour.
//!
//! It gets all but a few pieces home in far fewer moves than commutators need. Those few are left to
//! insertion. A position is one byte a sticker, so a move and its score are a few shuffles.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64};
use rand::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::merging::{Merger, below};
use super::words::Speller;
use crate::control::Control;
use crate::perm::{Block, LANES, Point};
use crate::puzzle::{Definition, State, Step};
use crate::structure::Problem;
use crate::table::prefetch;

/// Past this many stickers, one move of the narrowest beam takes too long.
const MOST_POINTS: usize = 3500;
/// Only sequences with at least this share of the full score are offered.
const PROMISING: f64 = 0.66;
const MOST_BYTES: u64 = 200 << 20;
/// The children that are looked up together, so that their memory is fetched at once.
const BATCH: usize = 32;
/// The beam ends after this many moves with no better score.
const PATIENCE: usize = 14;

#[derive(Debug)]
pub struct BlockBuilder {
    problem: Arc<Problem>,
    merger: Arc<Merger>,
    speller: Speller,
    /// The blocks of each step's permutation in turn.
    shuffles: Vec<Block>,
    blocks: usize,
    links: Vec<Link>,
    /// The score when solved.
    full_score: usize,
}

/// Pairs of neighbours: each marked lane of one block, with a lane of another.
#[derive(Debug)]
struct Link {
    blocks: [usize; 2],
    partners: Block,
    marks: u64,
}

/// How a position was reached from one of the level before.
#[derive(Clone, Copy)]
struct Child {
    parent: u32,
    step: u16,
}

/// The children of one level, by score. Those that can no longer be among the best are not kept.
struct Sieve {
    by_score: Vec<Vec<Child>>,
    least: usize,
    kept: usize,
    room: usize,
}

impl Sieve {
    #[inline(always)]
    fn add(&mut self, score: usize, child: Child) {
        self.by_score[score].push(child);
        self.kept += 1;
        while self.kept - self.by_score[self.least].len() >= self.room {
            self.kept -= self.by_score[self.least].len();
            self.least += 1;
        }
    }
}

/// Stickers of one face that the fewest cuts part.
fn neighbours(definition: &Definition) -> Option<Vec<[Point; 2]>> {
    let axes: Vec<_> = definition.axes.iter().filter(|axis| axis.is_cut).collect();
    // A centre on its own axis is in no cycle, and is near everything along it.
    let mut slices = vec![vec![None; axes.len()]; definition.points()];
    for (index, axis) in axes.iter().enumerate() {
        for (number, slice) in axis.slices.iter().enumerate() {
            slice.support().iter().for_each(|&point| slices[point as usize][index] = Some(number));
        }
    }
    let faces: Vec<usize> =
        (0..definition.points() as Point).map(|point| definition.face_of(point)).collect::<Option<_>>()?;
    let apart = |one: usize, other: usize| {
        slices[one]
            .iter()
            .zip(&slices[other])
            .filter_map(|(one, other)| Some((*one)?.abs_diff((*other)?)))
            .sum::<usize>()
    };
    let mut pairs = Vec::new();
    for point in 0..faces.len() {
        let others =
            || (0..faces.len()).filter(|&other| faces[other] == faces[point] && apart(point, other) > 0);
        let nearest = others().map(|other| apart(point, other)).min();
        pairs.extend(
            others()
                .filter(|&other| Some(apart(point, other)) == nearest)
                .map(|other| [point.min(other) as Point, point.max(other) as Point]),
        );
    }
    pairs.sort_unstable();
    pairs.dedup();
    Some(pairs).filter(|pairs| !pairs.is_empty())
}

impl BlockBuilder {
    /// `None` unless the goal is one colour on each face, and the puzzle is small enough.
    pub fn new(problem: &Arc<Problem>, merger: &Arc<Merger>) -> Option<Self> {
        let (definition, points) = (problem.definition(), problem.definition().points());
        if !problem.goal().is_solved_state() || points > MOST_POINTS || merger.steps.is_empty() {
            return None;
        }
        let pairs = neighbours(definition)?;
        let speller = Speller::new(
            points,
            &problem.moves().iter().map(|turn| turn.cycles().to_transform(points)).collect::<Vec<_>>(),
            merger,
        );
        let blocks = speller.layout.identity().blocks().len();
        let mut links: Vec<Link> = Vec::new();
        for lanes in pairs.iter().map(|pair| pair.map(|point| speller.layout.lane(point))) {
            let fits = |link: &Link, lanes: &[usize; 2]| {
                link.blocks == lanes.map(|lane| lane / LANES) && link.marks >> (lanes[0] % LANES) & 1 == 0
            };
            let place = links.iter().enumerate().find_map(|(index, link)| {
                Some((index, [lanes, [lanes[1], lanes[0]]].into_iter().find(|lanes| fits(link, lanes))?))
            });
            let (index, [lane, partner]) = place.unwrap_or_else(|| {
                links.push(Link {
                    blocks: lanes.map(|lane| lane / LANES),
                    partners: Block([0; LANES]),
                    marks: 0,
                });
                (links.len() - 1, lanes)
            });
            links[index].marks |= 1 << (lane % LANES);
            links[index].partners.0[lane % LANES] = (partner % LANES) as u8;
        }
        let shuffles = merger.steps.iter().flat_map(|&step| speller.effect(step).blocks()).copied().collect();
        Some(Self {
            problem: problem.clone(),
            merger: merger.clone(),
            speller,
            shuffles,
            blocks,
            links,
            full_score: pairs.len(),
        })
    }

    /// Spends about `work` on sequences shorter than `longest`, and calls `offer` with the best few of each length.
    ///
    /// `offer` returns the length from which further sequences are of no use.
    pub fn build(
        &self,
        start: &State,
        (work, mut longest): (u64, usize),
        random: &mut impl Rng,
        control: &Control,
        mut offer: impl FnMut(&[Step]) -> usize,
    ) {
        let per_position = (self.merger.steps.len() * (2 + self.blocks + self.links.len()) / 2 + 100) as u64;
        let width = (work / per_position / longest.clamp(10, 40) as u64)
            .clamp(2, MOST_BYTES / (2 * LANES * self.blocks + 500) as u64) as usize;
        longest = longest.min((3 * work / per_position) as usize / width + 1);
        let mut beam = vec![Block([0; LANES]); self.blocks];
        for (&label, point) in start.labels().iter().zip(0..) {
            let lane = self.speller.layout.lane(point);
            beam[lane / LANES].0[lane % LANES] = self.problem.definition().face_of(label).unwrap_or(0) as u8;
        }
        // Forgetting an old position only lets it come back, so the table may overwrite.
        let mut seen = vec![0u32; (width * 16).next_power_of_two()];
        let mut levels: Vec<Vec<Child>> = Vec::new();
        let (mut best, mut since, mut next) = (0usize, 0, Vec::new());
        let mut sieve =
            Sieve { by_score: vec![Vec::new(); self.full_score + 1], least: 0, kept: 0, room: 2 * width };
        let (level, least_offered) = (Level::new(), (PROMISING * self.full_score as f64) as usize);
        while since < PATIENCE && levels.len() < longest && !beam.is_empty() && control.check().is_ok() {
            sieve.by_score.iter_mut().for_each(Vec::clear);
            (sieve.least, sieve.kept) = (0, 0);
            dispatch!(level, simd => self.expand(simd, &beam, &mut sieve));
            let mut children = Vec::with_capacity(width);
            let mut scores = Vec::new();
            next.clear();
            for (score, bucket) in sieve.by_score.iter_mut().enumerate().skip(sieve.least).rev() {
                let (before, turn) = (children.len(), below(bucket.len(), random));
                bucket.rotate_left(turn);
                dispatch!(level, simd => self.admit(simd, &beam, bucket, width, (&mut next, &mut children, &mut seen)));
                scores.extend((before..children.len().min(16 + width / 128)).map(|_| score));
            }
            levels.push(children);
            std::mem::swap(&mut beam, &mut next);
            for index in (0..scores.len()).take_while(|&index| {
                scores[index] >= least_offered.max(best.saturating_sub(self.full_score / 12))
            }) {
                longest = longest.min(offer(&self.path(&levels, index)));
            }
            since = if scores.first() > Some(&best) { 0 } else { since + 1 };
            best = best.max(scores.first().copied().unwrap_or(0));
        }
    }

    fn path(&self, levels: &[Vec<Child>], mut index: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        for level in levels.iter().rev() {
            steps.push(self.merger.steps[usize::from(level[index].step)]);
            index = level[index].parent as usize;
        }
        self.merger.merged(steps.into_iter().rev())
    }

    #[inline(always)] // Must inline into the dispatched caller to get its CPU features.
    fn expand<S: Simd>(&self, simd: S, beam: &[Block], sieve: &mut Sieve) {
        let mut child = vec![u8x64::splat(simd, 0); self.blocks];
        for (position, parent) in beam.chunks_exact(self.blocks).zip(0..) {
            for (shuffle, step) in self.shuffles.chunks_exact(self.blocks).zip(0..) {
                for ((child, block), shuffle) in child.iter_mut().zip(position).zip(shuffle) {
                    *child = block.load(simd).swizzle_dyn(shuffle.load(simd));
                }
                let mut score = 0;
                for link in &self.links {
                    let partners = child[link.blocks[1]].swizzle_dyn(link.partners.load(simd));
                    let equal = child[link.blocks[0]].simd_eq(partners).to_bitmask();
                    score += (equal & link.marks).count_ones() as usize;
                }
                if score >= sieve.least {
                    sieve.add(score, Child { parent, step });
                }
            }
        }
    }

    /// Adds the children that are new to the next beam, until it is full.
    #[inline(always)] // As above.
    fn admit<S: Simd>(
        &self,
        simd: S,
        beam: &[Block],
        bucket: &[Child],
        width: usize,
        (next, children, seen): (&mut Vec<Block>, &mut Vec<Child>, &mut [u32]),
    ) {
        for batch in bucket.chunks(BATCH) {
            let first = next.len();
            next.resize(first + batch.len() * self.blocks, Block([0; LANES]));
            let mut hashes = [0; BATCH];
            for ((child, result), hash) in
                batch.iter().zip(next[first..].chunks_exact_mut(self.blocks)).zip(&mut hashes)
            {
                let (position, shuffle) = (
                    &beam[child.parent as usize * self.blocks..],
                    &self.shuffles[usize::from(child.step) * self.blocks..],
                );
                for ((result, block), shuffle) in result.iter_mut().zip(position).zip(shuffle) {
                    block.load(simd).swizzle_dyn(shuffle.load(simd)).store_slice(&mut result.0);
                }
                *hash = xxh3_64(bytemuck::cast_slice(result));
                prefetch(seen, *hash as usize & (seen.len() - 1));
            }
            let mut end = first;
            for (index, (&child, hash)) in batch.iter().zip(hashes).enumerate() {
                let mark = (hash >> 32) as u32;
                if children.len() < width
                    && std::mem::replace(&mut seen[hash as usize & (seen.len() - 1)], mark) != mark
                {
                    next.copy_within(first + index * self.blocks..first + (index + 1) * self.blocks, end);
                    end += self.blocks;
                    children.push(child);
                }
            }
            next.truncate(end);
            if children.len() == width {
                return;
            }
        }
    }
}
