//! The group order and the number of patterns, exact or between proven bounds.

use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::{Part, SEARCH_BUDGET, Structure};
use crate::model::{Definition, MoveSet};
use crate::runtime::{Allowance, Control, Stop};

/// A number that is proven to lie between two bounds, which are nearly always equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    /// It is at least this.
    pub low: BigUint,
    /// It is at most this.
    pub high: BigUint,
}

/// The three sizes of a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sizes {
    /// Every piece labelled, and the puzzle fixed in space.
    pub group_order: Count,
    /// Identical pieces merged.
    pub patterns: Count,
    /// Patterns that differ only by turning the whole puzzle merged: the figure that people publish.
    pub positions: Count,
}

/// A number as a product of small primes and what is left. It prints as `2^27 × 3^14 × 11`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Factors {
    /// Each prime with its exponent.
    pub primes: Vec<(u64, u64)>,
    /// 1, or a number with no factor below a million.
    pub rest: BigUint,
}

impl Count {
    /// What is certain of any moves of a puzzle.
    pub(crate) fn of_assemblies(definition: &Definition) -> Self {
        let high = product(definition.orbits.iter().map(|orbit| assemblies(orbit.slots, orbit.twists)));
        Self { low: BigUint::one(), high }
    }

    /// The number, if it is known exactly.
    pub fn exact(&self) -> Option<&BigUint> {
        Some(&self.low).filter(|low| **low == self.high)
    }

    /// Roughly the base-2 logarithm of the lower bound.
    pub fn bits(&self) -> f64 {
        let shift = self.low.bits().saturating_sub(53);
        ((&self.low >> shift).iter_u64_digits().next().unwrap_or(1) as f64).log2() + shift as f64
    }
}

impl From<BigUint> for Count {
    fn from(exact: BigUint) -> Self {
        Self { low: exact.clone(), high: exact }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exact() {
            Some(exact) => write!(formatter, "{exact}"),
            None => write!(formatter, "between {} and {}", self.low, self.high),
        }
    }
}

impl Factors {
    /// Finds the factors below a million.
    pub(crate) fn of(number: &BigUint) -> Self {
        let (mut primes, mut rest) = (Vec::new(), number.clone());
        // Past the primes that a group order can have, trial division of a huge number is not worth it.
        let limit = if number.bits() > 2000 { 20_000 } else { 1_000_000 };
        for candidate in std::iter::once(2u64).chain((3..limit).step_by(2)) {
            if rest < BigUint::from(candidate * candidate) {
                primes.extend(rest.iter_u64_digits().filter(|&last| last > 1).map(|last| (last, 1)));
                rest = BigUint::one();
                break;
            }
            let mut exponent = 0;
            // Large powers go first, since each division takes as long as the number is.
            let steps: &[u32] = if (&rest % candidate).is_zero() { &[1024, 32, 1] } else { &[] };
            for &step in steps {
                let divisor = BigUint::from(candidate).pow(step);
                while let Some((quotient, _)) =
                    Some(rest.div_rem(&divisor)).filter(|(_, remainder)| remainder.is_zero())
                {
                    (rest, exponent) = (quotient, exponent + u64::from(step));
                }
            }
            primes.extend((exponent > 0).then_some((candidate, exponent)));
        }
        Self { primes, rest }
    }
}

impl fmt::Display for Factors {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = |&(prime, exponent): &(u64, u64)| {
            if exponent == 1 { prime.to_string() } else { format!("{prime}^{exponent}") }
        };
        let rest = (!self.rest.is_one()).then(|| format!("{} (not factored)", self.rest));
        let factors: Vec<String> = self.primes.iter().map(power).chain(rest).collect();
        formatter.write_str(&if factors.is_empty() { "1".into() } else { factors.join(" × ") })
    }
}

/// Multiplies in pairs, so that large numbers meet only near the end.
pub(crate) fn product(factors: impl IntoIterator<Item = BigUint>) -> BigUint {
    let mut factors: Vec<BigUint> = factors.into_iter().collect();
    while factors.len() > 1 {
        factors = factors.chunks(2).map(|pair| pair.iter().product()).collect();
    }
    factors.pop().unwrap_or_else(BigUint::one)
}

pub(crate) fn factorial(count: usize) -> BigUint {
    // Three factors of at most a million fit a word.
    product(
        (1..=count as u64)
            .step_by(3)
            .map(|first| (first..=(first + 2).min(count as u64)).product::<u64>().into()),
    )
}

/// The distinct primes that divide a small number.
pub(crate) fn prime_factors(mut number: usize) -> Vec<usize> {
    let mut primes = Vec::new();
    let mut candidate = 2;
    while candidate * candidate <= number {
        primes.extend(number.is_multiple_of(candidate).then_some(candidate));
        while number.is_multiple_of(candidate) {
            number /= candidate;
        }
        candidate += 1;
    }
    primes.extend((number > 1).then_some(number));
    primes
}

/// The ways to place and twist labelled pieces.
pub(crate) fn assemblies(slots: usize, twists: usize) -> BigUint {
    factorial(slots) * BigUint::from(twists).pow(slots as u32)
}

impl Part {
    pub(super) fn assemblies(&self) -> BigUint {
        assemblies(self.action.track.slots(), self.action.track.twists)
    }

    /// The ways to place and twist the track's pieces that look different in the target.
    pub(super) fn visible_assemblies(&self) -> BigUint {
        let twists = self.action.track.twists;
        self.assemblies()
            / product(
                self.hidden.classes.iter().map(|&(count, period, _)| assemblies(count, twists / period)),
            )
    }
}

impl Structure {
    /// The number of elements of the group.
    pub(crate) fn group_order(&self) -> Count {
        let chain = self.matcher.chain();
        let giants = self.parts.iter().filter(|part| part.is_giant);
        let order =
            product(giants.map(|part| part.assemblies() / (2 * part.action.track.twists))) * chain.order();
        if chain.is_complete() {
            order.into()
        } else {
            Count { low: order, high: product(self.parts.iter().map(Part::assemblies)) }
        }
    }

    /// The number of positions that look different, with the puzzle fixed in space.
    pub(crate) fn patterns(&self, control: &Control) -> Result<Count, Stop> {
        // The signs and sums that show are counted with the quotient.
        let within = |part: &Part| {
            part.visible_assemblies()
                / (part.hidden.modulus * if part.hidden.twins.is_some() { 1 } else { 2 })
        };
        let giants = product(self.parts.iter().filter(|part| part.is_giant).map(within));
        let most = || product(self.parts.iter().map(Part::visible_assemblies));
        let count = match self
            .matcher
            .chain()
            .is_complete()
            .then(|| self.matcher.count_images(&mut Allowance::new(SEARCH_BUDGET, control)))
        {
            Some(Ok(images)) => (giants * images).into(),
            Some(Err(bound)) => {
                Count { low: &giants * self.matcher.least_images(), high: most().min(giants * bound) }
            }
            None => Count { low: giants * self.matcher.least_images(), high: most() },
        };
        control.check().map(|()| count)
    }

    /// All three sizes. The structure is that of `moves`.
    pub(crate) fn sizes(&self, moves: &MoveSet, control: &Control) -> Result<Sizes, Stop> {
        let patterns = self.patterns(control)?;
        let positions = self.positions(moves, &patterns, control);
        control.check().map(|()| Sizes { group_order: self.group_order(), positions, patterns })
    }
}
