//! What the moves do to one track, on points numbered within it: `slot * twists + twist`.

use crate::model::{Definition, Move, MoveSet, Pattern, Track, tracks};
use crate::perm::{Permutation, Point};

#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub track: Track,
    /// The moves that touch the track, by their place in the move set.
    pub moves: Vec<(usize, Permutation)>,
}

impl Action {
    /// The action on each track that moves, and one point of each piece that does not.
    pub(crate) fn of_tracks(definition: &Definition, moves: &MoveSet) -> (Vec<Self>, Vec<Point>) {
        let (still, moving): (Vec<Track>, Vec<Track>) =
            tracks(definition, moves.iter().map(Move::cycles)).into_iter().partition(Track::is_still);
        let mut places: Vec<Option<(u32, Point)>> = vec![None; definition.points()];
        for (track, index) in moving.iter().zip(0..) {
            track.points().zip(0..).for_each(|(point, local)| places[point as usize] = Some((index, local)));
        }
        let mut actions: Vec<Self> =
            moving.into_iter().map(|track| Self { track, moves: Vec::new() }).collect();
        for (index, turn) in moves.iter().enumerate() {
            for (from, to) in turn.cycles().arrows() {
                let (Some((track, from)), Some((_, to))) = (places[from as usize], places[to as usize])
                else {
                    continue;
                };
                let action = &mut actions[track as usize];
                if action.moves.last().is_none_or(|(last, _)| *last != index) {
                    action.moves.push((index, Permutation::identity(action.points())));
                }
                let last = action.moves.len() - 1;
                action.moves[last].1.sources_mut()[to as usize] = from;
            }
        }
        (actions, still.into_iter().map(|track| track.zeros[0]).collect())
    }

    pub(crate) fn points(&self) -> usize {
        self.track.slots() * self.track.twists
    }

    /// A state's labels at the track's points.
    pub(crate) fn labels(&self, state: &Pattern) -> Vec<Point> {
        self.track.points().map(|point| state.labels()[point as usize]).collect()
    }

    /// Writes a permutation of the track's points into the sources of the whole puzzle.
    pub(crate) fn embed(&self, local: &[Point], sources: &mut [Point]) {
        let Track { twists, step, zeros, .. } = &self.track;
        let size = twists * step;
        for (slot, &zero) in zeros.iter().enumerate() {
            let source = local[slot * twists] as usize;
            let (from_zero, turn) = (zeros[source / twists] as usize, source % twists * step);
            // A zero point is less than one step from the start of its slot.
            let [to_offset, from_offset] =
                [zero as usize, from_zero].map(|zero| (zero - zeros[0] as usize) % size);
            for offset in 0..size {
                let to = zero as usize - to_offset + (to_offset + offset) % size;
                sources[to] = (from_zero - from_offset + (from_offset + turn + offset) % size) as Point;
            }
        }
    }
}

/// Calls `visit` with the length and the net twist of each cycle of pieces, still pieces too.
pub(crate) fn piece_cycles(sources: &[Point], twists: usize, mut visit: impl FnMut(usize, usize)) {
    let mut seen = vec![false; sources.len() / twists];
    for start in 0..seen.len() {
        let (mut point, mut length) = (start * twists, 0);
        while !std::mem::replace(&mut seen[point / twists], true) {
            (point, length) = (sources[point] as usize, length + 1);
        }
        if length > 0 {
            visit(length, point % twists);
        }
    }
}

/// The sign (1 if odd) and the sum of twists of a permutation of a track's points. Both add up over moves.
pub(crate) fn signature(sources: &[Point], twists: usize) -> (usize, usize) {
    let (mut sign, mut sum) = (0, 0);
    piece_cycles(sources, twists, |length, twist| (sign, sum) = (sign + length - 1, sum + twist));
    (sign % 2, sum % twists)
}
