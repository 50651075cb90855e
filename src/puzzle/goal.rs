//! What counts as solved.

use super::{Core, Definition, Metric, MoveSet, State, Step};
use crate::perm::{Point, Transform};

/// The positions at which a solver may stop.
#[derive(Clone, Debug)]
pub struct Goal {
    /// For each label, how it looks once what does not matter is hidden.
    mask: Option<Vec<Point>>,
    /// Masked. Any one will do.
    targets: Vec<State>,
    colouring: Colouring,
    /// The first does nothing.
    free_turns: Vec<FreeTurn>,
    /// For each target, the free turn that finishes from there.
    endings: Vec<usize>,
    is_solved_state: bool,
    is_any_frame: bool,
}

/// Which colour each face is to have. Each relabelling is that of one rotation, the identity first.
#[derive(Clone, Debug)]
enum Colouring {
    AsGiven,
    /// What the core shows when the solution starts.
    ByCore(Core, Vec<Vec<Point>>),
    Any(Vec<Vec<Point>>),
}

/// Something that costs nothing before and after a solution.
#[derive(Clone, Debug)]
pub struct FreeTurn {
    /// In brackets, or empty.
    pub text: String,
    pub effect: Transform,
}

/// One way to meet a goal: take `start` to exactly the goal's target number `target`.
#[derive(Clone, Debug)]
pub struct Case {
    pub start: State,
    pub target: usize,
}

/// How a goal that hides something is fitted to the way that the puzzle is held.
#[derive(Clone, Debug)]
pub enum Framing {
    /// Not at all: pieces have the names and the homes of the starting orientation.
    Fixed,
    /// The core names and places the pieces. If the moves can turn it, the puzzle may end held any way.
    ByCore { core: Core, is_turned: bool },
    /// Any of the ways to colour the faces will do.
    Nearest,
}

impl Goal {
    /// The solved state, held any way if the puzzle was built from cuts.
    pub fn solved(definition: &Definition) -> Self {
        Self::new(definition, Vec::new(), None, Framing::Nearest)
    }

    /// The solved state, held as it was at the start.
    pub fn solved_in_fixed_frame(definition: &Definition) -> Self {
        Self::new(definition, Vec::new(), None, Framing::Fixed)
    }

    /// Any of `targets`, or the solved state if there are none.
    ///
    /// `mask` is the solved state with what does not matter hidden. Targets other than the solved
    /// state have colours of their own, so with them the puzzle is never recoloured, only turned.
    pub(crate) fn new(
        definition: &Definition,
        mut targets: Vec<State>,
        mask: Option<&State>,
        framing: Framing,
    ) -> Self {
        let solved = &definition.solved;
        let aims_at_solved = targets.iter().all(|target| target == solved);
        if aims_at_solved {
            targets = vec![solved.clone()];
        }
        let (colouring, turns_targets) = match framing {
            _ if definition.rotations.len() < 2 => (Colouring::AsGiven, false),
            Framing::Fixed => (Colouring::AsGiven, false),
            _ if !aims_at_solved => (Colouring::AsGiven, true),
            Framing::ByCore { core, is_turned } => {
                (Colouring::ByCore(core, definition.recolourings()), is_turned)
            }
            Framing::Nearest => (Colouring::Any(definition.recolourings()), false),
        };
        let free_turns =
            vec![FreeTurn { text: String::new(), effect: Transform::identity(definition.points()) }];
        let mut goal = Self {
            is_solved_state: aims_at_solved && mask.is_none(),
            is_any_frame: mask.is_none() && matches!(colouring, Colouring::Any(_)),
            mask: mask.map(|mask| relabelling(solved, mask)),
            targets: Vec::new(),
            colouring,
            free_turns,
            endings: Vec::new(),
        };
        for target in &targets {
            goal.add_target(goal.view(target), 0);
        }
        if turns_targets {
            goal.turn_targets(definition);
        }
        goal
    }

    /// Lets the puzzle end held any way.
    fn turn_targets(&mut self, definition: &Definition) {
        for target in self.targets.clone() {
            for rotation in &definition.rotations {
                self.add_target(target.then(&rotation.points), 0);
            }
        }
        self.is_any_frame = true;
    }

    /// The goal whose patterns can be counted: where any colouring would do, one, held any way.
    pub(crate) fn in_one_colouring(&self, definition: &Definition) -> Self {
        let mut goal = self.clone();
        if self.mask.is_some() && matches!(self.colouring, Colouring::Any(_)) {
            goal.turn_targets(definition);
        }
        if self.mask.is_some() {
            goal.colouring = Colouring::AsGiven;
        }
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
                    let text = free.write_in_brackets(&words[words.len() - 1]);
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

    /// Says whether it hides anything.
    pub(crate) fn is_partial(&self) -> bool {
        self.mask.is_some()
    }

    /// Says whether the puzzle may end in any orientation.
    pub(crate) fn is_any_frame(&self) -> bool {
        self.is_any_frame
    }

    /// The position with what does not matter hidden.
    pub fn view(&self, state: &State) -> State {
        self.mask.as_ref().map_or_else(|| state.clone(), |mask| state.relabelled(mask))
    }

    /// The position as the goal's names and masks see it at the start of a solution.
    pub(crate) fn as_held(&self, state: &State) -> State {
        match &self.colouring {
            Colouring::ByCore(core, relabellings) => {
                state.relabelled(&relabellings[core.rotation_of(state).unwrap_or(0)])
            }
            _ => state.clone(),
        }
    }

    /// Says whether a position meets the goal, perhaps after a free turn.
    pub fn is_met(&self, state: &State) -> bool {
        self.ending(&self.as_held(state)).is_some()
    }

    /// The free turn that finishes a solution which has come to `state` from a start [`as_held`](Self::as_held).
    pub(crate) fn ending(&self, state: &State) -> Option<&FreeTurn> {
        let hide = |label: Point| self.mask.as_ref().map_or(label, |mask| mask[label as usize]);
        let labels = || state.labels().iter().copied();
        let is_shown = |target: &State| {
            let wanted = || target.labels().iter().copied();
            let recoloured =
                |colours: &Vec<Point>| labels().map(|label| hide(colours[label as usize])).eq(wanted());
            labels().map(hide).eq(wanted()) || self.other_colourings().iter().any(recoloured)
        };
        self.targets.iter().position(is_shown).map(|target| &self.free_turns[self.endings[target]])
    }

    fn other_colourings(&self) -> &[Vec<Point>] {
        match &self.colouring {
            Colouring::Any(relabellings) => &relabellings[1..],
            _ => &[],
        }
    }

    /// The masked states to which [`Goal::cases`] refer.
    pub(crate) fn targets(&self) -> &[State] {
        &self.targets
    }

    /// Every way to meet the goal from a start [`as_held`](Self::as_held), the unrotated first.
    pub(crate) fn cases(&self, state: &State) -> impl Iterator<Item = Case> {
        let recoloured = self.other_colourings().iter().map(|colours| self.view(&state.relabelled(colours)));
        std::iter::once(self.view(state)).chain(recoloured).flat_map(|start| {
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
