//! The kernel of the optimal search: all solutions of one length below a node.
//!
//! A position has six views: three axes, of itself and of its inverse. Each gives a lower bound.
//! The table's subgroup contains U and D, so a view whose bound is tight also shows that no solution
//! ends with a turn on its axis; for the inverse, that none begins so. A solution grows from
//! whichever end has fewer turns left to try.
//!
//! The search waits on memory, not on arithmetic. So the children of many nodes are sifted
//! together, one view after another, with many loads under way and no branch on their outcome.

use fearless_simd::{Simd, dispatch};

use super::table::{Bounds, PruningTable};
use crate::solve::cube3::cube::Cube;
use crate::solve::cube3::lanes::Lanes;
use crate::solve::cube3::symmetry::{CubeSymmetry, views};
use crate::solve::cube3::turn::{FaceTurn, TurnSet, inverted};
use crate::table::prefetch;

/// How many nodes have their children sifted together.
const BATCH: usize = 96;
/// How many entries are requested ahead of the one that is read.
const LOOKAHEAD: usize = 128;
/// How many children have their addresses worked out together.
const CHUNK: usize = 64;
/// No position needs more turns, in either metric.
pub(super) const LONGEST: usize = 26;

/// Marks a turn in a path that was made on the inverse.
const ON_INVERSE: u8 = 32;

/// What the six views have shown: four bits for each bound, and above them a bit for each closed axis.
#[derive(Clone, Copy, Default)]
struct Findings(u32);

impl Findings {
    const CLOSED: usize = 24;

    #[inline(always)]
    fn bound(self, view: usize) -> u32 {
        self.0 >> (4 * view) & 15
    }

    #[inline(always)]
    fn closing(self, view: usize, is_closed: bool) -> Self {
        Self(self.0 | u32::from(is_closed) << (Self::CLOSED + view))
    }

    /// Adds a view's bound, and says whether a solution of `remaining` turns is still possible.
    #[inline(always)]
    fn with(self, view: usize, bound: u32, remaining: u8) -> (Self, bool) {
        let new = Self(self.0 | bound << (4 * view)).closing(view, bound == u32::from(remaining));
        // Adding one to three closed axes carries.
        let (far, near) = (new.0 >> Self::CLOSED & 7, new.0 >> (Self::CLOSED + 3));
        let is_shut = ((far + 1) | (near + 1)) & 8 != 0;
        (new, (bound <= remaining.into()) & !is_shut)
    }

    /// The turns that may not end a solution, and those that may not begin one.
    #[inline(always)]
    fn closed_turns(self) -> [TurnSet; 2] {
        [TurnSet::on_axes(self.0 >> Self::CLOSED), TurnSet::on_axes(self.0 >> (Self::CLOSED + 3))]
    }

    /// The same findings, as the inverse has them.
    #[inline(always)]
    fn inverted(self) -> Self {
        Self((self.0 & 0xfff) << 12 | self.0 >> 12 & 0xfff)
    }
}

/// A position, turned so that the next turn is made on the first three views.
#[derive(Clone, Copy)]
struct OptimalNode {
    views: [Cube; 6],
    path: [u8; LONGEST],
    path_len: u8,
    /// `ON_INVERSE` or 0.
    side: u8,
    /// The turns to try.
    turns: TurnSet,
    /// The turns that may come next at the other end.
    far_turns: TurnSet,
    findings: Findings,
}

/// A child that no view has ruled out yet.
#[derive(Clone, Copy, Default)]
struct OptimalCandidate {
    unit: u32,
    findings: Findings,
    parent: u16,
    turn: FaceTurn,
    remaining: u8,
    bit: u8,
    /// The views still to be asked, in four bits each.
    order: u16,
}

/// What every child by one turn starts with.
#[derive(Clone, Copy, Default)]
struct Facts {
    cost: u8,
    /// The inverse's view on the turn's axis, whose coset the turn does not change.
    own_view: u8,
    /// The inverse's other views. They rule out more children than the first three, so they are asked first.
    order: u16,
    /// The turn's axis, if no turn on it may follow.
    closed: Findings,
}

pub(super) struct BoundedSearch<'a> {
    table: &'a PruningTable,
    /// For each turn and view, the turn as that view has it; for the inverse's views, undone.
    turn_views: Box<[[Cube; 8]; 32]>,
    facts: [Facts; 32],
    /// The nodes with each cost to go.
    stacks: Vec<Vec<OptimalNode>>,
    candidates: Vec<OptimalCandidate>,
    /// The candidates whose last bound was low enough: an index, then the bound in four bits.
    passes: Vec<u32>,
    /// How many entries have been read.
    pub lookups: u64,
}

impl<'a> BoundedSearch<'a> {
    pub(crate) fn new(table: &'a PruningTable) -> Self {
        let mut turn_views = Box::new([[Cube::SOLVED; 8]; 32]);
        let mut facts = [Facts::default(); 32];
        for turn in FaceTurn::all() {
            let (axis, own_view) = (TurnSet::on_axes(1 << turn.axis()), 3 + turn.axis());
            facts[turn.index()] = Facts {
                cost: turn.cost(table.metric),
                own_view: own_view as u8,
                order: [0x54, 0x35, 0x43][turn.axis()],
                closed: Findings::default().closing(own_view, turn.successors() & axis == TurnSet::NONE),
            };
            for (view, cube) in turn_views[turn.index()][..6].iter_mut().enumerate() {
                let turn = CubeSymmetry::raising(view % 3).turn(turn);
                *cube = *Cube::of(if view < 3 { turn } else { turn.inverse() });
            }
        }
        let candidates = vec![OptimalCandidate::default(); BATCH * FaceTurn::COUNT];
        Self {
            table,
            turn_views,
            facts,
            stacks: vec![Vec::new(); LONGEST + 1],
            candidates,
            passes: vec![0; BATCH * FaceTurn::COUNT],
            lookups: 0,
        }
    }

    /// Finds a solution of exactly `cost`, at least 1, that starts with one of `turns`, provided that the cube
    /// has none shorter. It gives up when `goes_on`, which it asks now and then, says no.
    pub(crate) fn find(
        &mut self,
        cube: &Cube,
        turns: TurnSet,
        cost: u8,
        goes_on: &dyn Fn() -> bool,
    ) -> Option<Vec<FaceTurn>> {
        self.stacks.iter_mut().for_each(Vec::clear);
        self.stacks[usize::from(cost)].push(OptimalNode {
            views: views(cube),
            path: [0; LONGEST],
            path_len: 0,
            side: 0,
            turns,
            far_turns: TurnSet::ALL,
            findings: Findings::default(),
        });
        dispatch!(self.table.cosets.level, simd => self.drain(simd, goes_on))
    }

    #[inline(always)]
    fn drain<S: Simd>(&mut self, simd: S, goes_on: &dyn Fn() -> bool) -> Option<Vec<FaceTurn>> {
        for round in 0u64.. {
            if round % 64 == 0 && !goes_on() {
                break;
            }
            let full = self.stacks.iter().position(|stack| stack.len() >= BATCH);
            let remaining = full.or_else(|| self.stacks.iter().rposition(|stack| !stack.is_empty()))?;
            let mut stack = std::mem::take(&mut self.stacks[remaining]);
            let first = stack.len().saturating_sub(BATCH);
            let parents = &stack[first..];
            if remaining <= 2
                && let Some(solution) = self.finish(parents, remaining as u8)
            {
                return Some(solution);
            }
            let mut count = self.list_children(parents, remaining as u8);
            for _ in 0..2 {
                count = self.sift::<S, true>(simd, parents, count);
            }
            self.order_forward_views(parents, count);
            for _ in 0..3 {
                count = self.sift::<S, false>(simd, parents, count);
            }
            self.keep(simd, parents, count);
            stack.truncate(first);
            self.stacks[remaining] = stack;
        }
        None
    }

    /// Looks for a parent that one turn of cost `remaining` solves.
    fn finish(&self, parents: &[OptimalNode], remaining: u8) -> Option<Vec<FaceTurn>> {
        let (node, last) = parents.iter().find_map(|node| {
            let mut turns = node.turns.filter(|turn| turn.cost(self.table.metric) == remaining);
            Some((node, turns.find(|&turn| node.views[3] == *Cube::of(turn))?))
        })?;
        let mut ends = [Vec::new(), Vec::new()];
        for &step in node.path[..node.path_len.into()].iter().chain(&[last.index() as u8 | node.side]) {
            ends[usize::from(step / ON_INVERSE)].push(FaceTurn::from_index((step % ON_INVERSE).into()));
        }
        Some([&ends[0][..], &inverted(&ends[1])].concat())
    }

    #[inline(always)]
    fn list_children(&mut self, parents: &[OptimalNode], remaining: u8) -> usize {
        let (candidates, mut count) = (&mut self.candidates[..], 0);
        for (parent, node) in parents.iter().enumerate() {
            // What closed an axis at the far end for the parent still holds for its children.
            let mut far = Findings(node.findings.0 & 7 << Findings::CLOSED);
            for axis in 0..3 {
                far = far.closing(axis, node.far_turns & TurnSet::on_axes(1 << axis) == TurnSet::NONE);
            }
            for turn in node.turns {
                let Facts { cost, own_view, closed, order } = self.facts[turn.index() % 32];
                let (remaining, own) = (remaining.saturating_sub(cost), usize::from(own_view));
                let (findings, is_open) =
                    Findings(far.0 | closed.0).with(own, node.findings.bound(own), remaining);
                candidates[count] = OptimalCandidate {
                    findings,
                    parent: parent as u16,
                    turn,
                    remaining,
                    order,
                    ..OptimalCandidate::default()
                };
                count += usize::from(is_open & (remaining > 0));
            }
        }
        count
    }

    /// A turn changes a forward bound by one at most, so the view that was highest is asked first.
    #[inline(always)]
    fn order_forward_views(&mut self, parents: &[OptimalNode], count: usize) {
        for candidate in &mut self.candidates[..count] {
            let findings = parents[usize::from(candidate.parent)].findings;
            let [a, b, c] = [findings.bound(0), findings.bound(1), findings.bound(2)];
            let case = usize::from(a < b) | usize::from(b < c) << 1 | usize::from(a < c) << 2;
            candidate.order = [0x210, 0x201, 0x120, 0x210, 0x210, 0x021, 0x102, 0x012][case];
        }
    }

    #[inline(always)]
    fn child<S: Simd>(
        turn_views: &[[Cube; 8]; 32],
        simd: S,
        parent: &OptimalNode,
        turn: FaceTurn,
        view: usize,
        is_inverse: bool,
    ) -> Lanes<S> {
        let (cube, turn) = (&parent.views[view], &turn_views[turn.index() % 32][view]);
        if is_inverse { Lanes::compose(simd, turn, cube) } else { Lanes::compose(simd, cube, turn) }
    }

    /// Asks the next view of the first `count` candidates, and returns how many are left.
    #[inline(always)]
    fn sift<S: Simd, const INVERSE: bool>(
        &mut self,
        simd: S,
        parents: &[OptimalNode],
        count: usize,
    ) -> usize {
        let (bounds, cosets, candidates) =
            (self.table.bounds(), &self.table.cosets, &mut self.candidates[..count]);
        // Short loops, because the processor overlaps the slow loads of many rounds only in those.
        let turn_views = &*self.turn_views;
        let (mut cubes, mut corner_cases) = ([Cube::SOLVED; CHUNK], [0; CHUNK]);
        for chunk in candidates.chunks_mut(CHUNK) {
            for ((candidate, cube), case) in chunk.iter().zip(&mut cubes).zip(&mut corner_cases) {
                let (parent, view) = (&parents[usize::from(candidate.parent)], candidate.order % 8);
                let child = Self::child(turn_views, simd, parent, candidate.turn, view.into(), INVERSE);
                (*cube, *case) = (child.cube(), cosets.corner_case(child) as u32);
            }
            corner_cases[..chunk.len()].iter_mut().for_each(|case| *case = cosets.class_of(*case as usize));
            for ((candidate, cube), &class) in chunk.iter_mut().zip(&cubes).zip(&corner_cases) {
                (candidate.unit, candidate.bit) =
                    Bounds::address(cosets.place_in(class, Lanes::load(simd, cube)));
            }
        }
        // A prefetch holds up the processor while its page is looked up, so they must be close together to overlap.
        let request = |candidate: &OptimalCandidate| prefetch(bounds.units, candidate.unit as usize);
        candidates.iter().take(LOOKAHEAD).for_each(request);
        let (passes, mut passed) = (&mut self.passes[..], 0);
        for (at, candidate) in candidates.iter().enumerate() {
            candidates.get(at + LOOKAHEAD).into_iter().for_each(request);
            let bound = bounds.get(candidate.unit, candidate.bit);
            passes[passed] = (at as u32) << 4 | bound;
            passed += usize::from(bound <= candidate.remaining.into());
        }
        let mut kept = 0;
        for &pass in &passes[..passed] {
            let candidate = candidates[pass as usize >> 4];
            let (findings, is_open) =
                candidate.findings.with(usize::from(candidate.order % 8), pass % 16, candidate.remaining);
            candidates[kept] = OptimalCandidate { findings, order: candidate.order >> 4, ..candidate };
            kept += usize::from(is_open);
        }
        self.lookups += count as u64;
        kept
    }

    /// Makes nodes of the first `count` candidates.
    #[inline(always)]
    fn keep<S: Simd>(&mut self, simd: S, parents: &[OptimalNode], count: usize) {
        for &OptimalCandidate { parent, turn, remaining, findings, .. } in &self.candidates[..count] {
            let parent = &parents[usize::from(parent)];
            let [closed_far, closed_near] = findings.closed_turns();
            let ends = [(turn.successors(), closed_near), (parent.far_turns, closed_far)];
            let open = [ends[0].0 & !ends[0].1, ends[1].0 & !ends[1].1];
            let switch = usize::from(open[1].size() < open[0].size());
            let stack = &mut self.stacks[usize::from(remaining)];
            let node = stack.push_mut(OptimalNode {
                path_len: parent.path_len + 1,
                side: parent.side ^ (ON_INVERSE * switch as u8),
                turns: open[switch],
                far_turns: ends[1 - switch].0,
                findings: [findings, findings.inverted()][switch],
                ..*parent
            });
            node.path[usize::from(parent.path_len)] = turn.index() as u8 | parent.side;
            for axis in 0..3 {
                node.views[axis + 3 * switch] =
                    Self::child(&self.turn_views, simd, parent, turn, axis, false).cube();
                node.views[axis + 3 - 3 * switch] =
                    Self::child(&self.turn_views, simd, parent, turn, axis + 3, true).cube();
            }
        }
    }
}
