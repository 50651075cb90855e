//! The shape of a puzzle that was built from cuts: where its stickers are, in space and in the net.

use super::dissection::{Dissection, reading_order};
use super::grips::Grips;
use super::solid::Solid;
use super::{Shape, net};
use crate::perm::Point;

/// Where a puzzle's stickers are.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) solid: &'static Solid,
    pub(crate) grips: Grips,
    pub(crate) dissection: Dissection,
    /// The point of each sticker, face by face.
    pub(crate) point_of: Vec<Point>,
}

impl Model {
    /// The solid.
    pub fn shape(&self) -> Shape {
        self.solid.shape
    }

    /// The number of stickers.
    pub fn stickers(&self) -> usize {
        self.point_of.len()
    }

    /// The number of slices on each axis that has cuts.
    pub(crate) fn slice_counts(&self) -> impl Iterator<Item = usize> {
        self.grips.cut_axes().map(|axis| axis.depths.len() + 1)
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
