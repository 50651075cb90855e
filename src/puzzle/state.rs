//! Positions that know their puzzle.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error as _};
use serde::{Serialize, Serializer};

use super::{Alg, Puzzle};
use crate::error::Error;
use crate::model::{Definition, MoveSet, Pattern, Steps};
use crate::perm::{OtherPuzzle, Transform};

/// A position of one puzzle. Identical pieces look alike in it.
///
/// It serialises as its labels, and a `&Puzzle` is the [`DeserializeSeed`] that reads them back.
#[derive(Clone)]
pub struct State {
    definition: Arc<Definition>,
    pub(crate) pattern: Pattern,
}

impl State {
    pub(crate) fn new(definition: &Arc<Definition>, pattern: Pattern) -> Self {
        Self { definition: definition.clone(), pattern }
    }

    /// How each point looks: the least point that looks the same when the puzzle is solved.
    ///
    /// Points are numbered orbit by orbit, slot by slot, and clockwise within a slot.
    pub fn labels(&self) -> &[u32] {
        self.pattern.labels()
    }

    /// The position after an alg.
    pub fn after(&self, alg: &Alg) -> Result<Self, Error> {
        let effect = self.definition.effect(alg.tree_in(&self.definition)?);
        Ok(Self::new(&self.definition, self.pattern.then(&effect)))
    }

    /// The position after a transform.
    pub fn then(&self, transform: &Transform) -> Result<Self, Error> {
        Ok(Self::new(
            &self.definition,
            self.pattern.then(transform.of_puzzle(self.definition.fingerprint())?),
        ))
    }

    pub(crate) fn pattern_in(&self, definition: &Definition) -> Result<&Pattern, OtherPuzzle> {
        self.definition.check_same(definition, "position").map(|()| &self.pattern)
    }
}

impl Puzzle {
    /// The position with these [labels](State::labels). It has the right pieces, but may be unreachable.
    pub fn state(&self, labels: Vec<u32>) -> Result<State, Error> {
        let pattern = Some(Pattern::from_labels(labels))
            .filter(|pattern| pattern.labels().len() == self.definition.points());
        let is_assembly = |pattern: &Pattern| {
            self.definition
                .transform_to(pattern)
                .is_some_and(|way| self.definition.solved().then(&way) == *pattern)
        };
        Ok(self.own(pattern.filter(is_assembly).ok_or(OtherPuzzle("list of labels"))?))
    }

    pub(crate) fn own(&self, pattern: Pattern) -> State {
        State::new(&self.definition, pattern)
    }
}

impl MoveSet {
    /// The position after some steps.
    ///
    /// # Panics
    /// If they are of different puzzles. [`State::after`] returns an error instead.
    pub fn after(&self, state: &State, steps: &Steps) -> State {
        state.after(&self.alg(steps)).unwrap_or_else(|error| panic!("{error}"))
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.pattern_in(&other.definition) == Ok(&other.pattern)
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.pattern.hash(hasher);
    }
}

impl fmt::Debug for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "State({}, {:?})", self.definition.name(), self.labels())
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.labels().serialize(serializer)
    }
}

impl<'de> DeserializeSeed<'de> for &Puzzle {
    type Value = State;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<State, D::Error> {
        self.state(Vec::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
