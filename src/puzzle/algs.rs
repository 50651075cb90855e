//! Algs that know their puzzle.

use std::fmt;
use std::sync::Arc;

use super::Puzzle;
use crate::error::{Cause, Error};
use crate::model::{AlgError, AlgTree, Definition, MAX_EXPANDED_LENGTH, MoveSet, Steps};
use crate::perm::{OtherPuzzle, Transform};
use crate::runtime::Random;
use crate::solve::algs::random_moves;

/// A sequence of one puzzle's moves, with its brackets. It prints as SiGN. The default is empty, and fits any puzzle.
#[derive(Clone, Default)]
pub struct Alg {
    definition: Option<Arc<Definition>>,
    pub(crate) tree: AlgTree,
}

impl Alg {
    pub(crate) fn new(definition: &Arc<Definition>, tree: AlgTree) -> Self {
        Self { definition: Some(definition.clone()), tree }
    }

    pub(crate) fn tree_in(&self, definition: &Definition) -> Result<&AlgTree, OtherPuzzle> {
        self.definition.iter().try_for_each(|own| own.check_same(definition, "alg")).map(|()| &self.tree)
    }

    /// The number of its moves, written out. It stops at `u64::MAX`.
    pub fn moves(&self) -> u64 {
        self.tree.moves()
    }

    /// The alg that undoes it.
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self { definition: self.definition.clone(), tree: self.tree.inverse() }
    }

    /// This alg followed by `next`.
    pub fn then(self, next: Self) -> Result<Self, Error> {
        if let Some(definition) = &self.definition {
            next.tree_in(definition)?;
        }
        Ok(Self { definition: self.definition.or(next.definition), tree: self.tree.then(next.tree) })
    }

    /// With its brackets and repeats written out.
    pub fn expand(&self) -> Result<Self, Error> {
        self.rewritten(Definition::expand)
    }

    /// Written out, with turns of the same slices merged across the moves that commute with them.
    pub fn simplify(&self) -> Result<Self, Error> {
        self.rewritten(Definition::simplify)
    }

    /// As seen in a mirror that swaps left and right.
    pub fn mirror(&self) -> Result<Self, Error> {
        self.rewritten(Definition::mirror)
    }

    fn rewritten(
        &self,
        rewrite: fn(&Definition, &AlgTree) -> Result<AlgTree, AlgError>,
    ) -> Result<Self, Error> {
        let Some(definition) = &self.definition else { return Ok(Self::default()) };
        Ok(Self::new(definition, rewrite(definition, &self.tree)?))
    }
}

impl Puzzle {
    /// Reads an alg as people type or paste it.
    pub fn alg(&self, text: &str) -> Result<Alg, Error> {
        self.read_story(text, &Default::default())?.value.into_moves()
    }

    /// What an alg does. Large repeats are taken as powers.
    pub fn effect(&self, alg: &Alg) -> Result<Transform, Error> {
        let permutation = self.definition.effect(alg.tree_in(&self.definition)?);
        Ok(Transform { puzzle: self.definition.fingerprint(), permutation })
    }
}

impl MoveSet {
    /// Steps as an alg, of the puzzle that they belong to.
    pub fn alg(&self, steps: &Steps) -> Alg {
        Alg::new(steps.moves.definition(), steps.moves.tree(&steps.steps))
    }

    /// `length` random moves, no two of which merge. A seed and an index give the same ones everywhere.
    pub fn random_steps(&self, length: usize, seed: u64, index: u64) -> Result<Steps, Error> {
        if length as u64 > MAX_EXPANDED_LENGTH {
            return Err(AlgError::TooLong.into());
        }
        let steps = random_moves(self, length, &mut Random::stream(seed, index));
        if steps.len() < length {
            Err(Cause::AllCommute(steps.len()).into())
        } else {
            Ok(self.sequence(steps))
        }
    }
}

impl fmt::Display for Alg {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tree.fmt(formatter)
    }
}

impl fmt::Debug for Alg {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Alg({self})")
    }
}
