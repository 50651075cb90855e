//! `solve --optimal`: one solution or many, with checkpoints and shards.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::checkpoint::Checkpoint;
use super::shard::{self, Found, Search, Work};
use super::stored::digest;
use super::{Failure, Outcome, Session, Status};
use crate::report::SolutionReport;
use crate::search::{Cursor, Hunt, Limits, Lookout, Query, Shard};
use crate::structure::Problem;
use crate::{Best, OptimalSolver, SolveOptions, State};

const SAVE_INTERVAL: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(next_help_heading = "Shortest solutions (each of these implies --optimal)")]
pub struct OptimalArgs {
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
    pub fn is_asked(&self) -> bool {
        self.optimal || self.wants_several() || self.free.is_some() || self.has_checkpoint()
    }

    pub fn has_checkpoint(&self) -> bool {
        self.checkpoint.is_some()
    }

    fn wants_several(&self) -> bool {
        self.all || self.extra.is_some() || self.count.is_some()
    }
}

/// The cursor of every position so far, by the position's digest.
struct Saved {
    file: Checkpoint,
    cursors: BTreeMap<String, Cursor>,
    written: Instant,
}

pub struct Optimal<'a> {
    pub wants_several: bool,
    solver: OptimalSolver,
    query: Query,
    saved: Option<Mutex<Saved>>,
    session: &'a Session,
}

pub fn no_solution(lower_bound: usize) -> Failure {
    Failure::NoAnswer(match lower_bound {
        0 => "the search was stopped before it began".into(),
        _ => format!("no solution found: every solution has at least {lower_bound} moves"),
    })
}

/// Says what is left open by a search that tried all sequences shorter than `depth`.
pub fn warn_of_missing(shortest: usize, depth: usize, session: &Session) -> Status {
    if depth < shortest {
        session.note(format_args!(
            "warning: not proven optimal: it has {shortest} moves, and every solution has at least {depth}"
        ));
    } else {
        session
            .note(format_args!("warning: stopped early; solutions of {depth} moves or more may be missing"));
    }
    Status::NoAnswer
}

fn name_of(state: &State) -> String {
    digest(&state.labels().iter().flat_map(|label| label.to_le_bytes()).collect::<Vec<u8>>())
}

impl<'a> Optimal<'a> {
    /// A file's `slack` takes the place of `--extra`.
    pub fn new(
        args: &OptimalArgs,
        slack: Option<usize>,
        problem: Arc<Problem>,
        options: &SolveOptions,
        shard: Option<Shard>,
        session: &'a Session,
    ) -> Result<Self, Failure> {
        let extra = slack.or(args.extra.map(usize::from)).or(args.all.then_some(0));
        let count = args.count.map(|count| count as usize).or(extra.is_none().then_some(1));
        let limits = Limits { max_length: options.max_length, nodes: None };
        let query = Query { count, extra, limits, shard: Shard::WHOLE };
        let wants_several = slack.is_some() || args.wants_several();
        let mut optimal = Self {
            wants_several,
            solver: OptimalSolver::new(problem, options.clone()),
            query,
            saved: None,
            session,
        };
        if let Some(path) = &args.checkpoint {
            let file = Checkpoint::new(path, optimal.job(&shard.unwrap_or(Shard::WHOLE).to_string()));
            let cursors = file.load()?.map(|(cursors, _)| cursors).unwrap_or_default();
            // A file that cannot be written is better known now than after hours.
            file.save(&cursors, &[])?;
            optimal.saved = Some(Mutex::new(Saved { file, cursors, written: Instant::now() }));
        }
        Ok(optimal)
    }

    /// Names the problem, the metric, the solutions wanted and `more`.
    pub fn job(&self, more: &str) -> String {
        let (problem, Query { count, extra, .. }) = (self.solver.searcher().fingerprint(), self.query);
        let number = |number: Option<usize>| number.map_or("any".into(), |number| number.to_string());
        digest(format!("solve {problem:x} {} {} {more}", number(count), number(extra)).as_bytes())
    }

    /// Searches until it is over or stopped, from any checkpoint. It calls `between` before and after each slice.
    fn hunt(
        &self,
        state: &State,
        shard: Shard,
        mut between: impl FnMut(&mut Hunt<'_>, &crate::Control) -> Result<(), Failure>,
    ) -> Result<Hunt<'_>, Failure> {
        let mut hunt = self.solver.searcher().hunt(state, Query { shard, ..self.query })?;
        let (control, name) =
            (self.solver.timed(self.session.control()), format!("{} {shard}", name_of(state)));
        let mut saved = self.saved.as_ref().map(|saved| saved.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(saved) = &saved
            && let Some(cursor) = saved.cursors.get(&name)
        {
            if !hunt.resume(cursor.clone()) {
                return Err(saved.file.refusal("holds solutions that do not work"));
            }
            if !hunt.is_over() {
                self.session
                    .note(format_args!("note: going on from the checkpoint, at depth {}", hunt.depth()));
            }
        }
        between(&mut hunt, &control)?;
        let mut is_running = !hunt.is_over();
        while is_running {
            is_running = hunt.advance(&control).is_ok();
            between(&mut hunt, &control)?;
            is_running &= !hunt.is_over();
            if let Some(saved) =
                saved.as_mut().filter(|saved| !is_running || saved.written.elapsed() > SAVE_INTERVAL)
            {
                saved.cursors.insert(name.clone(), hunt.cursor().clone());
                if let Err(failure) = saved.file.save(&saved.cursors, &[]) {
                    self.session.note(format_args!("warning: {failure}"));
                }
                saved.written = Instant::now();
            }
        }
        Ok(hunt)
    }

    fn report(&self, Best { solution, lower_bound }: Best) -> Result<(SolutionReport, Status), Failure> {
        let is_allowed = |length: usize| self.query.limits.max_length.is_none_or(|most| length <= most);
        let solution = solution
            .filter(|solution| is_allowed(solution.length()))
            .ok_or_else(|| no_solution(lower_bound))?;
        let mut status = Status::Done;
        if !solution.is_optimal() {
            status = warn_of_missing(solution.length(), lower_bound, self.session);
        } else if self.session.is_verbose() {
            self.session.note(format_args!("note: the shortest solution has {lower_bound} moves"));
        }
        Ok((SolutionReport::from(&solution).at_least(lower_bound), status))
    }

    /// The answer for a hunt that found nothing.
    fn give_up(&self, state: &State, hunt: &Hunt<'_>) -> Result<(SolutionReport, Status), Failure> {
        if hunt.is_over() {
            return Err(no_solution(hunt.depth()));
        }
        let (report, _) = self.report(self.solver.settle(state, hunt.depth()))?;
        Ok((report, Status::NoAnswer))
    }

    /// The status of a hunt that found something.
    fn status(&self, hunt: &Hunt<'_>) -> Status {
        if hunt.is_over() { Status::Done } else { warn_of_missing(0, hunt.depth(), self.session) }
    }

    /// One line for one position.
    pub fn answer(&self, state: &State) -> Result<(SolutionReport, Status), Failure> {
        if !self.wants_several && self.saved.is_none() {
            return self.report(self.solver.solve(state, self.session.control())?);
        }
        let hunt = self.hunt(state, Shard::WHOLE, |_, _| Ok(()))?;
        let report = match self.wants_several {
            true => SolutionReport::of_all(hunt.solutions()),
            false => hunt.solutions().first().map(SolutionReport::from),
        };
        report.map_or_else(|| self.give_up(state, &hunt), |report| Ok((report, self.status(&hunt))))
    }

    /// One line for each solution, as they are found.
    pub fn print_each(&self, state: &State) -> Outcome {
        let mut printed = 0;
        let hunt = self.hunt(state, Shard::WHOLE, |hunt, _| {
            let new = &hunt.solutions()[std::mem::replace(&mut printed, hunt.solutions().len())..];
            new.iter().try_for_each(|solution| self.session.print(&SolutionReport::from(solution)).map(drop))
        })?;
        if printed > 0 {
            return Ok(self.status(&hunt));
        }
        let (report, status) = self.give_up(state, &hunt)?;
        self.session.print(&report).map(|_| status)
    }

    /// Searches one shard, and prints what it proved.
    pub fn print_shard(&self, state: &State, shard: Shard) -> Outcome {
        let job = self.job(&name_of(state));
        let whole = self.solver.searcher().hunt(state, self.query)?;
        let mut lookout = Lookout::new(whole, shard, self.session.cache(), &job);
        let hunt = self.hunt(state, shard, |hunt, control| {
            lookout.advise(hunt, control);
            Ok(())
        })?;
        let found = |(solution, task): (&crate::Solution, usize)| Found {
            length: solution.length(),
            task,
            solution: solution.to_string(),
        };
        let search = Search {
            count: self.query.count,
            extra: self.query.extra,
            depth: (!hunt.is_exhausted()).then(|| hunt.depth()),
            solutions: hunt.solutions().iter().zip(hunt.tasks()).map(found).collect(),
        };
        shard::print(&job, shard, Work::Search(search))?;
        Ok(if hunt.is_over() { Status::Done } else { Status::NoAnswer })
    }
}
