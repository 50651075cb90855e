//! Positions and goals from other programs' files.

use super::{GoalOptions, Puzzle};
use crate::error::Error;
use crate::format::{Pattern, kpuzzle, ksolve};
use crate::puzzle::State;

impl Puzzle {
    /// Every position in the text of a `.scr` file, or the one in a KPuzzle pattern.
    pub fn read_states(&self, text: &str) -> Result<Vec<State>, Error> {
        let state =
            |pattern: &Pattern| self.reduced(pattern.state(&self.full).map_err(Error::in_text(text))?);
        self.read_patterns(text)?.iter().map(state).collect()
    }

    fn read_patterns(&self, text: &str) -> Result<Vec<Pattern>, Error> {
        let patterns = if kpuzzle::is_json(text) {
            kpuzzle::read_position(text, &self.full).map(|pattern| vec![pattern])
        } else {
            ksolve::read_positions(text, &self.full, self.options.dialect)
        };
        patterns.map_err(Error::in_text(text))
    }

    /// Adds the positions in the text of a `.scr` file or a KPuzzle pattern to a goal.
    pub fn add_goal_file(&self, options: &mut GoalOptions, text: &str) -> Result<(), Error> {
        for pattern in self.read_patterns(text)? {
            let (target, mask) = pattern.goal(&self.full);
            options.targets.push(self.reduced(target)?);
            let mask = mask.unwrap_or_else(|| self.full.solved().clone());
            options.masks.push(match &self.projection {
                Some(projection) => projection.mask(&mask),
                None => mask,
            });
        }
        Ok(())
    }
}
