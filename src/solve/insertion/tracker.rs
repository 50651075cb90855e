//! Following single pieces through moves, at a cost that does not depend on the size of the puzzle.

use crate::model::{MoveSet, Step};
use crate::perm::{Permutation, Point};
use crate::runtime::{Control, Grant, Stop};
use crate::structure::{Structure, signature};

/// Where a point is among the tracks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Seat {
    pub part: u32,
    /// Its number within the track.
    pub local: Point,
    /// The zero point of its slot, or `Point::MAX` if it is not tracked.
    pub zero: Point,
}

/// The content of one point goes to another, and the rest of its piece with it.
pub(crate) type Arrow = (Point, Point);

#[derive(Debug)]
pub(crate) struct PieceTracker {
    pub seats: Vec<Seat>,
    /// For each move, the zero point of each slot that it changes.
    pub slots: Vec<Vec<Point>>,
    /// For each point, the moves that take it away and where to.
    exits: Vec<(u16, Point)>,
    starts: Vec<u32>,
    _grant: Grant,
}

impl PieceTracker {
    /// Only the tracks that `is_tracked` marks are seen.
    pub(crate) fn new(
        structure: &Structure,
        moves: &MoveSet,
        is_tracked: &[bool],
        control: &Control,
    ) -> Result<Self, Stop> {
        let points = structure.target.labels().len();
        let traffic: usize = moves.iter().map(|turn| turn.cycles().support().len()).sum();
        let grant = control.grant(16 * points + 36 * traffic)?;
        let mut seats = vec![Seat { zero: Point::MAX, ..Seat::default() }; points];
        for (track, part) in structure
            .parts
            .iter()
            .map(|part| &part.action.track)
            .zip(0..)
            .filter(|(_, part)| is_tracked[*part as usize])
        {
            for (point, local) in track.points().zip(0..) {
                seats[point as usize] =
                    Seat { part, local, zero: track.zeros[local as usize / track.twists] };
            }
        }
        let zeros = |turn: &crate::model::Move| {
            turn.cycles()
                .support()
                .iter()
                .copied()
                .filter(|&point| seats[point as usize].zero == point)
                .collect()
        };
        let mut arrows: Vec<(Point, u16, Point)> = moves
            .iter()
            .zip(0..)
            .flat_map(|(turn, index)| turn.cycles().arrows().map(move |(from, to)| (from, index, to)))
            .collect();
        arrows.retain(|(from, ..)| seats[*from as usize].zero != Point::MAX);
        arrows.sort_unstable();
        let starts = (0..=points as Point)
            .map(|point| arrows.partition_point(|(from, ..)| *from < point) as u32)
            .collect();
        Ok(Self {
            slots: moves.iter().map(zeros).collect(),
            seats,
            exits: arrows.into_iter().map(|(_, index, to)| (index, to)).collect(),
            starts,
            _grant: grant,
        })
    }

    #[inline]
    pub(crate) fn exits(&self, point: Point) -> &[(u16, Point)] {
        &self.exits[self.starts[point as usize] as usize..self.starts[point as usize + 1] as usize]
    }

    /// What each move does to the tracked points.
    pub(crate) fn transforms(&self) -> Vec<Permutation> {
        let mut transforms = vec![Permutation::identity(self.seats.len()); self.slots.len()];
        for from in 0..self.seats.len() as Point {
            self.exits(from)
                .iter()
                .for_each(|&(index, to)| transforms[usize::from(index)].sources_mut()[to as usize] = from);
        }
        transforms
    }

    /// Says whether a word keeps the sign and twist sum of every track that is not tracked.
    pub(crate) fn keeps_signatures(&self, word: &[Step], structure: &Structure) -> bool {
        let mut times = vec![0; self.slots.len()];
        word.iter().for_each(|step| times[usize::from(step.index)] += usize::from(step.power));
        let actions = structure.parts.iter().map(|part| &part.action);
        actions.filter(|action| self.seats[action.track.zeros[0] as usize].zero == Point::MAX).all(|action| {
            let signatures = action
                .moves
                .iter()
                .map(|(index, local)| (times[*index], signature(local.sources(), action.track.twists)));
            let (sign, sum) = signatures
                .fold((0, 0), |total, (times, (sign, sum))| (total.0 + times * sign, total.1 + times * sum));
            sign % 2 == 0 && sum % action.track.twists == 0
        })
    }

    /// Where a step takes the content of a point.
    #[inline]
    pub(crate) fn follow(&self, mut point: Point, step: Step) -> Point {
        for _ in 0..step.power {
            let Some(&(_, next)) = self.exits(point).iter().find(|(index, _)| *index == step.index) else {
                break;
            };
            point = next;
        }
        point
    }

    /// The arrows of a word, for those of the given points that it moves. Each slot counts once.
    pub(crate) fn arrows(&self, word: &[Step], points: &mut Vec<Point>, arrows: &mut Vec<Arrow>) {
        points.iter_mut().for_each(|point| *point = self.seats[*point as usize].zero);
        points.sort_unstable();
        points.dedup();
        arrows.clear();
        let arrow = |&from: &Point| (from, word.iter().fold(from, |point, &step| self.follow(point, step)));
        arrows.extend(points.iter().map(arrow).filter(|(from, to)| from != to));
    }

    /// The track in which these arrows are a cycle of three pieces that comes back untwisted.
    pub(crate) fn three_cycle(&self, arrows: &[Arrow], structure: &Structure) -> Option<(usize, [Point; 3])> {
        let part = self.seats[arrows.first().filter(|_| arrows.len() == 3)?.0 as usize].part as usize;
        let twists = structure.parts[part].action.track.twists as Point;
        let local = |point: Point| {
            Some(self.seats[point as usize]).filter(|seat| seat.part as usize == part).map(|seat| seat.local)
        };
        let next = |point: Point| {
            let (from, to) = arrows.iter().find_map(|&(from, to)| {
                Some((local(from).filter(|from| from / twists == point / twists)?, local(to)?))
            })?;
            Some(to - to % twists + (to + point % twists + twists - from % twists) % twists)
                .filter(|to| to / twists != point / twists)
        };
        let first = local(arrows[0].0)?;
        let (second, third) = (next(first)?, next(next(first)?)?);
        (next(third)? == first).then_some((part, [first, second, third]))
    }
}
