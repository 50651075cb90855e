//! `discover`.

use super::args::{PUZZLE_HELP, PuzzleArgs};
use super::{Exit, Session};
use polytwist::Report;

const EXAMPLES: &str = "\
Examples:
  polytwist discover fto
  polytwist discover 3x3x3 --moves U,R,D
[A, B] is A B A' B', and [A: B] is A B A'.";

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub(crate) struct DiscoverArgs {
    #[arg(help = PUZZLE_HELP)]
    puzzle: String,
    #[command(flatten)]
    options: PuzzleArgs,
}

pub(crate) fn run(args: &DiscoverArgs, session: &Session) -> Exit {
    let puzzle = args.options.load(&args.puzzle, session)?;
    session.print(&Report::discoveries(&puzzle, session.control())?)
}
