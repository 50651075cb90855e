//! Short algs that move few pieces, in dictionary order, so that those which cancel into a sequence lie together.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::runtime::parallel::*;
use crate::runtime::{Control, Stop};

use super::tracker::{Arrow, PieceTracker};
use crate::model::Step;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Library {
    entries: Vec<LibraryEntry>,
    steps: Vec<Step>,
    arrows: Vec<Arrow>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct LibraryEntry {
    steps: u32,
    arrows: u32,
    length: u16,
    moved: u16,
}

impl Library {
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(crate) fn word(&self, index: usize) -> &[Step] {
        self.word_of(&self.entries[index])
    }

    #[inline]
    fn word_of(&self, entry: &LibraryEntry) -> &[Step] {
        &self.steps[entry.steps as usize..][..entry.length.into()]
    }

    #[inline]
    pub(crate) fn arrows(&self, index: usize) -> &[Arrow] {
        let entry = &self.entries[index];
        &self.arrows[entry.arrows as usize..][..entry.moved.into()]
    }

    fn push(&mut self, word: &[Step], arrows: &[Arrow]) {
        let (length, moved) = (word.len() as u16, arrows.len() as u16);
        self.entries.push(LibraryEntry {
            steps: self.steps.len() as u32,
            arrows: self.arrows.len() as u32,
            length,
            moved,
        });
        self.steps.extend(word);
        self.arrows.extend(arrows);
    }

    /// Adds an alg started from each of its first `shifts` steps. Each is a conjugate of the same length.
    pub(crate) fn add(
        &mut self,
        word: &mut [Step],
        arrows: &mut [Arrow],
        shifts: usize,
        tracker: &PieceTracker,
    ) {
        for _ in 0..shifts {
            self.push(word, arrows);
            arrows.iter_mut().for_each(|(from, to)| {
                (*from, *to) = (tracker.follow(*from, word[0]), tracker.follow(*to, word[0]))
            });
            word.rotate_left(1);
        }
    }

    /// The memory of this many algs, steps and arrows.
    pub(crate) fn bytes_for(algs: usize, steps: usize, arrows: usize) -> usize {
        algs * size_of::<LibraryEntry>() + steps * size_of::<Step>() + arrows * size_of::<Arrow>()
    }

    pub(crate) fn bytes(&self) -> usize {
        Self::bytes_for(self.len(), self.steps.len(), self.arrows.len())
    }

    /// Its algs that move three pieces.
    pub(crate) fn of_three_pieces(&self) -> Self {
        let mut few = Self::default();
        for alg in (0..self.len()).filter(|&alg| self.arrows(alg).len() == 3) {
            few.push(self.word(alg), self.arrows(alg));
        }
        few
    }

    /// The algs of all parts in order, without repeats, and laid out in memory in that order.
    pub(crate) fn joined(parts: &[Self], control: &Control) -> Result<Self, Stop> {
        control.check()?;
        // The first steps make the key, so that sorting seldom has to look further.
        let key = |word: &[Step]| {
            word.iter()
                .chain(&[Step { index: 0, power: 0 }])
                .take(2)
                .fold(0u64, |key, step| key << 32 | u64::from(step.index) << 16 | u64::from(step.power))
        };
        let places = parts.iter().zip(0u32..).flat_map(|(part, number)| {
            (0..part.len()).map(move |index| (key(part.word(index)), number, index as u32))
        });
        let mut places: Vec<(u64, u32, u32)> = places.collect();
        let word = |&(_, part, index): &(u64, u32, u32)| parts[part as usize].word(index as usize);
        places
            .par_sort_unstable_by(|one, other| one.0.cmp(&other.0).then_with(|| word(one).cmp(word(other))));
        places.dedup_by(|one, other| one.0 == other.0 && word(one) == word(other));
        let mut joined = Self {
            entries: Vec::with_capacity(places.len()),
            steps: Vec::with_capacity(parts.iter().map(|part| part.steps.len()).sum()),
            arrows: Vec::with_capacity(parts.iter().map(|part| part.arrows.len()).sum()),
        };
        for (index, place) in places.iter().enumerate() {
            if index % 4096 == 0 {
                control.check()?;
            }
            joined.push(word(place), parts[place.1 as usize].arrows(place.2 as usize));
        }
        Ok(joined)
    }

    /// The most of `steps` with which any alg starts.
    pub(crate) fn longest_prefix(&self, steps: impl Iterator<Item = Step>) -> usize {
        let mut range = 0..self.len();
        let goes_on = |(depth, step): &(usize, Step)| {
            range = self.narrowed(range.clone(), *depth, *step..=*step);
            !range.is_empty()
        };
        steps.enumerate().take_while(goes_on).count()
    }

    /// Of algs that agree before `depth`, those whose step there lies in `steps`.
    #[inline]
    pub(crate) fn narrowed(
        &self,
        range: Range<usize>,
        depth: usize,
        steps: std::ops::RangeInclusive<Step>,
    ) -> Range<usize> {
        let entries = &self.entries[range.clone()];
        let first = entries.partition_point(|entry| self.word_of(entry).get(depth) < Some(steps.start()));
        let count =
            entries[first..].partition_point(|entry| self.word_of(entry).get(depth) <= Some(steps.end()));
        range.start + first..range.start + first + count
    }
}
