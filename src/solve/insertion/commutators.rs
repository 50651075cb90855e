//! Commutators of four to eight moves whose two parts share few pieces.
//!
//! A commutator moves only the pieces that its parts share and those that take their places. So one
//! shared piece makes a pure 3-cycle, and counting shared pieces finds them without applying any.

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::board::Board;
use super::library::Library;
use crate::control::{Control, Stop};
use crate::perm::Point;
use crate::puzzle::Step;
use crate::solve::merging::Merger;

const MOST_PURE: usize = 2_000_000;
/// Pure cycles are topped up to this many algs with those that move a few pieces more.
const USEFUL: usize = 250_000;
const MOST_SHARED: usize = 6;
/// The most arrows in all commutators of two moves.
const MOST_ARROWS: usize = 8_000_000;

/// The commutators of move `outer` with move `inner`, which is conjugated by `setup`.
#[derive(Clone, Copy)]
struct Family {
    outer: u16,
    setup: Step,
    inner: u16,
    shared: u16,
    /// One shared piece.
    witness: Point,
}

/// Scratch space for working out what commutators do.
struct Workshop<'a> {
    board: &'a Board,
    merger: &'a Merger,
    library: Library,
    points: Vec<Point>,
    arrows: Vec<(Point, Point)>,
}

impl<'a> Workshop<'a> {
    fn new(board: &'a Board, merger: &'a Merger) -> Self {
        Self { board, merger, library: Library::default(), points: Vec::new(), arrows: Vec::new() }
    }

    /// Adds `[outer, inner]`, given the pieces that both change, unless it moves more than `most`.
    fn add(&mut self, outer: Step, inner: &[Step], shared: &[Point], most: usize) {
        let (board, merger) = (self.board, self.merger);
        self.points.clear();
        for &point in shared {
            let before_inner = merger.inverse(inner).fold(point, |point, step| board.follow(point, step));
            self.points.extend([
                point,
                board.follow(point, merger.undo(outer)),
                before_inner,
                board.follow(before_inner, merger.undo(outer)),
            ]);
        }
        let mut word = vec![outer];
        word.extend(inner.iter().copied().chain([merger.undo(outer)]).chain(merger.inverse(inner)));
        board.arrows(&word, &mut self.points, &mut self.arrows);
        if (1..=most).contains(&self.arrows.len()) {
            // The other shifts are commutators of other powers.
            let shifts = if inner.len() == 1 { 1 } else { word.len() / 2 };
            self.library.add(&mut word, &mut self.arrows, shifts, board);
        }
    }
}

/// The slots of `slots` that a move changes.
fn shared_with(board: &Board, index: u16, slots: impl Iterator<Item = Point>) -> Vec<Point> {
    slots.filter(|&point| board.exits(point).iter().any(|(exit, _)| *exit == index)).collect()
}

/// Every commutator of two moves, or as many as fit, those that move fewest pieces first.
pub fn of_two_moves(board: &Board, merger: &Merger) -> Library {
    let moves = board.slots.len() as u16;
    let clashing = (0..moves).into_par_iter().flat_map_iter(|inner| {
        let mut shared = vec![Vec::new(); moves.into()];
        board.slots[usize::from(inner)].iter().for_each(|&point| {
            board.exits(point).iter().for_each(|&(outer, _)| shared[usize::from(outer)].push(point))
        });
        shared
            .into_iter()
            .zip(0..)
            .filter(move |(_, outer)| !merger.commute(*outer, inner))
            .map(move |(shared, outer)| (outer, inner, shared))
    });
    let mut pairs: Vec<(u16, u16, Vec<Point>)> = clashing.collect();
    pairs.sort_by_key(|(.., shared)| shared.len());
    let mut arrows = 0;
    pairs.retain(|(outer, inner, shared)| {
        arrows += 3 * shared.len() * merger.powers(*outer).count() * merger.powers(*inner).count();
        arrows <= MOST_ARROWS
    });
    let make = |pairs: &[(u16, u16, Vec<Point>)]| {
        let mut workshop = Workshop::new(board, merger);
        for (outer, inner, shared) in pairs {
            merger.powers(*outer).for_each(|outer| {
                merger.powers(*inner).for_each(|inner| workshop.add(outer, &[inner], shared, u16::MAX.into()))
            });
        }
        workshop.library
    };
    Library::joined(&pairs.par_chunks(1000).map(make).collect::<Vec<_>>())
}

/// Commutators of a move with a conjugated move: the pure 3-cycles, and more where those are few.
pub fn of_conjugates(
    board: &Board,
    merger: &Merger,
    tracks: usize,
    control: &Control,
) -> Result<Vec<Library>, Stop> {
    let most_shared = if merger.steps.len() > 200 { 1 } else { MOST_SHARED };
    let families = merger
        .steps
        .par_iter()
        .map(|&setup| control.check().map(|()| families_with(setup, most_shared, board, merger)));
    let mut families: Vec<Family> = families.collect::<Result<Vec<_>, Stop>>()?.concat();
    // Fewest shared pieces first, and otherwise in a scattered order, so that any prefix is a fair sample.
    let scatter = |family: &Family| {
        xxh3_64(bytemuck::cast_slice(&[family.outer, family.setup.index, family.setup.power, family.inner]))
    };
    families.par_sort_by_cached_key(|family| (family.shared, scatter(family)));
    let (mut algs, mut has_cycle) = (0, vec![false; tracks]);
    families.retain(|family| {
        algs += 4 * merger.powers(family.outer).count() * merger.powers(family.inner).count();
        let is_first = family.shared == 1
            && !std::mem::replace(&mut has_cycle[board.seats[family.witness as usize].part as usize], true);
        is_first || algs <= if family.shared == 1 { MOST_PURE } else { USEFUL }
    });
    let make = |families: &[Family]| {
        let mut workshop = Workshop::new(board, merger);
        for &Family { outer, setup, inner, shared, witness } in families {
            let conjugated =
                board.slots[usize::from(inner)].iter().map(|&point| board.follow(point, merger.undo(setup)));
            let shared = if shared == 1 { vec![witness] } else { shared_with(board, outer, conjugated) };
            for (outer, inner) in merger
                .powers(outer)
                .flat_map(|outer| merger.powers(inner).map(move |inner| (outer, inner)))
                .take(64)
            {
                workshop.add(outer, &[setup, inner, merger.undo(setup)], &shared, 3 * MOST_SHARED);
            }
        }
        workshop.library
    };
    Ok(families.par_chunks(500).map(make).collect())
}

fn families_with(setup: Step, most_shared: usize, board: &Board, merger: &Merger) -> Vec<Family> {
    let mut families = Vec::new();
    let mut shared = vec![(0, 0); board.slots.len()];
    for (slots, inner) in
        board.slots.iter().zip(0..).filter(|(_, inner)| !merger.commute(setup.index, *inner))
    {
        shared.fill((0, 0));
        for point in slots.iter().map(|&point| board.follow(point, merger.undo(setup))) {
            board.exits(point).iter().for_each(|&(outer, _)| {
                shared[usize::from(outer)] = (shared[usize::from(outer)].0 + 1, point)
            });
        }
        let few = shared.iter().zip(0..).filter(|((count, _), outer)| {
            (1..=most_shared).contains(count) && !merger.commute(setup.index, *outer)
        });
        families.extend(few.map(|(&(count, witness), outer)| Family {
            outer,
            setup,
            inner,
            shared: count as u16,
            witness,
        }));
    }
    families
}
