//! An alg whose words have been read as one puzzle's moves, and its effect.

use std::fmt;

use super::words::{Reader, Written};
use super::{Definition, MAX_EXPANDED_LENGTH, Turn};
use crate::alg::{self, Group, Node, SyntaxError, Tree, Word};
use crate::perm::{Point, Transform};
use crate::text::{Located, Suggestion};

/// A sequence of one puzzle's moves, with its brackets. It prints as SiGN.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alg(pub(super) Tree<Written>);

/// Which meaning lower case has on big cubes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// `r` is the outer two slices.
    #[default]
    Sign,
    /// `r` is the second slice alone, and `Rr` the outer two.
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
    #[error("written out, this alg has more than {MAX_EXPANDED_LENGTH} moves")]
    TooLong,
    #[error("a puzzle read from a file has no left and right to mirror")]
    NoMirror,
}

impl fmt::Display for Alg {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Says whether a node is a solver's note of the length, such as `(21f)`, `(17f*)` or `(20h, 26q)`.
fn length_note<'a>(node: &'a Node<Word<'a>>) -> Option<&'a Word<'a>> {
    let Node::Group(group) = node else { return None };
    let is_count = |word: &Word<'_>| {
        let unit = word.text.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
        unit.len() < word.text.len()
            && matches!(unit.trim_end_matches('*'), "" | "f" | "q" | "h" | "s" | "htm" | "qtm")
    };
    let is_unit = |word: &Word<'_>| {
        ["moves", "move", "htm", "qtm", "stm", "etm", "obtm"].contains(&&*word.text.to_lowercase())
    };
    match (&group.first.0[..], &group.second.0[..]) {
        _ if group.repeat != 1 => None,
        ([Node::Move(count)], []) if is_count(count) => Some(count),
        ([Node::Move(count)], [Node::Move(other)]) if is_count(count) && is_count(other) => Some(count),
        ([Node::Move(count), Node::Move(unit)], []) if is_count(count) && is_unit(unit) => Some(unit),
        _ => None,
    }
}

impl Definition {
    /// Reads an alg as people type or paste it.
    pub fn read_alg(&self, text: &str, dialect: Dialect) -> Result<Alg, Located<AlgError>> {
        let mut syntax = alg::parse(text).map_err(|error| error.within(0))?;
        let mut reader = Reader::new(self, dialect);
        if syntax.normal.0.last().and_then(length_note).is_some_and(|word| reader.read(word).is_err()) {
            syntax.normal.0.pop();
        }
        let mut resolve = |word: &Word<'_>, nodes: &mut Vec<Node<Written>>| {
            nodes.extend(reader.read(word)?.iter().cloned().map(Node::Move));
            Ok(())
        };
        let mut tree = syntax.normal.try_map(&mut resolve)?;
        let on_inverse = Alg(syntax.on_inverse.try_map(&mut resolve)?);
        tree.0.extend(on_inverse.inverse().0.0);
        Ok(Alg(tree))
    }

    /// The effect of an alg that was read for this puzzle. Large repeats are taken as powers.
    pub fn effect(&self, alg: &Alg) -> Transform {
        self.tree_effect(&alg.0)
    }

    /// The turns of an alg written out, unless there are more than `limit`.
    pub(crate) fn turns_of(&self, alg: &Alg, limit: usize) -> Option<Vec<Turn>> {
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

    fn tree_effect(&self, tree: &Tree<Written>) -> Transform {
        let mut effect = Transform::identity(self.points());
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

    fn group_effect(&self, group: &Group<Written>) -> Transform {
        let parts = [self.tree_effect(&group.first), self.tree_effect(&group.second)];
        let once = group.brackets.parts().iter().fold(
            Transform::identity(self.points()),
            |effect, &(second, inverted)| {
                let part = &parts[usize::from(second)];
                if inverted { effect.then(&part.inverse()) } else { effect.then(part) }
            },
        );
        once.power(group.repeat)
    }
}

impl Alg {
    /// The alg that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let mut tree = self.0.clone();
        tree.invert(&|written| written.amount = -written.amount);
        Self(tree)
    }
}
