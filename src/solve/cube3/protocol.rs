//! The line protocol of the Twentyseven solver.

use super::cube::Cube;
use super::solver::CubeSolver;
use super::turn::{FaceTurn, TurnSet};
use crate::runtime::{Budget, Control, Random, Stop};
use crate::solve::{Outcome, SolveOptions};

/// Answers the lines of Twentyseven's protocol, from any number of threads. `docs/cube3.md` describes it.
#[derive(Debug)]
pub struct CubeProtocol {
    solver: CubeSolver,
    options: SolveOptions,
    budget: Budget,
    is_optimal: bool,
}

/// The facelets, with a space between faces.
fn spaced(cube: &Cube) -> String {
    let facelets = cube.facelets();
    (0..6).map(|face| &facelets[9 * face..][..9]).collect::<Vec<_>>().join(" ")
}

impl CubeProtocol {
    /// It has no tables yet. If it `is_optimal`, its solutions are shortest.
    pub fn new(options: SolveOptions, is_optimal: bool) -> Self {
        let (solver, budget) = (
            CubeSolver::new(TurnSet::ALL, options.resources.cache.clone()),
            Budget::new(options.resources.memory),
        );
        Self { solver, options, budget, is_optimal }
    }

    /// Loads now the cached tables that it would load later. With `build`, it makes the largest that fit.
    pub fn prepare(&self, build: bool, control: &Control) -> Result<(), Stop> {
        self.solver.prepare(
            self.is_optimal.then_some(self.options.metric),
            build,
            &control.or_budget(&self.budget),
        )
    }

    /// The reply to a line, in place of a solution. A faulty line gets its error. A seed and an index decide `random`.
    pub fn reply(&self, line: &str, (seed, index): (u64, u64), control: &Control) -> Outcome<String> {
        let line = line.trim();
        // A dot may also be one of the six symbols.
        let text = match (Cube::from_facelets(line), line.strip_prefix('.')) {
            (Ok(cube), _) => return self.solve(&cube, &control.or_budget(&self.budget)),
            _ if line.is_empty() => String::new(),
            _ if line == "random" => spaced(&Cube::random(&mut Random::stream(seed, index))),
            (_, Some(moves)) if !moves.contains('.') => match FaceTurn::parse_all(moves) {
                Ok(turns) => spaced(&Cube::SOLVED.after(&turns)),
                Err(error) => error.to_string(),
            },
            (Err(error), _) => error.to_string(),
        };
        Outcome { solution: Some(text), ..Outcome::default() }
    }

    fn solve(&self, cube: &Cube, control: &Control) -> Outcome<String> {
        let Outcome { solution, lower_bound, stop } = match self.is_optimal {
            true => {
                self.solver.solve_optimally(cube, self.options.metric, self.options.give_up_past, control)
            }
            false => self.solver.solve(cube, &self.options, control),
        };
        Outcome { solution: solution.map(|solution| FaceTurn::join(&solution.turns)), lower_bound, stop }
    }
}
