//! Which moves can be made in either order.

use super::{Definition, Move, MoveSet};
use crate::perm::{Cycles, Point};

/// Scratch space, so that a test takes time in line with the two moves and not with the puzzle.
pub struct Commutation([Vec<Point>; 2]);

impl Commutation {
    pub fn new(points: usize) -> Self {
        Self([(); 2].map(|()| (0..points as Point).collect()))
    }

    pub fn moves_commute(&mut self, one: &Move, other: &Move) -> bool {
        (one.axis().is_some() && one.axis() == other.axis()) || self.commute(one.cycles(), other.cycles())
    }

    pub fn commute(&mut self, one: &Cycles, other: &Cycles) -> bool {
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

/// For each pair of moves, whether their order makes no difference.
pub fn commuting_pairs(definition: &Definition, moves: &MoveSet) -> Vec<Vec<bool>> {
    let mut commutation = Commutation::new(definition.points());
    let mut pairs = vec![vec![true; moves.len()]; moves.len()];
    for (row, one) in moves.iter().enumerate() {
        for (column, other) in moves.iter().enumerate().take(row) {
            let commute = commutation.moves_commute(one, other);
            (pairs[row][column], pairs[column][row]) = (commute, commute);
        }
    }
    pairs
}
