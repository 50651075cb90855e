//! Random moves that do not cancel.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::merging::below;
use crate::puzzle::{Commutation, Definition};
use crate::puzzle::{Metric, MoveSet, Step};

/// `length` random moves, no two of which merge. A seed and an index give the same ones everywhere.
///
/// There are fewer if all moves commute, since each can then be made only once.
pub fn random_moves(
    definition: &Definition,
    moves: &MoveSet,
    length: usize,
    seed: u64,
    index: u64,
) -> Vec<Step> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(index);
    let choices = moves.steps(Metric::Half);
    let usable = choices.chunk_by(|one, other| one.index == other.index).count();
    let (mut commutation, mut known) =
        (Commutation::new(definition.points()), rustc_hash::FxHashMap::default());
    // The moves that would merge with an earlier one.
    let mut barred: Vec<Step> = Vec::new();
    let mut steps = Vec::new();
    while steps.len() < length && barred.len() < usable {
        let step = choices[below(choices.len(), &mut random)];
        if barred.iter().all(|earlier| earlier.index != step.index) {
            barred.retain(|&earlier| {
                *known
                    .entry((earlier.index, step.index))
                    .or_insert_with(|| commutation.moves_commute(moves.of(earlier), moves.of(step)))
            });
            barred.push(step);
            steps.push(step);
        }
    }
    steps
}
