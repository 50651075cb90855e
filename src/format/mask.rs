//! A pattern as a goal: which pieces it tells apart, and where it wants them.

use std::collections::BTreeMap;

use num_integer::gcd;
use rustc_hash::{FxHashMap, FxHashSet};

use super::import::Checked;
use super::open;
use super::pattern::{FilePattern, OrbitPattern, Reading, is_rearranged, labels_of, place};
use crate::model::{Definition, Orbit, Pattern, Piece};

/// The numbers that a goal file gives to a puzzle's pieces. Equal numbers are pieces that it does not tell apart.
#[derive(Clone, Debug, Default)]
pub struct PieceClasses(BTreeMap<String, OrbitClasses>);

/// For each orbit of one definition in which something is hidden, how the piece of each home slot looks.
type OrbitClasses = BTreeMap<usize, Vec<Piece>>;

impl PieceClasses {
    pub(crate) fn insert(&mut self, definition: &Definition, orbit: usize, classes: Vec<Piece>) {
        self.0.entry(definition.name.clone()).or_default().insert(orbit, classes);
    }

    /// Adds the classes of the definitions for which it has none yet: one puzzle may have two numberings.
    pub(crate) fn add(&mut self, other: Self) {
        for (name, orbits) in other.0 {
            self.0.entry(name).or_insert(orbits);
        }
    }

    pub(crate) fn of_orbit(&self, definition: &Definition, orbit: usize) -> Option<&[Piece]> {
        let classes = self.0.get(&definition.name)?.get(&orbit)?;
        (classes.len() == definition.orbits[orbit].slots).then_some(classes)
    }

    /// The solved state in which the pieces of a class look alike, unless that hides nothing.
    pub(crate) fn mask(&self, definition: &Definition) -> Option<Pattern> {
        let orbits = self.0.get(&definition.name)?;
        let mut looks: Vec<_> =
            definition.solved.labels().iter().map(|&label| (None, (label, 0), 0)).collect();
        for (&index, classes) in orbits {
            let orbit = &definition.orbits[index];
            for (slot, piece) in classes.iter().enumerate() {
                for twist in 0..orbit.twists {
                    looks[orbit.point(slot, twist) as usize] =
                        (Some(index), piece.look(twist), piece.modulus);
                }
            }
        }
        Some(Pattern::from_keys(looks)).filter(|mask| *mask != definition.solved)
    }
}

/// The orbit's own pieces in an order that shows as `listed`. `None` if the classes have other sizes.
pub(crate) fn own_pieces(listed: &[Piece], classes: &[Piece], home: &[Piece]) -> Option<Vec<Piece>> {
    let mut spare: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    for slot in (0..home.len()).rev().filter(|&slot| listed[slot].label != classes[slot].label) {
        spare.entry(classes[slot].label).or_default().push(home[slot].label);
    }
    let own = |slot: usize| {
        let is_home = listed[slot].label == classes[slot].label;
        let label = if is_home { home[slot].label } else { spare.get_mut(&listed[slot].label)?.pop()? };
        Some(Piece { label, ..listed[slot] })
    };
    (0..home.len()).map(own).collect()
}

impl FilePattern {
    /// The pattern as a position to reach. An orbit that lists other pieces than its own sorts them into classes.
    pub(crate) fn goal(&self, definition: &Definition) -> Checked<Reading> {
        let listed = match self {
            Self::Pattern(state) => return Ok(Reading::of(state.clone())),
            Self::Pieces(listed) => listed,
        };
        let mut reading = Reading::of(definition.solved.clone());
        let mut relabelled = Vec::new();
        for pattern in listed {
            let orbit = &definition.orbits[pattern.orbit];
            let home = definition.home_pieces(orbit);
            if !is_rearranged(&pattern.labels(), &labels_of(&home)) {
                relabelled.push(pattern);
                continue;
            }
            place(definition, orbit, &pattern.pieces, &mut reading.state);
            let classes = if pattern.marks.is_empty() {
                let moduli: FxHashMap<u32, u32> =
                    pattern.pieces.iter().map(|piece| (piece.label, piece.modulus)).collect();
                home.iter()
                    .map(|piece| Piece { modulus: gcd(piece.modulus, moduli[&piece.label]), ..*piece })
                    .collect()
            } else {
                open::classes_of_goal(pattern, &home, orbit)?
            };
            if classes != home {
                reading.classes.insert(definition, pattern.orbit, classes);
            }
        }
        reading.is_relabelled = !relabelled.is_empty();
        let in_doubt: Vec<&OrbitPattern> =
            relabelled.iter().copied().filter(|pattern| may_mark_by_twist(pattern)).collect();
        let marks_by_twist = has_twists_as_marks(&in_doubt);
        if !in_doubt.is_empty() {
            reading.notes.push(String::from(match marks_by_twist {
                true => "the goal's twisted pieces are taken as pieces whose twist does not matter; with `orientationMod` or `?` in their orbit, twists are taken as written",
                false => "the goal's twists are taken as written, not as marks of twists that do not matter, which `orientationMod` or `?` would say",
            }));
        }
        for pattern in relabelled {
            add_classes(&mut reading, definition, pattern, marks_by_twist && may_mark_by_twist(pattern))?;
        }
        reading.mask = reading.classes.mask(definition);
        Ok(reading)
    }
}

fn may_mark_by_twist(pattern: &OrbitPattern) -> bool {
    !pattern.has_moduli && pattern.marks.is_empty() && pattern.pieces.iter().any(|piece| piece.twist > 0)
}

/// Masks from before `orientationMod` give one twist to all pieces of a class whose twists do not matter.
fn has_twists_as_marks(patterns: &[&OrbitPattern]) -> bool {
    let mut has_twisted_class = false;
    for pattern in patterns {
        let mut twists = FxHashMap::default();
        for piece in &pattern.pieces {
            match twists.insert(piece.label, piece.twist) {
                Some(twist) if twist != piece.twist => return false,
                Some(twist) => has_twisted_class |= twist > 0,
                None => {}
            }
        }
    }
    has_twisted_class
}

/// Adds an orbit that lists other pieces than its own to a goal.
fn add_classes(
    reading: &mut Reading,
    definition: &Definition,
    pattern: &OrbitPattern,
    marks_by_twist: bool,
) -> Checked<()> {
    let orbit = &definition.orbits[pattern.orbit];
    let home = definition.home_pieces(orbit);
    let listed = with_moduli(pattern, orbit, marks_by_twist)?;
    let moduli: FxHashMap<u32, u32> = listed.iter().map(|piece| (piece.label, piece.modulus)).collect();
    let labels = pattern.labels();
    let by_number = classes_by_number(&labels, &home);
    let name = &orbit.name;
    if by_number.is_some() {
        reading.notes.push(format!(
            "the goal's numbers for `{name}` are taken to name pieces, some of them out of place, and not as a mask of the solved puzzle"
        ));
    } else if names_other_piece(&labels, &home) {
        reading.notes.push(format!(
            "the goal's numbers for `{name}` are taken as a mask of the solved puzzle, and not to name pieces that are out of place"
        ));
    }
    // Identical pieces cannot be told apart, so the first of them speaks for all.
    let mut class_of = FxHashMap::default();
    let mut classes = Vec::new();
    for (piece, &label) in home.iter().zip(by_number.as_ref().unwrap_or(&labels)) {
        let label = *class_of.entry(piece.label).or_insert(label);
        classes.push(Piece { label, modulus: gcd(moduli[&label], piece.modulus), ..*piece });
    }
    if by_number.is_some() {
        let pieces = own_pieces(&listed, &classes, &home).ok_or_else(|| pattern.other_pieces(orbit))?;
        place(definition, orbit, &pieces, &mut reading.state);
    } else if listed.iter().any(|piece| piece.twist > 0) {
        let twisted: Vec<Piece> =
            home.iter().zip(&listed).map(|(own, piece)| Piece { twist: piece.twist, ..*own }).collect();
        place(definition, orbit, &twisted, &mut reading.state);
    }
    reading.classes.insert(definition, pattern.orbit, classes);
    Ok(())
}

/// The listed pieces, with a modulus of 1 where a mark says that the twist does not matter.
fn with_moduli(pattern: &OrbitPattern, orbit: &Orbit, marks_by_twist: bool) -> Checked<Vec<Piece>> {
    let mut pieces = pattern.pieces.clone();
    let mut moduli = FxHashMap::default();
    for (slot, piece) in pieces.iter_mut().enumerate() {
        let marks = pattern.marks.get(slot);
        if marks.is_some_and(|marks| marks.twist) || (marks_by_twist && piece.twist > 0) {
            (piece.twist, piece.modulus) = (0, 1);
        }
        if marks.is_some_and(|marks| marks.place)
            || *moduli.entry(piece.label).or_insert(piece.modulus) != piece.modulus
        {
            return Err(open::uneven(pattern, orbit));
        }
    }
    Ok(pieces)
}

fn class_sizes(labels: &[u32]) -> FxHashMap<u32, usize> {
    let mut sizes = FxHashMap::default();
    for &label in labels {
        *sizes.entry(label).or_default() += 1;
    }
    sizes
}

/// Says whether the numbers that occur once are all those of pieces, and one is in another piece's slot.
fn names_other_piece(labels: &[u32], home: &[Piece]) -> bool {
    let (sizes, own_sizes) = (class_sizes(labels), class_sizes(&labels_of(home)));
    let mut singles = labels.iter().zip(home).filter(|(label, _)| sizes[label] == 1);
    own_sizes.len() == home.len()
        && singles.clone().all(|(label, _)| own_sizes.contains_key(label))
        && singles.any(|(&label, piece)| label != piece.label)
}

/// Says whether the numbers only count the classes off, slot by slot, and so name no pieces.
fn counts_off(labels: &[u32]) -> bool {
    let sizes = class_sizes(labels);
    let (least, most) = (labels.iter().min().unwrap_or(&0), labels.iter().max().unwrap_or(&0));
    let mut seen = FxHashSet::default();
    let firsts: Vec<u32> = labels.iter().copied().filter(|&label| seen.insert(label)).collect();
    let singles: Vec<u32> = labels.iter().copied().filter(|label| sizes[label] == 1).collect();
    *least <= 1
        && (most - least) as usize + 1 == sizes.len()
        && (firsts.is_sorted() || (singles.len() > 1 && singles.is_sorted()))
}

/// The class of the piece of each home slot, if the numbers name pieces and put some of them out of place.
fn classes_by_number(labels: &[u32], home: &[Piece]) -> Option<Vec<u32>> {
    if !is_rearranged(&labels_of(home), &Vec::from_iter(0..home.len() as u32)) {
        return None;
    }
    // cubing.js numbers a run of identical pieces after the first of them: 0 0 0 0 4 4 4 4.
    let mut sorted = labels.to_vec();
    sorted.sort_unstable();
    let is_in_runs = (0..sorted.len())
        .all(|index| sorted[index] as usize == index || (index > 0 && sorted[index] == sorted[index - 1]));
    if is_in_runs {
        let classes: Vec<u32> = home.iter().map(|piece| sorted[piece.label as usize]).collect();
        return Some(classes).filter(|classes| classes != labels);
    }
    if !names_other_piece(labels, home) || counts_off(labels) {
        return None;
    }
    // A piece that is not named joins the class in its home slot, or else one that has lost a slot.
    let sizes = class_sizes(labels);
    let is_single = |label: u32| sizes.get(&label) == Some(&1);
    let slots = || labels.iter().copied().zip(labels_of(home));
    let mut displaced =
        slots().filter(|&(shown, own)| !is_single(shown) && is_single(own)).map(|(shown, _)| shown);
    let class = |(shown, own): (u32, u32)| match (is_single(own), is_single(shown)) {
        (true, _) => Some(own),
        (false, false) => Some(shown),
        (false, true) => displaced.next(),
    };
    slots().map(class).collect()
}
