//! What a right piece is worth at each stage of annealing one tier. The figures come from trials.

use super::anneal::MOVE;
use super::tiers::{Member, Tier};
use crate::structure::Structure;

/// The worth of a piece that no 3-cycle of this tier or a later one could put back.
const PRICELESS: i32 = 300 * MOVE;
/// The percentages of its worth between which a piece rises in the main stage.
const LOW: i32 = 20;
const HIGH: i32 = 58;

/// How much of the sequence that annealing starts from is worth keeping.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Heat {
    Melting,
    Gentle,
}

/// One stage of annealing.
pub(crate) struct AnnealingStage {
    /// Its share of the tier's work.
    pub percent: u64,
    /// For each track, the worth of a right piece at its start and at its end.
    pub worths: Vec<[i32; 2]>,
}

/// About the moves that one cycle adds: three of them cancel.
pub(crate) fn net_length(member: &Member) -> usize {
    member.length.saturating_sub(3).max(2)
}

/// Worths start low, so that only the cheapest gains are kept, and end at what finishing would cost.
pub(crate) fn stages(tier: &Tier, structure: &Structure, heat: Heat) -> Vec<AnnealingStage> {
    let pieces = |member: &Member| structure.parts[member.part].action.track.slots() as isize;
    let cheapest = tier.members.iter().map(|member| member.length).min().unwrap_or(0).max(8);
    let is_long = |member: &Member| 2 * member.length >= 3 * cheapest;
    let are_few = tier
        .members
        .iter()
        .map(|member| if is_long(member) { pieces(member) } else { -pieces(member) })
        .sum::<isize>()
        < 0;
    let is_dear = |member: &Member| are_few && is_long(member);
    let stage = |percent: u64, of: &dyn Fn(i32, bool) -> [i32; 2]| {
        // The tracks of later tiers are in none of this tier's arrows.
        let mut worths = vec![[PRICELESS; 2]; structure.parts.len()];
        for member in &tier.members {
            // A cycle puts two pieces right, or nearly three if they have twins.
            let tenths = if structure.parts[member.part].hidden.twins.is_some() { 28 } else { 20 };
            worths[member.part] =
                of(net_length(member).min(100) as i32 * MOVE * 10 / tenths, is_dear(member));
        }
        AnnealingStage { percent, worths }
    };
    let modest = |worth: i32, percent: i32| worth.min(5 * MOVE / 2) * percent / 100;
    let last = |percent| {
        stage(percent, &|worth, is_dear| {
            [if is_dear { worth.min(4 * MOVE) * HIGH / 100 } else { modest(worth, HIGH) }, worth]
        })
    };
    let main = |percent| {
        stage(percent, &|worth, is_dear| {
            if is_dear { [2 * MOVE, 4 * MOVE] } else { [modest(worth, LOW), modest(worth, HIGH)] }
        })
    };
    // Tracks with long cycles go first, while the algs that would disturb the others are still free.
    let first = || stage(20, &|_, is_dear| if is_dear { [MOVE / 2, 5 * MOVE / 2] } else { [0; 2] });
    match heat {
        Heat::Gentle => vec![last(100)],
        Heat::Melting if tier.members.iter().any(is_dear) => vec![first(), main(70), last(10)],
        Heat::Melting => vec![main(90), last(10)],
    }
}
