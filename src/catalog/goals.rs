//! From the names and files that users give to a goal.

use petgraph::unionfind::UnionFind;

use super::Puzzle;
use crate::error::{Cause, Error};
use crate::format::PieceClasses;
use crate::perm::Point;
use crate::puzzle::{Core, Framing, Goal, GoalPieces, MoveChoice, MoveSet, State};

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
    /// The numbers that a goal file gives to the pieces, which [`Puzzle::read_scrambles`] then accepts too.
    pub classes: PieceClasses,
    /// Pieces have the names and the homes of the starting orientation, and the puzzle must end in it.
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
    fn goal_mask(&self, options: &GoalOptions, landmarks: &[Point]) -> Result<Option<State>, Error> {
        let pieces = self.goal_pieces(options)?;
        let from_file = options.masks.iter().find(|mask| *mask != self.solved());
        if from_file.is_some_and(|first| {
            options.masks.len() < options.targets.len() || options.masks.iter().any(|mask| mask != first)
        }) {
            return Err(Cause::MasksDiffer.into());
        }
        let from_lists = (!pieces.is_whole()).then(|| pieces.mask(&self.definition, landmarks));
        let masks: Vec<&State> = from_file.into_iter().chain(&from_lists).collect();
        let mut alike = UnionFind::new(self.definition.points());
        for mask in &masks {
            for (&label, point) in mask.labels().iter().zip(0..) {
                alike.union(label, point);
            }
        }
        Ok((!masks.is_empty()).then(|| State::from_keys(alike.into_labeling())))
    }

    /// A goal. Unless the frame is fixed, a puzzle built from cuts is judged as it is held.
    pub fn goal(&self, options: &GoalOptions) -> Result<Goal, Error> {
        options.targets.iter().try_for_each(|target| self.transform_to(target).map(drop))?;
        let free = options.free.as_deref().map(|list| self.free_moves(list)).transpose()?;
        let core = Core::of(&self.definition).filter(|_| !options.fixed_frame);
        let landmarks: Vec<Point> = core.iter().flat_map(Core::points).collect();
        let mut mask = self.goal_mask(options, &landmarks)?;
        let framing = match core.filter(|core| mask.as_ref().is_some_and(|mask| core.shows_in(mask))) {
            _ if options.fixed_frame => Framing::Fixed,
            Some(core) => {
                let mut moves = self.moves.iter().chain(free.iter().flat_map(|free| free.iter()));
                let is_turned = moves.any(|turn| core.is_moved_by(turn.cycles()));
                // A core that stays where it is need not be watched.
                if !is_turned && options.targets.iter().all(|target| target == self.solved()) {
                    mask = self.goal_mask(options, &[])?;
                }
                Framing::ByCore { core, is_turned }
            }
            None => Framing::Nearest,
        };
        let goal = Goal::new(&self.definition, options.targets.clone(), mask.as_ref(), framing);
        match free {
            Some(free) => Ok(goal.with_free_moves(&free).ok_or(Cause::TooManyFreeTurns)?),
            None => Ok(goal),
        }
    }

    fn free_moves(&self, list: &str) -> Result<MoveSet, Error> {
        let choice = MoveChoice { list: Some(list.into()), ..MoveChoice::default() };
        let free = self.full.move_set(&choice, self.options.dialect).map_err(Error::in_text(list))?;
        match &self.projection {
            Some(projection) => Ok(projection.moves(&free).ok_or(Cause::MixesOrbits)?),
            None => Ok(free),
        }
    }
}
