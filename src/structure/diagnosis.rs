//! Why a position cannot be reached, in words that the puzzle's owner can act on.

use num_bigint::BigUint;

use super::count::factorial;
use super::laws::{Law, Term};
use super::lift::Obstacle;
use super::{CHAIN_BUDGET, Part, SEARCH_BUDGET, Structure, signature};
use crate::model::{Definition, Pattern};
use crate::perm::Matcher;
use crate::perm::{Permutation, Point};
use crate::runtime::{Allowance, Control, Stop};
use crate::text::sentence_list;

/// Twisting one piece by hand is tried in no more slots of a track than this.
const MOST_SLOTS_TRIED: usize = 64;

/// Why the moves cannot take a position to the goal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum Unreachable {
    #[error(
        "this position cannot be reached with these moves: they never bring the piece at {slot} home as it sits"
    )]
    Stranded { slot: String },
    #[error("this position cannot be reached with these moves: it has {symptom}, but {law}")]
    BrokenLaw { symptom: String, law: String },
    #[error(
        "this position cannot be reached with these moves: it has {symptom}; turn the one at {slot} in its place by hand, and it can be solved"
    )]
    OneTwist { symptom: String, slot: String },
    #[error(
        "this position cannot be reached with these moves: they put {pieces} in only {reached} of their {all} orders, and this is another; check those pieces, or use more moves"
    )]
    OutOfOrder { pieces: String, reached: BigUint, all: BigUint },
    #[error(
        "this position cannot be reached with these moves: they can bring each of {pieces} home, but not with all the others right; check those pieces, or use more moves"
    )]
    Tangled { pieces: String },
}

fn slot_name(definition: &Definition, point: Point) -> String {
    definition.piece_name(definition.orbit_of(point).slot_start(point))
}

impl Part {
    fn one_twisted(&self, definition: &Definition) -> String {
        let is_flip = definition.orbits[self.action.track.orbit].twists == 2;
        format!("one {} {}", if is_flip { "flipped" } else { "twisted" }, self.piece_noun(definition))
    }
}

impl Structure {
    /// How badly a position fails. Among the ways to hold a puzzle, the least is the one to explain.
    pub(crate) fn severity(&self, start: &Pattern) -> (usize, usize) {
        let broken = self.arrangements(start).map_or(usize::MAX, |found| self.broken_laws(&found).len());
        (broken, start.differences(&self.target))
    }

    pub(crate) fn diagnose(
        &self,
        definition: &Definition,
        start: &Pattern,
        control: &Control,
    ) -> Result<Unreachable, Stop> {
        let arrangements = match self.arrangements(start) {
            Ok(arrangements) => arrangements,
            Err(Obstacle::Stranded(point)) => {
                return Ok(Unreachable::Stranded { slot: slot_name(definition, point) });
            }
            Err(obstacle) => return Err(obstacle.into_stop()),
        };
        if let Some(law) = self.broken_laws(&arrangements).first() {
            return Ok(self.explain_law(definition, law, &arrangements));
        }
        let tied = || (0..self.parts.len()).filter(|&part| !self.parts[part].is_giant);
        let out_of_order =
            tied().find_map(|part| self.out_of_order(definition, part, &arrangements[part], control));
        let fault = out_of_order.or_else(|| self.one_twist(definition, start, &arrangements, control));
        let pieces = sentence_list(tied().map(|part| self.track_name(definition, part)));
        control.check().map(|()| fault.unwrap_or(Unreachable::Tangled { pieces }))
    }

    fn broken_laws(&self, arrangements: &[Vec<Point>]) -> Vec<Law> {
        let signatures: Vec<(usize, usize)> = (self.parts.iter().zip(arrangements))
            .map(|(part, local)| signature(local, part.action.track.twists))
            .collect();
        let value = |term: &Term| {
            let (sign, twist_sum) = signatures[term.part];
            term.weight * if term.is_twist { twist_sum } else { sign }
        };
        let mut laws = self.laws(true);
        laws.retain(|law| law.terms.iter().map(value).sum::<usize>() % law.modulus != 0);
        laws
    }

    fn explain_law(&self, definition: &Definition, law: &Law, arrangements: &[Vec<Point>]) -> Unreachable {
        // The pieces of a term that are wrong in the way that it counts, if they are as few as can be.
        let culprits = |term: &Term| {
            let (track, local) = (&self.parts[term.part].action.track, &arrangements[term.part]);
            let is_wrong = |slot: &usize| {
                let source = local[slot * track.twists] as usize;
                if term.is_twist { source != slot * track.twists } else { source / track.twists != *slot }
            };
            let wrong = (0..track.slots()).filter(is_wrong);
            let names: Vec<String> = wrong.map(|slot| slot_name(definition, track.zeros[slot])).collect();
            (names.len() == if term.is_twist { 1 } else { 2 }).then(|| sentence_list(names))
        };
        let named = law.terms.iter().find_map(|term| Some((term, culprits(term)?)));
        // With the rest scrambled, any piece could be the one: blame the smallest kind, as people do.
        let term = named.as_ref().map_or(&law.terms[law.terms.len() - 1], |(term, _)| term);
        let part = &self.parts[term.part];
        let mut symptom = match term.is_twist {
            true => part.one_twisted(definition),
            false => format!("two swapped {}s", part.piece_noun(definition)),
        };
        if let Some((_, names)) = named {
            symptom += &format!(" ({names})");
        }
        Unreachable::BrokenLaw { symptom, law: self.wording(definition, law) }
    }

    /// The fault of a track whose pieces all differ and cannot get to their places, whatever else happens.
    fn out_of_order(
        &self,
        definition: &Definition,
        index: usize,
        local: &[Point],
        control: &Control,
    ) -> Option<Unreachable> {
        let part = Some(&self.parts[index]).filter(|part| part.hidden.twins.is_none())?;
        let track = &part.action.track;
        let of_slots = |sources: &[Point]| {
            let slots = sources.iter().step_by(track.twists).map(|source| source / track.twists as Point);
            Permutation::trusted(slots.collect())
        };
        let moves: Vec<Permutation> =
            part.action.moves.iter().map(|(_, turn)| of_slots(turn.sources())).collect();
        let matcher = Matcher::new(
            &moves,
            (0..track.slots() as Point).collect(),
            &mut Allowance::new(CHAIN_BUDGET, control),
        )
        .ok()?;
        let needed = of_slots(local).inverse();
        let is_out = matcher.chain().is_complete()
            && matcher.find(needed.sources(), &mut Allowance::new(SEARCH_BUDGET, control)) == Ok(None);
        is_out.then(|| Unreachable::OutOfOrder {
            pieces: self.track_name(definition, index),
            reached: matcher.chain().order(),
            all: factorial(track.slots()),
        })
    }

    /// A piece that, turned in its place, makes the position reachable. Those that are at home and look twisted come first.
    fn one_twist(
        &self,
        definition: &Definition,
        start: &Pattern,
        arrangements: &[Vec<Point>],
        control: &Control,
    ) -> Option<Unreachable> {
        let mut candidates: Vec<(bool, &Part, usize)> = Vec::new();
        for (part, local) in self.parts.iter().zip(arrangements).filter(|(part, _)| !part.is_giant) {
            let twists = part.action.track.twists;
            for slot in 0..part.action.track.slots().min(MOST_SLOTS_TRIED) {
                let source = local[slot * twists] as usize;
                candidates.push((source / twists != slot || source.is_multiple_of(twists), part, slot));
            }
        }
        candidates.sort_by_key(|(is_unlikely, ..)| *is_unlikely);
        let mends = |part: &Part, slot: usize| {
            let (track, mut state) = (&part.action.track, start.clone());
            let orbit = &definition.orbits[track.orbit];
            let first = orbit.slot_start(track.zeros[slot]) as usize;
            (1..track.twists).any(|_| {
                state.labels_mut()[first..first + orbit.twists].rotate_left(track.step);
                self.lift(&state, control).is_ok()
            })
        };
        let (_, part, slot) = candidates.into_iter().find(|&(_, part, slot)| mends(part, slot))?;
        let slot = slot_name(definition, part.action.track.zeros[slot]);
        Some(Unreachable::OneTwist { symptom: part.one_twisted(definition), slot })
    }
}
