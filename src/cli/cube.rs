//! `cube`: the line protocol of the Twentyseven solver.

use std::io::IsTerminal;
use std::path::PathBuf;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::args::{MetricArgs, SeedArgs};
use super::input::Lines;
use super::{Failure, Outcome, Session, Status, batch};
use crate::control::Stop;
use crate::cube3::{Cube, Effort, FaceOrder, Solver, Turn};
use crate::table::{Cache, Resources};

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
pub struct Args {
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

/// The facelets, with a space between faces.
fn spaced(cube: &Cube) -> String {
    let facelets = cube.facelets(FaceOrder::Ulfrbd);
    (0..6).map(|face| &facelets[9 * face..][..9]).collect::<Vec<_>>().join(" ")
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let resources = session.resources();
    let cache = resources.cache.map(|usual| args.folder.as_ref().map_or(usual, Cache::new));
    let solver = Solver::new(Resources { cache: cache.clone(), ..resources });
    let (metric, seed, control) = (args.metric.get(), args.seed.get()?, session.control());
    let prepared = match args {
        Args { precompute: true, optimal: true, .. } => solver.prepare_optimal(metric, control),
        Args { precompute: true, .. } => solver.prepare(control),
        Args { strict: true, .. } => solver.load(args.optimal.then_some(metric), control),
        _ => Ok(()),
    };
    prepared.map_err(|stop| Failure::NoAnswer(format!("the tables are not ready: {stop}")))?;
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
    let solve = |cube: &Cube| {
        let answer = if args.optimal {
            solver.solve_optimally(cube, metric, None, control)
        } else {
            solver.solve(cube, Effort { metric, ..Effort::default() }, control)
        };
        let Some(turns) = &answer.turns else {
            return (
                format!("No solution was found: {}.", answer.stop.unwrap_or(Stop::OutOfBudget)),
                Status::NoAnswer,
            );
        };
        let stop = answer.stop.filter(|_| args.optimal);
        if let Some(stop) = stop {
            let bound = answer.lower_bound;
            session.note(format_args!(
                "warning: {stop}; this is the best solution found, and none has fewer than {bound} moves"
            ));
        }
        (Turn::join(turns), if stop.is_some() { Status::NoAnswer } else { Status::Done })
    };
    let lines = Lines::from_stdin().take_while(|line| !line.as_ref().is_ok_and(|line| line.trim() == "quit"));
    let workers = if args.optimal { 1 } else { rayon::current_num_threads() };
    batch::run(lines, workers, control, |index, line| {
        // As in Twentyseven, a line's fault is its answer, and no failure of the program.
        let plain = |text: String| (text, Status::Done);
        let (text, status) = match line.as_deref().map(str::trim) {
            Err(failure) => (failure.to_string(), failure.status()),
            Ok("") => plain(String::new()),
            Ok("random") => {
                let mut rng = ChaCha8Rng::seed_from_u64(seed);
                rng.set_stream(index as u64);
                plain(spaced(&Cube::random(&mut rng)))
            }
            // A dot may also be one of the six symbols.
            Ok(line) => match (Cube::from_facelets(line, FaceOrder::Ulfrbd), line.strip_prefix('.')) {
                (Ok(cube), _) => solve(&cube),
                (_, Some(moves)) if !moves.contains('.') => plain(
                    Turn::parse_all(moves)
                        .map_or_else(|error| error.to_string(), |turns| spaced(&Cube::SOLVED.after(&turns))),
                ),
                (Err(error), _) => plain(error.to_string()),
            },
        };
        (text + "\n", status)
    })
}
