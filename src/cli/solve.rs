//! `solve`.

use std::fmt;
use std::io::IsTerminal;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::Serialize;

use super::args::{GoalArgs, MetricArgs, PUZZLE_HELP, PositionArgs, PuzzleArgs, SeedArgs, seconds};
use super::input::Lines;
use super::optimal::{Optimal, OptimalArgs};
use super::{Failure, Outcome, Session, Status, batch, shard};
use crate::catalog::Scramble;
use crate::report::{ErrorReport, SolutionReport};
use crate::search::Shard;
use crate::{GoalOptions, Puzzle, Solution, SolveOptions, Solver, State};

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
    #[command(flatten)]
    seed: SeedArgs,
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
    Scramble(Scramble),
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

/// The solvers for the positions of which a file asks the same.
struct Solvers<'a> {
    /// The position for which they were made.
    first: Scramble,
    optimal: Optimal<'a>,
    /// `None` if only shortest solutions will do.
    quick: Option<Solver>,
    max_length: Option<usize>,
    session: &'a Session,
}

fn ask_the_same(one: &Scramble, other: &Scramble) -> bool {
    one.mask == other.mask && one.directives == other.directives
}

impl<'a> Solvers<'a> {
    fn new(
        args: &Args,
        puzzle: &Puzzle,
        goal: &GoalOptions,
        first: &Scramble,
        session: &'a Session,
    ) -> Result<Self, Failure> {
        let directives = first.directives;
        let problem = puzzle.problem(puzzle.goal(&first.goal(goal))?);
        let max_length = args.max_length.into_iter().chain(directives.max_depth).min();
        let options = SolveOptions {
            metric: directives.metric.unwrap_or(args.metric.get()),
            time: args.time,
            max_length,
            resources: session.resources(),
        };
        let optimal =
            Optimal::new(&args.optimal, directives.slack, problem.clone(), &options, args.shard, session)?;
        let is_optimal =
            args.optimal.is_asked() || directives.slack.is_some() || directives.max_depth.is_some();
        let quick = (!is_optimal).then(|| Solver::new(problem, options));
        Ok(Self { first: first.clone(), optimal, quick, max_length, session })
    }

    fn answer(&self, state: &State) -> Result<(SolutionReport, Status), Failure> {
        let Some(solver) = &self.quick else { return self.optimal.answer(state) };
        let solution = solver.solve(state, self.session.control())?;
        Ok(((&solution).into(), judge(&solution, self.max_length, self.session)))
    }

    /// Prints the answer for the first position, which is the only one.
    fn print_alone(&self, shard: Option<Shard>) -> Outcome {
        let state = &self.first.state;
        match shard {
            Some(shard) if self.quick.is_none() => self.optimal.print_shard(state, shard),
            Some(_) => {
                Err(Failure::Usage("only an --optimal search for one position can be cut into shards".into()))
            }
            None if self.optimal.wants_several => self.optimal.print_each(state),
            None => {
                let (report, status) = self.answer(state)?;
                self.session.print(&report).map(|_| status)
            }
        }
    }
}

/// With `--json`, a failure to answer one position is printed as its result too.
fn reported(outcome: Outcome, session: &Session) -> Outcome {
    match outcome {
        Err(failure) if session.json => session.print(&ErrorReport::new(&failure)).map(|_| failure.tell()),
        outcome => outcome,
    }
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let puzzle = args.options.load(&args.puzzle, session)?;
    let goal = GoalOptions { free: args.optimal.free.clone(), ..args.goal.options(&puzzle, session)? };
    let reader = args.goal.reader(&puzzle, session).expecting(args.input.as_deref());
    let given = match args.position.scrambles(&args.alg, &reader, &goal, args.seed.get()?) {
        Ok(given) => given,
        Err(failure) => return reported(Err(failure), session),
    };
    let first = given.first().cloned().unwrap_or_else(|| puzzle.solved().clone().into());
    let is_uniform = given.iter().all(|scramble| ask_the_same(scramble, &first));
    if !is_uniform && args.optimal.has_checkpoint() {
        return Err(Failure::Usage(
            "a checkpoint holds one kind of search, and this file's positions differ in their directives or `?` entries; split the file".into(),
        ));
    }
    let solvers = Solvers::new(args, &puzzle, &goal, &first, session)?;
    let jobs: Box<dyn Iterator<Item = Job> + Send> = match given.len() {
        0 => {
            if std::io::stdin().is_terminal() {
                session.note("note: type one alg or facelet string on each line; Ctrl-D ends");
            }
            Box::new(Lines::from_stdin().map(Job::Line))
        }
        1 => return reported(solvers.print_alone(args.shard), session),
        _ => Box::new(given.into_iter().map(Job::Scramble)),
    };
    let is_parallel = solvers.quick.as_ref().is_none_or(Solver::uses_all_threads);
    let workers = if is_parallel || !is_uniform { 1 } else { rayon::current_num_threads() };
    let settings =
        format!("{} {:?} {:?} {:?}", solvers.quick.is_some(), args.time, args.max_length, args.input);
    let sharing = args.shard.map(|shard| (shard, solvers.optimal.job(&settings)));
    // One set of solvers is kept at a time, since each may fill the memory allowed.
    let current = Mutex::new(Arc::new(solvers));
    let answer = |job: Job| {
        let scramble = match job {
            Job::Scramble(scramble) => scramble,
            Job::Line(line) => reader.line(&line?)?.into(),
        };
        let mut kept = current.lock().unwrap_or_else(PoisonError::into_inner);
        if !ask_the_same(&kept.first, &scramble) {
            *kept = Arc::new(Solvers::new(args, &puzzle, &goal, &scramble, session)?);
        }
        let solvers = Arc::clone(&kept);
        drop(kept);
        solvers.answer(&scramble.state)
    };
    let answer_job = |job: Job| match answer(job) {
        Ok((report, status)) => (Answer::Solved(report), status),
        Err(failure) => (Answer::Failed(ErrorReport::new(&failure)), failure.status()),
    };
    if let Some((shard, job)) = sharing {
        return shard::run_batch(jobs.collect(), &job, shard, workers, session, answer_job);
    }
    batch::run(jobs, workers, session.control(), |_, job| {
        let (answer, status) = answer_job(job);
        (session.text_of(&answer), status)
    })
}
