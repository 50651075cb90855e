//! Joining sequences so that moves cancel, across the moves that commute with them.

use super::{Metric, MoveSet, Step};
use crate::runtime::Random;

/// What is needed to shorten sequences of one move set.
#[derive(Debug)]
pub(crate) struct Merger {
    commutes: Vec<Vec<bool>>,
    orders: Vec<u16>,
    metric: Metric,
    /// Every power of every move.
    pub steps: Vec<Step>,
}

impl Merger {
    pub(crate) fn new(moves: &MoveSet, metric: Metric) -> Self {
        let orders = moves.iter().map(|turn| turn.order() as u16).collect();
        Self {
            commutes: (0..moves.len()).map(|index| moves.commuting_with(index).to_vec()).collect(),
            orders,
            metric,
            steps: moves.steps(Metric::Half),
        }
    }

    #[inline]
    pub(crate) fn commute(&self, one: u16, other: u16) -> bool {
        self.commutes[usize::from(one)][usize::from(other)]
    }

    pub(crate) fn moves(&self) -> usize {
        self.orders.len()
    }

    /// Every power of one move.
    pub(crate) fn powers(&self, index: u16) -> impl Iterator<Item = Step> + Clone + use<> {
        (1..self.orders[usize::from(index)]).map(move |power| Step { index, power })
    }

    #[inline]
    pub(crate) fn undo(&self, step: Step) -> Step {
        step.undone(self.orders[usize::from(step.index)].into())
    }

    pub(crate) fn inverse<'a>(&'a self, steps: &'a [Step]) -> impl Iterator<Item = Step> + 'a {
        steps.iter().rev().map(|&step| self.undo(step))
    }

    #[inline]
    fn cost(&self, step: Step) -> i32 {
        step.cost(self.orders[usize::from(step.index)].into(), self.metric) as i32
    }

    pub(crate) fn length(&self, steps: &[Step]) -> usize {
        steps.iter().map(|&step| self.cost(step) as usize).sum()
    }

    /// Appends a step, and returns the change in length.
    #[inline]
    pub(crate) fn push(&self, steps: &mut Vec<Step>, step: Step) -> i32 {
        let commutes = &self.commutes[usize::from(step.index)];
        let mut reachable =
            steps.iter().enumerate().rev().take_while(|(_, earlier)| commutes[usize::from(earlier.index)]);
        let Some((place, &earlier)) = reachable.find(|(_, earlier)| earlier.index == step.index) else {
            steps.push(step);
            return self.cost(step);
        };
        let power = (earlier.power + step.power) % self.orders[usize::from(step.index)];
        if power == 0 {
            steps.remove(place);
            return -self.cost(earlier);
        }
        steps[place].power = power;
        self.cost(steps[place]) - self.cost(earlier)
    }

    /// Appends steps, and returns the change in length.
    #[inline]
    pub(crate) fn extend(&self, steps: &mut Vec<Step>, more: impl IntoIterator<Item = Step>) -> i32 {
        more.into_iter().map(|step| self.push(steps, step)).sum()
    }

    pub(crate) fn merged(&self, steps: impl IntoIterator<Item = Step>) -> Vec<Step> {
        let mut merged = Vec::new();
        self.extend(&mut merged, steps);
        merged
    }

    /// The moves that `word` adds when it goes between `before` and `after`.
    pub(crate) fn added(
        &self,
        before: &[Step],
        word: &[Step],
        after: impl Iterator<Item = Step>,
        scratch: &mut Vec<Step>,
    ) -> i32 {
        scratch.clear();
        scratch.extend(&before[before.len().saturating_sub(word.len() + 6)..]);
        let mut added = self.extend(scratch, word.iter().copied());
        // A step that does not cancel may still let a later one past.
        let mut misses = 0;
        for step in after {
            let saved = self.cost(step) - self.push(scratch, step);
            (added, misses) = (added - saved, misses + usize::from(saved == 0));
            if misses == 2 {
                break;
            }
        }
        added
    }

    /// `steps` random steps, merged.
    pub(crate) fn random_word(&self, steps: usize, random: &mut Random) -> Vec<Step> {
        self.merged((0..steps).map(|_| self.random_step(random)))
    }

    pub(crate) fn random_step(&self, random: &mut Random) -> Step {
        self.steps[random.below(self.steps.len())]
    }
}
