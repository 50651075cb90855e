//! Moves in packed form, with the arithmetic of words and their effects.

use crate::model::{Merger, Step};
use crate::perm::{Layout, Packed, Permutation};
use crate::runtime::{Control, Grant, Stop};

/// Steps, and what they do.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub steps: Vec<Step>,
    pub effect: Packed,
    pub inverse: Packed,
}

#[derive(Debug)]
pub(crate) struct PackedMoves {
    pub layout: Layout,
    /// For each move, its powers from 0.
    powers: Vec<Vec<Packed>>,
    _grant: Grant,
}

impl PackedMoves {
    pub(crate) fn new(
        points: usize,
        moves: &[Permutation],
        merger: &Merger,
        control: &Control,
    ) -> Result<Self, Stop> {
        let layout = Layout::new(points, moves);
        let grant = control.grant(layout.bytes().saturating_mul(merger.steps.len() + moves.len()))?;
        let powers = |(turn, index): (&Permutation, u16)| {
            let once = layout.pack(turn).expect("the layout was made for these");
            let next = |power: &Packed| Some(layout.compose(power, &once));
            let powers = std::iter::successors(Some(layout.identity().clone()), next);
            control.check().map(|()| powers.take(merger.powers(index).count() + 1).collect())
        };
        Ok(Self {
            powers: moves.iter().zip(0..).map(powers).collect::<Result<_, _>>()?,
            layout,
            _grant: grant,
        })
    }

    pub(crate) fn effect(&self, step: Step) -> &Packed {
        &self.powers[usize::from(step.index)][usize::from(step.power)]
    }

    pub(crate) fn word(&self, steps: Vec<Step>) -> Word {
        let (mut effect, mut scratch) = (self.layout.identity().clone(), self.layout.identity().clone());
        for &step in &steps {
            self.layout.compose_into(&effect, self.effect(step), &mut scratch);
            std::mem::swap(&mut effect, &mut scratch);
        }
        Word { steps, inverse: effect.inverse(), effect }
    }

    pub(crate) fn product(&self, first: &Word, next: &Word, merger: &Merger) -> Word {
        let mut steps = first.steps.clone();
        merger.extend(&mut steps, next.steps.iter().copied());
        Word {
            steps,
            effect: self.layout.compose(&first.effect, &next.effect),
            inverse: self.layout.compose(&next.inverse, &first.inverse),
        }
    }
}

impl Word {
    pub(crate) fn inverted(&self, merger: &Merger) -> Self {
        Self {
            steps: merger.inverse(&self.steps).collect(),
            effect: self.inverse.clone(),
            inverse: self.effect.clone(),
        }
    }
}
