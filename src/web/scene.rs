//! All that the page needs to draw one puzzle and take turns on it. `page/types.js` has the other side.

use nalgebra::{Point2, Vector3};
use serde::Serialize;

use super::cuts::Slider;
use super::puzzle_cache::OpenPuzzle;
use crate::error::Error;
use crate::geometry::Model;
use crate::model::Step;
use crate::perm::Point;
use crate::puzzle::Puzzle;
use crate::render::{Artist, Colour, Figure, Fill, Viewpoint, net_faces};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scene {
    name: String,
    description: Option<String>,
    notes: Vec<String>,
    cuts: Vec<Slider>,
    /// Each move, and its inverse if that differs.
    moves: Vec<Vec<String>>,
    paints: Vec<ScenePaint>,
    /// The paint and the number of each sticker, by its home.
    paint_of: Vec<u32>,
    numbers: Vec<u32>,
    /// The name of each point's slot.
    slots: Vec<String>,
    flat: Flat,
    solid: Option<SceneSolid>,
}

#[derive(Serialize)]
struct ScenePaint {
    colour: Colour,
    ink: Colour,
    sign: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Flat {
    size: [f32; 2],
    /// Whether its shapes are the solid's stickers, corner for corner.
    is_net: bool,
    shapes: Vec<SceneShape>,
    captions: Vec<SceneCaption>,
}

#[derive(Serialize)]
struct SceneShape {
    outlines: Vec<Vec<[f32; 2]>>,
    point: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fill: Option<(Colour, f64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stroke: Option<(Colour, f64)>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SceneCaption {
    text: String,
    at: [f32; 2],
    is_centred: bool,
    size: f64,
    colour: Colour,
}

#[derive(Serialize)]
struct SceneSolid {
    viewpoint: Viewpoint,
    faces: Vec<SceneFace>,
    stickers: Vec<SceneSticker>,
    grips: Vec<SceneGrip>,
}

#[derive(Serialize)]
struct SceneFace {
    name: String,
    letter: char,
    normal: [f32; 3],
    /// Its corners in space, and in the net.
    outline: Vec<[f32; 3]>,
    flat: Vec<[f32; 2]>,
}

#[derive(Serialize)]
struct SceneSticker {
    point: Point,
    face: usize,
    corners: Vec<[f32; 3]>,
}

/// Each pair of words turns clockwise and back.
#[derive(Serialize)]
struct SceneGrip {
    name: String,
    direction: [f32; 3],
    outer: [String; 2],
    second: [String; 2],
    whole: [String; 2],
}

pub(crate) fn in_space(place: &Vector3<f64>) -> [f32; 3] {
    place.map(|length| ((length * 1e6).round() / 1e6) as f32).into()
}

fn in_plane(place: &Point2<f64>) -> [f32; 2] {
    place.coords.map(|length| ((length * 1e3).round() / 1e3) as f32).into()
}

impl Scene {
    pub(crate) fn new(OpenPuzzle { puzzle, look, .. }: &OpenPuzzle) -> Result<Self, Error> {
        let Artist { figure, palette, .. } = Artist::new(puzzle, look)?;
        let (moves, description) = (puzzle.moves(), puzzle.cuts());
        let words = |index: u16| {
            let mut steps = vec![Step { index, power: 1 }, moves.undo(Step { index, power: 1 })];
            steps.dedup();
            steps.iter().map(|&step| moves.write(&[step])).collect()
        };
        let paints = palette.paints.into_iter();
        let sliders =
            description.iter().flat_map(|all| all.cuts.iter().map(|cut| Slider::new(all.shape, cut)));
        Ok(Self {
            name: puzzle.definition().name().into(),
            description: description.map(ToString::to_string),
            notes: puzzle.notes().to_vec(),
            cuts: sliders.collect(),
            moves: moves
                .iter()
                .zip(0..)
                .filter(|(turn, _)| turn.order() > 1)
                .map(|(_, index)| words(index))
                .collect(),
            paints: paints
                .map(|paint| ScenePaint { colour: paint.colour, ink: paint.colour.ink(), sign: paint.sign })
                .collect(),
            paint_of: palette.paint_of,
            numbers: puzzle.sticker_numbers()?,
            slots: (0..puzzle.full.points() as Point).map(|point| puzzle.full.piece_name(point)).collect(),
            flat: Flat::new(figure, puzzle.model().is_some() && look.drawing.is_none()),
            solid: puzzle.model().map(|model| SceneSolid::new(puzzle, model)),
        })
    }
}

impl Flat {
    fn new(figure: Figure, is_net: bool) -> Self {
        let shapes = figure.shapes.iter().map(|shape| SceneShape {
            outlines: shape.outlines.iter().map(|outline| outline.iter().map(in_plane).collect()).collect(),
            point: shape.point(),
            fill: if let Fill::Plain(colour, opacity) = shape.fill { Some((colour, opacity)) } else { None },
            stroke: shape.stroke.filter(|_| !is_net),
        });
        let captions = figure.captions.into_iter().map(|caption| SceneCaption {
            at: in_plane(&caption.at),
            text: caption.text,
            is_centred: caption.is_centred,
            size: caption.size,
            colour: caption.colour,
        });
        Self {
            size: in_plane(&figure.size.into()),
            is_net,
            shapes: shapes.collect(),
            captions: captions.collect(),
        }
    }
}

impl SceneSolid {
    fn new(puzzle: &Puzzle, model: &Model) -> Self {
        let definition = &puzzle.full;
        let faces =
            model.solid.faces.iter().zip(net_faces(model)).enumerate().map(|(index, (face, flat))| {
                SceneFace {
                    name: definition.faces()[index].clone(),
                    outline: model.in_space(index, &model.solid.outline).iter().map(in_space).collect(),
                    flat: flat.iter().map(in_plane).collect(),
                    letter: face.letter,
                    normal: in_space(&face.normal()),
                }
            });
        let stickers = model.outlines(definition).into_iter().map(|sticker| SceneSticker {
            point: sticker.point,
            face: sticker.face,
            corners: model.in_space(sticker.face, &sticker.outline).iter().map(in_space).collect(),
        });
        let grips = (0..2 * model.grips.cut_axes().count()).map(|grip| {
            let axis = &model.grips.axes[grip / 2];
            let second = if puzzle.options().moves.outer_blocks { 0..2 } else { 1..2 };
            SceneGrip {
                name: definition.notation.grips[grip].name.clone(),
                direction: in_space(&(*axis.line.direction * [1.0, -1.0][grip % 2])),
                outer: definition.words_at(grip, 0..1),
                second: definition.words_at(grip, second),
                whole: definition.words_at(grip, 0..axis.depths.len() + 1),
            }
        });
        Self {
            viewpoint: Viewpoint::of(model),
            faces: faces.collect(),
            stickers: stickers.collect(),
            grips: grips.collect(),
        }
    }
}
