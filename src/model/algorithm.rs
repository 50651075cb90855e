//! An alg whose words have been read as one puzzle's moves, and its effect.

use std::fmt;

use super::spelling::{Suffixes, is_count};
use super::words::Written;
use super::{Definition, MAX_EXPANDED_LENGTH, Turn};
use crate::alg::{Brackets, Group, Node, SyntaxError, Tree};
use crate::perm::{Permutation, Point};
use crate::text::Suggestion;

/// A sequence of one puzzle's moves, with its brackets. It prints as SiGN.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct AlgTree(pub(super) Tree<Written>);

/// Which meaning lower case has on big cubes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// `r` is the outer two slices.
    #[default]
    Sign,
    /// `r` is the second slice alone.
    Old,
}

/// Why text is not an alg of a puzzle, or an alg cannot be rewritten.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum AlgError {
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error("this puzzle has no move `{name}`{nearest}")]
    UnknownMove { name: String, nearest: Suggestion },
    #[error("slice {asked} does not exist: `{grip}` has {available} slices{nearest}")]
    NoSuchSlice { grip: String, asked: u64, available: usize, nearest: Suggestion },
    #[error("`{amount}` is an amount with no move; write it straight after its move, as in `{meant}`")]
    LoneAmount { amount: String, meant: String },
    #[error("this could be `{one}` or `{other}`; add a space to say which")]
    Ambiguous { one: String, other: String },
    #[error("`{name}` could be the rotation `{rotation}` or the corner `{corner}`; write one of those")]
    RotationOrCorner { name: String, rotation: String, corner: String },
    #[error("written out, this alg has more than {MAX_EXPANDED_LENGTH} moves")]
    TooLong,
    #[error("a puzzle read from a file has no left and right to mirror")]
    NoMirror,
    #[error("the mirror image of this alg takes pieces to an orbit that is left out")]
    MirrorMixesOrbits,
}

impl fmt::Display for AlgTree {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.0.to_string();
        // A last `(3f)` could be read as a count of the moves before it.
        if let Some(Node::Group(group)) = self.0.0.last()
            && let ([Node::Move(written)], Brackets::Plain, 1) =
                (&group.first.0[..], group.brackets, group.repeat)
            && written.family.suffixes == Suffixes::Sign
            && is_count(&written.to_string())
        {
            return write!(formatter, "{}1)", &text[..text.len() - 1]);
        }
        formatter.write_str(&text)
    }
}

impl Definition {
    /// The effect of an alg that was read for this puzzle. Large repeats are taken as powers.
    pub(crate) fn effect(&self, alg: &AlgTree) -> Permutation {
        self.tree_effect(&alg.0)
    }

    /// Where `turns` made `times` times take each point that moves, in a form that can be compared.
    pub(super) fn arrows_of(&self, turns: &[Turn], times: i64) -> Vec<(Point, Point)> {
        let mut arrows: Vec<(Point, Point)> = self.cycles_of(turns, times).arrows().collect();
        arrows.sort_unstable();
        arrows
    }

    /// The turns of an alg written out, unless there are more than `limit`.
    pub(crate) fn turns_of(&self, alg: &AlgTree, limit: usize) -> Option<Vec<Turn>> {
        let repeats = |written: &Written| {
            if written.family.turns.len() == 1 { 1 } else { written.amount.unsigned_abs() }
        };
        if alg.0.length(&|written| repeats(written).saturating_mul(written.family.turns.len().max(1) as u64))
            > limit as u64
        {
            return None;
        }
        let mut turns = Vec::new();
        alg.0.visit(false, &mut |written, inverted| {
            let amount = if inverted { -written.amount } else { written.amount };
            let scale = if written.family.turns.len() == 1 { amount } else { amount.signum() };
            let scaled = |turn: &Turn| Turn {
                amount: scale % self.axes[turn.axis].order as i64 * turn.amount
                    % self.axes[turn.axis].order as i64,
                ..turn.clone()
            };
            let mut once: Vec<Turn> = written.family.turns.iter().map(scaled).collect();
            if amount < 0 {
                once.reverse();
            }
            (0..repeats(written)).for_each(|_| turns.extend_from_slice(&once));
        });
        Some(turns)
    }

    fn tree_effect(&self, tree: &Tree<Written>) -> Permutation {
        let mut effect = Permutation::identity(self.points());
        let turn = |contents: &mut [Point], written: &Written, inverted: bool| {
            self.apply_turns(
                &written.family.turns,
                if inverted { -written.amount } else { written.amount },
                contents,
            );
        };
        for node in &tree.0 {
            match node {
                Node::Move(written) => turn(effect.sources_mut(), written, false),
                // A few slices cost less than a pass over every point.
                Node::Group(group) if group.length(&|_| 1) <= 64 => {
                    group
                        .visit(false, &mut |written, inverted| turn(effect.sources_mut(), written, inverted));
                }
                Node::Group(group) => effect = effect.then(&self.group_effect(group)),
            }
        }
        effect
    }

    fn group_effect(&self, group: &Group<Written>) -> Permutation {
        let parts = [self.tree_effect(&group.first), self.tree_effect(&group.second)];
        let once = group.brackets.parts().iter().fold(
            Permutation::identity(self.points()),
            |effect, &(second, inverted)| {
                let part = &parts[usize::from(second)];
                if inverted { effect.then(&part.inverse()) } else { effect.then(part) }
            },
        );
        once.power(group.repeat)
    }
}

impl AlgTree {
    pub(crate) fn moves(&self) -> u64 {
        self.0.length(&|_| 1)
    }

    /// This alg, and then `next`.
    #[must_use]
    pub(crate) fn then(mut self, next: Self) -> Self {
        self.0.0.extend(next.0.0);
        self
    }

    /// Says whether it has no moves.
    pub(crate) fn is_empty(&self) -> bool {
        self.0.0.is_empty()
    }

    /// The alg that undoes this one.
    #[must_use]
    pub(crate) fn inverse(&self) -> Self {
        let mut tree = self.0.clone();
        tree.invert(&|written| written.amount = -written.amount);
        Self(tree)
    }
}
