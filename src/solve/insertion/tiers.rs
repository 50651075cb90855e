//! Sorting tracks into tiers. A tier's 3-cycles may disturb the tiers that are solved after it.
//!
//! The tracks with the shortest pure cycles are solved last, so they are taken off the board. That
//! makes other algs pure, and so on, until no track gains a cycle.

use std::sync::OnceLock;

use super::board::Board;
use super::cycles::{CycleTable, MOST_POINTS, Triple};
use super::library::Library;
use super::{commutators, seeds};
use crate::control::{Control, Stop};
use crate::perm::{Point, Transform};
use crate::puzzle::MoveSet;
use crate::solve::merging::Merger;
use crate::structure::{Part, Structure};

/// Up to this many points, it pays to breed cycles even where commutators serve some tracks.
const SMALL: usize = 200;
/// The longest cycle that is solved together with commutators of eight moves.
const FAIR_LENGTH: usize = 12;
/// Where even the shortest cycle is this long, at most half of the tracks use such cycles.
const LONG_LENGTH: usize = 18;

/// How one puzzle's tracks are solved. A track in no tier has no 3-cycle that was found.
#[derive(Debug, Default)]
pub struct Plan {
    /// In the order in which they are solved.
    pub tiers: Vec<Tier>,
    /// All of them as one tier of pure cycles, however long, if a small puzzle has those.
    pub flat: Option<Tier>,
}

#[derive(Clone, Debug)]
pub struct Tier {
    /// Commutators of two moves.
    pub swaps: Library,
    /// Longer algs, the tier's 3-cycles among them.
    pub cycles: Library,
    pub members: Vec<Member>,
}

/// One track of a tier.
#[derive(Clone, Debug)]
pub struct Member {
    pub part: usize,
    /// Its 3-cycles, each with its place in the library. With setup moves they reach all others.
    pub known: Vec<(Triple, u32)>,
    /// The length of the shortest.
    pub length: usize,
    pub table: OnceLock<CycleTable>,
}

pub fn plan(
    structure: &Structure,
    moves: &MoveSet,
    merger: &Merger,
    control: &Control,
) -> Result<Plan, Stop> {
    let Plan { mut tiers, mut flat } = Plan::default();
    let mut on_board = vec![true; structure.parts.len()];
    let mut hopeful: Vec<usize> =
        (0..on_board.len()).filter(|&part| can_cycle(&structure.parts[part], structure)).collect();
    while !hopeful.is_empty() {
        control.report("Listing commutators", tiers.len() as u64, tiers.len() as u64 + 2);
        let board = Board::new(structure, moves, &on_board);
        let swaps = commutators::of_two_moves(&board, merger);
        let mut libraries = commutators::of_conjugates(&board, merger, on_board.len(), control)?;
        libraries.push(swaps.of_three_pieces());
        let mut cycles = Library::joined(&libraries);
        let mut members = members(&cycles, &board, structure, merger);
        let wanted: Vec<usize> = hopeful
            .iter()
            .copied()
            .filter(|part| members.binary_search_by_key(part, |member| member.part).is_err())
            .collect();
        if members.is_empty() || (!wanted.is_empty() && board.seats.len() <= SMALL) {
            let bred = seeds::breed(&wanted, members.is_empty(), structure, &board, merger, control)?;
            cycles = Library::joined(&[cycles, bred]);
            members = self::members(&cycles, &board, structure, merger);
        }
        if tiers.is_empty() && board.seats.len() <= SMALL {
            flat = Some(Tier { swaps: swaps.clone(), cycles: cycles.clone(), members: members.clone() });
        }
        // Longer cycles wait for a later board, where they will be shorter. But a third go now, to end soon.
        let mut lengths: Vec<usize> = members.iter().map(|member| member.length).collect();
        lengths.sort_unstable();
        let Some(&longest) = lengths.get(lengths.len() / 3) else { break };
        members.retain(|member| member.length <= longest.max(FAIR_LENGTH).max(lengths[0] * 5 / 4));
        if lengths[0] >= LONG_LENGTH {
            members.sort_by_key(|member| member.length);
            members.truncate(lengths.len().div_ceil(2));
        }
        members.iter().for_each(|member| on_board[member.part] = false);
        hopeful.retain(|&part| on_board[part]);
        tiers.push(Tier { swaps, cycles, members });
    }
    control.report("Listing commutators", 1, 1);
    tiers.reverse();
    let members: usize = tiers.iter().map(|tier| tier.members.len()).sum();
    let is_whole = |flat: &Tier| {
        flat.members.len() == members && flat.members.iter().all(|member| !on_board[member.part])
    };
    Ok(Plan { flat: flat.filter(|flat| tiers.len() > 1 && is_whole(flat)), tiers })
}

/// The tracks that a library's 3-cycles can solve.
fn members(cycles: &Library, board: &Board, structure: &Structure, merger: &Merger) -> Vec<Member> {
    let mut known = vec![Vec::new(); structure.parts.len()];
    for (alg, (part, triple)) in
        (0..cycles.len()).filter_map(|alg| Some((alg, board.three_cycle(cycles.arrows(alg), structure)?)))
    {
        known[part].push((triple, alg as u32));
    }
    let member = |(index, known): (usize, Vec<(Triple, u32)>)| {
        let (part, length) =
            (&structure.parts[index], known.iter().map(|&(_, alg)| cycles.word(alg as usize).len()).min()?);
        // The word chain settles a few pieces in fewer moves than a long cycle has.
        let is_worthwhile =
            part.action.points() <= MOST_POINTS && (length <= FAIR_LENGTH || part.action.track.slots() > 4);
        (is_worthwhile && (part.is_giant || CycleTable::new(part, &known, cycles, merger).is_complete))
            .then(|| Member { part: index, known, length, table: OnceLock::new() })
    };
    known.into_iter().enumerate().filter_map(member).collect()
}

/// Says whether the group has a pure 3-cycle of this track that a table could hold.
fn can_cycle(part: &Part, structure: &Structure) -> bool {
    let (twists, points) = (part.action.track.twists, part.action.points());
    if part.action.track.slots() < 3 || points > MOST_POINTS || part.is_giant {
        return part.is_giant && points <= MOST_POINTS;
    }
    let mut local: Vec<Point> = (0..points as Point).collect();
    local[..3 * twists].rotate_left(twists);
    let mut cycle = Transform::identity(structure.quotient_moves[0].sources().len());
    part.project(&local, cycle.sources_mut());
    structure.matcher.chain().contains(&cycle)
}
