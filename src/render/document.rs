//! A figure in one position, as SVG.

use std::fmt::Write;

use nalgebra::Point2;
use svg::node::element::{Element, Group, Text, Title};
use svg::{Document, Node};

use super::figure::{Caption, Figure, Fill, Patch};
use super::{Colour, Palette};
use crate::model::Definition;
use crate::perm::Point;

/// Paints figures.
pub(crate) struct Pen<'a> {
    pub definition: &'a Definition,
    pub palette: &'a Palette,
    /// The number of each sticker, if they are shown in place of signs.
    pub numbers: Option<&'a [u32]>,
    pub write: Typesetter,
}

/// How captions are set.
pub(crate) type Typesetter = fn(&Caption) -> Element;

/// A length with the digits that can show.
pub(crate) fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0 + 0.0
}

/// A caption as text that the viewer sets.
pub(crate) fn text(caption: &Caption) -> Element {
    // XML has no way to write these.
    let is_illegal = |symbol: char| symbol.is_control() || matches!(symbol, '\u{fffe}' | '\u{ffff}');
    Text::new(caption.text.replace(is_illegal, " "))
        .set("x", rounded(caption.at.x))
        .set("y", rounded(caption.at.y + 0.35 * caption.size))
        .set("font-size", rounded(caption.size))
        .set("text-anchor", if caption.is_centred { "middle" } else { "start" })
        .set("fill", caption.colour.to_string())
        .into()
}

/// An SVG file of a figure's size, with nothing in it.
pub(crate) fn blank(figure: &Figure) -> Document {
    let [width, height] = [figure.size.x, figure.size.y].map(rounded);
    Document::new()
        .set("id", "svg")
        .set("viewBox", format!("0 0 {width} {height}"))
        .set("stroke-linejoin", "round")
        .set("font-family", "Helvetica, Arial, sans-serif")
        .set("font-weight", "bold")
}

fn coordinates(outline: &[Point2<f64>]) -> String {
    let mut text = String::new();
    for corner in outline {
        let gap = if text.is_empty() { "" } else { " " };
        // Writing to a string cannot fail.
        let _ = write!(text, "{gap}{} {}", rounded(corner.x), rounded(corner.y));
    }
    text
}

impl Pen<'_> {
    pub(crate) fn still(&self, figure: &Figure, origins: &[Point]) -> Document {
        blank(figure).add(self.layer(figure, origins, true))
    }

    /// A figure in one position. Stickers have their ids if `is_named`, which one layer of a file may be.
    pub(crate) fn layer(&self, figure: &Figure, origins: &[Point], is_named: bool) -> Group {
        let mut layer = Group::new();
        let mut has_id = vec![!is_named; origins.len()];
        let usual = figure.stickers().next().and_then(|(shape, _)| shape.stroke);
        for shapes in figure.shapes.chunk_by(|one, other| one.face == other.face) {
            let mut group = Group::new();
            set_stroke(&mut group, usual);
            shapes[0].face.filter(|_| is_named).iter().for_each(|&name| group.append(Title::new(name)));
            for shape in shapes {
                let mut element = self.element(shape, origins);
                if shape.stroke != usual {
                    set_stroke(&mut element, shape.stroke);
                }
                if let Some(point) = shape.point().filter(|_| is_named) {
                    // A user's picture may show one sticker twice.
                    let is_copy = std::mem::replace(&mut has_id[point as usize], true);
                    element.assign(if is_copy { "data-copy-id" } else { "id" }, self.id(point));
                    element.assign("class", "sticker");
                }
                group.append(element);
            }
            layer.append(group);
        }
        let signs = figure.stickers().filter_map(|(shape, point)| self.sign(shape, origins[point as usize]));
        signs.chain(figure.captions.iter().cloned()).for_each(|caption| layer.append((self.write)(&caption)));
        layer
    }

    fn id(&self, point: Point) -> String {
        let orbit = self.definition.orbit_of(point);
        let (slot, twist) = orbit.split(point);
        format!("{}-l{slot}-o{twist}", orbit.name.replace(char::is_control, "_"))
    }

    fn element(&self, shape: &Patch, origins: &[Point]) -> Element {
        let is_polygon = shape.outlines.len() == 1 && shape.point().is_some();
        let mut element = Element::new(if is_polygon { "polygon" } else { "path" });
        if is_polygon {
            element.assign("points", coordinates(&shape.outlines[0]));
        } else {
            let end = if shape.fill == Fill::None { "" } else { "z" };
            let parts = shape.outlines.iter().map(|outline| format!("M{}{end}", coordinates(outline)));
            element.assign("d", parts.collect::<String>());
        }
        let style = match shape.fill {
            Fill::Sticker(point) => format!("fill: {}", self.palette.of(origins[point as usize]).colour),
            Fill::Plain(colour, opacity) => format!("fill: {colour}; fill-opacity: {}", rounded(opacity)),
            Fill::None => "fill: none".into(),
        };
        element.assign("style", style);
        if shape.outlines.len() > 1 {
            element.assign("fill-rule", "evenodd");
        }
        element
    }

    fn sign(&self, shape: &Patch, origin: Point) -> Option<Caption> {
        let paint = self.palette.of(origin);
        let text = match self.numbers {
            Some(numbers) => Some(numbers[origin as usize]).filter(|number| *number > 0)?.to_string(),
            None => Some(&paint.sign).filter(|sign| !sign.is_empty())?.clone(),
        };
        let (at, room) = shape.seat();
        let size = room * (2.9 / (text.chars().count() as f64 + 0.4)).min(1.1);
        Some(Caption { text, at, is_centred: true, size, colour: paint.colour.ink() })
    }
}

fn set_stroke(node: &mut impl Node, stroke: Option<(Colour, f64)>) {
    node.assign("stroke", stroke.map_or("none".into(), |(colour, _)| colour.to_string()));
    stroke.iter().for_each(|(_, width)| node.assign("stroke-width", rounded(*width)));
}
