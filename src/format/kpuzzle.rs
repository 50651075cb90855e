//! The JSON of cubing.js: KPuzzle definitions and patterns.

use std::collections::BTreeSet;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::derived::{self, Derived};
use super::export::{Export, push_numbers, still};
use super::import::{self, Checked, FileError, OrbitMove, Orbits, Placed};
use super::pattern::{FilePattern, OrbitPattern};
use crate::model::{Definition, Orbit, Piece};
use crate::perm::Cycles;
use crate::text::{At, Note, Noted, excerpt, is_blank, sentence_list, span_of};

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
    derived_moves: Option<Entries<'a>>,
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
    orientation_delta: Option<Vec<i64>>,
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
pub(crate) fn is_json(text: &str) -> bool {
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

/// The value of `key` if the file is an object that has it, as cubing.js wraps its data; else the whole file.
fn unwrapped<'a>(text: &'a str, key: &str) -> Checked<&'a str> {
    let whole = text.trim_matches(is_blank);
    let (entries, _): Placed<Entries<'a>> = decode(whole, text)?;
    Ok(entries.0.iter().find(|(name, _)| name == key).map_or(whole, |(_, raw)| raw.get()))
}

/// Reads objects that are keyed by orbit.
struct OrbitReader<'a> {
    text: &'a str,
    /// Whether an object that lists every orbit may list others too, which cubing.js never looks at.
    allows_extras: bool,
    extras: BTreeSet<String>,
}

impl<'a> OrbitReader<'a> {
    fn entries<T: Deserialize<'a>>(
        &mut self,
        entries: &Entries<'a>,
        orbits: &Orbits,
    ) -> Checked<Vec<(usize, Placed<T>)>> {
        // Where an orbit is missing, an unknown name is more likely a slip.
        let is_complete = entries.0.iter().filter(|(name, _)| orbits.has(name)).count() >= orbits.list.len();
        let mut seen = rustc_hash::FxHashSet::default();
        let mut read = Vec::new();
        for (name, raw) in &entries.0 {
            if self.allows_extras && is_complete && !orbits.has(name) {
                self.extras.insert(excerpt(name).escape_debug().to_string());
                continue;
            }
            let span = span_of(raw.get(), self.text);
            let orbit = orbits.find(name).map_err(|error| error.at(span.clone()))?;
            if !seen.insert(orbit) {
                return Err(FileError::Repeated(name.clone()).at(span));
            }
            read.push((orbit, decode(raw.get(), self.text)?));
        }
        Ok(read)
    }

    fn pattern(&mut self, entries: &Entries<'a>, orbits: &Orbits) -> Checked<Vec<OrbitPattern>> {
        let mut listed = Vec::new();
        for (orbit, (entry, span)) in self.entries::<PatternEntry>(entries, orbits)? {
            let has_moduli = entry.orientation_mod.is_some();
            let pieces = (entry.pieces, span.clone());
            let [twists, moduli] = [entry.orientation, entry.orientation_mod]
                .map(|list| (list.unwrap_or_else(|| vec![0; pieces.0.len()]), span.clone()));
            import::check_length(&orbits.list[orbit], &twists)?;
            import::check_length(&orbits.list[orbit], &moduli)?;
            let twists = (twists.0.into_iter().zip(moduli.0).collect(), span);
            listed.push(OrbitPattern {
                has_moduli,
                ..OrbitPattern::new(&orbits.list, orbit, pieces, Some(twists))?
            });
        }
        Ok(listed)
    }

    fn turn(&mut self, entries: &Entries<'a>, orbits: &Orbits) -> Checked<Cycles> {
        let mut parts = Vec::new();
        for (orbit, (entry, span)) in self.entries::<MoveEntry>(entries, orbits)? {
            let reduced = |delta: i64| delta.rem_euclid(orbits.list[orbit].twists as i64) as u32;
            let twists = entry
                .orientation_delta
                .map(|deltas| (deltas.into_iter().map(reduced).collect(), span.clone()));
            parts.push(OrbitMove { orbit, sources: (entry.permutation, span), twists });
        }
        import::move_cycles(&orbits.list, &parts)
    }

    fn notes(self) -> Vec<Note> {
        if self.extras.is_empty() {
            return Vec::new();
        }
        vec![format!("orbits that the puzzle does not declare are skipped: {}", sentence_list(self.extras))]
    }
}

/// Reads a KPuzzle definition. `name` is used if the file has none.
pub(crate) fn read_definition(text: &str, name: &str) -> Checked<Noted<Definition>> {
    let (file, whole): Placed<File<'_>> = decode(unwrapped(text, "definition")?, text)?;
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
    let mut reader = OrbitReader { text, allows_extras: true, extras: BTreeSet::new() };
    for listed in reader.pattern(&file.default_pattern, &orbits)? {
        orbits.list[listed.orbit].home = listed.pieces;
    }
    let mut definition = import::still_puzzle(file.name.as_deref().unwrap_or(name), orbits.list.clone());
    let names: rustc_hash::FxHashSet<&str> = file.moves.0.iter().map(|(name, _)| name.as_str()).collect();
    for (name, raw) in &file.moves.0 {
        let (entries, span) = decode(raw.get(), text)?;
        // cubing.js names the pyraminx's rotations after its tips: `uv`.
        let is_about_tip = name
            .strip_suffix('v')
            .is_some_and(|tip| matches!(tip, "u" | "l" | "r" | "b") && names.contains(tip));
        let is_rotation = import::is_rotation_name(name) || is_about_tip;
        let cycles = reader.turn(&entries, &orbits)?;
        import::add_move(&mut definition, &(name, span.start..span.start + 1), cycles, is_rotation)?;
    }
    let mut notes = reader.notes();
    notes.extend(add_derived_moves(&mut definition, &file.derived_moves.unwrap_or_default(), text)?);
    Ok(Noted { value: definition, notes })
}

fn add_derived_moves(definition: &mut Definition, entries: &Entries<'_>, text: &str) -> Checked<Vec<Note>> {
    let (mut names, mut algs, mut shadowed) = (Vec::new(), Vec::new(), Vec::new());
    for (name, raw) in &entries.0 {
        if definition.notation.fixed.contains_key(name) {
            shadowed.push(name);
            continue;
        }
        let alg: Placed<String> = decode(raw.get(), text)?;
        names.push((name.as_str(), alg.1.clone()));
        algs.push(alg);
    }
    let aliases = names.iter().zip(&algs).map(|(name, (alg, span))| Derived {
        name: name.clone(),
        alg: (alg, span.clone()),
        is_generator: false,
    });
    derived::add_derived(definition, aliases.collect())?;
    let mut notes = Vec::from_iter(derived::promote_aliases(definition, &names)?);
    if !shadowed.is_empty() {
        notes
            .push(format!("derived moves that `moves` defines too are skipped: {}", sentence_list(shadowed)));
    }
    Ok(notes)
}

/// A pattern, bare or as cubing.js wraps it, before it is matched with a puzzle's orbits.
pub(crate) struct PatternFile<'a> {
    text: &'a str,
    entries: Entries<'a>,
}

impl<'a> PatternFile<'a> {
    pub(crate) fn read(text: &'a str) -> Checked<Self> {
        Ok(Self { text, entries: decode(unwrapped(text, "patternData")?, text)?.0 })
    }

    pub(crate) fn pattern(&self, definition: &Definition) -> Checked<Noted<FilePattern>> {
        let allows_extras = definition.faces().is_empty();
        let mut reader = OrbitReader { text: self.text, allows_extras, extras: BTreeSet::new() };
        let listed = reader.pattern(&self.entries, &Orbits::of(definition))?;
        Ok(Noted { value: FilePattern::Pieces(listed), notes: reader.notes() })
    }

    /// The names of its orbits, in the file's order.
    pub(crate) fn orbit_names(&self) -> Vec<&str> {
        self.entries.0.iter().map(|(name, _)| name.as_str()).collect()
    }

    /// Says whether some tool has sorted its keys, so that their order tells nothing.
    pub(crate) fn has_sorted_keys(&self) -> bool {
        let is_sorted = |raw: Raw<'_>| {
            decode::<Entries<'_>>(raw.get(), self.text)
                .is_ok_and(|(keys, _)| keys.0.len() > 1 && keys.0.is_sorted_by_key(|(key, _)| key))
        };
        self.entries.0.iter().all(|(_, raw)| is_sorted(raw))
    }

    /// Says whether it is spaced as [`write_position`] spaces it, which no common JSON writer does.
    pub(crate) fn has_our_spacing(&self) -> bool {
        let is_ours = |line: &str| {
            line.starts_with("{\"pieces\": [")
                && line.contains("], \"orientation\": [")
                && line.matches(", ").count() == line.matches("], ").count()
        };
        self.entries.0.iter().all(|(_, raw)| is_ours(raw.get()))
    }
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
pub(crate) fn write_position(orbits: &[(&Orbit, Vec<Piece>)]) -> String {
    pattern_object(orbits, 0) + "\n"
}

/// Writes a KPuzzle definition. cubing.js reads every orbit of every move, so all are listed.
pub(crate) fn write_definition(export: &Export<'_>) -> String {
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
