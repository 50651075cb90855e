//! `prepare`.

use std::path::PathBuf;
use std::time::Duration;

use polytwist::{Report, SolveOptions, Training};

use super::args::{MetricArgs, PUZZLE_HELP, PuzzleArgs, seconds};
use super::{Exit, Failure, Session};

const EXAMPLES: &str = "\
Examples:
  polytwist prepare \"pyraminx crystal\"
  polytwist prepare megaminx --metric quarter --time 120
The guide is cached, and `solve` uses it for the same puzzle, moves and metric.";

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub(crate) struct PrepareArgs {
    #[arg(help = PUZZLE_HELP)]
    puzzle: String,
    /// The most time to take [default: just under ten minutes]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Also write the new guide to this file, in the form that ships with polytwist
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    metric: MetricArgs,
    #[command(flatten)]
    options: PuzzleArgs,
}

pub(crate) fn run(args: &PrepareArgs, session: &Session) -> Exit {
    let puzzle = args.options.load(&args.puzzle, session)?;
    if session.cache().is_none() && args.save.is_none() {
        return Err(Failure::Usage("there is no cache folder to keep a guide in; give --cache-dir".into()));
    }
    let solver = puzzle.solver(SolveOptions { metric: args.metric.get(), ..session.solve_options() });
    let training = solver.train(args.time.unwrap_or(Training::USUAL_TIME), session.control())?;
    let mut report = Report::training(&training);
    if let Some(path) = &args.save {
        match training.guide.as_ref().map(|guide| std::fs::write(path, guide)) {
            Some(Ok(())) => {}
            Some(Err(error)) => {
                report = report.falling_short(format_args!("cannot write `{}`: {error}", path.display()))
            }
            None => report = report.falling_short("no guide was made, so none was saved"),
        }
    }
    session.print(&report)
}
