//! What a network learns from: random walks away from a phase's goal, each position with the step that leads back.

use super::board::Board;
use super::phase::Phase;
use super::places::Places;
use super::step_set::StepSet;
use crate::runtime::Random;

/// Between two walks, the goal position is stirred by this many steps.
const STIRS: usize = 8;
/// A walk that finds no step to change its features in this many draws starts again.
const DRAWS: usize = 100;

/// Many walks that take turns, so that the examples of a batch are unrelated.
pub(super) struct Walks<'a> {
    board: &'a Board,
    phase: &'a Phase,
    /// The outputs, the cheaper ones more often.
    draws: Vec<usize>,
    within: Vec<usize>,
    walkers: Vec<Walker>,
    random: Random,
}

#[derive(Clone)]
struct Walker {
    /// The goal position that the walk left.
    origin: Places,
    position: Places,
    digest: u64,
    barred: StepSet,
    /// The steps that could be its last, since they commute with all later ones.
    latest: StepSet,
    length: usize,
}

/// What the network should say of a position.
#[derive(Clone, Copy, Default)]
pub(super) struct Lesson {
    /// A bit for the output of each step that leads back.
    pub outputs: u64,
    /// How far the walk had come.
    pub length: usize,
}

/// Makes `count` random steps of some.
pub(super) fn stir(board: &Board, position: &mut Places, steps: &[usize], count: usize, random: &mut Random) {
    for _ in (0..count).filter(|_| !steps.is_empty()) {
        // One draw in so many makes no step, or every walk would have the same parity.
        if let Some(&step) = steps.get(random.below(steps.len() + 1)) {
            *position = position.then(&board.steps[step].places);
        }
    }
}

impl<'a> Walks<'a> {
    pub(super) fn new(board: &'a Board, phase: &'a Phase, count: usize, random: Random) -> Self {
        let cost = |output: usize| board.steps[phase.steps[output]].cost;
        let dearest = (0..phase.steps.len()).map(cost).max().unwrap_or(1);
        let copies =
            |output: usize| std::iter::repeat_n(output, 4usize.pow((dearest - cost(output)).min(3) as u32));
        let solved = Places::solved();
        let walker = Walker {
            origin: solved,
            position: solved,
            digest: 0,
            barred: StepSet::NONE,
            latest: StepSet::NONE,
            length: usize::MAX,
        };
        let mut walks = Self {
            board,
            phase,
            draws: (0..phase.steps.len()).flat_map(copies).collect(),
            within: phase.link.within().members().collect(),
            walkers: vec![walker; count],
            random,
        };
        for index in 0..count {
            walks.restart(index, 30 * STIRS);
            for _ in 0..index % phase.reach {
                walks.advance(index);
            }
        }
        walks
    }

    fn restart(&mut self, index: usize, stirs: usize) {
        let walker = &mut self.walkers[index];
        stir(self.board, &mut walker.origin, &self.within, stirs, &mut self.random);
        let hold = &self.phase.goals[self.random.below(self.phase.goals.len())];
        walker.position = hold.then(&walker.origin);
        walker.digest = self.phase.features.digest(&walker.position);
        (walker.barred, walker.latest, walker.length) = (StepSet::NONE, StepSet::NONE, 0);
    }

    /// Takes one walk a step further.
    #[inline(always)]
    pub(super) fn advance(&mut self, index: usize) -> (Places, Lesson) {
        let (board, phase) = (self.board, self.phase);
        for draw in 1.. {
            if self.walkers[index].length >= phase.reach || draw % DRAWS == 0 {
                self.restart(index, STIRS);
            }
            let (walker, output) =
                (&mut self.walkers[index], self.draws[self.random.below(self.draws.len())]);
            let step = phase.steps[output];
            let latest = walker.latest & board.steps[step].commuting | StepSet::only(step);
            // Steps that commute can come in any order, which would make their product as many times too likely.
            let is_repeat = latest.size() > 1 && self.random.below(latest.size()) > 0;
            if is_repeat || walker.barred.has(step) || walker.length == 0 && phase.link.to.has(step) {
                continue;
            }
            let position = walker.position.then(&board.steps[step].places);
            let digest = phase.features.digest(&position);
            // A phase that only its hidden laws make one would never change its features.
            if digest != walker.digest || draw > 2 * DRAWS {
                (walker.position, walker.digest) = (position, digest);
                walker.barred = board.barred_after(walker.barred, step);
                walker.length += board.steps[step].cost;
                walker.latest = latest;
                let outputs = latest
                    .members()
                    .fold(0, |bits, step| bits | phase.output_bits[board.steps[step].inverse]);
                return (position, Lesson { outputs, length: walker.length });
            }
        }
        unreachable!("the draws do not end")
    }
}
