//! Pictures of any puzzle in any position.
//!
//! A *figure* says where each point is drawn and a *palette* how each sticker looks. A position joins
//! them as its *origins*: for each point, the home of the sticker that is there.

mod animation;
mod colour;
mod document;
#[cfg(feature = "cli")]
mod drawing;
mod figure;
mod flat;
mod grid;
#[cfg(feature = "cli")]
mod lettering;
mod palette;
#[cfg(feature = "cli")]
mod png;
mod solid;
#[cfg(feature = "cli")]
mod terminal;

pub(crate) use colour::Colour;
pub(crate) use figure::{Figure, Fill};
pub(crate) use flat::net_faces;
pub(crate) use palette::Palette;
pub(crate) use solid::{Slab, Viewpoint};
#[cfg(feature = "cli")]
pub use terminal::Terminal;

use crate::error::{Cause, Error, PictureError};
use crate::perm::Point;
use crate::puzzle::{Alg, GoalOptions, Puzzle, State};
use document::{Pen, Typesetter};
use solid::Camera;

/// How a puzzle is looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// Unfolded. A puzzle with no cuts is a grid for each orbit.
    #[default]
    Net,
    /// In perspective, shaded.
    Solid,
    /// The top face and the stickers that border it, as on an alg sheet.
    Top,
}

/// A user's own picture of one puzzle, reduced to outlines and colours.
#[derive(Clone, Debug)]
pub struct Drawing {
    figure: Figure,
    /// The colour of each point that is drawn.
    colours: Vec<Option<Colour>>,
}

/// How pictures look. The default is the net in the usual colours.
#[derive(Clone, Debug, Default)]
pub struct PictureOptions {
    /// The view.
    pub view: View,
    /// Each sticker carries its number.
    pub labels: bool,
    /// Faces and their colours, or a ready set, or both: `"U=yellow,D=#fff,R=orange,L=red"`, `"colorblind"`.
    pub colors: Option<String>,
    /// What does not matter to this goal is grey.
    pub goal: GoalOptions,
    /// A picture to use in place of the net.
    pub drawing: Option<Drawing>,
}

/// Draws positions of one puzzle.
///
/// ```
/// use polytwist::render::{Artist, PictureOptions};
///
/// let puzzle = polytwist::Puzzle::new("skewb")?;
/// let artist = Artist::new(&puzzle, &PictureOptions::default())?;
/// let svg = artist.svg(puzzle.solved(), &puzzle.alg("R U")?)?;
/// assert_eq!(svg.matches("<polygon").count(), 30);
/// # Ok::<(), polytwist::Error>(())
/// ```
#[derive(Debug)]
pub struct Artist {
    puzzle: Puzzle,
    view: View,
    /// Whether the figure shows the solid or the user's picture, and not a grid or a ring.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    has_shape: bool,
    pub(crate) figure: Figure,
    pub(crate) palette: Palette,
    /// The number of each sticker, if they are shown.
    numbers: Option<Vec<u32>>,
}

impl Artist {
    /// Lays the puzzle out.
    pub fn new(puzzle: &Puzzle, options: &PictureOptions) -> Result<Self, Error> {
        if options.goal.subgroup.is_some() {
            return Err(PictureError::Subgroup.into());
        }
        let definition = &puzzle.full;
        let figure = match (&options.drawing, puzzle.model(), options.view) {
            (Some(drawing), _, View::Net) if drawing.colours.len() == definition.points() => {
                drawing.figure.clone()
            }
            (Some(_), _, View::Net) => {
                return Err(PictureError::NoStickers(definition.orbits[0].name.clone()).into());
            }
            (Some(_), ..) => return Err(PictureError::OneView.into()),
            (None, Some(model), View::Net) => flat::net(model, definition),
            (None, Some(model), View::Top) => flat::top(model, definition),
            (None, Some(model), View::Solid) => Camera::new(model, definition).still(),
            (None, None, View::Net) => grid::figure(definition, puzzle.moves()),
            (None, None, _) => return Err(Cause::NeedsCuts("a solid or a top view").into()),
        };
        let numbers = options.labels.then(|| puzzle.sticker_numbers()).transpose()?;
        let (palette, has_shape) =
            (Palette::new(puzzle, options)?, puzzle.model().is_some() || options.drawing.is_some());
        Ok(Self { puzzle: puzzle.clone(), view: options.view, has_shape, figure, palette, numbers })
    }

    /// The position after `alg` from `start`, as the text of an SVG file.
    pub fn svg(&self, start: &State, alg: &Alg) -> Result<String, Error> {
        Ok(self.still(start, alg, document::text)? + "\n")
    }

    /// The position that `alg` solves on the way to `end`.
    ///
    /// Where a goal greys some pieces, the puzzle has its usual colours on top, whatever rotations the alg has.
    pub fn case(&self, end: &State, alg: &Alg) -> Result<State, Error> {
        let definition = self.puzzle.definition();
        let case = end.after(&alg.inverse())?;
        let is_recoloured = self.palette.follows_frame() && end == self.puzzle.solved();
        Ok(match definition.rotation_of(case.pattern_in(definition)?).filter(|_| is_recoloured) {
            Some(index) => self.puzzle.own(case.pattern.relabelled(&definition.recolourings()[index])),
            None => case,
        })
    }

    fn still(&self, start: &State, alg: &Alg, write: Typesetter) -> Result<String, Error> {
        let origins = origins(&self.puzzle, start, alg)?;
        let palette = self.palette.for_position(&self.puzzle.full, &origins);
        Ok(Pen { write, ..self.pen(&palette) }.still(&self.figure, &origins).to_string())
    }

    /// An SVG file that plays `alg` from `start` over and over, with no script.
    pub fn animation(&self, start: &State, alg: &Alg) -> Result<String, Error> {
        let origins = origins(&self.puzzle, start, &Alg::default())?;
        Ok(animation::document(self, origins, alg.tree_in(self.puzzle.definition())?)?.to_string() + "\n")
    }

    /// The position after `alg` from `start`, as a PNG file whose longer side has `size` pixels.
    #[cfg(feature = "cli")]
    pub fn png(&self, start: &State, alg: &Alg, size: u32) -> Result<Vec<u8>, Error> {
        png::check_size(self.figure.shapes.len(), self.numbers.is_some() || !self.has_shape)?;
        Ok(png::encode(&self.still(start, alg, lettering::strokes)?, size)?)
    }

    fn pen<'p>(&'p self, palette: &'p Palette) -> Pen<'p> {
        Pen {
            definition: &self.puzzle.full,
            palette,
            numbers: self.numbers.as_deref(),
            write: document::text,
        }
    }
}

/// For each point of the full puzzle, the home of the sticker that is there after `alg` from `start`.
pub(crate) fn origins(puzzle: &Puzzle, start: &State, alg: &Alg) -> Result<Vec<Point>, Error> {
    let before = puzzle.restored_transform(&puzzle.transform_to(start)?)?;
    Ok(puzzle.full.effect(alg.tree_in(puzzle.definition())?).applied_to(before.sources()))
}
