//! `merge`.

use std::path::PathBuf;

use polytwist::{Report, Status};

use super::input::read_text;
use super::{Exit, Failure, Session};

const EXAMPLES: &str = "\
Example:
  for i in 1 2 3; do polytwist solve fto --shard $i/3 < scrambles.txt > part$i.json; done
  polytwist merge part*.json";

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub(crate) struct MergeArgs {
    /// The output of every shard, in any order; one file may hold several, and `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub(crate) fn run(args: &MergeArgs, session: &Session) -> Exit {
    let read = |path: &PathBuf| Ok((path.display().to_string(), read_text(path)?));
    let files = args.files.iter().map(read).collect::<Result<Vec<_>, Failure>>()?;
    match Report::merged(&files) {
        Ok(reports) => {
            reports.iter().try_fold(Status::Done, |worst, report| Ok(worst.max(session.print(report)?)))
        }
        Err(error) if error.is_bad_input() => Err(error.into()),
        Err(error) => session.reported(Err(error.into())),
    }
}
