//! The names of pieces: `URF`, `UF2` where several share their faces, and `EDGES:3` in a file.

use super::notation::face_mask;
use super::{Definition, NamedPiece, Orbit};
use crate::perm::Point;
use crate::text::{At, Located, Suggestion, excerpt, list_items, nearest, span_of};

/// Why text does not name a piece or an orbit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum NameError {
    #[error("this puzzle has no piece or orbit `{name}`{nearest}")]
    UnknownPiece { name: String, nearest: Suggestion },
    #[error("this puzzle has no orbit `{name}`{nearest}")]
    UnknownOrbit { name: String, nearest: Suggestion },
    #[error("`{name}` names {count} pieces; say which, as in `{first}`")]
    SeveralPieces { name: String, count: usize, first: String },
    #[error("the list is empty")]
    EmptyList,
}

impl Definition {
    /// The name of the slot that holds `point`, starting from that point's face.
    pub(crate) fn piece_name(&self, point: Point) -> String {
        let orbit = self.orbit_of(point);
        let (slot, twist) = orbit.split(point);
        let faces = orbit.faces_of(slot);
        let turned = if twist > 0 && faces.len() <= 1 { format!("+{twist}") } else { String::new() };
        if faces.is_empty() {
            let is_shared = |name: &String| {
                self.orbits.iter().filter(|orbit| orbit.slot_names.contains(name)).count() > 1
            };
            return match orbit.slot_names.get(slot) {
                Some(name) if is_shared(name) => format!("{}:{name}{turned}", orbit.name),
                Some(name) => format!("{name}{turned}"),
                None => format!("{}:{}{turned}", orbit.name, slot + 1),
            };
        }
        let name = self.notation.join_faces(faces.iter().copied().cycle().skip(twist).take(faces.len()));
        match orbit.numbers[slot] {
            0 => format!("{name}{turned}"),
            number => format!("{name}{number}{turned}"),
        }
    }

    /// The orbit with a name, in any letter case.
    pub(crate) fn find_orbit(&self, name: &str) -> Result<usize, NameError> {
        let spelt = name.to_uppercase().replace("CENTRE", "CENTER");
        let exact = self.orbits.iter().position(|orbit| orbit.name == name);
        exact.or_else(|| self.orbits.iter().position(|orbit| orbit.name.to_uppercase() == spelt)).ok_or_else(
            || NameError::UnknownOrbit {
                name: excerpt(name),
                nearest: nearest(name, self.orbits.iter().map(Orbit::name)),
            },
        )
    }

    /// The one sticker that a name such as `FU` or `EDGES:3+1` picks out.
    pub(crate) fn find_sticker(&self, name: &str) -> Result<Point, NameError> {
        match self.stickers_named(name)[..] {
            [] => Err(self.unknown_piece(name)),
            [point] => Ok(point),
            ref several => Err(NameError::SeveralPieces {
                name: name.into(),
                count: several.len(),
                first: self.piece_name(several[0]),
            }),
        }
    }

    /// Each piece that a list of pieces and orbits names.
    pub(crate) fn find_pieces(&self, list: &str) -> Result<Vec<NamedPiece>, Located<NameError>> {
        let mut points = Vec::new();
        for name in list_items(list) {
            let found: Vec<Point> = match self.find_orbit(name) {
                Ok(index) => {
                    (0..self.orbits[index].slots).map(|slot| self.orbits[index].point(slot, 0)).collect()
                }
                Err(_) => self.stickers_named(name),
            };
            if found.is_empty() {
                return Err(self.unknown_piece(name).at(span_of(name, list)));
            }
            points.extend(found.iter().map(|&point| NamedPiece { point, among: found.len() }));
        }
        if points.is_empty() { Err(NameError::EmptyList.at(0..list.len())) } else { Ok(points) }
    }

    fn unknown_piece(&self, name: &str) -> NameError {
        let pieces = self
            .orbits
            .iter()
            .flat_map(|orbit| (0..orbit.slots).map(|slot| self.piece_name(orbit.point(slot, 0))));
        let names = self.orbits.iter().map(|orbit| orbit.name.clone()).chain(pieces.take(2000));
        NameError::UnknownPiece { name: excerpt(name), nearest: nearest(name, names) }
    }

    fn stickers_named(&self, name: &str) -> Vec<Point> {
        let turned = name.rsplit_once('+').and_then(|(name, twist)| Some((name, twist.parse::<u16>().ok()?)));
        let (name, twist) = turned.map_or((name, 0), |(name, twist)| (name, usize::from(twist)));
        let sticker =
            |orbit: &Orbit, slot: usize, first: usize| orbit.point(slot, (first + twist) % orbit.twists);
        let slot_named = |orbit: &Orbit, name: &str| {
            orbit.slot_names.iter().position(|slot| slot.eq_ignore_ascii_case(name))
        };
        if let Some((orbit, slot)) = name.rsplit_once(':') {
            let Ok(orbit) = self.find_orbit(orbit).map(|index| &self.orbits[index]) else {
                return Vec::new();
            };
            let numbered = slot
                .parse::<usize>()
                .ok()
                .filter(|slot| (1..=orbit.slots).contains(slot))
                .map(|slot| slot - 1);
            return numbered
                .or_else(|| slot_named(orbit, slot))
                .map(|slot| sticker(orbit, slot, 0))
                .into_iter()
                .collect();
        }
        let mut found: Vec<Point> = self
            .orbits
            .iter()
            .filter_map(|orbit| Some(sticker(orbit, slot_named(orbit, name)?, 0)))
            .collect();
        let letters = name.trim_end_matches(|symbol: char| symbol.is_ascii_digit());
        let number = (letters.len() < name.len()).then(|| name[letters.len()..].parse().unwrap_or(u32::MAX));
        for faces in self.notation.face_lists(&letters.to_ascii_uppercase()) {
            if !found.is_empty() {
                break;
            }
            for orbit in self.orbits.iter().filter(|orbit| orbit.stickers() == faces.len()) {
                let fits = |&slot: &usize| {
                    face_mask(orbit.faces_of(slot)) == face_mask(&faces)
                        && number.is_none_or(|number| number == orbit.numbers[slot].max(1))
                };
                let first =
                    |slot: usize| orbit.faces_of(slot).iter().position(|&face| face == faces[0]).unwrap_or(0);
                found.extend((0..orbit.slots).filter(fits).map(|slot| sticker(orbit, slot, first(slot))));
            }
        }
        found
    }
}
