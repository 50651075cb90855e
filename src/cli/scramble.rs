//! `scramble`.

use std::fmt;

use serde::Serialize;

use super::args::{PUZZLE_HELP, PuzzleArgs, SeedArgs};
use super::{Failure, Outcome, Session, Status, batch};
use crate::puzzle::MAX_EXPANDED_LENGTH;
use crate::report::ErrorReport;
use crate::solve::random_moves;
use crate::{Goal, SolveOptions, Solver};

#[derive(clap::Args)]
#[group(skip)]
#[command(
    after_help = "Examples:\n  polytwist scramble fto -n 5 --seed 2027\n  polytwist scramble 40x40x40 --length 2000"
)]
pub struct Args {
    #[arg(help = PUZZLE_HELP)]
    puzzle: String,
    /// The number of scrambles, one a line
    #[arg(short = 'n', long = "count", value_name = "N", default_value_t = 1)]
    count: u64,
    /// This many random moves that do not cancel, in place of a uniformly random position
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_EXPANDED_LENGTH))]
    length: Option<u64>,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    options: PuzzleArgs,
}

#[derive(Serialize)]
struct Scramble {
    scramble: String,
    length: usize,
}

impl fmt::Display for Scramble {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", self.scramble)
    }
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let (puzzle, seed) = (args.options.load(&args.puzzle, session)?, args.seed.get()?);
    let (definition, moves) = (puzzle.definition(), puzzle.moves());
    let solver = args.length.is_none().then(|| {
        let problem = puzzle.problem(Goal::solved(definition));
        Solver::new(problem, SolveOptions { resources: session.resources(), ..SolveOptions::default() })
    });
    let scramble = |index: u64| -> Result<Scramble, Failure> {
        let steps = match &solver {
            Some(solver) => {
                solver.scramble(&puzzle.random_position(seed, index)?, session.control())?.steps().to_vec()
            }
            None => random_moves(definition, moves, args.length.unwrap_or(0) as usize, seed, index),
        };
        if args.length.is_some_and(|length| (steps.len() as u64) < length) {
            return Err(Failure::NoAnswer(format!(
                "these moves all commute, so more than {} of them would cancel",
                steps.len()
            )));
        }
        Ok(Scramble { scramble: moves.write(&steps), length: steps.len() })
    };
    let answer = |index: u64| match scramble(index) {
        Ok(scramble) => (session.text_of(&scramble), Status::Done),
        Err(failure) => (session.text_of(&ErrorReport::new(&failure)), failure.status()),
    };
    // The first is made alone, so that the solver prepares once, on all threads.
    let first = batch::run(0..args.count.min(1), 1, session.control(), |_, index| answer(index))?;
    if first != Status::Done {
        return Ok(first);
    }
    batch::run(1..args.count, rayon::current_num_threads(), session.control(), |_, index| answer(index))
}
