//! A position, in every form that people use.

use std::fmt;

use serde::Serialize;

use super::write_table;
use crate::catalog::Puzzle;
use crate::error::Error;
use crate::format::cycles;
use crate::perm::{Point, Transform};
use crate::puzzle::{Definition, Goal, State};

/// A position as facelets, as cycles of pieces and of stickers, and its order.
#[derive(Debug, Serialize)]
pub struct PositionReport {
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

impl PositionReport {
    /// The position to which `transform` takes the solved puzzle.
    pub fn new(puzzle: &Puzzle, transform: &Transform, goal: &Goal) -> Result<Self, Error> {
        let state = puzzle.solved().then(transform);
        let (stickers, facelets) = match puzzle.model() {
            Some(_) => (puzzle.facelet_points()?, Some(puzzle.write_facelets(&state)?)),
            None => ((0..puzzle.full.points() as Point).collect(), None),
        };
        let mut numbers = vec![0; puzzle.full.points()];
        stickers.iter().zip(1..).for_each(|(&point, number)| numbers[point as usize] = number);
        // The further points of an oriented centre follow its one sticker.
        for point in 1..numbers.len() {
            numbers[point] = numbers[point - usize::from(numbers[point] == 0)];
        }
        let targets = puzzle.restored_transform(transform).inverse();
        Ok(Self {
            facelets,
            slots: slot_signs(puzzle.definition(), &state).map(|slots| {
                slots.iter().map(|(slot, sign)| format!("{slot} {sign}")).collect::<Vec<_>>().join(", ")
            }),
            cycles: cycles::write(puzzle.definition(), transform),
            permutation: stickers
                .iter()
                .map(|&point| numbers[targets.sources()[point as usize] as usize])
                .collect(),
            order: transform.order().to_string(),
            solved: goal.is_met(&state),
        })
    }

    fn sticker_cycles(&self) -> String {
        let targets = Transform::trusted(self.permutation.iter().map(|number| number - 1).collect());
        let cycle = |points: &[Point]| {
            format!("({})", points.iter().map(|point| (point + 1).to_string()).collect::<Vec<_>>().join(" "))
        };
        targets.inverse().cycles().iter().map(cycle).collect()
    }
}

/// Each named slot with the signs of the pieces in it, if the puzzle's file gives signs.
pub(crate) fn slot_signs(definition: &Definition, state: &State) -> Option<Vec<(String, String)>> {
    let mut slots: Vec<(String, String)> = Vec::new();
    for orbit in definition.orbits().iter().filter(|orbit| !orbit.symbols.is_empty()) {
        for (slot, name) in orbit.slot_names.iter().enumerate() {
            let sign = orbit
                .symbols
                .get(state.labels()[orbit.point(slot, 0) as usize].checked_sub(orbit.first)? as usize)?;
            match slots.iter_mut().find(|(known, _)| known == name) {
                Some((_, signs)) => signs.push_str(sign),
                None => slots.push((name.clone(), sign.clone())),
            }
        }
    }
    Some(slots).filter(|slots| !slots.is_empty())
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
        write_table(
            formatter,
            &rows.into_iter().filter_map(|(title, text)| Some([title.into(), text?])).collect::<Vec<_>>(),
        )
    }
}
