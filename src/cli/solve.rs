//! `solve`.

use std::io::IsTerminal;
use std::time::Duration;

use super::args::{GoalArgs, MetricArgs, PUZZLE_HELP, PositionArgs, PuzzleArgs, alg_text, seconds};
use super::input::Lines;
use super::session::write_out;
use super::{Failure, Outcome, Session, Status, batch};
use crate::report::{ErrorReport, SolutionReport};
use crate::{Puzzle, SolveOptions, Solver, State};

const EXAMPLES: &str = "\
Examples:
  polytwist solve megaminx \"R U2 F' BL\"
  polytwist solve 3x3x3 --facelets UUUUUULLDFBBFRRFRRFFRFFRDDRRRUDDBDDBFFDLLDLLBLLLUBBUBB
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
    position: PositionArgs,
    #[command(flatten)]
    goal: GoalArgs,
    #[command(flatten)]
    options: PuzzleArgs,
}

/// One position of a batch.
enum Job {
    State(State),
    Line(Result<String, Failure>),
}

impl Args {
    fn read(&self, puzzle: &Puzzle, text: &str) -> Result<State, Failure> {
        Ok(match self.input.as_deref() {
            Some("alg") => puzzle.after(text),
            Some(_) => puzzle.read_facelets(text),
            None => puzzle.read_alg_or_facelets(text),
        }?)
    }

    /// The positions on the command line, if there are any.
    fn given(&self, puzzle: &Puzzle) -> Result<Option<Vec<State>>, Failure> {
        let starts = self.position.read(puzzle)?;
        if self.alg.is_empty() {
            return Ok(starts);
        }
        let text = alg_text(&self.alg)?;
        let Some(starts) = starts else { return Ok(Some(vec![self.read(puzzle, &text)?])) };
        let effect = puzzle.definition().effect(&puzzle.alg(&text)?);
        Ok(Some(starts.iter().map(|start| start.then(&effect)).collect()))
    }
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let puzzle = args.options.load(&args.puzzle, session)?;
    let problem = puzzle.problem(puzzle.goal(&args.goal.options(&puzzle)?)?);
    let options = SolveOptions {
        metric: args.metric.get(),
        time: args.time,
        max_length: args.max_length,
        resources: session.resources(),
    };
    let solver = Solver::new(problem, options);
    let answer = |state: &State| -> Result<(String, Status), Failure> {
        let solution = solver.solve(state, session.control())?;
        let is_too_long = args.max_length.is_some_and(|most| solution.length() > most);
        if is_too_long || session.is_verbose() {
            let quality =
                if solution.is_optimal() { "the shortest solution" } else { "the best solution found" };
            session.note(format_args!(
                "{}: {quality} has {} moves",
                if is_too_long { "warning" } else { "note" },
                solution.length()
            ));
        }
        Ok((
            session.text_of(&SolutionReport::from(&solution)),
            if is_too_long { Status::NoAnswer } else { Status::Done },
        ))
    };
    let jobs: Box<dyn Iterator<Item = Job> + Send> = match args.given(&puzzle).transpose() {
        Some(Ok(states)) if states.len() > 1 => Box::new(states.into_iter().map(Job::State)),
        Some(states) => {
            return match states.and_then(|states| answer(&states[0])) {
                Ok((text, status)) => write_out(text.as_bytes()).map(|_| status),
                Err(failure) if session.json => {
                    session.print(&ErrorReport::new(&failure)).map(|_| failure.tell())
                }
                Err(failure) => Err(failure),
            };
        }
        None => {
            if std::io::stdin().is_terminal() {
                session.note("note: type one alg or facelet string on each line; Ctrl-D ends");
            }
            Box::new(Lines::from_stdin().map(Job::Line))
        }
    };
    let workers = if solver.uses_all_threads() { 1 } else { rayon::current_num_threads() };
    batch::run(jobs, workers, session.control(), |_, job| {
        let state = match job {
            Job::State(state) => Ok(state),
            Job::Line(line) => line.and_then(|line| args.read(&puzzle, &line)),
        };
        state
            .and_then(|state| answer(&state))
            .unwrap_or_else(|failure| (session.text_of(&ErrorReport::new(&failure)), failure.status()))
    })
}
