//! From the names and files that users give to a goal.

use super::{Puzzle, State};
use crate::error::{Cause, Error};
use crate::format::PieceClasses;
use crate::model::{Core, GoalPieces, Move, MoveChoice, MoveSet, Pattern};
use crate::perm::{Point, connected};
use crate::runtime::Control;
use crate::solve::{Framing, Goal};
use crate::structure::Structure;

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
    /// Any position that these moves can solve will do, in place of the solved one: `"U,D,R2,L2,F2,B2"`.
    pub subgroup: Option<String>,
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
    fn goal_mask(
        &self,
        options: &GoalOptions,
        subgroup: Option<&MoveSet>,
        landmarks: &[Point],
    ) -> Result<Option<Pattern>, Error> {
        let pieces = self.goal_pieces(options)?;
        let from_file = options.masks.iter().find(|mask| *mask != self.solved());
        if from_file.is_some_and(|first| {
            options.masks.len() < options.targets.len() || options.masks.iter().any(|mask| mask != first)
        }) {
            return Err(Cause::MasksDiffer.into());
        }
        let from_file = from_file.map(|mask| mask.pattern_in(&self.definition)).transpose()?;
        let from_lists = (!pieces.is_whole()).then(|| pieces.mask(&self.definition, landmarks));
        let masks = from_file.into_iter().chain(&from_lists).chain([self.definition.solved()]);
        let alike = masks.flat_map(|mask| mask.labels().iter().copied().zip(0..));
        let mixed = subgroup.into_iter().flat_map(MoveSet::iter).flat_map(|turn| turn.cycles().arrows());
        let hides = from_file.is_some() || from_lists.is_some() || subgroup.is_some();
        Ok(hides.then(|| Pattern::from_keys(connected(self.definition.points(), alike.chain(mixed)))))
    }

    /// A goal. Unless the frame is fixed, a puzzle built from cuts is judged as it is held.
    pub fn goal(&self, options: &GoalOptions) -> Result<Goal, Error> {
        let targets = options.targets.iter().map(|target| target.pattern_in(&self.definition).cloned());
        let targets: Vec<Pattern> = targets.collect::<Result<_, _>>()?;
        let [free, subgroup] =
            [&options.free, &options.subgroup].map(|list| list.as_deref().map(|list| self.listed(list)));
        let (free, subgroup) = (free.transpose()?, subgroup.transpose()?);
        let core = Core::of(&self.definition).filter(|_| !options.fixed_frame);
        let landmarks: Vec<Point> = core.iter().flat_map(Core::points).collect();
        let mut mask = self.goal_mask(options, subgroup.as_ref(), &landmarks)?;
        let framing = match core.filter(|core| mask.as_ref().is_some_and(|mask| core.shows_in(mask))) {
            _ if options.fixed_frame => Framing::Fixed,
            Some(core) => {
                let mut moves = self.moves().iter().chain(free.iter().flat_map(MoveSet::iter));
                let is_turned = moves.any(|turn| core.is_moved_by(turn.cycles()));
                // A core that stays where it is need not be watched.
                if !is_turned && targets.iter().all(|target| target == self.definition.solved()) {
                    mask = self.goal_mask(options, subgroup.as_ref(), &[])?;
                }
                // A subgroup's moves are named as the puzzle is held, so it must end that way.
                Framing::ByCore { core, is_turned: is_turned && subgroup.is_none() }
            }
            None => Framing::Nearest,
        };
        let mut goal = Goal::new(&self.definition, targets, mask.as_ref(), framing);
        if let Some((moves, mask)) = subgroup.zip(mask) {
            goal = self.with_hidden_laws(goal, moves, mask, options)?;
        }
        match free {
            Some(free) => Ok(goal.with_free_moves(&free).ok_or(Cause::TooManyFreeTurns)?),
            None => Ok(goal),
        }
    }

    /// Adds the test of membership in a subgroup, unless every position that its mask lets through is a member.
    fn with_hidden_laws(
        &self,
        goal: Goal,
        moves: MoveSet,
        mask: Pattern,
        options: &GoalOptions,
    ) -> Result<Goal, Error> {
        let (control, solved) = (&Control::default(), self.definition.solved());
        let whole = self.structure(control)?;
        if !options.targets.is_empty() || !self.goal_pieces(options)?.is_whole() {
            return Err(Cause::SubgroupAndMore.into());
        }
        let is_foreign =
            |turn: &&Move| whole.contains(&turn.cycles().to_permutation(solved.labels().len())) != Some(true);
        if let Some(turn) = moves.iter().find(is_foreign) {
            return Err(Cause::NotASubgroup(turn.name().into()).into());
        }
        let members = Structure::new(&moves, solved.clone(), control)?;
        let counts = [whole, &members, &Structure::new(self.moves(), mask, control)?]
            .map(|group| group.patterns(control));
        let [all, each, masked] = counts.map(|count| count.ok().and_then(|count| count.exact().cloned()));
        let is_enough = all.is_some() && all == each.zip(masked).map(|(each, masked)| each * masked);
        Ok(if is_enough { goal } else { goal.within_subgroup(moves, members) })
    }

    fn listed(&self, list: &str) -> Result<MoveSet, Error> {
        let choice = MoveChoice { list: Some(list.into()), ..MoveChoice::default() };
        let moves = self.full.move_set(&choice, self.options.dialect).map_err(Error::in_text(list))?;
        match &self.projection {
            Some(projection) => Ok(projection.moves(&moves, &self.definition).ok_or(Cause::MixesOrbits)?),
            None => Ok(moves),
        }
    }
}

impl Goal {
    /// A position as the goal sees it: what does not matter looks alike.
    pub fn masked(&self, state: &State) -> Result<State, Error> {
        Ok(State::new(&self.definition, self.view(state.pattern_in(&self.definition)?)))
    }

    /// Says whether a position meets the goal, perhaps after a free turn.
    pub fn is_met(&self, state: &State) -> Result<bool, Error> {
        Ok(self.ending(&self.as_held(state.pattern_in(&self.definition)?)).is_some())
    }
}
