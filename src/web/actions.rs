//! The explorer's long work: solving, scrambling, counting and exporting.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ApiError;
use super::frame::Position;
use super::puzzle_cache::OpenPuzzle;
use crate::catalog::ExportFormat;
use crate::error::Error;
use crate::model::Metric;
use crate::puzzle::Alg;
use crate::render::{Artist, PictureOptions, View};
use crate::report::Report;
use crate::runtime::{Control, Random};
use crate::solve::algs::random_moves;

/// The scramble of a uniformly random position of a larger puzzle is slow to find, and too long to use.
const MAX_SCRAMBLED_STICKERS: usize = 400;
/// Enough to build a guide's tables first.
const SCRAMBLE_TIME: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
#[serde(tag = "name", rename_all = "lowercase")]
pub(crate) enum Button {
    Ksolve,
    KPuzzle,
    Gap,
    Svg { solid: bool, labels: bool },
    Scramble { seed: u64 },
    Sizes,
    Canon,
}

/// Text to copy or download.
#[derive(Serialize)]
pub(crate) struct Document {
    text: String,
    extension: &'static str,
}

/// If it is cancelled, the best solution that there is by then.
pub(crate) fn solve(
    entry: &OpenPuzzle,
    position: &Position,
    optimal: bool,
    control: &Control,
) -> Result<Value, ApiError> {
    let state = position.end(&entry.puzzle)?;
    let solution = match optimal {
        // Its tables may fill the memory, so they are not kept; the slow ones are cached.
        true => entry.puzzle.optimal_solver(entry.options.clone()).solve(&state, control)?.into_solution()?,
        false => entry.solver().solve(&state, control)?,
    };
    Ok(Report::solution(&solution).json())
}

impl Button {
    pub(crate) fn run(
        &self,
        entry: &OpenPuzzle,
        position: &Position,
        control: &Control,
    ) -> Result<Document, ApiError> {
        let puzzle = &entry.puzzle;
        let export = |format| puzzle.export(format, puzzle.solved());
        let (text, extension) = match *self {
            Self::Ksolve => (export(ExportFormat::Ksolve)?, "tws"),
            Self::KPuzzle => (export(ExportFormat::KPuzzle)?, "json"),
            Self::Gap => (export(ExportFormat::Gap)?, "g"),
            Self::Svg { solid, labels } => {
                let mut look = PictureOptions { labels, ..entry.look.clone() };
                if solid && puzzle.model().is_some() {
                    (look.view, look.drawing) = (View::Solid, None);
                }
                (Artist::new(puzzle, &look)?.svg(&position.end(puzzle)?, &Alg::default())?, "svg")
            }
            Self::Scramble { seed } => (scramble(entry, seed, control)?, "txt"),
            Self::Sizes => (Report::sizes(puzzle, true, control)?.to_string(), "txt"),
            Self::Canon => (Report::canon(puzzle, Metric::Half, None, control)?.to_string(), "txt"),
        };
        Ok(Document { text, extension })
    }
}

/// Moves that make a uniformly random position, or failing that, random moves under a comment that says so.
fn scramble(entry: &OpenPuzzle, seed: u64, control: &Control) -> Result<String, Error> {
    let (puzzle, moves) = (&entry.puzzle, entry.puzzle.moves());
    if puzzle.definition().points() <= MAX_SCRAMBLED_STICKERS {
        // On a tiny puzzle the solved position comes up often, and would look like a fault.
        let mut positions = (0..20).map_while(|index| puzzle.random_position(seed, index).ok());
        let state = positions.find(|state| entry.problem.goal().is_met(state) == Ok(false));
        let timed = control.with_time_limit(SCRAMBLE_TIME);
        if let Some(Ok(found)) = state.map(|state| entry.solver().scramble(&state, &timed)) {
            return Ok(found.to_string());
        }
    }
    control.check()?;
    let steps = random_moves(moves, 8 * moves.len(), &mut Random::new(seed));
    Ok(format!("// {} random moves, not a uniformly random position\n{}", steps.len(), moves.write(&steps)))
}
