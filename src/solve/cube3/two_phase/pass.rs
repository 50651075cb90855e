//! The kernel that lists the first phases of one length, and tries to finish each.
//!
//! Nodes wait in a queue for each remaining length, and the children of many are looked up
//! together, so that many loads are under way at once.

use fearless_simd::{Simd, dispatch};

use super::phase2::{LONGEST, Ranks};
use super::search::TwoPhaseSearch;
use crate::runtime::{Control, Stop};
use crate::solve::cube3::cube::Cube;
use crate::solve::cube3::lanes::Lanes;
use crate::solve::cube3::symmetry::CubeSymmetry;
use crate::solve::cube3::turn::{FaceTurn, TurnSet, inverted, merged};

/// How many nodes are taken from a queue at a time.
const BATCH: usize = 48;
/// How many nodes pass between looks at the clock.
const CHECK_EVERY: u64 = 1 << 14;

/// A family of solutions: those of one view of the cube that end with `premoves` turns after phase two.
///
/// Turns that come last may as well be applied before the scramble, where they open new first phases.
#[derive(Clone, Copy)]
pub(super) struct PassStart {
    pub view: u8,
    pub premoves: u8,
}

#[derive(Clone, Copy)]
struct PhaseOneNode {
    cube: Cube,
    /// Five bits for each turn, the latest lowest.
    path: u128,
    /// The turns to try next.
    turns: TurnSet,
    start: PassStart,
}

/// A child whose entry has not been read yet.
#[derive(Clone, Copy)]
struct PhaseOneEnd {
    address: u32,
    parent: u16,
    turn: FaceTurn,
    symmetry: u8,
}

impl PhaseOneNode {
    #[inline(always)]
    fn cube_after<S: Simd>(&self, simd: S, turn: &Cube, is_premove: bool) -> Lanes<S> {
        let (first, next) = if is_premove { (turn, &self.cube) } else { (&self.cube, turn) };
        Lanes::compose(simd, first, next)
    }
}

/// The turns that may be a premove with `later` more to be made.
#[inline(always)]
fn premove_turns(later: u8) -> TurnSet {
    // Phase two would absorb any other last premove. `finish` tries the anticlockwise ones.
    if later == 0 { TurnSet::CLOCKWISE & !TurnSet::PHASE_TWO } else { TurnSet::ALL }
}

/// The queue for the children of nodes that are `made` turns from their root.
struct Children<'a, S> {
    simd: S,
    made: u8,
    turn_cubes: &'a [Cube; FaceTurn::COUNT],
    allowed: &'a [TurnSet; 6],
    nodes: &'a mut Vec<PhaseOneNode>,
}

impl<S: Simd> Children<'_, S> {
    #[inline(always)]
    fn add(&mut self, parent: &PhaseOneNode, turn: FaceTurn, promising: TurnSet) {
        let premoves = parent.start.premoves.saturating_sub(self.made);
        let turns = match premoves {
            0 => promising & turn.successors(),
            1 => promising,
            _ => premove_turns(premoves - 2) & turn.successors(),
        } & self.allowed[usize::from(parent.start.view)];
        let cube = parent.cube_after(self.simd, &self.turn_cubes[turn.index()], premoves > 0).cube();
        self.nodes.push(PhaseOneNode {
            cube,
            path: parent.path << 5 | turn.index() as u128,
            turns,
            ..*parent
        });
    }
}

pub(super) struct PhaseOnePass<'a> {
    search: &'a TwoPhaseSearch,
    /// The number of premoves and first-phase turns together.
    length: u8,
    /// The nodes with each number of turns to go.
    queues: Vec<Vec<PhaseOneNode>>,
    candidates: Vec<PhaseOneEnd>,
    admitted: Vec<(PhaseOneNode, Ranks)>,
}

impl<'a> PhaseOnePass<'a> {
    /// Searches until all is tried or a solution has at most `enough` turns. Returns the number of nodes.
    pub(crate) fn run(
        search: &'a TwoPhaseSearch,
        starts: &[PassStart],
        length: u8,
        enough: u8,
        control: &Control,
    ) -> Result<u64, Stop> {
        let queues = vec![Vec::new(); usize::from(length) + 1];
        let mut pass = Self { search, length, queues, candidates: Vec::new(), admitted: Vec::new() };
        let cosets = &search.tables.one.cosets;
        for &start in starts {
            let cube = search.views[usize::from(start.view)];
            let turns = start.premoves.checked_sub(1).map_or(TurnSet::ALL, premove_turns)
                & search.turns[usize::from(start.view)];
            let is_inside = || cosets.place_of(&cube).is_same_entry(cosets.place_of(&Cube::SOLVED));
            if length > 0 || is_inside() {
                pass.queues[usize::from(length)].push(PhaseOneNode { cube, path: 0, turns, start });
            }
        }
        dispatch!(cosets.level, simd => pass.drain(simd, enough, control))
    }

    #[inline(always)]
    fn drain<S: Simd>(&mut self, simd: S, enough: u8, control: &Control) -> Result<u64, Stop> {
        let (mut nodes, mut next_check) = (0, 0);
        while self.search.best_length() > enough {
            let full = self.queues.iter().position(|queue| queue.len() >= BATCH);
            let Some(remaining) = full.or_else(|| self.queues.iter().rposition(|queue| !queue.is_empty()))
            else {
                break;
            };
            if nodes >= next_check {
                control.check()?;
                next_check = nodes + CHECK_EVERY;
            }
            let mut queue = std::mem::take(&mut self.queues[remaining]);
            let first = if queue.len() < 2 * BATCH { 0 } else { queue.len() - BATCH };
            if remaining == 0 {
                self.finish(simd, &queue[first..], enough);
            } else {
                nodes += self.expand(simd, &queue[first..], remaining as u8) as u64;
            }
            queue.truncate(first);
            self.queues[remaining] = queue;
        }
        Ok(nodes)
    }

    /// Queues the children that may lead into the subgroup, and returns how many were considered.
    #[inline(always)]
    fn expand<S: Simd>(&mut self, simd: S, nodes: &[PhaseOneNode], remaining: u8) -> usize {
        let (phase_one, turn_cubes) = (&self.search.tables.one, Cube::turns());
        let (made, remaining) = (self.length - remaining, remaining - 1);
        let children = &mut self.queues[usize::from(remaining)];
        let mut queue = Children { simd, made, turn_cubes, allowed: &self.search.turns, nodes: children };
        // The table's turns are exact, so a last turn from it needs no check. A root's are not from it.
        let lookahead = phase_one.lookahead(remaining).filter(|_| remaining > 0 || made == 0);
        let mut considered = 0;
        self.candidates.clear();
        for (parent, node) in nodes.iter().enumerate() {
            let premoves = node.start.premoves.saturating_sub(made);
            considered += node.turns.size() as usize;
            if let Some(lookahead) = lookahead.filter(|_| premoves <= 1) {
                for turn in node.turns {
                    let place = phase_one.cosets.place(node.cube_after(
                        simd,
                        &turn_cubes[turn.index()],
                        premoves > 0,
                    ));
                    let (address, symmetry) = (lookahead.address(place), place.symmetry as u8);
                    self.candidates.push(PhaseOneEnd { address, parent: parent as u16, turn, symmetry });
                }
            } else {
                for turn in node.turns {
                    queue.add(node, turn, TurnSet::ALL);
                }
            }
        }
        let Some(lookahead) = lookahead else { return considered };
        self.candidates.iter().for_each(|candidate| lookahead.request(candidate.address));
        for &PhaseOneEnd { address, parent, turn, symmetry } in &self.candidates {
            let promising = lookahead.first_turns(simd, address, symmetry);
            if promising != TurnSet::NONE {
                queue.add(&nodes[usize::from(parent)], turn, promising);
            }
        }
        considered
    }

    /// The most turns that phase two may take to improve on the best solution.
    #[inline(always)]
    fn limit(&self) -> Option<u8> {
        Some(self.search.face_turn_limit().checked_sub(self.length + 1)?.min(LONGEST))
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, leaves: &[PhaseOneNode], enough: u8) {
        let phase_two = &self.search.tables.two;
        let Some(limit) = self.limit() else { return };
        self.admitted.clear();
        for leaf in leaves {
            if let Some(ranks) = phase_two.admit(&leaf.cube, limit) {
                self.admitted.push((*leaf, ranks));
            }
            if leaf.start.premoves > 0 {
                // The last premove's inverse differs from it by a half turn, which phase one cannot see.
                let shift = 5 * (self.length - leaf.start.premoves);
                let half_turn = FaceTurn::from_index((leaf.path >> shift) as usize % 32 + 1);
                let cube = Lanes::compose(simd, Cube::of(half_turn), &leaf.cube).cube();
                if let Some(ranks) = phase_two.admit(&cube, limit) {
                    self.admitted.push((PhaseOneNode { path: leaf.path + (2 << shift), ..*leaf }, ranks));
                }
            }
        }
        for (leaf, ranks) in &self.admitted {
            let allowed = self.search.turns[usize::from(leaf.start.view)];
            while self.search.best_length() > enough
                && let Some(second) =
                    self.limit().and_then(|limit| phase_two.solve(*ranks, leaf.turns, allowed, limit))
                && self.search.offer(self.solution(leaf, second))
            {}
        }
    }

    /// Puts the phases together as a solution of the cube that was asked about.
    fn solution(&self, leaf: &PhaseOneNode, second: Vec<FaceTurn>) -> Vec<FaceTurn> {
        let latest_first =
            (0..self.length).map(|age| FaceTurn::from_index((leaf.path >> (5 * age)) as usize % 32));
        let mut first: Vec<FaceTurn> = latest_first.collect();
        let premoves = first.split_off(usize::from(self.length - leaf.start.premoves));
        let lowering = CubeSymmetry::raising(usize::from(leaf.start.view) % 3).inverse();
        let turns =
            merged(first.into_iter().rev().chain(second).chain(premoves).map(|turn| lowering.turn(turn)));
        if leaf.start.view < 3 { turns } else { inverted(&turns) }
    }
}
