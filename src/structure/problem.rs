//! A puzzle, its moves and a goal: which positions can meet the goal, and why the others cannot.

use std::sync::{Arc, OnceLock};

use super::lift::Obstacle;
use super::{Structure, Unreachable};
use crate::control::once;
use crate::puzzle::{Case, Definition, Goal, MoveSet, State};

/// What a solver is asked to do, apart from the position.
#[derive(Debug)]
pub struct Problem {
    definition: Arc<Definition>,
    moves: MoveSet,
    goal: Goal,
    structures: Vec<OnceLock<Structure>>,
}

/// A way to meet the goal that the moves can take.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    /// The free turn that comes first.
    pub lead: usize,
    pub case: Case,
}

impl Problem {
    /// `moves` and `goal` are those of `definition`.
    pub fn new(definition: Arc<Definition>, moves: MoveSet, goal: Goal) -> Self {
        let structures = goal.targets().iter().map(|_| OnceLock::new()).collect();
        Self { definition, moves, goal, structures }
    }

    /// The same puzzle and moves with another goal.
    pub(crate) fn with_goal(&self, goal: Goal) -> Self {
        Self::new(self.definition.clone(), self.moves.clone(), goal)
    }

    /// The first of the goal's free turns after which the moves can meet it, and the cases that they then can.
    pub(crate) fn first_routes(&self, state: &State) -> Result<(usize, Vec<Case>), Unreachable> {
        let routes = self.routes(state)?;
        let lead = routes[0].lead;
        Ok((lead, routes.into_iter().filter(|route| route.lead == lead).map(|route| route.case).collect()))
    }

    /// The puzzle.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// The moves that may be used.
    pub fn moves(&self) -> &MoveSet {
        &self.moves
    }

    /// What counts as solved.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// The group, seen through one of the goal's targets.
    pub(crate) fn structure(&self, target: usize) -> &Structure {
        once(&self.structures[target], || {
            Structure::aimed_at(&self.definition, &self.moves, self.goal.targets()[target].clone())
        })
    }

    /// Says at once whether the moves can take a position to the goal, and if not, why.
    pub fn check(&self, state: &State) -> Result<(), Unreachable> {
        self.routes_up_to(state, 1).map(drop)
    }

    /// Every way to meet the goal that the moves can take, the unrotated first. There is at least one.
    pub(crate) fn routes(&self, state: &State) -> Result<Vec<Route>, Unreachable> {
        self.routes_up_to(state, usize::MAX)
    }

    fn routes_up_to(&self, state: &State, most: usize) -> Result<Vec<Route>, Unreachable> {
        let points = self.definition.points();
        if state.labels().len() != points || state.labels().iter().any(|&label| label as usize >= points) {
            return Err(Unreachable::OtherPuzzle);
        }
        let (state, mut routes) = (self.goal.as_held(state), Vec::new());
        for (lead, turn) in self.goal.free_turns().iter().enumerate() {
            for case in self.goal.cases(&state.then(&turn.effect)) {
                match self.structure(case.target).lift(&case.start) {
                    Ok(_) => routes.push(Route { lead, case }),
                    Err(Obstacle::Undecided) => return Err(Unreachable::Undecided),
                    Err(_) => {}
                }
                if routes.len() == most {
                    return Ok(routes);
                }
            }
        }
        if !routes.is_empty() {
            return Ok(routes);
        }
        let nearest =
            self.goal.cases(&state).min_by_key(|case| self.structure(case.target).severity(&case.start));
        let nearest = nearest.expect("a goal has a target");
        Err(self.structure(nearest.target).diagnose(&self.definition, &nearest.start))
    }
}
