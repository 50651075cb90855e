//! Commutators of four to eight moves whose two parts share few pieces.
//!
//! A commutator moves only the pieces that its parts share and those that take their places. So one
//! shared piece makes a pure 3-cycle, and counting shared pieces finds them without applying any.

use crate::runtime::parallel::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::library::Library;
use super::tracker::PieceTracker;
use crate::model::Merger;
use crate::model::Step;
use crate::perm::Point;
use crate::runtime::{Control, Grant, Stop};

const MOST_PURE: usize = 2_000_000;
/// Pure cycles are topped up to this many algs with those that move a few pieces more.
const USEFUL: usize = 250_000;
const MOST_SHARED: usize = 6;
/// The most pairs of powers that are tried of two moves.
const MOST_POWERS: usize = 64;
/// The most arrows in all commutators of two moves.
const MOST_ARROWS: usize = 8_000_000;

/// While libraries are made and joined, they take this many times their own size.
const WHILE_MADE: usize = 3;

/// The commutators of move `outer` with move `inner`, which is conjugated by `setup`.
///
/// Those with fewest shared pieces sort first, and otherwise they are scattered, so that any prefix is a fair sample.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CommutatorFamily {
    shared: u16,
    scatter: u32,
    outer: u16,
    setup: Step,
    inner: u16,
    /// One shared piece.
    witness: Point,
}

/// Scratch space for working out what commutators do.
struct CommutatorMaker<'a> {
    tracker: &'a PieceTracker,
    merger: &'a Merger,
    library: Library,
    points: Vec<Point>,
    arrows: Vec<(Point, Point)>,
}

impl<'a> CommutatorMaker<'a> {
    fn new(tracker: &'a PieceTracker, merger: &'a Merger) -> Self {
        Self { tracker, merger, library: Library::default(), points: Vec::new(), arrows: Vec::new() }
    }

    /// Adds `[outer, inner]`, given the pieces that both change, unless it moves more than `most`.
    fn add(&mut self, outer: Step, inner: &[Step], shared: &[Point], most: usize) {
        let (tracker, merger) = (self.tracker, self.merger);
        self.points.clear();
        for &point in shared {
            let before_inner = merger.inverse(inner).fold(point, |point, step| tracker.follow(point, step));
            self.points.extend([
                point,
                tracker.follow(point, merger.undo(outer)),
                before_inner,
                tracker.follow(before_inner, merger.undo(outer)),
            ]);
        }
        let mut word = vec![outer];
        word.extend(inner.iter().copied().chain([merger.undo(outer)]).chain(merger.inverse(inner)));
        tracker.arrows(&word, &mut self.points, &mut self.arrows);
        if (1..=most).contains(&self.arrows.len()) {
            // The other shifts are commutators of other powers.
            let shifts = if inner.len() == 1 { 1 } else { word.len() / 2 };
            self.library.add(&mut word, &mut self.arrows, shifts, tracker);
        }
    }
}

/// The slots of `slots` that a move changes.
fn shared_with(tracker: &PieceTracker, index: u16, slots: impl Iterator<Item = Point>) -> Vec<Point> {
    slots.filter(|&point| tracker.exits(point).iter().any(|(exit, _)| *exit == index)).collect()
}

/// Every commutator of two moves, or as many as fit, those that move fewest pieces first.
///
/// The limits on a library's size are divided by `thrift`.
pub(crate) fn of_two_moves(
    tracker: &PieceTracker,
    merger: &Merger,
    thrift: usize,
    control: &Control,
) -> Result<(Library, Grant), Stop> {
    let meetings: usize = tracker.slots.iter().flatten().map(|&point| tracker.exits(point).len()).sum();
    let _pairs = control.grant(8 * meetings + 64 * tracker.slots.len().pow(2))?;
    let moves = tracker.slots.len() as u16;
    let clashing = (0..moves).into_par_iter().flat_map_iter(|inner| {
        let mut shared = vec![Vec::new(); moves.into()];
        tracker.slots[usize::from(inner)].iter().for_each(|&point| {
            tracker.exits(point).iter().for_each(|&(outer, _)| shared[usize::from(outer)].push(point))
        });
        shared
            .into_iter()
            .zip(0..)
            .filter(move |(_, outer)| !merger.commute(*outer, inner))
            .map(move |(shared, outer)| (outer, inner, shared))
    });
    let mut pairs: Vec<(u16, u16, Vec<Point>)> = clashing.collect();
    pairs.sort_by_key(|(.., shared)| shared.len());
    let (mut algs, mut arrows) = (0, 0);
    let fitting = pairs.iter().take_while(|(outer, inner, shared)| {
        let powers = merger.powers(*outer).count() * merger.powers(*inner).count();
        (algs, arrows) = (algs + powers, arrows + 3 * shared.len() * powers);
        arrows <= MOST_ARROWS / thrift
    });
    pairs.truncate(fitting.count());
    let mut grant =
        control.grant(WHILE_MADE * Library::bytes_for(algs, 4 * algs, arrows.min(MOST_ARROWS / thrift)))?;
    let make = |pairs: &[(u16, u16, Vec<Point>)]| {
        let mut maker = CommutatorMaker::new(tracker, merger);
        for (outer, inner, shared) in pairs {
            control.check()?;
            for (outer, inner) in powers_of_both(*outer, *inner, merger) {
                maker.add(outer, &[inner], shared, u16::MAX.into());
            }
        }
        Ok(maker.library)
    };
    let library =
        Library::joined(&pairs.par_chunks(1000).map(make).collect::<Result<Vec<_>, Stop>>()?, control)?;
    grant.resize(library.bytes())?;
    Ok((library, grant))
}

fn powers_of_both(outer: u16, inner: u16, merger: &Merger) -> impl Iterator<Item = (Step, Step)> {
    merger.powers(outer).flat_map(move |outer| merger.powers(inner).map(move |inner| (outer, inner)))
}

/// Commutators of a move with a conjugated move: the pure 3-cycles, and more where those are few.
pub(crate) fn of_conjugates(
    tracker: &PieceTracker,
    merger: &Merger,
    thrift: usize,
    control: &Control,
) -> Result<(Vec<Library>, Grant), Stop> {
    let most_shared = if merger.steps.len() > 200 { 1 } else { MOST_SHARED };
    let most =
        |family: &CommutatorFamily| if family.shared == 1 { MOST_PURE / thrift } else { USEFUL / thrift };
    let algs_in = |family: &CommutatorFamily| {
        4 * merger.powers(family.outer).count() * merger.powers(family.inner).count()
    };
    // Keeps the first families in their order, and the first pure one of each track.
    let keep_first = |families: &mut Vec<CommutatorFamily>| {
        families.par_sort_unstable();
        let (mut algs, mut served) = (0, FxHashSet::default());
        families.retain(|family| {
            algs += algs_in(family);
            let is_first = family.shared == 1 && served.insert(tracker.seats[family.witness as usize].part);
            is_first || algs <= most(family)
        });
    };
    let (mut families, mut grant) = (Vec::new(), control.grant(0)?);
    let at_once = (MOST_PURE / thrift / tracker.slots.len().pow(2).max(1)).max(1);
    for setups in merger.steps.chunks(at_once) {
        control.check()?;
        families.par_extend(
            setups.par_iter().flat_map_iter(|&setup| families_with(setup, most_shared, tracker, merger)),
        );
        grant.resize(2 * size_of_val(&families[..]))?;
        keep_first(&mut families);
    }
    let bytes = |family: &CommutatorFamily| {
        let algs = algs_in(family).min(4 * MOST_POWERS);
        Library::bytes_for(algs, 8 * algs, 3 * usize::from(family.shared) * algs)
    };
    grant.resize(WHILE_MADE * families.iter().map(bytes).sum::<usize>())?;
    let make = |families: &[CommutatorFamily]| {
        let mut maker = CommutatorMaker::new(tracker, merger);
        control.check()?;
        for &CommutatorFamily { outer, setup, inner, shared, witness, .. } in families {
            let conjugated = tracker.slots[usize::from(inner)]
                .iter()
                .map(|&point| tracker.follow(point, merger.undo(setup)));
            let shared = if shared == 1 { vec![witness] } else { shared_with(tracker, outer, conjugated) };
            for (outer, inner) in powers_of_both(outer, inner, merger).take(MOST_POWERS) {
                maker.add(outer, &[setup, inner, merger.undo(setup)], &shared, 3 * MOST_SHARED);
            }
        }
        Ok(maker.library)
    };
    Ok((families.par_chunks(500).map(make).collect::<Result<_, Stop>>()?, grant))
}

fn families_with(
    setup: Step,
    most_shared: usize,
    tracker: &PieceTracker,
    merger: &Merger,
) -> Vec<CommutatorFamily> {
    let mut families = Vec::new();
    let mut shared = vec![(0, 0); tracker.slots.len()];
    for (slots, inner) in
        tracker.slots.iter().zip(0..).filter(|(_, inner)| !merger.commute(setup.index, *inner))
    {
        shared.fill((0, 0));
        for point in slots.iter().map(|&point| tracker.follow(point, merger.undo(setup))) {
            tracker.exits(point).iter().for_each(|&(outer, _)| {
                shared[usize::from(outer)] = (shared[usize::from(outer)].0 + 1, point)
            });
        }
        let few = shared.iter().zip(0..).filter(|((count, _), outer)| {
            (1..=most_shared).contains(count) && !merger.commute(setup.index, *outer)
        });
        families.extend(few.map(|(&(count, witness), outer)| CommutatorFamily {
            outer,
            setup,
            inner,
            shared: count as u16,
            scatter: xxh3_64(bytemuck::cast_slice(&[outer, setup.index, setup.power, inner])) as u32,
            witness,
        }));
    }
    families
}
