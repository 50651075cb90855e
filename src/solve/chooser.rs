//! Choosing the methods for a position, and trying them in turn.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::blocks::BlockBuilding;
use super::completion::Completion;
use super::cube3::CubeMethod;
use super::descent::Descent;
use super::exact::{ExactMethod, ExactSearch, Reach};
use super::insertion::Insertion;
use super::phases::{Guidance, PhaseMethod};
use super::race::{self, Racer};
use super::{Aim, Goal, Method, Outcome, Problem, Round, SolveError, SolveOptions, Task};
use crate::model::Pattern;
use crate::runtime::{Control, Instant, Stop};

/// Solves positions of one problem. Its methods prepare on first use, and keep what they have made.
#[derive(Debug)]
pub(crate) struct Chooser {
    pub problem: Arc<Problem>,
    pub options: SolveOptions,
    /// The exact search, as far as each [`Reach`] goes.
    exact: [ExactMethod; 4],
    cube: OnceLock<Option<CubeMethod>>,
    completion: OnceLock<Option<Box<Completion>>>,
    insertion: Arc<Insertion>,
    blocks: BlockBuilding,
    pub(super) guidance: Arc<Guidance>,
    /// The time that has gone on long solutions, of which a guide might have saved some.
    pub(super) unguided_time: Mutex<Duration>,
}

impl Chooser {
    pub(crate) fn new(problem: Arc<Problem>, options: SolveOptions) -> Self {
        let exact = ExactSearch::new(problem.clone(), options.metric, options.resources.cache.clone());
        let exact = Reach::ALL.map(|reach| ExactMethod { search: exact.clone(), reach });
        let insertion = Arc::new(Insertion::new(problem.clone(), &options));
        let blocks = BlockBuilding::new(insertion.clone());
        Self {
            guidance: Arc::new(Guidance::new(problem.clone(), options.clone())),
            unguided_time: Mutex::default(),
            problem,
            options,
            exact,
            cube: OnceLock::new(),
            completion: OnceLock::new(),
            insertion,
            blocks,
        }
    }

    /// For the same moves and metric, so the two share a guide.
    pub(crate) fn with_goal(&self, goal: Goal, options: SolveOptions) -> Self {
        Self { guidance: self.guidance.clone(), ..Self::new(Arc::new(self.problem.with_goal(goal)), options) }
    }

    /// The methods that suit the problem and the aim, in the order in which they are tried.
    fn methods<'a>(&'a self, aim: Aim, phases: Option<&'a PhaseMethod<'a>>) -> Vec<&'a dyn Method> {
        let exact = |reach: Reach| &self.exact[reach as usize];
        let mut methods: Vec<&dyn Method> = match (aim, self.cube()) {
            (Aim::Optimal, Some(cube)) if cube.proves_optimality() => {
                return vec![exact(Reach::EasyCubes), cube, exact(Reach::Unlimited)];
            }
            (Aim::Optimal, _) => return vec![exact(Reach::Unlimited)],
            // The cube's solver uses face turns alone, so it could miss a short solution with other moves.
            (Aim::Short, Some(cube)) if !cube.proves_optimality() => vec![exact(Reach::Glance), cube],
            (_, Some(cube)) => vec![cube],
            (_, None) => Vec::new(),
        };
        let [first, last] =
            [true, false].map(|is_first| phases.filter(|phases| phases.is_scrambled == is_first));
        methods.extend(first.map(|phases| phases as &dyn Method));
        methods.push(exact(Reach::Affordable));
        if let Some(completion) = self.completion.get_or_init(|| Completion::new(self).map(Box::new)) {
            methods.push(&**completion);
        }
        if !self.problem.goal().has_hidden_laws() {
            methods.extend([&Descent as &dyn Method, &*self.insertion, &self.blocks]);
        }
        methods.extend(last.map(|phases| phases as &dyn Method));
        methods
    }

    pub(crate) fn exact(&self) -> &Arc<ExactSearch> {
        &self.exact[0].search
    }

    /// Present if the problem is a whole 3x3x3.
    pub(crate) fn cube(&self) -> Option<&CubeMethod> {
        self.cube
            .get_or_init(|| CubeMethod::new(&self.problem, self.options.resources.cache.clone()))
            .as_ref()
    }

    /// Does now the slow work that the first position far from solved would otherwise wait for.
    pub(crate) fn prepare(&self, control: &Control) -> Result<(), SolveError> {
        let task = Task::new(&self.problem, self.problem.definition().solved(), &self.options, Aim::Short);
        if self.uses_all_threads(control)?
            && !(self.problem.goal().is_solved_state() && self.guidance.load(control)?)
        {
            self.methods(Aim::Short, None).iter().try_for_each(|method| method.prepare(&task, control))?;
        }
        Ok(())
    }

    /// Whether one short solution keeps every thread busy.
    pub(crate) fn uses_all_threads(&self, control: &Control) -> Result<bool, Stop> {
        Ok(self.cube().is_none() && !self.problem.is_tiny(control)?)
    }

    /// What the methods find and prove. Once there is a solution, a stop only ends the looking for a shorter one.
    pub(crate) fn solve(&self, start: &Pattern, aim: Aim, control: &Control) -> Result<Outcome, SolveError> {
        self.solve_task(&Task::new(&self.problem, start, &self.options, aim), control)
    }

    /// The first solution that the methods for short ones find.
    pub(crate) fn solve_at_once(&self, start: &Pattern, control: &Control) -> Result<Outcome, SolveError> {
        let options = SolveOptions { time: Some(Duration::ZERO), ..self.options.clone() };
        let mut task = Task::new(&self.problem, start, &options, Aim::Short);
        task.is_hasty = true;
        self.solve_task(&task, control)
    }

    pub(super) fn solve_task(&self, task: &Task<'_>, control: &Control) -> Result<Outcome, SolveError> {
        let phases = match task.aim == Aim::Optimal || self.cube().is_some() {
            true => None,
            false => match self.guidance.method(task, control) {
                Err(SolveError::Stopped(_)) if task.aim == Aim::Short => None,
                phases => phases?,
            },
        };
        let (methods, work) = (self.methods(task.aim, phases.as_ref()), race::first_work(task));
        let (mut outcome, mut racers, mut spent) = (Outcome::default(), Vec::new(), Duration::ZERO);
        for method in methods {
            let prepared = method.prepare(task, control);
            // Once a race is sure to be run, a further racer makes its first attempt there, beside the others.
            let is_racing = task.aim == Aim::Short && outcome.solution.is_some() && !racers.is_empty();
            if let Some(racer) = Racer::new(method, None).filter(|_| is_racing && prepared.is_ok()) {
                racers.push(racer);
                continue;
            }
            let tried = prepared.and_then(|()| {
                let began = Instant::now();
                let round =
                    Round { work, seed: 0, best: outcome.solution.as_ref(), is_late: false, hurry: control };
                method.attempt(task, round, control).inspect(|_| spent += began.elapsed())
            });
            let found = match tried {
                Err(SolveError::Stopped(stop)) => Outcome { stop: Some(stop), ..Outcome::default() },
                found => found?,
            };
            let settles =
                found.solution.as_ref().is_some_and(|solution| method.settles(task, solution, control));
            match found.stop {
                None => racers.extend(Racer::new(method, found.length())),
                Some(stop) if stop == Stop::FailedReplay || task.aim == Aim::Repeatable => {
                    return Err(stop.into());
                }
                // Another method may need less memory.
                Some(_) => {}
            }
            outcome.merge(found);
            if settles || task.is_answered_by(&outcome) || control.check().is_err() {
                return Ok(outcome);
            }
        }
        if task.aim == Aim::Short && outcome.solution.is_some() {
            race::run(task, racers, &mut outcome, spent, control)?;
        }
        Ok(outcome)
    }
}
