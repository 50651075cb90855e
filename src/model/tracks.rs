//! True orbits: the slots between which some moves really carry pieces.

use super::Definition;
use crate::perm::{Cycles, Point, connected};

/// Slots that the moves connect, with the twists that really occur in them.
#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub orbit: usize,
    /// For each slot, the point that counts as no twist. The moves carry these into each other.
    pub zeros: Vec<Point>,
    pub twists: usize,
    /// The points between one twist that occurs and the next.
    pub step: usize,
}

impl Track {
    pub(crate) fn slots(&self) -> usize {
        self.zeros.len()
    }

    pub(crate) fn is_still(&self) -> bool {
        self.slots() * self.twists == 1
    }

    pub(crate) fn point(&self, slot: usize, twist: usize) -> Point {
        self.zeros[slot] + (twist * self.step) as Point
    }

    /// The points that the moves connect, slot by slot.
    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        (0..self.slots()).flat_map(move |slot| (0..self.twists).map(move |twist| self.point(slot, twist)))
    }
}

/// Splits every orbit into tracks. A piece that never moves is a track of its own.
pub(crate) fn tracks<'a>(definition: &Definition, moves: impl IntoIterator<Item = &'a Cycles>) -> Vec<Track> {
    let roots = connected(definition.points(), moves.into_iter().flat_map(Cycles::arrows));
    let mut track_of: Vec<Option<u32>> = vec![None; roots.len()];
    let mut tracks: Vec<Track> = Vec::new();
    for (index, orbit) in definition.orbits.iter().enumerate() {
        for slot in 0..orbit.slots {
            let first = orbit.point(slot, 0);
            let roots = &roots[first as usize..][..orbit.twists];
            match roots.iter().zip(first..).find_map(|(&root, point)| Some((track_of[root as usize]?, point)))
            {
                Some((track, zero)) => tracks[track as usize].zeros.push(zero),
                None => {
                    track_of[roots[0] as usize] = Some(tracks.len() as u32);
                    let twists = roots.iter().filter(|&&root| root == roots[0]).count();
                    tracks.push(Track {
                        orbit: index,
                        zeros: vec![first],
                        twists,
                        step: orbit.twists / twists,
                    });
                }
            }
        }
    }
    tracks
}
