//! Faces, face turns, and sets of turns.

use std::fmt;
use std::ops::{BitAnd, BitOr, Not};

use crate::model::Metric;

/// A face of the cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CubeFace {
    /// Up.
    U,
    /// Right.
    R,
    /// Front.
    F,
    /// Down.
    D,
    /// Left.
    L,
    /// Back.
    B,
}

impl CubeFace {
    /// The faces, each three places from its opposite.
    pub(crate) const ALL: [Self; 6] = [Self::U, Self::R, Self::F, Self::D, Self::L, Self::B];

    fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|face| face.letter() == letter.to_ascii_uppercase())
    }

    pub(super) fn letter(self) -> char {
        b"URFDLB"[self as usize].into()
    }

    pub(super) fn opposite(self) -> Self {
        Self::ALL[(self as usize + 3) % 6]
    }
}

/// A symbol that stands where a face's letter should.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Expected a face turn of U, L, F, R, B or D, but found {0:?}.")]
pub(crate) struct NotATurn(pub char);

/// One of the 18 face turns. It prints as `R`, `R2` or `R'`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct FaceTurn(u8);

impl FaceTurn {
    pub(super) const COUNT: usize = 18;

    /// Turns `face` clockwise by `quarters`. Whole revolutions are no turn.
    pub(crate) fn new(face: CubeFace, quarters: usize) -> Option<Self> {
        (quarters % 4).checked_sub(1).map(|extra| Self::from_index(face as usize * 3 + extra))
    }

    /// Reads face letters in either case, each with an optional `2`, `3` or `'`. Spaces are optional.
    pub(crate) fn parse_all(text: &str) -> Result<Vec<Self>, NotATurn> {
        let mut symbols = text.chars().filter(|symbol| !symbol.is_whitespace()).peekable();
        let mut turns = Vec::new();
        while let Some(letter) = symbols.next() {
            let face = CubeFace::from_letter(letter).ok_or(NotATurn(letter))?;
            let count =
                symbols.next_if(|digit| ('1'..='3').contains(digit)).and_then(|digit| digit.to_digit(4));
            let direction =
                if symbols.next_if(|&mark| "'’′ʼ´`".contains(mark)).is_some() { 3 } else { 1 };
            turns.extend(Self::new(face, count.unwrap_or(1) as usize * direction));
        }
        Ok(turns)
    }

    /// Writes turns with a space between each two.
    pub(crate) fn join(turns: &[Self]) -> String {
        turns.iter().map(Self::to_string).collect::<Vec<_>>().join(" ")
    }

    /// All the turns, face by face.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        TurnSet::ALL
    }

    /// The face that turns.
    pub(crate) fn face(self) -> CubeFace {
        CubeFace::ALL[self.index() / 3]
    }

    /// The number of clockwise quarter turns: 1, 2 or 3.
    pub(crate) fn quarters(self) -> usize {
        self.index() % 3 + 1
    }

    /// The turn that undoes this one.
    #[must_use]
    pub(crate) fn inverse(self) -> Self {
        Self(self.0 + 2 - self.0 % 3 * 2)
    }

    /// What the turn adds to the length of a solution.
    #[inline(always)]
    pub(crate) fn cost(self, metric: Metric) -> u8 {
        1 + u8::from(metric == Metric::Quarter && self.quarters() == 2)
    }

    #[inline(always)]
    pub(super) fn from_index(index: usize) -> Self {
        Self(index as u8)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    /// 0 for U and D, 1 for R and L, 2 for F and B.
    #[inline(always)]
    pub(super) fn axis(self) -> usize {
        self.index() / 3 % 3
    }

    /// The turns that may come next, so that of two opposite faces U, R or F always turns first.
    #[inline(always)]
    pub(super) fn successors(self) -> TurnSet {
        const BY_TURN: [u32; 32] = {
            let (mut sets, mut turn) = ([0; 32], 0);
            while turn < FaceTurn::COUNT {
                let face = turn / 3;
                sets[turn] = TurnSet::ALL.0 & !(7 << (3 * face) | 7 << (3 * (face % 3)));
                turn += 1;
            }
            sets
        };
        TurnSet(BY_TURN[self.index() % 32])
    }
}

impl fmt::Display for FaceTurn {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.face().letter(), ["", "2", "'"][self.quarters() - 1])
    }
}

impl fmt::Debug for FaceTurn {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

pub(super) fn length(turns: &[FaceTurn], metric: Metric) -> usize {
    turns.iter().map(|turn| usize::from(turn.cost(metric))).sum()
}

/// The turns that undo `turns`.
pub(super) fn inverted(turns: &[FaceTurn]) -> Vec<FaceTurn> {
    turns.iter().rev().map(|turn| turn.inverse()).collect()
}

/// Joins turns of one face that are next to each other, or apart only by the opposite face.
pub(super) fn merged(turns: impl IntoIterator<Item = FaceTurn>) -> Vec<FaceTurn> {
    let mut kept: Vec<FaceTurn> = Vec::new();
    for turn in turns {
        let mut commuting = (0..kept.len()).rev().take_while(|&at| kept[at].axis() == turn.axis());
        let earlier = commuting.find(|&at| kept[at].face() == turn.face());
        let quarters = earlier.map_or(0, |at| kept.remove(at).quarters());
        kept.extend(FaceTurn::new(turn.face(), quarters + turn.quarters()));
    }
    kept
}

/// A set of turns, one bit each. Iterating empties it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct TurnSet(pub u32);

impl TurnSet {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self((1 << FaceTurn::COUNT) - 1);
    pub(crate) const CLOCKWISE: Self = Self(0o111_111);
    pub(crate) const HALVES: Self = Self(0o222_222);
    /// U, D and the half turns, which keep twists, flips and the middle layer.
    pub(crate) const PHASE_TWO: Self = Self(Self::on_axes(1).0 | Self::HALVES.0);

    /// The turns about the axes whose bits are set.
    #[inline(always)]
    pub(crate) const fn on_axes(axes: u32) -> Self {
        Self(((axes & 1) | (axes & 2) << 2 | (axes & 4) << 4) * 0o007_007)
    }

    #[inline(always)]
    pub(crate) fn all_if(condition: bool) -> Self {
        Self(Self::ALL.0 * u32::from(condition))
    }

    /// The turns that cost 1.
    pub(crate) fn steps(metric: Metric) -> Self {
        FaceTurn::all().filter(|turn| turn.cost(metric) == 1).collect()
    }

    #[inline(always)]
    pub(crate) fn contains(self, turn: FaceTurn) -> bool {
        self.0 >> turn.0 & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn size(self) -> u32 {
        self.0.count_ones()
    }
}

impl Iterator for TurnSet {
    type Item = FaceTurn;

    #[inline(always)]
    fn next(&mut self) -> Option<FaceTurn> {
        let first = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(FaceTurn(first as u8))
    }
}

impl FromIterator<FaceTurn> for TurnSet {
    fn from_iter<I: IntoIterator<Item = FaceTurn>>(turns: I) -> Self {
        Self(turns.into_iter().fold(0, |bits, turn| bits | 1 << turn.0))
    }
}

impl BitAnd for TurnSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for TurnSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for TurnSet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ Self::ALL.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn successors_give_the_known_numbers_of_canonical_sequences() {
        fn count(allowed: TurnSet, length: usize) -> usize {
            if length == 0 { 1 } else { allowed.map(|turn| count(turn.successors(), length - 1)).sum() }
        }
        assert_eq!([1, 2, 3, 4].map(|length| count(TurnSet::ALL, length)), [18, 243, 3240, 43254]);
    }

    #[test]
    fn merging_reaches_across_the_opposite_face_only() {
        let turn = |face, quarters| FaceTurn::new(face, quarters).unwrap();
        let (r, l, u) = (turn(CubeFace::R, 1), turn(CubeFace::L, 1), turn(CubeFace::U, 1));
        assert_eq!(merged([r, l, u, u.inverse(), r]), [l, turn(CubeFace::R, 2)]);
        assert_eq!(merged([r, u, r]), [r, u, r]);
    }
}
