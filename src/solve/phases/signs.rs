//! Parities as features: those that a phase's goal demands, and that the places of its pieces do not show.
//!
//! A *class* is an orbit of distinct pieces under the goal's group. Its sign is that of the order in which its pieces
//! lie. Sets of classes, and of steps, are the bits of a number, and so vectors over the field of two elements.

use super::board::Board;
use super::link::Link;
use super::sorts::Pair;
use crate::perm::{Point, connected};

const MOST_BITS: usize = u64::BITS as usize;

/// The sum of the signs of some classes.
#[derive(Clone, Debug)]
pub(super) struct Sign {
    /// A sticker of each piece of each class.
    classes: Vec<Vec<u8>>,
    /// For each point, the number of its slot in its track.
    ranks: Vec<u8>,
    /// A point of each class that shares its region with others. How a step changes the sign depends on their places.
    pub mingled: Vec<usize>,
}

impl Sign {
    /// Its value, given the place of each sticker.
    #[inline(always)]
    pub(super) fn of(&self, place: impl Fn(usize) -> usize) -> usize {
        let mut inversions = 0;
        for class in &self.classes {
            let mut seen = 0u64;
            for &sticker in class {
                let rank = self.ranks[place(sticker.into())];
                inversions ^= seen >> rank;
                seen |= 1 << rank;
            }
        }
        inversions.count_ones() as usize % 2
    }
}

/// Adds a vector to a basis in echelon form, unless it is in its span. Returns what is left of it and of `tag`.
fn reduce(basis: &mut Vec<(u64, u64)>, mut vector: u64, mut tag: u64) -> (u64, u64) {
    for &(known, known_tag) in basis.iter() {
        if vector ^ known < vector {
            (vector, tag) = (vector ^ known, tag ^ known_tag);
        }
    }
    if vector != 0 {
        basis.push((vector, tag));
    }
    (vector, tag)
}

/// A basis of the sums of tags whose vectors add up to nothing.
fn null_sums(tagged: impl Iterator<Item = (u64, u64)>) -> Vec<u64> {
    let mut basis = Vec::new();
    tagged
        .map(|(vector, tag)| reduce(&mut basis, vector, tag))
        .filter(|&(left, _)| left == 0)
        .map(|(_, tag)| tag)
        .collect()
}

/// The orbits of more than one piece under some steps, as the first point of each piece.
fn orbits(board: &Board, pieces: &[usize], steps: &[usize]) -> Vec<Vec<usize>> {
    let arrows = steps.iter().flat_map(|&step| {
        pieces
            .iter()
            .map(move |&piece| (piece as Point, board.slots[board.steps[step].places.place(piece)] as Point))
    });
    let names = connected(board.points(), arrows);
    let orbit = |first: usize| -> Vec<usize> {
        pieces.iter().copied().filter(|&piece| names[piece] == names[first]).collect()
    };
    pieces
        .iter()
        .map(|&piece| (piece, orbit(piece)))
        .filter(|(piece, orbit)| orbit[0] == *piece && orbit.len() > 1)
        .map(|(_, orbit)| orbit)
        .collect()
}

/// The signs that a link's goal fixes, but for those that follow from its singles and these pairs.
pub(super) fn signs(board: &Board, link: Link, pairs: &[Pair], is_ignored: &[bool]) -> Vec<Sign> {
    let firsts: Vec<usize> = (0..board.points()).filter(|&point| board.slots[point] == point).collect();
    let (mut ranks, mut pieces) = (vec![0; board.points()], Vec::new());
    for track in orbits(board, &firsts, &board.moves).into_iter().filter(|track| track.len() <= MOST_BITS) {
        for (point, rank) in ranks.iter_mut().enumerate() {
            *rank =
                track.iter().position(|&slot| slot == board.slots[point]).map_or(*rank, |rank| rank as u8);
        }
        if track.iter().all(|&piece| !is_ignored[piece] && !board.has_twin(piece)) {
            pieces.extend(track);
        }
    }
    let (within, whole) = (board.generators(link.within()), board.generators(link.from));
    let (mut classes, regions) = (orbits(board, &pieces, &within), orbits(board, &pieces, &whole));
    classes.truncate(MOST_BITS);
    let sign = |classes: &[&Vec<usize>]| Sign {
        classes: classes.iter().map(|class| class.iter().map(|&piece| piece as u8).collect()).collect(),
        ranks: ranks.clone(),
        mingled: classes.iter().filter(|class| !regions.contains(class)).map(|class| class[0]).collect(),
    };
    let odd_steps = |orbit: &Vec<usize>, steps: &[usize]| {
        let sign = sign(&[orbit]);
        steps.iter().fold(0, |bits, &step| {
            let moved = sign.of(|sticker| board.steps[step].places.place(sticker));
            bits << 1 | (moved ^ sign.of(|sticker| sticker)) as u64
        })
    };
    let classes_with = |pieces: &[usize]| {
        let bit = |piece: usize| {
            classes.iter().position(|class| class.contains(&board.slots[piece])).map_or(0, |class| 1 << class)
        };
        pieces.iter().fold(0u64, |bits, &piece| bits | bit(piece))
    };
    let mut known = Vec::new();
    let constant = null_sums(regions.iter().map(|region| (odd_steps(region, &whole), classes_with(region))));
    // Any twin can stand in a pair, so such a pair says nothing of the order of the other pieces.
    let telling = pairs.iter().filter(|&&(one, other)| !board.has_twin(one) && !board.has_twin(other));
    for sum in constant.into_iter().chain(telling.map(|&(one, other)| classes_with(&[one, other]))) {
        reduce(&mut known, sum, 0);
    }
    let mut kept =
        null_sums(classes.iter().zip(0..).map(|(class, index)| (odd_steps(class, &within), 1 << index)));
    kept.retain(|&sum| reduce(&mut known, sum, 0).0 != 0);
    let members = |sum: u64| {
        classes.iter().zip(0..).filter(move |(_, index)| sum >> index & 1 == 1).map(|(class, _)| class)
    };
    kept.into_iter().map(|sum| sign(&members(sum).collect::<Vec<_>>())).collect()
}
