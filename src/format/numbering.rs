//! Other ways to number a puzzle's slots: that of cubing.js, and that of an optimized export.

use std::sync::LazyLock;

use petgraph::unionfind::UnionFind;
use serde::Deserialize;

use super::import::{self, Orbits};
use super::pattern::Reading;
use crate::model::{Definition, MoveSet, Orbit, Pattern, Piece, Projection};
use crate::perm::Point;

/// cubing.js numbers slots in the order in which it happens to cut them, so no rule gives them.
static CUBING: LazyLock<Vec<ForeignOrbits>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../puzzles/cubing-slots.json")).expect("the table is valid")
});

/// The orbits of one puzzle of cubing.js.
#[derive(Deserialize)]
struct ForeignOrbits {
    faces: usize,
    /// The number of axes that have cuts, and of slices on each.
    axes: usize,
    slices: usize,
    orbits: Vec<LayoutOrbit>,
}

#[derive(Deserialize)]
struct LayoutOrbit {
    name: String,
    twists: usize,
    /// The length of the runs of pieces that share the number of their first.
    alike: Option<u32>,
    /// Our name for the marked sticker of each slot.
    slots: String,
}

/// A puzzle's pieces in other orbits and slots.
pub(crate) struct Numbering<'a> {
    /// It has no moves.
    pub theirs: Definition,
    ours: &'a Definition,
    /// Our point for each of theirs.
    points: Vec<Point>,
}

/// The point `steps` clockwise from another in its slot.
fn turned(definition: &Definition, point: Point, steps: usize) -> Point {
    let orbit = definition.orbit_of(point);
    let (slot, twist) = orbit.split(point);
    orbit.point(slot, (twist + steps) % orbit.twists)
}

impl<'a> Numbering<'a> {
    /// That of cubing.js, if it defines a puzzle with these cuts and pieces, and numbers it otherwise.
    pub(crate) fn of_cubing(ours: &'a Definition) -> Option<Self> {
        CUBING.iter().find_map(|layout| Self::of_layout(layout, ours))
    }

    fn of_layout(layout: &ForeignOrbits, ours: &'a Definition) -> Option<Self> {
        let slices = ours.axes.iter().filter(|axis| axis.is_cut).map(|axis| axis.slices.len());
        let pieces: usize = layout.orbits.iter().map(|orbit| orbit.slots.split(' ').count()).sum();
        if ours.faces().len() != layout.faces
            || !slices.eq(vec![layout.slices; layout.axes])
            || ours.orbits.iter().map(Orbit::pieces).sum::<usize>() != pieces
        {
            return None;
        }
        let (mut orbits, mut points) = (Orbits::default(), Vec::new());
        for LayoutOrbit { name, twists, alike, slots } in &layout.orbits {
            let mut home = Vec::new();
            for (sticker, slot) in slots.split(' ').zip(0..) {
                let marked = ours.find_sticker(sticker).ok()?;
                points.extend((0..*twists).map(|steps| turned(ours, marked, steps)));
                // Its centres always have a twist, which ours show only on request.
                let modulus = ours.orbit_of(marked).twists as u32;
                home.push(Piece { label: slot - slot % alike.unwrap_or(1), twist: 0, modulus });
            }
            import::add_orbit(&mut orbits, (name, 0..0), home.len(), *twists).ok()?;
            orbits.list.last_mut()?.home = home;
        }
        Some(Self { theirs: import::still_puzzle("cubing.js", orbits.list), ours, points })
    }

    /// That of an optimized export of `ours` with these moves.
    pub(crate) fn of_optimized(ours: &'a Definition, moves: &MoveSet) -> Self {
        let projection = Projection::of_tracks(ours, moves);
        let optimized = projection.definition(ours);
        let mut points = vec![0; optimized.points()];
        for point in 0..ours.points() as Point {
            if let Some(kept) = projection.point(point) {
                points[kept as usize] = point;
            }
        }
        let orbits = optimized
            .orbits
            .iter()
            .map(|orbit| Orbit { home: optimized.home_pieces(orbit), ..orbit.clone() });
        Self { theirs: import::still_puzzle("optimized", orbits.collect()), ours, points }
    }

    /// What was read in this numbering, in ours.
    pub(crate) fn translate(&self, reading: Reading) -> Reading {
        let mut state = self.ours.solved.clone();
        for (point, home) in self.homes(&reading.state) {
            state.labels_mut()[point as usize] = self.ours.solved.labels()[home as usize];
        }
        let mask = reading.mask.as_ref().map(|mask| {
            let mut alike = UnionFind::new(self.ours.points());
            for (point, other) in self.homes(mask).chain(self.ours.solved.labels().iter().copied().zip(0..)) {
                alike.union(point, other);
            }
            Pattern::from_keys(alike.into_labeling())
        });
        Reading { state, mask: mask.filter(|mask| *mask != self.ours.solved), ..reading }
    }

    /// Each of our points that a state of theirs covers, with a point that looks so when solved.
    fn homes(&self, theirs: &Pattern) -> impl Iterator<Item = (Point, Point)> {
        self.points.iter().zip(theirs.labels()).flat_map(move |(&point, &label)| {
            // They may keep one sticker of a piece whose slot determines its twist.
            let stickers = self.ours.orbit_of(point).twists.div_ceil(self.theirs.orbit_of(label).twists);
            let home = self.points[label as usize];
            (0..stickers).map(move |steps| (turned(self.ours, point, steps), turned(self.ours, home, steps)))
        })
    }
}
