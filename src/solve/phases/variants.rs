//! The forms in which a position enters a phase: mirrored or rotated, held another way, or inverted.
//!
//! Each is as far from solved as the position itself, but not as far from the phase's goal.

use rustc_hash::FxHashSet;

use super::board::{Board, BoardSymmetry};
use super::phase::Phase;
use super::places::Places;
use super::setting::Setting;
use super::step_set::StepSet;

/// The changes are made in the order of the fields.
#[derive(Clone, Debug)]
pub(super) struct Variant {
    is_inverted: bool,
    symmetry: BoardSymmetry,
    /// The stickers are renamed, so that the puzzle is solved when held this way.
    hold: Places,
}

/// Steps that solve a position, and the way in which the puzzle is then held.
pub(super) struct Ending {
    pub steps: Vec<usize>,
    pub hold: Places,
}

impl Variant {
    /// Those that keep a position in the phase's level and lead to different searches. The holds lie in that level.
    pub(super) fn all(setting: &Setting, holds: &[&BoardSymmetry], phase: &Phase) -> Vec<Self> {
        let (board, link) = (&*setting.board, phase.link);
        let (mut variants, mut goals) = (Vec::new(), FxHashSet::default());
        for symmetry in
            setting.symmetries.iter().filter(|symmetry| symmetry.image_of_set(link.from) == link.from)
        {
            let origin = |level: StepSet| -> StepSet {
                (0..board.steps.len()).filter(|&step| level.has(symmetry.steps[step])).collect()
            };
            let keeps_anchor = !link.starts_aside() || origin(link.anchor) == link.anchor;
            if !keeps_anchor || goals.contains(&(origin(link.to), origin(link.anchor))) {
                continue;
            }
            goals.insert((origin(link.to), origin(link.anchor)));
            let mut distinct: Vec<Places> = Vec::new();
            for hold in holds {
                let keeps_anchor = !link.starts_aside() || hold.image_of_set(link.anchor) == link.anchor;
                let hold = symmetry.image(&hold.places);
                if keeps_anchor
                    && distinct
                        .iter()
                        .all(|known| phase.goal_reached(&hold.then(&known.inverse()), false).is_none())
                {
                    distinct.push(hold);
                }
            }
            // A position with twins has no inverse, nor does the inverse of one in a side level lie there.
            for is_inverted in
                [false, true].into_iter().take(if board.has_twins() || link.starts_aside() { 1 } else { 2 })
            {
                variants.extend(distinct.iter().map(|&hold| Self {
                    is_inverted,
                    symmetry: symmetry.clone(),
                    hold,
                }));
            }
        }
        variants
    }

    /// Takes a position with its inverse.
    pub(super) fn of(&self, [position, inverse]: &[Places; 2]) -> Places {
        self.hold.then(&self.symmetry.image(if self.is_inverted { inverse } else { position }))
    }

    /// Makes an ending of the variant into one of the position.
    pub(super) fn restore(&self, board: &Board, ending: &mut Ending) {
        let BoardSymmetry { places, inverse, .. } = &self.symmetry;
        ending.hold = places.then(&self.hold.inverse()).then(&ending.hold).then(inverse);
        let mut back = *inverse;
        if self.is_inverted {
            ending.hold = ending.hold.inverse();
            back = back.then(&ending.hold);
            ending.steps = ending.steps.iter().rev().map(|&step| board.steps[step].inverse).collect();
        }
        let back = board.symmetry(back).expect("symmetries and holds make a group");
        ending.steps.iter_mut().for_each(|step| *step = back.steps[*step]);
    }
}
