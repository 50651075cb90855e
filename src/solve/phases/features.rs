//! What a network sees of a position: only what the group that the phase aims at leaves alone.
//!
//! A *single* is the place of a piece, which is known only by its orbit under that group. A *pair* is the places of
//! two neighbours that the group holds together and the phase's moves do not. Each value of either is a *row*.

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::Board;
use super::link::Link;
use super::places::Places;
use super::signs::{Sign, signs};
use super::step_set::StepSet;
use crate::perm::{Point, connected};
use crate::solve::exact::compact::mix;

pub(super) type Row = u16;

/// With more, the sums of a network's first layer could overflow.
const MOST_PROBES: usize = 256;
const MOST_ROWS: usize = 20_000;
/// Two pieces are neighbours if at most this many moves turn one without the other.
const MOST_SEPARATION: usize = 3;
const MOST_GOALS: usize = 5000;
const GOAL_BITS: u64 = (1 << 28) - 1;

pub(super) type Pair = (usize, usize);

/// Where to look up the row for the places of two stickers. A single has one sticker twice.
#[derive(Clone, Copy, Debug)]
struct FeatureProbe {
    stickers: [u8; 2],
    stride: u16,
    first: u32,
    /// Probes of the same regions of the board have the same number.
    part: u16,
}

/// Features that share their rows.
#[derive(Debug, Default)]
pub(super) struct Sort {
    pub stickers: Vec<Pair>,
    /// A pair is the same either way round.
    is_unordered: bool,
    /// A single shows no twist.
    is_by_slot: bool,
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
    /// The low bits of the digest of every goal position, for each way to hold it.
    goal_digests: Vec<u64>,
    /// The whole digests of the goal positions, if they are few. Twins in different orbits make more than one.
    goals: Option<FxHashSet<u64>>,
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
        let mut row_of: FxHashMap<Pair, Row> = FxHashMap::default();
        let mut reachable = closure(board, link.from, homes);
        reachable.sort_unstable();
        for pair in reachable {
            let row = *row_of.entry(value(pair)).or_insert_with(|| {
                let own = mix(!(self.rows as u64));
                let orbit = orbit_of.get(&value(pair));
                self.keys
                    .push(own & !GOAL_BITS | orbit.map_or(own, |&name| mix(name as u64 + 1)) & GOAL_BITS);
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
            *row = first + sign.of(position) as Row;
        }
    }

    /// Equal for positions that a network cannot tell apart.
    #[inline(always)]
    pub(super) fn digest(&self, position: &Places) -> u64 {
        let mut sum = 0u64;
        for probe in &self.probes {
            sum = sum.wrapping_add(self.keys[usize::from(self.row(probe, position))]);
        }
        for (sign, first, _) in &self.signs {
            sum = sum.wrapping_add(self.keys[usize::from(*first) + sign.of(position)]);
        }
        sum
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

/// For each point, whether a level leaves its track free: no feature of the way there would look at it.
pub(super) fn free_points(board: &Board, level: StepSet) -> Vec<bool> {
    let link = Link { from: board.all_steps(), to: level, anchor: level };
    let regions = board.regions(link.from);
    let stickers = singles(board, link).into_iter().chain(pairs(board, link)).flat_map(|sort| sort.stickers);
    let watched: FxHashSet<Point> =
        stickers.flat_map(|(one, other)| [regions[one], regions[other]]).collect();
    regions.iter().map(|region| !watched.contains(region)).collect()
}

/// The pairs of places to which a level can take any of `pairs`.
pub(super) fn closure(board: &Board, level: StepSet, pairs: Vec<Pair>) -> Vec<Pair> {
    closure_under(board, &board.generators(level), pairs, |_, _| true)
}

fn closure_under(
    board: &Board,
    steps: &[usize],
    mut pairs: Vec<Pair>,
    may_follow: impl Fn(usize, Pair) -> bool,
) -> Vec<Pair> {
    let mut is_seen = vec![false; board.points() * board.points()];
    let mut is_new =
        |(one, other): Pair| !std::mem::replace(&mut is_seen[one * board.points() + other], true);
    pairs.retain(|&pair| is_new(pair));
    let mut next = 0;
    while let Some(&(one, other)) = pairs.get(next) {
        for &step in steps.iter().filter(|&&step| may_follow(step, (one, other))) {
            let places = &board.steps[step].places;
            let image = (places.place(one), places.place(other));
            if is_new(image) {
                pairs.push(image);
            }
        }
        next += 1;
    }
    pairs
}

/// The points of each slot.
fn pieces(board: &Board) -> Vec<Vec<usize>> {
    let points_of =
        |slot: usize| (slot..board.points()).filter(|&point| board.slots[point] == slot).collect();
    (0..board.points()).filter(|&point| board.slots[point] == point).map(points_of).collect()
}

fn singles(board: &Board, link: Link) -> Vec<Sort> {
    let orbits = connected(board.points(), board.arrows(link.within()));
    let regions = board.regions(link.from);
    // Twins in different orbits are told apart from other colours, since the anchor does not keep their number.
    let class = |point: usize| {
        let colour = board.colours[point];
        let is_spread =
            (0..board.points()).any(|twin| board.colours[twin] == colour && orbits[twin] != orbits[point]);
        if is_spread {
            colour
        } else {
            orbits.iter().position(|&orbit| orbit == orbits[point]).unwrap_or(point) + board.points()
        }
    };
    let mut sorts: Vec<(usize, Sort)> = Vec::new();
    for piece in pieces(board) {
        let sticker = piece.iter().copied().min_by_key(|&point| class(point)).unwrap_or(piece[0]);
        let is_by_slot = piece.iter().all(|&point| class(point) == class(sticker));
        match sorts.iter_mut().find(|(known, _)| *known == class(sticker)) {
            Some((_, sort)) => sort.stickers.push((sticker, sticker)),
            None => sorts.push((
                class(sticker),
                Sort { stickers: vec![(sticker, sticker)], is_by_slot, ..Sort::default() },
            )),
        }
    }
    let mut sorts: Vec<Sort> = sorts.into_iter().map(|(_, sort)| sort).collect();
    // In each region, the places of the largest class with no twist to show follow from the others.
    let region_of = |sort: &Sort| regions[sort.stickers[0].0];
    let shows_no_twist = |sort: &Sort| {
        let sticker = sort.stickers[0].0;
        let is_twist = |point: usize| point != sticker && board.slots[point] == board.slots[sticker];
        sort.is_by_slot
            || !(0..board.points()).any(|point| is_twist(point) && regions[point] == regions[sticker])
    };
    sorts.sort_by_key(|sort| std::cmp::Reverse(sort.stickers.len()));
    let mut implied = FxHashSet::default();
    let shared: Vec<Point> = sorts.iter().map(region_of).collect();
    sorts.retain(|sort| {
        let is_alone = shared.iter().filter(|&&region| region == region_of(sort)).count() == 1;
        !(shows_no_twist(sort) && (sort.stickers.len() > 1 || is_alone) && implied.insert(region_of(sort)))
    });
    sorts
}

fn is_moved(board: &Board, step: usize, point: usize) -> bool {
    board.steps[step].places.place(point) != point
}

/// The places to which moves can take any of `pairs` without parting them.
pub(super) fn carried_together(board: &Board, pairs: Vec<Pair>) -> Vec<Pair> {
    let keeps_together =
        |step: usize, (one, other): Pair| is_moved(board, step, one) && is_moved(board, step, other);
    closure_under(board, &board.moves, pairs, keeps_together)
}

/// For each piece, the nearest of the others that `is_wanted`. A piece is given by its first point.
fn nearest(board: &Board, is_wanted: impl Fn(Pair) -> bool) -> Vec<Pair> {
    let separation = |(one, other): Pair| {
        board.moves.iter().filter(|&&step| is_moved(board, step, one) != is_moved(board, step, other)).count()
    };
    let firsts: Vec<usize> = (0..board.points()).filter(|&point| board.slots[point] == point).collect();
    let mut found = Vec::new();
    for &one in &firsts {
        let mut near: Vec<Pair> = firsts.iter().map(|&other| (one, other)).collect();
        near.retain(|&pair| pair.0 != pair.1 && separation(pair) <= MOST_SEPARATION && is_wanted(pair));
        let least = near.iter().map(|&pair| separation(pair)).min();
        found.extend(near.into_iter().filter(|&pair| Some(separation(pair)) == least));
    }
    found
}

/// Each two pieces without twins of which one is nearest to the other.
pub(super) fn neighbours(board: &Board) -> Vec<Pair> {
    let mut pairs = nearest(board, |(one, other)| !board.has_twin(one) && !board.has_twin(other));
    pairs.iter_mut().for_each(|pair| *pair = (pair.0.min(pair.1), pair.0.max(pair.1)));
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

fn pairs(board: &Board, link: Link) -> Vec<Sort> {
    let (within, whole) = (board.generators(link.within()), board.generators(link.from));
    let images = |steps: &[usize], pair: Pair| closure_under(board, steps, vec![pair], |_, _| true);
    let is_held = |(one, other): Pair| {
        let sizes = |steps: &[usize]| {
            [(one, other), (one, one), (other, other)].map(|pair| images(steps, pair).len())
        };
        let is_rigid = |[together, first, second]: [usize; 3]| together == first && together == second;
        let is_loose = |[together, first, second]: [usize; 3]| together > first.max(second);
        // Pairs of two kinds of twins would be many, and a view of them says more.
        !(board.has_twin(one) && board.has_twin(other)) && is_rigid(sizes(&within)) && is_loose(sizes(&whole))
    };
    // Pairs are of one sort if moves that keep them together take one to the other.
    let sort_of = |pair: Pair| carried_together(board, images(&within, pair)).into_iter().min();
    let alike = |point: usize, names: &'_ [usize]| -> Vec<usize> {
        (0..board.points()).filter(|&other| names[other] == names[point]).collect()
    };
    let (mut sorts, mut done) = (Vec::<(Option<Pair>, Sort)>::new(), FxHashSet::default());
    // Any twin can stand in a pair, so those pairs do not show in what order the other pieces lie.
    let is_distinct = |(one, other): Pair| !board.has_twin(one) && !board.has_twin(other);
    let mut held = nearest(board, is_held);
    held.extend(nearest(board, |pair| is_distinct(pair) && is_held(pair)));
    for (one, other) in held {
        let (ones, others) = (alike(one, &board.slots), alike(other, &board.slots));
        let [first, second] =
            [&ones, &others].map(|piece| piece.iter().map(|&point| board.colours[point]).min());
        if !done.insert((first.min(second), first.max(second))) {
            continue;
        }
        let choices =
            ones.iter().flat_map(|&one| others.iter().flat_map(move |&other| [(one, other), (other, one)]));
        let (name, (one, other)) =
            choices.map(|pair| (sort_of(pair), pair)).min().expect("a piece has a point");
        let index = sorts.iter().position(|(known, _)| *known == name).unwrap_or(sorts.len());
        if index == sorts.len() {
            sorts.push((name, Sort { is_unordered: sort_of((other, one)) == name, ..Sort::default() }));
        }
        for one in alike(one, &board.colours) {
            sorts[index]
                .1
                .stickers
                .extend(alike(other, &board.colours).into_iter().map(|other| (one, other)));
        }
    }
    sorts.into_iter().map(|(_, sort)| sort).collect()
}
