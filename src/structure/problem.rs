//! A puzzle, its moves and a goal: which positions can meet the goal, and why the others cannot.

use std::sync::{Arc, OnceLock};

use super::laws::Law;
use super::lift::Obstacle;
use super::{Structure, signature};
use crate::control::once;
use crate::perm::Point;
use crate::puzzle::{Case, Definition, Goal, MoveSet, State};
use crate::text::sentence_list;

/// What a solver is asked to do, apart from the position.
#[derive(Debug)]
pub struct Problem {
    definition: Arc<Definition>,
    moves: MoveSet,
    goal: Goal,
    structures: Vec<OnceLock<Structure>>,
}

/// Why the moves cannot take a position to the goal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum Unreachable {
    #[error(
        "this position cannot be reached with these moves: they never bring the piece at {slot} home as it sits"
    )]
    Stranded { slot: String },
    #[error("this position cannot be reached with these moves: it has {symptom}, but {law}")]
    BrokenLaw { symptom: String, law: String },
    #[error(
        "this position cannot be reached with these moves: it keeps every law of parity and twist, but the moves tie {tracks} more tightly"
    )]
    Tangled { tracks: String },
    #[error("whether this position can be reached could not be decided within the budget of work")]
    Undecided,
    #[error("this position belongs to another puzzle")]
    OtherPuzzle,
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
        let after = |lead: usize| {
            self.routes(&state.then(&self.goal.free_turns()[lead].effect)).map(|routes| (lead, routes))
        };
        self.routes(state).map(|routes| (0, routes)).or_else(|why| match why {
            Unreachable::OtherPuzzle => Err(why),
            _ => (1..self.goal.free_turns().len()).find_map(|lead| after(lead).ok()).ok_or(why),
        })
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
    pub(crate) fn routes(&self, state: &State) -> Result<Vec<Case>, Unreachable> {
        self.routes_up_to(state, usize::MAX)
    }

    fn routes_up_to(&self, state: &State, most: usize) -> Result<Vec<Case>, Unreachable> {
        let points = self.definition.points();
        if state.labels().len() != points || state.labels().iter().any(|&label| label as usize >= points) {
            return Err(Unreachable::OtherPuzzle);
        }
        let mut routes = Vec::new();
        let mut nearest: Option<((bool, usize), Case, Obstacle)> = None;
        for case in self.goal.cases(state) {
            let structure = self.structure(case.target);
            match structure.lift(&case.start) {
                Ok(_) => routes.push(case),
                Err(Obstacle::Undecided) => return Err(Unreachable::Undecided),
                Err(obstacle) => {
                    let wrong = case
                        .start
                        .labels()
                        .iter()
                        .zip(structure.target.labels())
                        .filter(|(shown, wanted)| shown != wanted)
                        .count();
                    let distance = (obstacle != Obstacle::Tangled, wrong);
                    nearest =
                        nearest.filter(|(known, ..)| *known <= distance).or(Some((distance, case, obstacle)));
                }
            }
            if routes.len() == most {
                break;
            }
        }
        match nearest.filter(|_| routes.is_empty()) {
            Some((_, case, obstacle)) => {
                Err(self.structure(case.target).diagnose(&self.definition, &case.start, &obstacle))
            }
            None => Ok(routes),
        }
    }
}

impl Structure {
    fn diagnose(&self, definition: &Definition, start: &State, obstacle: &Obstacle) -> Unreachable {
        let slot_name = |point: Point| definition.piece_name(definition.orbit_of(point).slot_start(point));
        if let Obstacle::Stranded(point) = obstacle {
            return Unreachable::Stranded { slot: slot_name(*point) };
        }
        let arrangements = self.arrangements(start).unwrap_or_default();
        let signatures: Vec<(usize, usize)> = self
            .parts
            .iter()
            .zip(&arrangements)
            .map(|(part, local)| signature(local, part.action.track.twists))
            .collect();
        let is_broken = |law: &&Law| {
            let values = law.terms.iter().map(|term| {
                term.weight * if term.is_twist { signatures[term.part].1 } else { signatures[term.part].0 }
            });
            values.sum::<usize>() % law.modulus != 0
        };
        let laws = self.laws(true);
        let Some(law) = laws.iter().find(is_broken) else {
            let tied = (0..self.parts.len()).filter(|&part| !self.parts[part].is_giant);
            return Unreachable::Tangled {
                tracks: sentence_list(tied.map(|part| self.track_name(definition, part))),
            };
        };
        // The pieces of each term that are wrong in the way that it counts, and whether nothing else is.
        let culprits = |term: &super::laws::Term| {
            let (track, local) = (&self.parts[term.part].action.track, &arrangements[term.part]);
            let source = |slot: usize| local[slot * track.twists] as usize;
            let is_away = |slot: &usize| source(*slot) / track.twists != *slot;
            let is_wrong = |slot: &usize| {
                if term.is_twist { source(*slot) != slot * track.twists } else { is_away(slot) }
            };
            (0..track.slots())
                .filter(is_wrong)
                .map(|slot| slot_name(track.zeros[slot]))
                .collect::<Vec<String>>()
        };
        let size = |term: &super::laws::Term| if term.is_twist { 1 } else { 2 };
        let named = law
            .terms
            .iter()
            .map(|term| (term, culprits(term)))
            .find(|(term, culprits)| culprits.len() == size(term));
        // With the rest scrambled, any piece could be the one: blame the smallest kind, as people do.
        let term = named.as_ref().map_or(&law.terms[law.terms.len() - 1], |(term, _)| term);
        let part = &self.parts[term.part];
        let noun = part.piece_noun(definition);
        let symptom = match definition.orbits[part.action.track.orbit].twists {
            _ if !term.is_twist => format!("two swapped {noun}s"),
            2 => format!("one flipped {noun}"),
            _ => format!("one twisted {noun}"),
        };
        let names = named.map_or(String::new(), |(_, culprits)| format!(" ({})", sentence_list(culprits)));
        Unreachable::BrokenLaw { symptom: symptom + &names, law: self.wording(definition, law) }
    }
}
