//! The sums of signs and twists that no move changes, and their wording.

use super::count::prime_factors;
use super::{Part, Structure, signature};
use crate::model::{Definition, PieceKind};
use crate::text::sentence_list;

/// A weighted sum that is zero, modulo `modulus`, for every element of the group.
#[derive(Clone, Debug)]
pub(crate) struct Law {
    pub modulus: usize,
    pub terms: Vec<Term>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub part: usize,
    /// Whether this is the track's twist sum, or else its sign.
    pub is_twist: bool,
    pub weight: usize,
}

impl Structure {
    /// A basis of the laws. With `only_visible`, of those that the target does not hide.
    pub(super) fn laws(&self, only_visible: bool) -> Vec<Law> {
        let mut laws = Vec::new();
        // Each sign and twist sum, with its modulus and its value in each move.
        let mut columns: Vec<(Term, usize, Vec<usize>)> = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            let track = &part.action.track;
            let mut values = [(); 2].map(|()| vec![0; self.quotient_moves.len()]);
            for (turn, local) in &part.action.moves {
                (values[0][*turn], values[1][*turn]) = signature(local.sources(), track.twists);
            }
            let has_sign = track.slots() > 1 && !(only_visible && part.hidden.twins.is_some());
            let moduli =
                [1 + usize::from(has_sign), if only_visible { part.hidden.modulus } else { track.twists }];
            for ((values, modulus), is_twist) in
                values.into_iter().zip(moduli).zip([false, true]).filter(|((_, modulus), _)| *modulus > 1)
            {
                let term = Term { part: index, is_twist, weight: 1 };
                if values.iter().all(|value| value % modulus == 0) {
                    laws.push(Law { modulus, terms: vec![term] })
                } else {
                    columns.push((term, modulus, values))
                }
            }
        }
        let mut primes: Vec<usize> =
            columns.iter().flat_map(|(_, modulus, _)| prime_factors(*modulus)).collect();
        primes.sort_unstable();
        primes.dedup();
        for prime in primes {
            let columns = columns.iter().filter(|(_, modulus, _)| modulus % prime == 0);
            laws.extend(dependencies(columns.map(|(term, _, values)| (*term, &values[..])), prime));
        }
        laws
    }

    /// "corner", if the track is all of the puzzle's corners.
    fn noun(&self, definition: &Definition, part: usize) -> Option<&'static str> {
        let track = &self.parts[part].action.track;
        let kind = definition.orbits[track.orbit].kind()?;
        let of_kind: usize = definition
            .orbits
            .iter()
            .filter(|orbit| orbit.kind() == Some(kind))
            .map(|orbit| orbit.slots)
            .sum();
        (of_kind == track.slots()).then(|| kind.noun())
    }

    /// "corners", "EDGES2" or "the 6 CENTERS with U1".
    pub(super) fn track_name(&self, definition: &Definition, part: usize) -> String {
        let track = &self.parts[part].action.track;
        let (orbit, first) = (&definition.orbits[track.orbit], || definition.piece_name(track.zeros[0]));
        match self.noun(definition, part) {
            Some(noun) => format!("{noun}s"),
            None if orbit.slots == track.slots() => orbit.name.clone(),
            None if track.slots() == 1 => first(),
            None => format!("the {} {} with {}", track.slots(), orbit.name, first()),
        }
    }

    /// A law as a sentence.
    pub(super) fn wording(&self, definition: &Definition, law: &Law) -> String {
        let name = |term: &Term| self.track_name(definition, term.part);
        let quantity = |term: &Term| {
            let is_flip = definition.orbits[self.parts[term.part].action.track.orbit].twists == 2;
            let what = if is_flip { "flips" } else { "twists" };
            let plain = match self.noun(definition, term.part) {
                _ if !term.is_twist => format!("the parity of {}", name(term)),
                Some(noun) => format!("{noun} {what}"),
                None => format!("the {what} of {}", name(term)),
            };
            if term.weight == 1 { plain } else { format!("{} times {plain}", term.weight) }
        };
        let are_signs = law.terms.iter().all(|term| !term.is_twist);
        match &law.terms[..] {
            [only] if are_signs => format!("{} always have even parity", name(only)),
            [one, other] if are_signs => format!("{} and {} have equal parity", name(one), name(other)),
            terms if are_signs => {
                format!("the parities of {} sum to even", sentence_list(terms.iter().map(name)))
            }
            terms => format!("{} sum to 0 mod {}", sentence_list(terms.iter().map(quantity)), law.modulus),
        }
    }
}

impl Part {
    /// "corner", "edge", "centre" or "piece".
    pub(super) fn piece_noun(&self, definition: &Definition) -> &'static str {
        definition.orbits[self.action.track.orbit].kind().map_or("piece", PieceKind::noun)
    }
}

/// For each column that is a combination of earlier ones, modulo `prime`, the law that says so.
fn dependencies<'a>(columns: impl Iterator<Item = (Term, &'a [usize])>, prime: usize) -> Vec<Law> {
    // A row is a column's values, then its weight on each independent column so far.
    let mut basis: Vec<(usize, Vec<usize>)> = Vec::new();
    let mut independent: Vec<Term> = Vec::new();
    let mut laws = Vec::new();
    for (term, values) in columns {
        let mut row: Vec<usize> = values
            .iter()
            .map(|value| value % prime)
            .chain(independent.iter().map(|_| 0))
            .chain([1])
            .collect();
        for (pivot, known) in &basis {
            let factor = prime - row[*pivot];
            if factor < prime {
                row.iter_mut()
                    .zip(known)
                    .filter(|(_, known)| **known > 0)
                    .for_each(|(entry, known)| *entry = (*entry + factor * known) % prime);
            }
        }
        if let Some(pivot) = row[..values.len()].iter().position(|&entry| entry > 0) {
            let inverse = (1..prime).find(|inverse| inverse * row[pivot] % prime == 1).unwrap_or(1);
            basis.push((pivot, row.iter().map(|entry| entry * inverse % prime).collect()));
            independent.push(term);
        } else {
            let weighted = independent
                .iter()
                .chain([&term])
                .zip(&row[values.len()..])
                .filter(|(_, weight)| **weight > 0);
            laws.push(Law {
                modulus: prime,
                terms: weighted.map(|(term, &weight)| Term { weight, ..*term }).collect(),
            });
        }
    }
    laws
}
