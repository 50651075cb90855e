//! `alg`.

use super::args::{MetricArgs, PUZZLE_HELP, PuzzleArgs, Reader, alg_text};
use super::{Exit, Session};
use polytwist::Report;

#[derive(clap::Args)]
#[group(skip)]
#[command(
    after_help = "Examples:\n  polytwist alg 3x3x3 \"[R, U]3\" --expand\n  polytwist alg fto \"R R U\" --simplify --invert"
)]
pub(crate) struct AlgArgs {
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

pub(crate) fn run(args: &AlgArgs, session: &Session) -> Exit {
    let puzzle = args.options.load(&args.puzzle, session)?;
    let mut alg = Reader::new(&puzzle, session, false).moves(&alg_text(&args.alg)?)?;
    if args.invert {
        alg = alg.inverse();
    }
    if args.mirror {
        alg = alg.mirror()?;
    }
    if args.simplify || args.expand {
        alg = if args.simplify { alg.simplify() } else { alg.expand() }?;
    }
    session.print(&Report::alg(&puzzle, &alg, args.metric.get())?)
}
