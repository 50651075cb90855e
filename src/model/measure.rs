//! The length of an alg as a solver counts it, in steps of the selected moves.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::listed::as_one_move;
use super::notation::{Family, shortest_amount};
use super::words::Written;
use super::{AlgTree, Definition, Metric, Move, MoveSet};
use crate::alg::{Group, Node, Tree};
use crate::perm::Point;

impl MoveSet {
    /// The length of an alg, where a step of one of these moves counts as it does in a solution.
    ///
    /// Any other slice or block counts as in STM or QSTM. The length stops at `u64::MAX`.
    pub(crate) fn measure(&self, alg: &AlgTree, metric: Metric) -> u64 {
        Ruler { definition: self.definition(), moves: self, metric, known: FxHashMap::default() }.tree(&alg.0)
    }
}

struct Ruler<'a> {
    definition: &'a Definition,
    moves: &'a MoveSet,
    metric: Metric,
    known: FxHashMap<(*const Family, i64), u64>,
}

impl Ruler<'_> {
    fn tree(&mut self, tree: &Tree<Written>) -> u64 {
        let mut length = 0u64;
        for node in &tree.0 {
            length = length.saturating_add(match node {
                Node::Move(written) => self.written(written),
                Node::Group(group) => self.group(group),
            });
        }
        length
    }

    fn group(&mut self, group: &Group<Written>) -> u64 {
        if let Some(written) = as_one_move(group).filter(|written| written.spelling().needs_brackets()) {
            return self.written(&written);
        }
        let is_body = |body: &Arc<Group<Written>>| {
            body.brackets == group.brackets
                && body.first.to_string() == group.first.to_string()
                && body.second.to_string() == group.second.to_string()
        };
        if let Some(turn) = self.moves.iter().find(|turn| turn.body.as_ref().is_some_and(is_body)) {
            return self.cost(turn, group.repeat);
        }
        let lengths = [self.tree(&group.first), self.tree(&group.second)];
        group.length_from(lengths)
    }

    fn written(&mut self, written: &Written) -> u64 {
        let key = (Arc::as_ptr(&written.family), written.amount);
        if let Some(&cost) = self.known.get(&key) {
            return cost;
        }
        let arrows = self.definition.arrows_of(&written.family.turns, written.amount);
        let as_step = |turn: &Move| Some(self.cost(turn, self.power(turn, written, &arrows)?));
        let cost = self.moves.iter().filter_map(as_step).min().unwrap_or_else(|| {
            let lengths = self.definition.lengths(&AlgTree(Tree(vec![Node::Move(written.clone())])));
            if self.metric == Metric::Half { lengths.block } else { lengths.block_steps }
        });
        self.known.insert(key, cost);
        cost
    }

    fn cost(&self, turn: &Move, power: i64) -> u64 {
        let steps = shortest_amount(power, turn.order).unsigned_abs();
        if self.metric == Metric::Half { steps.min(1) } else { steps }
    }

    /// How often `turn` must be made to do what `written` does, whose arrows are given.
    fn power(&self, turn: &Move, written: &Written, arrows: &[(Point, Point)]) -> Option<i64> {
        let (ours, theirs) = (&turn.written.family.turns, &written.family.turns);
        // Other slices have other effects, which spares a big cube most of the comparisons.
        if !self.definition.notation.grips.is_empty()
            && let ([ours], [theirs]) = (&ours[..], &theirs[..])
            && (ours.axis != theirs.axis || ours.slices != theirs.slices)
        {
            return None;
        }
        let &(from, to) = arrows.first()?;
        let cycle = turn.cycles.iter().find(|cycle| cycle.contains(&from) && cycle.contains(&to))?;
        let place = |point: Point| cycle.iter().position(|&other| other == point).unwrap_or(0);
        let least = (place(to) + cycle.len() - place(from)) % cycle.len();
        let amount = turn.written.amount % turn.family_order as i64;
        let mut powers = (least..turn.order).step_by(cycle.len()).map(|power| power as i64);
        powers.find(|power| self.definition.arrows_of(ours, amount * power) == arrows)
    }
}
