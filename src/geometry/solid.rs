//! A Platonic solid in space, with its symmetries. Its faces are at distance 1 from the centre.

use std::f64::consts::{PI, TAU};
use std::sync::OnceLock;

use nalgebra::{Matrix3, Point2, Rotation3, Unit, Vector2, Vector3};

use rustc_hash::FxHashMap;

use super::shapes::{self, Conventions};
use super::{CutKind, Shape};
use crate::model::face_mask;

#[derive(Debug)]
pub(crate) struct Solid {
    pub shape: Shape,
    pub table: &'static Conventions,
    pub faces: Vec<Face>,
    /// The number of edges of a face.
    pub sides: usize,
    /// The distance from the middle of a face to its edges.
    pub apothem: f64,
    /// The face, vertex and edge axes.
    pub axes: [Vec<SolidAxis>; 3],
    /// The identity first.
    pub rotations: Vec<Motion>,
    pub mirror: Motion,
    /// For the faces of each grip, as bits: where its pieces come in an orbit, and their marked face.
    pub slot_ranks: FxHashMap<u32, (usize, u32)>,
    /// The corners of a face, clockwise.
    pub outline: Vec<Point2<f64>>,
}

#[derive(Debug)]
pub(crate) struct Face {
    pub name: &'static str,
    /// Its name on a puzzle with face cuts.
    pub common_name: &'static str,
    pub letter: char,
    pub colour: [u8; 3],
    /// The edge to which an oriented centre points.
    pub zero_edge: usize,
    /// Clockwise. Edge `j` is shared with `neighbours[j]`.
    pub neighbours: Vec<u8>,
    /// Takes (x, y, 1) on the face, with edge 0 towards +y, to space.
    pub frame: Matrix3<f64>,
}

#[derive(Debug)]
pub(crate) struct SolidAxis {
    /// The faces at each end, the marked one first.
    pub grips: [Vec<u8>; 2],
    /// Towards the first grip.
    pub direction: Unit<Vector3<f64>>,
    pub order: usize,
    /// The place in [`Solid::rotations`] of one step clockwise.
    pub rotation: usize,
}

/// A symmetry. It takes edge `j` of face `f` to edge `shifts[f] + j` of `faces[f]`, or `- j` if mirrored.
#[derive(Debug)]
pub(crate) struct Motion {
    pub faces: Vec<u8>,
    pub shifts: Vec<usize>,
    pub is_mirrored: bool,
}

/// The direction in which edge `edge` lies from the middle of a face.
pub(crate) fn edge_direction(edge: f64, sides: usize) -> Vector2<f64> {
    let (sine, cosine) = (TAU * edge / sides as f64).sin_cos();
    Vector2::new(sine, cosine)
}

impl Face {
    pub(crate) fn normal(&self) -> Vector3<f64> {
        self.frame.column(2).into()
    }

    pub(crate) fn place(&self, point: &Point2<f64>) -> Vector3<f64> {
        self.frame * point.to_homogeneous()
    }

    pub(crate) fn edge_to(&self, neighbour: u8) -> usize {
        self.neighbours
            .iter()
            .position(|&face| face == neighbour)
            .expect("the table lists neighbours both ways")
    }
}

impl Solid {
    pub(crate) fn of(shape: Shape) -> &'static Self {
        static SOLIDS: [OnceLock<Solid>; 5] = [const { OnceLock::new() }; 5];
        SOLIDS[shape as usize].get_or_init(|| Self::new(shape))
    }

    fn new(shape: Shape) -> Self {
        let table = shapes::table(shape);
        let mut faces = read_faces(table);
        let sides = faces[0].neighbours.len();
        // The angle between the normals of neighbours follows from the Schläfli symbol.
        let bend = 2.0 * ((PI / table.valence as f64).cos() / (PI / sides as f64).sin()).acos();
        fold(&mut faces, bend);
        let up = direction_of(&faces, &split_name(&faces, table.up));
        let right = up.cross(&direction_of(&faces, &split_name(&faces, "F"))).normalize();
        let upright = Matrix3::from_rows(&[right, *up, right.cross(&up)].map(|row| row.transpose()));
        faces.iter_mut().for_each(|face| face.frame = upright * face.frame);

        let spins = (0..sides)
            .map(|steps| Rotation3::from_axis_angle(&Vector3::z_axis(), -TAU * steps as f64 / sides as f64));
        let flags = faces.iter().flat_map(|face| spins.clone().map(|spin| face.frame * spin.matrix()));
        let rotations: Vec<Motion> =
            flags.map(|flag| motion(&faces, &(flag * faces[0].frame.transpose()))).collect();
        let axis = |names: &str, kind: usize| {
            let (first, second) = names.split_once('/').expect("an axis has two grips");
            let grips = [first, second].map(|name| split_name(&faces, name));
            let (direction, order) = (direction_of(&faces, &grips[0]), [sides, table.valence, 2][kind]);
            let step = motion(&faces, Rotation3::from_axis_angle(&direction, -TAU / order as f64).matrix());
            SolidAxis {
                grips,
                direction,
                order,
                rotation: usize::from(step.faces[0]) * sides + step.shifts[0],
            }
        };
        let axes: [Vec<SolidAxis>; 3] =
            [0, 1, 2].map(|kind| table.axes[kind].split(' ').map(|names| axis(names, kind)).collect());
        let mirror = motion(&faces, &Matrix3::from_diagonal(&Vector3::new(-1.0, 1.0, 1.0)));
        let listed = table.slot_order.split_whitespace().map(|name| split_name(&faces, name));
        let mut slot_ranks = FxHashMap::default();
        for (rank, grip) in
            listed.chain(axes.iter().flatten().flat_map(|axis| axis.grips.clone())).enumerate()
        {
            slot_ranks.entry(face_mask(&grip)).or_insert((rank, grip[0].into()));
        }
        let apothem = (bend / 2.0).tan();
        let corner = |edge: usize| {
            Point2::from(edge_direction(edge as f64 - 0.5, sides) * (apothem / (PI / sides as f64).cos()))
        };
        Self {
            shape,
            table,
            faces,
            sides,
            apothem,
            axes,
            rotations,
            mirror,
            slot_ranks,
            outline: (0..sides).map(corner).collect(),
        }
    }

    /// The lowest and the highest point of the solid, along a grip of this kind.
    pub(crate) fn reach(&self, kind: CutKind) -> (f64, f64) {
        let (direction, outline) = (self.axes[kind as usize][0].direction, &self.outline);
        let heights = self
            .faces
            .iter()
            .flat_map(|face| outline.iter().map(move |corner| face.place(corner).dot(&direction)));
        heights.fold((0.0, 0.0), |(low, high), height| (height.min(low), height.max(high)))
    }

    /// False for the face and vertex axes of the tetrahedron, whose two ends differ.
    pub(crate) fn has_like_ends(&self, kind: CutKind) -> bool {
        let [first, second] = &self.axes[kind as usize][0].grips;
        first.len() == second.len()
    }

    pub(crate) fn faces_named(&self, name: &str) -> Vec<u8> {
        split_name(&self.faces, name)
    }
}

fn read_faces(table: &Conventions) -> Vec<Face> {
    let rows: Vec<Vec<&'static str>> =
        table.faces.iter().map(|row| row.split_whitespace().collect()).collect();
    let index = |name: &&str| {
        rows.iter().position(|row| row[0] == *name).expect("the table names its own faces") as u8
    };
    let face = |row: &Vec<&'static str>| {
        let [_, red, green, blue] =
            u32::from_str_radix(row[3], 16).expect("a colour is hexadecimal").to_be_bytes();
        Face {
            name: row[0],
            common_name: row[1],
            letter: row[2].as_bytes()[0].into(),
            colour: [red, green, blue],
            zero_edge: row[5..]
                .iter()
                .position(|name| *name == row[4])
                .expect("a centre points to a neighbour"),
            neighbours: row[5..].iter().map(index).collect(),
            frame: Matrix3::zeros(),
        }
    };
    rows.iter().map(face).collect()
}

/// Gives each face its frame, from face 0 outwards.
fn fold(faces: &mut [Face], bend: f64) {
    let sides = faces[0].neighbours.len();
    let towards =
        |edge: usize| Rotation3::from_axis_angle(&Vector3::z_axis(), -TAU * edge as f64 / sides as f64);
    // Over the edge at +y, to a frame whose +y points back at that edge.
    let over = Rotation3::from_axis_angle(&Vector3::x_axis(), -bend)
        * Rotation3::from_axis_angle(&Vector3::z_axis(), PI);
    faces[0].frame = Matrix3::identity();
    let mut placed = vec![0u8];
    for index in 0..faces.len() {
        let (face, frame) = (placed[index], faces[usize::from(placed[index])].frame);
        for (edge, next) in faces[usize::from(face)].neighbours.clone().into_iter().enumerate() {
            if !placed.contains(&next) {
                placed.push(next);
                let next = &mut faces[usize::from(next)];
                next.frame = frame * (towards(edge) * over * towards(next.edge_to(face)).inverse()).matrix();
            }
        }
    }
}

fn split_name(faces: &[Face], mut name: &str) -> Vec<u8> {
    let next = || {
        let face = faces.iter().position(|face| name.starts_with(face.name))?;
        name = &name[faces[face].name.len()..];
        Some(face as u8)
    };
    std::iter::from_fn(next).collect()
}

fn direction_of(faces: &[Face], grip: &[u8]) -> Unit<Vector3<f64>> {
    Unit::new_normalize(grip.iter().map(|&face| faces[usize::from(face)].normal()).sum())
}

fn motion(faces: &[Face], matrix: &Matrix3<f64>) -> Motion {
    // No tolerance to tune: the normals of two faces are at least 41 degrees apart.
    let image = |face: &Face| {
        let normal = matrix * face.normal();
        faces
            .iter()
            .position(|other| other.normal().dot(&normal) > 0.9)
            .expect("a symmetry maps faces to faces") as u8
    };
    let images: Vec<u8> = faces.iter().map(image).collect();
    let shift = |(face, &image): (&Face, &u8)| {
        faces[usize::from(image)].edge_to(images[usize::from(face.neighbours[0])])
    };
    Motion {
        shifts: faces.iter().zip(&images).map(shift).collect(),
        is_mirrored: matrix.determinant() < 0.0,
        faces: images,
    }
}
