//! Proving that a cube has no solution of some length, or finding one.

mod descent;
mod table;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use crate::runtime::parallel::*;
use descent::BoundedSearch;
pub(super) use table::{PruningTable, Size};

use super::cube::Cube;
use super::symmetry::CubeSymmetry;
use super::turn::{FaceTurn, TurnSet};
use crate::model::Metric;
use crate::runtime::{Activity, Control, Stop};

/// The first turns of some solutions: a share of the work for one thread.
struct FirstTurns {
    turns: Vec<FaceTurn>,
    cost: u8,
    cube: Cube,
    next: TurnSet,
}

/// All ways to begin that cost `cost`, or one more where a half turn overshoots.
fn openings(cube: &Cube, metric: Metric, cost: u8) -> Vec<FirstTurns> {
    let mut unfinished = vec![FirstTurns { turns: Vec::new(), cost: 0, cube: *cube, next: TurnSet::ALL }];
    let mut finished = Vec::new();
    while let Some(opening) = unfinished.pop() {
        if opening.cost >= cost {
            finished.push(opening);
            continue;
        }
        unfinished.extend(opening.next.map(|turn| FirstTurns {
            turns: [&opening.turns[..], &[turn]].concat(),
            cost: opening.cost + turn.cost(metric),
            cube: opening.cube.after(&[turn]),
            next: turn.successors(),
        }));
    }
    let symmetries: Vec<_> =
        CubeSymmetry::all().iter().filter(|symmetry| symmetry.cube(cube) == *cube).collect();
    if symmetries.len() > 1 {
        let mut seen = HashSet::new();
        finished.retain_mut(|opening| {
            // An opening now stands for its images too, whose last two turns may be in the other order.
            if let Some(last) = opening.turns.last() {
                opening.next = FaceTurn::all().filter(|turn| turn.face() != last.face()).collect();
            }
            seen.insert((opening.cost, symmetries.iter().map(|symmetry| symmetry.cube(&opening.cube)).min()))
        });
    }
    finished
}

/// The end of a search at one length.
pub(super) struct Pass {
    pub solution: Option<Vec<FaceTurn>>,
    /// How many table entries were read below each opening.
    pub lookups: Vec<u64>,
}

impl PruningTable {
    /// Looks for a solution of exactly `cost`, at least 1, given that none is shorter.
    ///
    /// `earlier` is the lookups of the pass before, or empty. Openings that kept it busy are tried first,
    /// since solutions are likelier there.
    pub(crate) fn search(
        &self,
        cube: &Cube,
        cost: u8,
        earlier: &[u64],
        control: &Control,
    ) -> Result<Pass, Stop> {
        // Openings must be large enough to fill the kernel's batches, and many enough to share out evenly.
        let most = if crate::runtime::threads() > 8 { 3 } else { 2 };
        let openings = openings(cube, self.metric, cost.saturating_sub(self.bounds().base + 5).min(most));
        let mut order: Vec<usize> = (0..openings.len()).collect();
        if earlier.len() == openings.len() {
            order.sort_by_key(|&index| Reverse(earlier[index]));
        }
        let lookups: Vec<AtomicU64> = openings.iter().map(|_| AtomicU64::new(0)).collect();
        let next = AtomicUsize::new(0);
        let stage = control.stage(Activity::Searching, format!("Searching {cost} moves"), openings.len());
        let outcome = OnceLock::new();
        let goes_on = || {
            if let Err(stop) = control.check() {
                let _ = outcome.set(Err(stop));
            }
            outcome.get().is_none()
        };
        (0..crate::runtime::threads().min(openings.len())).into_par_iter().with_max_len(1).for_each(|_| {
            let mut descent = BoundedSearch::new(self);
            while let Some(&index) = order.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| goes_on()) {
                let opening = &openings[index];
                if let Some(rest) = descent.find(&opening.cube, opening.next, cost - opening.cost, &goes_on) {
                    let _ = outcome.set(Ok([&opening.turns[..], &rest].concat()));
                }
                lookups[index].store(std::mem::take(&mut descent.lookups), Ordering::Relaxed);
                let _ = stage.add(1);
            }
        });
        let lookups = lookups.into_iter().map(AtomicU64::into_inner).collect();
        Ok(Pass { solution: outcome.into_inner().transpose()?, lookups })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::cube3::two_phase::{TwoPhase, TwoPhaseSearch, fair_length};

    #[test]
    fn each_kind_of_table_gives_the_distances_that_a_complete_two_phase_search_does() {
        let control = Control::default();
        let two_phase = std::sync::Arc::new(TwoPhase::small(&control).unwrap());
        let mut rng = crate::runtime::Random::new(1);
        for size in &Size::ALL[..3] {
            let table = PruningTable::new(*size, Metric::Half, None, &control).unwrap();
            for length in (3..=13).cycle().take(66) {
                let (mut cube, mut allowed) = (Cube::SOLVED, TurnSet::ALL);
                for _ in 0..length {
                    let turn = allowed.nth(rng.below(allowed.size() as usize)).unwrap();
                    (cube, allowed) = (cube.after(&[turn]), turn.successors());
                }
                let mut search =
                    TwoPhaseSearch::new(two_phase.clone(), &cube, TurnSet::ALL, fair_length(TurnSet::ALL));
                while search.lower_bound() < search.best_length().min(length) {
                    search.settle(length - 1, &control).unwrap();
                }
                let turns = (1..=length)
                    .find_map(|cost| table.search(&cube, cost, &[], &control).unwrap().solution)
                    .unwrap();
                assert_eq!(cube.after(&turns), Cube::SOLVED);
                assert_eq!(turns.len(), usize::from(search.best_length().min(length)));
            }
        }
    }
}
