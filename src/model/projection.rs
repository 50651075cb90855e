//! Smaller puzzles made from one: with orbits or twists dropped, or with orbits split into tracks.

use std::sync::Arc;

use super::{Axis, Definition, Move, MoveSet, Orbit, Pattern, Symmetry, tracks};
use crate::perm::{Cycles, Permutation, Point};

/// A map from the points of one definition to those of a smaller one.
#[derive(Clone, Debug)]
pub(crate) struct Projection {
    orbits: Vec<Orbit>,
    point_of: Vec<Option<Point>>,
    /// For each new point, the first old point that maps to it.
    origins: Vec<Point>,
    label_of: Vec<Option<Point>>,
    solved: Pattern,
}

/// The slots of an old orbit that make a new one.
struct KeptSlots<'a> {
    name: String,
    orbit: &'a Orbit,
    /// One point of each slot.
    points: Vec<Point>,
    twists: Twists,
}

#[derive(Clone, Copy, PartialEq)]
enum Twists {
    Kept,
    /// All stickers of a piece become one.
    Merged,
    /// Only the listed point of each slot stays: the slot determines the rest.
    Implied,
}

impl Projection {
    /// Keeps some orbits whole, perhaps without their twists.
    pub(crate) fn of_orbits(
        definition: &Definition,
        is_kept: impl Fn(usize) -> bool,
        keeps_twists: bool,
    ) -> Self {
        let twists = if keeps_twists { Twists::Kept } else { Twists::Merged };
        let kept = definition.orbits.iter().enumerate().filter(|(index, _)| is_kept(*index));
        let parts = kept.map(|(_, orbit)| KeptSlots {
            name: orbit.name.clone(),
            orbit,
            points: (0..orbit.slots).map(|slot| orbit.point(slot, 0)).collect(),
            twists,
        });
        Self::new(definition, parts)
    }

    /// Makes an orbit of each track that moves, with no twist where the slot determines it.
    pub(crate) fn of_tracks(definition: &Definition, moves: &MoveSet) -> Self {
        let mut tracks = tracks(definition, moves.iter().map(Move::cycles));
        tracks.retain(|track| !track.is_still());
        let parts = tracks.chunk_by(|one, other| one.orbit == other.orbit).flat_map(|siblings| {
            siblings.iter().map(|track| {
                let orbit = &definition.orbits[track.orbit];
                let suffix = if siblings.len() > 1 {
                    format!("_p{}", orbit.split(track.zeros[0]).0)
                } else {
                    String::new()
                };
                let twists = if track.twists == 1 { Twists::Implied } else { Twists::Kept };
                KeptSlots {
                    name: format!("{}{suffix}", orbit.name),
                    orbit,
                    points: track.zeros.clone(),
                    twists,
                }
            })
        });
        let mut projection = Self::new(definition, parts);
        projection.orbits.iter_mut().for_each(|orbit| orbit.home.clear());
        projection
    }

    fn new<'a>(definition: &Definition, parts: impl Iterator<Item = KeptSlots<'a>>) -> Self {
        let labels = definition.solved.labels();
        let mut point_of = vec![None; labels.len()];
        let (mut orbits, mut origins, mut keys) = (Vec::new(), Vec::new(), Vec::new());
        for KeptSlots { name, orbit, points, twists } in parts {
            let slots: Vec<usize> = points.iter().map(|&point| orbit.split(point).0).collect();
            let is_whole = twists == Twists::Kept && slots.len() == orbit.slots;
            orbits.push(Orbit {
                name,
                slots: slots.len(),
                twists: if twists == Twists::Kept { orbit.twists } else { 1 },
                first: origins.len() as Point,
                faces: slots.iter().flat_map(|&slot| orbit.faces_of(slot)).copied().collect(),
                numbers: slots.iter().filter_map(|&slot| orbit.numbers.get(slot)).copied().collect(),
                home: if is_whole { orbit.home.clone() } else { Vec::new() },
                slot_names: slots.iter().filter_map(|&slot| orbit.slot_names.get(slot)).cloned().collect(),
                symbols: if is_whole { orbit.symbols.clone() } else { Vec::new() },
            });
            for (&slot, &listed) in slots.iter().zip(&points) {
                let whole = orbit.point(slot, 0)..orbit.point(slot + 1, 0);
                let (kept, together) = match twists {
                    Twists::Kept => (whole, 1),
                    Twists::Merged => (whole, orbit.twists),
                    Twists::Implied => (listed..listed + 1, 1),
                };
                for first in kept.step_by(together) {
                    let merged = first as usize..first as usize + together;
                    point_of[merged.clone()].fill(Some(origins.len() as Point));
                    keys.push(labels[merged].iter().min().copied());
                    origins.push(first);
                }
            }
        }
        let solved = Pattern::from_keys(keys);
        let mut label_of = vec![None; labels.len()];
        for (&label, point) in labels.iter().zip(&point_of) {
            label_of[label as usize] =
                point.map(|point| solved.labels()[point as usize]).or(label_of[label as usize]);
        }
        Self { orbits, point_of, origins, label_of, solved }
    }

    /// The smaller puzzle. It loses the rotations that mix kept pieces with dropped ones.
    pub(crate) fn definition(&self, full: &Definition) -> Definition {
        let mut notation = full.notation.clone();
        let axis = |axis: &Axis| {
            let slices =
                axis.slices.iter().map(|slice| self.cycles(slice)).collect::<Option<_>>().unwrap_or_default();
            Axis { slices, whole: axis.whole.clone(), ..*axis }
        };
        let axes: Vec<Axis> = full.axes.iter().map(axis).collect();
        notation.fixed.retain(|_, turns| turns.iter().all(|turn| !axes[turn.axis].slices.is_empty()));
        notation.mirrored_faces = full.mirrored_faces().map(<[u8]>::to_vec);
        let symmetry = |symmetry: &Symmetry| {
            Some(Symmetry { points: self.transform(&symmetry.points)?, faces: symmetry.faces.clone() })
        };
        Definition {
            fingerprint: Default::default(),
            name: full.name.clone(),
            orbits: self.orbits.clone(),
            solved: self.solved.clone(),
            axes,
            notation,
            rotations: full.rotations.iter().filter_map(symmetry).collect(),
            mirror: full.mirror.as_ref().and_then(symmetry),
        }
    }

    /// The same moves on the smaller puzzle. `None` if one mixes kept pieces with dropped ones.
    pub(crate) fn moves(&self, moves: &MoveSet, smaller: &Arc<Definition>) -> Option<MoveSet> {
        let project = |turn: &Move| {
            let cycles = self.cycles(&turn.cycles)?;
            Some(Move {
                order: cycles.order_within(turn.order)?,
                cycles,
                name: turn.name.clone(),
                written: turn.written.clone(),
                body: turn.body.clone(),
                ..*turn
            })
        };
        moves.iter().map(project).collect::<Option<_>>().map(|moves| MoveSet::new(smaller, moves))
    }

    /// `None` if a dropped piece sits in a kept slot.
    pub(crate) fn state(&self, state: &Pattern) -> Option<Pattern> {
        let label = |&origin: &Point| self.label_of[state.labels()[origin as usize] as usize];
        self.origins.iter().map(label).collect::<Option<_>>().map(Pattern::from_labels)
    }

    /// `None` if a dropped piece comes to a kept slot.
    pub(crate) fn transform(&self, transform: &Permutation) -> Option<Permutation> {
        let source = |&origin: &Point| self.point_of[transform.sources()[origin as usize] as usize];
        self.origins.iter().map(source).collect::<Option<_>>().map(Permutation::trusted)
    }

    /// A solved state in which more looks alike, as one of the smaller puzzle.
    pub(crate) fn mask(&self, mask: &Pattern) -> Pattern {
        let mut least = vec![Point::MAX; self.origins.len()];
        for (point, &label) in self.point_of.iter().zip(mask.labels()) {
            point.iter().for_each(|&point| least[point as usize] = least[point as usize].min(label));
        }
        Pattern::from_keys(least)
    }

    /// A transform of the smaller puzzle as one of the full puzzle, which leaves dropped pieces alone.
    pub(crate) fn restore(&self, transform: &Permutation) -> Permutation {
        let source = |(new, point): (&Option<Point>, Point)| {
            new.map_or(point, |new| {
                self.origins[transform.sources()[new as usize] as usize]
                    + (point - self.origins[new as usize])
            })
        };
        Permutation::trusted(self.point_of.iter().zip(0..).map(source).collect())
    }

    /// The new point of an old one, unless it was dropped.
    pub(crate) fn point(&self, point: Point) -> Option<Point> {
        self.point_of[point as usize]
    }

    fn cycles(&self, cycles: &Cycles) -> Option<Cycles> {
        let mut projected = Cycles::default();
        for cycle in cycles.iter() {
            let images: Vec<Point> = cycle.iter().filter_map(|&point| self.point(point)).collect();
            let Some(&least) = images.iter().min() else { continue };
            if images.len() < cycle.len() {
                return None;
            }
            // Merged points make several cycles into one. It is taken from the cycle with its least origin.
            if cycle.contains(&self.origins[least as usize]) {
                let period = images[1..]
                    .iter()
                    .position(|&image| image == images[0])
                    .map_or(images.len(), |index| index + 1);
                projected.push(images[..period].iter().copied());
            }
        }
        Some(projected)
    }
}
