//! One link of a chain of levels.

use super::board::BoardSymmetry;
use super::step_set::StepSet;

/// A phase uses the steps of `from` until those of `to` could solve the position.
///
/// Usually the anchor is `to` itself. If it is not, `to` is a *side level*: a stop on the way to the anchor that lacks
/// some of its steps. The phase then ignores the pieces that the anchor leaves free, and may rename the others by
/// any element of the anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(super) struct Link {
    pub from: StepSet,
    pub to: StepSet,
    pub anchor: StepSet,
}

impl Link {
    pub(super) fn ends_aside(self) -> bool {
        self.to != self.anchor
    }

    pub(super) fn starts_aside(self) -> bool {
        !self.from.includes(self.anchor)
    }

    /// The steps of the phase that keep a position at the goal.
    pub(super) fn within(self) -> StepSet {
        self.from & self.to
    }

    pub(super) fn image(self, symmetry: &BoardSymmetry) -> Self {
        let [from, to, anchor] = [self.from, self.to, self.anchor].map(|level| symmetry.image_of_set(level));
        Self { from, to, anchor }
    }
}
