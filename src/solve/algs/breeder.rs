//! Breeding algs that move few pieces, for `discover` and for the tracks that no short commutator serves.
//!
//! A pool holds the algs that are shortest for the number of stickers that they move. Their powers,
//! products and commutators tend to move fewer, down to three pieces. Work is counted in shuffles.
//! The mix of ways to breed was set by the lengths of the big chop's 3-cycles.

use super::{PackedMoves, Word};
use crate::model::{Merger, Step};
use crate::perm::Packed;
use crate::runtime::Random;

const LONGEST: usize = 4000;
/// An alg may be this much longer than the best that moves no more, and stay in the pool.
const SLACK: usize = 2;
/// The most algs of one length in the pool.
const PEERS: usize = 8;

/// What the algs are bred for.
pub(crate) trait Judge {
    /// Says whether an effect moves the pieces in question. Only such algs join the pool.
    fn is_relevant(&self, effect: &Packed) -> bool;
    /// Says, at once, whether an alg that moves this many points could be wanted.
    fn may_want(&self, moved: usize) -> bool;
    /// Says whether an alg of about this length is worth spelling out, and how much work it took to tell.
    fn wants(&self, effect: &Packed, moved: usize, length: usize) -> (bool, usize);
    /// Takes a wanted alg, or one of the pool. The steps are a conjugate of the alg that has this effect.
    fn offer(&mut self, effect: &Packed, moved: usize, steps: &[Step]);
}

pub(crate) struct Breeder<'a, J> {
    moves: &'a PackedMoves,
    merger: &'a Merger,
    pub judge: J,
    /// The steps from which algs are made.
    steps: Vec<Step>,
    random: Random,
    /// Each alg with the number of points that it moves.
    pool: Vec<(usize, Word)>,
    /// For each number of points, the least length of an alg in the pool that moves no more.
    shortest: Vec<usize>,
    /// The effect of the alg that is being weighed.
    product: Packed,
    scratch: Packed,
    pub work: u64,
}

impl<'a, J: Judge> Breeder<'a, J> {
    pub(crate) fn new(
        moves: &'a PackedMoves,
        merger: &'a Merger,
        judge: J,
        steps: Vec<Step>,
        seed: u64,
    ) -> Self {
        let (product, scratch) = (moves.layout.identity().clone(), moves.layout.identity().clone());
        let (random, pool, shortest) = (Random::new(seed), Vec::new(), Vec::new());
        Self { moves, merger, judge, steps, random, pool, shortest, product, scratch, work: 0 }
    }

    /// Starts afresh for what the judge now asks, from those of the pool and of the single steps that are relevant.
    pub(crate) fn restart(&mut self) {
        (self.work, self.shortest) = (0, vec![LONGEST; self.moves.layout.points() + 1]);
        let singles = self.steps.iter().filter(|step| step.power == 1).map(|&step| vec![step]);
        let words: Vec<Vec<Step>> = self.pool.drain(..).map(|(_, word)| word.steps).chain(singles).collect();
        for steps in words {
            self.product = self.moves.word(steps.clone()).effect;
            self.consider(steps.len(), || steps);
        }
    }

    fn random_step(&mut self) -> Step {
        self.steps[self.random.below(self.steps.len())]
    }

    fn pick(&mut self) -> &Word {
        &self.pool[self.random.below(self.pool.len())].1
    }

    /// Tries a few dozen new algs.
    pub(crate) fn breed(&mut self) {
        let (merger, layout, kind) = (self.merger, &self.moves.layout, self.random.below(16));
        if kind == 0 {
            let steps = merger.merged((0..2 + self.random.below(5)).map(|_| self.random_step()));
            return self.try_powers(&self.moves.word(steps), 60);
        }
        let mut parent = self.pick().clone();
        if kind == 1 {
            return self.try_powers(&parent, 7);
        }
        let original = parent.steps.len();
        for _ in 0..4 {
            // Conjugating by its own first step costs an alg nothing.
            let is_free = parent.steps.len() > original + 2 || (original > 2 && self.random.coin());
            let setup = if is_free { merger.undo(parent.steps[0]) } else { self.random_step() };
            for effect in [&mut parent.effect, &mut parent.inverse] {
                layout.compose_into(self.moves.effect(setup), effect, &mut self.scratch);
                layout.compose_into(&self.scratch, self.moves.effect(merger.undo(setup)), effect);
            }
            parent.steps = merger.merged([setup].into_iter().chain(parent.steps).chain([merger.undo(setup)]));
            self.work += (4 * layout.cost() + 4 * parent.steps.len()) as u64;
            for _ in 0..if kind < 11 { 12 } else { 6 } {
                if kind < 11 { self.try_with_step(&parent) } else { self.try_with_pool(&parent) }
            }
        }
    }

    fn multiply(&mut self, factors: &[&Packed]) {
        self.moves.layout.compose_into(factors[0], factors[1], &mut self.product);
        for factor in &factors[2..] {
            self.moves.layout.compose_into(&self.product, factor, &mut self.scratch);
            std::mem::swap(&mut self.product, &mut self.scratch);
        }
    }

    fn try_with_step(&mut self, parent: &Word) {
        let (moves, merger, step) = (self.moves, self.merger, self.random_step());
        self.multiply(&[
            &parent.effect,
            moves.effect(step),
            &parent.inverse,
            moves.effect(merger.undo(step)),
        ]);
        self.consider(2 * parent.steps.len(), || commutator(&parent.steps, &[step], merger));
    }

    fn try_with_pool(&mut self, parent: &Word) {
        // The pool is set aside so that a mate's effects need not be copied.
        let (merger, pool) = (self.merger, std::mem::take(&mut self.pool));
        let (mate, is_product) = (&pool[self.random.below(pool.len())].1, self.random.below(3) == 0);
        let factors = [&parent.effect, &mate.effect, &parent.inverse, &mate.inverse];
        self.multiply(&factors[..if is_product { 2 } else { 4 }]);
        let (own, other) = (&parent.steps[..], &mate.steps.clone()[..]);
        self.pool = pool;
        let length = (own.len() + other.len()) * if is_product { 1 } else { 2 };
        let steps = || if is_product { [own, other].concat() } else { commutator(own, other, merger) };
        self.consider(length.saturating_sub(2), steps);
    }

    fn try_powers(&mut self, root: &Word, highest: usize) {
        let mut power = root.effect.clone();
        for times in 2..=highest {
            self.multiply(&[&power, &root.effect]);
            if self.product == *self.moves.layout.identity() {
                break;
            }
            power.clone_from(&self.product);
            self.consider(times * root.steps.len(), || root.steps.repeat(times));
        }
    }

    /// Keeps the alg whose effect is `self.product`, if it is good. It has about `length` moves.
    fn consider(&mut self, length: usize, steps: impl FnOnce() -> Vec<Step>) {
        let moved = self.moves.layout.moved(&self.product);
        self.work += (4 * self.moves.layout.cost()) as u64;
        let (longest_fit, may_be_wanted) = (self.shortest[moved] + SLACK, self.judge.may_want(moved));
        if moved == 0 || (length > longest_fit && !(may_be_wanted && length < LONGEST)) {
            return;
        }
        let is_relevant = self.judge.is_relevant(&self.product);
        let (is_wanted, work) =
            if may_be_wanted { self.judge.wants(&self.product, moved, length) } else { (false, 0) };
        self.work += (60 + work) as u64;
        if !is_wanted && (!is_relevant || length > longest_fit) {
            return;
        }
        let steps = tightened(self.merger.merged(steps()), self.merger);
        self.work += (20 * steps.len()) as u64;
        self.judge.offer(&self.product, moved, &steps);
        if is_relevant && steps.len() <= longest_fit {
            self.admit(moved, steps);
        }
    }

    fn admit(&mut self, moved: usize, steps: Vec<Step>) {
        let layout = &self.moves.layout;
        self.work += (steps.len() * layout.cost() + layout.points() + self.pool.len()) as u64;
        for shortest in self.shortest[moved..].iter_mut().take_while(|shortest| **shortest > steps.len()) {
            *shortest = steps.len();
        }
        self.pool.retain(|(moved, word)| word.steps.len() <= self.shortest[*moved] + SLACK);
        // Algs of one length give way to newer ones, the widest first, so that the pool stays varied.
        let peers: Vec<usize> =
            (0..self.pool.len()).filter(|&index| self.pool[index].1.steps.len() == steps.len()).collect();
        if peers.len() >= PEERS {
            let [one, other] = [(); 2].map(|()| peers[self.random.below(peers.len())]);
            let wider = if self.pool[one].0 >= self.pool[other].0 { one } else { other };
            if self.pool[wider].0 < moved && self.random.below(8) > 0 {
                return;
            }
            self.pool.swap_remove(wider);
        }
        self.pool.push((moved, self.moves.word(steps)));
    }
}

fn commutator(one: &[Step], other: &[Step], merger: &Merger) -> Vec<Step> {
    one.iter().chain(other).copied().chain(merger.inverse(one)).chain(merger.inverse(other)).collect()
}

/// The shortest conjugate that moving steps from the front to the back gives.
fn tightened(mut steps: Vec<Step>, merger: &Merger) -> Vec<Step> {
    let mut misses = 0;
    while misses < 3 && steps.len() > 1 {
        let (length, first) = (steps.len(), steps.remove(0));
        merger.push(&mut steps, first);
        misses = if steps.len() < length { 0 } else { misses + 1 };
    }
    steps
}
