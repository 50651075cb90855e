//! The puzzle's own frame: which way it is held, as its pieces tell.

use rustc_hash::FxHashSet;

use super::{Definition, Orbit, Pattern, relabelling};
use crate::perm::{Cycles, Point};

/// Pieces that every slice moves only as a rotation of the whole puzzle would: a 3x3x3's centres, a
/// pyraminx's corners. They say which face has which colour.
#[derive(Clone, Debug)]
pub(crate) struct Core {
    orbit: Orbit,
    /// For each rotation, the pieces that it puts in the orbit's slots.
    arrangements: Vec<Vec<Point>>,
}

impl Core {
    /// The core with fewest stickers, if the puzzle has one.
    pub(crate) fn of(definition: &Definition) -> Option<Self> {
        // Only pieces that sit on axes can keep together, and those are fewer than the rotations.
        let mut orbits: Vec<&Orbit> =
            definition.orbits.iter().filter(|orbit| orbit.slots < definition.rotations.len()).collect();
        orbits.sort_by_key(|orbit| orbit.stickers());
        orbits.into_iter().find_map(|orbit| Self::in_orbit(definition, orbit))
    }

    fn in_orbit(definition: &Definition, orbit: &Orbit) -> Option<Self> {
        let solved = &definition.solved;
        let rotated = definition.rotations.iter().map(|rotation| solved.then(&rotation.points));
        let core =
            Self { arrangements: rotated.map(|state| pieces(orbit, &state)).collect(), orbit: orbit.clone() };
        let tells_rotations_apart =
            core.arrangements.iter().collect::<FxHashSet<_>>().len() == core.arrangements.len();
        let mut slices = definition.axes.iter().flat_map(|axis| &axis.slices);
        let keeps_together = slices.all(|slice| core.arrangements.contains(&core.after(slice)));
        (tells_rotations_apart && keeps_together).then_some(core)
    }

    /// The pieces in its slots after one turn from solved.
    fn after(&self, turn: &Cycles) -> Vec<Point> {
        let (home, points) = (&self.arrangements[0], self.orbit.points());
        let mut pieces = home.clone();
        for (from, to) in turn.arrows().filter(|(_, to)| points.contains(&(*to as usize))) {
            let arriving = points.contains(&(from as usize)).then(|| home[self.orbit.split(from).0]);
            pieces[self.orbit.split(to).0] = arriving.unwrap_or(Point::MAX);
        }
        pieces
    }

    /// Says whether a turn carries its pieces to other slots.
    pub(crate) fn is_moved_by(&self, turn: &Cycles) -> bool {
        self.after(turn) != self.arrangements[0]
    }

    /// Says whether a mask leaves all its pieces apart.
    pub(crate) fn shows_in(&self, mask: &Pattern) -> bool {
        pieces(&self.orbit, mask).into_iter().collect::<FxHashSet<_>>().len() == self.orbit.slots
    }

    /// One point of each of its pieces.
    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        (0..self.orbit.slots).map(|slot| self.orbit.point(slot, 0))
    }

    /// The place among the puzzle's rotations of the way that a position is held.
    pub(crate) fn rotation_of(&self, state: &Pattern) -> Option<usize> {
        let pieces = pieces(&self.orbit, state);
        self.arrangements.iter().position(|arrangement| *arrangement == pieces)
    }
}

/// The least label in each slot, which names its piece however that is twisted.
fn pieces(orbit: &Orbit, state: &Pattern) -> Vec<Point> {
    let slots = state.labels()[orbit.points()].chunks(orbit.twists);
    slots.filter_map(|labels| labels.iter().copied().min()).collect()
}

impl Definition {
    /// For each rotation, the relabelling that makes the puzzle look solved when it is solved and held that way.
    pub(crate) fn recolourings(&self) -> Vec<Vec<Point>> {
        let rotated = self.rotations.iter().map(|rotation| self.solved.then(&rotation.points));
        rotated.map(|state| relabelling(&state, &self.solved)).collect()
    }

    /// The rotation by which a position is held: as its core says, or else the one with most stickers at home.
    pub(crate) fn rotation_of(&self, state: &Pattern) -> Option<usize> {
        let wrong = |&index: &usize| state.differences(&self.solved.then(&self.rotations[index].points));
        match Core::of(self) {
            Some(core) => core.rotation_of(state),
            None => (0..self.rotations.len()).min_by_key(wrong),
        }
    }
}
