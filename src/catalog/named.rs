//! The named puzzles, which are data in `puzzles/`, and cubes of any size.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::error::Cause;
use crate::geometry::Cut;
use crate::geometry::{CutKind, Description, Shape};
use crate::text::{excerpt, nearest, plain};

const MOST_LAYERS: usize = 300;
const FILES: [(&str, &str); 1] = [("triangle.json", include_str!("../../puzzles/triangle.json"))];

/// One entry of the catalogue.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct NamedPuzzle {
    /// Its name.
    pub name: &'static str,
    /// Its solid and cuts, or for a puzzle with none, a few words.
    pub description: &'static str,
    /// Other names for it.
    #[serde(default, borrow)]
    pub aliases: Vec<&'static str>,
    /// What the toy of this name does that polytwist leaves out: "jumbles" or "changes shape".
    #[serde(borrow)]
    pub toy: Option<&'static str>,
    #[serde(borrow)]
    file: Option<&'static str>,
}

/// The catalogue.
pub(crate) fn named_puzzles() -> &'static [NamedPuzzle] {
    static CATALOG: LazyLock<Vec<NamedPuzzle>> = LazyLock::new(|| {
        serde_json::from_str(include_str!("../../puzzles/catalog.json")).expect("a test reads the catalogue")
    });
    &CATALOG
}

/// The names of the puzzles in the catalogue.
pub fn puzzle_names() -> impl Iterator<Item = &'static str> {
    named_puzzles().iter().map(|entry| entry.name)
}

/// What a name stands for.
pub(crate) enum Named {
    Entry(&'static NamedPuzzle),
    Cube(usize),
}

impl NamedPuzzle {
    /// The text of its file, if it is not built from cuts.
    pub(crate) fn file_text(&self) -> Option<&'static str> {
        FILES.iter().find(|(name, _)| Some(*name) == self.file).map(|(_, text)| *text)
    }
}

/// Only letters and digits tell names apart.
fn essence(name: &str) -> impl Iterator<Item = char> {
    let fold = |symbol: char| if plain(symbol) == '*' { 'x' } else { plain(symbol).to_ascii_lowercase() };
    name.chars().map(fold).filter(|symbol| symbol.is_alphanumeric() && *symbol != 'ʼ')
}

/// `None` if the text is no name and no cube size.
pub(crate) fn find(name: &str) -> Option<Result<Named, Cause>> {
    let typed: String = essence(name).take(200).collect();
    let sizes: Vec<&str> = typed.strip_suffix("cube").unwrap_or(&typed).split('x').collect();
    let is_size = sizes.len() > 1
        && !name.contains('.')
        && sizes.iter().all(|size| !size.is_empty() && size.bytes().all(|byte| byte.is_ascii_digit()));
    if is_size {
        let layers = sizes[0].parse().ok().filter(|layers| {
            (2..=MOST_LAYERS).contains(layers)
                && sizes.len() <= 3
                && sizes.iter().all(|size| *size == sizes[0])
        });
        return Some(layers.map(Named::Cube).ok_or(Cause::CubeSize { most: MOST_LAYERS }));
    }
    let is_named = |entry: &&NamedPuzzle| {
        entry.aliases.iter().chain([&entry.name]).any(|name| essence(name).eq(typed.chars()))
    };
    named_puzzles().iter().find(is_named).map(|entry| Ok(Named::Entry(entry)))
}

pub(crate) fn unknown(name: &str) -> Cause {
    Cause::UnknownPuzzle { name: excerpt(name.trim()), nearest: nearest(name.trim(), puzzle_names()) }
}

pub(crate) fn cube(layers: usize) -> Description {
    let cuts = (1..=layers / 2).map(|cut| Cut::new(CutKind::Face, (layers - 2 * cut) as f64 / layers as f64));
    Description { shape: Shape::Cube, cuts: cuts.collect() }
}
