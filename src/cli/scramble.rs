//! `scramble`.

use super::args::{PUZZLE_HELP, PuzzleArgs, SeedArgs};
use super::{Outcome, Session, Status};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[arg(help = PUZZLE_HELP)]
    puzzle: String,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    options: PuzzleArgs,
}

pub fn run(_args: &Args, _session: &Session) -> Outcome {
    Ok(Status::Done)
}
