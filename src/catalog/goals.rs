//! From the names and files that users give to a goal.

use petgraph::unionfind::UnionFind;

use super::Puzzle;
use crate::error::{Cause, Error};
use crate::puzzle::{Goal, GoalPieces, MoveChoice, State};

/// What counts as solved. Lists name pieces or orbits, separated by commas: `"DF,DR,CORNERS"`.
#[derive(Clone, Debug, Default)]
pub struct GoalOptions {
    /// Only these pieces matter, with those of `orient_only` and `permute_only`.
    pub only: Option<String>,
    /// These do not matter.
    pub ignore: Option<String>,
    /// These need only their twist.
    pub orient_only: Option<String>,
    /// These need only their place.
    pub permute_only: Option<String>,
    /// Positions to reach in place of the solved one. Any one will do.
    pub targets: Vec<State>,
    /// What goal files hide, as [`Puzzle::add_goal_file`] finds it.
    pub masks: Vec<State>,
    /// The puzzle must end in its starting orientation.
    pub fixed_frame: bool,
    /// Moves that cost nothing before and after a solution: `"U"`. Only the optimal search tries them before.
    pub free: Option<String>,
}

impl Puzzle {
    /// The pieces that the lists of a goal name.
    pub(crate) fn goal_pieces(&self, options: &GoalOptions) -> Result<GoalPieces, Error> {
        let find = |list: &Option<String>| {
            list.as_deref()
                .map(|list| self.definition.find_pieces(list).map_err(Error::in_text(list)))
                .transpose()
        };
        Ok(GoalPieces {
            only: find(&options.only)?,
            ignore: find(&options.ignore)?.unwrap_or_default(),
            orient_only: find(&options.orient_only)?.unwrap_or_default(),
            permute_only: find(&options.permute_only)?.unwrap_or_default(),
        })
    }

    /// The solved position with what does not matter hidden, unless everything matters.
    fn goal_mask(&self, options: &GoalOptions) -> Result<Option<State>, Error> {
        let pieces = self.goal_pieces(options)?;
        let from_file = options.masks.iter().find(|mask| *mask != self.solved());
        if from_file.is_some_and(|first| {
            options.masks.len() < options.targets.len() || options.masks.iter().any(|mask| mask != first)
        }) {
            return Err(Cause::MasksDiffer.into());
        }
        let masks: Vec<State> = from_file
            .cloned()
            .into_iter()
            .chain((!pieces.is_whole()).then(|| pieces.mask(&self.definition)))
            .collect();
        let mut alike = UnionFind::new(self.definition.points());
        masks
            .iter()
            .flat_map(|mask| mask.labels().iter().zip(0..))
            .for_each(|(&label, point)| _ = alike.union(label, point));
        Ok((!masks.is_empty()).then(|| State::from_keys(alike.into_labeling())))
    }

    /// A goal. A puzzle built from cuts may end in any orientation, unless the goal is partial.
    pub fn goal(&self, options: &GoalOptions) -> Result<Goal, Error> {
        options.targets.iter().try_for_each(|target| self.transform_to(target).map(drop))?;
        let mask = self.goal_mask(options)?;
        let goal = Goal::new(&self.definition, options.targets.clone(), mask.as_ref(), options.fixed_frame);
        let Some(list) = &options.free else { return Ok(goal) };
        let choice = MoveChoice { list: options.free.clone(), ..MoveChoice::default() };
        let mut free = self.full.move_set(&choice, self.options.dialect).map_err(Error::in_text(list))?;
        if let Some(projection) = &self.projection {
            free = projection.moves(&free).ok_or(Cause::MixesOrbits)?;
        }
        Ok(goal.with_free_moves(&free).ok_or(Cause::TooManyFreeTurns)?)
    }
}
