//! Sorting tracks into tiers. A tier's 3-cycles may disturb the tiers that are solved after it.
//!
//! The tracks with the shortest pure cycles are solved last, so they are no longer tracked. That
//! makes other algs pure, and so on, until no track gains a cycle.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::cycles::{CycleTable, MOST_POINTS, MOST_TABLED, Triple};
use super::library::Library;
use super::tracker::PieceTracker;
use super::{bred, commutators};
use crate::model::{Merger, MoveSet};
use crate::runtime::{Activity, Control, Stop};
use crate::structure::{Part, Structure};

/// Up to this many points, it pays to breed cycles even where commutators serve some tracks.
const SMALL: usize = 200;
/// The longest cycle that is solved together with commutators of eight moves.
const FAIR_LENGTH: usize = 12;
/// Where even the shortest cycle is this long, at most half of the tracks use such cycles.
const LONG_LENGTH: usize = 18;

/// How one puzzle's tracks are solved. A track in no tier has no 3-cycle that was found.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct TierPlan {
    /// In the order in which they are solved.
    pub tiers: Vec<Tier>,
    /// All of them as one tier of pure cycles, however long, if a small puzzle has those.
    pub flat: Option<Tier>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Tier {
    /// Commutators of two moves.
    pub swaps: Library,
    /// Longer algs, the tier's 3-cycles among them.
    pub cycles: Library,
    pub members: Vec<Member>,
}

/// One track of a tier.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Member {
    pub part: usize,
    /// Its 3-cycles, each with its place in the library. With setup moves they reach all others.
    pub known: Vec<(Triple, u32)>,
    /// The length of the shortest.
    pub length: usize,
    #[serde(skip)]
    pub table: OnceLock<CycleTable>,
}

impl TierPlan {
    pub(crate) fn bytes(&self) -> usize {
        let known =
            |tier: &Tier| tier.members.iter().map(|member| size_of_val(&member.known[..])).sum::<usize>();
        self.tiers
            .iter()
            .chain(&self.flat)
            .map(|tier| tier.swaps.bytes() + tier.cycles.bytes() + known(tier))
            .sum()
    }
}

/// The limits on the sizes of its libraries are divided by `thrift`.
pub(crate) fn plan(
    structure: &Structure,
    moves: &MoveSet,
    merger: &Merger,
    thrift: usize,
    control: &Control,
) -> Result<TierPlan, Stop> {
    let (mut plan, mut grant) = (TierPlan::default(), control.grant(0)?);
    let mut is_tracked = vec![true; structure.parts.len()];
    let can_cycle = |&part: &usize| {
        let Part { action, is_giant, .. } = &structure.parts[part];
        action.points() <= if *is_giant { MOST_POINTS } else { MOST_TABLED }
            && structure.may_cycle_three(part)
    };
    let mut hopeful: Vec<usize> = (0..is_tracked.len()).filter(can_cycle).collect();
    let (stage, tracks) =
        (control.stage(Activity::Preparing, "Listing commutators", hopeful.len()), hopeful.len());
    while !hopeful.is_empty() {
        stage.reach(tracks - hopeful.len())?;
        let tracker = PieceTracker::new(structure, moves, &is_tracked, control)?;
        let (swaps, swaps_grant) = commutators::of_two_moves(&tracker, merger, thrift, control)?;
        let (mut libraries, cycles_grant) = commutators::of_conjugates(&tracker, merger, thrift, control)?;
        libraries.push(swaps.of_three_pieces());
        let mut cycles = Library::joined(&libraries, control)?;
        drop(libraries);
        let mut members = members(&cycles, &tracker, structure, merger, control)?;
        let wanted: Vec<usize> = hopeful
            .iter()
            .copied()
            .filter(|part| members.binary_search_by_key(part, |member| member.part).is_err())
            .collect();
        if members.is_empty() || (!wanted.is_empty() && tracker.seats.len() <= SMALL) {
            let bred = bred::cycles(&wanted, members.is_empty(), structure, &tracker, merger, control)?;
            cycles = Library::joined(&[cycles, bred], control)?;
            members = self::members(&cycles, &tracker, structure, merger, control)?;
        }
        if plan.tiers.is_empty() && tracker.seats.len() <= SMALL {
            let copy =
                |member: &Member| Member { known: member.known.clone(), table: OnceLock::new(), ..*member };
            plan.flat = Some(Tier {
                swaps: swaps.clone(),
                cycles: cycles.clone(),
                members: members.iter().map(copy).collect(),
            });
        }
        // Longer cycles wait for a later tier, where they will be shorter. But a third go now, to end soon.
        let mut lengths: Vec<usize> = members.iter().map(|member| member.length).collect();
        lengths.sort_unstable();
        let Some(&longest) = lengths.get(lengths.len() / 3) else { break };
        members.retain(|member| member.length <= longest.max(FAIR_LENGTH).max(lengths[0] * 5 / 4));
        if lengths[0] >= LONG_LENGTH {
            members.sort_by_key(|member| member.length);
            members.truncate(lengths.len().div_ceil(2));
        }
        for member in &members {
            is_tracked[member.part] = false;
        }
        hopeful.retain(|&part| is_tracked[part]);
        plan.tiers.push(Tier { swaps, cycles, members });
        drop((swaps_grant, cycles_grant));
        grant.resize(plan.bytes())?;
    }
    plan.tiers.reverse();
    let members: usize = plan.tiers.iter().map(|tier| tier.members.len()).sum();
    let is_whole = |flat: &Tier| {
        flat.members.len() == members && flat.members.iter().all(|member| !is_tracked[member.part])
    };
    plan.flat = plan.flat.filter(|flat| plan.tiers.len() > 1 && is_whole(flat));
    Ok(plan)
}

/// The tracks that a library's 3-cycles can solve.
fn members(
    cycles: &Library,
    tracker: &PieceTracker,
    structure: &Structure,
    merger: &Merger,
    control: &Control,
) -> Result<Vec<Member>, Stop> {
    let mut known = vec![Vec::new(); structure.parts.len()];
    for alg in 0..cycles.len() {
        if let Some((part, triple)) = tracker.three_cycle(cycles.arrows(alg), structure) {
            known[part].push((triple, alg as u32));
        }
    }
    let mut members = Vec::new();
    for ((index, known), part) in known.into_iter().enumerate().zip(&structure.parts) {
        let Some(length) = known.iter().map(|&(_, alg)| cycles.word(alg as usize).len()).min() else {
            continue;
        };
        // The word chain settles a few pieces in fewer moves than a long cycle has.
        let is_worthwhile = length <= FAIR_LENGTH || part.action.track.slots() > 4;
        let is_solved = match (part.is_giant, part.action.points()) {
            _ if !is_worthwhile => false,
            (true, points) => points <= MOST_POINTS,
            (false, points) => {
                points <= MOST_TABLED && CycleTable::new(part, &known, cycles, merger, control)?.is_complete
            }
        };
        if is_solved {
            members.push(Member { part: index, known, length, table: OnceLock::new() });
        }
    }
    Ok(members)
}
