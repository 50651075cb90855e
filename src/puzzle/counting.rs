//! A puzzle's group: its sizes, and positions drawn from it.

use super::{Puzzle, State};
use crate::error::Error;
use crate::model::{MoveChoice, MoveSet, Pattern};
use crate::runtime::{Control, Random, Stop};
use crate::structure::{Count, Sizes, Structure};

impl Puzzle {
    /// Its group order, and its numbers of patterns and positions. What cannot be proven within the usual memory is bounded.
    pub fn sizes(&self) -> Sizes {
        self.count(&Control::default()).unwrap_or_else(|_| {
            let unknown = Count::of_assemblies(&self.definition);
            Sizes { group_order: unknown.clone(), patterns: unknown.clone(), positions: unknown }
        })
    }

    /// Like [`Puzzle::sizes`], as work that can be stopped and bounded.
    pub fn count(&self, control: &Control) -> Result<Sizes, Error> {
        let mut sizes = self.structure(control)?.sizes(self.moves(), control)?;
        if let Some(unheld) = self.unheld_moves().filter(|_| sizes.positions.exact().is_none()) {
            let structure = Structure::new(&unheld, self.definition.solved().clone(), control)?;
            sizes.positions = structure.sizes(&unheld, control)?.positions;
        }
        Ok(sizes)
    }

    /// The moves without a piece held still. Each differs from a held one by a rotation, so both reach the same positions.
    fn unheld_moves(&self) -> Option<MoveSet> {
        let choice =
            Some(&self.options.moves).filter(|choice| choice.hold.is_some() && choice.list.is_none())?;
        self.definition.move_set(&MoveChoice { hold: None, ..choice.clone() }, self.options.dialect).ok()
    }

    /// Analyses its group now, under `control`. Random positions would otherwise do so on first use.
    pub fn prepare(&self, control: &Control) -> Result<(), Error> {
        Ok(self.structure(control).map(drop)?)
    }

    /// A position drawn so that each is as likely as any other. A seed and an index give the same one everywhere.
    pub fn random_position(&self, seed: u64, index: u64) -> Result<State, Error> {
        let element = self.structure(&Control::default())?.random(&mut Random::stream(seed, index))?;
        Ok(self.own(self.definition.solved().then(&element)))
    }

    pub(crate) fn structure(&self, control: &Control) -> Result<&Structure, Stop> {
        self.fixed_frame.structure(0, control)
    }

    /// Says whether the moves are known to make a position from solved.
    pub(super) fn is_reachable(&self, pattern: &Pattern) -> bool {
        let control = Control::default();
        self.structure(&control).is_ok_and(|structure| structure.lift(pattern, &control).is_ok())
    }
}
