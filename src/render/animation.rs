//! An alg as a flip book: layers that SMIL shows in turn, so that it plays in an `<img>` too.

use std::ops::Range;

use nalgebra::Point2;
use svg::node::element::{Animate, Group};
use svg::{Document, Node};

use super::figure::{Caption, Figure};
use super::solid::Camera;
use super::{Artist, Colour, View, document};
use crate::error::PictureError;
use crate::model::AlgTree;
use crate::perm::Point;

const TICKS_PER_SECOND: f64 = 30.0;
/// A move takes this many ticks, of which the first few are the pictures of its turn.
const MOVE_TICKS: usize = 16;
const TURN_TICKS: usize = 10;
/// The pause at either end.
const REST_TICKS: usize = 30;
/// This many shapes make a file of some 30 MB.
const MAX_SHAPES: usize = 400_000;

struct FlipBook {
    document: Document,
    ticks: usize,
}

impl FlipBook {
    /// Adds a layer that shows during some ticks. A viewer that plays nothing shows those of tick 0.
    fn show(&mut self, layer: Group, ticks: Range<usize>) {
        let [from, to] = [ticks.start, ticks.end].map(|tick| tick as f64 / self.ticks as f64);
        let switch = Animate::new()
            .set("attributeName", "display")
            .set("values", if ticks.end < self.ticks { "none;inline;none" } else { "none;inline;inline" })
            .set("keyTimes", format!("0;{from:.7};{to:.7}"))
            .set("calcMode", "discrete")
            .set("dur", format!("{:.3}s", self.ticks as f64 / TICKS_PER_SECOND))
            .set("repeatCount", "indefinite");
        self.document
            .append(layer.set("display", if ticks.start == 0 { "inline" } else { "none" }).add(switch));
    }
}

pub(crate) fn document(
    artist: &Artist,
    mut origins: Vec<Point>,
    alg: &AlgTree,
) -> Result<Document, PictureError> {
    let definition = &artist.puzzle.full;
    let palette = artist.palette.for_position(definition, &origins);
    let pen = artist.pen(&palette);
    let model = artist.puzzle.model().filter(|_| artist.view == View::Solid);
    let camera = model.map(|model| Camera::new(model, definition));
    let whole = camera.as_ref().map(Camera::whole);
    let at_rest = whole.as_ref().unwrap_or(&artist.figure);
    let most = MAX_SHAPES / (at_rest.shapes.len() * if camera.is_some() { TURN_TICKS } else { 1 });
    let moves = alg.played(most).ok_or(PictureError::TooLarge {
        what: "an animation of this puzzle",
        most,
        unit: "moves",
    })?;

    let ticks = 2 * REST_TICKS + moves.len() * MOVE_TICKS;
    let mut book = FlipBook { document: document::blank(at_rest), ticks };
    book.show(pen.layer(at_rest, &origins, true), 0..REST_TICKS);
    for (index, played) in moves.iter().enumerate() {
        let start = REST_TICKS + index * MOVE_TICKS;
        let (mut turned, end) = (start, start + MOVE_TICKS);
        if let Some((camera, turn)) = camera.as_ref().zip(played.turn(definition)) {
            turned += TURN_TICKS;
            for (slab, is_turning) in camera.slabs(&turn) {
                let length = if is_turning { 1 } else { TURN_TICKS };
                for tick in (0..TURN_TICKS).step_by(length) {
                    let time = (tick + 1) as f64 / (TURN_TICKS + 1) as f64;
                    let figure = camera.slab(&slab, time * time * (3.0 - 2.0 * time));
                    book.show(pen.layer(&figure, &origins, false), start + tick..start + tick + length);
                }
            }
        }
        played.apply(definition, &mut origins);
        book.show(pen.layer(at_rest, &origins, false), turned..end);
        book.show(Group::new().add(document::text(&caption(at_rest, played.to_string()))), start..end);
    }
    book.show(pen.layer(at_rest, &origins, false), ticks - REST_TICKS..ticks);
    Ok(book.document)
}

/// The name of a move, in the corner of the picture.
fn caption(figure: &Figure, text: String) -> Caption {
    let size = figure.size.min() / 16.0;
    let at = Point2::new(size / 2.0, figure.size.y - size);
    Caption { text, at, is_centred: false, size, colour: Colour::GREY }
}
