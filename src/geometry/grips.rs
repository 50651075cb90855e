//! The axes of a puzzle, their slices, and the names that each family of puzzles gives them.

use nalgebra::Vector3;

use super::dissection::Dissection;
use super::pieces::CutPieces;
use super::solid::{Solid, SolidAxis};
use super::{Cut, CutKind, Shape};
use crate::model::{Axis, Grip, Notation, Symmetry, Turn, face_mask};
use crate::perm::Cycles;

/// Every axis of the solid: those with cuts in order of first mention, then the rest.
#[derive(Clone, Debug)]
pub(crate) struct Grips {
    pub axes: Vec<CutAxis>,
}

#[derive(Clone, Debug)]
pub(crate) struct CutAxis {
    pub kind: CutKind,
    pub line: &'static SolidAxis,
    /// The heights of its planes, from the first grip inwards.
    pub depths: Vec<f64>,
}

/// The skewb's and the tetrahedra's own names for grips, as the WCA has them.
const SKEWB_NAMES: [(&str, &str); 8] = [
    ("UBL", "U"),
    ("ULF", "UL"),
    ("UFR", "F"),
    ("URB", "UR"),
    ("DLB", "B"),
    ("DRF", "D"),
    ("DFL", "L"),
    ("DBR", "R"),
];
const TETRAHEDRON_NAMES: [(&str, &str); 6] =
    [("FRL", "U"), ("DFL", "L"), ("DRF", "R"), ("DLR", "B"), ("L", "BL"), ("R", "BR")];

impl CutAxis {
    pub(crate) fn is_cut(&self) -> bool {
        !self.depths.is_empty()
    }
}

impl Grips {
    pub(crate) fn new(solid: &'static Solid, cuts: &[Cut]) -> Self {
        let shares_axes = |one: CutKind, other: CutKind| {
            one == other || !(solid.has_like_ends(one) || solid.has_like_ends(other))
        };
        let mut axes: Vec<CutAxis> = Vec::with_capacity(solid.axes.iter().map(Vec::len).sum());
        for kind in cuts.iter().map(|cut| cut.kind).chain(CutKind::ALL) {
            if axes.iter().any(|axis| shares_axes(axis.kind, kind)) {
                continue;
            }
            let mut depths = Vec::new();
            for cut in cuts.iter().filter(|cut| shares_axes(cut.kind, kind)) {
                depths.push(if cut.kind == kind { cut.depth } else { -cut.depth });
                depths.extend(solid.has_like_ends(kind).then_some(-cut.depth));
            }
            depths.sort_by(|one, other| other.total_cmp(one));
            depths.dedup_by(|next, kept| *kept - *next < 1e-10);
            axes.extend(solid.axes[kind as usize].iter().map(|line| CutAxis {
                kind,
                line,
                depths: depths.clone(),
            }));
        }
        Self { axes }
    }

    pub(crate) fn cut_axes(&self) -> impl Iterator<Item = &CutAxis> {
        self.axes.iter().take_while(|axis| axis.is_cut())
    }

    /// The slice that holds the middle of a sticker, on each axis that has cuts.
    pub(crate) fn slices_at(&self, middle: Vector3<f64>) -> impl Iterator<Item = u16> {
        // No tolerance needed: a sticker's middle is never on a plane.
        self.cut_axes().map(move |axis| {
            let height = axis.line.direction.dot(&middle);
            axis.depths.partition_point(|&depth| depth > height) as u16
        })
    }

    fn slices(&self, kind: CutKind) -> usize {
        self.axes.iter().find(|axis| axis.kind == kind).map_or(1, |axis| axis.depths.len() + 1)
    }

    fn has_only(&self, kind: CutKind) -> bool {
        self.cut_axes().all(|axis| axis.kind == kind)
    }

    /// Each slice of each axis as a permutation, and the names for them.
    pub(crate) fn moves(
        &self,
        solid: &Solid,
        dissection: &Dissection,
        pieces: &CutPieces,
        rotations: &[Symmetry],
    ) -> (Vec<Axis>, Notation) {
        let mut notation = self.notation(solid, dissection, pieces);
        // The further points of an oriented centre follow its first, and lie in the same slices.
        let mut slices_of: Vec<&[u16]> = vec![&[]; pieces.solved.labels().len()];
        pieces
            .point_of
            .iter()
            .zip(dissection.slices())
            .for_each(|(&point, slices)| slices_of[point as usize] = slices);
        for point in 1..slices_of.len() {
            slices_of[point] = slices_of[point - usize::from(slices_of[point].is_empty())];
        }
        let axis = |(index, axis): (usize, &CutAxis)| {
            let whole = rotations[axis.line.rotation].points.cycles();
            let slices = if axis.is_cut() {
                let count = axis.depths.len() + 1;
                let mut slices: Vec<Cycles> =
                    (0..count).map(|_| Cycles::with_capacity(whole.support().len() / count)).collect();
                whole.iter().for_each(|cycle| {
                    slices[usize::from(slices_of[cycle[0] as usize][index])].push(cycle.iter().copied())
                });
                slices
            } else {
                vec![whole]
            };
            Axis {
                slices,
                order: axis.line.order,
                whole: [&notation.grips[2 * index].name, "v"].concat(),
                is_cut: axis.is_cut(),
            }
        };
        let mut axes: Vec<Axis> = self.axes.iter().enumerate().map(axis).collect();
        self.add_fixed_names(solid, &mut notation, &mut axes);
        (axes, notation)
    }

    fn is_skewb(&self, solid: &Solid) -> bool {
        solid.shape == Shape::Cube && self.has_only(CutKind::Vertex) && self.slices(CutKind::Vertex) == 2
    }

    fn notation(&self, solid: &Solid, dissection: &Dissection, pieces: &CutPieces) -> Notation {
        let has_face_cut = self.slices(CutKind::Face) > 1;
        let faces =
            solid.faces.iter().map(|face| if has_face_cut { face.common_name } else { face.name }.to_owned());
        let mut notation = Notation { faces: faces.collect(), ..Notation::default() };
        let is_tetraminx = solid.shape == Shape::Tetrahedron && self.slices(CutKind::Edge) == 1;
        let piece_counts = pieces.orbits.iter().map(|orbit| (orbit.slots, orbit.twists));
        let is_pyraminx = is_tetraminx
            && self.axes[0].depths.len() == 2
            && dissection.per_face() == 9
            && piece_counts.eq([(4, 3), (4, 3), (6, 2)]);
        let own_names: &[(&str, &str)] = match () {
            () if is_tetraminx => &TETRAHEDRON_NAMES,
            () if self.is_skewb(solid) => &SKEWB_NAMES,
            () => &[],
        };
        notation.grips.reserve(2 * self.axes.len());
        for faces in self.axes.iter().flat_map(|axis| &axis.line.grips) {
            let mut name = notation.join_faces(faces.iter().copied());
            if let Some((_, own)) = own_names.iter().find(|(usual, _)| *usual == name) {
                name = (*own).to_owned();
            } else if faces.len() == 2 && own_names.iter().any(|(_, own)| *own == name) {
                name.insert(1, '_');
            }
            let mask = face_mask(faces);
            notation.grips.push(Grip { name, faces: mask, swaps_case: is_pyraminx && faces.len() == 3 });
        }
        notation
    }

    /// Adds the names that are not built from a grip, and lets the usual ones name whole axes.
    fn add_fixed_names(&self, solid: &Solid, notation: &mut Notation, axes: &mut [Axis]) {
        let face_slices = self.slices(CutKind::Face);
        let (middle, all) = ((face_slices - 1) / 2..face_slices / 2 + 1, 0..usize::MAX);
        // (name, grip, slices from that grip, amount, whether the axis goes by this name)
        let mut names = Vec::with_capacity(16);
        notation.fixed.reserve(16);
        match solid.shape {
            Shape::Cube => {
                let is_usual = self.has_only(CutKind::Face) || self.is_skewb(solid);
                names.extend(
                    [("x", "R"), ("y", "U"), ("z", "F")]
                        .map(|(name, grip)| (name, grip, all.clone(), 1, is_usual)),
                );
                if face_slices >= 3 {
                    // The Greek letters are those of Winning Ways.
                    let slices = [
                        ("M", "L"),
                        ("E", "D"),
                        ("S", "F"),
                        ("α", "R"),
                        ("β", "L"),
                        ("γ", "B"),
                        ("δ", "F"),
                        ("ε", "D"),
                        ("ω", "U"),
                    ];
                    names.extend(slices.map(|(name, grip)| (name, grip, middle.clone(), 1, false)));
                    names.extend(
                        [("m", "L"), ("e", "D"), ("s", "F")]
                            .map(|(name, grip)| (name, grip, 1..face_slices - 1, 1, false)),
                    );
                }
            }
            Shape::Tetrahedron => names.push((
                "y",
                "FRL",
                all,
                1,
                self.axes[0].kind == CutKind::Face && self.slices(CutKind::Edge) == 1,
            )),
            Shape::Octahedron => names.extend([
                ("y", "U", all.clone(), 1, false),
                ("z", "F", all.clone(), 1, false),
                ("T", "ULFR", all, 1, false),
            ]),
            Shape::Dodecahedron => {
                let is_usual = face_slices == 3;
                names.extend([
                    ("y", "U", all.clone(), 1, is_usual),
                    ("z", "F", all.clone(), 1, false),
                    ("x2", "ER", all, 1, is_usual),
                ]);
                if face_slices >= 3 {
                    let turns = [("R++", "L", -2), ("R--", "L", 2), ("D++", "U", -2), ("D--", "U", 2)];
                    names.extend(
                        turns.map(|(name, grip, amount)| (name, grip, 1..face_slices, amount, false)),
                    );
                }
            }
            Shape::Icosahedron => names.push(("y", "UGJMQ", all, 1, false)),
        }
        for (name, grip, slices, amount, names_axis) in names {
            let faces = solid.faces_named(grip);
            let Some(grip) =
                self.axes.iter().flat_map(|axis| &axis.line.grips).position(|grip| *grip == faces)
            else {
                continue;
            };
            let axis = &mut axes[grip / 2];
            let turn =
                Turn::from_grip(grip, slices.start..slices.end.min(axis.slices.len()), axis.slices.len());
            notation.fixed.insert(name.into(), vec![Turn { amount: turn.amount * amount, ..turn }]);
            if names_axis {
                axis.whole = name.into();
            }
        }
    }
}
