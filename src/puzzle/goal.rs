//! What counts as solved.

use super::{Definition, Metric, MoveSet, State, Step};
use crate::perm::{Point, Transform};

/// The positions at which a solver may stop.
#[derive(Clone, Debug)]
pub struct Goal {
    /// For each label, how it looks once what does not matter is hidden.
    mask: Option<Vec<Point>>,
    /// Masked. Any one will do.
    targets: Vec<State>,
    /// Relabellings that each make a rotated copy of any target into that target.
    frames: Vec<Vec<Point>>,
    /// The first does nothing.
    free_turns: Vec<FreeTurn>,
    /// For each target, the free turn that finishes from there.
    endings: Vec<usize>,
    is_solved_state: bool,
    is_any_frame: bool,
}

/// Something that costs nothing before and after a solution.
#[derive(Clone, Debug)]
pub struct FreeTurn {
    /// In brackets, or empty.
    pub text: String,
    pub effect: Transform,
}

/// The pieces that matter less than fully. Each is named by one of its points when solved.
#[derive(Clone, Debug, Default)]
pub struct GoalPieces {
    /// If given, pieces in none of these lists do not matter.
    pub only: Option<Vec<Point>>,
    /// These do not matter.
    pub ignore: Vec<Point>,
    /// These need only their twist.
    pub orient_only: Vec<Point>,
    /// These need only their place.
    pub permute_only: Vec<Point>,
}

/// One way to meet a goal: take `start` to exactly the goal's target number `target`.
#[derive(Clone, Debug)]
pub struct Case {
    pub start: State,
    pub target: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Look {
    Exact(Point),
    Place(Point),
    Twist { orbit: usize, twist: usize },
    Ignored { twists: usize },
}

impl GoalPieces {
    /// Says whether every piece matters fully.
    pub fn is_whole(&self) -> bool {
        self.only.is_none()
            && self.ignore.is_empty()
            && self.orient_only.is_empty()
            && self.permute_only.is_empty()
    }

    /// The solved state with what does not matter hidden. Naming a piece names its twins too.
    pub fn mask(&self, definition: &Definition) -> State {
        State::from_keys(self.looks(definition))
    }

    /// For each point, whether its colour tells nothing that matters.
    pub(crate) fn hidden(&self, definition: &Definition) -> Vec<bool> {
        let is_hidden = |look: Look| matches!(look, Look::Ignored { .. } | Look::Twist { twist: 1.., .. });
        self.looks(definition).into_iter().map(is_hidden).collect()
    }

    fn looks(&self, definition: &Definition) -> Vec<Look> {
        let labels = definition.solved.labels();
        let piece_of = |point: Point| {
            let orbit = definition.orbit_of(point);
            let first = orbit.slot_start(point) as usize;
            labels[first..first + orbit.twists].iter().copied().min().unwrap_or(point)
        };
        let marked = |points: &[Point]| {
            let mut marks = vec![false; labels.len()];
            points.iter().for_each(|&point| marks[piece_of(point) as usize] = true);
            marks
        };
        let (only, ignore) = (self.only.as_deref().map(marked), marked(&self.ignore));
        let (orient, permute) = (marked(&self.orient_only), marked(&self.permute_only));
        let look = |(&label, point)| {
            let (piece, index) = (piece_of(point), definition.orbit_index(label));
            let (orbit, is) = (&definition.orbits[index], |marks: &[bool]| marks[piece as usize]);
            let (slot, twist) = orbit.split(label);
            let is_named = only.as_deref().is_none_or(is) || is(&orient) || is(&permute);
            match (is(&orient), is(&permute)) {
                _ if is(&ignore) || !is_named => Look::Ignored { twists: orbit.twists },
                (true, false) if definition.solved.period(orbit, slot) == orbit.twists => {
                    Look::Twist { orbit: index, twist }
                }
                (true, false) => Look::Ignored { twists: orbit.twists },
                (false, true) => Look::Place(piece),
                _ => Look::Exact(label),
            }
        };
        labels.iter().zip(0..).map(look).collect()
    }
}

impl Goal {
    /// The solved state, held any way if the puzzle was built from cuts.
    pub fn solved(definition: &Definition) -> Self {
        Self::new(definition, Vec::new(), None, false)
    }

    /// Any of `targets`, or the solved state if there are none.
    ///
    /// `mask` is the solved state with what does not matter hidden. With one, the frame is fixed.
    pub fn new(
        definition: &Definition,
        mut targets: Vec<State>,
        mask: Option<&State>,
        fixed_frame: bool,
    ) -> Self {
        let solved = &definition.solved;
        let is_solved_state = mask.is_none() && targets.iter().all(|target| target == solved);
        if targets.is_empty() || is_solved_state {
            targets = vec![solved.clone()];
        }
        let others = if fixed_frame || mask.is_some() {
            &[]
        } else {
            definition.rotations.get(1..).unwrap_or_default()
        };
        let (mut frames, is_any_frame) = (Vec::new(), !others.is_empty());
        if is_solved_state {
            frames.extend(others.iter().map(|rotation| relabelling(&solved.then(&rotation.points), solved)));
        } else {
            let rotated =
                targets.iter().flat_map(|target| others.iter().map(|rotation| target.then(&rotation.points)));
            targets.extend(rotated.collect::<Vec<State>>());
        }
        let mask = mask.map(|mask| relabelling(solved, mask));
        let free_turns =
            vec![FreeTurn { text: String::new(), effect: Transform::identity(definition.points()) }];
        let mut goal = Self {
            mask,
            targets: Vec::new(),
            frames,
            free_turns,
            endings: Vec::new(),
            is_solved_state,
            is_any_frame,
        };
        targets.iter().for_each(|target| goal.add_target(goal.view(target), 0));
        goal
    }

    /// The most different effects that free moves may have together.
    pub const MAX_FREE_TURNS: usize = 120;

    /// Lets any sequence of `free` cost nothing before and after a solution. `None` if they can do too much.
    pub fn with_free_moves(mut self, free: &MoveSet) -> Option<Self> {
        let mut words: Vec<Vec<Step>> = vec![Vec::new()];
        self.free_turns.truncate(1);
        let mut next = 0;
        while let Some(word) = words.get(next).cloned() {
            for step in free.steps(Metric::Half) {
                let mut effect = self.free_turns[next].effect.clone();
                free.apply(&[step], effect.sources_mut());
                if self.free_turns.iter().all(|known| known.effect != effect) {
                    words.push([&word[..], &[step]].concat());
                    let text = format!("({})", free.write(&words[words.len() - 1]));
                    self.free_turns.push(FreeTurn { text, effect });
                }
                (words.len() <= Self::MAX_FREE_TURNS).then_some(())?;
            }
            next += 1;
        }
        let targets = self.targets.clone();
        for ending in 1..self.free_turns.len() {
            let undo = self.free_turns[ending].effect.inverse();
            targets.iter().for_each(|target| self.add_target(target.then(&undo), ending));
        }
        self.is_solved_state &= self.targets.len() == 1;
        Some(self)
    }

    fn add_target(&mut self, target: State, ending: usize) {
        if !self.targets.contains(&target) {
            self.targets.push(target);
            self.endings.push(ending);
        }
    }

    pub(crate) fn free_turns(&self) -> &[FreeTurn] {
        &self.free_turns
    }

    /// Says whether the goal is the whole solved puzzle.
    pub fn is_solved_state(&self) -> bool {
        self.is_solved_state
    }

    /// Says whether the puzzle may end in any orientation.
    pub(crate) fn is_any_frame(&self) -> bool {
        self.is_any_frame
    }

    /// The position with what does not matter hidden.
    pub fn view(&self, state: &State) -> State {
        self.mask.as_ref().map_or_else(|| state.clone(), |mask| state.relabelled(mask))
    }

    /// Says whether a position meets the goal, perhaps after a free turn.
    pub fn is_met(&self, state: &State) -> bool {
        self.ending(state).is_some()
    }

    /// The free turn that takes a position to the goal, if there is one.
    pub(crate) fn ending(&self, state: &State) -> Option<&FreeTurn> {
        let state = self.view(state);
        let shows = |frame: &Vec<Point>, target: &State| {
            state.labels().iter().map(|&label| &frame[label as usize]).eq(target.labels())
        };
        let is_shown =
            |target: &State| *target == state || self.frames.iter().any(|frame| shows(frame, target));
        self.targets.iter().position(is_shown).map(|target| &self.free_turns[self.endings[target]])
    }

    /// The masked states to which [`Goal::cases`] refer.
    pub(crate) fn targets(&self) -> &[State] {
        &self.targets
    }

    /// Every way to meet the goal from `state`, the unrotated first. Moves that solve one case meet the goal.
    pub(crate) fn cases(&self, state: &State) -> impl Iterator<Item = Case> {
        let state = self.view(state);
        let starts = std::iter::once(state.clone())
            .chain(self.frames.iter().map(move |frame| state.relabelled(frame)));
        starts.flat_map(|start| {
            (0..self.targets.len()).map(move |target| Case { start: start.clone(), target })
        })
    }
}

/// The map of labels that makes `from` into `to`.
pub fn relabelling(from: &State, to: &State) -> Vec<Point> {
    let mut labels = vec![0; from.labels().len()];
    from.labels().iter().zip(to.labels()).for_each(|(&from, &to)| labels[from as usize] = to);
    labels
}
