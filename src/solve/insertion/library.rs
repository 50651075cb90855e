//! Short algs that move few pieces, in dictionary order, so that those which cancel into a sequence lie together.

use std::ops::Range;

use rayon::prelude::*;

use super::board::{Arrow, Board};
use super::stored::{put, take};
use crate::puzzle::Step;

#[derive(Clone, Debug, Default)]
pub struct Library {
    entries: Vec<Entry>,
    steps: Vec<Step>,
    arrows: Vec<Arrow>,
}

#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Entry {
    steps: u32,
    arrows: u32,
    length: u16,
    moved: u16,
}

impl Library {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn word(&self, index: usize) -> &[Step] {
        self.word_of(&self.entries[index])
    }

    #[inline]
    fn word_of(&self, entry: &Entry) -> &[Step] {
        &self.steps[entry.steps as usize..][..entry.length.into()]
    }

    #[inline]
    pub fn arrows(&self, index: usize) -> &[Arrow] {
        let entry = &self.entries[index];
        &self.arrows[entry.arrows as usize..][..entry.moved.into()]
    }

    fn push(&mut self, word: &[Step], arrows: &[Arrow]) {
        let (length, moved) = (word.len() as u16, arrows.len() as u16);
        self.entries.push(Entry {
            steps: self.steps.len() as u32,
            arrows: self.arrows.len() as u32,
            length,
            moved,
        });
        self.steps.extend(word);
        self.arrows.extend(arrows);
    }

    /// Adds an alg started from each of its first `shifts` steps. Each is a conjugate of the same length.
    pub fn add(&mut self, word: &mut [Step], arrows: &mut [Arrow], shifts: usize, board: &Board) {
        for _ in 0..shifts {
            self.push(word, arrows);
            arrows.iter_mut().for_each(|(from, to)| {
                (*from, *to) = (board.follow(*from, word[0]), board.follow(*to, word[0]))
            });
            word.rotate_left(1);
        }
    }

    pub fn encode(&self, bytes: &mut Vec<u8>) {
        put(bytes, &self.entries);
        put(bytes, &self.steps.iter().map(|step| [step.index, step.power]).collect::<Vec<_>>());
        put(bytes, &self.arrows.iter().map(|&(from, to)| [from, to]).collect::<Vec<_>>());
    }

    pub fn decode(bytes: &mut &[u8]) -> Option<Self> {
        Some(Self {
            entries: take(bytes)?,
            steps: take(bytes)?.into_iter().map(|[index, power]: [u16; 2]| Step { index, power }).collect(),
            arrows: take::<[u32; 2]>(bytes)?.into_iter().map(Arrow::from).collect(),
        })
    }

    /// Its algs that move three pieces.
    pub fn of_three_pieces(&self) -> Self {
        let mut few = Self::default();
        (0..self.len())
            .filter(|&alg| self.arrows(alg).len() == 3)
            .for_each(|alg| few.push(self.word(alg), self.arrows(alg)));
        few
    }

    /// The algs of all parts in order, without repeats, and laid out in memory in that order.
    pub fn joined(parts: &[Self]) -> Self {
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
        let mut joined = Self::default();
        places
            .iter()
            .for_each(|place| joined.push(word(place), parts[place.1 as usize].arrows(place.2 as usize)));
        joined
    }

    /// The most of `steps` with which any alg starts.
    pub fn longest_prefix(&self, steps: impl Iterator<Item = Step>) -> usize {
        let mut range = 0..self.len();
        let goes_on = |(depth, step): &(usize, Step)| {
            range = self.narrowed(range.clone(), *depth, *step..=*step);
            !range.is_empty()
        };
        steps.enumerate().take_while(goes_on).count()
    }

    /// Of algs that agree before `depth`, those whose step there lies in `steps`.
    #[inline]
    pub fn narrowed(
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
