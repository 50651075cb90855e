//! `apply`.

use std::path::PathBuf;

use super::args::{GoalArgs, PUZZLE_HELP, PositionArgs, PuzzleArgs, has_extension};
use super::{Exit, Failure, Session};
use polytwist::Report;
use polytwist::catalog::StateFormat;

#[derive(clap::Args)]
#[group(skip)]
#[command(
    after_help = "Examples:\n  polytwist apply 3x3x3 \"R U R' U'\"\n  polytwist apply megaminx \"R U\" --save position.json\n  polytwist apply megaminx \"U'\" --state position.json"
)]
pub(crate) struct ApplyArgs {
    #[arg(help = PUZZLE_HELP)]
    puzzle: String,
    /// The alg, or - to read it from standard input
    alg: Vec<String>,
    /// Write the position for --state to read: a KPuzzle pattern if FILE ends in .json, else a .scr file
    #[arg(long, short = 'o', value_name = "FILE", aliases = ["output", "write-state", "save-state"])]
    save: Option<PathBuf>,
    #[command(flatten)]
    start: PositionArgs,
    #[command(flatten)]
    goal: GoalArgs,
    #[command(flatten)]
    options: PuzzleArgs,
}

pub(crate) fn run(args: &ApplyArgs, session: &Session) -> Exit {
    let puzzle = args.options.load(&args.puzzle, session)?;
    let transform = args.start.transform(&args.alg, &args.goal.reader(&puzzle, session))?;
    let report = Report::position(&puzzle, &transform, &puzzle.goal(&args.goal.options(&puzzle, session)?)?)?;
    if let Some(path) = &args.save {
        let is_json = has_extension(path, &["json"]);
        let text = puzzle.write_state(
            if is_json { StateFormat::KPuzzle } else { StateFormat::Ksolve },
            &puzzle.solved().then(&transform)?,
        )?;
        // Only a position is replaced: a slip of the hand must not cost the user a puzzle file.
        if std::fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0)
            && !puzzle
                .read_states(&super::input::read_text(path)?)
                .is_ok_and(|read| read.value.len() == 1 && read.notes.is_empty())
        {
            return Err(Failure::Usage(format!(
                "`{}` holds something other than one position of this puzzle, so it is left as it is",
                path.display()
            )));
        }
        std::fs::write(path, text)
            .map_err(|error| Failure::Usage(format!("cannot write `{}`: {error}", path.display())))?;
    }
    session.print(&report)
}
