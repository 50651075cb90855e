//! A beam search for the positions with the most neighbouring stickers of one colour.
//!
//! A position is one byte a sticker, so a move and its score are a few shuffles. The `lengths` benchmark set the numbers.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64};
use xxhash_rust::xxh3::xxh3_64;

use crate::model::{Definition, Merger, Pattern, Step};
use crate::perm::{Block, LANES, Point};
use crate::runtime::{Control, Random, Stop};
use crate::solve::Problem;
use crate::solve::algs::PackedMoves;
use crate::table::prefetch;

/// Past this many stickers, one move of the narrowest beam takes too long.
const MOST_POINTS: usize = 3500;
/// Only sequences with at least this share of the full score are offered.
const PROMISING: f64 = 0.66;
/// What a position takes beside its stickers: its paths, and its place in the tables.
const BYTES_PER_POSITION: usize = 500;
/// The children that are looked up together, so that their memory is fetched at once.
const BATCH: usize = 32;
/// The beam ends after this many moves with no better score.
const PATIENCE: usize = 14;

/// What one beam may spend.
#[derive(Clone, Copy)]
pub(crate) struct BeamPlan {
    pub work: u64,
    /// Only shorter sequences are of use.
    pub longest: usize,
    pub bytes: usize,
    pub seed: u64,
}

/// The positions of one length, and how each was reached.
#[derive(Default)]
struct BeamLevel {
    positions: Vec<Block>,
    children: Vec<Child>,
}

#[derive(Debug)]
pub(crate) struct BlockBeam {
    moves: PackedMoves,
    steps: Vec<Step>,
    /// The blocks of each step's permutation in turn.
    shuffles: Vec<Block>,
    blocks: usize,
    links: Vec<Neighbours>,
    /// The score when solved.
    full_score: usize,
}

/// Pairs of neighbours: each marked lane of one block, with a lane of another.
#[derive(Debug)]
struct Neighbours {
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

impl BlockBeam {
    /// `None` unless the goal is one colour on each face, and the puzzle is small enough.
    pub(crate) fn new(problem: &Problem, merger: &Merger, control: &Control) -> Result<Option<Self>, Stop> {
        let (definition, points) = (problem.definition(), problem.definition().points());
        let is_suited = problem.goal().is_solved_state() && points <= MOST_POINTS && !merger.steps.is_empty();
        let Some(pairs) = is_suited.then(|| neighbours(definition)).flatten() else { return Ok(None) };
        let moves: Vec<_> = problem.moves().iter().map(|turn| turn.cycles().to_permutation(points)).collect();
        let packed = PackedMoves::new(points, &moves, merger, control)?;
        let blocks = packed.layout.identity().blocks().len();
        let mut links: Vec<Neighbours> = Vec::new();
        for lanes in pairs.iter().map(|pair| pair.map(|point| packed.layout.lane(point))) {
            let fits = |link: &Neighbours, lanes: &[usize; 2]| {
                link.blocks == lanes.map(|lane| lane / LANES) && link.marks >> (lanes[0] % LANES) & 1 == 0
            };
            let place = links.iter().enumerate().find_map(|(index, link)| {
                Some((index, [lanes, [lanes[1], lanes[0]]].into_iter().find(|lanes| fits(link, lanes))?))
            });
            let (index, [lane, partner]) = place.unwrap_or_else(|| {
                links.push(Neighbours {
                    blocks: lanes.map(|lane| lane / LANES),
                    partners: Block([0; LANES]),
                    marks: 0,
                });
                (links.len() - 1, lanes)
            });
            links[index].marks |= 1 << (lane % LANES);
            links[index].partners.0[lane % LANES] = (partner % LANES) as u8;
        }
        let shuffles = merger.steps.iter().flat_map(|&step| packed.effect(step).blocks()).copied().collect();
        Ok(Some(Self {
            moves: packed,
            steps: merger.steps.clone(),
            shuffles,
            blocks,
            links,
            full_score: pairs.len(),
        }))
    }

    /// Calls `offer` with the best few sequences of each length. It returns the length from which more are of no use.
    pub(crate) fn search(
        &self,
        definition: &Definition,
        start: &Pattern,
        plan: BeamPlan,
        control: &Control,
        mut offer: impl FnMut(Vec<Step>) -> usize,
    ) -> Result<(), Stop> {
        let work_each = (self.steps.len() * (2 + self.blocks + self.links.len()) / 2 + 100) as u64;
        let (positions, bytes_each) =
            ((plan.work / work_each) as usize, 2 * LANES * self.blocks + BYTES_PER_POSITION);
        let width = (positions / plan.longest.clamp(10, 40)).min(plan.bytes / bytes_each).max(2);
        let (_grant, mut random) = (control.grant(width * bytes_each)?, Random::new(plan.seed));
        let mut longest = plan.longest.min(3 * positions / width + 1);
        let mut beam = vec![Block([0; LANES]); self.blocks];
        for (&label, point) in start.labels().iter().zip(0..) {
            let lane = self.moves.layout.lane(point);
            beam[lane / LANES].0[lane % LANES] = definition.face_of(label).unwrap_or(0) as u8;
        }
        // Forgetting an old position only lets it come back, so the table may overwrite.
        let mut seen = vec![0u32; (width * 16).next_power_of_two()];
        let mut levels: Vec<Vec<Child>> = Vec::new();
        let (mut best, mut since, mut next) = (0usize, 0, BeamLevel::default());
        let mut sieve =
            Sieve { by_score: vec![Vec::new(); self.full_score + 1], least: 0, kept: 0, room: 2 * width };
        let (level, least_offered) = (Level::new(), (PROMISING * self.full_score as f64) as usize);
        while since < PATIENCE && levels.len() < longest && !beam.is_empty() && control.check().is_ok() {
            for bucket in &mut sieve.by_score {
                // Each score's bucket would otherwise keep the room of its fullest level.
                bucket.clear();
                bucket.shrink_to(width / 64);
            }
            (sieve.least, sieve.kept) = (0, 0);
            dispatch!(level, simd => self.expand(simd, &beam, &mut sieve));
            let mut scores = Vec::new();
            next.positions.clear();
            for (score, bucket) in sieve.by_score.iter_mut().enumerate().skip(sieve.least).rev() {
                let turn = random.below(bucket.len());
                bucket.rotate_left(turn);
                dispatch!(level, simd => self.admit(simd, &beam, bucket, width, &mut next, &mut seen));
                scores.resize(next.children.len().min(16 + width / 128), score);
            }
            levels.push(std::mem::take(&mut next.children));
            std::mem::swap(&mut beam, &mut next.positions);
            for index in (0..scores.len()).take_while(|&index| {
                scores[index] >= least_offered.max(best.saturating_sub(self.full_score / 12))
            }) {
                longest = longest.min(offer(self.path(&levels, index)));
            }
            since = if scores.first() > Some(&best) { 0 } else { since + 1 };
            best = best.max(scores.first().copied().unwrap_or(0));
        }
        Ok(())
    }

    fn path(&self, levels: &[Vec<Child>], mut index: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        for level in levels.iter().rev() {
            steps.push(self.steps[usize::from(level[index].step)]);
            index = level[index].parent as usize;
        }
        steps.reverse();
        steps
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
        BeamLevel { positions: next, children }: &mut BeamLevel,
        seen: &mut [u32],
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
