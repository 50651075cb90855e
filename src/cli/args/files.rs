//! Positions and goals from the files that arguments name.

use std::path::Path;

use crate::cli::input::read_text;
use crate::cli::{Failure, Session};
use crate::{GoalOptions, Puzzle, State};

pub fn read_state_file(puzzle: &Puzzle, path: &Path, _session: &Session) -> Result<Vec<State>, Failure> {
    puzzle.read_states(&read_text(path)?).map_err(Failure::in_file(path))
}

pub fn add_goal_file(
    puzzle: &Puzzle,
    options: &mut GoalOptions,
    path: &Path,
    _session: &Session,
) -> Result<(), Failure> {
    puzzle.add_goal_file(options, &read_text(path)?).map_err(Failure::in_file(path))
}
