//! The 3x3x3's solvers as a method, for any problem that is a whole 3x3x3.

use super::cube::Cube;
use super::recognise::{Embedding, Legend};
use super::solver::CubeSolver;
use super::turn::{FaceTurn, TurnSet};
use crate::runtime::Control;
use crate::solve::{Aim, Method, Outcome, Problem, Round, Solution, SolveError, SolveOptions, Task};
use crate::table::Cache;

/// Solves with face turns alone. It finds nothing for a position that those cannot take to the goal.
#[derive(Debug)]
pub(crate) struct CubeMethod {
    embedding: Embedding,
    /// One for each of the goal's targets.
    legends: Vec<Legend>,
    solver: CubeSolver,
    /// Whether there are no other moves and no free turns, so that its shortest solutions are the problem's.
    proves_optimality: bool,
}

impl CubeMethod {
    /// `None` unless the moves include five or six faces of a 3x3x3, and the goal hides no piece. It builds no table.
    pub(crate) fn new(problem: &Problem, cache: Option<Cache>) -> Option<Self> {
        let (moves, goal) = (problem.moves(), problem.goal());
        let embedding = Embedding::find(problem.definition(), moves)?;
        let legends = goal.targets().iter().map(|target| embedding.legend(target)).collect::<Option<_>>()?;
        let turns = embedding.turns();
        let proves_optimality = turns == TurnSet::ALL && moves.len() == 6 && goal.free_turns().len() == 1;
        Some(Self { embedding, legends, solver: CubeSolver::new(turns, cache), proves_optimality })
    }

    pub(crate) fn proves_optimality(&self) -> bool {
        self.proves_optimality
    }

    /// A cube for each way to meet the goal. Without centres, or with several targets, there is more than one.
    fn cubes(&self, task: &Task<'_>) -> Vec<Cube> {
        let (goal, start) = (task.problem.goal(), task.problem.goal().as_held(task.start));
        goal.cases(&start)
            .filter_map(|case| self.embedding.read(&case.start, &self.legends[case.target]))
            .collect()
    }

    fn replayed(&self, task: &Task<'_>, turns: &[FaceTurn]) -> Result<Solution, SolveError> {
        Ok(task.replayed(0, turns.iter().map(|&turn| self.embedding.step(turn)).collect())?)
    }
}

impl Method for CubeMethod {
    fn attempt(&self, task: &Task<'_>, _: Round<'_>, control: &Control) -> Result<Outcome, SolveError> {
        let (cubes, SolveOptions { metric, time, good_enough, give_up_past, .. }) =
            (self.cubes(task), task.options);
        if let (Aim::Repeatable, Some(cube)) = (task.aim, cubes.first()) {
            return Ok(self.replayed(task, &self.solver.solve_repeatably(cube, control)?)?.into());
        }
        // A glance at each first, so that no long search is spent while another cube is nearly solved.
        let at_once = SolveOptions { metric: *metric, ..SolveOptions::default() };
        let glance = |cube| {
            (
                cube,
                if cubes.len() > 1 { self.solver.solve(cube, &at_once, control) } else { Outcome::default() },
            )
        };
        let mut tries: Vec<_> = cubes.iter().map(glance).collect();
        tries.sort_by_key(|(_, glance)| glance.length());
        // With five faces no length is known to be enough, so it takes the time that any other puzzle does.
        let time = if self.embedding.turns() == TurnSet::ALL { *time } else { Some(task.time()) };
        let share = SolveOptions {
            time: time.map(|time| time / cubes.len().max(1) as u32),
            good_enough: *good_enough,
            ..at_once.clone()
        };
        let (mut best, mut bounds, mut stop) =
            (tries.first().and_then(|(_, glance)| glance.solution.clone()), Vec::new(), None);
        for (cube, glance) in &tries {
            let length = best.as_ref().map(|best| best.length);
            let found = match task.aim {
                Aim::Optimal => {
                    let within =
                        length.map(|length| length.saturating_sub(1)).into_iter().chain(*give_up_past).min();
                    self.solver.solve_optimally(cube, *metric, within, control)
                }
                _ if length.is_some() && length <= *good_enough => Outcome::default(),
                _ => self.solver.solve(cube, &share, control),
            };
            bounds.push(glance.lower_bound.max(found.lower_bound));
            stop = stop.or(glance.stop).or(found.stop);
            best = best.into_iter().chain(found.solution).min_by_key(|solution| solution.length);
        }
        let solution = best.map(|best| self.replayed(task, &best.turns)).transpose()?;
        Ok(Outcome {
            solution,
            lower_bound: bounds.into_iter().min().filter(|_| self.proves_optimality).unwrap_or(0),
            stop,
        })
    }

    fn settles(&self, _: &Task<'_>, _: &Solution, _: &Control) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::ExportFormat;
    use crate::model::{MoveChoice, PieceKind};
    use crate::{GoalOptions, Puzzle, PuzzleOptions};

    const ALG: &str = "R U2 F' L D B2";

    fn method(puzzle: &Puzzle, goal: &GoalOptions) -> Option<CubeMethod> {
        CubeMethod::new(&puzzle.problem(puzzle.goal(goal).unwrap()), None)
    }

    fn attempt(puzzle: &Puzzle, goal: &GoalOptions, alg: &str) -> Outcome {
        let (problem, state) = (puzzle.problem(puzzle.goal(goal).unwrap()), puzzle.after(alg).unwrap());
        let (options, control) = (SolveOptions::default(), Control::default());
        let round = Round { work: 0, seed: 0, best: None, is_late: false, hurry: &control };
        method(puzzle, goal)
            .unwrap()
            .attempt(&Task::new(&problem, &state.pattern, &options, Aim::Optimal), round, &control)
            .unwrap()
    }

    /// The length of the shortest solution, and its lower bound.
    fn shortest(puzzle: &Puzzle, goal: &GoalOptions, alg: &str) -> (usize, usize) {
        let outcome = attempt(puzzle, goal, alg);
        (outcome.length().unwrap(), outcome.lower_bound)
    }

    fn with_moves(list: &str) -> PuzzleOptions {
        let moves = MoveChoice { list: Some(list.into()), ..MoveChoice::default() };
        PuzzleOptions { moves, ..PuzzleOptions::default() }
    }

    fn cube(options: &PuzzleOptions) -> Puzzle {
        Puzzle::with_options("3x3x3", options).unwrap()
    }

    /// A file with a piece of one twist for each facelet, and only their colours to tell them apart.
    fn sticker_file() -> String {
        let puzzle = cube(&PuzzleOptions::default());
        let points = puzzle.facelet_points().unwrap();
        let mut text = String::from("Set STICKERS 54 1\nSolved\nSTICKERS\n");
        text.extend((0..54).map(|facelet| format!("{} ", facelet / 9 + 1)));
        for turn in puzzle.moves().iter() {
            let effect = turn.cycles().to_permutation(puzzle.definition().points());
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
        assert!(
            attempt(&plain, &GoalOptions { fixed_frame: true, ..GoalOptions::default() }, "y")
                .solution
                .is_none()
        );
    }

    #[test]
    fn near_relatives_are_not_taken_for_it() {
        let relatives = [
            cube(&with_moves("U,R,D,L")),
            cube(&with_moves("U,D,R2,L2,F,B")),
            cube(&with_moves("U,D,M,F,B")),
            cube(&PuzzleOptions { orient_centers: true, ..PuzzleOptions::default() }),
            cube(&PuzzleOptions { no_orientation: true, ..PuzzleOptions::default() }),
            Puzzle::new("4x4x4").unwrap(),
            Puzzle::new("2x2x2").unwrap(),
        ];
        assert!(relatives.iter().all(|puzzle| method(puzzle, &GoalOptions::default()).is_none()));
        let partial = GoalOptions { ignore: Some("UF,UR".into()), ..GoalOptions::default() };
        assert!(method(&cube(&PuzzleOptions::default()), &partial).is_none());
    }
}
