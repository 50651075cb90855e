//! The course of a game. Each call returns what to tell the player.

use polytwist::puzzle::{Noted, ReadOptions, Steps};
use polytwist::{Control, Error, Goal, Puzzle, Solver, State};

pub(super) struct Game<'a> {
    puzzle: &'a Puzzle,
    solver: Solver,
    goal: Goal,
    now: Moment,
    past: Vec<Moment>,
    /// A position and its solution. Hints keep to it, since fresh solutions could lead in a circle.
    plan: (State, Vec<Steps>),
    seed: u64,
    draws: u64,
}

struct Moment {
    state: State,
    /// The moves made since the start or the scramble.
    moves: u64,
}

impl<'a> Game<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, goal: Goal, solver: Solver, state: State, seed: u64) -> Self {
        let (plan, now) = ((state.clone(), Vec::new()), Moment { state, moves: 0 });
        Self { puzzle, solver, goal, now, past: Vec::new(), plan, seed, draws: 0 }
    }

    pub(super) fn state(&self) -> &State {
        &self.now.state
    }

    pub(super) fn status(&self) -> String {
        let name = self.puzzle.definition().name().replace(char::is_control, " ");
        let moves = moves(self.now.moves);
        if self.now.moves > 0 && self.goal.is_met(self.state()) == Ok(true) {
            format!("{name}: Solved in {moves}!")
        } else {
            format!("{name}: {moves}")
        }
    }

    fn go_to(&mut self, state: State, moves: u64) {
        self.past.push(std::mem::replace(&mut self.now, Moment { state, moves }));
    }

    /// Makes the moves in some text, or starts from the position that it gives.
    pub(super) fn turn(&mut self, text: &str) -> Result<String, Error> {
        let Noted { value: story, notes } = self.puzzle.read_story(text, &ReadOptions::default())?;
        let length = story.alg.moves();
        if story.start.is_some() || story.setup.moves() > 0 {
            self.go_to(story.end(self.puzzle)?, length);
        } else if length > 0 {
            self.go_to(self.state().after(&story.alg)?, self.now.moves.saturating_add(length));
        }
        Ok(notes.iter().map(|note| format!("Note: {note}")).collect::<Vec<_>>().join("\n"))
    }

    pub(super) fn undo(&mut self) -> String {
        self.past
            .pop()
            .map(|before| self.now = before)
            .map_or("There is nothing to undo.", |()| "Undone.")
            .into()
    }

    pub(super) fn reset(&mut self) -> String {
        self.go_to(self.puzzle.solved().clone(), 0);
        "Back at the start.".into()
    }

    pub(super) fn scramble(&mut self) -> Result<String, Error> {
        // Where there is any other position, at most every second draw is solved.
        for _ in 0..64 {
            let state = self.puzzle.random_position(self.seed, self.draws)?;
            self.draws += 1;
            if !self.goal.is_met(&state)? {
                self.go_to(state, 0);
                return Ok("Scrambled.".into());
            }
        }
        Ok("These moves cannot mix this puzzle.".into())
    }

    /// The rest of the plan, or a new one if the player has left it.
    fn way_home(&mut self, control: &Control) -> Result<Vec<Steps>, Error> {
        let (state, steps) = &mut self.plan;
        let made = steps.iter().position(|step| {
            let is_here = *state == self.now.state;
            *state = self.puzzle.moves().after(state, step);
            is_here
        });
        let rest = match made {
            Some(made) => steps.split_off(made),
            None if self.goal.is_met(self.state())? => Vec::new(),
            None => self.solver.solve(self.state(), control)?.steps().iter().collect(),
        };
        self.plan = (self.state().clone(), rest.clone());
        Ok(rest)
    }

    pub(super) fn hint(&mut self, control: &Control) -> Result<String, Error> {
        Ok(match &self.way_home(control)?[..] {
            [] => "There is nothing left to do.".into(),
            steps => format!("Hint: {} ({} to go)", steps[0], moves(steps.len() as u64)),
        })
    }

    pub(super) fn solve(&mut self, control: &Control) -> Result<String, Error> {
        let steps = self.way_home(control)?;
        if steps.is_empty() {
            return self.hint(control);
        }
        let end =
            steps.iter().fold(self.state().clone(), |state, step| self.puzzle.moves().after(&state, step));
        self.go_to(end, self.now.moves.saturating_add(steps.len() as u64));
        Ok(format!("Solution: {}", Vec::from_iter(steps.iter().map(Steps::to_string)).join(" ")))
    }
}

fn moves(count: u64) -> String {
    format!("{count} move{}", if count == 1 { "" } else { "s" })
}
