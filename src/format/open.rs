//! What the `?` entries of a scramble leave open.

use rustc_hash::{FxHashMap, FxHashSet};

use super::import::{Checked, FileError};
use super::pattern::OrbitPattern;
use crate::model::{Definition, Orbit, Piece};
use crate::text::{At, Located, Note};

/// The class of the pieces whose places do not matter.
const ANYWHERE: u32 = u32::MAX;

/// Which of a slot's two entries have a `?`.
#[derive(Clone, Copy)]
pub(crate) struct Marks {
    pub place: bool,
    /// No number follows the `?` of its place.
    pub is_unnamed: bool,
    pub twist: bool,
}

/// Fills the gaps of a list with the pieces that it does not name. `None` if it names others than the orbit's.
pub(crate) fn fill_in(named: &[Option<u32>], definition: &Definition, orbit: &Orbit) -> Option<Vec<u32>> {
    if !named.contains(&None) {
        return named.iter().copied().collect();
    }
    let mut uses: FxHashMap<u32, usize> = FxHashMap::default();
    for &label in named.iter().flatten() {
        *uses.entry(label).or_default() += 1;
    }
    let mut unnamed = Vec::new();
    for piece in definition.home_pieces(orbit) {
        match uses.get_mut(&piece.label) {
            Some(count @ 1..) => *count -= 1,
            _ => unnamed.push(piece.label),
        }
    }
    if uses.values().any(|&count| count > 0) {
        return None;
    }
    let mut unnamed = unnamed.into_iter();
    named.iter().map(|label| label.or_else(|| unnamed.next())).collect()
}

/// How each piece of `home` looks when the marks of a start are heeded. `None` if they hide nothing.
///
/// As in ksolve+, a mark says that its slot is not checked at the end.
pub(crate) fn classes_of_start(
    pattern: &OrbitPattern,
    pieces: &[Piece],
    home: &[Piece],
    orbit: &Orbit,
    notes: &mut Vec<Note>,
) -> Checked<Option<Vec<Piece>>> {
    let moduli: FxHashMap<u32, u32> = home.iter().map(|piece| (piece.label, piece.modulus)).collect();
    let mut marks = pattern.marks.clone();
    for (marks, piece) in marks.iter_mut().zip(pieces) {
        // twsearch repeats the solved state's `?`, which travels with its piece.
        marks.twist &= moduli[&piece.label] > 1;
    }
    if !marks.iter().any(|marks| marks.place || marks.twist) {
        return Ok(None);
    }
    let unchecked: FxHashSet<u32> =
        marks.iter().zip(home).filter(|(marks, _)| marks.place).map(|(_, piece)| piece.label).collect();
    let mut owners = home;
    // ksolve+ would search for ever, since a piece that it checks is nowhere.
    if marks.iter().zip(pieces).any(|(marks, piece)| marks.is_unnamed && !unchecked.contains(&piece.label)) {
        owners = pieces;
        notes.push(format!(
            "in `{}`, a slot without `?` needs a piece that is not listed, so ksolve+ finds no solution; the listed pieces are taken home instead",
            orbit.name
        ));
    }
    classes(&marks, owners, home).map(Some).ok_or_else(|| uneven(pattern, orbit))
}

/// How each piece of `home` looks when the marks of a goal are heeded. They belong to the pieces that they are on.
pub(crate) fn classes_of_goal(pattern: &OrbitPattern, home: &[Piece], orbit: &Orbit) -> Checked<Vec<Piece>> {
    classes(&pattern.marks, &pattern.pieces, home).ok_or_else(|| uneven(pattern, orbit))
}

pub(crate) fn uneven(pattern: &OrbitPattern, orbit: &Orbit) -> Located<FileError> {
    FileError::UnevenMarks { set: orbit.name.clone() }.at(pattern.span.clone())
}

/// `owners` has, for each slot, the piece that its marks are about. `None` if pieces that look alike differ in them.
fn classes(marks: &[Marks], owners: &[Piece], home: &[Piece]) -> Option<Vec<Piece>> {
    let own_moduli: FxHashMap<u32, u32> = home.iter().map(|piece| (piece.label, piece.modulus)).collect();
    let (mut class_of, mut moduli) = (FxHashMap::default(), FxHashMap::default());
    for (marks, owner) in marks.iter().zip(owners) {
        let class = if marks.place { ANYWHERE } else { owner.label };
        let modulus = if marks.twist { 1 } else { own_moduli[&owner.label] };
        if *class_of.entry(owner.label).or_insert(class) != class
            || *moduli.entry(class).or_insert(modulus) != modulus
        {
            return None;
        }
    }
    let seen = |piece: &Piece| {
        let label = class_of[&piece.label];
        Piece { label, modulus: moduli[&label], ..*piece }
    };
    Some(home.iter().map(seen).collect())
}
