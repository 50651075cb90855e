//! Positions of a cube as Michael Reid's list: which piece is in each slot, and which way round.

use super::PositionError;
use crate::model::Definition;
use crate::perm::{Permutation, Point};
use crate::text::{At, Located, list_items, span_of};

/// The solved list. The centres may be left out.
const SLOTS: [&str; 26] = [
    "UF", "UR", "UB", "UL", "DF", "DR", "DB", "DL", "FR", "FL", "BR", "BL", "UFR", "URB", "UBL", "ULF",
    "DRF", "DFL", "DLB", "DBR", "U", "L", "F", "R", "B", "D",
];

/// Says whether text is an attempt at such a list, even one with a slip in it.
pub(crate) fn resembles(definition: &Definition, text: &str) -> bool {
    let words: Vec<&str> = list_items(text).take(2 * SLOTS.len()).collect();
    let count = |length: usize| words.iter().filter(|word| word.len() == length && is_piece(word)).count();
    definition.faces().len() == 6 && count(3) >= 6 && 4 * (count(1) + count(2) + count(3)) >= 3 * words.len()
}

/// Says whether a word has the faces of a cube's piece, in any order.
fn is_piece(word: &str) -> bool {
    let word = word.to_ascii_uppercase();
    SLOTS.iter().any(|slot| slot.len() == word.len() && slot.chars().all(|face| word.contains(face)))
}

pub(crate) fn read(definition: &Definition, text: &str) -> Result<Permutation, Located<PositionError>> {
    let (words, whole): (Vec<&str>, _) = (list_items(text).collect(), 0..text.len());
    let found = |name: &&'static str| Some((*name, definition.find_sticker(name).ok()?));
    let mut slots: Vec<(&str, Point)> = SLOTS.iter().filter_map(found).collect();
    if slots.len() != definition.orbits.iter().map(|orbit| orbit.slots).sum::<usize>() {
        return Err(PositionError::NoPieceList.at(whole));
    }
    if words.len() != slots.len() {
        slots.retain(|(name, _)| name.len() > 1);
    }
    if words.len() != slots.len() {
        return Err(PositionError::WrongPieceCount { wanted: slots.len(), found: words.len() }.at(whole));
    }
    let mut sources: Vec<Point> = (0..definition.points() as Point).collect();
    let mut homes: Vec<Point> = Vec::new();
    for (&(slot, to), &word) in slots.iter().zip(&words) {
        let span = span_of(word, text);
        let from = definition.find_sticker(word).map_err(|error| error.at(span.clone()))?;
        if word.len() != slot.len() {
            return Err(PositionError::DifferentKinds { one: word.into(), other: slot.into() }.at(span));
        }
        let capitals = word.to_ascii_uppercase();
        if !SLOTS.iter().any(|home| home.len() == word.len() && home.repeat(2).contains(&capitals)) {
            return Err(PositionError::MirroredPiece {
                kind: "corner",
                slot: slot.into(),
                colours: capitals,
            }
            .at(span));
        }
        let (home, place) = (definition.orbit_of(from), definition.orbit_of(to));
        if let Some(earlier) = homes.iter().position(|&known| known == home.slot_start(from)) {
            let kind = home.kind().map_or("piece", |kind| kind.noun());
            let (one, other) = (slots[earlier].0.into(), slot.into());
            return Err(PositionError::SamePiece { kind, one, other, colours: capitals }.at(span));
        }
        homes.push(home.slot_start(from));
        let ((from_slot, from_twist), (to_slot, to_twist)) = (home.split(from), place.split(to));
        for step in 0..place.twists {
            sources[place.point(to_slot, (to_twist + step) % place.twists) as usize] =
                home.point(from_slot, (from_twist + step) % home.twists);
        }
    }
    Permutation::new(sources).ok_or_else(|| PositionError::NoPieceList.at(whole))
}
