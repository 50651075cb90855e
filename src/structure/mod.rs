//! What a set of moves can do to a puzzle: its laws, its sizes, and which positions it reaches.
//!
//! Most tracks are *giant*: the moves can make every even permutation of them and every twist that
//! sums to zero, leaving all else alone. That is proven from witnesses. What is left of the group is
//! a sign and a twist sum for each giant, with the other tracks whole: a quotient small enough for
//! a stabiliser chain.

mod action;
mod count;
mod diagnosis;
mod explain;
mod giants;
mod laws;
mod lift;
mod positions;
mod sequences;

pub(crate) use action::{Action, piece_cycles, signature};
pub(crate) use count::Factors;
pub use count::{Count, Sizes};
pub use diagnosis::Unreachable;
pub(crate) use explain::{Explanation, TrackFactor};
pub(crate) use lift::Obstacle;
pub(crate) use sequences::canonical_sequences;

use crate::model::{MoveSet, Pattern};
use crate::perm::Matcher;
use crate::perm::{Permutation, Point};
use crate::runtime::{Allowance, Control, Grant, Stop};
use lift::Hidden;

/// The work allowed for one stabiliser chain: some tens of seconds.
const CHAIN_BUDGET: u64 = 20_000_000_000;
/// The work allowed for one backtrack search: some seconds.
const SEARCH_BUDGET: u64 = 1_000_000_000;

/// What the tracks take for each sticker: their points, their labels and their actions.
const BYTES_PER_POINT: usize = 96;

/// The group of some moves, seen through one target position.
#[derive(Debug)]
pub(crate) struct Structure {
    /// The tracks that move.
    pub(crate) parts: Vec<Part>,
    /// One point of each piece that does not.
    still: Vec<Point>,
    pub(crate) target: Pattern,
    /// What each move does to the quotient's points.
    pub(crate) quotient_moves: Vec<Permutation>,
    pub(crate) matcher: Matcher,
    _grant: Grant,
}

/// One track's share of the group.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub action: Action,
    pub is_giant: bool,
    /// Its first point in the quotient. A giant has two for its sign, then one for each twist sum.
    /// Any other track has all its points there.
    pub offset: usize,
    /// The target's labels at the track's points.
    pub target: Vec<Point>,
    pub hidden: Hidden,
}

impl Part {
    pub(crate) fn quotient_points(&self) -> std::ops::Range<usize> {
        let track = &self.action.track;
        self.offset..self.offset + if self.is_giant { 2 + track.twists } else { track.slots() * track.twists }
    }

    /// Writes the image of a permutation of the track's points into the quotient's sources.
    pub(crate) fn project(&self, local: &[Point], quotient: &mut [Point]) {
        let (first, sources) = (self.offset as Point, &mut quotient[self.quotient_points()]);
        if self.is_giant {
            let twists = self.action.track.twists;
            let (sign, sum) = signature(local, twists);
            let images =
                [sign, 1 - sign].into_iter().chain((0..twists).map(|twist| 2 + (twist + sum) % twists));
            sources.iter_mut().zip(images).for_each(|(source, image)| *source = first + image as Point);
        } else {
            sources.iter_mut().zip(local).for_each(|(source, image)| *source = first + image);
        }
    }
}

impl Structure {
    /// Analyses the group of `moves`, with pieces told apart as far as `target` does.
    pub(crate) fn new(moves: &MoveSet, target: Pattern, control: &Control) -> Result<Self, Stop> {
        let grant = control.grant(BYTES_PER_POINT * target.labels().len())?;
        let (actions, still) = Action::of_tracks(moves.definition(), moves);
        let giants = giants::certify(&actions, moves.len(), control)?;
        Self::of_parts(actions.into_iter().zip(giants), still, target, moves.len(), grant, control)
    }

    /// The same group, with other tracks taken as giant. The caller has proven that they are.
    pub(crate) fn with_giants(&self, giants: &[bool], control: &Control) -> Result<Self, Stop> {
        let parts = self.parts.iter().zip(giants).map(|(part, &is_giant)| (part.action.clone(), is_giant));
        let grant = control.grant(BYTES_PER_POINT * self.target.labels().len())?;
        Self::of_parts(
            parts,
            self.still.clone(),
            self.target.clone(),
            self.quotient_moves.len(),
            grant,
            control,
        )
    }

    fn of_parts(
        actions: impl Iterator<Item = (Action, bool)>,
        still: Vec<Point>,
        target: Pattern,
        moves: usize,
        mut grant: Grant,
        control: &Control,
    ) -> Result<Self, Stop> {
        let (mut parts, mut colours) = (Vec::new(), Vec::new());
        for (action, is_giant) in actions {
            let labels = action.labels(&target);
            let hidden = Hidden::of(&labels, action.track.twists);
            let part = Part { action, is_giant, offset: colours.len(), target: labels, hidden };
            if is_giant {
                colours.extend(part.hidden.colours(0, 0))
            } else {
                colours.extend(&part.target)
            }
            parts.push(part);
        }
        grant.resize(
            grant.bytes().saturating_add((size_of::<Point>() * colours.len()).saturating_mul(moves)),
        )?;
        let mut quotient_moves = vec![Permutation::identity(colours.len()); moves];
        for part in &parts {
            for (index, local) in &part.action.moves {
                part.project(local.sources(), quotient_moves[*index].sources_mut());
            }
        }
        let matcher = Matcher::new(&quotient_moves, colours, &mut Allowance::new(CHAIN_BUDGET, control))?;
        Ok(Self { parts, still, target, quotient_moves, matcher, _grant: grant })
    }
}
