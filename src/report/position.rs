//! A position, in every form that people use.

use std::fmt;

use serde::Serialize;

use super::{Report, write_table};
use crate::error::Error;
use crate::format::cycles;
use crate::perm::{Permutation, Point, Transform};
use crate::puzzle::Puzzle;
use crate::solve::Goal;

#[derive(Serialize)]
struct PositionReport {
    /// A puzzle from a file has none.
    facelets: Option<String>,
    /// What each named slot shows, if the file gives signs for its pieces.
    #[serde(skip_serializing_if = "Option::is_none")]
    slots: Option<String>,
    cycles: Vec<String>,
    permutation: Vec<Point>,
    order: String,
    solved: bool,
}

impl Report {
    /// The position to which `transform` takes the solved puzzle: facelets, cycles of pieces and of stickers, and order.
    pub fn position(puzzle: &Puzzle, transform: &Transform, goal: &Goal) -> Result<Self, Error> {
        let state = puzzle.solved().then(transform)?;
        let (stickers, facelets) = match puzzle.model() {
            Some(_) => (puzzle.facelet_points()?, Some(puzzle.write_facelets(&state)?)),
            None => ((0..puzzle.full.points() as Point).collect(), None),
        };
        let mut numbers = puzzle.sticker_numbers()?;
        // The further points of an oriented centre follow its one sticker.
        for point in 1..numbers.len() {
            numbers[point] = numbers[point - usize::from(numbers[point] == 0)];
        }
        let targets = puzzle.restored_transform(transform)?.inverse();
        Ok(Self::of(PositionReport {
            facelets,
            slots: puzzle.write_slots(&state),
            cycles: cycles::write(puzzle.definition(), &transform.permutation),
            permutation: stickers
                .iter()
                .map(|&point| numbers[targets.sources()[point as usize] as usize])
                .collect(),
            order: transform.permutation.order().to_string(),
            solved: goal.is_met(&state)?,
        }))
    }
}

impl PositionReport {
    fn sticker_cycles(&self) -> String {
        let targets = Permutation::trusted(self.permutation.iter().map(|number| number - 1).collect());
        let cycle = |points: &[Point]| {
            format!("({})", points.iter().map(|point| (point + 1).to_string()).collect::<Vec<_>>().join(" "))
        };
        targets.inverse().cycles().iter().map(cycle).collect()
    }
}

impl fmt::Display for PositionReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let or_none = |text: String| Some(if text.is_empty() { "none move".into() } else { text });
        let rows = [
            ("Facelets", self.facelets.clone()),
            ("Slots", self.slots.clone()),
            ("Pieces", or_none(self.cycles.join(" "))),
            ("Stickers", or_none(self.sticker_cycles())),
            ("Order", Some(self.order.clone())),
            ("Solved", Some(if self.solved { "yes" } else { "no" }.into())),
        ];
        write_table(formatter, rows.into_iter().filter_map(|(title, text)| Some([title.into(), text?])))
    }
}
