//! How each sticker looks, wherever it is.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{Colour, PictureOptions};
use crate::error::{Cause, Error, PictureError};
use crate::model::{Definition, Pattern};
use crate::perm::Point;
use crate::puzzle::{GoalOptions, Puzzle};
use crate::text::{At, Located, excerpt, is_blank, span_of};

/// A colour, and the sign that is written on it.
#[derive(Clone, Debug)]
pub(crate) struct Paint {
    pub colour: Colour,
    pub sign: String,
}

/// The paints of a puzzle's stickers.
#[derive(Clone, Debug)]
pub(crate) struct Palette {
    /// Those of the faces come first, in their order, and grey is last.
    pub paints: Vec<Paint>,
    /// For each sticker, by its home, its place in `paints`.
    pub paint_of: Vec<u32>,
    /// For each sticker of the solved puzzle, whichever way that is held, whether the goal does not need it.
    hidden_as_held: Option<Vec<bool>>,
}

/// What the user says about colours.
#[derive(Default)]
struct Wishes {
    is_colour_blind: bool,
    faces: Vec<(usize, Colour)>,
}

impl From<Colour> for Paint {
    fn from(colour: Colour) -> Self {
        Self { colour, sign: String::new() }
    }
}

impl Palette {
    pub(crate) fn new(puzzle: &Puzzle, options: &PictureOptions) -> Result<Self, Error> {
        let text = options.colors.as_deref().unwrap_or_default();
        let wishes = Wishes::read(puzzle, text).map_err(Error::in_text(text))?;
        let mut palette = match puzzle.model() {
            Some(model) => {
                let usual = model.solid.faces.iter().map(|face| Colour(face.colour)).collect();
                Self::by_face(&puzzle.full, &wishes.applied_to(usual))
            }
            None if wishes.is_colour_blind => Self::by_piece(&puzzle.full, Colour::nth_for_colour_blind),
            None => Self::by_piece(&puzzle.full, Colour::nth),
        };
        if let Some(drawing) = options.drawing.as_ref().filter(|_| text.is_empty()) {
            let mut by_label = FxHashMap::default();
            let labels = puzzle.full.solved().labels();
            for (label, colour) in labels.iter().zip(&drawing.colours) {
                colour.iter().for_each(|&colour| _ = by_label.entry(label).or_insert(colour));
            }
            for (point, label) in labels.iter().enumerate() {
                palette.paint_of[point] = palette.paints.len() as u32;
                palette.paints.push(by_label.get(label).copied().unwrap_or(Colour::GREY).into());
            }
        }
        let by_goal = palette.hidden_by_goal(puzzle, &options.goal)?;
        palette.paints.push(Colour::GREY.into());
        palette.grey_out(&hidden_by_options(puzzle));
        match options.goal.fixed_frame || !by_goal.contains(&true) {
            true => palette.grey_out(&by_goal),
            false => palette.hidden_as_held = Some(by_goal),
        }
        Ok(palette)
    }

    fn grey_out(&mut self, hidden: &[bool]) {
        for (paint, _) in self.paint_of.iter_mut().zip(hidden).filter(|(_, is_hidden)| **is_hidden) {
            *paint = self.paints.len() as u32 - 1;
        }
    }

    /// The paints for one position, since a goal names pieces as the puzzle is held.
    pub(crate) fn for_position(&self, definition: &Definition, origins: &[Point]) -> Cow<'_, Self> {
        let Some(hidden) = &self.hidden_as_held else { return Cow::Borrowed(self) };
        let labels = origins.iter().map(|&home| definition.solved().labels()[home as usize]);
        let mut palette = self.clone();
        match definition.rotation_of(&Pattern::from_labels(labels.collect())) {
            Some(index) => palette.grey_out(&definition.rotations[index].points.inverse().applied_to(hidden)),
            None => palette.grey_out(hidden),
        }
        Cow::Owned(palette)
    }

    /// Says whether what is grey depends on how the puzzle is held.
    pub(crate) fn follows_frame(&self) -> bool {
        self.hidden_as_held.is_some()
    }

    /// The paint of the sticker whose home is `origin`.
    pub(crate) fn of(&self, origin: Point) -> &Paint {
        &self.paints[self.paint_of[origin as usize] as usize]
    }

    /// Says whether the sticker whose home is `origin` does not matter.
    #[cfg(feature = "cli")]
    pub(crate) fn is_grey(&self, origin: Point) -> bool {
        self.paint_of[origin as usize] as usize + 1 == self.paints.len()
    }

    /// An oriented centre shows how it is turned by one darker wedge.
    fn by_face(definition: &Definition, colours: &[Colour]) -> Self {
        let darker = colours.iter().map(|colour| colour.towards(Colour::BLACK, 0.4));
        let paint = |point: Point| {
            let orbit = definition.orbit_of(point);
            let is_marked = orbit.twists > orbit.stickers() && orbit.split(point).1 == 0;
            (definition.face_of(point).unwrap_or(0) + usize::from(is_marked) * colours.len()) as u32
        };
        Self {
            paints: colours.iter().copied().chain(darker).map(Paint::from).collect(),
            paint_of: (0..definition.points() as Point).map(paint).collect(),
            hidden_as_held: None,
        }
    }

    /// A piece's marked sticker has its colour and number, and the others a tint, unless the file gives signs.
    fn by_piece(definition: &Definition, nth: fn(usize) -> Colour) -> Self {
        let mut paints = Vec::with_capacity(definition.points());
        for orbit in &definition.orbits {
            let pieces = definition.home_pieces(orbit);
            let looks = pieces.iter().flat_map(|piece| (0..orbit.twists).map(|twist| piece.look(twist)));
            paints.extend(looks.enumerate().map(|(index, (piece, sticker))| {
                let colour = nth(piece as usize);
                match orbit.symbols.get(index).cloned() {
                    Some(sign) if orbit.twists == 1 => Paint { colour, sign },
                    Some(sign) => {
                        Paint { colour: [Colour::WHITE, Colour::PLASTIC][sticker as usize % 2], sign }
                    }
                    None if sticker == 0 => Paint { colour, sign: (u64::from(piece) + 1).to_string() },
                    None => colour.towards(Colour::WHITE, 0.72).into(),
                }
            }));
        }
        Self { paints, paint_of: definition.solved().labels().to_vec(), hidden_as_held: None }
    }

    /// For each sticker, whether the goal does not need it.
    fn hidden_by_goal(&self, puzzle: &Puzzle, goal: &GoalOptions) -> Result<Vec<bool>, Error> {
        let by_lists = puzzle.goal_pieces(goal)?.hidden(puzzle.definition());
        let kept = |point: Point| kept_point(puzzle, point);
        let points = 0..puzzle.full.points() as Point;
        let mut hidden: Vec<bool> =
            points.clone().map(|point| kept(point).is_some_and(|point| by_lists[point])).collect();
        // A goal file hides the stickers that it makes alike although their colours differ.
        if let Some(mask) = goal.masks.first().filter(|mask| mask.labels().len() == by_lists.len()) {
            let classes = points.filter_map(|point| Some((point, mask.labels()[kept(point)?])));
            let mut shared: FxHashMap<Point, Option<Colour>> = FxHashMap::default();
            for (point, class) in classes.clone() {
                let colour = self.of(point).colour;
                shared.entry(class).or_insert(Some(colour)).take_if(|first| *first != colour);
            }
            classes.for_each(|(point, class)| hidden[point as usize] |= shared[&class].is_none());
        }
        Ok(hidden)
    }
}

/// The number that a point of the full puzzle has once the options have dropped some.
fn kept_point(puzzle: &Puzzle, point: Point) -> Option<usize> {
    let kept = puzzle.projection.as_ref().map_or(Some(point), |projection| projection.point(point));
    kept.map(|point| point as usize)
}

/// For each sticker, whether the options drop it or grey it.
fn hidden_by_options(puzzle: &Puzzle) -> Vec<bool> {
    let is_hidden = |point: Point| {
        let kind = puzzle.full.orbit_of(point).kind();
        kind.is_some_and(|kind| puzzle.options().gray.contains(&kind)) || kept_point(puzzle, point).is_none()
    };
    (0..puzzle.full.points() as Point).map(is_hidden).collect()
}

impl Wishes {
    fn read(puzzle: &Puzzle, text: &str) -> Result<Self, Located<Cause>> {
        let mut wishes = Self::default();
        let items = text.split([',', ';']).map(|item| item.trim_matches(is_blank));
        for item in items.filter(|item| !item.is_empty()) {
            let Some((name, colour)) = item.split_once(['=', ':']) else {
                let letters = item.to_lowercase().replace(['-', '_', ' ', 'u'], "");
                if letters != "colorblind" {
                    return Err(PictureError::BadColourSet(excerpt(item)).at(span_of(item, text)));
                }
                wishes.is_colour_blind = true;
                continue;
            };
            let [name, colour] = [name, colour].map(|word| word.trim_matches(is_blank));
            let span = span_of(name, text);
            let model = puzzle.model().ok_or_else(|| Cause::NeedsCuts("faces to colour").at(span.clone()))?;
            let faces = &model.solid.faces;
            let is_named = |known: &str| known.eq_ignore_ascii_case(name);
            let face = faces.iter().position(|face| is_named(face.common_name) || is_named(face.name));
            let face = face.ok_or_else(|| {
                let faces = puzzle.full.faces().join(" ");
                PictureError::UnknownFace { name: excerpt(name), faces }.at(span)
            })?;
            let read = Colour::read(colour)
                .ok_or_else(|| PictureError::BadColour(excerpt(colour)).at(span_of(colour, text)))?;
            wishes.faces.push((face, read));
        }
        Ok(wishes)
    }

    fn applied_to(&self, usual: Vec<Colour>) -> Vec<Colour> {
        let mut colours = usual.clone();
        if self.is_colour_blind {
            // Each face gets the nearest colour that is left, so the puzzle stays recognisable.
            let (mut faces, mut safe): (Vec<usize>, Vec<Colour>) =
                (0..usual.len()).map(|face| (face, Colour::nth_for_colour_blind(face))).unzip();
            while let Some((face, colour)) = (0..faces.len())
                .flat_map(|face| (0..safe.len()).map(move |colour| (face, colour)))
                .min_by_key(|&(face, colour)| usual[faces[face]].gap_to(safe[colour]))
            {
                colours[faces.remove(face)] = safe.remove(colour);
            }
        }
        self.faces.iter().for_each(|&(face, colour)| colours[face] = colour);
        colours
    }
}
