//! Meeting a partial goal by solving the whole puzzle, and stopping as soon as the goal is met.

use super::{Chooser, Method, Outcome, Round, SolveError, Task};
use crate::model::Pattern;
use crate::runtime::Control;

#[derive(Debug)]
pub(crate) struct Completion {
    whole: Chooser,
}

impl Completion {
    /// `None` unless the whole puzzle has a better method than the goal has.
    pub(crate) fn new(partial: &Chooser) -> Option<Self> {
        let goal = Some(partial.problem.goal()).filter(|goal| goal.is_partial())?;
        let whole = partial.with_goal(goal.whole(), partial.options.clone());
        (goal.has_hidden_laws() || whole.cube().is_some()).then_some(Self { whole })
    }

    fn start_of_solution(
        &self,
        whole: &Pattern,
        task: &Task<'_>,
        control: &Control,
    ) -> Result<Outcome, SolveError> {
        let (lead, found) = (
            task.routes(control)?[0].lead,
            self.whole.solve_task(&Task::new(&self.whole.problem, whole, task.options, task.aim), control)?,
        );
        let steps = found.solution.as_ref().map(|solution| &solution.steps.steps[..]).unwrap_or_default();
        let meets_goal = |length: &usize| task.problem.ending(task.start, lead, &steps[..*length]).is_some();
        let length = (0..=steps.len()).find(meets_goal);
        let solution = length.map(|length| task.replayed(lead, steps[..length].to_vec())).transpose()?;
        Ok(Outcome { solution, lower_bound: 0, stop: found.stop })
    }
}

impl Method for Completion {
    fn attempt(&self, task: &Task<'_>, _: Round<'_>, control: &Control) -> Result<Outcome, SolveError> {
        let (problem, route) = (task.problem, &task.routes(control)?[0]);
        let as_it_is = task.start.then(&problem.goal().free_turns()[route.lead].effect);
        match self.start_of_solution(&as_it_is, task, control) {
            Err(SolveError::Unreachable(_)) | Ok(Outcome { solution: None, stop: None, .. }) => {}
            found => return found,
        }
        // The hidden pieces cannot be solved, or the goal is another position: so they are chosen anew.
        let structure = problem.structure(route.case.target, control)?;
        let Ok(needed) = structure.lift(&route.case.start, control) else { return Ok(Outcome::default()) };
        self.start_of_solution(&problem.definition().solved().then(&needed.inverse()), task, control)
    }
}
