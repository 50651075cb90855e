//! Every piece, slice and symmetry of one puzzle.

use std::ops::Range;
use std::sync::OnceLock;

use xxhash_rust::xxh3::Xxh3;

use super::{Notation, Pattern, Piece};
use crate::perm::{Cycles, OtherPuzzle, Permutation, Point};

/// A puzzle's pieces and every way to turn them. A [`MoveSet`](super::MoveSet) selects from it.
#[derive(Clone, Debug)]
pub struct Definition {
    pub(crate) name: String,
    pub(crate) orbits: Vec<Orbit>,
    pub(crate) solved: Pattern,
    pub(crate) axes: Vec<Axis>,
    pub(crate) notation: Notation,
    /// The ways to hold the whole puzzle, the identity first. A file has none.
    pub(crate) rotations: Vec<Symmetry>,
    /// The reflection that swaps left and right.
    pub(crate) mirror: Option<Symmetry>,
    pub(crate) fingerprint: OnceLock<u128>,
}

/// A rotation or reflection of the whole puzzle.
#[derive(Clone, Debug)]
pub(crate) struct Symmetry {
    pub points: Permutation,
    /// Where each face goes.
    pub faces: Vec<u8>,
}

/// Slots that hold one kind of piece.
#[derive(Clone, Debug, Default)]
pub(crate) struct Orbit {
    pub(crate) name: String,
    pub(crate) slots: usize,
    pub(crate) twists: usize,
    pub(crate) first: Point,
    /// For each slot, its faces clockwise from the marked one. A file has none.
    pub(crate) faces: Vec<u8>,
    /// For each slot, its number among the slots with the same faces, or 0 if it is the only one.
    pub(crate) numbers: Vec<u32>,
    /// The solved pieces as a file numbers them. Empty if they count up from 0 with no twist.
    pub(crate) home: Vec<Piece>,
    /// The names that a file gives to the slots, if any.
    pub(crate) slot_names: Vec<String>,
    /// The signs that a file gives to each piece in each twist, if any.
    pub(crate) symbols: Vec<String>,
}

/// Pieces told apart by their number of stickers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    /// Three or more stickers.
    Corner,
    /// Two stickers.
    Edge,
    /// One sticker.
    Center,
}

/// Slices that turn about one line. Each move of a file is an axis with one slice.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    /// One clockwise step of each slice, counted and seen from the axis's first grip.
    pub slices: Vec<Cycles>,
    /// The number of steps in a full turn.
    pub order: usize,
    /// The word for one step of all slices together.
    pub whole: String,
    /// False if the axis only turns the whole puzzle.
    pub is_cut: bool,
}

/// Adjacent slices of one axis, turned by some steps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Turn {
    pub axis: usize,
    pub slices: Range<usize>,
    pub amount: i64,
}

impl Turn {
    /// One clockwise step of some of `count` slices, counted from 0 at a grip. Axis `a` has grips `2a` and `2a + 1`.
    pub(crate) fn from_grip(grip: usize, slices: Range<usize>, count: usize) -> Self {
        match grip % 2 {
            0 => Self { axis: grip / 2, slices, amount: 1 },
            _ => Self { axis: grip / 2, slices: count - slices.end..count - slices.start, amount: -1 },
        }
    }
}

impl Orbit {
    /// Its name, such as `CORNERS`.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The number of slots, and so of pieces.
    pub(crate) fn pieces(&self) -> usize {
        self.slots
    }

    /// Its points, slot by slot.
    pub(crate) fn points(&self) -> Range<usize> {
        self.first as usize..self.first as usize + self.slots * self.twists
    }

    /// The kind of its pieces, if the puzzle was built from cuts.
    pub(crate) fn kind(&self) -> Option<PieceKind> {
        match self.stickers() {
            0 => None,
            1 => Some(PieceKind::Center),
            2 => Some(PieceKind::Edge),
            _ => Some(PieceKind::Corner),
        }
    }

    pub(crate) fn stickers(&self) -> usize {
        self.faces.len() / self.slots
    }

    pub(crate) fn point(&self, slot: usize, twist: usize) -> Point {
        self.first + (slot * self.twists + twist) as Point
    }

    /// The slot of one of its points, and the steps clockwise from that slot's marked face.
    pub(crate) fn split(&self, point: Point) -> (usize, usize) {
        let (offset, twists) = (point - self.first, self.twists as Point);
        ((offset / twists) as usize, (offset % twists) as usize)
    }

    /// The first point of the slot that holds one of its points.
    pub(crate) fn slot_start(&self, point: Point) -> Point {
        self.point(self.split(point).0, 0)
    }

    pub(crate) fn faces_of(&self, slot: usize) -> &[u8] {
        &self.faces[slot * self.stickers()..][..self.stickers()]
    }
}

impl PieceKind {
    /// "corner", "edge" or "centre".
    pub fn noun(self) -> &'static str {
        match self {
            Self::Corner => "corner",
            Self::Edge => "edge",
            Self::Center => "centre",
        }
    }
}

impl Definition {
    /// The name that the catalogue or a file gives, or else the description.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name, the number of pieces and the number of orientations of each orbit, in the order of their points.
    pub fn orbit_sizes(&self) -> impl Iterator<Item = (&str, usize, usize)> {
        self.orbits.iter().map(|orbit| (orbit.name(), orbit.slots, orbit.twists))
    }

    /// Equal for puzzles whose positions and algs mean the same, whatever their names and selected moves.
    pub(crate) fn fingerprint(&self) -> u128 {
        *self.fingerprint.get_or_init(|| {
            let mut hasher = Xxh3::new();
            hasher.update(bytemuck::cast_slice(self.solved.labels()));
            hasher.update(format!("{:?}", Vec::from_iter(self.orbit_sizes())).as_bytes());
            for axis in &self.axes {
                for slice in &axis.slices {
                    let lengths: Vec<u32> = slice.iter().map(|cycle| cycle.len() as u32).chain([0]).collect();
                    hasher.update(bytemuck::cast_slice(&lengths));
                    hasher.update(bytemuck::cast_slice(slice.support()));
                }
                hasher.update(&(axis.order as u32).to_ne_bytes());
            }
            hasher.digest128()
        })
    }

    /// Refuses a value of this puzzle that was given to `other`, unless they are the same.
    pub(crate) fn check_same(&self, other: &Self, value: &'static str) -> Result<(), OtherPuzzle> {
        let is_same = std::ptr::eq(self, other) || self.fingerprint() == other.fingerprint();
        if is_same { Ok(()) } else { Err(OtherPuzzle(value)) }
    }

    pub(crate) fn solved(&self) -> &Pattern {
        &self.solved
    }

    /// The number of points.
    pub fn points(&self) -> usize {
        self.solved.labels().len()
    }

    /// The names of the faces. A file has none.
    pub fn faces(&self) -> &[String] {
        &self.notation.faces
    }

    /// The face on which a point lies, which is its colour when solved.
    pub(crate) fn face_of(&self, point: Point) -> Option<usize> {
        let orbit = self.orbit_of(point);
        let (slot, twist) = orbit.split(point);
        let faces = orbit.faces_of(slot);
        faces.get(twist % faces.len().max(1)).map(|&face| usize::from(face))
    }

    pub(crate) fn orbit_index(&self, point: Point) -> usize {
        self.orbits.partition_point(|orbit| orbit.first <= point) - 1
    }

    pub(crate) fn orbit_of(&self, point: Point) -> &Orbit {
        &self.orbits[self.orbit_index(point)]
    }

    /// Rearranges `contents`, which has an entry for each point, by `turns` made `times` times.
    pub(crate) fn apply_turns<T: Copy>(&self, turns: &[Turn], times: i64, contents: &mut [T]) {
        if let [turn] = turns {
            let axis = &self.axes[turn.axis];
            let amount = times % axis.order as i64 * turn.amount;
            axis.slices[turn.slices.clone()].iter().for_each(|slice| slice.apply(amount, contents));
        } else {
            self.cycles_of(turns, 1).apply(times, contents);
        }
    }

    /// The effect of `turns` made `times` times.
    pub(crate) fn cycles_of(&self, turns: &[Turn], times: i64) -> Cycles {
        let mut cycles = Cycles::default();
        if let [turn] = turns {
            let axis = &self.axes[turn.axis];
            let amount = times % axis.order as i64 * turn.amount;
            axis.slices[turn.slices.clone()].iter().for_each(|slice| cycles.push_power(slice, amount));
        } else {
            let mut effect = Permutation::identity(self.points());
            turns.chunks(1).for_each(|turn| self.apply_turns(turn, 1, effect.sources_mut()));
            cycles.push_power(&effect.cycles(), times);
        }
        cycles
    }

    /// For each point, the least point to which a rotation takes it.
    pub(crate) fn rotation_classes(&self) -> Vec<Point> {
        let mut classes: Vec<Point> = (0..self.points() as Point).collect();
        for rotation in &self.rotations {
            classes
                .iter_mut()
                .zip(rotation.points.sources())
                .for_each(|(class, &source)| *class = source.min(*class));
        }
        classes
    }

    /// Says whether the pieces at two points have the same shape, so that one fits the other's slot.
    pub(crate) fn are_alike(&self, one: Point, other: Point) -> bool {
        let is_beside_other = |point: Point| self.orbit_index(point) == self.orbit_index(other);
        is_beside_other(one)
            || self.rotations.iter().any(|rotation| is_beside_other(rotation.points.sources()[one as usize]))
    }

    pub(crate) fn is_rotation(&self, turn: &Turn) -> bool {
        let axis = &self.axes[turn.axis];
        !axis.is_cut || (axis.slices.len() > 1 && turn.slices.len() == axis.slices.len())
    }
}
