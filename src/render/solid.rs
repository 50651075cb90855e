//! A puzzle in perspective, at rest or in the middle of a turn.

use std::f64::consts::TAU;
use std::ops::Range;

use nalgebra::{Point2, Rotation3, Unit, Vector2, Vector3};

use super::figure::{Figure, Fill, Outline, Patch};
use super::{Colour, flat};
use crate::geometry::{Model, Sticker, clip};
use crate::model::{Definition, Turn};

const SIZE: f64 = 500.0;

/// Where the eye is. The explorer starts from there too.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct Viewpoint {
    /// The angle by which the puzzle is turned to show its right side.
    pub yaw: f64,
    /// The angle by which it is then tipped to show its top.
    pub pitch: f64,
    /// From the centre to the eye.
    pub distance: f64,
    /// From the centre to a vertex.
    pub radius: f64,
}

/// Adjacent slices that turn together: the part of the solid between two heights on an axis.
#[derive(Clone, Debug)]
pub(crate) struct Slab {
    pub direction: Unit<Vector3<f64>>,
    /// The plane at each end, unless the solid ends there.
    pub top: Option<f64>,
    pub bottom: Option<f64>,
    /// How far it turns, counter-clockwise about `direction`.
    pub angle: f64,
}

/// Projects one puzzle.
pub(crate) struct Camera<'a> {
    model: &'a Model,
    stickers: Vec<Sticker>,
    viewpoint: Viewpoint,
    /// The width of the gap between stickers.
    line: f64,
}

impl Viewpoint {
    pub(crate) fn of(model: &Model) -> Self {
        let degrees = [(50.0, 20.0), (33.0, 28.0), (11.0, 28.0), (20.0, 27.0), (13.0, 17.0)];
        let (yaw, pitch): (f64, f64) = degrees[model.shape() as usize];
        let radius = model.radius();
        Self { yaw: yaw.to_radians(), pitch: pitch.to_radians(), distance: 5.5 * radius, radius }
    }
}

impl Slab {
    /// The solid as a turn divides it, from the first grip down. The slab that turns is marked.
    pub(crate) fn of_turn(model: &Model, turn: &Turn) -> Vec<(Self, bool)> {
        let axis = &model.grips.axes[turn.axis];
        let slab = |slices: Range<usize>| {
            let is_turning = slices == turn.slices;
            let steps = if is_turning { turn.amount as f64 } else { 0.0 };
            let slab = Self {
                direction: axis.line.direction,
                top: slices.start.checked_sub(1).map(|plane| axis.depths[plane]),
                bottom: axis.depths.get(slices.end - 1).copied(),
                angle: -TAU * steps / axis.line.order as f64,
            };
            (slab, is_turning)
        };
        let parts = [0..turn.slices.start, turn.slices.clone(), turn.slices.end..axis.depths.len() + 1];
        parts.into_iter().filter(|slices| !slices.is_empty()).map(slab).collect()
    }

    /// Its flat ends, each clockwise as seen from outside it, as stickers are.
    pub(crate) fn ends(&self, model: &Model) -> Vec<Vec<Vector3<f64>>> {
        let top = self.top.map(|top| model.section(&-self.direction.into_inner(), -top));
        top.into_iter().chain(self.bottom.map(|bottom| model.section(&self.direction, bottom))).collect()
    }

    /// How far inside it a place is.
    fn depth_of(&self, place: &Vector3<f64>) -> [f64; 2] {
        let height = self.direction.dot(place);
        [self.top.map_or(1.0, |top| top - height), self.bottom.map_or(1.0, |bottom| height - bottom)]
    }
}

impl<'a> Camera<'a> {
    pub(crate) fn new(model: &'a Model, definition: &Definition) -> Self {
        let mut camera =
            Self { model, stickers: model.outlines(definition), viewpoint: Viewpoint::of(model), line: 0.0 };
        camera.line = (camera.whole().typical_room() * 0.22).min(5.0);
        camera
    }

    /// The puzzle at rest, with room for any slice to turn.
    pub(crate) fn whole(&self) -> Figure {
        self.slab(&Slab { direction: Vector3::y_axis(), top: None, bottom: None, angle: 0.0 }, 0.0)
    }

    /// The puzzle at rest, as large as fits.
    pub(crate) fn still(&self) -> Figure {
        let Figure { size, mut shapes, .. } = self.whole();
        shapes.iter_mut().flat_map(|shape| &mut shape.outlines).flatten().for_each(|corner| corner.y *= -1.0);
        Figure::fitted(shapes, size, 14.0)
    }

    /// The slabs of a turn from back to front, which no angle changes: a plane parts any two.
    pub(crate) fn slabs(&self, turn: &Turn) -> Vec<(Slab, bool)> {
        let eye = self.view().inverse() * Vector3::z() * self.viewpoint.distance;
        let mut slabs = Slab::of_turn(self.model, turn);
        let nearness = |(slab, _): &(Slab, bool)| slab.depth_of(&eye).into_iter().fold(0.0, f64::min);
        slabs.sort_by(|one, other| nearness(one).total_cmp(&nearness(other)));
        slabs
    }

    /// What shows of one slab when it has made some `part` of its turn.
    pub(crate) fn slab(&self, slab: &Slab, part: f64) -> Figure {
        let pose = self.view() * Rotation3::from_axis_angle(&slab.direction, slab.angle * part);
        let project = |corners: &[Vector3<f64>]| -> Outline {
            corners.iter().map(|corner| self.project(&(pose * corner))).collect()
        };
        let stroke = Some((Colour::PLASTIC, self.line));
        let ends = slab.ends(self.model).into_iter().map(|end| project(&end)).filter(is_facing);
        let inside = Fill::Plain(Colour::PLASTIC.towards(Colour::WHITE, 0.08), 1.0);
        let mut shapes: Vec<Patch> = ends.map(|end| Patch { stroke, ..Patch::new(end, inside) }).collect();
        let light = Vector3::new(-0.25, 0.62, 0.74).normalize();
        for stickers in self.stickers.chunk_by(|one, other| one.face == other.face) {
            let face = stickers[0].face;
            let whole = self.model.in_space(face, &self.model.solid.outline);
            let part = project(&clip(&clip(&whole, |at| slab.depth_of(at)[0]), |at| slab.depth_of(at)[1]));
            if !is_facing(&part) {
                continue;
            }
            for sticker in stickers {
                let corners = self.model.in_space(face, &sticker.outline);
                let middle = corners.iter().sum::<Vector3<f64>>() / corners.len() as f64;
                if slab.depth_of(&middle).iter().all(|depth| *depth > 0.0) {
                    shapes.push(Patch { stroke, ..flat::shape(self.model, sticker, project(&corners)) });
                }
            }
            let lit = (pose * self.model.solid.faces[face].normal()).dot(&light);
            let shadow = Fill::Plain(Colour::BLACK, (0.26 * (0.9 - lit)).clamp(0.0, 0.32));
            shapes.push(Patch { face: Some(self.model.solid.faces[face].name), ..Patch::new(part, shadow) });
        }
        Figure { size: Vector2::repeat(SIZE), shapes, captions: Vec::new() }
    }

    fn view(&self) -> Rotation3<f64> {
        Rotation3::from_axis_angle(&Vector3::x_axis(), self.viewpoint.pitch)
            * Rotation3::from_axis_angle(&Vector3::y_axis(), -self.viewpoint.yaw)
    }

    fn project(&self, place: &Vector3<f64>) -> Point2<f64> {
        let Viewpoint { distance, radius, .. } = self.viewpoint;
        let scale = 0.47 * SIZE / radius * distance / (distance - place.z);
        Point2::new(SIZE / 2.0 + place.x * scale, SIZE / 2.0 - place.y * scale)
    }
}

/// Says whether a projected polygon is still clockwise, and so shows its outside.
fn is_facing(outline: &Outline) -> bool {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    edges.map(|(from, to)| from.coords.perp(&to.coords)).sum::<f64>() > 1e-3
}
