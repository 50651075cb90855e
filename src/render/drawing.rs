//! Reading a user's SVG picture. Only outlines and colours are kept, so nothing in it can run or be fetched.

use nalgebra::{Point2, Vector2};
use resvg::tiny_skia::{self, PathSegment};
use resvg::usvg::{self, ImageHrefResolver, Node, Paint, Resolvers, Tree};

use super::figure::{Figure, Fill, Outline, Patch};
use super::{Colour, Drawing};
use crate::error::{Error, PictureError};
use crate::model::Definition;
use crate::perm::Point;
use crate::puzzle::Puzzle;
use crate::text::{Located, excerpt, is_blank};

const MAX_BYTES: usize = 16 << 20;
const MAX_CORNERS: usize = 2_000_000;
/// The straight lines that stand for one curve.
const CURVE_STEPS: usize = 10;
/// The longer side of the figure, whatever units the file has.
const SIZE: f64 = 800.0;

/// Reads SVG without opening any file that it names.
pub(crate) fn parse(svg: &str) -> Result<Tree, usvg::Error> {
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    Tree::from_str(svg, &usvg::Options::default(), &Resolvers { image_href })
}

impl Drawing {
    /// Reads an SVG picture of the solved puzzle in which stickers have ids such as `EDGES-l3-o1`.
    ///
    /// Shapes with other ids, or those of orbits that the puzzle lacks, stay as they are drawn.
    pub fn read(svg: &str, puzzle: &Puzzle) -> Result<Self, Error> {
        if svg.len() > MAX_BYTES {
            return Err(
                PictureError::TooLarge { what: "a picture", most: MAX_BYTES >> 20, unit: "MiB" }.into()
            );
        }
        let fault = |cause: PictureError, span| Error::in_text(svg)(Located { cause, span });
        let tree = parse(&prepared(svg)).map_err(|error| match error {
            usvg::Error::ParsingFailed(error) => {
                let lines = svg.split_inclusive('\n').take(error.pos().row as usize - 1);
                let line: usize = lines.map(str::len).sum();
                let column = svg[line..].char_indices().nth(error.pos().col as usize - 1);
                let at = column.map_or(svg.len(), |(column, _)| line + column);
                fault(PictureError::BadSvg(error.to_string()), at..at + 1)
            }
            _ => PictureError::BadSvg(error.to_string()).into(),
        })?;
        let size = Vector2::new(tree.size().width(), tree.size().height()).cast::<f64>();
        let scale = SIZE / size.max();
        let figure = Figure { size: size * scale, ..Figure::default() };
        let drawing = Self { figure, colours: vec![None; puzzle.full.points()] };
        let mut tracer = Tracer { definition: &puzzle.full, scale, corners: 0, drawing };
        tracer.trace(tree.root(), None, 1.0).map_err(|cause| match &cause {
            PictureError::NoSuchSlot { id, .. } => {
                let span = svg.find(id).map_or(0..0, |start| start..start + id.len());
                fault(cause, span)
            }
            _ => cause.into(),
        })?;
        if tracer.drawing.figure.stickers().next().is_none() {
            return Err(PictureError::NoStickers(puzzle.full.orbits[0].name.clone()).into());
        }
        Ok(tracer.drawing)
    }
}

/// The text as the parser needs it, with everything on the line where it was.
fn prepared(svg: &str) -> String {
    // cubing.js marks a second view of a sticker so.
    let svg = svg.replace(" data-copy-id=", "           id=");
    // XML allows nothing before its declaration, which editors and pasting put there.
    match svg.trim_start_matches(is_blank).strip_prefix("<?xml ").and_then(|rest| rest.split_once("?>")) {
        Some((_, rest)) => svg[..svg.len() - rest.len()].replace(|symbol| symbol != '\n', " ") + rest,
        None => svg,
    }
}

struct Tracer<'a> {
    definition: &'a Definition,
    scale: f64,
    corners: usize,
    drawing: Drawing,
}

impl Tracer<'_> {
    /// The point that an id names, if its orbit is one of the puzzle's.
    fn point(&self, id: &str) -> Result<Option<Point>, PictureError> {
        let parts = || {
            let (rest, twist) = id.rsplit_once("-o")?;
            let (name, slot) = rest.rsplit_once("-l")?;
            let is_named = |orbit: &&crate::model::Orbit| orbit.name.eq_ignore_ascii_case(name);
            let orbits = || self.definition.orbits.iter();
            let orbit = orbits().find(|orbit| orbit.name == name).or_else(|| orbits().find(is_named))?;
            Some((orbit, slot.parse::<usize>().ok()?, twist.parse::<usize>().ok()?))
        };
        match parts() {
            None => Ok(None),
            // Pictures often draw every twist of a centre that has only one.
            Some((orbit, slot, twist)) if slot < orbit.slots => {
                Ok(Some(orbit.point(slot, twist % orbit.twists)))
            }
            Some((orbit, ..)) => Err(PictureError::NoSuchSlot {
                id: excerpt(id),
                orbit: orbit.name.clone(),
                last: orbit.slots - 1,
            }),
        }
    }

    fn trace(
        &mut self,
        group: &usvg::Group,
        sticker: Option<Point>,
        opacity: f64,
    ) -> Result<(), PictureError> {
        let opacity = opacity * f64::from(group.opacity().get());
        for node in group.children() {
            let sticker = self.point(node.id())?.or(sticker);
            match node {
                Node::Group(group) => self.trace(group, sticker, opacity)?,
                Node::Path(path) if path.is_visible() && opacity > 0.0 => self.add(path, sticker, opacity)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &usvg::Path, sticker: Option<Point>, opacity: f64) -> Result<(), PictureError> {
        let transform = path.abs_transform();
        let Some(placed) = path.data().clone().transform(transform) else { return Ok(()) };
        let fill = path.fill().and_then(|fill| Some((colour_of(fill.paint())?, fill.opacity().get())));
        let fill = match (fill, sticker) {
            (Some((colour, _)), Some(point)) => {
                self.drawing.colours[point as usize].get_or_insert(colour);
                Fill::Sticker(point)
            }
            (Some((colour, own)), None) => Fill::Plain(colour, opacity * f64::from(own)),
            (None, _) => Fill::None,
        };
        let outlines = outlines(&placed, self.scale, fill == Fill::None);
        self.corners += outlines.iter().map(Vec::len).sum::<usize>();
        if self.corners > MAX_CORNERS {
            return Err(PictureError::TooLarge { what: "a picture", most: MAX_CORNERS, unit: "corners" });
        }
        let stretch = f64::from(transform.sx * transform.sy - transform.kx * transform.ky).abs().sqrt();
        let stroke = path.stroke().and_then(|stroke| {
            Some((colour_of(stroke.paint())?, f64::from(stroke.width().get()) * stretch * self.scale))
        });
        self.drawing.figure.shapes.extend((!outlines.is_empty()).then_some(Patch {
            outlines,
            fill,
            stroke,
            face: None,
        }));
        Ok(())
    }
}

/// A gradient counts as its first colour.
fn colour_of(paint: &Paint) -> Option<Colour> {
    let colour = match paint {
        Paint::Color(colour) => *colour,
        Paint::LinearGradient(gradient) => gradient.stops().first()?.color(),
        Paint::RadialGradient(gradient) => gradient.stops().first()?.color(),
        Paint::Pattern(_) => return None,
    };
    Some(Colour([colour.red, colour.green, colour.blue]))
}

/// A path as straight lines. If it `is_line`, a closed part repeats its first corner.
fn outlines(path: &tiny_skia::Path, scale: f64, is_line: bool) -> Vec<Outline> {
    let place = |at: tiny_skia::Point| Point2::new(f64::from(at.x), f64::from(at.y)) * scale;
    let mut outlines: Vec<Outline> = Vec::new();
    for segment in path.segments() {
        match (segment, outlines.last_mut()) {
            (PathSegment::MoveTo(to), _) => outlines.push(vec![place(to)]),
            (PathSegment::LineTo(to), Some(outline)) => outline.push(place(to)),
            (PathSegment::QuadTo(via, to), Some(outline)) => curve(outline, &[via, to].map(place)),
            (PathSegment::CubicTo(first, second, to), Some(outline)) => {
                curve(outline, &[first, second, to].map(place));
            }
            (PathSegment::Close, Some(outline)) if is_line => outline.push(outline[0]),
            _ => {}
        }
    }
    outlines.retain(|outline| outline.len() > 1);
    outlines
}

/// Continues an outline along a Bézier curve.
fn curve(outline: &mut Outline, controls: &[Point2<f64>]) {
    let start = outline[outline.len() - 1];
    outline.extend((1..=CURVE_STEPS).map(|step| {
        let mut points = [&[start], controls].concat();
        while points.len() > 1 {
            let part = step as f64 / CURVE_STEPS as f64;
            points = points.windows(2).map(|pair| pair[0].lerp(&pair[1], part)).collect();
        }
        points[0]
    }));
}
