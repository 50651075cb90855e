//! The moves that a solver or an export may use, and sequences of them.

use std::fmt::{self, Write};
use std::sync::{Arc, OnceLock};

use super::commuting::commuting_row;
use super::notation::shortest_amount;
use super::spelling::Spelling;
use super::words::Written;
use super::{AlgTree, Definition, Pattern};
use crate::alg::{Brackets, Group, Node, Tree};
use crate::perm::Cycles;

/// How the length of a solution is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Metric {
    /// Any amount of one move counts 1.
    #[default]
    Half,
    /// Each step of a move, either way, counts 1.
    Quarter,
}

/// One move of a [`MoveSet`].
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(super) name: String,
    pub(super) written: Written,
    /// If the move is an alg, that alg in its brackets.
    pub(super) body: Option<Arc<Group<Written>>>,
    /// The order of the name without its amount: 4 for a cube's `R2`.
    pub(super) family_order: usize,
    pub(super) order: usize,
    pub(super) cycles: Cycles,
    pub(super) is_rotation: bool,
}

/// A selection from a puzzle's turns: those that solvers and exports use. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct MoveSet {
    definition: Arc<Definition>,
    moves: Arc<[Move]>,
    /// For each move, once it is asked for, whether each other commutes with it.
    commuting: Arc<[OnceLock<Vec<bool>>]>,
}

/// A sequence of the moves of one [`MoveSet`]. It prints as SiGN.
#[derive(Clone)]
pub struct Steps {
    pub(crate) moves: MoveSet,
    pub(crate) steps: Vec<Step>,
}

/// Moves that are powers of those of another set, and the way back.
#[derive(Debug)]
pub(crate) struct Submoves {
    pub moves: MoveSet,
    /// For each, the step of the other set that it is, and the order of that step's move.
    origins: Vec<(Step, usize)>,
}

/// One move of a [`MoveSet`], made some number of times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(crate) struct Step {
    /// The move's place in its set.
    pub index: u16,
    /// From 1 to one less than the move's order.
    pub power: u16,
}

impl Step {
    /// What it counts, if its move has this order.
    #[inline]
    pub(crate) fn cost(self, order: usize, metric: Metric) -> usize {
        if metric == Metric::Half { 1 } else { usize::from(self.power.min(self.undone(order).power)) }
    }

    /// The step that undoes it, if its move has this order.
    #[inline]
    pub(crate) fn undone(self, order: usize) -> Self {
        Self { power: order as u16 - self.power, ..self }
    }
}

impl Move {
    /// Its name, as typed or as the puzzle's notation has it.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The number of times that it must be made to do nothing.
    pub(crate) fn order(&self) -> usize {
        self.order
    }

    /// What it does.
    pub(crate) fn cycles(&self) -> &Cycles {
        &self.cycles
    }

    /// Says whether it turns the whole puzzle.
    pub(crate) fn is_rotation(&self) -> bool {
        self.is_rotation
    }

    /// Moves with the same axis commute.
    pub(crate) fn axis(&self) -> Option<usize> {
        match &self.written.family.turns[..] {
            [turn] => Some(turn.axis),
            _ => None,
        }
    }

    fn amount(&self, power: u16) -> i64 {
        let times = shortest_amount(power.into(), self.order);
        shortest_amount(self.written.amount % self.family_order as i64 * times, self.family_order)
    }
}

impl Definition {
    /// `None` if the move's order is past the limit.
    pub(super) fn new_move(&self, name: String, written: Written) -> Option<Move> {
        let cycles = self.cycles_of(&written.family.turns, written.amount);
        Some(Move {
            name,
            family_order: self.family_order(&written.family)?,
            order: cycles.order_within(MoveSet::MAX_ORDER)?,
            cycles,
            is_rotation: written.family.turns.iter().all(|turn| self.is_rotation(turn)),
            written,
            body: None,
        })
    }
}

impl Steps {
    /// The number of moves, each of any amount.
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Says whether there are none.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Each move by itself.
    pub fn iter(&self) -> impl Iterator<Item = Self> {
        self.steps.iter().map(|&step| self.moves.sequence(vec![step]))
    }
}

impl fmt::Display for Steps {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.moves.write(&self.steps))
    }
}

impl fmt::Debug for Steps {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Steps({self})")
    }
}

impl Submoves {
    /// The same sequence in the other set.
    pub(crate) fn lift(&self, steps: &[Step]) -> Vec<Step> {
        let lift = |step: &Step| {
            let (origin, order) = self.origins[usize::from(step.index)];
            Step { power: (usize::from(origin.power) * usize::from(step.power) % order) as u16, ..origin }
        };
        steps.iter().map(lift).collect()
    }
}

impl MoveSet {
    /// The highest order that a move may have.
    pub const MAX_ORDER: usize = 1024;
    /// The most moves that a set may have.
    pub const MAX_MOVES: usize = 4096;

    pub(super) fn new(definition: &Arc<Definition>, moves: Vec<Move>) -> Self {
        let commuting = moves.iter().map(|_| OnceLock::new()).collect();
        Self { definition: definition.clone(), moves: moves.into(), commuting }
    }

    pub(crate) fn definition(&self) -> &Arc<Definition> {
        &self.definition
    }

    /// The name of each move, and the number of times that it must be made to do nothing.
    pub fn orders(&self) -> impl ExactSizeIterator<Item = (&str, usize)> {
        self.iter().map(|turn| (turn.name(), turn.order))
    }

    pub(crate) fn iter(&self) -> std::slice::Iter<'_, Move> {
        self.moves.iter()
    }

    pub(crate) fn as_slice(&self) -> &[Move] {
        &self.moves
    }

    pub(crate) fn len(&self) -> usize {
        self.moves.len()
    }

    /// For each move, whether its order with one move makes no difference.
    pub(crate) fn commuting_with(&self, index: usize) -> &[bool] {
        self.commuting[index]
            .get_or_init(|| commuting_row(self.definition.points(), &self.moves[index], &self.moves))
    }

    pub(crate) fn sequence(&self, steps: Vec<Step>) -> Steps {
        Steps { moves: self.clone(), steps }
    }

    /// What a step does.
    pub(crate) fn effect(&self, step: Step) -> Cycles {
        let mut cycles = Cycles::default();
        cycles.push_power(self.of(step).cycles(), step.power.into());
        cycles
    }

    /// Every step that counts 1 in `metric`, move by move.
    pub(crate) fn steps(&self, metric: Metric) -> Vec<Step> {
        let steps_of =
            |(turn, index): (&Move, u16)| (1..turn.order as u16).map(move |power| Step { index, power });
        self.iter().zip(0..).flat_map(steps_of).filter(|&step| self.cost(step, metric) == 1).collect()
    }

    /// The set with one move for each of `steps`: a subset of these, or powers of them.
    pub(crate) fn submoves(&self, steps: &[Step]) -> Submoves {
        let power = |&step: &Step| {
            let turn = self.of(step);
            let written = Written { family: turn.written.family.clone(), amount: turn.amount(step.power) };
            let (cycles, order) =
                (self.effect(step), turn.order / num_integer::gcd(turn.order, step.power.into()));
            if step.power == 1 {
                turn.clone()
            } else {
                Move { name: written.to_string(), written, body: turn.body.clone(), order, cycles, ..*turn }
            }
        };
        let origins = steps.iter().map(|&step| (step, self.of(step).order)).collect();
        Submoves { moves: Self::new(&self.definition, steps.iter().map(power).collect()), origins }
    }

    /// The move that a step makes.
    pub(crate) fn of(&self, step: Step) -> &Move {
        &self.moves[usize::from(step.index)]
    }

    pub(crate) fn cost(&self, step: Step, metric: Metric) -> usize {
        step.cost(self.of(step).order, metric)
    }

    /// The length of a sequence.
    pub(crate) fn length(&self, steps: &[Step], metric: Metric) -> usize {
        steps.iter().map(|&step| self.cost(step, metric)).sum()
    }

    /// The step that undoes `step`.
    pub(crate) fn undo(&self, step: Step) -> Step {
        step.undone(self.of(step).order)
    }

    /// The sequence that undoes `steps`.
    pub(crate) fn inverse(&self, steps: &[Step]) -> Vec<Step> {
        steps.iter().rev().map(|&step| self.undo(step)).collect()
    }

    /// Rearranges `contents`, which has an entry for each point.
    pub(crate) fn apply<T: Copy>(&self, steps: &[Step], contents: &mut [T]) {
        for &step in steps {
            self.of(step).cycles.apply(step.power.into(), contents);
        }
    }

    /// The position after `steps`.
    pub(crate) fn applied(&self, state: &Pattern, steps: &[Step]) -> Pattern {
        let mut state = state.clone();
        self.apply(steps, state.labels_mut());
        state
    }

    /// A sequence as text that reads back as the same moves.
    pub(crate) fn write(&self, steps: &[Step]) -> String {
        let mut text = String::new();
        for &step in steps {
            let (turn, gap) = (self.of(step), if text.is_empty() { "" } else { " " });
            let spelling = Spelling { amount: turn.amount(step.power), ..turn.written.spelling() };
            // Writing to a string cannot fail.
            let _ = write!(text, "{gap}{spelling}");
        }
        text
    }

    /// A sequence in brackets, as free turns are printed.
    pub(crate) fn write_in_brackets(&self, steps: &[Step]) -> String {
        let (first, second) = (self.tree(steps).0, Tree::default());
        let group = Group { brackets: Brackets::Plain, first, second, repeat: 1, span: 0..0 };
        AlgTree(Tree(vec![Node::Group(Box::new(group))])).to_string()
    }

    /// A sequence as an alg.
    pub(crate) fn tree(&self, steps: &[Step]) -> AlgTree {
        let written = |&step: &Step| {
            let turn = self.of(step);
            let amount = turn.amount(step.power);
            match &turn.body {
                Some(body) => Node::Group(Box::new(Group { repeat: amount, ..Group::clone(body) })),
                None => Node::Move(Written { family: Arc::clone(&turn.written.family), amount }),
            }
        };
        AlgTree(Tree(steps.iter().map(written).collect()))
    }
}
