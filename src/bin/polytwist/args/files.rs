//! Positions and goals from the files that arguments name.

use std::path::Path;

use crate::input::read_text;
use crate::{Failure, Session};
use polytwist::puzzle::Noted;
use polytwist::puzzle::Scramble;
use polytwist::{GoalOptions, Puzzle, State};

pub(super) fn read_state_file(
    puzzle: &Puzzle,
    path: &Path,
    session: &Session,
) -> Result<Vec<State>, Failure> {
    Ok(session.noted(puzzle.read_states(&read_text(path)?).map_err(Failure::in_file(path))?))
}

pub(super) fn read_scramble_file(
    puzzle: &Puzzle,
    path: &Path,
    goal: &GoalOptions,
    seed: u64,
    session: &Session,
) -> Result<Vec<Scramble>, Failure> {
    Ok(session.noted(puzzle.read_scrambles(&read_text(path)?, goal, seed).map_err(Failure::in_file(path))?))
}

pub(super) fn add_goal_file(
    puzzle: &Puzzle,
    options: &mut GoalOptions,
    path: &Path,
    session: &Session,
) -> Result<(), Failure> {
    let notes = puzzle.add_goal_file(options, &read_text(path)?).map_err(Failure::in_file(path))?;
    session.noted(Noted { value: (), notes });
    Ok(())
}
