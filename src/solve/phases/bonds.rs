//! Telling a position that is thoroughly scrambled from one with order left, by the neighbours that are still together.

use super::board::Board;
use super::places::Places;
use super::sorts::{Pair, carried_together, closure, neighbours};

/// A position has order if more bonds are whole than chance would leave, by this many standard deviations.
const DEVIATIONS: f64 = 3.5;

#[derive(Debug)]
pub(super) struct Bonds {
    /// Neighbours that have no twins, each with the places in which they would be together.
    bonds: Vec<(Pair, Vec<Pair>)>,
    by_chance: f64,
}

impl Bonds {
    pub(super) fn new(board: &Board) -> Self {
        let (mut bonds, mut by_chance) = (Vec::new(), 0.0);
        for pair in neighbours(board) {
            let together = carried_together(board, vec![pair]);
            let anywhere = closure(board, board.all_steps(), vec![pair]).len();
            if 4 * together.len() <= anywhere {
                by_chance += together.len() as f64 / anywhere as f64;
                bonds.push((pair, together));
            }
        }
        Self { bonds, by_chance }
    }

    /// False if there are too few bonds to tell.
    pub(super) fn is_scrambled(&self, position: &Places) -> bool {
        let is_whole = |((one, other), together): &&(Pair, Vec<Pair>)| {
            together.contains(&(position.place(*one), position.place(*other)))
        };
        let most = self.by_chance + DEVIATIONS * self.by_chance.sqrt() + 1.0;
        (self.bonds.iter().filter(is_whole).count() as f64) < most && 2.0 * most < self.bonds.len() as f64
    }
}
