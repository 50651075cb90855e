//! Leaving out one of two moves that differ only by a rotation, as the halves of a deep cut do.
//!
//! If the puzzle may end in any orientation, turning one half is as good as turning the other and
//! renaming the later moves. So some shortest solution never turns the halves that hold one piece.

use rustc_hash::FxHashSet;

use crate::model::{Move, Step, Submoves};
use crate::perm::{Effects, Permutation, Point};
use crate::solve::Problem;

/// The moves that are enough for a shortest solution. `None` if all are needed.
pub(crate) fn needed_moves(problem: &Problem) -> Option<Submoves> {
    let (definition, moves, goal) = (problem.definition(), problem.moves(), problem.goal());
    if !goal.is_any_frame() || goal.free_turns().len() > 1 {
        return None;
    }
    let points = definition.points();
    let both_ways = |turn: &Move| {
        let forward = turn.cycles().to_permutation(points);
        [forward.inverse(), forward]
    };
    let rotation_between = |one: &Move, other: &Move| {
        let is_large = 2 * (one.cycles().support().len() + other.cycles().support().len()) > points;
        (is_large && one.axis()? == other.axis()? && one.order() == other.order()).then_some(())?;
        let mut products = both_ways(one).into_iter().map(|mut product| {
            other.cycles().apply(1, product.sources_mut());
            product
        });
        products.find(|product| definition.rotations.iter().any(|rotation| rotation.points == *product))
    };
    let mut pairs: Vec<(usize, usize, Permutation)> = Vec::new();
    for (one, turn) in moves.iter().enumerate() {
        let is_free = |place: &usize| pairs.iter().all(|pair| pair.0 != *place && pair.1 != *place);
        let mut others = (one + 1..moves.len()).filter(|other| is_free(&one) && is_free(other));
        let pair =
            others.find_map(|other| Some((one, other, rotation_between(turn, &moves.as_slice()[other])?)));
        pairs.extend(pair);
    }
    pairs.first()?;
    let effects = Effects::of(moves.iter().map(Move::cycles));
    pairs.retain(|(.., rotation)| moves.iter().all(|turn| effects.has_rotated(turn.cycles(), rotation)));
    // Any choice is sound. Sparing one sticker leaves the fewest ways for the puzzle to end up held,
    // and people like it to be one that lets them turn U, R and F.
    let supports: Vec<FxHashSet<Point>> = pairs
        .iter()
        .map(|&(one, ..)| moves.as_slice()[one].cycles().support().iter().copied().collect())
        .collect();
    let sparing = |point: Point| -> Vec<usize> {
        let holder = |(&(one, other, _), support): (&(usize, usize, Permutation), &FxHashSet<Point>)| {
            if support.contains(&point) { one } else { other }
        };
        pairs.iter().zip(&supports).map(holder).collect()
    };
    let is_usual = |place: &&usize| ["U", "R", "F"].contains(&moves.as_slice()[**place].name());
    let dropped =
        (0..points as Point).map(sparing).min_by_key(|dropped| dropped.iter().filter(is_usual).count())?;
    dropped.first()?;
    let kept = (0..moves.len()).filter(|place| !dropped.contains(place));
    Some(moves.submoves(&kept.map(|place| Step { index: place as u16, power: 1 }).collect::<Vec<_>>()))
}
