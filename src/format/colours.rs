//! Telling pieces by their colours, and working out which colour belongs to which face.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Definition, Pattern, face_mask};
use crate::perm::Point;
use crate::runtime::{Allowance, Control};

/// The pieces of one puzzle, by colour.
#[derive(Clone, Debug)]
pub(crate) struct Colouring {
    /// For each point, the least point to which a rotation takes it. A sticker never leaves its class.
    classes: Vec<Point>,
    /// From a class and the faces clockwise from a sticker in it, to that sticker's home.
    homes: FxHashMap<(Point, u128), Point>,
}

/// A slot whose colours make no piece that is left.
pub(crate) struct Sighting {
    pub slot: Point,
    pub flaw: Flaw,
}

pub(crate) enum Flaw {
    Repeated,
    Opposite,
    Mirrored,
    Unknown,
    AlsoAt(Point),
}

fn key(faces: impl IntoIterator<Item = u8>) -> u128 {
    faces.into_iter().fold(0, |key, face| key << 5 | u128::from(face))
}

/// The first point of each slot, and the number of its points.
fn slots(definition: &Definition) -> impl Iterator<Item = (usize, usize)> {
    definition
        .orbits
        .iter()
        .flat_map(|orbit| orbit.points().step_by(orbit.twists).map(|first| (first, orbit.twists)))
}

impl Colouring {
    pub(crate) fn new(definition: &Definition) -> Self {
        let classes = definition.rotation_classes();
        let mut homes = FxHashMap::default();
        for orbit in &definition.orbits {
            for point in orbit.points() {
                let (slot, twist) = orbit.split(point as Point);
                let faces = orbit.faces_of(slot);
                homes
                    .entry((classes[point], key(faces.iter().copied().cycle().skip(twist).take(faces.len()))))
                    .or_insert(point as Point);
            }
        }
        Self { classes, homes }
    }

    /// The position in which each point has its colour, where colour `c` is that of face `scheme[c]`.
    pub(crate) fn state(
        &self,
        definition: &Definition,
        colours: &[u8],
        scheme: &[u8],
    ) -> Result<Pattern, Sighting> {
        let faces: Vec<u8> = colours.iter().map(|&colour| scheme[usize::from(colour)]).collect();
        let mut labels = Vec::with_capacity(faces.len());
        let mut seen_at: FxHashMap<Point, Point> = FxHashMap::default();
        let mut duplicate = None;
        for (first, size) in slots(definition) {
            let (slot, shown) = (first as Point, &faces[first..first + size]);
            let Some(&home) = self.homes.get(&(self.classes[first], key(shown.iter().copied()))) else {
                return Err(Sighting { slot, flaw: self.flaw(definition, first, shown) });
            };
            let twist = definition.orbit_of(home).split(home).1;
            let home = home as usize - twist;
            labels.extend((0..size).map(|step| definition.solved.labels()[home + (twist + step) % size]));
            if let Some(other) = (size > 1).then(|| seen_at.insert(home as Point, slot)).flatten() {
                duplicate.get_or_insert(Sighting { slot, flaw: Flaw::AlsoAt(other) });
            }
        }
        duplicate.map_or_else(|| Ok(Pattern::from_labels(labels)), Err)
    }

    fn flaw(&self, definition: &Definition, first: usize, shown: &[u8]) -> Flaw {
        let mask = face_mask(shown);
        let is_opposite_pair = |ends: &[crate::model::Grip]| {
            ends.iter().all(|end| end.faces.count_ones() == 1 && end.faces & mask != 0)
        };
        if (mask.count_ones() as usize) < shown.len() {
            Flaw::Repeated
        } else if definition.notation.grips.chunks(2).any(is_opposite_pair) {
            Flaw::Opposite
        } else if self.homes.contains_key(&(self.classes[first], key(shown.iter().rev().copied()))) {
            Flaw::Mirrored
        } else {
            Flaw::Unknown
        }
    }

    /// The ways to match colours with faces that leave fewest impossible pieces, those nearest to solved first.
    pub(crate) fn schemes(&self, definition: &Definition, colours: &[u8]) -> Vec<Vec<u8>> {
        let faces = definition.faces().len();
        let mut agreement = vec![vec![0usize; faces]; faces];
        for (&colour, face) in
            colours.iter().zip((0..colours.len() as Point).filter_map(|point| definition.face_of(point)))
        {
            agreement[usize::from(colour)][face] += 1;
        }
        let pieces: FxHashSet<(Point, &[u8])> = slots(definition)
            .filter(|(_, size)| *size > 1)
            .map(|(first, size)| (self.classes[first], &colours[first..first + size]))
            .collect();
        // Each next colour is the one that completes the most pieces, so that a wrong guess shows early.
        let mut levels: Vec<SchemeLevel<'_>> = Vec::new();
        for _ in 0..faces {
            let is_placed = |colour: &u8| levels.iter().any(|level| level.colour == *colour);
            let level = |colour: u8| {
                let completed = pieces.iter().filter(|(_, shown)| {
                    shown.contains(&colour) && shown.iter().all(|other| *other == colour || is_placed(other))
                });
                let mut faces: Vec<u8> = (0..faces as u8).collect();
                faces.sort_by_key(|&face| {
                    std::cmp::Reverse(agreement[usize::from(colour)][usize::from(face)])
                });
                SchemeLevel { colour, faces, completed: completed.copied().collect() }
            };
            let touching = |colour: u8| {
                pieces
                    .iter()
                    .filter(|(_, shown)| shown.contains(&colour))
                    .flat_map(|(_, shown)| *shown)
                    .filter(|other| is_placed(other))
                    .count()
            };
            let next = (0..faces as u8)
                .filter(|colour| !is_placed(colour))
                .map(level)
                .max_by_key(|level| (level.completed.len(), touching(level.colour)));
            levels.extend(next);
        }
        let mut found = Vec::new();
        for flaws in [0, 1, 2, 4] {
            if found.is_empty() {
                self.extend(
                    &levels,
                    &mut vec![u8::MAX; faces],
                    flaws,
                    &mut found,
                    &mut Allowance::new(1_000_000, &Control::default()),
                );
            }
        }
        let score = |scheme: &Vec<u8>| {
            scheme.iter().zip(&agreement).map(|(&face, row)| row[usize::from(face)]).sum::<usize>()
        };
        found.sort_by_key(|scheme| std::cmp::Reverse(score(scheme)));
        found
    }

    fn extend(
        &self,
        levels: &[SchemeLevel<'_>],
        scheme: &mut Vec<u8>,
        flaws: usize,
        found: &mut Vec<Vec<u8>>,
        allowance: &mut Allowance<'_>,
    ) {
        let Some((level, rest)) = levels.split_first() else { return found.push(scheme.clone()) };
        for &face in &level.faces {
            // Twice the rotations of the largest solid: every scheme that the pieces allow, and its mirror image.
            if scheme.contains(&face)
                || found.len() == 120
                || allowance.spend(1 + level.completed.len()).is_err()
            {
                continue;
            }
            scheme[usize::from(level.colour)] = face;
            let is_flawed = |(class, shown): &&(Point, &[u8])| {
                !self
                    .homes
                    .contains_key(&(*class, key(shown.iter().map(|&colour| scheme[usize::from(colour)]))))
            };
            if let Some(flaws) = flaws.checked_sub(level.completed.iter().filter(is_flawed).count()) {
                self.extend(rest, scheme, flaws, found, allowance);
            }
            scheme[usize::from(level.colour)] = u8::MAX;
        }
    }
}

/// One colour in the search for a scheme.
struct SchemeLevel<'a> {
    colour: u8,
    /// The faces to try, the likeliest first.
    faces: Vec<u8>,
    /// The pieces all of whose colours have a face once this one has.
    completed: Vec<(Point, &'a [u8])>,
}
