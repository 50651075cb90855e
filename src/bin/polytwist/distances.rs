//! `distances`.

use std::path::PathBuf;

use super::args::{GoalArgs, MetricArgs, PUZZLE_HELP, PuzzleArgs};
use super::{Exit, Session, jobs};
use polytwist::search::Distances;
use polytwist::{Report, SolveOptions};

const EXAMPLES: &str = "\
Examples:
  polytwist distances skewb
  polytwist distances 3x3x3 --moves U,R --metric quarter
  polytwist distances 3x3x3 --only DF,DR,DB,DL
  polytwist distances megaminx --max-depth 5";

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub(crate) struct DistancesArgs {
    #[arg(help = PUZZLE_HELP)]
    puzzle: String,
    /// Count no farther than this, which serves for puzzles of any size
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
    /// Save progress to this file, and go on from it if it is there
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    metric: MetricArgs,
    #[command(flatten)]
    goal: GoalArgs,
    #[command(flatten)]
    options: PuzzleArgs,
}

pub(crate) fn run(args: &DistancesArgs, session: &Session) -> Exit {
    let puzzle = args.options.load(&args.puzzle, session)?;
    let problem = puzzle.problem(puzzle.goal(&args.goal.options(&puzzle, session)?)?);
    let options =
        SolveOptions { metric: args.metric.get(), give_up_past: args.max_depth, ..session.solve_options() };
    let mut distances = Distances::new(&problem, options, session.control())?;
    let mut checkpoint =
        args.checkpoint.as_ref().map(|path| distances.checkpoint(path)).transpose()?.flatten();
    if args.checkpoint.is_some() && checkpoint.is_none() {
        session
            .note("note: a count by hashing keeps no checkpoint; nearly all its time goes to the last depth");
    }
    let stop = jobs::drive(&mut distances, checkpoint.as_mut(), session, |_| Ok(()))?;
    let (depth, report) = (distances.counts().len() - 1, Report::distances(distances, session.control()));
    session.print(&match stop {
        Some(stop) => report.falling_short(format_args!("stopped after distance {depth}: {stop}")),
        None => report,
    })
}
