//! Breeding pure 3-cycles for the tracks that no short commutator serves, as on deeply cut puzzles.
//!
//! A pool holds the algs that are shortest for the number of pieces that they move. Their powers,
//! products and commutators tend to move fewer, down to three.

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::board::Board;
use super::library::Library;
use crate::control::{Control, Stop};
use crate::perm::{Packed, Point};
use crate::puzzle::Step;
use crate::solve::merging::{Merger, below};
use crate::solve::words::{Speller, Spelt};
use crate::structure::Structure;

/// Work is counted in shuffles. This much is shared among the tracks for shortening their cycles.
const POLISH: usize = 150_000_000;
/// A track for which this much finds no cycle is left to the word chain.
const PATIENCE: usize = 1_500_000_000;
const LONGEST: usize = 4000;
/// An alg may be this much longer than the best that moves no more, and stay in the pool.
const SLACK: usize = 2;

struct Nursery<'a> {
    board: &'a Board,
    merger: &'a Merger,
    structure: &'a Structure,
    speller: Speller,
    random: ChaCha8Rng,
    /// The track being bred for. Every alg of the pool moves some of it.
    part: usize,
    pool: Vec<(usize, Spelt)>,
    /// For each number of points, the least length of an alg in the pool that moves no more.
    shortest: Vec<usize>,
    /// The number of points in three pieces of each track.
    cycle_sizes: Vec<usize>,
    cycles: Vec<Vec<Vec<Step>>>,
    scratch: [Packed; 2],
    work: usize,
}

/// 3-cycles for the tracks of `wanted`, as far as any are found. Unless one `is_needed`, the search is brief.
pub fn breed(
    wanted: &[usize],
    is_needed: bool,
    structure: &Structure,
    board: &Board,
    merger: &Merger,
    control: &Control,
) -> Result<Library, Stop> {
    let points = board.seats.len();
    let speller = Speller::new(points, &board.transforms(), merger);
    let mut cycle_sizes: Vec<usize> = wanted
        .iter()
        .map(|&part| &structure.parts[part].action.track)
        .map(|track| 3 * track.twists)
        .collect();
    cycle_sizes.sort_unstable();
    cycle_sizes.dedup();
    let (scratch, cycles) =
        ([(); 2].map(|()| speller.layout.identity().clone()), vec![Vec::new(); structure.parts.len()]);
    let random = ChaCha8Rng::seed_from_u64(0);
    let mut nursery = Nursery {
        board,
        merger,
        structure,
        speller,
        random,
        part: 0,
        pool: Vec::new(),
        shortest: Vec::new(),
        cycle_sizes,
        cycles,
        scratch,
        work: 0,
    };
    for (done, &part) in wanted.iter().enumerate() {
        control.report("Finding 3-cycles", done as u64, wanted.len() as u64);
        let polish = POLISH * (2 + wanted.len()) / (6 * wanted.len());
        // A small track is no burden to the word chain, and one cycle is enough to go on to a smaller board.
        let patience =
            if is_needed && structure.parts[part].is_giant && nursery.cycles.iter().all(Vec::is_empty) {
                PATIENCE
            } else {
                polish
            };
        nursery.turn_to(part);
        let mut limit = patience;
        while nursery.work < limit {
            control.check()?;
            (0..20).for_each(|_| nursery.breed());
            if !nursery.cycles[part].is_empty() {
                limit = limit.min(nursery.work + polish);
            }
        }
    }
    control.report("Finding 3-cycles", 1, 1);
    let (mut library, mut arrows) = (Library::default(), Vec::new());
    for &part in wanted {
        for mut word in
            nursery.cycles[part].iter().flat_map(|word| [word.clone(), merger.inverse(word).collect()])
        {
            board.arrows(&word, &mut structure.parts[part].action.track.zeros.clone(), &mut arrows);
            let shifts = word.len().min(40);
            library.add(&mut word, &mut arrows, shifts, board);
        }
    }
    Ok(library)
}

impl Nursery<'_> {
    fn turn_to(&mut self, part: usize) {
        (self.part, self.work, self.shortest) = (part, 0, vec![LONGEST; self.board.seats.len() + 1]);
        let singles = self.structure.parts[part]
            .action
            .moves
            .iter()
            .map(|(index, _)| vec![Step { index: *index as u16, power: 1 }]);
        let words: Vec<Vec<Step>> = self.pool.drain(..).map(|(_, spelt)| spelt.word).chain(singles).collect();
        for word in words {
            self.scratch[0] = self.speller.spell(word.clone()).effect;
            self.consider(word.len(), |_| word);
        }
    }

    fn breed(&mut self) {
        let (merger, kind) = (self.merger, below(16, &mut self.random));
        if kind == 0 {
            let word = merger.random_word(2 + below(5, &mut self.random), &mut self.random);
            return self.try_powers(&self.speller.spell(word), 60);
        }
        let mut parent = self.pick();
        if kind == 1 {
            return self.try_powers(&parent, 7);
        }
        let original = parent.word.len();
        for _ in 0..4 {
            // Conjugating by its own first step costs an alg nothing.
            let is_free = parent.word.len() > original + 2 || (original > 2 && self.random.random());
            let setup =
                if is_free { merger.undo(parent.word[0]) } else { merger.random_step(&mut self.random) };
            let layout = &self.speller.layout;
            for effect in [&mut parent.effect, &mut parent.inverse] {
                layout.compose_into(self.speller.effect(setup), effect, &mut self.scratch[0]);
                layout.compose_into(&self.scratch[0], self.speller.effect(merger.undo(setup)), effect);
            }
            parent.word = merger.merged([setup].into_iter().chain(parent.word).chain([merger.undo(setup)]));
            self.work += 4 * layout.cost() + 4 * parent.word.len();
            if kind < 11 {
                (0..12).for_each(|_| self.try_with_step(&parent));
            } else {
                (0..6).for_each(|_| self.try_with_pool(&parent));
            }
        }
    }

    fn pick(&mut self) -> Spelt {
        self.pool[below(self.pool.len(), &mut self.random)].1.clone()
    }

    /// Leaves `first` followed by `rest` in `scratch[0]`.
    fn multiply(speller: &Speller, scratch: &mut [Packed; 2], factors: &[&Packed]) {
        let [product, spare] = scratch;
        speller.layout.compose_into(factors[0], factors[1], product);
        for factor in &factors[2..] {
            speller.layout.compose_into(product, factor, spare);
            std::mem::swap(product, spare);
        }
    }

    fn try_with_step(&mut self, parent: &Spelt) {
        let step = self.merger.random_step(&mut self.random);
        let back = self.merger.undo(step);
        Self::multiply(
            &self.speller,
            &mut self.scratch,
            &[&parent.effect, self.speller.effect(step), &parent.inverse, self.speller.effect(back)],
        );
        self.consider(2 * parent.word.len(), |merger| {
            parent
                .word
                .iter()
                .copied()
                .chain([step])
                .chain(merger.inverse(&parent.word))
                .chain([back])
                .collect()
        });
    }

    fn try_with_pool(&mut self, parent: &Spelt) {
        let (mate, is_product) = (below(self.pool.len(), &mut self.random), below(3, &mut self.random) == 0);
        let mate = &self.pool[mate].1;
        let factors = [&parent.effect, &mate.effect, &parent.inverse, &mate.inverse];
        Self::multiply(&self.speller, &mut self.scratch, &factors[..if is_product { 2 } else { 4 }]);
        let mate = mate.word.clone();
        let length = (parent.word.len() + mate.len()) * if is_product { 1 } else { 2 };
        self.consider(length.saturating_sub(2), |merger| {
            let undone = merger.inverse(&parent.word).chain(merger.inverse(&mate)).filter(|_| !is_product);
            parent.word.iter().chain(&mate).copied().chain(undone).collect()
        });
    }

    fn try_powers(&mut self, root: &Spelt, highest: usize) {
        let mut power = root.effect.clone();
        for times in 2..=highest {
            Self::multiply(&self.speller, &mut self.scratch, &[&power, &root.effect]);
            if self.scratch[0] == *self.speller.layout.identity() {
                break;
            }
            power.clone_from(&self.scratch[0]);
            self.consider(times * root.word.len(), |_| root.word.repeat(times));
        }
    }

    /// Keeps the alg whose effect is in `scratch[0]`, if it is good. It has about `length` moves.
    fn consider(&mut self, length: usize, word: impl FnOnce(&Merger) -> Vec<Step>) {
        let (layout, effect) = (&self.speller.layout, &self.scratch[0]);
        let moved = layout.moved(effect);
        self.work += 4 * layout.cost();
        let may_be_cycle = self.cycle_sizes.contains(&moved);
        if moved == 0 || (length > self.shortest[moved] + SLACK && !(may_be_cycle && length < LONGEST)) {
            return;
        }
        let is_moved = |point: &Point| layout.source(effect, *point) != *point;
        let is_relevant = self.structure.parts[self.part].action.track.zeros.iter().any(is_moved);
        self.work += 60;
        let mut cycle = None;
        if may_be_cycle {
            let zeros = self.structure.parts.iter().flat_map(|part| &part.action.track.zeros);
            let arrows: Vec<_> =
                zeros.filter(|point| is_moved(point)).map(|&to| (layout.source(effect, to), to)).collect();
            cycle = self.board.three_cycle(&arrows, self.structure).map(|(part, _)| part);
            cycle = cycle.filter(|&part| self.cycles[part].first().is_none_or(|best| length <= best.len()));
            self.work += self.board.seats.len();
        }
        if cycle.is_none() && (!is_relevant || length > self.shortest[moved] + SLACK) {
            return;
        }
        let word = tightened(self.merger.merged(word(self.merger)), self.merger);
        self.work += 20 * word.len();
        if let Some(known) = cycle
            .filter(|_| self.board.keeps_signatures(&word, self.structure))
            .map(|part| &mut self.cycles[part])
        {
            known.retain(|other| other.len() <= word.len());
            if known.len() < 200
                && known.first().is_none_or(|best| best.len() == word.len())
                && !known.contains(&word)
            {
                known.push(word.clone());
            }
        }
        if is_relevant && word.len() <= self.shortest[moved] + SLACK {
            self.admit(moved, word);
        }
    }

    fn admit(&mut self, moved: usize, word: Vec<Step>) {
        self.work += word.len() * self.speller.layout.cost() + self.board.seats.len() + self.pool.len();
        self.shortest[moved..]
            .iter_mut()
            .take_while(|shortest| **shortest > word.len())
            .for_each(|shortest| *shortest = word.len());
        self.pool.retain(|(moved, spelt)| spelt.word.len() <= self.shortest[*moved] + SLACK);
        // Algs of one length give way to newer ones, the widest first, so that the pool stays varied.
        let peers: Vec<usize> =
            (0..self.pool.len()).filter(|&index| self.pool[index].1.word.len() == word.len()).collect();
        if peers.len() >= 8 {
            let (one, other) =
                (peers[below(peers.len(), &mut self.random)], peers[below(peers.len(), &mut self.random)]);
            let wider = if self.pool[one].0 >= self.pool[other].0 { one } else { other };
            if self.pool[wider].0 < moved && below(8, &mut self.random) > 0 {
                return;
            }
            self.pool.swap_remove(wider);
        }
        self.pool.push((moved, self.speller.spell(word)));
    }
}

/// The shortest conjugate that moving steps from the front to the back gives.
fn tightened(mut word: Vec<Step>, merger: &Merger) -> Vec<Step> {
    let mut misses = 0;
    while misses < 3 && word.len() > 1 {
        let (length, first) = (word.len(), word.remove(0));
        merger.push(&mut word, first);
        misses = if word.len() < length { 0 } else { misses + 1 };
    }
    word
}
