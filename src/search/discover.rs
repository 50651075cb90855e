//! Short algs that move few pieces, from which a person can build a method.
//!
//! Each track breeds its own. A pool keeps the algs that are shortest for the number of stickers that
//! they move; their commutators, products and powers tend to move fewer. The work is counted in
//! shuffles and the random numbers are seeded, so the result is the same on every machine.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::formula::{Alphabet, Effect, Formula, Recipe};
use crate::control::Control;
use crate::perm::{Packed, Transform};
use crate::puzzle::{Definition, MoveSet};

/// The shuffles for the whole puzzle. A track with no pure 3-cycle yet may take `PATIENCE` times its share.
const WORK: usize = 2_000_000_000;
const PATIENCE: usize = 4;
/// No track needs more than this for each of its points and steps.
const SATURATION: usize = 500_000;
const LONGEST: usize = 400;
/// An alg may be this much longer than the best that moves no more, and stay in the pool.
const SLACK: usize = 2;
/// The algs in the pool that move the same number of stickers.
const PEERS: usize = 6;

/// What an alg does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feat {
    /// It cycles three pieces, and changes nothing else.
    ThreeCycle,
    /// It turns pieces in their places, and changes nothing else.
    Twist,
    /// It swaps one or two pairs of pieces, and changes nothing else.
    Swap,
    /// No pure 3-cycle was found for these pieces, and this alg moves the fewest.
    Fewest,
}

/// An alg that [`discover`] found. It has been replayed from its text.
#[derive(Clone, Debug)]
pub struct Discovery {
    /// The orbit that it is for, as a place in [`Definition::orbits`].
    pub orbit: usize,
    /// What it does.
    pub feat: Feat,
    /// With its commutators, conjugates and repeats in brackets.
    pub alg: String,
    /// Its moves, written out.
    pub length: usize,
    /// The pieces that it moves or visibly turns.
    pub pieces_moved: usize,
    /// Its effect on the puzzle.
    pub effect: Transform,
}

/// The best alg so far for each track and feat, with its rank: the lower the better.
type Records = BTreeMap<(usize, Feat), ([usize; 3], Formula)>;

struct Breeder<'a> {
    alphabet: &'a Alphabet,
    track: usize,
    /// The steps that touch the track.
    steps: Vec<&'a Formula>,
    random: ChaCha8Rng,
    pool: Vec<(usize, Formula)>,
    /// For each number of stickers, the least length of an alg in the pool that moves no more.
    shortest: Vec<usize>,
    records: Records,
    scratch: [Packed; 2],
    work: usize,
}

/// For each set of pieces that the moves connect: a pure 3-cycle, a twist and a swap, where any is found.
///
/// If it is cancelled, it returns what it has.
pub fn discover(definition: &Definition, moves: &MoveSet, control: &Control) -> Vec<Discovery> {
    let alphabet = Alphabet::new(definition, moves);
    let (tracks, done) = (alphabet.tracks.len(), AtomicU64::new(0));
    let breed = |track: usize| {
        let mut breeder = Breeder::new(&alphabet, track);
        let share =
            (WORK / tracks).min(SATURATION * alphabet.tracks[track].points.len() * breeder.steps.len());
        let has_cycle = |breeder: &Breeder<'_>| breeder.records.contains_key(&(track, Feat::ThreeCycle));
        let patience = if alphabet.tracks[track].may_have_cycle { PATIENCE } else { 1 };
        while breeder.work < share * if has_cycle(&breeder) { 1 } else { patience } && control.check().is_ok()
        {
            (0..16).for_each(|_| breeder.breed());
        }
        control.report("finding algs", done.fetch_add(1, Relaxed) + 1, tracks as u64);
        breeder.records
    };
    control.report("finding algs", 0, tracks as u64);
    let mut records = Records::new();
    for (key, (rank, formula)) in
        (0..tracks).into_par_iter().map(breed).collect::<Vec<_>>().into_iter().flatten()
    {
        if records.get(&key).is_none_or(|(known, _)| rank < *known) {
            records.insert(key, (rank, formula));
        }
    }
    let is_needed = |&(&(track, feat), (rank, _)): &(&(usize, Feat), &([usize; 3], Formula))| {
        let mut pure = records.range((track, Feat::ThreeCycle)..(track, Feat::Fewest));
        let is_better = |((_, feat), (other, _)): (&(usize, Feat), &([usize; 3], Formula))| {
            *feat == Feat::ThreeCycle || other[1] == rank[1]
        };
        feat != Feat::Fewest || !pure.any(is_better)
    };
    let replayed =
        |(&(track, feat), ([_, pieces_moved, _], formula)): (&(usize, Feat), &([usize; 3], Formula))| {
            let (alg, effect) = alphabet.replay(formula, definition, moves)?;
            let orbit = alphabet.tracks[track].orbit;
            Some(Discovery { orbit, feat, alg, length: formula.length, pieces_moved: *pieces_moved, effect })
        };
    records.iter().filter(is_needed).filter_map(replayed).collect()
}

impl<'a> Breeder<'a> {
    fn new(alphabet: &'a Alphabet, track: usize) -> Self {
        let mut breeder = Self {
            alphabet,
            track,
            steps: alphabet.steps.iter().filter(|step| alphabet.touches(&step.effect, track)).collect(),
            random: ChaCha8Rng::seed_from_u64(track as u64),
            pool: Vec::new(),
            shortest: vec![LONGEST; alphabet.layout.points() + 1],
            records: Records::new(),
            scratch: [(); 2].map(|()| alphabet.layout.identity().clone()),
            work: 0,
        };
        for step in breeder.steps.clone() {
            breeder.try_product(&[&step.effect], 1, || step.recipe.clone());
        }
        breeder
    }

    fn below(&mut self, count: usize) -> usize {
        // Drawn as `u32`, so that every machine draws alike.
        self.random.random_range(0..count as u32) as usize
    }

    fn step(&mut self) -> &'a Formula {
        let index = self.below(self.steps.len());
        self.steps[index]
    }

    fn word(&mut self, length: usize) -> Formula {
        let first = self.step().clone();
        (1..length).fold(first, |word, _| {
            self.work += 2 * self.alphabet.layout.cost() + 60;
            self.alphabet.product(&word, self.step())
        })
    }

    fn parent(&mut self) -> Formula {
        let index = self.below(self.pool.len());
        self.work += 2 * self.alphabet.layout.cost() + 30;
        self.pool[index].1.clone()
    }

    /// `formula` with a random setup of `length` steps.
    fn set_up(&mut self, formula: Formula, length: usize) -> Formula {
        if length == 0 {
            return formula;
        }
        self.work += 4 * self.alphabet.layout.cost() + 120;
        self.alphabet.conjugate(&self.word(length), &formula)
    }

    fn breed(&mut self) {
        let (kind, size) = (self.below(16), self.below(4));
        let base = match kind {
            0..3 => {
                let length = 1 + size + self.below(4);
                self.word(length)
            }
            3..6 => {
                let length = 1 + self.below(4) / 3;
                let core = self.word(length);
                self.set_up(core, 1 + size % 3)
            }
            _ => {
                let parent = self.parent();
                self.set_up(parent, size)
            }
        };
        self.try_product(&[&base.effect], base.length, || base.recipe.clone());
        if matches!(kind, 0 | 6) {
            self.try_powers(&base);
        }
        for _ in 0..if kind < 11 { 16 } else { 0 } {
            let step = self.step();
            self.try_commutator(&base, step);
        }
        for _ in 0..if kind < 11 { 1 } else { 6 } {
            let mate = self.parent();
            self.try_commutator(&base, &mate);
            let length = base.length + mate.length;
            self.try_product(&[&base.effect, &mate.effect], length, || {
                Recipe::product(&base.recipe, &mate.recipe)
            });
        }
    }

    fn try_commutator(&mut self, one: &Formula, other: &Formula) {
        let factors = [&one.effect, &other.effect, &one.inverse, &other.inverse];
        self.try_product(&factors, 2 * (one.length + other.length), || {
            Recipe::commutator(&one.recipe, &other.recipe)
        });
    }

    fn try_powers(&mut self, root: &Formula) {
        let mut power = root.effect.clone();
        for times in 2..=(LONGEST / root.length.max(1)).min(40) {
            self.try_product(&[&power, &root.effect], times * root.length, || {
                Recipe::power(&root.recipe, times)
            });
            if self.scratch[0] == *self.alphabet.layout.identity() {
                break;
            }
            std::mem::swap(&mut power, &mut self.scratch[0]);
        }
    }

    /// Keeps a product if it is good, and leaves it in `scratch[0]`.
    fn try_product(&mut self, factors: &[&Packed], length: usize, recipe: impl Fn() -> Recipe) {
        let (alphabet, [product, spare]) = (self.alphabet, &mut self.scratch);
        let layout = &alphabet.layout;
        layout.compose_into(factors[0], factors.get(1).unwrap_or(&layout.identity()), product);
        for factor in factors.iter().skip(2) {
            layout.compose_into(product, factor, spare);
            std::mem::swap(product, spare);
        }
        self.work += (1 + factors.len()) * layout.cost();
        let (effect, moved) = (&self.scratch[0], layout.moved(&self.scratch[0]));
        let is_fit = length <= self.shortest[moved] + SLACK;
        let may_be_pure = moved <= 4 * alphabet.tracks[self.track].twists && length <= LONGEST;
        if moved == 0 || !(is_fit || may_be_pure) {
            return;
        }
        self.work += 2 * alphabet.tracks[self.track].slots;
        if !alphabet.touches(effect, self.track) {
            return;
        }
        self.work += 6 * alphabet.tracks[self.track].slots;
        let Effect { feat, pieces, hidden } = alphabet.effect_on(effect, self.track, moved);
        let formula = || Formula::new(recipe(), length, effect.clone());
        let rank = [hidden, pieces, length];
        if let Some(feat) =
            feat.filter(|&feat| self.records.get(&(self.track, feat)).is_none_or(|(known, _)| rank < *known))
        {
            self.records.insert((self.track, feat), (rank, formula()));
        }
        if is_fit && length <= self.shortest[moved] {
            let rank = [0, alphabet.pieces_moved(effect), length];
            self.work += layout.points();
            if self.records.get(&(self.track, Feat::Fewest)).is_none_or(|(known, _)| rank < *known) {
                self.records.insert((self.track, Feat::Fewest), (rank, formula()));
            }
        }
        if is_fit {
            let formula = formula();
            self.admit(moved, formula);
        }
    }

    fn admit(&mut self, moved: usize, formula: Formula) {
        self.work += 200 + 4 * self.pool.len() + self.alphabet.layout.points();
        for shortest in self.shortest[moved..].iter_mut().take_while(|shortest| **shortest > formula.length) {
            *shortest = formula.length;
        }
        self.pool.retain(|(moved, known)| known.length <= self.shortest[*moved] + SLACK);
        // An older alg gives way, so that the pool stays varied.
        let peers: Vec<usize> = (0..self.pool.len()).filter(|&index| self.pool[index].0 == moved).collect();
        if peers.len() >= PEERS {
            let index = peers[self.below(peers.len())];
            if self.pool[index].1.length < formula.length {
                return;
            }
            self.pool.swap_remove(index);
        }
        self.pool.push((moved, formula));
    }
}
