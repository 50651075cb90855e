//! The JSON of cubing.js: KPuzzle definitions and patterns.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::export::{Export, push_numbers, still};
use super::import::{self, Checked, Derived, FileError, OrbitMove, Orbits, Placed};
use super::pattern::{OrbitPattern, Pattern};
use crate::puzzle::{Definition, Orbit, Piece};
use crate::text::{At, Located, is_blank, span_of};

/// Values are kept as text until they are needed, so that an error can point at them.
type Raw<'a> = &'a RawValue;

/// An object's entries in order, repeated keys too.
#[derive(Default)]
struct Entries<'a>(Vec<(String, Raw<'a>)>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File<'a> {
    name: Option<String>,
    #[serde(borrow)]
    orbits: Vec<Raw<'a>>,
    default_pattern: Entries<'a>,
    moves: Entries<'a>,
    #[serde(default)]
    derived_moves: Entries<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OrbitEntry {
    orbit_name: String,
    num_pieces: usize,
    num_orientations: usize,
    #[serde(default)]
    slot_names: Vec<String>,
    #[serde(default)]
    symbols: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct PatternEntry {
    pieces: Vec<u32>,
    orientation: Option<Vec<u32>>,
    orientation_mod: Option<Vec<u32>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct MoveEntry {
    permutation: Vec<u32>,
    orientation_delta: Option<Vec<u32>>,
}

impl<'a, 'de: 'a> Deserialize<'de> for Entries<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Collector<'a>(PhantomData<Raw<'a>>);
        impl<'a, 'de: 'a> Visitor<'de> for Collector<'a> {
            type Value = Entries<'a>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Entries)
            }
        }
        deserializer.deserialize_map(Collector(PhantomData))
    }
}

/// Says whether a file is JSON rather than ksolve text.
pub fn is_json(text: &str) -> bool {
    text.trim_start_matches(is_blank).starts_with('{')
}

/// Reads `part`, a slice of `text`.
fn decode<'a, T: Deserialize<'a>>(part: &'a str, text: &str) -> Checked<Placed<T>> {
    let span = span_of(part, text);
    serde_json::from_str(part).map(|value| (value, span.clone())).map_err(|error| {
        let line: usize = part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let start = part.floor_char_boundary((line + error.column()).saturating_sub(1));
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        FileError::Json(cause.into()).at(span.start + start..span.start + part.ceil_char_boundary(start + 1))
    })
}

/// Each entry of an object keyed by orbit.
fn by_orbit<'a, T: Deserialize<'a>>(
    entries: &Entries<'a>,
    orbits: &Orbits,
    text: &str,
) -> Checked<Vec<(usize, Placed<T>)>> {
    let mut seen = rustc_hash::FxHashSet::default();
    let read = |(name, raw): &(String, Raw<'a>)| {
        let span = span_of(raw.get(), text);
        let orbit = orbits.find(name).map_err(|error| error.at(span.clone()))?;
        if seen.insert(orbit) {
            Ok((orbit, decode(raw.get(), text)?))
        } else {
            Err(FileError::Repeated(name.clone()).at(span))
        }
    };
    entries.0.iter().map(read).collect()
}

fn pattern(entries: &Entries<'_>, orbits: &Orbits, text: &str) -> Checked<Vec<OrbitPattern>> {
    let read = |(orbit, (entry, span)): (usize, Placed<PatternEntry>)| {
        let [twists, moduli] = [entry.orientation, entry.orientation_mod]
            .map(|list| (list.unwrap_or_else(|| vec![0; entry.pieces.len()]), span.clone()));
        [&twists, &moduli]
            .into_iter()
            .try_for_each(|list| import::check_length(&orbits.list[orbit], list))?;
        OrbitPattern::new(
            &orbits.list,
            orbit,
            (entry.pieces, span.clone()),
            Some((twists.0.into_iter().zip(moduli.0).collect(), span)),
        )
    };
    by_orbit(entries, orbits, text)?.into_iter().map(read).collect()
}

/// Reads a KPuzzle definition. `name` is used if the file has none.
pub fn read_definition(text: &str, name: &str) -> Result<Definition, Located<FileError>> {
    let (file, whole): Placed<File<'_>> = decode(text.trim_matches(is_blank), text)?;
    let mut orbits = Orbits::default();
    for raw in file.orbits {
        let (entry, span): Placed<OrbitEntry> = decode(raw.get(), text)?;
        import::add_orbit(
            &mut orbits,
            (&entry.orbit_name, span.clone()),
            entry.num_pieces,
            entry.num_orientations,
        )?;
        let orbit = orbits.list.last_mut().expect("one was just added");
        let is_listed = |list: &[String], size: usize| {
            list.is_empty() || (list.len() == size && !list.concat().contains(char::is_control))
        };
        if !is_listed(&entry.slot_names, orbit.slots) || !is_listed(&entry.symbols, orbit.points().len()) {
            return Err(FileError::Json(
                "`slotNames` has a name for each slot, and `symbols` a sign for each piece in each twist"
                    .into(),
            )
            .at(span));
        }
        (orbit.slot_names, orbit.symbols) = (entry.slot_names, entry.symbols);
    }
    if orbits.list.is_empty() || file.moves.0.is_empty() {
        return Err(FileError::Missing(if orbits.list.is_empty() { "orbit" } else { "move" })
            .at(whole.start..whole.start + 1));
    }
    for listed in pattern(&file.default_pattern, &orbits, text)? {
        orbits.list[listed.orbit].home = listed.pieces;
    }
    let mut definition = import::still_puzzle(file.name.as_deref().unwrap_or(name), orbits.list.clone());
    for (name, raw) in &file.moves.0 {
        let (entries, span) = decode(raw.get(), text)?;
        let part = |(orbit, (entry, span)): (usize, Placed<MoveEntry>)| OrbitMove {
            orbit,
            twists: entry.orientation_delta.map(|twists| (twists, span.clone())),
            sources: (entry.permutation, span),
        };
        let parts: Vec<OrbitMove> = by_orbit(&entries, &orbits, text)?.into_iter().map(part).collect();
        import::add_move(
            &mut definition,
            &(name, span.start..span.start + 1),
            import::move_cycles(&orbits.list, &parts)?,
        )?;
    }
    let algs: Vec<Placed<String>> =
        file.derived_moves.0.iter().map(|(_, raw)| decode(raw.get(), text)).collect::<Checked<_>>()?;
    let derived = (file.derived_moves.0.iter().zip(&algs)).map(|((name, _), (alg, span))| Derived {
        name: (name, span.clone()),
        alg: (alg, span.clone()),
        is_generator: false,
    });
    import::add_derived(&mut definition, derived.collect())?;
    Ok(definition)
}

/// Reads a bare pattern: an object from orbit to pieces and orientation.
pub fn read_position(text: &str, definition: &Definition) -> Result<Pattern, Located<FileError>> {
    let (entries, _) = decode(text.trim_matches(is_blank), text)?;
    pattern(&entries, &Orbits::of(definition), text).map(Pattern::Pieces)
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// One line of an object keyed by orbit. Each list of numbers stays on it, for people to read.
fn orbit_line(orbit: &Orbit, lists: Vec<(&str, Vec<u32>)>) -> String {
    let mut line = format!("{}: {{", quoted(&orbit.name));
    for (index, (key, numbers)) in lists.into_iter().enumerate() {
        line.extend([if index > 0 { ", \"" } else { "\"" }, key, "\": ["]);
        push_numbers(&mut line, numbers, ',');
        line.push(']');
    }
    line + "}"
}

fn nested(brackets: [char; 2], lines: impl IntoIterator<Item = String>, depth: usize) -> String {
    let (mut text, indent) = (String::from(brackets[0]), "  ".repeat(depth));
    lines
        .into_iter()
        .enumerate()
        .for_each(|(index, line)| text.extend([if index > 0 { ",\n  " } else { "\n  " }, &indent, &line]));
    format!("{text}\n{indent}{}", brackets[1])
}

fn pattern_object(orbits: &[(&Orbit, Vec<Piece>)], depth: usize) -> String {
    let line = |(orbit, pieces): &(&Orbit, Vec<Piece>)| {
        let list = |field: &dyn Fn(&Piece) -> u32| pieces.iter().map(field).collect::<Vec<u32>>();
        let mut lists =
            vec![("pieces", list(&|piece| piece.label)), ("orientation", list(&|piece| piece.twist))];
        let moduli = list(&|piece| piece.modulus % orbit.twists as u32);
        lists.extend(moduli.iter().any(|&modulus| modulus > 0).then_some(("orientationMod", moduli)));
        orbit_line(orbit, lists)
    };
    nested(['{', '}'], orbits.iter().map(line), depth)
}

/// Writes a bare pattern.
pub fn write_position(orbits: &[(&Orbit, Vec<Piece>)]) -> String {
    pattern_object(orbits, 0) + "\n"
}

/// Writes a KPuzzle definition. cubing.js reads every orbit of every move, so all are listed.
pub fn write_definition(export: &Export<'_>) -> String {
    let orbits = export.orbits.iter().map(|(orbit, _)| {
        let mut entry = serde_json::json!({ "orbitName": orbit.name, "numPieces": orbit.slots, "numOrientations": orbit.twists });
        for (key, list) in [("slotNames", &orbit.slot_names), ("symbols", &orbit.symbols)].into_iter().filter(|(_, list)| !list.is_empty()) {
            entry[key] = list.clone().into();
        }
        entry.to_string()
    });
    let moves = export.moves.iter().map(|turn| {
        let mut changed = export.arrivals(turn).into_iter().peekable();
        let lines = export.orbits.iter().enumerate().map(|(index, (orbit, _))| {
            let arrivals = changed
                .next_if(|(next, _)| *next == index)
                .map_or_else(|| still(orbit), |(_, arrivals)| arrivals);
            let (sources, twists) = arrivals.into_iter().unzip();
            orbit_line(orbit, vec![("permutation", sources), ("orientationDelta", twists)])
        });
        format!("{}: {}", quoted(turn.name()), nested(['{', '}'], lines, 2))
    });
    let fields = [
        format!("\"name\": {}", quoted(&export.definition.name)),
        format!("\"orbits\": {}", nested(['[', ']'], orbits, 1)),
        format!("\"defaultPattern\": {}", pattern_object(&export.orbits, 1)),
        format!("\"moves\": {}", nested(['{', '}'], moves, 1)),
    ];
    nested(['{', '}'], fields, 0) + "\n"
}
