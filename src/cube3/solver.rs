//! Short and shortest solutions, and scrambles.

use std::time::Duration;

use super::cube::{CORNERS, Cube};
use super::stock::Stock;
use super::turn::{Turn, inverted, length};
use super::two_phase::{GODS_NUMBER, Hunt};
use crate::control::{Control, Stop};
use crate::puzzle::Metric;
use crate::table::Resources;

/// Up to this distance, a shortest solution is cheap to find and needs only the smallest tables.
const NEAR: usize = 12;
/// How many times the work grows when a search goes one face turn deeper.
const GROWTH: f64 = 13.35;
/// The same for two quarter turns.
const QUARTER_GROWTH: f64 = 88.0;
/// The most two-phase nodes to spend on sparing one lookup of the optimal search.
const HUNT_SHARE: f64 = 0.15;

/// When a search for a short solution may stop. By default, at the first one of at most 20 face turns.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// How length is counted.
    pub metric: Metric,
    /// Stop at the first solution this short.
    pub max_length: Option<usize>,
    /// Look this long for solutions shorter than the first.
    pub time: Option<Duration>,
}

/// What a search found, and what it proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The shortest solution found. It has been replayed on the cube.
    pub turns: Option<Vec<Turn>>,
    /// The metric of `lower_bound`.
    pub metric: Metric,
    /// No solution is shorter than this.
    pub lower_bound: usize,
    /// Why the search ended early, if it did.
    pub stop: Option<Stop>,
}

impl Answer {
    /// The length of the solution in the answer's metric.
    pub fn length(&self) -> Option<usize> {
        Some(length(self.turns.as_ref()?, self.metric))
    }

    /// Whether the solution is proven to be a shortest one.
    pub fn is_optimal(&self) -> bool {
        self.length() == Some(self.lower_bound)
    }

    /// Takes over what a two-phase search has found, unless it knows better.
    fn learn(&mut self, hunt: &Hunt) {
        let found = Self { turns: hunt.best(), ..Self::unknown(self.metric) };
        if found.length().is_some_and(|new| self.length().is_none_or(|old| new < old)) {
            self.turns = found.turns;
        }
        self.lower_bound = self.lower_bound.max(hunt.lower_bound().into());
    }

    fn unknown(metric: Metric) -> Self {
        Self { turns: None, metric, lower_bound: 0, stop: None }
    }
}

/// Solves cubes, from any number of threads at once.
///
/// It starts with small tables, and loads or builds larger ones, within its [`Resources`], when the
/// work pays for them. The small tables take 28 MiB, even if less is allowed.
pub struct Solver {
    stock: Stock,
}

impl Solver {
    /// A solver that has no tables yet.
    pub fn new(resources: Resources) -> Self {
        Self { stock: Stock::new(resources) }
    }

    /// Loads or builds the largest tables for [`solve`](Self::solve) that fit.
    pub fn prepare(&self, control: &Control) -> Result<(), Stop> {
        match self.stock.large(control) {
            Err(Stop::OutOfBudget) => self.stock.small(control).map(drop),
            large => large.map(drop),
        }
    }

    /// Loads or builds the largest table for [`solve_optimally`](Self::solve_optimally) that fits.
    ///
    /// The large two-phase tables help that search too, so they are added if there is still room.
    pub fn prepare_optimal(&self, metric: Metric, control: &Control) -> Result<(), Stop> {
        self.stock.small(control)?;
        self.stock.pruning(metric, f64::INFINITY, true, control)?;
        if metric == Metric::Half { self.prepare(control) } else { Ok(()) }
    }

    /// Loads now the cached tables that solving would load later: the optimal search's too, if given its metric.
    pub fn load(&self, optimal: Option<Metric>, control: &Control) -> Result<(), Stop> {
        self.stock.small(control)?;
        if let Some(metric) = optimal {
            self.stock.pruning(metric, 0.0, true, control)?;
        }
        if self.stock.large_would_pay(0, u64::MAX, false) { self.prepare(control) } else { Ok(()) }
    }

    /// Finds a short solution. A cube within ten moves of solved gets a shortest one.
    ///
    /// If [`Effort::max_length`] cannot be met, the answer is the shortest solution that was found.
    pub fn solve(&self, cube: &Cube, effort: Effort, control: &Control) -> Answer {
        let mut answer = Answer::unknown(effort.metric);
        answer.stop = self.shorten(cube, effort, &mut answer, control).err();
        answer
    }

    fn shorten(
        &self,
        cube: &Cube,
        effort: Effort,
        answer: &mut Answer,
        control: &Control,
    ) -> Result<(), Stop> {
        let max_length = effort.max_length.map(|length| length.min(60) as u8);
        let first = max_length.filter(|_| effort.metric == Metric::Half).unwrap_or(0).max(GODS_NUMBER);
        let mut hunt = self.begin(cube, first, answer, control)?;
        let timed = effort.time.map_or_else(|| control.clone(), |time| control.with_time_limit(time));
        self.close_in(cube, &mut hunt, answer, Self::near(answer), control)?;
        hunt.count_in(effort.metric);
        let enough = max_length.unwrap_or(if effort.time.is_some() { 0 } else { u8::MAX });
        // Without a time limit, a length that may be out of reach is better decided by the optimal search.
        let face_turns = if effort.metric == Metric::Half { enough } else { enough - enough / 5 };
        let last_sweep = if effort.time.is_some() { u8::MAX } else { face_turns.saturating_sub(3) };
        let is_open = |answer: &Answer| !answer.is_optimal() && answer.length() > Some(enough.into());
        while is_open(answer) && hunt.can_improve() && hunt.next_length() <= last_sweep {
            // A build could use up all the time that was meant for the search.
            let deepened = self.deepen(&mut hunt, enough, effort.time.is_none(), &timed);
            answer.learn(&hunt);
            deepened?;
        }
        if is_open(answer) {
            self.close_in(cube, &mut hunt, answer, effort.max_length.unwrap_or(usize::MAX), &timed)?;
        }
        Ok(())
    }

    /// Finds a first solution of at most `longest` face turns, and proves what is cheap to prove.
    fn begin(&self, cube: &Cube, longest: u8, answer: &mut Answer, control: &Control) -> Result<Hunt, Stop> {
        let mut hunt = Hunt::new(self.stock.two_phase(control)?, cube, longest);
        while hunt.best_length() > longest && hunt.can_improve() {
            self.deepen(&mut hunt, longest, true, control)?;
        }
        self.stock.large_would_pay(hunt.take_work(), 0, false);
        answer.learn(&hunt);
        hunt.settle(Self::near(answer) as u8, control)?;
        answer.learn(&hunt);
        Ok(hunt)
    }

    /// The distance up to which a cube gets its shortest solution unasked.
    fn near(answer: &Answer) -> usize {
        // The last two turns cost more than a whole solve, so they are kept for cubes that look easy.
        if answer.turns.as_ref().is_some_and(|turns| turns.len() <= 16) { NEAR } else { NEAR - 2 }
    }

    /// Takes a two-phase search one step further, with the large tables if they now pay.
    fn deepen(&self, hunt: &mut Hunt, enough: u8, may_build: bool, control: &Control) -> Result<(), Stop> {
        let upcoming = (hunt.last_work() as f64 * GROWTH) as u64;
        if self.stock.large_would_pay(hunt.take_work(), upcoming, may_build)
            && let Ok(large) = self.stock.large(control)
        {
            hunt.tables = large;
        }
        hunt.deepen(enough, true, control)
    }

    /// At most 20 turns that lead from solved to `cube`.
    ///
    /// They depend on the cube alone: not on the machine, its threads, the clock or the cache.
    pub fn scramble(&self, cube: &Cube, control: &Control) -> Result<Vec<Turn>, Stop> {
        let mut hunt = Hunt::new(self.stock.small(control)?, cube, GODS_NUMBER);
        while hunt.best_length() > GODS_NUMBER && hunt.can_improve() {
            hunt.deepen(GODS_NUMBER, false, control)?;
        }
        hunt.best().map(|turns| inverted(&turns)).ok_or(Stop::OutOfBudget)
    }

    /// Finds a shortest solution, on all the threads of the current pool.
    ///
    /// If it is stopped, or proves that no solution is `within` that many moves, the answer has
    /// the best solution so far and the lower bound that was proven.
    pub fn solve_optimally(
        &self,
        cube: &Cube,
        metric: Metric,
        within: Option<usize>,
        control: &Control,
    ) -> Answer {
        let mut answer = Answer::unknown(metric);
        let hunt = self.begin(cube, GODS_NUMBER + 2, &mut answer, control);
        answer.stop = hunt
            .and_then(|mut hunt| {
                self.close_in(cube, &mut hunt, &mut answer, within.unwrap_or(usize::MAX), control)
            })
            .err();
        answer
    }

    /// Raises the answer's lower bound and shortens its solution, until they meet or the bound passes `farthest`.
    ///
    /// The last search, which finds a solution, would cost more than all those before it. So the
    /// two-phase search gets the first try at each length, and it usually succeeds.
    fn close_in(
        &self,
        cube: &Cube,
        hunt: &mut Hunt,
        answer: &mut Answer,
        farthest: usize,
        control: &Control,
    ) -> Result<(), Stop> {
        let metric = answer.metric;
        let (stride, growth) = if metric == Metric::Quarter { (2, QUARTER_GROWTH) } else { (1, GROWTH) };
        if metric == Metric::Quarter && (answer.lower_bound % 2 == 1) != cube.is_odd(&CORNERS) {
            // Every quarter turn changes the parity of the corners.
            answer.lower_bound += 1;
        }
        let (mut upcoming, mut weights) = (0.0, Vec::new());
        while !answer.is_optimal() && answer.lower_bound <= farthest {
            let table = self.stock.pruning(metric, upcoming, answer.lower_bound > NEAR, control)?;
            let bytes = table.size.bytes() as f64;
            let is_worth_it = |hunt: &Hunt| hunt.last_work() as f64 * GROWTH < HUNT_SHARE * upcoming / bytes;
            while metric == Metric::Half && hunt.can_improve() && is_worth_it(hunt) {
                let deepened = self.deepen(hunt, answer.lower_bound as u8, false, control);
                answer.learn(hunt);
                if answer.is_optimal() {
                    return Ok(());
                }
                deepened?;
            }
            let cost = answer.lower_bound as u8;
            let pass = table.search(cube, cost, &weights, control)?;
            let lookups = pass.lookups.iter().sum();
            self.stock.note_pruning_work(metric, lookups);
            (upcoming, weights) = (lookups as f64 * bytes * growth, pass.lookups);
            match pass.solution {
                Some(turns) if cube.after(&turns) == Cube::SOLVED => answer.turns = Some(turns),
                Some(turns) => unreachable!("the optimal search returned {turns:?}, which is no solution"),
                None => answer.lower_bound += stride,
            }
        }
        Ok(())
    }
}
