//! What counts as solved.

use std::sync::Arc;

use crate::model::{Core, Definition, Metric, MoveSet, Pattern, Step, relabelling};
use crate::perm::{Permutation, Point};
use crate::runtime::Control;
use crate::structure::Structure;

/// The positions at which a solver may stop.
#[derive(Clone, Debug)]
pub struct Goal {
    pub(crate) definition: Arc<Definition>,
    /// Present if meeting the targets is not enough: these moves must be able to solve the position.
    subgroup: Option<Arc<(MoveSet, Structure)>>,
    is_fixed: bool,
    /// For each label, how it looks once what does not matter is hidden.
    mask: Option<Vec<Point>>,
    /// Masked. Any one will do.
    targets: Vec<Pattern>,
    colouring: ColourScheme,
    /// The first does nothing.
    free_turns: Vec<FreeTurn>,
    /// For each target, the free turn that finishes from there.
    endings: Vec<usize>,
    is_solved_state: bool,
    is_any_frame: bool,
}

/// Which colour each face is to have. Each relabelling is that of one rotation, the identity first.
#[derive(Clone, Debug)]
enum ColourScheme {
    AsGiven,
    /// What the core shows when the solution starts.
    ByCore(Core, Vec<Vec<Point>>),
    Any(Vec<Vec<Point>>),
}

/// Something that costs nothing before and after a solution.
#[derive(Clone, Debug)]
pub(crate) struct FreeTurn {
    /// In brackets, or empty.
    pub text: String,
    pub effect: Permutation,
}

/// One way to meet a goal: take `start` to exactly the goal's target number `target`.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub start: Pattern,
    pub target: usize,
}

/// How a goal that hides something is fitted to the way that the puzzle is held.
#[derive(Clone, Debug)]
pub(crate) enum Framing {
    /// Not at all: pieces have the names and the homes of the starting orientation.
    Fixed,
    /// The core names and places the pieces. If the moves can turn it, the puzzle may end held any way.
    ByCore { core: Core, is_turned: bool },
    /// Any of the ways to colour the faces will do.
    Nearest,
}

impl Goal {
    /// The solved state, held any way if the puzzle was built from cuts.
    pub(crate) fn solved(definition: &Arc<Definition>) -> Self {
        Self::new(definition, Vec::new(), None, Framing::Nearest)
    }

    /// The solved state, held as it was at the start.
    pub(crate) fn solved_in_fixed_frame(definition: &Arc<Definition>) -> Self {
        Self::new(definition, Vec::new(), None, Framing::Fixed)
    }

    /// Any of `targets`, or the solved state if there are none.
    ///
    /// `mask` is the solved state with what does not matter hidden. Targets other than the solved
    /// state have colours of their own, so with them the puzzle is never recoloured, only turned.
    pub(crate) fn new(
        definition: &Arc<Definition>,
        mut targets: Vec<Pattern>,
        mask: Option<&Pattern>,
        framing: Framing,
    ) -> Self {
        let (solved, is_fixed) = (&definition.solved, matches!(framing, Framing::Fixed));
        let aims_at_solved = targets.iter().all(|target| target == solved);
        if aims_at_solved {
            targets = vec![solved.clone()];
        }
        let (colouring, turns_targets) = match framing {
            _ if definition.rotations.len() < 2 => (ColourScheme::AsGiven, false),
            Framing::Fixed => (ColourScheme::AsGiven, false),
            _ if !aims_at_solved => (ColourScheme::AsGiven, true),
            Framing::ByCore { core, is_turned } => {
                (ColourScheme::ByCore(core, definition.recolourings()), is_turned)
            }
            Framing::Nearest => (ColourScheme::Any(definition.recolourings()), false),
        };
        let free_turns =
            vec![FreeTurn { text: String::new(), effect: Permutation::identity(definition.points()) }];
        let mut goal = Self {
            definition: definition.clone(),
            subgroup: None,
            is_fixed,
            is_solved_state: aims_at_solved && mask.is_none(),
            is_any_frame: mask.is_none() && matches!(colouring, ColourScheme::Any(_)),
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
            goal.turn_targets();
        }
        goal
    }

    /// Lets the puzzle end held any way.
    fn turn_targets(&mut self) {
        let definition = self.definition.clone();
        for target in self.targets.clone() {
            for rotation in &definition.rotations {
                self.add_target(target.then(&rotation.points), 0);
            }
        }
        self.is_any_frame = true;
    }

    /// The goal whose patterns can be counted: where any colouring would do, one, held any way.
    pub(crate) fn in_one_colouring(&self) -> Self {
        let mut goal = self.clone();
        if self.mask.is_some() && matches!(self.colouring, ColourScheme::Any(_)) {
            goal.turn_targets();
        }
        if self.mask.is_some() {
            goal.colouring = ColourScheme::AsGiven;
        }
        goal
    }

    /// The goal of solving every piece, in the same frame.
    pub(crate) fn whole(&self) -> Self {
        if self.is_fixed {
            Self::solved_in_fixed_frame(&self.definition)
        } else {
            Self::solved(&self.definition)
        }
    }

    /// Asks also that `moves`, whose structure is given, can solve the position.
    pub(crate) fn within_subgroup(self, moves: MoveSet, structure: Structure) -> Self {
        Self { subgroup: Some(Arc::new((moves, structure))), ..self }
    }

    /// The moves of a subgroup that has laws which the targets do not show.
    pub(crate) fn hidden_subgroup(&self) -> Option<&MoveSet> {
        self.subgroup.as_deref().map(|(moves, _)| moves)
    }

    pub(crate) fn has_hidden_laws(&self) -> bool {
        self.subgroup.is_some()
    }

    /// The most different effects that free moves may have together.
    pub const MAX_FREE_TURNS: usize = 120;

    /// Lets any sequence of `free` cost nothing before and after a solution. `None` if they can do too much.
    pub(crate) fn with_free_moves(mut self, free: &MoveSet) -> Option<Self> {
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

    fn add_target(&mut self, target: Pattern, ending: usize) {
        if !self.targets.contains(&target) {
            self.targets.push(target);
            self.endings.push(ending);
        }
    }

    pub(crate) fn free_turns(&self) -> &[FreeTurn] {
        &self.free_turns
    }

    /// Says whether the goal is the whole solved puzzle.
    pub(crate) fn is_solved_state(&self) -> bool {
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
    pub(crate) fn view(&self, state: &Pattern) -> Pattern {
        self.mask.as_ref().map_or_else(|| state.clone(), |mask| state.relabelled(mask))
    }

    /// The position as the goal's names and masks see it at the start of a solution.
    pub(crate) fn as_held(&self, state: &Pattern) -> Pattern {
        match &self.colouring {
            ColourScheme::ByCore(core, relabellings) => {
                state.relabelled(&relabellings[core.rotation_of(state).unwrap_or(0)])
            }
            _ => state.clone(),
        }
    }

    /// The free turn that finishes a solution which has come to `state` from a start [`as_held`](Self::as_held).
    pub(crate) fn ending(&self, state: &Pattern) -> Option<&FreeTurn> {
        let hide = |label: Point| self.mask.as_ref().map_or(label, |mask| mask[label as usize]);
        let labels = || state.labels().iter().copied();
        let shows = |target: usize, colours: Option<&Vec<Point>>| {
            let recolour = |label: Point| colours.map_or(label, |colours| colours[label as usize]);
            let is_member = |(_, structure): &(MoveSet, Structure)| {
                let ended = Pattern::from_labels(labels().map(recolour).collect())
                    .then(&self.free_turns[self.endings[target]].effect);
                structure.lift(&ended, &Control::default()).is_ok()
            };
            labels().map(recolour).map(hide).eq(self.targets[target].labels().iter().copied())
                && self.subgroup.as_deref().is_none_or(is_member)
        };
        let is_met = |&target: &usize| {
            shows(target, None) || self.other_colourings().iter().any(|colours| shows(target, Some(colours)))
        };
        (0..self.targets.len()).find(is_met).map(|target| &self.free_turns[self.endings[target]])
    }

    /// The position in each colouring that will do, its own first.
    pub(crate) fn colourings(&self, state: &Pattern) -> impl Iterator<Item = Pattern> {
        std::iter::once(state.clone())
            .chain(self.other_colourings().iter().map(|colours| state.relabelled(colours)))
    }

    fn other_colourings(&self) -> &[Vec<Point>] {
        match &self.colouring {
            ColourScheme::Any(relabellings) => &relabellings[1..],
            _ => &[],
        }
    }

    /// The masked states to which [`Goal::cases`] refer.
    pub(crate) fn targets(&self) -> &[Pattern] {
        &self.targets
    }

    /// Every way to meet the goal from a start [`as_held`](Self::as_held), the unrotated first.
    pub(crate) fn cases(&self, state: &Pattern) -> impl Iterator<Item = Case> {
        self.colourings(state).flat_map(move |whole| {
            (0..self.targets.len()).map(move |target| Case { start: self.view(&whole), target })
        })
    }
}
