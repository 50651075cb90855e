//! Positions and goals from other programs' files.

use rustc_hash::FxHashSet;

use super::numberings::Listed;
use super::{GoalOptions, Puzzle, State};
use crate::catalog::StateFormat;
use crate::error::Error;
use crate::format::{Directives, FileError, FilePattern, Reading};
use crate::model::Pattern;
use crate::perm::connected;
use crate::text::{At, Note, Noted};

/// One position of a file, and how the file wants it solved.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scramble {
    /// Pieces that the file does not tell apart are in some order that fits it.
    pub state: State,
    /// The solved state with what the position's `?` entries leave open hidden. [`Scramble::goal`] applies it.
    pub mask: Option<State>,
    /// The directives that stand before it.
    pub directives: Directives,
}

impl From<State> for Scramble {
    fn from(state: State) -> Self {
        Self { state, mask: None, directives: Directives::default() }
    }
}

impl Scramble {
    /// `goal`, without what this position leaves open.
    pub fn goal(&self, goal: &GoalOptions) -> GoalOptions {
        let mut goal = goal.clone();
        let Some(open) = &self.mask else { return goal };
        goal.masks.resize(goal.targets.len().max(goal.masks.len()).max(1), open.clone());
        for mask in goal.masks.iter_mut().filter(|mask| mask.labels().len() == open.labels().len()) {
            let pairs = mask.labels().iter().copied().zip(open.labels().iter().copied());
            let alike = connected(open.labels().len(), pairs);
            mask.pattern = Pattern::from_keys(open.labels().iter().map(|&label| alike[label as usize]));
        }
        goal
    }
}

impl Puzzle {
    /// Every position in the text of a scramble file, or the one in a KPuzzle pattern.
    ///
    /// [`Puzzle::read_scrambles`] also gives the file's directives, and takes `?` entries.
    pub fn read_states(&self, text: &str) -> Result<Noted<Vec<State>>, Error> {
        let listed =
            self.read_listed(text, &|pattern, definition| pattern.start(definition, &Default::default()))?;
        let is_open =
            |listed: &&Listed| listed.reading.as_ref().is_some_and(|reading| reading.mask.is_some());
        if let Some(open) = listed.iter().find(is_open) {
            return Err(Error::in_text::<FileError>(text)(FileError::OpenPosition.at(open.span.clone())));
        }
        let skipped = skipped_directives(&listed);
        let Noted { value: scrambles, mut notes } = self.scrambles(listed, 0)?;
        notes.extend(skipped);
        Ok(Noted { value: scrambles.into_iter().map(|scramble| scramble.state).collect(), notes })
    }

    /// Every position to solve in the text of a scramble file, or the one in a KPuzzle pattern.
    ///
    /// A position may number the pieces as a file in `goal` does. `seed` decides each `RandomScramble`.
    pub fn read_scrambles(
        &self,
        text: &str,
        goal: &GoalOptions,
        seed: u64,
    ) -> Result<Noted<Vec<Scramble>>, Error> {
        self.scrambles(
            self.read_listed(text, &|pattern, definition| pattern.start(definition, &goal.classes))?,
            seed,
        )
    }

    fn scrambles(&self, listed: Vec<Listed>, seed: u64) -> Result<Noted<Vec<Scramble>>, Error> {
        let (mut scrambles, mut notes) = (Vec::new(), Vec::new());
        for (Listed { reading, directives, .. }, index) in listed.into_iter().zip(0..) {
            let reading = match reading {
                Some(reading) => reading,
                None => self.random_reading(seed, index)?,
            };
            notes.extend(reading.notes);
            scrambles.push(Scramble {
                state: self.own(reading.state),
                mask: reading.mask.map(|mask| self.own(mask)),
                directives,
            });
        }
        Ok(Noted { value: scrambles, notes: without_repeats(notes) })
    }

    /// A random position, with a note that shows it: its solution is of no use otherwise.
    fn random_reading(&self, seed: u64, index: u64) -> Result<Reading, Error> {
        let state = self.random_position(seed, index)?;
        let pattern: String =
            self.write_state(StateFormat::KPuzzle, &state)?.lines().map(str::trim).collect();
        let mut reading = Reading::of(state.pattern);
        reading.notes.push(format!("position {} is random: {pattern}", index + 1));
        Ok(reading)
    }

    /// Adds the positions in the text of a scramble file or a KPuzzle pattern to a goal, and says how they were read.
    pub fn add_goal_file(&self, options: &mut GoalOptions, text: &str) -> Result<Vec<Note>, Error> {
        let listed = self.read_listed(text, &FilePattern::goal)?;
        let mut notes = Vec::from_iter(skipped_directives(&listed));
        for Listed { reading, span, .. } in listed {
            let reading =
                reading.ok_or_else(|| Error::in_text::<FileError>(text)(FileError::RandomGoal.at(span)))?;
            options.targets.push(self.own(reading.state));
            options.masks.push(reading.mask.map_or_else(|| self.solved().clone(), |mask| self.own(mask)));
            options.classes.add(reading.classes);
            notes.extend(reading.notes);
        }
        Ok(without_repeats(notes))
    }
}

fn skipped_directives(listed: &[Listed]) -> Option<Note> {
    let has_any = listed.iter().any(|listed| listed.directives != Directives::default());
    has_any.then(|| {
        "`Slack`, `MaxDepth`, `QTM` and `HTM` are skipped: they apply only to positions that are solved"
            .into()
    })
}

fn without_repeats(mut notes: Vec<Note>) -> Vec<Note> {
    let mut seen = FxHashSet::default();
    notes.retain(|note| seen.insert(note.clone()));
    notes
}
