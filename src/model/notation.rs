//! SiGN: the meaning of a move's name without its amount, and the name of a turn.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::spelling::Suffixes;
use super::{Definition, Dialect, Turn};

/// The names that a puzzle gives to its faces, grips and moves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notation {
    pub faces: Vec<String>,
    /// The two ends of each axis in turn. A file has none.
    pub grips: Vec<Grip>,
    /// Names that are not built from a grip: `M`, `x`, `R++`, and all moves of a file.
    pub fixed: FxHashMap<String, Vec<Turn>>,
    /// Where the mirror takes each face, for a puzzle that has lost the mirror images of some pieces.
    pub mirrored_faces: Option<Vec<u8>>,
}

/// A face, edge or vertex, as one end of an axis.
#[derive(Clone, Debug)]
pub(crate) struct Grip {
    pub name: String,
    /// One bit for each face that meets here.
    pub faces: u32,
    /// On the pyraminx, capitals turn two slices and lower case turns the tip.
    pub swaps_case: bool,
}

/// What a move's name means, before any amount.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Family {
    pub name: String,
    pub turns: Vec<Turn>,
    /// Whether the default move set has it, spelt the usual way.
    pub is_default: bool,
    pub suffixes: Suffixes,
}

/// Why a name is no move.
pub(crate) enum Misreading {
    Unknown,
    NoSuchSlice { grip: String, asked: u64, available: usize },
}

/// The amount of least size that turns as far as `amount` does, clockwise where both are equal.
pub(crate) fn shortest_amount(amount: i64, order: usize) -> i64 {
    let (order, amount) = (order as i64, amount.rem_euclid(order as i64));
    if 2 * amount > order { amount - order } else { amount }
}

impl Notation {
    /// Every way to read capitals as distinct faces, with longer names tried first.
    pub(crate) fn face_lists(&self, text: &str) -> Vec<Vec<u8>> {
        let mut found = Vec::new();
        self.extend_face_lists(text, &mut Vec::new(), &mut found);
        found
    }

    fn extend_face_lists(&self, text: &str, so_far: &mut Vec<u8>, found: &mut Vec<Vec<u8>>) {
        if text.is_empty() {
            found.extend((!so_far.is_empty()).then(|| so_far.clone()));
            return;
        }
        let text = text.strip_prefix('_').filter(|_| !so_far.is_empty()).unwrap_or(text);
        for length in [2, 1] {
            let Some((name, rest)) = text.split_at_checked(length) else { continue };
            let face = self.faces.iter().position(|face| face == name).map(|face| face as u8);
            if let Some(face) = face.filter(|face| !so_far.contains(face)) {
                so_far.push(face);
                self.extend_face_lists(rest, so_far, found);
                so_far.pop();
            }
        }
    }

    /// Joins face names, with `_` where one name could be read as two.
    pub(crate) fn join_faces(&self, faces: impl IntoIterator<Item = u8>) -> String {
        let is_prefix = |name: &String| name.len() > 1 && self.faces.iter().any(|face| *face == name[..1]);
        let gap = if self.faces.iter().any(is_prefix) { "_" } else { "" };
        faces.into_iter().fold(String::new(), |name, face| {
            let gap = if name.is_empty() { "" } else { gap };
            name + gap + &self.faces[usize::from(face)]
        })
    }

    /// The grips for which capitals may stand, the likeliest first.
    fn grips_named(&self, name: &str) -> Vec<usize> {
        let grips = || self.grips.iter().enumerate();
        let mut found: Vec<usize> =
            grips().filter(|(_, grip)| grip.name == name).map(|(index, _)| index).collect();
        for faces in self.face_lists(name) {
            let mask = face_mask(&faces);
            let fits = |grip: &Grip| grip.faces == mask || (faces.len() >= 3 && grip.faces & mask == mask);
            found.extend(grips().filter(|(_, grip)| fits(grip)).map(|(index, _)| index));
        }
        found
    }
}

pub(crate) fn face_mask(faces: &[u8]) -> u32 {
    faces.iter().fold(0, |mask, face| mask | 1 << face)
}

/// Older sheets write the outer two slices as `Rr`.
pub(crate) fn is_pair(name: &str) -> bool {
    matches!(name.as_bytes(), [outer @ b'A'..=b'Z', inner] if outer.to_ascii_lowercase() == *inner)
}

/// Splits `2-3r` into its first slice, its last slice and the rest.
fn split_prefix(name: &str) -> Option<(Option<u64>, Option<u64>, &str)> {
    fn number(text: &str) -> (Option<u64>, &str) {
        let rest = text.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
        ((rest.len() < text.len()).then(|| text[..text.len() - rest.len()].parse().unwrap_or(u64::MAX)), rest)
    }
    match number(name) {
        (Some(first), rest) if rest.starts_with('-') => {
            let (last, rest) = number(&rest[1..]);
            Some((Some(first), Some(last?), rest))
        }
        (last, rest) => Some((None, last, rest)),
    }
}

impl Definition {
    /// One clockwise step of some slices, counted from 0 at a grip.
    pub(crate) fn turn_from(&self, grip: usize, slices: Range<usize>) -> Turn {
        Turn::from_grip(grip, slices, self.axes[grip / 2].slices.len())
    }

    /// The usual name for one clockwise step of some slices, counted from 0 at a grip.
    pub(crate) fn family_from(&self, grip: usize, slices: Range<usize>) -> Family {
        let (named, count) = (&self.notation.grips[grip], self.axes[grip / 2].slices.len());
        let (mut slice, mut block) = (named.name.clone(), named.name.to_lowercase());
        if named.swaps_case {
            std::mem::swap(&mut slice, &mut block);
        }
        let name = match (slices.start + 1, slices.end) {
            (1, last) if last == count => format!("{}v", named.name),
            (1, 1) => slice,
            (1, 2) => block,
            (1, last) => format!("{last}{block}"),
            (first, last) if first == last => format!("{last}{slice}"),
            (first, last) => format!("{first}-{last}{block}"),
        };
        let is_default = slices.len() == 1 && 2 * slices.end <= count;
        Family { name, turns: vec![self.turn_from(grip, slices)], is_default, suffixes: Suffixes::Sign }
    }

    /// Like [`Self::family_from`], with `Rw` for `r` where the dialect would read `r` as another move.
    pub(super) fn family_in(&self, dialect: Dialect, grip: usize, slices: Range<usize>) -> Family {
        let is_misread = slices == (0..2) && self.is_old(grip, dialect);
        let family = self.family_from(grip, slices);
        if is_misread {
            Family { name: format!("{}w", self.notation.grips[grip].name), ..family }
        } else {
            family
        }
    }

    /// Says whether lower case at a grip is the second slice alone.
    fn is_old(&self, grip: usize, dialect: Dialect) -> bool {
        dialect == Dialect::Old && self.faces().len() == 6 && self.axes[grip / 2].slices.len() >= 4
    }

    pub(crate) fn read_family(&self, name: &str, dialect: Dialect) -> Result<Family, Misreading> {
        if let Some(turns) = self.notation.fixed.get(name) {
            let is_move_of_file = |turn: &Turn| self.notation.grips.is_empty() && !self.is_rotation(turn);
            return Ok(Family {
                name: name.into(),
                turns: turns.clone(),
                is_default: turns.iter().all(is_move_of_file),
                suffixes: self.suffixes_of(name, turns),
            });
        }
        let (first, last, body) = split_prefix(name).ok_or(Misreading::Unknown)?;
        let (body, suffix) = body.split_at(body.len() - usize::from(body.ends_with(['v', 'w'])));
        let capitals = body.to_ascii_uppercase();
        let is_pair = is_pair(name);
        let is_lower = body != capitals;
        if is_lower && !is_pair && body != body.to_ascii_lowercase() {
            return Err(Misreading::Unknown);
        }
        let grips = self.notation.grips_named(if is_pair { &capitals[..1] } else { &capitals });
        // A grip with cuts wins: on the skewb, `U` is a corner.
        let cut = grips.iter().find(|&&grip| self.axes[grip / 2].is_cut);
        let whole = grips.iter().find(|&&grip| suffix == "v" && !self.axes[grip / 2].slices.is_empty());
        let grip = *cut.or(whole).ok_or(Misreading::Unknown)?;
        let count = self.axes[grip / 2].slices.len();
        if self.is_old(grip, if is_pair { Dialect::Old } else { dialect }) && is_lower && body == name {
            return Ok(self.family_in(Dialect::Old, grip, usize::from(!is_pair)..2));
        }
        let is_block = suffix == "w" || is_lower != self.notation.grips[grip].swaps_case;
        let (from, to) = match (first, last) {
            _ if is_pair || (suffix == "v" && (last.is_some() || is_lower)) => {
                return Err(Misreading::Unknown);
            }
            _ if suffix == "v" => (1, count as u64),
            (Some(first), Some(last)) => (first.min(last), first.max(last)),
            (_, last) if is_block => (1, last.unwrap_or(2)),
            (_, last) => (last.unwrap_or(1), last.unwrap_or(1)),
        };
        if let Some(asked) = [from, to].into_iter().find(|slice| !(1..=count as u64).contains(slice)) {
            return Err(Misreading::NoSuchSlice { grip: body.into(), asked, available: count });
        }
        let usual = self.family_from(grip, from as usize - 1..to as usize);
        let is_usual = (usual.is_default || (last.is_none() && self.notation.grips[grip].swaps_case))
            && last != Some(1)
            && first.is_none();
        Ok(Family { name: name.into(), is_default: is_usual && suffix.is_empty(), ..usual })
    }
}
