//! Which pieces matter to a goal, and how far.

use super::{Definition, Pattern};
use crate::perm::Point;

/// A piece in one of a goal's lists.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NamedPiece {
    /// One of its points when solved.
    pub point: Point,
    /// The number of pieces that its name stands for. The narrower name decides.
    pub among: usize,
}

/// The pieces that matter less than fully.
#[derive(Clone, Debug, Default)]
pub(crate) struct GoalPieces {
    /// If given, pieces in none of these lists do not matter.
    pub only: Option<Vec<NamedPiece>>,
    /// These do not matter.
    pub ignore: Vec<NamedPiece>,
    /// These need only their twist.
    pub orient_only: Vec<NamedPiece>,
    /// These need only their place.
    pub permute_only: Vec<NamedPiece>,
}

/// What a goal asks of one piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Need {
    Nothing,
    Twist,
    Place,
    Both,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Look {
    Exact(Point),
    Place(Point),
    Twist { orbit: usize, twist: usize },
    Ignored { twists: usize },
}

/// The least label of the piece whose home is at `point`, which its twins share.
fn piece_at(definition: &Definition, point: Point) -> Point {
    let orbit = definition.orbit_of(point);
    let first = orbit.slot_start(point) as usize;
    definition.solved.labels()[first..first + orbit.twists].iter().copied().min().unwrap_or(point)
}

impl GoalPieces {
    /// Says whether every piece matters fully.
    pub(crate) fn is_whole(&self) -> bool {
        self.only.is_none()
            && self.ignore.is_empty()
            && self.orient_only.is_empty()
            && self.permute_only.is_empty()
    }

    /// The solved state with what does not matter hidden. Naming a piece names its twins too.
    ///
    /// The pieces at `landmarks` need their place if no list names them.
    pub(crate) fn mask(&self, definition: &Definition, landmarks: &[Point]) -> Pattern {
        Pattern::from_keys(self.looks(definition, landmarks))
    }

    /// For each point, whether its colour tells nothing that matters.
    pub(crate) fn hidden(&self, definition: &Definition) -> Vec<bool> {
        let is_hidden = |look: Look| matches!(look, Look::Ignored { .. } | Look::Twist { twist: 1.., .. });
        self.looks(definition, &[]).into_iter().map(is_hidden).collect()
    }

    /// What is asked of each piece, by its least label.
    fn needs(&self, definition: &Definition, landmarks: &[Point]) -> Vec<Need> {
        let unnamed = if self.only.is_some() { Need::Nothing } else { Need::Both };
        let mut needs = vec![unnamed; definition.points()];
        for &point in landmarks.iter().filter(|_| self.only.is_some()) {
            needs[piece_at(definition, point) as usize] = Need::Place;
        }
        let narrowest = |list: &[NamedPiece]| {
            let mut sizes = vec![usize::MAX; definition.points()];
            for named in list {
                let size = &mut sizes[piece_at(definition, named.point) as usize];
                *size = named.among.min(*size);
            }
            sizes
        };
        let only = self.only.as_deref().unwrap_or_default();
        let lists = [only, &self.ignore, &self.orient_only, &self.permute_only].map(narrowest);
        for (piece, need) in needs.iter_mut().enumerate() {
            let sizes = lists.each_ref().map(|sizes| sizes[piece]);
            let Some(least) = sizes.into_iter().min().filter(|&least| least < usize::MAX) else { continue };
            let [_, is_ignored, needs_twist, needs_place] = sizes.map(|size| size == least);
            *need = match (needs_twist, needs_place) {
                _ if is_ignored => Need::Nothing,
                (true, false) => Need::Twist,
                (false, true) => Need::Place,
                _ => Need::Both,
            };
        }
        needs
    }

    fn looks(&self, definition: &Definition, landmarks: &[Point]) -> Vec<Look> {
        let needs = self.needs(definition, landmarks);
        let look = |(&label, point)| {
            let (piece, index) = (piece_at(definition, point), definition.orbit_index(label));
            let orbit = &definition.orbits[index];
            let (slot, twist) = orbit.split(label);
            match needs[piece as usize] {
                Need::Twist if definition.solved.period(orbit, slot) == orbit.twists => {
                    Look::Twist { orbit: index, twist }
                }
                Need::Nothing | Need::Twist => Look::Ignored { twists: orbit.twists },
                Need::Place => Look::Place(piece),
                Need::Both => Look::Exact(label),
            }
        };
        definition.solved.labels().iter().zip(0..).map(look).collect()
    }
}
