//! Writing a puzzle or a position for other programs.

use super::Puzzle;
use crate::error::{Cause, Error};
use crate::format::{Export, groups, kpuzzle, ksolve};
use crate::puzzle::{Projection, State};

/// A file format for puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    /// The `.tws` text of twsearch and ksolve+.
    Ksolve,
    /// The JSON of cubing.js.
    KPuzzle,
    /// GAP code that defines `Gen` and `ip`.
    Gap,
    /// Mathematica code that defines `gen`.
    Mathematica,
}

/// A file format for positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateFormat {
    /// A `Scramble` block, as in a `.scr` file.
    Ksolve,
    /// A KPuzzle pattern.
    KPuzzle,
}

impl Puzzle {
    /// Writes the orbits that move and the selected moves, with `start` in place of the solved state.
    pub fn export(&self, format: ExportFormat, start: &State) -> Result<String, Error> {
        self.transform_to(start)?;
        let optimized = self.options.optimize.then(|| {
            let projection = Projection::of_tracks(&self.definition, &self.moves);
            Some((
                projection.definition(&self.definition),
                projection.moves(&self.moves)?,
                projection.state(start)?,
            ))
        });
        let export = match &optimized {
            Some(parts) => {
                parts.as_ref().and_then(|(definition, moves, start)| Export::new(definition, moves, start))
            }
            None => Export::new(&self.definition, &self.moves, start),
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
    pub fn write_state(&self, format: StateFormat, state: &State) -> Result<String, Error> {
        let state = self.restored(state)?;
        let moves =
            self.full.move_set(&self.options.moves, self.options.dialect).map_err(|error| error.cause)?;
        let mut is_listed: Vec<bool> = self
            .full
            .orbits
            .iter()
            .map(|orbit| state.labels()[orbit.points()] != self.full.solved().labels()[orbit.points()])
            .collect();
        moves
            .iter()
            .flat_map(|turn| turn.cycles().iter())
            .for_each(|cycle| is_listed[self.full.orbit_index(cycle[0])] = true);
        let listed = self.full.orbits.iter().zip(is_listed).filter(|(_, is_listed)| *is_listed);
        let orbits: Vec<_> = listed
            .map(|(orbit, _)| Some((orbit, self.full.pieces_in(orbit, &state)?)))
            .collect::<Option<_>>()
            .ok_or(Cause::MixesOrbits)?;
        Ok(match format {
            StateFormat::Ksolve => {
                ksolve::check_names(&self.full)?;
                ksolve::write_position(&orbits).ok_or(Cause::PartialTwist)?
            }
            StateFormat::KPuzzle => kpuzzle::write_position(&orbits),
        })
    }
}
