//! What a network sees of a position: only what the group that the phase aims at leaves alone.
//!
//! A *single* is the place of a piece, which is known only by its orbit under that group. A *pair* is the places of
//! two neighbours that the group holds together and the phase's moves do not. Each value of either is a *row*.

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::Board;
use super::link::Link;
use super::places::Places;
use super::signs::{Sign, signs};
use super::sorts::{Pair, Sort, closure, pairs, singles};
use super::step_set::StepSet;
use crate::perm::{Point, connected};
use crate::solve::exact::compact::mix;

pub(super) type Row = u16;

/// With more, the sums of a network's first layer could overflow.
const MOST_PROBES: usize = 256;
const MOST_ROWS: usize = 20_000;
const MOST_GOALS: usize = 5000;
const GOAL_BITS: u64 = (1 << 28) - 1;

/// Where to look up the row for the places of two stickers. A single has one sticker twice.
#[derive(Clone, Copy, Debug)]
struct FeatureProbe {
    stickers: [u8; 2],
    stride: u16,
    first: u32,
    /// Probes of the same regions of the board have the same number.
    part: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Features {
    probes: Vec<FeatureProbe>,
    /// Each with its first row, and the parts that it needs beside it. They are numbered after the probes.
    signs: Vec<(Sign, Row, Vec<u16>)>,
    row_at: Vec<Row>,
    pub rows: usize,
    /// For each row. Their sum is a position's digest.
    keys: Vec<u64>,
    /// For each row of a single or a pair: its number, a probe that can have it, and places at which it does.
    examples: Vec<(Row, FeatureProbe, [u8; 2])>,
    /// The low bits of the digest of every goal position, for each way to hold it.
    goal_digests: Vec<u64>,
    /// The whole digests of the goal positions, if they are few. Twins in different orbits make more than one.
    goals: Option<FxHashSet<u64>>,
}

/// What some steps make of each row.
pub(super) struct Successors<'a> {
    features: &'a Features,
    steps: Vec<&'a Places>,
    /// For each row and step, the key of the row that follows.
    keys: Vec<u64>,
}

impl Successors<'_> {
    /// Writes the digest of the position after each step.
    #[inline(always)]
    pub(super) fn write(&self, position: &Places, digests: &mut [u64]) {
        for (digest, step) in digests.iter_mut().zip(&self.steps) {
            *digest = self.features.digest_of_signs(|sticker| step.place(position.place(sticker)));
        }
        for probe in &self.features.probes {
            let keys = &self.keys[usize::from(self.features.row(probe, position)) * self.steps.len()..];
            digests.iter_mut().zip(keys).for_each(|(digest, &key)| *digest = digest.wrapping_add(key));
        }
    }
}

impl Features {
    /// `None` if there are none, or too many. Each of `goals` is the solved puzzle, held some way.
    pub(super) fn new(board: &Board, link: Link, goals: &[Places], is_ignored: &[bool]) -> Option<Self> {
        let mut sorts: Vec<Sort> = singles(board, link).into_iter().chain(pairs(board, link)).collect();
        sorts.retain(|sort| !is_ignored[sort.stickers[0].0] && !is_ignored[sort.stickers[0].1]);
        let mut features = Self {
            probes: Vec::new(),
            signs: Vec::new(),
            row_at: Vec::new(),
            rows: 0,
            keys: Vec::new(),
            examples: Vec::new(),
            goal_digests: Vec::new(),
            goals: None,
        };
        let stickers: Vec<Pair> = sorts.iter().flat_map(|sort| sort.stickers.clone()).collect();
        let pairs: Vec<Pair> = stickers.iter().copied().filter(|(one, other)| one != other).collect();
        let signs = signs(board, link, &pairs, is_ignored);
        (1..=MOST_PROBES).contains(&(stickers.len() + signs.len())).then_some(())?;
        let regions = board.regions(link.from);
        for sign in signs {
            let parts = sign.mingled.iter().map(|&point| part_of(&regions, (point, point))).collect();
            features.signs.push((sign, features.rows as Row, parts));
            features.keys.extend([0, 1].map(|value| mix(!(features.rows as u64 + value))));
            features.rows += 2;
        }
        for sort in &sorts {
            features.add(board, link, goals, sort);
        }
        features.goal_digests = goals.iter().map(|goal| features.digest(goal) & GOAL_BITS).collect();
        (features.rows <= MOST_ROWS).then_some(())?;
        let found = features.distinct(board, link.within(), goals, MOST_GOALS);
        features.goals =
            (found.len() < MOST_GOALS).then(|| found.iter().map(|goal| features.digest(goal)).collect());
        Some(features)
    }

    /// The positions with different features to which a level takes `starts`, the nearest first: all, or about `most`.
    pub(super) fn distinct(
        &self,
        board: &Board,
        level: StepSet,
        starts: &[Places],
        most: usize,
    ) -> Vec<Places> {
        let (steps, mut found, mut next) = (board.generators(level), starts.to_vec(), 0);
        let mut seen: FxHashSet<u64> = starts.iter().map(|start| self.digest(start)).collect();
        while next < found.len() && found.len() < most {
            for &step in &steps {
                let position = found[next].then(&board.steps[step].places);
                if seen.insert(self.digest(&position)) {
                    found.push(position);
                }
            }
            next += 1;
        }
        found
    }

    /// Gives a row to each value that the sort can take in the phase.
    fn add(&mut self, board: &Board, link: Link, goals: &[Places], sort: &Sort) {
        let is_single = sort.stickers[0].0 == sort.stickers[0].1;
        let (first, stride) = (self.row_at.len(), if is_single { 0 } else { board.points() });
        self.row_at.resize(first + (stride + 1) * board.points(), 0);
        let regions = board.regions(link.from);
        for &(one, other) in &sort.stickers {
            let (stickers, part) = ([one as u8, other as u8], part_of(&regions, (one, other)));
            self.probes.push(FeatureProbe { stickers, stride: stride as u16, first: first as u32, part });
        }
        let value = |(one, other): Pair| match (sort.is_by_slot, sort.is_unordered) {
            (true, _) => (board.slots[one], board.slots[other]),
            (_, true) => (one.min(other), one.max(other)),
            _ => (one, other),
        };
        let held = |goal: &Places| {
            sort.stickers.iter().map(|&(one, other)| (goal.place(one), goal.place(other))).collect::<Vec<_>>()
        };
        let homes: Vec<Pair> = goals.iter().flat_map(held).collect();
        // Goal positions agree in how many features lie in each orbit of their group.
        let mut orbit_of: FxHashMap<Pair, usize> = FxHashMap::default();
        for &home in &homes {
            if !orbit_of.contains_key(&value(home)) {
                let (name, orbit) = (first + orbit_of.len(), closure(board, link.within(), vec![home]));
                orbit_of.extend(orbit.into_iter().map(|pair| (value(pair), name)));
            }
        }
        let probe = self.probes[self.probes.len() - 1];
        let mut row_of: FxHashMap<Pair, Row> = FxHashMap::default();
        let mut reachable = closure(board, link.from, homes);
        reachable.sort_unstable();
        for pair in reachable {
            let row = *row_of.entry(value(pair)).or_insert_with(|| {
                let own = mix(!(self.rows as u64));
                let orbit = orbit_of.get(&value(pair));
                self.keys
                    .push(own & !GOAL_BITS | orbit.map_or(own, |&name| mix(name as u64 + 1)) & GOAL_BITS);
                self.examples.push((self.rows as Row, probe, [pair.0 as u8, pair.1 as u8]));
                self.rows += 1;
                (self.rows - 1) as Row
            });
            self.row_at[first + pair.0 * stride + pair.1] = row;
        }
    }

    /// Its features by number, in groups of which each by itself says how a step will change it.
    pub(super) fn parts(&self) -> Vec<Vec<usize>> {
        let first_of = |part: &u16| {
            self.probes.iter().position(|probe| probe.part == *part).map(|number| number as Point)
        };
        let needs = self
            .probes
            .iter()
            .map(|probe| std::slice::from_ref(&probe.part))
            .chain(self.signs.iter().map(|(.., parts)| &parts[..]));
        let arrows = needs
            .zip(0..)
            .flat_map(|(parts, number)| parts.iter().filter_map(first_of).map(move |first| (first, number)));
        let names = connected(self.len(), arrows);
        let mut numbers: Vec<usize> = (0..self.len()).collect();
        numbers.sort_by_key(|&number| names[number]);
        numbers.chunk_by(|&one, &other| names[one] == names[other]).map(Vec::from).collect()
    }

    /// Only the features with these numbers.
    pub(super) fn only(&self, numbers: &[usize]) -> Self {
        let sign = |number: &usize| self.signs.get(number.checked_sub(self.probes.len())?).cloned();
        let probes = numbers.iter().filter_map(|&number| self.probes.get(number).copied()).collect();
        Self { probes, signs: numbers.iter().filter_map(sign).collect(), ..self.clone() }
    }

    /// The number of rows that a position has.
    pub(super) fn len(&self) -> usize {
        self.probes.len() + self.signs.len()
    }

    #[inline(always)]
    fn row(&self, probe: &FeatureProbe, position: &Places) -> Row {
        let [one, other] = probe.stickers.map(|sticker| position.place(sticker.into()));
        self.row_at[probe.first as usize + one * usize::from(probe.stride) + other]
    }

    #[inline(always)]
    pub(super) fn read(&self, position: &Places, rows: &mut [Row]) {
        for (probe, row) in self.probes.iter().zip(&mut *rows) {
            *row = self.row(probe, position);
        }
        for ((sign, first, _), row) in self.signs.iter().zip(&mut rows[self.probes.len()..]) {
            *row = first + sign.of(|sticker| position.place(sticker)) as Row;
        }
    }

    /// Equal for positions that a network cannot tell apart.
    #[inline(always)]
    pub(super) fn digest(&self, position: &Places) -> u64 {
        let mut sum = self.digest_of_signs(|sticker| position.place(sticker));
        for probe in &self.probes {
            sum = sum.wrapping_add(self.keys[usize::from(self.row(probe, position))]);
        }
        sum
    }

    #[inline(always)]
    fn digest_of_signs(&self, place: impl Fn(usize) -> usize + Copy) -> u64 {
        let mut sum = 0u64;
        for (sign, first, _) in &self.signs {
            sum = sum.wrapping_add(self.keys[usize::from(*first) + sign.of(place)]);
        }
        sum
    }

    /// Makes ready to find the digests of all of a position's children at once.
    pub(super) fn successors<'a>(&'a self, steps: Vec<&'a Places>) -> Successors<'a> {
        let mut keys = vec![0; self.rows * steps.len()];
        for &(row, probe, stickers) in &self.examples {
            for (key, step) in keys[usize::from(row) * steps.len()..].iter_mut().zip(&steps) {
                *key = self.keys[usize::from(self.row(&FeatureProbe { stickers, ..probe }, step))];
            }
        }
        Successors { features: self, steps, keys }
    }

    /// True of the digest of every goal position, and of few others.
    #[inline(always)]
    pub(super) fn may_be_goal(&self, digest: u64) -> bool {
        self.goal_digests.contains(&(digest & GOAL_BITS))
            && self.goals.as_ref().is_none_or(|goals| goals.contains(&digest))
    }

    /// Which of the goals a position may be.
    pub(super) fn goals_like(&self, position: &Places) -> impl Iterator<Item = usize> {
        let digest = self.digest(position) & GOAL_BITS;
        (0..self.goal_digests.len()).filter(move |&goal| self.goal_digests[goal] == digest)
    }
}

fn part_of(regions: &[Point], (one, other): Pair) -> u16 {
    (regions[one].min(regions[other]) << 8 | regions[one].max(regions[other])) as u16
}
