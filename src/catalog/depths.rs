//! Every distinct puzzle that one cut can give.

use super::{Puzzle, PuzzleOptions, named_puzzles};
use crate::error::Error;
use crate::geometry::{Cut, CutKind, Description, Shape, critical_depths};

/// The depths that give one puzzle: a critical depth, or all those between two.
#[derive(Debug)]
pub struct DepthRange {
    /// The lower end.
    pub from: f64,
    /// The upper end, which is the same at a critical depth.
    pub to: f64,
    /// The puzzle, at a depth with few digits.
    pub puzzle: Puzzle,
    /// Its names in the catalogue.
    pub names: Vec<&'static str>,
}

/// The puzzles at and between the critical depths of one cut, from the lowest depth.
pub fn depth_ranges(shape: Shape, kind: CutKind) -> Result<Vec<DepthRange>, Error> {
    let critical = critical_depths(shape, kind);
    let (low, high) = shape.depth_range(kind);
    let has_like_ends = (low + high).abs() < 1e-9;
    let ends: Vec<f64> =
        (!has_like_ends).then_some(low).into_iter().chain(critical.iter().copied()).chain([high]).collect();
    let between = ends.windows(2).map(|pair| (pair[0], pair[1]));
    let mut ranges: Vec<(f64, f64)> = critical.iter().map(|&depth| (depth, depth)).chain(between).collect();
    ranges.sort_by(|one, other| (one.0 + one.1).total_cmp(&(other.0 + other.1)));

    let depth_of = |description: Description| match &description.cuts[..] {
        [cut] if description.shape == shape && cut.kind == kind => Some(cut.depth),
        // On the tetrahedron, `f x` is `v -x`.
        [cut] if description.shape == shape && !has_like_ends && cut.kind != CutKind::Edge => {
            Some(-cut.depth)
        }
        _ => None,
    };
    let named: Vec<(&str, f64)> = named_puzzles()
        .iter()
        .filter_map(|entry| Some((entry.name, depth_of(entry.description.parse().ok()?)?)))
        .collect();
    let range = |(from, to): (f64, f64)| {
        let rounded =
            (1..9).map(|digits| ((from + to) / 2.0 * 10f64.powi(digits)).round() / 10f64.powi(digits) + 0.0);
        let depth = rounded
            .into_iter()
            .find(|depth| (2.0 * depth - from - to).abs() < (to - from) / 2.0)
            .unwrap_or(from);
        let description = Description { shape, cuts: vec![Cut::new(kind, depth)] };
        let holds = |depth: f64| {
            if from == to { (depth - from).abs() < 1e-8 } else { from + 1e-8 < depth && depth < to - 1e-8 }
        };
        let names = named.iter().filter(|(_, depth)| holds(*depth)).map(|(name, _)| *name).collect();
        Ok(DepthRange {
            from,
            to,
            puzzle: Puzzle::cut(description.to_string(), description, "", &PuzzleOptions::default())?,
            names,
        })
    };
    ranges.into_iter().map(range).collect()
}
