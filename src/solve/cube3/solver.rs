//! Short and shortest solutions, and scrambles.

use super::cube::{CORNERS, Cube};
use super::table_set::TableSet;
use super::turn::{FaceTurn, TurnSet, length};
use super::two_phase::{TwoPhaseSearch, fair_length};
use crate::model::Metric;
use crate::runtime::{Control, Stop};
use crate::solve::{Outcome, SolveOptions};
use crate::table::Cache;

/// Up to this distance, a shortest solution is cheap to find and needs only the smallest tables.
const NEAR: usize = 12;
/// How many times the work grows when a search goes one face turn deeper.
const GROWTH: f64 = 13.35;
/// The same for two quarter turns.
const QUARTER_GROWTH: f64 = 88.0;
/// The most two-phase nodes to spend on sparing one lookup of the optimal search.
const TWO_PHASE_SHARE: f64 = 0.15;

/// Turns that have been replayed on the cube, and their length in the metric that was asked for.
#[derive(Clone, Debug)]
pub(super) struct CubeSolution {
    pub turns: Vec<FaceTurn>,
    pub length: usize,
}

type CubeOutcome = Outcome<CubeSolution>;

impl CubeOutcome {
    pub(super) fn length(&self) -> Option<usize> {
        self.solution.as_ref().map(|solution| solution.length)
    }

    fn is_optimal(&self) -> bool {
        self.length() == Some(self.lower_bound)
    }

    /// Takes over what a two-phase search has found, unless it knows better.
    fn learn(&mut self, search: &TwoPhaseSearch, metric: Metric) {
        let found = search.best().map(|turns| CubeSolution { length: length(&turns, metric), turns });
        if found.as_ref().is_some_and(|new| self.length().is_none_or(|old| new.length < old)) {
            self.solution = found;
        }
        self.lower_bound = self.lower_bound.max(search.lower_bound().into());
    }

    /// The distance up to which a cube gets its shortest solution unasked.
    fn near(&self) -> usize {
        // The last two turns cost more than a whole solve, so they are kept for cubes that look easy.
        if self.solution.as_ref().is_some_and(|solution| solution.turns.len() <= 16) {
            NEAR
        } else {
            NEAR - 2
        }
    }
}

/// Solves cubes, from any number of threads at once.
///
/// It starts with small tables, and loads or builds larger ones when the work pays for them.
#[derive(Debug)]
pub(super) struct CubeSolver {
    tables: TableSet,
    /// All of them, or those of five faces. The optimal search needs all.
    turns: TurnSet,
}

/// The work on one cube.
struct CubeTask<'a> {
    tables: &'a TableSet,
    turns: TurnSet,
    cube: &'a Cube,
    metric: Metric,
    outcome: CubeOutcome,
}

impl CubeSolver {
    pub(crate) fn new(turns: TurnSet, cache: Option<Cache>) -> Self {
        Self { tables: TableSet::new(cache), turns }
    }

    /// Loads the cached tables that solving would load later, or with `build` makes the largest that fit.
    ///
    /// Given a metric, that is the optimal search's table, and then the two-phase ones if there is still room.
    pub(crate) fn prepare(
        &self,
        optimal: Option<Metric>,
        build: bool,
        control: &Control,
    ) -> Result<(), Stop> {
        self.tables.small(control)?;
        if let Some(metric) = optimal {
            self.tables.pruning(metric, if build { f64::INFINITY } else { 0.0 }, true, control)?;
        }
        if optimal != Some(Metric::Quarter) && self.tables.large_would_pay(0, u64::MAX, build, control)? {
            self.tables.large(control)?;
        }
        Ok(())
    }

    /// Finds a short solution: by default the first of at most 20 face turns. A cube within ten of solved gets a shortest one.
    pub(crate) fn solve(&self, cube: &Cube, options: &SolveOptions, control: &Control) -> CubeOutcome {
        let mut task = CubeTask {
            tables: &self.tables,
            turns: self.turns,
            cube,
            metric: options.metric,
            outcome: Outcome::default(),
        };
        let stop = task.shorten(options, control).err();
        Outcome { stop, ..task.outcome }
    }

    /// A solution of fair length that depends on the cube alone: not on the machine, its threads, the clock or the cache.
    pub(crate) fn solve_repeatably(&self, cube: &Cube, control: &Control) -> Result<Vec<FaceTurn>, Stop> {
        let longest = fair_length(self.turns);
        let mut search = TwoPhaseSearch::new(self.tables.small(control)?, cube, self.turns, longest);
        while search.lacks_answer(longest) {
            search.deepen(longest, false, control)?;
        }
        search.best().ok_or(Stop::TooHard)
    }

    /// Finds a shortest solution on all threads, or proves that none is `within` that many moves.
    pub(crate) fn solve_optimally(
        &self,
        cube: &Cube,
        metric: Metric,
        within: Option<usize>,
        control: &Control,
    ) -> CubeOutcome {
        let mut task =
            CubeTask { tables: &self.tables, turns: self.turns, cube, metric, outcome: Outcome::default() };
        let begun = task.begin(fair_length(self.turns) + 2, control);
        let stop = begun
            .and_then(|mut search| task.close_in(&mut search, within.unwrap_or(usize::MAX), control))
            .err();
        Outcome { stop, ..task.outcome }
    }
}

impl CubeTask<'_> {
    fn shorten(&mut self, options: &SolveOptions, control: &Control) -> Result<(), Stop> {
        let SolveOptions { metric, time, good_enough, .. } = *options;
        let wanted = good_enough.map(|length| length.min(60) as u8);
        let first = wanted.filter(|_| metric == Metric::Half).unwrap_or(0).max(fair_length(self.turns));
        let mut search = self.begin(first, control)?;
        let timed = time.map_or_else(|| control.clone(), |time| control.with_time_limit(time));
        self.close_in(&mut search, self.outcome.near(), control)?;
        search.count_in(metric);
        let enough = wanted.unwrap_or(if time.is_some() { 0 } else { u8::MAX });
        // Without a time limit, a length that may be out of reach is better decided by the optimal search.
        let face_turns = if metric == Metric::Half { enough } else { enough - enough / 5 };
        let last_pass = if time.is_some() { u8::MAX } else { face_turns.saturating_sub(3) };
        let is_open = |outcome: &CubeOutcome| !outcome.is_optimal() && outcome.length() > Some(enough.into());
        while is_open(&self.outcome) && search.can_improve() && search.next_length() <= last_pass {
            // A build could use up all the time that was meant for the search.
            self.deepen(&mut search, enough, time.is_none(), &timed)?;
        }
        if is_open(&self.outcome) {
            self.close_in(&mut search, good_enough.unwrap_or(usize::MAX), &timed)?;
        }
        Ok(())
    }

    /// Finds a first solution of at most `longest` face turns, and proves what is cheap to prove.
    fn begin(&mut self, longest: u8, control: &Control) -> Result<TwoPhaseSearch, Stop> {
        let mut search = TwoPhaseSearch::new(self.tables.two_phase(control)?, self.cube, self.turns, longest);
        while search.lacks_answer(longest) {
            self.deepen(&mut search, longest, true, control)?;
        }
        self.tables.large_would_pay(search.take_work(), 0, false, control)?;
        search.settle(self.outcome.near() as u8, control)?;
        self.outcome.learn(&search, self.metric);
        Ok(search)
    }

    /// Takes a two-phase search one step further, with the large tables if they now pay.
    fn deepen(
        &mut self,
        search: &mut TwoPhaseSearch,
        enough: u8,
        may_build: bool,
        control: &Control,
    ) -> Result<(), Stop> {
        let upcoming = (search.last_work() as f64 * GROWTH) as u64;
        if self.tables.large_would_pay(search.take_work(), upcoming, may_build, control)?
            && let Ok(Some(large)) = self.tables.large(control)
        {
            search.tables = large;
        }
        let deepened = search.deepen(enough, true, control);
        self.outcome.learn(search, self.metric);
        deepened
    }

    /// Raises the lower bound and shortens its solution, until they meet or the bound passes `farthest`.
    ///
    /// The last search, which finds a solution, would cost more than all those before it. So the
    /// two-phase search gets the first try at each length, and it usually succeeds.
    fn close_in(
        &mut self,
        search: &mut TwoPhaseSearch,
        farthest: usize,
        control: &Control,
    ) -> Result<(), Stop> {
        if self.turns != TurnSet::ALL {
            return Ok(());
        }
        let (cube, metric) = (self.cube, self.metric);
        let (stride, growth) = if metric == Metric::Quarter { (2, QUARTER_GROWTH) } else { (1, GROWTH) };
        if metric == Metric::Quarter && (self.outcome.lower_bound % 2 == 1) != cube.is_odd(&CORNERS) {
            // Every quarter turn changes the parity of the corners.
            self.outcome.lower_bound += 1;
        }
        let (mut upcoming, mut weights) = (0.0, Vec::new());
        while !self.outcome.is_optimal() && self.outcome.lower_bound <= farthest {
            let table = self.tables.pruning(metric, upcoming, self.outcome.lower_bound > NEAR, control)?;
            let bytes = table.size.bytes() as f64;
            let is_worth_it = |search: &TwoPhaseSearch| {
                search.last_work() as f64 * GROWTH < TWO_PHASE_SHARE * upcoming / bytes
            };
            while metric == Metric::Half && search.can_improve() && is_worth_it(search) {
                self.deepen(search, self.outcome.lower_bound as u8, false, control)?;
                if self.outcome.is_optimal() {
                    return Ok(());
                }
            }
            let cost = self.outcome.lower_bound as u8;
            let pass = table.search(cube, cost, &weights, control)?;
            let lookups = pass.lookups.iter().sum();
            self.tables.note_pruning_work(metric, lookups, control)?;
            (upcoming, weights) = (lookups as f64 * bytes * growth, pass.lookups);
            match pass.solution {
                Some(turns) if cube.after(&turns) == Cube::SOLVED => {
                    self.outcome.solution = Some(CubeSolution { turns, length: cost.into() })
                }
                Some(_) => return Err(Stop::FailedReplay),
                None => self.outcome.lower_bound += stride,
            }
        }
        Ok(())
    }
}
