//! `solve --optimal`: one solution or many, with checkpoints and shards.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use polytwist::puzzle::Problem;
use polytwist::search::{Checkpoint, Query, Search, Shard};
use polytwist::{OptimalSolver, Report, Solution, SolveOptions, State};

use super::session::lock;
use super::{Exit, Failure, Session, jobs};

#[derive(clap::Args)]
#[command(next_help_heading = "Shortest solutions (each of these implies --optimal)")]
pub(crate) struct OptimalArgs {
    /// A shortest solution, proven. With --time, the best found by then; with --max-length, none longer
    #[arg(long)]
    optimal: bool,
    /// The N shortest solutions
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// Every shortest solution
    #[arg(long)]
    all: bool,
    /// Every solution with up to K moves more than the shortest
    #[arg(long, value_name = "K")]
    extra: Option<u16>,
    /// Turns that cost nothing before and after the alg: U
    #[arg(long, value_name = "MOVES")]
    pub free: Option<String>,
    /// Save progress to this file, and go on from it if it is there
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

impl OptimalArgs {
    pub(crate) fn is_asked(&self) -> bool {
        self.optimal || self.wants_several() || self.free.is_some() || self.has_checkpoint()
    }

    pub(crate) fn has_checkpoint(&self) -> bool {
        self.checkpoint.is_some()
    }

    fn wants_several(&self) -> bool {
        self.all || self.extra.is_some() || self.count.is_some()
    }
}

pub(crate) struct Optimal<'a> {
    pub wants_several: bool,
    pub solver: OptimalSolver,
    pub query: Query,
    checkpoint: Option<Mutex<Checkpoint>>,
    session: &'a Session,
}

impl<'a> Optimal<'a> {
    /// A file's `slack` takes the place of `--extra`.
    pub(crate) fn new(
        args: &OptimalArgs,
        slack: Option<usize>,
        problem: Arc<Problem>,
        options: SolveOptions,
        shard: Option<Shard>,
        session: &'a Session,
    ) -> Result<Self, Failure> {
        let extra = slack.or(args.extra.map(usize::from)).or(args.all.then_some(0));
        let count = args.count.map(|count| count as usize).or(extra.is_none().then_some(1));
        let query = Query { count, extra, shard: shard.unwrap_or(Shard::WHOLE), ..Query::default() };
        let solver = OptimalSolver::new(problem, options);
        let checkpoint = args.checkpoint.as_ref().map(|path| solver.checkpoint(path, query)).transpose()?;
        let wants_several = slack.is_some() || args.wants_several();
        Ok(Self { wants_several, solver, query, checkpoint: checkpoint.map(Mutex::new), session })
    }

    /// Searches until it is over or stopped.
    fn search(
        &self,
        state: &State,
        shard: Shard,
        between: impl FnMut(&Search) -> Result<(), Failure>,
    ) -> Result<Search, Failure> {
        let mut search = self.solver.search(state, Query { shard, ..self.query }, self.session.control())?;
        let mut checkpoint = self.checkpoint.as_ref().map(lock);
        jobs::drive(&mut search, checkpoint.as_deref_mut(), self.session, between)?;
        Ok(search)
    }

    fn report(&self, search: &Search) -> Result<Report, Failure> {
        if self.wants_several && !search.solutions().is_empty() {
            return Ok(Report::solutions(search)?);
        }
        let report = Report::outcome(self.solver.outcome_of(search, self.session.control())?)?;
        let is_cut_short = self.wants_several && report.remark.is_none();
        Ok(if is_cut_short {
            report.falling_short("stopped early; other solutions may be missing")
        } else {
            report
        })
    }

    /// One line for one position.
    pub(crate) fn answer(&self, state: &State) -> Result<Report, Failure> {
        if self.wants_several || self.checkpoint.is_some() {
            return self.report(&self.search(state, Shard::WHOLE, |_| Ok(()))?);
        }
        let outcome = self.solver.solve(state, self.session.control())?;
        if self.session.is_verbose() && outcome.solution.as_ref().is_some_and(Solution::is_optimal) {
            self.session.note(format_args!("note: the shortest solution has {} moves", outcome.lower_bound));
        }
        Ok(Report::outcome(outcome)?)
    }

    /// One line for each solution, as they are found.
    pub(crate) fn print_each(&self, state: &State) -> Exit {
        let mut printed = 0;
        let search = self.search(state, Shard::WHOLE, |search| {
            let new = &search.solutions()[std::mem::replace(&mut printed, search.solutions().len())..];
            new.iter().try_for_each(|solution| self.session.print(&Report::solution(solution)).map(drop))
        })?;
        let report = self.report(&search)?;
        if printed > 0 { Ok(self.session.conclude(&report)) } else { self.session.print(&report) }
    }

    /// Searches one shard, and prints what it proved.
    pub(crate) fn print_shard(&self, state: &State) -> Exit {
        self.session.print(&Report::search_shard(&self.search(state, self.query.shard, |_| Ok(()))?))
    }
}
