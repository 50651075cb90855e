//! The shape of a puzzle that was built from cuts: where its stickers are, in space and in the net.

use nalgebra::{Point2, Vector3};

use super::dissection::{Dissection, Polygon, reading_order};
use super::grips::Grips;
use super::solid::{Solid, edge_direction};
use super::{Shape, net};
use crate::model::Definition;
use crate::perm::Point;

/// What shows of one point: a sticker, or one wedge of an oriented centre.
pub(crate) struct Sticker {
    pub point: Point,
    pub face: usize,
    /// In the plane of its face, clockwise.
    pub outline: Polygon,
}

/// The part of a convex polygon in which `height`, which is linear, is not negative.
pub(crate) fn clip(polygon: &[Vector3<f64>], height: impl Fn(&Vector3<f64>) -> f64) -> Vec<Vector3<f64>> {
    const FLAT: f64 = 1e-9;
    let mut kept = Vec::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (here, there) = (height(from), height(to));
        kept.extend((here >= -FLAT).then_some(from));
        if here.min(there) < -FLAT && here.max(there) > FLAT {
            kept.push(from.lerp(to, here / (here - there)));
        }
    }
    kept
}

/// Where a puzzle's stickers are.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub(crate) solid: &'static Solid,
    pub(crate) grips: Grips,
    pub(crate) dissection: Dissection,
    /// The point of each sticker, face by face.
    pub(crate) point_of: Vec<Point>,
}

impl Model {
    /// The solid.
    pub(crate) fn shape(&self) -> Shape {
        self.solid.shape
    }

    /// The number of stickers.
    pub(crate) fn stickers(&self) -> usize {
        self.point_of.len()
    }

    /// What shows of every point of `definition`, face by face.
    pub(crate) fn outlines(&self, definition: &Definition) -> Vec<Sticker> {
        let (per_face, sides) = (self.dissection.per_face(), self.solid.sides);
        let mut stickers = Vec::with_capacity(definition.points());
        for (index, &point) in self.point_of.iter().enumerate() {
            let (face, outline) = (index / per_face, &self.dissection.polygons[index % per_face]);
            let orbit = definition.orbit_of(point);
            if orbit.twists == orbit.stickers() {
                stickers.push(Sticker { point, face, outline: outline.clone() });
                continue;
            }
            let whole: Vec<_> = outline.iter().map(Point2::to_homogeneous).collect();
            stickers.extend((0..sides).map(|twist| {
                let edge = (self.solid.faces[face].zero_edge + twist) as f64;
                let [left, right] = [edge - 0.5, edge + 0.5].map(|corner| edge_direction(corner, sides));
                let wedge = clip(&clip(&whole, |at| at.xy().perp(&left)), |at| right.perp(&at.xy()));
                let outline = wedge.iter().map(|at| at.xy().into()).collect();
                Sticker { point: point + twist as Point, face, outline }
            }));
        }
        stickers
    }

    /// A polygon of one face, in space.
    pub(crate) fn in_space(&self, face: usize, outline: &[Point2<f64>]) -> Vec<Vector3<f64>> {
        outline.iter().map(|corner| self.solid.faces[face].place(corner)).collect()
    }

    /// For each face, where its plane lies in the net.
    pub(crate) fn net(&self) -> Vec<nalgebra::Isometry2<f64>> {
        net::unfold(self.solid)
    }

    /// The distance from the centre to a vertex.
    pub(crate) fn radius(&self) -> f64 {
        self.solid.faces[0].place(&self.solid.outline[0]).norm()
    }

    /// The polygon in which a plane meets the solid.
    pub(crate) fn section(&self, direction: &Vector3<f64>, depth: f64) -> Vec<Vector3<f64>> {
        let across = direction.cross(&Vector3::ith(direction.iamin(), 1.0)).normalize() * 2.0 * self.radius();
        let along = direction.cross(&across);
        let square = [across, along, -across, -along].map(|corner| corner + direction * depth);
        let faces = self.solid.faces.iter();
        faces.fold(square.into(), |polygon, face| clip(&polygon, |at| 1.0 - face.normal().dot(at)))
    }

    /// The letter that stands for each face in a facelet string.
    pub(crate) fn face_letters(&self) -> Vec<char> {
        self.solid.faces.iter().map(|face| face.letter).collect()
    }

    /// The usual order of faces in a facelet string.
    pub(crate) fn usual_face_order(&self) -> Vec<u8> {
        let listed = self.solid.faces_named(self.solid.table.facelet_order);
        if listed.is_empty() { (0..self.solid.faces.len() as u8).collect() } else { listed }
    }

    /// For each face, the points of its stickers, row by row as the net shows them.
    pub(crate) fn points_by_face(&self) -> Vec<Vec<Point>> {
        let faces = net::unfold(self.solid).into_iter().zip(self.point_of.chunks(self.dissection.per_face()));
        faces
            .map(|(place, points)| {
                let mut stickers: Vec<usize> = (0..points.len()).collect();
                stickers.sort_by_cached_key(|&sticker| {
                    reading_order(&(place.rotation * self.dissection.middles[sticker]))
                });
                stickers.into_iter().map(|sticker| points[sticker]).collect()
            })
            .collect()
    }
}
