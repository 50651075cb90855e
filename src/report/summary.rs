//! A puzzle at a glance.

use std::fmt;

use serde::Serialize;

use super::sizes::Figure;
use super::write_table;
use crate::catalog::Puzzle;
use crate::text::counted;

/// A puzzle's pieces, orbits, grips, moves and number of positions.
#[derive(Debug, Serialize)]
pub struct Summary {
    name: String,
    description: Option<String>,
    pieces: usize,
    stickers: usize,
    orbits: Vec<OrbitSummary>,
    grips: Vec<GripSummary>,
    moves: Vec<String>,
    positions: Figure,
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

impl Summary {
    /// Counts the puzzle's positions, which takes milliseconds.
    pub fn new(puzzle: &Puzzle) -> Self {
        let definition = puzzle.definition();
        let orbits = definition.orbits();
        let grips = definition
            .notation
            .grips
            .iter()
            .enumerate()
            .map(|(index, grip)| (grip, &definition.axes[index / 2]));
        Self {
            name: definition.name().into(),
            description: puzzle
                .entry()
                .map(|entry| entry.description.into())
                .or_else(|| puzzle.description().map(ToString::to_string)),
            pieces: orbits.iter().map(|orbit| orbit.pieces()).sum(),
            stickers: orbits
                .iter()
                .map(|orbit| if orbit.stickers() > 0 { orbit.faces.len() } else { orbit.points().len() })
                .sum(),
            orbits: orbits
                .iter()
                .map(|orbit| OrbitSummary {
                    name: orbit.name().into(),
                    pieces: orbit.pieces(),
                    orientations: orbit.orientations(),
                })
                .collect(),
            grips: grips
                .filter(|(_, axis)| axis.is_cut)
                .map(|(grip, axis)| GripSummary {
                    name: grip.name.clone(),
                    slices: axis.slices.len(),
                    order: axis.order,
                })
                .collect(),
            moves: puzzle.moves().iter().map(|turn| turn.name().into()).collect(),
            positions: Figure::new(&puzzle.sizes().positions),
            toy: puzzle.entry().and_then(|entry| entry.toy),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let description = self
            .description
            .as_ref()
            .filter(|description| **description != self.name && description.len() < 200);
        writeln!(
            formatter,
            "{}{}",
            self.name,
            description.map_or(String::new(), |description| format!("  ({description})"))
        )?;
        let mut rows = vec![[
            "Pieces".to_owned(),
            format!("{}, with {}", self.pieces, counted(self.stickers, "sticker")),
        ]];
        let mut add = |title: &str, lines: Vec<String>| {
            rows.extend(
                lines
                    .into_iter()
                    .enumerate()
                    .map(|(index, line)| [if index == 0 { title } else { "" }.to_owned(), line]),
            );
        };
        let kind = |orbit: &OrbitSummary| {
            (
                orbit.pieces,
                orbit.orientations,
                orbit.name.trim_end_matches(|symbol: char| symbol.is_ascii_digit()).to_owned(),
            )
        };
        let runs = self
            .orbits
            .chunk_by(|one, other| kind(one) == kind(other))
            .flat_map(|run| run.chunks(if run.len() > 3 { run.len() } else { 1 }));
        let orbit_line = |run: &[OrbitSummary]| {
            let names = if run.len() > 1 {
                format!("{} to {}, each", run[0].name, run[run.len() - 1].name)
            } else {
                run[0].name.clone()
            };
            format!(
                "{names}: {}, {}",
                counted(run[0].pieces, "piece"),
                counted(run[0].orientations, "orientation")
            )
        };
        add("Orbits", runs.map(orbit_line).collect());
        let grip_line = |run: &[GripSummary]| {
            let names: Vec<&str> = run.iter().map(|grip| &*grip.name).collect();
            format!("{} ({} slices, {} steps to a turn)", names.join(" "), run[0].slices, run[0].order)
        };
        add(
            "Grips",
            self.grips
                .chunk_by(|one, other| (one.slices, one.order) == (other.slices, other.order))
                .map(grip_line)
                .collect(),
        );
        add("Moves", vec![format!("{}: {}", self.moves.len(), self.moves.join(" "))]);
        add("Positions", vec![self.positions.to_string()]);
        let note = |toy: &str| {
            format!(
                "The toy also {toy}. polytwist has only the turns that keep the solid's shape: no jumbling, bandaging or shape-shifting."
            )
        };
        add("Note", self.toy.map(note).into_iter().collect());
        write_table(formatter, &rows)
    }
}
