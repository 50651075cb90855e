//! Positions as cycles of named pieces: `(UF UR UB) (URF)+`.
//!
//! A cycle follows one sticker: in `(UF RU)` the U sticker of UF goes to the R face of UR. A sign
//! after it is the twist that a piece has gained when it comes back.

use super::PositionError;
use crate::model::Definition;
use crate::perm::{Permutation, Point};
use crate::text::{At, Located, is_blank, list_items, plain, span_of};

/// Each cycle of pieces that a transform makes.
pub(crate) fn write(definition: &Definition, transform: &Permutation) -> Vec<String> {
    let targets = transform.inverse();
    let mut seen = vec![false; definition.points()];
    let mut cycles = Vec::new();
    for orbit in &definition.orbits {
        for start in (0..orbit.slots).map(|slot| orbit.point(slot, 0)) {
            if seen[start as usize] || targets.sources()[start as usize] == start {
                continue;
            }
            let (mut names, mut point) = (Vec::new(), start);
            while !std::mem::replace(&mut seen[slot_of(definition, point).0 as usize], true) {
                names.push(definition.piece_name(point));
                point = targets.sources()[point as usize];
            }
            let sign = match (point - start) as usize {
                0 => String::new(),
                1 => "+".into(),
                twist if twist + 1 == orbit.twists => "-".into(),
                twist => format!("+{twist}"),
            };
            cycles.push(format!("({}){sign}", names.join(" ")));
        }
    }
    cycles
}

/// The first point of the slot that holds `point`, and the number of its points.
fn slot_of(definition: &Definition, point: Point) -> (Point, Point) {
    let orbit = definition.orbit_of(point);
    (orbit.slot_start(point), orbit.twists as Point)
}

/// Reads cycles that share no piece. One cycle needs no brackets; `;` also separates cycles.
pub(crate) fn read(definition: &Definition, text: &str) -> Result<Permutation, Located<PositionError>> {
    let mut sources: Vec<Option<Point>> = vec![None; definition.points()];
    let mut rest = text.trim_start_matches(is_blank);
    while !rest.is_empty() {
        let bracketed = rest.strip_prefix('(').map(|inside| {
            inside.split_once(')').ok_or_else(|| PositionError::Unclosed.at(span_of(&rest[..1], text)))
        });
        let (names, after) = bracketed
            .transpose()?
            .unwrap_or_else(|| rest.split_at(rest.find([';', '(', '\n']).unwrap_or(rest.len())));
        let sign_length =
            after.find(|symbol: char| !matches!(plain(symbol), '+' | '-' | '0'..='9')).unwrap_or(after.len());
        let (sign, after) = after.split_at(sign_length);
        // A lone piece may carry its sign with no brackets: `URF+`.
        let (names, sign) = match names.trim_end_matches(is_blank) {
            names if sign.is_empty() && names.ends_with(['+', '-']) => names.split_at(names.len() - 1),
            names => (names, sign),
        };
        let plain_sign: String = sign.chars().map(plain).collect();
        let twist = match &*plain_sign {
            "" => 0,
            "+" => 1,
            "-" => -1,
            number => number
                .parse::<i32>()
                .ok()
                .filter(|_| number.starts_with(['+', '-']))
                .ok_or_else(|| PositionError::BadSign.at(span_of(sign, text)))?,
        };
        let names: Vec<&str> = list_items(names)
            .flat_map(|item| item.split(['→', '>']))
            .map(|name| name.trim_end_matches('-'))
            .filter(|name| !name.is_empty())
            .collect();
        let find = |name: &&str| definition.find_sticker(name).map_err(|error| error.at(span_of(name, text)));
        let stickers = names.iter().map(find).collect::<Result<Vec<Point>, _>>()?;
        for (index, &from) in stickers.iter().enumerate() {
            let next = (index + 1) % stickers.len();
            let (to, span) = (stickers[next], span_of(names[next], text));
            let ((from_slot, size), (to_slot, to_size)) =
                (slot_of(definition, from), slot_of(definition, to));
            if size != to_size || !definition.are_alike(from, to) {
                return Err(PositionError::DifferentKinds {
                    one: names[index].into(),
                    other: names[next].into(),
                }
                .at(span));
            }
            let gained = if next == 0 { twist.rem_euclid(size as i32) as Point } else { 0 };
            for step in 0..size {
                let source = from_slot + (from - from_slot + step) % size;
                let arrival = &mut sources[(to_slot + (to - to_slot + step + gained) % size) as usize];
                if *arrival.get_or_insert(source) != source {
                    return Err(PositionError::NamedTwice(names[next].into()).at(span));
                }
            }
        }
        rest = after.trim_start_matches(|symbol| is_blank(symbol) || matches!(symbol, ',' | ';'));
    }
    let sources = sources.into_iter().zip(0..).map(|(source, point)| source.unwrap_or(point)).collect();
    Permutation::new(sources).ok_or_else(|| PositionError::NamedTwice(text.trim().into()).at(0..text.len()))
}
