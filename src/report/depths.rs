//! Every distinct puzzle that one cut can give.

use std::fmt;

use serde::Serialize;

use super::{Report, write_table};
use crate::catalog::named::{NamedPuzzle, named_puzzles};
use crate::error::Error;
use crate::geometry::{Cut, CutKind, Description, Shape, critical_depths};
use crate::puzzle::{Puzzle, PuzzleOptions};

/// Depths that are closer than this are the same.
const SAME: f64 = 1e-8;

#[derive(Serialize)]
struct DepthsReport {
    critical: Vec<f64>,
    puzzles: Vec<DepthRange>,
}

/// The depths that give one puzzle: a critical depth, or all those between two.
#[derive(Serialize)]
struct DepthRange {
    from: f64,
    to: f64,
    description: String,
    pieces: usize,
    stickers: usize,
    orbits: String,
    names: Vec<&'static str>,
}

impl Report {
    /// The critical depths of one cut, such as `"d"` and `"f"`, and the puzzle at and between them.
    pub fn depths(solid: &str, cut: &str) -> Result<Self, Error> {
        let (shape, kind): (Shape, CutKind) = (solid.parse()?, cut.parse()?);
        let (critical, (low, high)) = (critical_depths(shape, kind), shape.depth_range(kind));
        let first = (!shape.has_like_ends(kind)).then_some(low);
        let ends: Vec<f64> = first.into_iter().chain(critical.iter().copied()).chain([high]).collect();
        let between = ends.windows(2).map(|pair| (pair[0], pair[1]));
        let mut ranges: Vec<(f64, f64)> =
            critical.iter().map(|&depth| (depth, depth)).chain(between).collect();
        ranges.sort_by(|one, other| (one.0 + one.1).total_cmp(&(other.0 + other.1)));
        let puzzles = ranges.into_iter().map(|(from, to)| DepthRange::new(shape, kind, from, to));
        Ok(Self::of(DepthsReport { critical, puzzles: puzzles.collect::<Result<_, _>>()? }))
    }
}

/// The depth of a named puzzle, if it has this one cut alone.
fn depth_of(entry: &NamedPuzzle, shape: Shape, kind: CutKind) -> Option<f64> {
    let description = entry.description.parse::<Description>().ok().filter(|found| found.shape == shape)?;
    match &description.cuts[..] {
        [cut] if cut.kind == kind => Some(cut.depth),
        // On the tetrahedron, `f x` is `v -x`.
        [cut] if !shape.has_like_ends(kind) && cut.kind != CutKind::Edge => Some(-cut.depth),
        _ => None,
    }
}

impl DepthRange {
    /// Builds its puzzle, at a depth with few digits.
    fn new(shape: Shape, kind: CutKind, from: f64, to: f64) -> Result<Self, Error> {
        let middle = (from + to) / 2.0;
        let mut rounded =
            (1..9).map(|digits| (middle * 10f64.powi(digits)).round() / 10f64.powi(digits) + 0.0);
        let depth = rounded.find(|depth| (depth - middle).abs() < (to - from) / 4.0).unwrap_or(from);
        let description = Description { shape, cuts: vec![Cut::new(kind, depth)] };
        let puzzle = Puzzle::cut(description.to_string(), description, "", &PuzzleOptions::default())?;
        let holds = |depth: f64| {
            if from == to { (depth - from).abs() < SAME } else { from + SAME < depth && depth < to - SAME }
        };
        let named = named_puzzles().iter().filter(|entry| depth_of(entry, shape, kind).is_some_and(holds));
        let definition = puzzle.definition();
        let sizes =
            Vec::from_iter(definition.orbit_sizes().map(|(_, pieces, twists)| format!("{pieces}x{twists}")));
        let runs = sizes.chunk_by(PartialEq::eq).map(|run| match run.len() {
            1 => run[0].clone(),
            count => format!("{}({count})", run[0]),
        });
        Ok(Self {
            from,
            to,
            description: definition.name().into(),
            pieces: definition.orbit_sizes().map(|(_, pieces, _)| pieces).sum(),
            stickers: definition.points(),
            orbits: runs.collect::<Vec<_>>().join(" "),
            names: named.map(|entry| entry.name).collect(),
        })
    }
}

impl fmt::Display for DepthsReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |DepthRange { from, to, description, pieces, stickers, orbits, names }: &DepthRange| {
            let depth = if from == to { format!("at {from:.6}") } else { format!("   {from:.6} to {to:.6}") };
            [
                depth,
                description.clone(),
                pieces.to_string(),
                stickers.to_string(),
                orbits.clone(),
                names.join(", "),
            ]
        };
        let heading = [
            "Depth",
            "For example",
            "Pieces",
            "Stickers",
            "Orbits: pieces x orientations (how many)",
            "Name",
        ];
        write_table(formatter, [heading.map(String::from)].into_iter().chain(self.puzzles.iter().map(row)))
    }
}
