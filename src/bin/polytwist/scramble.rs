//! `scramble`.

use polytwist::{Error, Report, Status};

use super::args::{PUZZLE_HELP, PuzzleArgs, SeedArgs};
use super::{Exit, Failure, Session, batch};

#[derive(clap::Args)]
#[group(skip)]
#[command(
    after_help = "Examples:\n  polytwist scramble fto -n 5 --seed 2027\n  polytwist scramble 40x40x40 --length 2000"
)]
pub(crate) struct ScrambleArgs {
    #[arg(help = PUZZLE_HELP)]
    puzzle: String,
    /// The number of scrambles, one a line
    #[arg(short = 'n', long = "count", value_name = "N", default_value_t = 1)]
    count: u64,
    /// This many random moves that do not cancel, in place of a uniformly random position
    #[arg(long, value_name = "N")]
    length: Option<usize>,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    options: PuzzleArgs,
}

pub(crate) fn run(args: &ScrambleArgs, session: &Session) -> Exit {
    let (puzzle, seed) = (args.options.load(&args.puzzle, session)?, args.seed.get()?);
    let (solver, control) = (puzzle.solver(session.solve_options()), session.control());
    let scramble = |index: u64| -> Result<Report, Error> {
        if let Some(length) = args.length {
            return Ok(Report::scramble(&puzzle.moves().random_steps(length, seed, index)?));
        }
        puzzle.prepare(control)?;
        Ok(Report::scramble(solver.scramble(&puzzle.random_position(seed, index)?, control)?.steps()))
    };
    let answer = |_, index: u64| {
        let report = scramble(index).unwrap_or_else(|error| Failure::from(error).report());
        (session.text_of(&report), report.status)
    };
    // What fails for the first would fail for all.
    match batch::run(0..args.count.min(1), 1, control, answer)? {
        Status::Done => batch::run(1..args.count, rayon::current_num_threads(), control, answer),
        status => Ok(status),
    }
}
