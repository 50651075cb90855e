//! Random moves that do not cancel.

use crate::model::{Metric, MoveSet, Step};
use crate::runtime::Random;

/// `length` random moves, no two of which merge. There are fewer if all moves commute, since each can then be made only once.
pub(crate) fn random_moves(moves: &MoveSet, length: usize, random: &mut Random) -> Vec<Step> {
    let choices = moves.steps(Metric::Half);
    let usable = choices.chunk_by(|one, other| one.index == other.index).count();
    // The moves that would merge with an earlier one.
    let mut barred: Vec<usize> = Vec::new();
    let mut steps = Vec::new();
    while steps.len() < length && barred.len() < usable {
        let step = choices[random.below(choices.len())];
        let index = usize::from(step.index);
        if !barred.contains(&index) {
            barred.retain(|&earlier| moves.commuting_with(earlier)[index]);
            barred.push(index);
            steps.push(step);
        }
    }
    steps
}
