//! The 48 rotations and reflections of the cube.

use std::sync::LazyLock;

use super::cube::{CORNERS, Cube, KINDS, Kind};
use super::turn::{CubeFace, FaceTurn};

/// How many symmetries keep the U-D axis. They come first in [`CubeSymmetry::all`].
pub(super) const UPRIGHT: usize = 16;

/// A rotation or reflection of the whole cube.
#[derive(Clone, Debug)]
pub(super) struct CubeSymmetry {
    /// Where each face goes.
    faces: [CubeFace; 6],
    is_mirror: bool,
    /// For edges and then corners: where each slot goes, and on which side its marked face lands.
    slots: [Vec<(usize, usize)>; 2],
}

static ALL: LazyLock<Vec<CubeSymmetry>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for axes in [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]] {
        for reversed in 0..8 {
            let image = |face: usize| axes[face % 3] + 3 * ((face / 3) ^ (reversed >> (face % 3) & 1));
            all.push(CubeSymmetry::new(std::array::from_fn(|face| CubeFace::ALL[image(face)])));
        }
    }
    all
});

impl CubeSymmetry {
    /// All of them, the identity first.
    pub(crate) fn all() -> &'static [Self] {
        &ALL
    }

    pub(crate) fn upright() -> &'static [Self] {
        &ALL[..UPRIGHT]
    }

    /// The rotation that stands an axis upright.
    pub(crate) fn raising(axis: usize) -> &'static Self {
        &ALL[(3 - axis) % 3 * UPRIGHT]
    }

    /// The rotation of the whole cube that follows a clockwise turn of `face`.
    pub(crate) fn about(face: CubeFace) -> Self {
        let mut faces = CubeFace::ALL;
        for corner in CORNERS.slots {
            if let Some(side) = corner.iter().position(|&other| other == face) {
                faces[corner[(side + 1) % 3] as usize] = corner[(side + 2) % 3];
            }
        }
        Self::new(faces)
    }

    fn new(faces: [CubeFace; 6]) -> Self {
        let image = |kind: &Kind, slot: &[CubeFace]| {
            let holds_all =
                |other: &&[CubeFace]| slot.iter().all(|&face| other.contains(&faces[face as usize]));
            let target = kind.slots.iter().take_while(|other| !holds_all(other)).count();
            (target, kind.slots[target].iter().take_while(|&&face| face != faces[slot[0] as usize]).count())
        };
        let [corners, edges]: [Vec<_>; 2] =
            KINDS.map(|kind| kind.slots.iter().map(|slot| image(kind, slot)).collect());
        let (target, side) = corners[0];
        let is_mirror = CORNERS.slots[target][(side + 1) % 3] != faces[CORNERS.slots[0][1] as usize];
        Self { faces, is_mirror, slots: [edges, corners] }
    }

    pub(crate) fn inverse(&self) -> Self {
        let mut faces = CubeFace::ALL;
        for face in CubeFace::ALL {
            faces[self.faces[face as usize] as usize] = face;
        }
        Self::new(faces)
    }

    /// Where a slot goes, and on which of that slot's sides its marked face lands.
    #[inline(always)]
    pub(crate) fn slot(&self, kind: &Kind, slot: usize) -> (usize, usize) {
        self.slots[kind.sides() - 2][slot]
    }

    /// The position in which only the pieces of `face` have followed this rotation.
    pub(crate) fn turning(&self, face: CubeFace) -> Cube {
        Cube::from_fn(|kind, piece| {
            let (slot, twist) =
                if kind.slots[piece].contains(&face) { self.slot(kind, piece) } else { (piece, 0) };
            (slot, (piece, twist))
        })
    }

    /// The image of a turn.
    pub(crate) fn turn(&self, turn: FaceTurn) -> FaceTurn {
        let image = FaceTurn::from_index(self.faces[turn.face() as usize] as usize * 3 + turn.quarters() - 1);
        if self.is_mirror { image.inverse() } else { image }
    }

    /// The image of a position: the images of its solutions solve it.
    pub(crate) fn cube(&self, cube: &Cube) -> Cube {
        Cube::from_fn(|kind, slot| {
            let (piece, twist) = cube.get(kind, slot);
            let ((slot, slot_side), (piece, piece_side)) = (self.slot(kind, slot), self.slot(kind, piece));
            let twist = if self.is_mirror { kind.sides() - twist } else { twist };
            (slot, (piece, slot_side + twist + kind.sides() - piece_side))
        })
    }
}

/// A cube with each axis upright in turn, then its inverse likewise. All six are equally far from solved.
pub(super) fn views(cube: &Cube) -> [Cube; 6] {
    let sides = [*cube, cube.inverse()];
    std::array::from_fn(|view| CubeSymmetry::raising(view % 3).cube(&sides[view / 3]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_image_of_a_position_comes_from_the_images_of_its_turns() {
        let turns = [0, 4, 8, 9, 14, 15, 3, 7].map(FaceTurn::from_index);
        for symmetry in CubeSymmetry::all() {
            let images = turns.map(|turn| symmetry.turn(turn));
            assert_eq!(symmetry.cube(&Cube::SOLVED.after(&turns)), Cube::SOLVED.after(&images));
            assert_eq!(images.map(|turn| symmetry.inverse().turn(turn)), turns);
        }
    }

    #[test]
    fn each_axis_can_be_raised() {
        assert!(FaceTurn::all().all(|turn| CubeSymmetry::raising(turn.axis()).turn(turn).axis() == 0));
    }
}
