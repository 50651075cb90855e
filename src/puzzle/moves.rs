//! The moves that a solver or an export may use, and sequences of them.

use std::fmt::Write;
use std::ops::Deref;
use std::sync::Arc;

use super::notation::shortest_amount;
use super::spelling::Spelling;
use super::words::Written;
use super::{Alg, Definition, State};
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
pub struct Move {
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

/// A selection from a puzzle's turns. It derefs to its moves.
#[derive(Clone, Debug, Default)]
pub struct MoveSet(pub(super) Vec<Move>);

/// One move of a [`MoveSet`], made some number of times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Step {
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
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of times that it must be made to do nothing.
    pub fn order(&self) -> usize {
        self.order
    }

    /// What it does.
    pub fn cycles(&self) -> &Cycles {
        &self.cycles
    }

    /// Says whether it turns the whole puzzle.
    pub fn is_rotation(&self) -> bool {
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

impl Deref for MoveSet {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl MoveSet {
    /// The highest order that a move may have.
    pub const MAX_ORDER: usize = 1024;
    /// The most moves that a set may have.
    pub const MAX_MOVES: usize = 4096;

    /// Every step that counts 1 in `metric`, move by move.
    pub fn steps(&self, metric: Metric) -> Vec<Step> {
        let steps_of =
            |(turn, index): (&Move, u16)| (1..turn.order as u16).map(move |power| Step { index, power });
        self.iter().zip(0..).flat_map(steps_of).filter(|&step| self.cost(step, metric) == 1).collect()
    }

    /// The moves at some places of this set.
    pub(crate) fn subset(&self, places: &[u16]) -> Self {
        Self(places.iter().map(|&place| self.0[usize::from(place)].clone()).collect())
    }

    /// The move that a step makes.
    pub fn of(&self, step: Step) -> &Move {
        &self.0[usize::from(step.index)]
    }

    pub(crate) fn cost(&self, step: Step, metric: Metric) -> usize {
        step.cost(self.of(step).order, metric)
    }

    /// The length of a sequence.
    pub fn length(&self, steps: &[Step], metric: Metric) -> usize {
        steps.iter().map(|&step| self.cost(step, metric)).sum()
    }

    /// The step that undoes `step`.
    pub fn undo(&self, step: Step) -> Step {
        step.undone(self.of(step).order)
    }

    /// The sequence that undoes `steps`.
    pub fn inverse(&self, steps: &[Step]) -> Vec<Step> {
        steps.iter().rev().map(|&step| self.undo(step)).collect()
    }

    /// Rearranges `contents`, which has an entry for each point.
    pub fn apply<T: Copy>(&self, steps: &[Step], contents: &mut [T]) {
        steps.iter().for_each(|&step| self.of(step).cycles.apply(step.power.into(), contents));
    }

    /// The position after `steps`.
    pub fn after(&self, state: &State, steps: &[Step]) -> State {
        let mut state = state.clone();
        self.apply(steps, state.labels_mut());
        state
    }

    /// A sequence as text that reads back as the same moves.
    pub fn write(&self, steps: &[Step]) -> String {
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
        let (first, second) = (self.alg(steps).0, Tree::default());
        let group = Group { brackets: Brackets::Plain, first, second, repeat: 1, span: 0..0 };
        Alg(Tree(vec![Node::Group(Box::new(group))])).to_string()
    }

    /// A sequence as an alg.
    pub fn alg(&self, steps: &[Step]) -> Alg {
        let written = |&step: &Step| {
            let turn = self.of(step);
            let amount = turn.amount(step.power);
            match &turn.body {
                Some(body) => Node::Group(Box::new(Group { repeat: amount, ..Group::clone(body) })),
                None => Node::Move(Written { family: Arc::clone(&turn.written.family), amount }),
            }
        };
        Alg(Tree(steps.iter().map(written).collect()))
    }
}
