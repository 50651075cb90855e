//! The sliders that reshape a puzzle.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::ApiError;
use crate::error::{Cause, Error};
use crate::geometry::{Cut, CutKind, Shape, critical_depths};
use crate::puzzle::Puzzle;

/// One cut, and the depths that it may have.
#[derive(Serialize)]
pub(crate) struct Slider {
    kind: &'static str,
    depth: f64,
    low: f64,
    high: f64,
    critical: &'static [f64],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Change {
    /// The cut catches on a critical depth that is within `reach`, as a part of the slider's length.
    Move {
        cut: usize,
        depth: f64,
        reach: f64,
    },
    /// A cut of this kind, in the widest gap.
    Add(String),
    Remove(usize),
}

impl Slider {
    pub(crate) fn new(shape: Shape, cut: &Cut) -> Self {
        static CRITICAL: [[OnceLock<Vec<f64>>; 3]; 5] = [const { [const { OnceLock::new() }; 3] }; 5];
        let critical =
            CRITICAL[shape as usize][cut.kind as usize].get_or_init(|| critical_depths(shape, cut.kind));
        let (low, high) = shape.depth_range(cut.kind);
        let (low, depth) =
            if shape.has_like_ends(cut.kind) { (0.0, cut.depth.abs()) } else { (low + 0.01, cut.depth) };
        Self { kind: cut.kind.name(), depth, low, high: high - 0.01, critical }
    }

    fn settle(&self, depth: f64, reach: f64) -> f64 {
        let depth = depth.clamp(self.low, self.high);
        let gap = |critical: &f64| (critical - depth).abs();
        let nearest = self.critical.iter().copied().min_by(|one, other| gap(one).total_cmp(&gap(other)));
        let caught = nearest.filter(|critical| gap(critical) <= reach * (self.high - self.low));
        caught.unwrap_or((depth * 1000.0).round() / 1000.0 + 0.0)
    }
}

impl Change {
    /// The description that results.
    pub(crate) fn made_to(&self, puzzle: &Puzzle) -> Result<String, ApiError> {
        let mut description = puzzle.cuts().ok_or(Error::from(Cause::NeedsCuts("cuts to change")))?.clone();
        let (shape, cuts) = (description.shape, &mut description.cuts);
        match *self {
            Self::Move { cut, depth, reach } if cut < cuts.len() => {
                cuts[cut].depth = Slider::new(shape, &cuts[cut]).settle(depth, reach);
            }
            Self::Remove(cut) if cut < cuts.len() && cuts.len() > 1 => _ = cuts.remove(cut),
            Self::Add(ref kind) => {
                let kind: CutKind = kind.parse().map_err(ApiError::new)?;
                let slider = Slider::new(shape, &Cut::new(kind, 0.0));
                let taken =
                    cuts.iter().filter(|cut| cut.kind == kind).map(|cut| Slider::new(shape, cut).depth);
                let mut ends: Vec<f64> = taken.chain([slider.low, slider.high]).collect();
                ends.sort_by(f64::total_cmp);
                let widest =
                    ends.windows(2).max_by(|one, other| (one[1] - one[0]).total_cmp(&(other[1] - other[0])));
                cuts.extend(widest.map(|gap| Cut::new(kind, slider.settle((gap[0] + gap[1]) / 2.0, 0.02))));
            }
            _ => return Err(ApiError::new("there is no such cut, or it is the only one")),
        }
        Ok(description.to_string())
    }
}
