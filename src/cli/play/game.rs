//! The course of a game. Each call returns what to tell the player.

use crate::catalog::ReadOptions;
use crate::puzzle::Step;
use crate::text::{Noted, counted};
use crate::{Control, Error, Goal, Puzzle, Solver, State};

pub struct Game<'a> {
    puzzle: &'a Puzzle,
    solver: Solver,
    goal: Goal,
    now: Stage,
    past: Vec<Stage>,
    /// A position and its solution. Hints keep to it, since fresh solutions could lead in a circle.
    plan: Option<(State, Vec<Step>)>,
    seed: u64,
    draws: u64,
}

struct Stage {
    state: State,
    /// The moves made since the start or the scramble.
    moves: u64,
}

impl<'a> Game<'a> {
    pub fn new(puzzle: &'a Puzzle, solver: Solver, state: State, seed: u64) -> Self {
        let (goal, now) = (Goal::solved(puzzle.definition()), Stage { state, moves: 0 });
        Self { puzzle, solver, goal, now, past: Vec::new(), plan: None, seed, draws: 0 }
    }

    pub fn state(&self) -> &State {
        &self.now.state
    }

    pub fn status(&self) -> String {
        let name = self.puzzle.definition().name().replace(char::is_control, " ");
        let moves = counted(self.now.moves as usize, "move");
        if self.now.moves > 0 && self.goal.is_met(self.state()) {
            format!("{name}: Solved in {moves}!")
        } else {
            format!("{name}: {moves}")
        }
    }

    fn go_to(&mut self, state: State, moves: u64) {
        self.past.push(std::mem::replace(&mut self.now, Stage { state, moves }));
    }

    /// Makes the moves in some text, or starts from the position that it gives.
    pub fn turn(&mut self, text: &str) -> Result<String, Error> {
        let Noted { value: story, notes } = self.puzzle.read_story(text, &ReadOptions::default())?;
        let definition = self.puzzle.definition();
        let length = definition.lengths(&story.alg).executed;
        if story.start.is_some() || !story.setup.is_empty() {
            self.go_to(story.end(self.puzzle), length);
        } else if length > 0 {
            self.go_to(
                self.state().then(&definition.effect(&story.alg)),
                self.now.moves.saturating_add(length),
            );
        }
        Ok(notes.iter().map(|note| format!("Note: {note}")).collect::<Vec<_>>().join("\n"))
    }

    pub fn undo(&mut self) -> String {
        self.past
            .pop()
            .map(|before| self.now = before)
            .map_or("There is nothing to undo.", |()| "Undone.")
            .into()
    }

    pub fn reset(&mut self) -> String {
        self.go_to(self.puzzle.solved().clone(), 0);
        "Back at the start.".into()
    }

    pub fn scramble(&mut self) -> Result<String, Error> {
        // Where there is any other position, at most every second draw is solved.
        for _ in 0..64 {
            let state = self.puzzle.random_position(self.seed, self.draws)?;
            self.draws += 1;
            if !self.goal.is_met(&state) {
                self.go_to(state, 0);
                return Ok("Scrambled.".into());
            }
        }
        Ok("These moves cannot mix this puzzle.".into())
    }

    /// The rest of the plan, or a new one if the player has left it.
    fn way_home(&mut self, control: &Control) -> Result<Vec<Step>, Error> {
        let mut rest = None;
        if let Some((mut state, steps)) = self.plan.take() {
            for (index, step) in steps.iter().enumerate() {
                if state == *self.state() {
                    rest = Some(steps[index..].to_vec());
                    break;
                }
                self.puzzle.moves().apply(&[*step], state.labels_mut());
            }
        }
        let steps = match rest {
            Some(rest) => rest,
            None if self.goal.is_met(self.state()) => Vec::new(),
            None => self.solver.solve(self.state(), control)?.steps().to_vec(),
        };
        self.plan = Some((self.state().clone(), steps.clone()));
        Ok(steps)
    }

    pub fn hint(&mut self, control: &Control) -> Result<String, Error> {
        Ok(match &self.way_home(control)?[..] {
            [] => "There is nothing left to do.".into(),
            steps => {
                let first = self.puzzle.moves().write(&steps[..1]);
                format!("Hint: {first} ({} to go)", counted(steps.len(), "move"))
            }
        })
    }

    pub fn solve(&mut self, control: &Control) -> Result<String, Error> {
        let (steps, moves) = (self.way_home(control)?, self.puzzle.moves());
        if steps.is_empty() {
            return self.hint(control);
        }
        self.go_to(moves.after(self.state(), &steps), self.now.moves.saturating_add(steps.len() as u64));
        Ok(format!("Solution: {}", moves.write(&steps)))
    }
}
