//! `distances`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::args::{GoalArgs, MetricArgs, PUZZLE_HELP, PuzzleArgs};
use super::checkpoint::Checkpoint;
use super::stored::digest;
use super::{Failure, Outcome, Session};
use crate::report::DistancesReport;
use crate::search::{Census, Searcher};

const EXAMPLES: &str = "\
Examples:
  polytwist distances skewb
  polytwist distances 3x3x3 --moves U,R --metric quarter
  polytwist distances 3x3x3 --only DF,DR,DB,DL
  polytwist distances megaminx --max-depth 5";

/// Between two saves there is at least this much work, and ten times what a save takes.
const SAVE_INTERVAL: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub struct Args {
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

fn save(census: &mut Census, file: &Checkpoint) -> Result<(), Failure> {
    census.snapshot().map_or(Ok(()), |(tally, table)| file.save(&tally, table))
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let puzzle = args.options.load(&args.puzzle, session)?;
    let problem = puzzle.problem(puzzle.goal(&args.goal.options(&puzzle, session)?)?);
    let (metric, resources, control) = (args.metric.get(), session.resources(), session.control());
    let file = args.checkpoint.as_ref().map(|path| {
        let fingerprint = Searcher::new(problem.clone(), metric, resources.clone()).fingerprint();
        Checkpoint::new(path, digest(format!("distances {fingerprint:x}").as_bytes()))
    });
    let saved = file.as_ref().map(Checkpoint::load).transpose()?.flatten();
    let mut census = Census::new(problem, metric, resources, args.max_depth, control)?;
    match (&file, saved) {
        (Some(_), _) if census.snapshot().is_none() => session
            .note("note: a count by hashing keeps no checkpoint; nearly all its time goes to the last depth"),
        (Some(file), Some((tally, table))) => {
            census = census
                .resume(tally, table)
                .map_err(|error| file.refusal(format_args!("is damaged: {error}")))?;
            session
                .note(format_args!("note: going on from the checkpoint, at depth {}", census.counts().len()));
        }
        // A file that cannot be written is better known now than after hours.
        (Some(file), None) => save(&mut census, file)?,
        (None, _) => {}
    }
    let (mut stop, mut due) = (None, Instant::now() + SAVE_INTERVAL);
    while stop.is_none() && !census.is_over() {
        stop = census.advance(control).err();
        let now = Instant::now();
        if let Some(file) = file.as_ref().filter(|_| now > due || stop.is_some() || census.is_over()) {
            save(&mut census, file)
                .unwrap_or_else(|failure| session.note(format_args!("warning: {failure}")));
            due = Instant::now() + SAVE_INTERVAL.max(10 * now.elapsed());
        }
    }
    let mut counts = census.counts().to_vec();
    counts.truncate(args.max_depth.map_or(usize::MAX, |depth| depth.saturating_add(1)));
    let complete = census.is_complete() && counts.len() == census.counts().len();
    let depth = counts.len() - 1;
    let farthest = if complete { census.into_farthest(control) } else { Vec::new() };
    let status = session.print(&DistancesReport { counts, complete, farthest })?;
    stop.map_or(Ok(status), |stop| Err(Failure::NoAnswer(format!("stopped after distance {depth}: {stop}"))))
}
