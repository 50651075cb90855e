//! A puzzle at a glance.

use std::fmt;

use serde::Serialize;

use super::sizes::Decimal;
use super::{Report, write_table};
use crate::error::Error;
use crate::model::{Grip, Orbit};
use crate::puzzle::Puzzle;
use crate::runtime::Control;
use crate::text::counted;

#[derive(Serialize)]
struct Summary {
    name: String,
    description: Option<String>,
    pieces: usize,
    stickers: usize,
    orbits: Vec<OrbitSummary>,
    grips: Vec<GripSummary>,
    moves: Vec<String>,
    positions: Decimal,
    /// What the toy does that polytwist leaves out.
    toy: Option<&'static str>,
}

#[derive(Debug, Serialize)]
struct OrbitSummary {
    name: String,
    pieces: usize,
    orientations: usize,
}

#[derive(Debug, Serialize)]
struct GripSummary {
    name: String,
    slices: usize,
    order: usize,
}

impl Report {
    /// A puzzle's pieces, orbits, grips, moves and number of positions.
    pub fn summary(puzzle: &Puzzle, control: &Control) -> Result<Self, Error> {
        let definition = puzzle.definition();
        let stickers =
            |orbit: &Orbit| if orbit.stickers() > 0 { orbit.faces.len() } else { orbit.points().len() };
        let orbit = |(name, pieces, orientations): (&str, _, _)| OrbitSummary {
            name: name.into(),
            pieces,
            orientations,
        };
        let grip = |(index, grip): (usize, &Grip)| {
            let axis = &definition.axes[index / 2];
            axis.is_cut.then(|| GripSummary {
                name: grip.name.clone(),
                slices: axis.slices.len(),
                order: axis.order,
            })
        };
        Ok(Self::of(Summary {
            name: definition.name().into(),
            description: puzzle.entry.map(|entry| entry.description.into()).or_else(|| puzzle.description()),
            pieces: definition.orbits.iter().map(Orbit::pieces).sum(),
            stickers: definition.orbits.iter().map(stickers).sum(),
            orbits: definition.orbit_sizes().map(orbit).collect(),
            grips: definition.notation.grips.iter().enumerate().filter_map(grip).collect(),
            moves: puzzle.moves().iter().map(|turn| turn.name().into()).collect(),
            positions: Decimal::new(&puzzle.count(control)?.positions),
            toy: puzzle.entry.and_then(|entry| entry.toy),
        }))
    }
}

impl OrbitSummary {
    /// Says whether two differ only in the number that ends their names.
    fn is_like(&self, other: &Self) -> bool {
        let [one_stem, other_stem] = [self, other].map(|orbit| orbit.name.trim_end_matches(char::is_numeric));
        (self.pieces, self.orientations, one_stem) == (other.pieces, other.orientations, other_stem)
    }
}

fn orbit_line(run: &[OrbitSummary]) -> String {
    let names = match run {
        [first, .., last] => format!("{} to {}, each", first.name, last.name),
        _ => run[0].name.clone(),
    };
    format!("{names}: {}, {}", counted(run[0].pieces, "piece"), counted(run[0].orientations, "orientation"))
}

fn grip_line(run: &[GripSummary]) -> String {
    let names: Vec<&str> = run.iter().map(|grip| &*grip.name).collect();
    format!("{} ({} slices, {} steps to a turn)", names.join(" "), run[0].slices, run[0].order)
}

fn toy_line(toy: &str) -> String {
    format!(
        "The toy also {toy}. polytwist has only the turns that keep the solid's shape: no jumbling, bandaging or shape-shifting."
    )
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.description.as_ref().filter(|text| **text != self.name && text.len() < 200) {
            Some(description) => writeln!(formatter, "{}  ({description})", self.name)?,
            None => writeln!(formatter, "{}", self.name)?,
        }
        let orbits = self.orbits.chunk_by(OrbitSummary::is_like);
        let orbits = orbits.flat_map(|run| run.chunks(if run.len() > 3 { run.len() } else { 1 }));
        let grips = self.grips.chunk_by(|one, other| (one.slices, one.order) == (other.slices, other.order));
        let sections = [
            ("Pieces", vec![format!("{}, with {}", self.pieces, counted(self.stickers, "sticker"))]),
            ("Orbits", orbits.map(orbit_line).collect()),
            ("Grips", grips.map(grip_line).collect()),
            ("Moves", vec![format!("{}: {}", self.moves.len(), self.moves.join(" "))]),
            ("Positions", vec![self.positions.to_string()]),
            ("Note", Vec::from_iter(self.toy.map(toy_line))),
        ];
        let rows = sections.into_iter().flat_map(|(title, lines)| {
            let titles = [title].into_iter().chain(std::iter::repeat(""));
            titles.zip(lines).map(|(title, line)| [title.to_owned(), line])
        });
        write_table(formatter, rows)
    }
}
