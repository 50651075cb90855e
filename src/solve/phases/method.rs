//! Learned phases as a method: finding a puzzle's guide, and turning a task into a position on its board.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::board::Board;
use super::bonds::Bonds;
use super::course::Course;
use super::guide::{Guide, Heading};
use super::places::Places;
use super::purse::Pace;
use super::school::School;
use super::setting::Setting;
use crate::model::{Merger, Step};
use crate::runtime::{Control, Lazy, Stop, apart, lock};
use crate::solve::{Aim, Method, Outcome, Problem, Round, Solution, SolveError, SolveOptions, Task};

/// With up to 2 to this many patterns, the exact search is better.
const LEAST_BITS: f64 = 46.0;
/// The work for a scramble, for each bit of the puzzle, in nanoseconds.
const SCRAMBLE_WORK: f64 = 400_000.0;
/// A search of some seconds follows a brief one, whose answer is there if it is cancelled.
const PREVIEW: Duration = Duration::from_millis(100);
const LONG: Duration = Duration::from_secs(3);

/// What is known of a puzzle's guide. Problems with the same moves and metric share it.
#[derive(Debug)]
pub(crate) struct Guidance {
    problem: Arc<Problem>,
    options: SolveOptions,
    found: Lazy<Option<FoundGuides>>,
}

#[derive(Debug)]
struct FoundGuides {
    board: Arc<Board>,
    bonds: Lazy<Bonds>,
    setting: Lazy<Arc<Setting>>,
    shipped: Option<Arc<HeldGuide>>,
    /// From the cache, or from training.
    own: Mutex<Option<Arc<HeldGuide>>>,
}

#[derive(Debug)]
struct HeldGuide {
    guide: Guide,
    course: Lazy<Option<Course>>,
}

/// A guide that has just been trained.
pub(crate) struct NewGuide(Arc<HeldGuide>);

/// The method, for one task.
pub(crate) struct PhaseMethod<'a> {
    guidance: &'a Guidance,
    found: &'a FoundGuides,
    held: Arc<HeldGuide>,
    /// The free turn that comes first, and the position that is left.
    start: (usize, Places),
    /// No other method comes near a guide on a position that has no order left.
    pub is_scrambled: bool,
}

impl HeldGuide {
    fn new(guide: Guide) -> Arc<Self> {
        Arc::new(Self { guide, course: Lazy::default() })
    }
}

impl FoundGuides {
    /// A scramble must not depend on the cache.
    fn guide_for(&self, aim: Aim) -> Option<Arc<HeldGuide>> {
        let own =
            lock(&self.own).clone().filter(|own| aim != Aim::Repeatable && !own.guide.phases.is_empty());
        own.or_else(|| self.shipped.clone())
    }
}

impl Guidance {
    pub(crate) fn new(problem: Arc<Problem>, options: SolveOptions) -> Self {
        Self { problem, options, found: Lazy::default() }
    }

    /// `None` if the puzzle is too small or too large for a guide.
    fn found(&self, control: &Control) -> Result<Option<&FoundGuides>, Stop> {
        let find = || {
            let Some(board) = Board::new(self.problem.moves(), self.options.metric, control)? else {
                return Ok(None);
            };
            if self.problem.whole_structure(control)?.patterns(control)?.bits() <= LEAST_BITS {
                return Ok(None);
            }
            let heading = Heading::new(board.fingerprint());
            let cached = self
                .options
                .resources
                .cache
                .as_ref()
                .map(|cache| apart(|| Guide::cached(heading, cache, control)));
            Ok(Some(FoundGuides {
                board: Arc::new(board),
                bonds: Lazy::default(),
                setting: Lazy::default(),
                shipped: Guide::shipped(heading).map(HeldGuide::new),
                own: Mutex::new(cached.transpose()?.flatten().map(HeldGuide::new)),
            }))
        };
        Ok(self.found.get(control, find)?.as_ref())
    }

    fn setting<'a>(&self, found: &'a FoundGuides, control: &Control) -> Result<&'a Arc<Setting>, Stop> {
        found.setting.get(control, || Setting::new(found.board.clone(), &self.problem, control).map(Arc::new))
    }

    fn course<'a>(
        &self,
        found: &FoundGuides,
        held: &'a HeldGuide,
        control: &Control,
    ) -> Result<Option<&'a Course>, Stop> {
        let (setting, cache) = (self.setting(found, control)?, self.options.resources.cache.as_ref());
        Ok(held.course.get(control, || apart(|| Course::new(setting, &held.guide, cache, control)))?.as_ref())
    }

    /// Loads the guide for short solutions and builds its tables, and says whether there is one.
    pub(crate) fn load(&self, control: &Control) -> Result<bool, Stop> {
        let Some(found) = self.found(control)? else { return Ok(false) };
        found
            .guide_for(Aim::Short)
            .map_or(Ok(false), |held| Ok(self.course(found, &held, control)?.is_some()))
    }

    /// Says whether the puzzle could have a guide, and none has been tried for.
    pub(crate) fn is_untried(&self, control: &Control) -> Result<bool, Stop> {
        Ok(self.found(control)?.is_some_and(|found| found.shipped.is_none() && lock(&found.own).is_none()))
    }

    pub(crate) fn is_possible(&self, control: &Control) -> Result<bool, Stop> {
        Ok(self.found(control)?.is_some())
    }

    /// The method for a task, if there is a guide for it.
    pub(crate) fn method(
        &self,
        task: &Task<'_>,
        control: &Control,
    ) -> Result<Option<PhaseMethod<'_>>, SolveError> {
        let Some(found) = self.found(control)? else { return Ok(None) };
        let is_ready = |held: &Arc<HeldGuide>| {
            !task.is_hasty || held.course.made().is_some() || !held.guide.is_slow_to_load()
        };
        match found.guide_for(task.aim).filter(is_ready) {
            Some(held) => self.method_with(held, task, control),
            None => Ok(None),
        }
    }

    fn method_with(
        &self,
        held: Arc<HeldGuide>,
        task: &Task<'_>,
        control: &Control,
    ) -> Result<Option<PhaseMethod<'_>>, SolveError> {
        let Some(found) = self.found(control)? else { return Ok(None) };
        let Some(start) = start_on(&found.board, task, control)? else { return Ok(None) };
        let is_scrambled = found.bonds.get(control, || Ok(Bonds::new(&found.board)))?.is_scrambled(&start.1);
        Ok(Some(PhaseMethod { guidance: self, found, held, start, is_scrambled }))
    }

    /// What a guide that is not in use makes of a task.
    pub(crate) fn solve_with(
        &self,
        NewGuide(held): &NewGuide,
        task: &Task<'_>,
        control: &Control,
    ) -> Result<Outcome, SolveError> {
        let Some(method) = self.method_with(held.clone(), task, control)? else {
            return Ok(Outcome::default());
        };
        method.prepare(task, control)?;
        method.search(task, Pace::Time(task.time()), control)
    }

    /// Finds a chain and trains it, unless none promises solutions shorter than `longest`.
    pub(crate) fn train(
        &self,
        time: Duration,
        longest: f64,
        control: &Control,
    ) -> Result<Option<NewGuide>, Stop> {
        let Some(found) = self.found(control)? else { return Ok(None) };
        let SolveOptions { metric, resources, .. } = &self.options;
        let (setting, moves, cache) =
            (self.setting(found, control)?, self.problem.moves(), resources.cache.as_ref());
        let school = School { setting, moves, metric: *metric, cache, time, control };
        Ok(school.make_guide(longest)?.map(|guide| NewGuide(HeldGuide::new(guide))))
    }

    /// Uses and caches a guide from now on. With none, it notes that training has been tried.
    pub(crate) fn adopt(&self, guide: Option<&NewGuide>, control: &Control) -> Result<(), Stop> {
        let Some(found) = self.found(control)? else { return Ok(()) };
        let held = match guide {
            Some(NewGuide(held)) => held.clone(),
            None if self.is_untried(control)? => {
                HeldGuide::new(Guide { heading: Heading::new(found.board.fingerprint()), phases: Vec::new() })
            }
            None => return Ok(()),
        };
        if let Some(cache) = &self.options.resources.cache {
            held.guide.keep(cache, control);
        }
        *lock(&found.own) = Some(held);
        Ok(())
    }

    /// The guide for short solutions.
    pub(crate) fn in_use(&self) -> Option<NewGuide> {
        self.found.made()?.as_ref()?.guide_for(Aim::Short).map(NewGuide)
    }

    /// The moves of each level of a guide's chain.
    pub(crate) fn chain(&self, NewGuide(held): &NewGuide) -> Vec<String> {
        let Some(Some(found)) = self.found.made() else { return Vec::new() };
        let ends = held.guide.phases.iter().map(|phase| phase.link.to);
        std::iter::once(found.board.all_steps())
            .chain(ends)
            .map(|level| found.board.level_name(self.problem.moves(), level))
            .collect()
    }
}

impl NewGuide {
    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.0.guide.bytes()
    }
}

/// The first free turn after which solving a position of the board meets the goal, and that position.
fn start_on(
    board: &Board,
    task: &Task<'_>,
    control: &Control,
) -> Result<Option<(usize, Places)>, SolveError> {
    let (problem, goal) = (task.problem, task.problem.goal());
    if goal.is_partial() || goal.has_hidden_laws() {
        return Ok(None);
    }
    // A guide exchanges twins freely, and only in the solved state are the same ones twins.
    let suits =
        |target: usize| !board.has_twins() || goal.targets()[target] == *problem.definition().solved();
    let first = problem.routes_up_to(task.start, 1, control)?;
    let routes = if suits(first[0].case.target) { &first[..] } else { task.routes(control)? };
    let Some(route) = routes.iter().find(|route| suits(route.case.target)) else { return Ok(None) };
    let structure = problem.structure(route.case.target, control)?;
    let element = structure.lift(&route.case.start, control).map_err(|obstacle| obstacle.into_stop())?;
    Ok(board.solved_by(&element).map(|position| (route.lead, position)))
}

impl Method for PhaseMethod<'_> {
    fn prepare(&self, _: &Task<'_>, control: &Control) -> Result<(), SolveError> {
        Ok(self.guidance.course(self.found, &self.held, control).map(drop)?)
    }

    fn attempt(&self, task: &Task<'_>, round: Round<'_>, control: &Control) -> Result<Outcome, SolveError> {
        if task.aim == Aim::Repeatable {
            return self.search(
                task,
                Pace::Work((SCRAMBLE_WORK * task.problem.bits(control)?) as u64),
                control,
            );
        }
        if !self.is_scrambled {
            return self.search(task, Pace::Work(round.work), round.hurry);
        }
        // Where a length is good enough, brief searches find it sooner.
        let (mut time, growth) = match task.options.good_enough {
            Some(_) => (Duration::from_millis(2), 3),
            None if task.time() > LONG => (PREVIEW, u32::MAX),
            None => (task.time(), 1),
        };
        let (timed, mut outcome) = (control.with_time_limit(task.time()), Outcome::default());
        loop {
            let left = timed.time_left().unwrap_or(task.time());
            let is_last = time >= left / 4;
            outcome.merge(self.search(task, Pace::Time(if is_last { left } else { time }), control)?);
            if is_last || task.is_answered_by(&outcome) || timed.check().is_err() {
                return Ok(outcome);
            }
            time = time.saturating_mul(growth);
        }
    }

    fn settles(&self, _: &Task<'_>, _: &Solution, _: &Control) -> bool {
        self.is_scrambled
    }

    fn leeway(&self) -> Option<[f64; 3]> {
        (!self.is_scrambled).then_some([1.3, 1.1, 1.0])
    }

    /// A guide is quick to give a fair length, but it is blind to order that the others need time to use.
    fn sets_the_pace(&self) -> bool {
        false
    }

    fn uses_all_threads(&self) -> bool {
        true
    }
}

impl PhaseMethod<'_> {
    fn search(&self, task: &Task<'_>, pace: Pace, control: &Control) -> Result<Outcome, SolveError> {
        let Some(course) = self.guidance.course(self.found, &self.held, control)? else {
            return Ok(Outcome::default());
        };
        let ((lead, position), metric, board) = (self.start, task.options.metric, &self.found.board);
        let Some(ending) =
            course.solve(position, task.problem.goal().is_any_frame(), metric, pace, control)?
        else {
            return Ok(Outcome::default());
        };
        let merger = Merger::new(task.problem.moves(), metric);
        let mut steps: Vec<Step> = merger.merged(ending.steps.iter().map(|&step| board.steps[step].step));
        if task.problem.ending(task.start, lead, &steps).is_none() {
            steps = course
                .setting
                .holds
                .respelt(board, &ending.steps, &ending.hold.inverse(), &merger)
                .unwrap_or(steps);
        }
        Ok(task.replayed(lead, steps)?.into())
    }
}
