//! `solve`.

use std::fmt;
use std::io::IsTerminal;
use std::time::Duration;

use serde::Serialize;

use super::args::{GoalArgs, MetricArgs, PUZZLE_HELP, PositionArgs, PuzzleArgs, seconds};
use super::input::Lines;
use super::optimal::{Optimal, OptimalArgs};
use super::{Failure, Outcome, Session, Status, batch, shard};
use crate::report::{ErrorReport, SolutionReport};
use crate::search::Shard;
use crate::{GoalOptions, Solution, SolveOptions, Solver, State};

const EXAMPLES: &str = "\
Examples:
  polytwist solve megaminx \"R U2 F' BL\"
  polytwist solve 3x3x3 --facelets UUUUUULLDFBBFRRFRRFFRFFRDDRRRUDDBDDBFFDLLDLLBLLLUBBUBB
  polytwist solve 3x3x3 --optimal --only DF,DR,DB,DL \"R U F D' L B2\"
  polytwist solve 3x3x3 --moves U,R --only CORNERS --extra 4 \"R U2 R' U' R U' R'\"
  polytwist scramble 4x4x4 -n 10 --length 60 | polytwist solve 4x4x4 --time 2";

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = PUZZLE_HELP)]
    puzzle: String,
    /// Solve the position after this alg [default: one alg or facelet string for each line of standard input]
    alg: Vec<String>,
    /// The time allowed for each position to find a shorter answer
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Stop at the first solution this short
    #[arg(long, value_name = "N")]
    max_length: Option<usize>,
    /// What the lines of a batch are, where that could be in doubt
    #[arg(long, value_parser = ["alg", "facelets"])]
    input: Option<String>,
    #[command(flatten)]
    metric: MetricArgs,
    /// Do share I of N of a batch, or of one --optimal search, and print a file for `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    optimal: OptimalArgs,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    goal: GoalArgs,
    #[command(flatten)]
    options: PuzzleArgs,
}

/// One position of a batch.
pub enum Job {
    State(State),
    Line(Result<String, Failure>),
}

/// What is printed for one position.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Solved(SolutionReport),
    Failed(ErrorReport),
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Solved(report) => report.fmt(formatter),
            Self::Failed(report) => report.fmt(formatter),
        }
    }
}

/// Tells of a solution that is longer than `max_length`, and of any when verbose.
fn judge(solution: &Solution, max_length: Option<usize>, session: &Session) -> Status {
    let is_too_long = max_length.is_some_and(|most| solution.length() > most);
    if is_too_long || session.is_verbose() {
        let quality = if solution.is_optimal() { "the shortest solution" } else { "the best solution found" };
        let level = if is_too_long { "warning" } else { "note" };
        session.note(format_args!("{level}: {quality} has {} moves", solution.length()));
    }
    if is_too_long { Status::NoAnswer } else { Status::Done }
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let puzzle = args.options.load(&args.puzzle, session)?;
    let goal = GoalOptions { free: args.optimal.free.clone(), ..args.goal.options(&puzzle, session)? };
    let problem = puzzle.problem(puzzle.goal(&goal)?);
    let options = SolveOptions {
        metric: args.metric.get(),
        time: args.time,
        max_length: args.max_length,
        resources: session.resources(),
    };
    let optimal = Optimal::new(&args.optimal, problem.clone(), &options, args.shard, session)?;
    let solver = (!args.optimal.is_asked()).then(|| Solver::new(problem, options));
    let answer = |state: &State| -> Result<(SolutionReport, Status), Failure> {
        let Some(solver) = &solver else { return optimal.answer(state) };
        let solution = solver.solve(state, session.control())?;
        Ok(((&solution).into(), judge(&solution, args.max_length, session)))
    };
    let answer_alone = |state: &State| match args.shard {
        Some(shard) if solver.is_none() => optimal.print_shard(state, shard),
        Some(_) => {
            Err(Failure::Usage("only an --optimal search for one position can be cut into shards".into()))
        }
        None if args.optimal.wants_several() => optimal.print_each(state),
        None => answer(state).and_then(|(report, status)| session.print(&report).map(|_| status)),
    };
    let reader = args.goal.reader(&puzzle, session).expecting(args.input.as_deref());
    let jobs: Box<dyn Iterator<Item = Job> + Send> = match args.position.with(&args.alg, &reader).transpose()
    {
        Some(Ok(states)) if states.len() > 1 => Box::new(states.into_iter().map(Job::State)),
        Some(states) => {
            return match states.and_then(|states| answer_alone(&states[0])) {
                Err(failure) if session.json => {
                    session.print(&ErrorReport::new(&failure)).map(|_| failure.tell())
                }
                outcome => outcome,
            };
        }
        None => {
            if std::io::stdin().is_terminal() {
                session.note("note: type one alg or facelet string on each line; Ctrl-D ends");
            }
            Box::new(Lines::from_stdin().map(Job::Line))
        }
    };
    let answer_job = |job: Job| {
        let state = match job {
            Job::State(state) => Ok(state),
            Job::Line(line) => line.and_then(|line| reader.line(&line)),
        };
        match state.and_then(|state| answer(&state)) {
            Ok((report, status)) => (Answer::Solved(report), status),
            Err(failure) => (Answer::Failed(ErrorReport::new(&failure)), failure.status()),
        }
    };
    let is_parallel = solver.as_ref().is_none_or(Solver::uses_all_threads);
    let workers = if is_parallel { 1 } else { rayon::current_num_threads() };
    if let Some(shard) = args.shard {
        let settings = format!("{} {:?} {:?} {:?}", solver.is_some(), args.time, args.max_length, args.input);
        return shard::run_batch(
            jobs.collect(),
            &optimal.job(&settings),
            shard,
            workers,
            session,
            answer_job,
        );
    }
    batch::run(jobs, workers, session.control(), |_, job| {
        let (answer, status) = answer_job(job);
        (session.text_of(&answer), status)
    })
}
