//! Writing a puzzle or a position for other programs.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Puzzle, State};
use crate::catalog::{ExportFormat, StateFormat};
use crate::error::{Cause, Error};
use crate::format::{Export, FileError, groups, kpuzzle, ksolve};
use crate::model::{Definition, Orbit, Pattern, Projection};

impl Puzzle {
    /// Writes the orbits that move and the selected moves, with `start` in place of the solved state.
    pub fn export(&self, format: ExportFormat, start: &State) -> Result<String, Error> {
        let start = start.pattern_in(&self.definition)?;
        let optimized = self.options.optimize.then(|| {
            let projection = Projection::of_tracks(&self.definition, self.moves());
            let smaller = Arc::new(projection.definition(&self.definition));
            Some((projection.moves(self.moves(), &smaller)?, projection.state(start)?))
        });
        let export = match &optimized {
            Some(parts) => {
                parts.as_ref().and_then(|(moves, start)| Export::new(moves.definition(), moves, start))
            }
            None => Export::new(&self.definition, self.moves(), start),
        };
        let export = export.ok_or(Cause::MixesOrbits)?;
        Ok(match format {
            ExportFormat::Ksolve => {
                ksolve::check_names(&self.definition)?;
                ksolve::write_definition(&export).ok_or(Cause::PartialTwist)?
            }
            ExportFormat::KPuzzle => kpuzzle::write_definition(&export),
            ExportFormat::Gap => groups::write_gap(&export),
            ExportFormat::Mathematica => groups::write_mathematica(&export),
        })
    }

    /// Writes a position, with every orbit that a selected move or the position changes.
    ///
    /// Its orbits are those of [`Puzzle::export`], so another program can read the two together.
    pub fn write_state(&self, format: StateFormat, state: &State) -> Result<String, Error> {
        let full = self.restored(state)?;
        if !self.options.optimize {
            let orbits = self.listed_orbits(&full);
            return write_orbits(format, &self.full, &orbits, &full, false);
        }
        let projection = Projection::of_tracks(&self.definition, self.moves());
        let optimized = projection.definition(&self.definition);
        let projected = projection.state(&state.pattern).ok_or(Cause::MixesOrbits)?;
        let text = write_orbits(format, &optimized, &Vec::from_iter(&optimized.orbits), &projected, true)?;
        if !self.read_states(&text).is_ok_and(|states| states.value == std::slice::from_ref(state)) {
            return Err(FileError::LostByOptimizing.into());
        }
        Ok(text)
    }

    /// The orbits that a selected move changes, or that are unsolved in a position of the full puzzle.
    pub(super) fn listed_orbits(&self, full: &Pattern) -> Vec<&Orbit> {
        let mut moved = FxHashSet::default();
        for cycle in self.moves().iter().flat_map(|turn| turn.cycles().iter()) {
            moved.insert(self.definition.orbit_of(cycle[0]).name());
        }
        let is_unsolved =
            |orbit: &Orbit| full.labels()[orbit.points()] != self.full.solved().labels()[orbit.points()];
        self.full.orbits.iter().filter(|orbit| moved.contains(orbit.name()) || is_unsolved(orbit)).collect()
    }
}

fn write_orbits(
    format: StateFormat,
    definition: &Definition,
    orbits: &[&Orbit],
    state: &Pattern,
    is_optimized: bool,
) -> Result<String, Error> {
    let mut listed = Vec::new();
    for &orbit in orbits {
        listed.push((orbit, definition.pieces_in(orbit, state).ok_or(Cause::MixesOrbits)?));
    }
    Ok(match format {
        StateFormat::Ksolve => {
            ksolve::check_names(definition)?;
            ksolve::write_position(&listed, is_optimized).ok_or(Cause::PartialTwist)?
        }
        StateFormat::KPuzzle => kpuzzle::write_position(&listed),
    })
}
