//! `solve`.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use polytwist::puzzle::{Directives, Scramble};
use polytwist::search::Shard;
use polytwist::{GoalOptions, Metric, Puzzle, Report, SolveOptions, Solver, State};

use super::args::{GoalArgs, MetricArgs, PUZZLE_HELP, PositionArgs, PuzzleArgs, SeedArgs, seconds};
use super::input::Lines;
use super::optimal::{Optimal, OptimalArgs};
use super::session::lock;
use super::{Exit, Failure, Session, batch};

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
pub(crate) struct SolveArgs {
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
enum Item {
    Scramble(Scramble),
    Line(Result<String, Failure>),
}

/// The solvers for the positions of which a file asks the same.
struct Solvers<'a> {
    /// The position for which they were made.
    first: Scramble,
    optimal: Optimal<'a>,
    /// `None` if only shortest solutions will do.
    quick: Option<Solver>,
    max_length: Option<usize>,
    has_advised: AtomicBool,
    session: &'a Session,
}

fn ask_the_same(one: &Scramble, other: &Scramble) -> bool {
    one.mask == other.mask && one.directives == other.directives
}

impl<'a> Solvers<'a> {
    fn new(
        args: &SolveArgs,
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
            ..session.solve_options()
        };
        let bounded = SolveOptions { give_up_past: max_length, ..options.clone() };
        let optimal =
            Optimal::new(&args.optimal, directives.slack, problem.clone(), bounded, args.shard, session)?;
        let is_optimal =
            args.optimal.is_asked() || directives.slack.is_some() || directives.max_depth.is_some();
        let quick =
            (!is_optimal).then(|| Solver::new(problem, SolveOptions { good_enough: max_length, ..options }));
        Ok(Self {
            first: first.clone(),
            optimal,
            quick,
            max_length,
            has_advised: AtomicBool::new(false),
            session,
        })
    }

    fn answer(&self, state: &State) -> Result<Report, Failure> {
        let Some(solver) = &self.quick else { return self.optimal.answer(state) };
        let solution = solver.solve(state, self.session.control())?;
        if !self.has_advised.load(Relaxed) && solver.may_gain_from_training(self.session.control()) {
            self.has_advised.store(true, Relaxed);
            self.session.note("note: `polytwist prepare`, with the same puzzle and moves, might make these solutions shorter");
        }
        let quality = if solution.is_optimal() { "the shortest solution" } else { "the best solution found" };
        let (mut report, remark) =
            (Report::solution(&solution), || format!("{quality} has {} moves", solution.length()));
        report.remark = self.session.is_verbose().then(remark);
        Ok(if self.max_length.is_some_and(|most| solution.length() > most) {
            report.falling_short(remark())
        } else {
            report
        })
    }

    /// Prints the answer for the first position, which is the only one.
    fn print_alone(&self, shard: Option<Shard>) -> Exit {
        let state = &self.first.state;
        match shard {
            Some(_) if self.quick.is_none() => self.optimal.print_shard(state),
            Some(_) => {
                Err(Failure::Usage("only an --optimal search for one position can be cut into shards".into()))
            }
            None if self.optimal.wants_several => self.optimal.print_each(state),
            None => self.session.print(&self.answer(state)?),
        }
    }
}

pub(crate) fn run(args: &SolveArgs, session: &Session) -> Exit {
    let puzzle = args.options.load(&args.puzzle, session)?;
    let goal = GoalOptions { free: args.optimal.free.clone(), ..args.goal.options(&puzzle, session)? };
    let reader = args.goal.reader(&puzzle, session).expecting(args.input.as_deref());
    let given = match args.position.scrambles(&args.alg, &reader, &goal, args.seed.get()?) {
        Ok(given) => given,
        Err(failure) => return session.reported(Err(failure)),
    };
    let first = given.first().cloned().unwrap_or_else(|| puzzle.solved().clone().into());
    let is_uniform = given.iter().all(|scramble| ask_the_same(scramble, &first));
    if !is_uniform && args.optimal.has_checkpoint() {
        return Err(Failure::Usage(
            "a checkpoint holds one kind of search, and this file's positions differ in their directives or `?` entries; split the file".into(),
        ));
    }
    let solvers = Solvers::new(args, &puzzle, &goal, &first, session)?;
    let items: Box<dyn Iterator<Item = Item> + Send> = match given.len() {
        0 => {
            if std::io::stdin().is_terminal() {
                session.note("note: type one alg or facelet string on each line; Ctrl-D ends");
            }
            Box::new(Lines::from_stdin().map(Item::Line))
        }
        1 => return session.reported(solvers.print_alone(args.shard)),
        _ => Box::new(given.into_iter().map(Item::Scramble)),
    };
    let is_parallel =
        solvers.quick.as_ref().map_or(Ok(true), |solver| solver.uses_all_threads(&session.bounded()))?;
    let workers = if is_parallel || !is_uniform { 1 } else { rayon::current_num_threads() };
    let settings =
        format!("{} {:?} {:?} {:?}", solvers.quick.is_some(), args.time, args.max_length, args.input);
    let solvers = Arc::new(solvers);
    let sharing = args
        .shard
        .map(|_| Report::batch_job(&solvers.optimal.solver, solvers.optimal.query, &settings))
        .transpose()?;
    // One set of solvers is kept at a time, since each may fill the memory allowed.
    let current = Mutex::new(solvers);
    let answer = |item: Item| {
        let scramble = match item {
            Item::Scramble(scramble) => scramble,
            Item::Line(line) => reader.line(&line?)?.into(),
        };
        let mut kept = lock(&current);
        if !ask_the_same(&kept.first, &scramble) {
            *kept = Arc::new(Solvers::new(args, &puzzle, &goal, &scramble, session)?);
        }
        let solvers = Arc::clone(&kept);
        drop(kept);
        solvers.answer(&scramble.state)
    };
    let report = |item: Item| answer(item).unwrap_or_else(|failure| failure.report());
    if let Some((shard, job)) = args.shard.zip(sharing) {
        return run_shard(items.collect(), &job, shard, workers, session, report);
    }
    batch::run(items, workers, session.control(), |_, item| {
        let report = report(item);
        (session.text_of(&report), session.conclude(&report))
    })
}

impl Item {
    /// A line that is the same wherever this item is. Stored shards depend on it.
    fn describe(&self) -> String {
        match self {
            Self::Line(line) => format!("{}\n", line.as_deref().unwrap_or_default().trim()),
            Self::Scramble(Scramble { state, mask: None, directives, .. })
                if *directives == Directives::default() =>
            {
                format!("{:?}\n", state.labels())
            }
            Self::Scramble(Scramble {
                state,
                mask,
                directives: Directives { metric, slack, max_depth, .. },
                ..
            }) => {
                let (mask, is_quarter) =
                    (mask.as_ref().map(State::labels), metric.map(|metric| metric == Metric::Quarter));
                format!("{:?} {mask:?} {is_quarter:?} {slack:?} {max_depth:?}\n", state.labels())
            }
        }
    }
}

/// Answers this shard's share of a batch. Every shard reads the whole, so that `merge` can tell that it was the same.
fn run_shard(
    items: Vec<Item>,
    job: &str,
    shard: Shard,
    workers: usize,
    session: &Session,
    answer: impl Fn(Item) -> Report + Sync,
) -> Exit {
    let (lines, input) = (items.len(), items.iter().map(Item::describe).collect::<String>());
    let own = items.into_iter().enumerate().filter(move |(index, _)| shard.has(*index)).map(|(_, item)| item);
    let answers = Mutex::new(BTreeMap::new());
    batch::run(own, workers, session.control(), |index, item| {
        let report = answer(item);
        let status = session.conclude(&report);
        // An answer that Ctrl-C cut short is not the batch's.
        if session.control().check().is_ok() {
            lock(&answers).insert(index, report);
        }
        (String::new(), status)
    })?;
    let unbroken: Vec<Report> = (0..).map_while(|index| lock(&answers).remove(&index)).collect();
    session.print(&Report::batch_shard(&(input + job), shard, lines, &unbroken))
}
