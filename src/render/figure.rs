//! A flat picture of a puzzle, in no position yet. Down is +y.

use nalgebra::{Point2, Vector2};

use super::Colour;
use crate::perm::Point;

pub(crate) type Outline = Vec<Point2<f64>>;

/// Shapes from back to front, with lettering on top.
#[derive(Clone, Debug, Default)]
pub(crate) struct Figure {
    pub size: Vector2<f64>,
    pub shapes: Vec<Patch>,
    pub captions: Vec<Caption>,
}

#[derive(Clone, Debug)]
pub(crate) struct Patch {
    /// One outline, or several where there are holes or loose lines.
    pub outlines: Vec<Outline>,
    pub fill: Fill,
    /// The colour and width of its line.
    pub stroke: Option<(Colour, f64)>,
    /// The name of the face on which it lies.
    pub face: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fill {
    /// The paint of whichever sticker is at this point.
    Sticker(Point),
    /// A colour and its opacity.
    Plain(Colour, f64),
    /// It is a line, and not closed.
    None,
}

#[derive(Clone, Debug)]
pub(crate) struct Caption {
    pub text: String,
    /// The middle of the text, or of its left end.
    pub at: Point2<f64>,
    pub is_centred: bool,
    pub size: f64,
    pub colour: Colour,
}

/// The least and the greatest coordinates among some corners.
pub(crate) fn bounds<'a>(corners: impl IntoIterator<Item = &'a Point2<f64>>) -> (Point2<f64>, Point2<f64>) {
    let start = (Point2::new(f64::MAX, f64::MAX), Point2::new(f64::MIN, f64::MIN));
    corners.into_iter().fold(start, |(low, high), corner| (low.inf(corner), high.sup(corner)))
}

impl Patch {
    pub(crate) fn new(outline: Outline, fill: Fill) -> Self {
        Self { outlines: vec![outline], fill, stroke: None, face: None }
    }

    pub(crate) fn point(&self) -> Option<Point> {
        if let Fill::Sticker(point) = self.fill { Some(point) } else { None }
    }

    /// Says whether a place is inside it.
    #[cfg(feature = "cli")]
    fn contains(&self, at: &Point2<f64>) -> bool {
        let edges =
            self.outlines.iter().flat_map(|outline| outline.iter().zip(outline.iter().cycle().skip(1)));
        let is_to_the_right = |(from, to): &(&Point2<f64>, &Point2<f64>)| {
            (from.y > at.y) != (to.y > at.y) && ((*to - *from).perp(&(at - *from)) > 0.0) == (to.y > from.y)
        };
        edges.filter(is_to_the_right).count() % 2 == 1
    }

    /// Where lettering goes: its centroid, and roughly the radius of the room there.
    pub(crate) fn seat(&self) -> (Point2<f64>, f64) {
        let outline = &self.outlines[0];
        let (mut twice_area, mut moment, mut perimeter) = (0.0, Vector2::zeros(), 0.0);
        for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            let (from, to) = (from - outline[0], to - outline[0]);
            twice_area += from.perp(&to);
            moment += (from + to) * from.perp(&to) / 3.0;
            perimeter += (to - from).norm();
        }
        if twice_area.abs() < 1e-12 {
            return (outline[0], 0.0);
        }
        (outline[0] + moment / twice_area, twice_area.abs() / perimeter)
    }
}

impl Figure {
    /// Scales shapes, in which up is +y, to fill a picture.
    pub(crate) fn fitted(mut shapes: Vec<Patch>, size: Vector2<f64>, margin: f64) -> Self {
        let (low, high) = bounds(shapes.iter().flat_map(|shape| &shape.outlines).flatten());
        let scale = size.add_scalar(-2.0 * margin).component_div(&(high - low)).min();
        for corner in shapes.iter_mut().flat_map(|shape| &mut shape.outlines).flatten() {
            let offset = (*corner - nalgebra::center(&low, &high)) * scale;
            *corner = Point2::new(size.x / 2.0 + offset.x, size.y / 2.0 - offset.y);
        }
        Self { size, shapes, captions: Vec::new() }
    }

    pub(crate) fn stickers(&self) -> impl Iterator<Item = (&Patch, Point)> {
        self.shapes.iter().filter_map(|shape| Some((shape, shape.point()?)))
    }

    /// The room in a typical sticker, as [`Shape::seat`] measures it.
    pub(crate) fn typical_room(&self) -> f64 {
        let mut rooms: Vec<f64> = self.stickers().take(4000).map(|(shape, _)| shape.seat().1).collect();
        rooms.sort_by(f64::total_cmp);
        rooms.get(rooms.len() / 2).copied().unwrap_or(1.0)
    }

    /// The point at each pixel between two corners, row by row.
    #[cfg(feature = "cli")]
    pub(crate) fn points_by_pixel(
        &self,
        low: Point2<f64>,
        scale: f64,
        high: Point2<f64>,
    ) -> Vec<Vec<Option<Point>>> {
        let pixel = |at: Point2<f64>| ((at - low) * scale).map(|length| (length - 1e-6).ceil() as usize);
        let mut grid = vec![vec![None; pixel(high).x]; pixel(high).y];
        for (shape, point) in self.stickers() {
            let (from, to) = bounds(shape.outlines.iter().flatten());
            let (from, to) = (pixel(from).map(|index| index.saturating_sub(1)), pixel(to));
            for (row, line) in grid.iter_mut().enumerate().take(to.y).skip(from.y) {
                for (column, found) in line.iter_mut().enumerate().take(to.x).skip(from.x) {
                    // Off centre by a hair, so that no pixel lies on a cut.
                    let at = low + Vector2::new(column as f64 + 0.501, row as f64 + 0.502) / scale;
                    *found = shape.contains(&at).then_some(point).or(*found);
                }
            }
        }
        grid
    }

    /// Draws a line round each sticker: a `part` of its room wide, but no more than `most`.
    pub(crate) fn outlined(mut self, colour: Colour, part: f64, most: f64) -> Self {
        let stroke = Some((colour, most.min(self.typical_room() * part)));
        self.shapes
            .iter_mut()
            .filter(|shape| shape.point().is_some())
            .for_each(|shape| shape.stroke = stroke);
        self
    }
}
