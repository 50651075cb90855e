//! The shape of an alg: brackets and repeats round moves. What a move is, the puzzle says.

mod parse;

use std::fmt;

pub use parse::SyntaxError;
pub(crate) use parse::{TypedWord, has_punctuation, parse, read_amount};

use crate::text::{Span, plain};

/// Moves and groups, in order.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tree<M>(pub Vec<Node<M>>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Node<M> {
    Move(M),
    Group(Box<Group<M>>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Group<M> {
    pub brackets: Brackets,
    pub first: Tree<M>,
    /// Empty in plain brackets.
    pub second: Tree<M>,
    pub repeat: i64,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Brackets {
    /// `(A)`
    Plain,
    /// `[A, B]` is `A B A' B'`.
    Commutator,
    /// `[A: B]` is `A B A'`.
    Conjugate,
}

impl<M> Default for Tree<M> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl Brackets {
    /// What one repeat of a group stands for, as (is the second part, is inverted).
    pub(crate) fn parts(self) -> &'static [(bool, bool)] {
        let commutator = &[(false, false), (true, false), (false, true), (true, true)];
        match self {
            Self::Plain => &commutator[..1],
            Self::Conjugate => &commutator[..3],
            Self::Commutator => commutator,
        }
    }
}

impl<M> Group<M> {
    /// The number of moves when written out, or `u64::MAX`. `cost` is that of one move.
    pub(crate) fn length(&self, cost: &impl Fn(&M) -> u64) -> u64 {
        self.length_from([self.first.length(cost), self.second.length(cost)])
    }

    /// Like [`Self::length`], from the lengths of the two parts.
    pub(crate) fn length_from(&self, lengths: [u64; 2]) -> u64 {
        let parts = self.brackets.parts().iter();
        let once = parts.fold(0, |sum: u64, &(second, _)| sum.saturating_add(lengths[usize::from(second)]));
        once.saturating_mul(self.repeat.unsigned_abs())
    }

    /// Visits every move as written out, with whether it is inverted.
    pub(crate) fn visit(&self, inverted: bool, visitor: &mut impl FnMut(&M, bool)) {
        let inverted = inverted != (self.repeat < 0);
        let parts = self.brackets.parts();
        for _ in 0..self.repeat.unsigned_abs() {
            for index in 0..parts.len() {
                let (second, flipped) = parts[if inverted { parts.len() - 1 - index } else { index }];
                if second { &self.second } else { &self.first }.visit(inverted != flipped, visitor);
            }
        }
    }
}

impl<M> Tree<M> {
    /// The number of moves when written out, or `u64::MAX`. `cost` is that of one move.
    pub(crate) fn length(&self, cost: &impl Fn(&M) -> u64) -> u64 {
        self.0.iter().fold(0, |sum: u64, node| {
            sum.saturating_add(match node {
                Node::Move(turn) => cost(turn),
                Node::Group(group) => group.length(cost),
            })
        })
    }

    /// Visits every move as written out, with whether it is inverted. No group may be empty.
    pub(crate) fn visit(&self, inverted: bool, visitor: &mut impl FnMut(&M, bool)) {
        for index in 0..self.0.len() {
            match &self.0[if inverted { self.0.len() - 1 - index } else { index }] {
                Node::Move(turn) => visitor(turn, inverted),
                Node::Group(group) => group.visit(inverted, visitor),
            }
        }
    }

    /// Replaces each move by the nodes that `replace` adds. Groups that stand for nothing are dropped.
    pub(crate) fn try_map<N, E>(
        &self,
        replace: &mut impl FnMut(&M, &mut Vec<Node<N>>) -> Result<(), E>,
    ) -> Result<Tree<N>, E> {
        let mut nodes = Vec::with_capacity(self.0.len());
        for node in &self.0 {
            match node {
                Node::Move(turn) => replace(turn, &mut nodes)?,
                Node::Group(group) => {
                    let (first, second) = (group.first.try_map(replace)?, group.second.try_map(replace)?);
                    if group.repeat != 0 && !(first.0.is_empty() && second.0.is_empty()) {
                        let (brackets, repeat, span) = (group.brackets, group.repeat, group.span.clone());
                        nodes.push(Node::Group(Box::new(Group { brackets, first, second, repeat, span })));
                    }
                }
            }
        }
        Ok(Tree(nodes))
    }

    /// Turns the alg into the one that undoes it, keeping its brackets.
    pub(crate) fn invert(&mut self, invert_move: &impl Fn(&mut M)) {
        self.0.reverse();
        for node in &mut self.0 {
            match node {
                Node::Move(turn) => invert_move(turn),
                Node::Group(group) => match group.brackets {
                    Brackets::Plain => group.first.invert(invert_move),
                    Brackets::Commutator => std::mem::swap(&mut group.first, &mut group.second),
                    Brackets::Conjugate => group.second.invert(invert_move),
                },
            }
        }
    }
}

/// The number in a word such as `x3` or `×3`, which may repeat the bracket before it.
pub(crate) fn spaced_repeat(word: &str) -> Option<i64> {
    let digits = word.strip_prefix(|symbol| matches!(plain(symbol), 'x' | 'X' | '*'))?;
    read_amount(digits).filter(|&times| times > 0 && !digits.is_empty())
}

/// Prints an amount as SiGN does: nothing for 1, `'` for -1, `2'` for -2.
pub(crate) struct Amount(pub i64);

impl fmt::Display for Amount {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.abs() != 1 {
            write!(formatter, "{}", self.0.abs())?;
        }
        formatter.write_str(if self.0 < 0 { "'" } else { "" })
    }
}

impl<M: fmt::Display> fmt::Display for Tree<M> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, node) in self.0.iter().enumerate() {
            formatter.write_str(if index > 0 { " " } else { "" })?;
            match node {
                // Straight after a bracket, `x3` would be read as a repeat.
                Node::Move(turn)
                    if index > 0
                        && matches!(self.0[index - 1], Node::Group(_))
                        && spaced_repeat(&turn.to_string()).is_some_and(|times| times > 2) =>
                {
                    write!(formatter, ". {turn}")?
                }
                Node::Move(turn) => turn.fmt(formatter)?,
                Node::Group(group) => {
                    let (first, second, repeat) = (&group.first, &group.second, Amount(group.repeat));
                    match group.brackets {
                        Brackets::Plain => write!(formatter, "({first}){repeat}")?,
                        Brackets::Commutator => write!(formatter, "[{first}, {second}]{repeat}")?,
                        Brackets::Conjugate => write!(formatter, "[{first}: {second}]{repeat}")?,
                    }
                }
            }
        }
        Ok(())
    }
}
