//! Proving that tracks are giant and independent. Chance only finds witnesses: a miss costs time.

use crate::runtime::parallel::*;
use num_traits::Zero;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::action::{Action, piece_cycles};
use super::count::{factorial, prime_factors};
use crate::perm::Chain;
use crate::perm::Permutation;
use crate::runtime::{Allowance, Control, Stop, apart};

/// Below this, no prime lies between half the slots and three less than all.
const FEWEST_SLOTS: usize = 8;
/// The elements whose cycle types tell tracks apart.
const COMPARED: usize = 20;
const MOST_TRIED: usize = 200;

#[derive(Default)]
struct Evidence {
    /// Some element has a cycle of prime length p with n/2 < p <= n - 3. By Jordan's theorem the
    /// track then has every even permutation.
    is_alternating: bool,
    /// The primes modulo which no power that fixes every piece has yet twisted them unequally.
    unproven_primes: Vec<usize>,
    /// Linked tracks show the same cycle type in every element.
    fingerprint: u64,
}

/// For each track, whether the group holds its even permutations and zero-sum twists with all else still.
pub(crate) fn certify(actions: &[Action], moves: usize, control: &Control) -> Result<Vec<bool>, Stop> {
    let coins: Vec<u64> = (0..(MOST_TRIED + moves) as u64).map(|seed| xxh3_64(&seed.to_le_bytes())).collect();
    let examine = |action: &Action| {
        control.check()?;
        Ok(if action.track.slots() < FEWEST_SLOTS { Evidence::default() } else { examine(action, &coins) })
    };
    // Starting threads costs as much as a hundred tracks.
    let evidence: Result<Vec<Evidence>, Stop> = if actions.len() > 200 {
        apart(|| actions.par_iter().map(examine).collect())
    } else {
        actions.iter().map(examine).collect()
    };
    let (evidence, mut alike) = (evidence?, FxHashMap::<u64, usize>::default());
    for found in evidence.iter().filter(|found| found.is_alternating) {
        *alike.entry(found.fingerprint).or_default() += 1;
    }
    let mut giants: Vec<bool> = evidence
        .iter()
        .map(|found| {
            found.is_alternating && found.unproven_primes.is_empty() && alike[&found.fingerprint] == 1
        })
        .collect();

    // A track of unknown kind may follow a giant, as pairs follow their members, if its order allows.
    for (unknown, _) in actions.iter().zip(&evidence).filter(|(_, found)| !found.is_alternating) {
        let mut suspects = (0..actions.len())
            .filter(|&index| giants[index] && actions[index].track.slots() <= unknown.track.slots())
            .peekable();
        if unknown.track.slots() < FEWEST_SLOTS || suspects.peek().is_none() {
            continue;
        }
        let generators: Vec<Permutation> = unknown.moves.iter().map(|(_, local)| local.clone()).collect();
        let chain = Chain::within(
            (0..unknown.points() as u32).collect(),
            &generators,
            &mut Allowance::new(super::CHAIN_BUDGET / 20, control),
        )?;
        let order = chain.order();
        let may_follow = |&index: &usize| {
            !chain.is_complete() || (&order % (factorial(actions[index].track.slots()) / 2u32)).is_zero()
        };
        for index in suspects.filter(may_follow).collect::<Vec<usize>>() {
            giants[index] = false;
        }
    }
    Ok(giants)
}

/// Looks at a run of random elements. Every track sees the same elements.
fn examine(action: &Action, coins: &[u64]) -> Evidence {
    let (slots, twists) = (action.track.slots(), action.track.twists);
    let mut evidence = Evidence { unproven_primes: prime_factors(twists), ..Evidence::default() };
    let mut pool = vec![Permutation::identity(action.points()); 4];
    let mut cycles: Vec<(usize, usize)> = Vec::new();
    for round in 0..MOST_TRIED {
        let is_proven = evidence.is_alternating && evidence.unproven_primes.is_empty();
        if round >= COMPARED && is_proven {
            break;
        }
        // Product replacement, stirred with a random subset of the moves.
        let mut element = pool[round % 4].then(&pool[(round + 1 + coins[round] as usize % 3) % 4]);
        if round < 6 || round % 3 == 0 {
            let is_chosen = |index: usize| (coins[round] & coins[MOST_TRIED + index]).count_ones() % 2 == 1;
            element = action
                .moves
                .iter()
                .filter(|(index, _)| is_chosen(*index))
                .fold(element, |element, (_, local)| element.then(local));
        }
        cycles.clear();
        piece_cycles(element.sources(), twists, |length, twist| cycles.push((length, twist)));
        if round < COMPARED {
            let cycle_type = cycles
                .iter()
                .fold(0, |sum: u64, (length, _)| sum.wrapping_add(xxh3_64(&length.to_le_bytes())));
            evidence.fingerprint = evidence.fingerprint.rotate_left(7).wrapping_mul(3) ^ cycle_type;
        }
        evidence.is_alternating |= cycles.iter().any(|&(length, _)| {
            2 * length > slots && length + 3 <= slots && prime_factors(length) == [length]
        });
        evidence.unproven_primes.retain(|&prime| !twists_unequally(&cycles, prime));
        pool[round % 4] = element;
    }
    evidence
}

/// Says whether the least power that fixes every piece twists them unequally, modulo `prime`.
///
/// That power twists a cycle's pieces by its net twist times `power / length`. The factor is a multiple
/// of the prime unless the length has as many factors of it as any other length has.
fn twists_unequally(cycles: &[(usize, usize)], prime: usize) -> bool {
    let prime_part = |length: usize| {
        std::iter::successors(Some(1), |part| Some(part * prime))
            .take_while(|&part| length.is_multiple_of(part))
            .last()
            .unwrap_or(1)
    };
    let highest = cycles.iter().map(|&(length, _)| prime_part(length)).max().unwrap_or(1);
    let fraction = |&(length, twist): &(usize, usize)| {
        if length % highest == 0 { (twist % prime, length / highest % prime) } else { (0, 1) }
    };
    let (top, bottom) = fraction(&cycles[0]);
    cycles
        .iter()
        .map(fraction)
        .any(|(other_top, other_bottom)| top * other_bottom % prime != other_top * bottom % prime)
}
