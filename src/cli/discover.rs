//! `discover`.

use super::args::{PUZZLE_HELP, PuzzleArgs};
use super::{Failure, Outcome, Session};
use crate::report::DiscoveryReport;
use crate::search::discover;

const EXAMPLES: &str = "\
Examples:
  polytwist discover fto
  polytwist discover 3x3x3 --moves U,R,D
[A, B] is A B A' B', and [A: B] is A B A'.";

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = PUZZLE_HELP)]
    puzzle: String,
    #[command(flatten)]
    options: PuzzleArgs,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let puzzle = args.options.load(&args.puzzle, session)?;
    let found = discover(puzzle.definition(), puzzle.moves(), session.control());
    let status = session.print(&DiscoveryReport::new(puzzle.definition(), &found))?;
    match session.control().check() {
        Err(stop) => Err(Failure::NoAnswer(format!("{stop}: there may be shorter algs"))),
        Ok(()) if found.is_empty() => Err(Failure::NoAnswer("these moves change nothing that shows".into())),
        Ok(()) => Ok(status),
    }
}
