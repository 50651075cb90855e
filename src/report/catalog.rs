//! The named puzzles, and the puzzles that one cut can give.

use std::fmt;

use serde::Serialize;

use super::write_table;
use crate::catalog::{DepthRange, depth_ranges, named_puzzles};
use crate::error::Error;
use crate::geometry::{CutKind, Shape};

/// The named puzzles.
#[derive(Debug, Serialize)]
pub struct ListReport(Vec<Listed>);

#[derive(Debug, Serialize)]
struct Listed {
    name: &'static str,
    description: &'static str,
}

impl Default for ListReport {
    fn default() -> Self {
        Self(
            named_puzzles()
                .iter()
                .map(|entry| Listed { name: entry.name, description: entry.description })
                .collect(),
        )
    }
}

impl fmt::Display for ListReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(
            formatter,
            &self.0.iter().map(|entry| [entry.name.into(), entry.description.into()]).collect::<Vec<_>>(),
        )
    }
}

/// The critical depths of one cut, and the puzzle at and between them.
#[derive(Debug, Serialize)]
pub struct DepthsReport {
    critical: Vec<f64>,
    puzzles: Vec<RangeReport>,
}

#[derive(Debug, Serialize)]
struct RangeReport {
    from: f64,
    to: f64,
    description: String,
    pieces: usize,
    stickers: usize,
    orbits: String,
    names: Vec<&'static str>,
}

impl DepthsReport {
    /// Builds each of the puzzles.
    pub fn new(shape: Shape, kind: CutKind) -> Result<Self, Error> {
        let ranges = depth_ranges(shape, kind)?;
        let report = |DepthRange { from, to, puzzle, names }: &DepthRange| {
            let orbits = puzzle.definition().orbits();
            let size = |orbit: &crate::puzzle::Orbit| format!("{}x{}", orbit.pieces(), orbit.orientations());
            let runs = orbits.chunk_by(|one, other| size(one) == size(other));
            let runs = runs.map(|run| {
                if run.len() > 1 { format!("{}({})", size(&run[0]), run.len()) } else { size(&run[0]) }
            });
            RangeReport {
                from: *from,
                to: *to,
                description: puzzle.definition().name().into(),
                pieces: orbits.iter().map(|orbit| orbit.pieces()).sum(),
                stickers: puzzle.definition().points(),
                orbits: runs.collect::<Vec<_>>().join(" "),
                names: names.clone(),
            }
        };
        Ok(Self {
            critical: ranges.iter().filter(|range| range.from == range.to).map(|range| range.from).collect(),
            puzzles: ranges.iter().map(report).collect(),
        })
    }
}

impl fmt::Display for DepthsReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |range: &RangeReport| {
            let depth = if range.from == range.to {
                format!("at {:.6}", range.from)
            } else {
                format!("   {:.6} to {:.6}", range.from, range.to)
            };
            [
                depth,
                range.description.clone(),
                range.pieces.to_string(),
                range.stickers.to_string(),
                range.orbits.clone(),
                range.names.join(", "),
            ]
        };
        let heading = [
            "Depth",
            "For example",
            "Pieces",
            "Stickers",
            "Orbits: pieces x orientations (how many)",
            "Name",
        ]
        .map(String::from);
        write_table(formatter, &[heading].into_iter().chain(self.puzzles.iter().map(row)).collect::<Vec<_>>())
    }
}
