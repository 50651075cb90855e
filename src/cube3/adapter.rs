//! The 3x3x3 solvers, for the states and moves of any problem that is a 3x3x3.

use std::fmt;
use std::sync::Arc;

use super::cube::Cube;
use super::recognise::{Embedding, Legend};
use super::solver::{Answer, Effort, Solver};
use super::turn::Turn;
use crate::control::{Control, Stop};
use crate::puzzle::{Metric, State, Step};
use crate::structure::Problem;
use crate::table::Resources;

/// Solves a problem with face turns alone.
///
/// Its methods return `None` for a position that face turns cannot take to the goal.
pub(crate) struct Adapter {
    problem: Arc<Problem>,
    embedding: Embedding,
    /// One for each of the goal's targets.
    legends: Vec<Legend>,
    solver: Solver,
}

/// An [`Answer`] in the problem's own moves.
pub(crate) struct Found {
    pub steps: Option<Vec<Step>>,
    /// No solution is shorter. It is 0 if the problem has more moves than the face turns.
    pub lower_bound: usize,
    pub stop: Option<Stop>,
}

impl Adapter {
    /// `None` unless the moves include the six faces of a 3x3x3, and the goal hides no piece. It builds no table.
    pub fn new(problem: &Arc<Problem>, resources: &Resources) -> Option<Self> {
        let embedding = Embedding::find(problem.definition(), problem.moves())?;
        let legends = problem.goal().targets().iter().map(|target| embedding.legend(target, problem.moves()));
        let legends = legends.collect::<Option<_>>()?;
        Some(Self { problem: problem.clone(), embedding, legends, solver: Solver::new(resources.clone()) })
    }

    /// Whether the face turns are the only moves, so that their shortest solutions are the problem's.
    pub fn is_exact(&self) -> bool {
        self.problem.moves().len() == 6
    }

    /// A short solution.
    pub fn solve(&self, state: &State, effort: Effort, control: &Control) -> Option<Found> {
        let cubes = self.cubes(state)?;
        let share = Effort { time: effort.time.map(|time| time / cubes.len() as u32), ..effort };
        Some(self.best_of(&cubes, effort.metric, control, |cube, best| {
            let is_enough = best.zip(effort.max_length).is_some_and(|(best, enough)| best <= enough);
            (!is_enough).then(|| self.solver.solve(cube, share, control))
        }))
    }

    /// A shortest solution in face turns, unless there is none `within` that length.
    pub fn solve_optimally(
        &self,
        state: &State,
        metric: Metric,
        within: Option<usize>,
        control: &Control,
    ) -> Option<Found> {
        Some(self.best_of(&self.cubes(state)?, metric, control, |cube, best| {
            let within = within.into_iter().chain(best.map(|best| best.saturating_sub(1))).min();
            Some(self.solver.solve_optimally(cube, metric, within, control))
        }))
    }

    /// Steps that make exactly `state` from solved, the same on every machine.
    pub fn scramble(&self, state: &State, control: &Control) -> Option<Result<Vec<Step>, Stop>> {
        let legend = self.embedding.legend(self.problem.definition().solved(), self.problem.moves())?;
        let cube = self.embedding.read(Some(state).filter(|state| self.owns(state))?, &legend)?;
        Some(self.solver.scramble(&cube, control).map(|turns| self.steps(&turns)))
    }

    fn owns(&self, state: &State) -> bool {
        let points = self.problem.definition().points();
        state.labels().len() == points && state.labels().iter().all(|&label| (label as usize) < points)
    }

    /// A cube for each way to meet the goal. Without centres, or with several targets, there is more than one.
    fn cubes(&self, state: &State) -> Option<Vec<Cube>> {
        let state = self.problem.goal().as_held(Some(state).filter(|state| self.owns(state))?);
        let cases = self.problem.goal().cases(&state);
        let cubes: Vec<Cube> =
            cases.filter_map(|case| self.embedding.read(&case.start, &self.legends[case.target])).collect();
        Some(cubes).filter(|cubes| !cubes.is_empty())
    }

    /// Lets `improve` try each cube, given the length to beat.
    fn best_of(
        &self,
        cubes: &[Cube],
        metric: Metric,
        control: &Control,
        improve: impl Fn(&Cube, Option<usize>) -> Option<Answer>,
    ) -> Found {
        // A glance at each first, so that no long search is spent while another cube is nearly solved.
        let glance = |cube| {
            (cubes.len() > 1)
                .then(|| self.solver.solve(cube, Effort { metric, ..Effort::default() }, control))
        };
        let mut tries: Vec<(&Cube, Vec<Answer>)> =
            cubes.iter().map(|cube| (cube, Vec::from_iter(glance(cube)))).collect();
        let shortest = |answers: &[Answer]| answers.iter().filter_map(Answer::length).min();
        tries.sort_by_key(|(_, answers)| shortest(answers));
        let mut best = shortest(&tries[0].1);
        for (cube, answers) in &mut tries {
            answers.extend(improve(cube, best));
            best = best.into_iter().chain(shortest(answers)).min();
        }
        let bounds = tries.iter().map(|(_, answers)| answers.iter().map(|answer| answer.lower_bound).max());
        let answers = || tries.iter().flat_map(|(_, answers)| answers);
        let turns = answers().find(|answer| answer.length() == best).and_then(|answer| answer.turns.as_ref());
        Found {
            steps: turns.map(|turns| self.steps(turns)),
            lower_bound: bounds.min().flatten().filter(|_| self.is_exact()).unwrap_or(0),
            stop: answers().find_map(|answer| answer.stop),
        }
    }

    fn steps(&self, turns: &[Turn]) -> Vec<Step> {
        turns.iter().map(|&turn| self.embedding.step(turn)).collect()
    }
}

impl fmt::Debug for Adapter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Adapter").field("embedding", &self.embedding).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::{ExportFormat, GoalOptions, Puzzle, PuzzleOptions};
    use crate::puzzle::{MoveChoice, PieceKind};

    const ALG: &str = "R U2 F' L D B2";

    fn adapter(puzzle: &Puzzle, goal: &GoalOptions) -> Option<Adapter> {
        Adapter::new(&puzzle.problem(puzzle.goal(goal).unwrap()), &Resources::default())
    }

    fn with_moves(list: &str) -> PuzzleOptions {
        let moves = MoveChoice { list: Some(list.into()), ..MoveChoice::default() };
        PuzzleOptions { moves, ..PuzzleOptions::default() }
    }

    fn cube(options: &PuzzleOptions) -> Puzzle {
        Puzzle::with_options("3x3x3", options).unwrap()
    }

    /// The length of the shortest solution, replayed, and its lower bound.
    fn shortest(puzzle: &Puzzle, goal: &GoalOptions, alg: &str) -> (usize, usize) {
        let (adapter, state) = (adapter(puzzle, goal).unwrap(), puzzle.after(alg).unwrap());
        let found = adapter.solve_optimally(&state, Metric::Half, None, &Control::default()).unwrap();
        let steps = found.steps.unwrap();
        assert!(adapter.problem.goal().is_met(&puzzle.moves().after(&state, &steps)));
        (steps.len(), found.lower_bound)
    }

    /// A file with a piece of one twist for each facelet, and only their colours to tell them apart.
    fn sticker_file() -> String {
        let puzzle = cube(&PuzzleOptions::default());
        let points = puzzle.facelet_points().unwrap();
        let mut text = String::from("Set STICKERS 54 1\nSolved\nSTICKERS\n");
        text.extend((0..54).map(|facelet| format!("{} ", facelet / 9 + 1)));
        for turn in puzzle.moves().iter() {
            let effect = turn.cycles().to_transform(puzzle.definition().points());
            let source = |&point| points.iter().position(|&from| from == effect.sources()[point as usize]);
            text += &format!("\nEnd\nMove {}\nSTICKERS\n", turn.name());
            text.extend(points.iter().map(|point| format!("{} ", source(point).unwrap() + 1)));
        }
        text + "\nEnd\n"
    }

    #[test]
    fn the_cube_is_found_however_it_is_described() {
        let (plain, options) = (Puzzle::new("c f 0.4").unwrap(), PuzzleOptions::default());
        let exported = |format| plain.export(format, plain.solved()).unwrap();
        let files = [exported(ExportFormat::Ksolve), exported(ExportFormat::KPuzzle), sticker_file()];
        let imported = files.iter().map(|text| Puzzle::from_file_text("file", text, &options).unwrap());
        for puzzle in imported.chain([Puzzle::new("c f 0.4").unwrap(), cube(&with_moves("B',U,L',F,D',R"))]) {
            assert_eq!(shortest(&puzzle, &GoalOptions::default(), ALG), (6, 6));
        }
    }

    #[test]
    fn goals_and_frames_are_followed() {
        let (plain, usual) = (cube(&PuzzleOptions::default()), GoalOptions::default());
        assert_eq!(shortest(&plain, &usual, "x M y"), (2, 2));
        let targets = vec![plain.after("F2 D").unwrap(), plain.after("R U2").unwrap()];
        assert_eq!(shortest(&plain, &GoalOptions { targets, ..GoalOptions::default() }, ALG), (4, 4));
        let void = cube(&PuzzleOptions { without: vec![PieceKind::Center], ..PuzzleOptions::default() });
        assert_eq!(shortest(&void, &usual, "U D' R L' F B' U D' R"), (1, 1));
        assert_eq!(shortest(&cube(&with_moves("U,D,R,L,F,B,M,E,S")), &usual, "M"), (2, 0));
        let fixed = adapter(&plain, &GoalOptions { fixed_frame: true, ..GoalOptions::default() }).unwrap();
        assert!(fixed.solve(&plain.after("y").unwrap(), Effort::default(), &Control::default()).is_none());
    }

    #[test]
    fn near_relatives_are_not_taken_for_it() {
        let relatives = [
            cube(&with_moves("U,R,F,D,L")),
            cube(&with_moves("U,D,R2,L,F,B")),
            cube(&with_moves("U,D,R,M,F,B")),
            cube(&PuzzleOptions { orient_centers: true, ..PuzzleOptions::default() }),
            cube(&PuzzleOptions { no_orientation: true, ..PuzzleOptions::default() }),
            Puzzle::new("4x4x4").unwrap(),
            Puzzle::new("2x2x2").unwrap(),
        ];
        assert!(relatives.iter().all(|puzzle| adapter(puzzle, &GoalOptions::default()).is_none()));
        let partial = GoalOptions { ignore: Some("UF,UR".into()), ..GoalOptions::default() };
        assert!(adapter(&cube(&PuzzleOptions::default()), &partial).is_none());
    }
}
