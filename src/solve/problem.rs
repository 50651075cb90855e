//! A puzzle, its moves and a goal: which positions can meet the goal, and which moves do.

use xxhash_rust::xxh3::Xxh3;

use super::goal::FreeTurn;
use super::{Case, Goal, Solution, SolveError};
use crate::model::{Definition, Metric, MoveSet, Pattern, Step};
use crate::perm::Point;
use crate::runtime::{Control, Lazy, Stop};
use crate::structure::{Obstacle, Structure};

/// With up to 2 to this many patterns, the exact search solves any position in about a millisecond.
const TINY_BITS: f64 = 34.0;

/// What a solver is asked to do, apart from the position. [`Puzzle::problem`](crate::Puzzle::problem) makes one.
#[derive(Debug)]
pub struct Problem {
    moves: MoveSet,
    goal: Goal,
    /// The group as each of the goal's targets shows it, and last as the solved state does.
    structures: Vec<Lazy<Structure>>,
    bits: Lazy<f64>,
}

/// A way to meet the goal that the moves can take.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    /// The free turn that comes first.
    pub lead: usize,
    pub case: Case,
}

impl Problem {
    pub(crate) fn new(moves: MoveSet, goal: Goal) -> Self {
        let structures = (0..=goal.targets().len()).map(|_| Lazy::default()).collect();
        Self { moves, goal, structures, bits: Lazy::default() }
    }

    /// The same puzzle and moves with another goal.
    pub(crate) fn with_goal(&self, goal: Goal) -> Self {
        Self::new(self.moves.clone(), goal)
    }

    pub(crate) fn definition(&self) -> &Definition {
        self.moves.definition()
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
    pub(crate) fn structure(&self, target: usize, control: &Control) -> Result<&Structure, Stop> {
        let shown = self.goal.targets().get(target).unwrap_or(self.definition().solved());
        self.structures[target].get(control, || Structure::new(&self.moves, shown.clone(), control))
    }

    /// The group, seen through the solved state.
    pub(crate) fn whole_structure(&self, control: &Control) -> Result<&Structure, Stop> {
        let targets = self.goal.targets();
        let solved = targets.iter().position(|target| target == self.definition().solved());
        self.structure(solved.unwrap_or(targets.len()), control)
    }

    /// Roughly the number of steps that most positions need, were all sequences different.
    pub(crate) fn counting_bound(&self, control: &Control) -> Result<f64, Stop> {
        Ok(self.bits(control)? / (self.moves.steps(Metric::Half).len() as f64).log2())
    }

    /// The base-2 logarithm of the number of patterns that the goal tells apart.
    pub(crate) fn bits(&self, control: &Control) -> Result<f64, Stop> {
        self.bits.get(control, || Ok(self.structure(0, control)?.patterns(control)?.bits())).copied()
    }

    pub(crate) fn is_tiny(&self, control: &Control) -> Result<bool, Stop> {
        Ok(self.bits(control)? <= TINY_BITS)
    }

    /// Every way to meet the goal that the moves can take, the unrotated first. There is at least one.
    pub(crate) fn routes(&self, start: &Pattern, control: &Control) -> Result<Vec<Route>, SolveError> {
        self.routes_up_to(start, usize::MAX, control)
    }

    pub(crate) fn routes_up_to(
        &self,
        start: &Pattern,
        most: usize,
        control: &Control,
    ) -> Result<Vec<Route>, SolveError> {
        let (start, mut routes) = (self.goal.as_held(start), Vec::new());
        for (lead, turn) in self.goal.free_turns().iter().enumerate() {
            for (case, tested) in self.tests(&start.then(&turn.effect)) {
                control.check()?;
                let structure = self.structure(tested.target, control)?;
                match structure.lift(&tested.start, control) {
                    Ok(_) => routes.push(Route { lead, case }),
                    Err(Obstacle::Stopped(stop)) => return Err(stop.into()),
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
        let mut nearest: Option<((usize, usize), Case)> = None;
        for (_, tested) in self.tests(&start) {
            let severity = self.structure(tested.target, control)?.severity(&tested.start);
            nearest = nearest.filter(|(least, _)| *least <= severity).or(Some((severity, tested)));
        }
        let (_, Case { start, target }) = nearest.expect("a goal has a target");
        Err(self.structure(target, control)?.diagnose(self.definition(), &start, control)?.into())
    }

    /// Each case of a position, with the case that the moves must be able to solve for it to be a route.
    fn tests(&self, start: &Pattern) -> impl Iterator<Item = (Case, Case)> {
        let targets = self.goal.targets().len();
        self.goal.colourings(start).flat_map(move |whole| {
            (0..targets).map(move |target| {
                let case = Case { start: self.goal.view(&whole), target };
                // A subgroup of the moves' own can be reached just when the solved state can.
                let is_whole = self.goal.has_hidden_laws();
                (case.clone(), if is_whole { Case { start: whole.clone(), target: targets } } else { case })
            })
        })
    }

    /// The free turn that finishes, if `steps` meet the goal after the free turn `lead`.
    pub(crate) fn ending(&self, start: &Pattern, lead: usize, steps: &[Step]) -> Option<&FreeTurn> {
        let start = self.goal.as_held(start).then(&self.goal.free_turns().get(lead)?.effect);
        self.goal.ending(&self.moves.applied(&start, steps))
    }

    /// Every solution is made here, so none is given that does not replay.
    pub(crate) fn replayed(
        &self,
        start: &Pattern,
        lead: usize,
        steps: Vec<Step>,
        metric: Metric,
    ) -> Result<Solution, Stop> {
        let ending = self.ending(start, lead, &steps).ok_or(Stop::FailedReplay)?;
        let mut parts =
            vec![self.goal.free_turns()[lead].text.clone(), self.moves.write(&steps), ending.text.clone()];
        parts.retain(|part| !part.is_empty());
        let length = self.moves.length(&steps, metric);
        Ok(Solution {
            steps: self.moves.sequence(steps),
            lead,
            text: parts.join(" "),
            length,
            is_optimal: false,
        })
    }

    /// The moves that make `end` from solved, given a solution of it in a fixed frame.
    pub(crate) fn scramble(&self, end: &Pattern, solution: Solution) -> Result<Solution, Stop> {
        let steps = self.moves.inverse(&solution.steps.steps);
        if self.moves.applied(self.definition().solved(), &steps) != *end {
            return Err(Stop::FailedReplay);
        }
        Ok(Solution {
            text: self.moves.write(&steps),
            steps: self.moves.sequence(steps),
            is_optimal: false,
            ..solution
        })
    }

    /// Equal for problems and metrics that have the same searches. Stored checkpoints and shards depend on it.
    pub(crate) fn fingerprint(&self, metric: Metric) -> u128 {
        let mut hasher = Xxh3::new();
        let mut write = |name: &str, points: &[Point]| {
            hasher.update(format!("{name} {};", points.len()).as_bytes());
            for point in points {
                hasher.update(&point.to_le_bytes());
            }
        };
        write(if metric == Metric::Half { "half" } else { "quarter" }, &[]);
        for turn in self.moves.iter() {
            for cycle in turn.cycles().iter() {
                write(turn.name(), cycle);
            }
        }
        for target in self.goal.targets() {
            write("target", target.labels());
        }
        for turn in self.goal.free_turns() {
            write(&turn.text, turn.effect.sources());
        }
        for solved in self.goal.colourings(self.definition().solved()) {
            write("solved", self.goal.view(&solved).labels());
        }
        for turn in self.goal.hidden_subgroup().into_iter().flat_map(|moves| moves.iter()) {
            write("within", turn.cycles().to_permutation(self.definition().points()).sources());
        }
        hasher.digest128()
    }
}
