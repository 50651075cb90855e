//! `alg`.

use super::args::{MetricArgs, PUZZLE_HELP, PuzzleArgs, Reader, alg_text};
use super::{Outcome, Session};
use crate::Error;
use crate::report::AlgReport;

#[derive(clap::Args)]
#[group(skip)]
#[command(
    after_help = "Examples:\n  polytwist alg 3x3x3 \"[R, U]3\" --expand\n  polytwist alg fto \"R R U\" --simplify --invert"
)]
pub struct Args {
    #[arg(help = PUZZLE_HELP)]
    puzzle: String,
    /// The alg, or - to read it from standard input
    #[arg(required = true)]
    alg: Vec<String>,
    /// Write out brackets and repeats
    #[arg(long)]
    expand: bool,
    /// The alg that undoes it
    #[arg(long)]
    invert: bool,
    /// Write it out, and merge and cancel moves
    #[arg(long)]
    simplify: bool,
    /// Swap left and right
    #[arg(long)]
    mirror: bool,
    #[command(flatten)]
    metric: MetricArgs,
    #[command(flatten)]
    options: PuzzleArgs,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let puzzle = args.options.load(&args.puzzle, session)?;
    let definition = puzzle.definition();
    let mut alg = Reader::new(&puzzle, session, false).moves(&alg_text(&args.alg)?)?;
    if args.invert {
        alg = alg.inverse();
    }
    let rewrites: [(bool, fn(&_, &_) -> _); 3] = [
        (args.mirror, crate::puzzle::Definition::mirror),
        (args.expand, crate::puzzle::Definition::expand),
        (args.simplify, crate::puzzle::Definition::simplify),
    ];
    for (_, rewrite) in rewrites.into_iter().filter(|(is_asked, _)| *is_asked) {
        alg = rewrite(definition, &alg).map_err(Error::from)?;
    }
    session.print(&AlgReport::new(&puzzle, &alg, args.metric.get()))
}
