//! Deriving a phase's singles and pairs from its two groups.

use rustc_hash::FxHashSet;

use super::board::Board;
use super::link::Link;
use super::step_set::StepSet;
use crate::perm::{Point, connected};

/// Two pieces are neighbours if at most this many moves turn one without the other.
const MOST_SEPARATION: usize = 3;

pub(super) type Pair = (usize, usize);

/// Features that share their rows.
#[derive(Debug, Default)]
pub(super) struct Sort {
    pub stickers: Vec<Pair>,
    /// A pair is the same either way round.
    pub is_unordered: bool,
    /// A single shows no twist.
    pub is_by_slot: bool,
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

pub(super) fn singles(board: &Board, link: Link) -> Vec<Sort> {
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

pub(super) fn pairs(board: &Board, link: Link) -> Vec<Sort> {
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
    if !held.iter().copied().all(is_distinct) {
        held.extend(nearest(board, |pair| is_distinct(pair) && is_held(pair)));
    }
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
