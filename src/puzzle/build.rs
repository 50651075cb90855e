//! A puzzle as the user asked for it.

use std::sync::{Arc, OnceLock};

use super::{PuzzleOptions, State};
use crate::catalog::named::{self, Named, NamedPuzzle};
use crate::error::{Cause, Error};
use crate::format::facelets::Facelets;
use crate::format::{gap, kpuzzle, ksolve};
use crate::geometry::{self, BuildOptions, Description, Model, Shape};
use crate::model::{Definition, MoveSet, Projection};
use crate::solve::{Goal, Problem};
use crate::text::{At, Located, Noted, is_blank, list_items, sentence_list, span_of};

/// A puzzle with its options applied: the start of everything else. Clones share what is large.
#[derive(Clone, Debug)]
pub struct Puzzle {
    /// With every piece, as pictures and facelets show it.
    pub(crate) full: Arc<Definition>,
    /// From `full` to `definition`, if the options drop pieces or twists.
    pub(crate) projection: Option<Arc<Projection>>,
    pub(super) definition: Arc<Definition>,
    /// Its moves, and the analysis of their group.
    pub(super) fixed_frame: Arc<Problem>,
    pub(super) options: PuzzleOptions,
    pub(super) facelets: Arc<OnceLock<Facelets>>,
    /// The full puzzle with its default moves.
    pub(super) unrestricted: Arc<OnceLock<Option<Problem>>>,
    pub(crate) entry: Option<&'static NamedPuzzle>,
    solved: Arc<State>,
    cuts: Option<Arc<(Description, Model)>>,
    notes: Vec<String>,
}

impl Puzzle {
    /// A puzzle by its name (`"megaminx"`, `"5x5"`) or its description (`"c f 1/3"`).
    pub fn new(name: &str) -> Result<Self, Error> {
        Self::with_options(name, &PuzzleOptions::default())
    }

    /// Like [`Puzzle::new`], with options.
    pub fn with_options(name: &str, options: &PuzzleOptions) -> Result<Self, Error> {
        let in_name = |cause: Cause| Error::in_text(name)(Located { cause, span: 0..name.len() });
        match named::find(name).transpose().map_err(in_name)? {
            Some(Named::Cube(layers)) => {
                Self::cut(format!("{layers}x{layers}x{layers}"), named::cube(layers), "", options)
            }
            Some(Named::Entry(entry)) => {
                let puzzle = match entry.file_text() {
                    Some(text) => Self::from_file_text(entry.name, text, options),
                    None => Self::described(Some(entry.name), entry.description, options),
                };
                puzzle.map(|puzzle| Self { entry: Some(entry), notes: Vec::new(), ..puzzle })
            }
            None if resembles_description(name) => Self::described(None, name, options),
            None => Err(in_name(named::unknown(name))),
        }
    }

    /// A puzzle from the text of a ksolve, KPuzzle or GAP file. `name` is used if the file has none.
    ///
    /// A name that ends in `.def` marks a file of ksolve+, in which no move is a rotation.
    /// [`Puzzle::notes`] tells what was left out.
    pub fn from_file_text(name: &str, text: &str, options: &PuzzleOptions) -> Result<Self, Error> {
        let stem =
            name.rsplit_once('.').filter(|(_, end)| end.eq_ignore_ascii_case("def")).map(|(stem, _)| stem);
        let name = stem.unwrap_or(name);
        let read = if kpuzzle::is_json(text) {
            kpuzzle::read_definition(text, name)
        } else if gap::is_gap(text) {
            gap::read_definition(text, name)
        } else {
            ksolve::read_definition(text, name, stem.is_some())
        };
        let Noted { value: definition, mut notes } = read.map_err(Error::in_text(text))?;
        let rotations: Vec<&String> =
            definition.axes.iter().filter(|axis| !axis.is_cut).map(|axis| &axis.whole).collect();
        if !rotations.is_empty() && !options.moves.rotations && options.moves.list.is_none() {
            let list = sentence_list(rotations);
            notes.insert(
                0,
                format!("moves named as rotations are for algs only, not for solutions or counts: {list}"),
            );
        }
        Ok(Self { notes, ..Self::from_definition(definition, options)? })
    }

    /// A puzzle from its permutations, such as a [`DefinitionBuilder`](crate::DefinitionBuilder) makes.
    pub fn from_definition(definition: Definition, options: &PuzzleOptions) -> Result<Self, Error> {
        let moves = &options.moves;
        let needs = [
            (
                !options.without.is_empty()
                    || !options.gray.is_empty()
                    || options.orient_centers
                    || moves.hold.is_some(),
                "corners, edges and centres",
            ),
            (moves.middle_slices || moves.outer_blocks || moves.from_vertices, "slices to choose from"),
        ];
        match needs.into_iter().find(|(is_asked, _)| *is_asked) {
            Some((_, what)) => Err(Cause::NeedsCuts(what).into()),
            None => Self::assemble(Arc::new(definition), None, Vec::new(), options),
        }
    }

    fn described(name: Option<&str>, text: &str, options: &PuzzleOptions) -> Result<Self, Error> {
        let description: Description = text.parse().map_err(Error::in_text(text))?;
        Self::cut(name.map_or_else(|| description.to_string(), str::to_owned), description, text, options)
    }

    pub(crate) fn cut(
        name: String,
        description: Description,
        text: &str,
        options: &PuzzleOptions,
    ) -> Result<Self, Error> {
        let build = |all_rotations: bool| {
            let settings = BuildOptions {
                exact_depths: options.exact_depths,
                orient_centers: options.orient_centers,
                all_rotations,
            };
            let (definition, model, notes) =
                geometry::build(name.clone(), &description, settings).map_err(Error::in_text(text))?;
            Ok::<_, Error>((Arc::new(definition), model, notes))
        };
        let mut built = build(options.moves.rotations)?;
        // A rotation in the user's list may join orbits, as all rotations do.
        let listed =
            options.moves.list.as_ref().and_then(|_| built.0.move_set(&options.moves, options.dialect).ok());
        let is_crossing = |(from, to)| built.0.orbit_index(from) != built.0.orbit_index(to);
        if listed.is_some_and(|moves| moves.iter().any(|turn| turn.cycles().arrows().any(is_crossing))) {
            built = build(true)?;
        }
        Self::assemble(
            built.0,
            Some((description, built.1)),
            built.2.iter().map(ToString::to_string).collect(),
            options,
        )
    }

    fn assemble(
        full: Arc<Definition>,
        cuts: Option<(Description, Model)>,
        notes: Vec<String>,
        options: &PuzzleOptions,
    ) -> Result<Self, Error> {
        let mut moves =
            full.move_set(&options.moves, options.dialect).map_err(|error| match &options.moves.list {
                Some(list) => Error::in_text(list)(error),
                None => error.cause.into(),
            })?;
        let mut is_kept: Vec<bool> = full
            .orbits
            .iter()
            .map(|orbit| orbit.kind().is_none_or(|kind| !options.without.contains(&kind)))
            .collect();
        let omit = options.omit.as_deref().unwrap_or_default();
        for name in list_items(omit) {
            is_kept[full
                .find_orbit(name)
                .map_err(|error| Error::in_text::<Cause>(omit)(error.at(span_of(name, omit))))?] = false;
        }
        if !is_kept.contains(&true) {
            return Err(Cause::NothingLeft.into());
        }
        let projection = (options.no_orientation || is_kept.contains(&false))
            .then(|| Arc::new(Projection::of_orbits(&full, |orbit| is_kept[orbit], !options.no_orientation)));
        let definition = projection
            .as_ref()
            .map_or_else(|| full.clone(), |projection| Arc::new(projection.definition(&full)));
        if let Some(projection) = &projection {
            moves = projection.moves(&moves, &definition).ok_or(Cause::MixesOrbits)?;
        }
        let puzzle = Self {
            fixed_frame: Arc::new(Problem::new(moves, Goal::solved_in_fixed_frame(&definition))),
            solved: Arc::new(State::new(&definition, definition.solved().clone())),
            full,
            projection,
            definition,
            options: options.clone(),
            facelets: Arc::default(),
            unrestricted: Arc::default(),
            cuts: cuts.map(Arc::new),
            entry: None,
            notes,
        };
        if options.face_order.is_some() {
            puzzle.face_order()?;
        }
        Ok(puzzle)
    }

    /// Its pieces and every way to turn them.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// The moves that the options select.
    pub fn moves(&self) -> &MoveSet {
        self.fixed_frame.moves()
    }

    /// The options with which it was made.
    pub fn options(&self) -> &PuzzleOptions {
        &self.options
    }

    /// Its solid and cuts, unless it came from a file.
    pub fn description(&self) -> Option<String> {
        self.cuts().map(ToString::to_string)
    }

    pub(crate) fn cuts(&self) -> Option<&Description> {
        self.cuts.as_deref().map(|(description, _)| description)
    }

    /// Where its stickers are, unless it came from a file.
    pub(crate) fn model(&self) -> Option<&Model> {
        self.cuts.as_deref().map(|(_, model)| model)
    }

    /// What the user should be told about the depths of its description, or the reading of its file.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The solved position.
    pub fn solved(&self) -> &State {
        &self.solved
    }
}

/// A description starts with one letter or a solid's name, or has a cut's letter as its second word.
fn resembles_description(text: &str) -> bool {
    let mut words = text
        .split(|symbol: char| is_blank(symbol) || !symbol.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let (first, second) = (words.next().unwrap_or_default(), words.next());
    first.chars().count() == 1
        || (second.is_some() && first.parse::<Shape>().is_ok())
        || second.is_some_and(|word| matches!(word, "f" | "v" | "e"))
}
