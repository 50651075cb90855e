//! `cube`: the line protocol of the Twentyseven solver.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::args::{MetricArgs, SeedArgs};
use super::input::Lines;
use super::{Exit, Failure, Session, Status, batch};
use polytwist::table::Cache;
use polytwist::{CubeProtocol, Outcome, SolveOptions, Stop};

const PROTOCOL: &str = "\
Each line of standard input gets one line of output:
  54 facelets   a solution. Any six symbols, spaces ignored; faces U L F R B D, each row by row
  .MOVES        the facelets after those face turns: .R U2 f'
  random        the facelets of a uniformly random cube
  quit          ends the program

Examples:
  echo qwqwqwqwq erererere tytytytyt rerererer ytytytyty wqwqwqwqw | polytwist cube
  polytwist cube -p --optimal --memory 2500";

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = PROTOCOL)]
pub(crate) struct CubeArgs {
    /// Build and cache the largest tables that fit in --memory, then read lines
    #[arg(short, long)]
    precompute: bool,
    /// Load the cached tables at the start, not when they are needed
    #[arg(long)]
    strict: bool,
    /// The folder for tables; other files in it are left alone
    #[arg(short = 'd', long = "ts-dir", value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Shortest solutions, proven
    #[arg(long)]
    optimal: bool,
    #[command(flatten)]
    metric: MetricArgs,
    #[command(flatten)]
    seed: SeedArgs,
}

pub(crate) fn run(args: &CubeArgs, session: &Session) -> Exit {
    let mut options = SolveOptions { metric: args.metric.get(), ..session.solve_options() };
    let own_cache = args.folder.as_ref().filter(|_| options.resources.cache.is_some()).map(Cache::new);
    options.resources.cache = own_cache.clone().or(options.resources.cache);
    let cache = options.resources.cache.clone();
    let (protocol, seed, control) =
        (CubeProtocol::new(options, args.optimal), args.seed.get()?, session.control());
    if args.precompute || args.strict {
        let prepared = protocol.prepare(args.precompute, control);
        prepared.map_err(|stop| Failure::NoAnswer(format!("the tables are not ready: {stop}")))?;
    }
    if let Some(cache) =
        cache.filter(|cache| args.precompute && !cache.tables().is_ok_and(|all| !all.is_empty()))
    {
        let folder = cache.folder().display();
        session.note(format_args!(
            "warning: no table was stored in `{folder}`: it cannot be written, or --memory is too low"
        ));
    }
    if std::io::stdin().is_terminal() {
        session.note("note: type 54 facelets, `.` and moves, or `random` on each line; `quit` ends");
    }
    let reply = |outcome: Outcome<String>| match (outcome.solution, outcome.stop) {
        (None, stop) => {
            (format!("No solution was found: {}.\n", stop.unwrap_or(Stop::TooHard)), Status::NoAnswer)
        }
        (Some(text), Some(stop)) if args.optimal => {
            let bound = outcome.lower_bound;
            session.note(format_args!(
                "warning: {stop}; this is the best solution found, and none has fewer than {bound} moves"
            ));
            (text + "\n", Status::NoAnswer)
        }
        // As in Twentyseven, a line's fault is its answer, and no failure of the program.
        (Some(text), _) => (text + "\n", Status::Done),
    };
    let lines = Lines::from_stdin().take_while(|line| !line.as_ref().is_ok_and(|line| line.trim() == "quit"));
    let workers = if args.optimal { 1 } else { rayon::current_num_threads() };
    let exit = batch::run(lines, workers, control, |index, line| match line {
        Ok(line) => reply(protocol.reply(&line, (seed, index as u64), control)),
        Err(failure) => (format!("{failure}\n"), failure.status()),
    });
    own_cache.inspect(|cache| session.warn_of(cache));
    exit
}
