//! Which moves can be made in either order.

use super::Move;
use crate::perm::{Cycles, Point};

/// Scratch space, so that a test takes time in line with the two moves and not with the puzzle.
pub(crate) struct Commutation([Vec<Point>; 2]);

impl Commutation {
    pub(crate) fn new(points: usize) -> Self {
        Self([(); 2].map(|()| (0..points as Point).collect()))
    }

    pub(crate) fn commute(&mut self, one: &Cycles, other: &Cycles) -> bool {
        let moves = [one, other];
        for (targets, cycles) in self.0.iter_mut().zip(moves) {
            cycles.arrows().for_each(|(from, to)| targets[from as usize] = to);
        }
        let [first, second] = &self.0;
        // If `other` maps each cycle of `one` to a cycle of `one`, it keeps the still points still.
        let commute =
            one.arrows().all(|(from, to)| second[to as usize] == first[second[from as usize] as usize]);
        for (targets, cycles) in self.0.iter_mut().zip(moves) {
            cycles.support().iter().for_each(|&point| targets[point as usize] = point);
        }
        commute
    }
}

/// For each of `others`, whether its order with `one` makes no difference.
pub(crate) fn commuting_row(points: usize, one: &Move, others: &[Move]) -> Vec<bool> {
    let (mut commutation, effect) = (Commutation::new(points), one.cycles().to_permutation(points));
    let commutes = |other: &Move| {
        // Most moves that clash show it at once: one takes a point of the other's to a point that the other leaves.
        let support = other.cycles().support();
        let source = support
            .iter()
            .find_map(|&point| Some(effect.sources()[point as usize]).filter(|&from| from != point));
        source.is_none_or(|from| support.contains(&from) && commutation.commute(one.cycles(), other.cycles()))
    };
    others.iter().map(commutes).collect()
}
